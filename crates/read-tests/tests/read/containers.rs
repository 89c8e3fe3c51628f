//! Sheets, web pages, trees of cells and archives.

use super::damaged::{xls, xls_record, xls_records};
use super::*;

fn beside(left: &[Vec<String>], right: &[Vec<String>]) -> Vec<Vec<String>> {
    left.iter().zip(right).map(|(left, right)| [&left[..], &right[..]].concat()).collect()
}

fn column(text: impl Fn(usize) -> String) -> Vec<Vec<String>> {
    (1..=9).map(|row| vec![text(row)]).collect()
}

#[test]
fn a_grid_on_any_sheet_is_found_among_notes() {
    let (grid, other) = (sheet_cells(LINE), relabelled(LINE, 1));
    let labelled = beside(&column(|row| format!("Row {row}")), &sheet_cells(&other));
    let summed = [beside(&grid, &column(|_| "=45".into())), vec![vec!["=45".into(); 9]]].concat();
    let noted = [
        vec![vec![]; 449],
        beside(&grid, &column(|row| if row == 2 { "check this".into() } else { String::new() })),
    ]
    .concat();
    let found = read(workbook_of(&[
        ("one", &summed),
        ("two", &labelled),
        ("three", &noted),
        ("notes", &[vec!["Hello".into(), "=3".into()]]),
    ]));
    let found: Vec<_> = found.iter().map(|it| (it.sheet.as_str(), it.line, it.givens.as_str())).collect();
    assert_eq!(found, [("one", 1, LINE), ("two", 1, &other), ("three", 450, LINE)]);
}

#[test]
fn a_sheet_has_no_cells_for_an_empty_edge() {
    let no_last_row = format!("{}.........", &solution()[..72]);
    assert_eq!(givens(workbook(&sheet_cells(&no_last_row))), [no_last_row]);
    let no_last_column: String =
        solution().char_indices().map(|(cell, digit)| if cell % 9 == 8 { '.' } else { digit }).collect();
    assert_eq!(
        givens(workbook(&beside(&column(|_| String::new()), &sheet_cells(&no_last_column)))),
        [no_last_column]
    );
}

#[test]
fn a_formula_with_no_value_is_no_blank() {
    let mut cells = sheet_cells(LINE);
    cells[0][2] = "==A1".into();
    assert_refused(workbook(&cells), "formula");
}

#[test]
fn a_spoilt_first_row_is_not_taken_for_a_title() {
    let mut cells = sheet_cells(LINE);
    cells[0][2] = "about 4".into();
    assert_refused(workbook(&cells), "\"about 4\" is not allowed");
    let mut cells = sheet_cells(LINE);
    cells.insert(1, Vec::new());
    assert!(read(workbook(&cells))[0].faults[0].fault.to_string().contains("not square"));
}

