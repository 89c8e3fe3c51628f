//! The clues that can be removed, against the reference solver.

use sudokud_core::Solver;
use sudokud_core::grid::{LayoutKind, PuzzleRef, RuleKind};
use sudokud_samples::reference;
use sudokud_samples::{Rng, Sample};

#[test]
fn agrees_with_the_reference() {
    let mut rng = Rng::new(1);
    let samples = [4, 6, 9].repeat(40).into_iter().map(|size| Sample::standard(size, &mut rng));
    let mut other = Rng::new(2);
    let jigsaws: Vec<_> = (0..30).map(|_| Sample::new(9, LayoutKind::Map, &mut other)).collect();
    let killers: Vec<_> =
        (0..10).filter_map(|_| Sample::with_rules(6, &[RuleKind::Killer], 30, &mut other)).collect();
    let samples: Vec<_> = samples
        .chain(jigsaws)
        .chain(killers)
        .filter(|sample| reference::solutions(sample.puzzle(), 2).len() == 1)
        .collect();
    let puzzles: Vec<_> = samples.iter().map(Sample::puzzle).collect();
    let found = Solver::new().spare_clues_of_many(&puzzles.iter().map(|&it| it.into()).collect::<Vec<_>>());
    assert!(puzzles.len() > 10);
    for (puzzle, found) in puzzles.iter().zip(found) {
        let can_go = |&cell: &usize| {
            let mut givens = puzzle.givens.to_vec();
            std::mem::take(&mut givens[cell]) != 0
                && reference::solutions(PuzzleRef { givens: &givens, ..*puzzle }, 2).len() == 1
        };
        assert_eq!(found.unwrap().cells, (0..puzzle.givens.len()).filter(can_go).collect::<Vec<_>>());
    }
}

#[test]
fn the_rules_that_can_go_agree_with_the_reference() {
    let (mut rng, mut counts) = (Rng::new(3), [0; 2]);
    let kinds: [&[RuleKind]; 3] = [
        &[RuleKind::Killer],
        &[RuleKind::Thermometer, RuleKind::Ratio],
        &[RuleKind::Difference, RuleKind::NonConsecutive],
    ];
    for sample in kinds.repeat(40).into_iter().filter_map(|kinds| Sample::with_rules(4, kinds, 16, &mut rng))
    {
        let [solution] = &reference::solutions(sample.puzzle(), 2)[..] else { continue };
        let found = Solver::new().spare_clues(&sample.puzzle().into()).unwrap().rules;
        for (position, rule) in sample.layout.clue_rules() {
            let layout = &sample.layout.keeping_rules(|other| other != position);
            let can_go =
                reference::solutions(PuzzleRef { layout, ..sample.puzzle() }, 2) == [solution.clone()];
            assert_eq!(found.contains(rule), can_go, "{rule} in {sample:?}");
            counts[usize::from(can_go)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 20), "{counts:?}");
}
