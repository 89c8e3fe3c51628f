//! The techniques are sound, and ratings do not depend on how a puzzle is disguised.

use std::collections::BTreeSet;

use sudokud_core::grid::{Alphabet, Layout, LayoutKind, PuzzleRef, RuleKind, RuleSet};
use sudokud_core::rating::{
    Action, Board, Deductions, Explanation, Rating, Technique, can_rate, explain, look_for, rate,
};
use sudokud_core::solve::{Answer, Budget, solve_one};
use sudokud_samples::{self as sample, Rng, Sample};

/// A minimal puzzle and its solution.
pub fn minimal(size: usize, kind: LayoutKind, rng: &mut Rng) -> (Sample, Vec<u8>) {
    let solution = sample::full_grid(size, rng);
    let layout = match kind {
        LayoutKind::Map => sample::jigsaw_for(&solution, size, rng),
        LayoutKind::Latin => Layout::latin(size),
        LayoutKind::Boxes(_) => Layout::standard(size).clone(),
    };
    let mut sample = Sample { givens: solution.clone(), layout };
    for cell in rng.order(size * size) {
        sample.givens[cell] = 0;
        if !matches!(solve_one(sample.puzzle(), Budget::UNLIMITED).get(0), Answer::Unique(_)) {
            sample.givens[cell] = solution[cell];
        }
    }
    (sample, solution)
}

fn solution_of(puzzle: PuzzleRef) -> Vec<u8> {
    solve_one(puzzle, Budget::UNLIMITED).get(0).solution().unwrap().into()
}

fn rating_of(puzzle: PuzzleRef) -> Rating {
    rate(puzzle, &solution_of(puzzle), Budget::UNLIMITED).unwrap()
}

fn explanation_of(puzzle: PuzzleRef) -> Explanation {
    explain(puzzle, &solution_of(puzzle), Budget::UNLIMITED, Alphabet::PLAIN).unwrap()
}

/// Minimal puzzles under each rule that has a rating, and under some of them together.
fn variants(rounds: usize, rng: &mut Rng) -> Vec<(Sample, Vec<u8>)> {
    use RuleKind::*;
    let rule_lists: [&[RuleKind]; 11] = [
        &[Diagonal],
        &[Windoku],
        &[Disjoint],
        &[ExtraRegion],
        &[AntiKnight],
        &[AntiKing],
        &[Asterisk, RisingDiagonal],
        &[Killer],
        &[Killer],
        &[Killer],
        &[Killer, Diagonal],
    ];
    let mut found = Vec::new();
    for (round, kinds) in (0..rounds).flat_map(|round| rule_lists.map(|kinds| (round, kinds))) {
        let Some(mut sample) = Sample::with_rules(if round % 4 == 3 { 6 } else { 9 }, kinds, 0, rng) else {
            continue;
        };
        let is_unique = |sample: &Sample| solve_one(sample.puzzle(), Budget::UNLIMITED).is_unique(0);
        let solution = sample.givens.clone();
        if solution.contains(&0) || !is_unique(&sample) {
            continue;
        }
        for cell in rng.order(solution.len()) {
            sample.givens[cell] = 0;
            sample.givens[cell] = if is_unique(&sample) { 0 } else { solution[cell] };
        }
        assert!(can_rate(sample.layout.rule_kinds()));
        found.push((sample, solution));
    }
    assert!(found.len() > 5 * rounds, "{}", found.len());
    found
}

/// The same puzzle, turned over along its diagonal.
fn transposed(sample: &Sample) -> Sample {
    let size = sample.puzzle().size();
    let turn = |cells: &[u8]| {
        (0..cells.len()).map(|cell| cells[cell % size * size + cell / size]).collect::<Vec<_>>()
    };
    let plain = Layout::from_keys(&turn(sample.layout.regions()), |_| String::new()).unwrap();
    let mut rules = sample.layout.extra_rules().to_vec();
    rules
        .iter_mut()
        .flat_map(|rule| &mut rule.cells)
        .for_each(|cell| std::mem::swap(&mut cell.row, &mut cell.column));
    Sample { givens: turn(&sample.givens), layout: plain.with_rules(RuleSet::new(rules).into()).unwrap() }
}

