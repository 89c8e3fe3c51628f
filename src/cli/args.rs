//! The commands and their own arguments. The flags that stand for settings are added from `flags`.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, value_parser};

use super::flags::setting_flags;
use crate::config::FlagGroup;
use crate::export::{self, AddedField, WantedSymmetry};
use crate::pipeline::Shard;

const FILTERS: &str = "Which puzzles";
const AFTER_HELP: &str = "\
Examples:
  sudokud check puzzles.csv      Does each puzzle have one solution?
  sudokud solve photo.jpg        Print the solution of one
  sudokud                        Watch inbox/, and write reports into outbox/
  sudokud check --help           List the options of a command

Environment:
  RUNTIME   The budget of every job, in seconds or `none` (default: 60 a puzzle)
  DEBUG     `yes` shows every solving step of a single puzzle
  NO_COLOR  Turns colour off

Exit status: 0 passed, 1 a puzzle or file failed, 2 the command could not run.";

/// Checks and solves Sudoku puzzles. To begin, run `sudokud check FILE`.
#[derive(Debug, Parser)]
#[command(name = "sudokud", version, after_help = AFTER_HELP)]
pub struct Cli {
    /// Read settings from this TOML file
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub watch: WatchArgs,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Check that each puzzle in some files or folders has exactly one solution
    Check(CheckArgs),
    /// Run the daemon, which checks each file that comes into a folder (the default)
    Watch(WatchArgs),
    /// Solve one file or link, and print its report
    Solve(SolveArgs),
    /// Only test that no filled cells clash. This is weaker than `check`: it proves no solution
    Validate(ValidateArgs),
    /// Write a file again without what fails, or join files into one bank
    Export(ExportArgs),
    /// Make new puzzles, each with one solution and no clue to spare
    Generate(GenerateArgs),
    /// Join the results files of shards into one report
    Merge(MergeArgs),
    /// Check a folder into a dated report, and fail on what has broken since the last one
    Nightly(NightlyArgs),
    /// Show what a running daemon is doing
    Status(StatusArgs),
    /// Tell the daemon that its inbox and archive, as they are now, are the right folders
    ConfirmFolders,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Man { folder: PathBuf },
}

/// The whole command line, with each command's flags for settings.
pub fn command() -> clap::Command {
    use FlagGroup::{Audit, Comparing, Daemon, Judging, Reading, Running};
    let with = |groups| move |command: clap::Command| command.args(setting_flags(groups));
    let (daemon, solving) =
        (with(&[Daemon, Reading, Audit, Judging, Running]), with(&[Reading, Audit, Judging, Running]));
    let comparing = with(&[Reading, Audit, Judging, Running, Comparing]);
    let outbox = setting_flags(&[Daemon]).filter(|flag| flag.get_id() == "outbox");
    let folders = setting_flags(&[Daemon]).filter(|flag| flag.get_id() != "listen");
    daemon(Cli::command())
        .mut_subcommand("watch", daemon)
        .mut_subcommand("solve", solving)
        .mut_subcommand("export", solving)
        .mut_subcommand("generate", |generate| generate.args(generating_flags()))
        .mut_subcommand("validate", with(&[Reading]))
        .mut_subcommand("check", comparing)
        .mut_subcommand("merge", with(&[Judging, Comparing]))
        .mut_subcommand("nightly", comparing)
        .mut_subcommand("confirm-folders", |confirm| confirm.args(folders))
        .mut_subcommand("status", |status| status.args(outbox.map(|flag| flag.help("The daemon's outbox"))))
}

/// The settings that bear on new puzzles. Most mean something else there than for a file.
fn generating_flags() -> impl Iterator<Item = clap::Arg> {
    setting_flags(&[FlagGroup::Reading, FlagGroup::Judging, FlagGroup::Running]).filter_map(|flag| {
        let help = match flag.get_id().as_str() {
            "size" => "The number of rows and columns (default: 9)",
            "rules" => "Extra rules: diagonal, windoku, disjoint, centerdot, asterisk, antiknight, antiking, nonconsecutive, samurai",
            "runtime" => "Stop after so long, or `none` (default: stop after 60 seconds with no new puzzle)",
            "against" => "A catalogue of puzzles that must not be repeated; may be given several times",
            "duplicates" => "What counts as a repeat: exact, equivalent or solution (default: auto, which is exact among the new puzzles and equivalent against a catalogue)",
            "workers" => return Some(flag.help_heading(None)),
            _ => return None,
        };
        Some(flag.help(help).help_heading(None))
    })
}

#[derive(Debug, Args)]
pub struct WatchArgs {
    /// Do what is in the inbox, then exit
    #[arg(long)]
    pub once: bool,
}

