//! The names that an upload may have: those that the daemon reads, and that Windows clients of the share can open.

use std::path::Path;

use axum::http::StatusCode;

use super::freshness::will_be_read;
use super::reply::ApiError;
use crate::config::Settings;

pub fn check(path: &Path, settings: &Settings) -> Result<(), ApiError> {
    let refused = |message: &str| Err(ApiError::new(StatusCode::BAD_REQUEST, message));
    if !will_be_read(path, settings) {
        return refused(
            "The server ignores files of this name, or this deep in folders. Choose another name.",
        );
    }
    match path.iter().all(|part| part.to_str().is_some_and(|part| for_windows(part) == part)) {
        true => Ok(()),
        false => refused(
            "Windows could not open this name. Use UTF-8 with none of < > : \" \\ | ? * and no control character. Do not end it in a dot or a space, and avoid names such as CON or NUL.",
        ),
    }
}

/// The name of one file or folder, changed no more than Windows needs.
pub fn for_windows(name: &str) -> String {
    let mut name = name.replace(|it: char| it.is_ascii_control() || "<>:\"\\|?*".contains(it), "_");
    if name.ends_with(['.', ' ']) {
        name.push('_');
    }
    if is_device(name.split('.').next().unwrap_or("").trim_end()) {
        name.insert(0, '_');
    }
    name
}

/// Windows keeps these names for devices, with any extension.
fn is_device(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_windows_refuses_is_changed() {
        for name in ["a.txt", "é è.txt", "console.txt", "COM10", "com.txt", "a.con", " a", "#1 & 50%.txt"] {
            assert_eq!(for_windows(name), name);
        }
        let names = ["12:30?.txt", "a.", "a ", "nul", "Com3.tar.gz", "aux .txt", "a\\b\n"];
        let changed = ["12_30_.txt", "a._", "a _", "_nul", "_Com3.tar.gz", "_aux .txt", "a_b_"];
        assert_eq!(names.map(for_windows), changed);
        assert_eq!(changed.map(for_windows), changed);
    }
}
