//! Splits text into tokens, reading what people paste from papers, Python and MATLAB.

use super::mistake::{Mistake, Span};
use super::syntax::Op;
use crate::number::{decimal, grouped};

/// The length of the longest rule or formula.
pub const MAX_CHARACTERS: usize = 50_000;
/// The length of the longest name.
const MAX_NAME_LENGTH: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(f64),
    Name(String),
    Operator(Op),
    /// `=`, or with an operator `-=` and its kin.
    Assign(Option<Op>),
    /// `@`
    MatrixProduct,
    Root,
    Open,
    Close,
    Comma,
    Comment(String),
    /// The end of a line outside brackets, or a semicolon.
    Break,
    End,
}

/// Where one spelling begins another, the longer comes first.
const SYMBOLS: &[(&[&str], Token)] = &[
    (&["**", "^", ".^"], Token::Operator(Op::Power)),
    (&["+="], Token::Assign(Some(Op::Add))),
    (&["-=", "−="], Token::Assign(Some(Op::Subtract))),
    (&["*="], Token::Assign(Some(Op::Multiply))),
    (&["/="], Token::Assign(Some(Op::Divide))),
    (&["<=", "≤"], Token::Operator(Op::LessOrEqual)),
    (&[">=", "≥"], Token::Operator(Op::GreaterOrEqual)),
    (&["=="], Token::Operator(Op::Equal)),
    (&["!=", "~=", "≠"], Token::Operator(Op::NotEqual)),
    (&["=", ":=", "←", "≔"], Token::Assign(None)),
    (&["<"], Token::Operator(Op::Less)),
    (&[">"], Token::Operator(Op::Greater)),
    (&["&&", "&"], Token::Operator(Op::And)),
    (&["||"], Token::Operator(Op::Or)),
    (&["+"], Token::Operator(Op::Add)),
    (&["-", "−", "–", "—", "‐"], Token::Operator(Op::Subtract)),
    (&["*", ".*", "×", "·", "⋅", "∙", "∗", "⊙"], Token::Operator(Op::Multiply)),
    (&["/", "./", "÷", "∕", "⁄"], Token::Operator(Op::Divide)),
    (&["@"], Token::MatrixProduct),
    (&["√"], Token::Root),
    (&["("], Token::Open),
    (&[")"], Token::Close),
    (&[","], Token::Comma),
    (&[";"], Token::Break),
];

const GREEK: &[(&str, &str)] = &[
    ("α", "alpha"),
    ("β", "beta"),
    ("γ", "gamma"),
    ("δ", "delta"),
    ("εϵ", "eps"),
    ("ζ", "zeta"),
    ("η", "eta"),
    ("θϑ", "theta"),
    ("κ", "kappa"),
    ("λ", "lambda"),
    ("μµ", "mu"),
    ("ν", "nu"),
    ("ξ", "xi"),
    ("π", "pi"),
    ("ρ", "rho"),
    ("σ", "sigma"),
    ("τ", "tau"),
    ("φϕ", "phi"),
    ("χ", "chi"),
    ("ψ", "psi"),
    ("ω", "omega"),
    ("Γ", "Gamma"),
    ("Δ∆", "Delta"),
    ("Θ", "Theta"),
    ("Λ", "Lambda"),
    ("Φ", "Phi"),
    ("Ψ", "Psi"),
    ("Ω", "Omega"),
];

const LIBRARY_PREFIXES: [&str; 5] = ["np.", "numpy.", "torch.", "math.", "Math."];
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

/// What an accent adds to a name, the accent as a character of its own, and the letters that have it built in,
/// each before its plain form. A keyboard may give either, and both must mean the same name.
const ACCENTS: [(&str, &str, &str); 4] = [
    ("_hat", "\u{302}", "âaĉcêeĝgĥhîiĵjôoŝsûuŵwŷyẑzÂAĈCÊEĜGĤHÎIĴJÔOŜSÛUŴWŶYẐZ"),
    ("_tilde", "\u{303}", "ãaẽeĩiñnõoũuṽvỹyÃAẼEĨIÑNÕOŨUṼVỸY"),
    ("_bar", "\u{304}", "āaēeḡgīiōoūuȳyĀAĒEḠGĪIŌOŪUȲY"),
    ("_dot", "\u{307}", "ȧaḃbċcḋdėeḟfġgḣhṁmṅnȯoṗpṙrṡsṫtẇwẋxẏyżz"),
];

