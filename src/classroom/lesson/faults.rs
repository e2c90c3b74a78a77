//! All that can be found wrong with a course without running it, and where it is.

use serde::Serialize;

use super::backslashes::check_backslashes;
use super::conclusion::Numbers;
use super::model::{Course, Lesson, LessonPart};
use super::run::Work;
use super::text::render;
use crate::number::{excerpt, grouped};
use crate::{Error, Result, refuse};

const MOST_LESSONS: usize = 50;
const MOST_PARTS: usize = 20;
/// Reading a part plans its work, which for a large study takes a twentieth of a second.
const MOST_PARTS_IN_ALL: usize = 150;
const MOST_CHOICES: usize = 10;
const MOST_SEEDS: u32 = 100;
/// Of a part's numbers, of its derived numbers, and of its claims.
const MOST_NUMBERS: usize = 50;
/// In characters: a title, a summary or a group.
const LONGEST_LINE: usize = 300;
/// In characters: any other text, and a whole explanation.
const LONGEST_TEXT: usize = 10_000;

const NO_TEXT: &str = "this has yet to be written";
const NO_ANSWER: &str = "one of the choices must be marked as the answer";
const NO_CLAIM: &str = "a part needs at least one claim, so that its answer is checked";

/// Something wrong with one field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Fault {
    /// From 0; nothing for a field of the course.
    pub lesson: Option<usize>,
    /// From 0; nothing for a field of the lesson.
    pub part: Option<usize>,
    pub field: String,
    /// In a field that holds several: the name of one, or its place from 1.
    pub item: String,
    pub message: String,
    /// Whether the author has merely not got to it yet.
    pub is_unwritten: bool,
}

impl Fault {
    pub(super) fn new(field: &str, message: String) -> Self {
        Self {
            lesson: None,
            part: None,
            field: field.into(),
            item: String::new(),
            is_unwritten: [NO_TEXT, NO_ANSWER, NO_CLAIM].contains(&&*message),
            message,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let counted = |noun: &str, place: Option<usize>| Some(format!("{noun} {}", place? + 1));
        let field = format!("`{}` {}", excerpt(&fault.field), excerpt(&fault.item));
        let field = (!fault.field.is_empty()).then(|| field.trim_end().to_owned());
        let place = [counted("lesson", fault.lesson), counted("part", fault.part), field];
        let place: Vec<String> = place.into_iter().flatten().collect();
        Self::new(fault.message).within(&if place.is_empty() {
            "the course".into()
        } else {
            place.join(", ")
        })
    }
}

#[derive(Default)]
struct Faults(Vec<Fault>);

impl Faults {
    /// Notes a refusal, or gives what was not refused.
    fn note<T>(&mut self, field: &str, item: impl ToString, outcome: Result<T>) -> Option<T> {
        let fault = |error: Error| Fault { item: item.to_string(), ..Fault::new(field, error.message) };
        outcome.map_err(|error| self.0.push(fault(error))).ok()
    }
}

impl Course {
    /// Refuses with its first fault.
    pub(super) fn check(&self) -> Result<()> {
        self.first_fault().map_or(Ok(()), |fault| Err(fault.into()))
    }

    pub(crate) fn first_fault(&self) -> Option<Fault> {
        let places = self.lessons.iter().enumerate().flat_map(|(place, lesson)| {
            [None].into_iter().chain((0..lesson.parts.len()).map(Some)).map(move |part| (Some(place), part))
        });
        let mut places = [(None, None)].into_iter().chain(places);
        places.find_map(|(lesson, part)| self.faults_at(lesson, part).into_iter().next())
    }

