//! A web page as the lines that a reader sees, with a tab between the cells of a table.

use std::borrow::Cow;

use html5gum::{Error, Token};
use sudokud_faults::FileFault;

use super::sheet::{NumberedLine, Sheet};
use crate::note::Note;
use crate::place::{Locator, TextPlace};
use crate::remainder::could_hold_clues;
use crate::supervision::Supervision;
use crate::words::{Label, Role, has_word, mentioned_in};

/// Fewer digits than this make no 9x9 puzzle.
const LEAST_LOOSE_CELLS: usize = 17;

const INLINE_TAGS: [&str; 14] =
    ["a", "b", "big", "code", "em", "font", "i", "input", "label", "small", "span", "strong", "tt", "u"];

/// Text stands in these, and their end tags may not be left out.
const CLOSED_TAGS: [&str; 12] =
    ["div", "h1", "h2", "h3", "h4", "h5", "h6", "ol", "pre", "script", "textarea", "ul"];

#[derive(Default)]
struct PageText {
    lines: Vec<NumberedLine>,
    line: String,
    /// The line of the page's source on which `line` starts.
    number: Option<u64>,
    /// How many cells the open row has had, if one is open.
    cells: Option<usize>,
    /// The lines that attributes give. They wait for the end of a paragraph or a table.
    hidden: Vec<NumberedLine>,
    is_in_table: bool,
    /// The last tag was that of a cell outside any table.
    is_in_loose_cell: bool,
    /// The lines of the digits that stand in such cells, or in a cell's attribute.
    loose_cells: Vec<u64>,
    /// How the open cell of a table is marked.
    marking: CellMarking,
    is_in_heading: bool,
    /// The markings of the open table's digits.
    markings: Vec<CellMarking>,
    /// How many cells that table has had.
    table_cells: usize,
    /// The last line of the first table whose digits are marked in different ways.
    mixed_table: Option<u64>,
    /// The first class of a table's cell that names a rule.
    rule_class: Option<NumberedLine>,
}

/// What may tell a given from a player's digit.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct CellMarking {
    is_editable: bool,
    /// It has a class such as `given` or `fixed`.
    is_called_given: bool,
}

struct Attribute<'a> {
    key: Cow<'a, str>,
    value: Cow<'a, str>,
}

impl PageText {
    fn add(&mut self, text: &str, number: u64) {
        self.number = self.number.or((!text.trim().is_empty()).then_some(number));
        self.line += text;
        if self.cells.is_some() && !self.is_in_heading && matches!(text.trim().as_bytes(), [b'1'..=b'9']) {
            self.markings.push(self.marking);
        }
    }

    /// A full table is a solution, and those often show their givens.
    fn end_table(&mut self, number: u64) {
        let (markings, cells) = (std::mem::take(&mut self.markings), std::mem::take(&mut self.table_cells));
        if markings.len() < cells && markings.iter().any(|marking| *marking != markings[0]) {
            self.mixed_table.get_or_insert(number);
        }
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
        if !self.is_in_table {
            self.lines.append(&mut self.hidden);
        }
    }

    /// Returns whether the text is such a digit.
    fn note_loose_digit(&mut self, text: &str, number: u64) -> bool {
        let is_loose = self.is_in_loose_cell && matches!(text.trim().as_bytes(), [b'1'..=b'9']);
        self.loose_cells.extend(is_loose.then_some(number));
        is_loose
    }

    /// An attribute may hold a cell, a whole grid, or the name of a rule.
    fn add_attributes(&mut self, element: &str, attributes: &[Attribute], number: u64) {
        let get = |key: &str| attributes.iter().find(|it| it.key == key).map(|it| &*it.value);
        let is_cell = element == "input" || get("class").is_some_and(|class| has_word(class, "cell"));
        self.is_in_loose_cell =
            self.cells.is_none() && (is_cell || self.is_in_loose_cell && element == "span");
        let is_given = |class: &str| Label::new(class).role == Role::Puzzle;
        self.marking.is_called_given |= get("class").is_some_and(|classes| classes.split(' ').any(is_given));
        self.marking.is_editable |= element == "input" && get("readonly").or(get("disabled")).is_none();
        // Ordinary pages shade every other box.
        let names_rule = |class: &&str| *class != "shaded" && mentioned_in(class).is_some();
        if element == "td" && self.rule_class.is_none() {
            let class = get("class").and_then(|classes| classes.split(' ').find(names_rule));
            self.rule_class = class.map(|class| NumberedLine { number, text: class.into() });
        }
        let mut grids = Vec::new();
        for Attribute { key, value } in attributes {
            let name = match &**key {
                "value" | "content" => get("name").or(get("id")).unwrap_or(key),
                key => key.trim_start_matches("data-"),
            };
            let is_data = key.starts_with("data-");
            let line = || NumberedLine { number, text: format!("{name}={}", value.replace('\n', " ")) };
            match Label::new(name).role {
                _ if element == "input" && key == "value" && value.len() <= 2 => match self.cells {
                    Some(_) => self.add(value, number),
                    None => _ = self.note_loose_digit(value, number),
                },
                Role::Rules | Role::Rule | Role::Jigsaw if is_data => self.hidden.push(line()),
                Role::Kind if is_data && mentioned_in(value).is_some() => self.hidden.push(line()),
                Role::Solution if is_data && value.len() == 1 => self.loose_cells.push(number),
                _ if (value.len() >= 81 || is_cells(value)) && may_hold_grid(key, value) => {
                    grids.push(line())
                }
                _ => {}
            }
        }
        // A declaration holds for the grids after it.
        self.hidden.append(&mut grids);
    }
}