#[test]
fn a_variant_s_steps_are_sound_and_its_rating_does_not_depend_on_its_turn() {
    let mut techniques = BTreeSet::new();
    for (sample, solution) in variants(3, &mut Rng::new(6)) {
        let explained = explanation_of(sample.puzzle());
        assert_eq!(
            explained.is_complete,
            explained.rating.technique != Technique::BeyondChains,
            "{sample:?}"
        );
        for step in &explained.steps {
            assert!(step.actions.iter().all(|&action| is_sound(action, &solution)), "{step:?} in {sample:?}");
            techniques.insert(step.technique);
        }
        assert_eq!(rating_of(transposed(&sample).puzzle()), explained.rating, "{sample:?}");
    }
    assert!(techniques.contains(&Technique::LeftoverSum) && techniques.contains(&Technique::SeesAllPlaces));
    assert!(
        !techniques.contains(&Technique::UniqueRectangle) && !techniques.contains(&Technique::BivalueGrave)
    );
}

fn is_sound(action: Action, solution: &[u8]) -> bool {
    match action {
        Action::Place { cell, digit } => solution[cell] == digit,
        Action::Remove { cell, digit } => solution[cell] != digit,
    }
}

/// Every technique is tried at every stage, not only when it is the easiest.
#[test]
fn no_technique_ever_removes_a_digit_of_the_solution() {
    let mut rng = Rng::new(1);
    let timer = Budget::UNLIMITED.start().unwrap();
    let mut fired = BTreeSet::new();
    let boxes = Layout::standard(9).kind();
    let shapes =
        [(9, boxes), (9, boxes), (9, boxes), (9, LayoutKind::Map), (6, boxes), (7, LayoutKind::Latin)];
    let with_jellyfish = minimal(9, boxes, &mut Rng::new(354));
    let random = shapes.repeat(40).into_iter().map(|(size, kind)| minimal(size, kind, &mut rng));
    for (sample, solution) in random.chain([with_jellyfish]).chain(variants(10, &mut Rng::new(5))) {
        let mut board = Board::new(sample.puzzle(), Alphabet::PLAIN);
        loop {
            let mut easiest = None;
            for &technique in Technique::ALL {
                let mut found = Deductions::new(timer, false);
                look_for(technique, &board, &mut found);
                for &action in found.actions() {
                    assert!(is_sound(action, &solution), "{technique:?} {action:?} in {sample:?}");
                    fired.insert(technique);
                }
                easiest = easiest.or((!found.is_empty()).then_some(found));
                // The harder ones assume that no single is left.
                if easiest.is_some() && technique == Technique::NakedSingle {
                    break;
                }
            }
            let Some(mut found) = easiest else { break };
            found.apply_all(&mut board);
        }
    }
    assert_eq!(fired.len(), Technique::ALL.len() - 2, "{fired:?}");
}

#[test]
fn equivalent_puzzles_get_the_same_rating_with_or_without_words() {
    let mut rng = Rng::new(2);
    let mut techniques = BTreeSet::new();
    for _ in 0..100 {
        let (sample, _) = minimal(9, Layout::standard(9).kind(), &mut rng);
        let rating = rating_of(sample.puzzle());
        let disguise = sample::disguise(&sample.givens, 9, &mut rng);
        let explained = explanation_of(PuzzleRef { givens: &disguise, ..sample.puzzle() });
        assert_eq!(explained.rating, rating);
        let placed = explained
            .steps
            .iter()
            .flat_map(|step| &step.actions)
            .filter(|action| matches!(action, Action::Place { .. }));
        assert_eq!(placed.count() + sample.puzzle().clues() == 81, explained.is_complete);
        assert_eq!(explained.is_complete, rating.technique != Technique::BeyondChains);
        techniques.insert(rating.technique);
    }
    assert!(techniques.len() >= 8);
}

