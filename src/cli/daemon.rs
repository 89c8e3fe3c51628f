//! `watch` and `status`.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::args::{self, Flags, Watch};
use super::console;
use crate::daemon::status::Status;
use crate::daemon::{self, Mode};
use crate::job::naming::display;
use crate::report::json;

const SYSTEM_SETTINGS: &str = "/etc/sudokud/sudokud.toml";

pub fn watch(args: Watch, config: Option<PathBuf>) -> Result<bool> {
    let sources = args.sources(config);
    let settings = sources.load()?;
    daemon::logging::init(settings.log_level, console::has_colour(&io::stderr()));
    // A reload may raise the number of workers, so the threads are bounded for any.
    let runtime = console::runtime(1024)?;
    let mode = if args.once { Mode::Once } else { Mode::Watch };
    let (window, questions) = daemon::window::channel();
    if let Some(address) = settings.web.listen.filter(|_| mode == Mode::Watch) {
        #[cfg(feature = "web")]
        crate::web::start(address, &settings, window)?;
        #[cfg(not(feature = "web"))]
        return Err(anyhow::anyhow!("cannot listen on {address}: this build has no `web` feature"))
            .inspect_err(|_| drop(window));
    }
    let passed = runtime.block_on(daemon::run(settings, sources, mode, questions));
    // A thread that hangs on a dead share must not keep the process.
    runtime.shutdown_timeout(std::time::Duration::from_millis(500));
    Ok(passed?)
}

pub fn status(args: args::Status, config: Option<PathBuf>) -> Result<bool> {
    let mut outbox = args.sources(config.clone()).load()?.outbox;
    // With nothing named and no outbox here, the system's daemon is the one that is meant.
    if config.is_none() && args.outbox.is_none() && !outbox.exists() && Path::new(SYSTEM_SETTINGS).exists() {
        outbox = args.sources(Some(SYSTEM_SETTINGS.into())).load()?.outbox;
    }
    let name = display(&outbox);
    let status = Status::read(&outbox).with_context(|| format!("cannot look into the outbox {name}"))?;
    console::print(&if args.json { json::pretty(&status) } else { status.to_text(&name) })?;
    Ok(status.alive)
}
