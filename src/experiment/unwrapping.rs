//! Undoes the escaping that mail, chat and link scanners put on a link.
//!
//! A wrapper is known by how it spells the link's `#` and first `=`, never by its host.

use std::borrow::Cow;

use base64ct::{Base64, Base64Unpadded, Base64UrlUnpadded, Encoding};
use percent_encoding::percent_decode_str;

use super::fragment::decoded;

/// How many wrappers may lie around one link.
const MOST_LAYERS: usize = 8;
/// "http" in Base64, which is how some redirects carry an address.
pub(super) const BASE64_ADDRESS: &str = "aHR0c";
/// Ends the address in a URL Defense (version 3) wrapper. The characters that it replaced by `*` follow, in Base64.
const STARRED_END: &str = "__;";

/// The length of `sign` at the start of `text`, where it may be escaped: `#`, `%23`, `%2523`, `-23` or `*23`.
pub(super) fn sign_len(text: &str, sign: u8) -> Option<usize> {
    let bytes = text.as_bytes();
    if *bytes.first()? == sign {
        return Some(1);
    }
    let is_escape = |byte: u8| b"%-*".contains(&byte);
    if !is_escape(bytes[0]) {
        return None;
    }
    // Each further wrapper escapes the escape character of the one inside it.
    for end in (3..).step_by(2).take(MOST_LAYERS) {
        match u8::from_str_radix(text.get(end - 2..end)?, 16).ok()? {
            byte if byte == sign => return Some(end),
            byte if is_escape(byte) => {}
            _ => break,
        }
    }
    None
}

/// The length of the `#` that opens a link's settings, or of the `*` that stands for it.
pub(super) fn opener_len(text: &str) -> Option<usize> {
    sign_len(text, b'#').or_else(|| sign_len(text, b'*'))
}

/// The length of the key that `text` starts with.
pub(super) fn key_len(text: &str) -> usize {
    const LONGEST_KEY: usize = 30;
    let bytes = text.as_bytes();
    // A hyphen before a digit is an escape.
    let is_in_key = |&place: &usize| match bytes.get(place) {
        Some(b'-') => bytes.get(place + 1).is_some_and(u8::is_ascii_alphabetic),
        byte => byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'.'),
    };
    (0..LONGEST_KEY).take_while(is_in_key).count()
}

/// A link's settings and whatever follows them, given text that starts at their `#`, however that is spelt.
///
/// Gives `None` if a wrapper has lost the part that is needed to undo it.
pub(super) fn unwrapped(text: &str) -> Option<String> {
    let mut text = text.to_owned();
    for _ in 0..=MOST_LAYERS {
        // A wrap may have split an entity, and a wrapper may have hidden one.
        text = text.split('&').map(|part| part.trim_start_matches("amp;")).collect::<Vec<_>>().join("&");
        let (opener, settings) = text.split_at(opener_len(&text).unwrap_or(0));
        let value = &settings[key_len(settings)..];
        let has_escaped_ampersands = (opener.len() > 1 || settings.starts_with("v="))
            && value.split('&').next().is_some_and(|first| first.contains("%26") || first.contains("%2526"));
        text = match value.bytes().next() {
            Some(b'-') => from_hyphens(&text),
            Some(b'%') => from_parameter(&text),
            _ if has_escaped_ampersands => from_parameter(&text),
            _ if opener.starts_with('*') && text.contains(STARRED_END) => from_stars(&text)?,
            Some(b'*') => from_parameter(&text),
            _ if opener == "*" => return None,
            _ => return Some(settings.to_owned()),
        };
    }
    None
}

/// A redirect holds the link as one percent-encoded parameter.
fn from_parameter(text: &str) -> String {
    // The space ends the link, whatever is joined on after the redirect's other parameters.
    text.split_once('&').map_or_else(|| decoded(text), |(link, _)| decoded(link) + " ")
}

/// URL Defense (version 2) writes `-` for `%`, and `_` for `/`.
fn from_hyphens(text: &str) -> String {
    let end = text.find(|letter: char| !letter.is_ascii_alphanumeric() && !"-_.".contains(letter));
    let link = decoded(&text[..end.unwrap_or(text.len())].replace('-', "%").replace('_', "/"));
    if end.is_some() { link + " " } else { link }
}

/// In URL Defense (version 3), `*` stands for one character, `**A` for two, `**B` for three, and so on.
fn from_stars(text: &str) -> Option<String> {
    const RUN_LENGTHS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    let (mut link, trailer) = text.split_once(STARRED_END)?;
    let mut replaced = from_base64(trailer)?;
    // From the end, since the stars of the address before the `#` are not in `text`.
    let mut pieces = vec![" ".to_owned()];
    while let Some((before, after)) = link.rsplit_once('*') {
        let (before, count, after) = match before.strip_suffix('*') {
            Some(before) => (before, RUN_LENGTHS.find(after.chars().next()?)? + 2, &after[1..]),
            None => (before, 1, after),
        };
        let start = replaced.len().checked_sub(count).filter(|&start| replaced.is_char_boundary(start))?;
        pieces.push(replaced.split_off(start) + after);
        link = before;
    }
    Some(pieces.into_iter().rev().fold(link.to_owned(), |link, piece| link + &piece))
}

