//! Checks the solvers against the reference solver under each extra rule.

use fearless_simd::Level;
use sudokud_core::grid::{self, CellAt, ExtraRule, Layout, PuzzleRef, RuleKind, RuleSet};
use sudokud_core::solve::*;
use sudokud_samples::{Rng, Sample, full_grid};

use crate::solve::{compare_with_reference, puzzles_of, solve_on};

/// With more blanks than these, the reference may take minutes.
fn sample(size: usize, kinds: &[RuleKind], rng: &mut Rng) -> Option<Sample> {
    let most_blanks =
        if kinds.contains(&RuleKind::Samurai) { 210 } else { (size * size).min(5 * size + size / 3) };
    Sample::with_rules(size, kinds, most_blanks, rng)
}

fn samples(sizes: &[usize], kinds: &[RuleKind], count: usize, rng: &mut Rng) -> Vec<Sample> {
    let tries = sizes.iter().cycle().take(20 * count);
    tries.filter_map(|&size| sample(size, kinds, rng)).take(count).collect()
}

#[test]
fn each_rule_agrees_with_the_reference() {
    for &kind in RuleKind::ALL {
        let (sizes, count) = match kind {
            RuleKind::Samurai => (&[9][..], 40),
            _ => (&[6, 9, 5, 4, 9, 6, 3][..], 140),
        };
        let samples = samples(sizes, &[kind], count, &mut Rng::new(kind as u64));
        let puzzles = puzzles_of(&samples);
        let seen = compare_with_reference(&puzzles, &solve_on(Level::new(), &puzzles));
        assert!(seen[1..].iter().all(|&count| count > 0), "{}: {seen:?}", kind.name());
    }
}

#[test]
fn mixed_rules_agree_with_the_reference_at_many_sizes() {
    let mut rng = Rng::new(1);
    let mut mixed = Vec::new();
    for size in [2, 3, 4, 5, 6, 7, 8, 9, 10, 12].repeat(30) {
        let kinds: Vec<_> = (0..3).map(|_| RuleKind::ALL[1 + rng.below(RuleKind::ALL.len() - 1)]).collect();
        mixed.extend(sample(size, &kinds, &mut rng));
    }
    let puzzles = puzzles_of(&mixed);
    let seen = compare_with_reference(&puzzles, &solve_on(Level::new(), &puzzles));
    assert!(seen.iter().all(|&count| count > 3), "{seen:?}");
}

/// Enough of each family to fill the lanes.
fn with_houses() -> Vec<Sample> {
    let mut rng = Rng::new(2);
    let families: [&[RuleKind]; 4] =
        [&[], &[RuleKind::Diagonal], &[RuleKind::Windoku], &[RuleKind::Disjoint, RuleKind::RisingDiagonal]];
    let mut all: Vec<_> = families.iter().flat_map(|kinds| samples(&[9], kinds, 150, &mut rng)).collect();
    all.extend((0..600).map(|_| Sample::new(9, grid::LayoutKind::Map, &mut rng)));
    rng.order(all.len()).into_iter().map(|index| all[index].clone()).collect()
}

/// The first `alone` of the puzzles are also solved one by one.
fn assert_right_on_any_cpu_and_alone(samples: &[Sample], alone: usize) {
    let puzzles = puzzles_of(samples);
    let best = solve_on(Level::new(), &puzzles);
    let seen = compare_with_reference(&puzzles, &best);
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
    for level in levels() {
        let answers = solve_on(level, &puzzles);
        (0..puzzles.len()).for_each(|index| assert_eq!(answers.get(index), best.get(index)));
    }
    for (index, &puzzle) in puzzles.iter().enumerate().take(alone) {
        assert_eq!(solve_one(puzzle, Budget::UNLIMITED).get(0), best.get(index));
    }
}

#[test]
fn lanes_with_regions_and_houses_agree_with_the_reference_and_with_a_lone_search() {
    assert_right_on_any_cpu_and_alone(&with_houses(), 300);
}

#[test]
fn clause_learning_applies_extra_houses() {
    let mut samples = with_houses();
    samples.retain(|sample| sample.layout.rules().is_some());
    let puzzles = puzzles_of(&samples[..150]);
    let mut answers = Answers::default();
    solve_all_by_clauses(&puzzles, Budget::UNLIMITED, &mut answers);
    let seen = compare_with_reference(&puzzles, &answers);
    assert!(seen[1..].iter().all(|&count| count > 5), "{seen:?}");
}

