//! What the words in a cell or a column name mean.

use unicode_normalization::UnicodeNormalization;

use crate::{Result, refuse, suggestion};

const MISSING: [&str; 7] = ["na", "n/a", "n.a.", "nan", "null", "<na>", "?"];
/// Among words these can be real answers, such as a discount of "none".
const MISSING_NUMBER: [&str; 9] = ["none", "missing", "unknown", "nil", "-", "--", "–", "—", "."];

pub fn is_one_of(cell: &str, words: &[impl AsRef<str>]) -> bool {
    words.iter().any(|word| cell.eq_ignore_ascii_case(word.as_ref()))
}

pub fn is_missing(cell: &str) -> bool {
    cell.is_empty() || is_one_of(cell, &MISSING) || is_spreadsheet_error(cell)
}

/// `#DIV/0!`, `#SPILL!`, `#NAME?` and their translations, or LibreOffice's `Err:502`.
fn is_spreadsheet_error(cell: &str) -> bool {
    let is_shouted = || cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase);
    (cell.starts_with('#') && (is_shouted() || is_one_of(cell, &["#n/a", "#nv", "#n/d"])))
        || cell.starts_with("Err:5")
}

pub fn is_missing_number(cell: &str) -> bool {
    is_missing(cell) || is_one_of(cell, &MISSING_NUMBER)
}

/// The lower-case words of a name: `PassengerId` and `passenger_id` give the same two.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for c in name.nfkc() {
        if after_lower_case && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
        after_lower_case = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub fn has_word(text: &str, wanted: &[&str]) -> bool {
    words(text).iter().any(|word| is_one_of(word, wanted))
}

/// A name fit to show: composed, on one line, free of terminal codes, and of bounded length.
pub fn tidy(text: &str) -> String {
    const LONGEST_NAME: usize = 60;
    let parts = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|part| !part.is_empty());
    let mut letters = parts.flat_map(|part| " ".chars().chain(part.nfc())).skip(1);
    let name: String = letters.by_ref().take(LONGEST_NAME).collect();
    if letters.next().is_some() { name + "…" } else { name }
}

/// Equal for spellings that differ in spacing, width, how accents are stored, or a full stop.
pub fn fold(text: &str) -> String {
    let plain: String = text.nfkc().collect();
    let plain = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    plain.strip_suffix('.').filter(|word| word.ends_with(char::is_alphabetic)).unwrap_or(&plain).to_owned()
}

/// A number in the fewest digits of its own precision.
pub fn number_name(number: impl std::fmt::Debug) -> String {
    format!("{number:?}").trim_end_matches(".0").to_owned()
}

/// A cell as a message shows it.
pub fn quote(text: &str) -> String {
    format!("`{}`", tidy(text))
}

/// The first few of `items`, and how many more there are.
pub fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
}

/// The place in `names` of a name typed exactly, or with other case and spacing, or as a number from 1.
pub fn find_name(typed: &str, names: &[impl AsRef<str>], what: &str) -> Result<usize> {
    let names = || names.iter().map(AsRef::as_ref);
    // `price $` and `price €` have the same words, so a loose match counts only if it is the only one.
    let only_match = |key: fn(&str) -> String| {
        let wanted = key(typed);
        let mut places = names().enumerate().filter(|(_, name)| !wanted.is_empty() && key(name) == wanted);
        places.next().filter(|_| places.next().is_none()).map(|(place, _)| place)
    };
    let loosely =
        || only_match(|name| fold(name).to_lowercase()).or_else(|| only_match(|name| words(name).concat()));
    let by_number = || typed.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names().len());
    match names().position(|name| name == typed).or_else(loosely).or_else(by_number) {
        Some(index) => Ok(index),
        None => refuse!(
            "There is no {what} {}.{} The {what}s are {}.",
            quote(typed),
            suggestion(typed, names()),
            list(names().map(quote), 20)
        ),
    }
}
