//! The scheduler alone, with a clock that stands still until a test moves it.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::mpsc;

use super::state::{JobEvent, Scheduler};
use crate::config::{Settings, Sources};
use crate::daemon::clock::SchedulerClock;
use crate::daemon::handle::KnownJob;
use crate::daemon::index::{InboxPath, JobState};
use crate::daemon::mode::RunMode;
use crate::daemon::scan::scan;
use crate::daemon::watcher::FileChange;
use crate::store::Folder;

const GOOD: &str = "1..4.4.2.1..4..1";
const BAD: &str = "11.4.4.2.1..4..1";

const MAP: &str = "AABB\nAABB\nCCDD\nCCDD\n";

struct Rig {
    scheduler: Scheduler,
    events: mpsc::UnboundedReceiver<JobEvent>,
    now: Arc<Mutex<Instant>>,
    root: tempfile::TempDir,
}

impl Rig {
    fn new(settings: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let file = root.path().join("s.toml");
        std::fs::write(&file, format!("inbox = 'inbox'\noutbox = 'outbox'\nworkers = 1\n{settings}"))
            .unwrap();
        let settings: Settings = Sources { file: Some(file), flags: Vec::new() }.load().unwrap();
        crate::daemon::folders::prepare(&settings).unwrap();
        crate::daemon::recognition::learn(&settings).unwrap();
        let (now, (results, events)) = (Arc::new(Mutex::new(Instant::now())), mpsc::unbounded_channel());
        let scheduler = Scheduler::new(
            Arc::new(settings),
            RunMode::Watch,
            SchedulerClock::Set(now.clone()),
            Arc::default(),
            results,
        );
        Self { scheduler, events, now, root }
    }

    fn put(&mut self, name: &str, text: &str, change: FileChange) {
        let path = self.root.path().join("inbox").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
        self.scheduler.observe(name.as_ref(), change);
    }

    /// Moves the clock, and lets all work end that is then due.
    async fn pass(&mut self, seconds: f64) {
        *self.now.lock().unwrap() += Duration::from_secs_f64(seconds);
        self.scheduler.advance();
        while self.scheduler.has_active_jobs() || self.scheduler.running_rechecks > 0 {
            self.scheduler.finish(self.events.recv().await.unwrap());
            self.scheduler.advance();
        }
    }

    fn restart(&mut self, settings: Arc<Settings>) {
        let (clock, results) = (self.scheduler.clock.clone(), self.scheduler.results.clone());
        self.scheduler = Scheduler::new(settings.clone(), RunMode::Watch, clock, Arc::default(), results);
        self.scheduler.apply_scan(scan(&settings, vec!["".into()]));
        self.scheduler.advance();
    }

    fn has(&self, path: &str) -> bool {
        self.root.path().join(path).exists()
    }

    fn is_running(&self, name: &str) -> bool {
        self.scheduler.index.get(&InboxPath::of(name.as_ref()).unwrap()).unwrap().state == JobState::Running
    }
}

#[tokio::test]
async fn a_pass_waits_to_settle_and_a_failure_for_its_grace() {
    let mut rig = Rig::new("settle = 10\ngrace = 100\n[folder.quick]\nsettle = 1");
    for (name, text) in [("good", GOOD), ("bad", BAD), ("quick/good", GOOD)] {
        rig.put(name, text, FileChange::Written);
    }
    rig.put("renamed", GOOD, FileChange::Arrived);
    for (seconds, reported) in [(0.0, 1), (1.0, 2), (8.9, 2), (0.1, 3), (89.9, 3), (0.1, 4)] {
        rig.pass(seconds).await;
        let has = ["renamed", "quick/good", "good", "bad"]
            .map(|name| rig.has(&format!("outbox/{name}.report.json")));
        assert_eq!(has, [0, 1, 2, 3].map(|index| index < reported), "{seconds}");
    }
}

#[tokio::test]
async fn a_restart_keeps_only_the_reports_that_are_still_right() {
    restart_after_changes(false).await;
    restart_after_changes(true).await;
}

async fn restart_after_changes(has_receipts: bool) {
    let mut rig = Rig::new("settle = 1\ngrace = 0");
    let names: Vec<_> = (0..300).map(|index| format!("{}/{index}", index % 2)).collect();
    names.iter().for_each(|name| rig.put(name, GOOD, FileChange::Arrived));
    rig.pass(0.0).await;
    if has_receipts {
        rig.scheduler.save_receipts();
    }
    let root = rig.root.path().to_owned();
    let write = |name: &str, text: &str| std::fs::write(root.join(name), text).unwrap();
    write("inbox/0/0", BAD);
    write("inbox/0/2.boxmap", MAP);
    write("outbox/0/4.solution.txt", "");
    write("outbox/0/6.report.json", "");

    rig.restart(rig.scheduler.settings.clone());
    // These two change after they have been found right, and before the scheduler has heard of that.
    let mut rechecked = rig.events.recv().await.unwrap();
    while !matches!(&rechecked, JobEvent::Rechecked(files, _) if files[0].key.to_text() == "0/0") {
        rig.scheduler.finish(rechecked);
        rechecked = rig.events.recv().await.unwrap();
    }
    rig.put("0/10", BAD, FileChange::Written);
    rig.put("0/100.boxmap", MAP, FileChange::Written);
    rig.scheduler.finish(rechecked);
    rig.pass(0.0).await;
    let is_unfinished =
        |name: &&String| matches!(rig.scheduler.known_job(name.as_ref()), KnownJob::Unfinished);
    assert_eq!(
        Vec::from_iter(names.iter().filter(is_unfinished)),
        ["0/0", "0/2", "0/4", "0/6", "0/10", "0/100"]
    );
    rig.pass(1.0).await;
    assert!(rig.scheduler.is_idle() && rig.has("outbox/0/0.error.txt") && rig.has("outbox/0/10.error.txt"));
    assert_eq!(rig.scheduler.history.passed, 4);
}

