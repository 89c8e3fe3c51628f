//! Every mend is proved by the reference solver, and a planted slip is found again.

use sudokud_core::grid::{self, Layout, LayoutKind, PuzzleRef, RuleKind, RuleSet};
use sudokud_core::solve::{Answer, Budget, solve_one};
use sudokud_core::{Conflict, Grid, MendKind, Repairs, Solver};
use sudokud_samples::reference;
use sudokud_samples::{Rng, Sample};

use crate::rating::minimal;

fn samples(count: usize, rng: &mut Rng) -> Vec<(Sample, Vec<u8>)> {
    let boxes = Layout::standard(9).kind();
    let shapes = [(9, boxes), (6, LayoutKind::Map), (6, boxes), (5, LayoutKind::Latin)];
    shapes.repeat(count).into_iter().map(|(size, kind)| minimal(size, kind, rng)).collect()
}

fn solutions(puzzle: PuzzleRef) -> usize {
    reference::solutions(puzzle, 2).len()
}

fn checked_repairs(puzzle: PuzzleRef, stated: Option<&[u8]>) -> Repairs {
    let stated = stated.map(|digits| Grid::from_digits(digits).unwrap());
    let repairs = Solver::new().mend(&puzzle.into(), stated.as_ref());
    for mend in &repairs.mends {
        assert_eq!(solutions(PuzzleRef { givens: &mend.givens, ..puzzle }), 1);
    }
    repairs
}

fn pick(givens: &[u8], is_clue: bool, rng: &mut Rng) -> usize {
    rng.order(givens.len()).into_iter().find(|&cell| (givens[cell] != 0) == is_clue).unwrap()
}

#[test]
fn a_planted_slip_is_among_the_mends_and_a_stated_solution_puts_it_first() {
    let mut rng = Rng::new(1);
    let mut kinds = std::collections::BTreeSet::new();
    for (round, (sample, solution)) in samples(15, &mut rng).into_iter().enumerate() {
        let (size, cell, mut givens) =
            (sample.layout.size(), pick(&sample.givens, true, &mut rng), sample.givens.clone());
        match round % 3 {
            0 if cell % size > 0 && givens[cell - 1] == 0 => givens.swap(cell, cell - 1),
            1 => givens[pick(&sample.givens, false, &mut rng)] = 1,
            _ => givens[cell] = givens[cell] % size as u8 + 1,
        }
        let puzzle = PuzzleRef { givens: &givens, ..sample.puzzle() };
        if solutions(puzzle) != 1 {
            let mends = checked_repairs(puzzle, None).mends;
            kinds.insert(mends.iter().find(|mend| mend.givens == sample.givens).unwrap().kind);
            let best = &checked_repairs(puzzle, Some(&solution)).mends[0].givens;
            assert_eq!(reference::solutions(PuzzleRef { givens: best, ..puzzle }, 1), [solution]);
        }
    }
    assert_eq!(Vec::from_iter(kinds), [MendKind::OtherDigit, MendKind::Moved, MendKind::Removed]);
}

#[test]
fn one_given_is_added_wherever_one_will_do_and_otherwise_few() {
    let mut rng = Rng::new(2);
    let mut most = 0;
    for (round, (sample, _)) in samples(4, &mut rng).into_iter().enumerate() {
        let (mut givens, lost) = (sample.givens.clone(), 1 + round % 3);
        for _ in 0..lost {
            let cell = pick(&givens, true, &mut rng);
            givens[cell] = 0;
        }
        let puzzle = PuzzleRef { givens: &givens, ..sample.puzzle() };
        let added =
            checked_repairs(puzzle, None).mends.into_iter().filter(|mend| mend.kind == MendKind::Added);
        let fewest = added.map(|mend| mend.cells.len()).min().unwrap();
        let will_do = |cell: usize, digit: u8| {
            let more = [&givens[..cell], &[digit], &givens[cell + 1..]].concat();
            let answers = solve_one(PuzzleRef { givens: &more, ..puzzle }, Budget::UNLIMITED);
            givens[cell] == 0 && matches!(answers.get(0), Answer::Unique(_))
        };
        let one_will_do =
            (0..givens.len()).any(|cell| (1..=puzzle.size() as u8).any(|digit| will_do(cell, digit)));
        assert!((fewest == 1) == one_will_do && fewest <= lost + 1, "{}", grid::to_line(&givens));
        most = most.max(fewest);
    }
    assert!(most > 1);
}

