//! Grids with one row a line, plain or drawn, with titles and rulings between.

mod line;
mod margins;
mod pairing;
mod readings;
mod shape;
mod style;

use std::io::Cursor;

use sudokud_core::grid::BoxShape;

use self::line::{Line, LineKind, is_move};
use self::pairing::Pairing;
use self::shape::{BlockMatch, RowFormat, WINDOW};
use crate::batch::{Batch, EntryBody, ReadPurpose};
use crate::limits::Limits;
use crate::lines::{self, LineScan};
use crate::names::{self, FieldRole};
use crate::note::{Note, WarningKind};
use crate::record::{MAX_ID_CHARS, Parsed, Record};
use crate::serial::SerialReader;
use crate::source::{ReadStop, Source};
use crate::text;

pub struct Blocks {
    source: Source,
    purpose: ReadPurpose,
    window: Vec<Line>,
    /// The first line of `window` that is not yet read.
    at: usize,
    /// In a `.sdk` file with sections, whether we are outside `[Puzzle]`.
    outside_puzzle: bool,
    stop: Option<ReadStop>,
    last: Option<RowFormat>,
    checked_to: u64,
    title: String,
    extra_rule: Option<String>,
    pairing: Pairing,
    /// A map that could not be read, and so spoils the puzzle after it.
    broken_map: Option<Parsed>,
    /// A lone odd line is a fault only if the file has nothing better.
    first_stray: Option<Parsed>,
    found_any: bool,
}

impl Blocks {
    pub fn new(source: Source, purpose: ReadPurpose) -> Self {
        Self {
            source,
            purpose,
            window: Vec::new(),
            at: 0,
            outside_puzzle: false,
            stop: None,
            last: None,
            checked_to: 0,
            title: String::new(),
            extra_rule: None,
            pairing: Pairing::default(),
            broken_map: None,
            first_stray: None,
            found_any: false,
        }
    }

    fn refill(&mut self) {
        let mut buffer = Vec::new();
        while self.window.len() - self.at < WINDOW / 2 && !self.source.is_done() {
            self.window.drain(..std::mem::take(&mut self.at));
            let first = match self.source.next_lines(1 << 15, &mut buffer, <[u8]>::len) {
                Ok(first) => first,
                Err(stop) => return self.stop = Some(stop),
            };
            for (number, line) in (first..).zip(buffer.split_inclusive(|&byte| byte == b'\n')) {
                let line = text::clean(line);
                let section = line.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
                if let Some(name) =
                    section.filter(|name| name.len() > 3 && name.chars().all(char::is_alphabetic))
                {
                    self.outside_puzzle =
                        names::role(name) == FieldRole::Ignored || name.to_lowercase().starts_with("colo");
                }
                let skipped = self.outside_puzzle && section.is_none();
                self.window.push(Line::new(number, if skipped { "" } else { &line }));
            }
        }
    }

    /// Drops the titles and comments before the next grid, and all but the
    /// nearest gaps, which may be its first rows.
    fn skip_to_block(&mut self) {
        let lines = &self.window[self.at..];
        let ahead = lines
            .iter()
            .position(|line| matches!(line.kind, LineKind::Content | LineKind::Bare) || is_one_liner(line))
            .unwrap_or(lines.len());
        let mut start = ahead.saturating_sub(25);
        for (index, line) in lines[..ahead].iter().enumerate().filter(|(_, line)| line.kind != LineKind::Gap)
        {
            let remark = text::comment(&line.text).unwrap_or(&line.text);
            if let Some(rule) = names::declared_rule(remark) {
                self.extra_rule = Some(rule.into());
            }
            // `#A`, `#B` and so on are a `.sdk` file's author, date and other facts.
            let is_fact = line.text.starts_with('#') && line.text[1..].starts_with(char::is_uppercase);
            if !is_fact && !is_move(&line.text) && !line.text.starts_with("sep=") {
                self.title = remark.trim_matches(|c: char| c.is_whitespace() || ",;:\"[]".contains(c)).into();
            }
            start = start.max(index + 1);
        }
        self.at += start;
    }

