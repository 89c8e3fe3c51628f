//! Words for what is wrong with a puzzle. Only the problems that get listed pay for them.

use std::borrow::Cow;

use super::feed::FileContext;
use super::judge::{Judge, Judged, Misfit};
use super::rows::{Detail, Digest, Row, Rows};
use super::{Boxes, Goal, Picture, Problem, ProblemKind, Single, Verdict};
use crate::grid::{self, BoxShape, Clash, Layout, LayoutKind, Puzzle, cell_name};
use crate::read::{Alphabet, Body, Note, Stored, WarningKind};
use crate::solve::{self, Answer, Budget};

/// A likely cause of a failure, which takes a search of its own to find.
#[derive(Clone, Copy, Debug)]
pub enum Hint {
    UniqueWith(BoxShape),
    SolvableWithoutBoxes,
    MapCannotBeFilled,
}

impl Hint {
    pub fn find(
        judge: &Judge,
        file: &FileContext,
        puzzle: Puzzle,
        verdict: Verdict,
        budget: Budget,
    ) -> Option<Self> {
        let solve = |givens, layout| solve::solve_one(Puzzle { givens, layout }, budget);
        let fails = matches!(verdict, Verdict::Invalid | Verdict::Unsolvable);
        match puzzle.layout.kind() {
            _ if judge.options.goal == Goal::Validate => None,
            LayoutKind::Map if verdict == Verdict::Unsolvable && puzzle.clues() == 0 => {
                Some(Self::MapCannotBeFilled)
            }
            LayoutKind::Map if verdict == Verdict::Unsolvable => {
                let empty = vec![0; puzzle.givens.len()];
                // The search may give way to other workers, so it must not run under the cell's lock.
                let fillable = file
                    .map_is_fillable
                    .get()
                    .copied()
                    .unwrap_or_else(|| solve(&empty, puzzle.layout).get(0) != Answer::Unsolvable);
                if file.map.is_some() {
                    file.map_is_fillable.get_or_init(|| fillable);
                }
                (!fillable).then_some(Self::MapCannotBeFilled)
            }
            LayoutKind::Boxes(shape)
                if judge.options.boxes == Boxes::Auto
                    && puzzle.size() < 9
                    && (fails || verdict == Verdict::Multiple) =>
            {
                let (turned, latin) = (Layout::boxes(shape.turned()), Layout::latin(puzzle.size()));
                if shape != shape.turned()
                    && matches!(solve(puzzle.givens, &turned).get(0), Answer::Unique(_))
                {
                    return Some(Self::UniqueWith(shape.turned()));
                }
                (fails && solve(puzzle.givens, &latin).get(0).solution().is_some())
                    .then_some(Self::SolvableWithoutBoxes)
            }
            _ => None,
        }
    }

    fn text(self) -> String {
        match self {
            Self::UniqueWith(shape) => {
                format!("With the boxes turned it has one solution: try --boxes {shape}.")
            }
            Self::SolvableWithoutBoxes => {
                "With rows and columns only it can be solved: try --boxes none.".into()
            }
            Self::MapCannotBeFilled => {
                "The box map cannot be filled at all, even with no givens: redraw its regions.".into()
            }
        }
    }
}

const MULTIPLE: &str = "The puzzle has more than one solution.";
const UNSOLVABLE: &str = "No givens clash, but the puzzle has no solution.";
const TIMEOUT: &str = "The time ran out before the puzzle was decided. Raise RUNTIME, or set it to none.";

fn list_cells(cells: &[usize], size: usize) -> String {
    let names: Vec<_> = cells.iter().take(12).map(|&cell| cell_name(cell, size)).collect();
    let more = if cells.len() > names.len() {
        format!(" and {} more", cells.len() - names.len())
    } else {
        String::new()
    };
    names.join(", ") + &more
}

fn clash_message(clash: &Clash, stored: &Stored, layout: &Layout) -> String {
    let cells: Vec<_> = layout.cells_of(clash.unit).into_iter().map(|cell| stored.typed(cell)).collect();
    let cells = cells.join(if stored.alphabet == Alphabet::Numbers { " " } else { "" });
    let mut name = layout.unit_name(clash.unit);
    name[..1].make_ascii_uppercase();
    format!("{name} ({cells}) contains duplicate values.")
}

