//! Tells a player's handwriting from the printed givens.
//!
//! The network sees one cell at a time, and a neat hand fools it. But the printed digits of one grid share
//! their ink, their height and their place in the cell, and each is a copy of the others of its kind. So each
//! glyph is also compared with the print and with the handwriting of its own grid.

use crate::cells;
use crate::classes::{Probabilities, QUESTIONS, SYMBOLS, Style};
use crate::gray::{Gray, quantile};
use crate::mesh::Mesh;
use crate::net::{Patch, SIDE};
use crate::picture::Picture;

/// The share of handwriting among the glyphs that the network has learned from.
const LEARNED_SHARE: f32 = 0.25;
/// The most that the comparison may add to the network's log odds, or take from them.
const MAX_EVIDENCE: f32 = 7.0;
/// Below this share of handwriting, there may well be none.
const FEW: f32 = 0.12;
/// Two glyphs that are more alike than this are copies.
const COPY: f32 = 0.97;
/// A side of the comparison needs this many glyphs to have its own usual values.
const ENOUGH: usize = 3;

/// The least that a measure varies by in print, and in handwriting.
struct Spreads {
    print: f32,
    hand: f32,
}

/// For darkness, redness, blueness, height, drop and unlikeness, which is the order of a glyph's measures.
const SPREADS: [Spreads; 6] = [
    Spreads { print: 0.08, hand: 0.12 },
    Spreads { print: 0.04, hand: 0.06 },
    Spreads { print: 0.04, hand: 0.06 },
    Spreads { print: 0.04, hand: 0.14 },
    Spreads { print: 0.015, hand: 0.04 },
    Spreads { print: 0.45, hand: 0.5 },
];
const UNLIKENESS: usize = 5;

struct Glyph {
    cell: usize,
    symbol: usize,
    /// Its ink about its own centre, with a mean of 0 and a length of 1.
    shape: Vec<f32>,
    measures: [Option<f32>; 6],
    /// The network's log odds that it is handwritten.
    own_odds: f32,
    handwritten: f32,
}

/// The usual value of a measure, and how much it varies.
#[derive(Clone, Copy)]
struct Usual {
    centre: f32,
    spread: f32,
}

impl Usual {
    fn of(mut values: Vec<f32>, least_spread: f32) -> Option<Self> {
        let centre = (values.len() >= ENOUGH).then(|| quantile(&mut values, 0.5))?;
        values.iter_mut().for_each(|value| *value = (*value - centre).abs());
        Some(Self { centre, spread: (1.5 * quantile(&mut values, 0.5)).max(least_spread) })
    }

    /// Its tails are long, so that no one measure decides.
    fn log_likelihood(self, value: f32) -> f32 {
        -self.spread.ln() - 2.0 * (1.0 + ((value - self.centre) / self.spread).powi(2) / 3.0).ln()
    }
}

fn log_odds(chance: f32) -> f32 {
    (chance.max(1e-4) / (1.0 - chance).max(1e-4)).ln()
}

fn chance(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The chance, for each cell, that it holds handwriting.
pub fn chances(picture: &Picture, mesh: &Mesh, cells: &[Probabilities]) -> Vec<f32> {
    let mut chances: Vec<f32> = cells.iter().map(|cell| cell.style(Style::Handwriting)).collect();
    if chances.iter().all(|&chance| chance < 0.03) {
        return chances;
    }
    let filled = mesh.cells().filter(|&cell| cells[cell].filled() > 0.5);
    let mut glyphs: Vec<Glyph> =
        filled.map(|cell| Glyph::measure(picture, mesh, cell, &cells[cell])).collect();
    // No hand writes the same glyph twice, unless it is as plain as a 1. That is the only cue where the font
    // looks handwritten, in a few glyphs or in all.
    let sure_print = glyphs.iter().filter(|glyph| glyph.handwritten < 0.02).count();
    let may_be_odd_font = handwritten_share(&glyphs) < 2.0 * FEW || 6 * sure_print < glyphs.len();
    for at in (0..glyphs.len()).filter(|_| may_be_odd_font) {
        if glyphs[at].symbol != 1
            && glyphs[at].likeness(glyphs.iter()).is_some_and(|likeness| likeness > COPY)
        {
            glyphs[at].own_odds -= 4.0;
            glyphs[at].handwritten = chance(glyphs[at].own_odds);
        }
    }
    // Each round compares with what the one before has sorted.
    for _ in 0..3 {
        compare(&mut glyphs);
    }
    let has_few = handwritten_share(&glyphs) < FEW;
    for glyph in glyphs {
        // On a page that is otherwise untouched, a doubtful glyph is rather a stained given. It stays, as a doubt.
        let chance =
            if has_few && glyph.handwritten < 0.95 { glyph.handwritten.min(0.4) } else { glyph.handwritten };
        chances[glyph.cell] = chance * cells[glyph.cell].filled();
    }
    chances
}

fn handwritten_share(glyphs: &[Glyph]) -> f32 {
    (glyphs.iter().map(|glyph| glyph.handwritten).sum::<f32>() + 0.1) / (glyphs.len() as f32 + 1.0)
}

fn compare(glyphs: &mut [Glyph]) {
    let is_print = |glyph: &Glyph| glyph.handwritten < 0.25;
    let share = handwritten_share(glyphs);
    for at in 0..glyphs.len() {
        let likeness = glyphs[at].likeness(glyphs.iter().filter(|other| other.handwritten < 0.5));
        glyphs[at].measures[UNLIKENESS] = likeness.map(|likeness| (1.01 - likeness).ln());
    }
    let mut evidence = vec![0.0; glyphs.len()];
    for (measure, least) in SPREADS.iter().enumerate() {
        let values = |is_wanted: &dyn Fn(&Glyph) -> bool| {
            glyphs
                .iter()
                .filter(|glyph| is_wanted(glyph))
                .filter_map(|glyph| glyph.measures[measure])
                .collect()
        };
        let Some(print) = Usual::of(values(&is_print), least.print) else { continue };
        let centre = if measure == UNLIKENESS { 0.3f32.ln() } else { print.centre };
        let unknown_hand = Usual { centre, spread: least.hand.max(print.spread) };
        let hand = Usual::of(values(&|glyph| glyph.handwritten > 0.75), least.hand).unwrap_or(unknown_hand);
        for (sum, glyph) in evidence.iter_mut().zip(&*glyphs) {
            *sum += glyph.measures[measure]
                .map_or(0.0, |value| hand.log_likelihood(value) - print.log_likelihood(value));
        }
    }
    let prior = log_odds(share) - log_odds(LEARNED_SHARE);
    // Apps show a player's digits in another colour. That alone must not make handwriting of them.
    let most = if share < FEW { 0.4 * MAX_EVIDENCE } else { MAX_EVIDENCE };
    for (glyph, evidence) in glyphs.iter_mut().zip(evidence) {
        glyph.handwritten = chance(glyph.own_odds + prior + evidence.clamp(-MAX_EVIDENCE, most));
    }
}

/// The pixels of a patch that the grid's lines do not reach, each with its place from the middle, in patches.
fn inner_pixels(patch: &Patch) -> impl Iterator<Item = (f32, [f32; 2])> + '_ {
    let place = |at: usize| (at as f32 + 0.5) / SIDE as f32 - 0.5;
    (2..SIDE - 2).flat_map(move |y| (5..SIDE - 5).map(move |x| (patch[y * SIDE + x], [place(x), place(y)])))
}

