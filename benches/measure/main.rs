//! Measures the release binary as a whole process, against peers in the same run.
//! Run it on an otherwise idle Linux machine; `docs/performance.md` has the method.

mod agree;
mod budgets;
mod catalogue;
mod daemon;
mod export;
mod generate;
mod jobs;
mod kills;
mod list;
mod live;
mod loads;
mod mend;
mod pictures;
mod process;
mod ratings;
mod scale;
mod sets;
mod shapes;
mod solver;
mod variants;
mod workers;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

#[derive(Parser)]
struct Args {
    #[command(subcommand)]
    what: Option<What>,
    /// Cargo passes this.
    #[arg(long, global = true, hide = true)]
    bench: bool,
    /// How many times each command is run
    #[arg(long, global = true, default_value_t = 4)]
    runs: usize,
}

#[derive(Subcommand)]
enum What {
    /// `check --workers 1` against peers, on each set
    Solver {
        files: Vec<PathBuf>,
        /// NAME=COMMAND, run by the shell with {} for the file. If the command
        /// prints `seconds=N`, that is taken in place of its whole time
        #[arg(long = "peer")]
        peers: Vec<String>,
        /// More options for `check`
        #[arg(long, default_value = "", allow_hyphen_values = true)]
        options: String,
        /// Use the files as they are, without growing them
        #[arg(long)]
        as_is: bool,
    },
    /// `check --workers 1` against a peer, on each set of puzzles with extra rules
    Variants {
        files: Vec<PathBuf>,
        /// Run by the shell with {} for a results file that holds the set. It may print `seconds=N`
        #[arg(long)]
        peer: String,
    },
    /// `generate --workers 1` against a peer, on minimal classic puzzles
    Generate {
        /// Run by the shell with a count, and `none` or `rotate180`, after it. It prints a puzzle on each line
        #[arg(long)]
        peer: Option<String>,
    },
    /// The median and the worst time that the rater takes for a puzzle of each set
    Ratings { files: Vec<PathBuf> },
    /// `nightly`, equivalents and a catalogue on a million classic puzzles, against a bare `check`
    Jobs {
        file: PathBuf,
        /// Another build of sudokud, which is measured first
        #[arg(long)]
        other: Option<PathBuf>,
    },
    /// Two workers against one, and the share of the serial steps
    Workers { files: Vec<PathBuf> },
    /// The CPU that the results file takes, in `check` and in the daemon
    Results { files: Vec<PathBuf> },
    /// The slowest single puzzle of each file. A line of region labels counts as an empty grid
    Stalls { files: Vec<PathBuf> },
    /// Verdicts against a peer that prints 0, 1 or 2 for each line. With no files, on jigsaws and other sizes
    Agree {
        files: Vec<PathBuf>,
        #[arg(long)]
        peer: String,
        #[arg(long)]
        count: usize,
        /// On puzzles with extra rules, as lines of `puzzle,regions,rules` under a header
        #[arg(long, conflicts_with = "files")]
        variants: bool,
    },
    /// The median and worst time, and the peak memory, of `solve` on each picture
    Photos {
        files: Vec<PathBuf>,
        /// Another build of sudokud, which is measured in the same run
        #[arg(long)]
        other: Option<PathBuf>,
    },
    /// The time and the peak memory of `check` on a PDF, with two workers
    Book { file: PathBuf },
    /// Time and memory for a million lines and for ten million
    Scale { file: PathBuf },
    /// `export` of a million lines and of a million CSV rows, against their `check`
    Export { file: PathBuf },
    /// The CPU that a puzzle takes in each format, against plain lines, and at ten times the size
    Shapes {
        file: PathBuf,
        /// Another build of sudokud, whose time for plain lines is measured in the same run
        #[arg(long)]
        other: Option<PathBuf>,
    },
    /// Latency, throughput against a loop over qqwing, and the cost of a large inbox
    Daemon {
        file: PathBuf,
        /// Another build of sudokud, which is measured first
        #[arg(long)]
        other: Option<PathBuf>,
        /// How many files each large inbox has
        #[arg(long, num_args = 0.., default_values_t = [10_000, 100_000])]
        inboxes: Vec<usize>,
    },
    /// The time that a page of the web page's list takes, and a search
    List {
        file: PathBuf,
        #[arg(long, default_value_t = 100_000)]
        jobs: usize,
    },
    /// How long new work waits under each heavy load, the peak memory, and the time to stop
    Loads(loads::LoadOptions),
    /// Plants a wrong digit in 10,000 classic puzzles, and mends them
    Mend { file: PathBuf },
    /// The canonical form of full grids, and the daemon with a catalogue of a million puzzles
    Catalogue { file: PathBuf },
    /// How far jobs overrun their budget
    Budgets { file: PathBuf, large_photo: PathBuf },
    /// Kills a daemon that archives and runs hooks, and then counts what is lost, parted or doubled
    Kills {
        #[arg(default_value_t = 1000)]
        count: usize,
        /// A folder on another file system, to hold the archive
        #[arg(long)]
        archive_in: Option<PathBuf>,
    },
}

fn main() -> anyhow::Result<()> {
    let Args { what, runs, .. } = Args::parse();
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let scratch = scratch.path();
    let samples = || vec![PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/inbox/collection.txt"))];
    match what {
        None => solver::against_peers(scratch, &samples(), &[], "", false, runs),
        Some(What::Solver { files, peers, options, as_is }) => {
            solver::against_peers(scratch, &files, &peers, &options, as_is, runs)
        }
        Some(What::Generate { peer }) => generate::against_peer(scratch, peer.as_deref(), runs),
        Some(What::Ratings { files }) => ratings::of_each_puzzle(scratch, &files, runs),
        Some(What::Jobs { file, other }) => jobs::against_check(scratch, &file, other.as_deref(), runs),
        Some(What::Workers { files }) => workers::speed_up(scratch, &files, runs),
        Some(What::Results { files }) => workers::results_cost(scratch, &files, runs),
        Some(What::Stalls { files }) => solver::stalls(scratch, &files),
        Some(What::Variants { files, peer }) => variants::against_peer(scratch, &files, &peer, runs),
        Some(What::Agree { peer, count, variants: true, .. }) => agree::on_variants(scratch, &peer, count),
        Some(What::Agree { files, peer, count, .. }) => agree::on_plain(scratch, &files, &peer, count),
        Some(What::Photos { files, other }) => pictures::photos(&files, other.as_deref()),
        Some(What::Book { file }) => pictures::book(&file),
        Some(What::Scale { file }) => scale::run(scratch, &file, runs),
        Some(What::Export { file }) => export::run(scratch, &file, runs),
        Some(What::Shapes { file, other }) => shapes::run(scratch, &file, other.as_deref(), runs),
        Some(What::Daemon { file, other, inboxes }) => {
            daemon::run(scratch, &file, other.as_deref(), &inboxes)
        }
        Some(What::List { file, jobs }) => list::run(scratch, &file, jobs),
        Some(What::Mend { file }) => mend::run(&file),
        Some(What::Catalogue { file }) => catalogue::run(scratch, &file),
        Some(What::Loads(options)) => loads::run(scratch, &options),
        Some(What::Budgets { file, large_photo }) => budgets::run(scratch, &file, &large_photo, runs),
        Some(What::Kills { count, archive_in }) => kills::run(scratch, count, archive_in.as_deref()),
    }
}