/// A job that is known by its receipt has no counts, since its report is not read.
#[tokio::test]
async fn a_receipt_holds_only_for_the_same_file_reports_and_settings() {
    let mut rig = Rig::new("settle = 0\ngrace = 0");
    let root = rig.root.path().to_owned();
    let pair = format!("{GOOD}\n{}\n", GOOD.replace('1', "3"));
    let names = ["kept", "kept pair", "rewritten", "swapped", "no results", "other report"];
    for name in names {
        rig.put(
            name,
            if ["kept pair", "no results"].contains(&name) { &pair } else { GOOD },
            FileChange::Arrived,
        );
    }
    rig.put("failed", BAD, FileChange::Arrived);
    std::fs::write(root.join("older"), BAD).unwrap();
    rig.pass(0.0).await;
    rig.scheduler.save_receipts();

    // The length and the time of these stay the same. Only the change time or the inode tells.
    std::thread::sleep(Duration::from_millis(30));
    let keeping_time = |path: &str, change: &dyn Fn(&Path)| {
        let (path, time) = (root.join(path), root.join(path).metadata().unwrap().modified().unwrap());
        change(&path);
        std::fs::File::open(path).unwrap().set_modified(time).unwrap();
    };
    keeping_time("inbox/rewritten", &|path| std::fs::write(path, BAD).unwrap());
    keeping_time("inbox/swapped", &|path| std::fs::rename(root.join("older"), path).unwrap());
    keeping_time("outbox/other report.report.json", &|path| {
        std::fs::write(path, " ".repeat(std::fs::read(path).unwrap().len())).unwrap()
    });
    std::fs::remove_file(root.join("outbox/no results.results.csv")).unwrap();

    let settings = rig.scheduler.settings.clone();
    let mut strict = settings.clone();
    Arc::make_mut(&mut strict).strict = true;
    let is_local = Folder::root(&root).unwrap().is_on_local_disk();
    for (settings, expected) in [(strict, &[][..]), (settings, &names[..2 * usize::from(is_local)])] {
        rig.restart(settings);
        let Some(JobEvent::Rechecked(files, summaries)) = rig.events.recv().await else { panic!() };
        let unread = files
            .iter()
            .zip(summaries)
            .filter(|(_, it)| it.as_ref().is_some_and(|it| it.counts.puzzles == 0));
        assert_eq!(Vec::from_iter(unread.map(|(file, _)| file.key.to_text())), expected);
    }
}

#[tokio::test]
async fn a_change_puts_off_the_archive() {
    let mut rig = Rig::new("after = 'archive'\narchive_after = 60");
    rig.put("p", GOOD, FileChange::Arrived);
    rig.pass(59.0).await;
    rig.put("p", &format!("{GOOD}\n"), FileChange::Arrived);
    rig.pass(59.0).await;
    assert!(rig.has("inbox/p"));
    rig.pass(1.0).await;
    assert!(rig.has("archive/p") && !rig.has("inbox/p"));
}

#[tokio::test]
async fn a_lone_file_starts_at_once_behind_a_pile() {
    let mut rig = Rig::new("");
    (0..200).for_each(|index| rig.put(&index.to_string(), GOOD, FileChange::Arrived));
    rig.scheduler.advance();
    rig.put("lone", GOOD, FileChange::Arrived);
    rig.scheduler.advance();
    assert!(rig.is_running("lone") && !rig.scheduler.ready.is_empty());
    rig.pass(0.0).await;
    assert!(rig.scheduler.is_idle() && rig.scheduler.history.passed == 201);
}

#[tokio::test]
async fn a_report_that_cannot_be_written_is_named_until_it_is() {
    let mut rig = Rig::new("");
    std::fs::write(rig.root.path().join("outbox/team"), "in the way").unwrap();
    rig.put("team/p", GOOD, FileChange::Arrived);
    rig.pass(0.0).await;
    rig.put("other", GOOD, FileChange::Arrived);
    rig.pass(0.0).await;
    assert!(rig.scheduler.write_fault.warning().unwrap().ends_with("team/p"));
    std::fs::remove_file(rig.root.path().join("outbox/team")).unwrap();
    rig.pass(0.2).await;
    assert!(!rig.has("outbox/team/p.report.json"));
    rig.pass(0.1).await;
    assert!(rig.has("outbox/team/p.report.json") && rig.scheduler.write_fault.warning().is_none());
}

#[tokio::test]
async fn a_job_that_has_seen_many_deaths_waits_and_then_runs() {
    let mut rig = Rig::new("");
    rig.put("p", GOOD, FileChange::Arrived);
    rig.pass(0.0).await;
    let (outbox, report) = (rig.root.path().join("outbox"), rig.root.path().join("outbox/p.report.json"));
    let hash =
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(&report).unwrap()).unwrap()["source_hash"]
            .take();
    std::fs::write(outbox.join(".sudokud/suspects.json"), format!("{{{hash}: 10}}")).unwrap();
    std::fs::remove_file(report).unwrap();
    rig.scheduler.crash_guard =
        Arc::new(crate::daemon::crash_guard::CrashGuard::load(&outbox, rig.scheduler.clock.now()));
    rig.scheduler.recheck_all();
    rig.pass(31.0).await;
    assert!(
        !rig.has("outbox/p.report.json") && rig.scheduler.crash_fault.warning().unwrap().contains("10 times")
    );
    rig.pass(33.0).await;
    assert!(rig.has("outbox/p.solution.txt") && rig.has("outbox/p.report.json"));
    assert!(rig.scheduler.crash_fault.warning().is_none());
}
