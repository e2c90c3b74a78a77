//! Tells the parts of a pasted mail from the names in a class list.

const HEADERS: [&str; 9] = ["to", "cc", "bcc", "subject", "date", "sent", "reply-to", "re", "fwd"];
const GREETINGS: [&str; 4] = ["hi", "hello", "hey", "dear"];
const MOST_WORDS_IN_GREETING: usize = 3;
/// A sign-off has one of these words,
const CLOSING_WORDS: [&str; 7] = ["best", "regards", "thanks", "thank", "cheers", "sincerely", "yours"];
/// and may have these too.
const CLOSING_FILLERS: [&str; 8] = ["kind", "warm", "wishes", "you", "many", "all", "the", "and"];

pub(super) enum Line<'a> {
    Sender(&'a str),
    /// Another header, or a greeting.
    Opening,
    /// A greeting that runs on into the message.
    OpeningWithText,
    SignOff,
    Other,
}

impl<'a> Line<'a> {
    pub fn of(text: &'a str) -> Self {
        if let Some((header, value)) = text.split_once(':') {
            if header.eq_ignore_ascii_case("from") {
                let name = value.split('<').next().filter(|name| !name.trim().is_empty());
                return Self::Sender(name.unwrap_or(value).trim_matches([' ', '<', '>']));
            } else if HEADERS.iter().any(|known| known.eq_ignore_ascii_case(header)) {
                return Self::Opening;
            }
        }
        let lower = text.to_lowercase();
        let words = || lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let is_closing = words().any(|word| CLOSING_WORDS.contains(&word))
            && words().all(|word| CLOSING_WORDS.contains(&word) || CLOSING_FILLERS.contains(&word));
        if is_closing || text == "--" || lower.starts_with("sent from my ") {
            Self::SignOff
        } else if words().next().is_some_and(|word| GREETINGS.contains(&word)) {
            if words().count() > MOST_WORDS_IN_GREETING { Self::OpeningWithText } else { Self::Opening }
        } else {
            Self::Other
        }
    }
}

/// The message being read.
#[derive(Default)]
pub(super) struct Mail {
    pub line: usize,
    pub sender: String,
    /// The place among the hand-ins of its last link.
    pub link: Option<usize>,
    /// Its lines that are no link, header, greeting or sign-off.
    pub text: Vec<String>,
    /// Where in `text` the signature starts.
    pub signature: Option<usize>,
}

impl Mail {
    /// Nothing marks the end of a mail with no signature, so this stops it from swallowing a list below.
    const MOST_LINES: usize = 30;

    pub fn signed_by(&self) -> Option<&String> {
        self.text.get(self.signature?)
    }

    pub fn ends_before(&self, line: &str) -> bool {
        self.text.len() >= Self::MOST_LINES || (line.is_empty() && self.signed_by().is_some())
    }
}
