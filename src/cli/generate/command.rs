//! Runs a generation into a nameless file, which then goes through `export` like any bank.
//!
//! So each puzzle is proved unique a second time, by the search that `check` uses.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use sudokud_core::Puzzle;
use sudokud_core::rating::can_rate;

use super::wish::{self, GenerationPlan};
use crate::cli::args::{ExportArgs, GenerateArgs};
use crate::cli::export::{self, Destination};
use crate::cli::{console, workers};
use crate::config::{Settings, Sources};
use crate::export::{AddedField, BankFormat, Route};
use crate::generate::{Generation, GenerationCounts};
use crate::input::{self, Input, InputFile, InputSource};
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
    // A bank cannot be told from any other file, and new puzzles do not stand for the old ones as a clean copy does.
    let has_data =
        format!("{name} has data, and will not be overwritten; remove it, or give --output another name");
    ensure!(destination.replaces_nothing(), "{has_data}");
    refuse_what_cannot_be_written(args, settings, &blank, route)?;
    let spool = tempfile::tempfile_in(destination.spool()).with_context(|| format!("cannot write {name}"))?;
    let counts =
        fill_spool(&generation, seed, &blank, &spool).with_context(|| format!("cannot write {name}"))?;

    let is_whole = counts.kept == args.puzzles;
    if counts.kept > 0 {
        ensure!(destination.replaces_nothing(), "{has_data}, with --seed {seed} for the same puzzles");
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
        () if counts.kept == 0 => format!("FAILED: found none of {wanted}, from --seed {seed}."),
        () => format!("FAILED: wrote only {found} of {wanted}{to}, from --seed {seed}."),
    };
    let lines = [summary].into_iter().chain((!is_whole).then(|| wish::shortfall(args, counts)));
    lines.for_each(|line| console::print_aside(&format!("{}\n", printable(&line))));
    Ok(Status::of(is_whole))
}

/// These would otherwise show only after all the work.
fn refuse_what_cannot_be_written(
    args: &GenerateArgs,
    settings: &Settings,
    blank: &Puzzle,
    route: Route,
) -> Result<()> {
    let (layout, adds) = (blank.borrowed().layout, |field| args.add.contains(&field));
    if (adds(AddedField::Rating) || adds(AddedField::Band)) && !can_rate(layout.rule_kinds()) {
        bail!("puzzles with these rules cannot be rated; take rating and band out of --add");
    }
    if layout.is_samurai() && adds(AddedField::Solution) && route == Route::Into(BankFormat::Lines) {
        bail!("a line of text has no place for the solution of a samurai; give --output a .csv file");
    }
    if let Some(map) = input::with_its_maps(&args.output, &settings.ignore).maps.first() {
        let is_own =
            args.map().is_some_and(|own| own.canonicalize().ok() == Path::new(&map.name).canonicalize().ok());
        ensure!(
            is_own,
            "{} would be read as a part of the new puzzles; move it, or give --output another name",
            map.name
        );
    }
    Ok(())
}

fn is_classic(puzzle: &Puzzle) -> bool {
    puzzle.borrowed().layout.is_classic()
}

fn fill_spool(
    generation: &Generation,
    seed: u64,
    blank: &Puzzle,
    spool: &File,
) -> io::Result<GenerationCounts> {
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

            bar.set_message(format!("seed {seed}: {}", grouped(counts.kept)));
            bar.set_position(counts.kept);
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
