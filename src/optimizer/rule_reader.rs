//! Reads a rule's statements, and says what to write instead when one is wrong.

use super::param::Allowed;
use super::rule::{Line, Rule, Statement};
use super::rule_shapes;
use super::schedule::Schedule;
use crate::formula::{Expr, Function, Given, MAX_CHARACTERS, Mistake, Op, Parser, Scope, Span, Token, slip};
use crate::number::grouped;

/// The limit on parameters, and separately on states.
pub const MAX_DECLARATIONS: usize = 20;
/// The limit on lines that assign a name.
pub const MAX_ASSIGNMENTS: usize = 80;
/// The limit on calls of `gradient_at` and `cost_at` together.
pub const MAX_EVALUATIONS: usize = 8;

const GIVEN: [&str; 3] = ["w", "g", "t"];
const KEYWORDS: [&str; 3] = ["param", "state", "output"];

/// What papers and libraries call the things that a rule is given, our word, and the advice.
const OTHER_SPELLINGS: &[(&[&str], &str, &str)] = &[
    (&["alpha", "eta", "learning_rate"], "lr", "The step size is called `lr`."),
    (&["theta", "x", "p", "W", "weight", "weights"], "w", "The weight is called `w`."),
    (&["grad", "gradient", "dw", "dx"], "g", "The gradient is called `g`."),
    (&["k", "i", "step", "iteration"], "t", "The step number is called `t`."),
    (&["loss", "Loss", "f", "J", "objective"], "cost", "This batch's loss is called `cost`."),
    (&["T"], "steps", "The length of the run is called `steps`, and a transpose is `transpose(a)`."),
    (&["total_steps", "num_steps", "max_steps"], "steps", "The length of the run is called `steps`."),
    (&["bias"], "is_bias", "`is_bias` is 1 for a bias, and 0 for any other weight."),
    (&["depth"], "layers", "`layer` is the number of a weight's layer, and `layers` is how many there are."),
    (&["n"], "sum", "The number of weights in a layer is `sum(1)`."),
    (&["e"], "exp", "For a power of e, write `exp(x)`."),
    (&["I"], "identity", "The identity with the shape of a square matrix a is `identity(a)`."),
    (&["noise", "xi"], "randn", "Standard normal noise is `randn()`."),
];

impl Rule {
    /// Reads a rule, or gives its first mistake.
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
        reader.check_calls()?;
        if let Some(misfit) = rule_shapes::infer(&reader.rule).1 {
            return reader.spans[misfit.statement][misfit.node].mistake(misfit.message);
        }
        if reader.rule.params().all(|(name, ..)| name != "lr") {
            reader.add_step_size()?;
        }
        // Printing spells out `α`, `-=` and spaces, and what is printed must read back.
        if reader.rule.to_string().chars().count() > MAX_CHARACTERS {
            let limit = grouped(MAX_CHARACTERS as u64);
            let message =
                format!("Written out in full, the rule is longer than the limit of {limit} characters.");
            return reader.parser.span().mistake(message);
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
    /// For each statement, where each node of its expression is, and last where the statement begins.
    spans: Vec<Vec<Span>>,
}

impl Reader {
    fn read(text: &str, given: &[&str]) -> Result<Self, Mistake> {
        let names = given.iter().map(|&name| name.into()).collect();
        let (parser, rule) = (Parser::new(text)?, Rule { lines: Vec::new() });
        let mut reader = Self { parser, rule, names, idle: Vec::new(), spans: Vec::new() };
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
        let statement = match first.as_str() {
            "param" => self.param(),
            "state" => self.state(),
            // `output = x` assigns a name of the rule's own.
            "output" if !matches!(self.parser.peek(), Token::Assign(_) | Token::Operator(Op::Less)) => {
                self.output(span)
            }
            _ => self.assignment(first, span),
        }?;
        self.spans.push([self.parser.spans(), &[span]].concat());
        Ok(statement)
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
        self.names.push(name.clone());
        let (span, advice) = (self.parser.span(), |_: &str| " A parameter's default is a number.".into());
        let value = finite(&self.parser.line(&Scope { names: &[], is_rule: false, advice: &advice })?, span)?;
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
        let start_span = self.parser.span();
        let start = self.expression(None)?;
        // A state that starts from the weights, say, is of use even if it never changes.
        if start.fixed_value().is_some() {
            finite(&start, start_span)?;
            self.idle.push((name.clone(), span));
        }
        self.names.push(name.clone());
        Ok(Statement::State(name, start))
    }

