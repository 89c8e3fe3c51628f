//! The plan for a file of lines: what its first lines show about all of them.
//!
//! It is made once, so that workers can then parse any chunk on their own.

use super::fields::{self, LineScan, is_prose, scan};
use super::table::Columns;
use crate::batch::{ReadPurpose, SOLUTION_REACH, mixed_size_warning};
use crate::note::Note;
use crate::record::{Parsed, Record};
use crate::{field, text};

/// More lines of text than this are no title.
const MAX_PREAMBLE: usize = 10;
/// How many lines are sampled to decide the plan.
const SAMPLE: usize = 48;

#[derive(Debug)]
pub struct Plan {
    pub size: usize,
    /// Titles and the header come before this line.
    pub first_line: u64,
    pub table: Option<Columns>,
    /// Most lines state a solution, so a lone full grid has lost its puzzle.
    pub has_solutions: bool,
    /// A line of separate cells starts with a row number.
    has_index: bool,
    /// The extra rule that the file declares.
    pub extra_rule: Option<String>,
    purpose: ReadPurpose,
    pub votes: Votes,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Votes {
    pub puzzles: usize,
    pub damaged: usize,
    /// Lines that are box maps and nothing else.
    pub maps: usize,
    /// Other lines that have digits or dots and no words: perhaps rows of a grid.
    pub rows: usize,
}

/// A line of punctuation that is not as long as an empty grid.
fn is_ruling(line: &str, size: usize) -> bool {
    !line.contains(|c: char| c.is_alphanumeric() || c == '.') && line.chars().count() != size * size
}

impl Plan {
    /// `lines` are the file's first. `insist` accepts 2x2 and 3x3 puzzles too.
    pub fn new(lines: &[&str], insist: bool, purpose: ReadPurpose) -> Self {
        let is_content = |line: &str| !line.trim().is_empty() && text::comment(line).is_none();
        let content: Vec<_> =
            (1..).zip(lines.iter().copied()).filter(|(_, line)| is_content(line)).take(SAMPLE).collect();
        let has_index = has_index(&content);
        let scan_all =
            |size| -> Vec<LineScan> {
                content
                    .iter()
                    .map(|&(number, line)| {
                        if is_ruling(line, 9) { LineScan::Other } else { scan(line, number, size, has_index) }
                    })
                    .collect()
            };
        let scans = scan_all(None);
        let records = || {
            scans
                .iter()
                .filter_map(|scan| if let LineScan::Puzzle(record) = scan { Some(record) } else { None })
        };
        let votes_for = |size: usize| records().filter(|record| record.givens.size == size).count();
        let tiny = || {
            content.first().and_then(|(_, line)| sudokud_core::grid::size_for(line.len())).filter(|_| insist)
        };
        let size = records()
            .map(|record| record.givens.size)
            .max_by_key(|&size| (votes_for(size), size == 9, size))
            .or_else(tiny)
            .unwrap_or(9);

        let mut votes = Votes::default();
        for (scan, (_, line)) in scans.iter().zip(&content) {
            match scan {
                LineScan::Puzzle(record)
                    if purpose == ReadPurpose::Puzzles && record.givens.is_map_like() =>
                {
                    votes.maps += 1
                }
                // A blank row of a large grid looks like an empty small puzzle.
                LineScan::Puzzle(record)
                    if record.givens.size < 6 && record.givens.marks().all(|mark| mark.is_blank()) => {}
                LineScan::Puzzle(_) => votes.puzzles += 1,
                LineScan::Damaged(_) => votes.damaged += 1,
                LineScan::Other => {
                    votes.rows += usize::from(
                        !is_ruling(line, 9)
                            && !is_prose(line)
                            && (!text::is_wordy(line)
                                && line.contains(|c: char| c.is_ascii_digit() || c == '.')
                                || line.len() == size * size),
                    )
                }
            }
        }

        let is_title = |&(scan, &(_, line)): &(&LineScan, &(u64, &str))| {
            let longest = line.split_whitespace().map(str::len).max().unwrap_or(0);
            let mangled = longest * 10 >= size * size * 7
                && line.len() <= size * size * 2
                && !line.contains([',', ';', '\t', '|', '/'])
                && !text::is_wordy(line);
            let cut_short = line.trim().len() >= 8
                && line.trim().bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
                && line.contains(['.', '0']);
            (matches!(scan, LineScan::Other) && !(mangled && size >= 6 || cut_short)
                || is_column_numbers(line))
                && !(insist && line.len() == size * size)
        };
        let titles = scans.iter().zip(&content).take_while(is_title).count();
        let titles = if titles == content.len() { 0 } else { titles.min(MAX_PREAMBLE) };
        let rows: Vec<_> = content[titles..].iter().map(|(_, line)| *line).collect();
        let table =
            content[..titles].iter().rev().take(2).find_map(|(_, header)| Columns::new(header, &rows, size));
        let stated = records().filter(|record| record.solution.is_some()).count();
        Self {
            size,
            first_line: titles.checked_sub(1).map_or(1, |last| content[last].0 + 1),
            table,
            has_solutions: stated * 2 > votes.puzzles,
            has_index,
            extra_rule: None,
            purpose,
            votes,
        }
    }

