//! Our own Symphonies.

use std::collections::HashMap;

use proptest::prelude::*;
use symphony_circuit::{Circuit, ComponentKind, CpuParts, Netlist, Op, Point, example};
use symphony_machine::{
    ExtraOps, Instruction, Key, KeyEvent, KeyboardMode, Machine, Operand, Operation,
};

use crate::{Computer, seeded};

/// Whether the ideal CPU and the game's components agree on what the instruction does.
fn is_defined(instruction: Instruction, ideal: &Machine) -> bool {
    use symphony_machine::AluOp::{Asr, Lsl, Lsr};
    let b = match instruction.b() {
        Operand::Register(register) => ideal.register(register),
        Operand::Immediate(value) => value.into(),
    };
    match instruction.operation(&ExtraOps::default()) {
        Operation::Unknown => false,
        Operation::Screen => ideal.register(instruction.a()) < 5,
        Operation::Alu(Lsl | Lsr | Asr) => b < 32,
        _ => instruction.class() < 2 || b % (1 << 24) <= (1 << 24) - 4,
    }
}

fn words() -> impl Strategy<Value = u32> {
    // Small immediates make shifts that are defined, and addresses that meet.
    prop_oneof![any::<u32>(), any::<u32>().prop_map(|word| word & 0xFFFF_001F | 1 << 28)]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(6) })]

    /// Each word is put wherever the program counter has got to.
    #[test]
    fn random_programs_run_as_on_the_ideal_cpu(steps in prop::collection::vec((words(), any::<u32>()), 3000)) {
        for cpu in [example::symphony(), example::gate_symphony()] {
            let mut computer = Computer::new(&cpu);
            let cpu_parts = CpuParts::find(&computer.netlist).unwrap();
            let mut steps = steps.iter();
            let ideal = computer.follow(&[], |ideal, computer| {
                let is_usable = |&&(word, _): &&(u32, u32)| is_defined(Instruction(word), ideal);
                let Some(&(word, random)) = steps.find(is_usable) else { return false };
                let pc = ideal.pc() % (1 << 24);
                let Some(place) = computer.rams[cpu_parts.program].get_mut(pc as usize..pc as usize + 4) else {
                    return false;
                };
                place.copy_from_slice(&word.to_be_bytes());
                ideal.memory_mut().write(pc, &word.to_be_bytes());
                ideal.push_input(random);
                computer.desk.inputs.push_back(random.into());
                if random % 80 == 0 {
                    let key = Key::ALL[random as usize / 80 % Key::ALL.len()];
                    let event = KeyEvent { key, pressed: random >> 31 == 1 };
                    ideal.send_key(event);
                    computer.desk.keys.extend(event.value(KeyboardMode::Localized));
                }
                true
            });
            prop_assert!(computer.rams[cpu_parts.persistent.unwrap()] == ideal.persistent().read(0, 1 << 24));
        }
    }
}

#[test]
fn they_have_no_spare_part_and_rest_on_no_choice() {
    for ((circuit, foundry), least) in
        [(example::symphony(), 100), (example::gate_symphony(), 1300)]
    {
        let netlist = Netlist::new(&circuit, &foundry).unwrap();
        let parts = netlist.parts().iter().zip(netlist.parts_that_matter());
        let acting: Vec<_> = parts.filter(|(part, _)| part.op != Op::Inert).collect();
        for (part, matters) in &acting {
            assert!(matters, "{} is spare", netlist.place(part.origin));
        }
        assert!(acting.len() >= least);
        assert_eq!(acting.iter().any(|(part, _)| part.kind == ComponentKind::ADD), least < 1300);
        assert!(netlist.parts().iter().any(|part| netlist.enclosing(part.origin).count() >= 2));
        assert_eq!((netlist.guesses(), netlist.screens()[0].ram), (&[][..], Some(0)));
    }
}

/// Wires may cross, but share no stretch, and none ends or bends on the middle of another.
fn assert_legible(name: &str, circuit: &Circuit) {
    let mut passing: HashMap<Point, Vec<bool>> = HashMap::new();
    for pair in circuit.wires.iter().flat_map(|wire| wire.points.windows(2)) {
        let step = Point::new((pair[1].x - pair[0].x).signum(), (pair[1].y - pair[0].y).signum());
        assert!((step.x == 0) != (step.y == 0), "{name}: {pair:?}");
        let points = std::iter::successors(Some(pair[0].plus(step)), |at| Some(at.plus(step)));
        for point in points.take_while(|&point| point != pair[1]) {
            let ways = passing.entry(point).or_default();
            assert!(!ways.contains(&(step.x == 0)), "{name}: wires lie on each other at {point}");
            ways.push(step.x == 0);
        }
    }
    let pins = circuit
        .components
        .iter()
        .flat_map(|it| it.kind.pins().map(|pin| it.pin_position(pin.offset)));
    for point in circuit.wires.iter().flat_map(|wire| wire.points.iter().copied()).chain(pins) {
        assert!(!passing.contains_key(&point), "{name}: a wire runs over {point}");
    }
}

#[test]
fn their_drawings_are_legible() {
    for (circuit, foundry) in [example::symphony(), example::gate_symphony()] {
        assert_legible("the CPU", &circuit);
        for (name, custom) in foundry.ids().map(|id| foundry.get(id).unwrap()) {
            assert_legible(name, custom);
            let mut cells = custom.components.iter().map(|component| component.position.cell());
            assert!(
                cells.all(|cell| cell.x.abs() < 16 && cell.y.abs() < 16),
                "{name} is too large"
            );
        }
    }
}
