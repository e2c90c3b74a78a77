//! Studies, as the page drives them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::experiment::{Experiment, Link};
use crate::plot::{Theme, Titled};
use crate::report::{self, Block, Content, Document, Picture, ScreenBlock};
use crate::study::{
    Findings, Job, Kind, OPTIONS, Opening, Options, Study, StudyOption, choices, race_of_winners,
    removed_by_winners,
};
use crate::web::js::{from_json, json, now};
use crate::web::look::Look;
use crate::{Error, Result, refuse};

#[derive(Serialize, Tsify)]
pub struct StudyField {
    key: &'static str,
    label: &'static str,
    help: &'static str,
    default: String,
    choices: Vec<(String, String)>,
}

/// What one field offers can depend on the `values` of the others.
pub fn fields(
    experiment: &Experiment,
    kind: &str,
    values: &BTreeMap<String, String>,
) -> Result<Vec<StudyField>> {
    let kind = Kind::parse(kind)?;
    // A heat map is of one racer, so it varies only what that racer has.
    let number = values.get("racer").and_then(|text| text.parse::<usize>().ok());
    let racer = number
        .and_then(|number| experiment.racers.get(number.checked_sub(1)?))
        .unwrap_or(&experiment.racers[0]);
    let varied = if kind == Kind::Map { experiment.solo(racer.clone()) } else { experiment.clone() };
    let has_effect = |name: &str| varied.racers.iter().any(|racer| !racer.optimizer.schedule().ignores(name));
    let param = values.get("param").map_or("lr", String::as_str);
    let field = |option: &StudyOption| {
        let mut offered = choices(option, experiment, kind);
        let mut default = option.default.to_owned();
        if ["param", "against", "over"].contains(&option.key) {
            offered = choices(option, &varied, kind);
            offered.retain(|(name, _)| has_effect(name) && (option.key != "against" || name != param));
            // A link may name several parameters to tune jointly.
            if kind == Kind::Sweep && (param.contains([',', ' ']) || param == "schedule") {
                offered.push((param.to_owned(), param.to_owned()));
            }
            // A landscape has no training set. Its noise is the nearest thing.
            let mut usual = [option.default, "gradient-noise", "lr"].into_iter();
            default =
                usual.find(|usual| offered.iter().any(|(name, _)| name == usual)).unwrap_or_default().into();
        }
        StudyField { key: option.key, label: option.label, help: option.help, default, choices: offered }
    };
    Ok(OPTIONS.iter().filter(|option| option.kinds.contains(&kind)).map(field).collect())
}

