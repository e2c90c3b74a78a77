//! A study as a state machine: it hands out jobs and takes their results, in any order.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use super::compare::{ComparePlan, Comparison, Pairing};
use super::entrant::{Entrant, Opening};
use super::heat_map::{HeatMap, HeatMapPlan};
use super::job::{Detail, Job, Run};
use super::options::{Kind, Options};
use super::paper::{self, Paper, PaperPlan};
use super::progress::{Estimate, Progress};
use super::run_log::{Finished, Request, RunLog};
use super::search::{JointSweep, JointSweepPlan};
use super::subject::Subject;
use super::suite::{self, Suite, SuitePlan};
use super::sweep::{Sweep, SweepPlan};
use super::terms::{Count, Terms};
use super::trend::{Trend, TrendPlan};
use super::verdict::too_few_seeds;
use super::workload::Workload;
use crate::Result;
use crate::experiment::{Experiment, Link};
use crate::race::{Metric, ScoreChoice};

/// What the finished runs show.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Findings {
    /// Of the racers over many seeds.
    Compare(Comparison),
    /// Of equal tuning.
    Sweep(Box<Sweep>),
    /// Of one racer over two settings.
    Map(HeatMap),
    /// Of the paper's claims.
    Paper(Box<Paper>),
    /// Of equal tuning of several parameters at once.
    Joint(Box<JointSweep>),
    /// Of the racers over one setting.
    Over(Trend),
    /// Of the suite.
    Suite(Suite),
}

enum Plan {
    Compare(ComparePlan),
    Sweep(SweepPlan),
    Map(HeatMapPlan),
    Paper(PaperPlan),
    Joint(JointSweepPlan),
    Over(TrendPlan),
    Suite(SuitePlan),
}

/// A request whose jobs are being handed out.
struct Queued {
    request: Request,
    handed_out: usize,
    /// The mean work of its jobs.
    work: f64,
}

/// A number of runs, and their work.
#[derive(Clone, Copy, Default)]
struct Amount {
    runs: usize,
    work: f64,
}

/// Many runs of one experiment, and what they show.
pub struct Study {
    options: Options,
    subject: Subject,
    plan: Plan,
    /// How runs are scored, with the target that a pilot has set.
    choice: ScoreChoice,
    finished: Finished,
    /// Each job that has been handed out, with its work.
    running: BTreeMap<(Entrant, Detail, u64), f64>,
    queue: VecDeque<Queued>,
    /// How many jobs of this stage have not finished.
    unfinished: usize,
    /// How many runs at once the memory allows.
    most_workers: usize,
    done: Amount,
    /// This stage's unfinished jobs, and those that later stages are expected to add.
    left: Amount,
    work_done_at_begin: f64,
}

impl Study {
    /// Checks everything that can be checked before a run. The paper's studies bring their own experiments,
    /// and the suite takes only the racers and the seed.
    pub fn new(experiment: Experiment, options: Options) -> Result<Self> {
        let experiment = match options.kind {
            Kind::Paper => paper::experiment(&options)?,
            kind if kind.is_suite() => suite::experiment(experiment, kind == Kind::Beyond)?,
            _ => experiment,
        };
        let subject = Subject::new(experiment, &options)?;
        let plan = match options.kind {
            Kind::Compare => Plan::Compare(ComparePlan::new(&subject, &options, Pairing::EveryPair)?),
            Kind::Sweep if options.is_joint() => Plan::Joint(JointSweepPlan::new(&subject, &options)?),
            Kind::Sweep => {
                let racers: Vec<usize> = (0..subject.names.len()).collect();
                let tuning_seeds = options.seed_count("tuning-seeds", 7, 31)?;
                Plan::Sweep(SweepPlan::new(&subject, &options, &racers, Pairing::EveryPair, tuning_seeds)?)
            }
            Kind::Map => Plan::Map(HeatMapPlan::new(&subject, &options)?),
            Kind::Paper => Plan::Paper(PaperPlan::new(&subject, &options)?),
            Kind::Over => Plan::Over(TrendPlan::new(&subject, &options)?),
            Kind::Suite | Kind::Beyond => Plan::Suite(SuitePlan::new(&subject, &options)?),
        };
        let mut study = Self {
            choice: subject.score_choice(),
            options,
            subject,
            plan,
            finished: Finished::new(),
            running: BTreeMap::new(),
            queue: VecDeque::new(),
            unfinished: 0,
            most_workers: usize::MAX,
            done: Amount::default(),
            left: Amount::default(),
            work_done_at_begin: 0.0,
        };
        study.begin();
        Ok(study)
    }

