//! What every fuzz target checks.

use std::io::Cursor;

use sudokud_read::{Batch, EntryBody, Format, Limits, ReadOptions, Reader};

/// Reads everything in small chunks and in large ones, which must give the same.
pub fn read(bytes: &[u8], format: Option<Format>) {
    let entries = read_in_chunks(bytes, format, 256);
    assert!(!entries.is_empty());
    assert_eq!(entries, read_in_chunks(bytes, format, 1 << 16));
}

/// Checks that each entry is a sound puzzle or says why not.
fn read_in_chunks(bytes: &[u8], format: Option<Format>, chunk: usize) -> Vec<String> {
    // A few bytes of a workbook can fill the default limit, which takes too long here.
    let limits = Limits { document: "1 MiB".parse().unwrap(), ..Limits::default() };
    let mut reader =
        Reader::open(Cursor::new(bytes.to_vec()), &ReadOptions { format, limits, ..ReadOptions::default() });
    let mut entries = Vec::new();
    while !reader.is_done() {
        for entry in reader.next_chunk(chunk, Batch::default()).unwrap().parse().entries() {
            let content = match entry.body {
                EntryBody::Malformed(faults) => format!("{:?}", faults.notes()[0]),
                EntryBody::OutOfTime => "a page".into(),
                EntryBody::Puzzle(stored) => {
                    assert_eq!(stored.givens.len(), stored.size * stored.size);
                    assert!(stored.givens.iter().all(|&digit| usize::from(digit) <= stored.size));
                    assert!(stored.stated.is_none_or(|stated| stated.len() == stored.givens.len()));
                    assert!(stored.layout.size() == stored.size);
                    let typed: String = (0..stored.givens.len()).map(|cell| stored.typed(cell)).collect();
                    format!("{typed} {:?}", stored.stated)
                }
            };
            entries.push(format!(
                "{} {:?} {content} {:?}",
                entry.line,
                str::from_utf8(entry.id).unwrap(),
                entry.warnings
            ));
        }
    }
    entries
}
