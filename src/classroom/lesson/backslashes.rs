//! LaTeX in a hand-written file. JSON reads the `\t` of `\times` as a tab, and `\b`, `\f`, `\n` and `\r` likewise.

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::Event;

use super::text::parser;
use crate::number::excerpt;
use crate::{Result, refuse};

pub(super) const WRITE_TWICE: &str = "In a JSON file, write each backslash twice";

const ESCAPES: [(char, char); 5] = [('\u{8}', 'b'), ('\u{c}', 'f'), ('\n', 'n'), ('\r', 'r'), ('\t', 't')];

/// Refuses text that would have a command in a formula, if JSON had not taken the command's start for an escape.
pub(super) fn check_backslashes(markdown: &str) -> Result<()> {
    if !markdown.contains('$') {
        return Ok(());
    }
    // A formula that starts with a tab is none to Markdown, so the commands go back before formulas are looked for.
    let (mut restored, mut commands) = (String::new(), Vec::new());
    for (place, letter) in markdown.char_indices() {
        match command_at(&markdown[place..]) {
            Some(command) => {
                let start = restored.len();
                restored += &command[..2];
                commands.push((start, command));
            }
            None => restored.push(letter),
        }
    }
    for (event, places) in parser(&restored).into_offset_iter() {
        let (Event::InlineMath(tex) | Event::DisplayMath(tex)) = event else { continue };
        // In a formula set out on lines of its own, a line may well start with u, e or i.
        let is_line = |command: &str| tex.ends_with('\n') && [r"\nu", r"\ne", r"\ni"].contains(&command);
        if let Some((_, command)) = commands.iter().find(|it| places.contains(&it.0) && !is_line(&it.1)) {
            refuse!(
                "a formula has a control character in place of the start of `{}`. {WRITE_TWICE}",
                excerpt(command)
            );
        }
    }
    Ok(())
}

/// The LaTeX command that `text` starts with, if its first character is written as JSON's escape.
fn command_at(text: &str) -> Option<String> {
    let (rest, first) =
        ESCAPES.iter().find_map(|&(control, first)| Some((text.strip_prefix(control)?, first)))?;
    let command = format!("\\{first}{}", rest.split(|it: char| !it.is_ascii_alphabetic()).next()?);
    let outcome = LatexToMathML::default().convert_with_local_state(&command, MathDisplay::Inline);
    let is_unknown = outcome.is_err_and(|error| error.error_message().starts_with("Unknown command"));
    // Nobody types a backspace or a form feed.
    (matches!(first, 'b' | 'f') || (command.len() > 2 && !is_unknown)).then_some(command)
}
