//! The numbers that a chart shows, as CSV.

use super::csv::{Field, csv_text};
use crate::plot::Chart;

/// A row for each point drawn, line after line in the chart's order.
///
/// `from` and `to` are in `unit`s. Where they differ, `value` is the mean between them, and the band runs from
/// `least` to `greatest`.
pub fn chart_csv(chart: &Chart) -> String {
    let (unit, quantity) = (&chart.x.label, chart.y.label.trim_end_matches(" (log scale)"));
    let rows = chart.named_series().flat_map(|(name, series)| {
        series.data().map(move |datum| -> [Field; 8] {
            let [from, to] = datum.covers.map(|x| if chart.x.whole { (x as u64).into() } else { x.into() });
            let [least, greatest] = [0, 1].map(|end| datum.band.map(|band| band[end]).into());
            [name.into(), quantity.into(), unit.into(), from, to, datum.value.into(), least, greatest]
        })
    });
    csv_text(&["line", "quantity", "unit", "from", "to", "value", "least", "greatest"], rows)
}
