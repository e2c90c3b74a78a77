//! The target's and the racers' maps side by side, with their axes and their key.

use super::key::{Mark, draw_heading};
use super::panels::best_grid;
use super::{Align, Figure, Image, Ink, Rect, Scene, Sheet, Type};
use crate::number::rounded;
use crate::problem::{Grid, Learning};

const SIDE: usize = 512;
/// The multiply-adds that one map may take: about a second.
const MOST_WORK: u64 = 10_000_000_000;

pub struct Gallery {
    pub title: String,
    scene: Scene,
    /// Each map's caption and ink, and its prediction unless it is the target.
    maps: Vec<(String, Ink, Option<Image>)>,
}

impl Gallery {
    /// No maps yet, over two input columns.
    pub fn new(learning: &Learning, columns: [usize; 2]) -> Self {
        Self { title: String::new(), scene: Scene::new(learning, columns, SIDE), maps: Vec::new() }
    }

    pub fn add_target(&mut self) {
        self.maps.push(("Target".into(), Ink::Text, None));
    }

    pub fn add_racer(
        &mut self,
        learning: &Learning,
        index: usize,
        label: &str,
        weights: &[f32],
        diverged: bool,
    ) {
        let caption = if diverged { format!("{label}, diverged") } else { label.into() };
        let side = learning.affordable_side(MOST_WORK, SIDE);
        let image = self.scene.prediction(learning, weights, &Grid::whole(side, side));
        self.maps.push((caption, Ink::Racer(index), Some(image)));
    }

    fn draw_axes(&self, sheet: &Sheet, square: Rect) {
        let (plane, em) = (&self.scene.plane, sheet.theme.font());
        for axis in 0..2 {
            let [low, high] = plane.ranges[axis].map(|end| rounded(end.into(), 3));
            let room = square.width - 2.0 * sheet.text_width(&low).max(sheet.text_width(&high)) - em;
            let name = sheet.fit(&plane.names[axis], room);
            for (text, share, align) in
                [(low, 0.0, Align::Left), (name, 0.5, Align::Centre), (high, 1.0, Align::Right)]
            {
                let [x, y] = square.at([share; 2]);
                let at =
                    if axis == 0 { [x, square.bottom() + 0.8 * em] } else { [square.left - 0.8 * em, y] };
                sheet.text(&text, at, Type { upright: axis == 1, ..Type::new(Ink::Muted, align) });
            }
        }
    }
}

impl Figure for Gallery {
    fn draw(&self, sheet: &Sheet) {
        let swatches = self.scene.legend.iter().map(|(meaning, ink)| (Mark::Swatch(*ink), meaning.clone()));
        let sheet = draw_heading(sheet, &self.title, &swatches.collect::<Vec<_>>());
        let (area, em) = (sheet.area, sheet.theme.font());
        let (columns, rows, side) = best_grid(area, self.maps.len(), [2.4 * em, 3.9 * em]);
        for (place, (caption, ink, prediction)) in self.maps.iter().enumerate() {
            let [x, y] = area.cell(place, columns, rows).at([0.5, 0.5]);
            let square =
                Rect { left: x - side / 2.0 + 0.5 * em, top: y - side / 2.0, width: side, height: side };
            let map = prediction.as_ref().map_or_else(|| self.scene.target(), |image| self.scene.over(image));
            map.draw(&sheet.part(square));
            let above = [square.left + side / 2.0, square.top - 0.9 * em];
            sheet.text(&sheet.fit(caption, side + em), above, Type::new(*ink, Align::Centre).bold());
            self.draw_axes(&sheet, square);
        }
    }
}
