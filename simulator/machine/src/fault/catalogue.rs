//! Every kind of miswiring, with its parameters.
//!
//! Left out is what changes nothing that a program does, such as two address lines crossed at
//! every port, or bits 24 to 31 of an address.

use std::ops::Range;
use std::sync::LazyLock;

use super::defect::{Bus, Damage, Defect, Opcode, op};
use super::{Kind, Unit};
use crate::Register;

pub(super) static CATALOGUE: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let mut catalogue = Catalogue { kinds: Vec::new(), unit: Unit::Decoder, needs_a_person: false };
    catalogue.decoder();
    catalogue.immediate();
    catalogue.registers();
    catalogue.alu();
    catalogue.compare();
    catalogue.jump();
    catalogue.memory();
    catalogue.persistent();
    catalogue.clock();
    catalogue.keyboard_and_screen();
    catalogue.kinds
});

/// The bits of an address.
const ADDRESS: Range<u8> = 0..24;
const WORD: Range<u8> = 0..32;

type Faults = Vec<(String, Defect)>;

struct Catalogue {
    kinds: Vec<Kind>,
    /// What the kinds being added have in common.
    unit: Unit,
    needs_a_person: bool,
}

impl Catalogue {
    fn decoder(&mut self) {
        self.unit = Unit::Decoder;
        self.add(
            "opcode-stuck",
            "A bit of the class, the op or the immediate flag is stuck",
            stuck(Bus::Instruction, 24..31),
        );
    }

    fn immediate(&mut self) {
        self.unit = Unit::Immediate;
        self.add(
            "immediate-stuck",
            "A bit of the immediate is stuck",
            [stuck(Bus::Immediate, 0..16), high(Bus::Immediate, 16..32)].concat(),
        );
        self.neighbours("immediate", "the immediate", Bus::Immediate, 0..16);
        self.wires(
            "immediate-narrow",
            "The immediate is 8 bits wide",
            Bus::Immediate,
            Damage::Narrow(8),
        );
        self.wires(
            "immediate-sign-extended",
            "The immediate is sign-extended",
            Bus::Immediate,
            Damage::SignExtended(16),
        );
        self.wires(
            "immediate-bytes-swapped",
            "The immediate's two bytes are swapped",
            Bus::Immediate,
            Damage::Reversed(2),
        );
        let ops = (op::NAND..=op::CMP).chain(op::LOAD_8..=op::PSTORE);
        self.add(
            "immediate-ignored",
            "One op takes register B even in its immediate form",
            each_op(ops, Defect::ImmediateIgnored),
        );
    }

