//! The one expression language, shared by optimizer rules, label formulas and landscapes.
//!
//! Text goes through `lexer` and `parser` to a syntax tree, and through `statements`, `lower` and `compiler` to a
//! program of vector passes and matrix operations, which `machine` runs.

mod adaptive;
mod compiler;
mod hints;
mod lexer;
mod loops;
mod lower;
mod machine;
mod mistake;
mod needs;
mod parser;
mod print;
mod program;
mod scalar;
mod shape;
mod statements;
mod syntax;

use std::fmt;

pub(crate) use compiler::{Compiler, Watched};
pub(crate) use hints::slip;
pub use lexer::MAX_CHARACTERS;
pub(crate) use lexer::Token;
pub use machine::Scratch;
pub(crate) use machine::{Evaluate, Frame, State, StepInfo};
pub use mistake::{Mistake, Span};
pub(crate) use needs::Needs;
pub use parser::{MAX_NESTING, MAX_OPERATIONS};
pub(crate) use parser::{Parser, Scope};
pub(crate) use program::{Place, Program};
pub(crate) use shape::{LayerSize, Shape, Side};
pub(crate) use statements::Kept;
pub use syntax::{Binding, Expr, Function, Given, Op, REDUCTIONS, Reduction, Statistic};

use crate::Result;
use crate::pause::finish;

/// One expression in named variables.
///
/// ```
/// use magrad::formula::{Formula, Scratch};
///
/// let bowl = Formula::parse("x² + 10y²", &["x", "y"])?;
/// let mut heights = [0.0; 2];
/// bowl.evaluate(&[&[1.0, 2.0], &[0.0, 1.0]], &mut heights, &mut Scratch::default());
/// assert_eq!(heights, [1.0, 14.0]);
/// assert_eq!(bowl.value_and_gradient([2.0, 1.0]), (14.0, [4.0, 20.0]));
/// # Ok::<(), magrad::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Formula {
    expr: Expr,
    variables: Vec<String>,
    program: Box<Program>,
}

impl Formula {
    /// Reads `text`, which may use `variables`, `pi` and `e`.
    pub fn parse(text: &str, variables: &[&str]) -> Result<Self> {
        Self::read(text, variables).map_err(|mistake| mistake.in_formula(text))
    }

    fn read(text: &str, variables: &[&str]) -> Result<Self, Mistake> {
        let names = [variables, &["e"]].concat();
        let advice = |name: &str| hints::not_a_variable(name, variables);
        let skip_blank_lines = |parser: &mut Parser| {
            while matches!(parser.peek(), Token::Break | Token::Comment(_)) {
                parser.advance();
            }
        };
        let mut parser = Parser::new(text)?;
        skip_blank_lines(&mut parser);
        let expr = parser.line(&Scope { names: &names, is_rule: false, advice: &advice })?;
        skip_blank_lines(&mut parser);
        if *parser.peek() != Token::End {
            parser.span().mistake("A formula is one expression, on one line.")?;
        }

        const RESULT: &str = "the result";
        let mut compiler = Compiler::new(variables, None);
        compiler.assign(RESULT, &expr);
        let variables = variables.iter().map(|&name| name.into()).collect();
        Ok(Self { expr, variables, program: compiler.finish(RESULT).0.into() })
    }

    /// Its syntax tree.
    pub fn expr(&self) -> &Expr {
        &self.expr
    }

    /// Roughly the time that [`Self::evaluate`] takes for each value, in multiply-adds.
    pub fn work(&self) -> usize {
        self.program.work_per_element()
    }

    /// Fills `out` from one column per variable, each at least as long as `out`.
    pub fn evaluate(&self, columns: &[&[f32]], out: &mut [f32], scratch: &mut Scratch) {
        let (layers, state) = (&[LayerSize::flat(out.len())], &mut State::default());
        let mut frame =
            Frame { inputs: columns, output: out, layers, step_info: StepInfo::default(), state, scratch };
        finish(self.program.run(&mut frame, &mut ())).expect("element-wise work cannot fail");
    }

    /// The value and exact gradient of a formula in at most two variables.
    pub fn value_and_gradient(&self, at: [f64; 2]) -> (f64, [f64; 2]) {
        self.differentiate(&self.expr, at)
    }

    fn differentiate(&self, expr: &Expr, at: [f64; 2]) -> (f64, [f64; 2]) {
        match expr {
            Expr::Number(value) => (*value, [0.0; 2]),
            Expr::Name(name) => match self.variables.iter().position(|variable| variable == name) {
                Some(index) => (at[index], [f64::from(index == 0), f64::from(index == 1)]),
                None => (syntax::constant(name).expect("the parser checks every name"), [0.0; 2]),
            },
            Expr::Apply(op, operands) => {
                let (mut values, mut gradients) = ([0.0; 3], [[0.0; 2]; 3]);
                for (index, operand) in operands.iter().enumerate() {
                    (values[index], gradients[index]) = self.differentiate(operand, at);
                }
                let value = op.value(values);
                let slopes = op.slopes(values, value);
                // What does not vary adds nothing, even through an infinite or undefined slope.
                let chain =
                    |slope: f64, inner: f64| if slope == 0.0 || inner == 0.0 { 0.0 } else { slope * inner };
                (
                    value,
                    [0, 1].map(|axis| (0..3).map(|index| chain(slopes[index], gradients[index][axis])).sum()),
                )
            }
            Expr::Given(_) | Expr::Reduce(..) | Expr::Call(..) => unreachable!("only rules have these"),
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.expr.fmt(out)
    }
}
