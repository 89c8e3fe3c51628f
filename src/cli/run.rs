//! Picks the command, runs it, and turns its result into the exit code.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::slice;

use anyhow::{Context, Result, bail};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgMatches, FromArgMatches};

use super::args::{self, Cli, Command};
use super::flags::given_settings;
use super::{check, console, daemon, export, generate, nightly, outputs, solve};
use crate::config::{Settings, Sources};
use crate::outcome::Status;
use crate::spell::path_text;
use crate::store::OwnKind;

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    match run(&args::command().try_get_matches().unwrap_or_else(|error| with_tip(error).exit())) {
        Ok(Status::Ok) => ExitCode::SUCCESS,
        Ok(Status::Error) => ExitCode::from(1),
        Err(error) => {
            console::print_error(&error);
            ExitCode::from(2)
        }
    }
}

/// A newcomer is likely to give a file where the command belongs.
fn with_tip(mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::InvalidSubcommand && error.get(ContextKind::SuggestedSubcommand).is_none() {
        let tip = "to check a file or a folder, run `sudokud check PATH`";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn run(matches: &ArgMatches) -> Result<Status> {
    let cli = Cli::from_arg_matches(matches)?;
    // With no command, the daemon's flags stand at the top. Before a command they would be ignored.
    if cli.command.is_some() && (cli.watch.once || !given_settings(matches).is_empty()) {
        bail!("put options after the command, as in `sudokud check --workers 2 FILE`");
    }
    let flags = given_settings(matches.subcommand().map_or(matches, |(_, matches)| matches));
    let sources = Sources { file: cli.config, flags };
    match cli.command.unwrap_or(Command::Watch(cli.watch)) {
        Command::Watch(args) => daemon::watch(&args, sources),
        Command::Status(args) => daemon::status(&args, sources),
        Command::ConfirmFolders => daemon::confirm_folders(sources),
        Command::Solve(args) => solve::solve(&args, sources.load()?.for_paths(args.puzzle.as_slice())),
        Command::Validate(args) => {
            solve::validate(&args, sources.load()?.for_paths(slice::from_ref(&args.puzzle)))
        }
        Command::Check(args) => check::check(&args, for_collection(&sources.load()?, &args.paths)),
        Command::Export(args) => export::export(&args, for_collection(&sources.load()?, &args.paths)),
        Command::Generate(args) => generate::generate(&args, sources),
        Command::Merge(args) => check::merge(&args, &sources.load()?),
        Command::Nightly(args) => {
            nightly::nightly(&args, for_collection(&sources.load()?, slice::from_ref(&args.collections)))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut args::command(), "sudokud", &mut script);
            console::print(&String::from_utf8_lossy(&script))?;
            Ok(Status::Ok)
        }
        Command::Man { folder } => write_manual(&folder).map(|()| Status::Ok),
    }
}

fn write_manual(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot write into {}", path_text(folder)))?;
    let mut top = args::command().disable_help_subcommand(true);
    top.build();
    for command in top.get_subcommands().chain([&top]) {
        let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render(&mut text)?;
        outputs::write(&folder.join(page.get_filename()), OwnKind::ManualPage, text)?;
    }
    Ok(())
}

/// A collection is judged by one set of settings, so the user must hear of any section that is left out.
fn for_collection<'a>(settings: &'a Settings, paths: &[PathBuf]) -> &'a Settings {
    for section in settings.unused_sections(paths) {
        console::print_note(&format!(
            "the section for {} is not used, because other folders are checked too; check that folder alone to use it",
            path_text(section)
        ));
    }
    settings.for_paths(paths)
}
