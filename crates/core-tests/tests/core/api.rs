//! The public interface, used as another crate would use it.

use std::collections::HashSet;
use std::time::Instant;

use sudokud_core::grid::{self, Layout, LayoutKind};
use sudokud_core::{
    Answer, ExtraRule, Grid, Puzzle, PuzzleError, RuleKind, SolveError, Solver, Technique, TimedOut, Unit,
};
use sudokud_samples::reference;
use sudokud_samples::{self as sample, Rng, Sample};

const SMALL: &str = "1..4.4.2.1..4..1";

fn puzzle(text: &str) -> Puzzle {
    text.parse().unwrap()
}

fn puzzle_of(sample: &Sample) -> Puzzle {
    let puzzle = Puzzle::from_digits(&sample.givens).unwrap();
    match sample.layout.kind() {
        LayoutKind::Latin => puzzle.without_boxes(),
        LayoutKind::Boxes(shape) => puzzle.with_boxes(shape.height, shape.width).unwrap(),
        LayoutKind::Map => puzzle.with_regions(&sample.layout.to_letters()).unwrap(),
    }
}

fn samples(seed: u64) -> Vec<Sample> {
    let mut rng = Rng::new(seed);
    let mut samples = Vec::new();
    for size in [1, 2, 4, 5, 6, 9, 9, 12].repeat(8) {
        for kind in [LayoutKind::Latin, LayoutKind::Map, Layout::standard(size).kind()] {
            samples.push(Sample::new(size, kind, &mut rng));
        }
    }
    samples
}

#[test]
fn text_reads_the_same_however_it_is_spaced() {
    for text in
        ["1004040201004001", "\u{feff}1--4\r\n_4_2\r\n\r\n.1..\r\n4..1\r\n", " 1 . . 4\t.4.2 .1.. 4..1\n"]
    {
        assert_eq!(puzzle(text), puzzle(SMALL), "{text:?}");
    }
    let large = format!("aG{}", ".".repeat(254));
    assert_eq!(puzzle(&large).givens().to_string(), large.to_uppercase());
    let givens = puzzle(SMALL).givens().clone();
    assert_eq!(format!("{givens:#}"), "1..4\n.4.2\n.1..\n4..1");
    assert_eq!(
        [givens.get(1, 3), givens.get(0, 1), givens.get(0, 4), givens.get(usize::MAX, 0)],
        [Some(2), None, None, None]
    );
}

#[test]
fn bad_input_gets_an_error_that_names_the_place() {
    let error = |text: &str| text.parse::<Puzzle>().unwrap_err();
    assert_eq!(error(""), PuzzleError::CellCount { cells: 0 });
    assert_eq!(error(&".".repeat(26 * 26)), PuzzleError::CellCount { cells: 676 });
    assert_eq!(error("1..4\n.4.\n2.1..\n4..1"), PuzzleError::RowLength { row: 1, cells: 3, rows: 4 });
    assert_eq!(error("1.é4"), PuzzleError::Symbol { symbol: 'é', position: 2 });
    assert_eq!(error("Q..."), PuzzleError::Symbol { symbol: 'Q', position: 0 });
    assert_eq!(error("1..4.5.2.1..4..1").to_string(), "the digit 5 at r2c2 is too large for a 4x4 puzzle");
    assert_eq!(error(&format!("0F{}", ".".repeat(254))), PuzzleError::AmbiguousZero);
    assert_eq!(puzzle(SMALL).with_regions("AABB"), Err(PuzzleError::MapSize { cells: 4, size: 4 }));
    assert_eq!(
        puzzle(SMALL).with_regions("AABB AABB CCDD CCDA"),
        Err(PuzzleError::RegionArea { label: 'A', cells: 5, size: 4 })
    );
    for (height, width) in [(0, 0), (3, 3), (usize::MAX, 2), (usize::MAX / 2 + 3, 2)] {
        assert_eq!(
            puzzle(SMALL).with_boxes(height, width),
            Err(PuzzleError::BoxArea { height, width, size: 4 })
        );
    }
}

