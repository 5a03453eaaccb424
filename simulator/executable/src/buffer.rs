//! One mapping of executable memory.

use std::sync::OnceLock;

use dynasmrt::mmap::{ExecutableBuffer, MutableBuffer};

use crate::CodeError;

/// Whether the host lets this process make memory executable.
pub fn is_allowed() -> bool {
    static ALLOWED: OnceLock<bool> = OnceLock::new();
    *ALLOWED.get_or_init(|| ExecutableBuffer::new(1).is_ok())
}

/// Code at a fixed address, to which more can be added. Each addition changes the protection of all
/// the buffer's pages twice.
pub struct CodeBuffer {
    /// `None` once the host has refused.
    memory: Option<ExecutableBuffer>,
    capacity: usize,
    used: usize,
}

impl CodeBuffer {
    /// With room for `capacity` bytes. If the host refuses, [`append`](Self::append) says so.
    pub fn new(capacity: usize) -> Self {
        let memory = MutableBuffer::new(capacity).and_then(MutableBuffer::make_exec).ok();
        CodeBuffer { memory, capacity, used: 0 }
    }

    /// The offset at which the next code will lie.
    pub fn used(&self) -> usize {
        self.used
    }

    /// Adds code, and gives its offset.
    pub fn append(&mut self, code: &[u8]) -> Result<usize, CodeError> {
        let (start, end) = (self.used, self.used + code.len());
        if end > self.capacity {
            return Err(CodeError::Full);
        }
        let writable = self.memory.take().and_then(|memory| memory.make_mut().ok());
        self.memory = writable.and_then(|mut memory| {
            memory.set_len(end);
            memory[start..].copy_from_slice(code);
            memory.make_exec().ok()
        });
        self.used = end;
        self.memory.as_ref().map(|_| start).ok_or(CodeError::Forbidden)
    }

    /// Gives up the code from `offset` on, so that other code can take its place.
    pub fn truncate(&mut self, offset: usize) {
        self.used = self.used.min(offset);
    }

    /// Where the code at `offset` is.
    pub fn address(&self, offset: usize) -> *const u8 {
        let memory = self.memory.as_ref().expect("an engine that was refused is not used again");
        memory[offset..].as_ptr()
    }
}
