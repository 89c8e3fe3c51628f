//! Adds up a run. It takes the rows in input order, finds duplicates, keeps the counts and the first
//! problems, feeds the sink, and decides what passes.
//!
//! Only one worker is in the tally at a time, so it limits how many cores a run can use. Work that
//! needs no order belongs in the checker.

use std::io;

use super::duplicates::{FirstPlaces, Place};
use super::options::{Goal, PipelineOptions};
use super::rows::{Detail, RowIndex, Rows};
use super::sink::{Draft, Duplicate, Sink};
use super::unread::{LastRead, UnreadRest};
use crate::outcome::{
    Counts, FileOutcome, MAX_PROBLEMS, Outcome, Part, Problem, ProblemKind, Severity, Verdict, messages,
};

pub struct Tally<S> {
    goal: Goal,
    strict: bool,
    outcome: Outcome,
    /// The first puzzle's problems in full, in case it stays the only one.
    lone_problems: Vec<Problem>,
    /// The problems of the current file as a whole that follow its rows.
    closing_problems: Vec<Problem>,
    last_read: LastRead,
    /// The time ran out before the current file was read to its end.
    is_file_cut_short: bool,
    is_shard: bool,
    first_places: FirstPlaces,
    /// What the numbers in `first_places` stand for.
    parts: Vec<NumberedPart>,
    sink: S,
}

/// A file, or one member or sheet of it.
struct NumberedPart {
    file: usize,
    member: String,
    sheet: String,
}

impl NumberedPart {
    fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet }
    }
}

impl<S: Sink> Tally<S> {
    pub fn new(options: &PipelineOptions, sink: S) -> Self {
        Self {
            goal: options.goal,
            strict: options.strict,
            outcome: Outcome::default(),
            lone_problems: Vec::new(),
            closing_problems: Vec::new(),
            last_read: LastRead::default(),
            is_file_cut_short: false,
            is_shard: options.shard.is_some(),
            first_places: FirstPlaces::default(),
            parts: Vec::new(),
            sink,
        }
    }

    pub fn start_file(&mut self, file: FileOutcome) {
        self.sink.start_file();
        (self.last_read, self.is_file_cut_short) = (LastRead::default(), false);
        self.parts.push(NumberedPart {
            file: self.outcome.files.len(),
            member: String::new(),
            sheet: String::new(),
        });
        self.outcome.files.push(file);
    }

    /// The file that was started last.
    pub fn file(&mut self) -> &mut FileOutcome {
        let last = self.outcome.files.len() - 1;
        &mut self.outcome.files[last]
    }

    /// Adds a problem of the file as a whole.
    pub fn add_problem(&mut self, problem: Problem) {
        self.sink.file_problem(&problem);
        match problem.severity {
            Severity::Warning => self.file().warned = true,
            Severity::Error => self.file().unprocessed = true,
        }
        self.lone_problems.extend((self.outcome.counts.puzzles <= 1).then(|| problem.clone()));
        let Outcome { files, problems, problems_cut, .. } = &mut self.outcome;
        ProblemList { file: &files[files.len() - 1].input, problems, is_cut: problems_cut }.add(problem);
    }

    /// Like [`Self::add_problem`], but after all rows of the file, which is where a merge has it.
    pub fn add_problem_at_end(&mut self, problem: Problem) {
        self.closing_problems.push(problem);
    }

    /// Says that no more rows of this file will come, although it has more.
    pub fn cut_file_short(&mut self) {
        self.is_file_cut_short = true;
    }

    pub fn is_file_cut_short(&self) -> bool {
        self.is_file_cut_short
    }

    pub fn end_file(&mut self) -> io::Result<()> {
        std::mem::take(&mut self.closing_problems).into_iter().for_each(|problem| self.add_problem(problem));
        if self.is_file_cut_short { self.add_unread_rest() } else { Ok(()) }
    }

    fn add_unread_rest(&mut self) -> io::Result<()> {
        let last_read = std::mem::take(&mut self.last_read);
        let file = self.file();
        let rest = UnreadRest::after(&file.input, &last_read, file.counts.puzzles);
        file.unprocessed = true;
        // It matters more than the timeouts before it, so it is listed even if the list is full.
        let was_cut = self.outcome.problems_cut || self.outcome.problems.len() == MAX_PROBLEMS;
        self.outcome.problems.truncate(MAX_PROBLEMS - 1);
        self.outcome.problems_cut = false;
        // A shard's rows are dealt out in turn, so it cannot have one more.
        if self.is_shard {
            self.add_problem(rest.problem);
        } else {
            self.add_rows(&rest, None)?;
        }
        self.outcome.problems_cut = was_cut;
        Ok(())
    }

