//! Lets a long job pause, while its code still reads from top to bottom.

use std::ops::Range;

/// Lists are cut at multiples of this, which suits the matrix kernels.
const GRAIN: usize = 4;

/// A job runs from its top on every turn, and asks before each piece of its work. It is refused the pieces that
/// an earlier turn did, and those after this turn's allowance is spent. Work is counted in multiply-adds.
///
/// Asking is what numbers the pieces, so every turn must ask for the same ones in the same order.
///
/// ```
/// let (mut pieces, mut turns) = (magrad::kernels::Pieces::default(), Vec::new());
/// while turns.is_empty() || pieces.is_paused() {
///     pieces.begin_turn(8);
///     turns.push((pieces.share(10, 1), pieces.takes(1)));
/// }
/// assert_eq!(turns, [(0..8, false), (8..10, true)]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Pieces {
    done: usize,
    asked: usize,
    allowance: u64,
    spent: u64,
}

impl Pieces {
    /// For a job that runs in one turn.
    #[inline(always)]
    pub fn unlimited() -> Self {
        Self { allowance: u64::MAX, ..Self::default() }
    }

    /// Goes on with a paused job, or else starts a new one.
    #[inline(always)]
    pub fn begin_turn(&mut self, allowance: u64) {
        *self = Self { done: if self.is_paused() { self.done } else { 0 }, asked: 0, allowance, spent: 0 };
    }

    /// Which of `len` items to do now, when each takes `work`.
    #[inline(always)]
    pub fn share(&mut self, len: usize, work: usize) -> Range<usize> {
        let spent = self.spent + len as u64 * work as u64;
        if self.done != self.asked || spent >= self.allowance {
            return self.part_of(len, work as u64);
        }
        (self.done, self.asked, self.spent) = (self.done + len, self.asked + len, spent);
        0..len
    }

    #[cold]
    fn part_of(&mut self, len: usize, work: u64) -> Range<usize> {
        let start = self.done.saturating_sub(self.asked).min(len);
        let affordable = self.allowance.saturating_sub(self.spent).div_ceil(work.max(1)).min(len as u64);
        let count = (affordable as usize).next_multiple_of(GRAIN).min(len - start);
        (self.done, self.asked) = (self.done + count, self.asked + len);
        self.spent += count as u64 * work.max(1);
        start..start + count
    }

    /// Whether to do a piece that cannot be cut now.
    #[inline(always)]
    pub fn takes(&mut self, work: usize) -> bool {
        !self.share(1, work).is_empty()
    }

    /// Whether this turn has left a piece for later.
    #[inline(always)]
    pub fn is_paused(&self) -> bool {
        self.done < self.asked
    }

    /// The work of this turn so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }
}