/// With no givens, a killer takes enough guesses to need its implied sums.
#[test]
fn implied_sums_keep_the_solution_of_a_killer() {
    let mut checked = 0;
    for sample in samples(&[9], &[RuleKind::Killer], 150, &mut Rng::new(3)) {
        let with_givens = solve_one(sample.puzzle(), Budget::UNLIMITED);
        let Some(solution) = with_givens.get(0).solution() else { continue };
        let bare = PuzzleRef { givens: &[0; 81], layout: &sample.layout };
        match solve_one(bare, Budget::UNLIMITED).get(0) {
            Answer::Unique(only) => {
                assert_eq!((only, with_givens.get(0)), (solution, Answer::Unique(solution)))
            }
            Answer::Multiple { .. } => {}
            other => panic!("{}: {other:?}", sample.layout.rule_text()),
        }
        checked += 1;
    }
    assert!(checked > 80, "{checked}");
}

/// Killers and pencil marks with the usual boxes, alone, together and with extra houses.
fn for_wide_lanes(count: usize, rng: &mut Rng) -> Vec<Sample> {
    use RuleKind::{Candidates, Diagonal, Killer, Odd, Windoku};
    let families: [&[RuleKind]; 5] =
        [&[Killer], &[Candidates], &[Killer, Candidates, Odd], &[Killer, Diagonal], &[Candidates, Windoku]];
    let mut all: Vec<_> = families.iter().flat_map(|kinds| samples(&[9], kinds, count, rng)).collect();
    all.retain(|sample| sample.layout.is_standard());
    rng.order(all.len()).into_iter().map(|index| all[index].clone()).collect()
}

#[test]
fn killers_and_pencil_marks_agree_with_the_reference_on_any_cpu_and_in_any_batch() {
    assert_right_on_any_cpu_and_alone(&for_wide_lanes(150, &mut Rng::new(5)), usize::MAX);
}

