//! All that a run is lent, and the slow and general way to do each thing to it.

use super::node::{Access, Cell, DeviceRead, DeviceWrite, KEY_WAITING};
use crate::{Devices, KeyboardMode, Netlist, State, Store};

pub(super) struct Context<'a, 'ram> {
    pub netlist: &'a Netlist,
    pub state: &'a mut State,
    pub rams: &'a mut [&'ram mut [u8]],
    pub devices: &'a mut dyn Devices,
    pub log: Option<&'a mut Vec<Store>>,
}

impl Context<'_, '_> {
    #[inline]
    pub fn read(&self, cell: Cell) -> u64 {
        match cell {
            Cell::Word(word) => self.state.words[word as usize],
            Cell::Bytes(access, address) => {
                read(&self.rams[access.ram as usize][address as usize..], access)
            }
        }
    }

    #[inline(never)]
    pub fn load(&self, access: Access, address: u64) -> u64 {
        let ram = access.ram as usize;
        self.netlist.rams[ram].load(self.rams[ram], address, access.width())
    }

    #[inline(never)]
    pub fn store(&mut self, ram: u32, part: u32, address: u64, value: u64) {
        let (ram, part) = (ram as usize, part as usize);
        let bytes = &mut *self.rams[ram];
        let store = Store::new(self.netlist, (part, ram), (address, value), |reach| {
            let old = bytes[reach].iter().rev();
            old.fold(0, |high, &byte| high << 8 | u64::from(byte)).to_le_bytes()
        });
        match (&mut bytes[store.address..], store.new_bytes()) {
            // The usual length, which is worth saving a call for.
            (place, new @ [_, _, _, _]) => place[..4].copy_from_slice(new),
            (place, new) => place[..new.len()].copy_from_slice(new),
        }
        if let Some(log) = &mut self.log {
            log.push(store);
        }
    }

    #[inline(never)]
    pub fn device_read(&self, device_read: DeviceRead, tick: u64) -> u64 {
        match device_read {
            DeviceRead::Time => self.devices.time(tick),
            DeviceRead::Key { positional } => {
                let mode =
                    if positional { KeyboardMode::Positional } else { KeyboardMode::Localized };
                self.devices.key(tick, mode).map_or(0, |event| 1 << KEY_WAITING | u64::from(event))
            }
            DeviceRead::HasInput => self.devices.input(tick).is_some().into(),
            DeviceRead::Input => self.devices.input(tick).unwrap_or(0),
            DeviceRead::LevelInput(index) => self.devices.level_input(tick, index as usize),
        }
    }

    #[inline(never)]
    pub fn device_write(&mut self, device_write: DeviceWrite, tick: u64, a: u64, b: u64) {
        match device_write {
            DeviceWrite::TakeKey => self.devices.take_key(tick),
            DeviceWrite::TakeInput => self.devices.take_input(tick),
            DeviceWrite::Output => self.devices.output(tick, a),
            DeviceWrite::Screen(screen) => {
                self.devices.screen(tick, screen as usize, a.min(7) as u8, b)
            }
        }
    }
}

/// The number that the first bytes make.
#[inline]
fn read(bytes: &[u8], access: Access) -> u64 {
    let bytes = bytes[..access.bytes.into()].iter();
    let append = |high: u64, &byte: &u8| high << 8 | u64::from(byte);
    if access.little_endian { bytes.rev().fold(0, append) } else { bytes.fold(0, append) }
}