    fn output(&mut self, span: Span) -> Result<Statement, Mistake> {
        if self.rule.has_output() {
            return span.mistake("A rule has one `output` line at most.");
        }
        Ok(Statement::Output(self.expression(None)?))
    }

    fn declare(&mut self, kind: &str, so_far: usize) -> Result<(String, Span), Mistake> {
        let (name, span) = self.name()?;
        if so_far == MAX_DECLARATIONS {
            return span.mistake(format!("A rule has at most {MAX_DECLARATIONS} {kind}."));
        }
        if name == "lr" && self.knows("lr") {
            return span.mistake("Declare `lr` once, above the first line that uses it.");
        }
        if self.knows(&name) || name == "pi" || ["param", "state"].contains(&name.as_str()) {
            return span.mistake(format!("The name `{name}` is already taken."));
        }
        Ok((name, span))
    }

    /// Reads the rest of the line. `target` is the name that it assigns.
    fn expression(&mut self, target: Option<&str>) -> Result<Expr, Mistake> {
        let names: Vec<&str> = self.names.iter().map(String::as_str).chain(["lr"]).collect();
        let advice = |unknown: &str| advice(unknown, target == Some(unknown), &names);
        let span = self.parser.span();
        let expr = self.parser.line(&Scope { names: &names, is_rule: true, advice: &advice })?;
        if expr.any(&|node| matches!(node, Expr::Name(read) if read == "lr")) {
            self.idle.retain(|(idle, _)| idle != "lr");
            if !self.knows("lr") {
                self.declare_step_size(span)?;
            }
        }
        Ok(expr)
    }

    /// Opens the rule with `param lr = 1`, and gives the place of the line after that.
    fn declare_step_size(&mut self, span: Span) -> Result<usize, Mistake> {
        if self.rule.params().count() == MAX_DECLARATIONS {
            return span.mistake(format!(
                "A rule has at most {MAX_DECLARATIONS} parameters, and `lr` is always one."
            ));
        }
        let param = Line { statement: Some(Statement::Param("lr".into(), 1.0)), comment: String::new() };
        let after_heading = usize::from(!self.rule.heading().is_empty());
        self.rule.lines.insert(after_heading, param);
        self.spans.insert(0, vec![span]);
        self.names.push("lr".into());
        Ok(after_heading + 1)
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
            _ => return span.mistake(format!("`=` must follow `{name}`.{}", slip(&name, KEYWORDS))),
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
        if compound.is_some() && !self.knows(&name) {
            let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
            return span.mistake(format!("Unknown name `{name}`.{}", advice(&name, true, &names)));
        }
        let mut expr = self.expression(Some(&name))?;
        if let Some(op) = compound {
            expr = self.parser.compound(&name, op, expr, span)?;
        }
        self.idle.retain(|(idle, _)| *idle != name);
        if !self.knows(&name) {
            self.names.push(name.clone());
        }
        Ok(Statement::Assign(name, expr))
    }