    fn registers(&mut self) {
        self.unit = Unit::Registers;
        let each = |faults: fn(Bus) -> Faults| -> Faults {
            (1..16).flat_map(|r| prefixed(register(r), faults(Bus::Register(r)))).collect()
        };
        let zero = prefixed("zr", high(Bus::Register(0), WORD));
        self.add(
            "register-stuck",
            "A bit of one register is stuck",
            [zero, each(|bus| stuck(bus, WORD))].concat(),
        );
        self.add("register-narrow", "One register is 8 or 16 bits wide", each(|bus| narrow(bus)));
        let dead = (1..16).map(|r| {
            (format!(":{}", register(r)), Defect::Wires(Bus::Register(r), Damage::Narrow(0)))
        });
        self.add("register-dead", "One register is never written", dead.collect());
        self.bus("write-bus", "the registers' input", Bus::Write, WORD);
        self.bus("port-a", "the registers' output A", Bus::PortA, WORD);
        self.bus("port-b", "the registers' output B", Bus::PortB, WORD);
        for (name, bus) in [("d", Bus::FieldD), ("a", Bus::FieldA), ("b", Bus::FieldB)] {
            let about = format!("A bit of the number of register {} is stuck", name.to_uppercase());
            self.add(&format!("field-{name}-stuck"), &about, stuck(bus, 0..4));
        }
        self.single("zero-writable", "zr keeps what is written to it", Defect::ZeroWritable);
        // Registers whose numbers differ in one bit are neighbours on a decoder.
        let pairs = || {
            (1..16).flat_map(|r| (0..4).map(move |bit| (r, r ^ 1 << bit))).filter(|it| it.1 != 0)
        };
        let named = |(r, s), defect: fn(u8, u8) -> Defect| {
            (format!(":{}:{}", register(r), register(s)), defect(r, s))
        };
        self.add(
            "registers-shared",
            "Two registers share a slot",
            pairs().filter(|(r, s)| r < s).map(|pair| named(pair, Defect::SharedSlot)).collect(),
        );
        self.add(
            "register-also-writes",
            "Writing one register writes another too",
            pairs().map(|pair| named(pair, Defect::AlsoWrites)).collect(),
        );
        let no_result = || {
            [op::NOP, op::SCREEN]
                .into_iter()
                .chain(op::JUMP..=op::LAST_JUMP)
                .chain(op::STORE_8..=op::PSTORE)
        };
        self.add(
            "writes-without-result",
            "An instruction with no result writes register D",
            each_op(no_result(), Defect::WritesAnyway),
        );
        let ops =
            (op::SCREEN..=op::COUNTER).chain(op::NAND..=op::ASR).chain(op::LOAD_8..=op::PSTORE);
        self.add(
            "writes-flags",
            "An op other than cmp writes flags too",
            each_op(ops, Defect::WritesFlags),
        );
    }

    fn alu(&mut self) {
        self.unit = Unit::Alu;
        let ops = || op::NAND..=op::ASR;
        self.bus("alu-input-a", "the ALU's input A", Bus::AluA, WORD);
        self.bus("alu-input-b", "the ALU's input B", Bus::AluB, WORD);
        self.bus("alu-output", "the ALU's output", Bus::AluOutput, WORD);
        self.add(
            "op-stuck",
            "A bit of one op's result is stuck",
            per_op(ops(), |op| stuck(Bus::Data(op), WORD)),
        );
        self.add(
            "op-narrow",
            "One op is 8 or 16 bits wide",
            per_op(ops(), |op| narrow(Bus::Data(op))),
        );
        self.add("op-result-lost", "One op writes no register", each_op(ops(), Defect::ResultLost));
        self.add("ops-swapped", "Two ops are swapped", op_pairs(ops(), Defect::OpsSwapped));
        self.single("asr-as-lsr", "asr fills with zeros", Defect::ActsAs(op::ASR, op::LSR));
        self.single("lsr-as-asr", "lsr keeps the sign", Defect::ActsAs(op::LSR, op::ASR));
        self.single("alu-operands-swapped", "A and B are swapped", Defect::OperandsSwapped(None));
        let ordered = [op::SUB, op::LSL, op::LSR, op::ASR];
        self.add(
            "op-operands-swapped",
            "A and B are swapped for one op",
            each_op(ordered, |op| Defect::OperandsSwapped(Some(op))),
        );
        let carries = |opcode| {
            let right = |&(bit, high): &(u8, bool)| bit == 0 && high == (opcode == op::SUB);
            let all = WORD.flat_map(|bit| [(bit, false), (bit, true)]).filter(|it| !right(it));
            all.map(|(bit, high)| {
                (format!(":{bit}:{}", level(high)), Defect::Carry { opcode, bit, high })
            })
            .collect()
        };
        self.add(
            "carry-stuck",
            "The carry into one bit of add or sub is stuck",
            per_op([op::ADD, op::SUB], carries),
        );
        self.add(
            "shift-distance-stuck",
            "A bit of a shift's distance is stuck",
            per_op(op::LSL..=op::ASR, |op| stuck(Bus::ShiftDistance(op), 0..5)),
        );
        self.add(
            "shift-rotates",
            "A shift brings the bits that leave back in",
            each_op([op::LSL, op::LSR], Defect::Rotates),
        );
    }

