//! One job's reports, in memory or under temporary names, waiting to be published.
//!
//! Dropping them removes those that are not published yet.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::PathBuf;

use super::folder::Folder;
use super::outbox::ReportKind;
use super::temp_file::{TempFile, TempKind};
use super::write_behind::WriteBehind;
use crate::hash::ContentHash;
use crate::pipeline::DraftSpace;
use crate::report::json::StoredCopy;
use crate::results::ResultsOutput;

/// A results file that is larger than this is synced by its own job. In the publisher, that would hold
/// up the reports of other jobs.
const LARGE_RESULTS: u64 = 1 << 20;
/// A report of up to so many bytes waits in memory.
const SHORT_REPORT: usize = 2 << 10;

#[derive(Debug)]
pub struct StagedReports {
    pub(super) outbox: PathBuf,
    /// The input's folder, relative to the inbox. The reports go in the same one below the outbox.
    relative_folder: PathBuf,
    pub(super) input: OsString,
    pub(super) files: Vec<StagedFile>,
    /// The publisher writes these. A folder takes one new name at a time, so workers would wait for each other.
    unwritten: Vec<ShortReport>,
    pub clean: Option<StagedCopy>,
}

/// An empty file for a clean copy, in the folder of its job's reports.
pub struct CopyDraft {
    temp: TempFile,
    file: File,
}

#[derive(Debug)]
pub struct StagedCopy {
    pub(super) temp: TempFile,
    pub stored: StoredCopy,
}

impl AsRef<File> for CopyDraft {
    fn as_ref(&self) -> &File {
        &self.file
    }
}

impl CopyDraft {
    pub fn stage(mut self, extension: String) -> io::Result<StagedCopy> {
        self.file.rewind()?;
        Ok(StagedCopy {
            stored: StoredCopy { extension, hash: ContentHash::of_bytes(&self.file)? },
            temp: self.temp,
        })
    }
}

#[derive(Debug)]
pub(super) struct StagedFile {
    pub kind: ReportKind,
    pub temp: TempFile,
}

#[derive(Debug)]
struct ShortReport {
    kind: ReportKind,
    text: String,
}

impl StagedReports {
    pub fn new(outbox: PathBuf, relative_folder: PathBuf, input: OsString) -> Self {
        Self { outbox, relative_folder, input, files: Vec::new(), unwritten: Vec::new(), clean: None }
    }

    pub(super) fn open_folder(&self) -> io::Result<Folder> {
        Folder::open(&self.outbox, &self.relative_folder)
    }

    fn make_folder(&self) -> io::Result<Folder> {
        Folder::make_in_outbox(&self.outbox, &self.relative_folder)
    }

    pub fn draft_copy(&self) -> io::Result<CopyDraft> {
        TempFile::create(&self.make_folder()?, TempKind::General).map(|(temp, file)| CopyDraft { temp, file })
    }

    pub fn add(&mut self, kind: ReportKind, text: String) -> io::Result<()> {
        let is_long = text.len() > SHORT_REPORT;
        self.unwritten.push(ShortReport { kind, text });
        if is_long { self.write_all().map(drop) } else { Ok(()) }
    }

    /// Returns the folder that they are in.
    pub(super) fn write_all(&mut self) -> io::Result<Folder> {
        let folder = self.make_folder()?;
        for ShortReport { kind, text } in self.unwritten.drain(..) {
            self.files.push(StagedFile { kind, temp: TempFile::with_content(&folder, text.as_bytes())? });
        }
        Ok(folder)
    }
}

/// Stages a results file. It is made at the first write, so that a lone puzzle never has one.
pub struct StagedResults {
    reports: StagedReports,
    file: Option<WriteBehind>,
}

impl StagedResults {
    pub fn new(reports: StagedReports) -> Self {
        Self { reports, file: None }
    }

    pub fn is_large(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.written() > LARGE_RESULTS)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.as_ref().map_or(Ok(()), WriteBehind::sync_data)
    }

    /// The staged reports, which now include the results file.
    pub fn into_reports(self) -> StagedReports {
        self.reports
    }
}

impl ResultsOutput for StagedResults {
    fn keep_room(&mut self, len: usize) -> io::Result<Option<DraftSpace>> {
        self.file.as_mut().map(|file| file.keep_room(len)).transpose()
    }
}

impl Write for StagedResults {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = match &mut self.file {
            Some(file) => file,
            None => {
                let (temp, file) = TempFile::create(&self.reports.make_folder()?, TempKind::General)?;
                self.reports.files.push(StagedFile { kind: ReportKind::Results, temp });
                self.file.insert(file.into())
            }
        };
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
