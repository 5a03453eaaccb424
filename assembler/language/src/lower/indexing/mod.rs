//! Makes the [`Index`]. The expansion skips branches and uncalled macros, and may be cut short, so
//! the names come from a walk of the text; the expansion adds their values, and the names that
//! macros define. `walk` finds definitions and uses, and `references` says what each use means.

mod indexer;
mod references;
mod walk;

use super::input::Input;
use super::item::Unit;
use crate::index::Index;
use indexer::Indexer;

pub(super) fn index<'a>(input: &Input<'a>, unit: &mut Unit<'a>) -> Index {
    let mut indexer = Indexer::new(input, unit);
    let uses = walk::walk(&mut indexer);
    indexer.add_unwritten();
    indexer.resolve(&uses)
}
