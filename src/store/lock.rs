//! The lock that gives one daemon the sole right to write to an outbox.
//!
//! The system frees it when the process dies, so it is never stale.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

use super::folder::{Identity, Stamp};
use super::own_files;

const LOCK: &str = "lock";

#[derive(Debug)]
pub struct OutboxLock {
    _file: File,
    identity: Identity,
}

impl OutboxLock {
    /// `None` if another daemon holds it.
    pub fn take(outbox: &Path) -> io::Result<Option<Self>> {
        let file = own_files::make_folder(outbox)?.open_or_create(LOCK.as_ref())?;
        // `status` holds the lock for an instant, to see whether it is free. So try a few times.
        for _ in 0..10 {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self { identity: Stamp::of_open(&file)?.identity, _file: file })),
                Err(TryLockError::WouldBlock) => std::thread::sleep(std::time::Duration::from_millis(10)),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    /// False once the outbox has been emptied, replaced or mounted over.
    pub fn is_in(&self, outbox: &Path) -> bool {
        let stamp = own_files::folder(outbox).ok().and_then(|folder| folder.stamp(LOCK.as_ref()));
        stamp.is_some_and(|stamp| stamp.identity == self.identity)
    }

    pub fn is_held(outbox: &Path) -> io::Result<bool> {
        match own_files::folder(outbox).and_then(|folder| folder.read(LOCK.as_ref())) {
            Ok(file) => Ok(matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(error),
        }
    }
}
