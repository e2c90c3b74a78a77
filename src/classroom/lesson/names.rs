//! The names of a part's numbers: making one up, and changing one wherever it is used.

use super::gaps::gaps;
use super::model::LessonPart;
use crate::formula::{Expr, Formula};
use crate::number::excerpt;
use crate::{Result, refuse};

const LONGEST_MADE_UP: usize = 28;

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The text in runs that are names or numbers, and the single characters between them.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let word = rest.find(|letter| !is_in_name(letter)).unwrap_or(rest.len());
        let piece;
        (piece, rest) = rest.split_at(word.max(first.len_utf8()));
        Some(piece)
    })
}

/// The pieces of a formula. Digits before a name multiply it, as in `2cost`, and so are a piece of their own.
pub(super) fn words(formula: &str) -> impl Iterator<Item = &str> {
    pieces(formula).flat_map(|piece| {
        <[&str; 2]>::from(piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count()))
    })
}

impl LessonPart {
    /// A name that it has not used, from a description such as "SGD 0.1: score".
    pub(crate) fn new_name(&self, description: &str) -> String {
        let lower = description.to_ascii_lowercase().replace('.', "");
        let words = lower.split(|letter: char| !letter.is_ascii_alphanumeric());
        let words = words.filter(|word| !["", "the", "of", "at", "its"].contains(word));
        let mut stem = words.collect::<Vec<_>>().join("_");
        stem.truncate(LONGEST_MADE_UP);
        let start = if stem.starts_with(|it: char| it.is_ascii_alphabetic()) { "" } else { "n" };
        let stem = format!("{start}{}", stem.trim_end_matches('_'));
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|name| self.check_name(name).is_ok())
            .expect("there is no end")
    }

    fn check_name(&self, name: &str) -> Result<()> {
        let is_unknown = |call: &&str| Formula::parse(&format!("{name}{call}"), &[]).is_err();
        let is_free =
            ["", "(1)", "(1, 1)"].iter().all(is_unknown) && !["first", "mean", "sum"].contains(&name);
        let formula = Formula::parse(name, &[name]);
        if self.names().any(|used| used == name) {
            refuse!("another number is called `{name}`");
        } else if !(is_free && formula.is_ok_and(|it| matches!(it.expr(), Expr::Name(read) if read == name)))
        {
            refuse!(
                "`{}` cannot be a name: use one word of Latin letters, digits and _ that is no function",
                excerpt(name)
            );
        }
        Ok(())
    }

    /// With another name for a number, in its formulas, claims and gaps too.
    pub(crate) fn renamed(mut self, old: &str, new: &str) -> Result<Self> {
        self.check_name(new)?;
        let mut explanation = self.whole_explanation();
        for gap in gaps(&explanation)?.into_iter().rev() {
            if explanation[gap.inside.clone()].split(':').next() == Some(old) {
                explanation.replace_range(gap.inside.start..gap.inside.start + old.len(), new);
            }
        }
        self.explanation = explanation.split("\n\n").map(Into::into).collect();
        for formula in self.claims.iter_mut().chain(self.derived.values_mut()) {
            *formula = words(formula).map(|word| if word == old { new } else { word }).collect();
        }
        let (number, derived) = (self.numbers.remove(old), self.derived.remove(old));
        self.numbers.extend(number.map(|it| (new.into(), it)));
        self.derived.extend(derived.map(|it| (new.into(), it)));
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classroom::lesson::quantity::Quantity;

    fn part() -> LessonPart {
        LessonPart {
            numbers: ["a", "ab"].map(|name| (name.into(), Quantity::Pointer(format!("/{name}")))).into(),
            derived: [("top".into(), "max: a".into())].into(),
            claims: vec!["2a < ab + a".into()],
            explanation: vec!["a {a:2} {ab}".into(), r"$\frac{a}{\val{a}}$ `{a}`".into()],
            ..LessonPart::default()
        }
    }

    #[test]
    fn a_name_changes_where_it_is_used_and_nowhere_else() {
        let renamed = part().renamed("a", "cost").unwrap();
        assert_eq!(renamed.numbers["cost"], part().numbers["a"]);
        assert_eq!((&*renamed.derived["top"], &*renamed.claims[0]), ("max: cost", "2cost < ab + cost"));
        assert_eq!(renamed.explanation, ["a {cost:2} {ab}", r"$\frac{a}{\val{cost}}$ `{a}`"]);
        for taken in ["ab", "top", "pi", "max", "mean", "two words", "1st", "a+b", ""] {
            assert!(part().renamed("a", taken).is_err(), "{taken}");
        }
    }

    #[test]
    fn any_description_gives_a_name_that_is_free() {
        let names =
            ["SGD 0.1: step of its lowest", "ab", "2 × fast", "ع", "Max"].map(|it| part().new_name(it));
        assert_eq!(names, ["sgd_01_step_lowest", "ab_2", "n2_fast", "n", "max_2"]);
    }
}
