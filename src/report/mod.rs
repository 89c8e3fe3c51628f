//! Shows an outcome as text, JSON, HTML or JUnit XML.
//!
//! A report is a function from an outcome to a string: nothing here searches, or touches a file. Text
//! that came from a user must stay text in every format.

pub mod html;
pub mod json;
pub mod junit;
pub mod phrases;
pub mod steps;
pub mod text;
mod trace;
