//! `export`, which writes the puzzles that pass into one file, and says what it left out.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use anyhow::{Context, Result, bail};
use sudokud_read::WarningKind;

use super::args::ExportArgs;
use super::{check, console, outputs, workers};
use crate::config::Settings;
use crate::export::{Bank, BankFormat, ExportCounts, ExportFilter, Exporter};
use crate::input::{Input, InputSource};
use crate::logging;
use crate::outcome::{Outcome, ProblemKind, Severity, Status};
use crate::pipeline::{Goal, MendMode};
use crate::spell::{counted, grouped, path_text, printable};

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
    let bank = Bank::new(format, outputs::create(output)?, &output.with_file_name("."))
        .with_context(cannot_write)?;
    let mut options = workers::options(settings, Goal::Check, &args.paths)?;
    options.audit.rate |= filter.needs_ratings();
    options.mend = MendMode::Never;
    let (outcome, exporter) = workers::run(inputs, options, settings, Exporter::new(filter, bank))?;
    let summary = summary(&exporter.commit().with_context(cannot_write)?, &outcome, &name);
    if console::is_standard_stream(output) {
        console::print_aside(&summary)
    } else {
        console::print(&summary)?
    }
    Ok(Status::Ok)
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

fn summary(counts: &ExportCounts, outcome: &Outcome, output: &str) -> String {
    let read = counted(outcome.counts.puzzles, "puzzle");
    let mut lines = vec![format!("Wrote {} of {read} to {output}.", grouped(counts.written))];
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
    if outcome
        .problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::Reading(WarningKind::PossibleVariant))
    {
        lines.push("Some puzzles may have rules that were not applied, and that a bank cannot keep. --strict leaves those out.".into());
    }
    let unread = outcome.files.iter().filter(|file| file.unprocessed);
    lines.extend(unread.map(|file| format!("{} was not read to its end.", file.input)));
    lines.extend(outcome.notes.iter().map(|note| format!("Note: {note}")));
    let errors = outcome.problems.iter().filter(|problem| problem.severity == Severity::Error);
    let named: Vec<_> =
        errors.take(MAX_NAMED).map(|it| format!("  {}: {}", it.place(), it.message)).collect();
    if !named.is_empty() {
        lines.push(
            "The first faults are these. `sudokud check --mend` on the same paths has them all.".into(),
        );
        lines.extend(named);
    }
    lines.iter().map(|line| format!("{}\n", printable(line))).collect()
}
