//! Finds the alphabet that a grid is printed in, and with it how likely each digit is in each cell.

use sudokud_core::grid::Alphabet;

use crate::classes::{Decoration, Probabilities, SYMBOLS, Style};
use crate::gray::quantile;

/// How likely a cell is to have each digit as a given, from 0 for none. What is missing to 1 is the chance
/// that it has something else.
pub type DigitOdds = Vec<f32>;

/// The index in [`SYMBOLS`] of each digit from 1 up. `None` if the network does not know them all.
fn symbols_of(alphabet: Alphabet, size: usize) -> Option<Vec<usize>> {
    (1..=size as u8).map(|digit| SYMBOLS.iter().position(|&symbol| symbol == alphabet.spell(digit))).collect()
}

/// The alphabet that explains the printed cells best. Of two that do so equally, it is the more common.
pub fn alphabet(cells: &[Probabilities], size: usize) -> Alphabet {
    let mut alphabets = vec![Alphabet::PLAIN, Alphabet::Letters { lowercase: false }];
    if size > 9 {
        alphabets.extend([Alphabet::Numbers, Alphabet::Digits { lowercase: true }]);
        alphabets.extend([false, true].map(|lowercase| Alphabet::FromZero { lowercase }));
    }
    let mut best = (f32::MIN, Alphabet::PLAIN);
    for alphabet in alphabets {
        let Some(symbols) = symbols_of(alphabet, size) else { continue };
        let explained = |cell: &Probabilities| {
            let own: f32 = symbols.iter().map(|&symbol| cell.symbol(symbol)).sum();
            cell.style(Style::Print) * (own + 0.02).ln()
        };
        let score: f32 = cells.iter().map(explained).sum();
        if score > best.0 + 1.0 {
            best = (score, alphabet);
        }
    }
    best.1
}

/// `handwritten` has the chance, for each cell, that it holds handwriting. That counts as a blank.
pub fn odds(cells: &[Probabilities], handwritten: &[f32], alphabet: Alphabet, size: usize) -> Vec<DigitOdds> {
    let symbols = symbols_of(alphabet, size).unwrap_or_default();
    let odds = |(cell, &handwritten): (&Probabilities, &f32)| {
        // A 6 may look like a b, which is no cause for doubt where there are no letters. But a cell that
        // looks far more like a symbol of another alphabet is doubtful, and so is one that is not upright.
        let own: f32 = symbols.iter().map(|&symbol| cell.symbol(symbol)).sum();
        let trust = if cell.style(Style::Turned) > 0.8 { 0.5 } else { 1.0 };
        let scale = trust * (cell.filled() - handwritten) / own.max(0.25 * cell.filled()).max(1e-9);
        let digits = symbols.iter().map(|&symbol| cell.symbol(symbol) * scale);
        [1.0 - cell.filled() + handwritten].into_iter().chain(digits).collect()
    };
    cells.iter().zip(handwritten).map(odds).collect()
}

/// Makes a blank of each digit that is far smaller than the givens. Some apps centre a cell's candidates.
/// Above 9x9, a small glyph may be a letter.
pub fn discount_small(odds: &mut [DigitOdds], cells: &[Probabilities], height: impl Fn(usize) -> f32) {
    const ENOUGH_GIVENS: usize = 17;
    let filled = (0..odds.len()).filter(|&cell| odds[cell][0] < 0.98 && odds.len() <= 81);
    let heights: Vec<(usize, f32)> = filled.map(|cell| (cell, height(cell))).collect();
    let is_plain_given = |cell: usize| odds[cell][0] < 0.02 && cells[cell].decoration(Decoration::None) > 0.9;
    let mut tallest: Vec<f32> =
        heights.iter().filter(|(cell, _)| is_plain_given(*cell)).map(|(_, height)| *height).collect();
    tallest.sort_by(|a, b| b.total_cmp(a));
    let Some(usual) = tallest.get(ENOUGH_GIVENS - 1) else { return };
    for (cell, _) in heights.into_iter().filter(|(_, height)| *height < 0.33f32.min(0.63 * usual)) {
        odds[cell].fill(0.0);
        odds[cell][0] = 1.0;
    }
}

/// Makes a doubtful blank of each digit that is far fainter than the others. It shows through from the
/// back of the page.
pub fn discount_faint(odds: &mut [DigitOdds], contrast: impl Fn(usize) -> f32) {
    let filled: Vec<(usize, f32)> =
        (0..odds.len()).filter(|&cell| odds[cell][0] < 0.9).map(|cell| (cell, contrast(cell))).collect();
    let mut contrasts: Vec<f32> = filled.iter().map(|(_, contrast)| *contrast).chain([0.0]).collect();
    let usual = quantile(&mut contrasts, 0.6);
    for (cell, _) in filled.into_iter().filter(|(_, contrast)| *contrast < 0.15 * usual) {
        odds[cell].iter_mut().for_each(|chance| *chance *= 0.2);
        odds[cell][0] += 0.8;
    }
}
