//! A course as the text of a file, and packed into a link.

use base64ct::{Base64UrlUnpadded as Base64, Encoding};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::Serialize;
use serde_json::{Map, Value, json};
use serde_path_to_error::Segment;
use xxhash_rust::xxh64::xxh64;

use super::backslashes::WRITE_TWICE;
use super::faults::Fault;
use super::model::{Course, Lesson};
use crate::experiment::Link;
use crate::number::{excerpt, grouped};
use crate::{Error, Result, refuse};

/// The most that a course takes without indentation. Packed, it then fits in a link beside any one of its experiments.
const MOST_BYTES: usize = 300_000;
/// The size of the largest lesson file. It has room for indentation, and for a draft that has yet to be divided.
pub const MAX_LESSON_BYTES: usize = 3 * MOST_BYTES;

/// The key of a link that says which lesson and part is open.
pub const LESSON_KEY: &str = "class.lesson";
/// The key of a link that carries a course.
pub const COURSE_KEY: &str = "class.course";

const FORMAT: u64 = 2;

impl Course {
    /// Reads the file of a lesson or a course, and checks all that can be checked without running it.
    pub fn read(text: &str) -> Result<Self> {
        let course = Self::read_draft(text)?;
        check_size(&course.to_json(false), MOST_BYTES)?;
        course.check()?;
        Ok(course)
    }

    /// Reads a file that has the right shape, however unfinished it is.
    pub(crate) fn read_draft(text: &str) -> Result<Self> {
        check_size(text, MAX_LESSON_BYTES)?;
        let text = text.trim_start_matches('\u{feff}');
        let mut file: Map<String, Value> =
            serde_json::from_str(text).map_err(|error| not_json(text, &error))?;
        let is_course = file.contains_key("lessons");
        let usual_format = take_format(&mut file, if is_course { FORMAT } else { 1 })?;
        let mut course = if is_course { Value::Object(file) } else { json!({ "lessons": [file] }) };

        let mut formats = Vec::new();
        fill_in(&mut course, json!({ "title": "", "summary": "" }));
        for lesson in items(&mut course, "lessons") {
            formats.extend(lesson.as_object_mut().map(|it| take_format(it, usual_format)).transpose()?);
            fill_in(
                lesson,
                json!({ "summary": "", "group": "", "language": "", "direction": "auto", "next": "" }),
            );
            for part in items(lesson, "parts") {
                fill_in(part, json!({ "setting": "", "seeds": 1, "about_r": false, "derived": {} }));
            }
        }
        let mut course: Self = serde_path_to_error::deserialize(course).map_err(misshapen)?;
        for (lesson, _) in course.lessons.iter_mut().zip(formats).filter(|(_, format)| *format == 1) {
            upgrade(lesson);
        }
        Ok(course)
    }

    /// The text of its file, however unfinished it is. It is indented, unless that would pass the limit of size.
    pub fn write(&self) -> String {
        Some(self.to_json(true) + "\n")
            .filter(|text| text.len() <= MAX_LESSON_BYTES)
            .unwrap_or_else(|| self.to_json(false))
    }

    fn to_json(&self, is_indented: bool) -> String {
        #[derive(Serialize)]
        struct File<'a> {
            format: u64,
            #[serde(flatten)]
            lesson: Option<&'a Lesson>,
            #[serde(flatten)]
            course: Option<&'a Course>,
        }
        let is_alone = self.lessons.len() == 1 && self.title.is_empty() && self.summary.is_empty();
        let file = File {
            format: FORMAT,
            lesson: self.lessons.first().filter(|_| is_alone),
            course: (!is_alone).then_some(self),
        };
        let text =
            if is_indented { serde_json::to_string_pretty(&file) } else { serde_json::to_string(&file) };
        text.expect("a lesson's keys are all text")
    }

    /// The link that carries it. It opens on the list of lessons or, if there is only one, on its first question.
    pub fn to_link(&self) -> Result<Link> {
        self.check()?;
        let mut link = Link::default();
        link.set_extra(COURSE_KEY, Some(&self.pack()?));
        match self.lessons.len() {
            1 => link.set_extra(LESSON_KEY, Some("1")),
            _ => link.set_extra("view.tab", Some("lessons")),
        }
        Ok(link)
    }

    /// The course that a link carries.
    pub fn from_link(link: &Link) -> Result<Self> {
        let Some(packed) = link.extra(COURSE_KEY) else { refuse!("this link carries no lesson") };
        Self::unpack(packed)
    }

    pub(crate) fn pack(&self) -> Result<String> {
        let text = self.to_json(false);
        check_size(&text, MOST_BYTES)?;
        Ok(Base64::encode_string(&miniz_oxide::deflate::compress_to_vec(text.as_bytes(), 9)))
    }

    pub(crate) fn unpack(packed: &str) -> Result<Self> {
        let damaged = || Error::new("the lesson in this link is damaged or cut short");
        let bytes = Base64::decode_vec(packed).map_err(|_| damaged())?;
        let bytes = decompress_to_vec_with_limit(&bytes, MOST_BYTES).map_err(|error| {
            if error.status == TINFLStatus::HasMoreOutput { too_large() } else { damaged() }
        })?;
        Self::read(&String::from_utf8(bytes).map_err(|_| damaged())?)
    }
}

