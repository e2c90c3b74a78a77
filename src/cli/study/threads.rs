//! Runs a study's jobs on threads, until they are done or Ctrl-C is pressed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Instant;

use crate::cli::interrupt::on_next_ctrl_c;
use crate::study::{Job, Run, Study};
use crate::{Error, Result};
use indicatif::{ProgressBar, ProgressStyle};

const ATTEMPTS: usize = 3;
const JOBS_A_THREAD: usize = 16;
const BAR_LENGTH: f64 = 1000.0;

enum Event {
    Finished(Job, Result<Box<Run>>),
    Interrupted,
}

pub fn run(study: &mut Study, most_threads: usize) -> Result<()> {
    let (report, events) = mpsc::channel();
    let interrupt = report.clone();
    on_next_ctrl_c(move || drop(interrupt.send(Event::Interrupted)));

    let (hand_out, jobs) = mpsc::channel::<Job>();
    let (jobs, start) = (Arc::new(Mutex::new(jobs)), Instant::now());
    // The threads are never joined, so that Ctrl-C need not wait for a long run.
    let threads = study.workers(most_threads);
    for _ in 0..threads {
        let (jobs, report, experiment) = (jobs.clone(), report.clone(), study.experiment().clone());
        let work = move || {
            while let Some(job) = jobs.lock().ok().and_then(|jobs| jobs.recv().ok()) {
                let outcome = with_retries(|| job.run(&experiment, || start.elapsed().as_secs_f64()));
                report.send(Event::Finished(job, outcome.map(Box::new))).ok();
            }
        };
        thread::Builder::new()
            .spawn(work)
            .map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
    }

    let style = ProgressStyle::with_template("{wide_bar} {msg}").expect("a valid template");
    let bar = ProgressBar::new(BAR_LENGTH as u64).with_style(style);
    let mut in_hand = 0;
    while !study.is_complete() {
        // A few jobs wait for each thread, so that none idles; the rest are made when their turn comes.
        while in_hand < JOBS_A_THREAD * threads
            && let Some(job) = study.next_job()
        {
            hand_out.send(job).ok();
            in_hand += 1;
        }
        let progress = study.progress(start.elapsed().as_secs_f64());
        bar.set_position((progress.share * BAR_LENGTH) as u64);
        bar.set_message(progress.to_string());
        match events.recv() {
            Ok(Event::Finished(job, outcome)) => study.record(job, *outcome?),
            Ok(Event::Interrupted) | Err(_) => break,
        }
        in_hand -= 1;
    }
    bar.finish_and_clear();
    Ok(())
}

/// Runs a job again if it panics.
fn with_retries<T>(job: impl Fn() -> Result<T>) -> Result<T> {
    let survived = (0..ATTEMPTS).find_map(|_| catch_unwind(AssertUnwindSafe(&job)).ok());
    survived.unwrap_or_else(|| {
        Err(Error::new(format!("a run crashed {ATTEMPTS} times, so the study was stopped")))
    })
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    #[test]
    fn a_crashed_job_is_run_again_but_not_for_ever() {
        let crashing = |crashes: usize| {
            let calls = Cell::new(0);
            with_retries(|| {
                if calls.replace(calls.get() + 1) < crashes { panic!("a crash") } else { Ok(calls.get()) }
            })
        };
        assert_eq!(crashing(2), Ok(3));
        assert!(crashing(3).unwrap_err().message.contains("crashed 3 times"));
    }
}
