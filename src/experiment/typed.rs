//! Where a link with no check ends. People type such links, or make them by deleting the check.

use std::ops::Range;

use super::fragment::{is_key, keys};
use super::unwrapping::{key_len, sign_len, unwrapped};
use super::words::Words;
use crate::{Result, refuse, suggestion};

/// Whether a fragment opens as an experiment.
pub(super) type IsValid = fn(&str) -> bool;

/// The values of these keys may hold spaces, and signs such as `<` and `*`.
const FREE_TEXT: [&str; 4] = ["formula", "features", "rule", "class.task"];
/// The widths at which mail programs break lines.
const MAIL_WIDTHS: [usize; 3] = [72, 76, 78];

/// The settings in text that is one link and nothing else. Its formulas may hold spaces, and its rules line breaks.
pub(super) fn as_typed(text: &str) -> Result<String> {
    let mut text = text.trim().trim_end_matches('.').to_owned();
    for (opening, closing) in [('<', '>'), ('(', ')'), ('[', ']'), ('"', '"')] {
        if let Some(inside) = text.strip_prefix(opening).and_then(|text| text.strip_suffix(closing)) {
            text = inside.into();
        }
    }
    if !text.contains("rule=") {
        text = text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end()).collect();
    }
    // Text that starts with a pair is a fragment already, and may hold a rule's `#`.
    let starts_with_pair = text.split_once('=').is_some_and(|(key, _)| !key.contains(['#', '/', '?']));
    let fragment = match text.split_once('#') {
        _ if starts_with_pair => &text,
        Some((_, fragment)) => fragment,
        None if text.contains('=') => refuse!("a link's settings come after `#`, and this link has none"),
        None if text.contains("://") || text.ends_with(".html") => "",
        None => &text,
    };
    Ok(fragment.replace("&amp;", "&"))
}

/// A link with no check, in the middle of other text.
pub(super) struct TypedLink<'a> {
    pub words: &'a Words,
    /// From its `#` to the next link's.
    pub places: Range<usize>,
    /// The address before its `#`.
    pub address: &'a str,
    /// The character before its address, such as a bracket or a CSV file's comma.
    pub preceded_by: Option<char>,
    pub is_valid: IsValid,
}

