//! The flags that turn a file into a table, and `magrad table`, which shows what they give.

use std::path::{Path, PathBuf};

use crate::export::terminal::{printable, table};
use crate::import::{Choices, DateOrder, Decimal, MAX_BYTES, Preview, RawTable, ReadOptions, Role};
use crate::problem::Table;
use crate::{Error, Result, refuse};
use clap::builder::{BoolishValueParser, PossibleValuesParser, TypedValueParser};

use crate::cli::io::read_bytes;
use crate::cli::output::{note, print, print_json};

/// A column is given by its name, whatever the case and spacing, or by its number from 1.
#[derive(clap::Args)]
#[command(next_help_heading = "Table")]
#[group(requires = "data")]
pub struct TableFlags {
    /// The column to predict, by name or number [default: one named like a label, else the last]
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,

    /// Whether the label is a class or a quantity [default: from its values]
    #[arg(long, value_parser = ["classification", "regression"])]
    task: Option<String>,

    /// Learn from these columns alone
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    columns: Vec<String>,

    /// Leave these columns out
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    drop: Vec<String>,

    /// Read these columns as categories, even if they hold numbers
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    categories: Vec<String>,

    /// A workbook's sheet, by name or number [default: the first that holds a table]
    #[arg(long)]
    sheet: Option<String>,

    /// Whether the first row names the columns [default: from its cells]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    header: Option<bool>,

    /// What comes before the decimals, where numbers such as 1,234 leave it open
    #[arg(long, value_parser = PossibleValuesParser::new(["point", "comma"]).map(decimal))]
    decimal: Option<Decimal>,

    /// What comes first, where dates such as 01/02/2024 leave it open
    #[arg(long, value_parser = PossibleValuesParser::new(["day-first", "month-first"]).map(date_order))]
    dates: Option<DateOrder>,

    /// Also count this cell as missing, such as -999, or with "not NA" keep NA as a category; can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing: Vec<String>,

    /// Keep words apart that differ only in letter case, such as Yes and yes
    #[arg(long)]
    match_case: bool,

    /// Join symbols that differ only in letter case, such as M and m
    #[arg(long, conflicts_with = "match_case")]
    ignore_case: bool,

    /// Drop each row with a gap in an input, instead of filling the gap
    #[arg(long)]
    drop_gaps: bool,

    /// Keep exact copies of a row, even where they cannot be chance
    #[arg(long)]
    keep_copies: bool,

    /// Skip rows with too few or too many cells, instead of stopping
    #[arg(long)]
    skip_uneven_rows: bool,
}

fn date_order(name: String) -> DateOrder {
    if name == "day-first" { DateOrder::DayFirst } else { DateOrder::MonthFirst }
}

fn decimal(name: String) -> Decimal {
    if name == "comma" { Decimal::Comma } else { Decimal::Point }
}

impl TableFlags {
    /// Reads the file, and says on standard error what was made of it.
    pub fn load(&self, path: &Path) -> Result<Table> {
        let (table, preview) = self.read(path)?;
        for line in preview.notes.iter().chain(&preview.summary) {
            note(&printable(line));
        }
        check(&preview, path)?;
        Table::new(table.dataset(&preview.choices)?)
    }

    fn read(&self, path: &Path) -> Result<(RawTable, Preview)> {
        let bytes = read_bytes(path, MAX_BYTES as u64)?;
        let options = ReadOptions {
            sheet: self.sheet.clone(),
            header: self.header,
            decimal: self.decimal,
            missing: self.missing.clone(),
            dates: self.dates,
            match_case: (self.match_case || self.ignore_case).then_some(self.match_case),
            drop_gaps: self.drop_gaps,
            keep_copies: self.keep_copies,
            skip_uneven_rows: self.skip_uneven_rows,
        };
        let read = || {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let table = RawTable::read(&name, &bytes, options).map_err(with_help)?;
            let preview = table.preview(&self.choices(&table)?)?;
            if self.sheet.is_some() && preview.sheets.names.is_empty() {
                refuse!("--sheet is for a workbook, and this is a text file");
            }
            Ok((table, preview))
        };
        read().map_err(|error: Error| error.within(&path.display().to_string()))
    }

    fn choices(&self, table: &RawTable) -> Result<Choices> {
        let find = |names: &[String]| names.iter().map(|name| table.column(name)).collect::<Result<Vec<_>>>();
        let (columns, categories, dropped) =
            (find(&self.columns)?, find(&self.categories)?, find(&self.drop)?);
        let label = self.label.as_ref().map(|name| table.column(name)).transpose()?;
        let mut choices =
            table.choices_without(label.unwrap_or_else(|| table.likely_label_without(&dropped)), &dropped);
        choices.regression = match &self.task {
            Some(task) => task == "regression",
            None => choices.regression && !categories.contains(&choices.label),
        };
        if !columns.is_empty() {
            choices.roles.fill(Role::Unused);
        }
        columns.into_iter().for_each(|column| choices.roles[column] = table.role_if_used(column));
        categories.into_iter().for_each(|column| choices.roles[column] = Role::Category);
        dropped.into_iter().for_each(|column| choices.roles[column] = Role::Unused);
        Ok(choices)
    }
}

fn with_help(fault: impl std::fmt::Display) -> Error {
    Error::new(format!("{fault} See `magrad table --help`."))
}

fn check(preview: &Preview, path: &Path) -> Result<()> {
    let Some(fault) = &preview.fault else { return Ok(()) };
    Err(with_help(fault).within(&path.display().to_string()))
}

#[derive(clap::Args)]
pub struct ShowTable {
    /// A CSV, TSV or xlsx file
    #[arg(value_name = "FILE")]
    data: PathBuf,

    /// Print the preview as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    flags: TableFlags,
}

impl ShowTable {
    pub fn run(self) -> Result<()> {
        let (_, preview) = self.flags.read(&self.data)?;
        if self.json { print_json(&preview) } else { print(&describe(&preview)) }?;
        check(&preview, &self.data)
    }
}

fn describe(Preview { columns, choices, notes, summary, .. }: &Preview) -> String {
    let mut rows = vec![["", "Column", "Use", "Holds", "First rows"].map(String::from).to_vec()];
    for (index, column) in columns.iter().enumerate() {
        let role = match choices.roles[index] {
            _ if index == choices.label => "label",
            Role::Unused => "left out",
            Role::Number | Role::Category => "feature",
        };
        let cells: Vec<_> =
            column.cells.iter().take(4).map(|cell| cell.as_deref().unwrap_or("(missing)")).collect();
        let number = (index + 1).to_string();
        rows.push(
            [&number, &column.name, role, &column.description, &cells.join(" | ")].map(String::from).to_vec(),
        );
    }
    let remarks: Vec<_> = notes.iter().chain(summary).map(|line| printable(line)).collect();
    format!("{}\n\n{}", table(&rows), remarks.join("\n"))
}
