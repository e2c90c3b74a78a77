//! `magrad check`: a class's hand-ins, replayed and held to their assignment.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::Result;
use crate::classroom::{Assignment, MAX_HAND_IN_BYTES, Marking};
use crate::export::terminal::table;

use crate::cli::cores::Threads;
use crate::cli::io::{progress_bar, read_text};
use crate::cli::output::{all_written, check_outputs, print, print_json, write_text};
use crate::cli::source::Source;

#[derive(clap::Args)]
#[command(mut_arg("link", |link| link.required(true).value_name("ASSIGNMENT")))]
pub struct Check {
    /// Any text with the class's links in it: a list, a CSV file, mails or a chat
    hand_ins: PathBuf,

    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Print the table as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    assignment: Source,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let assignment = self.assignment.link().and_then(|link| Assignment::from_lecturers_link(&link));
        let assignment = assignment.map_err(|error| error.within("the assignment"))?;
        let mut marking = Marking::new(assignment, &read_text(&self.hand_ins, MAX_HAND_IN_BYTES)?)?;
        check_outputs(&[&self.csv], &[self.assignment.inputs(), vec![&self.hand_ins]].concat())?;
        replay_all(&mut marking, self.threads.count());
        all_written([write_text(&self.csv, || marking.csv()), self.print(&marking)])
    }

    fn print(&self, marking: &Marking) -> Result<()> {
        if self.json {
            return print_json(&serde_json::json!({
                "score": marking.score_key(),
                "goal": marking.assignment().goal.map(|goal| goal.to_string()),
                "hand_ins": marking.rows(),
                "passed_over": marking.passed_over(),
            }));
        }
        let rows = marking.rows().iter().map(|row| marking.cells(row));
        let rows: Vec<_> = [marking.header()].into_iter().chain(rows).map(Vec::from).collect();
        let closing = [marking.passed_over(), marking.standard(), marking.summary()].join("\n");
        print(&format!("{}\n\n{}", table(&rows), closing.trim_start()))
    }
}

fn replay_all(marking: &mut Marking, threads: usize) {
    let (assignment, jobs) = (&marking.assignment().clone(), &marking.jobs().to_vec());
    let (next, bar) = (&AtomicUsize::new(0), progress_bar(jobs.len() as u64, "hand-ins"));
    let (report, outcomes) = mpsc::channel();
    thread::scope(|scope| {
        for report in vec![report; threads.min(jobs.len())] {
            scope.spawn(move || {
                let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                turns.map_while(|job| report.send((job, assignment.replay(jobs.get(job)?))).ok()).count()
            });
        }
        for (job, outcome) in bar.wrap_iter(outcomes.into_iter()) {
            marking.record(job, outcome);
        }
    });
    bar.finish_and_clear();
}
