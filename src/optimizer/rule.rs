//! A rule: an optimizer written as a few lines of formulas.

use std::fmt;

use crate::formula::Expr;
use crate::number::shortest;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Param(String, f64),
    State(String, f64),
    Assign(String, Expr),
}

/// A statement, a comment, or both.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub statement: Option<Statement>,
    pub comment: String,
}

/// Made by [`Rule::parse`], which checks every name.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub(super) lines: Vec<Line>,
}

impl Rule {
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The comment on the first line, if it stands alone.
    pub fn heading(&self) -> &str {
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
    pub fn states(&self) -> impl Iterator<Item = (&str, f64)> {
        self.lines.iter().filter_map(|line| match &line.statement {
            Some(Statement::State(name, start)) => Some((name.as_str(), *start)),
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

    /// Every name that the rule declares or assigns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().filter_map(|line| line.statement.as_ref()).map(|statement| match statement {
            Statement::Param(name, _) | Statement::State(name, _) | Statement::Assign(name, _) => {
                name.as_str()
            }
        })
    }

    fn any(&self, test: impl Fn(&Expr) -> bool) -> bool {
        self.assignments().any(|(_, expr, _)| expr.any(&test))
    }

    /// Whether it matters where one layer ends and the next begins.
    pub fn uses_layers(&self) -> bool {
        self.any(|node| matches!(node, Expr::Reduce(reduction, _) if !reduction.whole_network))
    }

    /// The names that can differ between two weights of a layer. The rest need one number a layer.
    pub(super) fn vector_names(&self) -> Vec<&str> {
        let mut names = vec!["w", "g"];
        while let Some((name, ..)) =
            self.assignments().find(|(name, expr, _)| !names.contains(name) && varies(expr, &names))
        {
            names.push(name);
        }
        names
    }
}

fn varies(expr: &Expr, vector_names: &[&str]) -> bool {
    match expr {
        Expr::Number(_) | Expr::Reduce(..) => false,
        Expr::Name(name) => vector_names.contains(&name.as_str()),
        Expr::Apply(_, operands) => operands.iter().any(|operand| varies(operand, vector_names)),
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for Line { statement, comment } in &self.lines {
            match statement {
                Some(Statement::Param(name, value)) => write!(out, "param {name} = {}", shortest(*value))?,
                Some(Statement::State(name, value)) => write!(out, "state {name} = {}", shortest(*value))?,
                Some(Statement::Assign(name, expr)) => write!(out, "{name} = {expr}")?,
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
