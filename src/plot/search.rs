//! One line search: the cost at each step size that it tried.

use super::{Axis, Chart, Ink, Note, Pen, Series};
use crate::optimizer::Search;

/// The trials as numbered dots in the colour of the racer at `place`, and the line that they must get under.
pub(crate) fn search_chart(search: &Search, place: usize) -> Chart {
    // A search that backs off a long way would crowd its last numbers together.
    const MOST_NUMBERED: usize = 6;
    let pen = Pen::racer(place);
    let tried: Vec<_> = search.trials.iter().map(|trial| [trial.size, trial.cost]).collect();
    let shown = tried.iter().copied().enumerate().skip(tried.len().saturating_sub(MOST_NUMBERED));
    let longest = shown.clone().map(|(_, [size, _])| size).fold(0.0, f64::max);
    let needed = [0.0, longest].map(|size| [size, search.cost + size * search.needed_slope]);
    let dots = shown.clone().map(|(_, dot)| dot).collect();
    Chart {
        title: "Cost at each trial".into(),
        x: Axis::linear("step size"),
        y: Axis::linear(""),
        series: vec![
            Series::line("must be below", Pen::new(Ink::Muted, 1.2), needed.into()),
            Series { dots, pen, ..Series::default() },
        ],
        notes: shown.map(|(index, at)| Note { at, text: (index + 1).to_string(), ink: pen.ink }).collect(),
        ..Chart::default()
    }
}
