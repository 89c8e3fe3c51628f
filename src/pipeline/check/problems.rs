//! Turns the rows of a checked chunk into problems, on request.
//!
//! Wording a problem costs more than solving a puzzle, so it is done only for those that get listed.

use std::borrow::Cow;
use std::collections::BTreeSet;

use sudokud_core::Answer;
use sudokud_core::grid::{self, Breach, Clash, PuzzleRef};
use sudokud_core::{Conflict, Mend, Repairs};
use sudokud_faults::{Fix, Message};
use sudokud_read::{Batch, EntryBody, Note, ReadPuzzle, Unread, Warning};

use super::checker::CheckedChunk;
use super::judgement::Searched;
use crate::outcome::advice::Adviser;
use crate::outcome::unverified::{ONLY_AS_READ, RuleSource};
use crate::outcome::{
    ClaimFault, FaultLine, ListedMend, LonePuzzle, Part, Problem, ProblemGrid, ProblemKind, ProblemPicture,
    Row, Severity, Verdict, messages,
};
use crate::pipeline::rows::{ChunkSummary, Detail, Rows, kinds_of};

impl Rows for CheckedChunk {
    fn summary(&self) -> &ChunkSummary {
        &self.buffers.summary
    }

    #[inline(always)]
    fn row(&self, index: usize) -> Row<'_> {
        self.make_row(index)
    }

    #[inline(always)]
    fn part(&self, index: usize) -> Part<'_> {
        let batch = &self.buffers.batch;
        Part {
            member: batch.member.as_deref().unwrap_or(""),
            sheet: batch.sheet(index),
            page: batch.picture_origin(index).and_then(|origin| origin.page),
        }
    }

    fn problems(&self, index: usize, detail: Detail) -> Vec<Problem> {
        let (entry, row) = (self.buffers.batch.entry(index), self.row(index));
        let problem = |kind, message: Message| Problem::new(&self.file.name, Some(entry.line), kind, message);
        let mut problems = match row.verdict {
            // Its warnings say what is wrong.
            Verdict::Unverified => Vec::new(),
            Verdict::Timeout if row.solution.is_some() => {
                vec![problem(
                    ProblemKind::Verdict(Verdict::Timeout),
                    messages::out_of_time(messages::CATALOGUE_TIMEOUT),
                )]
            }
            _ => self.verdict_problems(index, detail),
        };
        problems
            .extend(row.has_no_blanks().then(|| problem(ProblemKind::NoBlanks, messages::NO_BLANKS.into())));
        if let (EntryBody::Puzzle(ReadPuzzle { stated: Some(stated), alphabet, .. }), Some(puzzle)) =
            (entry.body, row.puzzle)
            && row.wrong_solution
        {
            let place =
                self.buffers.batch.picture_origin(index).and_then(|origin| origin.answer_place.as_deref());
            let line = self.buffers.batch.solution_line(index);
            let right =
                row.solution.filter(|right| row.verdict == Verdict::Unique && right.len() == stated.len());
            let right = right.unwrap_or_default();
            let cells = grid::differing_cells(stated, right);
            let wrong = Problem {
                fault_at: (line != entry.line).then(|| FaultLine { file: self.file.name.clone(), line }),
                advice: Vec::from_iter(Adviser { givens: stated, alphabet }.corrections(right, &cells)),
                grid: Some(ProblemGrid::new(puzzle, alphabet, None)),
                cells,
                ..problem(ProblemKind::WrongSolution, messages::wrong_solution(puzzle, stated, place).into())
            };
            problems.push(Problem { picture: self.answer_picture(index, &wrong.cells), ..wrong });
        }

        if let Some(rating) = row.facts.rating.filter(|_| row.wrong_grade) {
            let message = messages::wrong_grade(row.grade, rating.difficulty, &self.checker.options.bands);
            problems.push(problem(ProblemKind::Claim(ClaimFault::WrongGrade), message.into()));
        }
        if self.checker.is_audit_unfinished(&row, self.summary().fingerprints[index]) {
            let message = if row.verdict == Verdict::Multiple {
                Message::from(messages::COUNT_TIMEOUT).and(Fix::AllowMoreTimeToCount)
            } else {
                messages::out_of_time(messages::AUDIT_TIMEOUT)
            };
            problems.push(problem(ProblemKind::AuditTimeout, message));
        }
        let kept = entry
            .warnings
            .iter()
            .enumerate()
            .filter(|&(at, warning)| self.proof(index).is_none_or(|it| it.keeps(at, warning)));
        problems.extend(kept.map(|(at, warning)| self.warning_problem(index, at, warning)));
        if let Some(seen) = self.buffers.batch.picture_origin(index).and_then(|origin| origin.grid.as_ref()) {
            let puzzle = row.puzzle.unwrap_or(PuzzleRef { givens: &seen.reading, layout: &seen.layout });
            for Problem { grid, picture, cells, .. } in &mut problems {
                grid.get_or_insert_with(|| ProblemGrid::new(puzzle, seen.alphabet, None));
                picture.get_or_insert_with(|| ProblemPicture {
                    seen: seen.clone(),
                    is_answer: false,
                    cells: cells.clone(),
                });
            }
        }
        // The problems of a map file are in no part of the puzzle's file.
        let placed = |problem: Problem| match problem.place.file == self.file.name {
            true => problem.of_row(&row, self.part(index)),
            false => problem.of_row(&Row { item: None, ..row }, Part::default()),
        };
        problems.into_iter().map(placed).collect()
    }

    #[inline(always)]
    fn message(&self, index: usize) -> Cow<'_, str> {
        self.fixed_message(index).map_or_else(|| self.joined_messages(index).into(), Cow::Borrowed)
    }

    #[inline(always)]
    fn kinds(&self, index: usize) -> Cow<'_, str> {
        match self.fixed_message(index) {
            Some(_) => self.row(index).verdict.name().into(),
            None => kinds_of(&self.problems(index, Detail::Brief)).into(),
        }
    }

    fn lone_puzzle(&self, index: usize) -> LonePuzzle {
        let photo = self.buffers.batch.picture_origin(index).and_then(|origin| origin.grid.clone());
        let mut lone = LonePuzzle { photo, ..LonePuzzle::from_row(&self.row(index)) };
        if let Some(Searched { answer: Answer::Multiple { second, .. }, .. }) = self.searched(index) {
            lone.second_solution = Some(second.to_vec());
        }
        if let EntryBody::Puzzle(puzzle) = self.buffers.batch.entry(index).body {
            lone.alphabet = puzzle.alphabet;
        }
        lone
    }

    fn batch(&self) -> Option<&Batch> {
        Some(&self.buffers.batch)
    }
}

