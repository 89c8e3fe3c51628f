//! Grids that follow each other with nothing between them are cut where they start, or refused.

use super::*;
use sudokud_samples as sample;

/// Ways to draw a grid. Each has the text above it, a row, the text between its bands, and the text below it.
const DRAWINGS: &[[&str; 4]] = &[
    ["+---+---+---+\n", "|###|###|###|\n", "+---+---+---+\n", "+---+---+---+\n"],
    ["+-------+-------+-------+\n", "| # # # | # # # | # # # |\n", "+-------+-------+-------+\n", ""],
    ["", "### ### ###\n", "\n", "\n"],
    ["", "#########\n", "---------\n", "\n"],
    ["Puzzle\n", "### ### ###\n", "\n", "\n"],
    ["", "#########\n", "", ""],
    ["+-+-+-+-+-+-+-+-+-+\n", "|_|_|_|_|_|_|_|_|_|\n", "+-+-+-+-+-+-+-+-+-+\n", ""],
];

/// `#` is a cell, and `_` one whose blank is a space.
fn drawn(givens: &str, [above, row, between, below]: [&str; 4]) -> String {
    let mut cells = givens.chars();
    let fill = |symbol| match symbol {
        '#' => cells.next().unwrap(),
        '_' => cells.next().filter(|&cell| cell != '.').unwrap_or(' '),
        other => other,
    };
    format!("{above}{}{below}", vec![row.repeat(3); 3].join(between)).chars().map(fill).collect()
}

/// Every tenth has a blank row.
fn sparse_puzzles(count: usize, clues: usize, rng: &mut Rng) -> Vec<String> {
    let full = sample::full_grid(9, rng);
    let puzzle = |index: usize| {
        let mut givens = sample::keep_clues(&sample::disguise(&full, 9, rng), clues, rng);
        givens[36..if index % 10 == 5 { 45 } else { 36 }].fill(0);
        grid::to_line(&givens)
    };
    (0..count).map(puzzle).collect()
}

#[test]
fn grids_that_follow_each_other_are_never_cut_between_their_bands() {
    let mut rng = Rng::new(6);
    // Its rulings could be rows of blanks, so a lost row cannot always be noticed.
    let with_dashes = ["", "#########\n", "---------\n", ""];
    for &drawing in DRAWINGS.iter().chain([&with_dashes]) {
        // With 24 clues, grids that are cut wrongly do not always clash.
        for (count, clues) in [(4, 40), (13, 40), (18, 40), (120, 40), (60, 24)] {
            let puzzles = sparse_puzzles(count, clues, &mut rng);
            let text: String = puzzles.iter().map(|givens| drawn(givens, drawing)).collect();
            for chunk in [1, 3000, 1 << 16] {
                let found = read_with(&text, &ReadOptions::default(), chunk).0;
                let wrong = found.iter().zip(&puzzles).find(|(read, givens)| read.givens != **givens);
                assert_eq!((wrong, found.len()), (None, count), "{drawing:?} {chunk}");
            }
        }
    }
}

#[test]
fn a_run_of_grids_that_lost_a_row_gives_no_other_puzzle() {
    let mut rng = Rng::new(8);
    for &drawing in DRAWINGS {
        for count in (2..60).step_by(3) {
            let puzzles = sparse_puzzles(count, 40, &mut rng);
            let text: String = puzzles.iter().map(|givens| drawn(givens, drawing)).collect();
            let mut lines: Vec<_> = text.split_inclusive('\n').collect();
            let rows: Vec<_> = (0..lines.len()).filter(|&at| lines[at].contains(char::is_numeric)).collect();
            let lost = rows[rng.below(rows.len())];
            lines.remove(lost);
            let found = read(lines.concat());
            let is_sound = |read: &&Read| read.faults.is_empty() && read.warnings.is_empty();
            let other = found.iter().filter(is_sound).find(|read| !puzzles.contains(&read.givens));
            assert_eq!(other, None, "{drawing:?} {count} {lost}");
        }
    }
}

