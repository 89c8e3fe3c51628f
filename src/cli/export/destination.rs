//! Where an export goes: into one file, or into a folder that mirrors its inputs.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use sudokud_faults::CompanionKind;
use sudokud_read::companion_kind;

use crate::cli::args::ExportArgs;
use crate::cli::console;
use crate::export::{BankFormat, ExportError, ExportWriter, Extension, Ledger, OwnCopy, Route};
use crate::input::{Input, InputFile, InputSource};
use crate::outcome::Outcome;
use crate::spell::path_text;
use crate::store::{BankFile, Identity, OutputFile, Stamp};

const OUT_OF_TIME: &str = "The time ran out. Raise RUNTIME, or set it to none.";

pub struct Destination {
    path: PathBuf,
    place: OutputPlace,
    /// The inputs, their companions and the catalogue, which are never written over.
    protected: HashSet<Identity>,
}

enum OutputPlace {
    File(BankFile),
    /// With the path of each input's copy. One that is no file has none.
    Folder(Vec<Option<PathBuf>>),
}

pub struct WrittenBank {
    pub ledger: Ledger,
    /// Some file has taken its place.
    pub is_written: bool,
    /// A sentence for each reason why the bank may lack puzzles that belong in it.
    pub gaps: Vec<String>,
}

fn path_of(file: &InputFile) -> Option<&Path> {
    match &file.source {
        InputSource::Path(path) => Some(path),
        _ => (file.name == "-").then_some("/dev/stdin".as_ref()),
    }
}

impl Destination {
    pub fn open(args: &ExportArgs, inputs: &[Input], catalogue: &[Input]) -> Result<(Self, Route)> {
        let (path, name) = (args.output.clone(), path_text(&args.output));
        let files = inputs.iter().chain(catalogue).flat_map(|input| input.maps.iter().chain([&input.file]));
        let protected = files
            .filter_map(path_of)
            .filter(|it| it.is_file())
            .flat_map(Stamp::of_path)
            .map(|it| it.identity)
            .collect();
        args.changes.iter().try_for_each(|changes| protect(&protected, changes))?;
        if path.is_dir() || name.ends_with('/') {
            let copies = mirrored_paths(args, inputs)?;
            copies.iter().flatten().try_for_each(|copy| protect(&protected, copy))?;
            std::fs::create_dir_all(&path).with_context(|| format!("cannot write {name}"))?;
            return Ok((Self { path, place: OutputPlace::Folder(copies), protected }, Route::Back));
        }
        protect(&protected, &path)?;
        let is_stream = console::is_standard_stream(&path);
        let only_input = match (inputs, &args.paths[..]) {
            ([input], [named]) if !named.is_dir() => Some(Extension::of(&input.file.name)),
            _ => None,
        };
        let route = Route::to_file(only_input.as_ref(), &Extension::of(&path)).with_context(|| {
            let own = if inputs.is_empty() { "" } else { "that of the one input, or " };
            format!(
                "{name} has the extension of a format that is not written; use {own}{}",
                BankFormat::EXTENSIONS
            )
        })?;
        let file = if is_stream { BankFile::standard_output() } else { BankFile::create(&path) };
        let file = file.with_context(|| format!("cannot write {name}"))?;
        // Standard output has no name to promise a format, and no place for a map beside it.
        let route = match (route, Extension::of(&path).bank_format()) {
            (_, Some(format)) if !file.is_regular() && inputs.iter().any(|it| !it.maps.is_empty()) => {
                Route::Into(format)
            }
            (Route::Back, Some(format)) if is_stream => Route::BackIfAlike(format),
            (route, _) => route,
        };
        Ok((Self { path, place: OutputPlace::File(file), protected }, route))
    }

    pub fn replaces_nothing(&self) -> bool {
        matches!(&self.place, OutputPlace::File(file) if file.may_commit(false))
    }

    pub fn has_target_of(&self, other: &OutputFile) -> bool {
        matches!(&self.place, OutputPlace::File(file) if file.has_target_of(other))
    }

