//! Writes a syntax tree as text, with only the brackets that its shape needs.

use std::fmt;

use super::syntax::{Binding, Expr, Op};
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
        match self {
            Self::Number(value) => (shortest(*value), Binding::Atom),
            Self::Name(name) => (name.clone(), Binding::Atom),
            Self::Reduce(reduction, operand) => {
                (format!("{}({})", reduction.name, operand.print(rewrite)), Binding::Atom)
            }
            Self::Apply(op, operands) => {
                let operands = operands.iter().map(|operand| operand.printed(rewrite)).collect();
                (application(*op, operands), op.binding())
            }
        }
    }
}

fn application(op: Op, operands: Vec<(String, Binding)>) -> String {
    let (symbol, binding) = (op.spelling(), op.binding());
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
