//! Times the circuit engines.

fn main() {}
