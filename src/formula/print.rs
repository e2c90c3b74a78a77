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
        let (symbol, binding) = match self {
            Self::Number(value) => return (shortest(*value), Binding::Atom),
            Self::Name(name) => return (name.clone(), Binding::Atom),
            Self::Given(given) => return (given.spelling().into(), Binding::Atom),
            Self::Apply(op, _) => (op.spelling(), op.binding()),
            Self::Reduce(reduction, _) => (reduction.name, Binding::Atom),
            Self::Call(product @ Function::MatrixProduct, _) => (product.spelling(), Binding::Product),
            Self::Call(function, _) => (function.spelling(), Binding::Atom),
        };
        let operands = self.operands().iter().map(|operand| operand.printed(rewrite)).collect();
        (application(symbol, binding, operands), binding)
    }
}

fn application(symbol: &str, binding: Binding, operands: Vec<(String, Binding)>) -> String {
    let operand = |index: usize, equal_is_bare: bool| {
        let (text, inner) = &operands[index];
        if *inner > binding || (*inner == binding && equal_is_bare) {
            text.clone()
        } else {
            format!("({text})")
        }
    };
    match binding {
        Binding::Atom => {
            let arguments: Vec<&str> = operands.iter().map(|(text, _)| text.as_str()).collect();
            format!("{symbol}({})", arguments.join(", "))
        }
        Binding::Sign => format!("-{}", operand(0, false)),
        Binding::Power => format!("{}^{}", operand(0, false), operand(1, true)),
        _ => format!("{} {symbol} {}", operand(0, binding != Binding::Comparison), operand(1, false)),
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.print(&mut |_| None))
    }
}
