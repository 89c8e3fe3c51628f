//! Kills a daemon at random moments, while it archives jigsaws with their maps and runs a hook for each.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::process::Signal;
use sudokud_samples::Rng;

use crate::live::Daemon;
use crate::process::{self, BINARY};

const PAIRS_PER_KILL: usize = 8;
/// It does not pass without its map.
const PUZZLE: &str = include_str!("../../inbox/jigsaw.txt");
const MAP: &str = include_str!("../../inbox/jigsaw.boxmap.txt");

pub fn run(scratch: &Path, kills: usize, archive_in: Option<&Path>) -> Result<()> {
    let archive = tempfile::tempdir_in(archive_in.unwrap_or(scratch))?;
    let (archive, inbox) = (archive.path(), scratch.join("inbox"));
    let hook = r#"['sh', '-c', 'echo "$JOB_STATUS $JOB_INPUT" >>hooked']"#;
    let settings =
        format!("settle = 0\nafter = 'archive'\narchive_after = 0\narchive = {archive:?}\non_done = {hook}");
    fs::write(scratch.join("sudokud.toml"), settings)?;
    fs::create_dir(&inbox)?;
    let (mut rng, mut with_work_left, mut while_moving) = (Rng::new(1), 0, 0);
    for kill in 0..kills {
        for pair in kill * PAIRS_PER_KILL..(kill + 1) * PAIRS_PER_KILL {
            fs::write(inbox.join(format!("{pair}.txt")), format!("# {pair}\n{PUZZLE}"))?;
            fs::write(inbox.join(format!("{pair}.boxmap")), MAP)?;
        }
        let mut daemon = Daemon::spawn(BINARY.as_ref(), scratch)?;
        // The more there is to do, the longer it may live. So kills fall in every step, on any machine.
        sleep(Duration::from_micros(rng.below(10_000 + 1000 * names(&inbox)?.len()) as u64));
        daemon.millis_to_stop(Signal::KILL)?;
        with_work_left += usize::from(!names(&inbox)?.is_empty());
        let records = names(&scratch.join("outbox/.sudokud")).unwrap_or_default();
        while_moving += usize::from(records.iter().any(|name| name.starts_with("archiving")));
    }
    process::run(&format!("cd {{}}; '{}' --once --config sudokud.toml", BINARY), scratch)?;

    let (left, stored, reports) = (names(&inbox)?, names(archive)?, names(&scratch.join("outbox"))?);
    let hooked = fs::read_to_string(scratch.join("hooked"))?;
    let (pairs, hook_runs) = (kills * PAIRS_PER_KILL, hooked.lines().collect::<HashSet<_>>());
    let count = |is_faulty: &dyn Fn(usize) -> bool| (0..pairs).filter(|&pair| is_faulty(pair)).count();
    let is_stored = |pair| {
        fs::read_to_string(archive.join(format!("{pair}.txt")))
            .is_ok_and(|text| text == format!("# {pair}\n{PUZZLE}"))
    };
    let faults = [
        ("not in the archive", count(&|pair| !is_stored(pair))),
        ("parted from their map", count(&|pair| !stored.contains(&format!("{pair}.boxmap")))),
        ("with no solution", count(&|pair| !reports.contains(&format!("{pair}.txt.solution.txt")))),
        ("with no hook", count(&|pair| !hook_runs.contains(&*format!("ok {pair}.txt")))),
        ("false alarms", hooked.matches("error").count()),
        ("copies or temporary files", (left.len() + stored.len() + reports.len()).abs_diff(4 * pairs + 1)),
    ];
    println!("{kills} kills, {with_work_left} with work left, {while_moving} during a move; {pairs} puzzles");
    println!("  {} hooks ran again", hooked.lines().count() - hook_runs.len());
    faults.iter().for_each(|(what, count)| println!("  {count} {what}"));
    ensure!(faults.iter().all(|(_, count)| *count == 0), "the kills did harm; the inbox holds {left:?}");
    Ok(())
}

fn names(folder: &Path) -> Result<HashSet<String>> {
    folder.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
}
