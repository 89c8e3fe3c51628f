//! Unpacks what the JavaScript library lz-string writes with `compressToBase64`.
//!
//! A short text can unpack to gigabytes, and the crates for this format cannot be given a limit.

use std::ops::Range;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// The codes below this one announce a new character of 8 or 16 bits, or the end.
const FIRST_PHRASE: usize = 3;

/// `None` if it is damaged, or has more than `limit` characters.
pub fn unpack(packed: &[u8], limit: usize) -> Option<String> {
    let sextets: Option<Vec<usize>> = packed.iter().map(|&symbol| memchr::memchr(symbol, BASE64)).collect();
    let mut bits = sextets?.into_iter().flat_map(|sextet| (0..6).rev().map(move |place| sextet >> place & 1));
    let mut read = |count: u32| (0..count).try_fold(0, |value, place| Some(value | bits.next()? << place));
    // Every phrase has been written before, so it is kept as a range of the output.
    let (mut text, mut phrases) = (Vec::<u16>::new(), Vec::<Range<usize>>::new());
    let mut previous: Option<Range<usize>> = None;
    while text.len() <= limit {
        let start = text.len();
        let highest_code = FIRST_PHRASE + phrases.len() - usize::from(previous.is_none());
        match read(highest_code.ilog2() + 1)? {
            wide @ (0 | 1) => {
                text.push(read(8 << wide)? as u16);
                phrases.push(start..start + 1);
            }
            2 => return Some(String::from_utf16_lossy(&text)),
            // It names the phrase that this very step makes.
            code if code == FIRST_PHRASE + phrases.len() => {
                text.extend_from_within(previous.clone()?);
                text.push(text[start]);
            }
            code => text.extend_from_within(phrases.get(code - FIRST_PHRASE)?.clone()),
        }
        phrases.extend(previous.replace(start..text.len()).map(|phrase| phrase.start..phrase.end + 1));
    }
    None
}