    /// A folder on the disk that the output goes to.
    pub fn spool(&self) -> PathBuf {
        match &self.place {
            OutputPlace::File(file) if file.is_regular() => {
                self.path.canonicalize().unwrap_or(self.path.clone()).with_file_name(".")
            }
            OutputPlace::File(_) => std::env::temp_dir(),
            OutputPlace::Folder(_) => self.path.clone(),
        }
    }

    /// What tells whether each input is still the file that was checked.
    pub fn stamps(inputs: &[Input]) -> Vec<Option<Stamp>> {
        inputs.iter().map(|input| input.file.source.reopen().and_then(Stamp::of_open).ok()).collect()
    }

    pub fn write(
        self,
        writer: &ExportWriter,
        outcome: &Outcome,
        stamps: &[Option<Stamp>],
    ) -> Result<WrittenBank> {
        let (sorted, files) = (writer.sorted, 0..writer.inputs.len());
        let unread = outcome.files.iter().enumerate().filter(|(file, it)| sorted.has_unread_part(*file, it));
        let mut gaps: Vec<_> = files
            .clone()
            .any(|file| sorted.ran_out_of_time(file))
            .then(|| OUT_OF_TIME.into())
            .into_iter()
            .collect();
        gaps.extend(unread.map(|(_, it)| {
            format!("{} was not read to its end. Mend it, or leave it out with --ignore.", it.input)
        }));
        let is_unchanged = |file: usize| match Self::stamps(&writer.inputs[file..=file])[0] == stamps[file] {
            true => Ok(()),
            false => {
                Err(anyhow!("{} changed while it was read; export it again", writer.inputs[file].file.name))
            }
        };
        let Self { path, place, protected } = self;
        let copies = match place {
            OutputPlace::Folder(copies) => copies,
            OutputPlace::File(file) => {
                let may_write = sorted.kept() > 0 && file.may_commit(gaps.is_empty());
                let written =
                    may_write.then(|| writer.write_bank(file.as_ref(), Extension::of(&path).is_gzip));
                files.clone().try_for_each(is_unchanged)?;
                let ledger = match written {
                    Some(Ok(ledger)) => ledger,
                    Some(Err(ExportError::Io(error))) if gaps.is_empty() => return Err(error.into()),
                    Some(Err(error)) if gaps.is_empty() => {
                        let other = if Extension::of(&path).plain == "csv" { "txt" } else { "csv" };
                        let or = if sorted.options.added.is_empty() { "" } else { "leave out --add, or " };
                        bail!("{error}; {or}give --output another extension, such as .{other}")
                    }
                    _ => writer.unwritten(files)?,
                };
                let is_written = ledger.counts.written > 0;
                if is_written {
                    let maps = writer.inputs[0].maps.iter().filter(|_| writer.gives_back(0));
                    maps.map(|map| copy_beside(map, &path, &protected))
                        .collect::<Result<Vec<_>>>()?
                        .into_iter()
                        .flatten()
                        .try_for_each(BankFile::commit)?;
                    file.commit()?;
                }
                return Ok(WrittenBank { ledger, is_written, gaps });
            }
        };
        let mut ledger = Ledger::new(&sorted.options);
        let taken: HashSet<_> = copies.iter().flatten().collect();
        for (file, copy) in copies.iter().enumerate() {
            let is_wanted = sorted.kept_in(file) > 0 && sorted.is_whole(file, &outcome.files[file]);
            let written = copy
                .as_ref()
                .filter(|_| is_wanted)
                .map(|copy| mirror(writer, file, copy, &taken, &protected, || is_unchanged(file)));
            ledger.join(match written {
                Some(Ok(own)) => own,
                failed => {
                    gaps.extend(failed.and_then(Result::err).map(|error| {
                        format!("{} was not written: {error:#}.", writer.inputs[file].file.name)
                    }));
                    let mut own = writer.unwritten(file..file + 1)?;
                    own.counts.unwritten_files.push(writer.inputs[file].file.name.clone());
                    own
                }
            })?;
        }
        Ok(WrittenBank { is_written: ledger.counts.written > 0, ledger, gaps })
    }
}

fn protect(protected: &HashSet<Identity>, output: &Path) -> Result<()> {
    if Stamp::of_path(output).is_ok_and(|stamp| protected.contains(&stamp.identity)) {
        bail!(
            "{} is one of the inputs, and will not be overwritten; give the output another place",
            path_text(output)
        );
    }
    Ok(())
}

