//! What the game's own check of each stage runs.

use symphony_machine::overture::{AluOp, Condition, IMMEDIATES, Instruction, Place};

use super::program::{LAST_STAGE, PROGRAM_STAGE, Program, Spec, Step};
use crate::campaign::Random;

/// The ticks after which a stage with a program is won.
pub fn ticks(stage: u8) -> usize {
    if stage == PROGRAM_STAGE { 255 } else { 256 }
}

/// The run of a stage whose instructions come from a pin.
pub fn given(stage: u8) -> Program {
    let (mut random, mut all) = (Random::new(0), Vec::new());
    let (r0, r1, r2, r3) =
        (Place::Register(0), Place::Register(1), Place::Register(2), Place::Register(3));
    let copy = |to, from| Instruction::Move { to, from };
    let send = |from| copy(Place::Device, from);
    // The game sends the operands out and then reads into r3, rather than the other way round.
    let calculations = |ops: &[AluOp]| -> Vec<_> {
        let each = |&op| [send(r1), send(r2), Instruction::Calculate(op), copy(r3, Place::Device)];
        ops.iter().flat_map(each).collect()
    };
    let mut moves: Vec<_> = Place::all().map(send).collect();
    moves.rotate_right(1);
    for to in Place::all() {
        moves.push(send(to));
        moves.extend(Place::all().map(|from| copy(to, from)));
    }
    match stage {
        1 => all.extend([moves, vec![copy(r0, r0)]]),
        2 => all.extend([calculations(&AluOp::ALL), moves, calculations(&AluOp::ALL)]),
        _ => {
            let numbers = (0..32).map(|_| random.below(IMMEDIATES.into()) as u8);
            all.push(numbers.map(Instruction::Immediate).collect());
            all.extend([calculations(&AluOp::ALL[1..]), moves, vec![Instruction::Immediate(0)]]);
        }
    }
    let step = |instruction| Step { instruction, input: random.below(256) as u8 };
    Program::new(&Spec::stage(stage), all.concat().into_iter().map(step)).expect("it has no jump")
}

/// The run of a level's own program. `None` if it meets a byte that means nothing.
pub fn of_bytes(stage: u8, bytes: &[u8]) -> Option<Program> {
    let (mut random, mut program) = (Random::new(0), Program::default());
    for _ in 0..ticks(stage) {
        let byte = bytes.get(usize::from(program.state().count)).copied().unwrap_or(0);
        let instruction = match Instruction::decode(byte)? {
            Instruction::Jump(_) if stage < LAST_STAGE => Instruction::Jump(Condition::Never),
            instruction => instruction,
        };
        program.push(Step { instruction, input: random.below(256) as u8 }, byte);
    }
    Some(program)
}
