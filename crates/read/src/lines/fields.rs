//! Finds the grids on a line by what they look like.

use crate::field::{self, MAX_GRID_TEXT, Spot};
use crate::note::{Note, Warning, WarningKind};
use crate::record::{Cell, Claim, Mark, Parsed, RawGrid, Record};
use crate::text::{self, column_of};

pub enum LineScan {
    Puzzle(Box<Record>),
    /// It cannot be read, but was clearly meant as a puzzle.
    Damaged(Parsed),
    Other,
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;:|\"'`=[](){}".contains(c)
}

/// `usual` is the size of the file's other puzzles. `has_index` says that a
/// line of separate cells starts with a number that is no cell.
pub fn scan(line: &str, number: u64, usual: Option<usize>, has_index: bool) -> LineScan {
    let spot = |part: &str| Spot { line: number, column: column_of(line, part) };
    let size = usual.unwrap_or(9);
    let cells = size * size;
    let body = text::without_comment(line);
    let tokens: Vec<&str> = body
        .split(is_separator)
        .map(before_glued_comment)
        .flat_map(unglued)
        .filter(|token| !token.is_empty())
        .take(2000)
        .collect();
    // Sixteen letters alone may be a word or a row; beside sixteen cells they are a map.
    let has_companion =
        |grid: &RawGrid| tokens.iter().filter(|token| token.len() == grid.cells.len()).count() > 1;
    let plausible = |grid: &RawGrid| match Some(grid.size) == usual {
        _ if grid.size >= 4 && has_companion(grid) && grid.is_map_like() => true,
        true => field::likeness(grid) >= 70 || grid.is_map_like() || field::letters_only(grid),
        false => {
            grid.size >= 4
                && (field::likeness(grid) >= if grid.size >= 9 { 90 } else { 100 }
                    || grid.size >= 6 && (grid.is_map_like() || field::letters_only(grid)))
        }
    };
    let mut grids: Vec<_> = tokens
        .iter()
        .filter(|token| token.len() >= cells.min(16))
        .take(16)
        .filter_map(|&token| {
            field::compact(token, spot(token))
                .filter(plausible)
                .map(|grid| (token, grid.quoting(number, line)))
        })
        .collect();
    let sizes = || grids.iter().map(|(_, grid)| grid.size);
    let chosen = sizes().find(|&size| Some(size) == usual).or(sizes().max());
    grids.retain(|(_, grid)| Some(grid.size) == chosen);

    let cells = chosen.filter(|&chosen| chosen >= size || usual.is_none()).map_or(cells, |size| size * size);
    let spare = || {
        tokens.iter().copied().filter(|token| !grids.iter().any(|(taken, _)| std::ptr::eq(*taken, *token)))
    };
    let damaged = spare().find(|token| field::is_damaged(token, cells));
    let bad = |token: &str, message: String| {
        LineScan::Damaged(
            Parsed::from(spot(token).note(message).quoting(line))
                .named(id_before(line, tokens.iter().find(|token| token.len() >= 30).unwrap_or(&token))),
        )
    };

    let Some(&(first, _)) = grids.first() else {
        return match (
            whole_line(line, body, &tokens, number, has_index).filter(|record| plausible(&record.givens)),
            damaged,
        ) {
            (Some(record), _) => LineScan::Puzzle(Box::new(record)),
            (None, Some(token)) => bad(token, field::complaint(token, size)),
            (None, None) => LineScan::Other,
        };
    };
    let broken_map = spare().find(|token| is_broken_map(token, cells));
    let Some(mut record) = Record::from_grids(grids.iter().map(|(_, grid)| grid.clone()).collect()) else {
        return LineScan::Other;
    };
    let size = record.givens.size;
    if let Some(token) = broken_map {
        let len = token.chars().count();
        return bad(
            token,
            format!("This box map has {len} cells, but its puzzle has {cells}. Give every cell one label."),
        );
    }
    match damaged {
        // The full grid is the solution of a puzzle that is too damaged to read.
        Some(token)
            if record.givens.is_full() && record.solution.is_none()
                || record.givens.is_map_like()
                || size * size < cells =>
        {
            return bad(token, field::complaint(token, cells.isqrt()));
        }
        Some(token) if text::is_rounded(token) => record.warnings.push(rounded_solution(spot(token), line)),
        Some(token) if record.solution.is_none() && token.len().abs_diff(cells) <= size => {
            record.solution = Some(Claim::Damaged)
        }
        _ => {}
    }
    record.id = id_before(line, first).into();
    LineScan::Puzzle(Box::new(record))
}

pub fn rounded_solution(spot: Spot, line: &str) -> Warning {
    let message = "A spreadsheet has rounded this solution to a number, so it was not checked. Import the column as text.";
    WarningKind::IgnoredField.at(spot.note(message).quoting(line))
}

fn before_glued_comment(token: &str) -> &str {
    token
        .split_once('#')
        .filter(|(before, _)| sudokud_core::grid::size_for(before.len()).is_some_and(|size| size >= 4))
        .map_or(token, |(before, _)| before)
}

/// A puzzle and its solution may have nothing between them.
fn unglued(token: &str) -> [&str; 2] {
    let halves = token.split_at_checked(81).filter(|(_, solution)| {
        solution.len() == 81 && solution.bytes().all(|byte| (b'1'..=b'9').contains(&byte))
    });
    halves.map_or([token, ""], Into::into)
}

