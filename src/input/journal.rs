//! Tells whether an SQLite database has changes that are not in its own file yet.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileExt;

use crate::outcome::DATABASE_EXTENSIONS;

pub const LIVE_JOURNAL: &str = "it is a database with a live journal, so it is not whole; close the program that has it open, or open and close it once with sqlite3";

/// How a write-ahead log and a rollback journal start while they hold anything.
const JOURNALS: [(&str, &[u8; 3]); 2] = [("-wal", b"\x37\x7f\x06"), ("-journal", b"\xd9\xd5\x05")];

/// SQLite writes the start of a new database last, so until then that is empty or zeros.
pub fn is_no_database(file: &File) -> bool {
    let mut start = [0; 6];
    file.read_exact_at(&mut start, 0).is_ok() && start != *b"SQLite" && start != [0; 6]
}

/// `open` gives the file of that name beside it, if there is one.
pub fn has_live_journal(name: &OsStr, open: impl Fn(&OsStr) -> Option<File>) -> bool {
    JOURNALS.iter().any(|(suffix, magic)| {
        let (journal, mut start) = (OsString::from_iter([name, suffix.as_ref()]), [0; 3]);
        open(&journal).is_some_and(|mut file| file.read_exact(&mut start).is_ok() && start == **magic)
    })
}

/// Whether a name is that of a file that SQLite keeps beside a database.
pub fn is_journal(name: &[u8]) -> bool {
    let Some(dash) = name.iter().rposition(|&byte| byte == b'-') else { return false };
    let extension = name[..dash].rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let is_one_of =
        |part: &[u8], words: &[&str]| words.iter().any(|it| part.eq_ignore_ascii_case(it.as_bytes()));
    is_one_of(&name[dash + 1..], &["wal", "shm", "journal"]) && is_one_of(extension, &DATABASE_EXTENSIONS)
}
