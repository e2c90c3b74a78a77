//! Which of the links in a text are hand-ins, and whose they are.

use std::collections::HashSet;

use super::{Assignment, NAME_KEY, START_KEY};
use crate::experiment::{FoundLink, Link};
use crate::number::grouped;
use crate::{Result, refuse};

/// The most hand-ins in one check.
pub const MAX_HAND_INS: usize = 5000;
/// The most text in one check.
pub const MAX_HAND_IN_BYTES: u64 = 20_000_000;
/// Replies quote the assignment and earlier hand-ins, so a text has more links than hand-ins.
const MAX_LINKS: usize = 10 * MAX_HAND_INS;
const LONGEST_NAME: usize = 100;
/// A longer line above a link is a sentence.
const MOST_WORDS_IN_NAME: usize = 4;

pub(super) struct HandIn {
    /// Counted from 1.
    pub line: usize,
    pub name: String,
    pub link: Result<Link>,
}

/// The lines that hold an address and gave no hand-in.
#[derive(Default)]
pub(super) struct PassedOver {
    pub assignments: Vec<usize>,
    pub other_addresses: Vec<usize>,
    /// Those that repeat a hand-in under a name guessed from the text, which two students may share.
    pub repeats: Vec<usize>,
}

/// Lets a caller refuse a file before reading it.
pub fn check_hand_in_size(bytes: u64) -> Result<()> {
    if bytes > MAX_HAND_IN_BYTES {
        refuse!("the hand-ins are longer than the limit of {} bytes", grouped(MAX_HAND_IN_BYTES));
    }
    Ok(())
}

/// A student's name as it goes into their link.
pub fn student_name(typed: &str) -> Result<String> {
    match on_one_line(typed) {
        name if name.contains(char::is_alphanumeric) => Ok(name),
        _ => refuse!("type your name, so that your lecturer knows whose link this is"),
    }
}

/// One hand-in for each link, but for copies of a hand-in and of the assignment.
pub(super) fn read_hand_ins(text: &str, assignment: &Assignment) -> Result<(Vec<HandIn>, PassedOver)> {
    check_hand_in_size(text.len() as u64)?;
    let too_many = || refuse!("there are more hand-ins than the limit of {}", grouped(MAX_HAND_INS as u64));
    let (links, other_addresses) = Link::find_all(text, MAX_LINKS);
    if links.len() == MAX_LINKS {
        return too_many();
    }
    let given_out = assignment.to_link().to_fragment();
    let whole = links.iter().filter(|found| found.is_whole).map(|found| found.fragment.as_str());
    let whole_checks: HashSet<_> = whole.chain([given_out.as_str()]).filter_map(check_of).collect();
    let mut passed_over = PassedOver { other_addresses, ..PassedOver::default() };
    let (mut hand_ins, mut seen, mut seen_links) = (Vec::new(), HashSet::new(), HashSet::new());
    for found in &links {
        let link = Link::from_found(found, assignment.reading());
        let signed = found.value(NAME_KEY).and_then(|name| student_name(&name).ok());
        if signed.is_none() && link.as_ref().is_ok_and(|link| is_assignment(link, found, assignment)) {
            passed_over.assignments.push(found.line);
            continue;
        }
        let identity = link.as_ref().map_or_else(
            |_| found.fragment.clone(),
            |link| Link::from(link.experiment.clone()).to_fragment(),
        );
        let is_repeat = !seen_links.insert(identity.clone())
            || (!found.is_whole && check_of(&found.fragment).is_some_and(|it| whole_checks.contains(it)));
        // A quote may be cut short, and the words around it are not a name.
        if found.is_quoted && is_repeat && (signed.is_none() || !found.is_whole) && found.before.is_empty() {
            continue;
        }
        let name = signed.clone().unwrap_or_else(|| name_beside(found));
        if name.is_empty() || seen.insert((name.clone(), identity)) {
            if hand_ins.len() == MAX_HAND_INS {
                return too_many();
            }
            hand_ins.push(HandIn { line: found.line, name, link });
        } else if signed.is_none() && hand_ins.last().is_none_or(|last| last.line != found.line) {
            passed_over.repeats.push(found.line);
        }
    }
    match (hand_ins.is_empty(), passed_over.assignments.is_empty()) {
        (false, _) => Ok((hand_ins, passed_over)),
        (true, true) => refuse!("there are no hand-ins: this text holds no link to a race"),
        (true, false) => refuse!("there are no hand-ins: this text holds only the assignment's own link"),
    }
}

fn check_of(fragment: &str) -> Option<&str> {
    fragment.split('&').find(|pair| pair.starts_with("check="))
}

/// Whether a link with no name is the lecturer's: this assignment unchanged, or a quote of any.
fn is_assignment(link: &Link, found: &FoundLink, assignment: &Assignment) -> bool {
    let is_quoted_original = found.is_quoted && link.extra(START_KEY).is_none();
    Assignment::from_link(link).is_ok_and(|carried| {
        (link.experiment == assignment.experiment && carried.goal == assignment.goal)
            || (is_quoted_original && assignment.differs_from(&carried).is_some())
    })
}

/// The text before a link on its line, or else after it, or else a short line above.
fn name_beside(found: &FoundLink) -> String {
    let above = Some(&found.above).filter(|line| line.split(' ').count() <= MOST_WORDS_IN_NAME);
    let mut names = [&found.before, &found.after].into_iter().chain(above).map(|text| without_markup(text));
    names.find(|name| !name.is_empty()).unwrap_or_default()
}

/// Without HTML's tags, a CSV file's quotes, and the punctuation that sets a name apart from its link.
fn without_markup(text: &str) -> String {
    let mut pieces = text.split('<');
    let first = pieces.next().unwrap_or_default();
    let after_tags = pieces.map(|piece| piece.split_once('>').map_or("", |(_, after)| after));
    let text = [first].into_iter().chain(after_tags).collect::<Vec<_>>().join(" ").replace('"', "");
    let is_edge = |letter: char| !letter.is_alphanumeric();
    let name = text.trim_start_matches(is_edge).trim_end_matches(is_edge);
    let closing = if name.matches('(').count() > name.matches(')').count() { ")" } else { "" };
    on_one_line(&format!("{name}{closing}"))
}

fn on_one_line(text: &str) -> String {
    let words = text.split(|letter: char| letter.is_whitespace() || letter.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").chars().take(LONGEST_NAME).collect()
}
