//! Measures text, and fits it into the room that there is. A number is shown whole or not at all.

/// From one line of text to the next, in ems.
pub const LINE_HEIGHT: f64 = 1.15;

/// How wide Inter sets each letter from ` ` to `~`, in hundredths of an em, at weights 400 and 700.
/// With a table, the command and a worker lay a figure out as the page does.
#[rustfmt::skip]
const WIDTHS: [[u8; 95]; 2] = [
    [
        28, 29, 47, 63, 64, 98, 64, 30, 36, 36, 50, 66, 29, 46, 29, 36, 63, 41, 61, 62, 65, 59, 62, 57, 62, 62, 29, 30,
        66, 66, 66, 51, 97, 69, 65, 73, 72, 60, 59, 75, 74, 27, 57, 67, 57, 90, 75, 76, 64, 76, 64, 64, 65, 74, 69, 99,
        68, 68, 63, 36, 36, 36, 47, 46, 32, 56, 61, 57, 61, 58, 37, 61, 59, 24, 24, 55, 24, 88, 59, 60, 61, 61, 38, 53,
        33, 59, 56, 82, 55, 56, 55, 43, 33, 43, 66,
    ],
    [
        24, 34, 55, 65, 65, 102, 67, 34, 38, 38, 56, 68, 33, 47, 33, 39, 67, 43, 63, 65, 68, 62, 65, 58, 65, 65, 33, 34,
        68, 68, 68, 56, 102, 75, 66, 74, 72, 61, 59, 75, 75, 28, 58, 72, 57, 93, 76, 77, 65, 78, 66, 65, 67, 73, 75, 104,
        74, 73, 66, 38, 39, 38, 49, 48, 37, 58, 63, 59, 63, 60, 40, 63, 62, 27, 27, 58, 27, 91, 62, 61, 63, 63, 41, 56,
        37, 62, 60, 85, 58, 60, 57, 47, 37, 47, 68,
    ],
];

#[derive(Clone, Copy, Debug)]
pub struct Font {
    /// One em.
    pub size: f64,
    pub bold: bool,
}

/// Text that has been broken into lines and measured.
#[derive(Clone, Debug)]
pub struct Block {
    pub lines: Vec<String>,
    pub font: Font,
    /// Nothing was left out, and no word was split.
    pub is_whole: bool,
}

impl Block {
    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| self.font.width(line)).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE_HEIGHT * self.font.size
    }
}

impl Font {
    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    /// `text` in at most `most_lines` lines of `width`. An ellipsis stands for what does not fit.
    pub fn wrap(self, text: &str, width: f64, most_lines: usize) -> Block {
        self.wrap_name(text, &[], width, most_lines)
    }

    /// The same for one of several `names`. If it must be shortened, it keeps what tells it from the others.
    pub fn wrap_name(self, name: &str, names: &[&str], width: f64, most_lines: usize) -> Block {
        let mut block = Block { lines: Vec::new(), font: self, is_whole: true };
        let mut rest = name.trim();
        while self.width(rest) > width {
            let fitting = self.start_within(rest, width);
            let whole_words = if rest[fitting.len()..].starts_with(' ') {
                Some(fitting)
            } else {
                fitting.rfind(' ').or_else(|| fitting.rfind('=')).map(|last| &fitting[..=last])
            };
            let line = whole_words.unwrap_or_else(|| without_last_number(fitting));
            if line.is_empty() || block.lines.len() + 1 >= most_lines {
                block.lines.push(self.shortened(rest, distinctive_end(name.trim(), names), width));
                return Block { is_whole: false, ..block };
            }
            block.is_whole &= whole_words.is_some();
            block.lines.push(line.trim_end().into());
            rest = rest[line.len()..].trim_start();
        }
        block.lines.extend((!rest.is_empty()).then(|| rest.into()));
        block
    }

    /// `text`, which is too wide, with an ellipsis at its end or else before as much as fits of `end`.
    fn shortened(self, text: &str, end: &str, width: f64) -> String {
        let room = width - self.advance('…');
        let start = |text, room| without_last_number(self.start_within(text, room));
        let Some(before) = text.strip_suffix(end).filter(|before| !before.is_empty() && !end.is_empty())
        else {
            return if room < 0.0 { String::new() } else { format!("{}…", start(text, room)) };
        };
        let end = end.strip_suffix(')').unwrap_or(end);
        let end = if self.width(end) > room { self.shortened(end, "", room) } else { end.into() };
        if end.trim_end_matches('…').is_empty() {
            return self.shortened(text, "", width);
        }
        format!("{}…{end}", start(before, room - self.width(&end)).trim_end_matches('('))
    }

    /// The longest start of `text` that is no wider than `width`.
    fn start_within(self, text: &str, mut width: f64) -> &str {
        let overflows = |letter| {
            width -= self.advance(letter);
            width < 0.0
        };
        &text[..text.find(overflows).unwrap_or(text.len())]
    }

    /// Exact for ASCII, and an estimate by kind of letter for the rest.
    fn advance(self, letter: char) -> f64 {
        let hundredths = match letter {
            ' '..='~' => WIDTHS[usize::from(self.bold)][letter as usize - ' ' as usize],
            '\u{300}'..='\u{36f}' => 0,
            '…' if !self.bold => 86,
            '…' | '\u{2e80}'.. => 100,
            _ if letter.is_uppercase() => 80,
            _ => 66,
        };
        f64::from(hundredths) / 100.0 * self.size
    }
}

/// Takes a number off the end of cut text, since it may be only part of one: `lr=0.21` of `lr=0.215`.
fn without_last_number(text: &str) -> &str {
    let before = text.trim_end_matches(|letter: char| letter.is_ascii_digit() || ".,e+-−".contains(letter));
    if text[before.len()..].bytes().any(|byte| byte.is_ascii_digit()) { before } else { text }
}

/// The end of `name`, from the first word or value in which it differs from the most similar of `names`.
fn distinctive_end<'a>(name: &'a str, names: &[&str]) -> &'a str {
    let shared =
        |other: &&str| name.bytes().zip(other.bytes()).take_while(|(own, theirs)| own == theirs).count();
    let longest = names.iter().filter(|&&other| other != name).map(shared).max().unwrap_or(0);
    name.as_bytes()[..longest]
        .iter()
        .rposition(|byte| b" =(".contains(byte))
        .map_or("", |last| &name[last + 1..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const FONT: Font = Font { size: 10.0, bold: false };

    #[test]
    fn a_number_is_whole_or_absent_at_every_width() {
        for (width, lines) in (0..200).flat_map(|width| [1, 2, 9].map(|lines| (f64::from(width), lines))) {
            let block =
                FONT.wrap_name("SGD (eps=1.25e-8, step 10,000)", &["SGD (eps=1.25e-7)"], width, lines);
            assert!(block.width() <= width && block.lines.len() <= lines, "{block:?}");
            for line in &block.lines {
                let others = line.replace("1.25e-8", "").replace("10,000", "");
                assert!(!others.contains(|letter: char| letter.is_ascii_digit()), "{block:?}");
            }
        }
    }

    #[test]
    fn lines_break_between_words_and_a_twin_keeps_its_number() {
        assert_eq!(
            FONT.wrap("Adam (lr=0.1 after step 200)", 80.0, 3).lines,
            ["Adam (lr=0.1", "after step 200)"]
        );
        let twins = ["MAGrad with momentum #1", "MAGrad with momentum #2"];
        assert_eq!(FONT.wrap_name(twins[1], &twins, 63.0, 1).lines, ["MAGrad …#2"]);
    }
}
