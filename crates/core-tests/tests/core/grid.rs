//! Layouts, and the rule check.

use sudokud_core::grid::{
    BoxShape, Layout, PuzzleRef, Unit, clashes, from_line, has_each_digit_once, is_solution,
};
use sudokud_samples::{Rng, full_grid};

fn map(keys: &str) -> Option<Layout> {
    Layout::from_letters(keys.as_bytes())
}

#[test]
fn auto_boxes_are_the_squarest_and_wider_than_high() {
    let shapes = [1, 2, 4, 6, 7, 8, 9, 10, 12, 16, 25]
        .map(|size| BoxShape::squarest(size).map_or("-".into(), |shape| shape.to_string()));
    assert_eq!(shapes.join(" "), "- - 2x2 2x3 - 2x4 3x3 2x5 3x4 4x4 5x5");
}

#[test]
fn a_map_of_the_usual_boxes_is_standard_whatever_its_labels() {
    let layout = map("ZZQQZZQQ11221122").unwrap();
    assert!(layout.is_standard());
    assert_eq!(layout.label(1), "Q");
}

#[test]
fn uneven_regions_are_no_layout() {
    assert!(map("AAAB").is_none());
    assert!(map("ABCD").is_none());
}

#[test]
fn finds_regions_in_pieces() {
    assert_eq!(map("ABBA").unwrap().split_regions(), [0, 1]);
    assert_eq!(map("ABBBAABCDACCDDDC").unwrap().split_regions(), [0usize; 0]);
}

#[test]
fn regions_in_pieces_are_those_that_a_walk_does_not_cover() {
    let mut rng = sudokud_samples::Rng::new(1);
    let mut whole = 0;
    for size in [2, 4, 5, 9, 9, 16, 25].repeat(40) {
        let solution = sudokud_samples::full_grid(size, &mut rng);
        let mut keys = sudokud_samples::jigsaw_for(&solution, size, &mut rng).regions().to_vec();
        (0..rng.below(3)).for_each(|_| keys.swap(rng.below(size * size), rng.below(size * size)));
        let layout = Layout::from_keys(&keys, |_| String::new()).unwrap();
        let touch = |a: usize, b: usize| (a / size).abs_diff(b / size) + (a % size).abs_diff(b % size) == 1;
        let is_split = |&region: &usize| {
            let mut left = layout.cells_of(Unit::Region(region));
            let mut walk = left.split_off(size - 1);
            while let Some(cell) = walk.pop() {
                walk.extend(left.extract_if(.., |other| touch(cell, *other)));
            }
            !left.is_empty()
        };
        let expected: Vec<_> = (0..size).filter(is_split).collect();
        assert_eq!(layout.split_regions(), expected);
        whole += usize::from(expected.is_empty());
    }
    assert!((20..260).contains(&whole), "{whole}");
}

#[test]
fn lists_every_clashing_unit_with_its_cells() {
    let givens = from_line("11....2...2.....").unwrap();
    let found = clashes(PuzzleRef { givens: &givens, layout: Layout::standard(4) });
    let units: Vec<_> = found.iter().map(|clash| clash.unit).collect();
    assert_eq!(units, [Unit::Row(0), Unit::Column(2), Unit::Region(0)]);
    assert_eq!(found[1].cells, [6, 10]);
}

#[test]
fn the_classic_check_agrees_with_the_general_ones() {
    let mut rng = Rng::new(1);
    let layout = Layout::standard(9);
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut grid = full_grid(9, &mut rng);
        let (a, b) = (rng.below(9), rng.below(9));
        match rng.below(4) {
            0 => grid[rng.below(81)] = rng.below(40) as u8,
            1 => (0..9).for_each(|column| grid.swap(a * 9 + column, b * 9 + column)),
            2 => grid.swap(a * 9 + b, a * 9 + b / 3 * 3),
            _ => grid.swap(a * 9 + b, a / 3 * 27 + b),
        }
        let empty = PuzzleRef { givens: &[0; 81], layout };
        let expected = grid.iter().all(|digit| (1..=9).contains(digit))
            && clashes(PuzzleRef { givens: &grid, layout }).is_empty();
        assert_eq!(is_solution(empty, &grid), expected);
        assert_eq!(has_each_digit_once(empty, &grid), expected);
        accepted += usize::from(expected);
    }
    assert!((300..2700).contains(&accepted));
}

#[test]
fn a_solution_must_keep_the_givens() {
    let layout = Layout::standard(2);
    assert!(is_solution(PuzzleRef { givens: &[1, 0, 0, 0], layout }, &[1, 2, 2, 1]));
    assert!(!is_solution(PuzzleRef { givens: &[2, 0, 0, 0], layout }, &[1, 2, 2, 1]));
}
