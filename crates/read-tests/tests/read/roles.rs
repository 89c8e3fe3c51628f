//! Which grid is the puzzle, what belongs to it, and which rules it is under.

use super::*;
use WarningKind::{AmbiguousFormat, IgnoredField, PossibleVariant};

fn other() -> String {
    relabelled(LINE, 1)
}

fn warnings(text: impl AsRef<[u8]>) -> Vec<Vec<WarningKind>> {
    read(text).into_iter().map(|read| read.warnings).collect()
}

fn stated(text: impl AsRef<[u8]>) -> Vec<Option<String>> {
    read(text).into_iter().map(|read| read.stated).collect()
}

#[test]
fn every_unnamed_column_holds_puzzles() {
    let found = read(format!("day,easy,hard\n7,{LINE},{}\n", other()));
    let found: Vec<_> = found.iter().map(|it| (it.id.as_str(), it.givens.as_str())).collect();
    assert_eq!(found, [("easy", LINE), ("hard", &other())]);
    assert_eq!(givens(format!("day,easy,hard\n7,{LINE},{}\n", &LINE[..70])), [LINE, ""]);
    assert_eq!(givens(format!("INSERT INTO p VALUES (1,'{LINE}'),(2,'{}');", other())), [LINE, &other()]);
}

#[test]
fn a_grid_beside_the_named_puzzle_is_reported() {
    assert_eq!(warnings(format!("puzzle,spare\n{LINE},{}\n", other())), [[IgnoredField]]);
    let (right, wrong) = (solution(), relabelled(&solution(), 1));
    let found = read(format!("puzzle,prediction,solution\n{LINE},{wrong},{right}\n"));
    assert_eq!((&found[0].stated, &found[0].warnings[..]), (&Some(right), &[IgnoredField][..]));
    assert_eq!(warnings(format!("# from {}\n{LINE}\n", other())), [[IgnoredField]]);
    assert_eq!(warnings(format!("# {}\n{LINE}\n", other())), [[]]);
}

