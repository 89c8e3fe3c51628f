//! The file that gives a killer its cages: a grid of labels, with a dot for no cage, and then `label=sum` for each.

use std::collections::BTreeMap;

use sudokud_core::grid::{MAX_SIZE, RuleKind, size_for};
use sudokud_faults::{CageFault, Quote};

use crate::formats::apps;
use crate::formats::text::{clean, comment};
use crate::note::Note;
use crate::place::Snippet;
use crate::setup::Cages;
use crate::words;

struct StatedSum {
    /// 0 for a cage that has none.
    sum: u16,
    line: u64,
}

pub fn parse(text: &str) -> Result<Cages, Note> {
    let lines: Vec<_> = text.lines().map(clean).collect();
    let (mut rows, mut sums) = (Vec::new(), BTreeMap::new());
    for (number, line) in (1..).zip(&lines) {
        let line = Snippet::whole_line(line, number);
        if let Some(remark) = comment(line.text).or(line.text.strip_suffix(':')) {
            if names_other_rule(remark) {
                return Err(line.note(CageFault::OtherRule));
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
        let line = rows.iter().find(|row| row.text.contains(label)).unwrap_or(&rows[0]);
        return Err(line.note(CageFault::NoSum(Quote::of(label))));
    } else if let Some((label, stated)) = sums.iter().find(|(label, _)| !labels.contains(label)) {
        return Err(Note::at_line(stated.line, CageFault::NoCells(Quote::of(label))));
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
        let fault = |kind: fn(Quote) -> CageFault| Err(line.part(label).note(kind(Quote::of(label))));
        let sum = match words.next() {
            Some("?") => 0,
            sum => match sum.and_then(|sum| sum.parse().ok()).filter(|&sum| sum > 0) {
                Some(sum) => sum,
                None => return fault(CageFault::BadSum),
            },
        };
        if sums
            .insert(label, StatedSum { sum, line: line.place.line })
            .is_some_and(|earlier| earlier.sum != sum)
        {
            return fault(CageFault::TwoSums);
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
            let fault =
                if rows.len() == 1 { CageFault::NoGrid } else { CageFault::UnevenRow { rows: rows.len() } };
            return Err(Note { column: None, ..row.note(fault) });
        };
        labels.extend(cells);
    }
    size_for(labels.len()).map(|_| labels).ok_or_else(|| Note::at_line(1, CageFault::NoGrid))
}