    /// Whether lines may take the fast path in `plain`.
    pub fn is_plain(&self) -> bool {
        let usual = self.size == 9 && self.extra_rule.is_none() && self.purpose == ReadPurpose::Puzzles;
        usual && self.table.as_ref().is_none_or(Columns::is_puzzle_then_solution)
    }

    #[inline]
    pub fn separates(&self, byte: u8) -> bool {
        match &self.table {
            Some(table) => char::from(byte) == table.delimiter,
            None => b", \t;:|".contains(&byte),
        }
    }

    /// `None` for a line that holds no puzzle and was not meant to.
    pub fn read(&self, line: &str, number: u64) -> Option<Parsed> {
        let repeats_header = || self.table.as_ref().is_some_and(|table| table.is_header(line));
        let row = || self.table.as_ref()?.read(line, number, self.size);
        if number < self.first_line || line.trim().is_empty() || repeats_header() {
            return None;
        }
        let mut found = match (text::comment(line), row()) {
            // In a table, `#12` may be an id.
            (Some(_), Some(Parsed::Record(record))) if !record.id.is_empty() && !line.starts_with("# ") => {
                Parsed::Record(record)
            }
            (Some(_), _) => return None,
            (None, Some(Parsed::Malformed { .. })) if self.is_remark(line) => return None,
            (None, Some(found)) => found,
            (None, None) => self.read_by_content(line, number)?,
        };
        if let Parsed::Record(record) = &mut found
            && record.givens.size != self.size
        {
            record.warnings.push(mixed_size_warning(record, self.size));
        }
        Some(match &self.extra_rule {
            Some(rule) => found.under_extra_rule(rule),
            None => found,
        })
    }

    fn read_by_content(&self, line: &str, number: u64) -> Option<Parsed> {
        let lost_puzzle =
            |record: &Record| self.has_solutions && record.solution.is_none() && record.givens.is_full();
        match scan(line, number, Some(self.size), self.has_index) {
            _ if is_ruling(line, self.size) && line.contains(['-', '=', '_', '*', ',', ';']) => None,
            LineScan::Puzzle(record) if lost_puzzle(&record) => {
                Some(Note::at_line(number, field::complaint("", self.size)).quoting(line).into())
            }
            LineScan::Puzzle(record) => Some(Parsed::Record(record)),
            LineScan::Damaged(found) => Some(found),
            LineScan::Other if self.is_remark(line) => None,
            LineScan::Other => Some(fields::not_a_puzzle(line, number, self.size).into()),
        }
    }

    /// In a table, an odd quote marks one part of a field that spans lines.
    fn is_remark(&self, line: &str) -> bool {
        let has_grid = line
            .split(|c: char| !c.is_alphanumeric() && c != '.')
            .any(|token| token.len() * 2 >= self.size * self.size);
        let in_field = self.table.is_some() && line.matches('"').count() % 2 == 1 && !has_grid;
        in_field || is_prose(line) && !has_grid || is_prose(line) && self.size < 6
    }

    /// Where to end a chunk so that no puzzle is parted from a solution on a
    /// later line: before the last puzzle, if that is near the end.
    pub fn safe_cut(&self, text: &[u8]) -> usize {
        let mut end = text.len();
        for _ in 0..SOLUTION_REACH {
            let Some(body) = text[..end].strip_suffix(b"\n") else { break };
            let start = memchr::memrchr(b'\n', body).map_or(0, |newline| newline + 1);
            match self.read(&text::clean(&body[start..]), u64::MAX) {
                Some(Parsed::Record(record)) if !record.givens.is_full() => return start,
                Some(_) => break,
                None => end = start,
            }
        }
        text.len()
    }
}

fn short_fields(line: &str) -> Vec<&str> {
    match ['\t', ';', ','].into_iter().find(|&delimiter| line.contains(delimiter)) {
        Some(delimiter) => line.split(delimiter).map(text::unquote).collect(),
        None => line.split_whitespace().collect(),
    }
}

/// The header that a data frame gives to 81 unnamed columns.
fn is_column_numbers(line: &str) -> bool {
    let numbers: Vec<u32> = short_fields(line).into_iter().filter_map(|field| field.parse().ok()).collect();
    numbers.len() >= 36 && numbers.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
}

/// Whether lines of separate cells have one field too many, and it counts up.
fn has_index(content: &[(u64, &str)]) -> bool {
    let one_over = |len: usize| [36, 81, 162, 256, 512].contains(&len.wrapping_sub(1));
    let rows = content.iter().map(|(_, line)| short_fields(line)).filter(|fields| one_over(fields.len()));
    let firsts: Vec<u64> = rows.filter_map(|fields| fields[0].parse().ok()).collect();
    firsts.len() >= 2
        && (firsts.is_sorted_by(|a, b| a.checked_add(1) == Some(*b))
            || firsts.iter().any(|&first| first > 25))
}