#[test]
fn a_setting_chooses_among_the_fields() {
    let (easy, hard) = (solution(), relabelled(&solution(), 1));
    let options = ReadOptions {
        puzzle_field: Some("Hard".into()),
        solution_field: Some("b".into()),
        ..ReadOptions::default()
    };
    for text in [
        format!("puzzle,hard,solution,b\n{LINE},{},{easy},{hard}\n", other()),
        format!(r#"{{"b": "{hard}", "easy": "{LINE}", "hard": "{}", "a": "{easy}"}}"#, other()),
        format!("<day easy='{LINE}' hard='{}'><b>{hard}</b></day>", other()),
    ] {
        let found: Vec<_> = read_with(&text, &options, 1 << 16)
            .0
            .into_iter()
            .map(|it| (it.givens, it.stated, it.warnings))
            .collect();
        assert_eq!(found, [(other(), Some(hard.clone()), vec![])], "{text}");
    }
}

#[test]
fn a_solution_is_never_judged_in_place_of_its_puzzle() {
    let full = solution();
    let spaced: String = LINE.chars().flat_map(|symbol| [symbol, ' ']).collect();
    assert_eq!(givens(format!("prompt,completion\n\"Solve this: {spaced}thanks\",{full}\n")), [LINE]);
    assert_refused(format!(r#"{{"solution": "{full}"}}"#), "has no puzzle");
    assert_refused(format!("Answer:\n{}", block(&full)), "has no puzzle");
    assert_refused(
        format!(
            r#"{{"givens": [[0, 0, 5], [0, 1, 6], [1, 0, 2], [1, 2, 8], [4, 4, 1]], "solution": "{full}"}}"#
        ),
        "coordinates",
    );
    assert_eq!(
        givens(format!(r#"[{{"puzzle": "{LINE}", "solution": "{full}"}}, {{"solution": "{full}"}}]"#)),
        [LINE, ""]
    );
}

#[test]
fn only_the_cells_that_are_flagged_are_givens() {
    let full = solution();
    let cells = |write: &dyn Fn(usize, char, bool) -> String| {
        let cells = full
            .chars()
            .zip(LINE.chars())
            .enumerate()
            .map(|(index, (digit, given))| write(index, digit, given != '.'));
        cells.collect::<Vec<_>>()
    };
    let flags = cells(&|_, _, is_given| u8::from(is_given).to_string()).concat();
    let mut placed = cells(&|index, digit, is_given| {
        format!(r#"{{"row": {}, "col": {}, "v": {digit}, "editable": {}}}"#, index / 9, index % 9, !is_given)
    });
    placed.reverse();
    for text in [
        format!(
            "[{}]",
            cells(&|_, digit, is_given| format!(r#"{{"value": {digit}, "isGiven": {is_given}}}"#)).join(",")
        ),
        format!("[{}]", placed.join(",")),
        format!(
            "<a>{}</a>",
            cells(&|_, digit, is_given| format!("<cell fixed='{is_given}'>{digit}</cell>")).concat()
        ),
        format!(r#"{{"board": "{full}", "given": "{flags}"}}"#),
        format!(r#"{{"solution": "{full}", "fixed": "{flags}"}}"#),
    ] {
        assert_eq!(givens(&text), [LINE], "{text}");
    }
    assert_refused(format!(r#"{{"board": "{full}", "mask": "{flags}"}}"#), "mask");
}

#[test]
fn progress_is_skipped_only_if_it_keeps_the_givens() {
    assert_eq!(
        givens(format!(r#"{{"current": "{}", "start": "{LINE}"}}"#, LINE.replacen('.', "4", 1))),
        [LINE]
    );
    assert_eq!(givens(format!(r#"{{"previous": "{LINE}", "current": "{}"}}"#, other())), [LINE, &other()]);
}

#[test]
fn answers_pair_by_number_and_else_by_order() {
    let (first, second) = (solution(), relabelled(&solution(), 1));
    let both = [Some(first.clone()), Some(second.clone())];
    assert_eq!(
        stated(format!("Puzzle 1: {LINE}\nPuzzle 2: {}\n\nAnswer 2: {second}\nAnswer 1: {first}\n", other())),
        both
    );
    assert_eq!(stated(format!("{LINE}\n{}\n## Solutions\n{first}\n{second}\n", other())), both);
    assert_eq!(stated(format!("a,b,b_solution,a_solution\n{LINE},{},{first},{second}\n", other())), both);
    assert_eq!(
        stated(format!("easy,hard,hard_solution,easy_solution\n{LINE},{},{second},{first}\n", other())),
        both
    );
    assert_eq!(
        stated(format!(r#"{{"puzzles": ["{LINE}", "{}"], "solutions": [null, "{second}"]}}"#, other())),
        [None, Some(second)]
    );
    assert_eq!(givens(format!("Puzzle 1: {LINE}\nPuzzle 2: {LINE}\nAnswer 7: {first}\n")), [LINE, LINE, ""]);
}

#[test]
fn answers_past_the_look_ahead_name_the_limit() {
    let options = ReadOptions {
        limits: Limits { lookahead: ByteSize(600), ..Limits::default() },
        ..ReadOptions::default()
    };
    let text = format!("{}Solutions\n{}\n", format!("{LINE}\n").repeat(9), relabelled(&solution(), 1));
    let found = read_with(text, &options, 1 << 16).0;
    assert!(
        found.len() == 10 && found[9].faults[0].fault.to_string().contains("max_lookahead_size"),
        "{found:?}"
    );
}

#[test]
fn a_full_grid_that_does_not_solve_the_puzzle_before_it_is_never_silent() {
    let (right, wrong) = (solution(), relabelled(&solution(), 1));
    assert_eq!(warnings(format!("{LINE}\n{wrong}\n")), [vec![], vec![AmbiguousFormat]]);
    assert_eq!(stated(format!("{LINE}\n{right}\n{LINE}\n{wrong}\n")), [Some(right), Some(wrong)]);
}

#[test]
fn a_hash_in_an_id_starts_no_comment() {
    assert_eq!(givens(format!("Puzzle #1 {LINE}\n#2 {LINE}\nC# {LINE}\n")), [LINE; 3]);
    assert_eq!(givens(format!("id,puzzle\n#1,{LINE}\nNo #2,{LINE}\n")), [LINE; 2]);
}

#[test]
fn only_plain_sudoku_passes_under_a_key_for_rules() {
    let with = |rest: &str| format!(r#"{{"puzzle": "{LINE}", {rest}}}"#);
    assert_refused(with(r#""constraints": [{"type": "killer", "cells": [2, 3]}]"#), "extra rule");
    assert_refused(with(r#""rules": {"toroid": true}"#), "toroid");
    assert_refused(with(r#""odd": [{"cell": "R1C3"}]"#), "odd");
    assert_refused(with(r#""variant": "jigsaw""#), "no box map");
    assert_eq!(rules(format!("Constraints:\n  AntiKnight:\npuzzle: {LINE}\n")), ["antiknight"]);
    assert_refused(format!("{}Variant: thermo\n", block(LINE)), "thermo");
    assert_eq!(
        rules(format!("{LINE}\n# Variant: x\n{LINE}\n{LINE}\n# Variant: classic\n{LINE}\n")),
        ["", "diagonal", "diagonal", ""]
    );
    for prose in [
        r#""rules": "Normal rules, and cells a knight's move apart differ.""#,
        r#""title": "Sudoku X""#,
        r#""frob": [[0, 1], [2, 3]]"#,
    ] {
        assert_eq!(
            (givens(with(prose)), warnings(with(prose))),
            (vec![LINE.into()], vec![vec![PossibleVariant]]),
            "{prose}"
        );
    }
    for plain in [
        r#""rules": "Normal rules, no diagonal constraint""#,
        r#""constraints": ["row", "column", "box"], "type": "daily""#,
        r#""title": "Harrow", "author": "N. Cage", "symmetry": "diagonal""#,
    ] {
        assert_eq!(
            (givens(with(plain)), warnings(with(plain))),
            (vec![LINE.into()], vec![vec![]]),
            "{plain}"
        );
    }
}

#[test]
fn boxes_that_are_stated_or_drawn_are_used() {
    let tall = Some(Layout::boxes(grid::BoxShape { height: 3, width: 2 }).regions().to_vec());
    let band = "1 . | . . | . .\n. . | 2 . | . .\n. . | . . | 6 .\n";
    let empty = ".".repeat(36);
    for text in [
        format!("{band}----+-----+----\n{band}"),
        format!(r#"{{"box_rows": 3, "box_columns": 2, "puzzle": "{empty}"}}"#),
    ] {
        assert_eq!(read(&text)[0].regions, tall, "{text}");
    }
    assert_refused(format!(r#"{{"boxHeight": 2, "boxWidth": 2, "puzzle": "{empty}"}}"#), "do not fit");
}

#[test]
fn a_size_can_be_required() {
    let options = ReadOptions { size: Some(4), ..ReadOptions::default() };
    let found = read_with(format!("{LINE}\n").repeat(40) + "1..4.4.2.1..4..1\n", &options, 1 << 16).0;
    assert!(
        found[..40].iter().all(|it| it.faults[0].fault.to_string().contains("only 4x4 puzzles are accepted"))
    );
    assert_eq!(found[40].givens, "1..4.4.2.1..4..1");
}

#[test]
fn a_list_of_answers_is_known_by_its_first_grid_whatever_its_name() {
    let (right, wrong) = (solution(), relabelled(&solution(), 2));
    for count in [2, 100] {
        let puzzles = [vec![LINE.to_owned()], vec![other(); count - 1]].concat();
        let answers = [vec![right.clone()], vec![wrong.clone(); count - 1]].concat();
        let expected: Vec<_> = answers.iter().cloned().map(Some).collect();
        assert_eq!(stated(format!(r#"{{"puzzles": {puzzles:?}, "y": {answers:?}}}"#)), expected);
    }
    let titled = |grids: [&str; 2]| -> Vec<_> {
        (1..)
            .zip(grids)
            .flat_map(|(id, grid)| [vec![vec![format!("No {id}")]], sheet_cells(grid)])
            .flatten()
            .collect()
    };
    let sheets = workbook_of(&[("A", &titled([LINE, &other()])), ("Key", &titled([&right, &wrong]))]);
    assert_eq!(stated(sheets), [Some(right), Some(wrong.clone())]);
    let unrelated = format!(r#"{{"a": ["{LINE}", "{LINE}"], "b": ["{wrong}", "{wrong}"]}}"#);
    assert_eq!(warnings(unrelated), [vec![], vec![], vec![AmbiguousFormat], vec![]]);
}

#[test]
fn a_solution_may_be_unfinished_or_spread_over_columns() {
    let unfinished = format!("{}{}", &solution()[..60], ".".repeat(21));
    assert_eq!(stated(format!(r#"{{"input": "{LINE}", "output": "{unfinished}"}}"#)), [Some(unfinished)]);
    let wrong = relabelled(&solution(), 1);
    let header: Vec<_> = (1..=9).map(|row| format!("solution_row{row}")).collect();
    let table = format!("puzzle,{}\n{LINE},{}\n", header.join(","), block(&wrong).trim().replace('\n', ","));
    assert_eq!(stated(table), [Some(wrong)]);
    assert_eq!(stated(format!("{LINE}->{}\n", solution())), [Some(solution())]);
}

#[test]
fn a_rule_is_found_in_any_shape_of_value() {
    let with = |field: &str| format!(r#"{{"puzzle": "{LINE}", {field}}}"#);
    for field in [r#""variant": {"0": "X"}"#, r#""metadata": "{\"variant\": \"X\"}""#, r#""is_x": true"#] {
        assert_eq!(rules(with(field)), ["diagonal"], "{field}");
    }
    assert_eq!(warnings(with(r#""rule": "no consecutive neighbours""#)), [[PossibleVariant]]);
    assert_eq!(warnings(with(r#""rule": "no equal neighbours""#)), [[PossibleVariant]]);
    assert_eq!(warnings(with(r#""special_rule": "corner sums""#)), [[PossibleVariant]]);
    assert_eq!(warnings(with(r#""constraints": "{\"rows\": true, \"boxes\": true}""#)), [[]]);
    assert_eq!(warnings(format!("## {}\n{LINE}\n", other())), [[IgnoredField]]);
}
