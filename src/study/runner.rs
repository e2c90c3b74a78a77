//! A study as a state machine: it hands out jobs and takes their outcomes, in any order.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use serde::Serialize;

use super::compare::{ComparePlan, Comparison};
use super::entrant::Entrant;
use super::field::Field;
use super::heat_map::{HeatMap, HeatMapPlan};
use super::job::{Detail, Job, Outcome};
use super::metric::Metric;
use super::options::{Kind, Options};
use super::paper::{self, Paper, PaperPlan};
use super::progress::{Estimate, Progress};
use super::survey::Survey;
use super::sweep::{Sweep, SweepPlan};
use crate::Result;
use crate::experiment::{Experiment, Link};

/// What the finished runs show.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Findings {
    Compare(Comparison),
    Sweep(Sweep),
    Map(HeatMap),
    Paper(Box<Paper>),
}

enum Plan {
    Compare(ComparePlan),
    Sweep(SweepPlan),
    Map(HeatMapPlan),
    Paper(PaperPlan),
}

pub struct Study {
    options: Options,
    field: Field,
    plan: Plan,
    finished: BTreeMap<Job, Outcome>,
    running: BTreeSet<Job>,
    queue: VecDeque<Job>,
    /// The runs and the work that later stages are expected to add.
    later: (usize, f64),
    /// The work of the queued and running jobs.
    work_in_hand: f64,
    work_done: f64,
    work_done_at_begin: f64,
}

impl Study {
    /// Checks everything that can be checked before a run. The paper's study brings its own experiment.
    pub fn new(experiment: Experiment, options: Options) -> Result<Self> {
        let experiment = if options.kind == Kind::Paper { paper::experiment(&options)? } else { experiment };
        let field = Field::new(experiment, &options)?;
        let plan = match options.kind {
            Kind::Compare => Plan::Compare(ComparePlan::new(&field, &options)?),
            Kind::Sweep => {
                let tuning_seeds = options.seed_count("tuning-seeds", 7, 31)?;
                Plan::Sweep(SweepPlan::new(&field, &options, field.entrants(), tuning_seeds)?)
            }
            Kind::Map => Plan::Map(HeatMapPlan::new(&field, &options)?),
            Kind::Paper => Plan::Paper(PaperPlan::new(&field, &options)?),
        };
        let mut study = Self {
            options,
            field,
            plan,
            finished: BTreeMap::new(),
            running: BTreeSet::new(),
            queue: VecDeque::new(),
            later: (0, 0.0),
            work_in_hand: 0.0,
            work_done: 0.0,
            work_done_at_begin: 0.0,
        };
        study.begin();
        Ok(study)
    }

    pub fn from_link(link: Link) -> Result<Self> {
        let options = Options::from_link(&link, None)?;
        Self::new(link.experiment, options)
    }

    /// The link that repeats this study, and opens on its tab.
    pub fn link(&self) -> Link {
        let (experiment, tab) = match self.options.kind {
            Kind::Paper => (Experiment::default(), "paper"),
            _ => (self.experiment().clone(), "compare"),
        };
        let mut link = Link { extras: self.options.extras(), ..experiment.into() };
        link.set_extra("view.tab", Some(tab));
        link
    }

    pub fn metric(&self) -> Metric {
        if let Plan::Map(plan) = &self.plan { plan.metric } else { self.field.metric }
    }

    pub fn name(&self, entrant: &Entrant) -> &str {
        &self.field.names[entrant.racer]
    }

    /// Whether a run serves to choose a value, rather than to report on one.
    pub fn is_tuning(&self, job: &Job) -> bool {
        job.detail == Detail::Final && self.options.kind != Kind::Map
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The experiment that every [`Job`] starts from.
    pub fn experiment(&self) -> &Experiment {
        &self.field.experiment
    }

    /// Starts afresh after a stop: jobs that were handed out and never recorded are handed out again.
    pub fn begin(&mut self) {
        self.running.clear();
        self.work_done_at_begin = self.work_done;
        self.refill();
    }

    /// `None` until the running jobs are recorded, or for good when the study is complete.
    pub fn next_job(&mut self) -> Option<Job> {
        let job = self.queue.pop_front()?;
        self.running.insert(job.clone());
        Some(job)
    }

    pub fn record(&mut self, job: Job, outcome: Outcome) {
        if !self.running.remove(&job) {
            return;
        }
        let work = self.field.work(&job.entrant);
        self.work_in_hand -= work;
        self.work_done += work;
        self.finished.insert(job, outcome);
        // A later stage needs the whole of this one, so nothing new can be asked for sooner.
        if self.queue.is_empty() && self.running.is_empty() {
            self.refill();
        }
    }

    fn refill(&mut self) {
        let (_, Survey { missing, expected, .. }) = self.survey();
        let mut seen = BTreeSet::new();
        self.queue = missing.into_iter().filter(|job| seen.insert(job.clone())).collect();
        self.work_in_hand = seen.iter().map(|job| self.field.work(&job.entrant)).sum();
        let later_work = expected.iter().map(|(entrant, runs)| self.field.work(entrant) * *runs as f64).sum();
        self.later = (expected.iter().map(|(_, runs)| runs).sum(), later_work);
    }

    fn survey(&self) -> (Findings, Survey<'_>) {
        let (field, mut survey) = (&self.field, Survey::new(&self.finished));
        let findings = match &self.plan {
            Plan::Compare(plan) => {
                let entrants: Vec<_> =
                    field.entrants().into_iter().map(|entrant| plan.handicapped(field, entrant)).collect();
                Findings::Compare(plan.survey(field, &entrants, &mut survey))
            }
            Plan::Sweep(plan) => Findings::Sweep(plan.survey(field, &mut survey)),
            Plan::Map(plan) => Findings::Map(plan.survey(field, &mut survey)),
            Plan::Paper(plan) => Findings::Paper(Box::new(plan.survey(field, &mut survey))),
        };
        (findings, survey)
    }

    pub fn findings(&self) -> Findings {
        self.survey().0
    }

    /// Every finished run, in an order that does not depend on when it finished.
    pub fn runs(&self) -> impl Iterator<Item = (&Job, &Outcome)> {
        self.finished.iter()
    }

    pub fn is_complete(&self) -> bool {
        self.queue.is_empty() && self.running.is_empty()
    }

    /// `seconds` is the time since [`Self::begin`].
    pub fn progress(&self, seconds: f64) -> Progress {
        let (done, work_left) = (self.finished.len(), self.work_in_hand + self.later.1);
        let recent_work = self.work_done - self.work_done_at_begin;
        Progress {
            done,
            total: done + self.queue.len() + self.running.len() + self.later.0,
            share: self.work_done / (self.work_done + work_left),
            seconds_left: (recent_work > 0.0).then(|| seconds * work_left / recent_work),
        }
    }

    /// What is left to do, judged from the size of the runs.
    pub fn estimate(&self, cores: usize) -> Estimate {
        let Progress { done, total, .. } = self.progress(0.0);
        Estimate::new(total - done, self.work_in_hand + self.later.1, self.workers(cores))
    }

    /// How many jobs to run at once, which is fewer than `cores` when each needs much memory.
    pub fn workers(&self, cores: usize) -> usize {
        let mut entrants: Vec<_> = self.queue.iter().map(|job| &job.entrant).collect();
        entrants.sort();
        entrants.dedup();
        entrants.into_iter().map(|entrant| self.field.runs_at_once(entrant)).fold(cores, usize::min).max(1)
    }
}
