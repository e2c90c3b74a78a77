//! Inside a step: one weight's update line by line, and each layer's steps over time.

use magrad::number::{grouped, rounded};
use magrad::optimizer::Stop;
use magrad::plot::layers::{layer_chart, layer_measures};
use magrad::web::{canvas, json};
use serde::Serialize;
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlCanvasElement;

use crate::session::with;

const DIGITS: usize = 4;

/// Each layer's inputs, outputs and first weight, as JSON.
#[wasm_bindgen]
pub fn layer_shapes() -> String {
    with(|lab| {
        let layers = lab.race.problem().layers().iter();
        json(&layers.map(|layer| [layer.inputs, layer.outputs, layer.start]).collect::<Vec<_>>())
    })
}

/// The weight with the largest gradient in the racer's next step.
#[wasm_bindgen]
pub fn steepest_weight(racer: usize) -> usize {
    let (_, gradient) = with(|lab| lab.race.next_gradient(racer));
    (0..gradient.len()).max_by(|&a, &b| gradient[a].abs().total_cmp(&gradient[b].abs())).unwrap_or(0)
}

#[derive(Serialize)]
struct Explanation {
    heading: String,
    /// Each line's statement, comment, numbers and value.
    lines: Vec<[String; 4]>,
    summary: String,
}

/// What the racer's next step does to one weight, as JSON.
#[wasm_bindgen]
pub fn explain_step(racer: usize, weight: usize) -> String {
    with(|lab| {
        let magrad::race::Explanation { weight, gradient, lines } = lab.race.explain(racer, weight);
        let racer = &lab.race.racers()[racer];
        let (step, before, gradient) = (grouped(racer.step() + 1), f64::from(weight), f64::from(gradient));
        let after = lines.iter().rfind(|line| line.name == "w").map_or(before, |line| line.value);
        let [w, g] = [before, gradient].map(|value| rounded(value, DIGITS));
        let summary = match racer.stop() {
            Some(Stop::Because(reason)) => format!("This is the step at which the racer stopped. {reason}"),
            Some(Stop::NotFinite) => "This is the step at which the racer diverged: its cost, or some weight or state, is not finite.".into(),
            None if lines.is_empty() => "The racer is in the middle of this step.".into(),
            None => summary(after - before, gradient),
        };
        let lines = lines.into_iter().map(|line| {
            [
                format!("{} = {}", line.name, line.formula),
                line.note,
                line.numbers,
                rounded(line.value, DIGITS),
            ]
        });
        json(&Explanation {
            heading: format!("Step {step} starts from w\u{a0}=\u{a0}{w} and g\u{a0}=\u{a0}{g}"),
            lines: lines.collect(),
            summary,
        })
    })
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

/// Draws a layer's effective step size (measure 0) or gradient norm (1).
#[wasm_bindgen]
pub fn draw_layer(canvas: &HtmlCanvasElement, layer: usize, measure: usize, racer: usize) {
    with(|lab| {
        let chart = layer_chart(&lab.race, layer, layer_measures()[measure], racer);
        canvas::draw(canvas, lab.theme, |sheet| chart.plot(sheet));
    });
}

/// The same chart, for a figure.
#[wasm_bindgen]
pub fn layer_chart_bytes(layer: usize, measure: usize, racer: usize) -> Vec<u8> {
    with(|lab| layer_chart(&lab.race, layer, layer_measures()[measure], racer).to_bytes())
}

/// For each racer, the step of its latest sample and then a layer's two measures there, as JSON.
#[wasm_bindgen]
pub fn layer_readings(layer: usize) -> String {
    with(|lab| {
        let reading = |racer: &magrad::race::Racer| {
            let latest = layer_measures().map(|measure| racer.history().readings(measure).last());
            let step = latest[1].map(|reading| reading.step);
            let [size, norm] = latest.map(|reading| {
                let value = reading.filter(|reading| Some(reading.step) == step)?.layers[layer];
                (!value.is_nan()).then(|| rounded(value, 3))
            });
            [step.map(grouped), size, norm].map(|text| text.unwrap_or_else(|| "none".into()))
        };
        json(&lab.race.racers().iter().map(reading).collect::<Vec<_>>())
    })
}
