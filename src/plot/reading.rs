//! A chart's numbers: at the pointer, and in full.

use super::{Chart, Ink, Series};
use crate::number::{grouped, rounded};

/// What one point of a line or one column of a band stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Datum {
    /// Where it is drawn.
    pub x: f64,
    /// The first and last place that it sums up. They are equal for a single measurement.
    pub covers: [f64; 2],
    /// The line's height: the mean over `covers`.
    pub value: Option<f64>,
    /// The least and the greatest over `covers`.
    pub band: Option<[f64; 2]>,
}

/// Every line's value at one place.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The place, on the horizontal axis.
    pub x: f64,
    /// `step 12`, or `mean over steps 129 to 192`.
    pub heading: String,
    /// Each line's name, ink and value. A value for other steps than the heading's says which.
    pub values: Vec<(String, Ink, String)>,
}

impl Series {
    /// Its points in order.
    pub(crate) fn data(&self) -> impl Iterator<Item = Datum> {
        (0..self.line.len().max(self.band.len())).map(|index| {
            let (point, column) = (self.line.get(index), self.band.get(index));
            let x = point.map_or_else(|| self.band[index][0], |point| point[0]);
            Datum {
                x,
                covers: self.covers.get(index).copied().unwrap_or([x, x]),
                value: point.map(|point| point[1]).filter(|value| value.is_finite()),
                band: column.map(|&[_, low, high]| [low, high]).filter(|ends| ends[0] <= ends[1]),
            }
        })
    }

    /// The point that sums up `x` or else, if the line has come that far, the next.
    fn datum_at(&self, x: f64) -> Option<Datum> {
        self.data().find(|datum| datum.covers[1] >= x)
    }
}

impl Chart {
    /// The series that have values to read, each with its name. A ghost has none.
    pub(crate) fn named_series(&self) -> impl Iterator<Item = (&str, &Series)> {
        let readable =
            self.series.iter().filter(|series| !series.label.is_empty() || !series.band.is_empty());
        readable.map(|series| {
            (if series.label.is_empty() { &self.y.label } else { &series.label }.as_str(), series)
        })
    }

    /// The values at the point nearest to `x`; nothing if the chart is empty.
    pub fn read(&self, x: f64) -> Option<Reading> {
        let data = self.named_series().flat_map(|(_, series)| series.data());
        let nearest = data.min_by(|a, b| (a.x - x).abs().total_cmp(&(b.x - x).abs()))?;
        let (factor, sign) = self.y.unit();
        let number = |value: f64| rounded(factor * value, 4) + sign;
        let text = |datum: Datum| {
            let value = match (datum.value, datum.band.map(|ends| ends.map(number))) {
                (Some(value), _) => number(value),
                (None, Some([low, high])) if low == high => low,
                (None, Some([low, high])) => format!("{low} to {high}"),
                (None, None) => return None,
            };
            Some(if datum.covers == nearest.covers {
                value
            } else {
                format!("{value} ({})", self.place(datum))
            })
        };
        let value = |(name, series): (&str, &Series)| {
            let value = series.datum_at(nearest.x).and_then(text).unwrap_or_else(|| "none".into());
            (name.to_owned(), series.pen.ink, value)
        };
        Some(Reading {
            x: nearest.x,
            heading: self.place(nearest),
            values: self.named_series().map(value).collect(),
        })
    }

    fn place(&self, datum: Datum) -> String {
        let [first, last] =
            datum.covers.map(|x| if self.x.whole { grouped(x as u64) } else { rounded(x, 3) });
        let unit = self.x.label.as_str();
        if datum.covers[0] == datum.covers[1] {
            return format!("{unit} {last}");
        }
        let mean = if datum.value.is_some() { "mean over " } else { "" };
        format!("{mean}{} {first} to {last}", if unit == "step" { "steps" } else { unit })
    }
}
