#![no_main]

use sudokud_read::{Limits, read_map};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(notes) =
        read_map(std::io::Cursor::new(bytes.to_vec()), Limits::default(), &Default::default()).unwrap()
    {
        assert!(!notes.is_empty());
    }
});
