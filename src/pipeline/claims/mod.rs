//! Compares each record with the others of its file: its id, whether it has a solution, and its grade.
//!
//! That takes the whole file, so these warnings come at its end, and are in no row of the results file.

mod file_claims;
mod findings;
mod fit_bands;
mod grades;
mod ids;
mod solutions;

pub use self::file_claims::FileClaims;
pub use self::findings::ClaimFindings;
