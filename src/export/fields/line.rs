//! The fields of a record in plain text: a row of a table, a line with no names, or a block of lines.

use sudokud_read::{TableHeader, split_fields, unquote};

use super::amend::FieldRoom;
use super::field::Field;

pub struct TextRecord<'a> {
    pub fields: Vec<Field<'a>>,
    pub room: FieldRoom,
    /// What parts its fields. It is a space if any white space does.
    pub delimiter: char,
}

/// `text` is the record's whole lines, and `header` the last one above it.
pub fn line_fields<'a>(text: &'a str, header: Option<&'a TableHeader>) -> TextRecord<'a> {
    let text = text.trim_end_matches(['\r', '\n']);
    let is_one_row = |delimiter: char| {
        memchr::memchr2(b'\n', b'\r', text.as_bytes()).is_none()
            || split_fields(text, delimiter)
                .all(|raw| raw.trim_start().starts_with('"') || !raw.contains(['\n', '\r']))
    };
    if let Some(header) =
        header.filter(|it| (text.contains(it.delimiter) || !text.contains(' ')) && is_one_row(it.delimiter))
    {
        let names = header.names.iter().map(|name| name.as_str()).chain(std::iter::repeat(""));
        let mut fields: Vec<_> = names
            .zip(split_fields(text, header.delimiter))
            .map(|(name, raw)| quoted_field(name, raw))
            .collect();
        // A short row is as if it had its empty fields.
        let missing = header.names.iter().skip(fields.len());
        fields.extend(missing.map(|name| Field::bare(name, &text[text.len()..])));
        // A table in Markdown has a ruling, which would need a column too.
        let is_too_wide = fields[header.names.len()..].iter().any(|field| !field.is_empty());
        let room = if text.starts_with('|') || is_too_wide { FieldRoom::None } else { FieldRoom::Column };
        return TextRecord { fields, room, delimiter: header.delimiter };
    }
    if !is_one_row(',') {
        let delimiter = ['\t', ',', ';'].into_iter().find(|&it| text.lines().all(|line| line.contains(it)));
        let cells =
            |line: &'a str| split_fields(line, delimiter.unwrap_or('\n')).map(|raw| Field::bare("", raw));
        return TextRecord {
            fields: text.lines().flat_map(cells).collect(),
            room: FieldRoom::None,
            delimiter: ' ',
        };
    }
    let is_comment = |&at: &usize| {
        ["# ", "// "].iter().any(|mark| text[at..].starts_with(mark)) && text[..at].ends_with([' ', '\t'])
    };
    let comment = memchr::memchr2_iter(b'#', b'/', text.as_bytes()).find(is_comment).map(|at| at - 1);
    let (body, comment) = text.split_at(comment.unwrap_or(text.len()));
    let delimiter = ['\t', ',', ';', '|'].into_iter().find(|&it| body.contains(it)).unwrap_or(' ');
    let mut fields: Vec<_> = match delimiter {
        ' ' => body
            .split([' ', ':', '='])
            .filter(|raw| !raw.is_empty())
            .map(|raw| quoted_field("", raw))
            .collect(),
        _ => split_fields(body, delimiter).map(|raw| quoted_field("", raw)).collect(),
    };
    fields.extend(
        (!comment.is_empty())
            .then(|| Field::bare("comment", comment.trim_start_matches([' ', '\t', '#', '/']))),
    );
    TextRecord { fields, room: FieldRoom::Line, delimiter }
}

fn quoted_field<'a>(name: &'a str, raw: &'a str) -> Field<'a> {
    let inner = raw.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = match inner {
        Some(inner) if inner.contains('"') => inner.replace("\"\"", "\"").into(),
        Some(inner) => inner.into(),
        None if raw.starts_with("=\"") => unquote(raw).into(),
        None => raw.trim().into(),
    };
    Field { text, ..Field::bare(name, raw) }
}
