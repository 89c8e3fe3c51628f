//! Every spelling reads back the same, every trap is named, and no bytes panic.

mod apps;
mod containers;
mod corpus;
mod damaged;
mod planted;
mod remainder;
mod roles;
mod runs;
mod short_cut;
mod small_grids;
mod spellings;
mod traps;
mod variants;
mod words;

use std::io::{Cursor, Write};

use sudokud_samples::Rng;

use bytesize::ByteSize;
use sudokud_core::grid::{self, Layout};
use sudokud_read::*;

const JIGSAW_MAP: &str =
    "AAAABBBCC\nAAABBBBCC\nADDDBBCCC\nADDEEEECF\nDDDEEFFCF\nGDEEEFFFF\nGGGHHHFII\nGGHHHHIII\nGGGHHIIII\n";

/// An entry in a form that is easy to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Read {
    line: u64,
    item: u64,
    ranges: Vec<InputRange>,
    id: String,
    member: String,
    sheet: String,
    /// Empty if it is malformed.
    givens: String,
    stated: Option<String>,
    regions: Option<Vec<u8>>,
    /// Its own extra rules, as text.
    rules: String,
    faults: Vec<Note>,
    warnings: Vec<WarningKind>,
}

fn entries_of(batch: Batch) -> Vec<Read> {
    let entries = batch.entries().enumerate().map(|(index, entry)| {
        let read = Read {
            line: entry.line,
            item: batch.item(index),
            ranges: batch.ranges(index),
            id: String::from_utf8(entry.id.into()).unwrap(),
            member: batch.member.as_deref().unwrap_or("").into(),
            sheet: batch.sheet(index).into(),
            warnings: entry.warnings.iter().map(|warning| warning.kind).collect(),
            ..Read::default()
        };
        match entry.body {
            EntryBody::OutOfTime => panic!("no test here makes a picture"),
            EntryBody::Malformed(faults) => Read { faults: faults.notes().into(), ..read },
            EntryBody::Puzzle(stored) => Read {
                givens: grid::to_line(stored.givens),
                stated: stored.stated.map(grid::to_line),
                regions: stored.own_regions().map(|layout| layout.regions().to_vec()),
                rules: stored.layout.rule_text(),
                ..read
            },
        }
    });
    entries.collect()
}

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions, chunk: usize) -> (Vec<Read>, Vec<WarningKind>) {
    let mut reader = Reader::open(Cursor::new(bytes.as_ref().to_vec()), options);
    let (mut all, mut file_warnings) = (Vec::new(), Vec::new());
    while !reader.is_done() {
        let batch = reader.next_chunk(chunk, Batch::default()).unwrap().parse();
        file_warnings.extend(batch.file_warnings.iter().map(|warning| warning.kind));
        all.extend(entries_of(batch));
    }
    (all, file_warnings)
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Read> {
    read_with(bytes, &ReadOptions::default(), 1 << 16).0
}

fn givens(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read(bytes).into_iter().map(|read| read.givens).collect()
}

fn rules(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read(bytes)
        .into_iter()
        .map(|read| if read.faults.is_empty() { read.rules } else { "refused".into() })
        .collect()
}

const LINE: &str = "56...3...2.8..5..3.......4.....9..5.3.5.1.7.4.4..2.....3.......8..7..9.2...6...75";

fn block(line: &str) -> String {
    line.as_bytes().chunks(9).map(|row| format!("{}\n", str::from_utf8(row).unwrap())).collect()
}

fn solution() -> String {
    let givens = grid::from_line(LINE).unwrap();
    grid::to_line(
        &sudokud_samples::reference::solutions(
            grid::PuzzleRef { givens: &givens, layout: Layout::standard(9) },
            1,
        )[0],
    )
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let found = read(bytes);
    assert!(
        found.len() == 1 && found[0].faults.iter().any(|note| note.fault.to_string().contains(words)),
        "{found:#?}"
    );
}

/// The same puzzle with its digits moved on by `step`, which makes another sound one.
fn relabelled(grid: &str, step: u8) -> String {
    grid.bytes()
        .map(|byte| char::from(if byte == b'.' { byte } else { b'1' + (byte - b'1' + step) % 9 }))
        .collect()
}

/// The rows of a grid, with a text for each cell.
fn cells_of(grid: &str, spell: impl Fn(char) -> String) -> Vec<Vec<String>> {
    grid.as_bytes()
        .chunks(grid.len().isqrt())
        .map(|row| row.iter().map(|&byte| spell(byte.into())).collect())
        .collect()
}

/// The cells of a grid as `workbook` takes them.
fn sheet_cells(grid: &str) -> Vec<Vec<String>> {
    cells_of(grid, |symbol| if symbol == '.' { String::new() } else { format!("={symbol}") })
}

/// The rows that `workbook` takes, as a spreadsheet saves them in a CSV file.
fn csv_of(rows: &[Vec<String>], width: usize) -> String {
    let line = |row: &Vec<String>| {
        let field = |at: usize| row.get(at).map_or("", |cell| cell.trim_start_matches('='));
        (0..width).map(field).collect::<Vec<_>>().join(",") + "\n"
    };
    rows.iter().map(line).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut archive = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, ::zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn workbook(rows: &[Vec<String>]) -> Vec<u8> {
    workbook_of(&[("S", rows)])
}

/// A value that starts with `=` is stored as a number, and one with `==` as a formula with no value.
fn workbook_of(sheets: &[(&str, &[Vec<String>])]) -> Vec<u8> {
    let cell = |row: usize, column: usize, value: &str| {
        let first = if column < 26 { "" } else { "A" };
        let place = format!("{first}{}{}", char::from(b'A' + column as u8 % 26), row + 1);
        match value.strip_prefix('=') {
            _ if value.is_empty() => String::new(),
            Some(formula) if formula.starts_with('=') => format!(r#"<c r="{place}"><f>{formula}</f></c>"#),
            Some(number) => format!(r#"<c r="{place}"><v>{number}</v></c>"#),
            None => format!(r#"<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>"#),
        }
    };
    let row = |(row, values): (usize, &Vec<String>)| {
        let cells: String =
            values.iter().enumerate().map(|(column, value)| cell(row, column, value)).collect();
        format!(r#"<row r="{}">{cells}</row>"#, row + 1)
    };
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id: usize, kind, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{relations}/{kind}" Target="{target}"/>"#)
    };
    let names: Vec<_> = (0..sheets.len()).map(|index| format!("xl/{index}.xml")).collect();
    let (mut listed, mut links, mut members) = (String::new(), String::new(), Vec::new());
    for (index, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" r:id="r{index}"/>"#);
        links += &link(index, "worksheet", &names[index][3..]);
        let rows: String = rows.iter().enumerate().map(row).collect();
        members
            .push((names[index].as_str(), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
    }
    members.extend([
        (
            "_rels/.rels",
            format!("<Relationships>{}</Relationships>", link(0, "officeDocument", "xl/workbook.xml")),
        ),
        (
            "xl/workbook.xml",
            format!(r#"<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>"#),
        ),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>")),
    ]);
    zip(&members)
}

/// Every entry must be a puzzle, or say why it is not.
fn assert_reads_without_panic(bytes: Vec<u8>) {
    let entries = read(&bytes);
    assert!(entries.iter().all(|entry| entry.givens.is_empty() != entry.faults.is_empty()), "{bytes:?}");
    assert!(read_map(Cursor::new(bytes), Limits::default()).is_ok());
}

#[test]
fn arbitrary_bytes_never_panic() {
    let mut rng = Rng::new(1);
    for _ in 0..1500 {
        assert_reads_without_panic((0..rng.below(300)).map(|_| rng.word() as u8).collect());
    }
}

#[test]
fn arbitrary_text_never_panics() {
    let symbols: Vec<char> = "-0123456789abcx .,;|+[]{}\":#<>/=\t\r\n…—é".chars().collect();
    let mut rng = Rng::new(2);
    for _ in 0..1500 {
        let text: String = (0..rng.below(201)).map(|_| symbols[rng.below(symbols.len())]).collect();
        assert_reads_without_panic(text.into_bytes());
    }
}
