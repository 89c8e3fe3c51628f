//! A web page as the lines that a reader sees, with a tab between the cells of a table.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use super::sheet::{NumberedLine, Sheet};
use crate::place::{Locator, TextPlace};

const INLINE_TAGS: [&str; 14] =
    ["a", "b", "big", "code", "em", "font", "i", "input", "label", "small", "span", "strong", "tt", "u"];

#[derive(Default)]
struct PageText {
    lines: Vec<NumberedLine>,
    line: String,
    /// The line of the page's source on which `line` starts.
    number: Option<u64>,
    /// How many cells the open row has had, if one is open.
    cells: Option<usize>,
}

impl PageText {
    fn add(&mut self, text: &str, number: u64) {
        self.number = self.number.or((!text.trim().is_empty()).then_some(number));
        self.line += text;
    }

    fn end_line(&mut self, number: u64) {
        let text = std::mem::take(&mut self.line);
        self.lines.push(NumberedLine { number: self.number.take().unwrap_or(number), text });
    }

    fn end_paragraph(&mut self, number: u64) {
        if self.line.trim_matches(' ').is_empty() {
            self.line.clear();
        } else {
            self.line = self.line.trim_matches(' ').into();
            self.end_line(number);
        }
    }
}

pub fn html_lines(html: &str) -> Sheet {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let (mut page, mut locator) = (PageText::default(), Locator::new(TextPlace::start_of(1)));
    // Grids in attributes and in scripts are read too, after the text around them.
    let mut hidden: Vec<NumberedLine> = Vec::new();
    let (mut keeps_lines, mut is_style) = (false, false);
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let (name, offset, is_start) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), tag.span.start, true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), tag.span.start, false),
            Token::String(text) if !is_style => {
                let first = locator.move_to(html, text.span.start).line;
                for (number, line) in (first..).zip(String::from_utf8_lossy(&text.value).split('\n')) {
                    match keeps_lines && page.cells.is_none() {
                        true if number > first => page.end_line(number - 1),
                        false if number > first => page.add(" ", number),
                        _ => {}
                    }
                    page.add(
                        &if page.cells.is_some() { line.replace('\t', " ") } else { line.into() },
                        number,
                    );
                }
                continue;
            }
            _ => continue,
        };
        let number = locator.move_to(html, offset).line;
        match (&*name, page.cells) {
            ("style" | "svg", _) => is_style = is_start,
            ("td" | "th", Some(cells)) if is_start => {
                page.number.get_or_insert(number);
                page.line = if cells == 0 { String::new() } else { page.line + "\t" };
                page.cells = Some(cells + 1);
            }
            ("tr" | "table", _) => {
                page.end_paragraph(number);
                page.cells = (name == "tr" && is_start).then_some(0);
                page.lines.extend((name == "table").then(|| NumberedLine { number, text: String::new() }));
            }
            // A page may be laid out in a table, with whole paragraphs in a cell.
            ("pre" | "textarea" | "script", _) => {
                (keeps_lines, page.cells) = (is_start, None);
                page.end_paragraph(number);
            }
            ("br" | "p", Some(_))
                if page.line.rsplit('\t').next().is_some_and(|cell| cell.trim().len() > 3) =>
            {
                page.end_paragraph(number)
            }
            (_, None) if !INLINE_TAGS.contains(&&*name) => page.end_paragraph(number),
            _ => {}
        }
        let Token::StartTag(tag) = &token else { continue };
        for (key, value) in &tag.attributes {
            let (key, text) = (String::from_utf8_lossy(key), String::from_utf8_lossy(&value.value));
            if name == "input" && key == "value" && text.len() <= 2 {
                page.add(&text, number);
            } else if text.len() >= 81
                && !is_style
                && (key.starts_with("data-") || ["value", "href", "content"].contains(&&*key))
            {
                hidden.push(NumberedLine { number, text: format!("{key}={}", text.replace('\n', " ")) });
            }
        }
    }
    page.end_paragraph(locator.move_to(html, html.len()).line);
    page.lines.append(&mut hidden);
    Sheet { name: None, lines: page.lines }
}
