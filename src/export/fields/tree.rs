//! The fields of a record in JSON, XML or YAML, and those of the containers around it.

use std::borrow::Cow;
use std::collections::HashSet;

use serde::de::IgnoredAny;
use serde_json::Value;
use sudokud_read::{Format, Label, NodeKind, Outline, Role};

use super::field::{Field, ValueKind};
use super::span::{Spans, TextSpan, contains, shifted};
use super::yaml;

/// Lists so long do not have the same length by chance.
const LEAST_ROWS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeFormat {
    Json,
    Xml,
    Yaml,
}

pub struct Tree<'a> {
    pub text: &'a str,
    pub format: TreeFormat,
    pub root: Outline,
}

fn parse(text: &str, format: TreeFormat, leaves: HashSet<TextSpan>) -> Option<Outline> {
    // These are as the reader has them, and of the same length.
    let mut text = Cow::from(text);
    if text.contains('\r') && !text.contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    match format {
        TreeFormat::Json => Outline::of(&text, Format::Json, leaves),
        TreeFormat::Xml if text.contains('\u{a0}') => {
            Outline::of(&text.replace('\u{a0}', "  "), Format::Xml, leaves)
        }
        TreeFormat::Xml => Outline::of(&text, Format::Xml, leaves),
        TreeFormat::Yaml => Some(yaml::outline(&text)),
    }
}

impl<'a> Tree<'a> {
    /// The tree of a span of `text`. What is in the `records` is left out until it is asked for.
    pub fn new(
        text: &'a str,
        span: TextSpan,
        format: TreeFormat,
        records: HashSet<TextSpan>,
    ) -> Option<Self> {
        Some(Self { text, format, root: shifted(parse(&text[span.clone()], format, records)?, span.start) })
    }

