//! The names of files and folders that are not inputs. Letter case never matters.

use std::ffi::OsStr;

use sudokud_read::NameFilter;

use super::journal::is_journal;

/// What editors, browsers, sync tools and file servers leave in a folder. Each has one `*` at most.
const BUILT_IN: &[&str] = &[
    ".*",
    "~*",
    "*~",
    "#*#",
    "4913",
    "thumbs.db",
    "ehthumbs.db",
    "desktop.ini",
    "icon\r",
    "@eadir",
    "#recycle",
    "#snapshot",
    "__macosx",
    "$recycle.bin",
    "system volume information",
    "lost+found",
    "*.part",
    "*.partial",
    "*.filepart",
    "*.crdownload",
    "*.download",
    "*.opdownload",
    "*.tmp",
    "*.temp",
    "*.bak",
    "*.swp",
    "*.swx",
    "*.!sync",
    "*.!qb",
    "*:zone.identifier",
];

/// Every name of every scan is tried against them all, so this is simpler than a full glob.
fn matches_built_in(pattern: &str, name: &[u8]) -> bool {
    let Some((start, end)) = pattern.split_once('*') else {
        return name.eq_ignore_ascii_case(pattern.as_bytes());
    };
    let rest = name.strip_prefix(start.as_bytes());
    let tail = rest.and_then(|rest| rest.get(rest.len().checked_sub(end.len())?..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(end.as_bytes()))
}

/// What is said after the name of a conflict copy.
pub const CONFLICT_COPY: &str =
    "is a conflict copy, and is not read; keep the right version under the file's own name";

/// Syncthing keeps the losing side of a conflict under such a name. That would not pair with its map.
pub fn is_conflict_copy(name: &OsStr) -> bool {
    name.to_string_lossy().contains(".sync-conflict-")
}

/// The built-in patterns, and those of the `ignore` setting.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct IgnoreRules {
    patterns: Vec<String>,
    /// The same, as `fast_glob` takes them.
    globs: Vec<String>,
}

impl IgnoreRules {
    pub fn new(patterns: &[String]) -> Result<Self, String> {
        for pattern in patterns {
            fast_glob::validate(pattern).map_err(|error| format!("in `{pattern}`: {error}"))?;
        }
        // A `!` in front would make it match every other name.
        let glob = |pattern: &String| {
            let escape = if pattern.starts_with('!') { "\\" } else { "" };
            escape.to_owned() + &pattern.to_ascii_lowercase()
        };
        Ok(Self { patterns: patterns.into(), globs: patterns.iter().map(glob).collect() })
    }

    /// Those of the setting.
    pub fn patterns(&self) -> &[String] {
        &self.patterns
    }

    pub fn matches(&self, name: &OsStr) -> bool {
        BUILT_IN.iter().any(|pattern| matches_built_in(pattern, name.as_encoded_bytes()))
            || is_conflict_copy(name)
            || is_journal(name.as_encoded_bytes())
            || self
                .globs
                .iter()
                .any(|glob| fast_glob::glob_match(glob, name.as_encoded_bytes().to_ascii_lowercase()))
    }
}

impl NameFilter for IgnoreRules {
    fn matches(&self, name: &OsStr) -> bool {
        self.matches(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ignores_built_in_and_extra_patterns_in_any_case() {
        let ignore =
            IgnoreRules::new(&["*.md", "!*", "Draft?.{CSV,txt}", "v[0-9]"].map(String::from)).unwrap();
        for name in [
            ".DS_Store",
            "THUMBS.DB",
            "#p.txt#",
            "~$p.xlsx",
            "p.txt.PART",
            "a.boxmap.bak",
            "README.MD",
            "!old",
            "draft1.csv",
            "V2",
            "Icon\r",
            "a\nb~",
            ".a.",
            "#\n#",
            "a.txt:Zone.Identifier",
        ] {
            assert!(ignore.matches(name.as_ref()), "{name}");
        }
        for name in ["p.txt", "#", "#1.txt", "49130", "part", "-p.txt", "draft.csv", "vv"] {
            assert!(!ignore.matches(name.as_ref()), "{name}");
        }
        assert!(IgnoreRules::new(&["a[".into()]).is_err());
    }
}
