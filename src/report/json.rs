//! The JSON report. This one schema is both written and read back.
//!
//! A report holds no timings, so the same input always gives the same bytes. Stored reports must stay
//! readable: a new field needs a default, and no field may be renamed or removed.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sudokud_core::grid::{self, Layout, LayoutKind, PuzzleRef, RuleKinds};
use sudokud_core::{Grid, Symmetry};
use sudokud_faults::Audience;
use sudokud_read::Format;

use super::{phrases, steps};
use crate::hash::ContentHash;
use crate::outcome::{
    BaselineDiff, Census, Counts, Facts, FileOutcome, GradeLabel, GradeScale, LonePuzzle, Outcome, Problem,
    Status, TechniqueName, Verdict,
};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Report {
    version: u32,
    /// This and `box_map`, `format` and `boxes` are null if the report lists `files`.
    pub input: Option<String>,
    box_map: Option<String>,
    /// The daemon's hash of the input, its map and the settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_hash: Option<ContentHash>,
    /// The input's path in the archive, once it is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archived_as: Option<String>,
    /// Only the daemon's report of a collection has it, and only if a clean copy can be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clean: Option<CleanReport>,
    pub status: Status,
    /// The summary line of a run over several files that has failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    pub format: Option<Format>,
    boxes: Option<String>,
    /// Of all files. Reports from before there were extra rules lack it.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<String>>,
    pub counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<PuzzleReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Vec<FileReport>>,
    pub problems: Vec<Problem>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    problems_cut: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<CensusReport>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    grades: Vec<GradesReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<BaselineDiff>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CleanReport {
    /// How many the clean copy has.
    pub puzzles: u64,
    /// That copy, if the outbox has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub copy: Option<StoredCopy>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredCopy {
    /// What follows `.clean.` in its name.
    pub extension: String,
    pub hash: ContentHash,
}

#[derive(Serialize, Deserialize)]
struct FileReport {
    input: String,
    box_map: Option<String>,
    status: Status,
    format: Option<Format>,
    boxes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Vec<String>>,
    counts: Counts,
}

#[derive(Serialize, Deserialize)]
struct PuzzleReport {
    verdict: Verdict,
    size: Option<usize>,
    givens: Option<String>,
    solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_solution: Option<String>,
    /// Left out for standard boxes, and for none.
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<String>,
    /// The extra rules in full.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    rules: String,
    /// What a picture was read as.
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<String>,
    /// How the highest digit was written, if not as here.
    #[serde(skip_serializing_if = "Option::is_none")]
    last_symbol: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solutions: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    solution_list: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    has_more_solutions: Option<bool>,
    /// The digits of each cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    candidates: Option<Vec<String>>,
    #[serde(flatten)]
    audit: Option<AuditReport>,
}

#[derive(Serialize, Deserialize)]
struct AuditReport {
    clues: usize,
    symmetry: String,
    minimal: Option<bool>,
    removable: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    removable_rules: Vec<String>,
    rating: Option<f64>,
    technique: Option<TechniqueName>,
    #[serde(skip_serializing_if = "Option::is_none")]
    band: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct CensusReport {
    clues: BTreeMap<usize, u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    techniques: BTreeMap<TechniqueName, u64>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    bands: IndexMap<String, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    minimal: Option<u64>,
}

/// The grades that one file states.
#[derive(Serialize, Deserialize)]
struct GradesReport {
    file: String,
    /// For each grade, the number of its puzzles by their rating.
    ratings: IndexMap<String, IndexMap<String, u64>>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    suggested_bands: IndexMap<String, f64>,
}

impl GradesReport {
    fn new(file: &str, scale: &GradeScale) -> Self {
        let ratings = |label: &GradeLabel| {
            label.ratings.iter().map(|(rating, &count)| (rating.to_string(), count)).collect()
        };
        Self {
            file: file.into(),
            ratings: scale.labels.iter().map(|label| (label.name.to_string(), ratings(label))).collect(),
            suggested_bands: scale
                .suggested
                .iter()
                .map(|band| (band.name.to_string(), band.highest.value()))
                .collect(),
        }
    }
}

impl Report {
    pub fn new(outcome: &Outcome) -> Self {
        let only_file = outcome.files.first().filter(|_| !outcome.lists_files);
        let has_census = outcome.is_collection() && outcome.census.is_audited();
        Self {
            version: VERSION,
            input: only_file.map(|file| file.input.clone()),
            box_map: only_file.and_then(|file| file.box_map.clone()),
            source_hash: None,
            archived_as: None,
            clean: None,
            status: outcome.status(),
            reason: (outcome.lists_files && !outcome.passed).then(|| phrases::summary(outcome)),
            format: only_file.and_then(|file| file.format),
            boxes: only_file.and_then(boxes_text),
            rules: rule_names(outcome.files.iter().flat_map(|file| file.rules.iter()).collect()),
            counts: outcome.counts,
            puzzle: outcome.lone.as_ref().map(PuzzleReport::new),
            files: outcome.lists_files.then(|| outcome.files.iter().map(FileReport::new).collect()),
            problems: outcome.problems.clone(),
            problems_cut: outcome.problems_cut,
            census: has_census.then(|| CensusReport::new(&outcome.census)),
            grades: outcome
                .files
                .iter()
                .filter(|_| outcome.is_collection())
                .filter_map(|file| Some(GradesReport::new(&file.input, file.grades.as_ref()?)))
                .collect(),
            baseline: outcome.baseline.clone(),
            notes: outcome.notes.clone(),
            steps: steps::lines(outcome, Audience::Shell),
        }
    }

    /// Whether it has passed with no warning.
    pub fn is_clean(&self) -> bool {
        self.status == Status::Ok && self.problems.is_empty()
    }

    pub fn stored_copy(&self) -> Option<&StoredCopy> {
        self.clean.as_ref()?.copy.as_ref()
    }

    pub fn to_text(&self) -> String {
        pretty(self)
    }
}

impl FileReport {
    fn new(file: &FileOutcome) -> Self {
        Self {
            input: file.input.clone(),
            box_map: file.box_map.clone(),
            status: Status::of(file.passed),
            format: file.format,
            boxes: boxes_text(file),
            rules: rule_names(file.rules),
            counts: file.counts,
        }
    }
}

fn rule_names(kinds: RuleKinds) -> Option<Vec<String>> {
    Some(kinds.names().into_iter().map(String::from).collect())
}

fn boxes_text(file: &FileOutcome) -> Option<String> {
    let names: Vec<String> = file.boxes.clone().into();
    (!names.is_empty()).then(|| names.join(", "))
}

impl PuzzleReport {
    fn new(lone: &LonePuzzle) -> Self {
        let puzzle = lone.puzzle();
        let layout = lone.layout.as_ref().or(lone.photo.as_ref().map(|photo| &photo.layout));
        let has_own_regions = |layout: &&Layout| !layout.is_standard() && layout.kind() != LayoutKind::Latin;
        Self {
            verdict: lone.verdict,
            size: puzzle.map(|puzzle| puzzle.size()),
            givens: puzzle.map(|puzzle| grid::to_line(puzzle.givens)),
            solution: lone.solution.as_deref().map(grid::to_line),
            second_solution: lone.second_solution.as_deref().map(grid::to_line),
            regions: layout.filter(has_own_regions).map(Layout::to_letters),
            rules: layout.map(Layout::rule_text).unwrap_or_default(),
            reading: lone.photo.as_ref().map(|photo| grid::to_line(&photo.reading)),
            last_symbol: lone.last_symbol(),
            solutions: lone.facts.solutions,
            solution_list: lone
                .solution_list
                .as_ref()
                .map(|it| it.solutions.iter().map(Grid::to_string).collect()),
            has_more_solutions: lone.solution_list.as_ref().map(|it| it.has_more),
            candidates: lone
                .candidates
                .as_ref()
                .map(|it| it.cells().map(|cell| grid::to_line(&cell)).collect()),
            audit: puzzle
                .filter(|_| lone.facts.is_audited())
                .map(|puzzle| AuditReport::new(puzzle, &lone.facts)),
        }
    }
}

impl AuditReport {
    fn new(puzzle: PuzzleRef, facts: &Facts) -> Self {
        Self {
            clues: puzzle.clues(),
            symmetry: Symmetry::of(puzzle).name().into(),
            minimal: facts.is_minimal(),
            removable: facts.removable_names(puzzle.size()),
            rating: facts.rating.map(|rating| rating.difficulty.value()),
            technique: facts.rating.map(|rating| TechniqueName(rating.technique)),
            band: facts.band.as_deref().map(String::from),
            removable_rules: facts.removable_rule_names(),
        }
    }
}

impl CensusReport {
    fn new(census: &Census) -> Self {
        Self {
            clues: census.clues.iter().copied().enumerate().filter(|&(_, count)| count > 0).collect(),
            techniques: census
                .techniques()
                .iter()
                .map(|it| (TechniqueName(it.technique), it.puzzles))
                .collect(),
            bands: census.bands().into_iter().filter_map(|it| Some((it.band?.into(), it.puzzles))).collect(),
            minimal: census.minimal,
        }
    }
}

/// Any of our documents as indented JSON. They have no keys that JSON lacks, so this cannot fail.
pub fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

#[cfg(feature = "web")]
impl Report {
    /// The outcome behind the report of one file, as far as the page needs it to show a lone puzzle.
    ///
    /// Anyone who shares the outbox can edit a report, so a part that does not fit is left out.
    pub fn into_outcome(self) -> Outcome {
        let names = self.boxes.iter().flat_map(|names| names.split(", ")).map(String::from);
        let file = FileOutcome {
            input: self.input.unwrap_or_default(),
            box_map: self.box_map,
            format: self.format,
            boxes: names.collect::<Vec<_>>().try_into().unwrap_or_default(),
            rules: self.rules.iter().flatten().filter_map(|name| grid::RuleKind::from_name(name)).collect(),
            counts: self.counts,
            unprocessed: self.counts.puzzles == 0,
            passed: self.status == Status::Ok,
            ..FileOutcome::default()
        };
        Outcome {
            counts: self.counts,
            problems: self.problems,
            problems_cut: self.problems_cut,
            notes: self.notes,
            lone: self.puzzle.map(|puzzle| puzzle.into_lone_puzzle(file.boxes.as_slice())),
            passed: file.passed,
            files: vec![file],
            ..Outcome::default()
        }
    }
}

#[cfg(feature = "web")]
impl PuzzleReport {
    fn into_lone_puzzle(self, boxes: &[LayoutKind]) -> LonePuzzle {
        let givens = self.givens.as_deref().and_then(grid::from_line).unwrap_or_default();
        let grid_like_givens =
            |text: Option<String>| grid::from_line(&text?).filter(|grid| grid.len() == givens.len());
        let regions = self.regions.and_then(|letters| Layout::from_letters(letters.as_bytes()));
        let layout =
            grid::size_for(givens.len()).map(|size| match regions.filter(|layout| layout.size() == size) {
                Some(layout) => layout,
                None if boxes == [LayoutKind::Latin] => Layout::latin(size),
                None => Layout::standard(size).clone(),
            });
        let alphabet =
            self.last_symbol.and_then(|it| grid::Alphabet::with_last_symbol(&it, givens.len().isqrt()));
        LonePuzzle {
            verdict: self.verdict,
            layout: layout.and_then(|layout| layout.with_rule_text(&self.rules)),
            solution: grid_like_givens(self.solution),
            second_solution: grid_like_givens(self.second_solution),
            alphabet: alphabet.unwrap_or(grid::Alphabet::PLAIN),
            givens,
            facts: Facts::default(),
            photo: None,
            trace: None,
            solution_list: None,
            candidates: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    /// A later release may add fields.
    fn keeps(new: &Value, old: &Value) -> bool {
        match (new, old) {
            (_, Value::Object(fields)) => fields.iter().all(|(key, old)| keeps(&new[key], old)),
            (Value::Array(new), Value::Array(old)) => {
                new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
            }
            _ => new == old,
        }
    }

    #[test]
    fn every_stored_report_reads_back_whole() {
        let mut reports = 0;
        for entry in walkdir::WalkDir::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"))
            .into_iter()
            .flatten()
        {
            let name = entry.file_name().to_string_lossy();
            if name.ends_with("report.json") || name == "check.json" {
                let text = std::fs::read_to_string(entry.path()).unwrap();
                let written = serde_json::to_value(serde_json::from_str::<Report>(&text).unwrap()).unwrap();
                assert!(keeps(&written, &serde_json::from_str(&text).unwrap()), "{name}");
                reports += 1;
            }
        }
        assert_eq!(reports, 20);
    }
}