    /// Holds a rule to its limit of evaluations, and each `every` to a fixed timetable.
    fn check_calls(&self) -> Result<(), Mistake> {
        let mut evaluations = 0;
        for (statement, spans) in self.rule.statements().zip(&self.spans) {
            for (node, span) in statement.expr().into_iter().flat_map(Expr::nodes).zip(spans) {
                evaluations += usize::from(matches!(node, Expr::Call(function, _) if function.evaluates()));
                if evaluations > MAX_EVALUATIONS {
                    return span.mistake(format!(
                        "A rule calls `gradient_at` and `cost_at` at most {MAX_EVALUATIONS} times in all."
                    ));
                }
                if let Expr::Call(Function::Every, operands) = node {
                    let is_start = matches!(statement, Statement::State(..));
                    if is_start || operands[1].any(&|inner| inner.calls(Function::Every)) {
                        return span.mistake(
                            "`every` cannot be inside a starting value or another `every`. Give it a line of its own.",
                        );
                    }
                    self.check_period(&operands[0]).or_else(|message| span.mistake(message))?;
                }
            }
        }
        Ok(())
    }

    fn check_period(&self, period: &Expr) -> Result<(), String> {
        let default = |node: &Expr| match node {
            Expr::Name(name) => self.rule.params().find(|param| param.0 == name).map(|param| param.1),
            _ => None,
        };
        let varies = |node: &Expr| match node {
            Expr::Number(_) | Expr::Apply(..) | Expr::Given(Given::Steps) => false,
            _ => default(node).or(node.fixed_value()).is_none(),
        };
        if period.any(&varies) {
            return Err("The n of `every(n, x)` can use only numbers, parameters and `steps`.".into());
        }
        let Some(value) = default(period).or(period.fixed_value()) else { return Ok(()) };
        Allowed::Period.check("n", value).map_err(|error| format!("In `every(n, x)`, {}", error.message))
    }

    /// Cards, sweeps and schedules all turn `lr`, so a rule without one has its whole step scaled.
    fn add_step_size(&mut self) -> Result<(), Mistake> {
        let next = self.declare_step_size(self.parser.span())?;
        if self.rule.assignments().count() + 2 > MAX_ASSIGNMENTS {
            return self.parser.span().mistake(format!(
                "A rule with no `param lr` is given one, and two assignments. It then has at most {MAX_ASSIGNMENTS} \
                 assignments."
            ));
        }
        let mut names = (0..=self.names.len()).map(|number| format!("w{number}"));
        let old = names.find(|name| !self.knows(name)).expect("more names than are taken");
        let opening = Rule::own_lines(&format!("{old} = w"), &[]);
        let closing = format!("w = (1 - lr) * {old} + lr * w  # added, since the rule declares no lr");
        self.rule.lines.splice(next..next, opening);
        self.rule.lines.extend(Rule::own_lines(&closing, &[&old]));
        Ok(())
    }
}

fn finite(number: &Expr, span: Span) -> Result<f64, Mistake> {
    match number.fixed_value() {
        Some(value) if value.is_finite() => Ok(value),
        _ => span.mistake("This value is not a finite number."),
    }
}

/// A name may also be one that the writer meant to declare, so the advice says how, unless it is a plain slip.
fn advice(unknown: &str, is_being_assigned: bool, names: &[&str]) -> String {
    // Where the rule has taken one of our words for itself, pointing to that word would mislead.
    let is_taken = |word: &str| Given::named(word).is_some() && names.contains(&word);
    let other =
        OTHER_SPELLINGS.iter().find(|(spellings, ours, _)| spellings.contains(&unknown) && !is_taken(ours));
    let hint = match other {
        Some((.., advice)) => format!(" {advice}"),
        None => {
            slip(unknown, names.iter().copied().chain(Given::spellings()).filter(|&name| name != unknown))
        }
    };
    if is_being_assigned {
        format!("{hint} To keep a new name between steps, first write `state {unknown} = 0`.")
    } else if other.is_none() && !hint.is_empty() {
        hint
    } else {
        format!(
            "{hint} Declare a new name on an earlier line: `param {unknown} = 0.1` or `state {unknown} = 0`."
        )
    }
}
