//! The commands.

mod args;
mod check;
mod console;
mod daemon;
mod nightly;
mod outputs;
mod solve;

use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{CommandFactory, Parser};

use self::args::{Cli, Command, Watch};
use crate::report::printable;

/// Runs the command that the process's arguments ask for.
pub fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) if console::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            let lines: Vec<_> =
                format!("{error:#}").lines().map(|line| printable(line).into_owned()).collect();
            console::complain(&lines.join("\n"));
            ExitCode::from(2)
        }
    }
}

/// Returns whether everything passed.
fn run(cli: Cli) -> Result<bool> {
    let config = cli.config;
    if cli.command.is_some() && cli.watch != Watch::default() {
        bail!("put options after the command, as in `sudokud check --workers 2 FILE`");
    }
    match cli.command.unwrap_or(Command::Watch(cli.watch)) {
        Command::Watch(args) => daemon::watch(args, config),
        Command::Status(args) => daemon::status(args, config),
        Command::Solve(args) => solve::solve(args, config),
        Command::Validate(args) => solve::validate(args, config),
        Command::Check(args) => check::check(args, config),
        Command::Merge(args) => check::merge(args, config),
        Command::Nightly(args) => nightly::nightly(args, config),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "sudokud", &mut script);
            console::print(&String::from_utf8_lossy(&script)).map(|()| true)
        }
        Command::Man { folder } => {
            let written = std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
            written.map(|()| true).with_context(|| format!("cannot write into {}", folder.display()))
        }
    }
}
