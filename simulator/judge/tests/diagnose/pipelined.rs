//! A pipeline of three stages: right, and with the mistakes that only a pipeline can have.

#[path = "../../../circuit/tests/engines/pipeline.rs"]
mod pipeline;

use symphony_circuit::{ComponentKind, Foundry};
use symphony_judge::{Diagnosis, Suspect, Unjudged};

use crate::seeded::save::{Save, stock_forms};

/// The engines' pipeline with a guard on `zr`. Its results reach the registers so many ticks late.
fn cpu(lateness: usize) -> Save {
    let mut save = Save::new((pipeline::cpu(None), Foundry::new()));
    let mut components = save.circuit("").components.iter_mut();
    components.rfind(|it| it.kind == ComponentKind::STORE_PORT).unwrap().label = "Write".into();
    let port = save.pins("Write");
    let wires: Vec<_> = port.iter().map(|&pin| save.unwire(pin)).collect();
    save.add(&[wires, port].concat(), |b| {
        let (writes, address, value) = (b.input("On", 1), b.input("D", 6), b.input("Value", 32));
        let zero = b.constant(6, 0);
        let is_writable = b.gate(ComponentKind::LESS_UNSIGNED, 6, &[zero, address]);
        let guarded = b.gate(ComponentKind::AND, 1, &[writes, is_writable]);
        for (width, signal) in [(1, guarded), (6, address), (32, value)] {
            let late =
                (0..lateness).fold(signal, |it, _| b.gate(ComponentKind::DELAY, width, &[it]));
            b.output(&format!("Out {width}"), width, late);
        }
    });
    save
}

fn diagnose(save: &Save) -> Result<Diagnosis, Unjudged> {
    let mut forms = stock_forms();
    let has = ["nop", "load_8", "load_32", "store_8", "store_32"];
    forms.retain(|&(name, word, _)| has.contains(&name) || matches!(word >> 29, 1 | 2));
    save.diagnose_with(&forms)
}

#[test]
fn a_right_pipeline_passes() {
    let diagnosis = diagnose(&cpu(0)).unwrap();
    assert!(diagnosis.passes(), "{diagnosis}");
    assert!(diagnosis.to_string().contains("would lose"), "{diagnosis}");
}

#[test]
fn a_missing_flush_is_found_in_either_stage() {
    for stage in 0..2 {
        let mut save = cpu(0);
        let components = save.circuit("").components.iter_mut();
        components.filter(|it| it.kind == ComponentKind::MUX).nth(stage).unwrap().label =
            "Flush".into();
        let select = save.pins("Flush")[0];
        save.unwire(select);
        let diagnosis = diagnose(&save).unwrap();
        assert!(diagnosis.findings[0].rule.contains("must flush"), "{diagnosis}");
        assert!(diagnosis.is_mended, "{diagnosis}");
        assert_eq!(diagnosis.suspects()[0].place.label, "Flush", "{diagnosis}");
    }
}

#[test]
fn a_missing_forward_is_found() {
    let diagnosis = diagnose(&cpu(1)).unwrap();
    assert!(diagnosis.findings[0].rule.contains("must be forwarded"), "{diagnosis}");
    let is_stale = |it: &&Suspect| it.place.kind == ComponentKind::LOAD_PORT;
    assert!(diagnosis.suspects().iter().take(3).any(is_stale), "{diagnosis}");
}
