//! The symmetries of a pattern of clues.

use fearless_simd::{Level, dispatch};
use sudokud_core::Symmetry;
use sudokud_core::grid::{self, Layout, PuzzleRef, from_line};

#[test]
fn names_each_symmetry_that_holds() {
    let of = |line| {
        Symmetry::of(PuzzleRef { givens: &from_line(line).unwrap(), layout: Layout::standard(4) }).name()
    };
    assert_eq!(of(".1.............."), "none");
    assert_eq!(of(".1............2."), "rotate180");
    assert_eq!(of(".1.....23.....4."), "rotate180+rotate90");
    assert_eq!(of("1..2............"), "mirror_left_right");
    assert_eq!(of(".1...........2.."), "mirror_top_bottom");
    assert_eq!(of(".1..2..........."), "diagonal");
    assert_eq!(of("..1....2........"), "antidiagonal");
}

#[test]
fn the_short_cut_for_nine_agrees_with_the_general_path() {
    let mut rng = sudokud_samples::Rng::new(1);
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..5000 {
        let mut givens = sudokud_samples::keep_clues(&[9; 81], 1 + rng.below(6), &mut rng);
        for way in [rng.below(8), rng.below(8)].repeat(2) {
            givens = grid::turn(&givens, 9, way).iter().zip(&givens).map(|(a, b)| *a.max(b)).collect();
        }
        givens[rng.below(81)] |= u8::from(rng.below(4) == 0);
        let symmetry = Symmetry::of(PuzzleRef { givens: &givens, layout: Layout::standard(9) });
        let cells = givens[..].try_into().unwrap();
        let clues = dispatch!(Level::new(), simd => grid::clue_bits(simd, cells));
        assert_eq!(Symmetry::of_nine(clues), symmetry);
        seen.insert(symmetry.name());
    }
    // A square's symmetries have ten subgroups.
    assert_eq!(seen.len(), 10, "{seen:?}");
}
