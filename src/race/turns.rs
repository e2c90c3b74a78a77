//! Gives racers turns at their work, on one thread or on several. Racers share no state, so the order changes nothing.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{slice, thread};

use super::Racer;
use crate::problem::Workspace;

/// Moves `racers` towards `target` until about `budget` multiply-adds are spent. True when all have arrived.
pub(super) fn take(
    racers: &mut [Racer],
    target: u64,
    budget: u64,
    workspace: &mut Option<Box<Workspace>>,
) -> bool {
    let mut spent = 0_u64;
    // The racer furthest behind goes next, so that racers in step share a small batch.
    while let Some(racer) =
        racers.iter_mut().filter(|racer| racer.has_work(target)).min_by_key(|racer| racer.step())
    {
        if spent > budget {
            return false;
        }
        spent = spent
            .saturating_add(racer.in_workspace(workspace, |racer, workspace| racer.work(target, workspace)));
    }
    true
}

/// The same, with a budget for each racer. Whichever thread is free takes the next one.
pub(super) fn take_on_threads(threads: usize, racers: &mut [Racer], target: u64, budget: u64) -> bool {
    let (threads, waiting, have_arrived) =
        (threads.min(racers.len()), Mutex::new(racers.iter_mut()), AtomicBool::new(true));
    let next = || waiting.lock().ok()?.next();
    let work = || {
        let mut workspace = None;
        while let Some(racer) = next() {
            have_arrived
                .fetch_and(take(slice::from_mut(racer), target, budget, &mut workspace), Ordering::Relaxed);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            scope.spawn(work);
        }
        work();
    });
    have_arrived.into_inner()
}

/// Whether several racers have so much to do that starting threads for them takes little of the time.
pub(super) fn are_worth_threads(racers: &[Racer], target: u64) -> bool {
    const ENOUGH_WORK: u64 = 10_000_000;
    let is_busy = |racer: &&Racer| {
        racer.has_work(target)
            && target.saturating_sub(racer.step()).saturating_mul(racer.step_work()) > ENOUGH_WORK
    };
    racers.iter().filter(is_busy).count() > 1
}
