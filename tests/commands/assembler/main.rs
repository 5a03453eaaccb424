//! The `assembler` command, run as a user runs it.

mod build;
mod convert;
mod folder;
mod new;
