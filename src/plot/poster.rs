//! A whole race as one figure: the cost, then the maps or the landscape, then each racer's r, then any watched measures.

use super::measure::{Lines, measure_chart};
use super::race::{CostView, cost_chart, race_title, ratio_chart};
use super::{Chart, Figure, Gallery, LandscapeMap, Rect, Sheet, Timeline, Trail, extent};
use crate::problem::{Problem, Relief};
use crate::race::{Measure, Race};

const WIDTH: f64 = 1100.0;
const COST_HEIGHT: f64 = 400.0;
const LANDSCAPE_HEIGHT: f64 = 640.0;
/// How many go across, and the height of a row.
const MAPS: (usize, f64) = (5, 270.0);
const MEASURES: (usize, f64) = (1, 320.0);
const RATIOS: (usize, f64) = (2, 220.0);

/// A whole race as one figure: the cost, then the maps or the landscape, then each racer's r.
pub struct Poster<'a>(pub &'a Race);

impl Poster<'_> {
    /// The width and height that it needs, in pixels.
    pub fn size(&self) -> [u32; 2] {
        [WIDTH as u32, self.blocks()[3].bottom() as u32]
    }

    /// Where the cost, the maps, the r charts and the measures go.
    fn blocks(&self) -> [Rect; 4] {
        let racers = self.0.racers().len();
        let height = |count: usize, (across, row): (usize, f64)| count.div_ceil(across) as f64 * row;
        let maps = self.0.problem().learning().map_or(LANDSCAPE_HEIGHT, |_| height(racers + 1, MAPS));
        let mut bottom = 0.0;
        [COST_HEIGHT, maps, height(racers, RATIOS), height(self.measures().len(), MEASURES)].map(|height| {
            bottom += height;
            Rect { left: 0.0, top: bottom - height, width: WIDTH, height }
        })
    }

    fn measures(&self) -> Vec<&Measure> {
        self.0.watched().iter().filter(|measure| measure.name != "r").collect()
    }

    fn draw_maps(&self, sheet: &Sheet) {
        match self.0.problem() {
            Problem::Learning(learning) => {
                let mut gallery = Gallery::new(learning, learning.map_inputs(None, None));
                gallery.show_race(self.0, None);
                gallery.draw(sheet);
            }
            Problem::Landscape(landscape) => {
                let relief = Relief::of(self.0.experiment().problem.kind, landscape);
                let (window, trails) = (relief.window_with_start(landscape), &Trail::all_of(self.0));
                LandscapeMap { title: "", landscape, window, minima: &relief.minima, trails, on_top: 0 }
                    .draw(sheet);
            }
        }
    }
}

impl Figure for Poster<'_> {
    fn draw(&self, sheet: &Sheet) {
        let (race, [cost, maps, ratios, measures]) = (self.0, self.blocks());
        let (title, labels) = (race_title(race), race.experiment().racer_labels());
        Chart { title, ..cost_chart(race, &CostView::default()) }.draw(&sheet.part(cost));
        self.draw_maps(&sheet.part(maps));
        let charts: Vec<Chart> =
            (0..labels.len()).map(|racer| ratio_chart(race, racer, &Timeline::default())).collect();
        // On one scale, the racers' noise can be compared. One that would flatten the rest keeps a scale of its own.
        let top = |chart: &Chart| chart.y.range.map_or(0.0, |[_, top]| top);
        let mut tops: Vec<f64> = charts.iter().map(top).collect();
        tops.sort_by(f64::total_cmp);
        let is_tame = |chart: &Chart| top(chart) <= 3.0 * tops[(tops.len() - 1) / 2];
        let range =
            extent(charts.iter().filter(|it| is_tame(it)).filter_map(|chart| chart.y.range).flatten());
        for (index, (label, mut chart)) in labels.iter().zip(charts).enumerate() {
            if is_tame(&chart) {
                chart.y.range = range;
            }
            let cell = ratios.cell(index, RATIOS.0, labels.len().div_ceil(RATIOS.0));
            let title = format!("{label}: r = cost / previous cost");
            Chart { title, ..chart }.draw(&sheet.part(cell));
        }
        for (index, measure) in self.measures().into_iter().enumerate() {
            let cell = measures.cell(index, MEASURES.0, self.measures().len());
            let title = race.left_out(measure).unwrap_or_default();
            Chart { title, ..measure_chart(race, measure, Lines::Racers, &Timeline::default()) }
                .draw(&sheet.part(cell));
        }
    }
}
