//! What the commands need of the computer: its disk, its standard streams and the game's folders.
//! No other library of the toolchain touches any of them.

mod build;
mod disk;
mod draft;
pub mod game;
mod guard;
pub mod output;
mod replace;
mod streams;

pub use build::BuildArgs;
pub use disk::{Disk, read, same_file, write_atomically};
pub use draft::Draft;
pub use guard::{Guard, OutputError};
pub use replace::Replacement;
pub use streams::{Failure, read_stdin, report, report_error, say, write_output, write_stdout};
