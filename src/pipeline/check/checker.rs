//! A worker's part of the pipeline: gives every entry of one chunk its verdict.
//!
//! The code here runs for every puzzle, so it allocates nothing for one and words no message. It only
//! notes which rows have problems; `problems` words those that get listed.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sudokud_core::grid::PuzzleRef;
use sudokud_core::solve::{self, Answer, Answers, Budget, Clock};
use sudokud_read::{Batch, Entry, EntryBody, ReadPuzzle, Unread};

use super::judgement::{Judgement, Searched};
use super::mending::Mender;
use super::proof::{Evidence, Proof};
use super::typos;
use crate::outcome::messages::LikelyCause;
use crate::outcome::{Counts, Facts, NO_FACTS, Row, Verdict};
use crate::pipeline::clock::ChunkClock;
use crate::pipeline::duplicates::Fingerprint;
use crate::pipeline::file::FileContext;
use crate::pipeline::matching::{RowToIdentify, identify, look_up};
use crate::pipeline::options::{AuditOptions, Goal, MendMode, PipelineOptions};
use crate::pipeline::rows::{CatalogueLookup, ChunkSummary};

const FORMS_PER_TICK: u32 = 8;

/// What all the workers of a run share.
pub struct Checker {
    pub options: PipelineOptions,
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
    /// In the order of the rows. It is empty if nothing in the chunk was left unread.
    proofs: Vec<Proof>,
    /// The givens of the rows whose typos were corrected.
    corrected: BTreeMap<usize, Vec<u8>>,
    pub mend_time: Duration,
    /// The extra rules of all its layouts.
    pub rule_count: usize,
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

impl Checker {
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
        summary.clear();
        summary.has_parts = batch.has_parts();
        answer_indexes.clear();
        let mut puzzles = Vec::with_capacity(batch.len());
        summary.lines.extend(batch.lines());
        summary.stated_solutions.extend(batch.stated_solutions());
        answer_indexes.extend(batch.entries().map(|entry| {
            puzzles.push(puzzle_of(&entry)?);
            Some(puzzles.len() as u32 - 1)
        }));

        match options.goal {
            Goal::Validate => solve::validate_all(&puzzles, answers),
            Goal::Solve | Goal::Check => solve::solve_all(&puzzles, budget, answers),
        }

        let mut corrected = BTreeMap::new();
        if options.corrects_typos {
            Mender::lend(clock, &file.mend_clock, is_lone, options, |mender| {
                let mend_of = |(row, at): (usize, &Option<u32>)| {
                    let (entry, at) = (batch.entry(row), (*at)? as usize);
                    let EntryBody::Puzzle(ReadPuzzle { stated: Some(stated), .. }) = entry.body else {
                        return None;
                    };
                    (!answers.is_unique(at) && entry.warnings.iter().all(|it| it.unread.is_none()))
                        .then_some(())?;
                    Some((row, typos::certain_mend(puzzles[at], answers.get(at), stated, mender)?))
                };
                corrected.extend(answer_indexes.iter().enumerate().filter_map(mend_of));
            });
        }
        for (&row, givens) in &corrected {
            answer_indexes[row].iter().for_each(|&at| puzzles[at as usize].givens = givens);
        }
        if !corrected.is_empty() {
            solve::solve_all(&puzzles, budget, answers);
        }

        let searched_at = |index: usize| {
            answer_indexes[index]
                .map(|at| Searched { puzzle: puzzles[at as usize], answer: answers.get(at as usize) })
        };
        let prove = |index: usize| prove(&batch.entry(index), searched_at(index), budget);
        let proofs: Vec<_> =
            (0..if batch.has_anything_unread() { batch.len() } else { 0 }).map(prove).collect();
        let is_unverified = |index: usize| {
            proofs.get(index).is_some_and(|proof| proof.unverified.is_some()) && !options.accept_unverified
        };

