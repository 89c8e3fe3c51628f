//! The lines of a text that hold no cells: titles, comments, and properties such as `Variant: killer`.

use super::inline::{Expected, find, is_damaged};
use super::line_kind::{comment, is_app_line};
use crate::grid::Damage;
use crate::place::Snippet;
use crate::record::Records;
use crate::words::{Declaration, Label, Role, WordList, spells_out_rules};

fn trimmed(text: &str) -> &str {
    text.trim_matches(|symbol: char| symbol.is_whitespace() || ",;:=\"'[]{}*>-".contains(symbol))
}

/// The name and the value in `name: value` or `name = value`, or in the only two fields of a row.
pub fn name_and_value(text: &str) -> Option<(&str, &str)> {
    let is_pair = || trimmed(text).split([',', ';', '\t']).count() == 2;
    let (name, value) = text
        .split_once([':', '='])
        .or_else(|| trimmed(text).split_once([',', ';', '\t']).filter(|_| is_pair()))?;
    (name.len() < 40 && !trimmed(name).is_empty()).then(|| (trimmed(name), trimmed(value)))
}

/// Whether it is like `a=11 b=21`, as in a cage file.
fn is_list_of_sums(text: &str) -> bool {
    let is_sum = |word: &str| {
        word.split_once('=').is_some_and(|(label, sum)| label.len() <= 2 && sum.parse::<u8>().is_ok())
    };
    let mut words = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty());
    (text.starts_with(['a', 'A']) || text.matches('=').count() > 3) && words.all(is_sum)
}

fn has_grid(text: Snippet) -> bool {
    find(text, Expected::ANY).iter().any(|piece| piece.content.is_ok())
}

/// Writes a line that no record covers.
pub fn write_remainder(line: Snippet, out: &mut Records) {
    out.at_line(line);
    if line.text.bytes().all(|byte| b",;\t ".contains(&byte)) {
        return out.remainder(&Label::default(), Snippet { text: "", ..line });
    }
    let remark = comment(line.text);
    let text = remark.unwrap_or(line.text);
    // Cells with nothing else behind a comment's mark are meant to be skipped. A whole grid there has its own warning.
    let is_commented_out = remark.is_some() && (!text.contains(char::is_alphabetic) || has_grid(line));
    let declares_rules = || {
        let is_declaration = |(name, value)| Label::new(name).is(Role::Rules) || spells_out_rules(value);
        spells_out_rules(text) || is_list_of_sums(text) || name_and_value(text).is_some_and(is_declaration)
    };
    if !is_commented_out && !is_app_line(text) && !declares_rules() {
        // As in JSON, the name of a value may say that it holds no clues.
        let name = text
            .split_once(':')
            .map(|(name, _)| trimmed(name))
            .filter(|name| !name.contains(char::is_numeric));
        let key = name.filter(|name| name.len() < 24).map(Label::new).filter(Label::names_other_data);
        out.remainder(&key.filter(|_| !text.ends_with(':')).unwrap_or_default(), line);
    }
}

/// A comment in JSON or XML, or a line between samurais.
pub fn read_comment(text: Snippet, out: &mut Records) {
    if !has_grid(text) {
        write_remainder(text, out);
    }
    read_remark(text, out);
}

/// Passes a line on as a property if it declares something, and else as a title.
pub fn read_remark(line: Snippet, out: &mut Records) {
    let comment = comment(line.text);
    let text = comment.unwrap_or(line.text);
    // A long declaration may go on in the next line.
    if spells_out_rules(text) {
        return out.declare(Some(Declaration::Known(text)), line);
    } else if comment.is_none() && is_list_of_sums(text) {
        return out.declare(Some(Declaration::Known("killer")), line);
    }
    if let Some((name, value)) = name_and_value(text).filter(|(_, value)| !value.is_empty()) {
        let label = Label::new(name);
        let value = if label.role == Role::Rules { value.split(" #").next().unwrap_or(value) } else { value };
        let is_fact = !matches!(
            label.role,
            Role::Other | Role::Id | Role::Puzzle | Role::Grid | Role::Solution | Role::Progress
        );
        if label.is(Role::Puzzle)
            && comment.is_none()
            && is_damaged(value, 5)
            && value.matches(['.', '0']).count() > 8
        {
            return out.grid(label, Err(Damage::of_text(line.part(value), 9)));
        }
        // `Killer: Monday` is a title, and `killer: true` a declaration.
        let is_flag = WordList::On.has(value) || WordList::Off.has(value);
        if is_fact
            && (is_flag || value.contains(['[', ',']) || !matches!(label.role, Role::Rule | Role::Jigsaw))
        {
            return out.property(&label, line.part(value));
        }
    }
    // `#A`, `#B` and so on are the author, the date and other facts of an `.sdk` file.
    match line.text.as_bytes() {
        [b'#', b'A' | b'S' | b'U', ..] if Label::new(text).role != Role::Solution => {}
        [b'#', b'B'..=b'R', ..] => {
            // The letter may be a tag, or the start of a word.
            out.remark(line.part(text));
            out.remark(line.part(&line.text[2..]));
        }
        _ if is_app_line(text) || trimmed(text).is_empty() => {}
        _ => out.title(Snippet { text: trimmed(text), ..line }),
    }
}

/// Whether a line between puzzles is plainly a remark: a sentence, a statistic, a heading or a ruling.
/// Any other text may be a mangled puzzle.
pub fn is_prose(line: &str) -> bool {
    let line = line.trim_matches(|symbol: char| symbol.is_whitespace() || ",;\"".contains(symbol));
    let words: Vec<_> = line.split_whitespace().collect();
    let is_word = |word: &&&str| {
        word.len() > 1 && word.chars().all(|it| it.is_alphabetic() || ".,:/()'!?".contains(it))
    };
    let is_sentence = words.iter().filter(is_word).count() >= 3
        && line.ends_with(['.', '!', '?', ':'])
        && !line.ends_with("..");
    let is_statistic = line.split_once([':', '=']).is_some_and(|(name, _)| {
        name.contains(char::is_lowercase)
            && (name.contains(char::is_uppercase) || Label::new(name).role != Role::Other)
    });

    let is_heading_word =
        |word: &str| WordList::Heading.has(word.trim_matches(|symbol: char| !symbol.is_alphabetic()));
    let is_heading = match words[..] {
        [count, noun] if count.parse::<u64>().is_ok() => is_heading_word(noun),
        [first, ..] => words.len() <= 3 && is_heading_word(first),
        [] => true,
    };
    let is_ruling = !line.contains(|symbol: char| symbol.is_alphanumeric() || ".?".contains(symbol));
    is_ruling || (is_sentence || is_statistic || is_heading) && words.iter().all(|word| word.len() < 30)
}