#[test]
fn a_run_of_grids_past_the_look_ahead_is_read_or_refused() {
    let puzzles = sparse_puzzles(1300, 40, &mut Rng::new(7));
    let read_ahead = |drawing, lookahead| {
        let text: String = puzzles.iter().map(|givens| drawn(givens, drawing)).collect();
        let limits = Limits { lookahead: ByteSize::kib(lookahead), ..Limits::default() };
        read_with(&text, &ReadOptions { limits, ..ReadOptions::default() }, 1 << 16).0
    };
    let with_blank_rows = DRAWINGS[DRAWINGS.len() - 1];
    assert!(read_ahead(with_blank_rows, 300).iter().map(|read| &read.givens).eq(&puzzles));
    // With so little, the run has to be cut at any row.
    let found = read_ahead(DRAWINGS[1], 8);
    assert!(found.iter().any(|read| !read.faults.is_empty()));
    assert_eq!(found.iter().find(|read| read.faults.is_empty() && !puzzles.contains(&read.givens)), None);
}

/// Puzzles with one solution. Many have a blank row or two near the top, as sorted collections do.
fn proper_puzzles_with_blank_rows(count: usize, rng: &mut Rng) -> Vec<String> {
    let full = sample::full_grid(9, rng);
    let puzzle = || {
        let mut givens = sample::keep_clues(&sample::disguise(&full, 9, rng), 55, rng);
        for row in [rng.below(4), 3 + rng.below(18)].into_iter().filter(|&row| row < 9) {
            givens[9 * row..][..9].fill(0);
        }
        let line = grid::to_line(&givens);
        sudokud_core::Solver::new().solve(&line.parse().unwrap()).is_ok().then_some(line)
    };
    std::iter::repeat_with(puzzle).flatten().take(count).collect()
}

#[test]
fn a_blank_row_is_not_taken_for_the_space_between_grids_nor_the_space_for_a_row() {
    let mut rng = Rng::new(9);
    let fields = "_,_,_,_,_,_,_,_,_\n";
    let with_fields = [["", fields, "", ""], ["", fields, "", ",,,,,,,,\n"], [",,,,,,,,\n", fields, "", ""]];
    for &drawing in DRAWINGS.iter().chain(&with_fields).chain(&[["", "|_|_|_|_|_|_|_|_|_|\n", "", ""]]) {
        for count in [2, 3, 5, 60] {
            let puzzles = proper_puzzles_with_blank_rows(count, &mut rng);
            let text: String = puzzles.iter().map(|givens| drawn(givens, drawing)).collect();
            let text = if drawing[1] == fields { text.replace(' ', "") } else { text };
            for chunk in [1, 1 << 16] {
                let found = read_with(&text, &ReadOptions::default(), chunk).0;
                let wrong = found.iter().zip(&puzzles).find(|(read, givens)| read.givens != **givens);
                assert_eq!((wrong, found.len()), (None, count), "{drawing:?} {chunk}");
            }
        }
    }
}

#[test]
fn grids_whose_givens_do_not_tell_where_they_lie_keep_the_spacing_of_the_last() {
    let mut puzzles = sparse_puzzles(90, 18, &mut Rng::new(10));
    puzzles.retain(|givens| !givens.as_bytes().chunks(9).any(|row| row == b"........."));
    assert!(puzzles.len() > 10);
    // The first two show the spacing. Each of the others would also fit one row lower.
    puzzles[2..].iter_mut().for_each(|givens| givens.replace_range(..9, "........."));
    let drawing = ["", "_,_,_,_,_,_,_,_,_\n", "", ",,,,,,,,\n"];
    let text: String = puzzles.iter().map(|givens| drawn(givens, drawing).replace(' ', "")).collect();
    for chunk in [1, 1 << 16] {
        let found = read_with(&text, &ReadOptions::default(), chunk).0;
        assert_eq!(found.into_iter().map(|read| read.givens).collect::<Vec<_>>(), puzzles, "{chunk}");
    }
}

