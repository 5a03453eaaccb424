//! The places where the game's behaviour is not known, and what is done there.

use std::fmt;

/// Something that had to be chosen, because what the game does is not known.
///
/// Those of [`Choice::AT_RUN_TIME`] depend on values, so a run stops for them
/// ([`Stop::Choice`](crate::Stop)). The others are listed by
/// [`Netlist::guesses`](crate::Netlist::guesses).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Choice {
    LongSignedShift,
    LongRotation,
    AutomaticWidth,
    Placeholder,
    UnevenMaker,
    OddRamSize,
    PipelinedPort,
    SharedDevice,
    DuplicateCustom,
}

impl Choice {
    /// Those that an op ([`Op::choice`](crate::Op::choice)) meets when its count, the second
    /// operand, is its width or more.
    pub const AT_RUN_TIME: [Choice; 2] = [Choice::LongSignedShift, Choice::LongRotation];
}

/// Reads on from a component's description: "the Rotate left at (1, 2) ...".
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Choice::LongSignedShift => {
                "shifts by its width or more; the count is taken to wrap as in the other shifts"
            }
            Choice::LongRotation => {
                "rotates by its width or more; the count is taken modulo the width"
            }
            Choice::AutomaticWidth => "has an automatic width, taken to follow its data input",
            Choice::Placeholder => "names `a` or `b`, taken to mean its upper or its lower input",
            Choice::UnevenMaker => "has a width that does not divide evenly; it is rounded",
            Choice::OddRamSize => {
                "has a size that is no power of two; addresses are taken to wrap at the next one"
            }
            Choice::PipelinedPort => "is taken to act as a plain load port",
            Choice::SharedDevice => {
                "is not the only one of its kind; those that read in one tick get the same value"
            }
            Choice::DuplicateCustom => {
                "has an id that several differing files share; the first by name is used"
            }
        })
    }
}