#[test]
fn with_no_mend_the_conflict_has_no_solution_and_no_given_to_spare() {
    let mut rng = Rng::new(3);
    let mut unsolvable = 0;
    for _ in 0..60 {
        let (Sample { mut givens, layout }, solution) = minimal(6, Layout::standard(6).kind(), &mut rng);
        for _ in 0..60 {
            let (cell, mut more) = (pick(&givens, false, &mut rng), givens.clone());
            more[cell] = solution[cell] % 6 + 1;
            if more.iter().filter(|&&it| it != 0).count() < 18
                && grid::clashes(PuzzleRef { givens: &more, layout: &layout }).is_empty()
            {
                givens = more;
            }
        }
        let Repairs { mends, conflict: Conflict { givens: conflict, .. }, .. } =
            checked_repairs(PuzzleRef { givens: &givens, layout: &layout }, None);
        let without = |gone: usize| {
            let kept =
                (0..36).map(|cell| if conflict.contains(&cell) && cell != gone { givens[cell] } else { 0 });
            solutions(PuzzleRef { givens: &kept.collect::<Vec<_>>(), layout: &layout })
        };
        if mends.is_empty() {
            assert!(without(36) == 0 && conflict.iter().all(|&cell| without(cell) > 0));
            unsolvable += 1;
        }
    }
    assert!(unsolvable > 10, "{unsolvable}");
    let twice = grid::from_line("11..22..........").unwrap();
    assert_eq!(
        checked_repairs(PuzzleRef { givens: &twice, layout: Layout::standard(4) }, None).conflict.givens,
        [0, 1]
    );
}

#[test]
fn a_mistyped_cage_is_a_suspect_and_in_a_conflict_that_has_no_solution() {
    let (mut rng, mut tried) = (Rng::new(8), 0);
    for _ in 0..60 {
        let Some(sound) = Sample::with_rules(6, &[RuleKind::Killer], 30, &mut rng) else { continue };
        let mut rules = sound.layout.extra_rules().to_vec();
        let at = rng.below(rules.len());
        rules[at].numbers.iter_mut().for_each(|sum| *sum += 1);
        let mistyped = rules[at].clone();
        let ruled = |rules| sound.layout.with_rules(RuleSet::new(rules).into()).unwrap();
        let puzzle = PuzzleRef { layout: &ruled(rules), ..sound.puzzle() };
        let answers = solve_one(puzzle, Budget::UNLIMITED);
        if answers.get(0) != Answer::Unsolvable || reference::solutions(sound.puzzle(), 1).is_empty() {
            continue;
        }
        let repairs = Solver::new().mend(&puzzle.into(), None);
        assert!(repairs.suspects.iter().any(|it| it.rule == mistyped) && !repairs.is_first_probable);
        let Conflict { givens: cells, rules } = repairs.conflict;
        assert!(rules.contains(&mistyped));
        let givens: Vec<_> =
            (0..36).map(|cell| if cells.contains(&cell) { puzzle.givens[cell] } else { 0 }).collect();
        assert!(rules.len() + cells.len() < puzzle.clues() + puzzle.layout.clue_rules().count());
        let alone = solve_one(PuzzleRef { givens: &givens, layout: &ruled(rules) }, Budget::UNLIMITED);
        assert!(matches!(alone.get(0), Answer::Unsolvable | Answer::Invalid));
        tried += 1;
    }
    assert!(tried > 10, "{tried}");
}

#[test]
fn one_of_many_ways_to_add_several_givens_is_not_probable() {
    let repairs = sudokud_core::Solver::new().mend(&sudokud_core::Puzzle::empty(4).unwrap(), None);
    assert!(repairs.mends[0].cells.len() > 1 && !repairs.is_first_probable, "{repairs:?}");
}
