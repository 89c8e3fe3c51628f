//! Deals the shards' rows back into one sequence, and sends that through the
//! same tally as a single run's.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Error;
use super::reader::{Reader, StoredRow};
use super::shard::{Details, Manifest, ManifestFile, VERSION, hash_file, manifest_path};
use crate::audit::{Keyer, Register};
use crate::grid;
use crate::job::{
    Abort, Detail, Digest, FileOutcome, Options, Outcome, Picture, Problem, ProblemKind, Row, Rows, Severity,
    Single, Sink, Tally, Verdict,
};
use crate::read::Alphabet;

const CHUNK_ROWS: u64 = 4096;

/// A complete set of shards that belong together, in order.
pub struct Shards(Vec<(PathBuf, Manifest)>);

fn load(path: &Path) -> Result<Manifest, Error> {
    let hash = hash_file(path).map_err(|error| Error::new(path, format!("{error}; run that shard")))?;
    let unfinished =
        "it has no manifest beside it, so it is no shard or its run did not finish; run that shard again";
    let bytes = std::fs::read(manifest_path(path)).map_err(|_| Error::new(path, unfinished))?;
    let manifest =
        serde_json::from_slice::<Manifest>(&bytes).ok().filter(|manifest| manifest.version == VERSION);
    match manifest {
        None => {
            Err(Error::new(path, "its manifest is damaged, or from a later release; run that shard again"))
        }
        Some(manifest) if manifest.hash != hash => Err(Error::new(
            path,
            "it was cut short or changed after its manifest was written; run that shard again",
        )),
        Some(manifest) => Ok(manifest),
    }
}

fn mismatch(first: &Manifest, other: &Manifest) -> Option<String> {
    let differs = |(one, other): &(&ManifestFile, &ManifestFile)| {
        (&one.input, &one.box_map, &one.whole) != (&other.input, &other.box_map, &other.whole)
    };
    if first.shard.of != other.shard.of {
        Some(format!("it is one of {} shards, not of {}", other.shard.of, first.shard.of))
    } else if first.settings != other.settings {
        Some(format!("it has other settings ({}, not {})", other.settings, first.settings))
    } else if let Some((file, _)) = first.files.iter().zip(&other.files).find(differs) {
        Some(format!("it saw other input in place of {}", file.input))
    } else {
        (first.files.len() != other.files.len()).then(|| "it saw another set of files".into())
    }
}

impl Shards {
    pub fn open(paths: &[PathBuf]) -> Result<Self, Error> {
        // A glob such as `shards/*` takes in the manifests too.
        let paths = paths.iter().filter(|path| !paths.iter().any(|other| manifest_path(other) == **path));
        let mut shards =
            paths.map(|path| Ok((path.clone(), load(path)?))).collect::<Result<Vec<_>, Error>>()?;
        shards.sort_by_key(|(_, manifest)| manifest.shard.number);
        let (first_path, first) = &shards[0];
        for (pair, (path, manifest)) in shards.windows(2).zip(&shards[1..]) {
            if let Some(reason) = mismatch(first, manifest) {
                return Err(Error::new(
                    path,
                    format!(
                        "it does not match {}: {reason}; run the shards again with the same command",
                        first_path.display()
                    ),
                ));
            } else if pair[0].1.shard == manifest.shard {
                return Err(Error::new(
                    path,
                    format!(
                        "shard {} is repeated, also as {}; name each once",
                        manifest.shard.number,
                        pair[0].0.display()
                    ),
                ));
            }
        }
        let is_missing = |number: &u64| {
            shards.binary_search_by_key(number, |(_, manifest)| manifest.shard.number).is_err()
        };
        let missing: Vec<_> = (1..=first.shard.of)
            .filter(is_missing)
            .take(20)
            .map(|number| format!("{number}/{}", first.shard.of))
            .collect();
        if !missing.is_empty() {
            return Err(Error::new(
                first_path,
                format!(
                    "its fellow shard {} is missing; run it, and name every shard's results",
                    missing.join(", ")
                ),
            ));
        }
        Ok(Self(shards))
    }

    pub fn lists_files(&self) -> bool {
        self.0[0].1.lists_files
    }

    pub fn inputs(&self) -> impl Iterator<Item = &str> {
        self.0[0].1.files.iter().map(|file| file.input.as_str())
    }