/// The text in the run of Base64, of either alphabet, that `text` starts with.
pub(super) fn from_base64(text: &str) -> Option<String> {
    // `-26` is the `&` of a URL Defense wrapper, and never part of the Base64 of an address.
    let text = decoded(text.split("-26").next()?);
    let run =
        text.split(|letter: char| !letter.is_ascii_alphanumeric() && !"+/-_".contains(letter)).next()?;
    let bytes = Base64UrlUnpadded::decode_vec(run).or_else(|_| Base64Unpadded::decode_vec(run));
    String::from_utf8(bytes.ok()?).ok()
}

/// Each line with its number from 1, as its reader saw it: without mail's encodings or the escapes of markup.
pub(super) fn plain_lines(text: &str) -> impl Iterator<Item = (usize, String)> {
    let lines = text.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    let (mut lines, mut follows_blank) = ((1..).zip(lines).peekable(), true);
    let groups = std::iter::from_fn(move || {
        let mut group = vec![lines.next()?];
        // A mail's body starts after a blank line.
        if std::mem::replace(&mut follows_blank, group[0].1.is_empty()) && is_base64(group[0].1) {
            group.extend(std::iter::from_fn(|| lines.next_if(|line| is_base64(line.1))));
            let bytes = Base64::decode_vec(&group.iter().map(|line| line.1).collect::<String>());
            let body = String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
            if body.contains("http") || body.contains("#v=") {
                return Some((group[0].0..).zip(body.lines().map(|line| line.to_owned().into())).collect());
            }
        }
        // In quoted-printable, a line that ends in `=` goes on in the next.
        while let Some(next) = group.last().filter(|last| last.1.ends_with('=')).and_then(|_| lines.next()) {
            group.push(next);
        }
        Some(match from_quoted_printable(&group) {
            Some(line) => vec![(group[0].0, Cow::Owned(line))],
            None => group.into_iter().map(|(number, line)| (number, Cow::Borrowed(line))).collect(),
        })
    });
    groups.flatten().flat_map(|(number, line)| {
        let lines: Vec<String> = html_lines(&line).map(without_markup_escapes).collect();
        lines.into_iter().map(move |line| (number, line))
    })
}

/// The pieces of `text` between the tags that break a line.
fn html_lines(text: &str) -> impl Iterator<Item = &str> {
    const LONGEST_TAG: usize = 200;
    let tag_len = |tag: &str| {
        let end = tag.bytes().take(LONGEST_TAG).position(|byte| byte == b'>')?;
        let name = tag[1..end].trim_start_matches('/').split([' ', '/']).next()?;
        // Text in the attributes could be a link.
        let is_break = ["br", "div", "p"].iter().any(|known| name.eq_ignore_ascii_case(known));
        (is_break && !tag[..end].contains('&')).then_some(end + 1)
    };
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let tag =
            text.match_indices('<').find_map(|(place, _)| Some(place..place + tag_len(&text[place..])?));
        rest = tag.as_ref().map(|tag| &text[tag.end..]);
        Some(&text[..tag.map_or(text.len(), |tag| tag.start)])
    })
}

fn is_base64(line: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/".contains(&byte);
    !line.is_empty() && line.len().is_multiple_of(4) && line.trim_end_matches('=').bytes().all(is_digit)
}

/// The one line that `lines` spell, if they are quoted-printable and hold a link's `=`.
fn from_quoted_printable(lines: &[(usize, &str)]) -> Option<String> {
    let pieces = lines.iter().enumerate().map(|(place, (_, line))| {
        let is_quoted = place > 0 && lines[0].1.starts_with('>');
        let line = if is_quoted { line.trim_start_matches(['>', ' ']) } else { line };
        line.strip_suffix('=').unwrap_or(line)
    });
    let joined: String = pieces.collect();
    let is_escape = |after: &str| after.get(..2).is_some_and(|code| u8::from_str_radix(code, 16).is_ok());
    let has_only_escaped_link = lines.len() > 1 && joined.contains("3D") && !joined.contains('&');
    let is_encoded =
        (joined.contains("=3D") || has_only_escaped_link) && joined.split('=').skip(1).all(is_escape);
    is_encoded.then(|| {
        let bytes: Vec<u8> = percent_decode_str(&joined.replace('%', "%25").replace('=', "%")).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    })
}

/// Without HTML's entities, the backslashes of JSON and Markdown, and invisible places to break a line.
fn without_markup_escapes(line: &str) -> String {
    const REPLACEMENTS: [(&str, &str); 13] = [
        ("\\u0026", "&"),
        ("\\u003d", "="),
        ("\\u003c", "<"),
        ("\\u003e", ">"),
        ("\\n", " "),
        ("\\r", " "),
        ("\\", ""),
        ("<wbr>", ""),
        ("<wbr/>", ""),
        ("<wbr />", ""),
        ("</wbr>", ""),
        ("<u></u>", ""),
        ("&nbsp;", " "),
    ];
    let line = REPLACEMENTS.iter().fold(line.to_owned(), |line, (from, to)| line.replace(from, to));
    let mut pieces = line.split('&');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let entity = piece.split_once(';').and_then(|(name, rest)| {
            Some(quick_xml::escape::unescape(&format!("&{name};")).ok()?.into_owned() + rest)
        });
        plain.push_str(&entity.unwrap_or_else(|| format!("&{piece}")));
    }
    plain.replace(['\u{ad}', '\u{200b}', '\u{200e}', '\u{200f}', '\u{2060}', '\u{feff}'], "")
}
