//! Files that could be misread, each with its right reading.

use super::*;

#[test]
fn a_space_is_a_blank_or_a_separator_by_the_shape() {
    assert_eq!(givens("1 3 \n   2\n    \n 1  "), ["1.3....2.....1.."]);
    assert_eq!(givens("1 0 3 0\n0 0 0 2\n0 0 0 0\n0 1 0 0"), ["1.3....2.....1.."]);
    assert_eq!(givens("1 2\n31-\n_33"), ["1.231..33"]);
    assert_eq!(givens("1"), ["1"]);
    assert_eq!(givens(" "), ["."]);
}

#[test]
fn stripped_rows_are_padded_only_if_spaces_are_blanks() {
    let found = read("1 3\n   2\n\n 1\n");
    assert_eq!(
        (found[0].givens.as_str(), &found[0].warnings[..]),
        ("1.3....2.....1..", &[WarningKind::PaddedRows][..])
    );
    assert_refused("123\n23\n3", "row 2 has 2 cells, where 3 are expected");
    assert_refused("12\n23\n31", "3 rows of 2 cells");
}

#[test]
fn dashes_are_a_row_or_a_ruling_by_the_shape() {
    let mut rows: Vec<_> = block(LINE).replace('.', "-").lines().map(String::from).collect();
    rows[2] = "-".repeat(9);
    let expected = format!("{}{}{}", &LINE[..18], ".".repeat(9), &LINE[27..]);
    assert_eq!(givens(rows.join("\n")), [expected.as_str()]);
    assert_eq!(
        givens(rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join("\n---------\n")),
        [expected]
    );
    assert_eq!(givens(block(LINE).replace('.', "-").replace("--", "—")), [LINE]);
}

#[test]
fn a_full_grid_is_a_solution_only_after_its_puzzle() {
    let found = read(format!("{}\n{}\n{}", block(LINE), block(&solution()), block(&solution())));
    assert_eq!(
        found.iter().map(|read| (read.line, read.stated.is_some())).collect::<Vec<_>>(),
        [(1, true), (21, false)]
    );
}

#[test]
fn sixteen_lines_of_sixteen_say_which_reading_was_taken() {
    let text = "1..4.4.2.1..4..1\n".repeat(16);
    let (found, warnings) = read_with(&text, &ReadOptions::default(), 1 << 16);
    assert_eq!((found.len(), warnings), (16, vec![WarningKind::AmbiguousFormat]));
    let (found, warnings) =
        read_with(&text, &ReadOptions { format: Some(Format::Grid), ..ReadOptions::default() }, 1 << 16);
    assert_eq!((found.len(), found[0].givens.len(), warnings), (1, 256, vec![]));
}

#[test]
fn zero_is_a_digit_in_hex() {
    assert_eq!(givens(format!("0F9A{}", ".".repeat(252))), [format!("1GAB{}", ".".repeat(252))]);
    assert_eq!(givens(format!("1G9A{}", "0".repeat(252))), [format!("1G9A{}", ".".repeat(252))]);
}

#[test]
fn one_bad_line_is_one_malformed_puzzle() {
    let stray = LINE.replacen('.', "x", 1);
    let found = read(format!(
        "{}\n{LINE}\n{LINE}1\nnot a puzzle\n{stray}\n{LINE}\n2 puzzles were made in no time.\n",
        &LINE[1..]
    ));
    assert_eq!(
        found.iter().map(|read| read.faults.is_empty()).collect::<Vec<_>>(),
        [false, true, false, false, false, true]
    );
    assert!(found[0].faults[0].fault.to_string().contains("80 cells"));
    assert_eq!((found[4].faults[0].line, found[4].faults[0].column), (5, Some(3)));
}

#[test]
fn a_grid_that_lost_a_row_does_not_borrow_one() {
    let short = &block(LINE)[10..];
    assert_eq!(givens(format!("{0}\n{short}\n{0}", block(LINE))), [LINE, "", LINE]);
    assert_refused(format!("{short}{}", block(LINE)), "17 rows of 9 cells");
}

#[test]
fn a_solution_never_stands_in_for_its_damaged_puzzle() {
    for puzzle in [&LINE[1..], "5.6E+80", ""] {
        for header in ["", "puzzle,solution\n"] {
            assert_eq!(
                givens(format!("{header}{LINE},{0}\n{puzzle},{0}\n{LINE},{0}\n", solution())),
                [LINE, "", LINE],
                "{puzzle} {header}"
            );
        }
    }
    assert_refused("quizzes,solutions\n4.3E+78,8.64372E+80\n", "import the column as text");
}

