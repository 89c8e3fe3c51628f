//! New puzzles, against the reference solver.

use std::collections::HashSet;
use std::time::Instant;

use sudokud_core::{GenerateError, Generator, Grid, Puzzle, Solver, Symmetry};
use sudokud_samples::reference;

const JIGSAW: &str = "AAAABBBCCAAABBBBCCADDDBBCCCADDEEEECFDDDEEFFCFGDEEEFFFFGGGHHHFIIGGHHHHIIIGGGHHIIII";

fn blank(size: usize, rest: &str) -> Puzzle {
    format!("{}{rest}", ".".repeat(size * size)).parse().unwrap()
}

fn generate(generator: &Generator, count: usize) -> Vec<Puzzle> {
    generator.generate(&Solver::new(), count).unwrap()
}

fn kinds() -> Vec<Puzzle> {
    let small = ["", ",none", ",,antiking", ",,nonconsecutive", ",AAABBBAAABBBCCDDDDCCCCDDEEEFFFEEEFFF"];
    let nine = ["", ",,diagonal", ",,windoku", &format!(",{JIGSAW}")].map(|rest| blank(9, rest));
    small.map(|rest| blank(6, rest)).into_iter().chain(nine).chain([blank(4, ""), blank(5, "")]).collect()
}

fn is_unique(puzzle: &Puzzle) -> bool {
    match puzzle.borrowed().layout.is_classic() || puzzle.size() < 9 {
        true => reference::solutions(puzzle.borrowed(), 2).len() == 1,
        // Plain backtracking takes minutes on these. This search starts from no known solution, unlike the generator's.
        false => Solver::new().solve(puzzle).is_ok(),
    }
}

