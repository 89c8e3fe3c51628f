//! The files of one job, as the pipeline takes them.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

/// Where a file's bytes come from.
pub enum InputSource {
    /// It is opened only when the pipeline gets to it, so that few files are open at once.
    Path(PathBuf),
    Open(Box<dyn Read + Send>),
    Unreadable(io::Error),
}

impl InputSource {
    pub fn open(self) -> io::Result<Box<dyn Read + Send>> {
        match self {
            Self::Path(path) => Ok(Box::new(File::open(path)?)),
            Self::Open(reader) => Ok(reader),
            Self::Unreadable(error) => Err(error),
        }
    }
}

pub struct InputFile {
    /// The name that reports show.
    pub name: String,
    pub source: InputSource,
}

pub struct Input {
    pub file: InputFile,
    /// The box maps and cage files beside it. More than one of a kind is an error.
    pub maps: Vec<InputFile>,
    /// The file is itself one of those, with no puzzle beside it. It is reported and not read.
    pub is_lone_map: bool,
    /// Its size on the disk, or 0 if that is not known.
    pub len: u64,
}

impl From<InputFile> for Input {
    fn from(file: InputFile) -> Self {
        Self { file, maps: Vec::new(), is_lone_map: false, len: 0 }
    }
}