#[test]
fn a_damaged_map_never_leaves_a_plain_puzzle() {
    let map = JIGSAW_MAP;
    assert_refused(format!("{LINE} {}", &map.replace('\n', "")[1..]), "box map has 80 cells");
    assert_refused(format!("{}\n{}", &map[10..], block(LINE)), "8 rows");
    assert_refused(format!("{}\n{}", block(LINE), &map[10..]), "8 rows");
    assert_refused(format!("{}\n{}", block(LINE), map.replacen('A', "B", 1)), "A has 8, B has 10");
}

#[test]
fn a_wrong_count_is_a_warning() {
    let warnings =
        |count| read_with(format!("{count}\n{LINE}\n{LINE}\n"), &ReadOptions::default(), 1 << 16).1;
    assert_eq!((warnings(2), warnings(3)), (vec![], vec![WarningKind::CountMismatch]));
}

#[test]
fn a_small_map_of_scattered_letters_is_no_word_and_no_solution() {
    let (puzzle, map) = ("1.234....31.3.4.", "ABCACADCDCBDBDAB");
    let regions: Vec<_> = map.bytes().map(|letter| letter - b'A').collect();
    let rows = |line: &str| [0, 4, 8, 12].map(|at| &line[at..at + 4]).join("\n");
    for text in [
        format!("puzzle,regions\n{puzzle},{map}\n"),
        format!("{puzzle} {map}\n"),
        format!("{puzzle},{map}\n"),
        format!("{}\n\n{}\n", rows(puzzle), rows(map)),
    ] {
        let found = read(&text);
        assert!(found.len() == 1 && found[0].regions.as_ref() == Some(&regions), "{text}: {found:?}");
    }
    let sound = read(format!("{}\n\n{}\n", rows(puzzle), rows("ABCDCDABBADCDCBA")));
    assert!(sound.len() == 2 && sound[0].regions.is_none(), "{sound:?}");
}

#[test]
fn candidates_are_named_and_never_split() {
    let candidates = "37 2 3 4 5 6 7 8 u9\n".repeat(9);
    assert_refused(&candidates, "andidate");
    assert_eq!(rules("123456789".repeat(80) + "1.3......"), ["candidates=1.3:r9c9"]);
    assert_eq!(givens(format!("{}\n{}", block(LINE), "137 2 3 4 5 6 7 8 9\n".repeat(9))), [LINE]);
    assert_eq!(
        givens(format!("[Puzzle]\n{}[State]\n{}", block(LINE), block(&LINE.replacen('.', "4", 1)))),
        [LINE]
    );
}

