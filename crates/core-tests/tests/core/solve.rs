//! Checks every fast solver against the reference solver, on every instruction set of this CPU.

use std::cell::Cell;
use std::time::Duration;

use fearless_simd::Level;
use sudokud_core::grid::{self, Layout, LayoutKind, PuzzleRef, from_line};
use sudokud_core::solve::*;
use sudokud_samples::reference;
use sudokud_samples::{self as sample, Rng, Sample};

pub fn solve_on(level: Level, puzzles: &[PuzzleRef]) -> Answers {
    let mut answers = Answers::default();
    solve_all_on(level, puzzles, Budget::UNLIMITED, &mut answers);
    answers
}

/// Returns how many were invalid, unsolvable, unique and multiple.
pub fn compare_with_reference(puzzles: &[PuzzleRef], answers: &Answers) -> [usize; 4] {
    let mut seen = [0; 4];
    for (index, &puzzle) in puzzles.iter().enumerate() {
        let clash = grid::is_invalid(puzzle);
        let kind = match (answers.get(index), reference::solutions(puzzle, 2).as_slice()) {
            (Answer::Invalid, []) if clash => 0,
            (Answer::Unsolvable, []) if !clash => 1,
            (Answer::Unique(found), [expected]) if found == expected => 2,
            (Answer::Multiple { first, second }, [_, _]) if first != second => 3,
            (answer, expected) => panic!(
                "{} {}: {answer:?}, but {expected:?}",
                grid::to_line(puzzle.givens),
                puzzle.layout.rule_text()
            ),
        };
        seen[kind] += 1;
    }
    seen
}

fn classics(count: usize, seed: u64) -> Vec<Sample> {
    let mut rng = Rng::new(seed);
    (0..count).map(|_| Sample::standard(9, &mut rng)).collect()
}

pub fn puzzles_of(samples: &[Sample]) -> Vec<PuzzleRef<'_>> {
    samples.iter().map(Sample::puzzle).collect()
}

/// Minimal puzzles, which take real search, and each again with a clue changed or gone.
fn sparse_classics(count: usize, seed: u64) -> Vec<Sample> {
    let mut rng = Rng::new(seed);
    let layout = Layout::standard(9);
    let mut samples = Vec::new();
    for _ in 0..count {
        let mut givens = sample::full_grid(9, &mut rng);
        for cell in rng.order(81) {
            let digit = std::mem::take(&mut givens[cell]);
            let answers = solve_on(Level::new(), &[PuzzleRef { givens: &givens, layout }]);
            if !matches!(answers.get(0), Answer::Unique(_)) {
                samples.push(Sample { givens: givens.clone(), layout: layout.clone() });
                givens[cell] = digit;
            }
        }
        samples.truncate(samples.len() - 15);
        samples.push(Sample { givens: givens.clone(), layout: layout.clone() });
        sample::damage(&mut givens, layout, &mut rng);
        samples.push(Sample { givens, layout: layout.clone() });
    }
    samples
}

#[test]
fn lanes_agree_with_the_reference_on_every_instruction_set() {
    let mut samples = classics(2000, 1);
    samples.extend(sparse_classics(25, 2));
    let puzzles = puzzles_of(&samples);
    let best = solve_on(Level::new(), &puzzles);
    let seen = compare_with_reference(&puzzles, &best);
    assert!(seen[0] > 0 && seen[1..].iter().all(|&count| count > 100), "{seen:?}");
    for level in levels() {
        let answers = solve_on(level, &puzzles);
        (0..puzzles.len()).for_each(|index| assert_eq!(answers.get(index), best.get(index)));
    }
}

