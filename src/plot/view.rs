//! A link's `view.*` keys, which change what is shown and never a result.

use super::measure::{Lines, measure_chart};
use super::race::{Costs, ratio_chart};
use super::{Along, Chart, Palette, Timeline};
use crate::experiment::{Link, MAX_RACERS};
use crate::number::{self, excerpt};
use crate::race::{MEASURES, Measure, Metric, Race, Through};
use crate::{Result, refuse, study, suggestion};

/// The charts' options: each key, with its values and their titles. The first value is the default.
pub const CHART_OPTIONS: [(&str, &[(&str, &str)]); 5] = [
    (
        "view.x",
        &[
            ("steps", "By steps"),
            ("gradients", "By gradient evaluations"),
            ("seconds", "By seconds on this device"),
            ("examples", "By examples seen"),
        ],
    ),
    (
        "view.cost",
        &[("train", "Training cost"), ("test", "Test cost"), ("both", "Training against test cost")],
    ),
    ("view.scale", &[("auto", "Automatic scale"), ("linear", "Linear scale"), ("log", "Logarithmic scale")]),
    ("view.xscale", &[("linear", "Steps evenly spaced"), ("log", "Steps on a log axis")]),
    ("view.by", &[("racer", "Each racer"), ("layer", "One racer, by layer"), ("depth", "Against depth")]),
];

/// Lists the racers' colours, from 1, when they are not in order.
pub const COLOURS_KEY: &str = "view.colours";

pub const ZOOM_KEY: &str = "view.zoom";

pub const SELECTED_KEY: &str = "view.racer";

/// The other keys that are read here.
const TYPED_OPTIONS: [&str; 5] = ["view.pair", Measure::KEY, ZOOM_KEY, "view.target", "view.pause"];

/// What the second chart has a line for, if its measure has layers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Breakdown {
    #[default]
    Racer,
    Layer,
    Depth,
}

/// The keys for the page around the race, with their values. With any other value the race still opens.
const PAGE_OPTIONS: [(&str, &[&str]); 5] = [
    ("view.cards", &["maps", "confusion"]),
    ("view.tab", &["race", "compare", "paper", "lessons", "about"]),
    ("view.theme", &["light", "dark"]),
    ("view.large", &["0", "1"]),
    ("view.embed", &["0", "1"]),
];

/// The keys that list racers by their places, from 1, each with the most that it takes.
const RACER_OPTIONS: [(&str, usize); 3] = [("view.weights", 2), ("view.enlarged", 1), (SELECTED_KEY, 1)];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ViewOptions {
    pub timeline: Timeline,
    /// The second chart's measure, unless it is r.
    pub measure: Option<Measure>,
    pub breakdown: Breakdown,
    pub target: Option<f64>,
    /// The target, if play pauses when a racer reaches it.
    pub pause_at: Option<f64>,
    pub costs: Costs,
    pub log: Option<bool>,
    /// The two input columns of the maps, from 0.
    pub plane: Option<[usize; 2]>,
    /// Whether a table of classes has maps or confusion matrices. Without it, whichever suits the table.
    pub maps: Option<bool>,
    /// The plane of weights that the network's own landscape is drawn on, if it is shown.
    pub weights: Option<Through>,
    /// The place of the racer whose map is enlarged.
    pub enlarged: Option<usize>,
    /// The place of the racer whose r or layers are charted, and whose trail is on top.
    pub selected: usize,
    /// Without it, the system's choice.
    pub dark: Option<bool>,
    pub large: bool,
}

impl ViewOptions {
    pub fn of(link: &Link) -> Result<Self> {
        let [along, costs, scale, x_scale, breakdown] = CHART_OPTIONS.map(|(key, choices)| {
            place_among(link, key, &Vec::from_iter(choices.iter().map(|choice| choice.0)))
        });
        let along =
            [Along::Steps, Along::Gradients, Along::Seconds(Vec::new()), Along::Examples][along?].clone();
        let target = link
            .extra("view.target")
            .map(number::parse)
            .transpose()
            .map_err(|it| it.within("view.target"))?;
        let pauses = place_among(link, "view.pause", &["0", "1"])? == 1;
        let column = |text: &str| text.parse::<usize>().ok()?.checked_sub(1);
        let columns = |text: &str| text.split_once(',').and_then(|(x, y)| Some([column(x)?, column(y)?]));
        let plane = match link.extra("view.pair").map(columns) {
            Some(None) => refuse!("view.pair: it takes two column numbers from 1, as in 1,3"),
            plane => plane.flatten(),
        };
        let [weights, enlarged, selected] = RACER_OPTIONS.map(|option| racers_in(link, option));
        Ok(Self {
            enlarged: enlarged?.first().copied(),
            selected: selected?.first().copied().unwrap_or(0),
            weights: match weights?[..] {
                [racer] => Some(Through::Path(racer)),
                [first, second] => Some(Through::Racers([first, second])),
                _ => None,
            },
            timeline: Timeline { along, log: x_scale? == 1, until: None, zoom: zoom(link)? },
            measure: Measure::of_link(link)?.filter(|measure| *measure != MEASURES[0]),
            breakdown: [Breakdown::Racer, Breakdown::Layer, Breakdown::Depth][breakdown?],
            target,
            pause_at: target.filter(|_| pauses),
            costs: [Costs::Training, Costs::Test, Costs::Both][costs?],
            log: [None, Some(false), Some(true)][scale?],
            plane,
            maps: link.extra("view.cards").map(|cards| cards == "maps"),
            dark: link.extra("view.theme").map(|theme| theme == "dark"),
            large: link.extra("view.large") == Some("1"),
        })
    }

