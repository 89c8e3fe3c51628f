//! Shows an outcome as text, JSON, HTML, JUnit XML or SARIF.
//!
//! A report is a function from an outcome to a string: nothing here searches, or touches a file. Text
//! that came from a user must stay text in every format.

mod findings;
pub mod html;
pub mod json;
pub mod junit;
pub mod phrases;
pub mod sarif;
pub mod steps;
pub mod text;
mod titles;
mod trace;
