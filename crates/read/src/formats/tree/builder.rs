//! Collects the nodes of a tree, and passes them on as soon as it is known what they are.
//!
//! A list may be a grid, a row of one, or a list of grids, and only the whole of it tells. So a container is
//! held until it ends, or has grown larger than any grid. From then on it is announced as a section, and each
//! of its children is held in the same way.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::Range;

use sudokud_faults::{Fault, FileFault};

use super::nodes::{NodeKind, StoredNode, Texts, siblings};
use super::walk;
use crate::note::Note;
use crate::place::{Locator, TextPlace};
use crate::record::{InputRange, RecordPart, Records};

/// No grid has more cells or rows than this in one container, with all its other keys.
const MAX_CHILDREN: usize = 700;
/// Nor more nodes than this in all, with pencil marks in each of 625 cells.
const MAX_NODES: usize = 1 << 16;

#[derive(Clone)]
pub struct OpenNode {
    pub kind: NodeKind,
    pub key: Range<usize>,
    pub offset: usize,
    whole_start: usize,
    /// Its index among the nodes that are held.
    index: usize,
    children: usize,
    /// Set once it is announced.
    place: Option<TextPlace>,
}

#[derive(Clone)]
pub struct TreeBuilder {
    pub nodes: Vec<StoredNode>,
    decoded: String,
    /// The first is the document itself, since rows need no brackets around them all.
    pub open: Vec<OpenNode>,
    announced: usize,
    locator: Cell<Locator>,
    start: TextPlace,
    /// The text of the node that is added next, as far as the parser has come. The parser sets it.
    pub whole: Range<usize>,
    /// If this is set, it passes nothing on and keeps every node, but not those inside one of these ranges.
    pub leaves: Option<HashSet<Range<usize>>>,
}

/// The parser of one syntax, which feeds a [`TreeBuilder`].
pub trait TreeSyntax: Default {
    /// Starts a document on this line.
    fn start(&mut self, line: u64);
    /// Reads on to the end of the next record of a long list, or about `bytes` if that comes first.
    /// `usize::MAX` means all of it. Returns false at the end of the document.
    fn advance(&mut self, text: &str, bytes: usize, out: &mut Records) -> Result<bool, Note>;
    /// Its builder, and the offset that it reads on from.
    fn parts(&mut self) -> (&mut TreeBuilder, &mut usize);
}

impl Default for TreeBuilder {
    fn default() -> Self {
        let start = TextPlace::start_of(1);
        Self {
            nodes: Vec::new(),
            decoded: String::new(),
            open: Vec::new(),
            announced: 0,
            locator: Cell::new(Locator::new(start)),
            start,
            whole: 0..0,
            leaves: None,
        }
    }
}

impl TreeBuilder {
    /// Starts a document, whose first character is at `start`.
    pub fn start(&mut self, start: TextPlace) {
        self.nodes.clear();
        self.decoded.clear();
        self.open.clear();
        (self.announced, self.start, self.whole) = (0, start, 0..0);
        self.locator.set(Locator::new(start));
        self.push_open(NodeKind::List, 0..0, 0);
    }

    /// The place of an offset that lies at or after all that has been written.
    pub fn place(&self, document: &str, offset: usize) -> TextPlace {
        self.locator.get().move_to(document, offset)
    }

    /// Whether it holds nothing, as between two records of a long list.
    pub fn is_between_records(&self) -> bool {
        self.nodes.is_empty()
    }

    /// Like [`Self::place`], but no earlier place is asked for afterwards.
    pub fn move_to(&mut self, document: &str, offset: usize) -> TextPlace {
        self.locator.get_mut().move_to(document, offset)
    }

    /// A note at any offset.
    pub fn note(&self, document: &str, offset: usize, fault: impl Into<Fault>) -> Note {
        Locator::new(self.start).move_to(document, offset).note(fault)
    }

    fn push_open(&mut self, kind: NodeKind, key: Range<usize>, offset: usize) {
        let index = self.nodes.len();
        self.nodes.push(StoredNode {
            kind,
            key: key.clone(),
            text: 0..0,
            is_decoded: false,
            offset,
            whole: self.whole.clone(),
            len: 1,
        });
        self.open.push(OpenNode {
            kind,
            key,
            offset,
            whole_start: self.whole.start,
            index,
            children: 0,
            place: None,
        });
    }

    pub fn open(
        &mut self,
        kind: NodeKind,
        key: Range<usize>,
        offset: usize,
        document: &str,
        out: &Records,
    ) -> Result<(), Note> {
        let limit = out.setup.options.limits.depth;
        if self.open.len() > limit {
            return Err(self.note(document, offset, FileFault::TooDeep(limit)));
        }
        self.push_open(kind, key, offset);
        Ok(())
    }