    fn compare(&mut self) {
        self.unit = Unit::Compare;
        let result = Bus::Data(op::CMP);
        self.add(
            "flag-stuck",
            "A bit of cmp's result is stuck",
            [stuck(result, 0..3), high(result, 3..8)].concat(),
        );
        self.wires(
            "signed-unsigned-swapped",
            "Signed and unsigned less are swapped",
            result,
            Damage::Crossed(1),
        );
        self.wires(
            "equal-less-swapped",
            "Equal and unsigned less are swapped",
            result,
            Damage::Crossed(0),
        );
        self.single("signed-as-unsigned", "Both less bits are unsigned", Defect::FlagCopied(2, 1));
        self.single("unsigned-as-signed", "Both less bits are signed", Defect::FlagCopied(1, 2));
        self.single(
            "below-or-equal",
            "Unsigned less is set for equal operands too",
            Defect::OrEqual(1),
        );
        self.single(
            "less-or-equal",
            "Signed less is set for equal operands too",
            Defect::OrEqual(2),
        );
        self.single(
            "overflow-ignored",
            "Signed less is the sign of A - B",
            Defect::OverflowIgnored,
        );
        self.single(
            "compare-operands-swapped",
            "cmp compares B with A",
            Defect::OperandsSwapped(Some(op::CMP)),
        );
        self.add(
            "compare-ignores-bit",
            "cmp ignores one bit of both operands",
            bits(Bus::Compared, WORD, Damage::Low),
        );
        self.add("compare-narrow", "cmp is 8 or 16 bits wide", narrow(Bus::Compared));
    }

    fn jump(&mut self) {
        self.unit = Unit::Jump;
        self.add(
            "condition-stuck",
            "A condition bit or the inversion (bit 3) is stuck",
            stuck(Bus::Condition, 0..4),
        );
        self.add(
            "condition-crossed",
            "Two neighbouring condition bits are crossed",
            bits(Bus::Condition, 0..3, Damage::Crossed),
        );
        self.add(
            "tested-flag-stuck",
            "A flag is stuck on its way to the condition",
            stuck(Bus::Tested, 0..3),
        );
        self.single(
            "conditions-anded",
            "A jump needs all its flags, not any",
            Defect::AllConditions,
        );
        self.single(
            "jumps-relative",
            "A jump adds its target to its own address",
            Defect::RelativeJumps,
        );
        self.single("jmp-ignored", "jmp does nothing", Defect::ActsAs(op::JMP, op::NOP));
        self.add(
            "jump-target-stuck",
            "A bit of a jump's target is stuck",
            stuck(Bus::JumpTarget, ADDRESS),
        );
        self.add(
            "jump-target-narrow",
            "A jump's target is 8 or 16 bits wide",
            narrow(Bus::JumpTarget),
        );
        self.add(
            "pc-stuck",
            "A bit of the program counter is stuck",
            stuck(Bus::ProgramCounter, ADDRESS),
        );
        self.add(
            "pc-narrow",
            "The program counter is 8 or 16 bits wide",
            narrow(Bus::ProgramCounter),
        );
        self.add(
            "pc-adder-narrow",
            "The program counter's adder is 8 or 16 bits wide",
            narrow(Bus::NextAddress),
        );
        let counter = Bus::Data(op::COUNTER);
        self.wires(
            "counter-reads-next",
            "counter gives the next address",
            counter,
            Damage::Plus(4),
        );
        self.add("counter-stuck", "A bit of counter's result is stuck", stuck(counter, ADDRESS));
        self.add("counter-narrow", "counter is 8 or 16 bits wide", narrow(counter));
    }

