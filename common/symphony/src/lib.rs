//! Symphony's instructions, for the assembler and the simulator alike.
//!
//! [`MNEMONICS`] is the one table of them. An [`Instruction`] is a word of stock Symphony, and a
//! player's [`Encodings`] turn such words into those of their own CPU, and back.
//!
//! ```
//! use symphony_instructions::Form;
//!
//! let add = Form::ADD.immediate().with(1, 2, 7);
//! assert_eq!((add.0, add.to_string().as_str()), (0x3412_0007, "add r1, r2, 7"));
//! ```

mod encoding;
mod encodings;
mod instruction;
mod operation;
pub mod overture;
mod register;
mod table;

pub use encoding::{Encoding, Field};
pub use encodings::{Addition, Encodings};
pub use instruction::{IMMEDIATE_BIT, Instruction, Operand};
pub use operation::{AluOp, Condition, ExtraOp, ExtraOps, Operation, Width};
pub use register::Register;
pub use table::{Form, MNEMONICS, Mnemonic, STOCK_MNEMONICS, Shape, number, opcode};
