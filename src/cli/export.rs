//! `export`, which writes the puzzles that pass into one file, and says what it left out.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::args::ExportArgs;
use super::{check, console, workers};
use crate::config::Settings;
use crate::export::{Bank, BankFormat, ExportCounts, ExportFilter, Exporter};
use crate::input::{Input, InputSource};
use crate::logging;
use crate::outcome::{Outcome, ProblemKind, Severity, Status};
use crate::pipeline::{Goal, MendMode};
use crate::spell::{counted, grouped, path_text, printable};
use crate::store::OutputFile;

const MAX_NAMED: usize = 5;

pub fn export(args: &ExportArgs, settings: &Settings) -> Result<Status> {
    logging::init(settings.log_level, console::has_colour(&io::stderr()));
    let (output, name) = (&args.output, path_text(&args.output));
    args.paths.iter().try_for_each(|path| console::require(path))?;
    let format = BankFormat::of(output).with_context(|| {
        format!("{name} has the extension of a format that is not written; use .txt, .csv or .jsonl")
    })?;
    let inputs = check::find_inputs(&args.paths, settings, |_| false);
    if has_file(&inputs, output) || has_file(&settings.catalogue_inputs(|_| false), output) {
        bail!("{name} is one of the inputs, and will not be overwritten; give --output another place");
    }
    let filter = ExportFilter {
        rating: args.rating.clone(),
        bands: args.band.clone(),
        clues: args.clues.clone(),
        symmetry: args.symmetry,
        limit: args.limit,
        strict: settings.strict,
    };
    let cannot_write = || format!("cannot write {name}");
    let is_stream = console::is_standard_stream(output);
    let file = if is_stream { OutputFile::standard_output() } else { OutputFile::create_bank(output) };
    let spool = if is_stream { std::env::temp_dir() } else { output.with_file_name(".") };
    let bank = file.and_then(|file| Bank::new(format, file, &spool)).with_context(cannot_write)?;
    let mut options = workers::options(settings, Goal::Check, &args.paths)?;
    options.audit.rate |= filter.needs_ratings();
    options.mend = MendMode::Never;
    let (outcome, exporter) = workers::run(inputs, options, settings, Exporter::new(filter, bank))?;
    let (file, counts) = exporter.finish().with_context(cannot_write)?;
    let gaps = gaps(&counts, &outcome);
    let is_written = counts.written > 0 && file.commit_bank(gaps.is_empty()).with_context(cannot_write)?;
    let (written, read) = (grouped(counts.written), counted(outcome.counts.puzzles, "puzzle"));
    let headline = match (is_written, gaps.is_empty()) {
        (true, true) => format!("Wrote {written} of {read} to {name}."),
        (true, false) => {
            format!("FAILED: wrote {written} of {read} to {name}, but that is not the whole bank.")
        }
        (false, true) => {
            format!("FAILED: there is no puzzle to write among {read}, so {name} was left as it was.")
        }
        (false, false) => format!("FAILED: the new bank would not be whole, so {name} was left as it was."),
    };
    let status = Status::of(is_written && gaps.is_empty());
    let lines = [headline].into_iter().chain(gaps).chain(details(&counts, &outcome));
    let summary: String = lines.map(|line| format!("{}\n", printable(&line))).collect();
    if is_stream {
        console::print_aside(&summary)
    } else {
        console::print(&summary)?
    }
    Ok(status)
}

/// A sentence for each reason why the bank may lack puzzles that belong in it.
fn gaps(counts: &ExportCounts, outcome: &Outcome) -> Vec<String> {
    let unread = outcome.files.iter().filter(|file| file.unprocessed || file.has_unread_part);
    let mut gaps: Vec<_> = unread
        .map(|file| {
            format!("{} was not read to its end. Mend it, or leave it out with --ignore.", file.input)
        })
        .collect();
    if counts.left_out.keys().any(|why| why.is_undecided()) {
        gaps.insert(0, "The time ran out. Raise RUNTIME, or set it to none.".into());
    }
    gaps
}

/// Whether any input or map is that very file, by whatever path.
fn has_file(inputs: &[Input], path: &Path) -> bool {
    let Ok(target) = path.metadata() else { return false };
    let is_target =
        |path: &Path| path.metadata().is_ok_and(|it| (it.dev(), it.ino()) == (target.dev(), target.ino()));
    let mut files = inputs.iter().flat_map(|input| input.maps.iter().chain([&input.file]));
    target.is_file()
        && files.any(|file| match &file.source {
            InputSource::Path(path) => is_target(path),
            _ => file.name == "-" && is_target("/dev/stdin".as_ref()),
        })
}

fn details(counts: &ExportCounts, outcome: &Outcome) -> Vec<String> {
    let mut lines = Vec::new();
    let left_out: Vec<_> =
        counts.left_out.iter().map(|(why, &count)| format!("{} {}", grouped(count), why.words())).collect();
    if !left_out.is_empty() {
        lines.push(format!("Left out {}: {}.", grouped(counts.left_out.values().sum()), left_out.join(", ")));
    }
    if counts.rewritten > 0 {
        lines.push(format!(
            "{} had to be written in the plain form, without the rest of the record.",
            counted(counts.rewritten, "puzzle")
        ));
    }
    lines.extend(outcome.notes.iter().map(|note| format!("Note: {note}")));
    for (severity, noun) in [(Severity::Error, "faults"), (Severity::Warning, "warnings")] {
        let problems =
            outcome.problems.iter().filter(|it| it.severity == severity && it.kind != ProblemKind::Duplicate);
        let named: Vec<_> =
            problems.take(MAX_NAMED).map(|it| format!("  {}: {}", it.place, it.message)).collect();
        lines.extend((!named.is_empty()).then(|| {
            format!("The first {noun} are these. `sudokud check --mend` on the same paths has them all.")
        }));
        lines.extend(named);
    }
    lines
}