impl Lesson {
    /// Tells it from any other lesson, wherever it stands in a course, so that a student's progress can be kept.
    pub(crate) fn hash(&self) -> String {
        let text = serde_json::to_vec(&(&self.title, &self.parts)).expect("a lesson's keys are all text");
        format!("{:016x}", xxh64(&text, 0))
    }
}

fn check_size(text: &str, limit: usize) -> Result<()> {
    if text.len() > limit { Err(too_large()) } else { Ok(()) }
}

fn too_large() -> Error {
    let limit = grouped(MOST_BYTES as u64);
    Error::new(format!("a lesson or a course takes at most {limit} bytes; divide it into smaller courses"))
}

fn not_json(text: &str, error: &serde_json::Error) -> Error {
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(error.column().saturating_sub(1)..).unwrap_or_default();
    Error::new(if rest.starts_with("//") || rest.starts_with("/*") {
        format!("line {} has a comment, which a JSON file cannot have", error.line())
    } else if !text.trim_start().starts_with('{') {
        "this is not a lesson file, which starts with `{`".into()
    } else if error.to_string().starts_with("invalid escape") {
        format!("line {} has a single backslash, near column {}. {WRITE_TWICE}", error.line(), error.column())
    } else {
        format!("this is not a whole lesson file: {error}")
    })
}

fn take_format(file: &mut Map<String, Value>, usual: u64) -> Result<u64> {
    let Some(given) = file.remove("format") else { return Ok(usual) };
    match given.as_u64() {
        Some(known @ 1..=FORMAT) => Ok(known),
        Some(newer @ 1..) => {
            refuse!("this lesson has format {newer}, from a newer MAGrad Lab; this one reads 1 and {FORMAT}")
        }
        _ => refuse!("`format` is 1 or {FORMAT}, not {}", excerpt(&given.to_string())),
    }
}

/// Gives the fields that a file may leave out their usual values.
fn fill_in(object: &mut Value, usual: Value) {
    let (Value::Object(object), Value::Object(usual)) = (object, usual) else { return };
    for (key, value) in usual {
        if object.get(&key).is_none_or(Value::is_null) {
            object.insert(key, value);
        }
    }
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn misshapen(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    const LONGEST: usize = 300;
    let mut fault =
        Fault::new("", in_plain_words(error.inner().to_string()).chars().take(LONGEST).collect::<String>());
    for segment in error.path() {
        match (segment, fault.field.as_str()) {
            (&Segment::Seq { index }, "lessons") => {
                (fault.lesson, fault.field) = (Some(index), String::new())
            }
            (&Segment::Seq { index }, "parts") => (fault.part, fault.field) = (Some(index), String::new()),
            (Segment::Seq { index }, _) => fault.item = (index + 1).to_string(),
            (Segment::Map { key }, "") => fault.field.clone_from(key),
            (Segment::Map { key }, _) => fault.item.clone_from(key),
            _ => {}
        }
    }
    fault.into()
}

/// Serde says what it expected in Rust's terms.
fn in_plain_words(message: String) -> String {
    let expected = message.rsplit_once(", expected ").filter(|_| message.starts_with("invalid "));
    let plain = match expected.map(|it| it.1) {
        Some("usize" | "u32") => "a whole number, with no sign or quotes",
        Some("f64") => "a number, with no quotes",
        Some("a boolean") => "true or false, with no quotes",
        Some("a string" | "string or map") => "text in quotes",
        Some("a sequence") => "a list in square brackets",
        Some(other) if other == "a map" || other.starts_with("struct ") => "named fields in braces",
        _ => return message,
    };
    format!("expected {plain}")
}

/// Makes a lesson of format 1, whose text is plain and may be blank, mean the same in the present format.
fn upgrade(lesson: &mut Lesson) {
    let show_blank = |text: &mut String| text.extend(text.trim().is_empty().then_some('…'));
    show_blank(&mut lesson.title);
    lesson.next = as_markdown(&lesson.next, false);
    for part in &mut lesson.parts {
        part.choices.iter_mut().chain([&mut part.question]).for_each(show_blank);
        for text in part.choices.iter_mut().chain([&mut part.question, &mut part.setting]) {
            *text = as_markdown(text, false);
        }
        part.explanation.iter_mut().for_each(|text| *text = as_markdown(text, true));
        part.seeds = if part.link.contains("study.kind=") { 1 } else { part.seeds.max(1) };
    }
}

/// One paragraph of Markdown that reads as `plain` does. It escapes no more than it must, to stay easy to edit.
fn as_markdown(plain: &str, has_gaps: bool) -> String {
    let letters: Vec<char> = plain.split_ascii_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    let digits = letters.iter().take_while(|letter| letter.is_ascii_digit()).count();
    let is_in_word = |place: usize| letters.get(place).is_some_and(|letter| letter.is_alphanumeric());
    let (mut markdown, mut is_in_gap) = (String::new(), false);
    for (place, &letter) in letters.iter().enumerate() {
        let is_markup = match letter {
            '\\' | '`' | '*' | '[' | '<' | '&' | '$' | '~' => true,
            '_' => !(is_in_word(place.wrapping_sub(1)) && is_in_word(place + 1)),
            '#' | '>' | '+' | '-' => place == 0,
            '.' | ')' => place > 0 && place == digits && !is_in_word(place + 1),
            _ => false,
        };
        is_in_gap = has_gaps && (letter == '{' || (is_in_gap && letter != '}'));
        markdown.extend((is_markup && !is_in_gap).then_some('\\').into_iter().chain([letter]));
    }
    markdown
}
