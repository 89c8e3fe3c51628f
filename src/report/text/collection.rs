//! The text report of a collection: its problems, its files, and the totals.

use super::palette::Palette;
use super::problems;
use crate::outcome::{BaselineDiff, Census, ChangeKind, FileOutcome, GradeScale, MAX_PROBLEMS, Outcome};
use crate::report::phrases;
use crate::spell::{counted, grouped, printable};

/// With more files than this, only those that failed are listed.
const MAX_PASSED_FILES: usize = 50;

pub fn collection(outcome: &Outcome, palette: Palette) -> String {
    let mut out = problems::list(outcome, palette);
    out += &match &outcome.files[..] {
        [file] => input_line(file),
        _ => file_list(outcome, palette),
    };
    out += &audit(&outcome.census, outcome.counts.unique);
    out.extend(phrases::graded_files(outcome).map(|(file, scale)| grades(file, scale)));
    out += &outcome.baseline.as_ref().map(changes).unwrap_or_default();
    out += &problems::notes(outcome);
    let old_faults = outcome
        .baseline
        .iter()
        .filter(|diff| diff.standing > 0)
        .map(|diff| phrases::old_faults(diff, outcome.passed));
    if !outcome.passed {
        out.extend(old_faults.clone().map(|sentence| sentence + "\n"));
    }
    if !out.is_empty() {
        out += "\n";
    }
    out += &match outcome.passed {
        true if outcome.counts.has_puzzles() => palette.good("SUCCESS!"),
        true => "NO PUZZLES:".into(),
        false => palette.error("FAILED:"),
    };
    if outcome.passed {
        out.extend(old_faults.map(|sentence| format!(" {sentence}")));
    }
    out += &format!(" {}", phrases::summary(outcome));
    let (files, seconds) = (counted(outcome.files.len() as u64, "file"), outcome.elapsed.as_secs_f64());
    out + &format!(". Checked {files} in {seconds:.3} seconds.\n")
}

pub fn input_line(file: &FileOutcome) -> String {
    format!("Input: {}{}\n", printable(&file.input), phrases::how_read_aside(file))
}

fn file_list(outcome: &Outcome, palette: Palette) -> String {
    let files = &outcome.files;
    let line = |file: &FileOutcome| {
        let mark = if file.passed { palette.good("ok    ") } else { palette.error("FAILED") };
        let counts = phrases::file_summary(file, outcome);
        format!("{mark} {}: {counts}{}\n", printable(&file.input), phrases::how_read_aside(file))
    };
    files
        .iter()
        .filter(|file| !file.passed || files.len() <= MAX_PASSED_FILES)
        .take(MAX_PROBLEMS)
        .map(line)
        .collect()
}

fn audit(census: &Census, unique: u64) -> String {
    let Some(clues) = census.clue_range().filter(|_| census.is_audited()) else { return String::new() };
    let mut out = format!("\nClues: {} to {}\n", clues.start(), clues.end());
    if let Some(minimal) = census.minimal {
        out += &format!("Minimal: {}\n", grouped(minimal));
    }
    let rated: u64 = census.ratings.values().sum();
    if rated > 0 && rated < unique {
        out +=
            &format!("Not rated, for want of time or because of their rules: {}\n", grouped(unique - rated));
    }
    if rated > 0 {
        out += &format!("Bands: {}\nHardest technique needed:\n", phrases::bands(census));
    }
    for count in census.techniques() {
        let (ratings, puzzles) = (phrases::ratings(&count), grouped(count.puzzles));
        out += &format!("  {ratings:>7} {:<24} {puzzles:>9}\n", count.technique.name());
    }
    out
}

fn grades(file: &FileOutcome, scale: &GradeScale) -> String {
    let mut out = format!("\nRatings under each grade of {}:\n", printable(&file.input));
    for label in &scale.labels {
        out += &format!(
            "  {:<16} {:<24} {:>9}\n",
            printable(&label.name),
            phrases::spread(label),
            grouped(label.puzzles())
        );
    }
    out.extend(scale.suggested.first().map(|_| phrases::fit(scale) + "\n"));
    out.extend(phrases::suggested_bands(scale).iter().map(|line| format!("  {line}\n")));
    out
}

fn changes(diff: &BaselineDiff) -> String {
    let mut out = format!("\nSince the baseline: {}.\n", phrases::changes(diff));
    out.extend(diff.vanished_files.iter().map(|file| format!("  vanished: {}\n", printable(file))));
    out.extend(
        diff.shrunk_files
            .iter()
            .map(|it| format!("  shrunk: {} {}\n", printable(&it.file), phrases::loss(it))),
    );
    for kind in ChangeKind::ALL {
        let (title, changes) = (kind.title(), diff.changes(kind));
        let most = if kind == ChangeKind::NewlyBroken { MAX_PROBLEMS } else { 10 };
        for change in changes.listed.iter().take(most) {
            out += &format!("  {title}: {} ({})\n", printable(&change.place.to_string()), change.reason());
        }
        if changes.count > most as u64 {
            out += &format!("  {title}: {} more\n", grouped(changes.count - most as u64));
        }
    }
    out
}
