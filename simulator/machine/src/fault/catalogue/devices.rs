//! The faults of the two memories, the clock, the keyboard, the screen, `in` and `out`.

use super::*;

impl Catalogue {
    pub(super) fn memory(&mut self) {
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
            each_op(wide, |op| Defect::Wires(Bus::Data(op), WireFault::Reversed(bytes(op)))),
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
                Defect::Wires(Bus::Data(op), WireFault::SignExtended(8 * bytes(op)))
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
            bits(Bus::Address, ADDRESS, WireFault::Low),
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
            bits(Bus::FetchAddress, ADDRESS, WireFault::Low),
        );
        let sizes = (14..24).map(|line| {
            (
                format!(":{}k", 1 << (line - 10)),
                Defect::Wires(Bus::Address, WireFault::Narrow(line)),
            )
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

    pub(super) fn persistent(&mut self) {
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
            each_op(op::STORE_8..=op::STORE_32, Defect::AlsoStoresPersistent),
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
        self.add(
            "pload-address-stuck",
            "A bit of pload's address is stuck",
            stuck(Bus::PersistentPort(op::PLOAD), ADDRESS),
        );
        self.detection = Detection::Comparison;
        self.add(
            "pstore-address-stuck",
            "A bit of pstore's address is stuck",
            stuck(Bus::PersistentPort(op::PSTORE), ADDRESS),
        );
        self.neighbours("persistent-address", "its address", Bus::PersistentAddress, ADDRESS);
    }

    pub(super) fn clock(&mut self) {
        self.begin_unit(Unit::Clock, Detection::SelfTest);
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
        self.single(
            "clock-latches-low",
            "The latch takes the low half",
            Defect::ClockLatchesFrom(0),
        );
        let early = [8, 16, 24].map(|bit| (format!(":{bit}"), Defect::ClockLatchesFrom(bit)));
        self.add("clock-latches-from", "The latch starts at this bit, not at 32", early.into());
        self.single("clock-stopped", "The time never changes", Defect::ClockStopped);
        self.add(
            "clock-unwired",
            "One half always reads 0",
            each_op(halves, |op| Defect::Wires(Bus::Data(op), WireFault::Narrow(0))),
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

    pub(super) fn keyboard(&mut self) {
        self.unit = Unit::Keyboard;
        let event = Bus::Data(op::KEYBOARD);
        self.add(
            "key-upper-bit-high",
            "A bit above the press bit is stuck high",
            bits(event, 9..32, WireFault::High),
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
        self.detection = Detection::Person;
        self.wires("press-bit-missing", "Every event reads as a release", event, WireFault::Low(8));
        self.single(
            "press-bit-inverted",
            "Presses read as releases, and releases as presses",
            Defect::PressInverted,
        );
        self.add("key-code-stuck", "A bit of the key's code is stuck", stuck(event, 0..8));
        self.neighbours("key-code", "the key's code", event, 0..8);
        self.single(
            "read-next-unwired",
            "The first event is read for ever",
            Defect::ReadNextUnwired,
        );
        self.single("read-next-always", "Events are thrown away unread", Defect::ReadNextAlways);
        self.wires("recording-off", "No event ever arrives", event, WireFault::Narrow(0));
    }

    pub(super) fn screen(&mut self) {
        self.begin_unit(Unit::Screen, Detection::Person);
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
        // Many of these bits show in no picture.
        self.detection = Detection::Comparison;
        self.add(
            "screen-value-stuck",
            "A bit of a setting's value is stuck",
            stuck(Bus::ScreenValue, WORD),
        );
        self.add(
            "screen-number-stuck",
            "A bit of a setting's number is stuck",
            stuck(Bus::ScreenNumber, 0..3),
        );
    }

    pub(super) fn input_and_output(&mut self) {
        self.begin_unit(Unit::Io, Detection::Comparison);
        self.bus("in", "what in reads", Bus::Data(op::IN), WORD);
        self.single("in-result-lost", "in writes no register", Defect::ResultLost(op::IN));
        self.bus("out", "what out sends", Bus::Data(op::OUT), WORD);
        self.single(
            "out-ignored",
            "out does not enable the output",
            Defect::ActsAs(op::OUT, op::NOP),
        );
        self.single(
            "out-immediate-ignored",
            "out takes register B even in its immediate form",
            Defect::ImmediateIgnored(op::OUT),
        );
    }
}
