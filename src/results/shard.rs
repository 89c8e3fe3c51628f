//! What a shard records besides its rows, so that `merge` can check it and join it with the others.
//!
//! The manifest is written last. A results file with no matching manifest is from a run that did not finish.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sudokud_core::grid;
use sudokud_read::Format;

use crate::hash::ContentHash;
use crate::outcome::{FileDigest, LayoutKinds, LonePuzzle, MAX_DRAWN, Outcome, Problem};
use crate::pipeline::{AuditOptions, Detail, RowIndex, Rows, Shard};
use crate::spell::printable;

pub const MANIFEST_VERSION: u32 = 1;

pub fn manifest_path(results: &Path) -> PathBuf {
    results.with_added_extension("manifest.json")
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Manifest {
    pub version: u32,
    pub shard: Shard,
    /// The release and the settings that shape a row. All shards must agree on them.
    pub settings: String,
    pub lists_files: bool,
    /// The hash of the results file.
    pub hash: ContentHash,
    pub files: Vec<ManifestFile>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ManifestFile {
    pub input: String,
    pub box_map: Option<String>,
    pub format: Option<Format>,
    pub boxes: LayoutKinds,
    #[serde(rename = "whole")]
    pub digest: Option<FileDigest>,
    /// The problems of the file as a whole.
    pub problems: Vec<Problem>,
}

/// A row's `details` column: what its other columns leave out.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RowDetails {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    /// Only the first row has this and the next field, in case it is a lone puzzle.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_full: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_solution: Option<String>,
    /// How its highest digit was written, if not as in the CSV.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_symbol: Option<String>,
    /// An id that the CSV had to escape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

/// Gathers the details and the manifest while a shard runs.
#[derive(Default)]
pub struct ShardRecorder {
    file_problems: Vec<Vec<Problem>>,
    rows: usize,
}

impl ShardRecorder {
    pub fn start_file(&mut self) {
        self.file_problems.push(Vec::new());
    }

    pub fn file_problem(&mut self, problem: &Problem) {
        self.file_problems.iter_mut().rev().take(1).for_each(|problems| problems.push(problem.clone()));
    }

    /// A row's `details` column. Rows must come in order.
    pub fn details(&mut self, rows: &impl Rows, RowIndex { index, has_problems }: RowIndex) -> String {
        self.rows += 1;
        let is_first = self.rows == 1;
        let id = String::from_utf8_lossy(rows.row(index).id);
        let id = (printable(&id) != id).then(|| id.to_string());
        let mut text = String::new();
        let lone = (has_problems || self.rows <= MAX_DRAWN).then(|| rows.lone_puzzle(index));
        let last_symbol = lone.as_ref().and_then(LonePuzzle::last_symbol);
        if has_problems || id.is_some() || last_symbol.is_some() {
            let problems =
                |wanted: bool, detail| if wanted { rows.problems(index, detail) } else { Vec::new() };
            let second_solution =
                lone.filter(|_| is_first).and_then(|lone| lone.second_solution).as_deref().map(grid::to_line);
            let details = RowDetails {
                problems: problems(has_problems, Detail::Brief),
                in_full: problems(is_first, Detail::Full),
                second_solution,
                last_symbol,
                id,
            };
            // The JSON is made pure ASCII, so that the escaping of CSV fields leaves it unchanged.
            for unit in serde_json::to_string(&details).unwrap_or_default().encode_utf16() {
                match unit {
                    0x20..0x7f => text.push(char::from(unit as u8)),
                    _ => text += &format!("\\u{unit:04x}"),
                }
            }
        }
        text
    }

    /// `reading` spells the other settings that shape a row. The `results` file must be complete.
    pub fn finish(
        self,
        shard: Shard,
        reading: &str,
        audit: AuditOptions,
        outcome: &Outcome,
        results: &Path,
    ) -> io::Result<Manifest> {
        let files = outcome.files.iter().zip(self.file_problems).map(|(file, problems)| ManifestFile {
            input: file.input.clone(),
            box_map: file.box_map.clone(),
            format: file.format,
            boxes: file.boxes.clone(),
            digest: file.digest,
            problems,
        });
        let settings =
            format!("{} {reading} rate={} minimal={}", env!("CARGO_PKG_VERSION"), audit.rate, audit.minimal);
        Ok(Manifest {
            version: MANIFEST_VERSION,
            shard,
            settings,
            lists_files: outcome.lists_files,
            hash: ContentHash::of_file(results)?,
            files: files.collect(),
        })
    }
}
