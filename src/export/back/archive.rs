//! Writes a zip archive again. A member with no puzzle, and one that needs no change, is copied as it is packed.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use sudokud_read::{ReadOptions, Stem, gunzip};
use zip::ZipWriter;

use super::part::edit_part;
use crate::export::convert::convert_member;
use crate::export::error::ExportError;
use crate::export::ledger::Ledger;
use crate::export::sorted::{Sorted, SortedPart};
use crate::export::source::{ByteSource, PartWork, ZipSource};
use crate::export::verify::Expectation;

/// What a member and its companions have in common.
#[derive(PartialEq, Eq, Hash)]
struct MemberStem<'a> {
    folder: &'a str,
    stem: Stem,
}

fn stem_of(member: &str, stem: impl Fn(&std::ffi::OsStr) -> Option<Stem>) -> Option<MemberStem<'_>> {
    let (folder, name) = member.rsplit_once(['/', '\\']).unwrap_or(("", member));
    Some(MemberStem { folder, stem: stem(name.as_ref())? })
}

/// Returns the names of the members that were written anew, or `None` if the archive needs no change.
/// The ledger expects the puzzles of those members only.
pub fn edit_archive(
    source: ByteSource,
    parts: &[SortedPart],
    sorted: &Sorted,
    read: &ReadOptions,
    out: &File,
    ledger: &mut Ledger,
) -> Result<Option<HashSet<String>>, ExportError> {
    let archive = ZipSource::open(source, read)?;
    let (mut rewritten, mut dropped) = (HashMap::new(), HashSet::new());
    // One file holds all the new members in turn, since there may be thousands.
    let mut waiting = ZipWriter::new(tempfile::tempfile_in(&sorted.options.spool)?);
    let indexes: HashMap<&str, usize> = archive.names.iter().map(String::as_str).zip(0..).collect();
    for part in parts {
        let (work, name) = (PartWork { sorted, part, read }, part.member.as_deref().unwrap_or_default());
        let (mut own, held) = (Ledger::new(&sorted.options), read.supervision.held());
        if !part.has_records {
            own.counts.other_members.push(name.into());
        } else if part.kept == 0 {
            own.start(part);
            work.note_all(&mut own)?;
            dropped.insert(name);
        } else {
            let (member, mut draft) =
                (|| archive.member(name), tempfile::tempfile_in(&sorted.options.spool)?);
            let new_name = match edit_part(&member, work, None, &draft, &mut own) {
                Err(ExportError::NotEditable(_)) if !indexes.contains_key(&*format!("{name}.csv")) => {
                    own = convert_member(&member, work, &draft)?;
                    own.counts
                        .remarks
                        .insert(format!("{name} cannot be edited, so its good puzzles are in {name}.csv."));
                    Some(format!("{name}.csv"))
                }
                is_changed => is_changed?.then(|| name.to_owned()),
            };
            if let Some(new_name) = new_name {
                let options =
                    archive.zip.clone().by_index_raw(indexes[name]).map_err(io::Error::from)?.options();
                waiting.start_file(&new_name, options).map_err(io::Error::from)?;
                draft.rewind()?;
                match new_name == name && gunzip(member()?).is_packed {
                    true => io::copy(&mut draft, &mut GzEncoder::new(&mut waiting, Compression::default()))?,
                    false => io::copy(&mut draft, &mut waiting)?,
                };
                dropped.extend((new_name != name).then_some(name));
                rewritten.insert(name, NewMember { index: rewritten.len(), name: new_name });
            } else {
                own.expected = Expectation::default();
            }
        }
        read.supervision.set_held(held);
        ledger.join(own)?;
    }
    if rewritten.is_empty() && dropped.is_empty() {
        return Ok(None);
    }
    let puzzle_stem = |name| stem_of(name, |name| Some(Stem::of_puzzle(name)));
    let members = parts.iter().filter(|part| part.has_records).filter_map(|part| part.member.as_deref());
    let (gone, staying): (Vec<_>, Vec<_>) = members.partition(|name| dropped.contains(name));
    let [gone, staying] =
        [gone, staying].map(|names| names.into_iter().filter_map(puzzle_stem).collect::<HashSet<_>>());
    let is_left_alone = |name| {
        stem_of(name, Stem::of_companion).is_some_and(|it| gone.contains(&it) && !staying.contains(&it))
    };
    let write = || -> zip::result::ZipResult<()> {
        let (mut old, mut new) = (archive.zip.clone(), zip::ZipArchive::new(waiting.finish()?)?);
        let mut writer = ZipWriter::new(BufWriter::new(out));
        writer.set_raw_comment(old.comment().into())?;
        for (index, name) in archive.names.iter().enumerate() {
            match rewritten.get(name.as_str()) {
                Some(member) => writer.raw_copy_file(new.by_index_raw(member.index)?)?,
                None if dropped.contains(name.as_str()) || is_left_alone(name) => {}
                None => writer.raw_copy_file(old.by_index_raw(index)?)?,
            }
        }
        Ok(writer.finish()?.flush()?)
    };
    write().map_err(io::Error::from)?;
    Ok(Some(rewritten.into_values().map(|member| member.name).collect()))
}

struct NewMember {
    /// Among those that wait.
    index: usize,
    name: String,
}
