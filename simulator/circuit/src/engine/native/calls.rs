//! What generated code shares with Rust: the frame, and the calls back.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::engine::context::Context;
use crate::engine::node::{Access, DeviceRead, DeviceWrite};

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
    DeviceRead {
        device_read: DeviceRead,
        left: u8,
    },
    DeviceWrite {
        device_write: DeviceWrite,
        left: u8,
    },
    Load(Access),
    Store {
        ram: u32,
        part: u32,
    },
}

/// What a call back needs.
pub(super) struct Caller<'a, 'context, 'ram> {
    pub context: &'a mut Context<'context, 'ram>,
    pub calls: &'a [Call],
    pub limit: u64,
    /// A device's panic, which cannot unwind through generated code.
    pub panic: Option<Box<dyn Any + Send>>,
}

/// A call back's value, and whether the run has to be given up; returned in `rax` and `rdx`.
#[repr(C)]
pub(super) struct CallResult(u64, u64);

pub(super) extern "sysv64" fn call_back<const READS_CLOCK: bool>(
    caller: &mut Caller,
    a: u64,
    call: usize,
    b: u64,
    budget: u64,
) -> CallResult {
    let answer = catch_unwind(AssertUnwindSafe(|| {
        let tick = |left: u8| caller.limit - budget - u64::from(left);
        match caller.calls[call] {
            Call::DeviceRead { left, .. } if READS_CLOCK => {
                return caller.context.devices.time(tick(left));
            }
            _ if READS_CLOCK => unreachable!("this routine is called only for the clock"),
            Call::DeviceRead { device_read, left } => {
                return caller.context.device_read(device_read, tick(left));
            }
            Call::Load(access) => return caller.context.load(access, a),
            Call::DeviceWrite { device_write, left } => {
                caller.context.device_write(device_write, tick(left), a, b)
            }
            Call::Store { ram, part } => caller.context.store(ram, part, a, b),
        }
        0
    }));
    answer.map(|value| CallResult(value, 0)).unwrap_or_else(|panic| {
        caller.panic = Some(panic);
        CallResult(0, 1)
    })
}
