//! Phrases that the text, HTML and JUnit reports share.

use sudokud_core::Symmetry;
use sudokud_core::Technique;
use sudokud_core::grid::LayoutKind;
use sudokud_faults::Audience;

use crate::outcome::{
    BandCount, BaselineDiff, Census, ChangeKind, Counts, FileOutcome, GradeLabel, GradeScale, LonePuzzle,
    Outcome, ShrunkFile, TechniqueCount, Verdict,
};
use crate::spell::{counted, grouped, printable};

/// Such as `3 puzzles: 2 with one solution, 1 invalid`.
pub fn counts(counts: Counts) -> String {
    // A complete grid is `unique` too, but nobody would call it that.
    let of = |verdict| {
        counts.of(verdict).saturating_sub(if verdict == Verdict::Unique { counts.no_blanks } else { 0 })
    };
    // Beside duplicates, "unique" would read as "not repeated".
    let words =
        |verdict: Verdict| if verdict == Verdict::Unique { "with one solution" } else { verdict.name() };
    let verdicts = Verdict::COUNTED.map(|verdict| (of(verdict), words(verdict)));
    let others = [
        (counts.no_blanks, if counts.no_blanks == 1 { "complete grid" } else { "complete grids" }),
        (counts.duplicate, "duplicate"),
        (counts.in_catalogue, "in the catalogue"),
        (counts.wrong_solution, "wrong_solution"),
    ];
    let claims = counts.claims.found().map(|fault| (counts.claims.of(fault), fault.name()));
    let nonzero = verdicts.into_iter().chain(others).chain(claims).filter(|&(count, _)| count > 0);
    let parts: Vec<_> = nonzero.map(|(count, name)| format!("{} {name}", grouped(count))).collect();
    let puzzles = counted(counts.puzzles, "puzzle");
    if parts.is_empty() { puzzles } else { format!("{puzzles}: {}", parts.join(", ")) }
}

const FAILS_STRICT: &str = "a warning fails under --strict";
const ABOVE_BANDS: &str = "above all bands";
const STRAY_GRID: &str = "a complete grid is no puzzle";

/// The counts of a run, and then each reason for its failure that those do not show.
pub fn summary(outcome: &Outcome) -> String {
    let (totals, files) = (outcome.counts, &outcome.files);
    let unread = files.iter().filter(|file| file.unprocessed).count() as u64;
    let mut parts = vec![counts(totals)];
    parts.extend((unread > 0).then(|| format!("{} not read to the end", counted(unread, "file"))));
    match &outcome.baseline {
        _ if outcome.passed => {}
        Some(diff) => {
            let shrunk = diff.shrunk_files.iter().filter(|file| file.fails).count() as u64;
            let (broken, vanished) =
                (diff.changes(ChangeKind::NewlyBroken).count, diff.vanished_files.len() as u64);
            parts.extend((broken > 0).then(|| format!("{} newly broken", grouped(broken))));
            parts.extend((vanished > 0).then(|| format!("{} vanished", counted(vanished, "file"))));
            parts.extend(
                (shrunk > 0)
                    .then(|| format!("{} lost more puzzles than max_loss allows", counted(shrunk, "file"))),
            );
        }
        None => {
            parts.extend((totals.no_blanks > 0 && totals.fails_complete_grids()).then(|| STRAY_GRID.into()));
            parts.extend(files.iter().any(|file| file.fails_strict).then(|| FAILS_STRICT.into()));
        }
    }
    let had_puzzles = outcome.baseline.as_ref().is_some_and(|diff| diff.had_puzzles);
    match (totals.has_puzzles(), had_puzzles) {
        (false, true) => parts.push("no puzzle was found, where the baseline has some".into()),
        (false, false) if files.is_empty() => parts.push("no file was found to check".into()),
        _ => {}
    }
    parts.join("; ")
}

/// Like [`summary`], for one file of the run.
pub fn file_summary(file: &FileOutcome, outcome: &Outcome) -> String {
    let reasons = [
        (file.unprocessed, "the rest was not read"),
        (file.counts.no_blanks > 0 && outcome.counts.fails_complete_grids(), STRAY_GRID),
        (file.fails_strict, FAILS_STRICT),
    ];
    match file.counts.puzzles {
        0 if file.unprocessed => "not read".into(),
        _ => reasons
            .iter()
            .filter(|(holds, _)| *holds)
            .fold(counts(file.counts), |text, (_, reason)| format!("{text}; {reason}")),
    }
}