    pub fn add_rows(&mut self, rows: &impl Rows, draft: Option<&Draft>) -> io::Result<()> {
        let summary = rows.summary();
        if self.outcome.counts.puzzles == 0 && summary.counts.puzzles == 1 {
            self.outcome.lone = Some(rows.lone_puzzle(0));
            self.lone_problems.extend(rows.problems(0, Detail::Full));
        }
        let Outcome { files, problems, problems_cut, .. } = &mut self.outcome;
        let file = &files[files.len() - 1].input;
        let duplicates = find_duplicates(&mut self.first_places, &mut self.parts, rows, files);
        if !duplicates.is_empty() || !summary.rows_with_problems.is_empty() {
            ProblemList { file, problems, is_cut: problems_cut }.add_rows(rows, &duplicates);
        }
        self.sink.add_rows(file, rows, draft, &duplicates)?;

        if let Some(last) = summary.lines.len().checked_sub(1) {
            let Part { member, sheet } = rows.part(last);
            self.last_read =
                LastRead { line: summary.lines[last], member: member.into(), sheet: sheet.into() };
        }

        let counts = Counts { duplicate: duplicates.len() as u64, ..summary.counts };
        self.outcome.counts += counts;
        self.outcome.census.merge(&summary.census);
        let file = self.file();
        file.counts += counts;
        file.warned |= summary.warned || counts.duplicate > 0;
        file.boxes.merge(&summary.boxes);
        Ok(())
    }

    pub fn finish(mut self) -> (Outcome, S) {
        let outcome = &mut self.outcome;
        let is_lone = outcome.counts.puzzles == 1 && outcome.files.len() == 1;
        if is_lone {
            outcome.problems = self.lone_problems;
        } else {
            outcome.lone = None;
        }
        let tolerates_multiple = is_lone && self.goal == Goal::Solve;
        for problem in &mut outcome.problems {
            if tolerates_multiple && problem.kind == ProblemKind::Verdict(Verdict::Multiple) {
                problem.severity = Severity::Warning;
            }
        }
        // A file's own warnings are known only at its end, but are listed at their lines.
        for problems in outcome.problems.chunk_by_mut(|a, b| a.file == b.file && a.part() == b.part()) {
            problems.sort_by_key(|problem| problem.line.unwrap_or(u64::MAX));
        }
        for file in &mut outcome.files {
            let counts = file.counts;
            let tolerated = if tolerates_multiple && !self.strict { counts.multiple } else { 0 };
            file.passed = counts.unique + counts.valid + tolerated == counts.puzzles
                && counts.wrong_solution == 0
                && !file.unprocessed
                && !(self.strict && file.warned);
        }
        outcome.passed = outcome.files.iter().all(|file| file.passed);
        (self.outcome, self.sink)
    }
}

/// The rows that repeat an earlier puzzle. They are in the last of `files`.
fn find_duplicates<'a>(
    first_places: &mut FirstPlaces,
    parts: &'a mut Vec<NumberedPart>,
    rows: &impl Rows,
    files: &'a [FileOutcome],
) -> Vec<Duplicate<'a>> {
    let (summary, mut repeats) = (rows.summary(), Vec::new());
    let mut part_number = parts.len() - 1;
    let has_parts = summary.has_parts;
    for (index, (id, &line)) in summary.puzzle_ids.iter().zip(&summary.lines).enumerate() {
        if has_parts && parts[part_number].part() != rows.part(index) {
            let Part { member, sheet } = rows.part(index);
            parts.push(NumberedPart { file: files.len() - 1, member: member.into(), sheet: sheet.into() });
            part_number += 1;
        }
        if let Some(first) = id.and_then(|id| first_places.record(id, Place::new(part_number, line))) {
            repeats.push((index, first));
        }
    }
    let parts = &*parts;
    let duplicate = |(index, first): (usize, Place)| {
        let part = &parts[first.file()];
        Duplicate {
            index,
            first_file: &files[part.file].input,
            first_line: first.line(),
            first_part: part.part(),
        }
    };
    repeats.into_iter().map(duplicate).collect()
}

/// The run's list of problems, while `file` is being added to it.
struct ProblemList<'a> {
    file: &'a str,
    problems: &'a mut Vec<Problem>,
    is_cut: &'a mut bool,
}

impl ProblemList<'_> {
    fn add(&mut self, problem: Problem) {
        // A bad map file fails every puzzle that it applies to, but is listed once.
        let is_same = |listed: &Problem| listed.file == problem.file && listed.message == problem.message;
        if self.problems.len() == MAX_PROBLEMS {
            *self.is_cut = true;
        } else if problem.file == self.file || !self.problems.iter().rev().any(is_same) {
            self.problems.push(problem);
        }
    }

    fn add_rows(&mut self, rows: &impl Rows, duplicates: &[Duplicate]) {
        let mut duplicates = duplicates.iter().peekable();
        for RowIndex { index, has_problems } in rows.summary().indexes() {
            if *self.is_cut {
                return;
            }
            if has_problems {
                rows.problems(index, Detail::Brief).into_iter().for_each(|problem| self.add(problem));
            }
            if let Some(duplicate) = duplicates.next_if(|duplicate| duplicate.index == index) {
                let (row, message) = (
                    rows.row(index),
                    messages::duplicate(duplicate.first_file, duplicate.first_line, duplicate.first_part),
                );
                let problem = Problem::new(self.file, Some(row.line), ProblemKind::Duplicate, message);
                self.add(
                    Problem { id: String::from_utf8_lossy(row.id).into(), ..problem }
                        .in_part(rows.part(index)),
                );
            }
        }
    }
}
