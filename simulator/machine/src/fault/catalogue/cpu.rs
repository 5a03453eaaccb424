//! The faults of the CPU itself.

use super::*;

impl Catalogue {
    pub(super) fn decoder(&mut self) {
        self.unit = Unit::Decoder;
        self.add(
            "opcode-stuck",
            "A bit of the class, the op or the immediate flag is stuck",
            stuck(Bus::Instruction, 24..31),
        );
    }

    pub(super) fn immediate(&mut self) {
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
            WireFault::Narrow(8),
        );
        self.wires(
            "immediate-sign-extended",
            "The immediate is sign-extended",
            Bus::Immediate,
            WireFault::SignExtended(16),
        );
        self.wires(
            "immediate-bytes-swapped",
            "The immediate's two bytes are swapped",
            Bus::Immediate,
            WireFault::Reversed(2),
        );
        let ops = (op::NAND..=op::CMP).chain(op::LOAD_8..=op::PSTORE);
        self.add(
            "immediate-ignored",
            "One op takes register B even in its immediate form",
            each_op(ops, Defect::ImmediateIgnored),
        );
    }

    pub(super) fn registers(&mut self) {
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
        self.add("register-narrow", "One register is 8 or 16 bits wide", each(narrow));
        let dead = (1..16).map(|r| {
            (format!(":{}", register(r)), Defect::Wires(Bus::Register(r), WireFault::Narrow(0)))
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
        self.detection = Detection::Impossible;
        self.add(
            "writes-without-result",
            "An instruction with no result writes register D",
            each_op(no_result(), Defect::WritesWithoutResult),
        );
        self.detection = Detection::SelfTest;
        let ops =
            (op::SCREEN..=op::COUNTER).chain(op::NAND..=op::ASR).chain(op::LOAD_8..=op::PSTORE);
        self.add(
            "writes-flags",
            "An op other than cmp writes flags too",
            each_op(ops, Defect::WritesFlags),
        );
    }

    pub(super) fn alu(&mut self) {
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

    pub(super) fn compare(&mut self) {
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
            WireFault::Crossed(1),
        );
        self.wires(
            "equal-less-swapped",
            "Equal and unsigned less are swapped",
            result,
            WireFault::Crossed(0),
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
            bits(Bus::Compared, WORD, WireFault::Low),
        );
        self.add("compare-narrow", "cmp is 8 or 16 bits wide", narrow(Bus::Compared));
    }

    pub(super) fn jump(&mut self) {
        self.unit = Unit::Jump;
        self.add(
            "condition-stuck",
            "A condition bit or the inversion (bit 3) is stuck",
            stuck(Bus::Condition, 0..4),
        );
        self.add(
            "condition-crossed",
            "Two neighbouring condition bits are crossed",
            bits(Bus::Condition, 0..3, WireFault::Crossed),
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
        let conditions = (op::JUMP..=op::LAST_JUMP).filter(|&it| it != op::JMP);
        self.add(
            "condition-target-stuck",
            "A bit of one conditional jump's target is stuck",
            per_op(conditions, |op| stuck(Bus::TargetOf(op), 0..16)),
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
            WireFault::Plus(4),
        );
        self.add("counter-stuck", "A bit of counter's result is stuck", stuck(counter, ADDRESS));
        self.add("counter-narrow", "counter is 8 or 16 bits wide", narrow(counter));
    }
}