/// These have too few givens for the reference. A rule that says nothing new sends each to the search of one puzzle.
#[test]
fn killers_and_pencil_marks_with_no_givens_agree_with_the_lone_search() {
    let mut rng = Rng::new(6);
    let mut samples = samples(&[9], &[RuleKind::Killer], 400, &mut rng);
    samples.retain(|sample| sample.layout.is_standard() && sample.layout.clue_rules().count() > 20);
    for _ in 0..100 {
        let (solution, kept) = (full_grid(9, &mut rng), 2 + rng.below(2));
        let marks = solution.iter().enumerate().map(|(cell, &digit)| {
            let is_kept = |other: &u16| {
                if *other == u16::from(digit) { rng.below(200) > 0 } else { rng.below(8) < kept }
            };
            ExtraRule::new(
                RuleKind::Candidates,
                [CellAt::of(cell, 9)],
                (1..=9).filter(is_kept).collect::<Vec<_>>(),
            )
        });
        let layout = Layout::standard(9).with_rules(RuleSet::new(marks.collect()).into()).unwrap();
        samples.push(Sample { givens: solution, layout });
    }
    let mut seen = [0; 3];
    for Sample { layout, .. } in &samples {
        let same = layout.with_rule_text(&(layout.rule_text() + " extraregion:r1c1r1c2")).unwrap();
        let [wide, lone] = [layout, &same]
            .map(|layout| solve_one(PuzzleRef { givens: &[0; 81], layout }, Budget::UNLIMITED));
        match (wide.get(0), lone.get(0)) {
            (Answer::Unsolvable, Answer::Unsolvable) | (Answer::Invalid, Answer::Invalid) => seen[0] += 1,
            (Answer::Unique(one), Answer::Unique(other)) if one == other => seen[1] += 1,
            (Answer::Multiple { .. }, Answer::Multiple { .. }) => seen[2] += 1,
            answers => panic!("{}: {answers:?}", layout.rule_text()),
        }
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

/// Each has a contradiction that the rules of the 16 lanes do not see.
#[test]
fn sparse_killers_with_no_solution_are_soon_decided() {
    let cases = [
        "killer=18:r6c5r6c6r5c5 killer=29:r2c8r1c8r2c9r1c7r3c9 killer=28:r1c6r1c5r1c4r1c3r2c4 killer=32:r7c6r7c5r7c4r8c6r9c6 \
         killer:r2c1r2c2r2c3r2c4r2c5r2c6r2c7r2c8r3c9",
        "killer:r7c1r6c1r5c1r7c2r7c3r7c4r8c2r5c2r4c2 killer:r1c7r1c8r1c6r2c7r1c5r1c4r2c8r1c9r2c6 killer=14:r2c1r2c2r3c1 \
         killer=15:r4c4r4c3r4c5 killer=29:r3c2r3c3r3c4r2c4r2c5r3c5 killer=33:r9c2r9c1r9c3r9c4r9c5r8c1r9c6",
    ];
    for rules in cases {
        let layout = Layout::standard(9).with_rule_text(rules).unwrap();
        let budget = Budget { clock: &TickLimit::new(Budget::UNLIMITED.clock, 2000), per_puzzle: None };
        let answers = solve_one(PuzzleRef { givens: &[0; 81], layout: &layout }, budget);
        assert_eq!(answers.get(0), Answer::Unsolvable, "{rules}");
    }
}

#[test]
fn rules_read_back_from_their_text() {
    let mut rng = Rng::new(4);
    for &kind in RuleKind::ALL {
        for sample in samples(&[9], &[kind], 3, &mut rng) {
            let (text, rules) = (sample.layout.rule_text(), sample.layout.rules().unwrap());
            assert_eq!(ExtraRule::parse_all(&text).unwrap(), rules.as_slice());
        }
    }
}

/// The solvers and the reference share the rules' definitions, so these are pinned by hand.
#[test]
fn each_plain_test_accepts_and_refuses_what_its_rule_says() {
    let grid = grid::from_line(concat!(
        "123456789",
        "456789123",
        "789123456",
        "234567891",
        "567891234",
        "891234567",
        "345678912",
        "678912345",
        "912345678"
    ))
    .unwrap();
    let row = "r1c1r1c2r1c3r1c4r1c5r1c6r1c7r1c8r1c9";
    let second_row = row.replace("r1", "r2");
    let cases = [
        ("killer=7:r1c1r1c2r2c1", "killer=8:r1c4r2c1"),
        ("extraregion:r1c1r2c2", "extraregion:r1c4r2c1"),
        ("odd:r1c1 even:r1c2", "even:r1c1"),
        ("candidates=1.5:r1c1", "candidates=2.5:r1c1"),
        ("greaterthan:r1c2r1c1", "greaterthan:r1c1r1c2"),
        ("difference=3:r1c1r2c1", "difference=1:r1c1r2c1"),
        ("ratio=2:r1c3r2c3", "ratio=2:r1c2r1c3"),
        ("xv=5:r1c2r1c3", "xv=10:r1c2r1c3"),
        ("minimum:r1c1 maximum:r1c9", "minimum:r1c2"),
        ("quadruple=1.5:r1c1r1c2r2c1r2c2", "quadruple=1.1:r1c1r1c2r2c1r2c2"),
        ("clone:r1c4r1c5r2c1r2c2", "clone:r1c4r1c5r2c2r2c1"),
        ("thermometer:r1c1r1c2r2c2", "thermometer:r1c4r2c1"),
        ("slowthermometer:r1c4r2c1", "slowthermometer:r1c2r1c1"),
        ("arrow=1:r1c3r1c2r1c1 arrow=2:r1c1r1c2r2c2r3c1", "arrow=2:r1c2r1c1r2c2r3c1"),
        ("doublearrow:r1c1r1c2r1c3r1c4", "doublearrow:r1c1r1c2r1c3"),
        ("littlekiller=15:r1c1r2c2r3c3", "littlekiller=14:r1c1r2c2r3c3"),
        (&format!("sandwich=35:{row} sandwich=0:{second_row}"), &format!("sandwich=45:{row}")),
        (&format!("xsum=22:{second_row}"), &format!("xsum=26:{second_row}")),
        (&format!("skyscraper=6:{second_row}"), &format!("skyscraper=9:{second_row}")),
        ("palindrome:r1c4r1c1r2c1", "palindrome:r1c1r1c2r1c3"),
        ("between:r1c4r1c2r1c1", "between:r1c4r2c1r1c1"),
        ("lockout=4:r1c2r1c1r1c7r1c6", "lockout=4:r1c2r1c1r1c5"),
        ("renban:r1c3r1c1r1c2", "renban:r1c1r1c2r1c4"),
        ("nabner:r1c1r1c3r1c5", "nabner:r1c1r1c4r1c2"),
        ("whispers=5:r1c1r1c6r2c7", "whispers=5:r1c1r1c5"),
        ("regionsum:r1c1r1c3r1c4", "regionsum:r1c2r1c3r1c4"),
        ("entropic:r1c1r2c1r3c1r4c1", "entropic:r1c3r1c4r1c5"),
        ("modular:r1c1r1c2r1c3r1c4", "modular:r1c1r2c1r3c1"),
        ("zipper:r1c1r1c2r1c5r1c3r1c4", "zipper:r1c1r1c2r1c3"),
        ("rowindexer:r1c1", "rowindexer:r1c2"),
        ("columnindexer:r1c3", "columnindexer:r2c1"),
        ("boxindexer:r2c2", "boxindexer:r1c4"),
        ("antiking antiknight disjoint disjointregions centerdot", "diagonal"),
    ];
    let holds = |text: &str| {
        let layout = Layout::standard(9).with_rule_text(text).unwrap();
        grid::is_solution(PuzzleRef { givens: &[0; 81], layout: &layout }, &grid)
    };
    for (kept, broken) in cases {
        assert!(holds(kept), "{kept}");
        assert!(!holds(broken), "{broken}");
    }
}
