//! A worker's part of the pipeline: gives every entry of one chunk its verdict.
//!
//! The code here runs for every puzzle, so it allocates nothing for one and words no message. It only
//! notes which rows have problems; `problems` words those that get listed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sudokud_core::grid::{self, PuzzleRef};
use sudokud_core::solve::{self, Answer, Answers, Budget, Clock};
use sudokud_read::{Batch, Entry, EntryBody, Note, ReadPuzzle};

use super::audit::AuditOptions;
use super::clock::ChunkClock;
use super::duplicates::Fingerprint;
use super::extra_rules;
use super::file::FileContext;
use super::identify::{RowToIdentify, identify};
use super::layouts::LayoutChooser;
use super::mending::Mender;
use super::options::{Goal, MendMode, PipelineOptions};
use super::rows::ChunkSummary;
use crate::outcome::messages::LikelyCause;
use crate::outcome::{Counts, Facts, NO_FACTS, Row, Verdict};

/// What all the workers of a run share.
pub struct Checker {
    pub options: PipelineOptions,
    pub layouts: LayoutChooser,
}

/// A chunk's entries and their results. The buffers are reused from chunk to chunk.
#[derive(Default)]
pub struct ChunkBuffers {
    pub batch: Batch,
    answers: Answers,
    pub summary: ChunkSummary,
    /// For each entry, its index in `answers`. An entry that is no puzzle has none.
    answer_indexes: Vec<Option<u32>>,
}

pub struct CheckedChunk {
    pub checker: Arc<Checker>,
    pub file: Arc<FileContext>,
    pub buffers: ChunkBuffers,
    /// In the order of the rows.
    causes: Vec<RowCause>,
    /// In the order of the answers. It is empty unless an audit was asked for.
    facts: Vec<Facts>,
    pub mend_time: Duration,
}

struct FailedRow<'a> {
    row: usize,
    puzzle: PuzzleRef<'a>,
    verdict: Verdict,
}

struct RowCause {
    row: usize,
    cause: LikelyCause,
}

/// A puzzle that reached the solver, and what the solver said.
#[derive(Clone, Copy)]
pub struct Searched<'a> {
    pub puzzle: PuzzleRef<'a>,
    pub answer: Answer<'a>,
}

impl Checker {
    pub fn new(options: PipelineOptions) -> Self {
        Self { layouts: LayoutChooser::new(options.boxes), options }
    }

    #[inline(always)]
    fn puzzle<'a>(&'a self, file: &'a FileContext, entry: &Entry<'a>) -> Option<PuzzleRef<'a>> {
        let EntryBody::Puzzle(puzzle) = &entry.body else { return None };
        Some(PuzzleRef { givens: puzzle.givens, layout: self.layouts.choose(file, puzzle).ok()? })
    }

    /// `is_lone` says that the chunk holds the only puzzle of the run.
    pub fn check(
        self: &Arc<Self>,
        file: Arc<FileContext>,
        mut buffers: ChunkBuffers,
        clock: &ChunkClock,
        is_lone: bool,
    ) -> CheckedChunk {
        let options = &self.options;
        let budget = Budget { clock, per_puzzle: options.puzzle_budget };
        let ChunkBuffers { batch, answers, summary, answer_indexes } = &mut buffers;
        extra_rules::apply(batch, &file, &self.layouts, &options.read.rules);
        summary.clear();
        summary.has_parts = batch.has_parts();
        answer_indexes.clear();
        let mut puzzles = Vec::with_capacity(batch.len());
        summary.lines.extend(batch.entries().map(|entry| entry.line));
        answer_indexes.extend(batch.entries().map(|entry| {
            puzzles.push(self.puzzle(&file, &entry)?);
            Some(puzzles.len() as u32 - 1)
        }));

        match options.goal {
            Goal::Validate => solve::validate_all(&puzzles, answers),
            Goal::Solve | Goal::Check => solve::solve_all(&puzzles, budget, answers),
        }
        let row_at = |index: usize| {
            let at = answer_indexes[index].map(|at| at as usize);
            let wants_solution = options.duplicates.uses_forms();
            let solution = match at.filter(|_| wants_solution).map(|at| answers.get(at)) {
                Some(Answer::Unique(solution)) => Some(solution),
                _ => None,
            };
            RowToIdentify { id: batch.id(index), puzzle: at.map(|at| puzzles[at]), solution }
        };
        identify(summary, options.duplicates, row_at, || clock.tick().is_some());
        options.catalogue.iter().for_each(|catalogue| catalogue.look_up(summary));
        let mut facts = options.audit.find_facts(&puzzles, answers, budget);

        let may_warn_of_any = options.audit != AuditOptions::default() || options.duplicates.uses_forms();
        let (mut sound, mut failed) = (0, Vec::new());
        for (index, &at) in answer_indexes.iter().enumerate() {
            // Nearly every row is like this, and needs only to be counted.
            if !may_warn_of_any && batch.is_bare(index) && at.is_some_and(|at| answers.is_unique(at as usize))
            {
                sound += 1;
                continue;
            }
            let entry = batch.entry(index);
            let searched =
                at.map(|at| Searched { puzzle: puzzles[at as usize], answer: answers.get(at as usize) });
            let row = make_row(&entry, searched, facts_at(&facts, at), options.goal);
            summary.counts.add(row.verdict, row.wrong_solution);
            let has_warning = !entry.warnings.is_empty()
                || has_unused_map(&entry, &file)
                || self.is_audit_unfinished(&row, summary.fingerprints[index]);
            if row.has_error() || has_warning {
                summary.warned |= has_warning;
                summary.rows_with_problems.push(index);
                let verdict = row.verdict;
                failed.extend(searched.map(|it| FailedRow { row: index, puzzle: it.puzzle, verdict }));
            }
        }

        let (mending, mut causes) = (Instant::now(), Vec::new());
        Mender::lend(clock, &file.mend_clock, is_lone, options, |mender| {
            for FailedRow { row, puzzle, verdict } in failed {
                let cause = mender.cause(puzzle, verdict, &file, options);
                causes.extend(cause.map(|cause| RowCause { row, cause }));
            }
            if options.mend == MendMode::Always || options.mend == MendMode::Lone && is_lone {
                facts.resize(puzzles.len(), Facts::default());
                for (entry, at) in batch.entries().zip(&*answer_indexes) {
                    if let (EntryBody::Puzzle(as_read), Some(at)) = (entry.body, at.map(|at| at as usize)) {
                        facts[at].repairs = mender.repairs(puzzles[at], answers.get(at), as_read.stated);
                    }
                }
            }
        });
        let mend_time = mending.elapsed();

        summary.counts += Counts { puzzles: sound, unique: sound, ..Counts::default() };
        for alike in puzzles.chunk_by(|one, next| std::ptr::eq(one.layout, next.layout)) {
            summary.boxes.insert(alike[0].layout.kind());
            summary.rules |= alike[0].layout.rule_kinds();
        }
        for (at, &puzzle) in (0..).zip(&puzzles).take_while(|_| options.census) {
            summary.census.add(puzzle, facts_at(&facts, Some(at)));
        }
        CheckedChunk { checker: self.clone(), file, buffers, causes, facts, mend_time }
    }

    #[inline(always)]
    pub fn is_audit_unfinished(&self, row: &Row, fingerprint: Option<Fingerprint>) -> bool {
        let lacks_form = fingerprint.is_none() && self.options.duplicates.uses_forms();
        row.verdict == Verdict::Unique && lacks_form || !self.options.audit.is_met_by(row)
    }
}