pub fn run_job(experiment: &Experiment, job: &str) -> Result<String> {
    Ok(json(&from_json::<Job>(job)?.run(experiment, || now() / 1000.0)?))
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
pub struct StudyId(u32);

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StudyPlan {
    study: StudyId,
    link: String,
    /// The link that `RunJob` needs.
    base_link: String,
    /// Its `study.*` keys.
    extras: BTreeMap<String, String>,
    workers: usize,
    estimate: String,
    asks_first: bool,
    /// Why it can name no winner, if that is known already; else empty.
    caveat: String,
    /// Whether it runs on the race's problem.
    is_on_race: bool,
}

#[derive(Default)]
pub struct Studies {
    open: BTreeMap<StudyId, OpenStudy>,
    latest: StudyId,
}

impl Studies {
    pub fn plan(
        &mut self,
        experiment: Experiment,
        options: &BTreeMap<String, String>,
        cores: usize,
    ) -> Result<StudyPlan> {
        let options = Options::from_pairs(options.iter().map(|(key, text)| (&**key, &**text)), None)?;
        let study = Study::new(experiment, options)?;
        let estimate = study.estimate(cores);
        self.latest.0 += 1;
        let plan = StudyPlan {
            study: self.latest,
            link: study.link().to_fragment(),
            base_link: Link::from(study.experiment().clone()).to_fragment(),
            extras: study.options().extras().into_iter().collect(),
            workers: study.workers(cores),
            estimate: estimate.to_string(),
            asks_first: estimate.is_long(),
            caveat: study.caveat().unwrap_or_default(),
            is_on_race: !(study.options().kind == Kind::Paper || study.options().kind.is_suite()),
        };
        self.open.insert(self.latest, OpenStudy { study, unshown: None });
        Ok(plan)
    }

    pub fn get(&mut self, id: StudyId) -> Result<&mut OpenStudy> {
        self.open.get_mut(&id).ok_or_else(|| Error::new("that study has been closed"))
    }

    pub fn remove(&mut self, id: StudyId) {
        self.open.remove(&id);
    }
}

pub struct OpenStudy {
    pub study: Study,
    /// What the page has yet to take of the report.
    unshown: Option<Document>,
}

#[derive(Serialize, Tsify)]
pub struct StudyProgress {
    complete: bool,
    share: f64,
    /// How many runs are done, in words.
    counted: String,
    text: String,
}

/// A seed or a cell of a report. The page only hands it back.
#[derive(Deserialize, Tsify)]
pub struct SeedOpening(#[tsify(type = "unknown")] Opening);

/// The race with a sweep's winners in place.
#[derive(Serialize, Tsify)]
pub struct Winners {
    link: String,
    /// What the race loses by it, in words.
    note: Option<String>,
}

/// Where a cell of a heat map leads.
#[derive(Serialize, Tsify)]
pub struct MapCell {
    /// To its race.
    link: String,
    /// The options of a closer map around it.
    zoom: BTreeMap<String, String>,
}

impl OpenStudy {
    pub fn record(&mut self, job: &str, outcome: &str) -> Result<()> {
        self.study.record(from_json(job)?, from_json(outcome)?);
        Ok(())
    }

    pub fn progress(&self, seconds: f64) -> StudyProgress {
        let (progress, complete) = (self.study.progress(seconds), self.study.is_complete());
        StudyProgress {
            complete,
            share: progress.share,
            counted: progress.counted(),
            text: progress.to_string(),
        }
    }

    pub fn headline(&self) -> String {
        Document::of(&self.study).headline().to_owned()
    }

    pub fn begin_report(&mut self) {
        self.unshown = Some(Document::of(&self.study));
    }

    pub fn next_blocks(&mut self, width: f64, theme: Theme) -> Vec<ScreenBlock> {
        self.unshown.as_mut().map_or_else(Vec::new, |document| document.take_for_screen(width, theme))
    }

    pub fn figure_title(&self, number: usize) -> Result<String> {
        Ok(if let Content::Chart(drawn) = self.picture(number)?.content {
            drawn.chart.title
        } else {
            String::new()
        })
    }

    pub fn figure(&self, number: usize, look: &Look) -> Result<String> {
        Ok(match self.picture(number)?.content {
            Content::Chart(mut drawn) => {
                drawn.chart.title.clone_from(&look.title);
                look.svg(drawn.as_ref())
            }
            Content::Other(figure) => look.svg(&Titled(&look.title, figure.as_ref())),
        })
    }

    fn picture(&self, number: usize) -> Result<Picture> {
        let pictures = |block| if let Block::Pictures(pictures) = block { pictures } else { Vec::new() };
        let picture = Document::of(&self.study).blocks.into_iter().flat_map(pictures).nth(number);
        picture.ok_or_else(|| Error::new("the report has no such picture"))
    }

    pub fn file(&self, format: &str, address: &str) -> Result<String> {
        Ok(match format {
            "csv" => report::csv(&self.study),
            "json" => report::json(&self.study),
            "svg" => Document::of(&self.study).svg(Theme::default()),
            "md" => Document::of(&self.study).markdown(address),
            _ => refuse!("a study has no `{format}` export"),
        })
    }

    pub fn race_link(&self, opening: &SeedOpening) -> Result<String> {
        Ok(self.study.race_link(&opening.0)?.to_fragment())
    }

    pub fn winners(&self) -> Option<Winners> {
        let best = match self.study.findings() {
            Findings::Sweep(sweep) => sweep.best,
            Findings::Joint(sweep) => sweep.best,
            _ => return None,
        };
        let winners = race_of_winners(&best, self.study.experiment().seed)?;
        Some(Winners {
            link: self.study.race_link(&winners).ok()?.to_fragment(),
            note: removed_by_winners(&best),
        })
    }

    pub fn map_cell(&self, column: usize, row: usize) -> Result<MapCell> {
        let Findings::Map(map) = self.study.findings() else { refuse!("this study is no heat map") };
        let Some(opening) = map.opening(column, row) else { refuse!("the heat map has no such cell") };
        let zoom = map.zoomed(column, row).into_iter().map(|(key, text)| (key.to_owned(), text)).collect();
        Ok(MapCell { link: self.study.race_link(&opening)?.to_fragment(), zoom })
    }
}
