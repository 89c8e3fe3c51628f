//! SudokuPad's shortened spelling of JSON: bare and short keys, single quotes, and nothing for an empty object.

use serde_json::{Map, Value};

const MAX_DEPTH: usize = 16;
/// The other short keys are only those of drawings.
const KEYS: [[&str; 2]; 12] = [
    ["ce", "cells"],
    ["ca", "cages"],
    ["re", "regions"],
    ["v", "value"],
    ["l", "lines"],
    ["a", "arrows"],
    ["o", "overlays"],
    ["u", "underlays"],
    ["t", "title"],
    ["cs", "cellSize"],
    ["vd", "videos"],
    ["d", "duration"],
];

pub fn parse(mut text: &str) -> Option<Value> {
    value(&mut text, 0).filter(|document| document.is_object() && text.is_empty())
}

fn skip(text: &mut &str, symbol: char) -> bool {
    text.strip_prefix(symbol).map(|rest| *text = rest).is_some()
}

fn value(text: &mut &str, depth: usize) -> Option<Value> {
    (depth < MAX_DEPTH).then_some(())?;
    if skip(text, '[') {
        let mut items = Vec::new();
        while !skip(text, ']') {
            (items.is_empty() || skip(text, ',')).then_some(())?;
            items.push(if text.starts_with([',', ']']) {
                Map::new().into()
            } else {
                value(text, depth + 1)?
            });
        }
        return Some(items.into());
    } else if skip(text, '{') {
        let mut fields = Map::new();
        while !skip(text, '}') {
            if !skip(text, ',') {
                let key = word(text).filter(|_| skip(text, ':'))?;
                let key = KEYS.iter().find(|names| names[0] == key).map_or(key, |names| names[1].into());
                fields.insert(key, value(text, depth + 1)?);
            }
        }
        return Some(fields.into());
    }
    let is_quoted = text.starts_with(['\'', '"']);
    Some(match word(text)? {
        word if !is_quoted && (word == "t" || word == "true") => true.into(),
        word if !is_quoted && (word == "f" || word == "false") => false.into(),
        word if !is_quoted && word == "null" => Value::Null,
        // A number stays text, since a solution is spelled as one of 81 digits.
        word => word.into(),
    })
}

/// A quoted text, or a bare word.
fn word(text: &mut &str) -> Option<String> {
    let Some(quote) = ['\'', '"'].into_iter().find(|&quote| skip(text, quote)) else {
        let (word, rest) = text.split_at(text.find([',', ':', ']', '}'])?);
        *text = rest;
        return (!word.is_empty()).then(|| word.into());
    };
    let (mut symbols, mut word) = (text.chars(), String::new());
    loop {
        match symbols.next()? {
            '\\' => word.push(symbols.next().map(|it| if "nrt".contains(it) { '\n' } else { it })?),
            symbol if symbol == quote => break,
            symbol => word.push(symbol),
        }
    }
    *text = symbols.as_str();
    Some(word)
}
