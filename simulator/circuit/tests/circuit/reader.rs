//! Reading and writing files, sound and damaged.

use proptest::prelude::*;
use proptest::sample::Index;
use symphony_circuit::example::Save;
use symphony_circuit::{
    Circuit, ComponentKind, CpuParts, Foundry, InitialData, Netlist, Point, ReadError, Stop,
};

use crate::{Computer, seeded};

fn pack(version: u8, bytes: &[u8]) -> Vec<u8> {
    [vec![version], snap::raw::Encoder::new().compress_vec(bytes).unwrap()].concat()
}

/// A file with one halt and one wire, from the fields that each version has.
fn file(version: u8) -> Vec<u8> {
    let long = |value: u8| vec![value, 0, 0, 0, 0, 0, 0, 0];
    let (none, one, text) = (|| vec![0, 0], || vec![1, 0], |letter| vec![1, 0, letter]);
    #[rustfmt::skip]
    let fields = [
        (7..=16, [long(9), vec![0; 4 + 16 + 1 + 8], none(), text(b'd')].concat()),
        (7..=11, vec![0; 4]),
        (7..=16, [vec![0; 3], none(), none()].concat()),
        (13..=16, vec![0; 512]),
        (7..=16, [long(1), vec![87, 0, 5, 0, 0xFE, 0xFF, 3], long(77), text(b'a')].concat()),
        (11..=11, text(b'u')),
        (15..=16, text(b'b')),
        (7..=16, [one(), long(6), long(64), vec![0; 2], long(12)].concat()),
        (7..=7, long(0)),
        (12..=16, vec![0]),
        (14..=16, vec![0; 16]),
        (12..=16, vec![1, 3]),
        (8..=16, [one(), long(4), long(0), text(b'l')].concat()),
        (10..=16, long(2)),
        (11..=16, long(32)),
        (9..=16, [one(), text(b'v'), text(b'p')].concat()),
        (7..=16, [long(2), vec![4], text(b'c'), vec![1, 0, 1, 0]].concat()),
        (7..=12, vec![3, 7 << 5 | 2, 0, 0, 0, 0, 0, 0, 0, 0, 0x20, 6, 0, 0, 0]),
        (13..=16, vec![3, 0, 2, 7 << 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0]),
    ];
    let present = fields.into_iter().filter(|(versions, _)| versions.contains(&version));
    pack(version, &present.flat_map(|(_, bytes)| bytes).collect::<Vec<u8>>())
}

#[test]
fn every_version_is_read() {
    for version in 7..=16 {
        let circuit =
            Circuit::from_bytes(&file(version)).unwrap_or_else(|it| panic!("{version}: {it}"));
        assert_eq!((Circuit::id_of(&file(version)), &*circuit.header.description), (Ok(9), "d"));
        let halt = &circuit.components[0];
        assert_eq!(
            (halt.kind, halt.position, halt.rotation),
            (ComponentKind::HALT, Point::new(5, -2), 3)
        );
        assert_eq!((halt.id, halt.setting(0), halt.setting(1), halt.width), (77, 6, 0, Some(12)));
        assert_eq!((&*halt.label, &*halt.text), if version < 15 { ("", "a") } else { ("a", "b") });
        let ram = (halt.memory_size, halt.little_endian, halt.initial_data);
        assert_eq!(
            ram,
            if version < 12 {
                (0, false, InitialData::Zeros)
            } else {
                (64, true, InitialData::File)
            }
        );
        assert_eq!(
            (halt.links.len(), halt.programs.len()),
            ((version >= 8).into(), (version >= 9).into())
        );
        assert_eq!(
            circuit.wires[0].points[..],
            [Point::new(1, 1), Point::new(4, 1), Point::new(6, -1)]
        );
        assert_eq!(circuit.wires[1].ends(), Some([Point::new(0, 0), Point::new(6, 0)]));
    }
}

#[test]
fn other_files_are_refused_with_the_cause() {
    let sound = snap::raw::Decoder::new().decompress_vec(&file(16)[1..]).unwrap();
    let damaged = |how: &str| ReadError::Damaged(how.to_owned());
    let cases = [
        (vec![], damaged("it is empty")),
        (pack(6, &sound), ReadError::OldGame(6)),
        (pack(17, &sound), ReadError::NewerGame(17)),
        (b"# notes".to_vec(), ReadError::NotACircuit),
        (b"[settings]".to_vec(), ReadError::NotACircuit),
        (vec![16, 0xFF, 0xFF, 0xFF, 0xFF, 7], ReadError::TooLarge),
        (file(16)[..40].to_vec(), damaged("it cannot be unpacked")),
        (pack(16, &[&sound[..], &[0; 3]].concat()), damaged("3 bytes follow its last wire")),
    ];
    for (bytes, expected) in cases {
        assert_eq!(Circuit::from_bytes(&bytes), Err(expected));
    }
    for length in 0..sound.len() {
        assert_eq!(
            Circuit::from_bytes(&pack(16, &sound[..length])),
            Err(damaged("it ends too soon"))
        );
    }
}

#[derive(Clone, Debug)]
pub enum Damage {
    Set(Index, u8),
    Nudge(Index, i8),
    Fill(Index, u8),
    Copy(Index, Index, usize),
    Cut(Index),
    Version(u8),
    Packed(Index, u8),
}