    fn memory(&mut self) {
        self.unit = Unit::Memory;
        self.bus("load-data", "the data that loads read", Bus::LoadData, WORD);
        self.bus("store-data", "the data that stores write", Bus::StoreData, WORD);
        let (loads, stores) = (op::LOAD_8..=op::LOAD_32, op::STORE_8..=op::STORE_32);
        let others = |ops: std::ops::RangeInclusive<Opcode>| {
            let pairs = op_pairs(ops.clone(), Defect::ActsAs);
            [pairs, op_pairs(ops.rev(), Defect::ActsAs)].concat()
        };
        self.add(
            "wrong-width",
            "A load or a store has another's width",
            [others(loads.clone()), others(stores.clone())].concat(),
        );
        let bytes = |opcode: Opcode| 1 << (opcode & 3);
        let wide = [op::LOAD_16, op::LOAD_32, op::STORE_16, op::STORE_32];
        self.add(
            "port-bytes-reversed",
            "One port has its bytes in reverse order",
            each_op(wide, |op| Defect::Wires(Bus::Data(op), Damage::Reversed(bytes(op)))),
        );
        self.add(
            "port-stuck",
            "A bit of one port is stuck",
            per_op(loads.chain(stores), |op| stuck(Bus::Data(op), 0..8 * bytes(op))),
        );
        self.add(
            "load-sign-extends",
            "A narrow load is sign-extended",
            each_op([op::LOAD_8, op::LOAD_16], |op| {
                Defect::Wires(Bus::Data(op), Damage::SignExtended(8 * bytes(op)))
            }),
        );
        self.add(
            "aligned-only",
            "One port ignores the address bits below its width",
            each_op(wide, Defect::AlignedOnly),
        );
        self.single(
            "data-little-endian",
            "Loads and stores are little-endian",
            Defect::LittleEndianData,
        );
        self.single(
            "memory-little-endian",
            "All of memory is little-endian, the fetch too",
            Defect::LittleEndian,
        );
        self.add(
            "address-line-missing",
            "An address line is missing at every port",
            bits(Bus::Address, ADDRESS, Damage::Low),
        );
        self.bus("data-address", "the address of loads and stores", Bus::DataAddress, ADDRESS);
        self.add(
            "load-address-stuck",
            "A bit of the address of loads is stuck",
            stuck(Bus::LoadAddress, ADDRESS),
        );
        self.add(
            "store-address-stuck",
            "A bit of the address of stores is stuck",
            stuck(Bus::StoreAddress, ADDRESS),
        );
        self.add(
            "fetch-address-missing",
            "An address line is missing at the fetch port",
            bits(Bus::FetchAddress, ADDRESS, Damage::Low),
        );
        let sizes = (14..24).map(|line| {
            (format!(":{}k", 1 << (line - 10)), Defect::Wires(Bus::Address, Damage::Narrow(line)))
        });
        self.add(
            "too-little-memory",
            "Memory has only this many bytes, and wraps",
            sizes.collect(),
        );
        self.single(
            "program-separate",
            "Instructions come from a memory that stores do not reach",
            Defect::SeparateProgram,
        );
        let ops = [op::SCREEN, op::PLOAD].into_iter().chain(op::NAND..=op::CMP);
        self.add(
            "also-stores",
            "An op that is no store also stores A at B",
            each_op(ops, Defect::AlsoStores),
        );
    }

