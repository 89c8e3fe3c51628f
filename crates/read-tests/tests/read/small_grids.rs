//! Stacks of 4x4 and 6x6 grids, whose few givens tell little about where they lie.

use super::*;
use sudokud_samples as sample;

/// Each grid comes after its title and before `gap` empty rows.
fn stacked(titles: &[&str], puzzles: &[impl AsRef<str>], gap: usize) -> Vec<Vec<String>> {
    let titled = |(title, givens): (&&str, &str)| {
        [vec![vec![title.to_string()]], sheet_cells(givens), vec![Vec::new(); gap]].concat()
    };
    titles.iter().zip(puzzles.iter().map(AsRef::as_ref)).flat_map(titled).collect()
}

/// Puzzles with one solution, and a given in every row and column.
fn proper_puzzles(size: usize, rng: &mut Rng) -> Vec<String> {
    let puzzle = || {
        let givens = sample::keep_clues(&sample::full_grid(size, rng), size * size * 5 / 9, rng);
        let is_used = |at: usize| {
            (0..size).any(|other| givens[at * size + other] > 0)
                && (0..size).any(|other| givens[other * size + at] > 0)
        };
        let line = grid::to_line(&givens);
        let is_proper = sudokud_core::Solver::new().solve(&line.parse().unwrap()).is_ok();
        (is_proper && (0..size).all(is_used)).then_some(line)
    };
    std::iter::repeat_with(puzzle).flatten().take(3).collect()
}

#[test]
fn numbers_and_dates_are_titles_at_every_size() {
    let mut rng = Rng::new(12);
    let titles = [
        ["=1", "=2", "=3"],
        ["3/1/24", "3/2/24", "12/13/24"],
        ["1.3.24", "2.3.24", "13.12.24"],
        ["2024-03-01", "2024-03-02", "2024-03-03"],
    ];
    for size in [4, 6, 9].repeat(5) {
        let puzzles = proper_puzzles(size, &mut rng);
        for (titles, gap) in titles.iter().flat_map(|titles| [(titles, 0), (titles, 1)]) {
            let rows = stacked(titles, &puzzles, gap);
            let text = csv_of(&rows, size);
            let quoted = text.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\",\""))).collect();
            for text in [text.clone(), text.replace(',', ", "), quoted] {
                assert_eq!(givens(&text), puzzles, "{text}");
            }
            assert_eq!(givens(workbook(&rows)), puzzles, "a sheet of\n{text}");
        }
    }
}

#[test]
fn a_grid_of_a_sheet_is_read_or_reported_however_few_its_givens() {
    let stacks = [
        ["4...512.....5.4..2..2.1.1.63...255..", "......431..625.6.3.....25..26.1.2..."],
        ["3.451.15..2143.....4......325..2....", "......42.6.1512.......15...162..1.5."],
        [".2.....3....1...", ".4..3...4.21.2.."],
        ["......131....341", "4.......2.....4."],
        ["...31.2..13....1", ".4....2.1.4.4..2"],
    ];
    for titles in [["Mon", "Tue"], ["=1", "=2"], ["=3", "=1"], ["=17", "=8"], ["3/1/24", "3/2/24"]] {
        for (puzzles, gap) in stacks.iter().flat_map(|puzzles| [(puzzles, 0), (puzzles, 1)]) {
            let found = read(workbook(&stacked(&titles, puzzles, gap)));
            let is_reported = found.iter().any(|read| !read.faults.is_empty());
            assert!(is_reported || found.len() == 2, "{titles:?} {puzzles:?} {gap}: {found:?}");
        }
    }
}

#[test]
fn givens_that_make_no_grid_do_not_take_the_next_title() {
    let found =
        read(workbook(&stacked(&["Monday", "Tuesday"], &[".2.....3....1...", ".4..3...4.21.2.."], 1)));
    assert!(!found[0].faults.is_empty(), "{found:?}");
    assert_eq!(found[1].id, "Tuesday");
}

#[test]
fn a_grid_keeps_its_size_below_a_larger_one() {
    let mut rng = Rng::new(13);
    let puzzles = [9, 6, 4].map(|size| proper_puzzles(size, &mut rng).remove(0));
    assert_eq!(givens(workbook(&stacked(&["Hard", "Medium", "Easy"], &puzzles, 1))), puzzles);
}

#[test]
fn a_part_of_a_small_grid_is_no_grid() {
    let found = read(csv_of(&stacked(&["Mon", "Tue"], &["....13......2...", "4....3....12.1.3"], 0), 4));
    assert!(found.iter().all(|read| read.givens.len() == 16 || !read.faults.is_empty()), "{found:?}");
    assert_eq!(found.len(), 2);
}

#[test]
fn a_small_grid_that_has_one_solution_only_away_from_its_title_gets_a_warning() {
    let found = read(workbook(&stacked(&["Monday"], &["....3....1.2.31."], 0)));
    assert_eq!(found[0].warnings, [WarningKind::AmbiguousFormat]);
}

#[test]
fn a_row_in_one_field_is_no_title() {
    for rows in
        [&["..3.", "1..4", "0200", "4..1"][..], &["1.3.24", "000050", "..2...", "4...1.", ".5.6..", "6.1.3."]]
    {
        for [open, close] in [["\"", "\","], ["", ","], ["'", "',"]] {
            let text: String = rows.iter().map(|row| format!("{open}{row}{close}\n")).collect();
            assert_eq!(givens(&text), [rows.concat().replace('0', ".")], "{text}");
        }
    }
}
