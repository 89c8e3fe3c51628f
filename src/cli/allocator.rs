//! Makes the C library give large buffers back to the system when they are freed.
//!
//! By default glibc learns to keep them, separately for each group of threads. The process then holds far
//! more than its jobs do, and passes `max_memory`. Without `unsafe`, only a variable can change that, and
//! glibc reads it when the program starts.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// See mallopt(3).
const VARIABLE: &str = "MALLOC_MMAP_THRESHOLD_";
const LARGE_BUFFER_BYTES: usize = 1 << 20;

/// Starts the program again in this process, unless the variable is set. So it must come before all other work.
pub fn restart_to_free_large_buffers() {
    if cfg!(target_env = "gnu")
        && env::var_os(VARIABLE).is_none()
        && let Ok(program) = env::current_exe()
    {
        // It returns only if it has failed, and the daemon then works as it is.
        let _ = Command::new(program)
            .args(env::args_os().skip(1))
            .env(VARIABLE, LARGE_BUFFER_BYTES.to_string())
            .exec();
    }
}
