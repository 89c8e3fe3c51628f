//! Turns the paths on a command line into jobs, each file with its map.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::naming::{Ignore, Stem, display};
use super::{Bytes, Input, MapInput};

/// The files of one folder, by stem.
#[derive(Default)]
struct Neighbours {
    maps: HashMap<Stem, Vec<OsString>>,
    puzzles: HashSet<Stem>,
}

impl Neighbours {
    /// A folder that cannot be listed has no maps to offer.
    fn of(folder: &Path, ignore: &Ignore) -> Self {
        let mut found = Self::default();
        let entries = std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder });
        for entry in entries.into_iter().flatten().flatten() {
            let name = entry.file_name();
            match Stem::of_map(&name) {
                _ if ignore.matches(&name) || entry.file_type().is_ok_and(|kind| kind.is_dir()) => {}
                Some(stem) if entry.path().is_file() => found.maps.entry(stem).or_default().push(name),
                Some(_) => {}
                None => drop(found.puzzles.insert(Stem::of_puzzle(&name))),
            }
        }
        found.maps.values_mut().for_each(|names| names.sort());
        found
    }

    fn input(&self, path: &Path) -> Input {
        let names = path.file_name().and_then(|name| self.maps.get(&Stem::of_puzzle(name)));
        let paths =
            names.into_iter().flatten().map(|name| path.with_file_name(name)).filter(|map| map != path);
        Input {
            name: display(path),
            bytes: Bytes::Path(path.into()),
            maps: paths.map(|path| MapInput { name: display(&path), bytes: Bytes::Path(path) }).collect(),
            len: path.metadata().map_or(0, |metadata| metadata.len()),
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The job for one named file; `-` is standard input.
pub fn pair(path: &Path, ignore: &Ignore) -> Input {
    if path == Path::new("-") {
        return Input {
            name: "-".into(),
            bytes: Bytes::Open(Box::new(io::stdin())),
            maps: Vec::new(),
            len: 0,
        };
    }
    Neighbours::of(folder_of(path), ignore).input(path)
}

/// The jobs for files and whole folders, in the order given and then by name.
/// `skip` picks out files in folders that are no inputs.
pub fn find_inputs(
    paths: &[PathBuf],
    ignore: &Ignore,
    max_depth: usize,
    skip: impl Fn(&Path) -> bool,
) -> Vec<Input> {
    let mut inputs = Vec::new();
    let mut folders: HashMap<PathBuf, Neighbours> = HashMap::new();
    let mut taken = HashSet::new();
    let mut add = |path: &Path, inputs: &mut Vec<Input>| {
        let neighbours =
            folders.entry(folder_of(path).into()).or_insert_with(|| Neighbours::of(folder_of(path), ignore));
        match path.file_name().and_then(Stem::of_map) {
            _ if !taken
                .insert(path.components().filter(|part| part.as_os_str() != ".").collect::<PathBuf>()) => {}
            Some(stem) if neighbours.puzzles.contains(&stem) && paths != [path] => {}
            Some(_) => {
                inputs.push(Input { bytes: Bytes::LoneMap, maps: Vec::new(), ..neighbours.input(path) })
            }
            None => inputs.push(neighbours.input(path)),
        }
    };
    let unreadable = |path: &Path, error| Input {
        name: display(path),
        bytes: Bytes::Unreadable(error),
        maps: Vec::new(),
        len: 0,
    };
    for path in paths {
        if path == Path::new("-") {
            inputs.push(pair(path, ignore));
            continue;
        } else if !path.is_dir() {
            add(path, &mut inputs);
            continue;
        }
        let walk = WalkDir::new(path).max_depth(max_depth + 1).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !ignore.matches(entry.file_name())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() && entry.depth() > max_depth => {
                    let message =
                        format!("it is past the limit of {max_depth} nested folders; raise max_depth");
                    inputs.push(unreadable(entry.path(), io::Error::other(message)));
                }
                // A broken link is reported; links to folders, pipes and devices are passed over.
                Ok(entry) if (entry.path().is_file() || !entry.path().exists()) && !skip(entry.path()) => {
                    add(entry.path(), &mut inputs)
                }
                Ok(_) => {}
                Err(error) => {
                    let at = error.path().unwrap_or(path).to_owned();
                    inputs
                        .push(unreadable(&at, std::fs::read_dir(&at).err().unwrap_or_else(|| error.into())));
                }
            }
        }
    }
    inputs
}