fn is_cells(value: &str) -> bool {
    value.len() > 30 && !value.contains(' ') && could_hold_clues(value)
}

/// Styles and packed pictures are full of digits.
fn may_hold_grid(key: &str, value: &str) -> bool {
    !["style", "class", "srcset", "sizes", "coords", "integrity"].contains(&key)
        && !value.starts_with("data:")
}

pub fn html_lines(html: &str, supervision: &Supervision) -> Sheet {
    let (mut page, mut locator) = (PageText::default(), Locator::new(TextPlace::start_of(1)));
    let [mut keeps_lines, mut is_style, mut is_script, mut is_drawing, mut is_cut_short] = [false; 5];
    let mut open_tags = 0usize;
    for (count, token) in (1u64..).zip(sudokud_unpack::html_tokens(html)) {
        // A token makes one line at most, apart from the text that it holds.
        if count % 1024 == 0 && !supervision.hold_more(1024 * size_of::<NumberedLine>()) {
            break;
        }
        let (name, offset, is_start) = match &token {
            Token::StartTag(tag) => (String::from_utf8_lossy(&tag.name), tag.span.start, true),
            Token::EndTag(tag) => (String::from_utf8_lossy(&tag.name), tag.span.start, false),
            Token::String(text) if !is_style => {
                let first = locator.move_to(html, text.span.start).line;
                let mut text = String::from_utf8_lossy(&text.value);
                if is_script {
                    // In code, an empty string is a blank, and the rows of one string end in an escape.
                    text = text.replace("\"\"", "0").replace("''", "0").replace("\\n", " ").into();
                }
                if page.note_loose_digit(&text, first) || is_drawing {
                    continue;
                }
                for (number, line) in (first..).zip(text.split('\n')) {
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
            Token::Error(error) => {
                is_cut_short |=
                    matches!(error.value, Error::EofBeforeTagName | Error::EofInTag | Error::EofInComment);
                continue;
            }
            _ => continue,
        };
        let number = locator.move_to(html, offset).line;
        if CLOSED_TAGS.contains(&&*name) {
            open_tags = open_tags.saturating_add_signed(if is_start { 1 } else { -1 });
        }
        match (&*name, page.cells) {
            ("style", _) => is_style = is_start,
            ("svg", _) => is_drawing = matches!(&token, Token::StartTag(tag) if !tag.self_closing),
            _ if is_drawing => page.is_in_loose_cell = true,
            ("td" | "th", Some(cells)) if is_start => {
                page.number.get_or_insert(number);
                page.line = if cells == 0 { String::new() } else { page.line + "\t" };
                page.cells = Some(cells + 1);
                (page.marking, page.is_in_heading) = (CellMarking::default(), name == "th");
                page.table_cells += usize::from(name == "td");
            }
            ("tr" | "table", _) => {
                page.end_paragraph(number);
                page.is_in_table = is_start || name == "tr";
                if name == "table" {
                    page.end_table(number);
                }
                page.cells = (name == "tr" && is_start).then_some(0);
                page.lines.extend((name == "table").then(|| NumberedLine { number, text: String::new() }));
            }
            ("body" | "html", _) if !is_start => {
                (page.is_in_table, page.cells, open_tags) = (false, None, 0);
                page.end_paragraph(number);
            }
            // A page may be laid out in a table, with whole paragraphs in a cell.
            ("pre" | "textarea" | "script", _) => {
                (keeps_lines, is_script, page.cells) = (is_start, is_start && name == "script", None);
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
        if let Token::StartTag(tag) = &token {
            let attributes = tag.attributes.iter().map(|(key, value)| Attribute {
                key: String::from_utf8_lossy(key),
                value: String::from_utf8_lossy(&value.value),
            });
            if !is_style && !is_drawing {
                page.add_attributes(&name, &attributes.collect::<Vec<_>>(), number);
            }
        }
    }
    let last = locator.move_to(html, html.len()).line;
    is_cut_short |= open_tags > 0 || page.is_in_table || is_style || is_drawing;
    page.is_in_table = false;
    page.end_paragraph(last);
    // Only a style sheet says whether such cells run by rows or by boxes.
    let loose = page.loose_cells.first().filter(|_| page.loose_cells.len() >= LEAST_LOOSE_CELLS);
    let loose = loose.map(|&line| Note::at_line(line, FileFault::LooseCells));
    let cut_short = is_cut_short.then(|| Note::at_line(last, FileFault::PageCutShort));
    Sheet {
        unread: loose.into_iter().chain(cut_short).collect(),
        mixed_table: page.mixed_table,
        rule_class: page.rule_class,
        lines: page.lines,
        ..Sheet::default()
    }
}
