//! Runs the hooks of new reports beside the jobs, and keeps what went wrong with them for `status`.
//!
//! Each hook has a queue for each team, so one that hangs or has much to do holds up no other.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::pending::PendingHook;

use crate::config::{HookCommand, Settings};
use crate::daemon::index::InboxPath;
use crate::hook::{self, HookError, HookEvent};
use crate::spell::{path_text, printable};
use crate::store::ReportKind;

/// How many runs of one queue may go on at once.
const RUNS_AT_ONCE: usize = 4;

#[derive(Clone, PartialEq, Eq, Hash)]
struct HookQueue {
    command: HookCommand,
    /// The section of the settings that the input is under.
    section: PathBuf,
}

struct HookRun {
    command: HookCommand,
    result: Result<(), HookError>,
}

struct FinishedHooks {
    report: PendingHook,
    runs: Vec<HookRun>,
}

#[derive(Default)]
pub struct HookRunner {
    tasks: JoinSet<FinishedHooks>,
    queues: HashMap<HookQueue, Arc<Semaphore>>,
    /// Reports with a hook that could not run. They are tried again at a reload, and at the next start.
    still_due: Vec<PendingHook>,
    /// For each input, how many of its reports are in `tasks`.
    running: HashMap<InboxPath, usize>,
    /// The hooks whose last run failed, and why.
    faults: BTreeMap<HookCommand, String>,
}

impl HookRunner {
    /// Runs what an earlier run of the daemon has left.
    pub fn resume(&mut self, settings: &Arc<Settings>) {
        PendingHook::load(&settings.outbox).into_iter().for_each(|report| self.start(report, settings));
    }

    pub fn reload(&mut self, settings: &Arc<Settings>) {
        self.faults.clear();
        std::mem::take(&mut self.still_due).into_iter().for_each(|report| self.start(report, settings));
    }

    /// The report has been published.
    pub fn start(&mut self, mut report: PendingHook, all_settings: &Arc<Settings>) {
        report.mark_published();
        let folder = report.input.folder();
        let (settings, section) = (all_settings.shared_for_folder(folder), all_settings.section_of(folder));
        let queue_up = |command: &HookCommand| {
            let queue = self.queues.entry(HookQueue { command: command.clone(), section: section.into() });
            (command.clone(), queue.or_insert_with(|| Arc::new(Semaphore::new(RUNS_AT_ONCE))).clone())
        };
        let hooks: Vec<_> = settings.hooks_for(report.status).map(queue_up).collect();
        *self.running.entry(report.input.clone()).or_default() += 1;
        self.tasks.spawn(async move {
            let (input, path) = (&report.input, report.input.path());
            let event = HookEvent {
                input: &path,
                input_path: settings.inbox.join(&path),
                report_path: settings
                    .outbox
                    .join(input.folder())
                    .join(ReportKind::Json.name_for(&input.name)),
                status: report.status,
            };
            let mut runs = Vec::new();
            for (command, queue) in hooks {
                let _place = queue.acquire().await;
                // Boxed, so that thousands of hooks that wait take little memory.
                let result = Box::pin(hook::run(&command, &event, settings.hook_timeout)).await;
                runs.push(HookRun { command, result });
            }
            FinishedHooks { report, runs }
        });
    }

    pub fn needs_report_of(&self, input: &InboxPath) -> bool {
        self.running.contains_key(input) || self.still_due.iter().any(|report| report.input == *input)
    }

    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty()
    }

    /// Waits until the hooks of one more report have ended.
    pub async fn finish_next(&mut self) {
        let Some(Ok(FinishedHooks { report, runs })) = self.tasks.join_next().await else { return };
        match self.running.get_mut(&report.input) {
            Some(reports @ 2..) => *reports -= 1,
            _ => drop(self.running.remove(&report.input)),
        }
        let is_still_due = runs.iter().any(|run| run.result.as_ref().is_err_and(HookError::is_still_due));
        for HookRun { command, result } in runs {
            let Err(error) = result else {
                self.faults.remove(&command);
                continue;
            };
            let (input, program) = (report.input.to_text(), path_text(&command.program));
            let message = format!("the hook {program} for {input} {error}");
            tracing::warn!(input, "{}", printable(&message));
            self.faults.insert(command, message);
        }
        if is_still_due { self.still_due.push(report) } else { report.forget() }
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.faults.values().cloned()
    }

    /// Kills the hooks that run. The next start runs them again.
    pub async fn stop(&mut self) {
        self.tasks.shutdown().await;
    }
}