pub fn tokens(text: &str) -> Result<Vec<(Token, Span)>, Mistake> {
    let mut lexer = Lexer { rest: text, line: 1, column: 1, open_brackets: 0, tokens: Vec::new() };
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        return lexer.here().mistake(format!(
            "The text is longer than the limit of {} characters.",
            grouped(MAX_CHARACTERS as u64)
        ));
    }
    while let Some(first) = lexer.rest.chars().next() {
        let start = lexer.here();
        let count = lexer.tokens.len();
        lexer.read(first, start)?;
        for (_, span) in &mut lexer.tokens[count..] {
            *span = Span { length: lexer.column.saturating_sub(start.column).max(1), ..start };
        }
    }
    lexer.push(Token::End);
    Ok(lexer.tokens)
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    column: usize,
    open_brackets: usize,
    tokens: Vec<(Token, Span)>,
}

impl<'a> Lexer<'a> {
    fn here(&self) -> Span {
        Span { line: self.line, column: self.column, length: 1 }
    }

    fn push(&mut self, token: Token) {
        match token {
            Token::Open => self.open_brackets += 1,
            Token::Close => self.open_brackets = self.open_brackets.saturating_sub(1),
            Token::Break | Token::Comment(_) if self.open_brackets > 0 => return,
            _ => {}
        }
        self.tokens.push((token, self.here()));
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest;
        self.column += taken.chars().count();
        taken
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    fn skip(&mut self, spellings: &[&str]) -> bool {
        spellings
            .iter()
            .find(|text| self.rest.starts_with(**text))
            .map(|text| self.take(text.len()))
            .is_some()
    }

    fn read(&mut self, first: char, start: Span) -> Result<(), Mistake> {
        let fraction = self.rest.strip_prefix('.').is_some_and(starts_with_digit);
        if self.skip(&["\r\n", "\n", "\r"]) {
            self.push(Token::Break);
            (self.line, self.column) = (self.line + 1, 1);
        } else if first.is_whitespace() || matches!(first, '\u{200b}'..='\u{200f}' | '\u{feff}') {
            self.take(first.len_utf8());
        } else if self.skip(&["#"]) {
            let comment = self.take_while(|c| c != '\n' && c != '\r').replace(is_unprintable, " ");
            self.push(Token::Comment(comment.trim().into()));
        } else if first.is_ascii_digit() || fraction {
            self.number(start)?;
        } else if is_letter(first) || first == '_' || greek(first).is_some() {
            self.name(first, start)?;
        } else if is_raised(first) {
            self.superscript(start)?;
        } else if self.rest.starts_with("//") {
            return start
                .mistake("A comment starts with `#`; to divide and round down, write `floor(a / b)`.");
        } else if let Some((_, token)) = SYMBOLS.iter().find(|(spellings, _)| self.skip(spellings)) {
            self.push(token.clone());
        } else {
            return start.mistake(hint(first));
        }
        Ok(())
    }

    fn number(&mut self, start: Span) -> Result<(), Mistake> {
        let mut text = self.take_while(|c| c.is_ascii_digit() || c == '.').to_owned();
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E'])
            && starts_with_digit(exponent.strip_prefix(['+', '-', '−', '–']).unwrap_or(exponent))
        {
            self.take(1);
            let sign = self.take_while(|c| !c.is_ascii_digit());
            text += if sign.is_empty() || sign == "+" { "e" } else { "e-" };
            text += self.take_while(|c| c.is_ascii_digit());
        }
        self.push_number(&text, start)
    }

    fn push_number(&mut self, text: &str, start: Span) -> Result<(), Mistake> {
        let span = Span { length: self.column - start.column, ..start };
        match decimal(text) {
            Some(value) if value.is_finite() => self.push(Token::Number(value)),
            Some(_) => return span.mistake("This number is too large."),
            None => return span.mistake("This is not a number. Write it like `0.5` or `1e-8`."),
        }
        Ok(())
    }

    fn superscript(&mut self, start: Span) -> Result<(), Mistake> {
        self.push(Token::Operator(Op::Power));
        if self.skip(&["⁻"]) {
            self.push(Token::Operator(Op::Subtract));
        }
        if self.skip(&["ᵗ"]) {
            self.push(Token::Name("t".into()));
        } else {
            let digits = self.small_digits(SUPERSCRIPTS);
            self.push_number(&digits, start)?;
        }
        // Powers group from the right, so `βᵗ⁻¹` would pass for `beta^(t^-1)`.
        if self.rest.starts_with(|next| next == '^' || is_raised(next)) {
            return start.mistake("Write this power with brackets, as in `beta^(t - 1)`.");
        }
        Ok(())
    }

    fn small_digits(&mut self, digits: &str) -> String {
        let plain = |small| digits.chars().zip('0'..='9').find(|pair| pair.0 == small).map(|pair| pair.1);
        self.take_while(|c| digits.contains(c)).chars().filter_map(plain).collect()
    }

    fn name(&mut self, first: char, start: Span) -> Result<(), Mistake> {
        if self.skip(&LIBRARY_PREFIXES) {
            return Ok(());
        }
        let mut name = String::new();
        if let Some(spelt) = greek(first) {
            self.take(first.len_utf8());
            name += spelt;
        }
        // `βm` is two names, while `β1`, `β_max` and `Δw` are one.
        if name.is_empty() || name == "Delta" || !self.rest.starts_with(is_letter) {
            name += self.take_while(continues_name);
        }
        if let Some((suffix, ..)) = ACCENTS.iter().find(|(_, accent, _)| self.skip(&[accent])) {
            name += suffix;
            if !self.rest.starts_with(is_letter) {
                name += self.take_while(continues_name);
            }
        }
        name = spell_accents(&name) + &self.small_digits(SUBSCRIPTS);
        if name.chars().count() > MAX_NAME_LENGTH {
            return start.mistake(format!("A name has at most {MAX_NAME_LENGTH} characters."));
        }
        self.push(match name.as_str() {
            "and" => Token::Operator(Op::And),
            "or" => Token::Operator(Op::Or),
            _ => Token::Name(name),
        });
        Ok(())
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// A Latin letter, with or without an accent.
fn is_letter(c: char) -> bool {
    c.is_alphabetic() && matches!(c, 'A'..='z' | '\u{c0}'..='\u{24f}' | '\u{1e00}'..='\u{1eff}')
}

fn continues_name(c: char) -> bool {
    is_letter(c) || c.is_ascii_digit() || c == '_'
}

/// `ŝ` becomes `s_hat`. An accent inside a word, as in `año`, stays as it is.
fn spell_accents(name: &str) -> String {
    let (mut spelt, mut letters) = (String::new(), name.chars().peekable());
    while let Some(letter) = letters.next() {
        let is_accented_last = !letter.is_ascii() && !letters.peek().copied().is_some_and(is_letter);
        let plain = ACCENTS.iter().filter(|_| is_accented_last).find_map(|(suffix, _, pairs)| {
            Some((pairs.chars().skip_while(|&accented| accented != letter).nth(1)?, *suffix))
        });
        let (letter, suffix) = plain.unwrap_or((letter, ""));
        spelt.push(letter);
        spelt += suffix;
    }
    spelt
}

fn is_raised(c: char) -> bool {
    SUPERSCRIPTS.contains(c) || matches!(c, '⁻' | 'ᵗ')
}

fn greek(letter: char) -> Option<&'static str> {
    GREEK.iter().find(|(letters, _)| letters.contains(letter)).map(|(_, name)| *name)
}

/// Characters that could steer a terminal, or break or reorder a line of generated code.
fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn hint(stray: char) -> String {
    if is_unprintable(stray) {
        return format!("Delete the invisible character U+{:04X} here.", u32::from(stray));
    }
    let advice = match stray {
        '%' => "For a remainder write `mod(a, b)`; a comment starts with `#`.",
        '|' => "For an absolute value write `abs(x)`; for either of two conditions, `or`.",
        '‖' | '∥' => "For the length of a layer write `norm(x)`.",
        '[' | ']' | '{' | '}' => "Use round brackets. There are no indices: a name holds its latest value.",
        'ₜ' | 'ₖ' | 'ᵢ' | '₋' | '₊' => "Leave out the index: a name holds its latest value.",
        '∇' | '∂' => "In a rule the gradient is `g`.",
        '∑' | 'Σ' => "For the sum over a layer write `sum(x)`.",
        '?' | ':' => "To choose between two values write `if(condition, a, b)`.",
        '\\' => "LaTeX is not read: write `sqrt(v)`, `a / b` and `beta1`.",
        '.' => "Call a function as `sqrt(v)` or `transpose(g)`, with nothing before its name.",
        'ᵀ' | '⊤' | '\'' | '′' => {
            "For a transpose write `transpose(a)`. A name has no prime: write `m1`."
        }
        _ => "Names use Latin or Greek letters, digits and `_`; the operators are + - * / and ^.",
    };
    format!("`{stray}` cannot be used here. {advice}")
}