#[test]
fn extra_rules_are_applied_or_refused_by_name() {
    assert_refused(format!(r#"{{"grid": "{LINE}", "cages": [[0, 1]]}}"#), "cages");
    assert_eq!(rules(format!(r#"{{"rules": {{"anti_knight": true}}, "grid": "{LINE}"}}"#)), ["antiknight"]);
    assert_refused(format!("puzzle,variant\n{LINE},killer\n"), "killer");
    assert_refused(format!("# Variant: diagonal, toroidal\n{LINE}\n"), "toroidal");
    let not_quite_ipuz =
        format!(r#"{{"kind": ["http://ipuz.org/sudoku/diagonalsudoku#1"], "puzzle": "{LINE}"}}"#);
    assert_refused(not_quite_ipuz, "extra rule");
    for text in
        [format!("# Variant: diagonal\n{}", block(LINE)), format!("<game variant='x' data='{LINE}'/>")]
    {
        assert_eq!(rules(&text), ["diagonal"], "{text}");
    }
    assert_eq!(
        givens(format!(r#"{{"grid": "{LINE}", "cages": [], "diagonal": false, "symmetry": "diagonal"}}"#)),
        [LINE]
    );
}

#[test]
fn ids_and_lines_are_kept() {
    let places = |text: String| {
        read(text).into_iter().map(|read| format!("{}@{}", read.id, read.line)).collect::<Vec<_>>()
    };
    assert_eq!(places(format!("{{\n\"mon\": \"{LINE}\",\n\"tue\": \"{LINE}\"\n}}")), ["mon@2", "tue@3"]);
    assert_eq!(places(format!("Grid 01\n{0}Grid 02\n{0}", block(LINE))), ["Grid 01@2", "Grid 02@12"]);
    assert_eq!(places(format!(",puzzle\n'=1+1,{LINE}\n\"a \"\"b\"\"\",{LINE}\n")), ["=1+1@2", "a \"b\"@3"]);
    assert_eq!(
        places(format!("<a>\n<game id='g1' data='{LINE}'/>\n<game data='{LINE}'/></a>")),
        ["g1@2", "@3"]
    );
    assert_eq!(read([b"caf\xe9 ", LINE.as_bytes()].concat())[0].id, "café");
}

#[test]
fn row_and_column_labels_are_no_cells() {
    let rows = block(LINE).replace('.', "0");
    let labelled = |(row, cells): (usize, &str)| {
        cells.chars().fold(row.to_string(), |line, cell| format!("{line},{cell}")) + "\n"
    };
    assert_eq!(
        givens(format!(",0,1,2,3,4,5,6,7,8\n{}", rows.lines().enumerate().map(labelled).collect::<String>())),
        [LINE]
    );
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_refused("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\n", "Git LFS");
    assert_refused("{\\rtf1 123}", "RTF");
    assert_refused(b"\x93NUMPY\x01\0", "NumPy");
    assert_refused(b"SQLite format 3\0", "database is damaged");
    assert_refused([0, 1, 2, 3, 200, 0, 0, 7].repeat(9), "binary");
    assert_refused(format!("<!DOCTYPE a [<!ENTITY p \"{LINE}\">]><a>&p;</a>"), "entities");
    assert_refused(format!("{}\n", "1".repeat(26)).repeat(26), "limit of 25x25");
}

#[test]
fn a_file_that_is_cut_short_keeps_what_it_has_and_says_so() {
    let packed = gzip(format!("{LINE}\n").repeat(5000).as_bytes());
    for bytes in [
        &packed[..packed.len() - 20],
        format!("[\"{LINE}\", \"{LINE}\", \"56..").as_bytes(),
        format!("<a><game data='{LINE}'/><game").as_bytes(),
    ] {
        let found = read(bytes);
        assert_eq!(found[0].givens, LINE);
        assert!(
            found.last().unwrap().faults[0].fault.to_string().contains("cut short"),
            "{:?}",
            found.last()
        );
    }
}

#[test]
fn each_limit_is_named() {
    let limits = Limits {
        collection: ByteSize(9000),
        line: ByteSize(200),
        document: ByteSize(1000),
        depth: 3,
        ..Limits::default()
    };
    let last = |bytes: &[u8]| {
        let found = read_with(bytes, &ReadOptions { limits, ..ReadOptions::default() }, 1 << 16).0;
        (found.len(), found.last().unwrap().line, found.last().unwrap().faults[0].fault.to_string().clone())
    };
    let named = |(count, line, message): (usize, u64, String), key| (count, line, message.contains(key));
    assert_eq!(
        named(last(&gzip(format!("{LINE}\n").repeat(500).as_bytes())), "max_collection_size"),
        (110, 110, true)
    );
    assert_eq!(
        named(last(format!("{LINE}\n{}\n{LINE}\n", "1".repeat(201)).as_bytes()), "max_line_size"),
        (2, 2, true)
    );
    assert_eq!(named(last(format!("{:?}", [LINE; 20]).as_bytes()), "max_document_size"), (1, 1, true));
    assert_eq!(named(last(&workbook(&vec![vec![LINE.into()]; 20])), "max_document_size"), (1, 1, true));
    assert_eq!(named(last(b"[[[[1]]]]"), "max_depth"), (1, 1, true));
    assert_eq!(named(last(b"<a><a><a><a/></a></a></a>"), "max_depth"), (1, 1, true));
}

#[test]
fn nothing_is_dropped_or_replaced_in_silence() {
    let full = solution();
    assert_eq!(givens(format!("puzzle,solution\n#REF!,{full}\n{LINE},{full}\n")), ["", LINE]);
    assert_eq!(givens(format!("solution,puzzle\n#DIV/0!,{LINE}\n{full},\n")), [LINE, ""]);
    assert_eq!(
        givens(format!(
            r#"[{{"puzzle": "{LINE}"}}, {{"puzzle": null, "solution": "{full}"}}, {{"puzzle": "53"}}, {{"puzzle": []}}]"#
        )),
        [LINE, "", "", ""]
    );
    assert_refused(format!(r#"{{"grid": "{LINE}", "regions": [[[0, 0], [0, 1], [0, 2]]]}}"#), "regions");
    assert_eq!(
        read(LINE.replacen('9', "0", 1).replace('9', "."))[0].warnings,
        [WarningKind::AmbiguousFormat]
    );
}

#[test]
fn companions_in_json_are_known_by_their_content() {
    let mask: String = LINE.chars().map(|c| if c == '.' { '0' } else { '1' }).collect();
    let map = JIGSAW_MAP.replace('\n', "");
    for text in [
        format!(r#"[["{LINE}", "{}"]]"#, solution()),
        format!(r#"{{"tablero": "{LINE}", "solucion": "{}"}}"#, solution()),
    ] {
        assert_eq!(read(text).into_iter().map(|read| read.stated).collect::<Vec<_>>(), [Some(solution())]);
    }
    let found = read(format!(r#"{{"grid": "{LINE}", "fixed": "{mask}", "zones": "{map}"}}"#));
    assert_eq!((found.len(), found[0].givens.as_str(), found[0].regions.is_some()), (1, LINE, true));
}

#[test]
fn titles_and_margins_are_no_cells() {
    for title in ["difficult", "2020-01-05", "phone 5s\n960x1280: 24 JPG"] {
        assert_eq!(givens(format!("{title}\n{}", block(LINE))), [LINE], "{title}");
    }
    let rows: String = block(LINE)
        .lines()
        .map(|row| row.chars().map(|c| format!(",{c}")).collect::<String>().replace('.', "") + "\n")
        .collect();
    assert_eq!(givens(format!(",,,,,,,,,\n{rows}")), [LINE]);
    assert_eq!(givens(format!("{LINE}\n{LINE}{}\nend\n2 puzzles\n", solution())), [LINE; 2]);
}

#[test]
fn a_small_jigsaw_keeps_its_map_among_larger_puzzles() {
    let found = read(format!("{LINE}\n{LINE}\n1..4.4.2.1..4..1 AABBACCBACCBDDDD\n"));
    assert_eq!(found[2].regions.as_deref(), Some(&[0, 0, 1, 1, 0, 2, 2, 1, 0, 2, 2, 1, 3, 3, 3, 3][..]));
}

#[test]
fn titled_grids_after_an_open_bracket_read_the_same_in_any_chunks() {
    let titled = |number: u8| format!("Puzzle {number}\n{}", block(&relabelled(LINE, number % 9)));
    let options = ReadOptions { format: Some(Format::Grid), ..ReadOptions::default() };
    for closed_after in [3, 7, 20] {
        let mut grids: Vec<_> = (1..30).map(titled).collect();
        grids[closed_after] += "]\n]\n";
        let text =
            format!("\u{a0}\u{a0}[\"1\",\"9\"]],\n\u{a0}\u{a0}[\".\",\"8\",\".\",\"{}", grids.concat());
        assert_eq!(read_with(&text, &options, 256), read_with(&text, &options, 1 << 16));
    }
}

#[test]
fn no_row_of_a_large_map_is_taken_for_a_word() {
    let mut rng = Rng::new(1);
    for (size, first) in [(9, b'J'), (12, b'A'), (16, b'A'), (16, b'a'), (25, b'A')].repeat(20) {
        let mut regions = Layout::standard(size).regions().to_vec();
        (0..size).for_each(|_| regions.swap(rng.below(size * size), rng.below(size * size)));
        let rows = regions.chunks(size).map(|row| row.iter().map(|region| first + region).chain(*b"\n"));
        let text: Vec<u8> = rows.flatten().collect();
        let map = read_map(Cursor::new(text.clone()), Limits::default()).unwrap();
        assert!(map.is_ok_and(|map| map.layout.size() == size), "{}", String::from_utf8_lossy(&text));
    }
}

#[test]
fn a_small_map_of_letters_in_a_json_string_is_used() {
    for size in [4, 5, 6, 7, 8] {
        let regions: Vec<_> = (0..size * size).map(|cell| (cell / size) as u8).collect();
        let letters: String = regions.iter().map(|region| char::from(b'A' + region)).collect();
        let found =
            read(format!(r#"{{"puzzle": "12{}", "regions": "{letters}"}}"#, ".".repeat(size * size - 2)));
        assert_eq!(found[0].regions, Some(regions), "{found:?}");
    }
}
