//! `export`.

pub mod banks;
mod book;
mod containers;
mod joining;
mod repairs;
mod same_format;
