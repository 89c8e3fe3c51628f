//! A file that was cut short or damaged is refused, and does not pass with the puzzles that are left.

use super::*;

fn is_refused(found: &[Read]) -> bool {
    found.iter().any(|read| !read.faults.is_empty())
}

fn members_of(archive: &[u8]) -> Vec<(String, String)> {
    let mut archive = ::zip::ZipArchive::new(Cursor::new(archive)).unwrap();
    let count = archive.len();
    let member = |index| {
        let member = archive.by_index(index).unwrap();
        (member.name().unwrap().into_owned(), std::io::read_to_string(member).unwrap())
    };
    (0..count).map(member).collect()
}

#[test]
fn a_part_of_an_office_file_that_ends_after_any_tag_is_refused() {
    let row = format!("<t:table-row><t:table-cell><x:p>{LINE}</x:p></t:table-cell></t:table-row>");
    let ods = format!("<o:spreadsheet>{}</o:spreadsheet>", format!("<t:table>{row}</t:table>").repeat(2));
    let docx = format!("<w:body>{}</w:body>", format!("<w:p><w:t>{LINE}</w:t></w:p>").repeat(2));
    let cells = [vec![LINE.to_string()]];
    for (file, part) in [
        (zip(&[("mimetype", ""), ("content.xml", &ods)]), "content.xml"),
        (zip(&[("word/document.xml", &docx)]), "word/document.xml"),
        (workbook_of(&[("a", &cells), ("b", &cells)]), "xl/1.xml"),
    ] {
        assert_eq!(givens(&file), [LINE; 2], "{part}");
        let members = members_of(&file);
        let whole = &members.iter().find(|(name, _)| name == part).unwrap().1;
        for (end, _) in whole.match_indices('<') {
            let cut =
                members.iter().map(|(name, text)| (&**name, if name == part { &text[..end] } else { text }));
            assert_refused(zip(&cut.collect::<Vec<_>>()), "cut short");
        }
    }
}

#[test]
fn two_sheets_of_one_name_are_not_taken_for_one() {
    assert_refused(workbook_of(&[("a", &sheet_cells(LINE)), ("a", &sheet_cells(&solution()))]), "same name");
}

#[test]
fn two_archives_in_one_file_are_not_taken_for_the_last() {
    assert_refused([zip(&[("a", "no puzzle")]), zip(&[("b", LINE)])].concat(), "joined");
    assert_refused(workbook(&sheet_cells(LINE)).repeat(2), "joined");
}

pub fn xls_record(kind: u16, body: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes(), &(body.len() as u16).to_le_bytes(), body].concat()
}

/// Each sheet is its name and the records of its cells. The only shared text is `LINE`.
pub fn xls_records(sheets: &[(char, Vec<u8>)]) -> Vec<u8> {
    let part = |kind: u8, records: &[u8]| {
        let start = xls_record(0x809, &[[0, 6, kind, 0], [0; 4], [0; 4], [0; 4]].concat());
        [&start, records, &xls_record(0x0a, &[])].concat()
    };
    let globals = |mut offset: usize| {
        let mut records = Vec::new();
        for (name, cells) in sheets {
            let listed = [&(offset as u32).to_le_bytes()[..], &[0, 0, 1, 0, *name as u8]].concat();
            records.extend(xls_record(0x85, &listed));
            offset += part(0x10, cells).len();
        }
        records.extend(xls_record(0xfc, &[&[1, 0, 0, 0, 1, 0, 0, 0, 81, 0, 0], LINE.as_bytes()].concat()));
        part(5, &records)
    };
    let mut records = globals(globals(0).len());
    records.extend(sheets.iter().flat_map(|(_, cells)| part(0x10, cells)));
    records
}

pub fn xls(records: &[u8]) -> Vec<u8> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_stream("Workbook").unwrap().write_all(records).unwrap();
    file.into_inner().into_inner()
}

