//! The file that gives a killer its cages: a grid of labels, with a dot for no cage, and then `label=sum` for each.

use std::collections::BTreeMap;
use std::io::{self, Read};

use sudokud_core::grid::{MAX_SIZE, RuleKind, size_for};

use crate::apps;
use crate::file::{self, FileContent, ReadStop, Usage};
use crate::grid::Cages;
use crate::limits::Limits;
use crate::note::{Note, brief};
use crate::options::ReadOptions;
use crate::place::Snippet;
use crate::supervision::Supervision;
use crate::text::{clean, comment};
use crate::words::{self};

pub fn read_cages(
    input: impl Read + Send + 'static,
    limits: Limits,
    supervision: &Supervision,
) -> io::Result<Result<Cages, Note>> {
    read_cages_within(Box::new(input), limits, &Usage::new(supervision))
}

pub(crate) fn read_cages_within(
    input: Box<dyn Read + Send>,
    limits: Limits,
    usage: &Usage,
) -> io::Result<Result<Cages, Note>> {
    // One grid and its sums take far less than a line may.
    let options =
        ReadOptions { limits: Limits { document: limits.line, ..limits }, ..ReadOptions::default() };
    let text = file::open(input, None, &options, usage, |_, _| ()).and_then(|content| match content {
        FileContent::Text(source, ()) => source.whole_text(0),
        _ => Err(ReadStop::bad("A cage file must be text: a grid of labels, and then label=sum for each.")),
    });
    match text {
        Ok(text) => Ok(parse(&text)),
        Err(stop) => stop.into_note().map(Err),
    }
}

struct StatedSum {
    /// 0 for a cage that has none.
    sum: u16,
    line: u64,
}

fn parse(text: &str) -> Result<Cages, Note> {
    let lines: Vec<_> = text.lines().map(clean).collect();
    let (mut rows, mut sums) = (Vec::new(), BTreeMap::new());
    for (number, line) in (1..).zip(&lines) {
        let line = Snippet::whole_line(line, number);
        if let Some(remark) = comment(line.text).or(line.text.strip_suffix(':')) {
            if names_other_rule(remark) {
                return Err(line.note("A cage file holds only cages, but this speaks of another rule. Declare that in the puzzle's own file."));
            }
        } else if line.text.contains('=')
            || !rows.is_empty() && line.text.contains(':')
            || is_row_of_sum(line, &rows)
        {
            read_sums(line, &mut sums)?;
        } else if line.text.contains(|symbol: char| symbol.is_alphanumeric() || symbol == '.') {
            rows.push(line);
        }
    }
    let labels = labels_in(&rows)?;
    let is_caged =
        |label: &&str| !["", ".", "-", "_"].contains(label) && (*label != "0" || sums.contains_key("0"));
    if let Some(label) = labels.iter().copied().filter(is_caged).find(|label| !sums.contains_key(label)) {
        let (line, label) =
            (rows.iter().find(|row| row.text.contains(label)).unwrap_or(&rows[0]), brief(label));
        return Err(
            line.note(format!("The cage {label} has no sum. Add {label}=SUM, in the same letter case, or {label}=? if it has none."))
        );
    } else if let Some((label, stated)) = sums.iter().find(|(label, _)| !labels.contains(label)) {
        let message = format!(
            "There is a sum for {}, but no cell has that label. Labels differ by letter case.",
            brief(label)
        );
        return Err(Note::at_line(stated.line, message));
    }
    let size = labels.len().isqrt();
    let first = |label| labels.iter().position(|other| other == label).filter(|_| is_caged(label));
    Ok(Cages { size, rules: apps::cages(size, labels.iter().map(first), |first| sums[labels[first]].sum) })
}

fn names_other_rule(remark: &str) -> bool {
    let killer = [RuleKind::Killer].into_iter().collect();
    !words::MentionedRules::of(remark).beyond(killer, true).is_empty()
}

/// A spreadsheet has a label and its sum in two fields, below a grid that has all its rows.
fn is_row_of_sum(line: Snippet, rows: &[Snippet]) -> bool {
    let fields: Vec<_> = line.text.split([',', ';', '\t', ' ']).filter(|field| !field.is_empty()).collect();
    matches!(fields[..], [_, sum] if sum.parse::<u16>().is_ok())
        && (3..=MAX_SIZE).contains(&rows.len())
        && labels_in(rows).is_ok()
}

fn read_sums<'a>(line: Snippet<'a>, sums: &mut BTreeMap<&'a str, StatedSum>) -> Result<(), Note> {
    let mut words = line.text.split([' ', '\t', ',', ';', '=', ':', '"']).filter(|word| !word.is_empty());
    while let Some(label) = words.next() {
        let fault = |what: &str| Err(line.part(label).note(format!("The cage {} {what}", brief(label))));
        let sum = match words.next() {
            Some("?") => 0,
            sum => match sum.and_then(|sum| sum.parse().ok()).filter(|&sum| sum > 0) {
                Some(sum) => sum,
                None => return fault("has no number for its sum. Write it as a=12, or a=? if it has none."),
            },
        };
        if sums
            .insert(label, StatedSum { sum, line: line.place.line })
            .is_some_and(|earlier| earlier.sum != sum)
        {
            return fault("has two sums. Keep one, or give the other cage a label of its own.");
        }
    }
    Ok(())
}

/// A label is one character, or a word among separators. The grid may be on one line.
fn labels_in<'a>(rows: &[Snippet<'a>]) -> Result<Vec<&'a str>, Note> {
    let fits = |count: usize| {
        if rows.len() == 1 { size_for(count).is_some_and(|size| size > 1) } else { count == rows.len() }
    };
    let mut labels = Vec::new();
    for row in rows {
        let fields: Vec<_> =
            row.text.split([',', ';', '\t']).map(|field| field.trim_matches([' ', '"'])).collect();
        let words: Vec<_> =
            row.text.split([' ', '\t', ',', ';', '|']).filter(|word| !word.is_empty()).collect();
        let symbols = words.iter().flat_map(|word| word.split_inclusive(|_| true)).collect();
        let Some(cells) = [fields, words, symbols].into_iter().find(|cells| fits(cells.len())) else {
            let count = rows.len();
            let message = format!(
                "The grid of cages has {count} rows, but this one does not have {count} labels. Give every cell one, and a dot for no cage."
            );
            return Err(Note { column: None, ..row.note(message) });
        };
        labels.extend(cells);
    }
    let missing = || {
        Note::at_line(
            1,
            "The cage file has no grid of up to 25x25 labels. Write one row a line, and then label=sum for each cage.",
        )
    };
    size_for(labels.len()).map(|_| labels).ok_or_else(missing)
}
