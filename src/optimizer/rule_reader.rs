//! Reads a rule's statements, and says what to write instead when one is wrong.

use super::param::Allowed;
use super::rule::{Line, Rule, Statement};
use super::schedule::Schedule;
use crate::formula::{Expr, Mistake, Op, Parser, Scope, Span, Token};
use crate::suggestion;

/// The limit on parameters, and separately on states.
pub const MAX_DECLARATIONS: usize = 16;
pub const MAX_ASSIGNMENTS: usize = 64;

const GIVEN: [&str; 3] = ["w", "g", "t"];
const KEYWORDS: [&str; 2] = ["param", "state"];

/// What papers and libraries call the things that a rule is given.
const OTHER_SPELLINGS: &[(&[&str], &str)] = &[
    (&["alpha", "eta", "learning_rate"], "The step size is called `lr`."),
    (&["theta", "x", "p", "weight", "weights"], "The weight is called `w`."),
    (&["grad", "gradient", "dw", "dx"], "The gradient is called `g`."),
    (&["k", "i", "step"], "The step number is called `t`."),
    (&["n"], "The number of weights in a layer is `sum(1)`."),
    (&["e"], "For a power of e, write `exp(x)`."),
];

impl Rule {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let mut reader = Reader::read(text, &GIVEN)?;
        if reader.rule.assignments().all(|(name, ..)| name != "w") {
            return reader
                .parser
                .span()
                .mistake("The rule never changes `w`. End it with a line like `w = w - lr * g`.");
        }
        if let Some((name, span)) = reader.idle.first() {
            return span.mistake(match name.as_str() {
                "lr" => "`lr` is never used. Multiply the step by it, or remove this line.".into(),
                _ => format!(
                    "`{name}` never changes. Give it a new value with `{name} = ...`, or make it a `param`."
                ),
            });
        }
        if reader.rule.params().all(|(name, ..)| name != "lr") {
            reader.add_step_size();
        }
        Ok(reader.rule)
    }

    /// Reads lines that the product wrote itself, which may also set `lr`.
    pub(super) fn own_lines(text: &str, names: &[&str]) -> Vec<Line> {
        Reader::read(text, &[&GIVEN, &["lr"][..], names].concat()).expect("generated lines parse").rule.lines
    }
}

struct Reader {
    parser: Parser,
    rule: Rule,
    names: Vec<String>,
    /// The states not yet assigned, and `lr` until it is read, each where it was declared.
    idle: Vec<(String, Span)>,
}

impl Reader {
    fn read(text: &str, given: &[&str]) -> Result<Self, Mistake> {
        let names = given.iter().map(|&name| name.into()).collect();
        let mut reader =
            Self { parser: Parser::new(text)?, rule: Rule { lines: Vec::new() }, names, idle: Vec::new() };
        while *reader.parser.peek() != Token::End {
            let statement = match reader.parser.peek() {
                Token::Break | Token::Comment(_) => None,
                _ => Some(reader.statement()?),
            };
            let comment = match reader.parser.advance().0 {
                Token::Comment(comment) => comment,
                _ => String::new(),
            };
            if statement.is_some() || !comment.is_empty() {
                reader.rule.lines.push(Line { statement, comment });
            }
        }
        Ok(reader)
    }

    fn knows(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }

    fn name(&mut self) -> Result<(String, Span), Mistake> {
        match self.parser.advance() {
            (Token::Name(name), span) => Ok((name, span)),
            (_, span) => span.mistake("A name is needed here, as in `v = g^2` or `param lr = 0.1`."),
        }
    }

    fn statement(&mut self) -> Result<Statement, Mistake> {
        let (first, span) = self.name()?;
        match first.as_str() {
            "param" => self.param(),
            "state" => self.state(),
            _ => self.assignment(first, span),
        }
    }

    fn param(&mut self) -> Result<Statement, Mistake> {
        let (name, span) = self.declare("parameters", self.rule.params().count())?;
        if Schedule::has_key(&name) {
            return span.mistake(format!("`{name}` is a setting that every racer has. Choose another name."));
        }
        if !self.parser.skip(&Token::Assign(None)) {
            return span.mistake(format!("Give it a default: `param {name} = 0.1`."));
        }
        if name == "lr" {
            self.idle.push((name.clone(), span));
        }
        let (value, span) = self.number()?;
        if name == "lr"
            && let Err(error) = Allowed::FromZero.check(&name, value)
        {
            return span.mistake(error.message);
        }
        Ok(Statement::Param(name, value))
    }

