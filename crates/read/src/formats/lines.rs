//! The formats that are read a line at a time.

use super::samurai::SamuraiReader;
use super::text::{LineReader, clean, comment, read_comment};
use super::tree::{JsonReader, TreeSyntax};
use crate::place::Snippet;
use crate::record::Records;

#[derive(Clone)]
pub enum LineSyntax {
    Text(Box<LineReader>),
    Samurai(SamuraiReader),
    JsonLines(Box<JsonReader>),
}

impl LineSyntax {
    /// The line may have its line end.
    pub fn read_line(&mut self, line: &str, number: u64, out: &mut Records) {
        match self {
            Self::Text(reader) => reader.read_line(line, number, out),
            Self::Samurai(reader) => reader.read_line(Snippet::whole_line(&clean(line), number), out),
            Self::JsonLines(reader) => {
                let line = Snippet::whole_line(line.trim_end_matches(['\r', '\n', '\x1a']), number);
                out.at_line(line);
                out.within_range(|out| read_json_line(line, reader, out));
            }
        }
    }

    pub fn finish(&mut self, out: &mut Records) {
        match self {
            Self::Text(reader) => reader.finish(out),
            Self::Samurai(reader) => reader.end_samurai(out),
            Self::JsonLines(_) => {}
        }
    }
}

fn read_json_line(line: Snippet, json: &mut JsonReader, out: &mut Records) {
    if comment(line.text).is_some() || line.text.trim().is_empty() {
        return read_comment(line, out);
    }
    json.start(line.place.line);
    if let Err(note) = json.advance(line.text, usize::MAX, out) {
        out.damage(note);
    }
    out.require_puzzle(line);
}
