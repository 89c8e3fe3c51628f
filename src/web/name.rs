//! The name of a job or a file in a URL.
//!
//! It is checked before any handler sees it, so it can never lead out of its folder or to a hidden file.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use axum::extract::FromRequestParts;
use axum::http::StatusCode;
use axum::http::request::Parts;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::reply::ApiError;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A relative path of plain names, none of them hidden.
#[derive(Clone, Debug)]
pub struct UrlPath(pub PathBuf);

impl UrlPath {
    pub fn folder(&self) -> &Path {
        self.0.parent().unwrap_or(Path::new(""))
    }

    pub fn file(&self) -> &OsStr {
        self.0.file_name().unwrap_or_default()
    }
}

/// Takes the name from a path of the form `/api/ROUTE/NAME`. axum's own `Path` would refuse a name that
/// is not UTF-8, and files in the inbox may have such names.
impl<S: Sync> FromRequestParts<S> for UrlPath {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        decode(parts.uri.path().splitn(4, '/').nth(3).unwrap_or_default())
    }
}

fn decode(text: &str) -> Result<UrlPath, ApiError> {
    let bytes: Vec<u8> = percent_decode_str(text).collect();
    let is_plain = |part: &[u8]| (1..=255).contains(&part.len()) && part[0] != b'.' && !part.contains(&0);
    match bytes.split(|&byte| byte == b'/').all(is_plain) {
        true => Ok(UrlPath(OsString::from_vec(bytes).into())),
        false => Err(ApiError::new(
            StatusCode::BAD_REQUEST,
            "Each part of a name must have 1 to 255 bytes, and must not start with a dot.",
        )),
    }
}

pub fn encode(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED).to_string()
}
