//! A file that does not fill the page cache as it grows.
//!
//! The system is advised to write out the older parts of the file, and to reuse their pages.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, mpsc};

use crate::page_cache::{STEP, release};
use crate::pipeline::DraftSpace;

/// A page is freed only once it is on the disk, so each piece of advice covers this much again.
const WINDOW: u64 = 16 * STEP;

pub struct WriteBehind {
    file: Arc<File>,
    written: u64,
    /// Sends the file's length to the thread that gives the advice.
    adviser: Option<mpsc::Sender<u64>>,
}

impl From<File> for WriteBehind {
    fn from(file: File) -> Self {
        Self { file: Arc::new(file), written: 0, adviser: None }
    }
}

impl WriteBehind {
    pub fn written(&self) -> u64 {
        self.written
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn sync_data(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Passes over `len` bytes of a regular file that is not opened to append.
    pub fn keep_room(&mut self, len: usize) -> io::Result<DraftSpace> {
        let end = (&*self.file).seek(SeekFrom::Current(len as i64))?;
        self.count(len);
        Ok(DraftSpace { file: self.file.clone(), offset: end - len as u64 })
    }

    fn count(&mut self, len: usize) {
        let steps = self.written / STEP;
        self.written += len as u64;
        if self.written / STEP > steps {
            let adviser = self.adviser.get_or_insert_with(|| start_adviser(&self.file));
            // The latest bytes may not have been written yet.
            let _ = adviser.send((self.written - len as u64) / STEP * STEP);
        }
    }
}

impl Write for WriteBehind {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&*self.file).write(bytes).inspect(|&len| self.count(len))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// On a slow disk the advice blocks, so it has a thread of its own that nobody waits for. If that thread
/// cannot be started, the file is written all the same.
fn start_adviser(file: &Arc<File>) -> mpsc::Sender<u64> {
    let (sender, lengths) = mpsc::channel::<u64>();
    let file = Arc::downgrade(file);
    let _ = std::thread::Builder::new().name("write-behind".into()).spawn(move || {
        for length in lengths {
            let Some(file) = file.upgrade() else { return };
            release(&file, length.saturating_sub(WINDOW)..length);
        }
    });
    sender
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_of_several_steps_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big");
        let bytes: Vec<_> = (0..=250).collect::<Vec<u8>>().repeat(3 * STEP as usize / 250);
        let mut file = WriteBehind::from(File::create(&path).unwrap());
        bytes.chunks(1_000_003).for_each(|part| file.write_all(part).unwrap());
        assert_eq!(file.written(), bytes.len() as u64);
        drop(file);
        assert!(std::fs::read(path).unwrap() == bytes);
    }
}
