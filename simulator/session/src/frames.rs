//! Finds a program's frames, their cost and their flicker, from its clock reads and stores.
//!
//! A frame is the stretch between two clock reads, unless it is short and leaves the screen alone.
//! For a program that has not used the screen, any store but a push counts as drawing.

use symphony_machine::{Machine, Register, Screen, Store};

/// Clock reads fewer cycles apart than this, with no change on the screen, are a waiting loop.
const WAITING_CYCLES: u64 = 100;

/// The work between two clock reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The machine's cycle count at the first read.
    pub start: u64,
    /// The cycles from that read to the next.
    pub cycles: u64,
    /// The first visible byte that changed twice, if any did.
    pub flicker: Option<Flicker>,
}

impl Frame {
    /// What the budget has to cover: the cycles after the first `exempt` since power-on.
    pub fn cycles_after(&self, exempt: u64) -> u64 {
        (self.start + self.cycles).saturating_sub(self.start.max(exempt))
    }
}

/// A visible byte's second change within a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flicker {
    /// The address of the store or the page flip that made it.
    pub instruction: u32,
    /// The column of the pixel or character.
    pub x: u32,
    /// Its row.
    pub y: u32,
}

/// Measures frames. An [`Observer`](symphony_machine::Observer) passes its calls on to the
/// methods of the same names.
#[derive(Clone, Debug, Default)]
pub struct FrameMeter {
    /// The cycle of the last clock read.
    start: Option<u64>,
    /// Nothing is visible until the program first uses the screen.
    screen: Option<Screen>,
    first_visible: u32,
    /// How many bytes are visible.
    visible: usize,
    is_blind_to_flicker: bool,
    /// For each visible byte, the `stamp` at its last change.
    stamps: Vec<u32>,
    /// Moves on after each frame, so that `stamps` never needs clearing.
    stamp: u32,
    has_drawn: bool,
    /// The mode or size changed in this frame, so its settings are not page flips.
    is_setting_up: bool,
    flicker: Option<Flicker>,
}

impl FrameMeter {
    /// A meter that does not look for flicker, and so is quick to clone.
    pub(crate) fn blind_to_flicker() -> FrameMeter {
        FrameMeter { is_blind_to_flicker: true, ..FrameMeter::default() }
    }

    /// The frame that a clock read now would end, unless the program is only waiting.
    #[inline]
    pub(crate) fn ending_frame(&self, machine: &Machine) -> Option<Frame> {
        self.open_frame(machine).filter(|frame| self.has_drawn || frame.cycles >= WAITING_CYCLES)
    }

    /// The frame so far, or `None` before the first clock read.
    #[inline]
    pub fn open_frame(&self, machine: &Machine) -> Option<Frame> {
        let start = self.start?;
        Some(Frame { start, cycles: machine.cycles() - start, flicker: self.flicker })
    }

    /// Returns the frame that this read ends, unless the program was only waiting.
    #[inline]
    pub fn clock_read(&mut self, machine: &Machine) -> Option<Frame> {
        let frame = self.ending_frame(machine);
        self.start = Some(machine.cycles());
        if self.has_drawn {
            self.stamp = self.stamp.wrapping_add(1);
            (self.has_drawn, self.is_setting_up, self.flicker) = (false, false, None);
        }
        frame
    }

    /// Notes a store that is about to happen.
    #[inline]
    pub fn store(&mut self, machine: &Machine, store: Store) {
        let memory = machine.memory();
        let offset = |address: u32| memory.wrap(address.wrapping_sub(self.first_visible)) as usize;
        let last = store.address + store.width.bytes() - 1;
        if offset(store.address).min(offset(last)) < self.visible {
            self.store_on_screen(machine, store);
        } else if self.screen.is_none() && self.start.is_some() {
            self.has_drawn |= store.address != memory.wrap(machine.register(Register::SP));
        }
    }

    fn store_on_screen(&mut self, machine: &Machine, store: Store) {
        let memory = machine.memory();
        for (address, byte) in store.bytes(machine) {
            if memory.bytes()[address as usize] != byte {
                self.change(machine, memory.wrap(address.wrapping_sub(self.first_visible)));
            }
        }
    }

    /// Notes a new screen setting.
    pub fn screen_set(&mut self, machine: &Machine) {
        let new = *machine.screen();
        let shape = |screen: Screen| (screen.mode(), screen.size());
        let old = self.screen.replace(new);
        if old.map(shape) != Some(shape(new)) {
            self.is_setting_up = true;
            // Stores are seen only in main memory.
            self.visible = if new.link() == Some(0) { new.byte_count() as usize } else { 0 };
            if !self.is_blind_to_flicker {
                self.stamps.resize(self.visible, self.stamp.wrapping_sub(1));
            }
        }
        if self.is_setting_up {
            self.stamp = self.stamp.wrapping_add(1);
            self.has_drawn = true;
        } else if self.first_visible != new.start() && self.flicker.is_none() {
            self.flip(machine, self.first_visible, new.start());
        }
        self.first_visible = new.start();
    }

    /// A flip changes each byte in which the pages differ.
    fn flip(&mut self, machine: &Machine, from: u32, to: u32) {
        const BLOCK: usize = 128;
        let [old, new] = [from, to].map(|start| machine.memory().read(start, self.visible));
        let blocks = old.chunks(BLOCK).zip(new.chunks(BLOCK)).enumerate();
        for (block, (old, new)) in blocks.filter(|(_, (old, new))| old != new) {
            for index in (0..old.len()).filter(|&index| old[index] != new[index]) {
                self.change(machine, (block * BLOCK + index) as u32);
            }
        }
    }

    fn change(&mut self, machine: &Machine, offset: u32) {
        const UNUSED_BYTE: u32 = 3;
        let screen = machine.screen();
        let cell_bytes = screen.mode().cell_bytes();
        if offset as usize >= self.visible || offset & (cell_bytes - 1) == UNUSED_BYTE {
            return;
        }
        self.has_drawn = true;
        let Some(stamp) = self.stamps.get_mut(offset as usize) else { return };
        if std::mem::replace(stamp, self.stamp) == self.stamp && self.flicker.is_none() {
            let (cell, (columns, _)) = (offset / cell_bytes, screen.size());
            let instruction = machine.memory().wrap(machine.pc());
            self.flicker = Some(Flicker { instruction, x: cell % columns, y: cell / columns });
        }
    }
}