impl TypedLink<'_> {
    /// Its settings, and whether they are sure to be all of them.
    pub fn read(&self) -> Option<(String, bool)> {
        let words = self.words;
        let mut end = self.certain_end();
        let (mut fragment, is_cut) = self.fragment_to(end)?;
        let line = words.line_at(end - 1);
        if end < self.places.end && end == line.places.end {
            let next = words.line_at(end);
            let is_full = MAIL_WIDTHS.contains(&line.width)
                || (line.places.start > self.places.start
                    && words.line_above(line).is_some_and(|above| above.width == line.width));
            let may_go_on = next.number <= line.number + 1
                && (is_full || next.places.end <= self.places.end || !(self.is_valid)(&fragment));
            let is_lower_case = !words.text[end..].starts_with(char::is_uppercase);
            end = words.word_at(end).end.min(self.places.end);
            if may_go_on
                && let Some((longer, _)) = self.fragment_to(end)
                && longer != fragment
                && (self.is_valid)(&longer)
            {
                // Any word would do as more of a name. More of a setting makes another experiment.
                let is_text = ["class.name", "class.task"].contains(&last_key(&fragment));
                if !(self.is_valid)(&fragment) || fragment.ends_with("%20") || (is_full && is_lower_case) {
                    fragment = longer;
                } else if !is_text {
                    return Some((fragment, false));
                }
            }
        }
        Some((fragment, !is_cut))
    }

    /// The end of the last word that is plainly part of the link.
    fn certain_end(&self) -> usize {
        let (words, Range { start, end: limit }) = (self.words, self.places.clone());
        let mut end = words.word_at(start).end.min(limit);
        while end < limit {
            let (line, next) = (words.line_at(end - 1), words.line_at(end));
            if next.places == line.places {
                // A typed space, if more settings follow on the line.
                let rest = words.within(end..line.places.end.min(limit));
                let rest = rest.take_while(|word| !words.text[word.clone()].contains("://"));
                match rest.filter(|word| has_pair(&words.text[word.clone()])).last() {
                    Some(word) => end = word.end,
                    None => break,
                }
            } else {
                let word = words.word_at(end);
                let piece = &words.text[end..word.end.min(limit)];
                let fills_line = word == next.places && next.width == line.width && word.end <= limit;
                let is_broken = words.text[start..end].ends_with(['&', '=', '%']);
                let goes_on =
                    !piece.starts_with("http") && (fills_line || is_broken || self.continues(piece));
                if next.number > line.number + 1 && !has_pair(piece) || !goes_on {
                    break;
                }
                end += piece.len();
            }
        }
        end
    }

    /// Whether the first word of a line has a link's signs, or closes the bracket around this one.
    fn continues(&self, word: &str) -> bool {
        // Outlook follows a link with its target, in angle brackets.
        let precedes_target = word.split_once('<').is_some_and(|(tail, target)| {
            !tail.starts_with(char::is_uppercase)
                && (target.starts_with("http") || "http".starts_with(target))
        });
        let word = word.split("http").next().unwrap_or_default();
        let closers = match self.preceded_by {
            Some('<') => ">|",
            Some('(') => ")",
            Some('[') => "]",
            Some('"') => "\"",
            _ => "",
        };
        let head = word.split(|letter| "<>|()[]\"".contains(letter)).next().unwrap_or_default();
        word[head.len()..].starts_with(|letter| closers.contains(letter))
            || precedes_target
            || head.contains(['&', '=', '%'])
            || head.ends_with('$')
            || ["-3D", "-26", "-25", "*2", "*3", "_;", "!!"].iter().any(|sign| head.contains(sign))
    }

    /// The settings if the link's text stops at `end`, and whether an ellipsis shows that they are cut short.
    fn fragment_to(&self, end: usize) -> Option<(String, bool)> {
        let mut text = String::new();
        for word in self.words.within(self.places.start..end) {
            if !text.is_empty() && self.words.line_at(word.start).places.start != word.start {
                text.push_str("%20");
            }
            text.push_str(&self.words.text[word]);
        }
        let text = unwrapped(&text)?;
        let (link, rest) = text.split_at(link_len(&text));
        let is_cut = link.ends_with("...") || rest.starts_with('…') || rest.starts_with("[...");
        let link = link.trim_end_matches(|letter| ".,;:!?'*_~".contains(letter));
        Some((self.without_columns(self.without_foreign_keys(link)).to_owned(), is_cut))
    }

    /// Trackers add keys of their own, and so does a redirect that leaves the link unescaped.
    fn without_foreign_keys<'t>(&self, mut link: &'t str) -> &'t str {
        while let Some((before, pair)) = link.rsplit_once(['&', '?'])
            && let Some((key, _)) = pair.split_once('=')
            && !is_key(key)
            && (self.address.contains("=http") || key.starts_with("utm_") || key.ends_with("clid"))
            && suggestion(key, keys()).is_empty()
        {
            link = before;
        }
        link
    }

    /// Without the further columns of a CSV file.
    fn without_columns<'t>(&self, link: &'t str) -> &'t str {
        const MOST_COLUMNS: usize = 20;
        let value = link.rfind('=').unwrap_or(0);
        let cuts = link[value..].match_indices([',', ';']).filter(|&(place, separator)| {
            // Outside a CSV file, `0,05` is more likely a decimal comma than two columns.
            self.preceded_by.is_some_and(|letter| separator.starts_with(letter))
                || (last_key(link) != "class.name" || separator == ";")
                    && !link[value + place + 1..].starts_with(|letter: char| letter.is_ascii_digit())
        });
        let mut shorter = cuts.map(|(place, _)| &link[..value + place]).take(MOST_COLUMNS).peekable();
        match shorter.peek() {
            Some(first) if last_key(link) == "class.name" => first,
            Some(_) if !(self.is_valid)(link) => {
                shorter.filter(|cut| (self.is_valid)(cut)).last().unwrap_or(link)
            }
            _ => link,
        }
    }
}

/// Whether `word` has an `&`, and then one of a link's keys with its `=`.
pub(super) fn has_pair(word: &str) -> bool {
    let mut after_ampersands =
        word.char_indices().filter_map(|(place, _)| Some(&word[place + sign_len(&word[place..], b'&')?..]));
    after_ampersands.any(|after| {
        let after = after.trim_start_matches("amp;");
        let (key, rest) = after.split_at(key_len(after));
        is_key(key) && sign_len(rest, b'=').is_some()
    })
}

fn last_key(fragment: &str) -> &str {
    fragment.rsplit('&').next().and_then(|pair| pair.split('=').next()).unwrap_or_default()
}

/// How much of `text` can be a link: up to a quote, a bracket that it did not open, a tag or another address.
pub(super) fn link_len(text: &str) -> usize {
    let (mut depth, mut key) = (0, text.split('=').next().unwrap_or_default());
    for (place, letter) in text.char_indices() {
        let (is_free, after) = (FREE_TEXT.contains(&key), &text[place + letter.len_utf8()..]);
        let goes_on = match letter {
            '&' => {
                key = &after[..key_len(after)];
                true
            }
            '(' | '[' => {
                depth += 1;
                is_free || (key == "class.name" && !after.starts_with("http"))
            }
            ')' | ']' => {
                depth -= 1;
                depth >= 0
            }
            '<' | '>' => {
                let is_operand = |letter: char| letter.is_ascii_alphanumeric() || "%.-=(".contains(letter);
                let is_markup = ["http", "br"].iter().any(|start| after.starts_with(start));
                (is_free || key == "class.goal") && after.starts_with(is_operand) && !is_markup
            }
            'h' => key == "class.task" || !(after.starts_with("ttp://") || after.starts_with("ttps://")),
            '"' | '|' | '`' | '{' | '}' | ' ' => false,
            // Chinese and Japanese put no space between a link and the next word.
            _ => letter.is_ascii() || is_free || (key == "class.name" && letter.is_alphanumeric()),
        };
        if !goes_on {
            return place;
        }
    }
    text.len()
}