impl CheckedChunk {
    /// These verdicts may be most of a collection, so they get a fixed message where they can.
    #[inline(always)]
    fn fixed_message(&self, index: usize) -> Option<&'static str> {
        let row = self.row(index);
        let is_plain = !row.wrong_solution
            && self.buffers.batch.entry(index).warnings.is_empty()
            && self.likely_cause(index).is_none();
        match row.verdict {
            Verdict::Multiple if is_plain => Some(messages::MULTIPLE),
            Verdict::Unsolvable if is_plain => Some(messages::UNSOLVABLE),
            _ => None,
        }
    }

    fn answer_picture(&self, index: usize, cells: &[usize]) -> Option<ProblemPicture> {
        let seen = self.buffers.batch.picture_origin(index)?.answer_grid.clone()?;
        Some(ProblemPicture { seen, is_answer: true, cells: cells.into() })
    }

    fn joined_messages(&self, index: usize) -> String {
        let problems = self.problems(index, Detail::Brief).into_iter();
        problems.map(|problem| problem.message.to_string()).collect::<Vec<_>>().join(" ")
    }

    /// `position` is that of the warning among those of its row.
    fn warning_problem(&self, index: usize, position: usize, warning: &Warning) -> Problem {
        let mut problem = Problem::from_warning(&self.file.name, warning);
        let (Some(unread), Some(proof)) = (warning.unread, self.proof(index)) else { return problem };
        let (row, batch) = (self.row(index), &self.buffers.batch);
        // A title may be about many puzzles, and each has a problem at its own place.
        if problem.place.line != Some(row.line) {
            problem.message = Message::from(format!("Line {}:", warning.note.line)).and(problem.message);
            (problem.place.line, problem.place.column, problem.excerpt) = (Some(row.line), None, None);
        }
        if unread == Unread::AnswerDigits {
            problem.picture = self.answer_picture(index, &std::mem::take(&mut problem.cells));
        }
        match (
            proof.unverified.filter(|_| row.verdict == Verdict::Unverified),
            row.puzzle,
            batch.entry(index).body,
        ) {
            _ if !proof.open.contains(&position) => {}
            (
                Some(as_read),
                Some(puzzle),
                EntryBody::Puzzle(ReadPuzzle { alphabet, overrides_setting, .. }),
            ) => {
                let source = match () {
                    () if batch.picture_origin(index).is_some() => RuleSource::Picture,
                    () if overrides_setting => RuleSource::File,
                    () => RuleSource::Setting,
                };
                problem.message = problem.message.and(as_read.explain(unread, source));
                (problem.severity, problem.grid) =
                    (Severity::Error, Some(ProblemGrid::new(puzzle, alphabet, None)));
            }
            _ if proof.unverified.is_some() => problem.message = problem.message.and(ONLY_AS_READ),
            _ => {}
        }
        problem
    }

    /// The problems that explain why a row's verdict is not `unique`.
    fn verdict_problems(&self, index: usize, detail: Detail) -> Vec<Problem> {
        let (entry, name) = (self.buffers.batch.entry(index), &self.file.name);
        match (entry.body, self.searched(index)) {
            (EntryBody::Malformed(faults), _) => {
                let kind = ProblemKind::Verdict(Verdict::Malformed);
                let problem = |note: &Note| self.file.problem(kind, note, entry.line, Part::default());
                faults
                    .notes()
                    .iter()
                    .take(if detail == Detail::Full { usize::MAX } else { 1 })
                    .map(problem)
                    .collect()
            }
            (EntryBody::Puzzle(puzzle), Some(searched)) => {
                let repairs = self.row(index).facts.repairs.as_ref();
                let mut problems = self.answer_problems(entry.line, &puzzle, searched, detail);
                repairs.inspect(|repairs| add_repairs(&mut problems, repairs, &puzzle));
                if let (Some(cause), Some(last)) = (self.likely_cause(index), problems.last_mut()) {
                    last.message = messages::with_cause(std::mem::take(&mut last.message), cause);
                }
                problems
            }
            _ => {
                let message = messages::out_of_time(messages::PICTURE_TIMEOUT);
                vec![Problem::new(name, Some(entry.line), ProblemKind::Verdict(Verdict::Timeout), message)]
            }
        }
    }

    fn answer_problems(
        &self,
        line: u64,
        as_read: &ReadPuzzle,
        searched: Searched,
        detail: Detail,
    ) -> Vec<Problem> {
        let puzzle = searched.puzzle;
        let problem = |verdict, message: Message, cells, unit| Problem {
            cells,
            grid: Some(ProblemGrid::new(puzzle, as_read.alphabet, unit)),
            ..Problem::new(&self.file.name, Some(line), ProblemKind::Verdict(verdict), message)
        };
        match searched.answer {
            Answer::Unique(_) | Answer::NotSearched => Vec::new(),
            Answer::Timeout => {
                vec![problem(Verdict::Timeout, messages::out_of_time(messages::TIMEOUT), Vec::new(), None)]
            }
            Answer::Unsolvable => {
                vec![problem(
                    Verdict::Unsolvable,
                    messages::unsolvable(puzzle.layout).into(),
                    Vec::new(),
                    None,
                )]
            }
            Answer::Multiple { first, second } => {
                let cells = grid::differing_cells(first, second);
                vec![problem(Verdict::Multiple, messages::multiple(&cells, puzzle), cells, None)]
            }
            Answer::Invalid => {
                // A slip that clashes in a row and in a box has the same advice in both.
                let mut said = BTreeSet::new();
                let mut invalid = |clashes: &[Clash], breaches: &[Breach], unit| {
                    let broken = breaches.iter().map(|breach| &breach.cells);
                    let cells =
                        clashes.iter().map(|clash| &clash.cells).chain(broken).flatten().copied().collect();
                    let message = messages::clashes(clashes, breaches, as_read, puzzle.layout);
                    let mut advice = adviser(as_read).clashes(clashes);
                    advice.retain(|sentence| said.insert(sentence.clone()));
                    Problem { advice, ..problem(Verdict::Invalid, message, cells, unit) }
                };
                let (clashes, mut breaches) = (grid::clashes(puzzle), grid::breaches(puzzle));
                // Two grids of a samurai may both have a clash in the box that they share.
                breaches.dedup();
                breaches.truncate(messages::MAX_BREACHES);
                match detail {
                    Detail::Brief => vec![invalid(&clashes, &breaches, None)],
                    Detail::Full => {
                        let mut problems: Vec<_> =
                            clashes.chunks(1).map(|clash| invalid(clash, &[], Some(clash[0].unit))).collect();
                        problems.extend(breaches.chunks(1).map(|breach| invalid(&[], breach, None)));
                        problems
                    }
                }
            }
        }
    }
}

