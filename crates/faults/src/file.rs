//! Why a file, or a part of it, was not read.

use crate::fix::{CompanionKind, Fix};
use crate::spell::{Bytes, Quote};

/// A `String` is what the system or a library said.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileFault {
    #[error(
        "The file is empty, or holds no puzzle. Write one row a line, or one puzzle a line. If it is not meant to hold any, move it away or have its name ignored."
    )]
    NoPuzzle,
    #[error("This line holds no puzzle. Give it a grid as a string or an array, or remove it.")]
    NoPuzzleInLine,
    #[error(
        "This looks like the clues of a puzzle, in a spelling that is not read, so it was not checked. Write it with one row a line or as one line of cells, or remove it."
    )]
    UnreadClues,
    #[error(
        "These cells were not checked, because they stand outside a table, in a drawing or in attributes, where their order cannot be told. Give the grid as a table or as one string."
    )]
    LooseCells,
    #[error(
        "The page ends inside a tag, a comment, a table or another element, so it may have been cut short. Save it again, or close what is open."
    )]
    PageCutShort,
    #[error("The reading was stopped before this part of the file. Check it again.")]
    Stopped,
    #[error(
        "Some lines from here on could not be read ({0}), so later ones have wrong numbers. Check the file again."
    )]
    LinesLost(String),

    #[error("This is {}. {}", .0.name(), .0.way_out())]
    Foreign(ForeignFormat),
    #[error("This is binary data, not text. Save the puzzle as plain text, in UTF-8.")]
    Binary,
    #[error("This is text, not a workbook, a picture or a PDF. Leave out the format setting.")]
    OnlyText,
    #[error("This is {}, and this build has no `photo` feature.", if *.is_pdf { "a PDF" } else { "a picture" })]
    NoPictureReader { is_pdf: bool },
    #[error("The gzip data is damaged or cut short ({0}). Copy or compress the file again.")]
    DamagedGzip(String),
    #[error("The workbook or zip archive is damaged or cut short ({0}). Copy or save it again.")]
    DamagedArchive(String),
    #[error(
        "The SQLite database is damaged or cut short ({0}). Copy it again, with no program writing to it."
    )]
    DamagedDatabase(String),
    #[error(
        "The table {0:?} may hold puzzles in a form that is not read, so it was not checked. Give each puzzle one row, with its grid as one string."
    )]
    UnreadTable(Quote),

    #[error("This is a zip archive where a file was expected. Unpack it, and use the files inside.")]
    NestedArchive,
    #[error("This zip archive has no files, or only ones that are ignored. Add the puzzles to it.")]
    EmptyArchive,
    #[error(
        "The zip archive has two members of the same name, or its list of them is damaged. Pack it again, with each name once."
    )]
    RepeatedMember,
    #[error(
        "This member is encrypted, or packed in a way that is not read ({0}). Pack it as a plain zip archive."
    )]
    LockedMember(String),
    #[error("This {} has no puzzle.", .0.noun())]
    LoneCompanion(CompanionKind),
    #[error("There is more than one {} for this puzzle: {}. Keep one of them.", .kind.noun(), .names.join(" and "))]
    SeveralCompanions { kind: CompanionKind, names: Vec<String> },

    #[error(
        "This {0} is never closed. The file may be cut short: copy it again, or add the closing bracket."
    )]
    OpenBracket(char),
    #[error("This string is not closed. The file may be cut short: copy it again, or add the closing quote.")]
    OpenString,
    #[error("This {0} closes nothing that is open. Remove it, or add the bracket that is missing.")]
    StrayBracket(char),
    #[error("The XML is broken ({0}). The file may be cut short: copy or export it again.")]
    BrokenXml(String),
    #[error("This XML defines entities, which are never expanded. Write their text out in full.")]
    XmlEntities,

    #[error(
        "The file is past the limit of {0} for JSON, XML and unpacked xlsx. Save it with one puzzle a line."
    )]
    DocumentTooLarge(Bytes),
    #[error("This member unpacks to more than the limit of {0}. Use gzip for a file so large.")]
    MemberTooLarge(Bytes),
    #[error("The file is past the limit of {0}; the rest was not read. Split it.")]
    CollectionTooLarge(Bytes),
    #[error(
        "The line is past the limit of {0}; the rest of the file was not read. Put one puzzle on each line."
    )]
    LineTooLong(Bytes),
    #[error("The picture is past the limit of {0}. Scale it down.")]
    PictureTooLarge(Bytes),
    #[error("The nesting is past the limit of {0} levels. Flatten it.")]
    TooDeep(usize),
}

impl FileFault {
    pub(crate) fn fix(&self) -> Option<Fix> {
        let raise = |setting: &str| Some(Fix::RaiseLimit(setting.into()));
        match self {
            Self::NoPictureReader { .. } => Some(Fix::TypePuzzle),
            Self::LoneCompanion(kind) => Some(Fix::AddPuzzle(*kind)),
            Self::DocumentTooLarge(_) | Self::MemberTooLarge(_) => raise("max_document_size"),
            Self::CollectionTooLarge(_) => raise("max_collection_size"),
            Self::LineTooLong(_) => raise("max_line_size"),
            Self::PictureTooLarge(_) => raise("max_photo_size"),
            Self::TooDeep(_) => raise("max_depth"),
            _ => None,
        }
    }
}

/// A kind of file that is known, and not read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ForeignFormat {
    GitLfsPointer,
    Rtf,
    OpenDocumentText,
    OtherOffice,
    OldOffice,
    Parquet,
    Npy,
    TathamSave,
    EmptyZip,
    GzipInGzip,
    SevenZip,
    Rar,
    Xz,
    Zstd,
    Bzip2,
    Tar,
    Heic,
}

impl ForeignFormat {
    fn name(self) -> &'static str {
        match self {
            Self::GitLfsPointer => "a Git LFS pointer, not the file itself",
            Self::Rtf => "an RTF file",
            Self::OpenDocumentText => "an OpenDocument file, and no spreadsheet",
            Self::OtherOffice => "an Office file that is not read",
            Self::OldOffice => "an old Word file, or an Office file that is encrypted or was cut short",
            Self::Npy => "a NumPy file (npy)",
            Self::Parquet => "a Parquet file",
            Self::TathamSave => "a saved game of Simon Tatham's puzzles",
            Self::EmptyZip => "an empty zip archive",
            Self::GzipInGzip => "a gzip archive inside a gzip archive",
            Self::SevenZip => "a 7z archive",
            Self::Rar => "a RAR archive",
            Self::Xz => "an xz archive",
            Self::Zstd => "a zstd archive",
            Self::Bzip2 => "a bzip2 archive",
            Self::Tar => "a tar archive",
            Self::Heic => "a HEIC or AVIF picture, or a video",
        }
    }

    fn way_out(self) -> &'static str {
        match self {
            Self::GitLfsPointer => "Run `git lfs pull`, and use the real file.",
            Self::Rtf | Self::OpenDocumentText => "Copy the puzzle into a plain text file.",
            Self::OtherOffice | Self::OldOffice => "Save it as xlsx, docx, CSV or plain text.",
            Self::Parquet | Self::Npy => "Export the puzzles as CSV.",
            Self::TathamSave => "Copy its game id, under Game and Specific, and use that.",
            Self::EmptyZip => "Add the puzzles to it.",
            Self::Heic => "Export it as JPEG or PNG.",
            Self::GzipInGzip
            | Self::SevenZip
            | Self::Rar
            | Self::Xz
            | Self::Zstd
            | Self::Bzip2
            | Self::Tar => "Unpack it, and use the files inside.",
        }
    }
}
