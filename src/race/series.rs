//! The one container for whatever is recorded along a run.

/// Items in order of step. Each is written on a schedule that has a bounded number of steps, however long the run.
pub(super) struct Series<T> {
    steps: Vec<u64>,
    items: Vec<T>,
}

impl<T> Default for Series<T> {
    fn default() -> Self {
        Self { steps: Vec::new(), items: Vec::new() }
    }
}

impl<T> Series<T> {
    /// Keeps an item only if it comes after all the others. A replay passes steps that the series has already.
    pub fn push(&mut self, step: u64, item: T) {
        if self.steps.last().is_none_or(|&last| last < step) {
            self.steps.push(step);
            self.items.push(item);
        }
    }

    /// The items up to and including `step`.
    pub fn until(&self, step: u64) -> &[T] {
        &self.items[..self.steps.partition_point(|&at| at <= step)]
    }

    pub fn forget_after(&mut self, step: u64) {
        let kept = self.until(step).len();
        self.steps.truncate(kept);
        self.items.truncate(kept);
    }
}
