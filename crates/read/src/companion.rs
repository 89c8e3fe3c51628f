//! Reads the box map and the cages that lie beside a puzzle file, in a folder or in a zip archive.

use std::io::{self, Read};
use std::sync::Arc;

use sudokud_faults::{CageFault, CompanionKind, FileFault, MapFault};

use crate::batch::Batch;
use crate::driver::FileReader;
use crate::entry::EntryBody;
use crate::file::{self, FileContent, ReadStop, Usage, companion_kind};
use crate::format::Format;
use crate::formats::cage_file;
use crate::grid::map::BoxMap;
use crate::limits::Limits;
use crate::note::Note;
use crate::options::ReadOptions;
use crate::setup::{Cages, CompanionFiles, FileSetup, Purpose};
use crate::supervision::Supervision;

pub struct NamedFile {
    pub name: String,
    pub bytes: io::Result<Box<dyn Read + Send>>,
}

/// The system could not deliver a file.
#[derive(Debug)]
pub struct FileError {
    pub file: String,
    pub error: io::Error,
}

/// What a companion holds, or what is wrong with it.
type CompanionContent<T> = Result<T, Vec<Note>>;

/// A file is a box map unless it is named as a cage file.
pub fn read_companions(
    files: Vec<NamedFile>,
    limits: Limits,
    supervision: &Supervision,
) -> Result<CompanionFiles, FileError> {
    read_companions_within(files, limits, &Usage::new(supervision))
}

pub(crate) fn read_companions_within(
    files: Vec<NamedFile>,
    limits: Limits,
    usage: &Usage,
) -> Result<CompanionFiles, FileError> {
    let (cages, maps) =
        files.into_iter().partition(|it| companion_kind(&it.name) == Some(CompanionKind::Cages));
    let read_map = |bytes, name: &Arc<str>| {
        let mut map = read_map_within(bytes, limits, usage)?;
        map.iter_mut()
            .flat_map(|map| &mut map.warnings)
            .for_each(|it| it.note.companion = Some(name.clone()));
        Ok(map)
    };
    Ok(CompanionFiles {
        map: read_only_one(CompanionKind::Map, maps, read_map)?,
        cages: read_only_one(CompanionKind::Cages, cages, |bytes, _| {
            read_cages_within(bytes, limits, usage)
        })?,
    })
}

fn read_only_one<T>(
    kind: CompanionKind,
    files: Vec<NamedFile>,
    read: impl FnOnce(Box<dyn Read + Send>, &Arc<str>) -> io::Result<CompanionContent<T>>,
) -> Result<Option<CompanionContent<T>>, FileError> {
    let Some(name) = files.first().map(|file| Arc::from(file.name.as_str())) else { return Ok(None) };
    let mut content = match <[NamedFile; 1]>::try_from(files) {
        Ok([NamedFile { name: file, bytes }]) => {
            bytes.and_then(|bytes| read(bytes, &name)).map_err(|error| FileError { file, error })?
        }
        Err(files) => {
            let names = files.into_iter().map(|file| file.name).collect();
            Err(vec![Note::at_line(1, FileFault::SeveralCompanions { kind, names })])
        }
    };
    content.as_mut().err().into_iter().flatten().for_each(|note| note.companion = Some(name.clone()));
    Ok(Some(content))
}

/// Reads a box map that has a file of its own, in any of the spellings that a puzzle may have.
pub fn read_map(input: impl Read + Send + 'static, limits: Limits) -> io::Result<CompanionContent<BoxMap>> {
    read_map_within(Box::new(input), limits, &Usage::new(&Supervision::default()))
}

pub fn read_cages(input: impl Read + Send + 'static, limits: Limits) -> io::Result<CompanionContent<Cages>> {
    read_cages_within(Box::new(input), limits, &Usage::new(&Supervision::default()))
}

fn read_map_within(
    input: Box<dyn Read + Send>,
    limits: Limits,
    usage: &Usage,
) -> io::Result<CompanionContent<BoxMap>> {
    let options = ReadOptions { limits, supervision: usage.supervision.clone(), ..ReadOptions::default() };
    let setup = FileSetup { purpose: Purpose::Map, options, ..FileSetup::default() };
    let mut reader = FileReader::open(input, None, Arc::new(setup), usage);
    let refusal = |line, fault: MapFault| Err(vec![Note::at_line(line, fault)]);
    if matches!(reader.format, Some(Format::Photo | Format::Pdf)) {
        return Ok(refusal(1, MapFault::Picture));
    }
    let mut found = None;
    while !reader.is_done() && usage.supervision.may_go_on() {
        for entry in reader.next_chunk(1 << 14, Batch::default())?.parse().entries() {
            found = match entry.body {
                EntryBody::Malformed(faults) => return Ok(Err(faults.notes().into())),
                EntryBody::Puzzle(map) if found.is_none() => {
                    Some(BoxMap { layout: Arc::new(map.layout.clone()), warnings: entry.warnings.to_vec() })
                }
                _ => return Ok(refusal(entry.line, MapFault::Second)),
            };
        }
    }
    Ok(found.map_or_else(|| refusal(1, MapFault::Empty), Ok))
}

fn read_cages_within(
    input: Box<dyn Read + Send>,
    limits: Limits,
    usage: &Usage,
) -> io::Result<CompanionContent<Cages>> {
    // One grid and its sums take far less than a line may.
    let options =
        ReadOptions { limits: Limits { document: limits.line, ..limits }, ..ReadOptions::default() };
    let text = file::open(input, None, &options, usage, |_, _| ()).and_then(|content| match content {
        FileContent::Text(source, ()) => source.whole_text(0),
        _ => Err(ReadStop::bad(CageFault::NoText)),
    });
    let cages = match text {
        Ok(text) => cage_file::parse(&text),
        Err(stop) => Err(stop.into_note()?),
    };
    Ok(cages.map_err(|note| vec![note]))
}
