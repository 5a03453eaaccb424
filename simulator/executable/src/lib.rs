//! Memory for the code that the native engines generate. It is never writable and executable at once.

#[cfg(all(feature = "native", target_arch = "x86_64"))]
mod buffer;

#[cfg(all(feature = "native", target_arch = "x86_64"))]
pub use buffer::{CodeBuffer, is_allowed};

/// Why code was not taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CodeError {
    /// There is no room for it.
    Full,
    /// The host does not allow executable memory, so the engine is of no more use.
    Forbidden,
}
