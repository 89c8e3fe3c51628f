//! Words each way in which an input differs from the expected puzzles.

use sudokud_core::grid::{Alphabet, ExtraRule, PuzzleRef, cell_name};

use super::align::{Alignment, align};
use super::captions::check_captions;
use super::list::{ExpectedPuzzles, ListedPuzzle};
use super::matched::CaptionFault;
use crate::outcome::{ClaimFault, Problem, ProblemGrid, WholePlace};

/// No more differing cells or rules than this are named.
const MOST_NAMED: usize = 10;

pub struct Difference {
    /// Its file's position in the run.
    pub file: usize,
    pub fault: ClaimFault,
    pub problem: Problem,
}

pub struct Differences<'a> {
    input: &'a [ListedPuzzle],
    expected: &'a ExpectedPuzzles,
    alignments: Vec<Alignment>,
}

impl<'a> Differences<'a> {
    /// `input` must not be empty.
    pub fn new(input: &'a [ListedPuzzle], expected: &'a ExpectedPuzzles, pause: &dyn Fn()) -> Self {
        Self { input, expected, alignments: align(input, &expected.puzzles, pause) }
    }

    /// Shows `take` each difference, and returns notes on what was compared. Unless the input `is_whole`, what it
    /// lacks may be in the part that was not read.
    pub fn list(&self, is_whole: bool, mut take: impl FnMut(Difference)) -> Vec<String> {
        let mut is_found = vec![!is_whole; self.expected.puzzles.len()];
        self.alignments.iter().filter_map(|it| it.expected()).for_each(|position| is_found[position] = true);
        let mut missing = (0..is_found.len()).filter(|&position| !is_found[position]).peekable();
        for (at, &alignment) in self.alignments.iter().enumerate() {
            while let Some(position) =
                missing.next_if(|&it| matches!(alignment, Alignment::InTurn(own) if it < own))
            {
                take(self.missing(position, at, "before"));
            }
            self.misplaced(at).into_iter().chain(self.misprint(at)).for_each(&mut take);
        }
        missing.for_each(|position| take(self.missing(position, self.input.len() - 1, "after")));
        check_captions(self.input, self.expected, &self.alignments, |CaptionFault { at, fault, message }| {
            take(self.at_puzzle(at, fault, message))
        })
    }

    /// It goes by the id that it has among the expected puzzles.
    fn at_puzzle(&self, at: usize, fault: ClaimFault, message: String) -> Difference {
        let listed = &self.input[at];
        let expected =
            self.alignments[at].expected().map(|position| &self.expected.puzzles[position].place.id);
        let id = expected.filter(|id| !id.is_empty()).unwrap_or(&listed.place.id).clone();
        Difference {
            file: listed.file,
            fault,
            problem: Problem::of_claim(WholePlace { id, ..listed.place.clone() }, fault, message),
        }
    }

    fn missing(&self, position: usize, beside: usize, side: &str) -> Difference {
        let (wanted, ListedPuzzle { file, place, .. }) =
            (&self.expected.puzzles[position], &self.input[beside]);
        let neighbour = self.alignments[beside]
            .expected()
            .map_or("the puzzle here".into(), |it| self.expected.puzzles[it].name());
        let message = format!("The input lacks {}, which belongs {side} {neighbour}. Add it.", wanted.name());
        let place = WholePlace { id: wanted.place.id.clone(), item: None, ..place.clone() };
        let fault = ClaimFault::Missing;
        Difference { file: *file, fault, problem: Problem::of_claim(place, fault, message) }
    }

    fn misplaced(&self, at: usize) -> Option<Difference> {
        let ExpectedPuzzles { name, puzzles } = self.expected;
        // What could not be read has its error already.
        let puzzle = self.input[at].puzzle()?;
        let (fault, message) = match self.alignments[at] {
            Alignment::InTurn(_) => return None,
            Alignment::Unknown => {
                (ClaimFault::Unexpected, format!("This puzzle is not in {name}. Remove it, or add it there."))
            }
            Alignment::Repeat(position) => (
                ClaimFault::Unexpected,
                format!("This is {} once more. Remove it.", puzzles[position].name()),
            ),
            Alignment::OutOfTurn(position) => {
                let turn = position
                    .checked_sub(1)
                    .map_or("first".into(), |before| format!("after {}", puzzles[before].name()));
                (
                    ClaimFault::OutOfOrder,
                    format!("This is {}, which belongs {turn}. Move it there.", puzzles[position].name()),
                )
            }
        };
        let mut difference = self.at_puzzle(at, fault, message);
        difference.problem.grid = Some(ProblemGrid::new(puzzle, Alphabet::PLAIN, None));
        Some(difference)
    }

    fn misprint(&self, at: usize) -> Option<Difference> {
        let wanted = &self.expected.puzzles[self.alignments[at].expected()?];
        let (own, other) = (self.input[at].puzzle()?, wanted.puzzle()?);
        let cells: Vec<_> =
            (0..own.givens.len()).filter(|&cell| own.givens[cell] != other.givens[cell]).collect();
        let spell = |digit: u8| if digit == 0 { "blank".into() } else { Alphabet::PLAIN.spell(digit) };
        let in_cell = |&cell: &usize| {
            format!(
                "{} is {}, not {}",
                cell_name(cell, own.size()),
                spell(own.givens[cell]),
                spell(other.givens[cell])
            )
        };
        let mut changes: Vec<_> = cells.iter().map(in_cell).collect();
        changes.extend((own.layout.regions() != other.layout.regions()).then(|| "its regions differ".into()));
        changes.extend(rules_only_in(other, own).map(|rule| format!("it lacks the rule {rule}")));
        changes.extend(rules_only_in(own, other).map(|rule| format!("it has the extra rule {rule}")));
        changes.first()?;
        let more = changes.split_off(changes.len().min(MOST_NAMED)).len();
        changes.extend((more > 0).then(|| format!("and {more} more")));
        let message = format!("This is {}, but {}. Correct it.", wanted.name(), changes.join("; "));
        let mut difference = self.at_puzzle(at, ClaimFault::Misprint, message);
        (difference.problem.cells, difference.problem.grid) =
            (cells, Some(ProblemGrid::new(own, Alphabet::PLAIN, None)));
        Some(difference)
    }
}

fn rules_only_in<'a>(one: PuzzleRef<'a>, other: PuzzleRef<'a>) -> impl Iterator<Item = &'a ExtraRule> {
    let [own, others] = [one, other].map(|puzzle| puzzle.layout.extra_rules());
    own.iter().filter(move |rule| others.binary_search(rule).is_err())
}