        let wants_solution = options.duplicates.uses_forms() || options.catalogue.is_some();
        let row_at = |index: usize| {
            let at = answer_indexes[index].map(|at| at as usize);
            let is_known = |_: &usize| {
                !is_unverified(index) && proofs.get(index).is_none_or(|proof| !proof.may_be_any_puzzle)
            };
            let solution = match at.filter(|_| wants_solution).map(|at| answers.get(at)) {
                Some(Answer::Unique(solution)) => Some(solution),
                _ => None,
            };
            RowToIdentify { id: batch.id(index), puzzle: at.filter(is_known).map(|at| puzzles[at]), solution }
        };
        // Most forms take less time than ten looks at the clock.
        let (forms, had_time) = (Cell::new(0u32), Cell::new(true));
        let has_time = || {
            if forms.replace(forms.get() + 1).is_multiple_of(FORMS_PER_TICK) {
                had_time.set(clock.tick().is_some());
            }
            had_time.get()
        };
        identify(summary, options.duplicates, row_at, has_time);
        options.catalogue.iter().for_each(|it| look_up(summary, options.duplicates, it, row_at, has_time));

        let mut facts = options.audit.find_facts(&puzzles, answers, &options.bands, budget);
        for (index, at) in answer_indexes.iter().enumerate().take(proofs.len()) {
            let Some(facts) = at.and_then(|at| facts.get_mut(at as usize)) else {
                continue;
            };
            facts.has_unread_clues |=
                batch.entry(index).warnings.iter().any(|it| matches!(it.unread, Some(Unread::Rules(_))));
            if is_unverified(index) {
                *facts = Facts::default();
            }
        }

        summary.has_rated_grades =
            options.audit.rate && (0..batch.len()).any(|index| batch.grade(index).is_some());
        let is_compared = |index: usize| {
            summary.fingerprints[index].is_some()
                && summary.in_catalogue.get(index) != Some(&CatalogueLookup::OutOfTime)
        };
        let may_warn_of_any =
            options.audit != AuditOptions::default() || wants_solution && !(0..batch.len()).all(is_compared);
        let (mut sound, mut failed) = (0, Vec::new());
        for (index, &at) in answer_indexes.iter().enumerate() {
            // Nearly every row is like this, and needs only to be counted.
            let is_sound = |at: u32| {
                answers.is_unique(at as usize)
                    && puzzles[at as usize].has_blank()
                    && batch.is_plain(index, || answers.get(at as usize).solution())
            };
            if !may_warn_of_any && at.is_some_and(is_sound) {
                sound += 1;
                continue;
            }
            let judgement = Judgement {
                entry: batch.entry(index),
                item: batch.item(index),
                grade: batch.grade(index),
                states_solution: summary.stated_solutions[index],
                searched: searched_at(index),
                facts: facts_at(&facts, at),
                proof: proofs.get(index),
                lookup: summary.in_catalogue.get(index),
            };
            let row = judgement.row(options);
            row.count_in(&mut summary.counts);
            // Only a puzzle that has one solution can lack it.
            summary.stated_solutions[index]
                .take_if(|states| !*states && (row.verdict != Verdict::Unique || row.has_no_blanks()));
            let has_warning = judgement.has_warning() && row.verdict != Verdict::Unverified
                || row.has_no_blanks()
                || self.is_audit_unfinished(&row, summary.fingerprints[index]);
            if row.has_error() || has_warning {
                summary.warned |= has_warning;
                summary.rows_with_problems.push(index);
                // Nobody can tell what would mend a puzzle that was not understood.
                let is_understood =
                    judgement.proof.is_none_or(|it| options.accept_unverified || it.open.is_empty());
                let verdict = row.verdict;
                failed.extend(row.puzzle.filter(|_| is_understood).map(|puzzle| FailedRow {
                    row: index,
                    puzzle,
                    verdict,
                }));
            }
        }

        let (mending, mut causes) = (Instant::now(), Vec::new());
        let wants_mends = options.mend == MendMode::Always || options.mend == MendMode::Lone && is_lone;
        let mut repairs = Vec::new();
        Mender::lend(clock, &file.mend_clock, is_lone, options, |mender| {
            for &FailedRow { row, puzzle, verdict } in &failed {
                let cause = mender.cause(puzzle, verdict, &file, options);
                causes.extend(cause.map(|cause| RowCause { row, cause }));
            }
            // Nothing else tells where the fault is among cages or lines.
            let has_no_place = |it: &&FailedRow| {
                options.mend != MendMode::Never
                    && it.verdict == Verdict::Unsolvable
                    && it.puzzle.layout.clue_rules().next().is_some()
            };
            for &FailedRow { row, puzzle, .. } in failed.iter().filter(|it| wants_mends || has_no_place(it)) {
                if let (EntryBody::Puzzle(as_read), Some(at)) = (batch.entry(row).body, answer_indexes[row]) {
                    repairs.push((
                        at as usize,
                        mender.repairs(puzzle, answers.get(at as usize), as_read.stated),
                    ));
                }
            }
        });
        facts.resize(if repairs.is_empty() { facts.len() } else { puzzles.len() }, Facts::default());
        repairs.into_iter().for_each(|(at, found)| facts[at].repairs = found);
        let mend_time = mending.elapsed();

