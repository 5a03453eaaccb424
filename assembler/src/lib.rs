//! Sources and pictures to the text that Turing Complete accepts, and that text to bytes.

pub mod diagnostic;
pub mod files;
