//! Giving a part another experiment. Its numbers name racers by their places, so each has to follow its own.

use std::collections::BTreeMap;

use serde::Serialize;

use super::model::LessonPart;
use super::quantity::{Measured, Quantity};
use crate::experiment::{Entry, Link};
use crate::study::{Kind, OPTIONS, Options};
use crate::{Result, refuse};

/// The lists in a study's results that have an item for each racer.
const RACER_LISTS: [&str; 4] = ["racers", "best", "curves", "searches"];
/// The other lists that options lay out, each with those options.
const LAID_OUT: [(&str, &[&str]); 3] = [
    ("trials", &["param", "grid", "over", "rows"]),
    ("rows", &["against", "rows"]),
    ("workloads", &["workloads"]),
];

/// A part with another experiment.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Relinked {
    pub part: LessonPart,
    /// Sentences that say which numbers were removed, and why. Whatever uses one has a fault until it is mended.
    pub losses: Vec<String>,
}

impl LessonPart {
    /// About the race or study at `link`, without the numbers that would mean something else there.
    pub(crate) fn relinked(mut self, link: Link) -> Result<Relinked> {
        let (old, new) = (self.link().and_then(Layout::of).ok(), Layout::of(link.clone())?);
        self.link = Self::link_for(link)?;
        if new.study.is_some() {
            self.seeds = 1;
        }
        let mut lost = BTreeMap::<String, Vec<String>>::new();
        for (name, quantity) in std::mem::take(&mut self.numbers) {
            let moved = old.as_ref().map(|old| Change { old, new: &new }.quantity(quantity));
            match moved.unwrap_or_else(|| refuse!("the old link could not be read")) {
                Ok(quantity) => drop(self.numbers.insert(name, quantity)),
                Err(reason) => lost.entry(reason.message).or_default().push(name),
            }
        }
        let sentence = |(reason, names): (String, Vec<String>)| {
            let noun = if names.len() == 1 { "number" } else { "numbers" };
            format!("It has lost the {noun} {}, since {reason}.", names.join(", "))
        };
        Ok(Relinked { part: self, losses: lost.into_iter().map(sentence).collect() })
    }
}

/// What decides the place of each number in the results.
struct Layout {
    racers: Vec<Entry>,
    labels: Vec<String>,
    study: Option<Options>,
}

impl Layout {
    fn of(link: Link) -> Result<Self> {
        let study = link.extra("study.kind").map(|_| Options::from_link(&link, None)).transpose()?;
        Ok(Self { labels: link.experiment.racer_labels(), racers: link.experiment.racers, study })
    }

    fn kind(&self) -> Option<Kind> {
        self.study.as_ref().map(|options| options.kind)
    }

    fn option(&self, key: &str) -> Option<&str> {
        let has_it =
            |options: &&Options| OPTIONS.iter().any(|it| it.key == key && it.kinds.contains(&options.kind));
        self.study.as_ref().filter(has_it).map(|options| options.text(key))
    }

    /// The place of the one racer that a heat map is for.
    fn mapped_racer(&self) -> Option<usize> {
        self.option("racer")?.parse::<usize>().ok()?.checked_sub(1)
    }

    /// In the order of a comparison's `pairs`.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        let count = self.racers.len();
        (0..count).flat_map(move |first| (first + 1..count).map(move |second| (first, second)))
    }
}

struct Change<'a> {
    old: &'a Layout,
    new: &'a Layout,
}

