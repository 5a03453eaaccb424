//! A memory of bits does what a RAM does.

use symphony_circuit::bits::{Bit, Logic, Memory, constant};
use symphony_circuit::{InitialData, Ram};

#[test]
fn a_memory_reads_and_writes_as_a_ram_does_at_any_addresses() {
    for (seed, size) in (0..).zip([8, 11, 16, 17].repeat(10)) {
        let (initial_data, programs, ports) = (InitialData::Zeros, Vec::new(), Vec::new());
        let ram = Ram { part: 0, size, little_endian: true, initial_data, programs, ports };
        let (mut logic, mut memory) = (Logic::with_seed(seed), Memory::new(&ram));
        let accesses = [4, 1, 8, 2, 3].map(|count| {
            let (enable, address, stored) =
                (logic.input(), logic.inputs(6), logic.inputs(8 * count));
            let loaded = memory.read(&mut logic, &address, count);
            memory.write(enable, &address, stored.clone());
            (enable, address, stored, loaded)
        });
        memory.undo_writes();
        let first =
            Vec::from_iter((0..size).map(|it| memory.read(&mut logic, &constant(it as u64), 1)));
        for case in 0..64 {
            let value = |word: &[Bit]| {
                word.iter().rev().fold(0, |high, &bit| high << 1 | logic.sample(bit) >> case & 1)
            };
            let mut bytes = Vec::from_iter(first.iter().map(|it| value(it) as u8));
            for (enable, address, stored, loaded) in &accesses {
                let width = stored.len() as u8;
                assert_eq!(value(loaded), ram.load(&bytes, value(address), width), "seed {seed}");
                if value(&[*enable]) == 1 {
                    ram.store(&mut bytes, value(address), width, value(stored));
                }
            }
        }
    }
}
