//! The steps of a run at which it is tested and measured.

/// At which steps a measure is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::race) enum Pace {
    /// Every early step, then fewer and fewer, and the last: at most about 800 in all.
    Often,
    /// With the test curve, for a measure that takes longer than a step: see [`is_test_step`].
    WithTests,
    /// At step 0 alone.
    AtStart,
}

impl Pace {
    /// The first step after `step` at which it is taken. Every pace begins with step 0.
    pub fn after(self, step: u64, total_steps: u64) -> Option<u64> {
        let (in_a_doubling, in_the_run) = match self {
            Self::Often => (16, 400),
            Self::WithTests => (8, 100),
            Self::AtStart => return None,
        };
        if step >= total_steps {
            return None;
        }
        // The interval holds up to the next power of two, and may be longer beyond it.
        let holds_until = (step + 1).next_power_of_two();
        let interval = (holds_until / 2 / in_a_doubling).clamp(1, total_steps.div_ceil(in_the_run));
        let next = (step + 1).next_multiple_of(interval).min(total_steps);
        if next <= holds_until { Some(next) } else { self.after(holds_until, total_steps) }
    }
}

/// Whether a run is tested at `step`: at each of the first 16, then eight times a doubling until that is every 1% of
/// the run, and at the last. Tests are dense early on because a fast learner may be at its best there.
pub fn is_test_step(step: u64, total_steps: u64) -> bool {
    step == 0 || Pace::WithTests.after(step - 1, total_steps) == Some(step)
}

/// Every step that [`is_test_step`], from 0.
pub(crate) fn test_steps(total_steps: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0), move |&step| Pace::WithTests.after(step, total_steps))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_steps_are_the_multiples_of_an_interval_that_doubles_up_to_a_hundredth_of_the_run() {
        for total in (1..300).chain([1000, 4097, 12_345, 100_000_u64]) {
            let interval = |step: u64| (step.next_power_of_two() / 16).clamp(1, total.div_ceil(100));
            let is_due = |step: u64| step == total || step.is_multiple_of(interval(step));
            assert!(test_steps(total).eq((0..=total).filter(|&step| is_due(step))), "{total}");
            assert!((0..=total).all(|step| is_test_step(step, total) == is_due(step)), "{total}");
        }
    }
}
