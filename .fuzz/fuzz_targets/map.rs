#![no_main]

use std::io::Cursor;

use sudokud_read::{Limits, read_cages, read_map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = || Cursor::new(bytes.to_vec());
    if let Err(notes) = read_map(input(), Limits::default()).unwrap() {
        assert!(!notes.is_empty());
    }
    if let Ok(cages) = read_cages(input(), Limits::default()).unwrap() {
        assert!(cages.rules.iter().all(|cage| !cage.cells.is_empty()));
    }
});
