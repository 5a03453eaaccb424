//! The `assembler` command.

fn main() {}
