//! Finds the links, and whose they are, in text pasted from mail, a chat or a spreadsheet.

use std::iter::Peekable;

use super::mail::{Line, Mail};
use super::{Assignment, NAME_KEY};
use crate::experiment::Link;
use crate::number::grouped;
use crate::{Error, ErrorKind, Result, refuse};

pub const MAX_HAND_INS: usize = 5000;
pub const MAX_HAND_IN_BYTES: u64 = 20_000_000;
const LONGEST_NAME: usize = 100;
/// In a mail, more words than this before a link are a sentence.
const MOST_WORDS_IN_NAME: usize = 3;

/// A word that holds one of these holds a link.
const LINK_MARKS: [&str; 4] = ["://", ".html#", "v=1&", "v%3D1"];
/// What may stand between a name and its link.
const SEPARATORS: [char; 8] = [',', ';', '"', '<', '(', '[', '|', '“'];

pub(super) struct HandIn {
    /// Counted from 1.
    pub line: usize,
    pub name: String,
    pub link: Result<Link>,
    /// What else its mail said, which could be a student's name.
    pub remark: Option<String>,
}

/// Lets a caller refuse a file before reading it.
pub fn check_hand_in_size(bytes: u64) -> Result<()> {
    if bytes > MAX_HAND_IN_BYTES {
        refuse!("the hand-ins are longer than the limit of {} bytes", grouped(MAX_HAND_IN_BYTES));
    }
    Ok(())
}

/// One hand-in for each link, for each mail with none, and for each other line that is not the name of the next.
pub(super) fn read_hand_ins(text: &str, assignment: &Assignment) -> Result<Vec<HandIn>> {
    check_hand_in_size(text.len() as u64)?;
    let mut lines =
        (1..).zip(text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end())).peekable();
    let mut found = Found::default();
    while let Some((line, mut rest)) = lines.next() {
        if found.mail.as_ref().is_some_and(|mail| mail.ends_before(rest)) {
            found.end_mail()?;
        }
        if !rest.is_empty() && split_at_link(rest).is_none() {
            found.take_text(line, rest)?;
        }
        while let Some((before, start, after)) = split_at_link(rest) {
            let link = if after.is_empty() {
                read_wrapped(start, &mut lines, assignment)
            } else {
                read_cell(start, assignment)
            };
            found.take_link(line, before, link)?;
            rest = after;
        }
    }
    found.end_mail()?;
    if found.hand_ins.is_empty() {
        refuse!("there are no hand-ins: give one link on each line, with or without a name before it");
    }
    Ok(found.hand_ins)
}

#[derive(Default)]
struct Found {
    hand_ins: Vec<HandIn>,
    mail: Option<Mail>,
    /// The last hand-in is a line with no link, which may yet be the name of the next.
    follows_bare_line: bool,
}

impl Found {
    fn take_text(&mut self, line: usize, text: &str) -> Result<()> {
        let is_past_body = self.mail.as_ref().is_some_and(|it| it.link.is_some() || it.signature.is_some());
        match (Line::of(text), &mut self.mail) {
            (Line::Sender(name), Some(mail)) if !is_past_body && mail.sender.is_empty() => {
                mail.sender = tidy(name);
            }
            (Line::Sender(name), _) => self.begin_mail(line, tidy(name))?,
            (Line::Opening, Some(_)) if !is_past_body => {}
            (Line::Opening, _) => {
                // A name above a greeting stands for the sender.
                let above = self.hand_ins.pop_if(|above| self.follows_bare_line && above.line + 1 == line);
                self.begin_mail(line, above.map(|above| above.name).unwrap_or_default())?;
            }
            (Line::OpeningWithText, _) => {
                if is_past_body || self.mail.is_none() {
                    self.begin_mail(line, String::new())?;
                }
                self.mail.get_or_insert_default().text.push(tidy(text));
            }
            (Line::SignOff, Some(mail)) => _ = mail.signature.get_or_insert(mail.text.len()),
            (Line::SignOff, None) => {
                let is_link = |_: &usize| {
                    !self.follows_bare_line && self.hand_ins.last().is_some_and(|it| it.remark.is_none())
                };
                let link = self.hand_ins.len().checked_sub(1).filter(is_link);
                self.mail = Some(Mail { line, link, signature: Some(0), ..Mail::default() });
            }
            (Line::Other, Some(mail)) => mail.text.push(tidy(text)),
            (Line::Other, None) => {
                self.add(line, tidy(text), Err(Error::new("there is no link on this line")))?;
                self.follows_bare_line = true;
            }
        }
        Ok(())
    }

