//! The reports in the outbox: which ones a job has, what they are called, and how they are read back.
//!
//! A job's `report.json` is published last. If it is there, the job's other reports are complete.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;

use sudokud_read::Format;

use super::folder::Folder;
use super::ours::{self, OwnKind};
use super::temp_file::TempFile;
use crate::outcome::Status;
use crate::report::json::Report;

/// Where the reports of an archived input go when another file takes its name. The inbox ignores such a name,
/// so no folder of a user's can have its reports here.
pub const OF_ARCHIVED: &str = "~archive";
/// The longest file name, in bytes.
pub(super) const NAME_MAX: usize = 255;
/// No JSON or HTML report is larger, because each lists a limited number of problems.
const MAX_REPORT_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportKind {
    Json,
    /// The text report of a job that passed.
    Solution,
    /// The text report of a job that failed.
    Error,
    Results,
    Html,
}

impl ReportKind {
    pub const ALL: [Self; 5] = [Self::Json, Self::Solution, Self::Error, Self::Results, Self::Html];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Json => ".report.json",
            Self::Solution => ".solution.txt",
            Self::Error => ".error.txt",
            Self::Results => ".results.csv",
            Self::Html => ".report.html",
        }
    }

    pub(super) fn own_kind(self) -> OwnKind {
        match self {
            Self::Json => OwnKind::JsonReport,
            Self::Solution | Self::Error => OwnKind::TextReport,
            Self::Results => OwnKind::Results,
            Self::Html => OwnKind::HtmlReport,
        }
    }

    pub fn name_for(self, input: &OsStr) -> OsString {
        // Leaving room for the longest suffix cuts all of a job's names at the same place.
        let mut name = shortened(input, Self::Solution.suffix().len());
        name.push(self.suffix());
        name
    }

    /// The reports that a job has besides its JSON report.
    pub fn beside(report: &Report) -> Vec<Self> {
        let is_collection = report.counts.puzzles > 1;
        let mut kinds = vec![if report.status == Status::Ok { Self::Solution } else { Self::Error }];
        kinds.extend(is_collection.then_some(Self::Results));
        kinds.extend(
            (is_collection || matches!(report.format, Some(Format::Photo | Format::Pdf)))
                .then_some(Self::Html),
        );
        kinds
    }
}

/// The name of the clean copy of `input`. A report may have been edited, so its extension is not trusted.
pub fn clean_name(input: &OsStr, extension: &str) -> OsString {
    let extension: String =
        extension.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '.').take(20).collect();
    let suffix = format!(".clean.{extension}");
    let mut name = shortened(input, suffix.len());
    name.push(suffix);
    name
}

/// The clean copy that a report has, unless someone has changed it since.
pub(super) fn own_copy(folder: &Folder, input: &OsStr, report: &Report) -> Option<OsString> {
    let copy = report.stored_copy()?;
    Some(clean_name(input, &copy.extension)).filter(|name| ours::is_own_copy(folder, name, copy.hash))
}

/// A name with `room` bytes to spare. If it is too long, its end is replaced by a hash of the whole.
pub fn shortened(name: &OsStr, room: usize) -> OsString {
    let bytes = name.as_encoded_bytes();
    if bytes.len() + room <= NAME_MAX {
        return name.into();
    }
    let hash = format!("-{:016x}", xxhash_rust::xxh3::xxh3_64(bytes));
    let end = NAME_MAX - room - hash.len();
    let end = name.to_str().map_or(end, |name| name.floor_char_boundary(end));
    OsString::from_vec([&bytes[..end], hash.as_bytes()].concat())
}