#[derive(Debug, Args)]
pub struct SolveArgs {
    /// The puzzle file, a link, or the cells of a grid; `-` is standard input (default: a built-in sample)
    pub puzzle: Option<PathBuf>,
    /// Its box map (default: the map beside it, if any)
    pub boxmap: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    /// Print the steps that a player could take
    #[arg(long)]
    pub explain: bool,
    /// Print up to N solutions
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub list: Option<u32>,
    /// Print the digits that each cell has in some solution
    #[arg(long)]
    pub candidates: bool,
}

#[derive(Debug, Args)]
pub struct ValidateArgs {
    /// The puzzle file, a link, or the cells of a grid; `-` is standard input
    pub puzzle: PathBuf,
    /// Its box map (default: the map beside it, if any)
    pub boxmap: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    /// Files and folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take only the Kth of N even shares, for `merge` to join
    #[arg(long, value_name = "K/N", conflicts_with = "baseline")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Debug, Default, Args)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    /// Write a CSV with a row for every puzzle; `-` is standard output
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Write a page that needs no network
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the problems as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Compare with an earlier results file, and fail only on what has broken since
    #[arg(long, value_name = "RESULTS")]
    pub baseline: Option<PathBuf>,
}

#[derive(Debug, Default, Args)]
pub struct ExportArgs {
    /// Files and folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// A file with the input's extension, a folder that ends in /, or any of .txt .csv .tsv .json .jsonl .yaml .xml .xlsx .ods .db, or .html for a book to print; `-` is standard output
    #[arg(long, short, value_name = "PATH")]
    pub output: PathBuf,
    /// Make the repairs that are certain, and keep those puzzles
    #[arg(long)]
    pub fix: bool,
    /// Add these fields, or fill them where they are empty
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true)]
    pub add: Vec<AddedField>,
    /// Write a CSV of each record that was left out or changed, and why
    #[arg(long, value_name = "FILE")]
    pub changes: Option<PathBuf>,
    #[command(flatten)]
    pub filters: FilterArgs,
    /// No more than the first N
    #[arg(long, value_name = "N", help_heading = FILTERS)]
    pub limit: Option<u64>,
}

#[derive(Clone, Debug, Default, Args)]
pub struct FilterArgs {
    /// Only puzzles rated from A to B, such as 3..5.5
    #[arg(long, value_name = "A..B", value_parser = export::parse_range, help_heading = FILTERS)]
    pub rating: Option<RangeInclusive<f64>>,
    /// Only these bands: easy, medium, hard, expert or extreme, or those of [bands]
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = FILTERS)]
    pub band: Vec<String>,
    /// Only puzzles with A to B clues
    #[arg(long, value_name = "A..B", value_parser = export::parse_range, help_heading = FILTERS)]
    pub clues: Option<RangeInclusive<f64>>,
    /// Only puzzles whose clues have this symmetry, such as rotate180, any or none
    #[arg(long, value_name = "NAME", value_parser = export::parse_symmetry, help_heading = FILTERS)]
    pub symmetry: Option<WantedSymmetry>,
}

#[derive(Debug, Args)]
pub struct GenerateArgs {
    /// How many puzzles to make
    #[arg(value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub puzzles: u64,
    /// A file that ends in .txt .csv .tsv .json .jsonl .yaml .xml .xlsx .ods .db, or .html for a book to print; `-` is standard output
    #[arg(long, short, value_name = "FILE", default_value = "-")]
    pub output: PathBuf,
    /// Write these beside each puzzle: solution, rating, band
    #[arg(long, value_name = "LIST", value_delimiter = ',', ignore_case = true, hide_possible_values = true)]
    pub add: Vec<AddedField>,
    #[command(flatten)]
    pub filters: FilterArgs,
    /// Stop taking clues away within --clues, so that the puzzles need not be minimal
    #[arg(long, requires = "clues", help_heading = FILTERS)]
    pub spare_clues: bool,
    /// auto, none, HxW, or the file of a box map for jigsaws
    #[arg(long = "boxes", value_name = "BOXES")]
    pub boxes_or_map: Option<PathBuf>,
    /// The same number always gives the same puzzles (default: a random one, which is printed)
    #[arg(long, value_name = "NUMBER")]
    pub seed: Option<u64>,
}

#[derive(Debug, Args)]
pub struct MergeArgs {
    /// The results file of every shard
    #[arg(required = true, value_name = "RESULTS")]
    pub shards: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: ReportArgs,
}

#[derive(Debug, Args)]
pub struct NightlyArgs {
    /// The folder to check
    #[arg(long, value_name = "DIR")]
    pub collections: PathBuf,
    /// Where the dated reports and `latest` go
    #[arg(long, value_name = "DIR")]
    pub reports: PathBuf,
    /// How many dated reports to keep
    #[arg(long, value_name = "N", default_value = "14")]
    pub keep: std::num::NonZeroUsize,
}

#[derive(Debug, Args)]
pub struct StatusArgs {
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}