    /// The study that a link's `study.*` keys name.
    pub fn from_link(link: Link) -> Result<Self> {
        let options = Options::from_link(&link, None)?;
        Self::new(link.experiment, options)
    }

    /// The link that repeats this study, and opens on its tab.
    pub fn link(&self) -> Link {
        let (experiment, tab) = match self.options.kind {
            Kind::Paper | Kind::Beyond => (Experiment::default(), "paper"),
            _ => (self.experiment().clone(), "compare"),
        };
        let mut link = Link { extras: self.options.extras(), ..experiment.into() };
        link.set_extra("view.tab", Some(tab));
        link
    }

    /// The link to the race behind a seed or a cell, which scores it as the study did.
    pub fn race_link(&self, opening: &Opening) -> Result<Link> {
        let mut link = Link::from(opening.experiment(self.experiment())?);
        let (metric, usual) =
            (self.metric(), Metric::usual(&link.experiment.checked_problem()?, &link.experiment.racers));
        let target = self.choice_on(opening.workload()).target.filter(|_| metric.needs_target());
        ScoreChoice { metric: (metric != usual).then_some(metric), target }.write_to(&mut link);
        Ok(link)
    }

    fn choice_on(&self, workload: Option<&Workload>) -> ScoreChoice {
        workload.map_or(self.choice, Workload::score_choice)
    }

    /// Why it can name no winner however the runs go, to be said before they begin.
    pub fn caveat(&self) -> Option<String> {
        let racers = self.subject.names.len();
        let seeds = |plan: &ComparePlan| {
            // Where nothing is random, one seed tells all.
            let problem = &self.experiment().problem;
            let is_random = !problem.kind.is_landscape() || problem.gradient_noise > 0.0;
            too_few_seeds(&self.subject.judge, racers, racers * (racers - 1) / 2, plan.seeds.len())
                .filter(|_| is_random)
        };
        match &self.plan {
            Plan::Compare(plan) => seeds(plan),
            Plan::Sweep(plan) => seeds(&plan.comparison),
            Plan::Joint(plan) => plan.search.too_few_trials().or_else(|| seeds(&plan.comparison)),
            Plan::Suite(plan) => plan.caveat(racers),
            Plan::Map(_) | Plan::Over(_) | Plan::Paper(_) => None,
        }
    }

    /// What every run is scored by.
    pub fn metric(&self) -> Metric {
        self.subject.judge.metric
    }

    /// What the study's tables call an entrant.
    pub(crate) fn name(&self, entrant: &Entrant) -> &str {
        &self.subject.names[entrant.racer]
    }

    /// All that an entrant runs, for a person to read.
    pub(crate) fn recipe(&self, entrant: &Entrant) -> String {
        self.subject.describe(entrant).recipe()
    }

    /// The settings of the experiment, as against the racers' parameters, that differ from run to run.
    pub(crate) fn varied_settings(&self) -> Vec<&str> {
        let entrant = match &self.plan {
            Plan::Map(plan) => plan.entrant.clone(),
            Plan::Over(_) => self.subject.entrant(0),
            _ => return Vec::new(),
        };
        self.options
            .varied()
            .into_iter()
            .filter(|name| self.subject.param(&entrant, name).is_none())
            .collect()
    }

