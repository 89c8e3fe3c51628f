//! New work under each heavy load. It lands in the same folder as the load, which is the hardest case.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rustix::process::Signal;

use crate::live::Daemon;
use crate::sets::{self, Set};

/// How long new work is timed beside a load that would not end.
const ENDLESS_TIME: Duration = Duration::from_secs(20);
const TREE_FILES: usize = 20_000;

#[derive(clap::Args)]
pub struct LoadOptions {
    file: PathBuf,
    photo: PathBuf,
    large_photo: PathBuf,
    #[arg(long, default_value = "auto")]
    max_memory: String,
    /// Only this load, beside the idle daemon
    #[arg(long)]
    only: Option<Load>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Load {
    Idle,
    TwoStubbornFiles,
    FourteenStubbornFiles,
    StubbornAfterKills,
    Tree,
    LargeJson,
    LargePhotos,
}

impl Load {
    /// Writes the load's files, and returns how many jobs they are.
    fn write(self, folder: &Path, set: &Set, large_photo: &Path) -> Result<usize> {
        let copies = |count: usize| -> Result<usize> {
            (1..count).try_for_each(|copy| fs::hard_link(folder.join("0"), folder.join(copy.to_string())))?;
            Ok(count)
        };
        let stubborn = |files: usize, each: usize| -> Result<usize> {
            let mut lines = sets::stubborn_lines();
            (0..files).try_for_each(|file| {
                sets::write(&folder.join(file.to_string()), lines.by_ref().take(each))
            })?;
            Ok(files)
        };
        match self {
            Self::Idle => Ok(0),
            Self::TwoStubbornFiles => stubborn(2, 14),
            Self::FourteenStubbornFiles | Self::StubbornAfterKills => stubborn(14, 1),
            Self::Tree => {
                for (index, line) in set.lines().take(TREE_FILES).enumerate() {
                    let branch = folder.join(format!("tree/{}", index / 100));
                    fs::create_dir_all(&branch)?;
                    fs::write(branch.join(format!("{index}.txt")), line)?;
                }
                Ok(TREE_FILES)
            }
            Self::LargeJson => {
                sets::write_json(&folder.join("0"), set)?;
                copies(20)
            }
            Self::LargePhotos => {
                fs::copy(large_photo, folder.join("0"))?;
                copies(30)
            }
        }
    }

    fn ends(self) -> bool {
        matches!(self, Self::Tree | Self::LargeJson | Self::LargePhotos)
    }
}

/// One kind of new work, and the milliseconds that each drop of it took.
struct Probe {
    name: &'static str,
    content: Vec<u8>,
    millis: Vec<f64>,
}

impl Probe {
    fn new(name: &'static str, content: impl Into<Vec<u8>>) -> Self {
        Self { name, content: content.into(), millis: Vec::new() }
    }

    fn drop_in(&mut self, daemon: &Daemon) -> Result<()> {
        let name = format!("{}-{}", self.name, self.millis.len());
        self.millis.push(daemon.millis_to_report(&name, &self.content)?);
        ensure!(daemon.root.join(format!("outbox/{name}.solution.txt")).exists(), "{name} did not pass");
        sleep(Duration::from_millis(20));
        Ok(())
    }

    fn median_and_worst(&mut self) -> String {
        self.millis.sort_by(f64::total_cmp);
        format!("{:.0}, {:.0}", self.millis[self.millis.len() / 2], self.millis[self.millis.len() - 1])
    }
}

pub fn run(scratch: &Path, options: &LoadOptions) -> Result<()> {
    let set = Set::load(&options.file)?;
    println!("Milliseconds: the median and the worst.");
    println!("| Load | Drops | Lone puzzle | List | Photo | Peak MB | SIGTERM | Load done in |");
    let is_chosen = |load: &&Load| **load == Load::Idle || options.only.is_none_or(|only| only == **load);
    for &load in Load::value_variants().iter().filter(is_chosen) {
        let root = tempfile::tempdir_in(scratch)?;
        measure(root.path(), load, &set, options)?;
    }
    Ok(())
}

fn measure(root: &Path, load: Load, set: &Set, options: &LoadOptions) -> Result<()> {
    let staged = root.join("load");
    fs::create_dir(&staged)?;
    fs::write(root.join("sudokud.toml"), format!("max_memory = '{}'", options.max_memory))?;
    let jobs = load.write(&staged, set, &options.large_photo)?;
    let list = |count| set.lines().take(count).collect::<Vec<_>>().join("\n");
    let mut probes = [
        Probe::new("lone", list(1)),
        Probe::new("list", list(250)),
        Probe::new("photo", fs::read(&options.photo)?),
    ];
    rustix::fs::sync();

    let mut daemon = Daemon::start(root)?;
    for entry in staged.read_dir()? {
        let entry = entry?;
        fs::rename(entry.path(), root.join("inbox").join(entry.file_name()))?;
    }
    for _ in 0..if load == Load::StubbornAfterKills { 5 } else { 0 } {
        sleep(Duration::from_millis(2500));
        daemon.millis_to_stop(Signal::KILL)?;
        daemon = Daemon::start(root)?;
    }
    let (started, mut drops) = (Instant::now(), 0);
    let is_over = |drops: usize| match load.ends() {
        true => daemon.status()["done"].as_u64() >= Some((jobs + drops) as u64),
        false => started.elapsed() > ENDLESS_TIME,
    };
    while !is_over(drops) {
        for probe in [0, 0, 0, 0, 0, 1, 2] {
            probes[probe].drop_in(&daemon)?;
            drops += 1;
        }
        // The status is up to date after this, and the load has had the workers to itself for a while.
        sleep(Duration::from_millis(300));
    }
    let (seconds, peak) = (started.elapsed().as_secs_f64(), daemon.megabytes("VmHWM")?);
    ensure!(!load.ends() || daemon.status()["failed"] == 0, "a job of the load failed: {}", daemon.status());
    let stop = daemon.millis_to_stop(Signal::TERM)?;
    for Probe { name, millis, .. } in &probes {
        (0..millis.len())
            .try_for_each(|index| fs::remove_file(root.join(format!("inbox/{name}-{index}"))))?;
    }
    let stop = stop.max(worst_stop(root)?);
    let times = probes.each_mut().map(Probe::median_and_worst).join(" | ");
    let done_in = if load.ends() { format!("{seconds:.0} s") } else { String::new() };
    println!("| {load:?} | {drops} | {times} | {peak:.0} | {stop:.0} | {done_in} |");
    Ok(())
}

/// Starts the load again several times, and stops the daemon at another point of it each time.
fn worst_stop(root: &Path) -> Result<f64> {
    [50, 300, 1000, 3000].into_iter().try_fold(0.0, |worst, millis| {
        fs::remove_dir_all(root.join("outbox"))?;
        rustix::fs::sync();
        let mut daemon = Daemon::start(root)?;
        sleep(Duration::from_millis(millis));
        Ok(daemon.millis_to_stop(Signal::TERM)?.max(worst))
    })
}
