//! Works out the shape of each state from what the rule gives it, and finds the first shape that does not fit.

use super::rule::{Rule, Statement};
use crate::formula::{Expr, Shape};

/// Operands whose shapes do not fit, and where they are in the rule.
pub(super) struct ShapeMistake {
    pub statement: usize,
    /// Its place in [`Expr::nodes`]; one past the last stands for the whole statement.
    pub node: usize,
    pub message: String,
}

impl Rule {
    /// The shape of each of [`Self::states`].
    pub(crate) fn state_shapes(&self) -> Vec<Shape> {
        infer(self).0
    }
}

/// A state may be read before the line that shows its shape. So each starts as a number, and the rule is read again
/// until none grows.
pub(super) fn infer(rule: &Rule) -> (Vec<Shape>, Option<ShapeMistake>) {
    let per_weight = if rule.uses_matrices() { Vec::new() } else { per_weight_names(rule) };
    let first = |name| if per_weight.contains(&name) { Shape::WEIGHTS } else { Shape::NUMBER };
    let mut fixed: Vec<(&str, Shape)> = rule.states().map(|(name, _)| (name, first(name))).collect();
    let states = fixed.len();
    fixed.extend(["w", "g"].map(|name| (name, Shape::WEIGHTS)));
    loop {
        let mut pass =
            Pass { fixed: fixed.clone(), locals: Vec::new(), statement: 0, node: 0, first_mistake: None };
        rule.statements().for_each(|statement| pass.read(statement));
        if pass.fixed == fixed {
            return (fixed[..states].iter().map(|state| state.1).collect(), pass.first_mistake);
        }
        fixed = pass.fixed;
    }
}

/// In an element-wise rule, the names that some line can make differ between two weights of a layer.
///
/// This ignores the order of the lines. It decides which states are float32, and so is part of every fingerprint.
fn per_weight_names(rule: &Rule) -> Vec<&str> {
    fn varies(expr: &Expr, names: &[&str]) -> bool {
        match expr {
            Expr::Name(name) => names.contains(&name.as_str()),
            Expr::Apply(_, operands) => operands.iter().any(|operand| varies(operand, names)),
            _ => false,
        }
    }
    let mut names = vec!["w", "g"];
    while let Some((name, ..)) =
        rule.assignments().find(|(name, expr, _)| !names.contains(name) && varies(expr, &names))
    {
        names.push(name);
    }
    names
}

/// One reading of the rule.
struct Pass<'a> {
    /// The states, `w` and `g`, which have one shape throughout.
    fixed: Vec<(&'a str, Shape)>,
    /// The shape that each other name was given, latest last.
    locals: Vec<(&'a str, Shape)>,
    statement: usize,
    node: usize,
    first_mistake: Option<ShapeMistake>,
}

impl<'a> Pass<'a> {
    fn read(&mut self, statement: &'a Statement) {
        self.node = 0;
        let shape = statement.expr().map_or(Shape::NUMBER, |expr| self.shape(expr));
        match (statement.name(), self.fixed.iter_mut().find(|fixed| Some(fixed.0) == statement.name())) {
            (_, Some((name, own))) => {
                *own = own.widened(shape);
                let message = format!("`{name}` is {own}, but this line gives it {shape}.");
                let fits = shape.fits(*own);
                self.note((!fits).then_some(message));
            }
            (Some(name), None) => self.locals.push((name, shape)),
            (None, None) => {
                let message =
                    format!("`output` needs weights, which are {}, but has {shape}.", Shape::WEIGHTS);
                self.note((!shape.fits(Shape::WEIGHTS)).then_some(message));
            }
        }
        self.statement += 1;
    }

    fn shape(&mut self, expr: &Expr) -> Shape {
        let operands: Vec<Shape> = expr.operands().iter().map(|operand| self.shape(operand)).collect();
        self.note(Shape::mismatch(expr, &operands));
        self.node += 1;
        let mut names = self.fixed.iter().chain(self.locals.iter().rev());
        match expr {
            Expr::Name(name) => names.find(|known| known.0 == name).map_or(Shape::NUMBER, |known| known.1),
            _ => Shape::of(expr, &operands),
        }
    }

    fn note(&mut self, mistake: Option<String>) {
        if self.first_mistake.is_none() {
            self.first_mistake =
                mistake.map(|message| ShapeMistake { statement: self.statement, node: self.node, message });
        }
    }
}