/// With few clues, digits have three lines to choose from, and the stacks are deep.
#[test]
fn nearly_empty_grids_do_not_stall_and_show_the_same_two_solutions_alone() {
    let mut rng = Rng::new(11);
    let mut grids: Vec<_> = (0..500)
        .map(|index| sample::keep_clues(&sample::full_grid(9, &mut rng), index % 21, &mut rng))
        .collect();
    let misleading = "...2.....2.....................................................8.........4.......";
    grids.push(from_line(misleading).unwrap());
    let puzzles: Vec<_> =
        grids.iter().map(|givens| PuzzleRef { givens, layout: Layout::standard(9) }).collect();
    // A lane that ran to its last limit of guesses would read the clock thousands of times.
    let (clock, mut answers) = (SteppedClock { now: Cell::new(0), calls: 200 }, Answers::default());
    solve_all(&puzzles, Budget { clock: &clock, per_puzzle: None }, &mut answers);
    for (index, &puzzle) in puzzles.iter().enumerate() {
        assert!(matches!(answers.get(index), Answer::Multiple { .. }));
        assert_eq!(solve_on(Level::new(), &[puzzle]).get(0), answers.get(index));
    }
}

#[test]
fn an_answer_does_not_depend_on_the_rest_of_the_batch() {
    let samples = sparse_classics(40, 3);
    let mut puzzles = puzzles_of(&samples).repeat(4);
    puzzles.reverse();
    let together = solve_on(Level::new(), &puzzles);
    for (index, &puzzle) in puzzles.iter().enumerate().take(samples.len()) {
        assert_eq!(solve_on(Level::new(), &[puzzle]).get(0), together.get(index));
    }
}

fn other_shapes(seed: u64) -> Vec<Sample> {
    let mut rng = Rng::new(seed);
    let mut samples = Vec::new();
    for size in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16] {
        for kind in [LayoutKind::Latin, LayoutKind::Map, Layout::standard(size).kind()] {
            samples.extend((0..if size < 10 { 30 } else { 4 }).map(|_| Sample::new(size, kind, &mut rng)));
        }
    }
    let givens = sample::keep_clues(&sample::full_grid(25, &mut rng), 420, &mut rng);
    samples.push(Sample { givens, layout: Layout::standard(25).clone() });
    samples
}

#[test]
fn other_shapes_agree_with_the_reference() {
    let samples = other_shapes(4);
    let puzzles = puzzles_of(&samples);
    for level in levels() {
        let seen = compare_with_reference(&puzzles, &solve_on(level, &puzzles));
        assert!(seen.iter().all(|&count| count > 5), "{seen:?}");
    }
}

#[test]
fn clause_learning_agrees_with_the_reference() {
    let mut samples = other_shapes(5);
    samples.retain(|sample| grid::clashes(sample.puzzle()).is_empty());
    let puzzles = puzzles_of(&samples);
    let mut answers = Answers::default();
    solve_all_by_clauses(&puzzles, Budget::UNLIMITED, &mut answers);
    let seen = compare_with_reference(&puzzles, &answers);
    assert!(seen[1..].iter().all(|&count| count > 5), "{seen:?}");
}

/// Counts a millisecond a call, and ends the job after `calls` of them.
struct SteppedClock {
    now: Cell<u64>,
    calls: u64,
}

impl Clock for SteppedClock {
    fn tick(&self) -> Option<Duration> {
        self.now.set(self.now.get() + 1);
        (self.now.get() <= self.calls).then(|| Duration::from_millis(self.now.get()))
    }
}

#[test]
fn a_job_that_runs_out_keeps_its_verdicts_and_marks_the_rest() {
    let samples = classics(6000, 6);
    let puzzles = puzzles_of(&samples);
    let mut cut = Answers::default();
    let clock = SteppedClock { now: Cell::new(0), calls: 3 };
    solve_all(&puzzles, Budget { clock: &clock, per_puzzle: None }, &mut cut);
    let whole = solve_on(Level::new(), &puzzles);
    let finished: Vec<_> = (0..puzzles.len()).filter(|&index| cut.get(index) != Answer::Timeout).collect();
    assert!((200..5900).contains(&finished.len()), "{}", finished.len());
    finished.iter().for_each(|&index| assert_eq!(cut.get(index), whole.get(index)));
}

#[test]
fn a_stubborn_puzzle_spends_only_its_own_time() {
    let samples = classics(20, 7);
    let mut puzzles = puzzles_of(&samples);
    puzzles.insert(0, PuzzleRef { givens: &[0; 625], layout: Layout::standard(25) });
    let mut answers = Answers::default();
    let clock = SteppedClock { now: Cell::new(0), calls: u64::MAX };
    solve_all(&puzzles, Budget { clock: &clock, per_puzzle: Some(Duration::from_millis(4)) }, &mut answers);
    assert_eq!(answers.get(0), Answer::Timeout);
    assert!((1..puzzles.len()).all(|index| answers.get(index) != Answer::Timeout));
}

