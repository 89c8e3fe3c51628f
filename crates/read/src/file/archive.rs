//! A zip archive. Its members are inputs, and pair with their box maps as the files of a folder do.
//!
//! Nothing is ever written to the disk, so a member's name is only text.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use sudokud_faults::{Bytes, FileFault};
use sudokud_unpack::PackedBytes;
use zip::ZipArchive;

use super::source::{ReadStop, Usage};
use super::stem::{StemIndex, companion_kind};
use crate::limits::{Limits, as_len};
use crate::options::ReadOptions;

/// About the memory that listing one member takes.
const BYTES_PER_MEMBER: usize = 1000;

#[derive(Clone)]
struct ListedMember {
    index: usize,
    name: String,
}

pub struct Archive {
    zip: ZipArchive<PackedBytes<'static>>,
    limits: Limits,
    pub usage: Usage,
    /// The memory that is held between two members.
    held: u64,
    /// Those still to come, last first.
    inputs: Vec<ListedMember>,
    folders: HashMap<String, StemIndex<ListedMember>>,
}

pub struct Member {
    pub name: String,
    pub content: Result<MemberContent, ReadStop>,
}

pub struct MemberContent {
    pub bytes: Vec<u8>,
    pub companions: Vec<PackedFile>,
}

pub struct PackedFile {
    pub name: String,
    pub bytes: Vec<u8>,
}

fn folder_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

pub fn open_zip(file: PackedBytes) -> Result<ZipArchive<PackedBytes>, ReadStop> {
    let zip = sudokud_unpack::zip(file).map_err(ReadStop::damaged_archive)?;
    // The library passes over whatever stands before the last archive in a file.
    match zip.offset() {
        0 => Ok(zip),
        _ => Err(ReadStop::damaged_archive("it has extra bytes in front, as when two are joined")),
    }
}

impl Archive {
    pub fn open(bytes: Vec<u8>, options: &ReadOptions, usage: &Usage) -> Result<Self, ReadStop> {
        let directory_entries = memchr::memmem::find_iter(&bytes, b"PK\x01\x02").collect::<Vec<_>>();
        usage.hold(directory_entries.len() * BYTES_PER_MEMBER)?;
        let mut zip = open_zip(Box::new(Cursor::new(bytes)))?;
        // The library keeps one member of each name, and the others must not go unnoticed.
        if directory_entries.iter().filter(|&&at| at as u64 >= zip.central_directory_start()).count()
            > zip.len()
        {
            return Err(ReadStop::bad(FileFault::RepeatedMember));
        }
        let is_ignored = |name: &str| {
            let mut parts = name.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part));
            name.ends_with(['/', '\\'])
                || options.ignore.as_ref().is_some_and(|ignore| parts.any(|it| ignore.matches(it.as_ref())))
        };
        let mut members = Vec::new();
        for index in 0..zip.len() {
            usage.supervision.may_go_on().then_some(()).ok_or_else(ReadStop::by_supervisor)?;
            let name = zip
                .by_index_raw(index)
                .and_then(|member| Ok(member.name()?.into_owned()))
                .map_err(ReadStop::damaged_archive)?;
            members.extend((!is_ignored(&name)).then_some(ListedMember { index, name }));
        }
        members.sort_by(|one, other| one.name.cmp(&other.name));
        let mut folders = HashMap::<String, StemIndex<_>>::new();
        for member in &members {
            let (folder, name) = folder_and_name(&member.name);
            folders.entry(folder.into()).or_default().add(name.as_ref(), member.clone());
        }
        let is_input = |member: &ListedMember| {
            let (folder, name) = folder_and_name(&member.name);
            !folders[folder].is_paired_companion(name.as_ref())
        };
        let inputs: Vec<_> = members.into_iter().rev().filter(is_input).collect();
        if inputs.is_empty() {
            return Err(ReadStop::bad(FileFault::EmptyArchive));
        }
        let (limits, held) = (options.limits, usage.supervision.held());
        Ok(Self { zip, limits, usage: usage.clone(), held, inputs, folders })
    }

    pub fn is_done(&self) -> bool {
        self.inputs.is_empty()
    }

    pub fn next_member(&mut self) -> Option<Member> {
        let member = self.inputs.pop()?;
        self.usage.supervision.set_held(self.held);
        Some(Member { content: self.content_of(&member), name: member.name })
    }

    fn content_of(&mut self, member: &ListedMember) -> Result<MemberContent, ReadStop> {
        if let Some(kind) = companion_kind(&member.name) {
            return Err(ReadStop::bad(FileFault::LoneCompanion(kind)));
        }
        let (folder, name) = folder_and_name(&member.name);
        let listed = self.folders[folder].companions_of(name.as_ref()).to_vec();
        let unpack = |it: ListedMember| Ok(PackedFile { bytes: self.unpack(&it)?, name: it.name });
        let companions = listed.into_iter().map(unpack).collect::<Result<_, ReadStop>>()?;
        Ok(MemberContent { bytes: self.unpack(member)?, companions })
    }

    fn unpack(&mut self, member: &ListedMember) -> Result<Vec<u8>, ReadStop> {
        let Self { limits, usage, .. } = self;
        if let Err(stop) = usage.add(0, limits) {
            self.inputs.clear();
            return Err(stop);
        }
        let file = self.zip.by_index(member.index).map_err(|error| match error {
            zip::result::ZipError::UnsupportedArchive(_)
            | zip::result::ZipError::CompressionMethodNotSupported(_) => {
                ReadStop::bad(FileFault::LockedMember(error.to_string()))
            }
            error => ReadStop::damaged_archive(error),
        })?;
        let most = limits.document.0.saturating_add(1).min(usage.room(limits));
        let (expected, mut file) = (file.size().min(most), file.take(most));
        let outcome = usage.read_all(&mut file, expected);
        usage.add(most - file.limit(), limits).inspect_err(|_| self.inputs.clear())?;
        let bytes = outcome.map_err(ReadStop::damaged_archive)?;
        if bytes.len() > as_len(limits.document) {
            return Err(ReadStop::bad(FileFault::MemberTooLarge(Bytes(limits.document.0))));
        }
        Ok(bytes)
    }

    /// The usage for reading a member's bytes. They have been counted, unless they are packed again.
    pub fn usage_for(&self, bytes: &[u8]) -> Usage {
        if bytes.starts_with(b"\x1f\x8b") || bytes.starts_with(b"PK") {
            self.usage.clone()
        } else {
            self.usage.uncounted()
        }
    }
}
