//! What the names in an instruction stand for.

use crate::spec::fields::Entry;

/// What a constant stands for. How it was written decides which operands take it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Constant {
    Unsigned(u64),
    /// Written with a sign, even `+`.
    Signed(i64),
    Entry(Entry),
}

/// A label's number, given out by [`Names::label`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LabelId(pub u32);

/// The names that an instruction can see.
pub(super) trait Names {
    fn constant(&self, name: &[u8]) -> Option<Constant>;

    /// Any name may be a label, as it may be defined later.
    fn label(&mut self, name: &[u8]) -> LabelId;
}
