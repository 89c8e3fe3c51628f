//! `check` and `generate` for the Python package, with nothing printed. This is no stable interface.
//!
//! Options are given as the command's own flags, so they mean the same. Each call asks `may_go_on` about ten times a
//! second, on the calling thread, and ends with an error soon after that says no.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::FromArgMatches;
use sudokud_core::Puzzle;
pub use sudokud_read::Format;

use super::args::{self, Cli, Command};
use super::flags::given_settings;
use super::{generate, workers};
use crate::config::{Settings, Sources};
use crate::input::{Input, InputFile, InputSource};
use crate::pipeline::{self, DraftSpace, Goal, MendMode, PipelineOptions};
use crate::pool::PoolJob;
use crate::results::{ResultsOutput, ResultsWriter, Sinks};

/// What a caller has asked for, besides the puzzles.
pub struct CallOptions {
    pub flags: Vec<OsString>,
    /// A box map for all the puzzles.
    pub regions: Option<String>,
}

/// The settings that bear on a caller's own work.
pub struct CallSettings {
    pub workers: usize,
    pub time_per_puzzle: Option<Duration>,
}

impl ResultsOutput for Box<dyn Write + Send> {
    fn keep_room(&mut self, _: usize) -> io::Result<Option<DraftSpace>> {
        Ok(None)
    }
}

pub struct GeneratedPuzzles {
    pub puzzles: Vec<String>,
    /// Why they are too few, if they are.
    pub shortfall: Option<String>,
}

impl CallOptions {
    /// `lines` is a file of about `len` bytes. Its results CSV goes to `results`.
    pub fn check(
        &self,
        lines: impl Read + Send + 'static,
        format: Format,
        len: u64,
        results: Box<dyn Write + Send>,
        may_go_on: &mut dyn FnMut() -> bool,
    ) -> Result<()> {
        let settings = &self.check_settings()?;
        if let Some(map) = self.map() {
            // A wrong map is a wrong option, and no fault of each row.
            generate::blank_puzzle(settings, settings.size, Some(map))?;
        }
        let mut options = options(settings, may_go_on)?;
        (options.read.format, options.read.limits.collection.0) = (Some(format), u64::MAX);
        // A row must not differ for being the only one.
        if options.mend == MendMode::Lone {
            options.mend = MendMode::Never;
        }
        let file = InputFile { name: "puzzles".into(), source: InputSource::Open(Box::new(lines)) };
        let input = Input { maps: self.map().into_iter().collect(), len, ..file.into() };
        let sinks = Sinks { results: Some(ResultsWriter::new(results)), ..Sinks::default() };
        let (_, sinks) =
            on_pool(settings, move |job| pipeline::run(job, vec![input], options, sinks), may_go_on)??;
        sinks.results.map(ResultsWriter::finish).transpose()?;
        Ok(())
    }

    pub fn generate(&self, count: u64, may_go_on: &mut dyn FnMut() -> bool) -> Result<GeneratedPuzzles> {
        let (Command::Generate(args), sources) = self.parse("generate", &count.to_string())? else {
            bail!("the arguments are not those of generate")
        };
        let settings = &generate::load_settings(&args, sources)?;
        let blank = generate::blank_puzzle(settings, settings.size, self.map().or(args.map_file()))?;
        let plan = generate::plan(&args, settings, &blank, || Ok(options(settings, may_go_on)?.catalogue))?;
        let mut puzzles = Vec::new();
        let mut keep = |puzzle: &Puzzle| {
            puzzles.push(puzzle.givens().to_string());
            Ok(())
        };
        let counts = plan.generation.run(&mut keep, &mut |_| may_go_on())?;
        Ok(GeneratedPuzzles {
            puzzles,
            shortfall: (counts.kept < count).then(|| generate::shortfall(&args, counts)),
        })
    }

    /// An empty grid with the regions and the rules that `check` would give a puzzle of this size.
    pub fn blank_puzzle(&self, size: usize) -> Result<Puzzle> {
        generate::blank_puzzle(&self.check_settings()?, Some(size), self.map())
    }

    pub fn settings(&self) -> Result<CallSettings> {
        let settings = self.check_settings()?;
        Ok(CallSettings { workers: settings.workers, time_per_puzzle: settings.runtime.limit })
    }

    fn check_settings(&self) -> Result<Settings> {
        Ok(self.parse("check", "-")?.1.load()?)
    }

    fn map(&self) -> Option<InputFile> {
        self.regions.as_ref().map(|text| InputFile::of_text("regions", text))
    }

    fn parse(&self, command: &str, argument: &str) -> Result<(Command, Sources)> {
        let words = ["sudokud", command, argument].map(OsString::from).into_iter().chain(self.flags.clone());
        let matches = args::command().try_get_matches_from(words).map_err(|error| {
            // The lines after the first are about the command line.
            anyhow!(
                "{}",
                error.to_string().split("\n\n").next().unwrap_or_default().trim_start_matches("error: ")
            )
        })?;
        let (Cli { command: Some(command), config, .. }, Some((_, own))) =
            (Cli::from_arg_matches(&matches)?, matches.subcommand())
        else {
            bail!("the arguments have no command")
        };
        Ok((command, Sources { file: config, flags: given_settings(own) }))
    }
}

fn options(settings: &Settings, may_go_on: &mut dyn FnMut() -> bool) -> Result<PipelineOptions> {
    workers::options_loaded_by(settings, Goal::Check, &[], |inputs, options| {
        on_pool(settings, move |job| pipeline::load_catalogue(job, inputs, &options), may_go_on)
    })
}

fn on_pool<T: Send + 'static>(
    settings: &Settings,
    work: impl FnOnce(&PoolJob) -> T + Send + 'static,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Result<T> {
    workers::watched_job(settings, work, &mut |progress| {
        if !progress.is_cancelled() && !may_go_on() {
            progress.cancel();
        }
    })
}
