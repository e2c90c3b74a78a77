//! Markdown with formulas, as a tree of the few elements that a lesson may show.
//!
//! HTML in it is text, an image is its description, and a link leads only to a web or mail address.

use math_core::{LatexToMathML, MathDisplay};
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use serde::Serialize;

use crate::number::{excerpt, grouped};
use crate::{Error, Result, refuse};

const SAFE_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];
/// Of lists, quotes and styles, and of a formula's braces.
const DEEPEST: usize = 16;
/// In characters.
const LONGEST_FORMULA: usize = 1000;
/// The start of a plane that Unicode leaves for private use.
const FIRST_STAND_IN: u32 = 0x10_0000;

/// A piece of a lesson's text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum TextNode {
    /// Never markup.
    Text(String),
    /// A formula.
    Formula {
        /// As it was typed, with its gaps filled.
        tex: String,
        /// A `math` element.
        mathml: String,
    },
    /// An element of HTML. A filled gap is a `data`.
    Element {
        /// One of a fixed few.
        tag: &'static str,
        /// A link's address, or the number that a list starts from.
        detail: String,
        /// What it holds.
        children: Vec<TextNode>,
    },
}

fn element(tag: &'static str, children: Vec<TextNode>) -> TextNode {
    TextNode::Element { tag, detail: String::new(), children }
}

pub(super) fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// The character that holds the place of one of [`render_with_numbers`]'s numbers.
pub(super) fn stand_in(place: usize) -> char {
    char::from_u32(FIRST_STAND_IN + place as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Refuses a formula that has a mistake.
pub fn render(markdown: &str) -> Result<Vec<TextNode>> {
    render_with_numbers(markdown, &[])
}

pub(super) fn render_with_numbers(markdown: &str, numbers: &[String]) -> Result<Vec<TextNode>> {
    children(&mut parser(markdown), numbers, 0)
}

/// The nodes up to the end of the element that is open.
fn children(events: &mut Parser, numbers: &[String], depth: usize) -> Result<Vec<TextNode>> {
    if depth > DEEPEST {
        refuse!("lists, quotes and styles go at most {DEEPEST} deep");
    }
    let mut nodes = Vec::new();
    while let Some(event) = events.next() {
        match event {
            Event::Start(tag) => nodes.extend(wrapped(tag, children(events, numbers, depth + 1)?)),
            Event::End(_) => break,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                add_text(&mut nodes, &text, numbers)
            }
            Event::Code(code) => nodes.push(element("code", vec![TextNode::Text(code.to_string())])),
            Event::InlineMath(tex) => nodes.push(formula(&tex, MathDisplay::Inline)?),
            Event::DisplayMath(tex) => nodes.push(formula(&tex, MathDisplay::Block)?),
            Event::SoftBreak => add_text(&mut nodes, " ", &[]),
            Event::HardBreak => nodes.push(element("br", Vec::new())),
            Event::Rule => nodes.push(element("hr", Vec::new())),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }
    Ok(nodes)
}

fn wrapped(tag: Tag, mut children: Vec<TextNode>) -> Vec<TextNode> {
    let (tag, detail) = match tag {
        Tag::Paragraph | Tag::HtmlBlock => ("p", String::new()),
        // The page has headings of its own, whose order a lesson must not upset.
        Tag::Heading { .. } => return vec![element("p", vec![element("strong", children)])],
        Tag::BlockQuote(_) => ("blockquote", String::new()),
        Tag::CodeBlock(_) => ("pre", String::new()),
        Tag::List(None) => ("ul", String::new()),
        Tag::List(Some(first)) => ("ol", first.to_string()),
        Tag::Item => ("li", String::new()),
        Tag::Table(_) => ("table", String::new()),
        Tag::TableHead => {
            for cell in &mut children {
                if let TextNode::Element { tag, .. } = cell {
                    *tag = "th";
                }
            }
            ("tr", String::new())
        }
        Tag::TableRow => ("tr", String::new()),
        Tag::TableCell => ("td", String::new()),
        Tag::Emphasis => ("em", String::new()),
        Tag::Strong => ("strong", String::new()),
        Tag::Strikethrough => ("del", String::new()),
        Tag::Link { link_type: LinkType::Email, dest_url, .. } => ("a", format!("mailto:{dest_url}")),
        Tag::Link { dest_url, .. } if is_safe(&dest_url) => ("a", dest_url.to_string()),
        _ => return children,
    };
    vec![TextNode::Element { tag, detail, children }]
}

fn is_safe(address: &str) -> bool {
    SAFE_SCHEMES
        .iter()
        .any(|scheme| address.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme)))
}

fn add_text(nodes: &mut Vec<TextNode>, text: &str, numbers: &[String]) {
    for letter in text.chars() {
        let number =
            u32::from(letter).checked_sub(FIRST_STAND_IN).and_then(|place| numbers.get(place as usize));
        match (number, nodes.last_mut()) {
            (Some(number), _) => nodes.push(element("data", vec![TextNode::Text(number.clone())])),
            (None, Some(TextNode::Text(last))) => last.push(letter),
            (None, _) => nodes.push(TextNode::Text(letter.into())),
        }
    }
}

fn formula(tex: &str, display: MathDisplay) -> Result<TextNode> {
    let mistake = |reason: String| Error::new(format!("the formula `{}` {reason}", excerpt(tex)));
    let depths = tex.chars().scan(0, |depth, letter| {
        *depth += i32::from(letter == '{') - i32::from(letter == '}');
        Some(*depth)
    });
    if tex.chars().count() > LONGEST_FORMULA || depths.max() > Some(DEEPEST as i32) {
        let longest = grouped(LONGEST_FORMULA as u64);
        return Err(mistake(format!(
            "is past the limit of {longest} characters, or of braces {DEEPEST} deep"
        )));
    }
    let converted = LatexToMathML::default().convert_with_local_state(tex, display);
    let converted = converted.map_err(|error| {
        mistake(format!("has a mistake: {} For a dollar sign, write `\\$`.", error.error_message()))
    })?;
    Ok(TextNode::Formula { tex: tex.into(), mathml: converted.mathml })
}

/// For a terminal: a line for each paragraph, item or row.
pub(super) fn plain_text(nodes: &[TextNode]) -> String {
    fn flat(nodes: &[TextNode]) -> String {
        let one = |node: &TextNode| match node {
            TextNode::Text(text) => text.clone(),
            TextNode::Formula { tex, .. } => format!("${tex}$"),
            TextNode::Element { tag, children, .. } => match *tag {
                "li" => format!("\n- {}\n", flat(children).trim()),
                "p" | "pre" | "tr" | "br" => format!("{}\n", flat(children)),
                "td" | "th" => format!("{}  ", flat(children)),
                _ => flat(children),
            },
        };
        nodes.iter().map(one).collect()
    }
    flat(nodes).lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
}