    fn persistent(&mut self) {
        self.unit = Unit::Persistent;
        self.single(
            "pstore-to-main",
            "pstore writes main memory instead",
            Defect::ActsAs(op::PSTORE, op::STORE_32),
        );
        self.single(
            "pstore-to-both",
            "pstore writes main memory too",
            Defect::AlsoStores(op::PSTORE),
        );
        self.single(
            "pload-from-main",
            "pload reads main memory",
            Defect::ActsAs(op::PLOAD, op::LOAD_32),
        );
        self.single(
            "persistent-is-main",
            "pload and pstore both use main memory",
            Defect::NoPersistent,
        );
        self.single("pstore-ignored", "pstore does nothing", Defect::ActsAs(op::PSTORE, op::NOP));
        self.add(
            "store-to-both",
            "A store writes persistent memory too",
            each_op(op::STORE_8..=op::STORE_32, Defect::AlsoPersists),
        );
        self.single(
            "persistent-little-endian",
            "Persistent memory is little-endian",
            Defect::PersistentLittleEndian,
        );
        self.single(
            "persistent-by-words",
            "Persistent memory is addressed by the word",
            Defect::PersistentWords,
        );
        self.bus("pload-data", "the data that pload reads", Bus::Data(op::PLOAD), WORD);
        self.bus("pstore-data", "the data that pstore writes", Bus::Data(op::PSTORE), WORD);
        self.add(
            "persistent-address-stuck",
            "A bit of its address is stuck",
            stuck(Bus::PersistentAddress, ADDRESS),
        );
        self.add(
            "persistent-address-narrow",
            "Its address is 8 or 16 bits wide",
            narrow(Bus::PersistentAddress),
        );
    }

    fn clock(&mut self) {
        self.unit = Unit::Clock;
        let halves = [op::TIME_0, op::TIME_1];
        self.single(
            "clock-unlatched",
            "time_1 reads the clock, not the latch",
            Defect::ClockUnlatched,
        );
        self.single(
            "clock-halves-swapped",
            "The clock's halves are swapped",
            Defect::ClockHalvesSwapped,
        );
        self.single(
            "clock-ops-swapped",
            "time_0 and time_1 are swapped",
            Defect::OpsSwapped(op::TIME_0, op::TIME_1),
        );
        self.single("clock-latches-low", "The latch takes the low half", Defect::ClockLatchesLow);
        self.single("clock-stopped", "The time never changes", Defect::ClockStopped);
        self.add(
            "clock-unwired",
            "One half always reads 0",
            each_op(halves, |op| Defect::Wires(Bus::Data(op), Damage::Narrow(0))),
        );
        self.add(
            "clock-narrow",
            "One half is 8 or 16 bits wide",
            per_op(halves, |op| narrow(Bus::Data(op))),
        );
        self.add(
            "clock-result-lost",
            "One half writes no register",
            each_op(halves, Defect::ResultLost),
        );
    }

    fn keyboard_and_screen(&mut self) {
        self.unit = Unit::Keyboard;
        let event = Bus::Data(op::KEYBOARD);
        self.add(
            "key-upper-bit-high",
            "A bit above the press bit is stuck high",
            bits(event, 9..32, Damage::High),
        );
        self.single(
            "key-result-lost",
            "keyboard writes no register",
            Defect::ResultLost(op::KEYBOARD),
        );
        self.single(
            "keyboard-reads-clock",
            "keyboard is wired to time_0",
            Defect::ActsAs(op::KEYBOARD, op::TIME_0),
        );
        self.needs_a_person = true;
        self.wires("press-bit-missing", "Every event reads as a release", event, Damage::Low(8));
        self.single(
            "press-bit-inverted",
            "Presses read as releases, and releases as presses",
            Defect::PressInverted,
        );
        self.add("key-code-stuck", "A bit of the key's code is stuck", stuck(event, 0..8));
        self.single(
            "read-next-unwired",
            "The first event is read for ever",
            Defect::ReadNextUnwired,
        );
        self.single("read-next-always", "Events are thrown away unread", Defect::ReadNextAlways);
        self.wires("recording-off", "No event ever arrives", event, Damage::Narrow(0));
        self.unit = Unit::Screen;
        self.single(
            "screen-unlinked",
            "The screen is not linked to main memory",
            Defect::ScreenUnlinked,
        );
        self.single(
            "screen-operands-swapped",
            "The setting's number and value are swapped",
            Defect::ScreenOperandsSwapped,
        );
        self.single(
            "screen-setting-by-field",
            "The setting is register A's number, not its value",
            Defect::ScreenByField,
        );
        self.add(
            "screen-value-narrow",
            "A setting's value is 8 or 16 bits wide",
            narrow(Bus::ScreenValue),
        );
    }