#[test]
fn a_word_among_cells_does_not_hide_its_grid() {
    let rows = format!("{:?}", cells_of(LINE, String::from)).replacen('5', "Infinity", 1);
    for cells in [rows.clone(), rows.replace("], [", ", ").replace("[[", "[").replace("]]", "]")] {
        assert_eq!(givens(format!(r#"{{"a": "{LINE}", "b": {cells}}}"#)), [LINE, ""], "{cells}");
    }
}

#[test]
fn a_sheet_s_name_may_speak_of_a_rule() {
    assert_eq!(
        read(workbook_of(&[("Killer", &sheet_cells(LINE))]))[0].warnings,
        [WarningKind::PossibleVariant]
    );
}

#[test]
fn grids_may_stand_side_by_side_or_one_cell_a_line() {
    let (other, full) = (relabelled(LINE, 1), solution());
    let pair = |right: &str| {
        block(LINE).lines().zip(block(right).lines()).map(|(a, b)| format!("{a}   {b}\n")).collect::<String>()
    };
    assert_eq!(givens(pair(&other) + "\n" + &pair(&other)), [LINE, &other, LINE, &other]);
    let wrong = relabelled(&full, 1);
    assert_eq!(read(format!("Puzzle      Solution\n{}", pair(&wrong)))[0].stated, Some(wrong));
    assert_eq!(
        read(workbook(&beside(&beside(&sheet_cells(LINE), &column(|_| String::new())), &sheet_cells(&full))))
            [0]
        .stated,
        Some(full)
    );
    assert_eq!(givens(LINE.chars().flat_map(|cell| [cell, '\n']).collect::<String>()), [LINE]);
}

#[test]
fn the_empty_rows_of_a_spreadsheet_are_no_puzzles() {
    let rows: String = cells_of(LINE, |cell| cell.to_string().replace('.', ""))
        .iter()
        .map(|row| row.join(",") + "\n")
        .collect();
    assert_eq!(givens(format!("{rows}{}{rows}", ",,,,,,,,\n".repeat(20_000))), [LINE, LINE]);
}

#[test]
fn rows_and_cells_may_be_elements() {
    let rows = |open: &str, cell: &dyn Fn(char) -> String, close: &str| {
        cells_of(LINE, cell).iter().map(|row| format!("{open}{}{close}\n", row.concat())).collect::<String>()
    };
    let digit = |cell: char| cell.to_string().replace('.', "");
    for text in [
        format!("<s><name>a</name>{}</s>", rows("<row n='1'>", &String::from, "</row>")),
        format!("<s>{}</s>", rows("<r>", &|cell| format!("<c>{}</c>", digit(cell)), "</r>")),
        format!("<s>{}</s>", rows("", &|cell| format!("<cell value='{}'/>", digit(cell)), "")),
        format!("<s>{}</s>", rows("", &String::from, "&#13;")),
        format!(
            "<!DOCTYPE html><p>1 < 2<table>{}</table>",
            rows("<tr>", &|cell| format!("<td>{}&nbsp;", digit(cell)), "")
        ),
        format!(
            "<table>{}</table>",
            rows("<tr>", &|cell| format!("<td><input value='{}'></td>", digit(cell)), "</tr>")
        ),
    ] {
        assert_eq!(givens(&text), [LINE], "{text}");
    }
}

#[test]
fn an_opendocument_sheet_spells_out_its_runs() {
    let cell = |cell| {
        if cell == '.' {
            "<t:table-cell/>".into()
        } else {
            format!("<t:table-cell o:value='{cell}'><x:p>?</x:p></t:table-cell>")
        }
    };
    let margin = "<t:table-cell t:number-columns-repeated='16000'/>";
    let rows: String = cells_of(LINE, cell)
        .iter()
        .map(|row| format!("<t:table-row>{margin}{}</t:table-row>", row.concat()))
        .collect();
    let file = |first: &str| {
        let table = format!(
            "<t:table t:name='Far'><t:table-row t:number-rows-repeated='1000000'>{first}</t:table-row>{rows}</t:table>"
        );
        zip(&[("mimetype", ""), ("content.xml", &format!("<o:spreadsheet>{table}</o:spreadsheet>"))])
    };
    let found = read(file(margin));
    assert_eq!(
        (found.len(), found[0].sheet.as_str(), found[0].line, found[0].givens.as_str()),
        (1, "Far", 1_000_001, LINE)
    );
    let options = ReadOptions {
        limits: Limits { document: ByteSize::kb(100), ..Limits::default() },
        ..ReadOptions::default()
    };
    let flooded =
        read_with(file("<t:table-cell t:number-columns-repeated='16000' o:value='1'/>"), &options, 1 << 16).0;
    assert!(flooded[0].faults[0].fault.to_string().contains("max_document_size"));
}

/// An Excel 97 workbook with one sheet, whose cells are numbers.
fn old_workbook(cells: impl Iterator<Item = ([u16; 2], f64)>) -> Vec<u8> {
    let number = |([row, column], value): ([u16; 2], f64)| {
        xls_record(
            0x203,
            &[&row.to_le_bytes()[..], &column.to_le_bytes(), &[0, 0], &value.to_le_bytes()].concat(),
        )
    };
    xls(&xls_records(&[('S', cells.flat_map(number).collect())]))
}

#[test]
fn an_old_excel_workbook_is_read_within_the_limit() {
    let cells = || {
        (0..)
            .zip(LINE.chars())
            .filter_map(|(cell, symbol)| Some(([cell / 9, cell % 9], symbol.to_digit(10)?.into())))
    };
    assert_eq!(givens(old_workbook(cells())), [LINE]);
    assert_refused(old_workbook(cells().chain([([65_535, 1_000], 1.0)])), "max_document_size");
}

#[test]
fn the_members_of_a_zip_archive_are_inputs_with_their_maps() {
    let line = || LINE.as_bytes().to_vec();
    let found = read(zip(&[
        ("d/a.txt", line()),
        ("d/a.boxmap.txt", JIGSAW_MAP.into()),
        ("a.txt.gz", gzip(&line())),
        ("bad", line()),
        ("bad.boxmap", "AB\nBB\n".into()),
        ("book.xlsx", workbook(&sheet_cells(LINE))),
        ("empty", Vec::new()),
        ("inner.zip", zip(&[("a", LINE)])),
        ("lone.boxmap", JIGSAW_MAP.into()),
    ]));
    let expected = [
        ("a.txt.gz", ""),
        ("bad", "The regions"),
        ("book.xlsx", ""),
        ("d/a.txt", ""),
        ("empty", "The file is empty"),
        ("inner.zip", "This is a zip archive"),
        ("lone.boxmap", "This box map has no puzzle"),
    ];
    assert_eq!(found.len(), expected.len());
    for (found, (member, fault)) in found.iter().zip(expected) {
        assert_eq!((found.member.as_str(), found.regions.is_some()), (member, member == "d/a.txt"));
        assert!(
            found.faults.first().map_or(found.givens == LINE && fault.is_empty(), |note| note
                .fault
                .to_string()
                .starts_with(fault)
                && !fault.is_empty()),
            "{found:?}"
        );
    }
}

#[test]
fn the_limits_cover_what_a_zip_archive_unpacks_to() {
    let text = format!("{LINE}\n").repeat(100);
    let last_fault = |members: &[(&str, Vec<u8>)], collection, document| {
        let limits =
            Limits { collection: ByteSize(collection), document: ByteSize(document), ..Limits::default() };
        let found = read_with(zip(members), &ReadOptions { limits, ..ReadOptions::default() }, 1 << 16).0;
        (found.len(), found.last().unwrap().faults[0].fault.to_string().clone())
    };
    let plain = ["a", "b", "c"].map(|name| (name, text.clone().into_bytes()));
    assert!(
        matches!(last_fault(&plain, 10_000, 10_000), (101, message) if message.contains("max_collection_size"))
    );
    assert!(
        matches!(last_fault(&plain, 100_000, 5_000), (3, message) if message.contains("max_document_size"))
    );
    let packed = ["a", "b", "c"].map(|name| (name, gzip(text.as_bytes())));
    assert!(
        matches!(last_fault(&packed, 10_000, 10_000), (..130, message) if message.contains("max_collection_size"))
    );
}

#[test]
fn two_members_of_one_name_are_not_taken_for_one() {
    let archive = zip(&[("first", LINE), ("other", "no puzzle")]);
    let places: Vec<_> = memchr::memmem::find_iter(&archive, b"other").collect();
    let mut renamed = archive.clone();
    places.into_iter().for_each(|at| renamed[at..at + 5].copy_from_slice(b"first"));
    assert_refused(renamed, "same name");
}

#[test]
fn gzip_may_have_several_members_and_padding() {
    let member = gzip(format!("{LINE}\n").as_bytes());
    assert_eq!(givens([&member[..], &member, &[0; 700]].concat()), [LINE, LINE]);
}

#[test]
fn windows_1252_keeps_its_blanks() {
    for (text, blank) in [
        (LINE.replace('.', "\u{b7}"), 0xb7),
        (LINE.replace("...", "\u{85}"), 0x85),
        (block(LINE).replace('.', "-").replace("--", "\u{96}"), 0x96),
    ] {
        let bytes: Vec<u8> = text.chars().map(|symbol| symbol as u8).collect();
        assert!(bytes.contains(&blank));
        assert_eq!(givens(bytes), [LINE], "{blank}");
    }
}

/// Puzzles with one solution, and with an empty first row, an empty last row, or an empty first column.
fn sparse_puzzles() -> [String; 3] {
    let emptied = |is_empty: &dyn Fn(usize) -> bool| -> String {
        let cell = |(cell, digit)| if is_empty(cell) || cell % 7 == 0 { '.' } else { digit };
        solution().char_indices().map(cell).collect()
    };
    [emptied(&|cell| cell < 9), emptied(&|cell| cell >= 72), emptied(&|cell| cell % 9 == 0)]
}

#[test]
fn a_grid_with_an_empty_edge_is_placed_where_it_has_one_solution() {
    let mut puzzles = sparse_puzzles().to_vec();
    puzzles.push("..............1..2.34....5.........1....3..6.2....7......4..73...8......1.2..9...".into());
    let stacked = |title: &dyn Fn(usize) -> Vec<String>| {
        let block =
            |(index, puzzle): (usize, &String)| [vec![title(index + 1)], sheet_cells(puzzle), vec![vec![]]];
        puzzles.iter().enumerate().flat_map(block).flatten().collect::<Vec<_>>()
    };
    for title in ["Puzzle ", "P ", "Q", "A-"] {
        let found = read(workbook(&stacked(&|number| vec![format!("{title}{number}")])));
        assert!(found.iter().map(|it| &it.givens).eq(&puzzles), "{title}: {found:#?}");
    }
    assert_eq!(givens(workbook(&stacked(&|_| Vec::new()))), puzzles);
}

#[test]
fn a_wide_row_of_grids_side_by_side_is_no_small_puzzle() {
    let pair = beside(&beside(&sheet_cells(LINE), &column(|_| String::new())), &sheet_cells(LINE));
    let mut rows = vec![Vec::new(); 9];
    for (row, cells) in rows.iter_mut().zip(&pair) {
        *row = [&cells[..], &[String::new()], &cells[..]].concat();
    }
    assert_eq!(givens(workbook(&rows)), [LINE; 4]);
}

#[test]
fn a_number_above_nine_rows_is_a_title() {
    assert_eq!(givens(workbook(&[vec![vec!["=1".into()]], sheet_cells(LINE)].concat())), [LINE]);
}

fn page(body: &str) -> String {
    format!("<html><body><p>{LINE}</p>{body}</body></html>")
}

#[test]
fn grids_in_a_pages_attributes_and_scripts_are_read() {
    let other = relabelled(LINE, 1);
    let rows = cells_of(&other, |symbol| symbol.to_string().replace('.', ""));
    for body in [
        format!(r#"<button onclick="load('{other}')">Hard</button>"#),
        format!(r#"<img src="/draw?p={other}">"#),
        format!("<script>var b = {rows:?};</script>"),
        format!("<script>var b = {:?};</script>", block(&other)),
    ] {
        assert_eq!(givens(page(&body)), [LINE, &other], "{body}");
    }
    let wrong = relabelled(&solution(), 1);
    let found =
        read(page(&format!(r#"<input type="hidden" name="solution" value="{wrong}"><p>{other}</p>"#)));
    assert_eq!(found.iter().map(|it| it.stated.clone()).collect::<Vec<_>>(), [Some(wrong), None]);
    assert_refused(
        format!(r#"<html><div data-puzzle="{LINE}" data-variant="killer"></div></html>"#),
        "killer",
    );
}

#[test]
fn cells_outside_a_table_are_reported() {
    let cells = cells_of(LINE, |symbol| format!(r#"<div class="cell">{symbol}</div>"#).replace('.', ""));
    let drawn = format!("<svg>{}</svg>", cells.concat().concat().replace("div", "text"));
    for body in [cells.concat().concat(), drawn] {
        let found = read(page(&body));
        assert!(
            found.len() == 2 && found[0].faults[0].fault.to_string().contains("outside a table"),
            "{found:?}"
        );
    }
    assert_refused(format!("<html>{}</html>", cells.concat().concat()), "outside a table");
}
