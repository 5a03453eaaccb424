//! Mistakes in five Symphonies: each one's name, circuit, right place, sentence and edit.

use symphony_circuit::ComponentKind as Kind;

use crate::learners::{Mistake, mistake};

#[rustfmt::skip]
pub const MISTAKES: &[Mistake] = &[
    mistake("every-flag-must-hold", "words/Condition", "OR 3",
        "Thought that a condition needs all of its flags, and joined them with an AND.",
        |s| s.kind("OR 3", Kind::AND_3)),
    mistake("latch-saved-by-time-1", "words/Device results", "Time latch",
        "Saved the time's high half in the instruction that reads it.",
        |s| s.wire("Time latch.0", "time_1")),
    mistake("immediate-is-a-byte", "words/Decoder", "Static indexer#6",
        "Left the immediate's indexer 8 bits wide.",
        |s| s.width("Static indexer#6", 8)),
    mistake("jump-and-memory-crossed", "words/Decoder", "Decoder 2, Jump, Memory",
        "Crossed the wires of the last two classes.",
        |s| s.swap("Jump", "Memory")),
    mistake("jump-target-skips-mux", "words", "Next address",
        "Took the jump's target from register B, before the mux for immediates.",
        |s| s.wire("Next address.3", "Read B")),
    mistake("second-read-never-on", "words", "Read B, On#1",
        "Left the enable of the register file's second load port unwired.",
        |s| s.unwire("Read B.0")),
    mistake("cmp-missing", "words/ALU", "A, B, Select op#1, Result",
        "Stopped after asr, and never added cmp to the ALU.",
        |s| s.remove("Compare, Switch#10")),
    mistake("op-lines-upside-down", "words/Select op",
        "Decoder 3, Op 0, Op 1, Op 2, Op 3, Op 4, Op 5, Op 6, Op 7",
        "Counted the decoder's outputs from the wrong end.",
        |s| s.swap("Op 0, Op 1, Op 2, Op 3", "Op 7, Op 6, Op 5, Op 4")),
    mistake("flags-straight-from-alu", "words", "Next address",
        "Took a jump's flags from the ALU's output, in place of the register.",
        |s| s.wire("Next address.2", "ALU")),
    mistake("loads-not-written", "words/Write enable", "Memory, Bit splitter 4, OR 3",
        "Did not extend the write enable when adding the memory instructions.",
        |s| s.remove("AND#2, NOT")),

    mistake("top-byte-of-b-reversed", "gates/Top byte", "Bit splitter 8#1, Full adder#0-6, Top bit",
        "Wired B's splitter to the adders from the wrong end.",
        |s| s.swap("Full adder#0-3.1", "Top bit.1, Full adder#6.1, Full adder#5.1, Full adder#4.1")),
    mistake("carry-out-an-adder-early", "gates/Byte adder", "Carry out, Full adder#6-7",
        "Took the byte's carry out from the last adder but one.",
        |s| s.wire("Carry out", "Full adder#6.1")),
    mistake("adder-carries-in", "gates/ALU", "Off, Word adder",
        "Turned the adder's carry in on, as in the subtractor.",
        |s| s.kind("Off", Kind::ON)),
    mistake("conditions-all-inverted", "gates/Sequencer", "XNOR",
        "Overlooked that the NANDs have inverted the condition, and used an XOR.",
        |s| s.kind("XNOR", Kind::XOR)),
    mistake("equal-by-low-byte", "gates/Flags", "Equal",
        "Left the test for a difference of 0 at 8 bits.",
        |s| s.width("Equal", 8)),
    mistake("op-bits-reversed", "gates/Control", "Bit splitter 8, Bit maker 4",
        "Put the op's three bits together highest first.",
        |s| s.swap("Bit maker 4.0", "Bit maker 4.2")),
    mistake("counter-missing", "gates/Result", "Time latch, PC, Bit splitter 8, Mux#2",
        "Left `counter` out of the results, so it gives what time_1 does.",
        |s| s.bypass("Mux#1.1")),
    mistake("sum-ignores-carry", "gates/Full adder", "NAND#3-4, Carry in, Sum",
        "Passed the carry on, and forgot to add it to the sum.",
        |s| { s.wire("Sum", "NAND#3"); s.remove("NAND#5-7") }),
    mistake("read-ports-crossed", "gates", "Read A, Read B, Fields",
        "Crossed the addresses of the register file's two load ports.",
        |s| s.swap("Read A.1", "Read B.1")),

    mistake("stalls-in-place-of-flush", "two-stages", "stall, instruction",
        "Dropped the instruction behind a jump by not saving it, which keeps the jump.",
        |s| {
            s.add("stall", Kind::NOT, 1, &["taken"]);
            s.wire("instruction.0", "stall");
            s.bypass("flush.1");
            s.remove("nop");
        }),
    mistake("old-pc-saves-next", "two-stages", "old_pc",
        "Copied the program counter for the second stage, with the same wire into it.",
        |s| s.wire("old_pc.1", "next")),
    mistake("flush-a-tick-late", "two-stages", "late",
        "Thought that the flush belongs to the tick after the jump, and delayed it.",
        |s| { s.add("late", Kind::BIT_DELAY, 1, &["taken"]); s.wire("flush.0", "late") }),
    mistake("devices-in-every-class", "two-stages", "classes, devices",
        "Never disabled the devices' decoder.",
        |s| s.remove("not_device")),
    mistake("stores-take-the-result", "two-stages", "store_8, store_16, store_32, pstore",
        "Gave all four stores the ALU's result as their value.",
        |s| s.wire("store_8.2, store_16.2, store_32.2, pstore.2", "alu")),
    mistake("flags-start-at-bit-1", "two-stages/ALU",
        "Bit maker 4, Equal, Less (unsigned), Less (signed)",
        "Left the wrong end of the flags' maker empty.",
        |s| {
            s.unwire("Bit maker 4.0");
            s.wire("Bit maker 4.1", "Equal");
            s.wire("Bit maker 4.2", "Less (unsigned)");
            s.wire("Bit maker 4.3", "Less (signed)");
        }),

    mistake("phase-stays-on", "two-ticks", "phase",
        "Mixed up the save and the value of the phase's register, so it never turns off.",
        |s| s.swap("phase.0", "phase.1")),
    mistake("counter-counts-ticks", "two-ticks", "ticks, counter_switch",
        "Thought that `counter` gives the number of ticks, and added a counter for it.",
        |s| {
            s.add("ticks", Kind::COUNTER, 32, &[]);
            s.set("ticks", 1);
            s.wire("counter_switch.1", "ticks");
        }),
    mistake("result-replaces-a", "two-ticks", "d_address",
        "Wrote the result to argument A's register.",
        |s| s.wire("d_address", "a")),
    mistake("out-at-every-device", "two-ticks", "out",
        "Enabled the output with the devices' class, in place of its own op.",
        |s| s.wire("out.0", "classes.0")),
    mistake("pstore-missing", "two-ticks", "persistent, memories, operand, read_a",
        "Gave persistent memory a load port, and no store port.",
        |s| { s.remove("pstore"); s.stack("persistent", "pload") }),

    mistake("a-banks-exchanged", "register-components", "a_decoder#0-1, a_not",
        "Inverted A's top bit for the wrong one of its two decoders.",
        |s| s.swap("a_decoder#0.1", "a_decoder#1.1")),
    mistake("save-gates-are-ors", "register-components", "save#0-14",
        "Picked an OR for a register's save, and copied it for all fifteen.",
        |s| s.kind("save#0-14", Kind::OR)),
    mistake("upper-b-from-lower-decoder", "register-components", "b_decoder#0-1, b_switch#8-14",
        "Copied B's switches for r9 to flags, and left them on the first decoder.",
        |s| (1..8).for_each(|n| {
            s.wire(&format!("b_switch#{}", n + 7), &format!("b_decoder#0.{n}"));
        })),
    mistake("r12-not-wired-to-a", "register-components", "register#11, a_switch#11",
        "Left out the wire from r12 to its A switch.",
        |s| s.unwire("a_switch#11.1")),
    mistake("operand-mux-16-wide", "register-components", "operand",
        "Made the mux for B as wide as an immediate.",
        |s| s.width("operand", 16)),
    mistake("every-alu-op-sets-flags", "register-components", "also",
        "Thought that flags is saved by every ALU instruction, as in other CPUs.",
        |s| {
            s.add("also", Kind::OR, 1, &["classes.1", "save#14"]);
            s.wire("register#14.0", "also");
        }),
];
