//! The `assembler` command, run as a user runs it.

mod assemble;
mod build;
mod convert;
mod fmt;
mod folder;
mod install;
mod manual;
mod new;
mod settings;
mod tutorial;
mod usage;
