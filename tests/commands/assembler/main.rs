//! The `assembler` command, run as a user runs it.

mod assemble;
mod build;
mod convert;
mod fmt;
mod folder;
mod install;
mod level;
mod manual;
mod new;
mod outputs;
mod recovery;
mod settings;
mod tutorial;
mod upgrade;
mod usage;
