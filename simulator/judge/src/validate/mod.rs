//! Grades a program, by running it on a healthy machine and on every faulty one.
//!
//! The judge is either the program itself, if it is a self-test that sends a [`Verdict`] to `out`,
//! or the game's check of the IO level. Both give a [`Report`].

mod level;
mod report;
mod self_test;
mod trial;
mod units;
mod verdict;

pub use level::{grade_by_level, why_unseeable};
pub use report::{Judge, Report, SelfTestTerms};
pub use self_test::Validation;
pub use trial::{Evidence, Outcome, Trial, Ungradable};
pub use units::{ParseUnitError, UnitChecks, Units};
pub use verdict::{Verdict, run_to_verdict};
