//! A report as headings, sentences, tables and figures, for the page, the terminal and Markdown alike.

use serde::Serialize;

use crate::plot::study::StudyChart;
use crate::plot::{Figure, Panels, Theme, svg};
use crate::study::{Opening, Ruling};

/// A study's report.
pub struct Document {
    /// The kind of study, in words.
    pub title: String,
    /// In reading order.
    pub blocks: Vec<Block>,
    /// How the results were made, a sentence or two at a time.
    pub method: Vec<String>,
}

/// One part of a report.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    /// The title of a section.
    Heading {
        /// Its words.
        text: String,
    },
    /// A paragraph.
    Text {
        /// Its words.
        text: String,
    },
    /// The sentence that a reader in a hurry should see.
    Verdict {
        /// Its words.
        text: String,
    },
    /// A caveat about the results.
    Warning {
        /// Its words.
        text: String,
    },
    /// One of the paper's claims.
    Claim {
        /// What is claimed.
        text: String,
        /// What the seeds say of it.
        ruling: Ruling,
    },
    /// Rows and columns.
    Table(Table),
    /// Pictures side by side, where there is room.
    #[serde(skip)]
    Pictures(Vec<Picture>),
}

/// A table of a report.
#[derive(Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Table {
    /// Its title.
    pub caption: String,
    /// The columns' headings.
    pub columns: Vec<String>,
    /// The first cell of a row is its heading.
    pub rows: Vec<Vec<Entry>>,
    /// Detail that the page folds away and the terminal leaves out.
    pub folded: bool,
    /// It holds words, which are set left and may wrap, rather than numbers.
    pub prose: bool,
}

/// One cell of a table.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Entry {
    /// What it says.
    pub text: String,
    /// The race that it stands for, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "web", tsify(type = "unknown"))]
    pub opens: Option<Opening>,
    /// The verdict that it is, if it is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ruling: Option<Ruling>,
}

/// A figure of a report.
pub struct Picture {
    /// What it shows, for a reader who cannot see it.
    pub description: String,
    /// In pixels, at the usual size of text.
    pub height: u32,
    /// What is drawn.
    pub content: Content,
}

/// What a picture holds.
pub enum Content {
    /// A chart, whose marks may open as races.
    Chart(Box<StudyChart>),
    /// Any other figure.
    Other(Box<dyn Figure>),
}

impl<Text: Into<String>> From<Text> for Entry {
    fn from(text: Text) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Entry {
    pub(super) fn opening(text: impl Into<String>, opens: Opening) -> Self {
        Self { text: text.into(), opens: Some(opens), ruling: None }
    }
}

impl Table {
    pub(super) fn new<Row: IntoIterator<Item: Into<Entry>>>(
        caption: impl Into<String>,
        columns: &[&str],
        rows: impl IntoIterator<Item = Row>,
    ) -> Self {
        let columns = columns.iter().map(|&column| column.to_owned()).collect();
        let rows = rows.into_iter().map(|row| row.into_iter().map(Into::into).collect()).collect();
        Self { caption: caption.into(), columns, rows, folded: false, prose: false }
    }

    pub(super) fn prose(self) -> Self {
        Self { prose: true, ..self }
    }

    pub(super) fn folded(self) -> Self {
        Self { folded: true, ..self }
    }
}

impl Picture {
    pub(super) fn chart(description: impl Into<String>, height: u32, chart: StudyChart) -> Self {
        Self { description: description.into(), height, content: Content::Chart(Box::new(chart)) }
    }

    pub(super) fn figure(&self) -> &dyn Figure {
        match &self.content {
            Content::Chart(drawn) => drawn.as_ref(),
            Content::Other(figure) => figure.as_ref(),
        }
    }
}

impl Document {
    pub(super) fn new(title: &str) -> Self {
        Self { title: title.to_owned(), blocks: Vec::new(), method: Vec::new() }
    }

    pub(super) fn heading(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Heading { text: text.into() });
    }

    pub(super) fn text(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Text { text: text.into() });
    }

    pub(super) fn verdict(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Verdict { text: text.into() });
    }

    pub(super) fn warning(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Warning { text: text.into() });
    }

    pub(super) fn table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    pub(super) fn pictures(&mut self, pictures: impl IntoIterator<Item = Picture>) {
        self.blocks.push(Block::Pictures(pictures.into_iter().collect()));
    }

    /// Every picture, in one SVG file.
    pub fn svg(&self, theme: Theme) -> String {
        const PANEL: [u32; 2] = [640, 380];
        let rows = self.blocks.iter().filter_map(|block| match block {
            Block::Pictures(pictures) => Some(pictures),
            _ => None,
        });
        let rows: Vec<Panels> = rows
            .map(|row| Panels { figures: row.iter().map(Picture::figure).collect(), columns: row.len() })
            .collect();
        let sheet = Panels { figures: rows.iter().map(|row| row as &dyn Figure).collect(), columns: 1 };
        svg(&sheet, [2 * PANEL[0], rows.len().max(1) as u32 * PANEL[1]], theme)
    }
}
