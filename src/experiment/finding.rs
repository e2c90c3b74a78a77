//! Finds our links in any text: mail, a chat, a web page or a spreadsheet, in any language.
//!
//! A link is known by its settings, since any site may serve the page. One that the product wrote has a check, which
//! tells where it ends and whether it was unwrapped rightly.

use std::ops::Range;

use super::fragment::{self, MAX_LINK_LEN, checked_start, decoded, has_check, is_key};
use super::typed::{IsValid, TypedLink, as_typed, has_pair, link_len};
use super::unwrapping::{BASE64_ADDRESS, from_base64, key_len, opener_len, sign_len, unwrapped};
use super::words::Words;
use crate::{Error, ErrorKind, Result, refuse};

/// Other sites' addresses have keys such as `start` too, but hardly these.
const DISTINCTIVE_KEYS: [&str; 6] = ["v", "seed", "steps", "problem", "opt", "class."];
/// What may stand between other text and an address, with no space.
const SEPARATORS: &str = ",;\"'<>([|`*";
/// How far before its `#` a link's address may start, and how much text is kept from beside it.
const NEARBY: usize = 1000;

/// One link, and the text around it.
pub(crate) struct FoundLink {
    /// Where its address starts, counted from 1.
    pub line: usize,
    pub is_quoted: bool,
    pub before: String,
    pub after: String,
    /// The line above, unless that is part of a link.
    pub above: String,
    /// Its settings, or what is left of them.
    pub fragment: String,
    pub is_whole: bool,
}

impl FoundLink {
    pub fn whole_fragment(&self) -> Result<&str> {
        if self.is_whole {
            Ok(&self.fragment)
        } else if has_check(&self.fragment) {
            // A newer version may be checked in another way, and says so.
            fragment::read(&self.fragment, false).and(Err(fragment::damaged()))
        } else {
            let message =
                "this link is cut short, or runs on into the next line, and has no check to tell which";
            Err(Error::of(ErrorKind::Damaged, message))
        }
    }

    /// The value of a key, even in a link that does not open.
    pub fn value(&self, key: &str) -> Option<String> {
        fragment::take(&mut fragment::split(&self.fragment), key)
    }
}

/// The settings of the one link in `text`.
pub(super) fn only_link(text: &str, despite_damage: bool, is_valid: IsValid) -> Result<String> {
    fragment::check_len(text)?;
    let settings = text.trim().trim_start_matches(['<', '(', '[', '"']).trim_start_matches('#');
    let (key, value) = settings.split_at(key_len(settings));
    // `seed=3D7` is quoted-printable.
    let is_bare = !key.is_empty()
        && value.starts_with('=')
        && !(value.starts_with("=3D") && is_distinctive(key) && !key.contains('.'));
    if is_bare && !has_check(&settings.replace("&amp;", "&")) {
        return as_typed(text);
    } else if is_bare && checked_start(settings) == Some(settings) {
        return Ok(settings.to_owned());
    }
    const MOST_COPIES: usize = 100;
    let (mut links, _) = find_links(text, MOST_COPIES, is_valid);
    if links.iter().any(|link| link.is_whole) {
        links.retain(|link| link.is_whole);
    }
    if links.iter().any(|link| !link.is_quoted) {
        links.retain(|link| !link.is_quoted);
    }
    let Some(link) = links.first() else { return as_typed(text) };
    if links.iter().any(|other| fragment::split(&other.fragment) != fragment::split(&link.fragment)) {
        refuse!("this text holds more than one link; give one of them");
    }
    // In an address given alone, a space is one that was typed into its last value.
    let is_spaced = |typed: &String| {
        let rest = typed.strip_prefix(&link.fragment).unwrap_or_default();
        link.before.is_empty() && rest.trim_start_matches([',', ';']).starts_with(' ') && is_valid(typed)
    };
    match as_typed(text).ok().filter(is_spaced) {
        Some(typed) => Ok(typed),
        None if despite_damage => Ok(link.fragment.clone()),
        None => link.whole_fragment().map(Into::into),
    }
}

