//! The rules that a circuit can break, in a player's words.

use symphony_files::{LIBRARY_FOLDER, Location};

pub const SHORT: &str = "Only one output may drive a wire at a time.";
pub const OPCODES: &str = "spec.isa and the circuit must agree on each instruction's opcode.";
pub const LIKE: &str = "It must give the same outputs as the other circuit, in every tick.";

/// The hint that the self-test shows for a check, whose name follows `SELFTEST_CHECK_`. It is read
/// from the ROM's source, where a second hint is for an instruction set with encodings of its own.
pub fn of_self_test(check: &str, is_stock: bool) -> &'static str {
    let page = Location::Bundle(LIBRARY_FOLDER.into()).join("selftest/20_page.asm");
    let text = symphony_bundle::file(page.path()).and_then(|it| str::from_utf8(it).ok());
    let start = format!("st_checklist_row SELFTEST_CHECK_{check},");
    let row = text.and_then(|it| it.lines().find_map(|line| line.trim().strip_prefix(&start)));
    let mut hints = row.expect("the self-test has that check").split('"').skip(3).step_by(2);
    let hint = if is_stock { hints.next() } else { hints.last() };
    hint.expect("a check has a hint")
}

/// What the part level with this id asks for.
pub fn of_part(level: &str) -> &'static str {
    let row = PARTS.iter().find(|(ids, _)| ids.contains(&level));
    row.expect("each part level has a sentence").1
}

#[rustfmt::skip]
const PARTS: &[(&[&str], &str)] = &[
    (&["not_gate"], "The output must be the opposite of the input."),
    (&["and_gate", "and_gate_3"], "The output must be on only when all the inputs are on."),
    (&["nor_gate"], "The output must be on only when both inputs are off."),
    (&["or_gate", "or_gate_3"], "The output must be off only when all the inputs are off."),
    (&["always_on"], "The output must be on, whatever the input is."),
    (&["second_tick"], "The output must be on only when Input 0 is on and Input 1 is off."),
    (&["xor_gate", "bit_switch", "bit_inverter"], "The output must be on only when the two inputs differ."),
    (&["xnor"], "The output must be on only when the two inputs are the same."),
    (&["any_doubles"], "The output must be on only when two or more inputs are on."),
    (&["odd_number_of_signals"], "The output must be on only when an odd number of inputs are on."),
    (&["counting_signals"], "The output must be the number of inputs that are on, in binary."),
    (&["bit_adder", "full_adder"], "Sum must be the low bit of the inputs' total, and Carry its high bit."),
    (&["double_buffer"], "The output must be what the input was two ticks before."),
    (&["double_number"], "The output must be twice the input."),
    (&["odd_ticks"], "The output must start off, and change in every tick."),
    (&["byte_nand"], "Each bit of the output must be off only where A and B both have it on."),
    (&["byte_not"], "Each bit of the output must be the opposite of that bit of the input."),
    (&["byte_adder"], "Output must be A + B + Carry in, and Carry out the bit that does not fit."),
    (&["byte_mux"], "The output must be A while Select is off, and B while it is on."),
    (&["signed_negator"], "The output must be 0 minus the input, in two's complement."),
    (&["the_bus"], "Input select picks A or B, and Output select sends it to X or Y; the other output must be Z."),
    (&["saving_gracefully", "saving_bytes"], "The output must be the value that was last saved, from the tick after Save is on."),
    (&["decoder_1", "decoder_2", "one_hot_encoding"], "Only the output bit whose number is on the input may be on, and it must be."),
    (&["decoder_3"], "Only the output whose number is on the input must be on, and none while Disable is on."),
    (&["ram_component"], "Save must keep Value at Address alone, and only Load may put what is kept there on the output."),
    (&["counter"], "The count must go up by 1 in each tick, or become Value if Set is on."),
    (&["overture_alu_1"], "Opcodes 0 to 3 must give NAND, OR, AND and NOR of A and B."),
    (&["overture_alu_2"], "Opcodes 0 to 5 must give NAND, OR, AND, NOR, A + B and A - B."),
    (&["overture_decoder"], "The top two bits must turn on one output: 0 Immediate, 1 ALU, 2 Move, 3 Condition."),
    (&["overture_conditions"], "Bit 1 of the condition accepts 0, bit 2 accepts a negative input, and bit 0 inverts the answer."),
    (&["byte_constant"], "The output must always be 164."),
    (&["byte_xor"], "Each bit of the result must be on only where A and B differ."),
    (&["byte_equal"], "The result must be on only when A and B agree in every bit."),
    (&["byte_less_u"], "The result must be on only when A is less than B, both taken as unsigned."),
    (&["byte_less_s"], "The result must be on only when A is less than B, both taken as signed."),
    (&["count_leading_zeroes"], "The result must be the number of 0s above the input's highest 1, or its width if it has none."),
    (&["byte_lsr"], "The result must be the input moved right by Shift bits, with 0s coming in."),
    (&["byte_asr"], "The result must be the input moved right by Shift bits, with copies of its top bit coming in."),
    (&["symphony_counter_1"], "The count must go up by 4 in each tick, or become Value if Overwrite is on."),
    (&["symphony_decoder"], "Mode is bits 31-29, Is Immediate 28, Opcode 27-24, Destination 23-20, A 19-16, B 11-8 and the value 15-0."),
    (&["symphony_cmp"], "Bit 0 must say that A equals B, bit 1 that it is less unsigned, and bit 2 that it is less signed."),
    (&["symphony_alu"], "Opcodes 0 to 10 must give nand, or, and, nor, add, sub, xor, lsl, lsr, asr and cmp of A and B."),
    (&["multiply"], "The result must be A times B, cut to its width."),
    (&["byte_divide"], "The result must be A divided by B, rounded down."),
    (&["byte_mod"], "The result must be what is left of A after dividing by B."),
    (&["symphony_condition_test"], "The result must be on if any flag is set that bits 0-2 of the condition pick; bit 3 inverts that."),
    (&["score"], "The output must be the input plus 1."),
];

#[cfg(test)]
mod tests {
    use crate::task::part::levels::RULES;

    #[test]
    fn each_part_level_has_one_sentence() {
        for rule in RULES {
            let rows = super::PARTS.iter().filter(|(ids, _)| ids.contains(&rule.id));
            assert_eq!(rows.count(), 1, "{}", rule.id);
        }
    }
}
