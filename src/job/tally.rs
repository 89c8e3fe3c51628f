//! The serial part of a run: takes judged rows in input order, names
//! duplicates, keeps the counts and the first problems, and feeds the sink.

use std::io;

use super::{
    Counts, Detail, Digest, Draft, FileOutcome, Goal, Outcome, Problem, ProblemKind, Repeat, Row, Rows,
    Severity, Sink, Verdict,
};
use crate::audit::{Firsts, Place};
use crate::grid::LayoutKind;

pub const MAX_PROBLEMS: usize = 1000;

pub struct Tally<S> {
    goal: Goal,
    strict: bool,
    outcome: Outcome,
    /// The first puzzle's problems in full, in case it stays the only one.
    detailed: Vec<Problem>,
    firsts: Firsts,
    duplicates: Vec<(usize, Place)>,
    sink: S,
}

impl<S: Sink> Tally<S> {
    pub fn new(goal: Goal, strict: bool, sink: S) -> Self {
        Self {
            goal,
            strict,
            outcome: Outcome::default(),
            detailed: Vec::new(),
            firsts: Firsts::default(),
            duplicates: Vec::new(),
            sink,
        }
    }

    pub fn start_file(&mut self, file: FileOutcome) {
        self.sink.start_file();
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
        self.detailed.extend((self.outcome.counts.puzzles <= 1).then(|| problem.clone()));
        self.list(problem);
    }

    fn list(&mut self, problem: Problem) {
        let problems = &mut self.outcome.problems;
        // A bad map file fails every puzzle that it applies to, but is one problem.
        let in_map = self.outcome.files.last().is_some_and(|file| file.input != problem.file);
        if problems.len() == MAX_PROBLEMS {
            self.outcome.problems_cut = true;
        } else if !(in_map
            && problems
                .iter()
                .rev()
                .any(|listed| listed.file == problem.file && listed.message == problem.message))
        {
            problems.push(problem);
        }
    }

    pub fn add_rows(&mut self, rows: &impl Rows, draft: Option<&Draft>) -> io::Result<()> {
        let digest = rows.digest();
        if self.outcome.counts.puzzles == 0 && digest.counts.puzzles == 1 {
            self.outcome.single = Some(rows.single(0));
            self.detailed.extend(rows.problems(0, Detail::Full));
        }
        self.find_duplicates(digest);
        let duplicates = std::mem::take(&mut self.duplicates);
        let counts = Counts { duplicate: duplicates.len() as u64, ..digest.counts };
        self.outcome.counts += counts;
        self.outcome.census.merge(&digest.census);
        let file = self.file();
        file.counts += counts;
        file.warned |= digest.warned || counts.duplicate > 0;
        for name in digest.boxes.iter().map(LayoutKind::to_string) {
            if !file.boxes.contains(&name) {
                file.boxes.push(name);
                file.boxes.sort();
            }
        }
        if counts.duplicate > 0 || !digest.notable.is_empty() {
            self.list_rows(rows, &duplicates);
        }
        let files = &self.outcome.files;
        let repeats = duplicates.iter().map(|&(index, first)| Repeat {
            index,
            file: &files[first.file()].input,
            line: first.line(),
        });
        self.sink.add_rows(&files[files.len() - 1].input, rows, draft, repeats)?;
        self.duplicates = duplicates;
        Ok(())
    }

    fn find_duplicates(&mut self, digest: &Digest) {
        let file = self.outcome.files.len() - 1;
        self.duplicates.clear();
        for (index, (ticket, &line)) in digest.tickets.iter().zip(&digest.lines).enumerate() {
            if let Some(first) = ticket.and_then(|ticket| self.firsts.meet(ticket, Place::new(file, line))) {
                self.duplicates.push((index, first));
            }
        }
    }

    fn list_rows(&mut self, rows: &impl Rows, duplicates: &[(usize, Place)]) {
        let mut duplicates = duplicates.iter().peekable();
        for (index, is_notable) in rows.digest().indexes() {
            if self.outcome.problems_cut {
                return;
            }
            if is_notable {
                rows.problems(index, Detail::Brief).into_iter().for_each(|problem| self.list(problem));
            }
            if let Some(&(_, first)) = duplicates.next_if(|(at, _)| *at == index) {
                self.list_duplicate(&rows.row(index), first);
            }
        }
    }

    fn list_duplicate(&mut self, row: &Row, first: Place) {
        let message = format!(
            "The puzzle is a duplicate of the one at {}:{}. Remove one of the two.",
            self.outcome.files[first.file()].input,
            first.line()
        );
        let problem = Problem::new(&self.file().input, Some(row.line), ProblemKind::Duplicate, message);
        self.list(Problem { id: String::from_utf8_lossy(row.id).into(), ..problem });
    }

    pub fn finish(mut self) -> (Outcome, S) {
        let outcome = &mut self.outcome;
        let is_single = outcome.counts.puzzles == 1 && outcome.files.len() == 1;
        outcome.single.take_if(|_| !is_single);
        if is_single {
            outcome.problems = self.detailed;
        }
        let tolerates_multiple = is_single && self.goal == Goal::Solve;
        for problem in outcome
            .problems
            .iter_mut()
            .filter(|problem| tolerates_multiple && problem.kind == ProblemKind::Verdict(Verdict::Multiple))
        {
            problem.severity = Severity::Warning;
        }
        // A file's own warnings are known last, but belong at their lines.
        for problems in outcome.problems.chunk_by_mut(|a, b| a.file == b.file) {
            problems.sort_by_key(|problem| problem.line.unwrap_or(u64::MAX));
        }
        for file in &mut outcome.files {
            let counts = file.counts;
            let good = match self.goal {
                Goal::Validate => counts.puzzles - counts.invalid - counts.malformed,
                _ if tolerates_multiple && !self.strict => counts.unique + counts.multiple,
                _ => counts.unique,
            };
            file.passed = good == counts.puzzles
                && counts.wrong_solution == 0
                && !file.unprocessed
                && !(self.strict && file.warned);
        }
        outcome.passed = outcome.files.iter().all(|file| file.passed);
        (self.outcome, self.sink)
    }
}
