//! The ways in which one player's machine differs from another's.

use crate::{ExtraOps, KeyboardMode};

/// How a [`Machine`](crate::Machine) is built. The default is stock Symphony at 1 MHz.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    /// The size of main memory.
    pub memory: MemorySize,
    /// The ALU ops that the player has added.
    pub extra_ops: ExtraOps,
    /// How screen setting 2 numbers the resolutions.
    pub resolutions: Resolutions,
    /// Which codes the keys have.
    pub keyboard: KeyboardMode,
    /// What executes the instructions. It changes nothing but the speed.
    pub engine: Engine,
    /// Cycles in a second of emulated time.
    pub hz: u64,
    /// What the clock reads at power-on, in nanoseconds of Unix time.
    pub start_time: u64,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            memory: MemorySize::FULL,
            extra_ops: ExtraOps::default(),
            resolutions: Resolutions::default(),
            keyboard: KeyboardMode::default(),
            engine: Engine::default(),
            hz: 1_000_000,
            // The start of 2026: a real date, so that neither half of the clock is 0.
            start_time: 1_767_225_600_000_000_000,
        }
    }
}

/// A size of main memory: a power of two from 256 bytes to 16 MiB. Addresses wrap at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MemorySize(u32);

impl MemorySize {
    /// 16 MiB, as in the campaign.
    pub const FULL: MemorySize = MemorySize(1 << 24);

    /// Checks a size in bytes.
    pub fn new(bytes: u64) -> Result<Self, BadMemorySize> {
        if bytes.is_power_of_two() && (256..=u64::from(Self::FULL.0)).contains(&bytes) {
            Ok(MemorySize(bytes as u32))
        } else {
            Err(BadMemorySize(bytes))
        }
    }

    /// The size in bytes.
    pub const fn bytes(self) -> u32 {
        self.0
    }
}

/// A number of bytes that is no [`MemorySize`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("memory cannot have {0} bytes: its size is a power of two from 256 bytes to 16 MiB")]
pub struct BadMemorySize(u64);

/// How screen setting 2 chooses the size of a pixel screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Resolutions {
    /// Version 2.1 of the game: n, from 0 to 255, gives 4(n+1) by 3(n+1) pixels.
    #[default]
    Current,
    /// Earlier versions: 0 to 7, from 80x60 to 1024x768.
    Older,
}

/// What executes a machine's instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// Translation to native code where the build and the host allow it, else the interpreter.
    #[default]
    Native,
    /// The portable interpreter.
    Interpreter,
}
