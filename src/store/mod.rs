//! Writes files safely, and knows the layout of the outbox.
//!
//! Two things must stay true:
//!
//! - A file appears whole or not at all. Every one is written as a [`TempFile`], and then renamed.
//! - In a shared folder, no link is followed and no pipe is opened. All access goes through [`Folder`].

mod folder;
mod interrupt;
mod journal;
mod lock;
pub mod outbox;
mod output_file;
pub mod own_files;
mod publisher;
mod staged;
mod temp_file;
mod write_behind;

pub use self::folder::{Folder, FolderEntry, Identity, Stamp};
pub use self::journal::{Journal, JournalEntry};
pub use self::lock::OutboxLock;
pub use self::outbox::ReportKind;
pub use self::output_file::OutputFile;
pub use self::publisher::Publisher;
pub use self::staged::{StagedReports, StagedResults};
pub use self::temp_file::{TempFile, TempKind, replace_link};
