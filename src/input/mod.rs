//! Decides which files are inputs, and pairs each with its box map. It never reads their content.
//!
//! The commands and the daemon share these rules, so that both see the same jobs in a folder.

mod file;
mod ignore;
mod journal;
mod walk;

pub use self::file::{Input, InputFile, InputSource};
pub use self::ignore::{CONFLICT_COPY, IgnoreRules, is_conflict_copy};
pub use self::journal::{LIVE_JOURNAL, has_live_journal, is_no_database};
pub use self::walk::{find_inputs, named_file, with_its_maps};