/// The rater skips what it has seen, and some techniques that cannot change the result.
#[test]
fn the_rating_is_that_of_trying_every_technique_everywhere() {
    let mut rng = Rng::new(4);
    let shapes = [Layout::standard(9).kind(); 5].map(|boxes| (9, boxes));
    let shapes = [&shapes[..], &[(9, LayoutKind::Map), (7, LayoutKind::Latin)]].concat().repeat(40);
    let plain = shapes.into_iter().map(|(size, kind)| minimal(size, kind, &mut rng));
    for (sample, _) in plain.chain(variants(4, &mut Rng::new(7))) {
        let (mut board, mut hardest) = (Board::new(sample.puzzle(), Alphabet::PLAIN), (Technique::None, 0));
        while !board.is_full() && hardest.0 != Technique::BeyondChains {
            let mut found = Deductions::new(Budget::UNLIMITED.start().unwrap(), false);
            let easiest = Technique::ALL.iter().copied().find(|&technique| {
                look_for(technique, &board, &mut found);
                !found.is_empty()
            });
            hardest = hardest.max((easiest.unwrap_or(Technique::BeyondChains), found.extra_difficulty));
            found.apply_all(&mut board);
        }
        let rating = rating_of(sample.puzzle());
        let extra = 10.0 * (rating.difficulty.value() - rating.technique.difficulty().value());
        assert_eq!((rating.technique, extra.round() as u8), hardest, "{sample:?}");
    }
}

/// What the shortest chains of a kind remove, found by following those from each candidate on its own.
fn removed_by_plain_chains(board: &Board, technique: Technique) -> Vec<Action> {
    let size = board.size;
    let in_cell = |cell: usize| (0..size).map(|digit| cell * size + digit).collect::<Vec<_>>();
    let in_unit =
        |at: usize| board.units[at / size].cells.iter().map(|cell| cell * size + at % size).collect();
    let cells = (0..size * size).filter(|_| technique != Technique::XChain).map(in_cell);
    let mut groups: Vec<Vec<usize>> = cells.chain((0..board.units.len() * size).map(in_unit)).collect();
    groups.iter_mut().for_each(|group| group.retain(|it| board.has(it / size, it % size)));
    groups.retain(|group| !group.is_empty());
    let [mut rivals, mut partners] = [(); 2].map(|()| vec![Vec::new(); size.pow(3)]);
    for group in &groups {
        for &own in group {
            let others = || group.iter().copied().filter(move |&other| other != own);
            rivals[own].extend(others());
            partners[own].extend(others().filter(|_| group.len() == 2));
        }
    }
    let fewest_links = |start: usize| {
        let (mut is_false, mut forced, mut has_grown) = (vec![false; size.pow(3)], vec![start], false);
        for links in 0.. {
            let mut new: Vec<_> = forced.iter().flat_map(|&it| &rivals[it]).copied().collect();
            new.retain(|&it| !std::mem::replace(&mut is_false[it], true));
            has_grown |= links > 0 && !new.is_empty();
            let empties = || groups.iter().any(|group| group.iter().all(|&it| is_false[it]));
            if is_false[start] || technique == Technique::ForcingChain && has_grown && empties() {
                return Some(links);
            }
            forced = new.iter().flat_map(|&it| &partners[it]).copied().collect();
            forced.first()?;
        }
        None
    };
    let lengths: Vec<Option<u32>> = (0..size.pow(3)).map(fewest_links).collect();
    let least = lengths.iter().flatten().min().copied();
    let removed = (0..size.pow(3)).filter(|&it| least.is_some() && lengths[it] == least);
    removed.map(|it| Action::Remove { cell: it / size, digit: (it % size) as u8 + 1 }).collect()
}

