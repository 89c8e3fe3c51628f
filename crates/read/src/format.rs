//! The formats that a report can name, and that the `format` setting can ask for.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How a file was read. It is stored and shown by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Format {
    Lines,
    Csv,
    Grid,
    Json,
    JsonLines,
    Xml,
    Html,
    Xlsx,
    Ods,
    Xls,
    Docx,
    Sqlite,
    Zip,
    Photo,
    Pdf,
}

impl Format {
    const NAMES: [(&str, Self); 15] = [
        ("lines", Self::Lines),
        ("csv", Self::Csv),
        ("grid", Self::Grid),
        ("json", Self::Json),
        ("jsonl", Self::JsonLines),
        ("xml", Self::Xml),
        ("html", Self::Html),
        ("xlsx", Self::Xlsx),
        ("ods", Self::Ods),
        ("xls", Self::Xls),
        ("docx", Self::Docx),
        ("sqlite", Self::Sqlite),
        ("zip", Self::Zip),
        ("photo", Self::Photo),
        ("pdf", Self::Pdf),
    ];

    pub fn is_text(self) -> bool {
        matches!(
            self,
            Self::Lines | Self::Csv | Self::Grid | Self::Json | Self::JsonLines | Self::Xml | Self::Html
        )
    }

    pub fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Ods | Self::Xls)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES.iter().find(|(_, format)| format == self).map_or("", |(name, _)| name))
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|&(_, format)| format).ok_or_else(|| {
            "use auto, lines, csv, grid, json, jsonl, xml, html, xlsx, ods, xls, docx, sqlite, zip, photo or pdf".into()
        })
    }
}

impl From<Format> for String {
    fn from(format: Format) -> Self {
        format.to_string()
    }
}

impl TryFrom<String> for Format {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}
