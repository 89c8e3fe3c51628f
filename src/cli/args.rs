//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use crate::config::{Flag, Sources};
use crate::job::Shard;

const AFTER_HELP: &str = "\
Environment:
  RUNTIME   The budget of every job, in seconds or `none` (default: 60 a puzzle)
  DEBUG     `yes` shows every solving step of a single puzzle
  NO_COLOR  Turns colour off

Exit status: 0 passed, 1 a puzzle or file failed, 2 the command could not run.";

/// Watches a folder for Sudoku puzzles, then validates and solves them.
#[derive(Debug, Parser)]
#[command(name = "sudokud", version, after_help = AFTER_HELP)]
pub struct Cli {
    /// Read settings from this TOML file
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub watch: Watch,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run the daemon (the default)
    Watch(Watch),
    /// Solve one file and print its report
    Solve(Solve),
    /// Say whether the filled cells break no rule, with no search
    Validate(Validate),
    /// Validate files and folders as one collection
    Check(Check),
    /// Join the results files of shards into one report
    Merge(Merge),
    /// Check a folder into a dated report, and fail on what is news since the last one
    Nightly(Nightly),
    /// Show what a running daemon is doing
    Status(Status),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Man { folder: PathBuf },
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Reading {
    /// Boxes when there is no map: auto, none or HxW
    #[arg(long)]
    boxes: Option<OsString>,
    /// Read as lines, csv, grid, json, jsonl, xml or xlsx, instead of deciding from the content
    #[arg(long)]
    format: Option<OsString>,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Solving {
    #[command(flatten)]
    reading: Reading,
    /// Size of the worker pool (default: the number of cores)
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    workers: Option<OsString>,
    /// The budget of every job, or `none`
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    runtime: Option<OsString>,
    /// Rate each puzzle, and name the hardest technique that it needs
    #[arg(long)]
    rate: bool,
    /// Find the clues that each puzzle can do without
    #[arg(long)]
    minimal: bool,
    #[command(flatten)]
    judging: Judging,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Judging {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Which repeats to report: none, exact (default) or equivalent
    #[arg(long, value_name = "KIND")]
    duplicates: Option<OsString>,
}

#[derive(Debug, Default, PartialEq, Args)]
pub struct Watch {
    /// The folder to watch (default: inbox)
    #[arg(long, value_name = "DIR")]
    inbox: Option<OsString>,
    /// Where reports go (default: outbox)
    #[arg(long, value_name = "DIR")]
    outbox: Option<OsString>,
    /// Serve the web page and API, such as on 127.0.0.1:8080
    #[arg(long, value_name = "ADDRESS")]
    listen: Option<OsString>,
    /// Do what is in the inbox, then exit
    #[arg(long)]
    pub once: bool,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Debug, Args)]
pub struct Solve {
    /// The puzzle file; `-` is standard input (default: a built-in sample)
    pub puzzle: Option<PathBuf>,
    /// Its box map (default: the map beside it, if any)
    pub boxmap: Option<PathBuf>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    /// Print the steps that a player could take
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub solving: Solving,
}

#[derive(Debug, Args)]
pub struct Validate {
    /// The puzzle file; `-` is standard input
    pub puzzle: PathBuf,
    /// Its box map (default: the map beside it, if any)
    pub boxmap: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Debug, Args)]
pub struct Check {
    /// Files and folders; `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take only the Kth of N even shares, for `merge` to join
    #[arg(long, value_name = "K/N", conflicts_with = "baseline")]
    pub shard: Option<Shard>,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub solving: Solving,
}

#[derive(Debug, Default, Args)]
pub struct Reports {
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
    /// Write a CSV with a row for every puzzle
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Write a page that needs no network
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write JUnit XML, for CI
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Compare with an earlier results file, and fail only on what is news
    #[arg(long, value_name = "RESULTS")]
    pub baseline: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Merge {
    /// The results file of every shard
    #[arg(required = true, value_name = "RESULTS")]
    pub shards: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Debug, Args)]
pub struct Nightly {
    /// The folder to check
    #[arg(long, value_name = "DIR")]
    pub collections: PathBuf,
    /// Where the dated reports and `latest` go
    #[arg(long, value_name = "DIR")]
    pub reports: PathBuf,
    /// How many dated reports to keep
    #[arg(long, value_name = "N", default_value = "14")]
    pub keep: std::num::NonZeroUsize,
    #[command(flatten)]
    pub solving: Solving,
}

#[derive(Debug, Args)]
pub struct Status {
    /// The daemon's outbox
    #[arg(long, value_name = "DIR")]
    pub outbox: Option<OsString>,
    /// Print one JSON document
    #[arg(long)]
    pub json: bool,
}

/// Arguments that stand for settings.
pub trait Flags {
    fn flags(&self) -> Vec<Option<Flag>>;

    fn sources(&self, file: Option<PathBuf>) -> Sources {
        Sources { file, flags: self.flags().into_iter().flatten().collect() }
    }
}

fn flag(key: &'static str, value: &Option<OsString>) -> Option<Flag> {
    value.clone().map(|value| Flag { key, value })
}

fn switch(key: &'static str, on: bool) -> Option<Flag> {
    on.then(|| Flag { key, value: "true".into() })
}

impl Flags for Reading {
    fn flags(&self) -> Vec<Option<Flag>> {
        vec![flag("boxes", &self.boxes), flag("format", &self.format)]
    }
}

impl Flags for Judging {
    fn flags(&self) -> Vec<Option<Flag>> {
        vec![switch("strict", self.strict), flag("duplicates", &self.duplicates)]
    }
}

impl Flags for Solving {
    fn flags(&self) -> Vec<Option<Flag>> {
        [
            vec![
                flag("workers", &self.workers),
                flag("runtime", &self.runtime),
                switch("rate", self.rate),
                switch("minimal", self.minimal),
            ],
            self.reading.flags(),
            self.judging.flags(),
        ]
        .concat()
    }
}

impl Flags for Watch {
    fn flags(&self) -> Vec<Option<Flag>> {
        [
            vec![flag("inbox", &self.inbox), flag("outbox", &self.outbox), flag("listen", &self.listen)],
            self.solving.flags(),
        ]
        .concat()
    }
}

impl Flags for Status {
    fn flags(&self) -> Vec<Option<Flag>> {
        vec![flag("outbox", &self.outbox)]
    }
}
