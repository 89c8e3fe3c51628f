#![no_main]

mod common;
mod packed;

// A zero byte ends a member, and a member's first line is its name.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let members = bytes.split(|&byte| byte == 0).map(|member| {
        let (name, content) = member.split_at(member.iter().position(|&byte| byte == b'\n').unwrap_or(0));
        (String::from_utf8_lossy(name).into(), content)
    });
    common::read(&packed::zip(members), None);
});
