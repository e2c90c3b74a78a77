//! A link's text as `key=value` pairs: escaping, the check, and undoing what mail does to a link.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use xxhash_rust::xxh64::Xxh64;

use crate::number::{excerpt, grouped};
use crate::{Error, ErrorKind, Result, refuse};

const MAX_LINK_LEN: usize = 500_000;
const VERSION: u64 = 1;
const OPENING: &str = "v=1&check=";

/// Everything is escaped but what keeps a link readable and survives mail and chat.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b',')
    .remove(b':')
    .remove(b'=')
    .remove(b'@');

pub(super) type Pairs = Vec<(String, String)>;

pub(super) fn write(pairs: &Pairs) -> String {
    let mut text = format!("{OPENING}{}", check_of(pairs));
    for (key, value) in pairs {
        text.extend(["&"].into_iter().chain(utf8_percent_encode(key, ESCAPED)).chain(["="]));
        text.extend(utf8_percent_encode(value, ESCAPED));
    }
    // Punctuation at the very end would be taken for the sentence's.
    if text.ends_with(['.', ',', ':']) {
        let last: String = text.pop().into_iter().collect();
        text.extend(utf8_percent_encode(&last, NON_ALPHANUMERIC));
    }
    text
}

/// The pairs after `v` and `check`. With `despite_damage`, a failed check is let through.
pub(super) fn read(text: &str, despite_damage: bool) -> Result<Pairs> {
    if text.len() > MAX_LINK_LEN {
        refuse!("the link is longer than the limit of {} characters", grouped(MAX_LINK_LEN as u64));
    }
    // Mail may escape a link again, once or twice. Only the check can tell which reading is the one sent.
    let repaired = unwrapped(text);
    let once = decoded(&repaired);
    // An address bar escapes the breaks of a wrapped link that is pasted into it.
    let unbroken = repaired.replace("%0D%0A", "");
    let readings = [unbroken.replace("%0A", "").replace("%20", ""), unbroken, decoded(&once), once, repaired];
    let mut checked = None;
    for reading in readings.iter().rev().filter(|reading| has_check(reading)) {
        let mut pairs = split(fragment_of(reading));
        let claimed = take(&mut pairs, "check");
        let version = take(&mut pairs, "v");
        if claimed.is_some_and(|claimed| claimed.eq_ignore_ascii_case(&check_of(&pairs))) {
            return check_version(version).map(|()| pairs);
        }
        checked.get_or_insert((version, pairs));
    }
    let Some((version, pairs)) = checked else { return read_typed(text) };
    check_version(version)?;
    if despite_damage { Ok(pairs) } else { Err(damaged()) }
}

/// A link with no check is taken as typed: its formulas may hold spaces and brackets, and its rules line breaks.
fn read_typed(text: &str) -> Result<Pairs> {
    let mut text = text.trim().trim_end_matches('.').to_owned();
    for (opening, closing) in [('<', '>'), ('(', ')'), ('[', ']'), ('"', '"')] {
        if let Some(inside) = text.strip_prefix(opening).and_then(|text| text.strip_suffix(closing)) {
            text = inside.into();
        }
    }
    if !text.contains("rule=") {
        text = lines_joined(&text);
    }
    if !text.contains('=') {
        text = decoded(&text);
    }
    if text.split_once('=').is_some_and(|(start, _)| start.contains(['/', '?'])) && !text.contains('#') {
        refuse!("a link's settings come after `#`, and this link has none");
    }
    let fragment = fragment_of(&text);
    if fragment.len() > "v=1".len() && OPENING.starts_with(fragment) {
        return Err(damaged());
    }
    if let Some(bare) = fragment.split('&').find(|part| !part.trim().is_empty() && !part.contains('=')) {
        refuse!("`{}` in the link is not of the form key=value", excerpt(bare));
    }
    let mut pairs = split(&fragment.replace("&amp;", "&"));
    check_version(take(&mut pairs, "v"))?;
    Ok(pairs)
}

fn damaged() -> Error {
    let message = "this link is damaged or edited: it does not match its check. It may have been cut short; \
                   if you changed it on purpose, delete its `check=` part";
    Error { kind: ErrorKind::Damaged, message: message.into() }
}

fn check_version(version: Option<String>) -> Result<()> {
    match version.as_deref().map(|text| (text, text.trim().parse::<u64>())) {
        None | Some((_, Ok(VERSION))) => Ok(()),
        Some((_, Ok(newer))) if newer > VERSION => {
            refuse!("this link is v={newer}, from a newer MAGrad Lab; this one reads v={VERSION}")
        }
        Some((text, _)) => {
            refuse!("v: `{}` is not a link version; this MAGrad Lab reads v={VERSION}", excerpt(text))
        }
    }
}

/// A hash of the unescaped pairs, so that it holds however a browser chooses to escape them.
fn check_of(pairs: &Pairs) -> String {
    let mut hasher = Xxh64::new(0);
    for text in pairs.iter().flat_map(|(key, value)| [key, value]) {
        hasher.update(text.as_bytes());
        hasher.update(&[0xff]);
    }
    format!("{:08x}", hasher.digest() >> 32)
}

fn has_check(text: &str) -> bool {
    fragment_of(text)
        .split('&')
        .any(|part| part.get(..6).is_some_and(|key| key.eq_ignore_ascii_case("check=")))
}

/// What follows an address's `#`. Text that starts with a pair is a fragment already, and may hold a rule's `#`.
fn fragment_of(text: &str) -> &str {
    let starts_with_pair = text.split_once('=').is_some_and(|(key, _)| !key.contains(['#', '/', '?']));
    match text.split_once('#') {
        _ if starts_with_pair => text,
        Some((_, fragment)) => fragment,
        None if text.contains("://") || text.ends_with(".html") => "",
        None => text,
    }
}

/// A written link has no white space, and no punctuation at either end.
fn unwrapped(text: &str) -> String {
    let text: String = lines_joined(text).chars().filter(|letter| !letter.is_whitespace()).collect();
    let inside = text.trim_start_matches(['<', '(', '[', '"', '\'', '“']);
    inside
        .trim_end_matches(['.', ',', ';', ':', '!', '?', '>', ')', ']', '"', '\'', '”'])
        .replace("&amp;", "&")
}

/// Joins wrapped lines, without the `>` marks of a quoted reply.
fn lines_joined(text: &str) -> String {
    text.lines().map(|line| line.trim_start_matches(['>', ' ', '\t']).trim_end()).collect()
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn split(fragment: &str) -> Pairs {
    let pairs = fragment
        .split('&')
        .filter(|part| !part.trim().is_empty())
        .map(|part| part.split_once('=').unwrap_or((part, "")));
    pairs.map(|(key, value)| (decoded(key).trim().to_ascii_lowercase(), decoded(value))).collect()
}

/// Removes the first pair with this key, and gives its value.
pub(super) fn take(pairs: &mut Pairs, key: &str) -> Option<String> {
    let place = pairs.iter().position(|pair| pair.0 == key)?;
    Some(pairs.remove(place).1)
}
