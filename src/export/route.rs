//! What the names of the files say: whether a file is given back in its own form, or what it is written as.

use std::path::Path;

use sudokud_read::Format;

use crate::outcome::DATABASE_EXTENSIONS;

/// A format that puzzles from anywhere can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BankFormat {
    Lines,
    Csv,
    Tsv,
    JsonLines,
    Json,
    Yaml,
    Xml,
    Xlsx,
    Ods,
    Sqlite,
    Book,
}

impl BankFormat {
    pub const EXTENSIONS: &str = ".txt, .csv, .tsv, .json, .jsonl, .yaml, .xml, .xlsx, .ods, .db or .html";

    /// Whether a file that was read in `format` is one of these already, or can be made one sheet by sheet.
    pub fn can_take_back(self, format: Format) -> bool {
        match self {
            Self::Lines => format == Format::Lines,
            Self::Csv => format == Format::Csv,
            Self::JsonLines => format == Format::JsonLines,
            Self::Json => format == Format::Json,
            Self::Xml => format == Format::Xml,
            Self::Xlsx | Self::Ods => format.is_workbook(),
            Self::Sqlite => format == Format::Sqlite,
            Self::Tsv | Self::Yaml | Self::Book => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extension {
    /// In lower case, and without `.gz`. It is empty if the name has none.
    pub plain: String,
    pub is_gzip: bool,
}

impl Extension {
    pub fn of(name: impl AsRef<Path>) -> Self {
        let last = |name: &Path| name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (name, is_gzip) = (name.as_ref(), last(name.as_ref()) == "gz");
        Self { plain: if is_gzip { last(&name.with_extension("")) } else { last(name) }, is_gzip }
    }

    pub fn bank_format(&self) -> Option<BankFormat> {
        Some(match &*self.plain {
            "txt" | "" => BankFormat::Lines,
            "csv" => BankFormat::Csv,
            "tsv" => BankFormat::Tsv,
            "jsonl" | "ndjson" => BankFormat::JsonLines,
            "json" => BankFormat::Json,
            "yaml" | "yml" => BankFormat::Yaml,
            "xml" => BankFormat::Xml,
            "xlsx" => BankFormat::Xlsx,
            "ods" => BankFormat::Ods,
            plain if DATABASE_EXTENSIONS.contains(&plain) => BankFormat::Sqlite,
            "html" | "htm" => BankFormat::Book,
            _ => return None,
        })
    }

    pub fn is_sql(&self) -> bool {
        self.plain == "sql"
    }

    /// YAML is read as plain text, so only its name tells that its lines hang together.
    pub fn is_yaml(&self) -> bool {
        self.bank_format() == Some(BankFormat::Yaml)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// Each file is given back in its own form.
    Back,
    /// The only input is given back if it turns out to have this format, and is converted otherwise.
    BackIfAlike(BankFormat),
    Into(BankFormat),
}

impl Route {
    /// For one output file. `only_input` is `None` if several files are joined. `None` if it cannot be written.
    pub fn to_file(only_input: Option<&Extension>, output: &Extension) -> Option<Self> {
        let format = output.bank_format();
        let (Some(input), false) = (only_input, format == Some(BankFormat::Book)) else {
            return format.map(Self::Into);
        };
        if input.plain == output.plain || input.is_yaml() && output.is_yaml() {
            return Some(Self::Back);
        }
        let format = format?;
        let may_be_alike = matches!(format, BankFormat::Xlsx | BankFormat::Ods)
            || input.bank_format().is_some_and(|own| own == BankFormat::Lines || own == format);
        Some(if may_be_alike { Self::BackIfAlike(format) } else { Self::Into(format) })
    }

    pub fn gives_back(self, format: Format) -> bool {
        match self {
            Self::Back => true,
            Self::BackIfAlike(bank) => bank.can_take_back(format),
            Self::Into(_) => false,
        }
    }
}
