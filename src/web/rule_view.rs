//! `POST /api/rules`: draws the extra rules of the editor's grid, and finds the digits that break them.
//!
//! The page then needs to know nothing about any rule.

use axum::body::Body;
use axum::http::StatusCode;
use axum::response::Response;
use sudokud_core::grid::{self, BreachKind, PuzzleRef};

use super::edited_grid::EditedGrid;
use super::reply::{self, ApiError};
use super::state::blocking;
use crate::outcome::messages;
use crate::report::html;

pub async fn show(body: Body) -> Result<Response, ApiError> {
    let edited = EditedGrid::of(body).await?;
    blocking(move || {
        let filled = edited.filled();
        let of_filled = grid::breaches(PuzzleRef { givens: &filled, layout: &edited.layout });
        let of_givens = grid::breaches(edited.puzzle());
        // A given is never blamed for a player's digit.
        let is_players = |cell: &&usize| filled[**cell] != edited.givens[**cell];
        let mut clashes: Vec<_> = of_filled.iter().flat_map(|it| &it.cells).filter(is_players).collect();
        clashes.extend(of_givens.iter().flat_map(|it| &it.cells).filter(|&&cell| edited.givens[cell] != 0));
        let impossible = of_givens.iter().find(|it| it.kind == BreachKind::Impossible);
        let fault = impossible.map(|it| messages::breach(it, &edited.layout));
        clashes.extend(impossible.into_iter().flat_map(|it| &it.cells));
        let drawing = html::rules_alone(&edited.layout);
        Ok(reply::json(
            StatusCode::OK,
            &serde_json::json!({ "drawing": drawing, "clashes": clashes, "fault": fault }),
        ))
    })
    .await
}
