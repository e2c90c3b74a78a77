//! A racer's answers, for a problem that a map cannot show: examples, the table of sums, or a confusion matrix.

mod confusion;
mod examples;
mod sums;

use std::ops::Range;

use super::{Figure, Image, Ink, Rect, Rgb, Sheet};
use crate::problem::{ENOUGH_OF_EACH_CLASS, Learning, ProblemKind, Questions, Subset, TEST_POINTS};

// As a map's, these colours are the same in every theme.
const DARK: Rgb = [27, 34, 48];
const WHITE: Rgb = [255, 255, 255];
const PALE: Rgb = [238, 240, 244];
const RIGHT: Rgb = [66, 100, 150];
const WRONG: Rgb = [178, 52, 66];

/// The questions that every racer is asked, and how their answers are laid out.
pub struct Board {
    questions: Questions,
    layout: Layout,
    subset: Subset,
}

enum Layout {
    Examples(examples::Look),
    Sums(sums::Sums),
    Confusion,
}

impl Board {
    /// The board of a problem. A regression has none.
    pub fn new(learning: &Learning) -> Option<Self> {
        let examples = |look| {
            Some((
                learning.questions(ENOUGH_OF_EACH_CLASS)?.taking_turns(examples::MOST),
                Layout::Examples(look),
            ))
        };
        let (questions, layout) = match learning.kind() {
            ProblemKind::Digits => examples(examples::Look::Image)?,
            ProblemKind::Mnist1d => examples(examples::Look::Signal)?,
            ProblemKind::Modular => (learning.all_rows()?, Layout::Sums(sums::Sums::new(learning))),
            _ => (learning.questions(TEST_POINTS)?, Layout::Confusion),
        };
        Some(Self { questions, layout, subset: learning.shown_subset() })
    }

    /// How many answers a racer gives.
    pub fn question_count(&self) -> usize {
        self.questions.rows.len()
    }

    /// The classes that a network with these weights gives the questions at `places`.
    pub fn answer(&self, learning: &Learning, weights: &[f32], places: Range<usize>) -> Vec<usize> {
        learning.classify(weights, &self.questions, places)
    }

    /// Each colour, after its meaning.
    pub(crate) fn legend(&self) -> Vec<(String, Ink)> {
        let keys = match self.layout {
            Layout::Examples(_) => &[("right", PALE), ("× wrong", WRONG)][..],
            Layout::Sums(_) => &[("right", RIGHT), ("wrong", WHITE), ("held out", DARK)],
            Layout::Confusion => &[("right", RIGHT), ("wrong", WRONG)],
        };
        keys.iter().map(|&(meaning, rgb)| (meaning.into(), Ink::Fixed(rgb))).collect()
    }

    /// How to read it, in a sentence or two.
    pub fn explanation(&self) -> String {
        let subset = if self.subset == Subset::Test { "test" } else { "training" };
        match self.layout {
            Layout::Examples(_) => format!("Each racer answers the same {subset} examples; a cross marks a wrong answer."),
            Layout::Sums(_) => {
                "Each square is one sum a + b, filled in while the racer has it right. Dotted sums are never trained on."
                    .into()
            }
            Layout::Confusion => format!(
                "The {subset} rows are counted by true class (down) and by answer (across), so right answers lie on the diagonal."
            ),
        }
    }

    /// What is written below it (0) or to its left (1), and at the two ends of that, from the lower left corner.
    pub(super) fn axis(&self, axis: usize) -> (&'static str, [String; 2]) {
        let last = (self.questions.table.classes.len() - 1).to_string();
        match (&self.layout, axis) {
            (Layout::Sums(_), 0) => ("b", ["0".into(), last]),
            (Layout::Sums(_), _) => ("a", [last, "0".into()]),
            (Layout::Confusion, _) => (["answer", "true class"][axis], Default::default()),
            (Layout::Examples(_), 0) if self.subset == Subset::Test => ("test examples", Default::default()),
            (Layout::Examples(_), _) => (["training examples", ""][axis], Default::default()),
        }
    }

    /// The board with a racer's `answers` to all its questions or, without them, the true ones.
    pub fn filled<'a>(&'a self, answers: Option<&'a [usize]>) -> impl Figure + 'a {
        Filled { board: self, answers }
    }
}

struct Filled<'a> {
    board: &'a Board,
    answers: Option<&'a [usize]>,
}

/// One question's true class, and the class that was given.
#[derive(Clone, Copy)]
struct Answer {
    truth: usize,
    given: usize,
}

impl Answer {
    fn is_right(self) -> bool {
        self.truth == self.given
    }
}

impl Figure for Filled<'_> {
    fn draw(&self, sheet: &Sheet) {
        let (Board { questions, layout, .. }, sheet) = (self.board, sheet.part(sheet.area.centred_square()));
        let answer =
            |(place, truth)| Answer { truth, given: self.answers.map_or(truth, |given| given[place]) };
        let answers: Vec<Answer> = questions.classes().enumerate().map(answer).collect();
        match layout {
            Layout::Examples(look) => examples::draw(&sheet, *look, questions, &answers),
            Layout::Sums(sums) => sums.draw(&sheet, &answers),
            Layout::Confusion => {
                confusion::draw(&sheet, &questions.table.classes, &answers, self.answers.is_none())
            }
        }
    }
}

/// Fills `area` with a square grid of `count` cells a side. Images are smoothed when they are stretched, so each
/// cell is many pixels, and `colour` is told the cell and where in it the pixel lies, from -0.5 to 0.5.
fn draw_cells(sheet: &Sheet, area: Rect, count: usize, colour: impl Fn(usize, [f32; 2]) -> Rgb) {
    let scale = ((2.0 * area.width).min(600.0) as usize).div_ceil(count).max(1);
    let place = |pixel: usize| (pixel / scale, ((pixel % scale) as f32 + 0.5) / scale as f32 - 0.5);
    let places: Vec<(usize, f32)> = (0..count * scale).map(place).collect();
    let mut pixels = Vec::with_capacity(places.len() * places.len());
    for &(row, y) in &places {
        pixels.extend(places.iter().map(|&(column, x)| colour(row * count + column, [x, y])));
    }
    sheet.image(area, &Image { width: places.len(), height: places.len(), pixels });
}
