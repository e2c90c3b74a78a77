//! The Python around a rule's own lines. A class carries only the parts that its rule needs.

use crate::formula::{Expr, Function, Given};
use crate::optimizer::Rule;

/// The optimizer, a parameter group as one vector, and a group as matrices.
const FILES: [&str; 3] =
    [include_str!("class.py.in"), include_str!("group.py.in"), include_str!("matrices.py.in")];

/// The lines that `rule` needs. Those from `$IF part` to its `$END` are left out if it does without that part.
pub(super) fn lines_for(rule: &Rule) -> Vec<&'static str> {
    let (mut lines, mut open_parts) = (Vec::new(), Vec::new());
    for line in FILES.into_iter().flat_map(str::lines) {
        if let Some(part) = line.strip_prefix("$IF ") {
            open_parts.push(needs(rule, part));
        } else if line == "$END" {
            open_parts.pop();
        } else if !open_parts.contains(&false) {
            lines.push(line);
        }
    }
    lines
}

fn needs(rule: &Rule, part: &str) -> bool {
    let calls = |functions: &[Function]| rule.nodes().any(|node| functions.iter().any(|&it| node.calls(it)));
    let reads =
        |words: &[Given]| rule.nodes().any(|node| matches!(node, Expr::Given(it) if words.contains(it)));
    match part {
        "closure" => reads(&[Given::Cost]) || needs(rule, "evaluations"),
        "evaluations" => calls(&[Function::GradientAt, Function::CostAt]),
        "output" => rule.has_output(),
        "noise" => calls(&[Function::Randn]),
        "every" => calls(&[Function::Every]),
        "starts" => rule.states().any(|(_, start)| start.fixed_value().is_none()),
        "positions" => {
            rule.uses_matrices() || reads(&[Given::Layer, Given::FanIn, Given::FanOut, Given::IsBias])
        }
        "matrices" => rule.uses_matrices(),
        "orthogonalize" => calls(&[Function::Orthogonalize]),
        "eigenvalues" => calls(&[Function::Eigenvectors, Function::MatrixPower]),
        _ => unreachable!("the template has no part `{part}`"),
    }
}
