//! Runs an export: sorts the puzzles, and then has them written.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail};
use smol_str::SmolStr;
use sudokud_read::{GradeReader, ReadOptions};

use super::destination::{Destination, WrittenBank};
use super::summary::summary;
use crate::cli::args::{ExportArgs, FilterArgs};
use crate::cli::{check, console, outputs, workers};
use crate::config::Settings;
use crate::export::{BankFormat, ExportFilter, ExportOptions, ExportWriter, Route, Sorter};
use crate::input::{Input, InputSource};
use crate::logging;
use crate::outcome::{Outcome, Status};
use crate::pipeline::{self, Goal, MendMode, PipelineOptions};
use crate::spell::path_text;
use crate::store::OwnKind;

pub fn export(args: &ExportArgs, settings: &Settings) -> Result<Status> {
    logging::init(settings.log_level, console::has_colour(&io::stderr()));
    args.paths.iter().try_for_each(|path| console::require(path))?;
    let changes_file = args.changes.as_ref().and_then(|path| path.canonicalize().ok());
    let is_changes_file = |path: &Path| changes_file.is_some() && path.canonicalize().ok() == changes_file;
    let inputs = check::find_inputs(&args.paths, settings, is_changes_file);
    filter(&args.filters, settings)?;
    let (destination, route) = Destination::open(args, &inputs, &settings.catalogue_inputs(|_| false))?;
    let changes = args.changes.as_deref().map(|path| outputs::create(path, OwnKind::Changes)).transpose()?;
    let takes_stream = |path: &Path| console::is_standard_stream(path);
    if changes.as_ref().is_some_and(|it| destination.has_target_of(it))
        || args.changes.as_deref().is_some_and(takes_stream) && takes_stream(&args.output)
    {
        bail!("--changes and --output name the same file; give each its own");
    }
    let options = workers::options(settings, Goal::Check, &args.paths)?;
    let (written, outcome) = write_bank(args, settings, inputs, options, destination, route)?;
    if let Some(mut file) = changes {
        written
            .ledger
            .write_changes(&mut file)
            .and_then(|()| file.commit())
            .context("cannot write the changes")?;
    }
    let summary = summary(args, &written, &outcome);
    if [&args.output].into_iter().chain(&args.changes).any(|path| takes_stream(path)) {
        console::print_aside(&summary)
    } else {
        console::print(&summary)?
    }
    Ok(Status::of(written.is_written && written.gaps.is_empty()))
}

/// Checks `inputs`, and writes those puzzles that pass the filters of `args`.
pub fn write_bank(
    args: &ExportArgs,
    settings: &Settings,
    mut inputs: Vec<Input>,
    mut options: PipelineOptions,
    destination: Destination,
    route: Route,
) -> Result<(WrittenBank, Outcome)> {
    let mut added = args.add.clone();
    added.sort();
    added.dedup();
    let export = ExportOptions {
        filter: ExportFilter { limit: args.limit, ..filter(&args.filters, settings)? },
        fixes: args.fix,
        added,
        lists_changes: args.changes.is_some(),
        only_counts: false,
        spool: destination.spool(),
    };
    options.audit.rate |= export.needs_ratings() || route == Route::Into(BankFormat::Book);
    // A grade is judged only if that is asked for, and not because a filter needs ratings.
    let judges_grades = settings.rate || args.fix && settings.bands.is_house;
    options.read.grades = judges_grades.then(|| settings.grade_reader());
    options.audit.rate |= judges_grades;
    if route == Route::Into(BankFormat::Book) && !settings.bands.is_house {
        // With no bands to judge them by, a book keeps the bank's own grades.
        options.read.grades =
            Some(GradeReader { skips_scores: true, ..(*settings.grade_reader()).clone() }.into());
    }
    (options.mend, options.corrects_typos) = (MendMode::Never, args.fix);
    for input in &mut inputs {
        keep_pipe(input, settings, &export.spool)
            .with_context(|| format!("cannot read {}", input.file.name))?;
    }
    let (again, read) = (inputs.iter().map(Input::for_rereading).collect(), options.read.clone());
    let stamps = Destination::stamps(&inputs);
    let (outcome, sorter) = workers::run(inputs, options, settings, Sorter::new(export, route))?;
    let (written, outcome) = workers::on_pool(settings, again, move |job, inputs| {
        let read = ReadOptions { supervision: pipeline::supervision_of(job), ..read };
        let writer = ExportWriter { sorted: &sorter.finish(), inputs: &inputs, read };
        (destination.write(&writer, &outcome, &stamps), outcome)
    })?;
    Ok((written.with_context(|| format!("cannot write {}", path_text(&args.output)))?, outcome))
}

pub fn filter(args: &FilterArgs, settings: &Settings) -> Result<ExportFilter> {
    Ok(ExportFilter {
        rating: args.rating.clone(),
        bands: args.band.iter().map(|name| band_called(name, settings)).collect::<Result<_>>()?,
        clues: args.clues.clone(),
        symmetry: args.symmetry,
        limit: None,
        strict: settings.strict,
    })
}

fn band_called(name: &str, settings: &Settings) -> Result<SmolStr> {
    let band = settings.bands.named(name.trim()).map(|band| band.name.clone());
    band.with_context(|| {
        format!("--band {name:?} is no band; use one of: {}", settings.bands.names().join(", "))
    })
}

/// An input is read twice, so what comes from a pipe waits in a nameless file.
fn keep_pipe(input: &mut Input, settings: &Settings, spool: &Path) -> io::Result<()> {
    let pipe: Box<dyn Read> = match &mut input.file.source {
        InputSource::Open(bytes) => Box::new(bytes),
        InputSource::Path(path) if path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) => {
            Box::new(File::open(path)?)
        }
        _ => return Ok(()),
    };
    let mut file = tempfile::tempfile_in(spool)?;
    input.len = io::copy(&mut pipe.take(settings.max_collection_size.0.saturating_add(1)), &mut file)?;
    file.rewind()?;
    input.file.source = InputSource::File(file);
    Ok(())
}
