//! The race's charts and maps as SVG, and its steps as CSV.

use std::cell::RefCell;
use std::io::{self, Write};
use std::rc::Rc;

use magrad::experiment::Experiment;
use magrad::files::steps::StepsCsv;
use magrad::math::number::{grouped, rounded};
use magrad::network::Layer;
use magrad::plot::{Chart, Figure, Gallery, Theme, UNITS_PER_PAGE, Unit, UnitMaps, svg};
use magrad::problem::{Learning, Problem};
use magrad::race::{Race, Recording};
use magrad::web::json;
use magrad::{Error, Result, refuse};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, from_json, read_link};

/// How a figure is to be set. www/figures/dialog.js sends it as JSON.
#[derive(Deserialize)]
pub struct Look {
    pub title: String,
    pub width: u32,
    pub height: u32,
    dark: bool,
    large: bool,
}

impl Look {
    pub fn theme(&self) -> Theme {
        Theme { dark: self.dark, large: self.large }
    }

    pub fn svg(&self, figure: &dyn Figure) -> String {
        svg(figure, [self.width, self.height], self.theme())
    }
}

/// A chart that the lab module has packed.
#[wasm_bindgen]
pub fn chart_svg(chart: &[u8], look: &str) -> Result<String> {
    let look: Look = from_json(look)?;
    Ok(look.svg(&Chart { title: look.title.clone(), ..Chart::from_bytes(chart)? }))
}

/// The networks of the live race at one moment.
struct Snapshot {
    experiment: Experiment,
    learning: Box<Learning>,
    columns: [usize; 2],
    /// Each racer's, one after another.
    weights: Vec<f32>,
}

impl Snapshot {
    fn new(link: &str, dataset: TableBytes, columns: &[usize], weights: Vec<f32>) -> Result<Self> {
        let experiment = read_link(link, dataset)?.experiment;
        let Problem::Learning(learning) = experiment.checked_problem()? else {
            refuse!("a landscape has no network");
        };
        Ok(Self { columns: learning.pair(columns.first_chunk().copied()), experiment, learning, weights })
    }

    fn weights_of(&self, racer: usize) -> Result<&[f32]> {
        let mut each = self.weights.chunks_exact(Layer::weight_count(self.learning.network().layers()));
        each.nth(racer).ok_or_else(|| Error::new("that racer has been removed"))
    }
}

/// One racer's map or, without `only`, the target's and every racer's.
#[wasm_bindgen]
pub fn maps_svg(
    link: &str,
    dataset: TableBytes,
    columns: &[usize],
    weights: Vec<f32>,
    diverged: &[usize],
    only: Option<usize>,
    look: &str,
) -> Result<String> {
    let (race, look): (_, Look) = (Snapshot::new(link, dataset, columns, weights)?, from_json(look)?);
    let mut gallery = Gallery::new(&race.learning, race.columns);
    gallery.title.clone_from(&look.title);
    gallery.add_target();
    for (index, label) in race.experiment.racer_labels().iter().enumerate() {
        if only.is_none_or(|only| only == index) {
            gallery.add_racer(
                &race.learning,
                index,
                label,
                race.weights_of(index)?,
                diverged.contains(&index),
            );
        }
    }
    Ok(look.svg(&gallery))
}

/// The pages in which hidden layers of these widths are shown, as JSON: each one's name, layer and first unit.
#[wasm_bindgen]
pub fn unit_pages(widths: &[usize]) -> String {
    let pages_of = |(layer, &width): (usize, &usize)| {
        (0..width).step_by(UNITS_PER_PAGE).map(move |first| {
            let name =
                format!("Layer {}, units {} to {}", layer + 1, first + 1, width.min(first + UNITS_PER_PAGE));
            json!({ "name": name, "layer": layer, "first": first })
        })
    };
    json(&widths.iter().enumerate().flat_map(pages_of).collect::<Vec<_>>())
}

#[derive(Deserialize)]
struct UnitPage {
    racer: usize,
    layer: usize,
    first: usize,
}

/// One page of a racer's hidden units, as JSON: the SVG, and a table's rows. A height of 0 is as much as they need.
#[wasm_bindgen]
pub fn units_svg(
    link: &str,
    dataset: TableBytes,
    columns: &[usize],
    weights: Vec<f32>,
    page: &str,
    look: &str,
) -> Result<String> {
    let (race, mut look): (_, Look) = (Snapshot::new(link, dataset, columns, weights)?, from_json(look)?);
    let UnitPage { racer, layer, first } = from_json(page)?;
    let (weights, units) = (race.weights_of(racer)?, first..first + UNITS_PER_PAGE);
    let mut maps = UnitMaps::new(&race.learning, race.columns, weights, layer, units)?;
    maps.title.clone_from(&look.title);
    if look.height == 0 {
        look.height = maps.height_for(look.width, look.theme());
    }
    let row = |unit: &Unit| {
        let [low, high] =
            unit.range().map_or(["none".into(), "none".into()], |it| it.map(|end| rounded(end, 3)));
        [unit.number.to_string(), low, high, rounded(unit.outgoing, 3)]
    };
    Ok(json(&json!({ "svg": look.svg(&maps), "rows": maps.units.iter().map(row).collect::<Vec<_>>() })))
}

/// About 400 MB, which a browser can still hold.
const MOST_ROWS: u64 = 5_000_000;
const WORK_PER_PART: u64 = 200_000_000;

/// What the CSV writer has written since it was last emptied.
#[derive(Clone, Default)]
struct Outbox(Rc<RefCell<Vec<u8>>>);

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct StepsExport {
    race: Race,
    last: u64,
    /// Gone once the last step is written.
    csv: Option<StepsCsv<Outbox>>,
    outbox: Outbox,
}

thread_local! {
    static EXPORT: RefCell<Option<StepsExport>> = const { RefCell::new(None) };
}

/// Begins the CSV of steps 1 to `last`, in a worker that does nothing else.
#[wasm_bindgen]
pub fn steps_begin(link: &str, dataset: TableBytes, last: u32) -> Result<()> {
    let experiment = read_link(link, dataset)?.experiment;
    let rows = u64::from(last) * experiment.racers.len() as u64;
    if rows > MOST_ROWS {
        let (rows, limit) = (grouped(rows), grouped(MOST_ROWS));
        refuse!(
            "that is {rows} rows, and the page saves at most {limit}. `magrad run LINK --csv FILE` has no limit"
        );
    }
    let (race, outbox) = (Race::new(experiment, Recording::Costs)?, Outbox::default());
    let csv = StepsCsv::new(outbox.clone(), &race).expect("memory takes any write");
    EXPORT.set(Some(StepsExport { race, last: last.into(), csv: Some(csv), outbox }));
    Ok(())
}

/// The next part of the file, which may be empty; nothing after the last.
#[wasm_bindgen]
pub fn steps_part() -> Option<Vec<u8>> {
    EXPORT.with_borrow_mut(|export| {
        let StepsExport { race, last, csv, outbox } = export.as_mut()?;
        if csv.as_mut()?.advance(race, *last, WORK_PER_PART).expect("memory takes any write") {
            csv.take()?.finish().expect("memory takes any write");
        }
        Some(outbox.0.take())
    })
}

#[wasm_bindgen]
pub fn steps_written() -> u32 {
    EXPORT.with_borrow(|export| export.as_ref().map_or(0, |export| export.race.step() as u32))
}
