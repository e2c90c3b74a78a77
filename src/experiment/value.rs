//! The kinds of value that a setting takes, and how each is read from text.

use crate::number::{self, excerpt, grouped, shortest};
use crate::{Error, Result, refuse, suggestion};

/// The values that a setting takes, and so how it is read and which control it gets.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// An integer in a range.
    Whole {
        /// The least allowed.
        min: u64,
        /// The most allowed.
        max: u64,
    },
    /// Any number in a range.
    Real {
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// Gives each choice's name in a link and title on the page.
    Choice(fn() -> Vec<(&'static str, &'static str)>),
    /// Layer widths separated by commas, or `none`.
    Widths {
        /// The most units in one layer.
        max_width: u64,
        /// The most hidden layers.
        max_layers: usize,
    },
    /// `x,y`, or nothing.
    Point,
    /// One expression in the language of [`crate::formula`].
    Formula,
    /// Formulas separated by semicolons.
    Formulas {
        /// The most that one list may hold.
        max_count: usize,
    },
    /// Written by the product, never typed.
    Packed,
}

impl Kind {
    /// What is allowed, to finish the sentence "it takes ...".
    pub fn allowed(self) -> String {
        match self {
            Self::Whole { min, max } => format!("a whole number from {} to {}", grouped(min), grouped(max)),
            Self::Real { min, max } => format!("a number from {} to {}", shortest(min), shortest(max)),
            Self::Choice(choices) => {
                format!("one of {}", choices().iter().map(|choice| choice.0).collect::<Vec<_>>().join(", "))
            }
            Self::Widths { max_width, max_layers } => {
                format!("up to {max_layers} widths from 1 to {}, as in 64,64, or none", grouped(max_width))
            }
            Self::Point => "two numbers, as in -1.2,1".into(),
            Self::Formula => "a formula".into(),
            Self::Formulas { max_count } => format!("up to {max_count} formulas separated by semicolons"),
            Self::Packed => "the text that the page writes".into(),
        }
    }

    pub(super) fn refusal(self, text: &str) -> Error {
        Error::new(format!("`{}` is not allowed; it takes {}", excerpt(text), self.allowed()))
    }

    /// Reads `10000`, `1e4` or `10,000`.
    pub fn whole(self, text: &str) -> Result<u64> {
        let (min, max) = match self {
            Self::Whole { min, max } => (min, max),
            Self::Widths { max_width, .. } => (1, max_width),
            _ => return Err(self.refusal(text)),
        };
        number::whole(text, min..=max).ok_or_else(|| self.refusal(text))
    }

    pub(crate) fn real(self, text: &str) -> Result<f64> {
        match (self, number::parse_alone(text)) {
            (Self::Real { min, max }, Ok(value)) if (min..=max).contains(&value) => Ok(value),
            _ => Err(self.refusal(text)),
        }
    }

    /// The place of `text` among the choices, in any letter case.
    pub(crate) fn choice(self, text: &str) -> Result<usize> {
        let Self::Choice(choices) = self else { return Err(self.refusal(text)) };
        match choices().iter().position(|choice| choice.0.eq_ignore_ascii_case(text)) {
            Some(place) => Ok(place),
            None => refuse!(
                "{}.{}",
                self.refusal(text),
                suggestion(text, choices().iter().map(|choice| choice.0))
            ),
        }
    }

    pub(super) fn widths(self, text: &str) -> Result<Vec<usize>> {
        match self {
            _ if text.eq_ignore_ascii_case("none") => Ok(Vec::new()),
            Self::Widths { max_layers, .. } if text.split(',').count() <= max_layers => {
                // A leading zero is the tail of a thousands separator, as in 1,024: not a second layer.
                let width = |part: &str| self.whole(part).ok().filter(|_| !part.starts_with('0'));
                let widths = text.split(',').map(|part| width(part.trim()).map(|width| width as usize));
                widths.collect::<Option<_>>().ok_or_else(|| self.refusal(text))
            }
            _ => Err(self.refusal(text)),
        }
    }

    pub(super) fn point(self, text: &str) -> Result<Option<[f64; 2]>> {
        let coordinate = |text| number::parse(text).ok().filter(|&value| (value as f32).is_finite());
        let unwrapped = |[open, close]: [char; 2]| text.trim().strip_prefix(open)?.strip_suffix(close);
        let pair = [['(', ')'], ['[', ']']].into_iter().find_map(unwrapped).unwrap_or(text).trim();
        let halves = [';', ',', ' '].into_iter().find_map(|separator| pair.split_once(separator));
        match halves.map(|(x, y)| (coordinate(x), coordinate(y))) {
            Some((Some(x), Some(y))) => Ok(Some([x, y])),
            _ if text.is_empty() => Ok(None),
            _ => Err(self.refusal(text)),
        }
    }

    pub(super) fn formulas(self, text: &str) -> Result<Vec<String>> {
        let formulas: Vec<String> = text
            .split([';', '\n'])
            .map(str::trim)
            .filter(|formula| !formula.is_empty())
            .map(Into::into)
            .collect();
        match self {
            Self::Formulas { max_count } if formulas.len() <= max_count => Ok(formulas),
            _ => Err(self.refusal(text)),
        }
    }
}

/// Reads a whole number that is no setting, with the same spellings and the same refusal.
pub(crate) fn whole_in(text: &str, range: std::ops::RangeInclusive<u64>) -> Result<u64> {
    Kind::Whole { min: *range.start(), max: *range.end() }.whole(text)
}
