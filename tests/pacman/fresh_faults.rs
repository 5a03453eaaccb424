//! The variant `level` on faults that are not in the catalogue, drawn at random for a CPU of this
//! file's own: any wire or two of one bus, wrong only for one instruction form or one register.

use std::sync::{Arc, Mutex};

use symphony_judge::level::{Check, Stage};
use symphony_machine::{
    AluOp, Board, Config, Core, Cpu, Instruction, Machine, Operand, Operation, Overwrite, Stop,
    Width,
};

use crate::rom::{self, Random};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Bus {
    A,
    B,
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Only {
    /// An instruction's first byte.
    Form(u8),
    Register(usize),
}

#[derive(Clone, Copy, Debug)]
enum Damage {
    Low,
    High,
    Crossed,
    BridgedHigh,
    BridgedLow,
}

#[derive(Clone, Copy, Debug)]
struct Fault {
    bus: Bus,
    only: Only,
    damage: Damage,
    wires: u32,
}

impl Fault {
    fn apply(self, value: u32) -> u32 {
        let (wires, is_mixed) = (self.wires, (value & self.wires).count_ones() == 1);
        match self.damage {
            Damage::Low => value & !wires,
            Damage::High => value | wires,
            _ if !is_mixed => value,
            Damage::Crossed => value ^ wires,
            Damage::BridgedHigh => value | wires,
            Damage::BridgedLow => value & !wires,
        }
    }

    fn draw(random: &mut Random, forms: &[u8]) -> Option<Fault> {
        use Damage::*;
        let bus = [Bus::A, Bus::B, Bus::Result][random.below(3)];
        let damage = [Low, High, Crossed, BridgedHigh, BridgedLow][random.below(5)];
        let (only, usable) = match random.below(4) {
            0 => (Only::Register(1 + random.below(15)), u32::MAX),
            _ => {
                let form = forms[random.below(forms.len())];
                (Only::Form(form), usable_wires(Instruction(u32::from(form) << 24), bus))
            }
        };
        let count = if matches!(damage, Low | High) { 1 } else { 2 };
        let usable: Vec<u32> = (0..32).map(|bit| 1 << bit).filter(|it| it & usable != 0).collect();
        let mut wire = || usable.get(random.below(usable.len().max(1))).copied();
        let wires = if count == 1 { wire()? } else { wire()? | wire()? };
        (wires.count_ones() == count).then_some(Fault { bus, only, damage, wires })
    }
}

/// The wires of a bus on which a form can be given both levels in the window, and depends on them.
/// The clock is not the program's to set, and which flags a jump tests is in the catalogue.
fn usable_wires(form: Instruction, bus: Bus) -> u32 {
    use Operation::*;
    let bits = |count: u32| u32::MAX >> (32 - count);
    let operand = if matches!(form.b(), Operand::Immediate(_)) { bits(16) } else { bits(32) };
    match (bus, form.operation(&Default::default())) {
        (Bus::A | Bus::Result, Alu(AluOp::And | AluOp::Nand)) => operand,
        // Beside an immediate, A's upper bits count only all together.
        (Bus::A, Alu(AluOp::Cmp)) => operand,
        (Bus::A, Alu(_) | PersistentStore) => bits(32),
        (Bus::A, Store(width)) | (Bus::Result, Load(width)) => bits(8 * width.bytes()),
        (Bus::A, Screen) | (Bus::Result, Alu(AluOp::Cmp)) => bits(3),
        (Bus::B, Alu(AluOp::Lsl | AluOp::Lsr | AluOp::Asr)) => bits(5),
        (Bus::B, Alu(_) | Out | Screen) => operand,
        (Bus::B, Jump(_) | Load(_) | Store(_)) => operand & bits(24),
        (Bus::B, PersistentLoad | PersistentStore) => bits(10),
        (Bus::Result, Alu(_) | In | PersistentLoad) => bits(32),
        (Bus::Result, Keyboard) => 0x103,
        (Bus::Result, Counter) => bits(24),
        _ => 0,
    }
}

#[derive(Clone, Default)]
struct Faulty(Arc<Mutex<Option<Fault>>>);

impl Cpu for Faulty {
    fn reset(&mut self, _: &mut Board, _: &mut Core) {}

    fn run(&mut self, board: &mut Board, core: &mut Core, limit: u64) -> Stop {
        let mut stop = Stop::Limit;
        while stop == Stop::Limit && board.cycles() < limit {
            stop = self.step(board, core, &mut Vec::new());
        }
        stop
    }

    fn step(&mut self, board: &mut Board, core: &mut Core, _: &mut Vec<Overwrite>) -> Stop {
        let (fault, pc) = (*self.0.lock().unwrap(), core.pc);
        let word = Instruction(core.memory.load(pc, Width::Word));
        let through = |bus, register: Option<usize>, value| {
            let is_met = |only| {
                only == Only::Form((word.0 >> 24) as u8)
                    || Some(only) == register.map(Only::Register)
            };
            fault.filter(|it| it.bus == bus && is_met(it.only)).map_or(value, |it| it.apply(value))
        };
        let a = through(Bus::A, Some(word.a().index()), core.registers[word.a().index()]);
        let b = match word.b() {
            Operand::Register(it) => through(Bus::B, Some(it.index()), core.registers[it.index()]),
            Operand::Immediate(value) => through(Bus::B, None, value.into()),
        };
        let (operation, time) =
            (word.operation(&Default::default()), board.time_at(board.cycles()));
        core.pc = pc.wrapping_add(4);
        match operation {
            Operation::Screen => drop(board.set_screen(0, a, b)),
            Operation::Time0 => core.latch = (time >> 32) as u32,
            Operation::Jump(condition) if condition.holds(a) => core.pc = b,
            Operation::Store(width) => core.memory.store(b, width, a),
            Operation::PersistentStore => core.persistent.store(b, a),
            _ => {}
        }
        let result = match operation {
            Operation::In => board.take_input(board.cycles()),
            Operation::Keyboard => Some(board.take_key().unwrap_or(0).into()),
            Operation::Time0 => Some(time as u32),
            Operation::Time1 => Some(core.latch),
            Operation::Counter => Some(pc),
            Operation::Alu(op) => Some(op.apply(a, b)),
            Operation::Load(width) => Some(core.memory.load(b, width)),
            Operation::PersistentLoad => Some(core.persistent.load(b)),
            _ => None,
        };
        if let (Some(result), d @ 1..) = (result, word.d().index()) {
            core.registers[d] = through(Bus::Result, Some(d), result);
        }
        board.advance(1);
        if operation == Operation::Out { Stop::Output(b) } else { Stop::Limit }
    }

    fn duplicate(&self) -> Box<dyn Cpu> {
        Box::new(self.clone())
    }
}

/// `SYMPHONY_SEEDS` draws other batches.
#[test]
fn it_catches_faults_that_it_was_not_made_for() {
    const BATCH: usize = 1000;
    let isa = include_str!("../../asm/isa/symphony-io-level.isa");
    let forms: Vec<u8> =
        isa.lines().filter_map(|it| u8::from_str_radix(it.get(..8)?, 2).ok()).collect();
    let (program, cpu) = (rom::program(Some("level")), Faulty::default());
    let machine =
        Machine::with_cpu(&program.bytes, Config::default(), 1 << 24, Box::new(cpu.clone()));
    let mut check = Check::new(Stage::DEVICES, &program, machine.unwrap(), 0).unwrap();
    assert_eq!(check.run(), Ok(()));
    for seed in std::env::var("SYMPHONY_SEEDS").unwrap_or("1".into()).split(',') {
        let mut random = Random(seed.parse().unwrap());
        let faults = std::iter::repeat_with(|| Fault::draw(&mut random, &forms)).flatten();
        let wins = |fault: &Fault| {
            *cpu.0.lock().unwrap() = Some(*fault);
            check.restart();
            check.run().is_ok()
        };
        let missed: Vec<_> = faults.take(BATCH).filter(wins).collect();
        println!("seed {seed}: {} of {BATCH} caught; missed {missed:x?}", BATCH - missed.len());
        assert!(missed.is_empty(), "{missed:x?}");
    }
}