/// As a table and as a sheet.
fn assert_rows_give(rows: &[Vec<String>], puzzles: &[String]) {
    let text = csv_of(rows, 9);
    assert_eq!(givens(&text), puzzles, "{text}");
    assert_eq!(givens(workbook(rows)), puzzles, "a sheet of\n{text}");
}

#[test]
fn a_lone_digit_is_a_title_or_a_row_as_the_grids_require() {
    let mut rng = Rng::new(11);
    let full = sample::full_grid(9, &mut rng);
    let puzzle = || {
        let mut givens = sample::disguise(&full, 9, &mut rng);
        givens[40..42].fill(0);
        // Its first or its last row is blank, or has only its first given.
        givens[72 * rng.below(2)..][rng.below(2)..9].fill(0);
        grid::to_line(&givens)
    };
    let puzzles: Vec<_> = std::iter::repeat_with(puzzle).take(60).collect();
    for puzzles in puzzles.chunks(3).chain(puzzles.chunks(12)).chain(puzzles.chunks(1).take(8)) {
        let titled = |(number, givens): (usize, &String)| {
            [vec![vec![format!("={number}")]], sheet_cells(givens)].concat()
        };
        assert_rows_give(&(1..).zip(puzzles).flat_map(titled).collect::<Vec<_>>(), puzzles);
        assert_rows_give(&puzzles.iter().flat_map(|givens| sheet_cells(givens)).collect::<Vec<_>>(), puzzles);
        for row in ["_________\n", "_ _ _ _ _ _ _ _ _\n"] {
            let titled =
                |(number, givens): (usize, &String)| drawn(givens, [&format!("{number}\n"), row, "", ""]);
            let text: String = (1..).zip(puzzles).map(titled).collect();
            assert_eq!(givens(&text), puzzles, "{text}");
        }
    }
}

#[test]
fn a_lone_digit_that_clashes_is_not_taken_for_the_title_of_the_next_grid() {
    let solution = solution();
    let puzzles = [format!("{}{}........", &solution[..72], &solution[64..65]), LINE.into()];
    assert_rows_give(&puzzles.iter().flat_map(|givens| sheet_cells(givens)).collect::<Vec<_>>(), &puzzles);
}

#[test]
fn a_part_of_a_sparse_grid_is_not_taken_for_a_smaller_one() {
    let puzzles =
        [".3..5.4................2..1..2.4......1.....2...3..6.7...........7..1..8.4.6.....".to_string()];
    assert_rows_give(&sheet_cells(&puzzles[0]), &puzzles);
}

#[test]
fn spaces_between_boxes_do_not_make_a_grid_larger() {
    let text = drawn(LINE, ["", "___ ___ ___\n", "\n", ""]);
    let found = read(&text);
    assert!(found.iter().all(|read| read.givens == LINE || !read.faults.is_empty()), "{found:?}");
    assert!(!found.is_empty());
}

#[test]
fn a_first_row_is_no_title_just_because_the_rest_has_one_solution() {
    let puzzles =
        ["4.............3.79237..16..9..8.....3...1.957..1...4.6.4..67...8721...6..96..8.13".to_string()];
    assert_rows_give(&sheet_cells(&puzzles[0]), &puzzles);
}

#[test]
fn titles_that_count_up_need_no_sound_puzzle() {
    let puzzles = [LINE.replacen('.', "5", 1), LINE.into()];
    let title = |number: &str| vec![vec![format!("={number}")]];
    let rows = [title("1"), sheet_cells(&puzzles[0]), title("2"), sheet_cells(&puzzles[1])];
    assert_rows_give(&rows.concat(), &puzzles);
}

#[test]
fn the_first_and_last_rows_of_a_spaced_grid_are_no_titles() {
    let puzzles = [format!("5........{}6........", &LINE[9..72])];
    let rows = sheet_cells(&puzzles[0]);
    assert_rows_give(&rows.chunks(3).collect::<Vec<_>>().join(&Vec::new()), &puzzles);
}
