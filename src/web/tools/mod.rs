//! The workers' entry point: studies, marking, exports, and the pictures that can take seconds.
//!
//! A worker shares no memory with the page, so an experiment reaches it as a link. If the link names a table that the
//! worker lacks, the call fails with `needs_file`, and the page sends `UseTable` and calls again.

mod classroom;
mod files;
mod gif;
mod lessons;
mod marking;
mod networks;
mod steps;
mod study;

use std::cell::RefCell;
use std::collections::BTreeMap;

use wasm_bindgen::JsValue;

use super::bytes::Bytes;
use super::js::{calls, from_js, from_json, json, to_js};
use super::lab::networks::Networks;
use super::look::Look;
use super::snapshot::Snapshot;
use crate::Result;
use crate::classroom::{
    Conclusion, Course, Fault, Lesson, LessonPart, Quantity, Relinked, Saved, Sheet, TextNode, Values,
    check_hand_in_size, qr_svg, render, sheets, student_name,
};
use crate::experiment::{Link, Reading};
use crate::export::experiment_file::ExperimentFile;
use crate::plot::Theme;
use crate::problem::Table;
use crate::report::ScreenBlock;
use classroom::{AssignmentChoices, AssignmentForm, AssignmentView, Standing};
use files::OpenedFile;
use gif::{GifExport, GifPart, GifWish};
use lessons::{CourseLink, PartPlan};
use marking::{Marks, MarksBegun, MarksNews};
use networks::{Confusion, UnitPage, UnitPicture};
use steps::{StepsExport, StepsPart};
use study::{MapCell, SeedOpening, Studies, StudyField, StudyId, StudyPlan, StudyProgress, Winners};

thread_local! {
    static WORKER: RefCell<Worker> = RefCell::default();
}

/// Gives the `ToolReply` to a `ToolCall`.
pub fn call(call: JsValue) -> Result<JsValue> {
    WORKER.with_borrow_mut(|worker| Ok(to_js(&from_js::<ToolCall>(call)?.answer(worker)?)))
}

/// What is kept from one call to the next.
#[derive(Default)]
pub struct Worker {
    table: Option<Table>,
    studies: Studies,
    marks: Marks,
    steps: Option<StepsExport>,
    gif: Option<GifExport>,
}

impl Worker {
    fn read(&self, link: &str) -> Result<Link> {
        Link::parse_with(link, Reading { tables: self.table.as_slice(), ..Reading::default() })
    }

    fn use_table(&mut self, dataset: Bytes) -> Result<()> {
        // The last table goes first, so that two are never in memory.
        self.table = None;
        dataset.into_table(None).map(|table| self.table = Some(table))
    }
}

