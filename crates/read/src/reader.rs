//! Reads one input: a file, or each member of a zip archive in turn.
//!
//! Chunks come in the order of the input, and every file gives at least one entry. Bad content never ends
//! in an error here: it becomes a malformed entry, so that it is reported.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use sudokud_faults::FileFault;

use crate::batch::Batch;
use crate::companion::{NamedFile, read_companions_within};
use crate::driver::{Chunk, FileReader};
use crate::file::{Archive, Member, MemberContent, PackedFile, ReadAt, ReadStop, Usage};
use crate::format::Format;
use crate::options::ReadOptions;
use crate::setup::{CompanionFiles, FileSetup};

pub struct Reader {
    /// The input itself, or the member of `archive` that is being read.
    file: FileReader,
    member: Option<Arc<str>>,
    archive: Option<OpenArchive>,
}

struct OpenArchive {
    members: Box<Archive>,
    /// What lies beside the archive holds for the members that have no such companion of their own.
    setup: Arc<FileSetup>,
}

impl Reader {
    pub fn open(input: impl Read + Send + 'static, options: &ReadOptions) -> Self {
        Self::open_file(input, None, CompanionFiles::default(), options.clone())
    }

    /// `same_file` has the bytes of `input`. With it, the chunks of a large file are read when they are parsed.
    pub fn open_file(
        input: impl Read + Send + 'static,
        same_file: Option<Arc<dyn ReadAt>>,
        companions: CompanionFiles,
        options: ReadOptions,
    ) -> Self {
        let usage = Usage::new(&options.supervision);
        let setup = Arc::new(FileSetup { options, companions, ..FileSetup::default() });
        let mut file = FileReader::open(Box::new(input), same_file, setup.clone(), &usage);
        let archive = file.take_archive().map(|members| OpenArchive { members, setup });
        Self { file, member: None, archive }
    }

    /// A reader that gives one malformed entry, for a file that is not to be read.
    pub fn refused(fault: FileFault) -> Self {
        Self { file: FileReader::stopped(ReadStop::bad(fault)), member: None, archive: None }
    }

    /// `None` if the file was refused before its format was known.
    pub fn format(&self) -> Option<Format> {
        self.archive.as_ref().map_or(self.file.format, |_| Some(Format::Zip))
    }

    /// Whether [`Self::next_chunk`] has nothing more.
    pub fn is_done(&self) -> bool {
        self.file.is_done() && self.archive.as_ref().is_none_or(|archive| archive.members.is_done())
    }

    /// Reads about `bytes` of input into `batch`, whose buffers it reuses.
    /// Bad content becomes a malformed entry; only the system's errors are `Err`.
    pub fn next_chunk(&mut self, bytes: usize, mut batch: Batch) -> io::Result<Chunk> {
        if let Some(archive) = self.archive.as_mut().filter(|_| self.file.is_done())
            && let Some(Member { name, content }) = archive.members.next_member()
        {
            self.member = Some(name.into());
            self.file = content.and_then(|content| archive.open(content)).unwrap_or_else(FileReader::stopped);
        }
        batch.member = self.member.clone();
        self.file.next_chunk(bytes, batch)
    }
}

impl OpenArchive {
    fn open(&self, content: MemberContent) -> Result<FileReader, ReadStop> {
        let (mut setup, usage) = (FileSetup::clone(&self.setup), self.members.usage_for(&content.bytes));
        let named = |PackedFile { name, bytes }| NamedFile { name, bytes: Ok(Box::new(Cursor::new(bytes))) };
        let files = content.companions.into_iter().map(named).collect();
        let own = read_companions_within(files, setup.options.limits, &self.members.usage)
            .map_err(|it| it.error)?;
        setup.companions.map = own.map.or(setup.companions.map);
        setup.companions.cages = own.cages.or(setup.companions.cages);
        setup.options.file_len = content.bytes.len() as u64;
        setup.options.format.take_if(|format| !format.is_text());
        Ok(FileReader::open(Box::new(Cursor::new(content.bytes)), None, Arc::new(setup), &usage))
    }
}
