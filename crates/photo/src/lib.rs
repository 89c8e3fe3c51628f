//! Reads the printed Sudokus in a picture. This crate is a part of sudokud, and has no stable interface.
//!
//! 1. [`decode`] turns the file into a [`Picture`].
//! 2. `seeds` finds shapes that may be cells. From each seed, `lattice` follows the printed lines outwards,
//!    corner by corner, so perspective and curled paper need no model of their own. `blocks` finds the
//!    grid's extent, `follow` its kind, and `locate` keeps each grid once.
//! 3. [`cells`] cuts out each cell, and a small neural network, [`net`], classifies it. `symbols` finds the
//!    grid's alphabet, and `handwriting` and `ink` what a player has added.
//! 4. `walls` measures the lines and the colours, and `regions` makes boxes or a jigsaw of them. `marks`
//!    looks for the signs of a variant.
//! 5. `decide` turns the probabilities into givens, and `findings` says whether to trust them. `reader` runs
//!    these steps for each grid.
//! 6. [`book`] pairs the answers among the grids of a file with their puzzles.
//!
//! Nothing is changed, doubted or left out silently: each such thing is a [`Remark`] or a [`PhotoError`].

mod blocks;
pub mod book;
pub mod cells;
pub mod classes;
mod classifier;
mod decide;
pub mod decode;
mod error;
mod findings;
mod follow;
pub mod gray;
mod handwriting;
mod ink;
mod lattice;
mod locate;
mod marks;
pub mod mesh;
pub mod net;
mod order;
mod picture;
mod reader;
mod reading;
mod regions;
mod seeds;
mod symbols;
pub mod tiff_pages;
mod variant_mark;
mod walls;

pub use self::error::PhotoError;
pub use self::follow::GridShape;
pub use self::locate::locate;
pub use self::picture::Picture;
pub use self::reader::{Known, read};
pub use self::reading::{Doubt, GridReading, GridSquare, PictureGrid, Remark};
pub use self::variant_mark::VariantMark;
