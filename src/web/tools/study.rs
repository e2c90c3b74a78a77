//! A study, as the page drives it. Jobs, outcomes and openings cross as JSON that JavaScript only passes on.

use std::collections::BTreeMap;

use magrad::experiment::Link;
use magrad::plot::{Chart, Theme, Titled};
use magrad::report::{self, Block, Content, Document, Picture};
use magrad::study::{self, Findings, Kind, OPTIONS, Options, choices};
use magrad::web::json;
use magrad::{Result, refuse};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::{TableBytes, from_json, read_link};
use magrad::web::Look;

/// The form for one kind of study of a link's race.
#[wasm_bindgen]
pub fn study_options(link: &str, dataset: TableBytes, kind: &str) -> Result<String> {
    let (experiment, kind) = (read_link(link, dataset)?.experiment, Kind::parse(kind)?);
    let fields = OPTIONS.iter().filter(|option| option.kinds.contains(&kind)).map(|option| {
        let choices = choices(option, &experiment, kind);
        json!({ "key": option.key, "label": option.label, "help": option.help, "default": option.default, "choices": choices })
    });
    Ok(json(&fields.collect::<Vec<_>>()))
}

#[wasm_bindgen]
pub struct Study(study::Study);

#[wasm_bindgen]
impl Study {
    /// `options`, a JSON object of texts, takes the place of the link's `study.*` keys.
    #[wasm_bindgen(constructor)]
    pub fn new(link: &str, dataset: TableBytes, options: &str) -> Result<Study> {
        let link = read_link(link, dataset)?;
        let options: BTreeMap<String, String> = from_json(options)?;
        let options = Options::from_pairs(options.iter().map(|(key, text)| (&**key, &**text)), None)?;
        study::Study::new(link.experiment, options).map(Self)
    }

    pub fn link(&self) -> String {
        self.0.link().to_fragment()
    }

    /// The link that `run_job` needs.
    pub fn base_link(&self) -> String {
        Link::from(self.0.experiment().clone()).to_fragment()
    }

    /// Its `study.*` keys, as a JSON object.
    pub fn extras(&self) -> String {
        json(&self.0.options().extras().into_iter().collect::<BTreeMap<_, _>>())
    }

    pub fn workers(&self, cores: usize) -> usize {
        self.0.workers(cores)
    }

    pub fn estimate(&self, cores: usize) -> String {
        self.0.estimate(cores).to_string()
    }

    pub fn asks_first(&self, cores: usize) -> bool {
        self.0.estimate(cores).is_long()
    }

    pub fn begin(&mut self) {
        self.0.begin();
    }

    pub fn next_job(&mut self) -> Option<String> {
        self.0.next_job().map(|job| json(&job))
    }

    pub fn record(&mut self, job: &str, outcome: &str) -> Result<()> {
        self.0.record(from_json(job)?, from_json(outcome)?);
        Ok(())
    }

    /// `seconds` is the time since `begin`.
    pub fn progress(&self, seconds: f64) -> String {
        let progress = self.0.progress(seconds);
        let (counted, text) = (progress.counted(), progress.to_string());
        json(
            &json!({ "complete": self.0.is_complete(), "share": progress.share, "counted": counted, "text": text }),
        )
    }

    pub fn headline(&self) -> String {
        Document::of(&self.0).headline().to_owned()
    }

    /// The report as it is now, for a column `width` pixels wide.
    pub fn report(&self, width: f64, theme: &str) -> Result<StudyReport> {
        Ok(StudyReport { rest: Document::of(&self.0), width, theme: from_json(theme)? })
    }

    /// One of the report's pictures, counted from 0, as it is now.
    pub fn figure(&self, number: usize) -> Option<StudyFigure> {
        let pictures = |block| if let Block::Pictures(pictures) = block { pictures } else { Vec::new() };
        Document::of(&self.0).blocks.into_iter().flat_map(pictures).nth(number).map(StudyFigure)
    }

    /// An export, by its file extension. Markdown quotes `address` as the study's link.
    pub fn file(&self, format: &str, address: &str) -> Result<String> {
        Ok(match format {
            "csv" => report::csv(&self.0),
            "json" => report::json(&self.0),
            "svg" => Document::of(&self.0).svg(Theme::default()),
            "md" => Document::of(&self.0).markdown(address),
            _ => refuse!("a study has no `{format}` export"),
        })
    }

    /// The link to the race behind a seed or a cell.
    pub fn race_link(&self, opening: &str) -> Result<String> {
        Ok(self.0.race_link(&from_json(opening)?)?.to_fragment())
    }

    /// The link to the race with a sweep's winners in place, if it has any.
    pub fn tuned_link(&self) -> Option<String> {
        let Findings::Sweep(sweep) = self.0.findings() else { return None };
        Some(self.0.race_link(&sweep.winners(self.0.experiment().seed)?).ok()?.to_fragment())
    }

    /// What the race loses when the winners are applied, in words; empty if nothing.
    pub fn tuned_note(&self) -> String {
        let Findings::Sweep(sweep) = self.0.findings() else { return String::new() };
        sweep.removed_by_winners().unwrap_or_default()
    }
}

/// Pictures are slow to draw, so the page takes a report in parts.
#[wasm_bindgen]
pub struct StudyReport {
    rest: Document,
    width: f64,
    theme: Theme,
}

#[wasm_bindgen]
impl StudyReport {
    /// As JSON: the blocks up to the end of the next row of pictures, and then the method.
    pub fn next_part(&mut self) -> String {
        let Document { title, blocks, method } = &mut self.rest;
        let row = blocks.iter().position(|block| matches!(block, Block::Pictures(_)));
        let blocks = blocks.drain(..row.map_or(blocks.len(), |place| place + 1)).collect();
        Document { title: title.clone(), blocks, method: method.clone() }.for_screen(self.width, self.theme)
    }

    pub fn is_finished(&self) -> bool {
        self.rest.blocks.is_empty()
    }
}

#[wasm_bindgen]
pub struct StudyFigure(Picture);

#[wasm_bindgen]
impl StudyFigure {
    pub fn title(&self) -> String {
        if let Content::Chart(drawn) = &self.0.content { drawn.chart.title.clone() } else { String::new() }
    }

    pub fn svg(&self, look: &str) -> Result<String> {
        let look: Look = from_json(look)?;
        Ok(match &self.0.content {
            Content::Chart(drawn) => look.svg(&Chart { title: look.title.clone(), ..drawn.chart.clone() }),
            Content::Other(figure) => look.svg(&Titled(&look.title, figure.as_ref())),
        })
    }
}