#[test]
fn a_puzzle_can_be_stored_as_text() {
    for original in samples(5).iter().map(puzzle_of) {
        let copy = puzzle(&original.givens().to_string());
        match original.box_map() {
            Some(map) => assert_eq!(copy.with_regions(&map), Ok(original)),
            None => assert_eq!(copy.without_boxes(), original),
        }
    }
    assert_eq!(format!("[{:7}]", Technique::XWing), "[x_wing ]");
}

#[test]
fn a_clash_names_its_unit_and_cells() {
    let clashing = puzzle("1... .1.. .... ....");
    let clash = clashing.validate().unwrap_err();
    assert_eq!((clash.unit, &clash.cells[..]), (Unit::Region(0), &[0, 5][..]));
    assert_eq!(clash.to_string(), "region 1 has the same digit more than once");
    assert_eq!(Solver::new().solve(&clashing), Err(SolveError::Invalid(clash)));
    assert_eq!(clashing.without_boxes().validate(), Ok(()));
}

#[test]
fn solving_counting_and_rating_agree_with_the_reference() {
    let (samples, solver) = (samples(1), Solver::new());
    let puzzles: Vec<Puzzle> = samples.iter().map(puzzle_of).collect();
    let mut kinds = HashSet::new();
    for ((sample, puzzle), result) in samples.iter().zip(&puzzles).zip(solver.solve_many(&puzzles)) {
        let expected = reference::solutions(sample.puzzle(), 5);
        let solves = |grid: &Grid| grid::is_solution(sample.puzzle(), &grid.digits().collect::<Vec<_>>());
        match (&result, expected.len()) {
            (Ok(solution), 1) => assert!(solves(solution)),
            (Err(SolveError::Multiple { first, second }), 2..) => {
                assert!(first != second && solves(first) && solves(second));
            }
            (Err(SolveError::Invalid(_)), 0) => assert!(puzzle.validate().is_err()),
            (Err(SolveError::Unsolvable), 0) => assert!(puzzle.validate().is_ok()),
            (result, count) => panic!("{puzzle:?}: {result:?}, but it has {count} solutions"),
        }
        assert_eq!(solver.solve(puzzle), result);
        assert_eq!(solver.count(puzzle, 5), Ok(expected.len() as u64));
        assert_eq!(solver.rate(puzzle).err(), result.clone().err());
        kinds.insert(result.as_ref().err().map(std::mem::discriminant));
    }
    assert_eq!(kinds.len(), 4);
    assert_eq!(solver.rate(&puzzle(SMALL)).unwrap().technique, Technique::HiddenSingleInBox);
}

#[test]
fn many_puzzles_keep_their_order_across_batches() {
    let mut rng = Rng::new(2);
    let solutions: Vec<Vec<u8>> = (0..7).map(|_| sample::full_grid(9, &mut rng)).collect();
    let puzzle = |index: usize| {
        let mut givens = solutions[index % 7].clone();
        givens[index % 81] = 0;
        Puzzle::from_digits(&givens).unwrap()
    };
    let results = Solver::new().solve_many(&(0..20_000).map(puzzle).collect::<Vec<_>>());
    assert_eq!(results.len(), 20_000);
    for (index, result) in results.into_iter().enumerate() {
        assert!(result.unwrap().digits().eq(solutions[index % 7].iter().copied()), "{index}");
    }
    assert_eq!(Solver::new().solve_many(&[]), []);
}

#[test]
fn a_deadline_that_has_passed_stops_every_search() {
    let (solver, puzzle) = (Solver::new().with_deadline(Instant::now()), puzzle(SMALL));
    assert_eq!(solver.solve(&puzzle), Err(SolveError::TimedOut));
    assert_eq!(solver.solve_many(std::slice::from_ref(&puzzle)), [Err(SolveError::TimedOut)]);
    assert_eq!(solver.count(&puzzle, 2), Err(TimedOut));
    // Not even the check for clashes runs, because it takes long on a million puzzles.
    assert_eq!(solver.solve_many(&["11..".parse().unwrap()]), [Err(SolveError::TimedOut)]);
    assert_eq!(solver.rate(&puzzle), Err(SolveError::TimedOut));
}