#[test]
fn two_clashing_givens_end_the_search_in_its_first_rounds() {
    let layout = Layout::standard(9);
    for other in (0..81).filter(|&other| layout.sees(40, other)) {
        let mut givens = [0; 81];
        (givens[40], givens[other]) = (9, 9);
        let clock = SteppedClock { now: Cell::new(0), calls: u64::MAX };
        let answers =
            solve_one(PuzzleRef { givens: &givens, layout }, Budget { clock: &clock, per_puzzle: None });
        // The clock is read twice at the start, and then every few rounds.
        assert_eq!((answers.get(0), clock.now.get()), (Answer::Invalid, 2), "{other}");
    }
}

#[test]
fn a_plain_contradiction_in_a_sparse_grid_ends_the_lanes_in_their_first_rounds() {
    let layout = Layout::standard(9);
    let clash = |other: usize| {
        let mut givens = vec![0; 81];
        (givens[40], givens[other]) = (1 + other as u8 % 9, 1 + other as u8 % 9);
        givens
    };
    let mut grids: Vec<_> = (0..81).filter(|&other| layout.sees(40, other)).map(clash).collect();
    let clashes = grids.len();
    let impossible = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4.........";
    let mut rng = Rng::new(1);
    grids.extend((0..100).map(|_| sample::disguise(&from_line(impossible).unwrap(), 9, &mut rng)));
    let puzzles: Vec<_> = grids.iter().map(|givens| PuzzleRef { givens, layout }).collect();
    // The clock is read twice at the start, and then every few rounds.
    let (clock, mut answers) = (SteppedClock { now: Cell::new(0), calls: 4 }, Answers::default());
    solve_all(&puzzles, Budget { clock: &clock, per_puzzle: None }, &mut answers);
    assert!(clock.now.get() <= clock.calls);
    for index in 0..puzzles.len() {
        assert_eq!(answers.get(index), if index < clashes { Answer::Invalid } else { Answer::Unsolvable });
    }
}

#[test]
fn empty_grids_have_several_solutions() {
    for size in 2..=grid::MAX_SIZE {
        let givens = vec![0; size * size];
        let answers =
            solve_on(Level::new(), &[PuzzleRef { givens: &givens, layout: Layout::standard(size) }]);
        assert!(matches!(answers.get(0), Answer::Multiple { .. }), "size {size}");
    }
}

#[test]
fn a_sparse_grid_with_three_digits_for_two_cells_is_unsolvable() {
    let rows = [
        "...123...",
        ".........",
        ".........",
        "1........",
        "2........",
        "3........",
        ".........",
        ".........",
        ".........",
    ];
    let mut givens = from_line(&rows.concat()).unwrap();
    (givens[10], givens[11]) = (4, 5);
    let mut rng = Rng::new(8);
    let disguises: Vec<_> = (0..8).map(|_| sample::disguise(&givens, 9, &mut rng)).collect();
    let puzzles: Vec<_> =
        disguises.iter().map(|givens| PuzzleRef { givens, layout: Layout::standard(9) }).collect();
    let answers = solve_on(Level::new(), &puzzles);
    (0..puzzles.len()).for_each(|index| assert_eq!(answers.get(index), Answer::Unsolvable));
}

#[test]
fn counts_agree_with_the_reference_below_and_at_the_limit() {
    let mut samples = classics(150, 9);
    samples.extend(other_shapes(10).into_iter().filter(|sample| sample.layout.size() < 9).step_by(3));
    let mut between = 0;
    for (puzzle, limit) in puzzles_of(&samples).into_iter().zip([0, 1, 2, 3, 60, 60, 60].into_iter().cycle())
    {
        let expected = reference::solutions(puzzle, limit).len().min(limit);
        assert_eq!(sudokud_core::Solver::new().count(&puzzle.into(), limit as u64), Ok(expected as u64));
        between += usize::from((3..limit).contains(&expected));
    }
    assert!(between > 20, "{between}");
}
