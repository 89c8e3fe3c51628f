//! The members of a zip archive, by the names that the reader gave them.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};
use std::sync::Arc;

use sudokud_read::{ReadOptions, gunzip};
use zip::ZipArchive;

use super::work::ByteSource;
use crate::export::error::hold;

pub struct ZipSource<'a> {
    pub zip: ZipArchive<Cursor<Arc<[u8]>>>,
    /// In the order of the archive.
    pub names: Vec<String>,
    indexes: HashMap<String, usize>,
    read: &'a ReadOptions,
}

impl<'a> ZipSource<'a> {
    pub fn open(source: ByteSource, read: &'a ReadOptions) -> io::Result<Self> {
        let mut bytes = Vec::new();
        gunzip(source()?).bytes.take(read.limits.document.0).read_to_end(&mut bytes)?;
        hold(&read.supervision, bytes.len())?;
        let mut zip = ZipArchive::new(Cursor::new(Arc::from(bytes)))?;
        let names = (0..zip.len()).map(|index| Ok(zip.by_index_raw(index)?.name()?.into_owned()));
        let names: Vec<String> = names.collect::<io::Result<_>>()?;
        Ok(Self { zip, indexes: names.iter().cloned().zip(0..).collect(), names, read })
    }

    pub fn member(&self, name: &str) -> io::Result<Box<dyn Read + Send>> {
        let (mut zip, mut bytes) = (self.zip.clone(), Vec::new());
        let member = zip.by_index(*self.indexes.get(name).ok_or(io::ErrorKind::NotFound)?)?;
        hold(&self.read.supervision, member.size().min(self.read.limits.document.0) as usize)?;
        member.take(self.read.limits.document.0).read_to_end(&mut bytes)?;
        Ok(Box::new(Cursor::new(bytes)))
    }
}