fn wrong_solution_message(puzzle: Puzzle, stated: &[u8]) -> String {
    let size = puzzle.size();
    let changed: Vec<_> =
        (0..stated.len()).filter(|&cell| ![0, stated[cell]].contains(&puzzle.givens[cell])).collect();
    let reason = match grid::clashes(Puzzle { givens: stated, ..puzzle }).first() {
        _ if stated.contains(&0) => format!("is not a full grid of {} digits", stated.len()),
        Some(clash) if changed.is_empty() => {
            format!("repeats a digit in {}", puzzle.layout.unit_name(clash.unit))
        }
        _ => format!("changes the givens in {}", list_cells(&changed, size)),
    };
    format!("The stated solution {reason}. Correct it, or remove it.")
}

impl Judged {
    fn verdict_problems(&self, index: usize, detail: Detail) -> Vec<Problem> {
        let entry = self.buffers.batch.entry(index);
        let file = &*self.file;
        let malformed = |file: &str, notes: &[Note]| {
            let notes = notes.iter().take(if detail == Detail::Full { usize::MAX } else { 1 });
            notes
                .map(|note| Problem::from_note(file, ProblemKind::Verdict(Verdict::Malformed), note))
                .collect::<Vec<_>>()
        };
        let map_faults = || match (&file.map, &file.map_name) {
            (Some(Err(notes)), Some(name)) => malformed(name, notes),
            _ => Vec::new(),
        };
        let stored = match entry.body {
            Body::Malformed([note]) if self.sight.is_out_of_time => {
                return vec![Problem::from_note(&file.name, ProblemKind::Verdict(Verdict::Timeout), note)];
            }
            Body::Malformed(notes) if detail == Detail::Full => {
                return [malformed(&file.name, notes), map_faults()].concat();
            }
            Body::Malformed(notes) => return malformed(&file.name, notes),
            Body::Puzzle(stored) => stored,
        };
        let size = stored.size;
        let Some((puzzle, answer)) = self.solved(index) else {
            let message = match self.judge.layout(file, &stored) {
                Err(Misfit::MapSize(map)) => format!(
                    "The box map is {map}x{map}, but the puzzle is {size}x{size}. Give them the same size."
                ),
                Err(Misfit::BoxArea) => format!(
                    "The boxes that were asked for do not fit a {size}x{size} puzzle. Set boxes to auto, none, or a shape of {size} cells."
                ),
                _ => return map_faults(),
            };
            return malformed(&file.name, &[Note::at_line(entry.line, message)]);
        };
        let problem = |verdict, message: String, cells, unit| Problem {
            cells,
            picture: Some(Picture { givens: puzzle.givens.to_vec(), layout: puzzle.layout.clone(), unit }),
            ..Problem::new(&file.name, Some(entry.line), ProblemKind::Verdict(verdict), message)
        };
        let mut problems = match answer {
            Answer::Unique(_) => Vec::new(),
            Answer::Timeout if self.judge.options.goal == Goal::Validate => Vec::new(),
            Answer::Timeout => vec![problem(Verdict::Timeout, TIMEOUT.into(), Vec::new(), None)],
            Answer::Unsolvable => vec![problem(
                Verdict::Unsolvable,
                format!("{UNSOLVABLE} Check the givens against their source."),
                Vec::new(),
                None,
            )],
            Answer::Multiple { first, second } => {
                let cells: Vec<_> = (0..first.len()).filter(|&cell| first[cell] != second[cell]).collect();
                let message = format!(
                    "{MULTIPLE} Two of them differ in {}. Add a given in one of those cells, or the box map if it is a jigsaw.",
                    list_cells(&cells, size)
                );
                vec![problem(Verdict::Multiple, message, cells, None)]
            }
            Answer::Invalid => {
                let clashes = grid::clashes(puzzle);
                let one = |clashes: &[Clash]| {
                    let sentences: Vec<_> =
                        clashes.iter().map(|clash| clash_message(clash, &stored, puzzle.layout)).collect();
                    let cells = clashes.iter().flat_map(|clash| clash.cells.clone()).collect();
                    problem(
                        Verdict::Invalid,
                        sentences.join(" ") + " Please fix and rerun.",
                        cells,
                        (detail == Detail::Full).then_some(clashes[0].unit),
                    )
                };
                clashes.chunks(if detail == Detail::Full { 1 } else { clashes.len() }).map(one).collect()
            }
        };
        if let (Some(hint), Some(last)) = (self.hint(index), problems.last_mut()) {
            last.message = match hint {
                Hint::MapCannotBeFilled => format!("{UNSOLVABLE} {}", hint.text()),
                _ => format!("{} {}", last.message, hint.text()),
            };
        }
        problems
    }
}

