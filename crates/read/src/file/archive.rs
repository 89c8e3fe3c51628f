//! A zip archive. Its members are inputs, and pair with their box maps as the files of a folder do.
//!
//! Nothing is ever written to the disk, so a member's name is only text.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::source::{ReadStop, Usage};
use super::stem::{CompanionKind, Stem};
use crate::limits::{Limits, as_len, spell_size};
use crate::options::ReadOptions;

/// About the memory that listing one member takes.
const BYTES_PER_MEMBER: usize = 1000;

#[derive(Clone)]
struct ListedMember {
    index: usize,
    name: String,
}

pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    limits: Limits,
    usage: Usage,
    /// The memory that is held between two members.
    held: u64,
    /// Those still to come, last first.
    inputs: Vec<ListedMember>,
    maps: HashMap<(String, Stem), Vec<ListedMember>>,
}

pub struct Member {
    pub name: String,
    pub bytes: Result<Vec<u8>, ReadStop>,
    pub companions: Vec<PackedCompanion>,
}

pub struct PackedCompanion {
    pub kind: CompanionKind,
    pub name: String,
    pub bytes: Vec<u8>,
}

fn folder_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

impl Archive {
    pub fn open(bytes: Vec<u8>, options: &ReadOptions, usage: &Usage) -> Result<Self, ReadStop> {
        let directory_entries = memchr::memmem::find_iter(&bytes, b"PK\x01\x02").collect::<Vec<_>>();
        usage.hold(directory_entries.len() * BYTES_PER_MEMBER)?;
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(ReadStop::damaged_archive)?;
        // The library keeps one member of each name, and the others must not go unnoticed.
        if directory_entries.iter().filter(|&&at| at as u64 >= zip.central_directory_start()).count()
            > zip.len()
        {
            return Err(ReadStop::bad(
                "The zip archive has two members of the same name. Pack it again, with each name once.",
            ));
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
        members.sort_by(|one, other| other.name.cmp(&one.name));
        let map_key = |member: &ListedMember| {
            let (folder, name) = folder_and_name(&member.name);
            Some((folder.to_owned(), Stem::of_companion(name.as_ref())?))
        };
        let puzzles: HashSet<_> = members.iter().filter(|it| map_key(it).is_none()).map(puzzle_key).collect();
        let (mut inputs, mut maps) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for member in members {
            match map_key(&member).filter(|key| puzzles.contains(key)) {
                Some(key) => maps.entry(key).or_default().push(member),
                None => inputs.push(member),
            }
        }
        Ok(Self {
            zip,
            limits: options.limits,
            usage: usage.clone(),
            held: usage.supervision.held(),
            inputs,
            maps,
        })
    }

    pub fn is_done(&self) -> bool {
        self.inputs.is_empty()
    }

    pub fn next_member(&mut self) -> Option<Member> {
        let member = self.inputs.pop()?;
        self.usage.supervision.set_held(self.held);
        let mut companions = Vec::new();
        let bytes = match kind_of(&member) {
            Some(kind) => Err(ReadStop::bad(kind.has_no_puzzle())),
            None => self.unpack_companions(&member, &mut companions).and_then(|()| self.unpack(&member)),
        };
        Some(Member { name: member.name, bytes, companions })
    }

    fn unpack_companions(
        &mut self,
        puzzle: &ListedMember,
        unpacked: &mut Vec<PackedCompanion>,
    ) -> Result<(), ReadStop> {
        let all = self.maps.get(&puzzle_key(puzzle)).cloned().unwrap_or_default();
        for kind in CompanionKind::ALL {
            match all.iter().rev().filter(|it| kind_of(it) == Some(kind)).collect::<Vec<_>>()[..] {
                [] => {}
                [one] => {
                    unpacked.push(PackedCompanion { kind, name: one.name.clone(), bytes: self.unpack(one)? })
                }
                ref several => {
                    return Err(ReadStop::bad(kind.several(several.iter().map(|it| it.name.as_str()))));
                }
            }
        }
        Ok(())
    }

    fn unpack(&mut self, member: &ListedMember) -> Result<Vec<u8>, ReadStop> {
        let Self { limits, usage, .. } = self;
        if let Err(stop) = usage.add(0, limits) {
            self.inputs.clear();
            return Err(stop);
        }
        let file = self.zip.by_index(member.index).map_err(|error| match error {
            zip::result::ZipError::UnsupportedArchive(_) | zip::result::ZipError::CompressionMethodNotSupported(_) => {
                ReadStop::bad(format!("This member is encrypted, or packed in a way that is not read ({error}). Pack it as a plain zip archive."))
            }
            error => ReadStop::damaged_archive(error),
        })?;
        let most = limits.document.0.saturating_add(1).min(usage.room(limits));
        let (expected, mut file) = (file.size().min(most), file.take(most));
        let outcome = usage.read_all(&mut file, expected);
        usage.add(most - file.limit(), limits).inspect_err(|_| self.inputs.clear())?;
        let bytes = outcome.map_err(ReadStop::damaged_archive)?;
        if bytes.len() > as_len(limits.document) {
            return Err(ReadStop::bad(format!(
                "This member unpacks to more than the limit of {}. Use gzip for a file so large, or raise max_document_size.",
                spell_size(limits.document)
            )));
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

fn kind_of(member: &ListedMember) -> Option<CompanionKind> {
    CompanionKind::of(folder_and_name(&member.name).1.as_ref())
}

fn puzzle_key(member: &ListedMember) -> (String, Stem) {
    let (folder, name) = folder_and_name(&member.name);
    (folder.into(), Stem::of_puzzle(name.as_ref()))
}
