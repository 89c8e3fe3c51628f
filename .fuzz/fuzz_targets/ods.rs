#![no_main]

mod common;
mod packed;

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    common::read(&packed::zip([("mimetype".into(), &b""[..]), ("content.xml".into(), content)]), None);
});