calls! {
    ToolCall -> ToolReply, given it: Worker;

    UseTable { dataset: Bytes } -> () = it.use_table(dataset)?;
    /// What `magrad run --json` prints.
    Run { link: String, weights: bool } -> String = json(&files::run(it.read(&link)?, weights)?);
    /// The link with some extras set, or with null removed.
    WithExtras { link: String, extras: BTreeMap<String, Option<String>> } -> String =
        files::with_extras(it.read(&link)?, &extras);

    ExperimentFile { link: String } -> Bytes = Bytes(ExperimentFile::write(&it.read(&link)?));
    ReadExperimentFile { bytes: Bytes } -> OpenedFile = OpenedFile::of(&bytes.0)?;
    /// What a file is meant for, by its name and its text.
    IdentifyFile { name: String, text: String } -> Saved = Saved::of(&name, &text);
    /// Begins the CSV of steps 1 to `last`.
    BeginSteps { link: String, last: u64 } -> () = it.steps = Some(StepsExport::new(it.read(&link)?, last)?);
    /// The next part of it, which may be empty; nothing after the last.
    NextSteps {} -> Option<StepsPart> = it.steps.as_mut().and_then(StepsExport::next_part);
    /// Begins an animation. `letters` is the packed font, which the page fetches only for this.
    BeginGif { link: String, wish: GifWish, letters: Bytes } -> () =
        it.gif = Some(GifExport::new(it.read(&link)?, wish, &letters.0)?);
    /// The next part of it, which may be empty; nothing after the last.
    NextGif {} -> Option<GifPart> = it.gif.as_mut().and_then(GifExport::next_part);

    /// A `Snapshot` of the live race as SVG.
    Figure { snapshot: Bytes, look: Look } -> String = Snapshot::from_bytes(&snapshot)?.svg(&look)?;
    ChartCsv { snapshot: Bytes } -> String = Snapshot::from_bytes(&snapshot)?.csv()?;
    /// The racer at `place` as a class.
    Pytorch { link: String, place: usize } -> String = files::pytorch(&it.read(&link)?.experiment, place)?;

    Npz { link: String, networks: Networks } -> Bytes = networks::npz(&it.read(&link)?, &networks)?;
    /// As SVG, beside the target: the map of the racer at place `only`, or else every racer's.
    Maps { link: String, networks: Networks, only: Option<usize>, look: Look } -> String =
        networks::maps(&it.read(&link)?.experiment, &networks, only, &look)?;
    UnitPages { widths: Vec<usize> } -> Vec<UnitPage> = networks::unit_pages(&widths);
    /// One page of the hidden units of the racer at `place`. A height of 0 is as much as they need.
    Units { link: String, networks: Networks, place: usize, page: UnitPage, look: Look } -> UnitPicture =
        networks::units(&it.read(&link)?.experiment, &networks, place, &page, look)?;
    Confusion { link: String, networks: Networks, place: usize } -> Confusion =
        networks::confusion(&it.read(&link)?.experiment, &networks, place)?;

    /// The form for one kind of study of a link's race.
    StudyFields { link: String, kind: String, values: BTreeMap<String, String> } -> Vec<StudyField> =
        study::fields(&it.read(&link)?.experiment, &kind, &values)?;
    /// `options` take the place of the link's `study.*` keys. The study is kept until it is dropped.
    PlanStudy { link: String, options: BTreeMap<String, String>, cores: usize } -> StudyPlan =
        it.read(&link).and_then(|link| it.studies.plan(link.experiment, &options, cores))?;
    DropStudy { study: StudyId } -> () = it.studies.remove(study);
    BeginStudy { study: StudyId } -> () = it.studies.get(study)?.study.begin();
    /// A job and its outcome are text that the page only passes on.
    NextJob { study: StudyId } -> Option<String> = it.studies.get(study)?.study.next_job().map(|job| json(&job));
    RunJob { link: String, job: String } -> String = study::run_job(&it.read(&link)?.experiment, &job)?;
    RecordJob { study: StudyId, job: String, outcome: String } -> () = it.studies.get(study)?.record(&job, &outcome)?;
    /// `seconds` is the time since `BeginStudy`.
    StudyProgress { study: StudyId, seconds: f64 } -> StudyProgress = it.studies.get(study)?.progress(seconds);
    Headline { study: StudyId } -> String = it.studies.get(study)?.headline();
    /// Begins the report as it is now. Pictures are slow to draw, so the page takes it in parts.
    BeginReport { study: StudyId } -> () = it.studies.get(study)?.begin_report();
    /// The blocks up to the end of the next row of pictures; none after the last.
    NextBlocks { study: StudyId, width: f64, theme: Theme } -> Vec<ScreenBlock> =
        it.studies.get(study)?.next_blocks(width, theme);
    /// Of one of the report's pictures, counted from 0.
    FigureTitle { study: StudyId, number: usize } -> String = it.studies.get(study)?.figure_title(number)?;
    StudyFigure { study: StudyId, number: usize, look: Look } -> String = it.studies.get(study)?.figure(number, &look)?;
    /// An export, by its file extension. Markdown quotes `address` as the study's link.
    StudyFile { study: StudyId, format: String, address: String } -> String =
        it.studies.get(study)?.file(&format, &address)?;
    /// The link to the race behind a seed or a cell.
    RaceLink { study: StudyId, opening: SeedOpening } -> String = it.studies.get(study)?.race_link(&opening)?;
    MapCell { study: StudyId, column: usize, row: usize } -> MapCell = it.studies.get(study)?.map_cell(column, row)?;
    Winners { study: StudyId } -> Option<Winners> = it.studies.get(study)?.winners();

    /// Reads and checks the text of a lesson file.
    ReadCourse { text: String } -> Course = Course::read(&text)?;
    /// The same, of one that may be unfinished.
    ReadDraft { text: String } -> Course = Course::read_draft(&text)?;
    WriteCourse { course: Course } -> String = course.write();
    /// As the value of `class.course`.
    PackCourse { course: Course } -> String = course.pack()?;
    UnpackCourse { packed: String } -> Course = Course::unpack(&packed)?;
    CourseLink { course: Course } -> CourseLink = CourseLink::of(&course)?;
    LessonHash { lesson: Lesson } -> String = lesson.hash();
    FirstFault { course: Course } -> Option<Fault> = course.first_fault();
    /// Of the course's own fields, a lesson's, or a part's.
    Faults { course: Course, lesson: Option<usize>, part: Option<usize> } -> Vec<Fault> = course.faults_at(lesson, part);
    RenderText { markdown: String } -> Vec<TextNode> = render(&markdown)?;
    /// The `link` of a part about a race or a study.
    PartLink { link: String } -> String = LessonPart::link_for(it.read(&link)?)?;
    RelinkPart { part: LessonPart, link: String } -> Relinked = part.relinked(it.read(&link)?)?;
    PlanPart { part: LessonPart, cores: usize } -> PartPlan = PartPlan::of(&part, cores)?;
    LacksLessonRace { link: String, part: LessonPart } -> bool = part.is_missing_from(&it.read(&link)?)?;
    /// The results of a part's race on the seed that is `later` than its link's, with the readings of `measures`.
    RunPart { part: LessonPart, later: u32, measures: Vec<String> } -> String =
        part.race_results(later, measures.iter().map(String::as_str), 1)?.to_string();
    /// `results` are those of `RunPart`, or a study's JSON.
    PartValues { numbers: BTreeMap<String, Quantity>, results: String } -> Values = Values::of(&numbers, &from_json(&results)?);
    ResultSheets { results: String } -> Vec<Sheet> = sheets(&from_json(&results)?);
    ConcludePart { part: LessonPart, seeds: Vec<Values> } -> Conclusion = part.conclude(&seeds);
    NewName { part: LessonPart, description: String } -> String = part.new_name(&description);
    RenameNumber { part: LessonPart, from: String, to: String } -> LessonPart = part.renamed(&from, &to)?;

    /// What the form for a new assignment offers on this experiment.
    AssignmentChoices { link: String } -> AssignmentChoices = AssignmentChoices::of(&it.read(&link)?.experiment)?;
    /// The link to give out, from a link with the form's `class.*` keys.
    MakeAssignment { link: String } -> String = classroom::make(&it.read(&link)?)?;
    AssignmentForm { link: String } -> AssignmentForm = AssignmentForm::of(&it.read(&link)?)?;
    ReadAssignment { link: String } -> AssignmentView = AssignmentView::of(&it.read(&link)?)?;
    /// What the checker would say of a student's link. `report` is that of the last step, if the race is there.
    Standing { link: String, report: Option<String> } -> Standing = Standing::of(it.read(&link)?, report.as_deref())?;
    StudentName { typed: String } -> String = student_name(&typed)?;
    QrCode { text: String } -> Option<String> = qr_svg(&text);

    CheckHandInSize { size: u64 } -> () = check_hand_in_size(size)?;
    /// Reads hand-ins for the assignment in `link`. The page has other workers replay the jobs.
    BeginMarks { link: String, hand_ins: String } -> MarksBegun = {
        let assignment = it.read(&link);
        it.marks.begin(assignment, &hand_ins)?
    };
    /// Takes a job's report or, if it `failed`, the reason.
    RecordMark { job: usize, outcome: String, failed: bool } -> MarksNews = it.marks.record(job, outcome, failed)?;
    MarksCsv {} -> String = it.marks.get()?.csv();
}
