//! The grid of the page's editor, as a request has it.

use std::sync::Arc;

use axum::body::Body;
use serde::Deserialize;
use sudokud_core::grid::{self, Alphabet, ExtraRule, Layout, PuzzleRef, RuleSet};

use super::reply::{self, ApiError};

const MAX_REQUEST: usize = 64 << 10;

/// They are spelled as in the JSON report.
#[derive(Deserialize)]
struct GridFields {
    givens: String,
    regions: String,
    #[serde(default)]
    rules: String,
    #[serde(default)]
    entries: String,
    #[serde(default)]
    last_symbol: String,
}

pub struct EditedGrid {
    pub givens: Vec<u8>,
    pub layout: Layout,
    /// A player's own digits. There are as many cells as the givens have.
    pub entries: Vec<u8>,
    pub alphabet: Alphabet,
}

impl EditedGrid {
    pub async fn of(body: Body) -> Result<Self, ApiError> {
        let body = reply::small_body(body, MAX_REQUEST).await?;
        let fields: GridFields =
            serde_json::from_slice(&body).map_err(|error| ApiError::unusable(error.to_string()))?;
        let givens = grid::from_line(&fields.givens).ok_or_else(|| ApiError::unusable("This is no grid."))?;
        let rules = ExtraRule::parse_all(&fields.rules)
            .map_err(|word| ApiError::unusable(format!("{word} is no rule.")))?;
        // Regions that are half painted are no map yet.
        let usual = Layout::standard(givens.len().isqrt());
        let map = Layout::from_letters(fields.regions.as_bytes()).filter(|map| map.size() == usual.size());
        let entries = grid::from_line(&fields.entries).filter(|entries| entries.len() == givens.len());
        Ok(Self {
            layout: map
                .as_ref()
                .unwrap_or(usual)
                .with_rules(Arc::new(RuleSet::new(rules)))
                .map_err(ApiError::unusable)?,
            entries: entries.unwrap_or_else(|| vec![0; givens.len()]),
            alphabet: Alphabet::with_last_symbol(&fields.last_symbol, usual.size())
                .unwrap_or(Alphabet::PLAIN),
            givens,
        })
    }

    pub fn puzzle(&self) -> PuzzleRef<'_> {
        PuzzleRef { givens: &self.givens, layout: &self.layout }
    }

    /// The givens, with the player's digits in the other cells.
    pub fn filled(&self) -> Vec<u8> {
        self.givens
            .iter()
            .zip(&self.entries)
            .map(|(&given, &entry)| if given == 0 { entry } else { given })
            .collect()
    }
}
