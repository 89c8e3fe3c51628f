//! Passes a complete part of a tree to the pairing, from the top down.

use super::nodes::{Node, NodeKind};
use super::{arrays, cage_list, formats};
use crate::formats::text::read_value;
use crate::place::{Snippet, TextPlace};
use crate::record::{RecordKind, Records};
use crate::words::{Declaration, Label, Role};

fn label(node: Node, out: &mut Records) -> Label {
    let label = out.label(node.key());
    // Elements repeat their names, so a name is no id.
    Label { is_id: label.is_id && !node.is_element(), ..label }
}

/// Opens the section of a container, and returns its place.
pub fn open(node: Node, out: &mut Records) -> TextPlace {
    let label = label(node, out);
    out.open(if node.kind() == NodeKind::List { RecordKind::List } else { RecordKind::Fields }, label);
    node.place()
}

/// `depth` counts the containers around the node, starting with the document itself.
pub fn walk(node: Node, depth: usize, out: &mut Records) {
    out.at(node.range_to(node));
    if node.is_value() {
        return write_value(node, out);
    }
    let mut children = node.children();
    if depth == 0
        && let (Some(only), None) = (children.next(), children.next())
    {
        return walk(only, 1, out);
    }
    let own_label = label(node, out);
    let run = arrays::run_in(node);
    if formats::read(node, &own_label, out)
        || run.len() == node.children().count() && arrays::read(&run, &own_label, depth, out)
    {
        return;
    }
    // A sum with its cells is a rule, under whatever name.
    if cage_list::is_cage(node) && !out.names_other_data(&own_label) {
        out.declare(Some(Declaration::Mention("cage")), node.snippet());
    }
    let place = open(node, out);
    let mut children = node.children().peekable();
    while let Some(child) = children.next() {
        // The rows of a grid may stand among other keys.
        let starts_run = node.kind() != NodeKind::List
            && run.first().is_some_and(|first| std::ptr::eq(first.nodes, child.nodes));
        if starts_run {
            out.at(child.range_to(run[run.len() - 1]));
        }
        if starts_run
            && run.len() < node.children().count()
            && arrays::read(&run, &Label::default(), usize::MAX, out)
        {
            children.nth(run.len() - 2);
        } else {
            walk(child, depth + 1, out);
        }
    }
    out.at(node.range_to(node));
    out.close(place);
}

fn write_value(node: Node, out: &mut Records) {
    let (label, text) = (label(node, out), node.text());
    // `<diagonal/>` turns its rule on, but `<cages/>` is an empty list.
    let is_flag = node.is_element() && text.is_empty() && !label.is_plural();
    if is_flag && matches!(label.role, Role::Rule | Role::Other) {
        return out.property(&label, Snippet::unquoted("true", node.place()));
    }
    // `"sum": 1234123412341234` is a number, and no 4x4 grid.
    if node.kind() == NodeKind::Bare
        && text.len() < 30
        && text.bytes().all(|byte| byte.is_ascii_digit())
        && label.role != Role::Puzzle
    {
        out.remainder(&label, node.snippet());
        return out.property(&label, node.snippet());
    }
    let has_lines =
        node.kind() == NodeKind::TextElement || node.key().is_empty() && !node.nodes[0].is_decoded;
    read_value(label, node.snippet(), has_lines, out.setup.options.size.unwrap_or(9), out);
}
