//! Keeps count of what was done to the records while a file is written, and lists that for `--changes`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use sudokud_core::grid::cell_name;

use super::filter::LeftOut;
use super::options::{AddedField, ExportOptions};
use super::record::{Fate, KeptPuzzle, LoggedRecord, StatedSolution};
use super::sorted::SortedPart;
use super::spool::Spool;
use super::verify::Expectation;
use crate::results::csv_field;
use crate::store::CHANGES_HEADER;

/// What became of a record that was to be kept.
#[derive(Debug, Default)]
pub struct Applied {
    /// Why it is left out after all.
    pub dropped: Option<LeftOut>,
    pub added: Vec<AddedField>,
    /// Its record has no room for these, or it has no such value.
    pub not_added: Vec<AddedField>,
    /// The new file states its solution, whether that was asked for or not.
    pub gains_solution: bool,
    /// The new file leaves out the solution that it states.
    pub loses_solution: bool,
}

#[derive(Debug, Default)]
pub struct ExportCounts {
    pub written: u64,
    pub left_out: BTreeMap<LeftOut, u64>,
    pub mended_givens: u64,
    pub corrected_grades: u64,
    pub corrected_solutions: u64,
    pub added: BTreeMap<AddedField, u64>,
    pub not_added: BTreeMap<AddedField, u64>,
    /// Those that were to get a rating or a band, and have none.
    pub unrated: u64,
    /// For each field that the new file does not have, how many puzzles had a value in it.
    pub not_carried: BTreeMap<String, u64>,
    /// Lines like `Level: easy` in plain text, which are in no record and so were not carried.
    pub loose_lines: u64,
    /// The members of zip archives that were kept although no puzzle was read in them.
    pub other_members: Vec<String>,
    /// The inputs that have no copy in a mirrored folder.
    pub unwritten_files: Vec<String>,
    /// Sentences on what else differs from the inputs.
    pub remarks: BTreeSet<String>,
}

pub struct Ledger {
    pub counts: ExportCounts,
    pub expected: Expectation,
    /// Rows of CSV. `None` unless changes are listed.
    changes: Option<Spool>,
}

fn add_counts<Key: Ord>(all: &mut BTreeMap<Key, u64>, more: impl IntoIterator<Item = (Key, u64)>) {
    more.into_iter().for_each(|(key, count)| *all.entry(key).or_default() += count);
}

impl Ledger {
    pub fn new(options: &ExportOptions) -> Self {
        let changes = options.lists_changes.then(|| Spool::new(&options.spool));
        Self { counts: ExportCounts::default(), expected: Expectation::default(), changes }
    }

    /// Takes a part's counts. Each of its logged records must then be noted.
    pub fn start(&mut self, part: &SortedPart) {
        self.counts.written += part.kept;
        add_counts(&mut self.counts.left_out, part.left_out.clone());
        self.expected.join(part.unlogged);
    }

    pub fn note(&mut self, part: &SortedPart, record: &LoggedRecord, applied: &Applied) -> io::Result<()> {
        let puzzle = match &record.fate {
            Fate::LeftOut { why, message } => {
                return self.list(part, record, "left_out", why.name(), message);
            }
            Fate::Kept(puzzle) => puzzle,
        };
        if let Some(why) = applied.dropped {
            self.counts.written -= 1;
            add_counts(&mut self.counts.left_out, [(why, 1)]);
            return self.list(part, record, "left_out", why.name(), &format!("It is {}.", why.words()));
        }
        let has_solution = puzzle.stated != StatedSolution::None
            || applied.gains_solution
            || applied.added.contains(&AddedField::Solution);
        let stated = Some(&puzzle.solution[..]).filter(|_| has_solution && !applied.loses_solution);
        self.expected.add(puzzle.checksum, stated);
        if let Some(mistyped) = &puzzle.mistyped {
            self.counts.mended_givens += 1;
            self.list(part, record, "changed", "typo", &differences(mistyped, &puzzle.givens, puzzle))?;
        }
        if let StatedSolution::Wrong(stated) = &puzzle.stated {
            self.counts.corrected_solutions += 1;
            self.list(
                part,
                record,
                "changed",
                "wrong_solution",
                &differences(stated, &puzzle.solution, puzzle),
            )?;
        }
        if let Some((wrong, band)) = puzzle.wrong_grade.as_ref().zip(puzzle.band()) {
            self.counts.corrected_grades += 1;
            self.list(
                part,
                record,
                "changed",
                "wrong_grade",
                &format!("The grade was {}, and is {band}.", wrong.text),
            )?;
        }
        add_counts(&mut self.counts.added, applied.added.iter().map(|&field| (field, 1)));
        let has_value = |field: &&AddedField| match field {
            AddedField::Rating => puzzle.grade.is_some(),
            AddedField::Band => puzzle.band().is_some(),
            _ => true,
        };
        self.counts.unrated += u64::from(!applied.not_added.iter().all(|field| has_value(&field)));
        add_counts(
            &mut self.counts.not_added,
            applied.not_added.iter().filter(has_value).map(|&field| (field, 1)),
        );
        if self.changes.is_none() || applied.added.is_empty() {
            return Ok(());
        }
        let names: Vec<_> = applied.added.iter().map(|field| field.name()).collect();
        self.list(part, record, "changed", "added", &format!("Added: {}.", names.join(", ")))
    }