impl Change<'_> {
    /// Refuses with the reason that the new results do not have this number.
    fn quantity(&self, quantity: Quantity) -> Result<Quantity> {
        if self.old.kind() != self.new.kind() {
            refuse!("this is another kind of experiment");
        }
        if let Some(place) = self.old.mapped_racer()
            && Some(self.racer(place)?) != self.new.mapped_racer()
        {
            refuse!("the heat map is for another racer");
        }
        Ok(match quantity {
            Quantity::Pointer(path) => Quantity::Pointer(self.pointer(&path)?),
            Quantity::Is { path, is } => Quantity::Is { path: self.pointer(&path)?, is },
            Quantity::Measured(it) => {
                Quantity::Measured(Measured { racer: self.racer(it.racer.wrapping_sub(1))? + 1, ..it })
            }
        })
    }

    fn pointer(&self, path: &str) -> Result<String> {
        let keys: Vec<&str> = path.split('/').collect();
        let mut moved = keys[0].to_owned();
        for (list, key) in keys.iter().zip(&keys[1..]) {
            moved += &match key.parse() {
                Ok(place) => format!("/{}", self.item(list, place)?),
                Err(_) => format!("/{key}"),
            };
        }
        Ok(moved)
    }

    /// The new place of an item in one of the results' lists.
    fn item(&self, list: &str, place: usize) -> Result<usize> {
        let Self { old, new } = self;
        let mut options = LAID_OUT.iter().filter(|it| it.0 == list).flat_map(|it| it.1);
        if let Some(key) = options.find(|key| old.option(key) != new.option(key)) {
            refuse!("the study’s `{key}` has changed");
        }
        match (list, old.kind()) {
            // These studies bring their own racers.
            (_, Some(Kind::Paper | Kind::Beyond)) => Ok(place),
            ("runs", None) => self.racer(place),
            ("runs", _) if (&old.racers, &old.study) != (&new.racers, &new.study) => {
                refuse!("the study has other runs")
            }
            ("pairs", _) => self.pair(place),
            _ if RACER_LISTS.contains(&list) => self.racer(place),
            _ => Ok(place),
        }
    }

    fn pair(&self, place: usize) -> Result<usize> {
        let Some((first, second)) = self.old.pairs().nth(place) else { refuse!("there was no such pair") };
        let pair = (self.racer(first)?, self.racer(second)?);
        // A pair's numbers are its first racer's against its second's, and no pointer turns them round.
        let Some(place) = self.new.pairs().position(|it| it == pair) else {
            refuse!("{} now comes after {}", self.old.labels[first], self.old.labels[second])
        };
        Ok(place)
    }

    fn racer(&self, place: usize) -> Result<usize> {
        let Some(label) = self.old.labels.get(place) else { refuse!("there was no such racer") };
        let Some(place) = new_places(&self.old.racers, &self.new.racers)[place] else {
            refuse!("{label} is no longer among the racers")
        };
        Ok(place)
    }
}

