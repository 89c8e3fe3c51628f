//! A part of a tree, stored flat in the order of the text, and a view of one node in it.

use std::cell::Cell;
use std::ops::Range;

use sudokud_faults::GridFault;

use crate::grid::Damage;
use crate::place::{Locator, Snippet, TextPlace};
use crate::record::InputRange;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// A number, `null`, or another word with no quotes.
    Bare,
    Quoted,
    /// An XML element with nothing but text.
    TextElement,
    List,
    Object,
    /// An XML element. Its attributes and its text are children too.
    Element,
}

#[derive(Clone, Debug)]
pub struct StoredNode {
    pub kind: NodeKind,
    /// A range of the document.
    pub key: Range<usize>,
    /// A range of the document, or of the decoded texts.
    pub text: Range<usize>,
    pub is_decoded: bool,
    /// Where it starts in the document.
    pub offset: usize,
    /// All of its text in the document, with its key and its quotes or tags.
    pub whole: Range<usize>,
    /// How many nodes are in it, itself included.
    pub len: usize,
}

/// The texts that nodes point into.
pub struct Texts<'a> {
    pub document: &'a str,
    /// The values that had escapes.
    pub decoded: &'a str,
    pub locator: &'a Cell<Locator>,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub texts: &'a Texts<'a>,
    /// The node, and then all that are in it.
    pub nodes: &'a [StoredNode],
}

/// The nodes that stand side by side in `nodes`.
pub fn siblings<'a>(
    texts: &'a Texts<'a>,
    mut nodes: &'a [StoredNode],
) -> impl Iterator<Item = Node<'a>> + Clone {
    std::iter::from_fn(move || {
        let (first, rest) = nodes.split_at(nodes.first()?.len);
        nodes = rest;
        Some(Node { texts, nodes: first })
    })
}

impl<'a> Node<'a> {
    /// Why some `parts` make no grid, with this node as the place. Their values tell it from other such faults.
    pub fn damage(self, parts: &[Node], fault: GridFault) -> Damage {
        let values: String = parts.iter().flat_map(|part| part.values()).take(100).map(Node::text).collect();
        Damage::of_puzzle(Snippet::unquoted(&values, self.place()).note(fault))
    }

    pub fn kind(self) -> NodeKind {
        self.nodes[0].kind
    }

    pub fn is_value(self) -> bool {
        matches!(self.kind(), NodeKind::Bare | NodeKind::Quoted | NodeKind::TextElement)
    }

    pub fn is_element(self) -> bool {
        matches!(self.kind(), NodeKind::Element | NodeKind::TextElement)
    }

    pub fn key(self) -> &'a str {
        &self.texts.document[self.nodes[0].key.clone()]
    }

    /// Empty unless it is a value.
    pub fn text(self) -> &'a str {
        let StoredNode { text, is_decoded, .. } = &self.nodes[0];
        &(if *is_decoded { self.texts.decoded } else { self.texts.document })[text.clone()]
    }

    /// Places must be asked for in the order of the text.
    pub fn place(self) -> TextPlace {
        let mut locator = self.texts.locator.get();
        let place = locator.move_to(self.texts.document, self.nodes[0].offset);
        self.texts.locator.set(locator);
        place
    }

    /// From its start to the end of `last`.
    pub fn range_to(self, last: Self) -> InputRange {
        InputRange::Bytes(self.nodes[0].whole.start as u64..last.nodes[0].whole.end as u64)
    }

    pub fn snippet(self) -> Snippet<'a> {
        Snippet::unquoted(self.text(), self.place())
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        siblings(self.texts, &self.nodes[1..])
    }

    /// An object with nothing in it.
    pub fn emptied(self) -> Self {
        const EMPTY: &[StoredNode] = &[StoredNode {
            kind: NodeKind::Object,
            key: 0..0,
            text: 0..0,
            is_decoded: false,
            offset: 0,
            whole: 0..0,
            len: 1,
        }];
        Self { nodes: EMPTY, ..self }
    }

    /// All the values in it, at any depth.
    pub fn values(self) -> impl Iterator<Item = Self> {
        self.nodes.chunks(1).map(move |nodes| Self { nodes, ..self }).filter(|node| node.is_value())
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.children().find(|child| child.key() == key)
    }

    /// Whether it is a list or an object with something in it, or a value that turns a flag on.
    pub fn is_on(self) -> bool {
        self.nodes.len() > 1 || crate::words::is_on(self.text())
    }

    pub fn number(self) -> Option<usize> {
        self.text().trim().parse().ok()
    }
}
