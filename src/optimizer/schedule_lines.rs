//! Step-size schedules and gradient clipping, as lines that are added to any rule.

use super::rule::{Line, Rule, Statement};
use super::schedule::Schedule;
use crate::formula::{Expr, Function};
use crate::number::shortest;

/// Under `wsd`, the step size falls during the last of this many equal parts of the run.
const WSD_PARTS: f64 = 5.0;

impl Schedule {
    /// Everything that runs in a step: the schedule and clipping, then the rule.
    pub(super) fn applied_to(&self, rule: &Rule, total_steps: u64) -> Rule {
        let [.., clip] = self.values;
        let mut lines = Rule::own_lines(&self.step_size_text(total_steps as f64), &[]);
        if clip == 0.0 {
            return Rule { lines: [&lines, rule.lines()].concat() };
        }
        lines.extend(clipping("g", clip));
        // Further gradients are clipped too: they may be the only ones that the rule steps along.
        let mut spare_names =
            (1..).map(|number| format!("g{number}")).filter(|new| rule.names().all(|it| it != new));
        for mut line in rule.lines().iter().cloned() {
            if let Some(Statement::State(_, expr) | Statement::Assign(_, expr) | Statement::Output(expr)) =
                &mut line.statement
            {
                name_gradients(expr, &mut |call| {
                    let name = spare_names.next().expect("numbers do not run out");
                    lines.push(Line {
                        statement: Some(Statement::Assign(name.clone(), call)),
                        comment: String::new(),
                    });
                    lines.extend(clipping(&name, clip));
                    name
                });
            }
            lines.push(line);
        }
        Rule { lines }
    }

    fn step_size_text(&self, total: f64) -> String {
        let [drop_every, _, warmup, _] = self.values;
        let [_, drop_by, rise, _] = self.values.map(shortest);
        let every = shortest(if drop_every > 0.0 { drop_every } else { (total / 3.0).ceil().max(1.0) });
        // The share of a fall that is done, when it begins after step `start` and would end just after the run.
        let progress = |start: f64| {
            format!("clamp((t - {}) / {}, 0, 1)", shortest(start + 1.0), shortest((total - start).max(1.0)))
        };
        let mut text = match self.shape() {
            "step" => format!("lr = lr * {drop_by}^floor((t - 1) / {every})  # step schedule\n"),
            "linear" => format!("lr = lr * (1 - {})  # linear schedule\n", progress(warmup)),
            "cosine" => format!("lr = lr * (1 + cos(pi * {})) / 2  # cosine schedule\n", progress(warmup)),
            "wsd" => {
                let stable_until = (total - (total / WSD_PARTS).ceil()).max(warmup);
                format!("lr = lr * (1 - {})  # stable, then decay\n", progress(stable_until))
            }
            "inverse-sqrt" if warmup > 0.0 => {
                format!("lr = lr * sqrt(min(1, {rise} / t))  # 1/√t schedule\n")
            }
            "inverse-sqrt" => "lr = lr / sqrt(t)  # 1/√t schedule\n".into(),
            _ => String::new(),
        };
        if warmup > 0.0 {
            text += &format!("lr = lr * min(1, t / {rise})  # warm-up\n");
        }
        text
    }
}

fn clipping(name: &str, longest: f64) -> Vec<Line> {
    let longest = shortest(longest);
    Rule::own_lines(&format!("{name} = {name} * min(1, {longest} / norm_all({name}))  # clipping"), &[name])
}

/// Replaces each call of `gradient_at`, innermost first, with the name that `name_for` gives it.
fn name_gradients(expr: &mut Expr, name_for: &mut dyn FnMut(Expr) -> String) {
    expr.operands_mut().iter_mut().for_each(|operand| name_gradients(operand, name_for));
    if expr.calls(Function::GradientAt) {
        *expr = Expr::Name(name_for(expr.clone()));
    }
}