#[test]
fn the_canonical_form_is_shared_by_disguises_and_keeps_the_count() {
    let mut rng = Rng::new(3);
    let mut forms = HashSet::new();
    for sample in samples(4).into_iter().filter(|sample| sample.layout.size() > 4) {
        let (size, way) = (sample.layout.size(), rng.below(8));
        let givens = sample::relabel(&grid::turn(&sample.givens, size, way), size, &mut rng);
        let layout = match sample.layout.regions() {
            [] => sample.layout.clone(),
            regions => Layout::from_letters(&grid::turn(regions, size, way)).unwrap(),
        };
        let (puzzle, form) = (puzzle_of(&sample), puzzle_of(&Sample { givens, layout }).canonical());
        assert_eq!(puzzle.canonical(), form);
        assert_eq!(form.canonical(), form);
        assert_eq!(Solver::new().count(&form, 4), Solver::new().count(&puzzle, 4));
        assert!(forms.insert(form), "two different puzzles have one form");
    }
}

#[test]
fn no_text_or_digits_cause_a_panic() {
    let mut rng = Rng::new(5);
    let symbols: Vec<char> = "....0011223349AaZ-_ \né\0".chars().collect();
    let mut accepted = 0;
    for _ in 0..4000 {
        let (len, range) = ([0, 1, 4, 5, 9, 16, 16, 36, 81][rng.below(9)], 1 + rng.below(symbols.len()));
        let mut text = || (0..len).map(|_| symbols[rng.below(range)]).collect::<String>();
        let (givens, map) = (text(), text());
        let from_digits = Puzzle::from_digits(&givens.bytes().map(|byte| byte % 6).collect::<Vec<_>>());
        for puzzle in [givens.parse(), from_digits].into_iter().flatten() {
            let puzzle = puzzle.clone().with_regions(&map).unwrap_or(puzzle);
            let count = Solver::new().count(&puzzle, 3).unwrap();
            assert_eq!(Solver::new().rate(&puzzle).is_ok(), count == 1);
            assert_eq!(puzzle.canonical().validate().is_ok(), puzzle.validate().is_ok());
            accepted += 1;
        }
    }
    assert!(accepted > 1000, "{accepted}");
}

/// Small enough for the reference solver to list all their solutions.
fn variants(seed: u64) -> Vec<Puzzle> {
    let mut rng = Rng::new(seed);
    let sample = |&kind: &RuleKind| Sample::with_rules(6, &[kind], 26, &mut rng);
    let kinds = RuleKind::ALL.iter().filter(|&&kind| kind != RuleKind::Samurai);
    kinds.filter_map(sample).map(|sample| sample.puzzle().into()).collect()
}

#[test]
fn lists_of_solutions_and_true_candidates_agree_with_the_reference() {
    let (solver, mut with_several) = (Solver::new(), 0);
    for puzzle in samples(6).iter().filter(|it| it.layout.size() <= 9).map(puzzle_of).chain(variants(6)) {
        let mut expected = reference::solutions(puzzle.borrowed(), 300);
        if expected.len() == 300 {
            continue;
        }
        expected.sort();
        let listed = solver.solutions(&puzzle, 300).unwrap();
        assert!(listed.iter().map(Grid::as_slice).eq(expected.iter().map(Vec::as_slice)), "{puzzle}");
        let some = solver.solutions(&puzzle, 3).unwrap();
        assert!(some.len() == expected.len().min(3) && some.is_sorted_by(Grid::lt), "{puzzle}");
        assert!(some.iter().all(|grid| puzzle.is_solved_by(grid)));
        for (cell, digits) in solver.candidates(&puzzle).unwrap().cells().enumerate() {
            let wanted: std::collections::BTreeSet<_> = expected.iter().map(|grid| grid[cell]).collect();
            assert!(wanted.into_iter().eq(digits), "{puzzle}, cell {cell}");
        }
        with_several += usize::from(expected.len() > 3);
    }
    assert!(with_several > 25, "{with_several}");
    let all = solver.candidates(&Puzzle::empty(9).unwrap()).unwrap();
    assert!(all.cells().all(|digits| digits.len() == 9) && all.get(9, 0).next().is_none());
}

