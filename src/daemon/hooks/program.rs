//! Runs one hook, with no shell and within its time limit.
//!
//! What users have named reaches it only through its environment, and never as an argument.

use std::io;
use std::path::absolute;
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::Command;

use super::pending::PendingHook;
use crate::config::{HookCommand, Settings};
use crate::outcome::Status;
use crate::store::ReportKind;

/// These are meant for the daemon alone.
const PRIVATE_VARIABLES: [&str; 4] = ["NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC", "SUDOKUD_TOKEN"];

#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error(
        "cannot be started: {0}; check its path and its #! line, and that each argument is an item of the list; it will be run after a reload"
    )]
    NotStarted(#[from] io::Error),
    #[error("ended with {0}")]
    Failed(ExitStatus),
    #[error("was killed after hook_timeout")]
    TimedOut,
}

impl HookError {
    /// A hook that was killed by someone else, as in a shutdown, has not had its run either.
    pub fn is_still_due(&self) -> bool {
        match self {
            Self::NotStarted(_) => true,
            Self::Failed(status) => status.code().is_none(),
            Self::TimedOut => false,
        }
    }
}

/// Kills a hook and all that it has started, unless the hook has ended.
struct ProcessGroup(Option<Pid>);

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.0.inspect(|&leader| _ = kill_process_group(leader, Signal::KILL));
    }
}

pub async fn run(hook: &HookCommand, report: &PendingHook, settings: &Settings) -> Result<(), HookError> {
    let input = &report.input;
    let report_path = settings.outbox.join(input.folder()).join(ReportKind::Json.name_for(&input.name));
    let mut command = Command::new(&hook.program);
    command
        .args(&hook.arguments)
        .env("JOB_INPUT", input.path())
        .env("JOB_INPUT_PATH", absolute(settings.inbox.join(input.path()))?)
        .env("JOB_REPORT", absolute(report_path)?)
        .env("JOB_STATUS", if report.status == Status::Ok { "ok" } else { "error" })
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .process_group(0);
    PRIVATE_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    let mut child = command.spawn()?;
    let mut group = ProcessGroup(child.id().and_then(|id| Pid::from_raw(id as i32)));
    let status = tokio::time::timeout(settings.hook_timeout, child.wait())
        .await
        .map_err(|_| HookError::TimedOut)??;
    group.0 = None;
    if status.success() { Ok(()) } else { Err(HookError::Failed(status)) }
}
