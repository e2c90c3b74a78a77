//! The gaps for numbers in an explanation: `{name}` in text, and `\val{name}` in a formula, where braces are TeX's.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::text::{TextNode, parser, render_with_numbers, stand_in};
use crate::number::excerpt;
use crate::{Result, refuse};

const IN_FORMULA: &str = "\\val";

/// What fills a gap: one number, or a list of them.
pub(super) struct Shown(pub Vec<String>);

impl Shown {
    fn as_tex(&self) -> String {
        let one = |number: &String| match number.split_once('e') {
            Some((digits, power)) => format!("{digits}\\times10^{{{power}}}"),
            None => number.replace(',', "{,}").replace('%', "\\%"),
        };
        format!("{{{}}}", self.0.iter().map(one).collect::<Vec<_>>().join(",\\;"))
    }
}

pub(super) struct Gap {
    /// With its braces, and in a formula its command.
    pub whole: Range<usize>,
    /// Between its braces.
    pub inside: Range<usize>,
    is_in_formula: bool,
}

/// Every gap, in order. Code has none.
pub(super) fn gaps(markdown: &str) -> Result<Vec<Gap>> {
    let set_apart = parser(markdown).into_offset_iter().filter_map(|(event, places)| match event {
        Event::InlineMath(_) | Event::DisplayMath(_) => Some((places, true)),
        Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => Some((places, false)),
        _ => None,
    });
    let (mut set_apart, mut gaps, mut letters) = (set_apart.peekable(), Vec::new(), markdown.char_indices());
    while let Some((place, letter)) = letters.next() {
        while set_apart.next_if(|(places, _)| places.end <= place).is_some() {}
        let is_formula = set_apart.peek().filter(|(places, _)| places.contains(&place)).map(|it| it.1);
        let start = match (letter, is_formula) {
            ('\\', None) => {
                letters.next();
                continue;
            }
            ('{', None) => place,
            ('{', Some(true)) if markdown[..place].ends_with(IN_FORMULA) => place - IN_FORMULA.len(),
            _ => continue,
        };
        let Some((end, _)) = letters.find(|&(_, letter)| letter == '}') else {
            refuse!(
                "`{}` has no closing brace. For a plain brace, write `\\{{`.",
                excerpt(&markdown[place..])
            )
        };
        gaps.push(Gap { whole: start..end + 1, inside: place + 1..end, is_in_formula: is_formula.is_some() });
    }
    Ok(gaps)
}

pub(super) fn render_with_gaps(
    markdown: &str,
    show: impl Fn(&str) -> Result<Shown>,
) -> Result<Vec<TextNode>> {
    let (mut filled, mut numbers, mut done) = (String::new(), Vec::new(), 0);
    for gap in gaps(markdown)? {
        let shown = show(&markdown[gap.inside])?;
        filled += &markdown[done..gap.whole.start];
        done = gap.whole.end;
        if gap.is_in_formula {
            filled += &shown.as_tex();
        } else {
            // The number itself could be taken for markup, as "3. " is for the start of a list.
            filled.push(stand_in(numbers.len()));
            numbers.push(shown.0.join(", "));
        }
    }
    render_with_numbers(&(filled + &markdown[done..]), &numbers)
}
