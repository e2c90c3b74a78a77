//! Reads expressions from tokens by precedence climbing, checking each name as it goes.

use super::hints;
use super::lexer::{Token, tokens};
use super::mistake::{Mistake, Span};
use super::syntax::{Binding, Expr, FUNCTIONS, Function, Given, Op, REDUCTIONS, Reduction};
use crate::number::counted;

/// How deep brackets, signs and powers nest. With [`MAX_OPERATIONS`], it bounds every recursion over a tree.
pub const MAX_NESTING: usize = 80;
/// The most operators and calls in one expression.
pub const MAX_OPERATIONS: usize = 250;

/// What an expression may refer to.
pub struct Scope<'a> {
    pub names: &'a [&'a str],
    /// Whether it may use reductions, a [`Given`] and a [`Function`].
    pub is_rule: bool,
    /// Advice on a name that is not in scope.
    pub advice: &'a dyn Fn(&str) -> String,
}

/// Anything that takes operands.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Apply(Op),
    Reduce(Reduction),
    Call(Function),
}

impl Scope<'_> {
    /// The scope's own names come first, so that a new word never changes what a saved rule means.
    fn value(&self, name: &str) -> Option<Expr> {
        if name == "pi" || self.names.contains(&name) {
            return Some(Expr::Name(name.into()));
        }
        Given::named(name).filter(|_| self.is_rule).map(Expr::Given)
    }

    /// Each function's usual name.
    fn functions(&self) -> Vec<(&'static str, Operation)> {
        let plain = Op::all().filter(|op| op.binding() == Binding::Atom);
        let mut functions: Vec<_> = plain.map(|op| (op.spelling(), Operation::Apply(op))).collect();
        if self.is_rule {
            functions.extend(REDUCTIONS.map(|reduction| (reduction.name, Operation::Reduce(reduction))));
            let named = FUNCTIONS.iter().filter(|row| row.1 != Function::MatrixProduct);
            functions.extend(named.map(|row| (row.0, Operation::Call(row.1))));
        }
        functions
    }

    fn function(&self, name: &str) -> Option<Operation> {
        let usual = || self.functions().into_iter().find(|row| row.0 == name).map(|row| row.1);
        Op::function(name).map(Operation::Apply).or_else(usual)
    }
}

pub struct Parser {
    tokens: Vec<(Token, Span)>,
    next: usize,
    nesting: usize,
    operations: usize,
    /// Where each node of the latest line is, in the order of [`Expr::nodes`].
    spans: Vec<Span>,
}

