//! The files of one job, as the pipeline takes them.

use std::fs::File;
use std::io::{self, Read, Seek};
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
    /// Another handle on the same bytes. Handles on an open file share their position.
    fn try_clone(&self) -> Self {
        match self {
            Self::Path(path) => Self::Path(path.clone()),
            _ => self.reopen().map_or_else(Self::Unreadable, Self::File),
        }
    }

    /// The file, at its start.
    pub fn reopen(&self) -> io::Result<File> {
        match self {
            Self::Path(path) => File::open(path),
            Self::File(file) => file.try_clone().and_then(|mut file| file.rewind().map(|()| file)),
            Self::Open(_) => Err(io::Error::other("it can be read only once")),
            Self::Unreadable(error) => Err(io::Error::new(error.kind(), error.to_string())),
        }
    }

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

impl InputFile {
    pub fn of_text(name: &str, text: &str) -> Self {
        Self { name: name.into(), source: InputSource::Open(Box::new(io::Cursor::new(text.to_owned()))) }
    }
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

impl Input {
    /// The same files, to be read once more.
    pub fn for_rereading(&self) -> Self {
        let again = |file: &InputFile| InputFile { name: file.name.clone(), source: file.source.try_clone() };
        Self { file: again(&self.file), maps: self.maps.iter().map(again).collect(), ..*self }
    }
}

impl From<InputFile> for Input {
    fn from(file: InputFile) -> Self {
        Self { file, maps: Vec::new(), is_lone_map: false, len: 0 }
    }
}
