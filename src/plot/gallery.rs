//! The target's and the racers' maps side by side, with their axes and their key.

use super::font::{Block, LINE_HEIGHT};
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

    /// Each axis's name between its two ends, or as much of that as there is room for.
    fn draw_axes(&self, sheet: &Sheet, square: Rect) {
        let (plane, font) = (&self.scene.plane, sheet.regular());
        let em = font.size;
        for axis in 0..2 {
            let [low, high] = plane.ranges[axis].map(|end| rounded(end.into(), 3));
            let between = square.width - 2.0 * font.width(&low).max(font.width(&high)) - em;
            let has_ends = between >= font.width(&plane.names[axis]).min(3.0 * em);
            let name = font
                .wrap(&plane.names[axis], if has_ends { between } else { square.width }, 1)
                .lines
                .concat();
            let ends = [(low, 0.0, Align::Left), (high, 1.0, Align::Right)].into_iter().filter(|_| has_ends);
            for (text, share, align) in ends.chain([(name, 0.5, Align::Centre)]) {
                let [x, y] = square.at([share; 2]);
                let at =
                    if axis == 0 { [x, square.bottom() + 0.8 * em] } else { [square.left - 0.8 * em, y] };
                sheet.text(&text, at, Type { upright: axis == 1, ..Type::new(Ink::Muted, align) });
            }
        }
    }

    /// The grid of maps, and captions of at most `lines` lines to go above them.
    fn arrange(&self, sheet: &Sheet, lines: usize) -> ((usize, usize, f64), Vec<Block>) {
        let em = sheet.theme.font();
        let margins = [2.4 * em, (2.5 + LINE_HEIGHT * lines as f64) * em];
        let grid @ (columns, ..) = best_grid(sheet.area, self.maps.len(), margins);
        let names: Vec<&str> = self.maps.iter().map(|(caption, ..)| caption.as_str()).collect();
        let width = sheet.area.width / columns as f64 - 1.5 * em;
        (grid, names.iter().map(|name| sheet.bold().wrap_name(name, &names, width, lines)).collect())
    }
}

impl Figure for Gallery {
    fn draw(&self, sheet: &Sheet) {
        let swatches = self.scene.legend.iter().map(|(meaning, ink)| (Mark::Swatch(*ink), meaning.clone()));
        let sheet = draw_heading(sheet, &self.title, &swatches.collect::<Vec<_>>());
        let (area, em) = (sheet.area, sheet.theme.font());
        // Captions take more lines until they are whole, while that leaves the maps large enough to read.
        let (mut grid, mut captions) = self.arrange(&sheet, 1);
        for (roomier @ (.., side), longer) in (2..=4).map(|lines| self.arrange(&sheet, lines)) {
            if side >= 5.0 * em && !captions.iter().all(|caption| caption.is_whole) {
                (grid, captions) = (roomier, longer);
            }
        }
        let ((columns, rows, side), tallest) = (grid, captions.iter().map(Block::height).fold(0.0, f64::max));
        for (place, ((_, ink, prediction), caption)) in self.maps.iter().zip(&captions).enumerate() {
            let [x, y] = area.cell(place, columns, rows).at([0.5, 0.5]);
            let [x, top] = [x + 0.5 * em, y + (tallest - side - 1.1 * em) / 2.0];
            let square = Rect { left: x - side / 2.0, top, width: side, height: side };
            let map = prediction.as_ref().map_or_else(|| self.scene.target(), |image| self.scene.over(image));
            map.draw(&sheet.part(square));
            sheet.block(caption, [x, top - 0.3 * em - caption.height()], *ink, Align::Centre);
            self.draw_axes(&sheet, square);
        }
    }
}
