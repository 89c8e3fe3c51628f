//! Names in URLs, which must not leave their folder.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use hyper::StatusCode;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::reply::Refusal;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A relative path of plain names, none of them hidden.
#[derive(Clone, Debug)]
pub struct Name(pub PathBuf);

impl Name {
    pub fn folder(&self) -> &Path {
        self.0.parent().unwrap_or(Path::new(""))
    }

    pub fn file(&self) -> &OsStr {
        self.0.file_name().unwrap_or_default()
    }
}

pub fn decode(text: &str) -> Result<Name, Refusal> {
    let bytes: Vec<u8> = percent_decode_str(text).collect();
    let is_plain = |part: &[u8]| (1..=255).contains(&part.len()) && part[0] != b'.' && !part.contains(&0);
    match bytes.split(|&byte| byte == b'/').all(is_plain) {
        true => Ok(Name(OsString::from_vec(bytes).into())),
        false => Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            "Each part of a name must have 1 to 255 bytes, and must not start with a dot.",
        )),
    }
}

pub fn encode(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()
}