/// Whether a map file overrides regions that the puzzle's own file gives it.
#[inline(always)]
pub fn has_unused_map(entry: &Entry, file: &FileContext) -> bool {
    file.map_file.is_some() && matches!(entry.body, EntryBody::Puzzle(ReadPuzzle { layout: Some(_), .. }))
}

#[inline(always)]
fn facts_at(facts: &[Facts], answer_index: Option<u32>) -> &Facts {
    answer_index.and_then(|index| facts.get(index as usize)).unwrap_or(&NO_FACTS)
}

#[inline(always)]
fn make_row<'a>(entry: &Entry<'a>, searched: Option<Searched<'a>>, facts: &'a Facts, goal: Goal) -> Row<'a> {
    let verdict = match searched.map(|searched| searched.answer) {
        Some(Answer::Unique(_)) => Verdict::Unique,
        Some(Answer::Multiple { .. }) => Verdict::Multiple,
        Some(Answer::Unsolvable) => Verdict::Unsolvable,
        Some(Answer::Invalid) => Verdict::Invalid,
        Some(Answer::Timeout) => Verdict::Timeout,
        Some(Answer::NotSearched) => Verdict::Valid,
        None if matches!(entry.body, EntryBody::Picture) => Verdict::Timeout,
        None => Verdict::Malformed,
    };
    let wrong_solution = match (entry.body, searched) {
        (EntryBody::Puzzle(ReadPuzzle { stated: Some(stated), .. }), Some(Searched { puzzle, answer }))
            // Givens that clash have no solution, so a stated one is not a second fault.
            if goal != Goal::Validate && verdict != Verdict::Invalid =>
        {
            answer.solution() != Some(stated) && !grid::is_solution(puzzle, stated)
        }
        _ => false,
    };
    let text = match entry.body {
        EntryBody::Malformed([Note { excerpt: Some(excerpt), .. }, ..]) => excerpt.text.as_str(),
        _ => "",
    };
    Row {
        line: entry.line,
        id: entry.id,
        verdict,
        puzzle: searched.map(|searched| searched.puzzle),
        solution: searched.and_then(|searched| searched.answer.solution()),
        wrong_solution,
        facts,
        text,
    }
}

impl CheckedChunk {
    #[inline(always)]
    pub fn searched(&self, index: usize) -> Option<Searched<'_>> {
        let puzzle = self.checker.puzzle(&self.file, &self.buffers.batch.entry(index))?;
        Some(Searched {
            puzzle,
            answer: self.buffers.answers.get(self.buffers.answer_indexes[index]? as usize),
        })
    }

    #[inline(always)]
    pub fn make_row(&self, index: usize) -> Row<'_> {
        let facts = facts_at(&self.facts, self.buffers.answer_indexes[index]);
        make_row(&self.buffers.batch.entry(index), self.searched(index), facts, self.checker.options.goal)
    }

    pub fn likely_cause(&self, index: usize) -> Option<LikelyCause> {
        self.causes.binary_search_by_key(&index, |found| found.row).ok().map(|at| self.causes[at].cause)
    }
}