/// The first `most` links in `text`, and the lines of the web addresses that are not ours.
pub(super) fn find_links(text: &str, most: usize, is_valid: IsValid) -> (Vec<FoundLink>, Vec<usize>) {
    let words = Words::of(text);
    let starts: Vec<usize> = link_starts(&words).collect();
    let (mut links, mut addresses) = (Vec::<FoundLink>::new(), Vec::new());
    let (mut next, mut previous) = (0, None);
    while let Some(&start) = starts.get(next).filter(|_| links.len() < most) {
        next += 1;
        let address = address_start(&words, previous, start);
        let end_before = |next: usize| {
            let end = starts.get(next).copied().unwrap_or(words.text.len());
            words.text.floor_char_boundary(end.min(start + 4 * MAX_LINK_LEN))
        };
        // An assignment's instructions may themselves hold a link or two.
        let mut spans = (next..=starts.len()).take(3);
        let read = match spans.find_map(|last| read_checked(&words, start..end_before(last))) {
            Some(fragment) => {
                next += link_starts(&Words::of(&fragment)).count().saturating_sub(1);
                Some((fragment, true))
            }
            None => read_unchecked(&words, address, start..end_before(next), is_valid),
        };
        let Some((fragment, is_whole)) = read else { continue };
        let link = in_context(&words, address..start, previous.zip(links.last()), fragment, is_whole);
        let is_attached = link.before.is_empty() && words.line_at(address).places.start != address;
        match links.last_mut().filter(|_| is_attached) {
            // Markup gives a link twice, as its target and as its text, which may be shortened.
            Some(last) if is_copy(&link, last) => {}
            Some(last) if is_copy(last, &link) => {
                (last.fragment, last.is_whole) = (link.fragment, link.is_whole)
            }
            _ => links.push(link),
        }
        addresses.push(address..words.word_at(start).end);
        previous = Some(start);
    }
    let is_ours = |place: &usize| {
        let later = addresses.partition_point(|address| address.end <= *place);
        addresses.get(later).is_some_and(|address| address.contains(place))
    };
    let others = words.text.match_indices("://").map(|(place, _)| place).filter(|place| !is_ours(place));
    let mut other_lines: Vec<_> = others.map(|place| words.line_at(place).number).collect();
    other_lines.dedup();
    (links, other_lines)
}

fn is_copy(copy: &FoundLink, link: &FoundLink) -> bool {
    decoded(&link.fragment).starts_with(&decoded(&copy.fragment)) && (link.is_whole || !copy.is_whole)
}

/// The place of each link's `#`, or of its first key if it has no address.
fn link_starts(words: &Words) -> impl Iterator<Item = usize> {
    let (text, mut taken) = (&words.text, 0);
    text.char_indices().map(|(place, _)| place).filter(move |&place| {
        let rest = &text[place..];
        let opener = opener_len(rest);
        if place < taken || (opener.is_none() && !rest.starts_with(['v', 's', 'p', 'o', 'c', 'a'])) {
            return false;
        }
        let settings = &rest[opener.unwrap_or(0)..];
        let (key, after) = settings.split_at(key_len(settings));
        let Some(equals) = sign_len(after, b'=').filter(|_| is_key(key)) else {
            return rest.starts_with(BASE64_ADDRESS);
        };
        let value = &after[equals..];
        taken = text.len() - value.len();
        let is_written = key == "v"
            && value
                .get(1..)
                .is_some_and(|rest| sign_len(rest, b'&').is_some_and(|len| rest[len..].starts_with("check")));
        (key != "v" || value.is_empty() || value.starts_with(|letter: char| letter.is_ascii_digit()))
            && (opener.is_some() || is_written || is_bare_link(words, place, key))
    })
}

/// Whether the key at `place` starts a link that has no address, and is not in the middle of another.
fn is_bare_link(words: &Words, place: usize, key: &str) -> bool {
    let word = words.word_at(place);
    let nearby = words.text.ceil_char_boundary(place.saturating_sub(NEARBY));
    let in_word = &words.text[word.start.max(nearby)..place];
    let is_apart = in_word.is_empty()
        || (!in_word.contains('=')
            && in_word.ends_with(|letter| SEPARATORS.contains(letter) || letter == ':'));
    // A line may have been broken just after an `&`, or in the key that follows one.
    let follows_ampersand = || {
        let before =
            words.text[nearby..place].trim_end_matches('!').trim_end_matches("amp;").trim_end_matches("re");
        before.ends_with('&')
            || ["%26", "-26", "*26", "2526", "2A26", "2D26"].iter().any(|end| before.ends_with(end))
    };
    let end = words.text.floor_char_boundary(word.end.min(place + NEARBY));
    is_apart && is_distinctive(key) && !follows_ampersand() && has_pair(&words.text[place..end])
}

fn is_distinctive(key: &str) -> bool {
    DISTINCTIVE_KEYS.iter().any(|known| key == *known || (known.ends_with('.') && key.starts_with(known)))
}

/// A link with a check, if some reading of the text at `places` matches it.
fn read_checked(words: &Words, places: Range<usize>) -> Option<String> {
    let joined = unwrapped(&words.text[places.clone()]).filter(|text| has_check(text))?;
    let mut readings = (0..7).filter_map(|attempt| match attempt {
        0 => Some(joined.clone()),
        // Some programs escape only the link's own `%` signs, and some show its spaces unescaped.
        1 => Some(decoded(&joined)),
        2 => Some(decoded(&decoded(&joined))),
        3 => unwrapped(&words.spaced(places.clone())),
        // An address bar escapes the breaks of a wrapped link that is pasted into it.
        4 => Some(joined.replace("%0D%0A", "")),
        5 => Some(joined.replace("%0A", "").replace("%20", "")),
        // Some mail servers put a `!` where they break a very long line.
        _ => Some(joined.replace('!', "")),
    });
    readings.find_map(|reading| checked_start(&reading).map(Into::into))
}

