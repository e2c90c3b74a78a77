//! A text without its white space, so that a link reads the same wherever its lines were broken.

use std::ops::Range;

use super::unwrapping::plain_lines;

pub(super) struct Words {
    /// Every word, joined, without the `>` or `|` marks of a quoted reply. A place is an offset into this.
    pub text: String,
    /// Where each word starts.
    starts: Vec<usize>,
    /// The lines that have any words.
    lines: Vec<Line>,
}

pub(super) struct Line {
    /// Counted from 1.
    pub number: usize,
    pub places: Range<usize>,
    /// In characters, as it was written.
    pub width: usize,
    pub is_quoted: bool,
}

impl Words {
    pub fn of(text: &str) -> Self {
        let mut words = Self { text: String::new(), starts: Vec::new(), lines: Vec::new() };
        for (number, line) in plain_lines(text) {
            let start = words.text.len();
            let unquoted = line.trim_start_matches("| ").trim_start_matches(['>', ' ', '\t']);
            for word in unquoted.split_whitespace() {
                words.starts.push(words.text.len());
                words.text.push_str(word);
            }
            if words.text.len() > start {
                let (width, is_quoted) =
                    (line.trim_end().chars().count(), line.trim_start().starts_with('>'));
                words.lines.push(Line { number, places: start..words.text.len(), width, is_quoted });
            }
        }
        words
    }

    /// The word that holds `place`.
    pub fn word_at(&self, place: usize) -> Range<usize> {
        let next = self.starts.partition_point(|&start| start <= place);
        self.starts[next - 1]..self.starts.get(next).copied().unwrap_or(self.text.len())
    }

    pub fn line_at(&self, place: usize) -> &Line {
        &self.lines[self.lines.partition_point(|line| line.places.start <= place) - 1]
    }

    /// The nearest line above that has any words.
    pub fn line_above(&self, line: &Line) -> Option<&Line> {
        Some(self.line_at(line.places.start.checked_sub(1)?))
    }

    /// The words in `places`, the first and last cut to fit.
    pub fn within(&self, places: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = places.start;
        std::iter::from_fn(move || {
            let word = (start < places.end).then(|| start..self.word_at(start).end.min(places.end))?;
            start = word.end;
            Some(word)
        })
    }

    /// The text in `places`, with a space between words.
    pub fn spaced(&self, places: Range<usize>) -> String {
        self.within(places).map(|word| &self.text[word]).collect::<Vec<_>>().join(" ")
    }
}
