//! Runs one hook, with no shell and within its time limit.
//!
//! What users have named reaches it only through its environment, and never as an argument.

use std::io;
use std::path::{Path, PathBuf, absolute};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use tokio::process::Command;

use crate::config::HookCommand;
use crate::outcome::Status;

/// These are meant for the daemon alone.
const PRIVATE_VARIABLES: [&str; 4] = ["NOTIFY_SOCKET", "WATCHDOG_PID", "WATCHDOG_USEC", "SUDOKUD_TOKEN"];

#[derive(Debug, thiserror::Error)]
pub enum HookError {
    #[error(
        "cannot be started: {0}; check its path and its #! line, and that each argument is an item of the list; it stays due"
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

/// What a hook is told.
pub struct HookEvent<'a> {
    /// As reports name it.
    pub input: &'a Path,
    pub input_path: PathBuf,
    pub report_path: PathBuf,
    pub status: Status,
}

pub async fn run(hook: &HookCommand, event: &HookEvent<'_>, time_limit: Duration) -> Result<(), HookError> {
    let mut command = Command::new(&hook.program);
    command
        .args(&hook.arguments)
        .env("JOB_INPUT", event.input)
        .env("JOB_INPUT_PATH", absolute(&event.input_path)?)
        .env("JOB_REPORT", absolute(&event.report_path)?)
        .env("JOB_STATUS", if event.status == Status::Ok { "ok" } else { "error" })
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .process_group(0);
    PRIVATE_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
    let mut child = command.spawn()?;
    let mut group = ProcessGroup(child.id().and_then(|id| Pid::from_raw(id as i32)));
    let status = tokio::time::timeout(time_limit, child.wait()).await.map_err(|_| HookError::TimedOut)??;
    group.0 = None;
    if status.success() { Ok(()) } else { Err(HookError::Failed(status)) }
}
