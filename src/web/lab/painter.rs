//! The painting on the easel, which the race takes after each stroke.

use serde::Serialize;

use super::draft::Draft;
use crate::Result;
use crate::experiment::Experiment;
use crate::number::grouped;
use crate::plot::{Ink, Theme};
use crate::problem::{MAX_PAINTED_CLASSES, PaintedPoint, Painting, ProblemKind, ProblemSpec};

#[derive(Default)]
pub struct Painter {
    pub painting: Painting,
    /// The problem to go back to when no point is left.
    unpainted: ProblemSpec,
}

#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Easel {
    /// Each class's colour.
    colours: Vec<String>,
    tally: String,
    is_empty: bool,
    can_undo: bool,
}

impl Painter {
    /// Begins with the race's points if it has any, or else with `earlier`, the text of a `points` setting.
    pub fn new(spec: &ProblemSpec, earlier: &str) -> Result<Self> {
        let mut unpainted = Experiment { problem: spec.clone(), ..Experiment::default() };
        match spec.kind {
            ProblemKind::Painted => unpainted.problem.kind = ProblemSpec::default().kind,
            _ => unpainted.set("points", earlier)?,
        }
        let painting = Painting::new(std::mem::take(&mut unpainted.problem.points));
        Ok(Self { painting, unpainted: unpainted.problem })
    }

    pub fn hand_over(&self, draft: &mut Draft) -> Result<()> {
        // A network has an output for every class up to the last, so a gap would be a class with no points.
        let used = self.used_classes();
        let renumbered = |&point: &PaintedPoint| PaintedPoint {
            class: used.partition_point(|&(class, _)| class < point.class) as u8,
            ..point
        };
        match self.painting.points() {
            [] if draft.link.experiment.problem.kind != ProblemKind::Painted => Ok(()),
            [] => draft.replace_problem(self.unpainted.clone()),
            points => draft.use_points(points.iter().map(renumbered).collect()),
        }
    }

    pub fn easel(&self) -> Easel {
        let count = |(raced_as, &(class, count)): (u8, &(u8, usize))| {
            let renumbering =
                if raced_as == class { String::new() } else { format!(" (raced as class {raced_as})") };
            format!("{} of class {class}{renumbering}", grouped(count as u64))
        };
        let counts: Vec<String> = (0..).zip(&self.used_classes()).map(count).collect();
        Easel {
            colours: (0..MAX_PAINTED_CLASSES)
                .map(|class| Theme::default().hex(Ink::Class(class.into())))
                .collect(),
            tally: match counts[..] {
                [] => "No points yet. Until there is one, the race is on another problem.".into(),
                _ => format!("Points: {}.", counts.join(", ")),
            },
            is_empty: counts.is_empty(),
            can_undo: self.painting.can_undo(),
        }
    }

    /// Each class that has points, and how many.
    fn used_classes(&self) -> Vec<(u8, usize)> {
        let count =
            |class| (class, self.painting.points().iter().filter(|point| point.class == class).count());
        (0..MAX_PAINTED_CLASSES).map(count).filter(|&(_, count)| count > 0).collect()
    }
}
