//! A worker's part: from one chunk's entries to their verdicts.

use std::sync::Arc;
use std::time::Duration;

use super::explain::Hint;
use super::feed::FileContext;
use super::rows::{Digest, Row};
use super::{Boxes, Goal, Options, Sight, Verdict};
use crate::audit::{Facts, Keyer, NO_FACTS};
use crate::grid::{self, Layout, LayoutKind, Puzzle};
use crate::read::{Batch, Body, Entry, Note, Stored};
use crate::solve::{self, Answer, Answers, Budget};

/// The layouts that a run's settings give to puzzles with no map.
pub struct Judge {
    pub options: Options,
    keyer: Keyer,
    /// By size. Empty under `auto`.
    layouts: Vec<Option<Layout>>,
}

/// Why a puzzle that was read well has no layout.
#[derive(Clone, Copy, Debug)]
pub enum Misfit {
    BadMap,
    MapSize(usize),
    BoxArea,
}

/// A chunk's buffers. They go round from chunk to chunk.
#[derive(Default)]
pub struct Buffers {
    pub batch: Batch,
    pub answers: Answers,
    pub digest: Digest,
    /// For each entry, its index in `answers`.
    slots: Vec<Option<u32>>,
}

pub struct Judged {
    pub judge: Arc<Judge>,
    pub file: Arc<FileContext>,
    pub buffers: Buffers,
    /// By entry, in order.
    hints: Vec<(usize, Hint)>,
    /// By index in the answers; empty unless an audit is wanted.
    facts: Vec<Facts>,
    pub sight: Sight,
    pub took: Duration,
}

impl Judge {
    pub fn new(options: Options) -> Self {
        let layout = |size| match options.boxes {
            Boxes::Shape(shape) => (shape.area() == size).then(|| Layout::boxes(shape)),
            _ => Some(Layout::latin(size)),
        };
        let sizes = if options.boxes == Boxes::Auto { 0 } else { grid::MAX_SIZE + 1 };
        Self { keyer: Keyer::new(options.duplicates), layouts: (0..sizes).map(layout).collect(), options }
    }

    /// A map file beats a map in the puzzle's file, which beats the `boxes`
    /// setting, which beats a box shape in the puzzle's file.
    #[inline(always)]
    pub fn layout<'a>(&'a self, file: &'a FileContext, stored: &Stored<'a>) -> Result<&'a Layout, Misfit> {
        match (&file.map, stored.layout) {
            (None, None) if self.layouts.is_empty() => Ok(Layout::standard(stored.size)),
            (Some(Err(_)), _) => Err(Misfit::BadMap),
            (Some(Ok(map)), _) if map.layout.size() == stored.size => Ok(&map.layout),
            (Some(Ok(map)), _) => Err(Misfit::MapSize(map.layout.size())),
            (None, Some(own)) if self.layouts.is_empty() || own.kind() == LayoutKind::Map => Ok(own),
            (None, _) => self.layouts[stored.size].as_ref().ok_or(Misfit::BoxArea),
        }
    }

    #[inline(always)]
    fn puzzle<'a>(&'a self, file: &'a FileContext, entry: &Entry<'a>) -> Option<Puzzle<'a>> {
        let Body::Puzzle(stored) = &entry.body else { return None };
        Some(Puzzle { givens: stored.givens, layout: self.layout(file, stored).ok()? })
    }

    pub fn judge(self: &Arc<Self>, file: Arc<FileContext>, mut buffers: Buffers, budget: Budget) -> Judged {
        let Buffers { batch, answers, digest, slots } = &mut buffers;
        #[cfg(feature = "photo")]
        let sight = super::sight::look(batch, self, &file, budget).unwrap_or_default();
        #[cfg(not(feature = "photo"))]
        let sight = Sight::default();
        digest.clear();
        slots.clear();
        let mut puzzles = Vec::with_capacity(batch.len());
        for index in 0..batch.len() {
            let entry = batch.entry(index);
            let puzzle = self.puzzle(&file, &entry);
            slots.push(puzzle.map(|_| puzzles.len() as u32));
            puzzles.extend(puzzle);
            digest.lines.push(entry.line);
            digest.keys.push(puzzle.and_then(|puzzle| self.keyer.key(puzzle)));
        }
        match self.options.goal {
            Goal::Validate => solve::validate_all(&puzzles, answers),
            Goal::Solve | Goal::Check => solve::solve_all(&puzzles, budget, answers),
        }
        let facts = self.audit(&puzzles, answers, budget);
        let mut hints = Vec::new();
        let mut last_layout = std::ptr::null();
        for (index, slot) in slots.iter().enumerate() {
            let entry = batch.entry(index);
            let solved = slot.map(|slot| (puzzles[slot as usize], answers.get(slot as usize)));
            let row = row(&entry, solved, facts_of(&facts, *slot), &sight, self.options.goal);
            if let Some(puzzle) = row.puzzle.filter(|_| self.options.census) {
                digest.census.add(puzzle, row.facts);
            }
            digest.counts.add(row.verdict, row.wrong_solution);
            let overridden =
                file.map.is_some() && matches!(entry.body, Body::Puzzle(Stored { layout: Some(_), .. }));
            let unaudited = row.verdict == Verdict::Unique && !self.options.audit.is_met_by(row.facts);
            let warned = !entry.warnings.is_empty() || overridden || unaudited || !sight.warnings.is_empty();
            digest.warned |= warned;
            if row.verdict != Verdict::Unique || row.wrong_solution || warned {
                digest.notable.push(index);
                hints.extend(
                    solved
                        .and_then(|(puzzle, _)| Hint::find(self, &file, puzzle, row.verdict, budget))
                        .map(|hint| (index, hint)),
                );
            }
            if let Some((puzzle, _)) = solved.filter(|(puzzle, _)| !std::ptr::eq(puzzle.layout, last_layout))
            {
                last_layout = puzzle.layout;
                digest.note_layout(puzzle.layout.kind());
            }
        }
        Judged { judge: self.clone(), file, buffers, hints, facts, sight, took: Duration::ZERO }
    }

    fn audit(&self, puzzles: &[Puzzle], answers: &Answers, budget: Budget) -> Vec<Facts> {
        if !self.options.audit.is_any() {
            return Vec::new();
        }
        let is_unique = |index: &usize| matches!(answers.get(*index), Answer::Unique(_));
        let unique: Vec<_> = (0..puzzles.len()).filter(is_unique).map(|index| puzzles[index]).collect();
        let mut found = self.options.audit.facts(&unique, budget).into_iter();
        (0..puzzles.len())
            .map(|index| is_unique(&index).then(|| found.next()).flatten().unwrap_or_default())
            .collect()
    }
}