impl Parser {
    pub fn new(text: &str) -> Result<Self, Mistake> {
        Ok(Self { tokens: tokens(text)?, next: 0, nesting: 0, operations: 0, spans: Vec::new() })
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    /// Makes the latest line, `operand`, into `name op operand`, as `w -= x` needs. `span` is that of the name.
    pub fn compound(&mut self, name: &str, op: Op, operand: Expr, span: Span) -> Result<Expr, Mistake> {
        self.spans.insert(0, span);
        let whole = self.apply(op, vec![Expr::Name(name.into()), operand], span)?;
        check_nesting(whole.printed_nesting(), span).map(|()| whole)
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// Takes the next token. The end is never passed.
    pub fn advance(&mut self) -> (Token, Span) {
        let taken = self.tokens[self.next].clone();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        taken
    }

    pub fn skip(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    /// Reads an expression that runs to the end of its line.
    pub fn line(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        self.operations = 0;
        self.spans.clear();
        let (start, expr) = (self.span(), self.above(None, scope)?);
        // Printing can add brackets, as in `x^(-1)`, and what is printed must read back.
        check_nesting(expr.printed_nesting(), start)?;
        match self.peek() {
            Token::Break | Token::Comment(_) | Token::End => Ok(expr),
            _ => self.stray(),
        }
    }

    /// Explains a token that cannot follow a whole expression.
    fn stray<T>(&self) -> Result<T, Mistake> {
        self.span().mistake(match self.peek() {
            Token::Close => "This `)` has no `(` to close.",
            Token::Comma => "A comma only separates a function's arguments. Write decimals with a point.",
            Token::Assign(_) => "`=` cannot be used inside an expression. To compare, write `==`.",
            _ => "An operator is missing here. To multiply, write `*`.",
        })
    }

    /// Reads operands joined by operators that bind more tightly than `floor`.
    fn above(&mut self, floor: Option<Binding>, scope: &Scope) -> Result<Expr, Mistake> {
        let mut left = self.signed(scope)?;
        let mut previous = None;
        loop {
            let span = self.span();
            let (operation, binding) = match self.peek() {
                Token::Operator(op) => (Operation::Apply(*op), op.binding()),
                Token::MatrixProduct if scope.is_rule => {
                    (Operation::Call(Function::MatrixProduct), Binding::Product)
                }
                Token::MatrixProduct => {
                    return span.mistake("Only a rule has matrices. To multiply, write `*`.");
                }
                _ if self.product_is_implied() => (Operation::Apply(Op::Multiply), Binding::Product),
                _ => return Ok(left),
            };
            if Some(binding) <= floor {
                return Ok(left);
            }
            match previous {
                Some((Operation::Apply(Op::Divide), _)) if self.product_is_implied() => {
                    return span
                        .mistake("This could be above or below the division. Write `*`, or add brackets.");
                }
                Some((_, Binding::Comparison)) if binding == Binding::Comparison => {
                    return span.mistake("Comparisons do not chain. Write `a < b and b < c`.");
                }
                _ if self.product_is_implied() => {}
                _ => drop(self.advance()),
            }
            let right = self.above(Some(binding), scope)?;
            left = self.node(operation, vec![left, right], span)?;
            previous = Some((operation, binding));
        }
    }

    /// As in `2x`, `100(y - x)` and `(1 - b)g`.
    fn product_is_implied(&self) -> bool {
        matches!(self.tokens[self.next - 1].0, Token::Number(_) | Token::Close)
            && matches!(self.peek(), Token::Name(_) | Token::Open | Token::Root)
    }

    fn apply(&mut self, op: Op, operands: Vec<Expr>, span: Span) -> Result<Expr, Mistake> {
        self.node(Operation::Apply(op), operands, span)
    }

    fn node(&mut self, operation: Operation, mut operands: Vec<Expr>, span: Span) -> Result<Expr, Mistake> {
        self.operations += usize::from(!matches!(operation, Operation::Reduce(_)));
        if self.operations > MAX_OPERATIONS {
            return span.mistake(format!("One expression has at most {MAX_OPERATIONS} operations."));
        }
        self.spans.push(span);
        Ok(match operation {
            Operation::Apply(op) => Expr::Apply(op, operands),
            Operation::Reduce(reduction) => Expr::Reduce(reduction, Box::new(operands.remove(0))),
            Operation::Call(function) => Expr::Call(function, operands),
        })
    }

    /// Reads a power with any signs before it, so that `-x^2` is `-(x^2)`.
    fn signed(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        let span = self.span();
        check_nesting(self.nesting, span)?;
        self.nesting += 1;
        let expr = if self.skip(&Token::Operator(Op::Add)) {
            self.signed(scope)?
        } else if self.skip(&Token::Operator(Op::Subtract)) {
            let operand = self.signed(scope)?;
            self.apply(Op::Negate, vec![operand], span)?
        } else if self.skip(&Token::Root) {
            let operand = self.signed(scope)?;
            self.apply(Op::Sqrt, vec![operand], span)?
        } else {
            self.power(scope)?
        };
        self.nesting -= 1;
        Ok(expr)
    }

    fn power(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        let base = self.atom(scope)?;
        let span = self.span();
        if !self.skip(&Token::Operator(Op::Power)) {
            return Ok(base);
        }
        let exponent = self.signed(scope)?;
        self.apply(Op::Power, vec![base, exponent], span)
    }

    fn atom(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        match self.advance() {
            (Token::Number(value), span) => {
                self.spans.push(span);
                Ok(Expr::Number(value))
            }
            (Token::Open, open) => {
                let inner = self.above(None, scope)?;
                self.close(open)?;
                Ok(inner)
            }
            (Token::Name(name), span) if *self.peek() == Token::Open => self.call(&name, span, scope),
            (Token::Name(name), span) => {
                self.spans.push(span);
                match (scope.value(&name), scope.function(&name)) {
                    (Some(value), _) => Ok(value),
                    (_, Some(Operation::Call(Function::Randn))) => {
                        span.mistake("`randn` is a function. Write `randn()`.")
                    }
                    (_, Some(_)) => span.mistake(format!(
                        "`{name}` is a function. Put its argument in brackets: `{name}(x)`."
                    )),
                    _ => span.mistake(format!("Unknown name `{name}`.{}", (scope.advice)(&name))),
                }
            }
            (Token::Break | Token::Comment(_) | Token::End, span) => {
                span.mistake("The line ends where a number, a name or `(` is needed.")
            }
            (_, span) => span.mistake("A number, a name or `(` is needed here."),
        }
    }

    fn close(&mut self, open: Span) -> Result<(), Mistake> {
        if self.skip(&Token::Close) {
            Ok(())
        } else if *self.peek() == Token::End || self.span().line > open.line {
            open.mistake("This `(` is never closed.")
        } else {
            self.stray()
        }
    }

    fn call(&mut self, name: &str, span: Span, scope: &Scope) -> Result<Expr, Mistake> {
        let Some(operation) = scope.function(name) else {
            let known: Vec<&str> = scope.functions().into_iter().map(|row| row.0).collect();
            return span.mistake(hints::not_a_function(name, scope.value(name).as_ref(), &known));
        };
        let (_, open) = self.advance();
        let mut arguments = Vec::new();
        if *self.peek() != Token::Close {
            arguments.push(self.above(None, scope)?);
            while self.skip(&Token::Comma) {
                arguments.push(self.above(None, scope)?);
            }
        }
        self.close(open)?;
        let wanted = match operation {
            Operation::Apply(op) => op.arity(),
            Operation::Reduce(_) => 1,
            Operation::Call(function) => function.arity(),
        };
        if arguments.len() != wanted {
            let wanted = counted(wanted as u64, "argument", "arguments");
            return span.mistake(format!("`{name}` takes {wanted}, not {}.", arguments.len()));
        }
        self.node(operation, arguments, span)
    }
}

fn check_nesting(nesting: usize, span: Span) -> Result<(), Mistake> {
    if nesting > MAX_NESTING {
        return span.mistake(format!("Brackets, signs and powers nest at most {MAX_NESTING} deep."));
    }
    Ok(())
}
