//! The Symphony machine, free of I/O and of the host's clock.
//!
//! A [`Machine`] is a [`Board`] with a CPU on it: the ideal one, or any other [`Cpu`]. It runs
//! until a cycle limit or an event, and its caller decides what happens next.
//!
//! ```
//! use symphony_machine::{Config, Machine, Stop};
//!
//! let program = [
//!     0x12, 0x00, 0x00, 0x2A, // out 42
//!     0x58, 0x0F, 0x00, 0x04, // jmp 4
//! ];
//! let mut machine = Machine::new(&program, Config::default())?;
//! assert_eq!(machine.run(1_000), Stop::Output(42));
//! assert_eq!(machine.run(1_000), Stop::Halted);
//! assert_eq!(machine.cycles(), 2);
//! # Ok::<(), symphony_machine::ProgramTooLarge>(())
//! ```

mod board;
mod clock;
mod config;
mod cpu;
pub mod fault;
mod fitted;
mod keyboard;
mod machine;
mod memo;
mod memory;
pub mod overture;
mod peer;
mod persistent;
mod screen;
mod snapshot;
mod step;
mod stop;
mod store;

pub use board::Board;
pub use config::{BadMemorySize, Config, Engine, MemorySize, Resolutions};
pub use cpu::{Core, Cpu, Overwrite, RegisterFile};
pub use keyboard::{Key, KeyEvent, KeyboardMode, UnknownCode, UnknownKey};
pub use machine::Observer;
pub use machine::{Machine, ProgramTooLarge};
pub use memory::Memory;
pub use peer::{Peer, Standing};
pub use persistent::Persistent;
pub use screen::{Cell, Picture, Rgb, Screen, ScreenMode, rgb_from_332};
pub use snapshot::Snapshot;
pub use stop::{Stop, Undefined};
pub use store::Store;
pub use symphony_instructions::{
    AluOp, Condition, Encodings, ExtraOp, ExtraOps, Instruction, Operand, Operation, Register,
    Width,
};