#[test]
fn an_old_excel_workbook_with_a_hole_or_no_end_loses_no_puzzle() {
    let cell = |row: u8, text: u8| xls_record(0xfd, &[row, 0, 0, 0, 0, 0, text, 0, 0, 0]);
    let sheet = |name| (name, (0..4).flat_map(|row| cell(row, 0)).collect());
    let records = xls_records(&[sheet('a'), sheet('b')]);
    assert_eq!(givens(xls(&[&records[..], &[0; 99]].concat())), [LINE; 8]);
    for at in 0..records.len() {
        let mut holed = records.clone();
        holed.iter_mut().skip(at).take(32).for_each(|byte| *byte = 0);
        for found in [&holed, &records[..at]].map(|records| read(xls(records))) {
            assert!(is_refused(&found) || found.len() == 8, "{at}: {found:?}");
        }
    }
    assert_refused(xls(&xls_records(&[sheet('a'), sheet('a')])), "same name");
    assert_refused(xls(&xls_records(&[sheet('a'), ('b', cell(0, 1))])), "no sense");
    let backward_run = xls_record(0xbd, &[0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 2, 0]);
    assert_refused(xls(&xls_records(&[sheet('a'), ('b', backward_run)])), "no sense");
}

#[test]
fn a_page_that_ends_inside_something_is_refused() {
    let rows = cells_of(LINE, |cell| format!("<td>{}</td>", cell.to_string().replace('.', "")));
    let table: String = rows.iter().map(|row| format!("<tr>{}</tr>", row.concat())).collect();
    let start = format!("<html><body><p>{LINE}</p>");
    let whole = format!("<table>{table}</table>");
    for end in 1..whole.len() {
        assert!(is_refused(&read(format!("{start}{}", &whole[..end]))), "{end}");
    }
    for open in ["<!-- ", "<style>", "<a href='", "<svg>"] {
        assert!(is_refused(&read(format!("{start}{open}<p>{LINE}</p></body></html>"))), "{open}");
    }
    for open in ["<pre>.3.", "<ul><li>.3.", "<h2>Puz", "<div>"] {
        assert!(is_refused(&read(format!("{start}{open}"))), "{open}");
        assert_eq!(givens(format!("{start}{}</body>", open.replace(".3.", ""))), [LINE], "{open}");
    }
    for rest in [format!("<table>{table}</body>"), format!("<svg/><p>{LINE}")] {
        assert_eq!(givens(format!("{start}{rest}")), [LINE; 2], "{rest}");
    }
}

#[test]
fn a_list_that_ends_in_the_first_cells_of_a_puzzle_is_refused() {
    for line in [LINE[2..].to_string(), LINE[2..].replace('.', "0")] {
        for end in 2..line.len() {
            assert!(is_refused(&read(format!("{LINE}\n{LINE}\n{}", &line[..end]))), "{}", &line[..end]);
        }
    }
    let sheet = |last: &[&str]| {
        workbook(&[&[LINE], &[LINE], last].map(|row| row.iter().map(|&it| it.into()).collect()))
    };
    assert!(is_refused(&read(sheet(&[".3.."]))));
    assert_eq!(givens(sheet(&["", "=2"])), [LINE; 2]);
    for footer in ["2", "0.52"] {
        assert_eq!(givens(format!("{LINE}\n{LINE}\n{footer}\n")), [LINE; 2]);
    }
}

#[test]
fn grids_and_numbered_lists_that_end_in_a_few_cells_are_refused() {
    let rows = |delimiter: &str, blank: &str| -> String {
        let cells = cells_of(LINE, |cell| cell.to_string().replace('.', blank));
        cells.iter().map(|row| row.join(delimiter) + "\n").collect()
    };
    for (whole, cut) in [
        (format!("Puzzle 1\n{}\nPuzzle 2\n", rows("", ".")), ".3"),
        (format!("Puzzle 1,,,,,,,,\n{}Puzzle 2,,,,,,,,\n", rows(",", "")), ",3,,,,"),
        (format!("1. {LINE}\n"), "2. .3.."),
    ] {
        assert!(is_refused(&read(format!("{whole}{cut}"))), "{whole}{cut}");
        for footer in ["", "12", "0.52", "1,000,000", "31.12.2024"] {
            assert_eq!(givens(format!("{whole}\n{footer}")), [LINE], "{whole}{footer}");
        }
    }
    let found = read("id,puzzle,level\n1,8...2..6.");
    assert!(found.iter().all(|read| !read.faults.is_empty()), "{found:?}");
}