fn adviser<'a>(puzzle: &ReadPuzzle<'a>) -> Adviser<'a> {
    Adviser { givens: puzzle.givens, alphabet: puzzle.alphabet }
}

/// Each problem of a puzzle lists its mends, and the last one words them.
fn add_repairs(problems: &mut [Problem], repairs: &Repairs, puzzle: &ReadPuzzle) {
    for problem in &mut *problems {
        let listed =
            |mend: &Mend| ListedMend { givens: grid::to_line(&mend.givens), cells: mend.cells.clone() };
        problem.mends = repairs.mends.iter().map(listed).collect();
        problem.is_first_mend_probable = repairs.is_first_probable;
        if problem.cells.is_empty() {
            let suspects = repairs.mends.iter().take(if repairs.is_first_probable { 1 } else { usize::MAX });
            let Conflict { givens, rules } = &repairs.conflict;
            // One clue that is surely at fault says more than all that it is at odds with.
            let in_conflict = rules.iter().filter(|_| repairs.suspects.is_empty());
            let rules = repairs.suspects.iter().map(|it| &it.rule).chain(in_conflict);
            let of_rules = rules.flat_map(|rule| &rule.cells).map(|cell| cell.index(puzzle.size));
            let cells: BTreeSet<_> =
                suspects.flat_map(|mend| &mend.cells).chain(givens).copied().chain(of_rules).collect();
            problem.cells = cells.into_iter().collect();
        }
    }
    if let Some(last) = problems.last_mut() {
        last.advice
            .extend(adviser(puzzle).repairs(repairs, last.kind == ProblemKind::Verdict(Verdict::Invalid)));
    }
}
