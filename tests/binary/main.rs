//! Tests that drive the real binary in scratch folders.

mod audit;
mod catalogue;
mod chat_alert;
mod check;
mod claims;
mod compatibility;
mod daemon;
mod expected;
mod export;
mod fault_first;
mod generate;
mod manual;
mod mend;
mod nightly;
mod own_files;
#[cfg(feature = "photo")]
mod pictures;
mod places;
mod reading;
mod sarif;
mod settings;
mod shards;
mod shared_data;
mod solve;
mod support;
mod unverified;
mod variants;