/// Such as `format csv; 3x3 boxes`. It is empty if the file was not read.
pub fn how_read(file: &FileOutcome) -> String {
    let describe = |kind: &LayoutKind| match (kind, &file.box_map) {
        (LayoutKind::Map, Some(map)) => format!("box map {}", printable(map)),
        (LayoutKind::Map, None) => "box map from the same file".into(),
        (LayoutKind::Latin, _) => "no boxes (rows and columns only)".into(),
        (LayoutKind::Boxes(shape), _) => format!("{shape} boxes"),
    };
    let boxes: Vec<_> = file.boxes.as_slice().iter().map(describe).collect();
    let parts = [
        file.format.map(|format| format!("format {format}")),
        (!boxes.is_empty()).then(|| boxes.join(", ")),
        (!file.rules.is_empty()).then(|| format!("extra rules: {}", file.rules.names().join(", "))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// [`how_read`] in brackets, to follow a name.
pub fn how_read_aside(file: &FileOutcome) -> String {
    let text = how_read(file);
    if text.is_empty() { text } else { format!(" ({text})") }
}

/// What the audit found in a lone puzzle, as one line for each fact.
pub fn facts(lone: &LonePuzzle, audience: Audience) -> Vec<String> {
    let counted = if audience == Audience::Shell {
        "Solutions, counted no further than --count"
    } else {
        "Solutions counted"
    };
    let count = lone.facts.solutions.map(|count| format!("{counted}: {}", grouped(count)));
    let Some(puzzle) = lone.puzzle().filter(|_| lone.facts.is_audited()) else {
        return Vec::from_iter(count);
    };
    let mut lines = vec![
        format!("Clues: {}", puzzle.clues()),
        format!("Symmetry: {}", symmetry(Symmetry::of(puzzle), audience)),
    ];
    lines.extend(count);
    if let Some(rating) = lone.facts.rating {
        let hardest = match audience {
            Audience::Shell => rating.technique.name().into(),
            Audience::Page => technique(rating.technique),
        };
        lines.push(format!("Rating: {} ({hardest})", rating.difficulty));
        lines.push(format!("Band: {}", printable(lone.facts.band.as_deref().unwrap_or(ABOVE_BANDS))));
    }
    let removable = lone
        .facts
        .removable_names(puzzle.size())
        .map(|cells| [cells, lone.facts.removable_rule_names()].concat());
    lines.extend(removable.map(|names| match names.is_empty() {
        true if lone.facts.has_unread_clues => {
            "Minimal: not known; no clue can go, but some were not read".into()
        }
        true => "Minimal: yes".into(),
        false => format!("Minimal: no; any one of these can go: {}", names.join(" ")),
    }));
    lines
}

/// The shell gets the names that `--symmetry` takes.
fn symmetry(symmetry: Symmetry, audience: Audience) -> String {
    const WORDS: [&str; 6] = [
        "half turn",
        "quarter turn",
        "left and right",
        "top and bottom",
        "falling diagonal",
        "rising diagonal",
    ];
    if audience == Audience::Shell || symmetry == Symmetry::NONE {
        return symmetry.name().into();
    }
    let held = Symmetry::EACH.into_iter().zip(WORDS).filter(|&(way, _)| symmetry.includes(way));
    held.map(|(_, words)| words).collect::<Vec<_>>().join(", ")
}

/// Such as `1 newly broken, 0 fixed, 2 added, 0 gone, 0 files vanished`.
pub fn changes(diff: &BaselineDiff) -> String {
    let parts = ChangeKind::ALL.map(|kind| format!("{} {}", grouped(diff.changes(kind).count), kind.title()));
    format!("{}, {} vanished", parts.join(", "), counted(diff.vanished_files.len() as u64, "file"))
}

/// Such as `There are no new faults, but 2 old faults stand, the oldest since 2026-03-01.` It is empty if a
/// run has failed and has no old faults.
pub fn old_faults(diff: &BaselineDiff, passed: bool) -> String {
    let (verb, oldest) = if diff.standing == 1 { ("stands", "") } else { ("stand", " the oldest") };
    let since = diff
        .standing_since
        .as_ref()
        .map_or(" from the baseline".into(), |day| format!(",{oldest} since {day}"));
    let standing = format!("{} {verb}{since}", counted(diff.standing, "old fault"));
    match (passed, diff.standing) {
        (true, 0) => "There are no new faults, and no old ones.".into(),
        (true, _) => format!("There are no new faults, but {standing}."),
        (false, 0) => String::new(),
        (false, _) => format!("Besides what is new, {standing}."),
    }
}

/// What follows the name of the file, such as `has lost 48 of its 50 puzzles`.
pub fn loss(file: &ShrunkFile) -> String {
    let limit = if file.fails { ", which is more than max_loss allows" } else { "" };
    format!("has lost {} of its {}{limit}", grouped(file.lost), counted(file.before, "puzzle"))
}

/// A technique's name as it reads in a sentence.
pub fn technique(technique: Technique) -> String {
    technique.name().replace('_', " ")
}

/// Such as `7.2-7.8`: the ratings that the puzzles of one technique have.
pub fn ratings(count: &TechniqueCount) -> String {
    let TechniqueCount { lowest, highest, .. } = count;
    if lowest == highest { lowest.to_string() } else { format!("{lowest}-{highest}") }
}

/// Such as `12 easy, 3 hard`.
pub fn bands(census: &Census) -> String {
    let bands = census.bands().into_iter().map(|BandCount { band, puzzles }| {
        format!("{} {}", grouped(puzzles), printable(band.unwrap_or(ABOVE_BANDS)))
    });
    bands.collect::<Vec<_>>().join(", ")
}

/// A report shows the grades of no more files than this. Its JSON has them all.
const MAX_SCALES: usize = 8;

/// The files that state grades.
pub fn graded_files(outcome: &Outcome) -> impl Iterator<Item = (&FileOutcome, &GradeScale)> {
    outcome.files.iter().filter_map(|file| Some((file, file.grades.as_ref()?))).take(MAX_SCALES)
}

/// Such as `1.0 to 2.4, median 1.4`.
pub fn spread(label: &GradeLabel) -> String {
    format!("{} to {}, median {}", label.lowest(), label.highest(), label.median())
}

/// What leads in to the lines of [`suggested_bands`].
pub fn fit(scale: &GradeScale) -> String {
    format!(
        "These settings would agree with {} of its {}:",
        grouped(scale.fitting),
        counted(scale.puzzles(), "grade")
    )
}

/// The lines for a settings file. There are none if no bands are suggested.
pub fn suggested_bands(scale: &GradeScale) -> Vec<String> {
    let heading = scale.suggested.first().map(|_| "[bands]".into());
    heading
        .into_iter()
        .chain(scale.suggested.iter().map(|band| printable(&band.to_string()).into()))
        .collect()
}
