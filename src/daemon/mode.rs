//! Whether the daemon keeps running.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunMode {
    /// Run until a signal comes.
    Watch,
    /// Do what is in the inbox without waiting for files to settle, and then stop.
    Once,
}
