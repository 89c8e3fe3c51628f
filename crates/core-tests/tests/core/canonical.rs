//! Equivalent puzzles have one form, and no others do.

use sudokud_core::canonical::{classic, classic_by_search, general};
use sudokud_core::grid::{self, Layout, PuzzleRef, turn};
use sudokud_samples::{self as sample, Rng};

/// Puzzles of every density, many with symmetries of their own.
fn puzzles(rng: &mut Rng) -> Vec<Vec<u8>> {
    let pattern: Vec<u8> =
        (0..81).map(|cell| ((cell / 9 % 3 * 3 + cell / 27 + cell) % 9) as u8 + 1).collect();
    let mut all = vec![
        pattern.clone(),
        pattern.iter().map(|&digit| if digit < 4 { digit } else { 0 }).collect(),
        vec![1; 81],
    ];
    for clues in [0, 1, 2, 3, 4, 6, 9, 17, 25, 40, 70, 80, 81].repeat(6) {
        let givens = sample::keep_clues(&sample::full_grid(9, rng), clues, rng);
        let mirrored = turn(&givens, 9, 3 + rng.below(2));
        all.push(givens.iter().zip(mirrored).map(|(&a, b)| a.max(b)).collect());
        all.push(givens);
    }
    all
}

#[test]
fn every_disguise_has_the_same_form() {
    let mut rng = Rng::new(1);
    for givens in puzzles(&mut rng) {
        let form = classic(&givens);
        (0..3).for_each(|_| assert_eq!(classic(&sample::disguise(&givens, 9, &mut rng)), form));
        assert_eq!(classic(form.as_flattened()), form);
        // The plain search must take the form for an arrangement of the same puzzle.
        assert_eq!(classic_by_search(&givens), form);
    }
}

/// Two clues relate in few ways, so the classes can be counted by hand: in one
/// box, band or neither, in one line or not (five ways), with equal digits or not.
#[test]
fn different_puzzles_keep_different_forms() {
    let mut forms = std::collections::BTreeSet::new();
    for (other, digit) in (1..81).flat_map(|cell| [(cell, 1), (cell, 2)]) {
        let mut givens = [0; 81];
        (givens[0], givens[other]) = (1, digit);
        forms.insert(classic(&givens));
    }
    assert_eq!(forms.len(), 10);
}

/// The search by colours is exact for any grid, so it tells which full grids are equivalent. It is used
/// if one digit is left out, and the least of the nine results then stands for the grid.
#[test]
fn full_grids_have_the_same_form_exactly_when_they_are_equivalent() {
    let mut rng = Rng::new(3);
    let pattern: Vec<u8> =
        (0..81).map(|cell| ((cell / 9 % 3 * 3 + cell / 27 + cell) % 9) as u8 + 1).collect();
    let shifted = |cell: usize| (cell / 9 + cell % 9 / 3) % 3 * 3 + (cell / 27 + cell) % 3;
    let mut grids =
        vec![pattern, (0..81).map(|cell| shifted(cell) as u8 + 1).collect(), sample::full_grid(9, &mut rng)];
    // Turning the rows of a band within one stack keeps such a regular grid solved, and many of its symmetries.
    for _ in 0..40 {
        let (mut grid, row) = (grids[rng.below(grids.len())].clone(), rng.below(3) * 3);
        let first = rng.below(3);
        (first..9).step_by(3).for_each(|column| grid.swap(row * 9 + column, row * 9 + 9 + column));
        grid = turn(&grid, 9, rng.below(8));
        grids.extend(
            grid::is_solution(PuzzleRef { givens: &grid, layout: Layout::standard(9) }, &grid)
                .then_some(grid),
        );
    }
    let by_colours = |grid: &Vec<u8>| {
        let without =
            |gone: u8| grid.iter().map(|&digit| if digit == gone { 0 } else { digit }).collect::<Vec<_>>();
        (1..=9).map(|gone| classic(&without(gone))).min()
    };
    let mut classes = std::collections::BTreeMap::new();
    for grid in &grids {
        let form = classic(grid);
        (0..20).for_each(|_| assert_eq!(classic(&sample::disguise(grid, 9, &mut rng)), form));
        assert_eq!(by_colours(&form.as_flattened().to_vec()), by_colours(grid));
        assert_eq!(*classes.entry(by_colours(grid)).or_insert(form), form);
    }
    assert!(classes.len() > 4, "{}", classes.len());
}

#[test]
fn other_shapes_match_under_turns_and_relabelling_only() {
    let mut rng = Rng::new(2);
    for (size, way) in [6, 9, 12].into_iter().flat_map(|size| (0..8).map(move |way| (size, way))) {
        let solution = sample::full_grid(size, &mut rng);
        let regions = sample::jigsaw_for(&solution, size, &mut rng).regions().to_vec();
        let givens = sample::keep_clues(&solution, size * size / 2, &mut rng);
        let layout = |way| Layout::from_letters(&turn(&regions, size, way)).unwrap();
        let form = general(PuzzleRef { givens: &givens, layout: &layout(0) });
        let givens = sample::relabel(&turn(&givens, size, way), size, &mut rng);
        assert_eq!(general(PuzzleRef { givens: &givens, layout: &layout(way) }), form);
        assert_ne!(general(PuzzleRef { givens: &givens, layout: Layout::standard(size) }), form);
    }
}
