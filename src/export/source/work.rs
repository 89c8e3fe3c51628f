//! What every step needs to write one file, or one member of a zip archive.

use std::borrow::Cow;
use std::io::{self, Read};

use sudokud_read::{Format, ReadOptions, UnparsedFile};

use crate::export::error::go_on;
use crate::export::fields::TreeFormat;
use crate::export::ledger::{Applied, Ledger};
use crate::export::options::ExportOptions;
use crate::export::record::LoggedRecord;
use crate::export::sorted::{Sorted, SortedPart};

/// Gives the stored bytes, each time from their start.
pub type ByteSource<'a> = &'a dyn Fn() -> io::Result<Box<dyn Read + Send>>;

#[derive(Clone, Copy)]
pub struct PartWork<'a> {
    pub sorted: &'a Sorted,
    pub part: &'a SortedPart,
    pub read: &'a ReadOptions,
}

impl<'a> PartWork<'a> {
    pub fn options(self) -> &'a ExportOptions {
        &self.sorted.options
    }

    pub fn records(self) -> impl Iterator<Item = io::Result<LoggedRecord>> + 'a {
        let records = self.sorted.records(self.part).enumerate();
        records.map(
            |(count, record)| {
                if count % 256 == 0 { go_on(&self.read.supervision).and(record) } else { record }
            },
        )
    }

    pub fn open(self, source: ByteSource) -> io::Result<UnparsedFile> {
        match self.part.format {
            None | Some(Format::Photo | Format::Pdf) => Ok(UnparsedFile::Other),
            Some(format) => UnparsedFile::open(source()?, format, self.read),
        }
    }

    /// `None` if its records are lines.
    pub fn tree_format(self) -> Option<TreeFormat> {
        match self.part.format? {
            Format::Json => Some(TreeFormat::Json),
            Format::Xml => Some(TreeFormat::Xml),
            Format::Lines | Format::Csv | Format::Grid => {
                self.part.extension().is_yaml().then_some(TreeFormat::Yaml)
            }
            _ => None,
        }
    }

    /// For a part in which no record is edited.
    pub fn note_all(self, ledger: &mut Ledger) -> io::Result<()> {
        self.records().try_for_each(|record| ledger.note(self.part, &record?, &Applied::default()))
    }
}

/// Bytes as a text of the same length, with a `?` for each that is not UTF-8.
pub fn same_length_text(bytes: &[u8]) -> Cow<'_, str> {
    let mended = || {
        bytes
            .utf8_chunks()
            .flat_map(|it| it.valid().chars().chain(it.invalid().iter().map(|_| '?')))
            .collect()
    };
    str::from_utf8(bytes).map_or_else(|_| mended(), Cow::Borrowed)
}