    fn take_link(&mut self, line: usize, before: &str, link: Result<Link>) -> Result<()> {
        if self.mail.as_ref().is_some_and(|mail| mail.link.is_some() && mail.signature.is_some()) {
            self.end_mail()?;
        }
        let signed = link.as_ref().ok().and_then(|link| link.extra(NAME_KEY)).map(tidy).unwrap_or_default();
        let mut label = tidy(before);
        if let Some(mail) = &mut self.mail {
            let is_first = mail.link.replace(self.hand_ins.len()).is_none();
            if is_first && (label.is_empty() || label.split(' ').count() > MOST_WORDS_IN_NAME) {
                label = mail.sender.clone();
            }
        } else if self.follows_bare_line && label.is_empty() {
            let above = self.hand_ins.pop_if(|above| signed.is_empty() || above.name == signed);
            label = above.map(|above| above.name).unwrap_or_default();
        }
        let name = match (signed, label) {
            (signed, label) if label.contains(&signed) => label,
            (signed, label) if signed.contains(&label) => signed,
            (signed, label) => format!("{signed} ({label})"),
        };
        self.add(line, name, link)
    }

    fn begin_mail(&mut self, line: usize, sender: String) -> Result<()> {
        self.end_mail()?;
        (self.mail, self.follows_bare_line) = (Some(Mail { line, sender, ..Mail::default() }), false);
        Ok(())
    }

    /// Gives a mail with no link a row, and keeps its text in sight.
    fn end_mail(&mut self) -> Result<()> {
        let Some(mail) = self.mail.take() else { return Ok(()) };
        if mail.link.is_none() {
            if mail.sender.is_empty() && mail.text.is_empty() {
                return Ok(());
            }
            self.add(mail.line, mail.sender.clone(), Err(Error::new("there is no link in this mail")))?;
        }
        let hand_in = self.hand_ins.last_mut().expect("the mail has a row");
        if hand_in.name.is_empty() {
            hand_in.name = mail.signed_by().cloned().unwrap_or_default();
        }
        let name = format!(" {} ", hand_in.name.replace(['(', ')'], ""));
        let others: Vec<&str> = mail
            .text
            .iter()
            .map(String::as_str)
            .filter(|text| !name.contains(&format!(" {text} ")))
            .collect();
        hand_in.remark = (!others.is_empty()).then(|| format!("the mail also says: {}", others.join(" / ")));
        Ok(())
    }

    fn add(&mut self, line: usize, name: String, link: Result<Link>) -> Result<()> {
        if self.hand_ins.len() == MAX_HAND_INS {
            refuse!("there are more hand-ins than the limit of {}", grouped(MAX_HAND_INS as u64));
        }
        self.hand_ins.push(HandIn { line, name, link, remark: None });
        self.follows_bare_line = false;
        Ok(())
    }
}

/// What comes before a line's first link, the link as far as the next space or quote, and the rest.
fn split_at_link(line: &str) -> Option<(&str, &str, &str)> {
    let mut offset = 0;
    for piece in line.split_inclusive(|letter: char| letter.is_whitespace() || letter == '"') {
        let word = piece.trim_end().trim_end_matches('"');
        let typed = word.find('#').filter(|&hash| word[hash..].contains('='));
        let plain = (word.contains('&') && word.contains('=') && starts_with_key(word)).then_some(0);
        if let Some(mark) =
            LINK_MARKS.iter().filter_map(|mark| word.find(mark)).chain(typed).chain(plain).min()
        {
            let start = word[..mark].char_indices().rfind(|(_, letter)| SEPARATORS.contains(letter));
            let start = start.map_or(0, |(place, letter)| place + letter.len_utf8());
            return Some((&line[..offset + start], &word[start..], &line[offset + word.len()..]));
        }
        offset += piece.len();
    }
    None
}