/// A link that has no check or fails it, and whether it is whole. `None` is another site's address.
fn read_unchecked(
    words: &Words,
    address: usize,
    places: Range<usize>,
    is_valid: IsValid,
) -> Option<(String, bool)> {
    let text = &words.text[places.clone()];
    if text.starts_with(BASE64_ADDRESS) {
        // The run of Base64 may end with any of the next few words.
        let ends = words.within(places.clone()).take(50).map(|word| word.end - places.start);
        let inside = |end| find_links(&from_base64(&text[..end])?, 1, is_valid).0.pop();

        let link = ends.filter_map(inside).max_by_key(|link| (link.is_whole, link.fragment.len()))?;
        return Some((link.fragment, link.is_whole));
    }
    let preceded_by = words.text[words.word_at(address).start..address].chars().next_back();
    let address = &words.text[address..places.start];
    let link = TypedLink { words, places: places.clone(), address, preceded_by, is_valid };
    let (fragment, is_whole) = link.read().unwrap_or_else(|| {
        let remains = decoded(&words.text[places.start..words.word_at(places.start).end.min(places.end)]);
        (remains[opener_len(&remains).unwrap_or(0)..].replace('*', "%"), false)
    });
    let is_ours =
        fragment::split(&fragment).iter().any(|pair| is_distinctive(&pair.0)) || is_valid(&fragment);
    // A copied link's opening alone would read as the default race, and its tail alone as another race.
    let is_tail = opener_len(text).is_none() && !fragment.starts_with("v=") && fragment.contains("&rev=");
    let is_whole = is_whole && !has_check(&fragment) && !"v=1&check".starts_with(&fragment) && !is_tail;
    is_ours.then_some((fragment, is_whole))
}

/// Where the address of the link at `start` begins, which may be some lines above.
fn address_start(words: &Words, previous: Option<usize>, start: usize) -> usize {
    let text = &words.text;
    let earliest = text.ceil_char_boundary(start.saturating_sub(NEARBY).max(previous.map_or(0, |it| it + 1)));
    let own = words.word_at(start).start.max(earliest);
    let mut from = own;
    while !text[from..start].contains("://") && from > earliest && words.line_at(from).places.start == from {
        from = words.word_at(from - 1).start.max(earliest);
    }
    let is_past_previous = from == own || previous.is_none_or(|previous| words.word_at(previous).end <= from);
    match text[from..start].find("://").filter(|_| is_past_previous) {
        Some(colon) => {
            let scheme =
                ["https", "http", "file"].into_iter().find(|it| text[from..from + colon].ends_with(it));
            from + colon - scheme.map_or(0, str::len)
        }
        None => {
            let is_outside = |letter: char| SEPARATORS.contains(letter) || !letter.is_ascii();
            own + text[own..start].trim_end_matches(|letter| !is_outside(letter)).len()
        }
    }
}

fn in_context(
    words: &Words,
    address: Range<usize>,
    previous: Option<(usize, &FoundLink)>,
    fragment: String,
    is_whole: bool,
) -> FoundLink {
    let line = words.line_at(address.start);
    let earliest = previous.map_or(0, |(start, _)| words.word_at(start).end);
    // The words that are no piece of an address, a tag or the link before.
    let prose = |places: Range<usize>| {
        let start = places.start.max(earliest).max(places.end.saturating_sub(NEARBY));
        let text = words.spaced(words.text.ceil_char_boundary(start)..places.end);
        let is_tail = |word: &str| {
            let word = &word[..link_len(word)];
            !word.is_empty() && previous.is_some_and(|(_, link)| link.fragment.ends_with(word))
        };
        let kept = text.split(' ').filter(|word| !word.contains(['=', '%', '&']) && !word.contains("://"));
        let text = kept.skip_while(|word| is_tail(word)).collect::<Vec<_>>().join(" ");
        if text.contains(char::is_alphanumeric) { text } else { String::new() }
    };
    let own_line = &words.line_at(address.end).places;
    let end = address.end + opener_len(&words.text[address.end..]).unwrap_or(0) + fragment.len();
    let is_verbatim = end <= own_line.end && words.text.get(..end).is_some_and(|it| it.ends_with(&fragment));
    let after = end..words.text.floor_char_boundary(own_line.end.min(end + NEARBY));
    FoundLink {
        line: line.number,
        is_quoted: line.is_quoted,
        before: prose(line.places.start..address.start),
        after: if is_verbatim && !words.text[after.clone()].contains(['#', '/']) {
            prose(after)
        } else {
            String::new()
        },
        above: (words.line_above(line).filter(|above| above.places.start >= earliest))
            .map(|above| prose(above.places.clone()))
            .unwrap_or_default(),
        fragment,
        is_whole,
    }
}
