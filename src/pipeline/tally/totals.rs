//! Adds up a run. It takes the rows in input order, finds duplicates, keeps the counts and the first
//! problems, feeds the sink, and decides what passes.
//!
//! Only one worker is in the tally at a time, so it limits how many cores a run can use. Work that
//! needs no order belongs in the checker.

use std::io;
use std::sync::Arc;

use sudokud_core::rating;

use super::problem_list::{ProblemList, Urgency, sort_by_place};
use super::unread::{LastRead, UnreadRest};
use crate::outcome::{
    Counts, DrawnPuzzle, FileOutcome, GradeScale, MAX_DRAWN, MAX_DRAWN_OF_BOOK, Original, Outcome, Part,
    Problem, ProblemKind, Severity, Verdict, messages,
};
use crate::pipeline::claims::FileClaims;
use crate::pipeline::duplicates::{DuplicateMode, FirstPlaces, Repeat};
use crate::pipeline::expected::{Difference, Differences, ExpectedPuzzles, ListedPuzzle, list_rows};
use crate::pipeline::matching::{Catalogue, Places};
use crate::pipeline::options::{AuditOptions, Goal, PipelineOptions};
use crate::pipeline::rows::{CatalogueLookup, ChunkSummary, Detail, Rows};
use crate::pipeline::sink::{Draft, DraftSpace, Duplicate, Sink};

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
    audit: AuditOptions,
    first_places: FirstPlaces,
    /// What the numbers in `first_places` stand for.
    places: Places,
    duplicates: DuplicateMode,
    catalogue: Option<Arc<Catalogue>>,
    has_bands: bool,
    reads_grades: bool,
    /// Those of the current file.
    claims: FileClaims,
    expected: Option<Arc<ExpectedPuzzles>>,
    /// The puzzles so far, if they are to be compared with those.
    listed: Vec<ListedPuzzle>,
    problems: ProblemList,
    sink: S,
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
            audit: options.audit,
            is_shard: options.shard.is_some(),
            first_places: FirstPlaces::default(),
            places: Places::default(),
            duplicates: options.duplicates,
            catalogue: options.catalogue.clone(),
            has_bands: options.bands.is_house,
            reads_grades: options.read.grades.is_some(),
            claims: FileClaims::default(),
            expected: options.expected.clone(),
            listed: Vec::new(),
            problems: ProblemList::new(options.strict),
            sink,
        }
    }

    pub fn start_file(&mut self, file: FileOutcome) {
        self.sink.start_file();
        (self.last_read, self.is_file_cut_short) = (LastRead::default(), false);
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
        let urgency = match problem.severity {
            Severity::Warning => self.problems.urgency(Severity::Warning, false),
            Severity::Error => Urgency::UnreadFile,
        };
        self.problems.add(&self.outcome.files[self.outcome.files.len() - 1].input, problem, urgency);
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

    /// `pause` is called now and then, to let other work run.
    pub fn end_file(&mut self, pause: &dyn Fn()) -> io::Result<()> {
        self.judge_claims(pause);
        std::mem::take(&mut self.closing_problems).into_iter().for_each(|problem| self.add_problem(problem));
        if self.is_file_cut_short { self.add_unread_rest() } else { Ok(()) }
    }

    fn judge_claims(&mut self, pause: &dyn Fn()) {
        let found = std::mem::take(&mut self.claims).finish(self.file().format, self.has_bands, pause);
        self.sink.add_claims(&found);
        self.outcome.counts.claims += found.counts;
        let file = self.file();
        file.counts.claims += found.counts;
        file.warned |= !found.problems.is_empty();
        file.grades = found.grades;
        self.problems.is_cut |= found.counts.found().map(|fault| found.counts.of(fault)).sum::<u64>()
            > found.problems.len() as u64;
        for problem in found.problems {
            let urgency = self.problems.urgency(Severity::Warning, false);
            self.problems.add(&problem.place.file.clone(), problem, urgency);
        }
    }

    fn compare_with_expected(&mut self, pause: &dyn Fn()) {
        let Some(expected) = self.expected.as_ref().filter(|_| !self.listed.is_empty()) else { return };
        let Outcome { files, counts, notes, .. } = &mut self.outcome;
        let is_whole = files.iter().all(|file| !file.unprocessed);
        let add = |Difference { file, fault, problem }| {
            let file = &mut files[file];
            file.differs = true;
            [&mut file.counts, &mut *counts].into_iter().for_each(|counts| counts.claims.add(fault, 1));
            self.lone_problems.extend((counts.puzzles == 1).then(|| problem.clone()));
            self.problems.add(&file.input, problem, Urgency::NewError);
        };
        notes.extend(Differences::new(&self.listed, expected, pause).list(is_whole, add));
    }

    fn add_unread_rest(&mut self) -> io::Result<()> {
        let last_read = std::mem::take(&mut self.last_read);
        let file = self.file();
        let rest = UnreadRest::after(&file.input, &last_read, file.counts.puzzles);
        file.unprocessed = true;
        // A shard's rows are dealt out in turn, so it cannot have one more.
        if self.is_shard {
            self.add_problem(rest.problem);
            return Ok(());
        }
        self.problems.add(&rest.problem.place.file, rest.problem.clone(), Urgency::UnreadFile);
        self.count_rows(&rest, None, false)
    }

    pub fn add_rows(&mut self, rows: &impl Rows, draft: Option<&Draft>) -> io::Result<()> {
        self.count_rows(rows, draft, true)
    }

    /// See [`Sink::take_space`].
    pub fn take_space(&mut self) -> Option<DraftSpace> {
        self.sink.take_space()
    }

    fn count_rows(
        &mut self,
        rows: &impl Rows,
        draft: Option<&Draft>,
        lists_problems: bool,
    ) -> io::Result<()> {
        let summary = rows.summary();
        if self.outcome.counts.puzzles == 0 && summary.counts.puzzles == 1 {
            self.outcome.lone = Some(rows.lone_puzzle(0));
            self.lone_problems.extend(rows.problems(0, Detail::Full));
        }
        self.keep_if_few(rows);
        let file = &self.outcome.files[self.outcome.files.len() - 1].input;
        let repeats = match self.duplicates {
            DuplicateMode::None => Vec::new(),
            _ => self.first_places.record(self.places.add(file, rows), &summary.puzzle_ids),
        };
        let duplicates =
            describe_repeats(summary, repeats, &self.places, self.catalogue.as_deref(), self.duplicates);
        self.sink.add_rows(file, rows, draft, &duplicates)?;
        // A shard has too few of its file's rows to judge them by each other.
        if lists_problems && !self.is_shard {
            let copies: Vec<_> = duplicates.iter().map(|it| it.index).collect();
            self.claims.add_rows(
                file,
                rows,
                Some(&copies[..]).filter(|_| self.duplicates != DuplicateMode::None),
            );
        }
        if self.expected.is_some() {
            self.listed.extend(list_rows(self.outcome.files.len() - 1, file, rows));
        }
        if lists_problems {
            self.problems.fails_complete_grids =
                self.outcome.counts.fails_complete_grids() || summary.counts.fails_complete_grids();
            self.problems.add_rows(file, rows, &duplicates, self.sink.old_faults());
        }

        if let Some(last) = summary.lines.len().checked_sub(1) {
            let Part { member, sheet, page } = rows.part(last);
            self.last_read =
                LastRead { line: summary.lines[last], member: member.into(), sheet: sheet.into(), page };
        }

        let in_catalogue = duplicates.iter().filter(|it| it.original.is_in_catalogue).count() as u64;
        let counts =
            Counts { duplicate: duplicates.len() as u64 - in_catalogue, in_catalogue, ..summary.counts };
        self.outcome.counts += counts;
        self.outcome.census.merge(&summary.census);
        let file = self.file();
        file.counts += counts;
        file.warned |= summary.warned || counts.duplicate > 0;
        file.boxes.merge(&summary.boxes);
        file.rules |= summary.rules;
        Ok(())
    }

    fn keep_if_few(&mut self, rows: &impl Rows) {
        let lines = &rows.summary().lines;
        let before = self.outcome.counts.puzzles;
        if lines.is_empty() {
            return;
        }
        let is_only_book = before == 0 && rows.batch().is_some_and(|batch| batch.picture_origin(0).is_some());
        if !is_only_book && before + lines.len() as u64 > MAX_DRAWN as u64 {
            return self.outcome.few.clear();
        }
        for (index, &line) in lines.iter().enumerate().take(MAX_DRAWN_OF_BOOK) {
            let (file, id) =
                (self.outcome.files.len() - 1, String::from_utf8_lossy(rows.row(index).id).into());
            let page = rows.part(index).page;
            self.outcome.few.push(DrawnPuzzle { file, page, line, id, puzzle: rows.lone_puzzle(index) });
        }
    }

    pub fn finish(mut self, pause: &dyn Fn()) -> (Outcome, S) {
        self.compare_with_expected(pause);
        let outcome = &mut self.outcome;
        let is_lone = outcome.counts.puzzles == 1 && outcome.files.len() == 1;
        outcome.problems_cut = self.problems.is_cut;
        outcome.problems = self.problems.finish();
        if is_lone {
            // A lone puzzle can repeat one of the catalogue.
            outcome.problems.retain(|problem| problem.kind == ProblemKind::Duplicate);
            outcome.problems.splice(..0, self.lone_problems);
        } else {
            outcome.lone = None;
        }
        outcome.notes.extend(self.catalogue.and_then(|catalogue| catalogue.note.clone()));
        if self.audit.rate && outcome.files.iter().any(|file| !rating::can_rate(file.rules)) {
            outcome.notes.push(messages::NOT_RATED.into());
        }

        let is_meant_to_have_grades = |file: &&FileOutcome| {
            file.grades.is_some() || self.has_bands && self.reads_grades && self.audit.rate
        };
        let ungraded = |file: &FileOutcome| {
            file.counts.unique.saturating_sub(file.grades.as_ref().map_or(0, GradeScale::puzzles))
        };
        let ungraded: u64 = outcome.files.iter().filter(is_meant_to_have_grades).map(ungraded).sum();
        outcome
            .notes
            .extend((ungraded > 0 && !is_lone && !self.is_shard).then(|| messages::ungraded(ungraded)));
        outcome.finished = Some(jiff::Timestamp::now());
        // sudokuru passes such a puzzle, and knows no extra rules.
        let tolerates_multiple = is_lone && self.goal == Goal::Solve && outcome.files[0].rules.is_empty();
        let fails_complete_grids = outcome.counts.fails_complete_grids();
        for problem in &mut outcome.problems {
            match problem.kind {
                ProblemKind::Verdict(Verdict::Multiple) if tolerates_multiple => {
                    problem.severity = Severity::Warning
                }
                ProblemKind::NoBlanks if fails_complete_grids => problem.severity = Severity::Error,
                _ => {}
            }
        }
        sort_by_place(&mut outcome.problems);
        for file in &mut outcome.files {
            let counts = file.counts;
            let tolerated = if tolerates_multiple { counts.multiple } else { 0 };
            file.fails_strict = self.strict && (file.warned || tolerates_multiple && counts.multiple > 0);
            let has_fault = counts.wrong_solution + counts.in_catalogue > 0
                || fails_complete_grids && counts.no_blanks > 0
                || counts.claims.has_error();
            file.passed = counts.unique + counts.valid + tolerated == counts.puzzles
                && !has_fault
                && !file.unprocessed
                && !file.fails_strict;
        }
        outcome.passed = !outcome.files.is_empty() && outcome.files.iter().all(|file| file.passed);
        (self.outcome, self.sink)
    }
}

/// In order. A puzzle that the catalogue has points there, even if the run has had it before too.
fn describe_repeats<'a>(
    summary: &ChunkSummary,
    repeats: Vec<Repeat>,
    places: &'a Places,
    catalogue: Option<&'a Catalogue>,
    mode: DuplicateMode,
) -> Vec<Duplicate<'a>> {
    let repeats = repeats.into_iter().filter(|repeat| !summary.is_in_catalogue(repeat.index));
    let in_run = |Repeat { index, first }| Duplicate {
        index,
        original: places.original(first, summary.names.exact_tag(index), mode),
    };
    let mut duplicates: Vec<_> = repeats.map(in_run).collect();
    if let Some(catalogue) = catalogue {
        for (index, &lookup) in summary.in_catalogue.iter().enumerate() {
            if let CatalogueLookup::Found { first, exact_tag } = lookup {
                let original = Original {
                    is_in_catalogue: true,
                    ..catalogue.places.original(first, exact_tag, catalogue.mode)
                };
                duplicates.push(Duplicate { index, original });
            }
        }
        duplicates.sort_by_key(|duplicate| duplicate.index);
    }
    duplicates
}
