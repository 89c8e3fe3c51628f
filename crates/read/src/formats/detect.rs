//! Which syntax a text has, judged from its start.

use sudokud_core::grid::RuleKind;

use super::lines::LineSyntax;
use crate::format::Format;
use crate::formats::samurai::{SamuraiLayout, SamuraiReader};
use crate::formats::text::{LineReader, Plan, clean, comment, has_answers};
use crate::setup::{FileSetup, Purpose};

pub enum Syntax {
    Lines {
        reader: LineSyntax,
        /// That of plain text.
        plan: Option<Box<Plan>>,
        /// It may have a section of answers, so it must be held whole.
        has_answers: bool,
    },
    Json,
    Xml,
    Html,
}

impl Syntax {
    /// `head` is the start of the text, and `is_whole` says that it is all of it.
    pub fn of(head: &str, is_whole: bool, setup: &FileSetup) -> Self {
        let forced = setup.options.format.filter(|format| format.is_text());
        let has_map = setup.purpose == Purpose::Map || setup.companions.map.is_some();
        let wants_samurai = setup.options.rules.iter().any(|rule| rule.kind == RuleKind::Samurai);
        let lines = |reader, plan| Self::Lines { reader, plan, has_answers: is_whole && has_answers(head) };
        match forced.or_else(|| tree_format(head)) {
            Some(Format::JsonLines) => {
                Self::Lines { reader: LineSyntax::JsonLines(Box::default()), plan: None, has_answers: false }
            }
            Some(Format::Json) => Self::Json,
            Some(Format::Xml) => Self::Xml,
            Some(Format::Html) => Self::Html,
            _ if !has_map && let Some(layout) = SamuraiLayout::of(head, wants_samurai) => {
                lines(LineSyntax::Samurai(SamuraiReader::new(layout)), None)
            }
            _ => {
                let plan = Plan::new(head.split(['\n', '\r']), forced, false);
                lines(LineSyntax::Text(LineReader::new(&plan).into()), Some(plan.into()))
            }
        }
    }

    pub fn format(&self) -> Format {
        match self {
            Self::Lines { plan: Some(plan), .. } => plan.format,
            Self::Lines { reader: LineSyntax::JsonLines(_), .. } => Format::JsonLines,
            Self::Lines { .. } => Format::Grid,
            Self::Json => Format::Json,
            Self::Xml => Format::Xml,
            Self::Html => Format::Html,
        }
    }
}

fn is_html(head: &str) -> bool {
    let start = head[..head.floor_char_boundary(1 << 16)].to_ascii_lowercase();
    let is_page = ["<!doctype html", "<html", "<body", "<pre>", "<div", "<h1>", "<h2>"]
        .iter()
        .any(|tag| start.contains(tag));
    is_page || start.contains("<tr") && start.contains("<td")
}

fn tree_format(head: &str) -> Option<Format> {
    let is_content = |line: &&str| !line.trim().is_empty() && comment(line).is_none();
    let mut content = head.split(['\n', '\r']).filter(is_content);
    let (first, next) = (clean(content.next()?), content.next().map(clean));
    let (first, next) = (first.trim(), next.as_deref().map(str::trim));
    // An id may look like a tag, but XML has no puzzle after the last tag of a line.
    let after_tags = first.rsplit_once('>').map_or("", |(_, rest)| rest);
    let is_id = !after_tags.contains('<')
        && after_tags.matches(|it: char| it.is_ascii_digit() || it == '.').count() >= 16
        && !head.contains("</");
    if first.starts_with('<')
        && !is_id
        && first[1..].starts_with(|it: char| it.is_alphabetic() || "?!".contains(it))
    {
        return Some(if is_html(head) { Format::Html } else { Format::Xml });
    }
    let Some((before, bracketed)) = first.find(['[', '{']).map(|at| first.split_at(at)) else {
        // Markdown may have a table in HTML.
        return (head[..head.floor_char_boundary(1 << 16)].matches("<td").nth(15).is_some())
            .then_some(Format::Html);
    };
    let is_code = before.len() < 80
        && first.contains('=')
        && !before.contains([',', '\t', '-'])
        && !first.contains("](")
        && !bracketed.starts_with("[|")
        || before.ends_with('(')
        || before.ends_with("\": ");
    let is_section = bracketed.trim_start_matches('[').starts_with(char::is_alphabetic)
        && !bracketed.contains(',')
        || first.contains("](");
    let is_object = first.starts_with('{') && first.ends_with('}') && first.contains(':');
    let is_array = first.starts_with('[')
        && first.ends_with(']')
        && (first.starts_with("[[") && first.ends_with("]]")
            || first.len() > 80 && !first[1..].contains('['));
    let is_row = |line: &str| line.matches('[').count() == 1 && line.trim_end_matches(',').ends_with(']');
    let has_id = first.split_once(']').is_some_and(|(id, rest)| {
        !id.contains([',', '"', '\'']) && id.len() < 16 && rest.len() > 16 && !rest.contains('[')
    });
    match next {
        _ if !before.is_empty() => is_code.then_some(Format::Json),
        _ if is_section || has_id => None,
        Some(_) if is_object || is_array => Some(Format::JsonLines),
        // Rows with no brackets around them all: empty lines may part several grids.
        Some(next) if is_row(first) && is_row(next) => None,
        _ => Some(Format::Json),
    }
}
