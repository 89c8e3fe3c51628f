//! Runs a generation into a nameless file, which then goes through `export` like any bank.
//!
//! So each puzzle is proved unique a second time, by the search that `check` uses.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Seek, Write};

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use sudokud_core::Puzzle;

use super::wish::{self, GenerationPlan};
use crate::cli::args::{ExportArgs, GenerateArgs};
use crate::cli::export::{self, Destination};
use crate::cli::{console, workers};
use crate::config::{Settings, Sources};
use crate::export::{AddedField, BankFormat, Route};
use crate::generate::{Generation, GenerationCounts};
use crate::input::{Input, InputFile, InputSource};
use crate::outcome::Status;
use crate::pipeline::{DuplicateMode, Goal, PipelineOptions};
use crate::spell::{counted, grouped, path_text, printable};

pub fn generate(args: &GenerateArgs, sources: Sources) -> Result<Status> {
    let (settings, name) = (&wish::load_settings(args, sources)?, path_text(&args.output));
    ensure!(
        !args.add.contains(&AddedField::Source),
        "a new puzzle has no source; add solution, rating or band"
    );
    if args.output.is_dir() || name.ends_with('/') {
        bail!("{name} is a folder; give --output a file");
    }
    let blank = wish::blank_puzzle(settings, settings.size, args.map_file())?;
    let GenerationPlan { generation, seed } =
        wish::plan(args, settings, &blank, || Ok(workers::options(settings, Goal::Check, &[])?.catalogue))?;
    generation.catalogue.iter().flat_map(|it| &it.note).for_each(|note| console::print_note(note));

    let export = ExportArgs { output: args.output.clone(), add: args.add.clone(), ..ExportArgs::default() };
    let mut protected = settings.catalogue_inputs(|_| false);
    protected.extend(args.map_file().map(Input::from));
    let (destination, route) = Destination::open(&export, &[], &protected)?;
    let spool = tempfile::tempfile_in(destination.spool()).with_context(|| format!("cannot write {name}"))?;
    let counts = fill_spool(&generation, &blank, &spool).with_context(|| format!("cannot write {name}"))?;

    let is_whole = counts.kept == args.puzzles;
    let is_written = counts.kept > 0 && destination.may_take(is_whole);
    if is_written {
        let is_plain = is_classic(&blank) && route == Route::Into(BankFormat::Lines);
        let route = if is_plain { Route::Back } else { route };
        let (written, _) = export::write_bank(
            &export,
            settings,
            vec![spooled(spool)?],
            rechecking(settings),
            destination,
            route,
        )?;
        let written = written.ledger.counts.written;
        ensure!(
            written == counts.kept,
            "only {written} of the {} new puzzles passed their check",
            counts.kept
        );
    }
    let (found, wanted) = (grouped(counts.kept), counted(args.puzzles, "puzzle"));
    let to = if console::is_standard_stream(&args.output) { String::new() } else { format!(" to {name}") };
    let summary = match () {
        () if is_whole => format!("Wrote {wanted}{to}, from --seed {seed}."),
        () if is_written => format!("FAILED: wrote only {found} of {wanted}{to}, from --seed {seed}."),
        () if counts.kept == 0 => format!("FAILED: found none of {wanted}, from --seed {seed}."),
        () => format!(
            "FAILED: found only {found} of {wanted}, from --seed {seed}, so {name} was left as it was."
        ),
    };
    let lines = [summary].into_iter().chain((!is_whole).then(|| wish::shortfall(args, counts)));
    lines.for_each(|line| console::print_aside(&format!("{}\n", printable(&line))));
    Ok(Status::of(is_whole))
}

fn is_classic(puzzle: &Puzzle) -> bool {
    puzzle.borrowed().layout.is_classic()
}

fn fill_spool(generation: &Generation, blank: &Puzzle, spool: &File) -> io::Result<GenerationCounts> {
    let mut out = BufWriter::with_capacity(1 << 16, spool);
    // The text of any other puzzle is a row of this table, less the empty fields at its end.
    let mut padding = "";
    if !is_classic(blank) {
        writeln!(out, "puzzle,regions,rules")?;
        padding = &",,"[blank.to_string().matches(',').count()..];
    }
    let mut bar = None;
    let mut show = |counts: GenerationCounts| {
        if io::stderr().is_terminal() {
            let bar = bar.get_or_insert_with(|| workers::progress_bar(generation.count));

            bar.set_position(counts.kept);
            bar.set_message(grouped(counts.kept));
        }
        true
    };
    let counts = generation.run(&mut |puzzle| writeln!(out, "{puzzle}{padding}"), &mut show);
    bar.inspect(ProgressBar::finish_and_clear);
    out.flush().and(counts)
}

fn spooled(mut spool: File) -> io::Result<Input> {
    let len = spool.stream_position()?;
    spool.rewind()?;
    Ok(Input { len, ..InputFile { name: "the new puzzles".into(), source: InputSource::File(spool) }.into() })
}

/// The file says all there is to say of its puzzles. They are made, so no limit may drop one now.
fn rechecking(settings: &Settings) -> PipelineOptions {
    let mut options = Settings::default().options(Goal::Check);
    options.read.limits.collection.0 = u64::MAX;
    PipelineOptions {
        duplicates: DuplicateMode::None,
        puzzle_budget: None,
        bands: settings.bands.clone(),
        ..options
    }
}
