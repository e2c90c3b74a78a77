//! The target's and the racers' maps or boards side by side, with their axes and their key.

use super::font::{Block, LINE_HEIGHT};
use super::key::{Mark, draw_heading};
use super::panels::best_grid;
use super::{Align, Board, Figure, Image, Ink, Rect, Scene, Sheet, TextStyle};
use crate::number::rounded;
use crate::problem::{Grid, Learning};
use crate::race::Race;

const SIDE: usize = 512;
/// The multiply-adds that one map may take: about a second.
const MOST_WORK: u64 = 10_000_000_000;

/// What several networks have learnt, side by side with captions.
pub struct Gallery {
    /// Written above the pictures.
    pub title: String,
    /// Each picture's caption and ink.
    captions: Vec<(String, Ink)>,
    pictures: Pictures,
    /// Whose data the pictures show.
    credit: Option<&'static str>,
    /// The pixels across a racer's map.
    side: usize,
}

/// What the pictures share, and each one's answers unless it is the target.
enum Pictures {
    Maps(Scene, Vec<Option<Image>>),
    Boards(Board, Vec<Option<Vec<usize>>>),
}

impl Gallery {
    /// No pictures yet. They will be maps over two input columns or, without those, boards.
    pub fn new(learning: &Learning, columns: Option<[usize; 2]>) -> Self {
        Self::with_detail(learning, columns, SIDE, MOST_WORK)
    }

    /// The same with maps of at most `side` pixels across, and fewer if one would take over `work` multiply-adds.
    pub(super) fn with_detail(
        learning: &Learning,
        columns: Option<[usize; 2]>,
        side: usize,
        work: u64,
    ) -> Self {
        let pictures = match columns.is_none().then(|| Board::new(learning)).flatten() {
            Some(board) => Pictures::Boards(board, Vec::new()),
            None => Pictures::Maps(Scene::new(learning, learning.pair(columns), side), Vec::new()),
        };
        let (credit, side) = (learning.kind().credit(), learning.affordable_side(work, side));
        Self { title: String::new(), captions: Vec::new(), pictures, credit, side }
    }

    /// Shows the target, and then the racers of `race` as they stand: all of them, or `only` the one at that place.
    pub(super) fn show_race(&mut self, race: &Race, only: Option<usize>) {
        self.captions.clear();
        match &mut self.pictures {
            Pictures::Maps(_, images) => images.clear(),
            Pictures::Boards(_, answers) => answers.clear(),
        }
        self.add_target();
        for (place, (racer, label)) in race.racers().iter().zip(race.experiment().racer_labels()).enumerate()
        {
            if let Some(learning) =
                racer.problem().learning().filter(|_| only.is_none_or(|only| only == place))
            {
                self.add_racer(learning, place, &label, racer.weights(), racer.diverged_at().is_some());
            }
        }
    }

    /// Adds a picture of the right answers.
    pub fn add_target(&mut self) {
        self.captions.push(("Target".into(), Ink::Text));
        match &mut self.pictures {
            Pictures::Maps(_, images) => images.push(None),
            Pictures::Boards(_, answers) => answers.push(None),
        }
    }

    /// Adds a picture of what `weights` predict, captioned in the colour of racer `index`.
    pub fn add_racer(
        &mut self,
        learning: &Learning,
        index: usize,
        label: &str,
        weights: &[f32],
        diverged: bool,
    ) {
        let caption = if diverged { format!("{label}, diverged") } else { label.into() };
        self.captions.push((caption, Ink::Racer(index)));
        match &mut self.pictures {
            Pictures::Maps(scene, images) => {
                images.push(Some(scene.prediction(learning, weights, &Grid::whole(self.side, self.side))));
            }
            Pictures::Boards(board, answers) => {
                answers.push(Some(board.answer(learning, weights, 0..board.question_count())));
            }
        }
    }

