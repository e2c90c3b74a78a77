//! A link's text as `key=value` pairs: their escaping, and the check that notices damage.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use xxhash_rust::xxh64::Xxh64;

use super::SETTINGS;
use crate::number::{excerpt, grouped};
use crate::{Error, ErrorKind, Result, refuse};

/// Keys that start with one of these belong to a later layer, which checks them.
pub const EXTRA_PREFIXES: [&str; 3] = ["study.", "class.", "view."];

pub(super) const MAX_LINK_LEN: usize = 500_000;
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

pub(super) fn check_len(text: &str) -> Result<()> {
    if text.len() > MAX_LINK_LEN {
        refuse!("the link is longer than the limit of {} characters", grouped(MAX_LINK_LEN as u64));
    }
    Ok(())
}

/// The pairs after `v` and `check`. With `despite_damage`, a failed check is let through.
pub(super) fn read(fragment: &str, despite_damage: bool) -> Result<Pairs> {
    check_len(fragment)?;
    if fragment.len() > "v=1".len() && OPENING.starts_with(fragment) {
        return Err(damaged());
    }
    let mut pairs = split(fragment);
    let (claimed, version) = (take(&mut pairs, "check"), take(&mut pairs, "v"));
    check_version(version)?;
    if let Some(claimed) = claimed {
        let is_whole = claimed.eq_ignore_ascii_case(&check_of(&pairs));
        return if is_whole || despite_damage { Ok(pairs) } else { Err(damaged()) };
    }
    if let Some(bare) = fragment.split('&').find(|part| !part.trim().is_empty() && !part.contains('=')) {
        refuse!("`{}` in the link is not of the form key=value", excerpt(bare));
    }
    Ok(pairs)
}

/// The start of `text` that matches the check in it: a whole written link, without whatever follows.
pub(super) fn checked_start(text: &str) -> Option<&str> {
    // A written link ends with `rev`, `at` and `fp`, which for 12 racers take fewer bytes than this.
    const LONGEST_ENDING: usize = 300;
    let ending = text.find("&rev=")?;
    let mut pairs = split(&text[..ending]);
    let claimed = take(&mut pairs, "check")?.to_ascii_lowercase();
    check_version(take(&mut pairs, "v")).ok()?;
    let opening = hashed(Xxh64::new(0), &pairs);
    let mut starts = (ending..=ending + LONGEST_ENDING).filter_map(|end| text.get(..end));
    // From the longest down, since most links end where the text does.
    let matches = |start: &&str| digest(&hashed(opening.clone(), &split(&start[ending..]))) == claimed;
    starts.rfind(matches).map(|start| start.trim_end_matches(['&', ' ']))
}

pub(super) fn damaged() -> Error {
    let message = "this link is damaged or edited: it does not match its check. It may have been cut short; \
                   if you changed it on purpose, delete its `check=` part";
    Error::of(ErrorKind::Damaged, message)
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
    digest(&hashed(Xxh64::new(0), pairs))
}

fn hashed(mut hasher: Xxh64, pairs: &Pairs) -> Xxh64 {
    for text in pairs.iter().flat_map(|(key, value)| [key, value]) {
        hasher.update(text.as_bytes());
        hasher.update(&[0xff]);
    }
    hasher
}

fn digest(hasher: &Xxh64) -> String {
    format!("{:08x}", hasher.digest() >> 32)
}

pub(super) fn has_check(fragment: &str) -> bool {
    fragment.split('&').any(|part| part.get(..6).is_some_and(|key| key.eq_ignore_ascii_case("check=")))
}

/// The keys that a link may have, apart from the extras.
pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    let others = ["v", "check", "table", "opt", "rule", "edit", "stop", "rev", "at", "fp"];
    SETTINGS.iter().map(|setting| setting.key).chain(others)
}

pub(super) fn is_key(key: &str) -> bool {
    let key = key.to_ascii_lowercase();
    keys().any(|known| known == key) || EXTRA_PREFIXES.iter().any(|prefix| key.starts_with(prefix))
}

pub(super) fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

pub(super) fn split(fragment: &str) -> Pairs {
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