impl Glyph {
    /// How like the most similar other glyph of its symbol it is, up to 1.
    fn likeness<'a>(&self, others: impl Iterator<Item = &'a Self>) -> Option<f32> {
        let twins = others.filter(|other| other.cell != self.cell && other.symbol == self.symbol);
        twins.map(|twin| self.shape.iter().zip(&twin.shape).map(|(a, b)| a * b).sum()).reduce(f32::max)
    }

    fn measure(picture: &Picture, mesh: &Mesh, cell: usize, look: &Probabilities) -> Self {
        const ZOOM: f32 = 0.85;
        let patch = |[right, down]: [f32; 2]| {
            cells::patch(&picture.gray, mesh, cell, &cells::crop(right, down, ZOOM))
        };
        let plain = patch([0.0; 2]);
        let ink: Vec<_> = inner_pixels(&plain)
            .map(|(value, place)| ((value - 0.35).max(0.0), place))
            .filter(|it| it.0 > 0.0)
            .collect();
        let total = ink.iter().map(|(weight, _)| weight).sum::<f32>() + 1e-6;
        let mean = |value: &dyn Fn([f32; 2]) -> f32| {
            ink.iter().map(|&(weight, place)| weight * value(place)).sum::<f32>() / total
        };
        let centre = [0, 1].map(|axis| mean(&|place| place[axis]) * ZOOM);
        let mut rows: Vec<f32> = ink.iter().map(|(_, place)| place[1]).chain([0.0]).collect();
        let (top, bottom) = (quantile(&mut rows, 0.03), quantile(&mut rows, 0.97));

        let corners = mesh.cell(cell);
        let below_paper = |image: &Gray, scale: f32| {
            let at = |[x, y]: [f32; 2]| image.at(corners.at(0.5 + x * ZOOM, 0.5 + y * ZOOM) * scale);
            let paper = quantile(
                &mut inner_pixels(&plain).step_by(5).map(|(_, place)| at(place)).collect::<Vec<_>>(),
                0.5,
            );
            (paper - mean(&at), paper)
        };
        let (depth, paper) = below_paper(&picture.gray, 1.0);
        let [red, blue] =
            picture.tints.each_ref().map(|tint| below_paper(tint, 0.5).0 / (depth.abs() + 15.0));
        let darkness = ((depth.abs() + 1.0) / (paper + 10.0)).ln();

        let mut shape: Vec<f32> = inner_pixels(&patch(centre)).map(|(value, _)| value.max(0.0)).collect();
        let level = shape.iter().sum::<f32>() / shape.len() as f32;
        let len = shape.iter().map(|value| (value - level).powi(2)).sum::<f32>().sqrt() + 1e-6;
        shape.iter_mut().for_each(|value| *value = (*value - level) / len);

        let handwritten = look.style(Style::Handwriting) / look.filled();
        let height = (bottom - top + 0.03).ln();
        let symbol =
            QUESTIONS[0].clone().max_by(|&a, &b| look.symbol(a).total_cmp(&look.symbol(b))).unwrap_or(0);
        // Small letters have heights of their own.
        let is_tall = !SYMBOLS[symbol].starts_with(char::is_lowercase);
        Self {
            cell,
            symbol,
            shape,
            measures: [
                Some(darkness),
                Some(red),
                Some(blue),
                is_tall.then_some(height),
                is_tall.then_some((top + bottom) / 2.0),
                None,
            ],
            own_odds: log_odds(handwritten),
            handwritten,
        }
    }
}
