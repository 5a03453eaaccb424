//! Users' files and the bundled ones, and the messages that point into them.
//!
//! Nothing here touches the disk: whoever calls gives a [`Files`] that stands for it.

pub mod diagnostic;
mod error;
pub mod file_types;
mod location;
pub mod number;
mod path;
pub mod saves;
mod store;
mod text;

pub use error::{FileError, held_open};
pub use location::{LIBRARY_FOLDER, LIBRARY_PREFIX, Location};
pub use path::{comparable, or_current};
pub use store::{FileKind, Files, Memory, Overlay, is_a_folder};
pub use text::{BOM, MAX_TEXT_BYTES, is_printable, printable, printable_path, text};
