//! Removes a command's temporary files when it is stopped by Ctrl-C or SIGTERM.
//!
//! It is for commands only. The daemon handles those signals itself.

use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::folder::Folder;
use super::temp_file::TempFile;
use crate::sync::lock;

/// No other file ever gets a temporary name, so it does no harm that these stay after their rename.
static TEMP_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// `create` makes a temporary file in `folder`.
pub fn remove_if_interrupted(
    folder: &Folder,
    create: impl FnOnce() -> io::Result<(TempFile, File)>,
) -> io::Result<(TempFile, File)> {
    let mut paths = lock(&TEMP_FILES);
    if paths.is_empty() {
        let mut signals = Signals::new([SIGINT, SIGTERM])?;
        std::thread::spawn(move || {
            for signal in signals.forever() {
                let paths = lock(&TEMP_FILES);
                paths.iter().for_each(|path| _ = std::fs::remove_file(path));
                // A shell stops its script only if the command has died of the signal.
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
    create().inspect(|(temp, _)| paths.push(folder.path().join(temp.name())))
}
