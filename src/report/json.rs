//! The JSON report. It holds no timings, so equal inputs give equal bytes.

use serde::{Deserialize, Serialize};

use crate::audit::{Census, Facts, Symmetry, Technique};
use crate::grid::{self, LayoutKind};
use crate::job::{Counts, FileOutcome, Outcome, Problem, Single, Verdict};
use crate::results::News;

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Ok,
    Error,
}

impl Status {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Ok } else { Self::Error }
    }
}

#[derive(Serialize)]
pub struct Report<'a> {
    version: u32,
    input: Option<&'a str>,
    box_map: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_hash: Option<String>,
    status: Status,
    format: Option<String>,
    boxes: Option<String>,
    counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    puzzle: Option<PuzzleReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Vec<FileReport<'a>>>,
    problems: &'a [Problem],
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    problems_cut: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<&'a Census>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<&'a News>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<String>>,
}

#[derive(Serialize)]
struct FileReport<'a> {
    input: &'a str,
    box_map: Option<&'a str>,
    status: Status,
    format: Option<String>,
    boxes: Option<String>,
    counts: Counts,
}

#[derive(Serialize)]
struct PuzzleReport {
    verdict: Verdict,
    size: Option<usize>,
    givens: Option<String>,
    solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_solution: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    regions: Option<String>,
    /// What a picture was read as.
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<String>,
    #[serde(flatten)]
    audit: Option<Audit>,
}

#[derive(Serialize)]
struct Audit {
    clues: usize,
    symmetry: String,
    minimal: Option<bool>,
    removable: Option<Vec<String>>,
    rating: Option<f64>,
    technique: Option<Technique>,
}

impl<'a> FileReport<'a> {
    fn new(file: &'a FileOutcome) -> Self {
        Self {
            input: &file.input,
            box_map: file.box_map.as_deref(),
            status: Status::of(file.passed),
            format: file.format.map(|format| format.to_string()),
            boxes: (!file.boxes.is_empty()).then(|| file.boxes.join(", ")),
            counts: file.counts,
        }
    }
}

impl PuzzleReport {
    fn new(single: &Single) -> Self {
        let map = single
            .layout
            .as_ref()
            .filter(|layout| !layout.is_standard() && layout.kind() != LayoutKind::Latin);
        Self {
            verdict: single.verdict,
            reading: single.photo.as_ref().map(|photo| grid::to_line(&photo.reading)),
            audit: single.puzzle().filter(|_| single.facts != Facts::default()).map(|puzzle| Audit {
                clues: puzzle.clues(),
                symmetry: Symmetry::of(puzzle).name().into(),
                minimal: single.facts.is_minimal(),
                removable: single
                    .facts
                    .removable
                    .as_ref()
                    .map(|cells| cells.iter().map(|&cell| grid::cell_name(cell, puzzle.size())).collect()),
                rating: single.facts.rating.map(|rating| rating.difficulty.value()),
                technique: single.facts.rating.map(|rating| rating.technique),
            }),
            size: single.puzzle().map(|puzzle| puzzle.size()),
            givens: single.puzzle().map(|puzzle| grid::to_line(puzzle.givens)),
            solution: single.solution.as_deref().map(grid::to_line),
            second_solution: single.second_solution.as_deref().map(grid::to_line),
            regions: map
                .map(|layout| layout.regions().iter().map(|region| char::from(b'A' + region)).collect()),
        }
    }
}

impl<'a> Report<'a> {
    /// `lists_files` is for a run over several paths or a folder, however many files it found.
    pub fn new(outcome: &'a Outcome, lists_files: bool) -> Self {
        let only = outcome.files.first().filter(|_| !lists_files).map(FileReport::new);
        Self {
            version: VERSION,
            input: only.as_ref().map(|file| file.input),
            box_map: only.as_ref().and_then(|file| file.box_map),
            source_hash: None,
            status: Status::of(outcome.passed),
            format: only.as_ref().and_then(|file| file.format.clone()),
            boxes: only.and_then(|file| file.boxes),
            counts: outcome.counts,
            puzzle: outcome.single.as_ref().map(PuzzleReport::new),
            files: lists_files.then(|| outcome.files.iter().map(FileReport::new).collect()),
            problems: &outcome.problems,
            problems_cut: outcome.problems_cut,
            census: Some(&outcome.census).filter(|census| outcome.is_collection() && census.is_audited()),
            baseline: None,
            steps: None,
        }
    }

    pub fn with_news(self, baseline: Option<&'a News>) -> Self {
        Self { baseline, ..self }
    }

    pub fn with_steps(self, steps: Option<Vec<String>>) -> Self {
        Self { steps, ..self }
    }

    pub fn to_text(&self) -> String {
        pretty(self)
    }
}

/// Our documents have only strings for keys, so writing one cannot fail.
pub fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}