#[inline(always)]
fn facts_of(facts: &[Facts], slot: Option<u32>) -> &Facts {
    slot.and_then(|slot| facts.get(slot as usize)).unwrap_or(&NO_FACTS)
}

#[inline(always)]
fn row<'a>(
    entry: &Entry<'a>,
    solved: Option<(Puzzle<'a>, Answer<'a>)>,
    facts: &'a Facts,
    sight: &Sight,
    goal: Goal,
) -> Row<'a> {
    let verdict = match solved.map(|(_, answer)| answer) {
        Some(Answer::Unique(_)) => Verdict::Unique,
        Some(Answer::Multiple { .. }) => Verdict::Multiple,
        Some(Answer::Unsolvable) => Verdict::Unsolvable,
        Some(Answer::Invalid) => Verdict::Invalid,
        Some(Answer::Timeout) => Verdict::Timeout,
        None if sight.is_out_of_time && goal != Goal::Validate => Verdict::Timeout,
        None => Verdict::Malformed,
    };
    let wrong_solution = match (entry.body, solved) {
        (Body::Puzzle(Stored { stated: Some(stated), .. }), Some((puzzle, answer)))
            if goal != Goal::Validate =>
        {
            answer.solution() != Some(stated) && !grid::is_solution(puzzle, stated)
        }
        _ => false,
    };
    let text = match entry.body {
        Body::Malformed([Note { excerpt: Some(excerpt), .. }, ..]) => excerpt.text.as_str(),
        _ => "",
    };
    let (puzzle, answer) = solved.unzip();
    Row {
        line: entry.line,
        id: entry.id,
        verdict,
        puzzle,
        solution: answer.and_then(Answer::solution),
        wrong_solution,
        facts,
        text,
    }
}

impl Judged {
    #[inline(always)]
    pub fn solved(&self, index: usize) -> Option<(Puzzle<'_>, Answer<'_>)> {
        let puzzle = self.judge.puzzle(&self.file, &self.buffers.batch.entry(index))?;
        Some((puzzle, self.buffers.answers.get(self.buffers.slots[index]? as usize)))
    }

    #[inline(always)]
    pub fn row(&self, index: usize) -> Row<'_> {
        let entry = self.buffers.batch.entry(index);
        row(
            &entry,
            self.solved(index),
            facts_of(&self.facts, self.buffers.slots[index]),
            &self.sight,
            self.judge.options.goal,
        )
    }

    pub fn hint(&self, index: usize) -> Option<Hint> {
        self.hints.binary_search_by_key(&index, |&(index, _)| index).ok().map(|at| self.hints[at].1)
    }
}
