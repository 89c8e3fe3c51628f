//! `watch`, which runs the daemon, and `status` and `confirm-folders`, which deal with one that runs.

use std::io;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::args::{StatusArgs, WatchArgs};
use super::{allocator, console, workers};
use crate::config::{Settings, Sources};
use crate::daemon::{self, DaemonHandle, DaemonStatus, RunMode};
use crate::logging;
use crate::outcome::Status;
use crate::report::json;
use crate::spell::{path_text, printable};

const SYSTEM_SETTINGS: &str = "/etc/sudokud/sudokud.toml";

pub fn watch(args: &WatchArgs, sources: Sources) -> Result<Status> {
    allocator::restart_to_free_large_buffers();
    let settings = sources.load()?;
    logging::init(settings.log_level, console::has_colour(&io::stderr()));
    // A reload may raise the number of workers, so there are threads enough for the most that it allows.
    let runtime = workers::runtime(1024)?;
    let mode = if args.once { RunMode::Once } else { RunMode::Watch };
    let (handle, queries) = DaemonHandle::new();
    if let Some(address) = settings.listen.filter(|_| mode == RunMode::Watch) {
        #[cfg(feature = "web")]
        crate::web::start(address, &settings, handle)?;
        #[cfg(not(feature = "web"))]
        return Err(anyhow::anyhow!("cannot listen on {address}: this build has no `web` feature"))
            .inspect_err(|_| drop(handle));
    }
    let status = runtime.block_on(daemon::run(settings, sources, mode, queries));
    // A thread that hangs on a dead share must not keep the process alive.
    runtime.shutdown_timeout(Duration::from_millis(20));
    Ok(status?)
}

/// If nothing is named and there is no outbox here, the user means the system's daemon.
fn daemon_settings(sources: Sources) -> Result<Settings> {
    let settings = sources.load()?;
    let is_named = sources.file.is_some() || !sources.flags.is_empty();
    if is_named || settings.outbox.exists() || !Path::new(SYSTEM_SETTINGS).exists() {
        return Ok(settings);
    }
    Ok(Sources { file: Some(SYSTEM_SETTINGS.into()), ..sources }.load()?)
}

pub fn confirm_folders(sources: Sources) -> Result<Status> {
    let settings = daemon_settings(sources)?;
    let folders = daemon::confirm_folders(&settings).with_context(|| {
        format!(
            "cannot confirm the folders of the outbox {}; use the daemon's own settings, and see that its folders exist",
            path_text(&settings.outbox)
        )
    })?;
    let line = |folder| format!("Confirmed: {}\n", printable(&path_text(folder)));
    console::print(&folders.iter().map(line).collect::<String>())?;
    Ok(Status::Ok)
}

pub fn status(args: &StatusArgs, sources: Sources) -> Result<Status> {
    let outbox = daemon_settings(sources)?.outbox;
    let name = path_text(&outbox);
    let status =
        DaemonStatus::read(&outbox).with_context(|| format!("cannot look into the outbox {name}"))?;
    console::print(&if args.json { json::pretty(&status) } else { status.to_text(&name) })?;
    Ok(Status::of(status.alive))
}
