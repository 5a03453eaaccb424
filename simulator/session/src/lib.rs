//! Runs Symphony programs: headless, checked for timing, or for a front end.
//!
//! A [`Session`] is a built program on a machine, with the keys of a [`Script`]. It knows only emulated
//! time, so the same program and script always give the same run. A [`Monitor`] gets its
//! events [as it runs](Session::run_with), and [`live`] keeps it in step with a clock that the caller reads.

mod calls;
pub mod capture;
pub mod check;
pub mod circuit;
pub mod debug;
mod ending;
mod frames;
pub mod front;
mod hardware;
pub mod live;
mod monitor;
mod notice;
pub mod profile;
mod rate;
pub mod script;
mod session;
pub mod sound;
pub mod testing;
pub mod waves;

pub use ending::{Ending, Warning};
pub use frames::{Flicker, Frame, FrameMeter};
pub use hardware::{Hardware, StartError, ideal_machine};
pub use monitor::{Monitor, Stopped};
pub use notice::{locate, report_at, resolution_hint};
pub use rate::{Hz, ParseHzError};
pub use script::Script;
pub use session::{Event, Limit, Session};
