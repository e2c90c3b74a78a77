//! Whether a tuned racer may owe its win to where its trials fell.
//!
//! More seeds cannot tell, since they run the same settings again. So several of the winner's trials must be ahead of
//! each rival's best.

use crate::race::Judge;

/// A short search has few good trials at all, so it needs only one ahead in this many.
const TRIALS_FOR_EACH_AHEAD: usize = 5;

/// One racer's search, of either kind.
pub(super) struct Tried<'a> {
    pub racer: usize,
    pub name: &'a str,
    /// Each trial's median on the tuning seeds; nothing for one that usually went wrong.
    pub scores: Vec<Option<f64>>,
}

impl Tried<'_> {
    fn badnesses(&self, judge: &Judge) -> impl Iterator<Item = f64> {
        self.scores.iter().flatten().map(|&score| judge.metric.badness(score))
    }
}

/// Why `winner` cannot be named, unless `wanted` of its trials are ahead of each rival's best.
pub(super) fn luck_in_trials(
    searches: &[Tried],
    winner: usize,
    wanted: usize,
    judge: &Judge,
) -> Option<String> {
    let own = searches.iter().find(|search| search.racer == winner)?;
    let ahead_of = |rival: &Tried| {
        let best = rival.badnesses(judge).fold(f64::INFINITY, f64::min);
        own.badnesses(judge).filter(|&badness| badness < best).count()
    };
    let rival = searches.iter().filter(|search| search.racer != winner).min_by_key(|it| ahead_of(it))?;
    let trials = own.scores.len();
    let (ahead, needed) = (ahead_of(rival), wanted.min(trials.div_ceil(TRIALS_FOR_EACH_AHEAD)));
    (ahead < needed).then(|| {
        let (name, rival, label) = (own.name, rival.name, judge.label());
        format!(
            "It is too close to call between {name} and {rival}: by {label}, the settings chosen for {name} do \
             better, but another search could reverse that. It is ahead of the best trial of {rival} in {ahead} of its \
             {trials} trials, and a winner needs {needed}."
        )
    })
}