#[test]
fn chains_remove_what_a_plain_search_of_them_does() {
    let (mut rng, mut most_candidates, mut removals) = (Rng::new(8), 0, [0; 3]);
    let boxes = |size| (size, Layout::standard(size).kind());
    for (size, kind) in
        [boxes(9), boxes(9), boxes(10), (9, LayoutKind::Map), (7, LayoutKind::Latin)].repeat(4)
    {
        let (sample, _) = minimal(size, kind, &mut rng);
        let mut board = Board::new(sample.puzzle(), Alphabet::PLAIN);
        most_candidates = most_candidates.max(board.candidates.iter().map(|it| it.count_ones()).sum());
        let kinds = [Technique::XChain, Technique::AlternatingChain, Technique::ForcingChain];
        for (round, technique) in kinds.repeat(4).into_iter().enumerate() {
            let mut found = Deductions::new(Budget::UNLIMITED.start().unwrap(), false);
            look_for(technique, &board, &mut found);
            assert_eq!(found.actions(), removed_by_plain_chains(&board, technique), "{sample:?}");
            removals[round % 3] += found.actions().len();
            found.apply_all(&mut board);
        }
    }
    // A set of so many is cut into several blocks.
    assert!(
        most_candidates > 256 && removals.iter().all(|&count| count > 100),
        "{most_candidates} {removals:?}"
    );
}

#[test]
fn harder_techniques_have_higher_ratings_and_names_read_back() {
    assert!(Technique::ALL.is_sorted_by(|a, b| a.difficulty() < b.difficulty()));
    for &technique in Technique::ALL {
        assert_eq!(Technique::from_name(technique.name()), Some(technique));
    }
}

#[test]
fn each_step_as_printed_is_true_of_the_board_then_and_none_was_easier() {
    let mut rng = Rng::new(3);
    let layout = Layout::standard(9);
    let wings = ".4...97.2.2.....58....8.6..2.....3.....1.4.....9.....6..8.3....97.....3.5.38...9.";
    let random = std::iter::repeat_with(|| minimal(9, layout.kind(), &mut rng).0.givens).take(150);
    let mut hard_steps = 0;
    for givens in random.chain(sudokud_core::grid::from_line(wings)) {
        let puzzle = PuzzleRef { givens: &givens, layout };
        let mut board = Board::new(puzzle, Alphabet::PLAIN);
        for step in explanation_of(puzzle).steps {
            let mut found = Deductions::new(Budget::UNLIMITED.start().unwrap(), true);
            Technique::ALL
                .iter()
                .filter(|&&it| it < step.technique)
                .for_each(|&it| look_for(it, &board, &mut found));
            assert!(found.is_empty(), "{step:?}");
            look_for(step.technique, &board, &mut found);
            // The words are made afresh from a board that has had only the printed steps.
            let again = found.apply_first(step.technique, &mut board).unwrap();
            assert_eq!((&again.reason, &again.actions), (&step.reason, &step.actions));
            hard_steps += usize::from(step.technique >= Technique::XyWing);
        }
    }
    assert!(hard_steps > 100, "{hard_steps}");
}

#[test]
fn a_hint_leads_to_the_first_digit_of_the_explanation_by_fewer_steps() {
    let (mut in_hints, mut in_explanations) = (0, 0);
    for (sample, _) in variants(3, &mut Rng::new(9)) {
        let steps = explanation_of(sample.puzzle()).steps;
        let first = steps.iter().position(|step| matches!(step.actions[0], Action::Place { .. }));
        let hint = sudokud_core::rating::hint(sample.puzzle(), Budget::UNLIMITED, Alphabet::PLAIN);
        assert_eq!(hint.as_ref().and_then(|hint| hint.last()), first.map(|first| &steps[first]));
        assert!(hint.iter().flatten().all(|step| steps.contains(step)));
        // The step that places the digit is in both.
        in_hints += hint.map_or(0, |hint| hint.len() - 1);
        in_explanations += first.unwrap_or(0);
    }
    assert!(2 * in_hints < in_explanations, "{in_hints} of {in_explanations}");
}