    pub fn note_not_carried(&mut self, name: &str) {
        match self.counts.not_carried.get_mut(name) {
            Some(count) => *count += 1,
            None => drop(self.counts.not_carried.insert(name.into(), 1)),
        }
    }

    fn list(
        &mut self,
        part: &SortedPart,
        record: &LoggedRecord,
        action: &str,
        reason: &str,
        message: &str,
    ) -> io::Result<()> {
        let Some(changes) = &mut self.changes else { return Ok(()) };
        let number = |number: Option<u64>| number.map(|it| it.to_string()).unwrap_or_default();
        let [page, line, item] = [record.page.map(u64::from), Some(record.line), record.item].map(number);
        let (member, mut row) = (part.member.as_deref().unwrap_or_default(), Vec::new());
        for field in
            [&part.file, member, &record.sheet, &page, &line, &item, &record.id, action, reason, message]
        {
            csv_field(&mut row, field.as_bytes());
            row.push(b',');
        }
        row.pop();
        row.push(b'\n');
        changes.push(&serde_bytes::Bytes::new(&row))
    }

    /// Adds the ledger of a file that has been written.
    pub fn join(&mut self, other: Self) -> io::Result<()> {
        let (own, counts) = (&mut self.counts, other.counts);
        own.written += counts.written;
        own.unrated += counts.unrated;
        own.loose_lines += counts.loose_lines;
        own.mended_givens += counts.mended_givens;
        own.corrected_grades += counts.corrected_grades;
        own.corrected_solutions += counts.corrected_solutions;
        add_counts(&mut own.left_out, counts.left_out);
        add_counts(&mut own.added, counts.added);
        add_counts(&mut own.not_added, counts.not_added);
        add_counts(&mut own.not_carried, counts.not_carried);
        own.remarks.extend(counts.remarks);
        own.unwritten_files.extend(counts.unwritten_files);
        own.other_members.extend(counts.other_members);
        self.expected.join(other.expected);
        let (Some(own), Some(other)) = (&mut self.changes, &other.changes) else { return Ok(()) };
        other
            .values(0..other.position())
            .try_for_each(|row: io::Result<serde_bytes::ByteBuf>| own.push(&row?))
    }

    pub fn write_changes(&self, out: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::new(out);
        writeln!(out, "{CHANGES_HEADER}")?;
        let mut rows = self.changes.iter().flat_map(|changes| changes.values(0..changes.position()));
        rows.try_for_each(|row: io::Result<serde_bytes::ByteBuf>| out.write_all(&row?))?;
        out.flush()
    }
}

/// Says how a grid was changed.
fn differences(old: &[u8], new: &[u8], puzzle: &KeptPuzzle) -> String {
    const MOST_NAMED: usize = 4;
    let spell = |digit: u8| if digit == 0 { "blank".into() } else { puzzle.alphabet().spell(digit) };
    let cells: Vec<_> = (0..new.len()).filter(|&cell| old[cell] != new[cell]).collect();
    let change = |&cell: &usize| {
        format!("{} was {}, and is {}.", cell_name(cell, puzzle.size()), spell(old[cell]), spell(new[cell]))
    };
    match cells.len() {
        ..=MOST_NAMED => cells.iter().map(change).collect::<Vec<_>>().join(" "),
        _ => "The whole solution was replaced.".into(),
    }
}
