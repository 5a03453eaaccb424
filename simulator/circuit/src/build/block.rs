//! The unit of placing and routing.

use crate::Point;

/// What is placed as one: a component, or a RAM with its ports.
#[derive(Clone, Debug)]
pub(super) struct Block {
    pub components: std::ops::Range<usize>,
    /// The top left and the bottom right of the room that it takes.
    pub outline: [Point; 2],
    /// Each pin's offset and net.
    pub inputs: Vec<(Point, usize)>,
    pub outputs: Vec<(Point, usize)>,
    pub column: Option<usize>,
}
