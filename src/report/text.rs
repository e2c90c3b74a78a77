//! A document as Markdown, and as plain text for a terminal.

use super::document::{Block, Document, Table};
use crate::export::terminal::{self, printable};

impl Document {
    /// The whole report, with the link that repeats the study and its method.
    pub fn markdown(&self, link: &str) -> String {
        let block = |block: &Block| match block {
            Block::Heading { text } => Some(format!("## {}", escaped(text))),
            Block::Text { text } => Some(escaped(text)),
            Block::Verdict { text } => Some(format!("**{}**", escaped(text))),
            Block::Warning { text } => Some(format!("> {}", escaped(text))),
            Block::Claim { text, ruling } => Some(format!("### {}: {}", escaped(text), ruling.text())),
            Block::Table(table) => Some(markdown_table(table)),
            Block::Pictures(_) => None,
        };
        let mut parts = vec![format!("# {}", self.title)];
        parts.extend(self.blocks.iter().filter_map(block));
        parts.push("## Method".into());
        parts.push(
            self.method.iter().map(|step| format!("- {}", escaped(step))).collect::<Vec<_>>().join("\n"),
        );
        parts.push(format!(
            "This link repeats the study in MAGrad Lab, or with the `magrad` command:\n\n    {link}\n"
        ));
        parts.join("\n\n")
    }

    /// The report for a terminal, without its pictures and folded tables.
    pub fn plain_text(&self) -> String {
        let block = |block: &Block| match block {
            Block::Heading { text } => {
                Some(format!("{}\n{}", printable(text), "=".repeat(text.chars().count())))
            }
            Block::Text { text } | Block::Verdict { text } => Some(printable(text)),
            Block::Warning { text } => Some(format!("Note: {}", printable(text))),
            Block::Claim { text, ruling } => Some(format!("{text}: {}", ruling.text().to_uppercase())),
            Block::Table(table) if !table.folded => Some(aligned_table(table)),
            Block::Table(_) | Block::Pictures(_) => None,
        };
        self.blocks.iter().filter_map(block).collect::<Vec<_>>().join("\n\n")
    }
}

fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for letter in printable(text).chars() {
        if "\\`*_[]<>|#&~!$".contains(letter) {
            safe.push('\\');
        }
        safe.push(letter);
    }
    safe
}

/// The header, then the rows.
fn cells(table: &Table, clean: fn(&str) -> String) -> Vec<Vec<String>> {
    let rows = table.rows.iter().map(|row| row.iter().map(|entry| clean(&entry.text)).collect());
    [table.columns.iter().map(|text| clean(text)).collect()].into_iter().chain(rows).collect()
}

fn markdown_table(table: &Table) -> String {
    let mut lines = terminal::padded(&cells(table, escaped));
    lines.insert(1, lines[0].iter().map(|name| "-".repeat(name.chars().count())).collect());
    let lines: Vec<String> = lines.iter().map(|line| format!("| {} |", line.join(" | "))).collect();
    format!("*{}*\n\n{}", escaped(&table.caption), lines.join("\n"))
}

fn aligned_table(table: &Table) -> String {
    let lines = terminal::table(&cells(table, str::to_owned));
    format!("{}\n  {}", printable(&table.caption), lines.replace('\n', "\n  "))
}
