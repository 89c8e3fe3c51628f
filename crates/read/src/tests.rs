//! Every spelling reads back the same, every trap is named, and no bytes panic.

mod spellings;
mod traps;

use std::io::{Cursor, Write};

use sudokud_core::sample::Rng;

use super::*;
use bytesize::ByteSize;
use sudokud_core::grid::{self, Layout};

const JIGSAW_MAP: &str =
    "AAAABBBCC\nAAABBBBCC\nADDDBBCCC\nADDEEEECF\nDDDEEFFCF\nGDEEEFFFF\nGGGHHHFII\nGGHHHHIII\nGGGHHIIII\n";

/// An entry in a form that is easy to compare.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Read {
    line: u64,
    id: String,
    /// Empty if it is malformed.
    givens: String,
    stated: Option<String>,
    regions: Option<Vec<u8>>,
    faults: Vec<Note>,
    warnings: Vec<WarningKind>,
}

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions, chunk: usize) -> (Vec<Read>, Vec<WarningKind>) {
    let mut reader = Reader::open(Cursor::new(bytes.as_ref().to_vec()), options);
    let (mut all, mut file_warnings) = (Vec::new(), Vec::new());
    while !reader.is_done() {
        let batch = reader.next_chunk(chunk, Batch::default()).unwrap().parse();
        file_warnings.extend(batch.file_warnings.iter().map(|warning| warning.kind));
        for entry in batch.entries() {
            let warnings = entry.warnings.iter().map(|warning| warning.kind).collect();
            let read = Read {
                line: entry.line,
                id: String::from_utf8(entry.id.into()).unwrap(),
                warnings,
                ..Read::default()
            };
            all.push(match entry.body {
                EntryBody::Picture(_) => panic!("no test here makes a picture"),
                EntryBody::Malformed(faults) => Read { faults: faults.to_vec(), ..read },
                EntryBody::Puzzle(stored) => Read {
                    givens: grid::to_line(stored.givens),
                    stated: stored.stated.map(grid::to_line),
                    regions: stored.layout.map(|layout| layout.regions().to_vec()),
                    ..read
                },
            });
        }
    }
    (all, file_warnings)
}

fn read(bytes: impl AsRef<[u8]>) -> Vec<Read> {
    read_with(bytes, &ReadOptions::default(), 1 << 16).0
}

fn givens(bytes: impl AsRef<[u8]>) -> Vec<String> {
    read(bytes).into_iter().map(|read| read.givens).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, ::zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A one-sheet workbook. A value that starts with `=` is stored as a number.
fn workbook(rows: &[Vec<String>]) -> Vec<u8> {
    let cell = |row: usize, column: usize, value: &str| {
        let place = format!("{}{}", char::from(b'A' + column as u8), row + 1);
        match value.strip_prefix('=') {
            _ if value.is_empty() => String::new(),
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
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r1" Type="{relations}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    zip(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        (
            "xl/workbook.xml",
            &format!(
                r#"<workbook xmlns:r="{relations}"><sheets><sheet name="S" sheetId="1" r:id="r1"/></sheets></workbook>"#
            ),
        ),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/worksheets/sheet1.xml",
            &format!(
                "<worksheet><sheetData>{}</sheetData></worksheet>",
                rows.iter().enumerate().map(row).collect::<String>()
            ),
        ),
    ])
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