    /// The test cost to draw a line at: the reader's, or else the one that the race is scored by.
    pub fn target_in(&self, race: &Race) -> Option<f64> {
        self.target.or_else(|| Some(race.judge()).filter(|judge| judge.metric == Metric::ToTarget)?.target)
    }

    /// The chart of `measure`, or else of r. Where it shows one racer, that is the selected one.
    pub fn second_chart(&self, race: &Race, measure: Option<&Measure>, timeline: &Timeline) -> Chart {
        let lines = match self.breakdown {
            Breakdown::Racer => Lines::Racers,
            Breakdown::Layer => Lines::Layers(self.selected),
            Breakdown::Depth => Lines::Depth,
        };
        match measure {
            Some(measure) => measure_chart(race, measure, lines, timeline),
            None => ratio_chart(race, self.selected, timeline),
        }
    }
}

/// The racers' colours. Racers typed into a link by hand leave its list out of date, and then they go in order.
pub fn palette_of(link: &Link) -> Palette {
    let mut unused: Vec<u8> = (0..MAX_RACERS as u8).collect();
    let take = |number: &str| {
        let place = unused.iter().position(|colour| number.parse() == Ok(colour + 1))?;
        Some(unused.remove(place))
    };
    let listed: Option<Vec<u8>> =
        link.extra(COLOURS_KEY).and_then(|list| list.split(',').map(take).collect());
    let mut palette = Palette::default();
    if let Some(colours) = listed.filter(|colours| colours.len() == link.experiment.racers.len()) {
        palette.0.iter_mut().zip(colours).for_each(|(slot, colour)| *slot = colour);
    }
    palette
}

/// Takes out each key that the page would otherwise pass over in silence, and says why.
pub fn remove_unknown(link: &mut Link) -> Option<String> {
    let known = || {
        let keys =
            CHART_OPTIONS.iter().map(|option| option.0).chain(PAGE_OPTIONS.iter().map(|option| option.0));
        keys.chain(RACER_OPTIONS.map(|option| option.0)).chain(TYPED_OPTIONS)
    };
    let check = |key: &str, value: &str| match PAGE_OPTIONS.iter().find(|option| option.0 == key) {
        Some((_, values)) => place_among(link, key, values).map(drop),
        None if let Some(&option) = RACER_OPTIONS.iter().find(|it| it.0 == key) => {
            racers_in(link, option).map(drop)
        }
        None if key == "study.kind" => study::Kind::parse(value).map(drop),
        None if key.starts_with("view.") && known().all(|name| name != key) => {
            refuse!("there is no key `{}`.{}", excerpt(key), suggestion(key, known()))
        }
        None => Ok(()),
    };
    let faults: Vec<_> =
        link.extras.iter().filter_map(|(key, value)| Some((key.clone(), check(key, value).err()?))).collect();
    faults.iter().for_each(|(key, _)| link.set_extra(key, None));
    let reasons: Vec<String> = faults.into_iter().map(|(_, error)| error.message).collect();
    (!reasons.is_empty()).then(|| format!("Part of this link was left out: {}", reasons.join("; ")))
}

/// Keeps each list of racers on the same ones when the line-up changes. A racer that has gone leaves its lists.
pub fn follow_racers(before: &Link, after: &mut Link, new_place: impl Fn(usize) -> Option<usize>) {
    for option in RACER_OPTIONS {
        let places = racers_in(before, option).unwrap_or_default().into_iter().filter_map(&new_place);
        let list = places.map(|place| (place + 1).to_string()).collect::<Vec<_>>().join(",");
        after.set_extra(option.0, (!list.is_empty()).then_some(&list));
    }
}

/// The places, from 0, of the racers that a key lists.
fn racers_in(link: &Link, (key, most): (&str, usize)) -> Result<Vec<usize>> {
    let (Some(list), count) = (link.extra(key), link.experiment.racers.len()) else { return Ok(Vec::new()) };
    let mut places = Vec::new();
    for number in list.split(',') {
        match number.parse::<usize>() {
            Ok(number)
                if (1..=count).contains(&number)
                    && !places.contains(&(number - 1))
                    && places.len() < most =>
            {
                places.push(number - 1)
            }
            _ => {
                let what =
                    if most == 1 { "a racer’s number" } else { "one or two different racers’ numbers" };
                refuse!("{key}: it takes {what} from 1 to {count}, not `{}`", excerpt(list))
            }
        }
    }
    Ok(places)
}

fn zoom(link: &Link) -> Result<Option<[f64; 2]>> {
    let Some(text) = link.extra(ZOOM_KEY) else { return Ok(None) };
    match text.split_once(',').map(|(from, to)| [from, to].map(number::parse)) {
        Some([Ok(from), Ok(to)]) if from < to => Ok(Some([from, to])),
        _ => refuse!("view.zoom: it takes the two ends of a range, as in 100,500"),
    }
}

fn place_among(link: &Link, key: &str, values: &[&str]) -> Result<usize> {
    let Some(given) = link.extra(key) else { return Ok(0) };
    match values.iter().position(|&value| value == given) {
        Some(place) => Ok(place),
        None => refuse!("{key}: `{}` is not one of {}", excerpt(given), values.join(", ")),
    }
}
