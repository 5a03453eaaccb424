//! What a fault does to the circuit.

/// An instruction's class and op, as the top byte of its word without the immediate bit.
pub(super) type Opcode = u8;

pub(super) mod op {
    use super::Opcode;
    use symphony_instructions::STOCK_MNEMONICS;
    pub use symphony_instructions::opcode::*;

    pub const FIRST_EXTRA: Opcode = MUL;
    pub const LAST_EXTRA: Opcode = 0x2F;
    pub const JUMP: Opcode = 0x40;
    pub const LAST_JUMP: Opcode = 0x4F;

    /// The mnemonic, if stock Symphony has one for it.
    pub fn name(opcode: Opcode) -> Option<&'static str> {
        STOCK_MNEMONICS.iter().find(|row| row.opcode == opcode).map(|row| row.name)
    }
}

/// A bundle of wires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bus {
    /// The fetched word, on its way to the decoder.
    Instruction,
    FieldD,
    FieldA,
    FieldB,
    Immediate,
    /// What one register holds.
    Register(u8),
    Write,
    PortA,
    PortB,
    AluA,
    AluB,
    AluOutput,
    /// What one op gives, or what one store or `out` takes.
    Data(Opcode),
    ShiftDistance(Opcode),
    /// Both operands of `cmp`.
    Compared,
    /// A jump's op: the bits that it tests, and the inversion.
    Condition,
    /// The value that a jump tests.
    Tested,
    JumpTarget,
    /// The target of one kind of jump.
    TargetOf(Opcode),
    ProgramCounter,
    /// The program counter plus 4.
    NextAddress,
    /// The address at every port of main memory.
    Address,
    FetchAddress,
    /// The address of loads and stores.
    DataAddress,
    LoadAddress,
    StoreAddress,
    LoadData,
    StoreData,
    PersistentAddress,
    /// The address of `pload` or of `pstore`.
    PersistentPort(Opcode),
    ScreenNumber,
    ScreenValue,
}

/// What is wrong with a bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WireFault {
    Low(u8),
    High(u8),
    /// This wire and the next have changed places.
    Crossed(u8),
    /// This wire and the next touch, so each is high when either is.
    Bridged(u8),
    /// Only this many of the low wires are there.
    Narrow(u8),
    /// The top one of this many wires is copied to all above.
    SignExtended(u8),
    /// This many low bytes are in reverse order.
    Reversed(u8),
    Plus(u8),
}

impl WireFault {
    pub fn apply(self, value: u32) -> u32 {
        match self {
            WireFault::Low(bit) => value & !(1 << bit),
            WireFault::High(bit) => value | 1 << bit,
            WireFault::Crossed(bit) if matches!(value >> bit & 3, 1 | 2) => value ^ 3 << bit,
            WireFault::Bridged(bit) if value >> bit & 3 != 0 => value | 3 << bit,
            WireFault::Crossed(_) | WireFault::Bridged(_) => value,
            WireFault::Narrow(bits) => value & ((1 << bits) - 1),
            WireFault::SignExtended(bits) => {
                ((value << (32 - bits)).cast_signed() >> (32 - bits)).cast_unsigned()
            }
            WireFault::Reversed(bytes) => value.swap_bytes() >> (32 - 8 * bytes),
            WireFault::Plus(amount) => value.wrapping_add(amount.into()),
        }
    }

    /// A program must use this wire for the fault to show.
    fn wire(self) -> Option<u8> {
        match self {
            WireFault::Low(bit) | WireFault::High(bit) | WireFault::Narrow(bit) => Some(bit),
            WireFault::Crossed(bit) | WireFault::Bridged(bit) => Some(bit + 1),
            _ => None,
        }
    }
}

/// One mistake in the circuit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Defect {
    Wires(Bus, WireFault),

    ZeroWritable,
    /// The second register's number selects the first.
    SharedSlot(u8, u8),
    /// Writing the first register writes the second too.
    AlsoWrites(u8, u8),
    /// An op with no result writes B to register D.
    WritesWithoutResult(Opcode),
    /// An op's result goes to `flags` as well.
    WritesFlags(Opcode),
    ResultLost(Opcode),

    ActsAs(Opcode, Opcode),
    OpsSwapped(Opcode, Opcode),
    /// The op takes register B even in its immediate form.
    ImmediateIgnored(Opcode),
    /// For one ALU op, or for all.
    OperandsSwapped(Option<Opcode>),
    /// The carry into this bit of an op's adder is stuck.
    Carry {
        opcode: Opcode,
        bit: u8,
        high: bool,
    },
    Rotates(Opcode),

    /// `cmp` gives the second bit's answer in the first.
    FlagCopied(u8, u8),
    /// A less-than bit of `cmp` is also set for equal operands.
    OrEqual(u8),
    /// Signed less is the sign of A - B.
    OverflowIgnored,
    /// A jump's target is added to its own address.
    RelativeJumps,
    /// A jump needs all of the bits that it tests.
    AllConditions,

    LittleEndian,
    LittleEndianData,
    /// The op ignores the address bits below its width.
    AlignedOnly(Opcode),
    /// Instructions come from a second memory, which stores do not reach.
    SeparateProgram,
    /// The op also stores A at B in main memory.
    AlsoStores(Opcode),
    /// The op also stores A at B in persistent memory.
    AlsoStoresPersistent(Opcode),
    /// `pload` and `pstore` both use main memory.
    NoPersistent,
    PersistentLittleEndian,
    /// Each address of persistent memory is a word of its own.
    PersistentWords,

    ClockUnlatched,
    ClockHalvesSwapped,
    /// The latch takes the clock from this bit on.
    ClockLatchesFrom(u8),
    ClockStopped,

    PressInverted,
    /// The oldest event is never taken off the queue.
    ReadNextUnwired,
    /// An event is taken off the queue in every cycle.
    ReadNextAlways,

    ScreenUnlinked,
    ScreenOperandsSwapped,
    /// The setting is chosen by register A's number, not its value.
    ScreenByField,
}

impl Defect {
    /// The op that goes wrong, if only one does.
    pub fn opcode(self) -> Option<Opcode> {
        use {Bus::*, Defect::*};
        match self {
            Wires(Data(op) | ShiftDistance(op) | TargetOf(op) | PersistentPort(op), _) => Some(op),
            WritesWithoutResult(op) | WritesFlags(op) | ResultLost(op) | ActsAs(op, _) => Some(op),
            ImmediateIgnored(op) | Carry { opcode: op, .. } | Rotates(op) => Some(op),
            AlignedOnly(op) | AlsoStores(op) | AlsoStoresPersistent(op) => Some(op),
            OperandsSwapped(op) => op,
            _ => None,
        }
    }

    /// The address line that a program must use for this to show, if there is one.
    pub fn address_line(self) -> Option<u8> {
        use Bus::*;
        match self {
            Defect::Wires(
                JumpTarget | TargetOf(_) | PersistentPort(_) | ProgramCounter | NextAddress
                | Data(op::COUNTER) | Address | FetchAddress | DataAddress | LoadAddress
                | StoreAddress | PersistentAddress,
                wire_fault,
            ) => wire_fault.wire(),
            _ => None,
        }
    }
}
