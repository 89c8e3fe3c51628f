//! Where each value of a JSON or XML text stands, for those who edit it. It is parsed just as it is for its puzzles.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::builder::TreeSyntax;
use super::json::JsonReader;
use super::nodes::{NodeKind, StoredNode};
use super::xml::XmlReader;
use crate::format::Format;
use crate::record::Records;
use crate::setup::FileSetup;

/// A node and all that is in it. The ranges are bytes of the text.
#[derive(Clone, Debug)]
pub struct Outline {
    pub kind: NodeKind,
    pub key: Range<usize>,
    /// A value without its quotes or tags, or a container without its key.
    pub value: Range<usize>,
    /// With its key, its quotes and its tags.
    pub whole: Range<usize>,
    pub children: Vec<Outline>,
}

impl Outline {
    /// A list of the outermost nodes. One whose `whole` is among the `leaves` has no children, which saves memory.
    /// `None` if the text is broken.
    pub fn of(text: &str, format: Format, leaves: HashSet<Range<usize>>) -> Option<Self> {
        if format == Format::Xml {
            parse::<XmlReader>(text, leaves)
        } else {
            parse::<JsonReader>(text, leaves)
        }
    }

    pub fn is_value(&self) -> bool {
        matches!(self.kind, NodeKind::Bare | NodeKind::Quoted | NodeKind::TextElement)
    }

    /// Its value, with the escapes resolved.
    pub fn text<'a>(&self, text: &'a str, format: Format) -> Cow<'a, str> {
        let raw = &text[self.value.clone()];
        let decoded = match format {
            Format::Xml if text[..self.value.start].ends_with("CDATA[") => None,
            Format::Xml => quick_xml::escape::unescape(raw).ok(),
            _ if self.kind != NodeKind::Quoted || !raw.contains('\\') => None,
            _ => serde_json::from_str::<String>(&format!("\"{raw}\"")).ok().map(Cow::Owned),
        };
        decoded.unwrap_or(raw.into())
    }
}

fn parse<Syntax: TreeSyntax>(text: &str, leaves: HashSet<Range<usize>>) -> Option<Outline> {
    let (mut syntax, mut setup) = (Syntax::default(), FileSetup::default());
    // No setting allows more.
    setup.options.limits.depth = 1024;
    syntax.start(1);
    syntax.parts().0.leaves = Some(leaves);
    syntax.advance(text, usize::MAX, &mut Records::new(Arc::new(setup))).ok()?;
    Some(Outline { whole: 0..text.len(), ..nested(&syntax.parts().0.nodes) })
}

/// `nodes` are a node, and then all that are in it.
fn nested(nodes: &[StoredNode]) -> Outline {
    let StoredNode { kind, key, text, offset, whole, len, .. } = nodes[0].clone();
    let (mut children, mut rest) = (Vec::new(), &nodes[1..len]);
    while let Some(child) = rest.first() {
        children.push(nested(rest));
        rest = &rest[child.len..];
    }
    let is_container = matches!(kind, NodeKind::List | NodeKind::Object | NodeKind::Element);
    Outline { kind, key, value: if is_container { offset..whole.end } else { text }, whole, children }
}
