pub mod grid;
pub mod sample;
pub mod solve;
pub mod read;