/// The content of a small file. `None` if it cannot be read.
pub fn read(folder: &Folder, name: &OsStr) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1024);
    folder.read(name).ok()?.take(MAX_REPORT_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// The JSON report of `input`. `None` if it is missing or damaged.
pub fn read_report(folder: &Folder, input: &OsStr) -> Option<Report> {
    serde_json::from_slice(&read(folder, &ReportKind::Json.name_for(input))?).ok()
}

/// The name of the input that a report file is for, and the kind of that report.
#[cfg(feature = "web")]
pub fn input_of(
    report: &OsStr,
    open_folder: impl FnOnce() -> Option<Folder>,
) -> Option<(OsString, ReportKind)> {
    let (start, kind) = ReportKind::ALL
        .into_iter()
        .find_map(|kind| Some((report.as_encoded_bytes().strip_suffix(kind.suffix().as_bytes())?, kind)))?;
    let start = OsString::from_vec(start.to_vec());
    // A long name was shortened, and only the JSON report has the whole of it.
    let whole = || {
        let input = read_report(&open_folder()?, &start)?.input?;
        Some(OsString::from(input.rsplit('/').next()?)).filter(|input| kind.name_for(input) == report)
    };
    Some((if may_be_shortened(report) { whole()? } else { start }, kind))
}

/// Whether a report's name is so long that it may lack a part of its input's.
#[cfg(feature = "web")]
pub fn may_be_shortened(report: &OsStr) -> bool {
    let is_long =
        |start: &[u8]| start.len() + ReportKind::Solution.suffix().len() + char::MAX_LEN_UTF8 > NAME_MAX;
    ReportKind::ALL
        .iter()
        .any(|kind| report.as_encoded_bytes().strip_suffix(kind.suffix().as_bytes()).is_some_and(is_long))
}

/// Like [`read_report`], but `None` too if someone has removed or emptied one of the job's other reports.
pub fn read_complete_report(folder: &Folder, input: &OsStr) -> Option<Report> {
    let is_there = |name: OsString| folder.stamp(&name).is_some_and(|stamp| stamp.len > 0);
    read_report(folder, input).filter(|report| {
        let copy = report.stored_copy().map(|copy| clean_name(input, &copy.extension));
        ReportKind::beside(report).iter().map(|kind| kind.name_for(input)).chain(copy).all(is_there)
    })
}

/// The number goes in front, and names that would be too long lose the same start. So they still pair.
pub(super) fn numbered(names: &[&OsStr], number: u64) -> Vec<OsString> {
    let prefix = if number == 1 { String::new() } else { format!("{number}-") };
    let excess =
        names.iter().map(|name| (prefix.len() + name.len()).saturating_sub(NAME_MAX)).max().unwrap_or(0);
    let renamed = |name: &&OsStr| {
        let cut = name.to_str().map_or(excess.min(name.len()), |name| name.ceil_char_boundary(excess));
        OsString::from_vec([prefix.as_bytes(), &name.as_encoded_bytes()[cut..]].concat())
    };
    names.iter().map(renamed).collect()
}

/// The JSON report comes last, since the others are found by it.
fn json_last() -> impl Iterator<Item = ReportKind> {
    ReportKind::ALL.into_iter().rev()
}

pub fn remove_reports(folder: &Folder, input: &OsStr) -> io::Result<()> {
    read_report(folder, input)
        .and_then(|it| own_copy(folder, input, &it))
        .map_or(Ok(()), |it| folder.remove(&it))?;
    json_last().try_for_each(|kind| ours::remove(folder, &kind.name_for(input), kind.own_kind()))
}

/// Replaces the JSON report of `input` with a corrected one. It keeps its time, which is that of the verdict.
pub(super) fn amend_report(folder: &Folder, input: &OsStr, report: &Report) -> io::Result<()> {
    let name = ReportKind::Json.name_for(input);
    ours::claim(folder, &name, OwnKind::JsonReport)?;
    let temp = TempFile::with_content(folder, report.to_text().as_bytes())?;
    let file = folder.read(temp.name())?;
    let _ = folder.read(&name).and_then(|old| file.set_modified(old.metadata()?.modified()?));
    file.sync_data()?;
    temp.replace(folder, &name)
}

/// If the reports of `input` are those of a file in the archive, this moves them to its name in [`OF_ARCHIVED`].
pub(super) fn set_aside_if_archived(
    outbox: &Path,
    folder: &Folder,
    input: &OsStr,
    report: &Report,
) -> io::Result<()> {
    let Some(archived_as) = &report.archived_as else { return Ok(()) };
    let (Some(relative), Some(name)) =
        (folder.path().strip_prefix(outbox).ok(), Path::new(&archived_as).file_name())
    else {
        return Ok(());
    };
    let aside = Folder::make_in_outbox(outbox, &Path::new(OF_ARCHIVED).join(relative))?;
    // The archive may have been emptied since an earlier input had that name there.
    let mut names = (1..).map(|number| numbered(&[name], number).swap_remove(0));
    let name = names.find(|name| aside.stamp(&ReportKind::Json.name_for(name)).is_none()).unwrap_or_default();
    if let Some((from, copy)) = own_copy(folder, input, report).zip(report.stored_copy()) {
        let to = clean_name(&name, &copy.extension);
        if aside.stamp(&to).is_none() {
            folder.move_new(&from, &aside, &to)?;
        }
    }
    for kind in json_last() {
        let (from, to) = (kind.name_for(input), kind.name_for(&name));
        if folder.stamp(&from).is_some() && ours::claim(folder, &from, kind.own_kind()).is_ok() {
            // With no JSON report beside it, one that is there belongs to no job.
            ours::remove(&aside, &to, kind.own_kind())?;
            folder.move_new(&from, &aside, &to)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_names_share_one_cut_and_stay_apart() {
        let (one, other) = ("é".repeat(127) + "a", "é".repeat(127) + "b");
        let names = ReportKind::ALL.map(|kind| kind.name_for(one.as_ref()).into_string().unwrap());
        let start = names[0].strip_suffix(".report.json").unwrap();
        assert!(names.iter().all(|name| name.len() <= NAME_MAX && name.starts_with(start)));
        assert_ne!(ReportKind::Json.name_for(other.as_ref()), ReportKind::Json.name_for(one.as_ref()));
    }
}
