//! Finds the wrong component in a saved Symphony, free of I/O.
//!
//! The steps are `task`, `check`, `locate`, `repair` and `tell`, and each imports only those before
//! it. The three in the middle know the task only as a `Task`. [`diagnose`] calls them in order.

mod check;
pub mod level;
mod locate;
mod repair;
mod saved;
mod steps;
mod task;
mod tell;
pub mod validate;

pub use check::Progress;
pub use saved::diagnose_saved;
pub use steps::diagnose;
pub use task::Unjudged;
pub use tell::diagnosis::{Diagnosis, Finding, Line, Remark, Repair, Suspect};
