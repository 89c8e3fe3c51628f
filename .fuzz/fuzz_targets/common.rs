use std::io::Cursor;

use sudokud_read::{Batch, EntryBody, Format, ReadOptions, Reader};

/// Reads everything, and checks that each entry is a sound puzzle or says why not.
pub fn read(bytes: &[u8], format: Option<Format>) {
    let mut reader =
        Reader::open(Cursor::new(bytes.to_vec()), &ReadOptions { format, ..ReadOptions::default() });
    while !reader.is_done() {
        for entry in reader.next_chunk(256, Batch::default()).unwrap().parse().entries() {
            match entry.body {
                EntryBody::Malformed(notes) => assert!(!notes.is_empty()),
                EntryBody::Picture(bytes) => assert!(!bytes.is_empty()),
                EntryBody::Puzzle(stored) => {
                    assert_eq!(stored.givens.len(), stored.size * stored.size);
                    assert!(stored.givens.iter().all(|&digit| usize::from(digit) <= stored.size));
                    assert!(stored.stated.is_none_or(|stated| stated.len() == stored.givens.len()));
                    assert!(stored.layout.is_none_or(|layout| layout.size() == stored.size));
                    (0..stored.givens.len()).for_each(|cell| drop(stored.typed(cell)));
                }
            }
        }
    }
}
