//! `POST /api/rules`: draws the extra rules of the editor's grid, and finds the givens that break them.
//!
//! The page then needs to know nothing about any rule.

use std::sync::Arc;

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use sudokud_core::grid::{self, ExtraRule, Layout, PuzzleRef, RuleSet};

use super::reply::{self, ApiError};
use super::state::blocking;
use crate::report::html;

const MAX_REQUEST: usize = 64 << 10;

/// Its fields are spelled as in the JSON report.
#[derive(Deserialize)]
struct EditedGrid {
    givens: String,
    regions: String,
    rules: String,
}

pub async fn show(body: Body) -> Result<Response, ApiError> {
    let body = reply::small_body(body, MAX_REQUEST).await?;
    let refused = |message: String| ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, message);
    blocking(move || {
        let edited: EditedGrid = serde_json::from_slice(&body).map_err(|error| refused(error.to_string()))?;
        let givens = grid::from_line(&edited.givens).ok_or_else(|| refused("This is no grid.".into()))?;
        let rules =
            ExtraRule::parse_all(&edited.rules).map_err(|word| refused(format!("{word} is no rule.")))?;
        // Regions that are half painted are no map yet.
        let usual = Layout::standard(givens.len().isqrt());
        let map = Layout::from_letters(edited.regions.as_bytes()).filter(|map| map.size() == usual.size());
        let layout =
            map.as_ref().unwrap_or(usual).with_rules(Arc::new(RuleSet::new(rules))).map_err(refused)?;
        let breaches = grid::breaches(PuzzleRef { givens: &givens, layout: &layout });
        let cells: Vec<_> =
            breaches.into_iter().flat_map(|it| it.cells).filter(|&cell| givens[cell] != 0).collect();
        Ok(reply::json(
            StatusCode::OK,
            &serde_json::json!({ "drawing": html::rules_alone(&layout), "clashes": cells }),
        ))
    })
    .await
}
