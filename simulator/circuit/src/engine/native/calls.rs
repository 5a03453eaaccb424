//! What generated code shares with Rust: the frame, and the calls back.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::engine::node::{Access, Act, Sense};
use crate::engine::world::World;

/// The words of the frame. The RAMs' addresses follow, and then the values that found no register.
pub(super) mod frame {
    /// The ticks left before the limit.
    pub const BUDGET: usize = 0;
    pub const CALLER: usize = 1;
    pub const TABLE: usize = 2;
    pub const CODE: usize = 3;
    pub const RAMS: usize = 4;
}

/// Something that generated code asks Rust to do, with up to two values.
#[derive(Clone, Copy)]
pub(super) enum Call {
    /// `left` is the ticks from this one's start to the block's end.
    Sense {
        sense: Sense,
        left: u8,
    },
    Act {
        act: Act,
        left: u8,
    },
    Load(Access),
    Store {
        ram: u32,
        part: u32,
    },
}

/// What a call back needs.
pub(super) struct Caller<'a, 'world, 'ram> {
    pub world: &'a mut World<'world, 'ram>,
    pub calls: &'a [Call],
    pub limit: u64,
    /// A device's panic, which cannot unwind through generated code.
    pub panic: Option<Box<dyn Any + Send>>,
}

/// A call back's value, and whether the run has to be given up; returned in `rax` and `rdx`.
#[repr(C)]
pub(super) struct Answer(u64, u64);

pub(super) extern "sysv64" fn call_back<const READS_CLOCK: bool>(
    caller: &mut Caller,
    a: u64,
    call: usize,
    b: u64,
    budget: u64,
) -> Answer {
    let answer = catch_unwind(AssertUnwindSafe(|| {
        let tick = |left: u8| caller.limit - budget - u64::from(left);
        match caller.calls[call] {
            Call::Sense { left, .. } if READS_CLOCK => {
                return caller.world.devices.time(tick(left));
            }
            _ if READS_CLOCK => unreachable!("this routine is called only for the clock"),
            Call::Sense { sense, left } => return caller.world.sense(sense, tick(left)),
            Call::Load(access) => return caller.world.load(access, a),
            Call::Act { act, left } => caller.world.act(act, tick(left), a, b),
            Call::Store { ram, part } => caller.world.store(ram, part, a, b),
        }
        0
    }));
    answer.map(|value| Answer(value, 0)).unwrap_or_else(|panic| {
        caller.panic = Some(panic);
        Answer(0, 1)
    })
}
