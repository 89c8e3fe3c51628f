//! What a grid was read as, and what the user is told about that.

use std::sync::Arc;

use sudokud_core::grid::{Alphabet, ExtraRule, Layout, RuleKind, cell_name, list_cells};
use sudokud_faults::{Fix, Message};

use crate::error::PhotoError;
use crate::mesh::Edge;
use crate::variant_mark::VariantMark;

/// A grid that was found in a picture.
#[derive(Clone, Debug)]
pub struct PictureGrid {
    /// About how long its side is, in pixels.
    pub side: f32,
    pub bounds: GridSquare,
    /// Where in the picture it is, such as `top left`.
    pub spot: &'static str,
    /// It is more than four degrees askew.
    pub is_tilted: bool,
    /// `None` if its cells could not be told apart.
    pub reading: Option<GridReading>,
    /// Set if there is no reading, or if that must not be used as it is.
    pub fault: Option<PhotoError>,
}

/// A grid's centre and its side, as shares of the picture's longer side. They count from its top left corner.
#[derive(Clone, Copy, Debug, Default)]
pub struct GridSquare {
    pub x: f32,
    pub y: f32,
    pub side: f32,
}

impl PictureGrid {
    /// A grid with no reading. It may also stand for a whole page that could not be read.
    pub fn failed(fault: PhotoError) -> Self {
        Self {
            side: 0.0,
            bounds: GridSquare::default(),
            spot: "",
            is_tilted: false,
            reading: None,
            fault: Some(fault),
        }
    }
}

#[derive(Clone, Debug)]
pub struct GridReading {
    pub givens: Vec<u8>,
    pub alphabet: Alphabet,
    /// The boxes or regions as drawn. `None` if the user has given a map.
    pub layout: Option<Layout>,
    /// The rules that its shading or its lines stand for.
    pub rules: Vec<ExtraRule>,
    pub remarks: Vec<Remark>,
    /// The grid, straightened and upright. It is empty if that was not asked for.
    pub jpeg: Arc<[u8]>,
}

/// A cell that the user should check against the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub cell: usize,
    /// What it looked most like, if the rules led to another digit.
    pub repaired_from: Option<u8>,
}

/// A warning about a reading.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    Doubts(Vec<Doubt>),
    DoubtfulWalls(Vec<Edge>),
    /// No boxes could be made out, so the usual ones are assumed.
    NoWalls,
    /// The cells whose handwriting was left out.
    Handwriting(Vec<usize>),
    /// The digits that have another colour than the rest, as those have that a player has typed into an app.
    OtherInk(Vec<usize>),
    /// Marks that were not taken into account.
    Marks(VariantMark),
    /// The rule was applied, and the puzzle fails.
    RuleApplied(RuleKind),
    /// The rule was not applied, since the puzzle has one solution without it and none with it.
    RuleLeftOut(RuleKind),
}

impl Remark {
    /// The cells that are in doubt.
    pub fn cells(&self) -> Vec<usize> {
        match self {
            Self::Doubts(doubts) => doubts.iter().map(|doubt| doubt.cell).collect(),
            Self::OtherInk(cells) => cells.clone(),
            Self::DoubtfulWalls(_) => {
                let cells = self.walls().into_iter().flatten();
                cells.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    /// The walls that are in doubt, each as the two cells beside it.
    pub fn walls(&self) -> Vec<[usize; 2]> {
        let Self::DoubtfulWalls(edges) = self else { return Vec::new() };
        edges.iter().map(|edge| [edge.before, edge.after]).collect()
    }

    pub fn message(&self, reading: &GridReading) -> Message {
        Message::from(self.what_was_seen(reading)).and(match self {
            Self::NoWalls => Some(Fix::AddMapToPicture),
            Self::Handwriting(_) => Some(Fix::CheckHandwriting),
            _ => None,
        })
    }

    fn what_was_seen(&self, reading: &GridReading) -> String {
        let size = reading.givens.len().isqrt();
        let name = |cell: usize| cell_name(cell, size);
        let spell = |digit: u8| if digit == 0 { "empty".into() } else { reading.alphabet.spell(digit) };
        let doubt =
            |&Doubt { cell, repaired_from }: &Doubt| match (repaired_from, spell(reading.givens[cell])) {
                (Some(first), digit) => format!("{} (repaired from {} to {digit})", name(cell), spell(first)),
                (None, digit) => format!("{} (read as {digit})", name(cell)),
            };
        let wall = |edge @ &Edge { before, after }: &Edge| {
            let is_wall = reading.layout.as_ref().is_some_and(|layout| edge.is_wall_of(layout));
            format!(
                "between {} and {} (read as {})",
                name(before),
                name(after),
                if is_wall { "a wall" } else { "no wall" }
            )
        };
        match self {
            Self::Doubts(doubts) => {
                format!("Please check these cells against the picture: {}.", list(doubts, doubt))
            }
            Self::DoubtfulWalls(edges) => {
                format!("Please check these walls against the picture: {}.", list(edges, wall))
            }
            Self::NoWalls => "No boxes could be made out, so the usual ones were assumed.".into(),
            Self::Handwriting(cells) => {
                format!(
                    "Handwriting was left out in {}. It was not checked, and may be right or wrong. All other digits were read as printed givens.",
                    list_cells(cells, size)
                )
            }
            Self::OtherInk(cells) => format!(
                "The digits in {} have another colour, and may be a player's. They were read as givens.",
                list(cells, |&cell| name(cell))
            ),
            Self::Marks(mark) => {
                format!("The grid has {mark}, which may stand for rules that were not applied.")
            }
            Self::RuleApplied(kind) => {
                format!("The shading or the lines were read as the rule {}: {}.", kind.name(), kind.meaning())
            }
            Self::RuleLeftOut(kind) => format!(
                "The shading or the lines suggest the rule {}, under which the puzzle has no solution. It was checked without that rule.",
                kind.name()
            ),
        }
    }
}

fn list<T>(items: &[T], word: impl Fn(&T) -> String) -> String {
    items.iter().map(word).collect::<Vec<_>>().join(", ")
}
