//! Reads expressions from tokens by precedence climbing, checking each name as it goes.

use super::lexer::{Token, tokens};
use super::mistake::{Mistake, Span};
use super::syntax::{Binding, Expr, Op, REDUCTIONS, Reduction};
use crate::suggestion;

/// With [`MAX_OPERATIONS`], this bounds the depth of every recursion over a tree.
pub const MAX_NESTING: usize = 32;
pub const MAX_OPERATIONS: usize = 200;

/// What an expression may refer to.
pub struct Scope<'a> {
    pub names: &'a [&'a str],
    pub reductions: bool,
    /// Advice on a name that is not in scope.
    pub advice: &'a dyn Fn(&str) -> String,
}

pub struct Parser {
    tokens: Vec<(Token, Span)>,
    next: usize,
    nesting: usize,
    operations: usize,
}

fn is_function(name: &str) -> bool {
    Op::function(name).is_some() || reduction(name).is_some()
}

fn reduction(name: &str) -> Option<Reduction> {
    REDUCTIONS.into_iter().find(|reduction| reduction.name == name)
}

impl Parser {
    pub fn new(text: &str) -> Result<Self, Mistake> {
        Ok(Self { tokens: tokens(text)?, next: 0, nesting: 0, operations: 0 })
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next].0
    }

    pub fn span(&self) -> Span {
        self.tokens[self.next].1
    }

    /// Takes the next token. The end is never passed.
    pub fn advance(&mut self) -> (Token, Span) {
        let taken = self.tokens[self.next].clone();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        taken
    }

    pub fn skip(&mut self, token: &Token) -> bool {
        let found = self.peek() == token;
        if found {
            self.advance();
        }
        found
    }

    /// Reads an expression that runs to the end of its line.
    pub fn line(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        self.operations = 0;
        let expr = self.above(None, scope)?;
        match self.peek() {
            Token::Break | Token::Comment(_) | Token::End => Ok(expr),
            _ => self.stray(),
        }
    }

    /// Explains a token that cannot follow a whole expression.
    fn stray<T>(&self) -> Result<T, Mistake> {
        self.span().mistake(match self.peek() {
            Token::Close => "This `)` has no `(` to close.",
            Token::Comma => "A comma only separates a function's arguments. Write decimals with a point.",
            Token::Assign(_) => "`=` cannot be used inside an expression. To compare, write `==`.",
            _ => "An operator is missing here. To multiply, write `*`.",
        })
    }

    /// Reads operands joined by operators that bind more tightly than `floor`.
    fn above(&mut self, floor: Option<Binding>, scope: &Scope) -> Result<Expr, Mistake> {
        let mut left = self.signed(scope)?;
        let mut previous = None;
        loop {
            let span = self.span();
            let op = match self.peek() {
                Token::Operator(op) => *op,
                _ if self.product_is_implied() => Op::Multiply,
                _ => return Ok(left),
            };
            if Some(op.binding()) <= floor {
                return Ok(left);
            }
            let written = self.skip(&Token::Operator(op));
            if !written && previous == Some(Op::Divide) {
                return span
                    .mistake("This could be above or below the division. Write `*`, or add brackets.");
            }
            if op.binding() == Binding::Comparison && previous.map(Op::binding) == Some(Binding::Comparison) {
                return span.mistake("Comparisons do not chain. Write `a < b and b < c`.");
            }
            let right = self.above(Some(op.binding()), scope)?;
            left = self.apply(op, vec![left, right], span)?;
            previous = Some(op);
        }
    }

    /// As in `2x`, `100(y - x)` and `(1 - b)g`.
    fn product_is_implied(&self) -> bool {
        matches!(self.tokens[self.next - 1].0, Token::Number(_) | Token::Close)
            && matches!(self.peek(), Token::Name(_) | Token::Open | Token::Root)
    }

    fn apply(&mut self, op: Op, operands: Vec<Expr>, span: Span) -> Result<Expr, Mistake> {
        self.operations += 1;
        if self.operations > MAX_OPERATIONS {
            return span.mistake(format!("One expression has at most {MAX_OPERATIONS} operations."));
        }
        Ok(Expr::Apply(op, operands))
    }

    /// Reads a power with any signs before it, so that `-x^2` is `-(x^2)`.
    fn signed(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        let span = self.span();
        if self.nesting > MAX_NESTING {
            return span.mistake(format!("Brackets, signs and powers nest at most {MAX_NESTING} deep."));
        }
        self.nesting += 1;
        let expr = if self.skip(&Token::Operator(Op::Add)) {
            self.signed(scope)?
        } else if self.skip(&Token::Operator(Op::Subtract)) {
            let operand = self.signed(scope)?;
            self.apply(Op::Negate, vec![operand], span)?
        } else if self.skip(&Token::Root) {
            let operand = self.signed(scope)?;
            self.apply(Op::Sqrt, vec![operand], span)?
        } else {
            self.power(scope)?
        };
        self.nesting -= 1;
        Ok(expr)
    }

    fn power(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        let base = self.atom(scope)?;
        let span = self.span();
        if !self.skip(&Token::Operator(Op::Power)) {
            return Ok(base);
        }
        let exponent = self.signed(scope)?;
        self.apply(Op::Power, vec![base, exponent], span)
    }

    fn atom(&mut self, scope: &Scope) -> Result<Expr, Mistake> {
        match self.advance() {
            (Token::Number(value), _) => Ok(Expr::Number(value)),
            (Token::Open, open) => {
                let inner = self.above(None, scope)?;
                self.close(open)?;
                Ok(inner)
            }
            (Token::Name(name), span) if *self.peek() == Token::Open => self.call(&name, span, scope),
            (Token::Name(name), _) if name == "pi" || scope.names.contains(&name.as_str()) => {
                Ok(Expr::Name(name))
            }
            (Token::Name(name), span) if is_function(&name) => {
                span.mistake(format!("`{name}` is a function. Put its argument in brackets: `{name}(x)`."))
            }
            (Token::Name(name), span) => {
                span.mistake(format!("Unknown name `{name}`.{}", (scope.advice)(&name)))
            }
            (Token::Break | Token::Comment(_) | Token::End, span) => {
                span.mistake("The line ends where a number, a name or `(` is needed.")
            }
            (_, span) => span.mistake("A number, a name or `(` is needed here."),
        }
    }

    fn close(&mut self, open: Span) -> Result<(), Mistake> {
        if self.skip(&Token::Close) {
            Ok(())
        } else if *self.peek() == Token::End || self.span().line > open.line {
            open.mistake("This `(` is never closed.")
        } else {
            self.stray()
        }
    }

    fn call(&mut self, name: &str, span: Span, scope: &Scope) -> Result<Expr, Mistake> {
        let (op, reduction) = (Op::function(name), reduction(name).filter(|_| scope.reductions));
        if op.is_none() && reduction.is_none() {
            return span.mistake(not_a_function(name, scope));
        }
        let (_, open) = self.advance();
        let mut arguments = vec![self.above(None, scope)?];
        while self.skip(&Token::Comma) {
            arguments.push(self.above(None, scope)?);
        }
        self.close(open)?;
        let (wanted, given) = (op.map_or(1, Op::arity), arguments.len());
        match (op, reduction) {
            (Some(op), _) if given == wanted => self.apply(op, arguments, span),
            (_, Some(reduction)) if given == wanted => {
                Ok(Expr::Reduce(reduction, Box::new(arguments.remove(0))))
            }
            _ => {
                let noun = if wanted == 1 { "argument" } else { "arguments" };
                span.mistake(format!("`{name}` takes {wanted} {noun}, not {given}."))
            }
        }
    }
}

fn not_a_function(name: &str, scope: &Scope) -> String {
    if name == "pi" || scope.names.contains(&name) {
        return format!("`{name}` is not a function. To multiply, write `{name} * (...)`.");
    }
    let functions = Op::all().filter(|op| op.binding() == Binding::Atom).map(Op::spelling);
    let reductions = REDUCTIONS.iter().filter(|_| scope.reductions).map(|reduction| reduction.name);
    let known: Vec<&str> = functions.chain(reductions).collect();
    match suggestion(name, known.iter().copied()) {
        near if near.is_empty() => {
            format!("Unknown function `{name}`. The functions are {}.", known.join(", "))
        }
        near => format!("Unknown function `{name}`.{near}"),
    }
}
