//! The formats that carry extra rules, and the prose that speaks of them.

use super::*;

#[test]
fn the_rules_setting_reaches_a_puzzle_that_has_only_cages() {
    let options = ReadOptions { rules: whole_grid_rules("antiking").unwrap(), ..ReadOptions::default() };
    let rules = |declared: &str| {
        read_with(format!("# Variant: {declared}\n{LINE}"), &options, 1 << 16).0.remove(0).rules
    };
    assert_eq!(rules("killer=11:r1c1r1c2"), "antiking killer=11:r1c1r1c2");
    assert_eq!(rules("diagonal"), "diagonal");
}

/// A 4x4 grid with a 1 in its first cell, and `antiking`.
const F_PUZZLES: &str = "N4IgzglgXgpiBcAWANCA5gJwgEwQbT1ADcBDAGwFc54BGVNCImAOwQBcMqBfZYHv3lwC6yQv3GCRYwTL5SBC8UJEgSzNhADWEZmnacYXIA==";
/// The same grid in SudokuPad's short form, with a cage.
const SUDOKUPAD: &str = "N4YwpgXA2lwG4QIwF8A06C6qrtVnm2uGWATpDFAAypX42L6K1OqP7WoBM9qAzKx7ZmAjlxbZxjbHwlRZ7bFHFDl/fLNWzRWEAENooCp2mceWBAFZkGZEA===";