        summary.counts += Counts { puzzles: sound, unique: sound, part_filled: sound, ..Counts::default() };
        let mut rule_count = 0;
        for alike in puzzles.chunk_by(|one, next| std::ptr::eq(one.layout, next.layout)) {
            summary.boxes.insert(alike[0].layout.kind());
            summary.rules |= alike[0].layout.rule_kinds();
            rule_count += alike[0].layout.extra_rules().len();
        }
        for (at, &puzzle) in (0..).zip(&puzzles).take_while(|_| options.census) {
            summary.census.add(puzzle, facts_at(&facts, Some(at)));
        }
        CheckedChunk {
            checker: self.clone(),
            file,
            buffers,
            causes,
            facts,
            proofs,
            corrected,
            mend_time,
            rule_count,
        }
    }

    #[inline(always)]
    pub fn is_audit_unfinished(&self, row: &Row, fingerprint: Option<Fingerprint>) -> bool {
        let lacks_form = fingerprint.is_none() && self.options.duplicates.uses_forms();
        row.verdict == Verdict::Unique && lacks_form || !self.options.audit.is_met_by(row)
    }
}

#[inline(always)]
fn puzzle_of<'a>(entry: &Entry<'a>) -> Option<PuzzleRef<'a>> {
    let EntryBody::Puzzle(ReadPuzzle { givens, layout, .. }) = entry.body else { return None };
    Some(PuzzleRef { givens, layout })
}

#[inline(always)]
fn facts_at(facts: &[Facts], answer_index: Option<u32>) -> &Facts {
    answer_index.and_then(|index| facts.get(index as usize)).unwrap_or(&NO_FACTS)
}

/// `validate` and a catalogue have not searched, and a proof needs that.
fn prove(entry: &Entry, searched: Option<Searched>, budget: Budget) -> Proof {
    let has_unread = entry.warnings.iter().any(|warning| warning.unread.is_some());
    let (EntryBody::Puzzle(as_read), Some(Searched { puzzle, answer })) =
        (entry.body, searched.filter(|_| has_unread))
    else {
        // The warnings of an entry that is no puzzle stay as they are.
        return Proof {
            open: (0..entry.warnings.len()).filter(|_| has_unread).collect(),
            ..Proof::default()
        };
    };
    let searched_now = (answer == Answer::NotSearched).then(|| solve::solve_one(puzzle, budget));
    let answer = searched_now.as_ref().map_or(answer, |answers| answers.get(0));
    Evidence { puzzle, answer, stated: as_read.stated }.prove(entry.warnings, budget)
}

impl CheckedChunk {
    #[inline(always)]
    pub fn searched(&self, index: usize) -> Option<Searched<'_>> {
        let mut puzzle = puzzle_of(&self.buffers.batch.entry(index))?;
        if !self.corrected.is_empty() {
            puzzle.givens = self.corrected.get(&index).map_or(puzzle.givens, Vec::as_slice);
        }
        Some(Searched {
            puzzle,
            answer: self.buffers.answers.get(self.buffers.answer_indexes[index]? as usize),
        })
    }

    #[inline(always)]
    pub fn make_row(&self, index: usize) -> Row<'_> {
        let judgement = Judgement {
            entry: self.buffers.batch.entry(index),
            item: self.buffers.batch.item(index),
            grade: self.buffers.batch.grade(index),
            states_solution: self.buffers.summary.stated_solutions[index],
            searched: self.searched(index),
            facts: facts_at(&self.facts, self.buffers.answer_indexes[index]),
            proof: self.proof(index),
            lookup: self.buffers.summary.in_catalogue.get(index),
        };
        judgement.row(&self.checker.options)
    }

    #[inline(always)]
    pub fn proof(&self, index: usize) -> Option<&Proof> {
        self.proofs.get(index)
    }

    pub fn likely_cause(&self, index: usize) -> Option<LikelyCause> {
        self.causes.binary_search_by_key(&index, |found| found.row).ok().map(|at| self.causes[at].cause)
    }
}
