//! `magrad lesson`: runs lessons, and checks their claims.

use std::path::Path;
use std::thread;

use crate::Result;
use crate::classroom::{Conclusion, Course, LessonPart, MAX_LESSON_BYTES, Saved, Values, Work};
use crate::experiment::Link;
use crate::export::terminal::printable;

use crate::cli::cores::{Threads, cores};
use crate::cli::interrupt::on_next_ctrl_c;
use crate::cli::io::{input_name, read_text};
use crate::cli::output::print;
use crate::cli::study::{INTERRUPTED, ask_first, threads};

/// The exit code when a claim is false.
const NOT_BORNE_OUT: i32 = 1;

#[derive(clap::Args)]
pub struct Lessons {
    /// The file of a lesson or a course, the link that carries one, or a file of that link
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<String>,

    #[command(flatten)]
    threads: Threads,

    /// Start a long part without asking
    #[arg(long, short)]
    yes: bool,
}

impl Lessons {
    pub fn run(self) -> Result<()> {
        let courses: Vec<Course> = self.sources.iter().map(|source| read(source)).collect::<Result<_>>()?;
        let (mut parts, mut failed) = (0, 0);
        for lesson in courses.iter().flat_map(|course| &course.lessons) {
            for (number, part) in (1..).zip(&lesson.parts) {
                print(&printable(&format!("{}, part {number}: {}", lesson.title, part.question)))?;
                let conclusion = part.conclude(&self.values(part)?);
                print(
                    &lines(part, &conclusion)
                        .iter()
                        .map(|it| format!("  {}\n", printable(it)))
                        .collect::<String>(),
                )?;
                parts += 1;
                failed += usize::from(!conclusion.holds);
            }
        }
        if failed > 0 {
            print(&format!("Not borne out: {failed} of {parts} parts."))?;
            std::process::exit(NOT_BORNE_OUT);
        }
        print("Every claim holds.")
    }

    fn values(&self, part: &LessonPart) -> Result<Vec<Values>> {
        let threads = self.threads.count();
        let estimate = part.estimate(threads.min(cores()))?;
        if estimate.is_long() && !self.yes {
            ask_first(estimate)?;
        }
        let Work::Study(mut study) = Work::of(part.link()?)? else { return race_values(part, threads) };
        threads::run(&mut study, threads)?;
        if !study.is_complete() {
            std::process::exit(INTERRUPTED);
        }
        // The study's own answer to Ctrl-C would swallow the next one.
        on_next_ctrl_c(|| std::process::exit(INTERRUPTED));
        Ok(vec![part.study_values(&study)])
    }
}

fn read(source: &str) -> Result<Course> {
    if source.contains("class.") && !Path::new(source).exists() {
        return Course::from_link(&Link::parse(source)?);
    }
    // A file in UTF-16 takes twice the bytes.
    let text = read_text(Path::new(source), 2 * MAX_LESSON_BYTES as u64)?;
    let course = match Saved::of(source, &text) {
        Saved::Link(link) => Link::parse(&link).and_then(|link| Course::from_link(&link)),
        Saved::Lesson | Saved::Other => Course::read(&text),
    };
    course.map_err(|error| error.within(&input_name(Path::new(source))))
}

/// Shares the seeds among the threads, and gives any that are left over to the racers.
fn race_values(part: &LessonPart, threads: usize) -> Result<Vec<Values>> {
    let seeds: Vec<u32> = (0..part.seeds).collect();
    let run = |&later: &u32| part.race_values(later, threads.div_ceil(seeds.len()));
    thread::scope(|scope| {
        let shares = seeds.chunks(seeds.len().div_ceil(threads));
        let running: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().map(run).collect::<Vec<_>>())).collect();
        running.into_iter().flat_map(|thread| thread.join().expect("a race does not panic")).collect()
    })
}

fn lines(part: &LessonPart, conclusion: &Conclusion) -> Vec<String> {
    let missing = conclusion.missing.iter().map(|(name, reason)| format!("MISSING  {name}: {reason}"));
    let claims = conclusion.claims.iter().map(|it| {
        format!("{}    {}    [{}]", if it.holds { "holds" } else { "FALSE" }, it.claim, it.evidence)
    });
    let mut lines: Vec<String> = missing.chain(claims).collect();
    if conclusion.holds {
        lines.push(format!("Answer: {}", part.choices[part.answer - 1]));
        lines.extend(conclusion.plain_explanation().lines().map(String::from));
    } else {
        lines.push("These results do not bear out the answer or the explanation.".into());
    }
    lines
}