fn f_puzzles(keys: &str) -> String {
    format!(r#"{{"size": 4, "grid": [{}], {keys}}}"#, ["[{}, {}, {}, {}]"; 4].join(","))
}

#[test]
fn andoku_s_letter_is_a_rule_on_every_line() {
    let letters = "XXXXXXHXXC".chars().cycle().take(400);
    let text: String = letters.clone().map(|letter| format!("{LINE}||{letter}\n")).collect();
    let name = |letter| {
        [('X', "diagonal"), ('H', "windoku"), ('C', "disjoint")].iter().find(|it| it.0 == letter).unwrap().1
    };
    assert_eq!(rules(text), letters.map(name).collect::<Vec<_>>());
    let late = format!("{LINE}||1\n").repeat(300) + &format!("{LINE}||H\n");
    assert_eq!(rules(late)[300], "windoku");
    assert_eq!(rules(format!("{LINE}|{}|H\n", solution())), [""]);
}

#[test]
fn a_rule_holds_for_every_record_of_a_long_file() {
    for (head, record) in [
        (&*format!("{}# Variant: windoku\n", format!("{LINE}\n").repeat(300)), format!("{LINE}\n")),
        ("puzzle,variant\n", format!("{LINE},windoku\n")),
        ("", format!("{{\"puzzle\": \"{LINE}\", \"variant\": \"hyper\"}}\n")),
    ] {
        for chunk in [1 << 10, 1 << 16] {
            let (found, _) = read_with(head.to_owned() + &record.repeat(900), &ReadOptions::default(), chunk);
            assert_eq!(found.iter().filter(|read| read.rules == "windoku").count(), 900, "{record}");
        }
    }
}

#[test]
fn a_list_of_cells_is_never_taken_for_a_grid() {
    for len in 1..=81 {
        let cells: String = (0..len).map(|cell| grid::CellAt::of(cell, 9).to_string()).collect();
        let rule = format!("palindrome:{cells}");
        for text in [
            format!("# Variant: {rule}\n{LINE}\n"),
            format!("Rules: {rule}\n{}", block(LINE)),
            format!("puzzle,rules\n{LINE},{rule}\n"),
            format!(r#"{{"puzzle": "{LINE}", "rules": ["{rule}"]}}"#),
        ] {
            assert_eq!(rules(&text), [rule.as_str()], "{text}");
        }
        let unlabelled = read(format!("# {rule}\n{LINE}\n"));
        assert!(!unlabelled[0].warnings.is_empty() || unlabelled[0].rules == rule, "{rule}");
    }
}

#[test]
fn links_are_decoded_however_they_were_copied() {
    let escaped = F_PUZZLES.replace('+', "%2B").replace('/', "%2F").replace('=', "%3D");
    for link in [
        format!("https://www.f-puzzles.com/?load={F_PUZZLES}"),
        format!("f-puzzles.com/?load={escaped}&solve=1"),
        format!("Monday\thttps://sudokupad.app/fpuzzles{F_PUZZLES}\r\n"),
    ] {
        assert_eq!(
            (rules(&link), givens(&link)),
            (vec!["antiking".into()], vec![format!("1{}", ".".repeat(15))])
        );
    }
    assert_eq!(rules(format!("https://sudokupad.app/scl{SUDOKUPAD}")), ["killer=5:r1c2r1c3"]);
    assert_refused(format!("https://f-puzzles.com/?load={}", &F_PUZZLES[..60]), "cut short");
}

#[test]
fn the_clues_of_f_puzzles_become_their_cells() {
    for (keys, expected) in [
        (r#""diagonal+": true, "negative": ["xv"]"#, "risingdiagonal negativexv"),
        (r#""killercage": [{"cells": ["R1C2", "R1C1"], "value": ""}]"#, "killer:r1c1r1c2"),
        (r#""sandwichsum": [{"cell": "R0C2", "value": "0"}]"#, "sandwich=0:r1c2r2c2r3c2r4c2"),
        (r#""xsum": [{"cell": "R1C5", "value": "3"}]"#, "xsum=3:r1c4r1c3r1c2r1c1"),
        (
            r#""littlekillersum": [{"cell": "R0C2", "direction": "DR", "value": "5"}]"#,
            "littlekiller=5:r1c3r2c4",
        ),
        (
            r#""arrow": [{"cells": ["R1C1"], "lines": [["R1C1", "R1C2"], ["R1C1", "R2C2"]]}]"#,
            "arrow=1:r1c1r1c2 arrow=1:r1c1r2c2",
        ),
        (r#""ratio": [{"cells": ["R1C1", "R1C2"]}]"#, "ratio=2:r1c1r1c2"),
        (r#""whispers": [{"lines": [["R1C1", "R1C2"]]}]"#, "whispers=2:r1c1r1c2"),
        (r#""thermometer": [{"lines": "R1C1"}]"#, "refused"),
    ] {
        assert_eq!(rules(f_puzzles(keys)), [expected]);
    }
}

#[test]
fn drawings_and_any_prose_but_stock_sentences_are_unread() {
    let clues = r#""killercage": [{"cells": ["R1C1", "R1C2"], "value": "3"}], "difference": [{"cells": ["R2C1", "R2C2"]}]"#;
    let warns = |keys: &str| {
        read(f_puzzles(&format!("{clues}, {keys}")))[0].warnings == [WarningKind::PossibleVariant]
    };
    for (prose, is_new) in [
        ("Normal sudoku rules apply. Have fun!", false),
        ("Normal sudoku rules apply. Digits in a cage sum to the number in its corner.", true),
        ("Digits in a cage multiply to the number in its corner.", true),
        ("Digits may repeat within cages.", true),
        ("Digits separated by a white dot are consecutive. All possible dots are given.", true),
        ("Digits without a dot cannot be consecutive.", true),
        ("Cells a knight's move apart differ.", true),
        ("The digit in r1c1 is even.", true),
        ("All cages have the same sum.", true),
        ("Normal sudoku rules do not apply.", true),
    ] {
        assert_eq!(warns(&format!(r#""ruleset": "{prose}""#)), is_new, "{prose}");
    }
    assert!(warns(r#""line": [{"lines": [["R1C1", "R2C2"]]}]"#));
    assert!(!warns(r#""line": [{"lines": [["R1C1", "R2C2"]], "fromConstraint": "Renban"}]"#));
}

#[test]
fn the_killer_texts_give_the_same_cages() {
    let by_rows: Vec<_> =
        (1..=9).map(|row| (1..=9).map(|column| format!("r{row}c{column}")).collect::<String>()).collect();
    let expected = by_rows.iter().map(|cells| format!("killer=45:{cells}")).collect::<Vec<_>>().join(" ");
    let numbers: String = (0..81).map(|cell| format!("{}:", 45 * 256 + cell / 9)).collect();
    let solo = format!("3x3k:zzzc,zzv{},{}", "_".repeat(72), "45h".repeat(9));
    for text in ["j<<<<<<<<".repeat(9), ">>>>j<<<<".repeat(9), format!("3x3::k:{numbers}"), solo] {
        assert_eq!(rules(&text), [expected.as_str()], "{text}");
    }
    assert_refused("><<<<<<<<".repeat(9), "loop");
}

#[test]
fn nothing_beside_a_killer_is_lost() {
    let numbers: String = (0..81).map(|cell| format!("{}:", 45 * 256 + cell / 9)).collect();
    for killer in ["j<<<<<<<<".repeat(9), format!("3x3::k:{numbers}")] {
        for text in [
            format!("{LINE} {killer} {}", solution()),
            format!("Monday,{killer},{LINE},{}", solution()),
            format!("id,givens,cages,solution\n1,{LINE},\"{killer}\",{}\n", solution()),
            format!(r#"{{"puzzle": "{LINE}", "cages": "{killer}", "solution": "{}"}}"#, solution()),
        ] {
            let [found] = &read(&text)[..] else { panic!("{text}") };
            assert_eq!(
                (&*found.givens, &found.stated, found.rules.matches("killer").count()),
                (LINE, &Some(solution()), 9),
                "{text}"
            );
        }
        assert_eq!(rules(format!("id,puzzle\n1,{killer}\n"))[0].matches("killer").count(), 9);
        assert_refused(format!("{killer} {killer}"), "more than one puzzle");
    }
    assert_refused(format!("{LINE}\naabbbccde\naffgghhde\na=3 b=3\n"), "NAME.cages.txt");
}

#[test]
fn a_declaration_is_read_as_people_type_it() {
    for (declaration, expected) in [
        ("# Variant: killer=8:r1c1r1c2\n#   killer=3:r1c3r1c4", "killer=8:r1c1r1c2 killer=3:r1c3r1c4"),
        ("# Variant: diagonal # from the second book", "diagonal"),
        ("Rules: thermo:R1C1-R1C2", "thermometer:r1c1r1c2"),
    ] {
        assert_eq!(rules(format!("{declaration}\n{LINE}\n")), [expected]);
    }
    for title in ["Center Dot", "NRC Sudoku", "The shaded cells are even."] {
        assert_eq!(read(format!("{title}\n{LINE}\n"))[0].warnings, [WarningKind::PossibleVariant], "{title}");
    }
}

#[test]
fn a_cage_file_is_read_as_people_save_it() {
    let cages = |text: &str| {
        let read = read_cages(Cursor::new(text.to_owned()), Limits::default()).unwrap();
        read.map(|cages| grid::RuleSet::new(cages.rules).to_string())
            .map_err(|notes| notes[0].fault.to_string())
    };
    for text in [
        ".aa.\nb...\nb...\n....\na=5\nb=7\n",
        "\u{feff}# Killer cages\r\n. a a .\r\nb . . .\r\nb . . .\r\n. . . .\r\n\r\nSums:\r\na = 5, b = 7\r\n",
        ",a,a,\nb,,,\nb,,,\n.,,,\n,,,\na,5,,\nb,7,,\n",
    ] {
        assert_eq!(cages(text).as_deref(), Ok("killer=5:r1c2r1c3 killer=7:r2c1r3c1"), "{text}");
    }
    assert!(cages("# Variant: diagonal\naa\nbb\na=3 b=3").unwrap_err().contains("another rule"));
    assert!(cages("aa\nbb\na=3").unwrap_err().contains("The cage b has no sum"));
}

#[test]
fn the_three_samurai_layouts_give_the_same_puzzle() {
    let samurai = grid::ExtraRule::whole_grid(grid::RuleKind::Samurai);
    let sample = sudokud_samples::Sample::with_rules(9, &[samurai.kind], 300, &mut Rng::new(1)).unwrap();
    let line = grid::to_line(&sample.givens);
    let cell = |cell: usize| if sample.givens[cell] == 0 { "0" } else { &line[cell..=cell] };
    let with_holes = |hole| -> String {
        let spell = |at| if grid::is_samurai_hole(at) { hole } else { cell(at) };
        (0..21).map(|row| (21 * row..21 * row + 21).map(spell).collect::<String>() + "\n").collect()
    };
    let (square, ragged) = (with_holes("."), with_holes(""));
    let one_of_five =
        |corner| (0..81).map(|at| cell(corner + at / 9 * 21 + at % 9)).collect::<String>() + "\n";
    let five = grid::SAMURAI_CORNERS.map(one_of_five).concat();
    let options = ReadOptions { rules: vec![samurai], ..ReadOptions::default() };
    let fields = |row: &str| {
        row.chars().map(|it| it.to_string().replace(['0', '.'], "")).collect::<Vec<_>>().join(",") + "\n"
    };
    let sheet: String = square.lines().map(fields).collect();
    for found in [read(&square), read(&ragged), read(&sheet), read_with(&five, &options, 1 << 16).0] {
        assert_eq!((found.len(), &found[0].givens, found[0].rules.as_str()), (1, &line, "samurai"));
    }
    assert_eq!(read(&five).len(), 5);
    let cut_short = read(format!("{square}\n{}", &square[..20 * 22]));
    assert!(cut_short[1].faults[0].fault.to_string().contains("20 of its 21 lines"), "{cut_short:?}");
}

#[test]
fn damaged_variant_texts_never_panic() {
    let mut rng = Rng::new(3);
    let texts = [
        format!("https://sudokupad.app/scl{SUDOKUPAD}"),
        format!("https://f-puzzles.com/?load={F_PUZZLES}"),
        "4jxk:1o,aaa_ae_a_ab_,aaa_ae_a_ab_,10a10b10f10c".into(),
        "j<<<<<<<<".repeat(9),
        f_puzzles(
            r#""arrow": [{"cells": ["R1C1"], "lines": [["R1C1", "R1C2"]]}], "xsum": [{"cell": "R1C5", "value": "3"}]"#,
        ),
    ];
    for text in texts.iter().cycle().take(2000) {
        let mut bytes = text.clone().into_bytes();
        for _ in 0..=rng.below(3) {
            bytes[rng.below(text.len())] = text.as_bytes()[rng.below(text.len())];
        }
        assert_reads_without_panic(bytes);
    }
}
