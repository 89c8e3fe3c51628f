//! Joins shards into the outcome that a single run would have had.
//!
//! It takes a row from each shard in turn, which restores the input order, and sends the rows through the
//! same tally as a single run. Shards that do not belong together are refused before any row is read.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::error::ResultsError;
use super::reader::ResultsReader;
use super::shard::{MANIFEST_VERSION, Manifest, ManifestFile, manifest_path};
use super::stored_chunk::{CHUNK_ROWS, StoredChunk};
use crate::hash::ContentHash;
use crate::outcome::{FileOutcome, LayoutKinds, Outcome, Problem, ProblemKind, Severity, Verdict};
use crate::pipeline::{DuplicateTable, PipelineOptions, RunError, Sink, Tally};

struct StoredShard {
    path: PathBuf,
    manifest: Manifest,
}

/// A complete set of shards that belong together, in order.
pub struct ShardSet(Vec<StoredShard>);

fn load(path: &Path) -> Result<Manifest, ResultsError> {
    let hash = ContentHash::of_file(path)
        .map_err(|error| ResultsError::new(path, format!("{error}; run that shard")))?;
    let unfinished =
        "it has no manifest beside it, so it is no shard or its run did not finish; run that shard again";
    let bytes = std::fs::read(manifest_path(path)).map_err(|_| ResultsError::new(path, unfinished))?;
    let manifest = serde_json::from_slice::<Manifest>(&bytes)
        .ok()
        .filter(|manifest| manifest.version == MANIFEST_VERSION);
    match manifest {
        None => Err(ResultsError::new(
            path,
            "its manifest is damaged, or from a later release; run that shard again",
        )),
        Some(manifest) if manifest.hash != hash => Err(ResultsError::new(
            path,
            "it was cut short or changed after its manifest was written; run that shard again",
        )),
        Some(manifest) => Ok(manifest),
    }
}

/// Why two shards are not of the same run, if they are not.
fn mismatch(first: &Manifest, other: &Manifest) -> Option<String> {
    let differs = |(one, other): &(&ManifestFile, &ManifestFile)| {
        (&one.input, &one.box_map, &one.digest) != (&other.input, &other.box_map, &other.digest)
    };
    let has_timed_out = |file: &&ManifestFile| {
        file.problems.iter().any(|it| it.kind == ProblemKind::Verdict(Verdict::Timeout))
    };
    if first.shard.of != other.shard.of {
        Some(format!("it is one of {} shards, not of {}", other.shard.of, first.shard.of))
    } else if first.settings != other.settings {
        Some(format!("it has other settings ({}, not {})", other.settings, first.settings))
    } else if let Some(file) = first.files.iter().chain(&other.files).find(has_timed_out) {
        Some(format!("the time ran out before {} was read, so raise RUNTIME", file.input))
    } else if let Some((file, _)) = first.files.iter().zip(&other.files).find(differs) {
        Some(format!("it saw other input in place of {}", file.input))
    } else {
        (first.files.len() != other.files.len()).then(|| "it saw another set of files".into())
    }
}

impl ShardSet {
    /// `paths` must not be empty.
    pub fn open(paths: &[PathBuf]) -> Result<Self, ResultsError> {
        // A glob such as `shards/*` takes in the manifests too.
        let paths = paths.iter().filter(|path| !paths.iter().any(|other| manifest_path(other) == **path));
        let shards = paths.map(|path| Ok(StoredShard { path: path.clone(), manifest: load(path)? }));
        let mut shards = shards.collect::<Result<Vec<_>, ResultsError>>()?;
        shards.sort_by_key(|shard| shard.manifest.shard.number);
        let first = &shards[0];
        for (before, StoredShard { path, manifest }) in shards.iter().zip(&shards[1..]) {
            if let Some(reason) = mismatch(&first.manifest, manifest) {
                let first = first.path.display();
                let reason = format!(
                    "it does not match {first}: {reason}; run the shards again with the same command"
                );
                return Err(ResultsError::new(path, reason));
            } else if before.manifest.shard == manifest.shard {
                let (number, other) = (manifest.shard.number, before.path.display());
                return Err(ResultsError::new(
                    path,
                    format!("shard {number} is repeated, also as {other}; name each once"),
                ));
            }
        }
        let of = first.manifest.shard.of;
        let is_missing =
            |number: &u64| shards.binary_search_by_key(number, |shard| shard.manifest.shard.number).is_err();
        let missing: Vec<_> =
            (1..=of).filter(is_missing).take(20).map(|number| format!("{number}/{of}")).collect();
        if !missing.is_empty() {
            let reason = format!(
                "its fellow shard {} is missing; run it, and name every shard's results",
                missing.join(", ")
            );
            return Err(ResultsError::new(&first.path, reason));
        }
        Ok(Self(shards))
    }

    /// All shards agree on the files, so the first one speaks for them.
    fn manifest(&self) -> &Manifest {
        &self.0[0].manifest
    }

    pub fn merge<S: Sink>(&self, options: &PipelineOptions, sink: S) -> anyhow::Result<(Outcome, S)> {
        let started = Instant::now();
        let mut readers =
            self.0.iter().map(|shard| ResultsReader::open(&shard.path)).collect::<Result<Vec<_>, _>>()?;
        let mut tally = Tally::new(options, sink);
        let table = DuplicateTable::default();
        let mut shard_order = (0..readers.len()).cycle();
        for (index, file) in self.manifest().files.iter().enumerate() {
            let mut boxes = LayoutKinds::default();
            self.0.iter().for_each(|shard| boxes.merge(&shard.manifest.files[index].boxes));
            let (input, box_map) = (file.input.clone(), file.box_map.clone());
            tally.start_file(FileOutcome {
                input,
                box_map,
                format: file.format,
                boxes,
                ..FileOutcome::default()
            });
            // As in a single run, warnings about the map come before the rows, and other problems after.
            let is_about_map =
                |problem: &Problem| problem.place.file != file.input && problem.severity == Severity::Warning;
            let (before, after): (Vec<_>, Vec<_>) = file.problems.iter().cloned().partition(is_about_map);
            before.into_iter().for_each(|problem| tally.add_problem(problem));
            let mut left = file.digest.map_or(0, |digest| digest.puzzles);
            while left > 0 {
                let mut chunk = StoredChunk::default();
                for shard in shard_order.by_ref().take(left.min(CHUNK_ROWS) as usize) {
                    let too_short = "it has fewer rows than its manifest says; run that shard again";
                    let row = readers[shard]
                        .next_row()?
                        .ok_or_else(|| ResultsError::new(&self.0[shard].path, too_short))?;
                    chunk.push(row.clone());
                    left -= 1;
                }
                chunk.identify(options.duplicates, options.catalogue.as_deref());
                chunk.summary.assign_ids(&table, 1.0);
                tally.add_rows(&chunk, None).map_err(RunError::Sink)?;
            }
            tally.end_file(&|| {}).map_err(RunError::Sink)?;
            after.into_iter().for_each(|problem| tally.add_problem(problem));
        }
        let (outcome, sink) = tally.finish(&|| {});
        Ok((
            Outcome { elapsed: started.elapsed(), lists_files: self.manifest().lists_files, ..outcome },
            sink,
        ))
    }
}