/// Where each old racer is among the new. One whose settings were edited is known by its optimizer, and by its turn
/// among the racers of that optimizer. If their count has changed, there is no telling which it is.
fn new_places(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let mut places = vec![None; old.len()];
    for (place, racer) in old.iter().enumerate() {
        places[place] = (0..new.len()).find(|&it| new[it] == *racer && !places.contains(&Some(it)));
    }
    for (place, racer) in old.iter().enumerate() {
        let namesakes = |all: &[Entry]| -> Vec<usize> {
            (0..all.len()).filter(|&it| all[it].optimizer.title() == racer.optimizer.title()).collect()
        };
        let (before, after) = (namesakes(old), namesakes(new));
        if places[place].is_none() && before.len() == after.len() {
            let in_turn = before.iter().position(|&it| it == place).map(|turn| after[turn]);
            places[place] = in_turn.filter(|&it| !places.contains(&Some(it)));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::classroom::lesson::offers::sheets;
    use crate::report;
    use crate::study::Study;

    fn relinked(old: &str, new: &str, numbers: Value) -> Relinked {
        let numbers = serde_json::from_value(numbers).unwrap();
        let part = LessonPart { link: old.into(), seeds: 3, numbers, ..LessonPart::default() };
        part.relinked(Link::parse(new).unwrap()).unwrap()
    }

    #[test]
    fn a_racer_is_followed_only_where_there_is_no_doubt() {
        let racers = |list: &str| {
            Link::parse(&format!("opt={}", list.replace(' ', "&opt="))).unwrap().experiment.racers
        };
        for (old, new, expected) in [
            ("sgd adam", "rmsprop adam sgd", [Some(2), Some(1)]),
            ("sgd adam", "adam:lr=1 sgd:lr=2", [Some(1), Some(0)]),
            ("sgd adam", "rmsprop adam", [None, Some(1)]),
            ("sgd sgd", "adam sgd sgd", [Some(1), Some(2)]),
            ("sgd:lr=1 sgd:lr=2", "sgd:lr=2 sgd:lr=1", [Some(1), Some(0)]),
            ("sgd:lr=1 sgd:lr=2", "adam sgd:lr=3 sgd:lr=4", [Some(1), Some(2)]),
            ("sgd:lr=1 sgd:lr=2", "sgd:lr=2", [None, Some(0)]),
            ("sgd:lr=1 sgd:lr=2", "sgd:lr=2 sgd:lr=4", [None, Some(0)]),
            ("sgd:lr=1 sgd:lr=2", "sgd:lr=3", [None, None]),
        ] {
            assert_eq!(new_places(&racers(old), &racers(new)), expected, "{old} to {new}");
        }
    }

    #[test]
    fn every_kind_of_number_follows_its_racer_or_is_named_as_lost() {
        let numbers = |place: usize| {
            json!({
                "a": format!("/runs/{place}/score"), "b": { "path": format!("/runs/{place}/outcome"), "is": "diverged" },
                "c": { "racer": place + 1, "measure": "cost" },
            })
        };
        let Relinked { part, losses } = relinked("opt=sgd", "opt=adam&opt=sgd", numbers(0));
        assert_eq!((json!(part.numbers), part.seeds, losses.len()), (numbers(1), 3, 0));
        for (old, new, seeds, reason) in [
            ("opt=sgd", "opt=adam", 3, "SGD is no longer among the racers"),
            ("opt=sdg", "opt=sgd", 3, "the old link could not be read"),
            ("opt=sgd", "opt=sgd&study.kind=compare", 1, "this is another kind of experiment"),
        ] {
            let Relinked { part, losses } = relinked(old, new, numbers(0));
            assert_eq!((part.numbers.len(), part.seeds), (0, seeds));
            assert_eq!(losses, [format!("It has lost the numbers a, b, c, since {reason}.")]);
        }
    }

    /// What the editor calls each number that a study offers, by its quantity as JSON.
    fn offered(link: &str) -> BTreeMap<String, String> {
        let mut study = Study::from_link(Link::parse(link).unwrap()).unwrap();
        while let Some(job) = study.next_job() {
            let run = job.run(study.experiment(), || 0.0).unwrap();
            study.record(job, run);
        }
        let sheets = sheets(&serde_json::from_str(&report::json(&study)).unwrap());
        let offers = sheets.into_iter().flat_map(|sheet| sheet.rows).flat_map(|row| row.1).flatten();
        offers.map(|offer| (json!(offer.quantity).to_string(), offer.label)).collect()
    }

    #[test]
    fn a_studys_numbers_keep_their_meaning() {
        for (kind, change) in [
            ("compare", ""),
            ("sweep&study.grid=0.1,1&study.refine=no&study.tuning-seeds=1", ""),
            ("sweep&study.param=all&study.trials=8&study.tuning-seeds=1", ""),
            ("over&study.rows=2,4", ""),
            ("map&study.against=batch&study.rows=4,8&study.grid=0.1,1&study.refine=no", "&study.racer=3"),
            ("suite&study.workloads=noisy&study.trials=3", ""),
        ] {
            let study = format!("problem=circle&hidden=2&steps=5&study.seeds=2&study.kind={kind}");
            let old = format!("{study}&opt=sgd&opt=adam&opt=magrad&opt=adagrad");
            let new = format!("{study}&opt=rmsprop&opt=adam&opt=sgd&opt=magrad{change}");
            let (before, after) = (offered(&old), offered(&new));
            let numbers = before.keys().map(|it| (it.clone(), serde_json::from_str::<Value>(it).unwrap()));
            let kept = relinked(&old, &new, numbers.collect()).part.numbers;
            for (name, label) in &before {
                let is_lost = label.contains("AdaGrad") || label.contains("SGD against Adam");
                assert_eq!(kept.contains_key(name), !is_lost, "{kind}: {label}");
                let now = kept.get(name).and_then(|quantity| after.get(&json!(quantity).to_string()));
                assert!(now.is_none_or(|now| now == label), "{kind}: {label} became {now:?}");
            }
        }
        for (kind, change, path) in [
            ("over", "study.rows=4,8", "/curves/0/trials/1/score/median"),
            ("map", "study.racer=2", "/power_law/exponent"),
            ("suite", "study.workloads=deep", "/workloads/0/racers/0/rank"),
            ("compare", "study.seeds=3", "/runs/4/score"),
        ] {
            let old = format!("opt=sgd&opt=adam&study.kind={kind}");
            assert_eq!(
                relinked(&old, &format!("{old}&{change}"), json!({ "x": path })).losses.len(),
                1,
                "{kind}"
            );
        }
    }
}
