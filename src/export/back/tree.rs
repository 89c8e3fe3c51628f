//! Edits JSON, XML and YAML, so that what is left is as valid as it was.

use std::collections::BTreeSet;
use std::io;

use sudokud_read::{NodeKind, Outline};

use super::splice::{Splice, cell_splices};
use crate::export::fields::{
    FieldRoom, LONGEST_SHARED_RECORD, NewField, NewValue, Spans, TextSpan, Tree, TreeFormat, amend,
    fields_holding, line_fields, span_of, stray_grids,
};
use crate::export::ledger::{Applied, Ledger};
use crate::export::record::{KeptPuzzle, LoggedRecord};
use crate::export::source::{PartWork, TreeDocument};

/// An element with more children than this is a grid of cells, and takes a new field as an attribute.
const MOST_FIELDS: usize = 15;

pub fn edit_document(
    document: &TreeDocument,
    work: PartWork,
    ledger: &mut Ledger,
) -> io::Result<Vec<Splice>> {
    let (tree, mut splices) = (&document.tree, Vec::new());
    let (mut kept, mut cut, mut is_kept) = (Vec::new(), document.unused.clone(), Vec::new());
    for (index, placed) in document.records.iter().enumerate() {
        let applied = amend_in_tree(
            tree,
            &placed.record,
            &placed.spans,
            document.shares_span(index),
            work,
            &mut splices,
        );
        ledger.note(work.part, &placed.record, &applied)?;
        is_kept.push(placed.record.kept().is_some() && applied.dropped.is_none());
        if is_kept[index] { &mut kept } else { &mut cut }.extend(placed.spans.iter().cloned());
    }
    let (kept, mut starts) = (Spans::from_iter(kept), RecordStarts::default());
    let records: Vec<_> =
        document.records.iter().zip(is_kept).filter(|(it, _)| !it.spans.is_empty()).collect();
    for sharing in records.chunk_by(|(one, _), (next, _)| one.spans[0] == next.spans[0]) {
        let span = &sharing[0].0.spans[0];
        let puzzles: Vec<_> =
            sharing.iter().filter_map(|(it, is_kept)| it.record.kept().filter(|_| *is_kept)).collect();
        starts.all.extend(sharing.iter().map(|_| span.start));
        starts.kept.extend(puzzles.iter().map(|_| span.start));
        if !puzzles.is_empty() && puzzles.len() < sharing.len() {
            cut_shared_in_tree(tree, span, &puzzles, &mut splices);
        }
    }
    starts.all.sort();
    starts.kept.sort();
    cut.retain(|span| !kept.overlap(span));
    let records_cut = Spans::from_iter(cut.clone());
    let mut beside = EditsBeside { cut, splices, lists: BTreeSet::new() };
    follow_records(document, &tree.root, &starts, &records_cut, &mut beside);
    let EditsBeside { cut, mut splices, lists } = beside;
    if !lists.is_empty() {
        let names = lists.into_iter().collect::<Vec<_>>().join(", ");
        ledger
            .counts
            .remarks
            .insert(format!("These lists had a value for each puzzle, and were cut in step: {names}."));
    }
    cut_nodes(tree, &tree.root, &Spans::from_iter(cut), &mut splices);
    Ok(splices)
}

/// Where the records start, in order.
#[derive(Default)]
struct RecordStarts {
    all: Vec<usize>,
    kept: Vec<usize>,
}

struct EditsBeside {
    cut: Vec<TextSpan>,
    splices: Vec<Splice>,
    /// The names of those that are cut in step.
    lists: BTreeSet<String>,
}

/// Keeps what stands beside the records in step with them: a stated count, and lists with a value for each.
fn follow_records(
    document: &TreeDocument,
    node: &Outline,
    starts: &RecordStarts,
    records_cut: &Spans,
    edits: &mut EditsBeside,
) {
    let count = |starts: &[usize]| {
        starts.partition_point(|&at| at < node.whole.end)
            - starts.partition_point(|&at| at < node.whole.start)
    };
    let (before, after, tree, records) =
        (count(&starts.all), count(&starts.kept), &document.tree, &document.record_spans);
    if before == after || records.cover(&node.whole) {
        return;
    }

    for child in &node.children {
        if !records.overlap(&child.whole) {
            let stated =
                [child].into_iter().chain(&child.children).filter(|it| tree.states_count(it, before));
            edits.splices.extend(stated.map(|it| Splice { span: it.value.clone(), text: after.to_string() }));
        } else if !records.cover(&child.whole) {
            for column in tree.columns_beside(node, child, records) {
                let values = column
                    .children
                    .iter()
                    .zip(&child.children)
                    .filter(|(_, row)| records_cut.cover(&row.whole));
                edits.cut.extend(values.map(|(value, _)| value.whole.clone()));
                edits.lists.insert(tree.key(column).into());
            }
            follow_records(document, child, starts, records_cut, edits);
        }
    }
}