    fn add(&mut self, name: &str, about: &str, faults: Faults) {
        let Catalogue { unit, needs_a_person, .. } = *self;
        self.kinds.push(Kind {
            name: name.into(),
            unit,
            about: about.into(),
            needs_a_person,
            faults,
        });
    }

    fn single(&mut self, name: &str, about: &str, defect: Defect) {
        self.add(name, about, vec![(String::new(), defect)]);
    }

    fn wires(&mut self, name: &str, about: &str, bus: Bus, damage: Damage) {
        self.single(name, about, Defect::Wires(bus, damage));
    }

    /// The four kinds that any bus can have.
    fn bus(&mut self, name: &str, what: &str, bus: Bus, wires: Range<u8>) {
        self.add(
            &format!("{name}-stuck"),
            &format!("A bit of {what} is stuck"),
            stuck(bus, wires.clone()),
        );
        self.neighbours(name, what, bus, wires.clone());
        self.add(
            &format!("{name}-narrow"),
            &format!("Only 8 or 16 bits of {what} are wired"),
            narrow(bus),
        );
    }

    fn neighbours(&mut self, name: &str, what: &str, bus: Bus, wires: Range<u8>) {
        let lower = wires.start..wires.end - 1;
        self.add(
            &format!("{name}-crossed"),
            &format!("A bit of {what} is crossed with the next"),
            bits(bus, lower.clone(), Damage::Crossed),
        );
        self.add(
            &format!("{name}-bridged"),
            &format!("A bit of {what} touches the next"),
            bits(bus, lower, Damage::Bridged),
        );
    }
}

fn register(number: u8) -> &'static str {
    Register::new(number.into()).name()
}

fn level(high: bool) -> &'static str {
    if high { "high" } else { "low" }
}

fn bits(bus: Bus, wires: Range<u8>, damage: fn(u8) -> Damage) -> Faults {
    wires.map(|bit| (format!(":{bit}"), Defect::Wires(bus, damage(bit)))).collect()
}

fn stuck(bus: Bus, wires: Range<u8>) -> Faults {
    let low = |bit| (format!(":{bit}:low"), Defect::Wires(bus, Damage::Low(bit)));
    wires.flat_map(|bit| [vec![low(bit)], high(bus, bit..bit + 1)].concat()).collect()
}

fn high(bus: Bus, wires: Range<u8>) -> Faults {
    wires.map(|bit| (format!(":{bit}:high"), Defect::Wires(bus, Damage::High(bit)))).collect()
}

fn narrow(bus: Bus) -> Faults {
    [8, 16].map(|bits| (format!(":{bits}"), Defect::Wires(bus, Damage::Narrow(bits)))).into()
}

fn prefixed(parameter: &str, faults: Faults) -> Faults {
    faults.into_iter().map(|(rest, defect)| (format!(":{parameter}{rest}"), defect)).collect()
}

/// The faults of each op that has a mnemonic.
fn per_op(ops: impl IntoIterator<Item = Opcode>, faults: impl Fn(Opcode) -> Faults) -> Faults {
    let named = ops.into_iter().filter_map(|opcode| Some((opcode, op::name(opcode)?)));
    named.flat_map(|(opcode, name)| prefixed(name, faults(opcode))).collect()
}

fn each_op(ops: impl IntoIterator<Item = Opcode>, defect: impl Fn(Opcode) -> Defect) -> Faults {
    per_op(ops, |opcode| vec![(String::new(), defect(opcode))])
}

/// Each op with each that comes after it.
fn op_pairs(
    ops: impl Iterator<Item = Opcode> + Clone,
    defect: fn(Opcode, Opcode) -> Defect,
) -> Faults {
    per_op(ops.clone(), |first| {
        let later = ops.clone().skip_while(|&it| it != first).skip(1);
        each_op(later, |second| defect(first, second))
    })
}
