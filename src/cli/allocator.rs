//! Makes the C library give large buffers back to the system when they are freed.
//!
//! By default glibc learns to keep them, separately for each group of threads. The process then holds far
//! more than its jobs do, and passes `max_memory`. Without `unsafe`, only variables can change that, and
//! glibc reads them when the program starts.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

/// For these two, see mallopt(3).
const THRESHOLD: &str = "MALLOC_MMAP_THRESHOLD_";
const ARENAS: &str = "MALLOC_ARENA_MAX";
const LARGE_BUFFER_BYTES: usize = 1 << 20;
/// Small buffers are reused only within their arena. With fewer arenas, the workers would wait for each other.
const ARENAS_PER_CORE: usize = 2;

/// Starts the program again in this process, unless the threshold is set. So it must come before all other work.
pub fn restart_to_free_large_buffers() {
    if cfg!(target_env = "gnu")
        && env::var_os(THRESHOLD).is_none()
        && let (Ok(program), Ok(cores)) = (env::current_exe(), std::thread::available_parallelism())
    {
        // It returns only if it has failed, and the daemon then works as it is.
        let _ = Command::new(program)
            .args(env::args_os().skip(1))
            .env(THRESHOLD, LARGE_BUFFER_BYTES.to_string())
            .env(ARENAS, (ARENAS_PER_CORE * cores.get()).to_string())
            .exec();
    }
}
