//! The places where the game's behaviour is not known, and what is done there.

use std::fmt;

/// Something that had to be chosen, because what the game does is not known.
///
/// The first three depend on values, so a run stops for them ([`Stop::Choice`](crate::Stop)). The
/// others are listed by [`Netlist::guesses`](crate::Netlist::guesses).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each variant's message describes it")]
#[non_exhaustive]
pub enum Choice {
    TrailingZerosOfZero,
    LongSignedShift,
    LongRotation,
    AutomaticWidth,
    InstanceWidth,
    TouchingPins,
    WireEndsOnWire,
    LongConcatenation,
    UnevenMaker,
    PortWithoutRam,
    TurnedRam,
    OddRamSize,
    OddPortWidth,
    DelayedLoad,
    PipelinedPort,
    SharedDevice,
    KeyboardMode,
    DuplicateCustom,
}

impl Choice {
    /// Whether the operands of an op that has this choice ([`Op::choice`](crate::Op::choice)) meet
    /// it. A unary op's `b` is ignored.
    #[inline]
    pub fn is_met(self, width: u8, a: u64, b: u64) -> bool {
        if self == Choice::TrailingZerosOfZero { a == 0 } else { b >= width.into() }
    }
}

/// Reads on from a component's description: "the Rotate left at (1, 2) ...".
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Choice::TrailingZerosOfZero => "counts the zeros of 0, taken to be its width",
            Choice::LongSignedShift => {
                "shifts by its width or more; the count is taken to wrap as in the other shifts"
            }
            Choice::LongRotation => {
                "rotates by its width or more; the count is taken modulo the width"
            }
            Choice::AutomaticWidth => {
                "has an automatic width, taken to follow its widest data input"
            }
            Choice::InstanceWidth => "takes its width from the custom component that it lies in",
            Choice::TouchingPins => "touches another pin with no wire; they are taken as joined",
            Choice::WireEndsOnWire => {
                "has a wire that ends in the middle of another; they are taken as not joined"
            }
            Choice::LongConcatenation => "handles more than 64 bits; the low 64 are kept",
            Choice::UnevenMaker => "has a width that does not divide evenly; it is rounded",
            Choice::PortWithoutRam => "is not stacked on a RAM, so it is taken to do nothing",
            Choice::TurnedRam => "is turned; its stack of ports is taken to turn with it",
            Choice::OddRamSize => {
                "has a size that is no power of two; addresses are taken to wrap at the next one"
            }
            Choice::OddPortWidth => "is not whole bytes wide; it is rounded up to whole bytes",
            Choice::DelayedLoad => "has a pipeline; bytes are taken to be read at the request",
            Choice::PipelinedPort => "is taken to act as a plain load port",
            Choice::SharedDevice => {
                "is not the only one of its kind; those that read in one tick get the same value"
            }
            Choice::KeyboardMode => "is not in localized mode, so it is taken to be positional",
            Choice::DuplicateCustom => {
                "has an id that several differing files share; the first by name is used"
            }
        })
    }
}
