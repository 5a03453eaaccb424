//! Gives the game's verdict on a saved solution and finds its wrong component, free of I/O.
//!
//! The steps are `task`, `check`, `locate`, `repair` and `tell`, and each imports only those before
//! it. The three in the middle know the task only as a `Task`. [`diagnose`] calls them in order.
//! A task's proof rests on `prove`, which knows only gates.

mod attempt;
pub mod campaign;
mod check;
pub mod level;
mod locate;
pub mod programming;
mod prove;
mod repair;
mod saved;
pub mod score;
mod shuffle;
mod steps;
mod task;
mod tell;
pub mod validate;
mod verdict;

pub use attempt::{Attempt, Build, Options};
pub use check::Progress;
pub use saved::{Goal, diagnose_saved, verdict};
pub use steps::diagnose;
pub use task::Unjudged;
pub use tell::diagnosis::{Diagnosis, Finding, Hint, Line, Remark, Repair, Suspect};
pub use tell::scorecard::Scorecard;
pub use tell::table::{Row, Table};
pub use verdict::{Outcome, Verdict, sentence};
