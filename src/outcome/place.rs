//! The whole place of a puzzle: file, member, sheet, page, line and item.

use std::fmt;

use serde::{Deserialize, Serialize};

pub const DATABASE_EXTENSIONS: [&str; 4] = ["db", "db3", "sqlite", "sqlite3"];

/// Where in a zip archive, a workbook, a database or a PDF something is. It is empty for any other file.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Part<'a> {
    pub member: &'a str,
    pub sheet: &'a str,
    pub page: Option<u32>,
}

impl PartialEq for Part<'_> {
    /// It is asked for every row. On some CPUs, the C library takes 100 ns to compare two empty strings.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let is_same = |one: &str, other: &str| one.len() == other.len() && (one.is_empty() || one == other);
        self.page == other.page && is_same(self.member, other.member) && is_same(self.sheet, other.sheet)
    }
}

impl Part<'_> {
    /// As it follows a file's name and line: ` (a.xlsx, sheet Monday, item 3)`, or nothing.
    pub fn with_item(self, file: &str, item: Option<u64>) -> String {
        // A stored place does not have its file's format, and only a word depends on it.
        let extension =
            if self.member.is_empty() { file } else { self.member }.rsplit('.').next().unwrap_or_default();
        let is_database = DATABASE_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension));
        let names = [
            (!self.member.is_empty()).then(|| self.member.to_owned()),
            (!self.sheet.is_empty())
                .then(|| format!("{} {}", if is_database { "table" } else { "sheet" }, self.sheet)),
            self.page.map(|page| format!("page {page}")),
            item.map(|item| format!("item {item}")),
        ];
        let names: Vec<_> = names.into_iter().flatten().collect();
        if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) }
    }
}

/// Its fields are those of the JSON report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WholePlace {
    pub file: String,
    /// Its member, if the file is a zip archive.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub member: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sheet: String,
    /// Its page, if the file is a PDF or a TIFF of several. `line` is then the number of its puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// `None` if the file could not be processed at all.
    pub line: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// The puzzle's number in its file, member or sheet, from 1. `None` for what is about no one puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<u64>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub id: String,
}

impl WholePlace {
    pub fn new(file: &str, part: Part, line: u64, item: Option<u64>, id: &[u8]) -> Self {
        let id = String::from_utf8_lossy(id).into();
        let mut place = Self { file: file.into(), line: Some(line), item, id, ..Self::default() };
        place.set_part(part);
        place
    }

    pub fn part(&self) -> Part<'_> {
        Part { member: &self.member, sheet: &self.sheet, page: self.page }
    }

    pub fn set_part(&mut self, part: Part) {
        (self.member, self.sheet, self.page) = (part.member.into(), part.sheet.into(), part.page);
    }

    /// The item, where puzzles must be sharing lines.
    pub fn item_to_show(&self) -> Option<u64> {
        self.item.filter(|&item| self.line.is_some_and(|line| item > line))
    }

    /// A fault of a grid may be on a later line than the grid's first, so the items decide where both have one.
    pub fn is_same_puzzle(&self, other: &Self) -> bool {
        let is_same_item =
            self.item.zip(other.item).map_or(self.line == other.line, |(one, other)| one == other);
        is_same_item && self.file == other.file && self.part() == other.part()
    }
}

/// As `file:line:column`, which is how compilers and editors write a place, and then the rest.
impl fmt::Display for WholePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.file)?;
        self.line
            .into_iter()
            .chain(self.column.map(u64::from))
            .try_for_each(|number| write!(f, ":{number}"))?;
        f.write_str(&self.part().with_item(&self.file, self.item_to_show()))
    }
}
