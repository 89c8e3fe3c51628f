//! The files of one job, as the pipeline takes them.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

/// Where a file's bytes come from.
pub enum InputSource {
    /// It is opened only when the pipeline gets to it, so that few files are open at once.
    Path(PathBuf),
    /// It is at its start.
    File(File),
    Open(Box<dyn Read + Send>),
    Unreadable(io::Error),
}

pub struct OpenedInput {
    pub bytes: Box<dyn Read + Send>,
    /// The file that they come from, if they do.
    pub file: Option<Arc<File>>,
}

impl InputSource {
    pub fn open(self) -> io::Result<OpenedInput> {
        let file = Arc::new(match self {
            Self::Path(path) => File::open(path)?,
            Self::File(file) => file,
            Self::Open(bytes) => return Ok(OpenedInput { bytes, file: None }),
            Self::Unreadable(error) => return Err(error),
        });
        Ok(OpenedInput { bytes: Box::new(file.clone()), file: Some(file) })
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