/// Cuts the nodes inside `node` that `spans` cover, each with a separator. A span between nodes is a comment.
fn cut_nodes(tree: &Tree, node: &Outline, spans: &Spans, splices: &mut Vec<Splice>) {
    let (text, children) = (tree.text, &node.children);
    let last_kept = children.iter().rposition(|child| !spans.cover(&child.whole));
    let comma_after =
        |child: &Outline| comma_at(text, child.whole.end).filter(|_| tree.format != TreeFormat::Xml);
    let mut run: Option<TextSpan> = None;
    for (at, child) in children.iter().enumerate() {
        if !spans.cover(&child.whole) {
            if spans.overlap(&child.whole) {
                cut_nodes(tree, child, spans, splices);
            }
            continue;
        }
        let (mut span, is_before_kept) = (child.whole.clone(), Some(at) < last_kept);
        match comma_after(child) {
            Some(comma) if text[span.end..comma].trim().is_empty() => span.end = comma + 1,
            comma => splices.extend(comma.map(|at| Splice::cut(at..at + 1))),
        }
        // Neighbours are cut as one, so that the space between them goes too.
        let span = run.take().map_or(span.start, |run| run.start)..span.end;
        let is_next = |next: &Outline| {
            spans.cover(&next.whole)
                && text.get(span.end..next.whole.start).is_some_and(|gap| gap.trim().is_empty())
        };
        match children.get(at + 1).is_some_and(is_next) {
            true => run = Some(span),
            false => splices.push(Splice::cut(with_white_space(text, span, is_before_kept))),
        }
    }
    // The last that stays ends as the last of all did.
    if let Some((kept, last)) = last_kept.map(|at| &children[at]).zip(children.last())
        && comma_after(last).is_none()
    {
        splices.extend(comma_after(kept).map(|at| Splice::cut(at..at + 1)));
    }
    let is_between_nodes = |span: &&TextSpan| {
        let next = children.get(children.partition_point(|child| child.whole.end <= span.start));
        next.is_none_or(|next| next.whole.start >= span.end)
            && span.start >= node.whole.start.max(node.key.end)
    };
    let comments = spans.overlapping(&node.whole).iter().filter(is_between_nodes);
    splices.extend(comments.map(|span| Splice::cut(with_white_space(text, span.clone(), false))));
}

/// The comma that follows an offset, after any white space and comments.
fn comma_at(text: &str, offset: usize) -> Option<usize> {
    let mut rest = text[offset..].trim_start();
    loop {
        rest = match rest.as_bytes() {
            [b',', ..] => return Some(text.len() - rest.len()),
            [b'/', b'*', ..] => rest.split_once("*/")?.1,
            [b'/', b'/', ..] | [b'#', ..] => rest.split_once('\n')?.1,
            _ => return None,
        }
        .trim_start();
    }
}

/// A span with its lines, if it is alone on them, and else with the white space on one side.
fn with_white_space(text: &str, span: TextSpan, takes_what_follows: bool) -> TextSpan {
    let (before, after) =
        (text[..span.start].trim_end_matches([' ', '\t']), text[span.end..].trim_start_matches([' ', '\t']));
    let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
    let next_line = ["\r\n", "\n", "\r"]
        .iter()
        .find_map(|end| after.strip_prefix(end))
        .or(after.is_empty().then_some(""));
    let rest = text[span.end..].trim_start();
    match next_line {
        Some(next_line) if starts_line => before.len()..text.len() - next_line.len(),
        _ if takes_what_follows && (starts_line || !after.starts_with(['/', '#'])) => {
            span.start..text.len() - rest.len()
        }
        // A line end that closes a comment must stay.
        _ if starts_line
            && before
                .trim_end()
                .rsplit('\n')
                .next()
                .is_some_and(|line| line.contains("//") || line.contains('#')) =>
        {
            span
        }
        _ => text[..span.start].trim_end().len()..span.end,
    }
}

/// Cuts the grids out of a span that also has some puzzles that are `kept`.
pub fn cut_shared_in_tree(tree: &Tree, span: &TextSpan, kept: &[&KeptPuzzle], splices: &mut Vec<Splice>) {
    cut_strays(tree, &tree.node_at(span), kept, splices);
}

fn cut_strays(tree: &Tree, node: &Outline, kept: &[&KeptPuzzle], splices: &mut Vec<Splice>) {
    if node.is_value() {
        return cut_stray_words(tree.text, &node.value, kept, splices);
    }
    let fields: Vec<_> =
        node.children.iter().map(|child| tree.field(child, tree.key(child).into())).collect();
    let strays = stray_grids(&fields, kept);
    cut_nodes(tree, node, &strays.iter().map(|&at| node.children[at].whole.clone()).collect(), splices);
    // A short value is one grid, and has no other in it.
    let may_have_several = |&(at, child): &(usize, &Outline)| {
        strays.binary_search(&at).is_err() && child.value.len() > 2 * kept[0].givens.len()
    };
    for (at, child) in node.children.iter().enumerate().filter(may_have_several) {
        let has = |puzzle: &&KeptPuzzle| {
            !fields_holding(&fields[at..=at], puzzle.givens_in_file(), puzzle.alphabet()).is_empty()
        };
        let inside: Vec<_> = kept.iter().copied().filter(has).collect();
        if !inside.is_empty() {
            cut_strays(tree, child, &inside, splices);
        }
    }
}

