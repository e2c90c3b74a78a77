//! A whole race as one figure: the cost, then the maps, then each racer's r.

use super::race::{CostView, cost_chart, ratio_chart};
use super::{Align, Chart, Figure, Ink, Map, Rect, Scene, Sheet, Type};
use crate::problem::{Grid, Learning};
use crate::race::Race;

const WIDTH: f64 = 1100.0;
const COST_HEIGHT: f64 = 400.0;
/// How many go across, and the height of a row.
const MAPS: (usize, f64) = (5, 236.0);
const RATIOS: (usize, f64) = (2, 220.0);
const MAP_SIDE: usize = 256;

pub struct Poster<'a>(pub &'a Race);

impl Poster<'_> {
    pub fn size(&self) -> [u32; 2] {
        [WIDTH as u32, self.blocks()[2].bottom() as u32]
    }

    /// Where the cost, the maps and the r charts go.
    fn blocks(&self) -> [Rect; 3] {
        let racers = self.0.racers().len();
        let maps = if self.0.problem().learning().is_some() { racers + 1 } else { 0 };
        let height = |count: usize, (across, row): (usize, f64)| count.div_ceil(across) as f64 * row;
        let mut bottom = 0.0;
        [COST_HEIGHT, height(maps, MAPS), height(racers, RATIOS)].map(|height| {
            bottom += height;
            Rect { left: 0.0, top: bottom - height, width: WIDTH, height }
        })
    }

    fn draw_maps(&self, sheet: &Sheet, learning: &Learning, labels: &[String]) {
        let (scene, em) = (Scene::new(learning, learning.pair(None), MAP_SIDE), sheet.theme.font());
        let draw = |place: usize, label: &str, ink: Ink, map: Map| {
            let cell = sheet.area.cell(place, MAPS.0, (labels.len() + 1).div_ceil(MAPS.0));
            let [middle, top] = cell.at([0.5, 1.0]);
            sheet.text(
                &sheet.fit(label, cell.width - em),
                [middle, top + em],
                Type::new(ink, Align::Centre).bold(),
            );
            map.draw(&sheet.part(Rect { top: top + 2.0 * em, height: cell.height - 3.0 * em, ..cell }));
        };
        draw(0, "Target", Ink::Text, scene.target());
        for (index, racer) in self.0.racers().iter().enumerate() {
            let image = scene.prediction(learning, racer.weights(), &Grid::whole(MAP_SIDE, MAP_SIDE));
            draw(index + 1, &labels[index], Ink::Racer(index), scene.over(&image));
        }
    }
}

impl Figure for Poster<'_> {
    fn draw(&self, sheet: &Sheet) {
        let (race, [cost, maps, ratios]) = (self.0, self.blocks());
        let (experiment, labels) = (race.experiment(), race.experiment().racer_labels());
        let title = format!("{}, seed {}", experiment.problem.kind.names().1, experiment.seed);
        Chart { title, ..cost_chart(race, &CostView::default()) }.draw(&sheet.part(cost));
        if let Some(learning) = race.problem().learning() {
            self.draw_maps(&sheet.part(maps), learning, &labels);
        }
        for (index, label) in labels.iter().enumerate() {
            let cell = ratios.cell(index, RATIOS.0, labels.len().div_ceil(RATIOS.0));
            let title = format!("{label}: r = cost / previous cost");
            Chart { title, ..ratio_chart(race, index, experiment.steps) }.draw(&sheet.part(cell));
        }
    }
}
