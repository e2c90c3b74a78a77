//! Writes a syntax tree as text, with only the brackets that its shape needs.

use std::fmt;

use super::syntax::{Binding, Expr, Function};
use crate::number::shortest;

impl Expr {
    /// Prints the tree. Where `rewrite` gives text for a node, that text stands in as one unit.
    pub fn print(&self, rewrite: &mut dyn FnMut(&Expr) -> Option<String>) -> String {
        self.printed(rewrite).0
    }

    fn printed(&self, rewrite: &mut dyn FnMut(&Expr) -> Option<String>) -> (String, Binding) {
        if let Some(text) = rewrite(self) {
            return (text, Binding::Atom);
        }
        let symbol = match self {
            Self::Number(value) => return (shortest(*value), Binding::Atom),
            Self::Name(name) => return (name.clone(), Binding::Atom),
            Self::Given(given) => return (given.spelling().into(), Binding::Atom),
            Self::Apply(op, _) => op.spelling(),
            Self::Reduce(reduction, _) => reduction.name,
            Self::Call(function, _) => function.spelling(),
        };
        let binding = self.binding();
        let operand = |(place, operand): (usize, &Expr)| match operand.printed(rewrite) {
            (text, inner) if needs_brackets(binding, place, inner) => format!("({text})"),
            (text, _) => text,
        };
        let operands: Vec<String> = self.operands().iter().enumerate().map(operand).collect();
        let text = match binding {
            Binding::Atom => format!("{symbol}({})", operands.join(", ")),
            Binding::Sign => format!("-{}", operands[0]),
            Binding::Power => operands.join("^"),
            _ => operands.join(&format!(" {symbol} ")),
        };
        (text, binding)
    }

    /// How deep brackets, signs and powers nest in the printed text.
    pub(super) fn printed_nesting(&self) -> usize {
        let binding = self.binding();
        let nesting = |(place, operand): (usize, &Expr)| {
            let is_inside =
                matches!((binding, place), (Binding::Atom | Binding::Sign, _) | (Binding::Power, 1));
            let is_bracketed = needs_brackets(binding, place, operand.binding());
            usize::from(is_inside) + usize::from(is_bracketed) + operand.printed_nesting()
        };
        self.operands().iter().enumerate().map(nesting).max().unwrap_or(0)
    }

    fn binding(&self) -> Binding {
        match self {
            Self::Apply(op, _) => op.binding(),
            Self::Call(Function::MatrixProduct, _) => Binding::Product,
            _ => Binding::Atom,
        }
    }
}

/// Whether the operand at `place`, which binds as `inner`, needs brackets in a node that binds as `outer`.
fn needs_brackets(outer: Binding, place: usize, inner: Binding) -> bool {
    match (outer, place) {
        (Binding::Atom, _) => false,
        // Powers group from the right, comparisons and signs not at all, and the rest from the left.
        (Binding::Power, 1) | (Binding::Or | Binding::And | Binding::Sum | Binding::Product, 0) => {
            inner < outer
        }
        _ => inner <= outer,
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.print(&mut |_| None))
    }
}
