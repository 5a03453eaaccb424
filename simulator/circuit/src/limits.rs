//! Sizes past which a circuit is refused. All are far above what players build.

/// The bytes of one file, once unpacked.
pub const FILE_BYTES: usize = 64 << 20;
/// Custom components inside each other.
pub const DEPTH: usize = 64;
/// Components, counting those in every use of a custom component.
pub const COMPONENTS: usize = 1_000_000;
/// Wires, counted in the same way. A custom component's pins and static values count as wires, and so
/// do each 8 bytes of a RAM's chosen programs or of a static evaluator's text.
pub const WIRES: usize = 8_000_000;
/// The bytes of all RAMs together.
pub const RAM_BYTES: u64 = 1 << 30;
/// The ports of one RAM.
pub const PORTS: usize = 256;
/// The stages of all load ports' pipelines together.
pub const PIPELINE_STAGES: u64 = 65_536;