fn starts_with_key(word: &str) -> bool {
    word.split('=')
        .next()
        .is_some_and(|key| key.chars().all(|letter| letter.is_ascii_lowercase() || ".-".contains(letter)))
}

/// Reads a link that mail may have wrapped onto the next lines, and takes those lines.
///
/// Only the link's check can tell its last piece from a name on the line below, so a link without one is never joined.
fn read_wrapped<'a>(
    start: &str,
    lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)> + Clone>,
    assignment: &Assignment,
) -> Result<Link> {
    let mut joined = start.to_owned();
    let (mut ends, mut is_checked) = (Vec::new(), has_check(start));
    for (_, line) in
        lines.clone().take_while(|(_, line)| !line.is_empty() && !line.contains(char::is_whitespace))
    {
        let opens_another = line.contains("://") || (is_checked && (line.contains('#') || has_check(line)));
        if opens_another || (ends.len() >= LINES_BEFORE_CHECK && !is_checked) {
            break;
        }
        joined.push_str(line);
        ends.push(joined.len());
        is_checked = is_checked || has_check(&joined);
    }
    let alone = read_cell(start, assignment);
    if !is_checked || (alone.is_ok() && has_check(start)) {
        return alone;
    }
    for (last, &end) in ends.iter().enumerate().rev().take(MOST_STRAY_LINES + 1) {
        if let (true, Ok(link)) = (has_check(&joined[..end]), assignment.read(&joined[..end])) {
            lines.nth(last);
            return Ok(link);
        }
    }
    if has_check(start) {
        // The pieces of a damaged link are not hand-ins of their own.
        for _ in &ends {
            lines.next_if(|(_, line)| line.contains(['&', '=', '%']));
        }
    }
    alone
}

/// An address is short, so its check comes within this many lines.
const LINES_BEFORE_CHECK: usize = 4;
/// One-word lines, such as a signature, that may follow a wrapped link.
const MOST_STRAY_LINES: usize = 3;

/// Reads a link that further columns of a CSV file may follow.
fn read_cell(text: &str, assignment: &Assignment) -> Result<Link> {
    const MOST_COLUMNS_AFTER: usize = 8;
    // The opening of an address reads as the default race, which nobody handed in.
    if !has_check(text) && text.trim_end_matches(['&', '.']).ends_with("v=1") || !text.contains(['=', '%']) {
        return Err(Error {
            kind: ErrorKind::Damaged,
            message: "this link has no settings; it may have been cut short".into(),
        });
    }
    let whole = assignment.read(text);
    if whole.as_ref().is_err_and(|error| error.kind == ErrorKind::Damaged) {
        let cuts = text.rmatch_indices([',', ';']).take(MOST_COLUMNS_AFTER).map(|(end, _)| &text[..end]);
        return cuts
            .filter(|cut| has_check(cut))
            .map(|cut| assignment.read(cut))
            .find(Result::is_ok)
            .unwrap_or(whole);
    }
    whole
}

fn has_check(text: &str) -> bool {
    text.contains("check=") || text.contains("check%")
}

/// A name without the punctuation around it, on one line.
fn tidy(text: &str) -> String {
    let words: Vec<_> = text
        .split(|letter: char| letter.is_whitespace() || letter.is_control() || letter == '"')
        .filter(|word| !word.is_empty())
        .collect();
    let name = words.join(" ");
    let name = name
        .trim_start_matches([' ', ',', ';'])
        .trim_end_matches(|letter| SEPARATORS.contains(&letter) || " :-".contains(letter));
    name.replace(" ,", ",").chars().take(LONGEST_NAME).collect()
}