#[test]
fn text_and_disguises_keep_the_regions_and_the_rules() {
    let (solver, mut changed) = (Solver::new(), 0);
    let samurai = Sample::with_rules(9, &[RuleKind::Samurai], 100, &mut Rng::new(1)).unwrap().puzzle().into();
    let turned_boxes = puzzle(&format!("12{}", ".".repeat(34))).with_boxes(3, 2).unwrap();
    let all: Vec<_> =
        samples(7).iter().map(puzzle_of).chain(variants(7)).chain([samurai, turned_boxes]).collect();
    for (seed, original) in (0..).zip(&all) {
        assert_eq!([original, original], [&puzzle(&original.to_string()), &puzzle(&format!("{original:#}"))]);
        let disguise = original.shuffled(seed);
        assert_eq!(disguise.canonical(), original.canonical(), "{original}");
        for other in [&disguise, &original.canonical()] {
            assert_eq!(solver.count(other, 4), solver.count(original, 4), "{original}");
        }
        changed += usize::from(disguise != *original);
    }
    assert!(changed * 4 > all.len() * 3, "{changed} of {}", all.len());
}

#[test]
fn extra_rules_are_checked_and_applied() {
    let ruled = |givens: &str, rules| puzzle(givens).with_rules(ExtraRule::list(rules)?);
    assert_eq!(ruled(SMALL, "diagonal sudoko"), Err(PuzzleError::RuleWord { word: "sudoko".into() }));
    assert!(ruled(SMALL, "killer=3:r1c1r1c5").unwrap_err().to_string().contains("r1c5 is not in the grid"));
    let x = ruled(SMALL, "diagonal").unwrap();
    assert!(x != puzzle(SMALL) && x.validate().is_ok());
    assert_eq!(
        Solver::new().solve(&x),
        Err(SolveError::BrokenRule(ExtraRule::whole_grid(RuleKind::Diagonal)))
    );
    assert_eq!(x.clone().with_regions("AABB ACCB ACCB DDDD").unwrap().rules(), x.rules());
    assert_eq!(x.with_rules([]), Ok(puzzle(SMALL)));
    assert_eq!(Solver::new().explain(&ruled(SMALL, "even:r1c2").unwrap()), Err(SolveError::Unrated));
}

#[test]
fn packed_puzzles_get_their_answers_with_no_allocation_for_each() {
    let (solver, like, mut rng) = (Solver::new(), Puzzle::empty(9).unwrap(), Rng::new(8));
    let puzzles: Vec<_> =
        (0..20_000).map(|_| sample::keep_clues(&sample::full_grid(9, &mut rng), 40, &mut rng)).collect();
    let expected =
        solver.solve_many(&puzzles.iter().map(|it| like.with_givens(it).unwrap()).collect::<Vec<_>>());
    let (cells, mut seen) = (puzzles.concat(), 0);
    let allocations = allocation_counter::measure(|| {
        let compare = |index: usize, answer: Answer| {
            assert_eq!((index, matches!(answer, Answer::Unique(_))), (seen, expected[index].is_ok()));
            assert!(expected[index].iter().all(|grid| answer.solution() == Some(grid.as_slice())));
            seen += 1;
        };
        solver.solve_packed(&like, &cells, compare).unwrap();
    });
    assert!(seen == 20_000 && allocations.count_total < 200, "{seen}, {allocations:?}");
    assert_eq!(
        solver.solve_packed(&like, &[0; 100], |_, _| {}),
        Err(PuzzleError::GridSize { cells: 19, size: 9 })
    );
    assert!(solver.solve_packed(&like, &[10; 81], |_, _| {}).is_err());
}