/// Region labels come in runs.
fn is_broken_map(token: &str, cells: usize) -> bool {
    let runs = token
        .as_bytes()
        .windows(2)
        .filter(|pair| pair[0] == pair[1] && pair[0].is_ascii_alphanumeric() && pair[0] != b'0');
    token.len().abs_diff(cells) <= cells / 2 && runs.count() * 4 >= token.len()
}

fn id_before<'a>(line: &'a str, token: &str) -> &'a str {
    let offset = (token.as_ptr() as usize).wrapping_sub(line.as_ptr() as usize);
    let id = line.get(..offset).unwrap_or("").trim_matches(is_separator);
    &id[..id.floor_char_boundary(crate::record::MAX_ID_CHARS)]
}

/// A puzzle whose cells or rows are fields of their own, or whose blanks are spaces.
fn whole_line(line: &str, body: &str, tokens: &[&str], number: u64, has_index: bool) -> Option<Record> {
    if line.len() > MAX_GRID_TEXT || line.len() < 16 {
        return None;
    }
    let spot = |part: &str| Spot { line: number, column: column_of(line, part) };
    let finish = |grids: Vec<RawGrid>, id: &str| {
        let record = Record::from_grids(grids.into_iter().map(|grid| grid.quoting(number, line)).collect())?;
        Some(Record { id: id.into(), ..record })
    };
    if !has_index && let Some(grid) = field::grid(body, spot(body)) {
        return finish(vec![grid], "");
    }
    let delimiter = ['\t', ';', ','].into_iter().find(|&delimiter| body.contains(delimiter));
    let parts = delimiter.map_or_else(
        || tokens.to_vec(),
        |delimiter| text::split_fields(body, delimiter).into_iter().map(text::unquote).collect(),
    );
    let quoted: Vec<_> = parts
        .iter()
        .filter(|part| part.len() >= 16)
        .filter_map(|part| Some((*part, field::grid(part, spot(part))?)))
        .collect();
    if let Some(&(first, _)) = quoted.first() {
        return finish(quoted.into_iter().map(|(_, grid)| grid).collect(), id_before(line, first));
    }
    let is_cell = |part: &&str| Mark::of_short(part).is_some_and(|mark| !matches!(mark, Mark::Word(_)));
    let skip = if has_index { 1 } else { parts.iter().position(is_cell)? };
    let run = parts.get(skip..)?.iter().take_while(|part| is_cell(part));
    let mut cells: Vec<Cell> = run.map(|part| spot(part).cell(0, Mark::of(part))).collect();
    let is_grids = |len: usize| {
        sudokud_core::grid::size_for(len).is_some()
            || len.is_multiple_of(2) && len >= 72 && sudokud_core::grid::size_for(len / 2).is_some()
    };
    if !is_grids(cells.len()) {
        cells.pop_if(|cell| cell.mark == Mark::Empty);
    }
    if field::has_lost_cell(&cells) {
        return None;
    }
    let second =
        sudokud_core::grid::size_for(cells.len()).is_none().then(|| cells.split_off(cells.len() / 2));
    let grids = [Some(cells), second].into_iter().flatten().map(RawGrid::new).collect::<Option<Vec<_>>>()?;
    finish(grids, id_before(line, parts[skip]))
        .filter(|record| record.givens.size >= 6 || record.solution.is_none() && record.warnings.is_empty())
}

/// Whether a line with no puzzle is plainly a remark: a sentence, a statistic,
/// a numbered title or a ruling. Any other text may be a mangled puzzle.
pub fn is_prose(line: &str) -> bool {
    let line = line.trim_matches(|c: char| c.is_whitespace() || ",;\"".contains(c));
    let words: Vec<_> = line.split_whitespace().collect();
    let is_word =
        |word: &&&str| word.len() > 1 && word.chars().all(|c| c.is_alphabetic() || ".,:/()".contains(c));
    let sentence = words.iter().filter(is_word).count() >= 3 && line.ends_with('.') && !line.ends_with("..");
    let statistic = text::is_wordy(line)
        && line.split_once(':').is_some_and(|(label, _)| label.starts_with(char::is_uppercase));
    let first = words
        .first()
        .map(|word| word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase())
        .unwrap_or_default();
    const TITLES: &[&str] = &[
        "grid", "puzzle", "sudoku", "game", "board", "level", "problem", "solution", "easy", "medium",
        "hard", "expert", "total",
    ];
    let title = TITLES.contains(&first.strip_suffix('s').unwrap_or(&first)) && words.len() <= 3;
    let is_count = matches!(words[..], [count, noun] if count.parse::<u64>().is_ok() && TITLES.contains(&noun.to_lowercase().trim_end_matches('s')));
    let title = title || is_count || ["end", "eof"].contains(&line.to_lowercase().as_str());
    let ruling = !line.contains(|c: char| c.is_alphanumeric() || c == '.' || c == '?');
    (sentence || statistic || title || ruling) && words.iter().all(|word| ruling || word.len() < 30)
}

/// The complaint about a line in which [`scan`] found nothing.
pub fn not_a_puzzle(line: &str, number: u64, size: usize) -> Note {
    let tokens = || line.split(is_separator).filter(|token| !token.is_empty());
    let cells = tokens().count();
    let message = if cells * 2 > size * size && tokens().all(|token| token.len() <= 2) {
        format!(
            "This line has {cells} filled fields, but a {size}x{size} puzzle has {} cells. Give every cell one field.",
            size * size
        )
    } else {
        field::complaint(line.trim(), size)
    };
    Note::at(number, column_of(line, line.trim_start()), message).quoting(line)
}
