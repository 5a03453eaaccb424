//! What is said about known mistakes.

use symphony_circuit::{ComponentKind, Wire};
use symphony_judge::Diagnosis;

use crate::seeded::save::{Save, stock_forms};

#[track_caller]
fn assert_says(diagnosis: &Diagnosis, phrases: &[&str]) {
    let said = diagnosis.to_string();
    phrases.iter().for_each(|it| assert!(said.contains(it), "no `{it}` in:\n{said}"));
}

#[track_caller]
fn assert_mends(save: &Save, id: i64, phrases: &[&str]) -> Diagnosis {
    let diagnosis = save.diagnose().unwrap();
    assert_says(&diagnosis, phrases);
    assert_says(&diagnosis, &["every check passes"]);
    assert_eq!(diagnosis.suspects()[0].place.id, id, "{diagnosis}");
    diagnosis
}

fn narrow_adder(save: &mut Save) -> i64 {
    let adder = save.first("ALU", ComponentKind::ADD);
    adder.width = Some(16);
    adder.id
}

#[test]
fn a_narrow_adder_is_named_with_a_short_program() {
    let mut save = Save::words();
    let id = narrow_adder(&mut save);
    let phrases = ["`add ", "in your component \"ALU\" is 16 bits wide", "it set to 32 bits"];
    let diagnosis = assert_mends(&save, id, &phrases);
    let program = &diagnosis.findings[0].program;
    assert!(program.len() <= 4, "{diagnosis}");
    assert!(program.iter().any(|line| line.is_wrong && line.text.starts_with("add")));
}

#[test]
fn it_is_found_with_no_labels_and_no_register_file() {
    let mut save = Save::words();
    let id = narrow_adder(&mut save);
    save.use_register_components();
    save.forget_labels();
    assert_mends(&save, id, &["`add ", "it should give"]);
}

#[test]
fn settings_of_memories_and_of_the_screen_are_named() {
    type Slip = fn(&mut symphony_circuit::Component);
    let cases: [(&str, Slip, &str); 5] = [
        ("Main Memory", |it| it.little_endian = true, "wrong byte order"),
        ("Main Memory", |it| it.memory_size = 256, "Main memory is too small"),
        ("Main Memory", |it| it.settings = vec![1, 1], "DRAM"),
        ("Persistent Memory", |it| it.little_endian = true, "wrong byte order"),
        ("Register File", |it| it.memory_size = 32, "holds only 32 bytes"),
    ];
    for (label, slip, phrase) in cases {
        let mut save = Save::words();
        slip(save.labelled(label));
        let id = save.labelled(label).id;
        assert_mends(&save, id, &[phrase]);
    }
    let mut save = Save::words();
    save.first("", ComponentKind::SCREEN).links.clear();
    let id = save.first("", ComponentKind::SCREEN).id;
    assert_mends(&save, id, &["is not linked to main memory"]);
}

#[test]
fn an_unwired_input_is_named_with_its_source() {
    let mut save = Save::words();
    let (enable, id) = (save.pins("store_16")[0], save.labelled("store_16").id);
    save.unwire(enable);
    assert_mends(
        &save,
        id,
        &["input \"enable\"", "is not wired", "a wire from the output \"Op 5\""],
    );
}

#[test]
fn a_circular_dependency_is_mended() {
    let mut save = Save::words();
    let (pins, id) = (save.pins("Operand B"), save.labelled("Operand B").id);
    save.unwire(pins[2]);
    save.circuit("").wires.push(Wire::between(pins[3], pins[2]));
    assert_mends(&save, id, &["circular dependency", "\"Immediate\""]);
}

#[test]
fn one_repair_leads_to_the_next_mistake() {
    let mut save = Save::words();
    let adder = narrow_adder(&mut save);
    let shifter = save.first("ALU", ComponentKind::SHIFT_RIGHT_SIGNED);
    shifter.kind = ComponentKind::SHIFT_RIGHT;
    let mut expected = [adder, shifter.id];
    let diagnosis = save.diagnose().unwrap();
    let mut found: Vec<i64> = diagnosis.findings.iter().map(|it| it.suspects[0].place.id).collect();
    found.sort_unstable();
    expected.sort_unstable();
    assert_eq!(found, expected, "{diagnosis}");
    assert_says(&diagnosis, &["but there is more", "as well, every check passes"]);
}

#[test]
fn without_a_repair_nothing_is_promised() {
    let mut save = Save::words();
    let is_pin = |kind| [ComponentKind::INPUT, ComponentKind::OUTPUT].contains(&kind);
    save.circuit("Compare").components.retain(|it| is_pin(it.kind));
    let diagnosis = save.diagnose().unwrap();
    assert_says(&diagnosis, &["`cmp ", "No repair was found", "1. the Output \"Flags\""]);
    assert!(!diagnosis.is_mended && !diagnosis.to_string().contains("every check passes"));
}

#[test]
fn a_missing_device_is_named() {
    let mut save = Save::words();
    save.circuit("").components.retain(|it| it.kind != ComponentKind::KEYBOARD);
    let diagnosis = save.diagnose().unwrap();
    assert_says(&diagnosis, &["has `keyboard`, but the circuit has no Keyboard"]);
    assert_eq!((diagnosis.findings.len(), diagnosis.is_mended), (1, false));
}

#[test]
fn the_isa_can_be_the_culprit() {
    let mut forms = stock_forms();
    forms.iter_mut().find(|it| it.1 == 0x3600_0000).unwrap().1 = 0x3C00_0000;
    let diagnosis = Save::words().diagnose_with(&forms).unwrap();
    let cause = "spec.isa gives `xor` with an immediate op 12, while the circuit does that on op 6";
    assert_says(&diagnosis, &[cause, "00110110 in place of 00111100", "every check passes"]);
    assert!(diagnosis.suspects().is_empty(), "{diagnosis}");
    assert_eq!(
        diagnosis.hints(),
        "Rule: spec.isa and the circuit must agree on each instruction's opcode.\n\
         The mistake is likely to be in spec.isa.\n"
    );
}

#[test]
fn the_report_draws_every_wire_and_keeps_text_as_text() {
    let mut save = Save::words();
    narrow_adder(&mut save);
    let text = "</title></svg><script>&";
    save.first("ALU", ComponentKind::ADD).label = text.to_owned();
    save.circuit("").wires[0].comment = text.to_owned();
    save.circuits.iter_mut().filter_map(|it| it.0.as_mut()).for_each(|name| name.push_str(text));
    let page = save.diagnose().unwrap().html(text);
    assert!(!page.contains("<script>") && page.contains("&lt;script&gt;&amp;"));
    for wire in save.circuits.iter().flat_map(|it| &it.1.wires) {
        let points: Vec<_> = wire.points.iter().map(|it| format!("{} {}", it.x, it.y)).collect();
        assert!(page.contains(&format!("\"M{}\"", points.join("L"))), "{wire:?} is not drawn");
    }
    for part in
        ["class=\"suspect first\"", "class=\"holder\"", "class=\"net path\"", "with the repair"]
    {
        assert!(page.contains(part), "no {part}");
    }
    for link in page.split("href=\"#").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(page.contains(&format!("id=\"{link}\"")), "{link} leads nowhere");
    }
}