    /// `decoded` replaces the text, if that has escapes.
    #[inline]
    pub fn value(
        &mut self,
        kind: NodeKind,
        key: Range<usize>,
        text: Range<usize>,
        decoded: Option<&str>,
        document: &str,
        out: &mut Records,
    ) {
        let decoded = decoded.filter(|_| self.leaves.is_none());
        let (offset, start) = (text.start, self.decoded.len());
        self.decoded.push_str(decoded.unwrap_or(""));
        let text = if decoded.is_some() { start..self.decoded.len() } else { text };
        self.nodes.push(StoredNode {
            kind,
            key,
            text,
            is_decoded: decoded.is_some(),
            offset,
            whole: self.whole.clone(),
            len: 1,
        });
        self.end_child(document, out);
    }

    /// Whether the last node that has ended is a list of values, and is still held.
    pub fn has_just_closed_row(&self) -> bool {
        let list = self.nodes.iter().rposition(|node| node.kind == NodeKind::List);
        list.is_some_and(|at| self.nodes[at].len > 4 && at + self.nodes[at].len == self.nodes.len())
    }

    pub fn close(&mut self, document: &str, out: &mut Records) {
        let Some(OpenNode { index, kind, place, whole_start, .. }) = self.open.pop() else { return };
        let whole = whole_start..self.whole.end;
        if let Some(place) = place {
            self.announced -= 1;
            out.at(InputRange::Bytes(whole.start as u64..whole.end as u64));
            return out.close(place);
        }
        match &mut self.nodes[index..] {
            [element] if kind == NodeKind::Element => element.kind = NodeKind::TextElement,
            [element, text] if kind == NodeKind::Element && text.key.is_empty() => {
                *element =
                    StoredNode { kind: NodeKind::TextElement, key: element.key.clone(), ..text.clone() };
                self.nodes.pop();
            }
            nodes => {
                // `{1, 2}` in C is a list.
                let has_no_keys =
                    kind == NodeKind::Object && nodes.get(1).is_some_and(|first| first.key == (0..0));
                (nodes[0].kind, nodes[0].len) =
                    (if has_no_keys { NodeKind::List } else { kind }, nodes.len());
            }
        }
        if self.leaves.as_ref().is_some_and(|leaves| leaves.contains(&whole)) && index > 0 {
            self.nodes.truncate(index + 1);
            self.nodes[index].len = 1;
        }
        self.nodes[index].whole = whole;
        self.end_child(document, out);
    }

    #[inline]
    fn end_child(&mut self, document: &str, out: &mut Records) {
        let children = self.open.last_mut().map_or(0, |parent| {
            parent.children += 1;
            parent.children
        });
        if self.leaves.is_some() {
            // It all stays held.
        } else if self.announced == self.open.len() {
            self.write(0..self.nodes.len(), document, out);
            self.nodes.clear();
            self.decoded.clear();
        } else if children > MAX_CHILDREN {
            self.announce(self.open.len(), document, out);
        } else if self.nodes.len() > MAX_NODES {
            self.announce(self.announced + 1, document, out);
        }
    }

    fn write(&self, nodes: Range<usize>, document: &str, out: &mut Records) {
        let texts = Texts { document, decoded: &self.decoded, locator: &self.locator };
        siblings(&texts, &self.nodes[nodes]).for_each(|node| walk::walk(node, self.announced, out));
    }

    /// Announces the first `count` open containers, and writes their complete children.
    fn announce(&mut self, count: usize, document: &str, out: &mut Records) {
        let mut end = 0;
        while self.announced < count {
            let index = self.open[self.announced].index;
            let texts = Texts { document, decoded: &self.decoded, locator: &self.locator };
            let place = siblings(&texts, &self.nodes[index..=index]).map(|node| walk::open(node, out)).next();
            self.open[self.announced].place = place;
            self.announced += 1;
            end = self.open.get(self.announced).map_or(self.nodes.len(), |inner| inner.index);
            self.write(index + 1..end, document, out);
        }
        self.nodes.drain(..end);
        self.open[count..].iter_mut().for_each(|open| open.index -= end);
    }

    /// Writes all that was complete before a syntax error.
    pub fn abandon(&mut self, document: &str, out: &mut Records) {
        // The rows of a grid that is cut short are not read as anything else.
        let is_cut_grid = |open: &OpenNode| {
            let is_short = |node: &StoredNode| node.text.len() <= 25;
            open.place.is_none() && open.index > 0 && self.nodes[open.index..].iter().all(is_short)
        };
        if let Some(at) = self.open.iter().position(is_cut_grid) {
            self.nodes.truncate(self.open[at].index);
            self.open.truncate(at);
        }
        self.announce(self.open.len(), document, out);
        let is_in_object = self.open.last().is_some_and(|open| open.kind == NodeKind::Object);
        out.push(RecordPart::Abandon { is_in_object });
    }
}
