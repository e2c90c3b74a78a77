//! The paper's figures. The captions of 2 to 4 say r where the prose means the cost, so both are drawn.

use std::sync::LazyLock;

use super::StudyChart;
use crate::number::rounded;
use crate::plot::{
    Axis, Chart, Figure, Guide, Ink, Note, Pen, Rect, Scene, Series, Sheet, TextStyle, extent,
};
use crate::problem::{Problem, ProblemSpec};
use crate::study::{Method, Stretch};

/// Figure 4.1.
pub struct Stripes;

impl Figure for Stripes {
    fn draw(&self, sheet: &Sheet) {
        static SCENE: LazyLock<Option<Scene>> = LazyLock::new(|| {
            let problem = Problem::new(&ProblemSpec::default(), 0).ok()?;
            Some(Scene::new(problem.learning()?, [0, 1], 320))
        });
        let (area, em) = (sheet.area, sheet.theme.font());
        sheet.text(
            "Figure 4.1: the pattern to learn",
            [area.left + 0.4 * em, area.top + 1.1 * em],
            TextStyle::default().bold(),
        );
        let side = area.width.min(area.height - 3.0 * em);
        if let Some(scene) = &*SCENE {
            let square =
                Rect { left: area.left + 0.4 * em, top: area.top + 2.5 * em, width: side, height: side };
            scene.target().draw(&sheet.part(square));
        }
    }
}

/// The cost of `method`, on a scale that it shares with all `methods`.
pub fn cost_trace(title: &str, method: &Method, methods: &[Method]) -> StudyChart {
    let mut chart = trace(method, methods, |stretch| stretch.cost);
    chart.title = title.to_owned();
    chart.y.label = "cost".into();
    let highest = method.trace.iter().max_by(|a, b| a.cost[2].total_cmp(&b.cost[2]));
    if let Some(peak) = highest.filter(|peak| chart.y.range.is_some_and(|[_, top]| peak.cost[2] > top)) {
        let at = [peak.step as f64, peak.cost[2]];
        chart.notes.push(Note {
            at,
            text: format!("peaks at {}", rounded(at[1], 3)),
            ink: Ink::Racer(method.racer),
        });
    }
    chart.into()
}

/// The same for r.
pub fn ratio_trace(method: &Method, methods: &[Method]) -> StudyChart {
    let mut chart = trace(method, methods, |stretch| stretch.r.unwrap_or([f64::NAN; 3]));
    chart.title = format!("{}: r", method.name);
    chart.y.label = "cost ÷ previous cost".into();
    chart.guides.push(Guide::level(1.0, ""));
    chart.into()
}

/// The mean of each stretch as a line, over its least and greatest value as a band.
fn trace(method: &Method, methods: &[Method], read: fn(&Stretch) -> [f64; 3]) -> Chart {
    let points = || method.trace.iter().map(|stretch| (stretch.step as f64, read(stretch)));
    let line = points().map(|(step, [_, mean, _])| [step, mean]).collect();
    let band = points().map(|(step, [low, _, high])| [step, low, high]).collect();
    // The scale leaves out the start, where a spike would flatten the rest.
    let settled = methods.iter().flat_map(|method| &method.trace[method.trace.len() / 20..]);
    let range = extent(settled.flat_map(read));
    let pen = Pen::new(Ink::Racer(method.racer), 1.5);
    Chart {
        x: Axis::counting("step"),
        y: Axis { range: range.map(|[low, high]| [0.95 * low, 1.1 * high]), ..Axis::default() },
        series: vec![Series { band, ..Series::line("", pen, line) }],
        ..Chart::default()
    }
}
