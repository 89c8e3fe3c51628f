//! A file as the ranges of its entries count it, for those who edit it or want its other fields.

use std::io::{self, Read};

use crate::file::{self, FileContent, ReadStop, Sheet, TextEncoding, Usage};
use crate::format::Format;
use crate::options::ReadOptions;

pub enum UnparsedFile {
    /// It is in UTF-8, without a byte order mark, and with its own line ends.
    Text(Box<dyn Read + Send>, TextEncoding),
    /// A web page and a Word document are one sheet, which has no name and no cells.
    Sheets(Vec<Sheet>),
    Other,
}

impl UnparsedFile {
    /// `format` is the one that the file was read as.
    pub fn open(input: Box<dyn Read + Send>, format: Format, options: &ReadOptions) -> io::Result<Self> {
        let (options, usage) =
            (ReadOptions { keeps_cells: true, ..options.clone() }, Usage::new(&options.supervision));
        let opened = file::open(input, None, &options, &usage, |_, _| ()).and_then(|content| {
            Ok(match content {
                FileContent::Text(source, ()) if format == Format::Html => {
                    let html = source.whole_text(options.file_len)?;
                    Self::Sheets(vec![file::html_lines(&html, &usage.supervision)])
                }
                FileContent::Text(source, ()) => {
                    let encoding = source.encoding;
                    Self::Text(Box::new(source.into_stream()), encoding)
                }
                FileContent::Sheets(_, sheets) => Self::Sheets(sheets),
                FileContent::Archive(_) | FileContent::Picture { .. } => Self::Other,
            })
        });
        opened.map_err(|stop| match stop {
            ReadStop::Io(error) => error,
            ReadStop::Bad(note) => io::Error::other(note.fault.to_string()),
        })
    }
}
