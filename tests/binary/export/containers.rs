//! Workbooks, databases, Word documents, zip archives and folders.

use std::io::{Cursor, Read};

use rusqlite::Connection;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use sudokud_read::{CellValue, ReadOptions, UnparsedFile};

use super::banks::*;
use crate::reading::zip;
use crate::support::*;

/// Each cell as `sheet!row,column=text`, with a `#` after it unless it is stored as a text.
fn cells_of(scratch: &Scratch, name: &str) -> Vec<String> {
    let file = Box::new(std::fs::File::open(scratch.path(name)).unwrap());
    let Ok(UnparsedFile::Sheets(sheets)) =
        UnparsedFile::open(file, sudokud_read::Format::Xlsx, &ReadOptions::default())
    else {
        panic!("{name}")
    };
    let cells = sheets
        .iter()
        .flat_map(|sheet| sheet.cells.iter().map(move |cell| (sheet.name.as_deref().unwrap(), cell)));
    cells
        .map(|(sheet, it)| {
            format!(
                "{sheet}!{},{}={}{}",
                it.line,
                it.column,
                it.text,
                if it.value == CellValue::Text { "" } else { "#" }
            )
        })
        .collect()
}

fn workbook(bank: &[BankEntry]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("Week 1").unwrap();
    sheet.write_row(0, 0, ["id", "puzzle", "note", "day", "done"]).unwrap();
    for (row, entry) in (1..).zip(bank) {
        sheet
            .write(row, 0, entry.id as u32)
            .unwrap()
            .write_row(row, 1, [&*entry.puzzle, "=1+1\n  two"])
            .unwrap()
            .write(row, 4, true)
            .unwrap();
        let day = ExcelDateTime::from_ymd(2026, 1, (entry.id - 100) as u8).unwrap();
        sheet.write_with_format(row, 3, &day, &Format::new().set_num_format("dd.mm.yy")).unwrap();
    }
    workbook.add_worksheet().set_name("About").unwrap().set_hidden(true).write(2, 1, "Ours").unwrap();
    let about = workbook.worksheet_from_name("About").unwrap();
    about.write_with_format(3, 1, 7, &Format::new().set_num_format("000")).unwrap();
    let answers = workbook.add_worksheet().set_name("Solutions").unwrap();
    answers.write_row(0, 0, ["id", "solution"]).unwrap();
    for (row, entry) in (1..).zip(bank.iter().rev()) {
        answers.write(row, 0, entry.id as u32).unwrap().write(row, 1, &entry.solution).unwrap();
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_keeps_every_sheet_column_and_value() {
    let (sound, scratch) = (entries(6, 1), Scratch::new());
    let mut bank = sound.clone();
    bank[0].puzzle = bank[0].puzzle.replace(['1', '2'], ".");
    bank[2].solution = with_wrong_digit(&sound[2]);
    bank[5].puzzle = with_clash(&sound[5].puzzle);
    scratch.write("a.xlsx", workbook(&bank));
    scratch.write("good.xlsx", workbook(&[&sound[1..2], &sound[3..5]].concat()));
    scratch.write("fixed.xlsx", workbook(&sound[1..]));
    assert!(
        scratch
            .run("export a.xlsx -o b.xlsx")
            .stdout
            .contains("Styles, charts, links and comments are not kept")
    );
    assert_eq!(cells_of(&scratch, "b.xlsx"), cells_of(&scratch, "good.xlsx"));
    let mut new = zip::ZipArchive::new(std::fs::File::open(scratch.path("b.xlsx")).unwrap()).unwrap();
    assert!(
        std::io::read_to_string(new.by_name("xl/workbook.xml").unwrap())
            .unwrap()
            .contains(r#"name="About" sheetId="2" state="hidden""#)
    );
    scratch.shell(&format!("{BINARY} export b.xlsx -o c.xlsx; cmp b.xlsx c.xlsx; {BINARY} export a.xlsx -o a.ods --fix; {BINARY} export a.ods -o d.xlsx"));
    // In `ods`, a padded number is kept as the text that it shows.
    assert!(
        cells_of(&scratch, "d.xlsx")
            .into_iter()
            .eq(cells_of(&scratch, "fixed.xlsx").iter().map(|it| it.replace("007#", "007")))
    );
    scratch.run("export a.xlsx -o e.xlsx --add rating");
    assert!(cells_of(&scratch, "e.xlsx").iter().filter(|cell| cell.contains(",5=")).eq(&[
        "Week 1!1,5=rating",
        "Week 1!2,5=3.3#",
        "Week 1!3,5=3.3#",
        "Week 1!4,5=3.3#"
    ]));
    let output = scratch.run("export a.xlsx -o a.csv");
    assert!(output.stdout.contains("were not carried: About."), "{}", output.stdout);
    let row = &scratch.table("a.csv")[0];
    assert_eq!(
        ["id", "note", "day", "done"].map(|it| &*row[it]),
        ["102", "'=1+1\n  two", "2026-01-02", "true"]
    );
}

#[test]
fn a_grid_on_a_sheet_is_emptied_or_repaired_in_its_cells() {
    let (lines, scratch, mut workbook) = (unique_lines(3, 1), Scratch::new(), Workbook::new());
    let sheet = workbook.add_worksheet();
    for (left, line) in [(1, &lines[0]), (12, &with_clash(&lines[1])), (23, &lines[2])] {
        for (cell, digit) in (0..).zip(line.chars()) {
            sheet.write(u32::from(1 + cell / 9), left + cell % 9, digit.to_digit(10).unwrap_or(0)).unwrap();
        }
    }
    scratch.write("a.xlsx", workbook.save_to_buffer().unwrap());
    assert_eq!(scratch.run("export a.xlsx -o b.xlsx").code, 0);
    assert_eq!(
        (scratch.run("check b.xlsx --results r.csv").code, cells_of(&scratch, "b.xlsx").len()),
        (0, 162)
    );
    assert!(scratch.table("r.csv").iter().map(|row| &row["puzzle"]).eq([&lines[0], &lines[2]]));
}

const SCHEMA: &str = "
    CREATE TABLE users (name TEXT, a, b, c, picture BLOB);
    INSERT INTO users VALUES ('Ann', 1, 2, 3, x'ff00'), ('Bob', 4, 5, 6, NULL);
    CREATE TABLE \"my \"\"bank\" (id INTEGER PRIMARY KEY, puzzle TEXT, solution TEXT, cover BLOB DEFAULT x'ff', twice AS (puzzle || ''));
    CREATE TABLE scores (puzzle INTEGER REFERENCES \"my \"\"bank\" ON DELETE CASCADE, seconds);
    CREATE TABLE saved_games (board TEXT);
    CREATE TRIGGER wipe AFTER DELETE ON \"my \"\"bank\" BEGIN DELETE FROM users; END;
    CREATE VIEW endless AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i AS puzzle FROM n;";

pub fn database(scratch: &Scratch, name: &str, bank: &[BankEntry]) -> Connection {
    let connection = Connection::open(scratch.path(name)).unwrap();
    connection.execute_batch(SCHEMA).unwrap();
    for entry in bank {
        let insert = "INSERT INTO \"my \"\"bank\" (id, puzzle, solution) VALUES (?, ?, ?)";
        connection.execute(insert, (entry.id as i64, &entry.puzzle, &entry.solution)).unwrap();
        connection.execute("INSERT INTO scores VALUES (?, 300)", [entry.id as i64]).unwrap();
    }
    connection.execute("INSERT INTO saved_games VALUES (?)", [with_clash(&bank[0].puzzle)]).unwrap();
    connection
}

fn values(scratch: &Scratch, name: &str, query: &str) -> String {
    let connection = Connection::open(scratch.path(name)).unwrap();
    connection.query_row(&format!("SELECT group_concat(it) FROM ({query})"), [], |row| row.get(0)).unwrap()
}

#[test]
fn a_database_loses_only_its_bad_rows() {
    let (mut bank, scratch) = (entries(4, 1), Scratch::new());
    let right = std::mem::replace(&mut bank[2].solution, "12345".into());
    bank[1].puzzle.truncate(80);
    database(&scratch, "a.db", &bank).pragma_update(None, "journal_mode", "wal").unwrap();
    let before = std::fs::read(scratch.path("a.db")).unwrap();
    let report = scratch.run("check a.db --json").json();
    assert_eq!(
        (&report["format"], problems(&report)),
        (
            &"sqlite".into(),
            vec!["102:malformed".into(), "103:wrong_solution".into(), "1:ignored_field".into()]
        )
    );
    assert_eq!(report["problems"][0]["sheet"], "my \"bank");
    assert!(scratch.run("check a.db").stdout.contains("a.db:103 (table my \"bank"));

    let output = scratch.run("export a.db -o b.sqlite --fix --add band");
    assert_eq!(output.code, 0, "{}{}", output.stdout, output.stderr);
    let query = |query: &str| values(&scratch, "b.sqlite", query);
    assert_eq!(
        query("SELECT id || band || hex(cover) AS it FROM \"my \"\"bank\""),
        "101hardFF,103hardFF,104hardFF"
    );
    assert_eq!(query("SELECT solution AS it FROM \"my \"\"bank\" WHERE id = 103"), right);
    for other in [
        "name || hex(picture) AS it FROM users",
        "puzzle AS it FROM scores",
        "board AS it FROM saved_games",
        "name AS it FROM sqlite_schema",
        "journal_mode AS it FROM pragma_journal_mode",
        "integrity_check AS it FROM pragma_integrity_check",
    ] {
        assert_eq!(query(&format!("SELECT {other}")), values(&scratch, "a.db", &format!("SELECT {other}")));
    }
    let output = scratch.run("export a.db -o a.csv");
    assert!(
        output.stdout.contains("Not carried: cover (2 puzzles).")
            && output.stdout.contains("not carried: users, scores, saved_games."),
        "{}",
        output.stdout
    );
    assert!(std::fs::read(scratch.path("a.db")).unwrap() == before);
}

#[test]
fn rows_with_no_rowid_are_numbered_and_found_by_their_keys() {
    let (lines, scratch) = (unique_lines(3, 1), Scratch::new());
    for (name, schema) in [
        ("a.db", "(day TEXT PRIMARY KEY, grid TEXT) WITHOUT ROWID"),
        ("b.db", "(day INTEGER PRIMARY KEY, grid TEXT)"),
    ] {
        let rows = format!("(-1, '{}'), (0, '{}'), (5, '{}')", lines[0], with_clash(&lines[1]), lines[2]);
        Connection::open(scratch.path(name))
            .unwrap()
            .execute_batch(&format!("CREATE TABLE t {schema}; INSERT INTO t VALUES {rows}"))
            .unwrap();
        assert_eq!(problems(&scratch.run(&format!("check {name} --json")).json()), ["2:invalid"]);
        scratch.run(&format!("export {name} -o new.db"));
        assert_eq!(values(&scratch, "new.db", "SELECT day AS it FROM t"), "-1,5");
    }
}

#[test]
fn a_database_that_is_not_whole_or_not_understood_does_not_pass() {
    let scratch = Scratch::with(&[("c/x.txt", CLASSIC)]);
    let open = database(&scratch, "c/a.db", &entries(2, 1));
    open.execute_batch("PRAGMA journal_mode = wal; INSERT INTO \"my \"\"bank\" (puzzle) VALUES ('12')")
        .unwrap();
    let report = scratch.run("check c --json").json();
    assert!(
        report["files"].as_array().unwrap().len() == 2
            && report["problems"][0]["message"].as_str().unwrap().contains("live journal")
    );
    open.execute_batch("CREATE TABLE cells (id, row, col, value); INSERT INTO cells VALUES (1, 0, 0, 5)")
        .unwrap();
    drop(open);
    assert!(scratch.run("check c/a.db").stdout.contains("The table \"cells\" may hold puzzles"));
    let mut bytes = std::fs::read(scratch.path("c/a.db")).unwrap();
    bytes.truncate(bytes.len() / 2);
    for (name, bytes, words) in [
        ("cut.db", &bytes[..], "damaged or cut short"),
        ("a.npy", b"\x93NUMPY\x01\0", "NumPy"),
        ("a.parquet", b"PAR1\x15\x04", "Parquet"),
    ] {
        scratch.write(name, bytes);
        let output = scratch.run(&format!("check {name}"));
        assert!(output.code == 1 && output.stdout.contains(words), "{}", output.stdout);
    }
}

fn word_document(body: &str, has_picture: bool) -> Vec<u8> {
    let document = format!("<w:document xmlns:w=\"w\"><w:body>{body}</w:body></w:document>");
    zip(&[("[Content_Types].xml", "<Types/>"), ("word/document.xml", &document), ("word/media/1.png", "")]
        [..2 + usize::from(has_picture)])
}

#[test]
fn a_word_document_is_read_by_its_tables_and_its_text() {
    let (lines, scratch) = (unique_lines(4, 1), Scratch::new());
    let paragraph = |text: &str| {
        format!("<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>")
    };
    let row = |cells: Vec<String>| {
        format!(
            "<w:tr>{}</w:tr>",
            cells.iter().map(|it| format!("<w:tc>{}</w:tc>", paragraph(it))).collect::<String>()
        )
    };
    let cells =
        |at: usize| lines[0][9 * at..9 * at + 9].chars().map(|it| it.to_string().replace('.', "")).collect();
    let body = [
        paragraph("Puzzle 1 &amp; more"),
        format!("<w:tbl>{}</w:tbl>", (0..9).map(|at| row(cells(at))).collect::<String>()),
        paragraph("Puzzle 2"),
        (0..9).map(|at| paragraph(&with_clash(&lines[1])[9 * at..9 * at + 9])).collect(),
        format!(
            "<w:p/><w:p><w:r><w:t>{}</w:t></w:r><w:del><w:r><w:delText>7</w:delText></w:r></w:del><w:r><w:t>{}</w:t></w:r></w:p>",
            &lines[2][..40],
            &lines[2][40..]
        ),
        format!(
            "<w:tbl>{}{}</w:tbl>",
            row(vec!["puzzle".into(), "author".into()]),
            row(vec![lines[3].clone(), "Ann".into()])
        ),
    ];
    scratch.write("a.docx", word_document(&body.concat(), true));
    let report = scratch.run("check a.docx --json").json();
    assert_eq!(
        [&report["format"], &report["counts"]["unique"], &report["counts"]["puzzles"]],
        [&serde_json::json!("docx"), &3.into(), &4.into()]
    );
    assert_eq!(problems(&report), ["1:ignored_field", "12:invalid"]);
    assert!(scratch.run("export a.docx -o b.docx").code == 2 && !scratch.has("b.docx"));
    assert!(scratch.run("export a.docx -o out/").stdout.contains("good puzzles are in out/a.docx.csv"));
    let rows = scratch.table("out/a.docx.csv");
    assert!(
        rows.iter().map(|row| &row["puzzle"]).eq([&lines[0], &lines[2], &lines[3]])
            && rows[2]["author"] == "Ann"
    );
}

#[test]
fn a_zip_archive_keeps_its_other_members_and_a_folder_is_mirrored() {
    let lines = unique_lines(3, 1);
    let (table, clean) = (
        format!("id,puzzle\n1,{}\n2,{}\n", with_clash(&lines[0]), lines[1]),
        format!("id,puzzle\n2,{}\n", lines[1]),
    );
    let others = [(".hidden", "x"), ("README.md", "Our bank.\n"), ("logo.bin", "\0\0\0\0")];
    let kept = [("x/j.boxmap", JIGSAW_MAP), ("x/j.txt", JIGSAW), ("x/y/z.txt", &lines[2])];
    let files =
        [&others[..], &[("a.csv", &table), ("b.boxmap", JIGSAW_MAP), ("b.txt", BROKEN)], &kept].concat();
    let scratch = Scratch::new();
    scratch.write("a.zip", zip(&files));
    let output = scratch.run("export a.zip -o b.zip");
    assert!(
        output.stdout.starts_with("Wrote 3 of 5 puzzles")
            && output.stdout.contains("no puzzle read in them: README.md, logo.bin."),
        "{}",
        output.stdout
    );
    let mut archive =
        zip::ZipArchive::new(Cursor::new(std::fs::read(scratch.path("b.zip")).unwrap())).unwrap();
    let wanted = [&others[..], &[("a.csv", &clean)], &kept].concat();
    assert_eq!(archive.len(), wanted.len());
    for (index, (name, text)) in wanted.iter().enumerate() {
        let (mut member, mut found) = (archive.by_index(index).unwrap(), String::new());
        member.read_to_string(&mut found).unwrap();
        assert_eq!((&*member.name().unwrap(), &*found), (*name, *text));
    }
    scratch.shell(&format!("{BINARY} export b.zip -o c.zip; cmp b.zip c.zip"));

    files
        .iter()
        .filter(|(name, _)| *name != "logo.bin")
        .for_each(|(name, text)| scratch.write(format!("in/{name}"), text));
    let output = scratch.run("export in -o out/");
    assert!(
        output.stdout.contains("No copy was written of: in/README.md, in/b.txt."),
        "{}{}",
        output.stdout,
        output.stderr
    );
    assert_eq!(scratch.list("out"), ["a.csv", "x/j.boxmap", "x/j.txt", "x/y/z.txt"]);
    assert!(scratch.read("out/a.csv") == clean && scratch.run("check out").code == 0);
    for line in ["in -o in/", "in/x -o in/x", "in/a.csv out/a.csv -o other/", "- -o other/"] {
        assert_eq!(scratch.run(&format!("export {line}")).code, 2, "{line}");
    }
    scratch.write("in/a.csv", b"\x1f\x8b\x08\0\0\0\0\0");
    assert!(scratch.run("export in -o out/").code == 1 && scratch.read("out/a.csv") == clean);
}

#[test]
fn an_answer_in_another_table_pairs_by_the_puzzle_that_it_names() {
    let bank = entries(3, 1);
    for column in ["puzzle_id", "puzzle REFERENCES puzzles"] {
        let scratch = Scratch::new();
        let connection = Connection::open(scratch.path("a.db")).unwrap();
        connection.execute_batch(&format!("CREATE TABLE puzzles (id INTEGER PRIMARY KEY, puzzle); CREATE TABLE solutions (id INTEGER PRIMARY KEY, {column}, solution)")).unwrap();
        for (id, entry) in (1..).zip(&bank) {
            connection.execute("INSERT INTO puzzles VALUES (?, ?)", (id, &entry.puzzle)).unwrap();
        }
        for id in [1, 3, 2] {
            connection
                .execute("INSERT INTO solutions VALUES (NULL, ?, ?)", (id as i64, &bank[id - 1].solution))
                .unwrap();
        }
        assert_eq!(scratch.run("check a.db --strict").code, 0, "{column}");
        scratch.run("export a.db -o b.db --limit 2");
        assert_eq!(values(&scratch, "b.db", "SELECT id AS it FROM solutions"), "1,3");
    }
}
