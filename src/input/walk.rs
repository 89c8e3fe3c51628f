//! Turns the paths on a command line into inputs, each with its box maps.
//!
//! A file or folder that cannot be read still becomes an input, so that it is reported.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sudokud_read::{Stem, StemIndex};
use walkdir::{DirEntry, WalkDir};

use super::file::{Input, InputFile, InputSource};
use super::ignore::{CONFLICT_COPY, IgnoreRules, is_conflict_copy};
use super::journal::{LIVE_JOURNAL, has_live_journal};
use crate::spell::{path_text, printable};

/// The maps and puzzle files of one folder, by stem.
struct FolderListing(StemIndex<OsString>);

impl FolderListing {
    /// A folder that cannot be listed counts as empty.
    fn of(folder: &Path, ignore: &IgnoreRules) -> Self {
        let entries = std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        let is_file = |entry: &std::fs::DirEntry| match Stem::of_companion(&entry.file_name()) {
            Some(_) => entry.path().is_file(),
            None => !entry.file_type().is_ok_and(|kind| kind.is_dir()),
        };
        let files = entries.into_iter().flatten().flatten().filter(is_file);
        let mut names: Vec<_> =
            files.map(|entry| entry.file_name()).filter(|name| !ignore.matches(name)).collect();
        names.sort();
        let mut index = StemIndex::default();
        names.iter().for_each(|name| index.add(name, name.clone()));
        Self(index)
    }

    fn input(&self, path: &Path) -> Input {
        let names = self.0.companions_of(path.file_name().unwrap_or_default());
        let maps = names.iter().map(|name| path.with_file_name(name)).filter(|map| map != path);
        Input {
            maps: maps.map(|map| named_file(&map)).collect(),
            len: path.metadata().map_or(0, |metadata| metadata.len()),
            ..named_file(path).into()
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

fn is_unfinished_database(path: &Path) -> bool {
    // SQLite keeps the journal beside the file that a link leads to.
    let path = if path.is_symlink() { path.canonicalize().unwrap_or_default() } else { path.into() };
    let open = |journal: &OsStr| {
        Some(journal).filter(|it| Path::new(it).is_file()).and_then(|it| File::open(it).ok())
    };
    has_live_journal(path.as_os_str(), open)
}

/// The file at a path. `-` is standard input.
pub fn named_file(path: &Path) -> InputFile {
    match is_standard_input(path) {
        true => InputFile { name: "-".into(), source: InputSource::Open(Box::new(io::stdin())) },
        false if is_unfinished_database(path) => InputFile {
            name: path_text(path),
            source: InputSource::Unreadable(io::Error::other(LIVE_JOURNAL)),
        },
        false => InputFile { name: path_text(path), source: InputSource::Path(path.into()) },
    }
}

/// The file at a path, with the maps beside it.
pub fn with_its_maps(path: &Path, ignore: &IgnoreRules) -> Input {
    match is_standard_input(path) {
        true => named_file(path).into(),
        false => FolderListing::of(folder_of(path), ignore).input(path),
    }
}

/// The inputs for files and whole folders, in the order given and then by name. Files in folders for
/// which `skip` is true are left out.
pub fn find_inputs(
    paths: &[PathBuf],
    ignore: &IgnoreRules,
    max_depth: usize,
    skip: impl Fn(&Path) -> bool,
) -> Vec<Input> {
    let mut finder =
        InputFinder { paths, ignore, listings: HashMap::new(), seen: HashSet::new(), inputs: Vec::new() };
    for path in paths {
        if is_standard_input(path) {
            finder.inputs.push(named_file(path).into());
        } else if path.is_dir() {
            finder.add_folder(path, max_depth, &skip);
        } else {
            finder.add_file(path);
        }
    }
    finder.inputs
}

struct InputFinder<'a> {
    paths: &'a [PathBuf],
    ignore: &'a IgnoreRules,
    listings: HashMap<PathBuf, FolderListing>,
    /// A file that is named twice is checked once.
    seen: HashSet<PathBuf>,
    inputs: Vec<Input>,
}

impl InputFinder<'_> {
    fn add_file(&mut self, path: &Path) {
        if !self.seen.insert(path.components().filter(|part| part.as_os_str() != ".").collect()) {
            return;
        }
        let folder = folder_of(path);
        let listing =
            self.listings.entry(folder.into()).or_insert_with(|| FolderListing::of(folder, self.ignore));
        match path.file_name().and_then(Stem::of_companion) {
            None => self.inputs.push(listing.input(path)),
            // A map is read with its puzzle, unless it is all that was asked for.
            Some(_)
                if listing.0.is_paired_companion(path.file_name().unwrap_or_default())
                    && self.paths != [path] => {}
            Some(_) => self.inputs.push(Input { is_lone_map: true, maps: Vec::new(), ..listing.input(path) }),
        }
    }

    fn add_folder(&mut self, folder: &Path, max_depth: usize, skip: impl Fn(&Path) -> bool) {
        let ignore = self.ignore;
        let walk = WalkDir::new(folder).max_depth(max_depth + 1).sort_by_file_name().into_iter();
        let is_wanted = |entry: &DirEntry| {
            if is_conflict_copy(entry.file_name()) {
                tracing::warn!("{} {CONFLICT_COPY}", printable(&path_text(entry.path())));
            }
            entry.depth() == 0 || !ignore.matches(entry.file_name())
        };
        for entry in walk.filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() && entry.depth() > max_depth => {
                    let message =
                        format!("it is past the limit of {max_depth} nested folders; raise max_depth");
                    self.add_unreadable(entry.path(), io::Error::other(message));
                }
                Ok(entry) if entry.depth() > 0 && entry.file_type().is_symlink() && entry.path().is_dir() => {
                    self.add_link_to_folder(entry.path());
                }
                // A broken link is reported. Pipes and devices are passed over.
                Ok(entry) if (entry.path().is_file() || !entry.path().exists()) && !skip(entry.path()) => {
                    self.add_file(entry.path());
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(folder).to_owned();
                    // The system's own error reads better than the one that wraps it.
                    self.add_unreadable(
                        &path,
                        std::fs::read_dir(&path).err().unwrap_or_else(|| error.into()),
                    );
                }
            }
        }
    }

    /// It may lead anywhere, so it is not followed. The puzzles behind it must not be skipped without a word.
    fn add_link_to_folder(&mut self, link: &Path) {
        let mut checked = self.paths.iter().flat_map(|path| path.canonicalize());
        if !link.canonicalize().is_ok_and(|target| checked.any(|path| target.starts_with(path))) {
            let message = "it is a link to a folder, which is not followed; name that folder too, or leave the link out with --ignore";
            self.add_unreadable(link, io::Error::other(message));
        }
    }

    fn add_unreadable(&mut self, path: &Path, error: io::Error) {
        self.inputs.push(InputFile { name: path_text(path), source: InputSource::Unreadable(error) }.into());
    }
}
