//! The assembler against results recorded from the game's own.

mod tables;
