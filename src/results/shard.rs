//! What a shard records besides its rows, so that `merge` can check and join it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::audit::Wanted;
use crate::grid;
use crate::job::{Detail, Outcome, Problem, Rows, Shard, Whole};

pub const VERSION: u32 = 1;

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
    /// Of the results file.
    pub hash: String,
    pub files: Vec<ManifestFile>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct ManifestFile {
    pub input: String,
    pub box_map: Option<String>,
    pub format: Option<String>,
    pub boxes: Vec<String>,
    pub whole: Option<Whole>,
    /// Those of the file as a whole.
    pub problems: Vec<Problem>,
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, Xxh3::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(format!("{:032x}", hasher.digest128())),
            len => hasher.update(&buffer[..len]),
        }
    }
}

/// A row's `details` column: what its other columns leave out.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Problem>,
    /// These two are for the first row, which may be the only one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub in_full: Vec<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub second_solution: Option<String>,
    /// An id that the CSV had to escape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

#[derive(Default)]
pub struct ShardLog {
    file_problems: Vec<Vec<Problem>>,
    has_rows: bool,
}

impl ShardLog {
    pub fn start_file(&mut self) {
        self.file_problems.push(Vec::new());
    }

    pub fn file_problem(&mut self, problem: &Problem) {
        self.file_problems.iter_mut().rev().take(1).for_each(|problems| problems.push(problem.clone()));
    }

    /// A row's `details` column. Rows must come in order.
    pub fn details(&mut self, rows: &impl Rows, index: usize, is_notable: bool) -> String {
        let is_first = !std::mem::replace(&mut self.has_rows, true);
        let id = String::from_utf8_lossy(rows.row(index).id);
        let id = (crate::report::printable(&id) != id).then(|| id.to_string());
        let mut text = String::new();
        if is_notable || id.is_some() {
            let problems =
                |wanted: bool, detail| if wanted { rows.problems(index, detail) } else { Vec::new() };
            let second_solution =
                is_first.then(|| rows.single(index).second_solution).flatten().as_deref().map(grid::to_line);
            let details = Details {
                problems: problems(is_notable, Detail::Brief),
                in_full: problems(is_first, Detail::Full),
                second_solution,
                id,
            };
            // As pure ASCII, it passes through the CSV's own escaping unchanged.
            for unit in serde_json::to_string(&details).unwrap_or_default().encode_utf16() {
                match unit {
                    0x20..0x7f => text.push(char::from(unit as u8)),
                    _ => text += &format!("\\u{unit:04x}"),
                }
            }
        }
        text
    }

    /// `results` must be complete.
    pub fn finish(
        self,
        shard: Shard,
        reading: &str,
        audit: Wanted,
        lists_files: bool,
        outcome: &Outcome,
        results: &Path,
    ) -> io::Result<Manifest> {
        let files = outcome.files.iter().zip(self.file_problems).map(|(file, problems)| ManifestFile {
            input: file.input.clone(),
            box_map: file.box_map.clone(),
            format: file.format.map(|format| format.to_string()),
            boxes: file.boxes.clone(),
            whole: file.whole.clone(),
            problems,
        });
        let settings = format!(
            "{} {reading} rate={} minimal={}",
            env!("CARGO_PKG_VERSION"),
            audit.rating,
            audit.minimal
        );
        Ok(Manifest {
            version: VERSION,
            shard,
            settings,
            lists_files,
            hash: hash_file(results)?,
            files: files.collect(),
        })
    }
}
