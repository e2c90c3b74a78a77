//! A rule: an optimizer written as a few lines of formulas.

use std::fmt;

use crate::formula::{Expr, Function, Given};
use crate::number::shortest;

/// What one line of a rule does.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// Declares a parameter, with its default.
    Param(String, f64),
    /// Declares a state, with the value that it takes on this line of step 1.
    State(String, Expr),
    /// Gives a name a value.
    Assign(String, Expr),
    /// Gives the weights to test, draw and export.
    Output(Expr),
}

impl Statement {
    /// What it declares or assigns.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Param(name, _) | Self::State(name, _) | Self::Assign(name, _) => Some(name),
            Self::Output(_) => None,
        }
    }

    /// What it works out.
    pub fn expr(&self) -> Option<&Expr> {
        match self {
            Self::State(_, expr) | Self::Assign(_, expr) | Self::Output(expr) => Some(expr),
            Self::Param(..) => None,
        }
    }
}

/// A statement, a comment, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// Nothing for a comment that stands alone.
    pub statement: Option<Statement>,
    /// Without its `#`, and empty if there is none.
    pub comment: String,
}

/// Made by [`Rule::parse`], which checks every name and shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(super) lines: Vec<Line>,
}

impl Rule {
    /// Every line but the blank ones.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The comment on the first line, if it stands alone.
    pub(crate) fn heading(&self) -> &str {
        self.lines.first().filter(|line| line.statement.is_none()).map_or("", |line| &line.comment)
    }

    /// Each parameter's name, default and comment.
    pub fn params(&self) -> impl Iterator<Item = (&str, f64, &str)> {
        self.lines.iter().filter_map(|line| match &line.statement {
            Some(Statement::Param(name, default)) => Some((name.as_str(), *default, line.comment.as_str())),
            _ => None,
        })
    }

    /// Each state's name and starting value.
    pub fn states(&self) -> impl Iterator<Item = (&str, &Expr)> {
        self.lines.iter().filter_map(|line| match &line.statement {
            Some(Statement::State(name, start)) => Some((name.as_str(), start)),
            _ => None,
        })
    }

    /// Each assignment's name, expression and comment.
    pub fn assignments(&self) -> impl Iterator<Item = (&str, &Expr, &str)> {
        self.lines.iter().filter_map(|line| match &line.statement {
            Some(Statement::Assign(name, expr)) => Some((name.as_str(), expr, line.comment.as_str())),
            _ => None,
        })
    }

    /// The statements, in order.
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.lines.iter().filter_map(|line| line.statement.as_ref())
    }

    /// Every name that the rule declares or assigns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.statements().filter_map(Statement::name)
    }

    /// Every node of every expression.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = &Expr> {
        self.statements().filter_map(Statement::expr).flat_map(Expr::nodes)
    }

    /// Whether it has an `output` line.
    pub(crate) fn has_output(&self) -> bool {
        self.statements().any(|statement| matches!(statement, Statement::Output(_)))
    }

    /// Whether it sees a layer as rows and columns.
    pub(crate) fn uses_matrices(&self) -> bool {
        self.nodes().any(|node| matches!(node, Expr::Call(function, _) if function.takes_matrices()))
    }

    /// Whether it matters where one layer ends and the next begins.
    pub(crate) fn uses_layers(&self) -> bool {
        self.nodes().any(|node| match node {
            Expr::Reduce(reduction, _) => !reduction.whole_network,
            Expr::Given(given) => !matches!(given, Given::Cost | Given::Steps),
            Expr::Call(function, _) => function.takes_matrices(),
            _ => false,
        })
    }

    /// Whether `name` alone is the number of steps of some `every`.
    pub(super) fn is_period(&self, name: &str) -> bool {
        self.nodes().any(|node| {
            node.calls(Function::Every) && matches!(&node.operands()[0], Expr::Name(period) if period == name)
        })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Line { statement, comment } in &self.lines {
            match statement {
                Some(Statement::Param(name, value)) => write!(out, "param {name} = {}", shortest(*value))?,
                Some(Statement::State(name, start)) => write!(out, "state {name} = {start}")?,
                Some(Statement::Assign(name, expr)) => write!(out, "{name} = {expr}")?,
                Some(Statement::Output(expr)) => write!(out, "output {expr}")?,
                None => {}
            }
            if !comment.is_empty() {
                write!(out, "{}# {comment}", if statement.is_some() { "  " } else { "" })?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
