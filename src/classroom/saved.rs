//! Telling apart the text files that the page saves, so that each opens again.

use serde::{Deserialize, Serialize};

use crate::experiment::Link;

/// What a text file is meant for, however malformed it is.
#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Saved {
    Lesson,
    /// Text that [`Link::parse`] takes: a saved link, or the one in a study's JSON or Markdown.
    Link(String),
    /// Nothing of ours, and so perhaps a table.
    Other,
}

impl Saved {
    /// `text` may be only the start of a large file.
    pub fn of(name: &str, text: &str) -> Self {
        let (name, text) = (name.to_ascii_lowercase(), text.trim_start());
        if let Some(link) = link_of_study(text) {
            return Self::Link(link);
        }
        let has_lesson_key =
            || ["format", "title", "parts", "lessons"].iter().any(|key| after_key(text, key).is_some());
        if text.starts_with(['{', '/']) && has_lesson_key() {
            return Self::Lesson;
        }
        // A table may have links in its cells, but does not start with one.
        match Link::find_all(text, 1).0.first() {
            Some(link) if name.ends_with(".md") || (link.line == 1 && link.before.is_empty()) => {
                Self::Link(text.into())
            }
            _ if name.ends_with(".json") => Self::Lesson,
            _ => Self::Other,
        }
    }
}

fn link_of_study(json: &str) -> Option<String> {
    json.strip_prefix('{')?.trim_start().strip_prefix("\"study\"")?;
    String::deserialize(&mut serde_json::Deserializer::from_str(after_key(json, "link")?)).ok()
}

fn after_key<'a>(json: &'a str, key: &str) -> Option<&'a str> {
    json.split(&format!("\"{key}\"")).skip(1).find_map(|rest| rest.trim_start().strip_prefix(':'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{self, Document};
    use crate::study::Study;

    #[test]
    fn a_saved_link_and_a_studys_files_give_their_link() {
        let study = Study::from_link(Link::parse("opt=sgd&opt=adam&study.kind=compare").unwrap()).unwrap();
        let fragment = study.link().to_fragment();
        let address = format!("https://example.org/lab/#{fragment}");
        for (name, text) in [
            ("link.txt", &*address),
            ("link.txt", &format!("magrad-lab.html#{fragment}\r\n")),
            ("link.json", &fragment),
            ("magrad-compare.json", &report::json(&study)[..400]),
            ("magrad-compare.md", &Document::of(&study).markdown(&address)),
        ] {
            let Saved::Link(link) = Saved::of(name, text) else { panic!("{name} has no link: {text}") };
            assert_eq!(Link::parse(&link).unwrap().to_fragment(), fragment);
        }
    }

    #[test]
    fn a_malformed_lesson_is_no_table_and_a_table_is_nothing_else() {
        for (name, text, expected) in [
            ("a.txt", "// Mine\n{\"title\" : \"cut", Saved::Lesson),
            ("a.JSON", "a,b\n1,2", Saved::Lesson),
            ("a.txt", "{a},title\n1,2", Saved::Other),
            ("a.txt", "name,link\nAda,https://example.org/#seed=2&opt=sgd", Saved::Other),
            ("a.txt", "", Saved::Other),
        ] {
            assert_eq!(Saved::of(name, text), expected, "{text}");
        }
    }
}