    pub fn key(&self, node: &Outline) -> &'a str {
        &self.text[node.key.clone()]
    }

    /// The nodes that are around a span, from the root down. The last may be the span itself.
    pub fn path_to(&self, span: &TextSpan) -> Vec<&Outline> {
        let child_around = |node: &&Outline| {
            let before = node.children.partition_point(|child| child.whole.start <= span.start);
            before.checked_sub(1).filter(|&at| contains(&node.children[at].whole, span))
        };
        std::iter::successors(Some(&self.root), |node| child_around(node).map(|at| &node.children[at]))
            .collect()
    }

    /// The node that has a span, with all that is in it. For a run of nodes, it is a list of those.
    pub fn node_at(&self, span: &TextSpan) -> Outline {
        let around = self.path_to(span).pop().unwrap_or(&self.root);
        let whole_of = |node: &Outline| {
            let is_left_out = !node.is_value() && node.children.is_empty() && self.format != TreeFormat::Yaml;
            let parsed =
                is_left_out.then(|| parse(&self.text[node.whole.clone()], self.format, HashSet::new()));
            let only = parsed.flatten().and_then(|mut document| document.children.pop());
            only.map_or_else(|| node.clone(), |only| shifted(only, node.whole.start))
        };
        match &around.children[..] {
            [only] if std::ptr::eq(around, &self.root) => whole_of(only),
            children if children.is_empty() || around.whole == *span => whole_of(around),
            children => {
                let first = children.partition_point(|child| child.whole.start < span.start);
                let run =
                    children[first..].iter().take_while(|child| contains(span, &child.whole)).map(whole_of);
                Outline {
                    kind: NodeKind::List,
                    key: 0..0,
                    value: span.clone(),
                    whole: span.clone(),
                    children: run.collect(),
                }
            }
        }
    }

    /// A node as one field.
    pub fn field(&self, node: &Outline, name: Cow<'a, str>) -> Field<'a> {
        let inner = &self.text[node.value.clone()];
        let is_json = || serde_json::from_str::<IgnoredAny>(inner).is_ok();
        let in_yaml = (self.format == TreeFormat::Yaml).then(|| yaml::value_of(node, self.text)).flatten();
        let (text, kind) = match (node.kind, inner) {
            _ if let Some(Value::String(text)) = in_yaml => (text.into(), ValueKind::Text),
            _ if let Some(value) = in_yaml => (value.to_string().into(), ValueKind::Json),
            (NodeKind::Bare, "null" | "None" | "~" | "") => ("".into(), ValueKind::Null),
            (NodeKind::Bare, "true" | "false") => (inner.into(), ValueKind::Flag),
            (NodeKind::Bare, _)
                if inner.starts_with(|it: char| it.is_ascii_digit() || it == '-')
                    && inner.len() < 30
                    && is_json() =>
            {
                (inner.into(), ValueKind::Number)
            }
            (NodeKind::Bare, _) => {
                (inner.lines().map(str::trim).collect::<Vec<_>>().join("\n").into(), ValueKind::Text)
            }
            (NodeKind::List | NodeKind::Object, _) if is_json() => (inner.into(), ValueKind::Json),
            _ if self.format == TreeFormat::Xml => (node.text(self.text, Format::Xml), ValueKind::Text),
            (NodeKind::Quoted, _) if self.text[..node.value.start].ends_with('\'') => {
                (inner.replace("''", "'").into(), ValueKind::Text)
            }
            _ => (node.text(self.text, Format::Json), ValueKind::Text),
        };
        let raw = match node.kind {
            NodeKind::Quoted if self.format != TreeFormat::Xml => {
                &self.text[self.text.floor_char_boundary(node.value.start - 1)
                    ..self.text.ceil_char_boundary(node.value.end + 1)]
            }
            // An element with nothing in it has no place for a value yet.
            NodeKind::TextElement if node.value.is_empty() => &self.text[node.whole.clone()],
            _ => inner,
        };
        Field { name, text, kind, raw }
    }

    /// The fields of a record. A container in it is one field, unless `is_opened`: then its own fields are named
    /// like `outer.inner`. Elements are always opened.
    pub fn fields(&self, record: &Outline, is_opened: &dyn Fn(&Outline) -> bool) -> Vec<Field<'a>> {
        let mut fields = Vec::new();
        // `[id, puzzle, solution]` has fields, and a list of cells or of rows is one.
        let is_row =
            |child: &Outline| child.value.len() >= 16 && child.is_value() || child.children.len() >= 16;
        let has_fields = match record.kind {
            NodeKind::List => record.children.iter().any(|child| !child.key.is_empty() || is_row(child)),
            _ => !record.is_value(),
        };
        match has_fields {
            true => self.add_fields(record, "", is_opened, &mut fields),
            false => fields.push(self.field(record, "".into())),
        }
        fields
    }

    pub fn add_fields(
        &self,
        node: &Outline,
        prefix: &str,
        is_opened: &dyn Fn(&Outline) -> bool,
        fields: &mut Vec<Field<'a>>,
    ) {
        node.children.iter().for_each(|child| self.add_field(child, prefix, is_opened, fields));
    }

    pub fn add_field(
        &self,
        node: &Outline,
        prefix: &str,
        is_opened: &dyn Fn(&Outline) -> bool,
        fields: &mut Vec<Field<'a>>,
    ) {
        let name = match (prefix, self.key(node)) {
            ("", key) => key.into(),
            (_, "") => prefix.to_owned().into(),
            (_, key) => Cow::from(format!("{prefix}.{key}")),
        };
        match node.kind {
            NodeKind::Element => self.add_fields(node, &name, is_opened, fields),
            NodeKind::Object if !node.children.is_empty() && is_opened(node) => {
                self.add_fields(node, &name, is_opened, fields)
            }
            _ => fields.push(self.field(node, name)),
        }
    }

    /// The containers that stand beside `list` in `outer`, and have a value for each of its `records`, as the
    /// columns of a data frame do.
    pub fn columns_beside<'n>(
        &self,
        outer: &'n Outline,
        list: &Outline,
        records: &Spans,
    ) -> Vec<&'n Outline> {
        let rows = list.children.len();
        let is_only_list = records.overlapping(&outer.whole).len() == rows;
        let has_records = list.children.iter().any(|row| {
            matches!(row.kind, NodeKind::Object | NodeKind::Element)
                || self.text[row.whole.clone()].ends_with('}')
        });
        if outer.kind != NodeKind::Object
            || !is_only_list
            || has_records
            || rows < 2
            || records.overlapping(&list.whole).len() != rows
        {
            return Vec::new();
        }
        let is_column = |node: &&Outline| {
            let keys = |node: &Outline| node.children.iter().map(|child| self.key(child)).collect::<Vec<_>>();
            node.children.len() == rows && !records.overlap(&node.whole) && keys(node) == keys(list)
        };
        let columns: Vec<_> = outer.children.iter().filter(is_column).collect();
        let is_paired =
            |column: &&Outline| matches!(Label::new(self.key(column)).role, Role::Id | Role::Solution);
        // A data frame calls its column `puzzle`, and a list of them is `puzzles`.
        let is_frame =
            rows >= LEAST_ROWS || columns.iter().any(is_paired) || !Label::new(self.key(list)).is_plural();
        if is_frame { columns } else { Vec::new() }
    }

    /// Whether a node says that there are so many puzzles.
    pub fn states_count(&self, node: &Outline, count: usize) -> bool {
        let name = self.key(node).to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        node.is_value()
            && self.text[node.value.clone()].trim().parse() == Ok(count)
            && (has(&["count", "total", "puzzles", "games", "entries"]) || ["n", "length"].contains(&&*name))
            && !has(&["clue", "given", "cell", "row", "col", "box", "per"])
    }
}