    fn state(&mut self) -> Result<Statement, Mistake> {
        let (name, span) = self.declare("states", self.rule.states().count())?;
        if name == "lr" || !self.parser.skip(&Token::Assign(None)) {
            return span.mistake(match name.as_str() {
                "lr" => "`lr` is the step size, a parameter. Choose another name.".into(),
                _ => format!("Give it a starting value: `state {name} = 0`."),
            });
        }
        self.idle.push((name.clone(), span));
        Ok(Statement::State(name, self.number()?.0))
    }

    fn declare(&mut self, kind: &str, so_far: usize) -> Result<(String, Span), Mistake> {
        let (name, span) = self.name()?;
        if so_far == MAX_DECLARATIONS {
            return span.mistake(format!("A rule has at most {MAX_DECLARATIONS} {kind}."));
        }
        if self.knows(&name) || name == "pi" || KEYWORDS.contains(&name.as_str()) {
            return span.mistake(format!("The name `{name}` is already taken."));
        }
        self.names.push(name.clone());
        Ok((name, span))
    }

    fn number(&mut self) -> Result<(f64, Span), Mistake> {
        let span = self.parser.span();
        let advice = |_: &str| " A declaration takes a number.".into();
        let value =
            self.parser.line(&Scope { names: &[], reductions: false, advice: &advice })?.fixed_value();
        if value.is_finite() { Ok((value, span)) } else { span.mistake("This value is not a finite number.") }
    }

    fn assignment(&mut self, name: String, span: Span) -> Result<Statement, Mistake> {
        let compound = match self.parser.advance().0 {
            Token::Assign(op) => op,
            Token::Operator(Op::Less) if self.parser.skip(&Token::Operator(Op::Subtract)) => None,
            _ if ["for", "while", "if", "def"].contains(&name.as_str()) => {
                return span.mistake(
                    "A rule has no loops or branches. To choose a value, write `if(condition, a, b)`.",
                );
            }
            _ => return span.mistake(format!("`=` must follow `{name}`.{}", suggestion(&name, KEYWORDS))),
        };
        if name == "t" || name == "pi" || self.rule.params().any(|param| param.0 == name) {
            return span
                .mistake(format!("`{name}` cannot be changed. Give the new value a name of its own."));
        }
        if name == "lr" && !self.knows("lr") {
            return span.mistake("Declare the step size as a parameter: `param lr = 0.1`.");
        }
        if self.rule.assignments().count() == MAX_ASSIGNMENTS {
            return span.mistake(format!("A rule has at most {MAX_ASSIGNMENTS} assignments."));
        }
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        let advice = |unknown: &str| advice(unknown, &name, &names);
        if compound.is_some() && !names.contains(&name.as_str()) {
            return span.mistake(format!("Unknown name `{name}`.{}", advice(&name)));
        }
        let mut expr = self.parser.line(&Scope { names: &names, reductions: true, advice: &advice })?;
        if let Some(op) = compound {
            expr = Expr::Apply(op, vec![Expr::Name(name.clone()), expr]);
        }
        let reads_lr = expr.any(&|node| matches!(node, Expr::Name(read) if read == "lr"));
        self.idle.retain(|(idle, _)| *idle != name && !(reads_lr && idle == "lr"));
        if !self.knows(&name) {
            self.names.push(name.clone());
        }
        Ok(Statement::Assign(name, expr))
    }

    /// Cards, sweeps and schedules all turn `lr`, so a rule without one has its whole step scaled.
    fn add_step_size(&mut self) {
        let mut names = (0..=self.names.len()).map(|number| format!("w{number}"));
        let old = names.find(|name| !self.knows(name)).expect("more names than are taken");
        let opening = Rule::own_lines(&format!("{old} = w"), &[]);
        let closing = format!("w = (1 - lr) * {old} + lr * w  # added, since the rule declares no lr");
        let param = Line { statement: Some(Statement::Param("lr".into(), 1.0)), comment: String::new() };
        let after_heading = usize::from(!self.rule.heading().is_empty());
        self.rule.lines.splice(after_heading..after_heading, [vec![param], opening].concat());
        self.rule.lines.extend(Rule::own_lines(&closing, &[&old]));
    }
}

fn advice(unknown: &str, being_assigned: &str, names: &[&str]) -> String {
    let other = OTHER_SPELLINGS.iter().find(|(spellings, _)| spellings.contains(&unknown));
    let declare = format!("Declare it on an earlier line: `param {unknown} = 0.1` or `state {unknown} = 0`.");
    match (other, suggestion(unknown, names.iter().copied())) {
        (Some((_, ours)), _) => format!(" {ours}"),
        (_, near) if !near.is_empty() => near,
        _ if unknown == being_assigned => {
            format!(" To keep it between steps, first write `state {unknown} = 0`.")
        }
        _ => format!(" {declare}"),
    }
}
