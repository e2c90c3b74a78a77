//! One line of Inside a step, as the page shows it.

use serde::Serialize;

use crate::formula::{Expr, Function, Given};
use crate::number::{grouped, rounded};
use crate::optimizer::{ExplainedLine, OptimizerSpec, Picture, Statement};

/// All that a float32 weight has, since late in a race a step changes only the last of them.
pub const DIGITS: usize = 7;
const NEGATIVE: [u8; 3] = [0x1f, 0x78, 0xe0];
const POSITIVE: [u8; 3] = [0xe8, 0x59, 0x0c];
const NOT_FINITE: [u8; 4] = [0x80, 0x80, 0x80, 0xff];

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct WorkedLine {
    pub statement: String,
    note: String,
    /// The right-hand side, with this step's numbers in it.
    pub numbers: String,
    pub value: String,
    /// What the numbers cannot show: a further evaluation, a held value, or what the output is for.
    pub remarks: Vec<String>,
    pub matrix: Option<MatrixImage>,
}

/// A matrix with one pixel for each entry: blue if it is negative and orange if positive, and clear at zero.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct MatrixImage {
    width: usize,
    pub rgba: Vec<u8>,
    /// Where the line's number is, as shares of the width and the height.
    pub mark: [f64; 2],
    pub caption: String,
    description: String,
}

/// The step that lines belong to.
pub struct Occasion<'a> {
    pub optimizer: &'a OptimizerSpec,
    pub step: u64,
    pub total_steps: u64,
}

impl Occasion<'_> {
    pub fn worked_lines(&self, lines: Vec<ExplainedLine>) -> Vec<WorkedLine> {
        let rule = self.optimizer.whole_rule(self.total_steps);
        let shown =
            |statement: &&Statement| matches!(statement, Statement::Assign(..) | Statement::Output(_));
        let mut statements: Vec<&Statement> = rule.statements().filter(shown).collect();
        // A method written in Rust puts lines of its own before its rule's, so the two lists agree at their ends.
        let mut worked: Vec<_> =
            lines.into_iter().rev().map(|line| self.worked(line, statements.pop())).collect();
        worked.reverse();
        worked
    }

    fn worked(&self, line: ExplainedLine, statement: Option<&Statement>) -> WorkedLine {
        let is_output = matches!(statement, Some(Statement::Output(_)));
        let mut remarks = statement.and_then(Statement::expr).map_or(Vec::new(), |expr| self.remarks(expr));
        remarks.extend(is_output.then(|| "This is tested and drawn, while training goes on from w.".into()));
        WorkedLine {
            statement: format!("{}{} {}", line.name, if is_output { "" } else { " =" }, line.formula),
            note: line.note,
            numbers: line.numbers,
            value: rounded(line.value, DIGITS),
            remarks,
            matrix: line.picture.map(MatrixImage::of),
        }
    }

    fn remarks(&self, expr: &Expr) -> Vec<String> {
        let mut remarks = Vec::new();
        match expr {
            Expr::Call(Function::Every, operands) => {
                let period = self.fixed(operands[0].clone()).fixed_value().map_or(1, |it| (it as u64).max(1));
                let (held, since) = (&operands[1], (self.step - 1) % period);
                let next = grouped((self.step - since).saturating_add(period));
                if since > 0 {
                    // Nothing inside a held value runs.
                    return vec![format!(
                        "{held} is held from an earlier step, and is next worked out at step {next}."
                    )];
                }
                remarks.push(format!("{held} is worked out at this step, and next at step {next}."));
            }
            Expr::Call(function, _) if function.evaluates() => {
                remarks.push(format!("{expr} is a further evaluation, on this step’s batch."));
            }
            _ => {}
        }
        remarks.extend(expr.operands().iter().flat_map(|operand| self.remarks(operand)));
        remarks
    }

    /// `expr`, with numbers in place of the parameters and of `steps`.
    fn fixed(&self, mut expr: Expr) -> Expr {
        let value = match &expr {
            Expr::Name(name) => self.optimizer.get(name),
            Expr::Given(Given::Steps) => Some(self.total_steps as f64),
            _ => None,
        };
        expr.operands_mut().iter_mut().for_each(|operand| *operand = self.fixed(operand.clone()));
        value.map_or(expr, Expr::Number)
    }
}

impl MatrixImage {
    fn of(Picture { size: [rows, columns], entry: [row, column], values }: Picture) -> Self {
        let entries = || values.iter().flatten().copied();
        let largest = entries().filter(|value| value.is_finite()).map(f32::abs).fold(0.0, f32::max);
        let pixel = |value: f32| {
            let [red, green, blue] = if value < 0.0 { NEGATIVE } else { POSITIVE };
            // The root keeps small entries in sight beside a large one.
            let strength = if value == 0.0 { 0.0 } else { (value.abs() / largest).sqrt() };
            if value.is_finite() { [red, green, blue, (255.0 * strength) as u8] } else { NOT_FINITE }
        };
        let (size, scale) = (format!("{rows} × {columns}"), rounded(largest.into(), 2));
        Self {
            width: values[0].len(),
            rgba: entries().flat_map(pixel).collect(),
            mark: [(column, columns), (row, rows)].map(|(place, count)| (place as f64 + 0.5) / count as f64),
            caption: format!("{size}\n±{scale}"),
            description: format!(
                "A {size} matrix, drawn from -{scale} to {scale}. The result is in row {}, column {}.",
                row + 1,
                column + 1
            ),
        }
    }
}
