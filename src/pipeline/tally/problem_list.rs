//! The problems that a report lists. If there are too many, the least urgent give way.

use crate::outcome::{MAX_PROBLEMS, Problem, ProblemKind, Severity, messages};
use crate::pipeline::rows::{Detail, Rows};
use crate::pipeline::sink::Duplicate;

/// The most urgent comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// A file was not read, or not to its end. No row of the results file may say so.
    UnreadFile,
    NewError,
    /// That fails a run under `--strict`.
    NewStrictWarning,
    OldError,
    Warning,
}

struct NumberedProblem {
    number: u64,
    problem: Problem,
}

pub struct ProblemList {
    strict: bool,
    /// Each in input order.
    by_urgency: [Vec<NumberedProblem>; 5],
    added: u64,
    pub is_cut: bool,
    /// As far as the run has shown yet.
    pub fails_complete_grids: bool,
}

impl ProblemList {
    pub fn new(strict: bool) -> Self {
        Self { strict, by_urgency: Default::default(), added: 0, is_cut: false, fails_complete_grids: false }
    }

    fn is_full(&self) -> bool {
        self.added >= MAX_PROBLEMS as u64
    }

    fn has_room_for(&mut self, urgency: Urgency) -> bool {
        self.is_cut |= self.is_full();
        !self.is_full() || self.by_urgency[urgency as usize + 1..].iter().any(|less| !less.is_empty())
    }

    pub fn urgency(&self, severity: Severity, is_old: bool) -> Urgency {
        match severity {
            Severity::Error if is_old => Urgency::OldError,
            Severity::Error => Urgency::NewError,
            Severity::Warning if self.strict && !is_old => Urgency::NewStrictWarning,
            Severity::Warning => Urgency::Warning,
        }
    }

    /// `file` is the one that is being read.
    pub fn add(&mut self, file: &str, problem: Problem, urgency: Urgency) {
        // A bad map file fails every puzzle that it applies to, but is listed once.
        let is_same = |it: &NumberedProblem| {
            it.problem.place.file == problem.place.file && it.problem.message == problem.message
        };
        if problem.place.file != file && self.by_urgency.iter().any(|list| list.iter().rev().any(is_same))
            || !self.has_room_for(urgency)
        {
            return;
        }
        if self.is_full() {
            self.by_urgency.iter_mut().rev().find_map(Vec::pop);
        }
        self.by_urgency[urgency as usize].push(NumberedProblem { number: self.added, problem });
        self.added += 1;
    }

    /// `old_faults` are the indexes of the rows that were just as broken in the baseline.
    pub fn add_rows(&mut self, file: &str, rows: &impl Rows, duplicates: &[Duplicate], old_faults: &[usize]) {
        let summary = rows.summary();
        let is_sound = summary.counts.sound() + summary.counts.valid == summary.counts.puzzles
            && !(self.fails_complete_grids && summary.counts.no_blanks > 0)
            && duplicates.iter().all(|it| !it.original.is_in_catalogue);
        let most_urgent = self.urgency(if is_sound { Severity::Warning } else { Severity::Error }, false);
        let (mut with_problems, mut duplicates) =
            (summary.rows_with_problems.iter().peekable(), duplicates.iter().peekable());
        while let Some(index) =
            with_problems.peek().map(|it| **it).into_iter().chain(duplicates.peek().map(|it| it.index)).min()
        {
            if self.is_cut && !self.has_room_for(most_urgent) {
                return;
            }
            let (row, is_old) = (rows.row(index), old_faults.binary_search(&index).is_ok());
            let is_stray_grid = self.fails_complete_grids && row.has_no_blanks();
            let worst = self.urgency(
                if row.has_error() || is_stray_grid { Severity::Error } else { Severity::Warning },
                is_old,
            );
            // Wording a problem is slow, so it is done only if there is room.
            if with_problems.next_if_eq(&&index).is_some() && self.has_room_for(worst) {
                for problem in rows.problems(index, Detail::Brief) {
                    let urgency = if problem.kind == ProblemKind::NoBlanks {
                        worst
                    } else {
                        self.urgency(problem.severity, is_old)
                    };
                    self.add(file, problem, urgency);
                }
            }
            let severity = if summary.is_in_catalogue(index) { Severity::Error } else { Severity::Warning };
            let urgency = self.urgency(severity, is_old);
            if let Some(duplicate) =
                duplicates.next_if(|it| it.index == index).filter(|_| self.has_room_for(urgency))
            {
                let problem = Problem::new(
                    file,
                    Some(row.line),
                    ProblemKind::Duplicate,
                    messages::duplicate(&duplicate.original),
                );
                self.add(file, Problem { severity, ..problem }.of_row(&row, rows.part(index)), urgency);
            }
        }
    }

    /// In input order.
    pub fn finish(self) -> Vec<Problem> {
        let mut all: Vec<_> = self.by_urgency.into_iter().flatten().collect();
        all.sort_by_key(|it| it.number);
        all.into_iter().map(|it| it.problem).collect()
    }
}

/// Some problems are known only at the end of their file or of the run, but are listed at their lines.
pub fn sort_by_place(problems: &mut Vec<Problem>) {
    let is_late = |problem: &mut Problem| matches!(problem.kind, ProblemKind::Claim(_));
    for late in problems.extract_if(.., is_late).collect::<Vec<_>>() {
        let is_in_file = |other: &Problem| other.place.file == late.place.file;
        let is_before = |other: &Problem| {
            let (own, other) = (late.place.part(), other.place.part());
            (own.member, own.sheet) == (other.member, other.sheet) && other.page <= own.page
        };
        let after = problems.iter().rposition(|it| is_in_file(it) && is_before(it)).map(|at| at + 1);
        let at = after.or_else(|| problems.iter().position(is_in_file).filter(|_| late.place.page.is_some()));
        problems.insert(at.unwrap_or(problems.len()), late);
    }
    for problems in
        problems.chunk_by_mut(|a, b| a.place.file == b.place.file && a.place.part() == b.place.part())
    {
        problems.sort_by_key(|problem| problem.place.line.unwrap_or(u64::MAX));
    }
}
