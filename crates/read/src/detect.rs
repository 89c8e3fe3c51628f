//! The detection step: which reader a text needs, judged from its start.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::batch::ReadPurpose;
use crate::lines::Plan;
use crate::note::{Note, Warning, WarningKind};
use crate::{blocks, json, names, text};

/// How a file was read. It is stored and shown by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Format {
    Lines,
    Csv,
    Grid,
    Json,
    JsonLines,
    Xml,
    Xlsx,
    Photo,
}

impl Format {
    /// The first name of each format is the one that reports use.
    const NAMES: [(&str, Self); 14] = [
        ("lines", Self::Lines),
        ("csv", Self::Csv),
        ("grid", Self::Grid),
        ("json", Self::Json),
        ("jsonl", Self::JsonLines),
        ("xml", Self::Xml),
        ("xlsx", Self::Xlsx),
        ("photo", Self::Photo),
        ("tsv", Self::Csv),
        ("sdm", Self::Lines),
        ("sdk", Self::Grid),
        ("ss", Self::Grid),
        ("ipuz", Self::Json),
        ("opensudoku", Self::Xml),
    ];
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found
            .map(|&(_, format)| format)
            .ok_or_else(|| "use auto, lines, csv, grid, json, jsonl, xml, xlsx or photo".into())
    }
}

impl From<Format> for String {
    fn from(format: Format) -> Self {
        format.to_string()
    }
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

pub struct Detection {
    pub format: Format,
    /// For the formats with one puzzle a line.
    pub plan: Option<Plan>,
    pub declared_count: Option<u64>,
    pub warnings: Vec<Warning>,
}

pub fn detect(head: &[u8], forced: Option<Format>, purpose: ReadPurpose) -> Detection {
    let cleaned: Vec<_> = head.split(|&byte| byte == b'\n').take(400).map(text::clean).collect();
    let lines: Vec<&str> = cleaned.iter().map(AsRef::as_ref).collect();
    let mut found =
        Detection { format: Format::Grid, plan: None, declared_count: None, warnings: Vec::new() };
    if let Some(format @ (Format::Json | Format::JsonLines | Format::Xml)) =
        forced.or_else(|| tree_format(&lines))
    {
        return Detection { format, ..found };
    }
    let is_remark = |line: &str| text::comment(line).is_some() || text::is_wordy(line);
    let remarks = || (1..).zip(&lines).take_while(|(_, line)| is_remark(line) || line.trim().is_empty());
    if let Some((number, line)) = remarks().find(|(_, line)| names::mentions_variant(line)) {
        let message = "This line speaks of a Sudoku variant, but only rows, columns and regions were applied. The verdicts do not hold under extra rules.";
        found.warnings.push(WarningKind::PossibleVariant.at(Note::at_line(number, message).quoting(line)));
    }

    let mut plan = Plan::new(&lines, forced.is_some(), purpose);
    if !forced.map_or_else(|| is_line_based(&plan, head, purpose), |format| format != Format::Grid) {
        return found;
    }
    if forced.is_none()
        && plan.size <= 5
        && plan.votes.puzzles == plan.size * plan.size
        && plan.first_line == 1
        && plan.table.is_none()
    {
        let (size, big) = (plan.size, plan.votes.puzzles);
        let message = format!(
            "These {big} lines were read as {size}x{size} puzzles, but could be one {big}x{big} grid. Set the format to lines or grid to decide."
        );
        found.warnings.push(WarningKind::AmbiguousFormat.at(Note::at_line(1, message)));
    }
    plan.extra_rule = remarks()
        .find_map(|(_, line)| names::declared_rule(text::comment(line).unwrap_or(line)))
        .map(Into::into);
    let count = lines.first().and_then(|line| line.trim_matches([' ', '\t', ',', ';', '"']).parse().ok());
    let delimited = plan.table.is_some()
        || lines
            .get(plan.first_line as usize - 1)
            .is_some_and(|line| line.contains([',', ';']) && text::comment(line).is_none());
    Detection {
        format: if delimited { Format::Csv } else { Format::Lines },
        declared_count: count.filter(|_| plan.first_line > 1),
        plan: Some(plan),
        ..found
    }
}

fn tree_format(lines: &[&str]) -> Option<Format> {
    let mut content =
        lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty() && text::comment(line).is_none());
    let first = content.next()?;
    // An id may look like a tag, but XML has no puzzle after the last tag of a line.
    let after_tags = first.rsplit('>').next().filter(|_| first.contains('>')).unwrap_or("");
    let is_id = first.rfind('<') < first.rfind('>')
        && after_tags.matches(|c: char| c.is_ascii_digit() || c == '.').count() >= 16;
    if first.starts_with('<')
        && !is_id
        && first[1..].starts_with(|c: char| c.is_alphabetic() || c == '?' || c == '!')
    {
        return Some(Format::Xml);
    }
    let (before, bracketed) = first.split_at(first.find(['[', '{'])?);
    let is_code = first.contains('=') && before.len() < 80 && !before.contains([',', '\t'])
        || before.ends_with('(')
        || before.ends_with("\": ");
    let is_section = bracketed.starts_with('[')
        && bracketed[1..].starts_with(char::is_alphabetic)
        && !bracketed.contains(',');
    if !(before.is_empty() && !is_section || is_code) {
        return None;
    }
    let is_document = |line: &str| {
        line.ends_with('}') && line.starts_with('{') && line.contains(':') || json::holds_puzzle(line)
    };
    match content.next() {
        Some(_) if before.is_empty() && is_document(first) => Some(Format::JsonLines),
        // Rows with no brackets around them all: blank lines may part several grids.
        Some(next)
            if before.is_empty()
                && [first, next]
                    .iter()
                    .all(|row| row.matches('[').count() == 1 && row.trim_end_matches(',').ends_with(']')) =>
        {
            None
        }
        // An id in brackets, and then the puzzle.
        _ if before.is_empty()
            && first.split_once(']').is_some_and(|(id, rest)| {
                !id.contains([',', '"', '\'']) && id.len() < 16 && rest.len() > 16 && !rest.contains('[')
            }) =>
        {
            None
        }
        _ => Some(Format::Json),
    }
}

fn is_line_based(plan: &Plan, head: &[u8], purpose: ReadPurpose) -> bool {
    let votes = plan.votes;
    if plan.size <= 5 {
        // Rows of a 16x16 or 25x25 grid have the same length, but larger digits.
        return votes.puzzles > 0 && votes.puzzles >= 3 * votes.rows
            || votes.puzzles > 0 && !blocks::finds_grid(head, purpose) && votes.puzzles >= votes.rows;
    }
    // Only the block reader pairs a map with a puzzle on another line.
    let lone_maps = votes.maps > 0 && votes.maps * 8 >= votes.puzzles && votes.puzzles > 0;
    votes.puzzles + votes.damaged + votes.maps > 0
        && !lone_maps
        && !(votes.rows >= 4 && blocks::finds_grid(head, purpose))
}

/// Whether a sheet of a workbook is more than notes.
pub fn may_hold_puzzles(sheet: &[u8]) -> bool {
    let head = &sheet[..sheet.len().min(1 << 15)];
    let digits = |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_digit()).count();
    let rows = head
        .split(|&byte| byte == b'\n')
        .filter(|line| digits(line) > 0 && !line.iter().any(u8::is_ascii_alphabetic));
    rows.count() >= 4
        || detect(head, None, ReadPurpose::Puzzles).plan.is_some()
        || blocks::finds_grid(head, ReadPurpose::Puzzles)
}