    fn take_grid(&mut self, found: BlockMatch, batch: &mut Batch) {
        let lead = &self.window[self.at..self.at + found.start];
        let numbers: Vec<usize> = lead
            .iter()
            .flat_map(|line| line.text.split([' ', '\t', ',', 'x']))
            .filter_map(|word| word.parse().ok())
            .collect();
        let mut record = Record::new(found.grid);
        if let &[height @ 2..=25, width @ 2..=25] = numbers.as_slice() {
            record.boxes = Some(BoxShape { height, width });
        } else if let Some(line) = lead.iter().rfind(|line| {
            line.kind == LineKind::Content
                && (line.text.contains(char::is_alphabetic) || line.text.contains('.'))
        }) {
            self.title = line.text.trim().into();
        }
        if let Some(&first) = found.padded_lines.first() {
            let lines: Vec<_> = found.padded_lines.iter().map(u64::to_string).collect();
            let message = format!(
                "Short rows were padded with blanks (line {}). Write blanks as - or . so that no editor strips them.",
                lines.join(", ")
            );
            record.warnings.push(WarningKind::PaddedRows.at(Note::at_line(first, message)));
        }
        if found.ambiguous {
            let message = "The grid has an empty line or column at each edge; the first was read as its blank cells. Write blanks as . to decide.";
            record.warnings.push(WarningKind::AmbiguousFormat.at(Note::at_line(record.line, message)));
        }
        self.last = Some(found.reading);
        self.at += found.end;
        // A frame's bottom edge must not be taken for the top row of the next grid.
        while self.window.get(self.at).is_some_and(|line| {
            line.kind == LineKind::Bare
                && line.text.contains(['+', '=', '*', '\u{2500}', '\u{2550}'])
                && line.text.len() > found.reading.size * 2
        }) {
            self.at += 1;
        }
        self.take_record(record, batch);
    }

    fn take_record(&mut self, mut record: Record, batch: &mut Batch) {
        self.found_any = true;
        let title = std::mem::take(&mut self.title);
        let titled_solution =
            names::role(&title) == FieldRole::Solution && title.len() < 24 && record.givens.is_full();
        if record.id.is_empty() && title != "Puzzle" {
            record.id = title.chars().take(MAX_ID_CHARS).collect();
        }
        if let Some(broken) = self.broken_map.take() {
            batch.push(broken.named(&record.id));
        } else if let Some(rule) = self.extra_rule.as_ref().filter(|_| !titled_solution) {
            self.pairing.push_malformed(Parsed::from(record).under_extra_rule(rule), false, batch);
        } else {
            self.pairing.push(record, titled_solution, batch);
        }
    }

    fn take_malformed(&mut self, found: Parsed, may_be_map: bool, batch: &mut Batch) {
        self.found_any = true;
        if let Some(broken) = self.broken_map.take() {
            batch.push(broken);
        }
        self.broken_map =
            self.pairing.push_malformed(found.named(&std::mem::take(&mut self.title)), may_be_map, batch);
    }

    fn take_wreck(&mut self, first: usize, batch: &mut Batch) {
        self.at += first;
        let lines = &self.window[self.at..];
        let malformed = readings::diagnose(lines, self.last, self.purpose);
        let block = &lines[..malformed.len];
        let symbols = || {
            block
                .iter()
                .flat_map(|line| line.text.chars())
                .filter(|c| c.is_alphanumeric() || "._-".contains(*c))
        };
        let repeats = symbols()
            .zip(symbols().skip(1))
            .filter(|&(a, b)| a == b && a.is_alphanumeric() && !"0xX".contains(a));
        let may_be_map = self.purpose == ReadPurpose::Puzzles
            && malformed.rows >= 3
            && repeats.count() * 3 >= symbols().count()
            && !symbols().any(|c| "._-".contains(c));
        let is_cells = |line: &Line| {
            line.kind == LineKind::Content
                && line.text.chars().filter(|c| c.is_alphabetic() && *c != 'x').count() * 2
                    < symbols().count() / malformed.rows.max(1)
        };
        let is_spare_row = self.last.is_some_and(|last| {
            block.iter().any(|line| {
                line.kind == LineKind::Content
                    && last.style.row(line.body(), last.size, last.indent).is_some_and(|row| !row.padded)
            })
        });
        let is_serious = malformed.rows >= 2
            && (block.iter().any(is_cells)
                || may_be_map
                || self.purpose == ReadPurpose::Map
                || block.iter().all(|line| !line.text.contains(' ')))
            || is_spare_row;
        let has_content = block.iter().any(|line| line.kind == LineKind::Content);
        let found = Parsed::Malformed { id: String::new(), notes: malformed.notes };
        self.at += malformed.len;
        if malformed.is_candidates && self.last.is_some() {
            // Apps copy the candidates after the givens.
        } else if is_serious && (has_content || malformed.rows >= 3) {
            self.take_malformed(found, may_be_map, batch);
        } else if self.first_stray.is_none() && malformed.rows > 0 {
            self.first_stray = Some(found);
        }
    }

