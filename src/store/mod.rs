//! Writes files safely, and knows the layout of the outbox, the archive and the reports of `nightly`.
//!
//! Three things must stay true:
//!
//! - A file appears whole or not at all. Every one is written as a [`TempFile`], and then renamed.
//! - In a shared folder, no link is followed and no pipe is opened. All access goes through [`Folder`].
//! - Only what is ours is replaced, moved or removed, and only by code in here. `ours` has the rule.

pub mod archive;
mod bank_file;
mod folder;
mod interrupt;
mod journal;
mod known_folders;
mod lock;
mod ours;
pub mod outbox;
mod output_file;
pub mod own_files;
mod publisher;
pub mod run_folders;
mod staged;
mod temp_file;
mod write_behind;

pub use self::bank_file::{BankFile, empty_draft, syncing_meanwhile};
pub use self::folder::{Folder, FolderEntry, Identity, Stamp};
pub use self::journal::{Journal, JournalEntry};
pub use self::known_folders::{FolderMark, KnownFolders};
pub use self::lock::OutboxLock;
pub use self::ours::{CHANGES_HEADER, NotOurs, OwnKind};
pub use self::outbox::ReportKind;
pub use self::output_file::OutputFile;
pub use self::publisher::Publisher;
pub use self::staged::{StagedCopy, StagedReports, StagedResults};
#[cfg(feature = "web")]
pub use self::temp_file::TempFile;
pub use self::temp_file::TempKind;