impl Rows for Judged {
    fn digest(&self) -> &Digest {
        &self.buffers.digest
    }

    #[inline(always)]
    fn row(&self, index: usize) -> Row<'_> {
        Judged::row(self, index)
    }

    fn problems(&self, index: usize, detail: Detail) -> Vec<Problem> {
        let entry = self.buffers.batch.entry(index);
        let name = &self.file.name;
        let mut problems = self.verdict_problems(index, detail);
        let row = self.row(index);
        if let Body::Puzzle(stored) = entry.body {
            if let (true, Some(puzzle), Some(stated)) = (row.wrong_solution, row.puzzle, stored.stated) {
                problems.push(Problem::new(
                    name,
                    Some(entry.line),
                    ProblemKind::WrongSolution,
                    wrong_solution_message(puzzle, stated),
                ));
            }
            if self.file.map.is_some() && stored.layout.is_some() {
                let message = "The puzzle has regions of its own, but the box map file was used. Remove one of the two.";
                problems.push(Problem::new(
                    name,
                    Some(entry.line),
                    ProblemKind::Reading(WarningKind::IgnoredField),
                    message.into(),
                ));
            }
        }
        if row.verdict == Verdict::Unique && !self.judge.options.audit.is_met_by(row.facts) {
            let message = "The puzzle has one solution, but the time ran out during its audit. Raise RUNTIME, or set it to none.";
            problems.push(Problem::new(name, Some(entry.line), ProblemKind::AuditTimeout, message.into()));
        }
        problems.extend(self.sight.warnings.iter().cloned());
        problems.extend(
            entry
                .warnings
                .iter()
                .map(|warning| Problem::from_note(name, ProblemKind::Reading(warning.kind), &warning.note)),
        );
        problems.iter_mut().for_each(|problem| problem.id = String::from_utf8_lossy(entry.id).into());
        problems
    }

    #[inline(always)]
    fn message(&self, index: usize) -> Cow<'_, str> {
        let row = self.row(index);
        // These may be most of a collection, so they skip the full wording.
        let plain = !row.wrong_solution
            && self.buffers.batch.entry(index).warnings.is_empty()
            && self.hint(index).is_none()
            && self.sight.warnings.is_empty();
        match row.verdict {
            Verdict::Multiple if plain => MULTIPLE.into(),
            Verdict::Unsolvable if plain => UNSOLVABLE.into(),
            Verdict::Timeout if plain => TIMEOUT.into(),
            _ => self
                .problems(index, Detail::Brief)
                .into_iter()
                .map(|problem| problem.message)
                .collect::<Vec<_>>()
                .join(" ")
                .into(),
        }
    }

    fn single(&self, index: usize) -> Single {
        let second_solution = match self.solved(index) {
            Some((_, Answer::Multiple { second, .. })) => Some(second.to_vec()),
            _ => None,
        };
        let alphabet = match self.buffers.batch.entry(index).body {
            Body::Puzzle(stored) => stored.alphabet,
            Body::Malformed(_) => Alphabet::PLAIN,
        };
        Single { photo: self.sight.photo.clone(), ..Single::new(&self.row(index), second_solution, alphabet) }
    }
}
