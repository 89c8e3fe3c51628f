//! Tests that drive the real binary in scratch folders.

mod check;
mod daemon;
mod nightly;
mod settings;
mod shared_data;
mod solve;
mod support;
