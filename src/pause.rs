//! Lets long work pause, so that a huge training step never holds up a frame.
//!
//! The work is an `async fn` that says what each piece of it costs, with [`spend`] or [`in_parts`]. A race gives
//! it one turn at a time, and it pauses once the turn's allowance is spent. There are no threads and no executor,
//! and pausing never changes a result. Work is counted in multiply-adds: 20 million take about a millisecond.

use std::cell::Cell;
use std::future::poll_fn;
use std::ops::Range;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};

/// The allowance for one turn. A step that takes less never pauses.
pub(crate) const TURN: u64 = 2_000_000;
/// Roughly the time that one pass over a large list takes for each value.
pub(crate) const PASS_WORK: usize = 8;

/// Work that can pause, boxed so that it can be stored or returned through a `dyn` trait.
pub type Task<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

thread_local! {
    /// What is left of the allowance of the turn that this thread is in.
    static LEFT: Cell<i64> = const { Cell::new(i64::MAX) };
}

/// Calls `part` on consecutive ranges that cover `0..len`, where each item takes `work`. It may pause before each.
pub fn in_parts(len: usize, work: usize, mut part: impl FnMut(Range<usize>)) -> impl Future<Output = ()> {
    let (work, mut done) = (work as u64, 0);
    poll_fn(move |_| {
        while LEFT.get() > 0 {
            let mut count = len - done;
            if count as u64 * work > TURN {
                // The matrix kernels take four rows at a time.
                count = count.min((TURN.div_ceil(work) as usize).next_multiple_of(4));
            }
            LEFT.set(LEFT.get() - (count as u64 * work) as i64);
            part(done..done + count);
            done += count;
            if done == len {
                return Poll::Ready(());
            }
        }
        Poll::Pending
    })
}

/// Counts `work` that is about to be done in one piece. It may pause first.
pub fn spend(work: usize) -> impl Future<Output = ()> {
    in_parts(1, work, |_| ())
}

/// Counts `work` that plain code has done. Any pause comes at the next [`spend`] or [`in_parts`].
pub(crate) fn count(work: usize) {
    LEFT.set(LEFT.get() - work as i64);
}

/// Runs `work` to its end without pausing.
#[inline]
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    match poll_within(i64::MAX, pin!(work)).0 {
        Poll::Ready(result) => result,
        Poll::Pending => panic!("a step may wait only for its objective, `spend` and `in_parts`"),
    }
}

/// Runs `work` for one turn. Gives its result if it finished, and what it spent.
pub(crate) fn take_turn<T>(work: &mut Task<T>) -> (Poll<T>, u64) {
    poll_within(TURN as i64, work.as_mut())
}

#[inline]
fn poll_within<T>(allowance: i64, work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> (Poll<T>, u64) {
    let outer = LEFT.replace(allowance);
    let result = work.poll(&mut Context::from_waker(Waker::noop()));
    let spent = allowance - LEFT.get();
    // Work that is finished in the middle of another's turn counts against that turn.
    LEFT.set(outer - spent);
    (result, spent as u64)
}

/// A list of `len` zeros. Writing tens of millions of them takes longer than a frame.
pub(crate) async fn zeros(len: usize) -> Vec<f32> {
    filled(len, 0.0).await
}

/// The same for any value.
pub(crate) async fn filled(len: usize, value: f32) -> Vec<f32> {
    let mut values = Vec::with_capacity(len);
    in_parts(len, 4 * PASS_WORK, |part| values.resize(part.end, value)).await;
    values
}