    pub fn merge<S: Sink>(&self, options: &Options, sink: S) -> anyhow::Result<(Outcome, S)> {
        let started = Instant::now();
        let mut readers = self.0.iter().map(|(path, _)| Reader::open(path)).collect::<Result<Vec<_>, _>>()?;
        let mut tally = Tally::new(options.goal, options.strict, sink);
        let (keyer, register) = (Keyer::new(options.duplicates), Register::default());
        let mut turn = (0..readers.len()).cycle();
        for (index, file) in self.0[0].1.files.iter().enumerate() {
            let mut boxes: Vec<_> =
                self.0.iter().flat_map(|(_, manifest)| manifest.files[index].boxes.clone()).collect();
            boxes.sort();
            boxes.dedup();
            let format = file.format.as_ref().and_then(|format| format.parse().ok());
            tally.start_file(FileOutcome {
                input: file.input.clone(),
                box_map: file.box_map.clone(),
                format,
                boxes,
                ..FileOutcome::default()
            });
            let is_about_map =
                |problem: &&Problem| problem.file != file.input && problem.severity == Severity::Warning;
            file.problems.iter().filter(is_about_map).for_each(|problem| tally.add_problem(problem.clone()));
            let mut left = file.whole.as_ref().map_or(0, |whole| whole.puzzles);
            while left > 0 {
                let mut rows = Restored::default();
                for shard in turn.by_ref().take(left.min(CHUNK_ROWS) as usize) {
                    let short = || {
                        Error::new(
                            &self.0[shard].0,
                            "it has fewer rows than its manifest says; run that shard again",
                        )
                    };
                    rows.push(readers[shard].next_row()?.ok_or_else(short)?, &keyer);
                    left -= 1;
                }
                rows.digest.register(&register, 1.0);
                tally.add_rows(&rows, None).map_err(Abort::Sink)?;
            }
            file.problems
                .iter()
                .filter(|problem| !is_about_map(problem))
                .for_each(|problem| tally.add_problem(problem.clone()));
        }
        let (outcome, sink) = tally.finish();
        Ok((Outcome { elapsed: started.elapsed(), ..outcome }, sink))
    }
}

#[derive(Default)]
struct Restored {
    rows: Vec<(StoredRow, Details)>,
    digest: Digest,
}

impl Restored {
    fn push(&mut self, mut stored: StoredRow, keyer: &Keyer) {
        let mut details: Details = Some(&stored.details)
            .filter(|text| !text.is_empty())
            .and_then(|text| serde_json::from_str(text).ok())
            .unwrap_or_default();
        stored.id = details.id.take().unwrap_or(stored.id);
        let (row, digest) = (stored.row(), &mut self.digest);
        digest.counts.add(row.verdict, row.wrong_solution);
        digest.lines.push(row.line);
        digest.keys.push(row.puzzle.and_then(|puzzle| keyer.key(puzzle)));
        digest.notable.extend((!details.problems.is_empty()).then_some(self.rows.len()));
        digest.warned |= details.problems.iter().any(|problem| problem.severity == Severity::Warning);
        row.puzzle.into_iter().for_each(|puzzle| digest.census.add(puzzle, row.facts));
        self.rows.push((stored, details));
    }
}

impl Rows for Restored {
    fn digest(&self) -> &Digest {
        &self.digest
    }

    fn row(&self, index: usize) -> Row<'_> {
        self.rows[index].0.row()
    }

    fn problems(&self, index: usize, detail: Detail) -> Vec<Problem> {
        let details = &self.rows[index].1;
        let mut problems = if detail == Detail::Full { &details.in_full } else { &details.problems }.clone();
        for problem in problems.iter_mut().filter(
            |problem| matches!(problem.kind, ProblemKind::Verdict(verdict) if verdict != Verdict::Malformed),
        ) {
            problem.picture = self.row(index).puzzle.map(|puzzle| Picture {
                givens: puzzle.givens.to_vec(),
                layout: puzzle.layout.clone(),
                unit: None,
            });
        }
        problems
    }

    fn message(&self, index: usize) -> Cow<'_, str> {
        self.rows[index].0.message.as_str().into()
    }

    fn single(&self, index: usize) -> Single {
        let second_solution = self.rows[index].1.second_solution.as_deref().and_then(grid::from_line);
        Single::new(&self.row(index), second_solution, Alphabet::PLAIN)
    }
}