    /// Writes any credit along the bottom, and gives the sheet above it.
    fn draw_credit<'a>(&self, sheet: &Sheet<'a>) -> Sheet<'a> {
        let Some(credit) = self.credit else { return *sheet };
        let (area, margin) = (sheet.area, 0.5 * sheet.theme.font());
        let block = sheet.regular().wrap(credit, area.width - 2.0 * margin, 3);
        let height = area.height - block.height() - margin;
        sheet.block(&block, [area.left + margin, area.top + height], Ink::Muted, Align::Left);
        sheet.part(Rect { height, ..area })
    }

    fn draw_picture(&self, sheet: &Sheet, place: usize) {
        match &self.pictures {
            Pictures::Maps(scene, images) => {
                images[place].as_ref().map_or_else(|| scene.target(), |image| scene.over(image)).draw(sheet);
            }
            Pictures::Boards(board, answers) => board.filled(answers[place].as_deref()).draw(sheet),
        }
    }

    /// The name of the axis across (0) or up (1), and the values at its ends.
    fn axis(&self, axis: usize) -> (&str, [String; 2]) {
        match &self.pictures {
            Pictures::Maps(Scene { plane, .. }, _) => {
                (&plane.names[axis], plane.ranges[axis].map(|end| rounded(end.into(), 3)))
            }
            Pictures::Boards(board, _) => board.axis(axis),
        }
    }

    /// Each axis's name between its two ends, or as much of that as there is room for.
    fn draw_axes(&self, sheet: &Sheet, square: Rect) {
        let font = sheet.regular();
        let em = font.size;
        for axis in 0..2 {
            let (name, [low, high]) = self.axis(axis);
            let between = square.width - 2.0 * font.width(&low).max(font.width(&high)) - em;
            let has_ends = between >= font.width(name).min(3.0 * em);
            let name = font.wrap(name, if has_ends { between } else { square.width }, 1).lines.concat();
            let ends = [(low, 0.0, Align::Left), (high, 1.0, Align::Right)].into_iter().filter(|_| has_ends);
            for (text, share, align) in ends.chain([(name, 0.5, Align::Centre)]) {
                let [x, y] = square.at([share; 2]);
                let at =
                    if axis == 0 { [x, square.bottom() + 0.8 * em] } else { [square.left - 0.8 * em, y] };
                sheet.text(&text, at, TextStyle { upright: axis == 1, ..TextStyle::new(Ink::Muted, align) });
            }
        }
    }

    /// The grid of maps, and captions of at most `lines` lines to go above them.
    fn arrange(&self, sheet: &Sheet, lines: usize) -> ((usize, usize, f64), Vec<Block>) {
        let em = sheet.theme.font();
        let margins = [2.4 * em, (2.5 + LINE_HEIGHT * lines as f64) * em];
        let grid @ (columns, ..) = best_grid(sheet.area, self.captions.len(), margins);
        let names: Vec<&str> = self.captions.iter().map(|(caption, _)| caption.as_str()).collect();
        let width = sheet.area.width / columns as f64 - 1.5 * em;
        (grid, names.iter().map(|name| sheet.bold().wrap_name(name, &names, width, lines)).collect())
    }
}

impl Figure for Gallery {
    fn draw(&self, sheet: &Sheet) {
        let legend = match &self.pictures {
            Pictures::Maps(scene, _) => scene.legend.clone(),
            Pictures::Boards(board, _) => board.legend(),
        };
        let swatches = legend.into_iter().map(|(meaning, ink)| (Mark::Swatch(ink), meaning));
        let sheet = draw_heading(&self.draw_credit(sheet), &self.title, &swatches.collect::<Vec<_>>());
        let (area, em) = (sheet.area, sheet.theme.font());
        // Captions take more lines until they are whole, while that leaves the maps large enough to read.
        let (mut grid, mut captions) = self.arrange(&sheet, 1);
        for (roomier @ (.., side), longer) in (2..=4).map(|lines| self.arrange(&sheet, lines)) {
            if side >= 5.0 * em && !captions.iter().all(|caption| caption.is_whole) {
                (grid, captions) = (roomier, longer);
            }
        }
        let ((columns, rows, side), tallest) = (grid, captions.iter().map(Block::height).fold(0.0, f64::max));
        for (place, ((_, ink), caption)) in self.captions.iter().zip(&captions).enumerate() {
            let [x, y] = area.cell(place, columns, rows).at([0.5, 0.5]);
            let [x, top] = [x + 0.5 * em, y + (tallest - side - 1.1 * em) / 2.0];
            let square = Rect { left: x - side / 2.0, top, width: side, height: side };
            self.draw_picture(&sheet.part(square), place);
            sheet.block(caption, [x, top - 0.3 * em - caption.height()], *ink, Align::Centre);
            self.draw_axes(&sheet, square);
        }
    }
}
