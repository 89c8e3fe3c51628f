//! The rule for all that destroys: a file is replaced, moved or removed only if we can tell that it is ours.
//!
//! A name that looks right is not enough. No code outside `store` renames, unlinks or truncates a file, and
//! this table has every place inside it that does.
//!
//! | What | Where | It needs |
//! | --- | --- | --- |
//! | A report, a manifest, a manual page | `output_file`, `publisher`, `outbox` | [`claim`] |
//! | A bank | `bank_file` | The user has named it, and the new one is whole |
//! | A clean copy in the outbox | `publisher`, `outbox` | Its job's report has its hash, or the new copy is the same |
//! | A folder of `nightly` | `run_folders` | Its whole name is ours, and [`claim`] holds for all that is in it |
//! | Old reports | `outbox` | [`claim`], and an inbox that is in `known_folders` |
//! | An input that is archived | `archive` | It is what was judged, no writer has it, and both folders are known |
//! | A temporary file | `temp_file`, `interrupt` | Its whole name is one that we make up |
//! | The lock, the status, the journals | `own_files`, `journal` | It is in `.sudokud/` |
//! | A link where reports go | `folder` | It is in the outbox. What it leads to is never touched |

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use super::folder::{Folder, FolderEntry};
use crate::hash::ContentHash;
use crate::results;
use crate::spell::path_text;

/// So much of a file is looked at. A line with the longest path fits.
const SAMPLE_BYTES: u64 = 32 << 10;

pub const CHANGES_HEADER: &str = "file,member,sheet,page,line,item,id,action,reason,message";

/// A kind of file that this program writes, and knows again by its content, from any release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnKind {
    TextReport,
    JsonReport,
    HtmlReport,
    JunitReport,
    SarifReport,
    Changes,
    Results,
    Manifest,
    FaultDates,
    ManualPage,
    CleanCopy,
}

/// Why a file stays as it is.
#[derive(Debug, thiserror::Error)]
#[error("{path} is there, and is no {} that sudokud wrote, so it is not replaced; move it away, or use another name", kind.noun())]
pub struct NotOurs {
    path: String,
    kind: OwnKind,
}

impl NotOurs {
    pub fn is(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

impl OwnKind {
    fn noun(self) -> &'static str {
        match self {
            Self::TextReport => "text report",
            Self::JsonReport => "JSON report",
            Self::HtmlReport => "HTML report",
            Self::JunitReport => "JUnit report",
            Self::Results => "results file",
            Self::SarifReport => "SARIF report",
            Self::Changes => "list of changes",
            Self::Manifest => "manifest",
            Self::FaultDates => "list of faults",
            Self::ManualPage => "manual page",
            Self::CleanCopy => "clean copy",
        }
    }

    fn is_kind_of(self, file: &File, len: u64) -> io::Result<bool> {
        let mut sample = vec![0; len.min(SAMPLE_BYTES) as usize];
        let offset = if self == Self::TextReport { len - sample.len() as u64 } else { 0 };
        file.read_exact_at(&mut sample, offset)?;
        // A power cut may leave zeros in a file that was never synced.
        let text = String::from_utf8_lossy(&sample).replace('\0', "");
        let packed: String = text.split_whitespace().collect();
        let starts_as = |start: &str| packed.starts_with(start) || start.starts_with(&packed);
        Ok(match self {
            _ if packed.is_empty() => len <= SAMPLE_BYTES,
            Self::TextReport => text.lines().next_back().is_some_and(ends_text_report),
            Self::JsonReport => starts_as(r#"{"version":1,"input":"#),
            Self::Manifest => starts_as(r#"{"version":1,"shard":"#),
            Self::HtmlReport => packed.contains(r#"<linkrel="icon"href="data:,"><title>Sudokureport:"#),
            Self::JunitReport => packed.contains(r#"?><testsuitesname="sudokud""#),
            Self::SarifReport => packed.contains(r#""tool":{"driver":{"name":"sudokud""#),
            Self::Changes => text.lines().next() == Some(CHANGES_HEADER),
            Self::Results => text.lines().next().is_some_and(results::is_own_header),
            Self::FaultDates => {
                packed == "{}" || packed.starts_with("{\"2") && packed.get(12..15) == Some("\":[")
            }
            // It has nothing but the user's own data. See [`is_own_copy`].
            Self::CleanCopy => false,
            Self::ManualPage => text.lines().any(|line| line.starts_with(".TH sudokud")),
        })
    }
}

/// The report of one file ends with that file's name, and that of a collection with its summary.
fn ends_text_report(line: &str) -> bool {
    line.starts_with("Input: ") || line.contains(". Checked ") && line.ends_with(" seconds.")
}

/// Fails with [`NotOurs`] unless the name is free, or has an empty file, no regular file, or a file of this kind.
pub fn claim(folder: &Folder, name: &OsStr, kind: OwnKind) -> io::Result<()> {
    match folder.entry(name)? {
        FolderEntry::File(stamp) if !kind.is_kind_of(&folder.read(name)?, stamp.len)? => {
            Err(io::Error::other(NotOurs { path: path_text(folder.path().join(name)), kind }))
        }
        _ => Ok(()),
    }
}

/// Whether a file is a clean copy as it was written, with this hash.
pub(super) fn is_own_copy(folder: &Folder, name: &OsStr, hash: ContentHash) -> bool {
    folder.read(name).and_then(ContentHash::of_bytes).is_ok_and(|found| found == hash)
}

/// Leaves anything that is not ours, and that is no error.
pub(super) fn remove(folder: &Folder, name: &OsStr, kind: OwnKind) -> io::Result<()> {
    match folder.entry(name)? {
        FolderEntry::File(_) | FolderEntry::Other if claim(folder, name, kind).is_ok() => folder.remove(name),
        _ => Ok(()),
    }
}
