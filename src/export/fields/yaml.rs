//! The outline of a YAML text, from its indentation. Lists and maps in brackets are read as JSON.

use serde_json::Value;
use sudokud_read::{Format, NodeKind, Outline};

use super::span::{TextSpan, shifted};

/// Deeper lines are taken for text, so that no file can exhaust the stack.
const MAX_DEPTH: usize = 64;

/// A line that is no comment and not empty, or what is left of it after a `- `.
#[derive(Clone)]
struct YamlLine {
    indent: usize,
    span: TextSpan,
}

struct YamlParser<'a> {
    text: &'a str,
    /// The next one is last.
    lines: Vec<YamlLine>,
    /// Where the last line that was taken ends.
    end: usize,
}

/// A list of its documents.
pub fn outline(text: &str) -> Outline {
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive(['\n', '\r']) {
        let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
        if !content.is_empty() && !content.starts_with('#') {
            lines.push(YamlLine { indent, span: start + indent..start + indent + content.len() });
        }
        start += line.len();
    }
    lines.reverse();
    let (mut parser, mut documents) = (YamlParser { text, lines, end: 0 }, Vec::new());
    while let Some(first) = parser.lines.last().cloned() {
        parser.lines.pop_if(|line| is_marker(&text[line.span.clone()]));
        let children = parser.block(0, false, 0);
        documents.extend(
            (!children.is_empty()).then(|| container(0..0, first.span.start..parser.end, children, text)),
        );
    }
    Outline {
        kind: NodeKind::List,
        key: 0..0,
        value: 0..text.len(),
        whole: 0..text.len(),
        children: documents,
    }
}

/// The value of a node whose text is more than its bytes: it has escapes, several lines, or other nodes in it.
pub fn value_of(node: &Outline, text: &str) -> Option<Value> {
    let inner = &text[node.value.clone()];
    (!node.is_value() || inner.contains(['\\', '\n'])).then_some(())?;
    let indent =
        text[..node.whole.start].bytes().rev().take_while(|byte| !b"\n\r".contains(byte)).take(200).count();
    let whole = &text[node.whole.clone()];
    match serde_norway::from_str(&format!("{:indent$}{whole}\n", "")).ok()? {
        Value::Object(entry) if !node.key.is_empty() => entry.into_values().next(),
        Value::Array(mut item) if is_item(whole) => item.pop(),
        value => Some(value),
    }
}

fn is_marker(line: &str) -> bool {
    line == "..." || line.strip_prefix("---").is_some_and(|rest| rest.is_empty() || rest.starts_with(" #"))
}

fn is_item(line: &str) -> bool {
    line == "-" || line.starts_with("- ")
}

fn container(key: TextSpan, whole: TextSpan, children: Vec<Outline>, text: &str) -> Outline {
    let is_list = children.iter().all(|child| child.key.is_empty() || is_item(&text[child.whole.clone()]));
    let value = children.first().map_or(whole.end, |first| first.whole.start)..whole.end;
    Outline { kind: if is_list { NodeKind::List } else { NodeKind::Object }, key, value, whole, children }
}

/// The length of the quoted string that a text starts with.
fn quoted_len(text: &str) -> Option<usize> {
    let quote = text.bytes().next().filter(|byte| b"\"'".contains(byte))?;
    let mut at = 1;
    loop {
        match (quote, &text.as_bytes().get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => at += 2,
            (_, [byte, ..]) if *byte == quote => return Some(at + 1),
            _ => at += 1,
        }
    }
}

impl YamlParser<'_> {
    /// The nodes that follow with at least this indent. The items of a list may stand right below their key.
    fn block(&mut self, indent: usize, takes_items: bool, depth: usize) -> Vec<Outline> {
        let (text, mut nodes) = (self.text, Vec::new());
        let belongs = |line: &mut YamlLine| {
            let content = &text[line.span.clone()];
            !is_marker(content)
                && (line.indent >= indent || takes_items && line.indent + 1 == indent && is_item(content))
        };
        while let Some(line) = self.lines.pop_if(belongs) {
            self.end = line.span.end;
            nodes.push(match depth {
                MAX_DEPTH.. => self.scalar(0..0, line.span.start, line.span),
                _ => self.node(line, depth + 1),
            });
        }
        nodes
    }

    fn node(&mut self, YamlLine { indent, span }: YamlLine, depth: usize) -> Outline {
        let (text, start) = (self.text, span.start);
        let content = &text[span.clone()];
        if is_item(content) {
            let skipped = content.len() - content[1..].trim_start().len();
            let rest = YamlLine { indent: indent + skipped, span: start + skipped..span.end };
            self.lines
                .extend((!rest.span.is_empty() && !text[rest.span.clone()].starts_with('#')).then_some(rest));
            let mut children = self.block(indent + 1, false, depth);
            return match &children[..] {
                [only] if only.key.is_empty() && !is_item(&text[only.whole.clone()]) => {
                    Outline { whole: start..self.end, ..children.remove(0) }
                }
                _ => container(0..0, start..self.end, children, text),
            };
        }
        let quoted = quoted_len(content).unwrap_or(0);
        let is_colon = |&(at, _): &(usize, &str)| {
            at >= quoted && content[at + 1..].chars().next().is_none_or(char::is_whitespace)
        };
        let Some((colon, _)) =
            content.match_indices(':').find(is_colon).filter(|_| !content.starts_with(['{', '[']))
        else {
            return self.scalar(0..0, start, span);
        };
        let key = if quoted > 0 { start + 1..start + quoted - 1 } else { start..start + colon };
        let value = span.end - content[colon + 1..].trim_start().len()..span.end;
        let opens_block = value.is_empty() || text[value.clone()].starts_with(['#', '&', '!']);
        let below = self.block(indent + 1, opens_block, depth);
        match below.first() {
            None if text[value.clone()].starts_with('#') => {
                self.scalar(key, start, start + colon + 1..start + colon + 1)
            }
            None => self.scalar(key, start, value),
            // A text of several lines.
            Some(first) if !opens_block && !text[value.clone()].starts_with(['{', '[']) => {
                let from =
                    if text[value.clone()].starts_with(['|', '>']) { first.whole.start } else { value.start };
                Outline {
                    kind: NodeKind::Bare,
                    key,
                    value: from..self.end,
                    whole: start..self.end,
                    children: Vec::new(),
                }
            }
            Some(_) => container(key, start..self.end, below, text),
        }
    }

    /// A value on one line, perhaps with a comment after it.
    fn scalar(&self, key: TextSpan, start: usize, value: TextSpan) -> Outline {
        let (content, whole) = (&self.text[value.clone()], start..self.end);
        let in_brackets =
            content.starts_with(['{', '[']).then(|| Outline::of(content, Format::Json, Default::default()));
        if let Some(only) = in_brackets.flatten().and_then(|mut document| document.children.pop()) {
            return Outline { key, whole, ..shifted(only, value.start) };
        }
        let (kind, value) = match quoted_len(content) {
            Some(len) => (NodeKind::Quoted, value.start + 1..value.start + len - 1),
            None => (
                NodeKind::Bare,
                value.start..value.start + content.split(" #").next().unwrap_or("").trim_end().len(),
            ),
        };
        Outline { kind, key, value, whole, children: Vec::new() }
    }
}