    /// What a verdict must add when seeds do not bring new data; else empty.
    pub(crate) fn scope(&self) -> &'static str {
        self.subject.scope()
    }

    /// Whether a run serves to choose a value, rather than to report on one.
    pub fn is_tuning(&self, job: &Job) -> bool {
        job.detail == Detail::Pilot
            || (job.detail == Detail::Final && !matches!(self.options.kind, Kind::Map | Kind::Over))
    }

    /// The options that it was given.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The experiment that every [`Job`] starts from.
    pub fn experiment(&self) -> &Experiment {
        &self.subject.experiment
    }

    /// Starts afresh after a stop: jobs that were handed out and never recorded are handed out again.
    pub fn begin(&mut self) {
        self.running.clear();
        self.work_done_at_begin = self.done.work;
        self.refill();
    }

    /// `None` until the running jobs are recorded, or for good when the study is complete.
    pub fn next_job(&mut self) -> Option<Job> {
        loop {
            let queued = self.queue.front_mut()?;
            let Some(job) = queued.request.job(queued.handed_out) else {
                self.queue.pop_front();
                continue;
            };
            queued.handed_out += 1;
            let runs = self.finished.get(&(job.entrant.clone(), job.detail));
            if runs.is_none_or(|runs| !runs.contains_key(&job.seed)) {
                self.running.insert((job.entrant.clone(), job.detail, job.seed), queued.work);
                return Some(job);
            }
        }
    }

    /// Takes the result of a job from [`Self::next_job`]. Any other is passed over.
    pub fn record(&mut self, job: Job, run: Run) {
        let Some(work) = self.running.remove(&(job.entrant.clone(), job.detail, job.seed)) else { return };
        self.finished.entry((job.entrant, job.detail)).or_default().insert(job.seed, Box::new(run));
        self.done = Amount { runs: self.done.runs + 1, work: self.done.work + work };
        self.left = Amount { runs: self.left.runs - 1, work: self.left.work - work };
        self.unfinished -= 1;
        // A later stage needs the whole of this one, so nothing new can be asked for sooner.
        if self.unfinished == 0 {
            self.refill();
        }
    }

    fn refill(&mut self) {
        let (_, RunLog { wanted, expected, choice, .. }) = self.results();
        (self.choice, self.left, self.most_workers) = (choice, Amount::default(), usize::MAX);
        self.unfinished = wanted.iter().map(|request| request.missing).sum();
        self.queue = wanted.into_iter().map(|request| self.count_in(request)).collect();
        for request in expected {
            self.count_in(request);
        }
    }

    /// Adds a request to what is left to do.
    fn count_in(&mut self, request: Request) -> Queued {
        let sizes: Vec<_> =
            request.sample().iter().map(|entrant| self.subject.size(entrant, request.detail)).collect();
        let work = sizes.iter().map(|size| size.work / sizes.len() as f64).sum::<f64>();
        self.most_workers = sizes.iter().map(|size| size.runs_at_once()).fold(self.most_workers, usize::min);
        self.left.runs += request.missing;
        self.left.work += work * request.missing as f64;
        Queued { request, handed_out: 0, work }
    }

    fn results(&self) -> (Findings, RunLog<'_>) {
        let (subject, mut log) = (&self.subject, RunLog::new(&self.finished, self.subject.score_choice()));
        let count = Count::named(self.options.text("count"));
        let racers = match &self.plan {
            Plan::Suite(plan) => return (Findings::Suite(plan.results(subject, &mut log)), log),
            Plan::Map(plan) => vec![plan.entrant.racer],
            _ => (0..subject.names.len()).collect(),
        };
        let terms = Terms::settle(subject, count, &racers, &mut log);
        let findings = match &self.plan {
            Plan::Compare(plan) => Findings::Compare(plan.results(subject, &terms, &[], &mut log)),
            Plan::Sweep(plan) => Findings::Sweep(Box::new(plan.results(subject, &terms, &mut log))),
            Plan::Map(plan) => Findings::Map(plan.results(subject, &terms, &mut log)),
            Plan::Paper(plan) => Findings::Paper(Box::new(plan.results(subject, &terms, &mut log))),
            Plan::Joint(plan) => Findings::Joint(Box::new(plan.results(subject, &terms, &mut log))),
            Plan::Over(plan) => Findings::Over(plan.results(subject, &terms, &mut log)),
            Plan::Suite(_) => unreachable!("each workload settles its own terms"),
        };
        (findings, log)
    }

    /// What the runs that have finished so far show.
    pub fn findings(&self) -> Findings {
        self.results().0
    }

    /// Every finished run, in an order that does not depend on when it finished.
    pub fn runs(&self) -> impl Iterator<Item = (Job, &Run)> {
        self.finished.iter().flat_map(move |((entrant, detail), runs)| {
            let job = move |seed| Job {
                entrant: entrant.clone(),
                seed,
                detail: *detail,
                choice: self.choice_on(entrant.workload()),
            };
            runs.iter().map(move |(&seed, run)| (job(seed), &**run))
        })
    }

    /// Whether nothing is left to run.
    pub fn is_complete(&self) -> bool {
        self.unfinished == 0
    }

    /// `seconds` is the time since [`Self::begin`].
    pub fn progress(&self, seconds: f64) -> Progress {
        let (done, left, recent_work) = (self.done, self.left, self.done.work - self.work_done_at_begin);
        Progress {
            done: done.runs,
            total: done.runs + left.runs,
            share: done.work / (done.work + left.work),
            seconds_left: (recent_work > 0.0).then(|| seconds * left.work / recent_work),
        }
    }

    /// What is left to do, judged from the size of the runs.
    pub fn estimate(&self, cores: usize) -> Estimate {
        Estimate::new(self.left.runs, self.left.work, self.workers(cores))
    }

    /// How many jobs to run at once, which is fewer than `cores` when each needs much memory.
    pub fn workers(&self, cores: usize) -> usize {
        cores.min(self.most_workers).max(1)
    }
}