/// The same for a plain text, in which white space parts the grids.
pub fn cut_stray_words(text: &str, span: &TextSpan, kept: &[&KeptPuzzle], splices: &mut Vec<Splice>) {
    let words: Vec<_> = text[span.clone()].lines().flat_map(|line| line_fields(line, None).fields).collect();
    let strays = stray_grids(&words, kept);
    let last_kept = (0..words.len()).rfind(|at| strays.binary_search(at).is_err());
    splices.extend(
        strays.iter().map(|&at| {
            Splice::cut(with_white_space(text, span_of(words[at].raw, text), Some(at) < last_kept))
        }),
    );
}

/// Makes the changes of `--fix` and `--add` in one record.
pub fn amend_in_tree(
    tree: &Tree,
    record: &LoggedRecord,
    spans: &[TextSpan],
    is_shared: bool,
    work: PartWork,
    splices: &mut Vec<Splice>,
) -> Applied {
    if record.kept().is_none() || spans.is_empty() || !work.options().may_change_records() {
        return Applied::default();
    }
    if is_shared && spans[0].len() > LONGEST_SHARED_RECORD && record.kept().is_some_and(|it| !it.has_repair())
    {
        return amend(&[], FieldRoom::Shared, record, work.part, work.options()).applied;
    }
    let nodes: Vec<_> = spans.iter().map(|span| tree.node_at(span)).collect();
    let fields: Vec<_> = nodes.iter().flat_map(|node| tree.fields(node, &|_| true)).collect();
    let has_keys = matches!(nodes[0].kind, NodeKind::Object | NodeKind::Element | NodeKind::TextElement);
    let room = if is_shared {
        FieldRoom::Shared
    } else if has_keys {
        FieldRoom::Key
    } else {
        FieldRoom::None
    };
    let amendment = amend(&fields, room, record, work.part, work.options());
    splices.extend(cell_splices(&amendment, &fields, tree.text));
    for filled in &amendment.filled {
        let (field, value) = (&fields[filled.field], spelled(&filled.value, tree.format));
        let span = span_of(field.raw, tree.text);
        let text = match tree.format {
            TreeFormat::Xml if field.raw.starts_with('<') => format!("<{0}>{value}</{0}>", field.own_name()),
            TreeFormat::Yaml if tree.text[..span.start].ends_with(':') => format!(" {value}"),
            _ => value,
        };
        splices.push(Splice { span, text });
    }
    splices.extend(amendment.new.iter().filter_map(|new| new_field(tree, &nodes[0], new)));
    amendment.applied
}

fn spelled(value: &NewValue, format: TreeFormat) -> String {
    match (value, format) {
        (NewValue::Raw(text) | NewValue::Number(text), _) => text.clone(),
        (NewValue::Text(text), TreeFormat::Xml) => {
            quick_xml::escape::escape(crate::spell::printable(text)).into()
        }
        (NewValue::Text(text), _) => serde_json::Value::from(text.as_str()).to_string(),
    }
}

/// A new last field of `record`, spaced as the one before it is.
fn new_field(tree: &Tree, record: &Outline, new: &NewField) -> Option<Splice> {
    let (text, name, value) = (tree.text, new.name.name(), spelled(&new.value, tree.format));
    let space_before = |node: &Outline| &text[text[..node.whole.start].trim_end().len()..node.whole.start];
    let is_element = |node: &&Outline| matches!(node.kind, NodeKind::Element | NodeKind::TextElement);
    let last = record.children.last();
    if tree.format == TreeFormat::Xml {
        if let Some(last) = last.filter(is_element).filter(|_| record.children.len() <= MOST_FIELDS) {
            return Some(Splice::insert(
                last.whole.end,
                format!("{}<{name}>{value}</{name}>", space_before(last)),
            ));
        }
        let attribute =
            record.children.iter().rfind(|child| child.kind == NodeKind::Quoted && !child.key.is_empty());
        return Some(Splice::insert(
            attribute.map_or(record.key.end, |it| it.whole.end),
            format!(" {name}=\"{value}\""),
        ));
    }
    let last = last?;
    if tree.format == TreeFormat::Yaml && !text[record.value.clone()].starts_with('{') {
        let indent = text[..last.whole.start].chars().rev().take_while(|it| !"\n\r".contains(*it)).count();
        let line_end =
            if text[last.whole.end..].trim_start_matches(' ').starts_with("\r\n") { "\r\n" } else { "\n" };
        return Some(Splice::insert(last.whole.end, format!("{line_end}{:indent$}{name}: {value}", "")));
    }
    let colon =
        if text[last.key.end..].trim_start_matches(['"', '\'']).starts_with(": ") { ": " } else { ":" };
    let space = Some(space_before(last))
        .filter(|space| !space.is_empty() || record.children.len() > 1)
        .unwrap_or(&colon[1..]);
    Some(Splice::insert(last.whole.end, format!(",{space}\"{name}\"{colon}{value}")))
}
