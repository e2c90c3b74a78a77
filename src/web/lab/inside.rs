//! Inside a step: one weight's update line by line, and each layer's steps over time.

use serde::{Deserialize, Serialize};

use super::draft::RacerId;
use super::session::Lab;
use super::worked_line::{DIGITS, Occasion, WorkedLine};
use crate::network::Layer;
use crate::number::{grouped, rounded};
use crate::optimizer::{Finding, Search, Stop};
use crate::plot::Chart;
use crate::plot::layers::{layer_chart, layer_measures};
use crate::plot::search::search_chart;
use crate::{Result, refuse};

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Explanation {
    heading: String,
    pub lines: Vec<WorkedLine>,
    summary: String,
    /// If the step has a line search: where it began and then each trial, as rows of a table.
    pub trials: Vec<[String; 5]>,
}

/// One layer's effective step size (measure 0) or gradient norm (1), with one racer drawn boldest.
#[derive(Clone, Copy, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct LayerChart {
    layer: usize,
    measure: usize,
    racer: RacerId,
}

impl Lab {
    /// The weight with the largest gradient in the racer's next step.
    pub fn steepest_weight(&mut self, racer: RacerId) -> Result<usize> {
        let (_, gradient) = self.race.next_gradient(self.current.place_of(racer)?);
        Ok((0..gradient.len()).max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap_or(0))
    }

    /// What the racer's next step does to one weight.
    pub fn explain_step(&mut self, racer: RacerId, weight: usize) -> Result<Explanation> {
        let place = self.current.place_of(racer)?;
        if weight >= Layer::weight_count(self.race.problem().layers()) {
            refuse!("the network has no such weight");
        }
        let crate::race::Explanation { weight, gradient, lines } = self.race.explain(place, weight);
        let racer = &self.race.racers()[place];
        let (step, before, gradient) = (grouped(racer.step() + 1), f64::from(weight), f64::from(gradient));
        let after = lines.iter().rfind(|line| line.name == "w").map_or(before, |line| line.value);
        let [w, g] = [before, gradient].map(|value| rounded(value, DIGITS));
        let summary = match racer.stop() {
            Some(Stop::Because(reason)) => format!("This is the step at which the racer stopped. {reason}"),
            Some(Stop::NotFinite) => "This is the step at which the racer diverged: its cost, or some weight or state, is not finite.".into(),
            None if lines.is_empty() => "The racer is in the middle of this step, or cannot finish it.".into(),
            None => summary(after - before, gradient),
        };
        let optimizer = &racer.entry().optimizer_at(racer.step());
        let occasion =
            Occasion { optimizer, step: racer.step() + 1, total_steps: self.race.experiment().steps };
        let trials = lines.iter().find_map(|line| line.search.as_ref()).map_or(Vec::new(), trial_rows);
        let heading = format!("Step {step} starts from w\u{a0}=\u{a0}{w} and g\u{a0}=\u{a0}{g}");
        Ok(Explanation { heading, lines: occasion.worked_lines(lines), summary, trials })
    }

    /// The line search in the racer's next step.
    pub fn search_chart(&mut self, racer: RacerId) -> Result<Chart> {
        let place = self.current.place_of(racer)?;
        let search = self.race.explain(place, 0).lines.into_iter().find_map(|line| line.search);
        Ok(search.map_or_else(Chart::default, |search| search_chart(&search, place)))
    }

    pub fn layer_chart(&self, LayerChart { layer, measure, racer }: LayerChart) -> Result<Chart> {
        match (self.race.problem().layers().get(layer), layer_measures().get(measure)) {
            (Some(_), Some(&measure)) => {
                Ok(layer_chart(&self.race, layer, measure, self.current.place_of(racer)?))
            }
            _ => refuse!("the network has no such layer"),
        }
    }

    /// For each racer, the step of its latest sample and then a layer's two measures there.
    pub fn layer_readings(&self, layer: usize) -> Vec<[String; 3]> {
        let reading = |racer: &crate::race::Racer| {
            let latest = layer_measures().map(|measure| racer.history().readings(measure).last());
            let step = latest[1].map(|reading| reading.step);
            let [size, norm] = latest.map(|reading| {
                let value = *reading.filter(|reading| Some(reading.step) == step)?.layers.get(layer)?;
                (!value.is_nan()).then(|| rounded(value, 3))
            });
            [step.map(grouped), size, norm].map(|text| text.unwrap_or_else(|| "none".into()))
        };
        self.race.racers().iter().map(reading).collect()
    }
}

/// Each row has a number, a step size, the cost and its slope there, and what the search made of them.
fn trial_rows(search: &Search) -> Vec<[String; 5]> {
    let row = |name: String, size, cost, slope: Option<f64>, finding: &str| {
        let slope = slope.map_or(String::new(), |slope| rounded(slope, 3));
        [name, rounded(size, 4), rounded(cost, DIGITS), slope, finding.into()]
    };
    let trials = search.trials.iter().zip(1..).map(|(trial, number): (_, u32)| {
        let is_taken = trial.size == search.size && trial.finding != Finding::Accepted;
        let finding =
            format!("{}{}", trial.finding.words(), if is_taken { ", but the best found" } else { "" });
        row(number.to_string(), trial.size, trial.cost, trial.slope, &finding)
    });
    [row("Start".into(), 0.0, search.cost, Some(search.slope), "")].into_iter().chain(trials).collect()
}

fn summary(change: f64, gradient: f64) -> String {
    if change == 0.0 {
        return "The weight does not move.".into();
    }
    let moves = format!("The weight moves by {}", rounded(change, 3));
    match -change / gradient {
        size if !size.is_finite() => format!("{moves}, although its gradient is zero."),
        size if size < 0.0 => format!("{moves}, which is uphill on this step’s gradient."),
        size => format!("{moves}, as it would under plain SGD with a step size of {}.", rounded(size, 3)),
    }
}