    fn finish(&mut self, batch: &mut Batch) -> Result<bool, ReadStop> {
        self.pairing.finish(batch);
        let stray = self.first_stray.take().filter(|_| !self.found_any && self.stop.is_none());
        self.broken_map.take().into_iter().chain(stray).for_each(|found| batch.push(found));
        self.stop.take().map_or(Ok(false), Err)
    }
}

/// Whether a line may be a whole puzzle, too long to be a row.
fn is_one_liner(line: &Line) -> bool {
    line.kind != LineKind::Comment
        && line.text.split(|c: char| !c.is_alphanumeric() && c != '.').any(|token| token.len() >= 36)
}

impl SerialReader for Blocks {
    fn advance(&mut self, batch: &mut Batch) -> Result<bool, ReadStop> {
        self.refill();
        let before = self.at;
        self.skip_to_block();
        if self.at - before > WINDOW / 4 {
            return Ok(true);
        }
        let lines = &self.window[self.at..];
        let first = lines.iter().position(|line| line.kind != LineKind::Gap);
        if let Some((index, line)) =
            first.map(|index| (index, &lines[index])).filter(|(_, line)| is_one_liner(line))
        {
            let scan = lines::scan(&line.text, line.number, None, false);
            if !matches!(scan, LineScan::Other) || line.kind == LineKind::Title {
                self.at += index + 1;
                match scan {
                    LineScan::Puzzle(record) => self.take_record(*record, batch),
                    LineScan::Damaged(found) => self.take_malformed(found, false, batch),
                    LineScan::Other => {}
                }
                return Ok(true);
            }
        }
        let worth_a_try = first.is_some()
            || !self.found_any
                && self
                    .window
                    .iter()
                    .all(|line| line.kind == LineKind::Gap && line.text.len() == self.window.len());
        let found = worth_a_try
            .then(|| readings::best_match(lines, self.last, self.purpose, &mut self.checked_to))
            .flatten();
        // Lines of dashes alone are a grid only if there is nothing else.
        let is_decoration = |found: &BlockMatch| {
            found.reading.size < 4
                && self.window.iter().any(|line| !matches!(line.kind, LineKind::Bare | LineKind::Gap))
                && lines[found.start..found.end].iter().all(|line| line.kind != LineKind::Content)
        };
        match (found.filter(|found| !is_decoration(found)), first) {
            (Some(found), _) => self.take_grid(found, batch),
            (None, Some(first)) => self.take_wreck(first, batch),
            (None, None) if self.source.is_done() => return self.finish(batch),
            (None, None) => self.at = self.window.len(),
        }
        Ok(true)
    }
}

/// Whether the start of a file has a sound grid of several lines.
pub fn finds_grid(head: &[u8], purpose: ReadPurpose) -> bool {
    let mut blocks =
        Blocks::new(Source::new(Box::new(Cursor::new(head.to_vec())), Limits::default()), purpose);
    let mut batch = Batch::default();
    batch.reset(purpose);
    let mut steps = 0..60;
    while steps.next().is_some() && matches!(blocks.advance(&mut batch), Ok(true)) {}
    blocks.pairing.finish(&mut batch);
    blocks.last.is_some_and(|reading| reading.size >= 4)
        && batch.entries().any(|entry| matches!(entry.body, EntryBody::Puzzle(_)))
}