/// A file that was named keeps its name, and one in a folder its path below that folder.
fn mirrored_paths(args: &ExportArgs, inputs: &[Input]) -> Result<Vec<Option<PathBuf>>> {
    let mut sources = HashMap::new();
    let copy_of = |input: &Input| {
        let path = match &input.file.source {
            InputSource::Path(path) => path,
            InputSource::Unreadable(_) => return Ok(None),
            _ => bail!("standard input has no name to keep in a folder; give --output a file"),
        };
        let below = args.paths.iter().find_map(|top| path.strip_prefix(top).ok().filter(|_| top != path));
        let copy = args.output.join(below.unwrap_or(path.file_name().unwrap_or_default().as_ref()));
        match sources.insert(copy.clone(), input.file.name.clone()) {
            Some(other) => bail!(
                "{other} and {} would both be {}; export them one at a time",
                input.file.name,
                path_text(&copy)
            ),
            None => Ok(Some(copy)),
        }
    };
    inputs.iter().map(copy_of).collect()
}

fn mirror(
    writer: &ExportWriter,
    file: usize,
    path: &Path,
    taken: &HashSet<&PathBuf>,
    protected: &HashSet<Identity>,
    is_unchanged: impl Fn() -> Result<()>,
) -> Result<Ledger> {
    path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
    let create = |extension: Option<&str>| {
        let own = extension.map_or(path.into(), |extension| path.with_added_extension(extension));
        if extension.is_some() && (taken.contains(&own) || protect(protected, &own).is_err()) {
            return Err(io::Error::other(format!(
                "it cannot be edited, and the name {} is taken",
                path_text(own)
            )));
        }
        BankFile::create(&own)
    };
    let OwnCopy { output, converted_to, mut ledger } = writer.write_own_copy(file, create)?;
    is_unchanged()?;
    let input = &writer.inputs[file];
    if let Some(extension) = converted_to {
        let new = path_text(path.with_added_extension(extension));
        ledger.counts.remarks.insert(format!(
            "{} cannot be edited in its own form, so its good puzzles are in {new}.",
            input.file.name
        ));
    }
    if ledger.counts.written == 0 {
        return Ok(ledger);
    }
    // A table has its maps and cages in its columns.
    for map in input.maps.iter().filter(|_| converted_to != Some("csv")) {
        let name = Path::new(&map.name).file_name().unwrap_or_default();
        let name = path_of(map).and_then(Path::file_name).unwrap_or(name);
        let own = if converted_to.is_some() {
            companion_path(map, &path.with_added_extension("xlsx"))
        } else {
            path.with_file_name(name)
        };
        protect(protected, &own)?;
        filled(map, &own)?.commit()?;
    }
    output.commit()?;
    Ok(ledger)
}

fn filled(from: &InputFile, path: &Path) -> io::Result<BankFile> {
    let file = BankFile::create(path)?;
    io::copy(&mut from.source.reopen()?, &mut file.as_ref())?;
    Ok(file)
}

/// The name that a map or a cage file has beside `bank`.
fn companion_path(map: &InputFile, bank: &Path) -> PathBuf {
    let stem = if Extension::of(bank).is_gzip { bank.with_extension("") } else { bank.into() };
    let path = stem.with_extension(companion_kind(&map.name).unwrap_or(CompanionKind::Map).word());
    if Extension::of(&map.name).plain == "txt" { path.with_added_extension("txt") } else { path }
}

/// The user has not named this file, so it replaces none. `None` if it is there already.
fn copy_beside(map: &InputFile, bank: &Path, protected: &HashSet<Identity>) -> Result<Option<BankFile>> {
    let (path, mut own) = (companion_path(map, bank), Vec::new());
    map.source.reopen()?.read_to_end(&mut own)?;
    match std::fs::read(&path) {
        Ok(found) if found == own => Ok(None),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            protect(protected, &path)?;
            Ok(Some(filled(map, &path)?))
        }
        _ => bail!(
            "it needs a copy of {} as {}, and another file has that name; move that away",
            map.name,
            path_text(&path)
        ),
    }
}
