//! Short programs, what a right CPU does with them, and whether a circuit does the same.

pub mod language;
pub mod program;
pub mod reduce;
pub mod rig;
pub mod suite;
pub mod timing;