pub fn damage() -> impl Strategy<Value = Vec<Damage>> {
    let at = any::<Index>;
    let one = prop_oneof![
        8 => (at(), prop_oneof![any::<u8>(), 0..125u8]).prop_map(|(at, byte)| Damage::Set(at, byte)),
        8 => (at(), -2..=2i8).prop_map(|(at, by)| Damage::Nudge(at, by)),
        2 => (at(), prop_oneof![Just(0), Just(0xFF)]).prop_map(|(at, byte)| Damage::Fill(at, byte)),
        2 => (at(), at(), 1..80usize).prop_map(|(from, to, length)| Damage::Copy(from, to, length)),
        1 => at().prop_map(Damage::Cut),
        1 => (5..19u8).prop_map(Damage::Version),
        1 => (at(), any::<u8>()).prop_map(|(at, byte)| Damage::Packed(at, byte)),
    ];
    prop::collection::vec(one, 1..5)
}

pub fn damaged(file: &[u8], damage: &[Damage]) -> Vec<u8> {
    let mut bytes = snap::raw::Decoder::new().decompress_vec(&file[1..]).unwrap();
    for damage in damage {
        let length = bytes.len();
        match *damage {
            Damage::Set(at, byte) => *at.get_mut(&mut bytes) = byte,
            Damage::Nudge(at, by) => {
                *at.get_mut(&mut bytes) = at.get(&bytes).wrapping_add_signed(by)
            }
            Damage::Fill(at, byte) => {
                bytes.iter_mut().skip(at.index(length)).take(8).for_each(|it| *it = byte)
            }
            Damage::Copy(from, to, count) => {
                let (from, to) = (from.index(length), to.index(length));
                bytes.copy_within(from..from + count.min(length - from.max(to)), to);
            }
            Damage::Cut(at) => bytes.truncate(at.index(length) + 1),
            Damage::Version(_) | Damage::Packed(..) => {}
        }
    }
    let mut file = pack(file[0], &bytes);
    for damage in damage {
        match *damage {
            Damage::Version(version) => file[0] = version,
            Damage::Packed(at, byte) => *at.get_mut(&mut file) = byte,
            _ => {}
        }
    }
    file
}

/// Takes a file as far as it goes. Nothing may panic, and what is read must survive being written.
pub fn try_to_run(file: &[u8], foundry: &Foundry) {
    let Ok(circuit) = Circuit::from_bytes(file) else { return };
    let again = Circuit::from_bytes(&circuit.to_bytes()).unwrap();
    assert_eq!(again.components, circuit.components);
    assert!(again.wires.iter().map(|it| it.ends()).eq(circuit.wires.iter().map(|it| it.ends())));
    let mut computer = match Netlist::new(&circuit, foundry) {
        Ok(netlist) => Computer::of(netlist),
        Err(error) => {
            return assert!(!error.to_string().chars().any(|it| it.is_control() && it != '\n'));
        }
    };
    _ = CpuParts::find(&computer.netlist);
    computer
        .rams
        .iter_mut()
        .for_each(|ram| ram.iter_mut().take(64).zip(&file[1..]).for_each(|(to, &from)| *to = from));
    computer.desk.pins = file.iter().rev().take(8).map(|&byte| byte.into()).collect();
    for _ in 0..4 {
        if let Some(Stop::ShortCircuit(short)) = computer.step() {
            assert!(short.drivers.iter().any(|driver| driver.1 != short.drivers[0].1));
        }
    }
}

#[test]
fn a_damaged_file_is_refused_or_runs() {
    let save = Save::symphony();
    let (_, sound) = symphony_circuit::example::symphony();
    proptest!(seeded(3000), |(damage in damage(), which in 0..2 * save.foundry.len())| {
        let mut foundry = sound.clone();
        match save.foundry.get(which) {
            Some((_, file)) => {
                foundry.add_file("", damaged(file, &damage));
                try_to_run(&save.circuit, &foundry);
            }
            None => try_to_run(&damaged(&save.circuit, &damage), &foundry),
        }
    });
}

/// Components of every kind, crowded so that their pins meet, and wires that may leap anywhere.
#[test]
fn any_heap_of_components_is_refused_or_runs() {
    use symphony_circuit::{Component, Wire};
    let point = || {
        prop_oneof![9 => (-4..4i16, -4..4i16), 1 => any::<(i16, i16)>()]
            .prop_map(|(x, y)| Point::new(x, y))
    };
    let runnable: Vec<ComponentKind> =
        ComponentKind::ALL.iter().copied().filter(|kind| kind.op().is_some()).collect();
    let settings = prop::collection::vec(
        prop_oneof![0..3u64, any::<u64>(), any::<i8>().prop_map(|it| it as u64)],
        0..3,
    );
    let component = (
        prop::sample::select(runnable),
        point(),
        0..4u8,
        prop::option::of(1..=64i64),
        settings,
        r"[\pL\pN ]{0,3}",
    )
        .prop_map(|(kind, position, rotation, width, settings, label)| Component {
            kind,
            position,
            rotation,
            width,
            settings,
            label,
            ..Component::default()
        });
    let wire = prop::collection::vec(point(), 1..4)
        .prop_map(|points| Wire { points: points.into(), ..Wire::default() });
    proptest!(seeded(1000), |(components in prop::collection::vec(component, 0..12), wires in prop::collection::vec(wire, 0..24))| {
        let circuit = Circuit { components, wires, ..Circuit::default() };
        let read = Circuit::from_bytes(&circuit.to_bytes()).unwrap();
        prop_assert_eq!(&read.components, &circuit.components);
        prop_assert!(read.wires.iter().map(Wire::ends).eq(circuit.wires.iter().map(Wire::ends)));
        try_to_run(&circuit.to_bytes(), &Foundry::new());
    });
}
