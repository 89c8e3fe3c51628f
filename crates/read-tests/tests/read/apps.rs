//! The formats that apps define.

use super::*;

#[test]
fn opensudoku_keeps_the_cells_that_cannot_be_edited() {
    for (version, marks) in [(1, "1,2,|"), (2, "12||"), (3, "0|"), (4, "3|0|"), (5, "3|0|2|")] {
        let cell = |(digit, given): (char, char)| format!("{digit}|{marks}{}|", u8::from(given == '.'));
        let cells: String = solution().chars().zip(LINE.chars()).map(cell).collect();
        let file = |cells: &str| {
            format!(
                r#"<opensudoku version="2"><folder><game state="1" data="version: {version}&#10;{cells}"/></folder></opensudoku>"#
            )
        };
        assert_eq!(givens(file(&cells)), [LINE]);
        assert_refused(file(&cells[2..]), "81 whole cells");
    }
}

#[test]
fn hodoku_s_placed_digits_are_no_givens() {
    assert_eq!(givens(format!(":0000:x:{}:::\n", LINE.replacen('.', "+4", 2))), [LINE]);
}

#[test]
fn solo_ids_give_their_boxes_and_regions() {
    assert_eq!(givens("2x2:1b4a4a2a1b4b1"), ["1..4.4.2.1..4..1"]);
    assert_eq!(read("3x2:1zi")[0].regions.as_deref().unwrap()[..6], [0, 0, 1, 1, 2, 2]);
    // The regions are AABB, ACCB, ACCB and DDDD.
    let regions = vec![0, 0, 1, 1, 0, 2, 2, 1, 0, 2, 2, 1, 3, 3, 3, 3];
    assert_eq!(read("4j:1o,aaa_ae_a_ab_")[0].regions, Some(regions));
    assert_eq!(rules("2x2x:1b4a4a2a1b4b1"), ["diagonal"]);
    assert_refused("2x2:1b4a4a2a1b4b", "whole 4x4 grid");
    assert_refused("3x3#12345", "seed");
}

#[test]
fn f_puzzles_has_only_the_keys_that_it_defines() {
    let file = |first: &str, rest: &str| {
        let row = r#"[{}, {"value": 2}, {}, {}]"#;
        format!(
            r#"{{"size": 4, "grid": [[{first}, {{}}, {{}}, {{}}], {row}, {row}, {row}], "author": "a"{rest}}}"#
        )
    };
    let given = r#"{"value": 3, "given": true}"#;
    assert_eq!(
        givens(file(given, r#", "killercage": [], "antiking": false"#)),
        [format!("3{}", ".".repeat(15))]
    );
    assert_refused(file(given, r#", "newthing": [{"cell": "R1C1"}]"#), "newthing");
    assert_eq!(rules(file(r#"{"givenPencilMarks": [1, 2]}"#, "")), ["candidates=1.2:r1c1"]);
    assert_refused(file(r#"{"region": 1}"#, ""), "unequal area");
    assert_refused("https://sudokupad.app/abc123", "nothing is fetched");
}

#[test]
fn ipuz_is_read_by_its_definition() {
    let file = |kind: &str, rest: &str| {
        format!(
            r#"{{"kind": ["http://ipuz.org/{kind}#1"], "puzzle": [[1,0,0,0],[0,2,0,0],[0,0,3,0],[0,0,0,0]]{rest}}}"#
        )
    };
    assert_eq!(givens(file("sudoku", r#", "cageborder": "thick""#)), ["1....2....3....."]);
    assert_eq!(givens(file("sudoku", r#", "charset": "0123", "empty": "3""#)), ["2111131111.11111"]);
    assert_eq!(read(file("sudoku/latinsquare", ""))[0].regions, Some(vec![]));
    assert_eq!(rules(file("sudoku/hypersudoku", "")), ["windoku"]);
    assert_refused(file("sudoku/sphericalsudoku", ""), "sphericalsudoku");
    let zones = r#", "boxes": true, "zones": [{"cells": [[2, 1], [1, 2], [3, 3], [4, 4]]}]"#;
    assert_eq!(rules(file("sudoku", zones)), ["extraregion:r1c2r2c1r3c3r4c4"]);
    let cages = |operator| {
        format!(r#", "cages": [{{"cells": [[2, 1], [3, 1]], "value": 6, "operator": "{operator}"}}]"#)
    };
    assert_eq!(rules(file("sudoku/killersudoku", &cages("+"))), ["killer=6:r1c2r1c3"]);
    assert_eq!(rules(file("sudoku/killersudoku", &cages("*"))), ["refused"]);
    let columns =
        (1..=4).map(|column| format!(r#"{{"cells": {:?}}}"#, [1, 2, 3, 4].map(|row| [column, row])));
    let jigsaw =
        file("sudoku", &format!(r#", "boxes": false, "zones": [{}]"#, columns.collect::<Vec<_>>().join(",")));
    assert_eq!(read(jigsaw)[0].regions, Some([0, 1, 2, 3].repeat(4)));
}