    /// The faults in the course's own fields, in those of one lesson, or in one part of that lesson.
    pub(crate) fn faults_at(&self, lesson: Option<usize>, part: Option<usize>) -> Vec<Fault> {
        let (mut faults, found) = (Faults::default(), lesson.and_then(|place| self.lessons.get(place)));
        match (found, part.and_then(|place| found?.parts.get(place))) {
            (_, Some(part)) => part.find_faults(&mut faults),
            (Some(lesson), _) => lesson.find_faults(&mut faults),
            _ => {
                faults.note("title", "", fits(&self.title, LONGEST_LINE));
                faults.note("summary", "", fits(&self.summary, LONGEST_LINE));
                faults.note("lessons", "", count(self.lessons.len(), 1, MOST_LESSONS));
                let parts: usize = self.lessons.iter().map(|lesson| lesson.parts.len()).sum();
                if parts > MOST_PARTS_IN_ALL {
                    let message =
                        format!("they take at most {MOST_PARTS_IN_ALL} parts in all, and have {parts}");
                    faults.0.push(Fault::new("lessons", message));
                }
            }
        }
        faults.0.into_iter().map(|fault| Fault { lesson, part, ..fault }).collect()
    }
}

impl Lesson {
    fn find_faults(&self, faults: &mut Faults) {
        faults.note("title", "", is_written(&self.title).and(fits(&self.title, LONGEST_LINE)));
        faults.note("summary", "", fits(&self.summary, LONGEST_LINE));
        faults.note("group", "", fits(&self.group, LONGEST_LINE));
        faults.note("language", "", language(&self.language));
        faults.note("next", "", text(&self.next));
        faults.note("parts", "", count(self.parts.len(), 1, MOST_PARTS));
    }
}

impl LessonPart {
    fn find_faults(&self, faults: &mut Faults) {
        let work = faults.note("link", "", self.link().and_then(Work::of));
        faults.note("seeds", "", self.check_seeds(work.as_ref()));
        faults.note("setting", "", text(&self.setting));
        faults.note("question", "", is_written(&self.question).and(text(&self.question)));
        if faults.note("choices", "", count(self.choices.len(), 1, MOST_CHOICES)).is_some() {
            for (number, choice) in (1..).zip(&self.choices) {
                faults.note("choices", number, is_written(choice).and(text(choice)));
            }
            faults.note("answer", "", self.check_answer());
        }

        let counts =
            [("numbers", self.numbers.len()), ("derived", self.derived.len()), ("claims", self.claims.len())];
        if counts
            .into_iter()
            .any(|(field, len)| faults.note(field, "", count(len, 0, MOST_NUMBERS)).is_none())
        {
            return;
        }
        for (name, quantity) in &self.numbers {
            faults.note("numbers", name, work.as_ref().map_or(Ok(()), |work| work.check(quantity)));
        }
        let (plain, all) = (Numbers::stand_ins(self.numbers.keys()), Numbers::stand_ins(self.names()));
        for (name, formula) in &self.derived {
            faults.note("derived", name, plain.evaluate(formula));
        }
        if self.claims.is_empty() {
            faults.0.push(Fault::new("claims", NO_CLAIM.into()));
        }
        for (number, claim) in (1..).zip(&self.claims) {
            faults.note("claims", number, is_written(claim).and_then(|()| all.evaluate(claim)));
        }
        let explanation = self.whole_explanation();
        faults.note("explanation", "", is_readable(&explanation).and_then(|()| all.explain(&explanation)));
    }

    fn check_answer(&self) -> Result<()> {
        match (self.answer, self.choices.len()) {
            (0, _) => refuse!("{NO_ANSWER}"),
            (answer, choices) if answer > choices => {
                refuse!("it must be from 1 to {choices}, the number of choices")
            }
            _ => Ok(()),
        }
    }

    pub(super) fn check_seeds(&self, work: Option<&Work>) -> Result<()> {
        match work {
            _ if !(1..=MOST_SEEDS).contains(&self.seeds) => refuse!("it takes from 1 to {MOST_SEEDS} seeds"),
            Some(Work::Study(_)) if self.seeds > 1 => refuse!("a study has its own seeds, in its link"),
            Some(Work::Race(race)) => {
                let last = race.experiment().seed + u64::from(self.seeds) - 1;
                race.experiment().clone().set("seed", &last.to_string())
            }
            _ => Ok(()),
        }
    }
}

fn count(len: usize, least: usize, most: usize) -> Result<()> {
    if !(least..=most).contains(&len) {
        refuse!("it takes from {least} to {most}, and has {}", grouped(len as u64));
    }
    Ok(())
}

fn is_written(text: &str) -> Result<()> {
    if text.trim().is_empty() {
        refuse!("{NO_TEXT}");
    }
    Ok(())
}

fn fits(text: &str, longest: usize) -> Result<()> {
    if text.chars().count() > longest {
        refuse!("this is longer than the limit of {} characters", grouped(longest as u64));
    }
    Ok(())
}

fn is_readable(markdown: &str) -> Result<()> {
    fits(markdown, LONGEST_TEXT).and_then(|()| check_backslashes(markdown))
}

fn text(markdown: &str) -> Result<()> {
    is_readable(markdown).and_then(|()| render(markdown).map(drop))
}

fn language(tag: &str) -> Result<()> {
    let is_piece =
        |piece: &str| (1..=8).contains(&piece.len()) && piece.bytes().all(|it| it.is_ascii_alphanumeric());
    let first = tag.bytes().take_while(u8::is_ascii_alphabetic).count();
    if !(tag.is_empty() || ((2..=3).contains(&first) && tag.len() <= 35 && tag.split('-').all(is_piece))) {
        refuse!("`{}` is not a language tag, such as en, de, ar or pt-BR", excerpt(tag));
    }
    Ok(())
}
