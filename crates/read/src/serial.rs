//! The readers that cannot be cut into chunks ahead of parsing: grids, JSON and XML.

use crate::batch::Batch;
use crate::source::ReadStop;

/// A reader whose every step depends on the one before.
pub trait SerialReader: Send {
    /// Adds a few entries to the batch. False at the end of the input.
    fn advance(&mut self, batch: &mut Batch) -> Result<bool, ReadStop>;
}
