//! Finds which expected puzzle each one of the input is, and the fewest that must move to restore the order.

use std::collections::HashMap;

use sudokud_core::grid::PuzzleRef;

use super::list::ListedPuzzle;
use crate::pipeline::duplicates::Fingerprinter;

/// Of an expected puzzle's copies, no more than these are tried in turn.
const MOST_COPIES: usize = 16;
/// The most comparisons in the search for misprints. Past that, only nearby puzzles are compared.
const MOST_COMPARISONS: usize = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// These have the position of the expected puzzle. It may be misprinted.
    InTurn(usize),
    OutOfTurn(usize),
    /// Another puzzle of the input has been taken for that one.
    Repeat(usize),
    Unknown,
}

impl Alignment {
    pub fn expected(self) -> Option<usize> {
        if let Self::InTurn(position) | Self::OutOfTurn(position) = self { Some(position) } else { None }
    }
}

/// One for each puzzle of the input.
pub fn align(input: &[ListedPuzzle], expected: &[ListedPuzzle], pause: &dyn Fn()) -> Vec<Alignment> {
    let fingerprinter = Fingerprinter::new();
    let fingerprint = |listed: &ListedPuzzle| listed.puzzle().map(|puzzle| fingerprinter.exact(puzzle));
    let mut copies: HashMap<_, Vec<usize>> = HashMap::new();
    expected
        .iter()
        .enumerate()
        .for_each(|(position, it)| copies.entry(fingerprint(it)).or_default().push(position));
    let mut candidates: Vec<&[usize]> =
        input.iter().map(|it| copies.get(&fingerprint(it)).map_or(&[][..], Vec::as_slice)).collect();
    pause();

    let mut is_found = vec![false; expected.len()];
    candidates.iter().filter_map(|it| it.first()).for_each(|&first| is_found[first] = true);
    let mut absent: Vec<usize> = copies.values().filter(|it| !is_found[it[0]]).flatten().copied().collect();
    absent.sort_unstable();
    let strangers: Vec<usize> = (0..input.len()).filter(|&at| candidates[at].is_empty()).collect();
    let reach = (MOST_COMPARISONS / strangers.len().max(1) / 2).max(4);
    for at in strangers {
        let middle = absent.partition_point(|&position| position < at);
        let near = &absent[middle.saturating_sub(reach)..absent.len().min(middle + reach)];
        let distance = |&position: &usize| misprints(input[at].puzzle()?, expected[position].puzzle()?);
        let nearest = near
            .chunks(1)
            .filter_map(|it| Some((distance(&it[0])?, it)))
            .min_by_key(|&(distance, _)| distance);
        candidates[at] = nearest.map_or(&[], |(_, position)| position);
        pause();
    }

    let mut alignments = longest_run(&candidates);
    let mut is_taken = vec![false; expected.len()];
    alignments.iter().filter_map(|it| it.expected()).for_each(|position| is_taken[position] = true);
    let mut next = 0;
    for ((alignment, own), listed) in alignments.iter_mut().zip(candidates).zip(input) {
        let is_absent = |position: usize| absent.binary_search(&position).is_ok() && !is_taken[position];
        let free = own
            .get(own.partition_point(|&it| it < next))
            .into_iter()
            .chain(own.iter().take(MOST_COPIES))
            .find(|&&it| !is_taken[it]);
        *alignment = match (*alignment, free) {
            (Alignment::InTurn(position), _) => Alignment::InTurn(position),
            // What could not be read has its error, and is most likely the puzzle whose turn it is.
            _ if listed.givens.is_empty() && is_absent(next) => Alignment::InTurn(next),
            (_, Some(&position)) if position == next => Alignment::InTurn(position),
            (_, Some(&position)) => Alignment::OutOfTurn(position),
            (_, None) => own.first().map_or(Alignment::Unknown, |&position| Alignment::Repeat(position)),
        };
        alignment.expected().inspect(|&position| is_taken[position] = true);
        if let Alignment::InTurn(position) = *alignment {
            next = position + 1;
        }
    }
    alignments
}

/// How many clues differ. `None` if that is over a third of them, so that it is another puzzle.
fn misprints(one: PuzzleRef, other: PuzzleRef) -> Option<usize> {
    let [own, others] = [one, other].map(|puzzle| puzzle.layout.extra_rules());
    let cells = one.givens.iter().zip(other.givens).filter(|(one, other)| one != other).count();
    let rules = others.iter().filter(|rule| own.binary_search(rule).is_err()).count();
    // The same givens are the same puzzle, whatever has become of its rules.
    let has_same_givens = cells == 0 && other.clues() > 0;
    (one.size() == other.size() && (has_same_givens || 3 * (cells + rules) <= other.clues() + others.len()))
        .then_some(cells + rules)
}

/// Chooses a candidate for as many puzzles as can have one in rising order.
fn longest_run(candidates: &[&[usize]]) -> Vec<Alignment> {
    struct Link {
        at: usize,
        position: usize,
        previous: Option<usize>,
    }
    // For each length, the link that ends the run of that length with the lowest last position.
    let (mut links, mut ends): (Vec<Link>, Vec<usize>) = (Vec::new(), Vec::new());
    for (at, own) in candidates.iter().enumerate() {
        let highest = ends.last().map_or(0, |&end| links[end].position);
        let start = own.partition_point(|&it| it < highest).saturating_sub(MOST_COPIES / 2);
        // From the highest down, so that one puzzle cannot follow itself.
        for &position in own[start..].iter().take(MOST_COPIES).rev() {
            let len = ends.partition_point(|&end| links[end].position < position);
            if ends.get(len).is_none_or(|&end| links[end].position > position) {
                links.push(Link { at, position, previous: len.checked_sub(1).map(|shorter| ends[shorter]) });
                ends.resize(ends.len().max(len + 1), 0);
                ends[len] = links.len() - 1;
            }
        }
    }
    let mut alignments = vec![Alignment::Unknown; candidates.len()];
    for link in
        std::iter::successors(ends.last().map(|&end| &links[end]), |link| Some(&links[link.previous?]))
    {
        alignments[link.at] = Alignment::InTurn(link.position);
    }
    alignments
}