#[test]
fn each_puzzle_has_one_solution_and_needs_every_orbit_of_clues() {
    type Image = fn(usize, usize) -> usize;
    let ways: [(Symmetry, Image); 3] = [
        (Symmetry::NONE, |cell, _| cell),
        (Symmetry::ROTATE_180, |cell, size| size * size - 1 - cell),
        (Symmetry::ROTATE_90, |cell, size| cell % size * size + size - 1 - cell / size),
    ];
    for (seed, like) in (0..).zip(kinds()) {
        for (symmetry, image) in ways {
            for puzzle in generate(&Generator::new(like.clone(), seed).with_symmetry(symmetry), 2) {
                assert_eq!(like.with_givens(puzzle.givens().as_slice()).as_ref(), Ok(&puzzle));
                assert!(is_unique(&puzzle) && puzzle.symmetry().includes(symmetry), "{puzzle}");
                for (mut cell, _) in puzzle.givens().digits().enumerate().filter(|&(_, digit)| digit > 0) {
                    let mut fewer = puzzle.givens().as_slice().to_vec();
                    while std::mem::take(&mut fewer[cell]) > 0 {
                        cell = image(cell, puzzle.size());
                    }
                    assert!(!is_unique(&like.with_givens(&fewer).unwrap()), "{puzzle} can spare cell {cell}");
                }
            }
        }
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_cpu_and_in_any_batch() {
    let solver = &Solver::new();
    for like in kinds() {
        let generator = Generator::new(like, 5);
        let all = generator.attempts(solver, 0..120).unwrap();
        assert_eq!(all.len(), 120);
        for level in sudokud_core::solve::levels() {
            let other = generator.clone().with_level(level);
            let parts = [0..1, 1..3, 3..20, 20..120].map(|numbers| other.attempts(solver, numbers).unwrap());
            assert_eq!(parts.concat(), all, "{level:?}");
        }
    }
    // These hold the seeds to their puzzles on other machines too.
    assert_eq!(
        generate(&Generator::new(blank(9, ""), 1), 1)[0].to_string(),
        "..2..4........6943..17..68..49..8...3..........7...3..........9....451.75...93..6"
    );
    assert_eq!(
        generate(&Generator::new(blank(6, ""), 1), 1)[0].to_string(),
        ".....64...23....3..1..64..3...5.6..."
    );
}

/// The rectangles of two digits that could change places. A grid that is drawn evenly from all has 11.5 of them.
fn rectangles(grid: &Grid) -> usize {
    let pairs = || (0..9).flat_map(|second| (0..second).map(move |first| [first, second]));
    let is_one = |[top, bottom]: [usize; 2], [left, right]: [usize; 2]| {
        grid.get(top, left) == grid.get(bottom, right)
            && grid.get(top, right) == grid.get(bottom, left)
            && (top / 3 == bottom / 3 || left / 3 == right / 3)
    };
    pairs().map(|rows| pairs().filter(|&columns| is_one(rows, columns)).count()).sum()
}

#[test]
fn the_solutions_are_random_grids() {
    let (solver, count) = (Solver::new(), 3000);
    let puzzles = generate(&Generator::new(blank(9, ""), 3), count);
    assert!(solver.spare_clues_of_many(&puzzles).iter().all(|spare| spare.as_ref().unwrap().is_minimal()));
    let solutions: Vec<_> = solver.solve_many(&puzzles).into_iter().map(Result::unwrap).collect();
    let forms: HashSet<_> = solutions.iter().map(|grid| Puzzle::from(grid.clone()).canonical()).collect();
    assert_eq!(forms.len(), count);
    let mean = solutions.iter().map(rectangles).sum::<usize>() as f64 / count as f64;
    // Completing a grid by search favours those with a few less, as the manual says.
    assert!((mean / 11.5 - 1.0).abs() < 0.1, "{mean}");
    for (cell, digit) in (0..81).flat_map(|cell| (1..=9).map(move |digit| (cell, digit))) {
        let times = solutions.iter().filter(|grid| grid.as_slice()[cell] == digit).count();
        assert!((255..415).contains(&times), "{digit} is in cell {cell} of {times} grids");
    }
}

#[test]
fn the_puzzles_meet_the_settings() {
    let (solver, classic) = (Solver::new(), Generator::new(blank(9, ""), 4));
    let hard = classic.clone().with_clues(22..=23).with_difficulty(|it| (3.0..=4.7).contains(&it.value()));
    for puzzle in generate(&hard, 5) {
        assert!((22..=23).contains(&puzzle.clues()));
        assert!((3.0..=4.7).contains(&solver.rate(&puzzle).unwrap().difficulty.value()));
    }
    let easy = generate(&classic.clone().with_symmetry(Symmetry::ROTATE_180).with_spare_clues(44..=47), 60);
    assert_eq!(easy.iter().map(Puzzle::clues).collect::<HashSet<_>>(), (44..=47).collect());
    assert!(easy.iter().all(is_unique));
    let symmetries: HashSet<_> =
        generate(&classic.with_any_symmetry(), 80).iter().map(Puzzle::symmetry).collect();
    assert!(symmetries.len() >= 6 && !symmetries.contains(&Symmetry::NONE));
    let small = generate(&Generator::new(blank(4, ""), 4), 3000);
    assert_eq!(small.iter().collect::<HashSet<_>>().len(), 3000);
}

#[test]
fn what_cannot_be_made_is_refused() {
    let classic = || Generator::new(blank(9, ""), 0);
    let refusals = [
        (classic().with_clues(0..=16), GenerateError::TooFewClues { fewest: 17 }),
        (classic().with_clues(41..=60), GenerateError::TooManyClues { most: 40 }),
        (classic().with_spare_clues(81..=90), GenerateError::ClueCount),
        (classic().with_clues(26..=27).with_symmetry(Symmetry::ROTATE_90), GenerateError::ClueCount),
        (classic().with_difficulty(|it| it.value() < 1.0 || it.value() == 2.0), GenerateError::Difficulty),
        (Generator::new(blank(4, ""), 0).with_difficulty(|it| it.value() > 3.0), GenerateError::Difficulty),
        (Generator::new(blank(9, ",,nonconsecutive"), 0).with_difficulty(|_| true), GenerateError::Unrated),
        (Generator::new(blank(4, ",,antiking"), 0), GenerateError::NoSolution),
    ];
    for (generator, refusal) in refusals {
        assert_eq!(generator.generate(&Solver::new(), 1), Err(refusal));
    }
    let late = Solver::new().with_deadline(Instant::now());
    assert_eq!(classic().generate(&late, 1), Err(GenerateError::TimedOut { found: Vec::new() }));
}
