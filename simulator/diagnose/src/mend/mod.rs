//! Where a failure may come from, and the small changes that may mend it.

pub mod candidates;
pub mod design;
pub mod edit;
pub mod rank;
pub mod search;
pub mod sheet;
pub mod trace;
pub mod wording;
