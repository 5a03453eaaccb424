//! The screen, the keyboard and the machine's own limits, against the figures in the reference.

use std::ops::ControlFlow;

use symphony_machine::{
    Config, Instruction, Key, KeyboardMode, Machine, MemorySize, Observer, Persistent, Picture,
    Resolutions, Stop, Store, Undefined, Width,
};

const SCREEN: u32 = 0x1000;
const WHITE: [u8; 3] = [255; 3];

fn machine(words: &[u32], config: Config) -> Machine {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_be_bytes()).collect();
    Machine::new(&bytes, config).unwrap()
}

/// A machine that has made these settings, and the stop that it then gave.
fn with_settings(settings: &[(u32, u32)], config: Config) -> (Machine, Stop) {
    let set = |&(number, value): &(u32, u32)| {
        // r1 = number; r2 = value; screen r1, r2
        let (high, low) = (value >> 16, value & 0xFFFF);
        [0x3110_0000 | number, 0x3120_0000 | high, 0x3722_0010, 0x3122_0000 | low, 0x0401_0200]
    };
    let words: Vec<u32> = settings.iter().flat_map(set).collect();
    let mut machine = machine(&words, config);
    let stop = machine.run(words.len() as u64);
    (machine, stop)
}

fn showing(settings: &[(u32, u32)], bytes: &[u8]) -> Machine {
    let (mut machine, _) = with_settings(&[&[(1, SCREEN)], settings].concat(), Config::default());
    machine.memory_mut().write(SCREEN, bytes);
    machine
}

fn glyph(picture: &Picture, cell: u32) -> Vec<[bool; 8]> {
    let (left, top) = (cell % 96 * 8, cell / 96 * 16);
    let row = |y| std::array::from_fn(|x| picture.pixel(left + x as u32, top + y) != [0; 3]);
    (0..16).map(row).collect()
}

#[test]
fn resolutions_are_numbered_in_both_ways() {
    use Resolutions::{Current, Older};
    let cases = [
        (Current, 0, (4, 3)),
        (Current, 19, (80, 60)),
        (Current, 63, (256, 192)),
        (Current, 255, (1024, 768)),
        (Older, 0, (80, 60)),
        (Older, 2, (256, 192)),
        (Older, 6, (920, 720)),
        (Older, 7, (1024, 768)),
    ];
    for (resolutions, number, size) in cases {
        let config = Config { resolutions, ..Config::default() };
        let (machine, stop) = with_settings(&[(0, 2), (2, number)], config);
        let picture = machine.picture();
        assert_eq!((stop, (picture.width, picture.height)), (Stop::Limit, size));
    }
}

#[test]
fn pixels_are_widened_to_rgb() {
    let picture = showing(&[(0, 2), (2, 0)], &[0xE0, 0x1C, 0x03, 0xFF, 0x4E]).picture();
    let expected = [[255, 0, 0], [0, 255, 0], [0, 0, 255], WHITE, [73, 109, 170]];
    assert_eq!(picture.pixels[..5], expected);
    let picture = showing(&[(0, 3), (2, 0)], &[1, 2, 3, 4, 5, 6, 7, 8]).picture();
    assert_eq!(picture.pixels[..2], [[1, 2, 3], [5, 6, 7]]);
}

#[test]
fn the_screen_wraps_with_memory() {
    let config = Config { memory: MemorySize::new(256).unwrap(), ..Config::default() };
    let (mut machine, _) = with_settings(&[(0, 2), (1, 0x1FF), (2, 19)], config);
    machine.memory_mut().write(0xFF, &[0xFF, 0xE0]);
    let pixels = machine.picture().pixels;
    assert_eq!([pixels[0], pixels[1], pixels[256]], [WHITE, [255, 0, 0], WHITE]);
}

#[test]
fn text_has_its_colours_in_both_modes() {
    const FULL_BLOCK: u8 = 219;
    let machine = showing(&[(0, 0), (2, 0x11_2233), (3, 0x44_5566)], &[FULL_BLOCK, b' ', b'A', 1]);
    let picture = machine.picture();
    assert_eq!((picture.width, picture.height), (96 * 8, 40 * 16));
    assert_eq!(
        [picture.pixel(0, 0), picture.pixel(8, 0)],
        [[0x11, 0x22, 0x33], [0x44, 0x55, 0x66]]
    );
    assert!(machine.screen().text(machine.memory()).unwrap().starts_with("█ A☺\n"));

    let picture = showing(&[(0, 1)], &[FULL_BLOCK, 0xE0, 0x03, 0, b' ', 0xE0, 0x1C, 0]).picture();
    assert_eq!([picture.pixel(0, 0), picture.pixel(8, 0)], [[255, 0, 0], [0, 255, 0]]);
}

#[test]
fn every_character_has_a_glyph_of_its_own() {
    let codes: Vec<u8> = (0..=255).collect();
    let picture = showing(&[], &codes).picture();
    let glyphs: Vec<_> = (0..256).map(|code| glyph(&picture, code)).collect();
    for (code, glyph) in glyphs.iter().enumerate() {
        let first = glyphs.iter().position(|other| other == glyph).unwrap();
        assert_eq!(first, if [32, 255].contains(&code) { 0 } else { code });
    }
}

#[test]
fn box_drawing_joins_up() {
    let codes: Vec<u8> = (0..=255).collect();
    let machine = showing(&[], &codes);
    let (picture, cells) = (machine.picture(), machine.screen().cells(machine.memory()).unwrap());
    let of = |character| {
        glyph(&picture, cells.iter().position(|cell| cell.character() == character).unwrap() as u32)
    };
    let frames = [
        "┌─┬┐ │x││ ├─┼┤ └─┴┘",
        "╔═╦╗ ║x║║ ╠═╬╣ ╚═╩╝",
        "╒═╤╕ │x││ ╞═╪╡ ╘═╧╛",
        "╓─╥╖ ║x║║ ╟─╫╢ ╙─╨╜",
    ];
    for frame in frames {
        let rows: Vec<Vec<char>> = frame.split(' ').map(|row| row.chars().collect()).collect();
        for (x, y) in (0..3).flat_map(|x| (0..4).map(move |y| (x, y))) {
            let column =
                |character, x: usize| of(character).iter().map(|row| row[x]).collect::<Vec<_>>();
            let (left, right) = (rows[y][x], rows[y][x + 1]);
            if left != 'x' && right != 'x' {
                assert_eq!(column(left, 7), column(right, 0), "{left}{right}");
                assert_eq!(column(left, 7).contains(&true), y != 1, "{left}{right}");
            }
            let (above, below) = (rows[x][y], rows[x + 1][y]);
            if above != 'x' && below != 'x' {
                assert_eq!(of(above)[15], of(below)[0], "{above} above {below}");
                assert_eq!(of(above)[15].contains(&true), y != 1, "{above} above {below}");
            }
        }
    }
}

#[test]
fn what_the_game_leaves_open_is_named() {
    let cases: [(&[(u32, u32)], _); 3] = [
        (&[(8, 0)], Undefined::ScreenSetting(8)),
        (&[(0, 4)], Undefined::ScreenMode(4)),
        (&[(0, 2), (2, 256)], Undefined::Resolution(256)),
    ];
    for (settings, what) in cases {
        let address = settings.len() as u32 * 20 - 4;
        assert_eq!(with_settings(settings, Config::default()).1, Stop::Undefined { address, what });
    }
}

#[test]
fn the_screen_has_eight_settings_and_larger_numbers_mean_the_last() {
    let settings = |given| with_settings(given, Config::default()).0.screen().settings();
    assert_eq!(settings(&[]), [0, 0, 0xFF_FFF0, 0, 0, 0, 0, 0]);
    assert_eq!(settings(&[(5, 1), (6, 2), (200, 3)]), [0, 0, 0xFF_FFF0, 0, 0, 1, 2, 3]);
    assert!(showing(&[], b"#").picture().pixels.contains(&[0xFF, 0xFF, 0xF0]));
}

#[test]
fn an_unknown_op_is_named_and_not_executed() {
    let mut machine = machine(&[0x2B12_0300], Config::default());
    let stop = machine.run(10);
    assert_eq!(stop.to_string(), "the word 0x2b120300 is no instruction of this CPU");
    assert_eq!((machine.pc(), machine.cycles()), (0, 0));
}

/// Reads the keyboard `count` times.
fn key_events(keyboard: KeyboardMode, count: usize, send: impl Fn(&mut Machine)) -> Vec<u32> {
    // keyboard r1; out r1; jmp 0
    let config = Config { keyboard, ..Config::default() };
    let mut machine = machine(&[0x0310_0000, 0x0200_0100, 0x580F_0000], config);
    send(&mut machine);
    let read = |_| match machine.run(u64::MAX) {
        Stop::Output(value) => value,
        stop => panic!("{stop}"),
    };
    (0..count).map(read).collect()
}

#[test]
fn keys_have_their_codes_in_both_modes() {
    let cases = [
        ("Up", 1, 0xC1),
        ("left", 4, 0xD0),
        ("ENTER", 10, 0x3C),
        ("q", 113, 0x21),
        ("l", 108, 0x39),
        ("m", 109, 0x47),
        ("1", 49, 0x11),
        ("0", 48, 0x1A),
        ("right-shift", 20, 0x4B),
    ];
    for (name, localized, positional) in cases {
        let key: Key = name.parse().unwrap();
        for (mode, code) in
            [(KeyboardMode::Localized, localized), (KeyboardMode::Positional, positional)]
        {
            let events = key_events(mode, 3, |machine| {
                machine.press(key);
                machine.release(key);
            });
            assert_eq!(events, [0x100 | code, code, 0], "{name} in {mode:?}");
        }
    }
}

#[test]
fn punctuation_has_codes_in_both_modes() {
    let positional = [0x10, 0x1B, 0x1C, 0x2B, 0x2C, 0x2D, 0x3A, 0x3B, 0x48, 0x49, 0x4A];
    for (character, code) in "`-=[]\\;',./".chars().zip(positional) {
        let key = Key::from_char(character).unwrap();
        let codes = [KeyboardMode::Localized, KeyboardMode::Positional].map(|it| key.code(it));
        assert_eq!(codes, [character as u8, code].map(Some), "{character}");
    }
}

#[test]
fn the_keyboard_holds_512_events() {
    let events = key_events(KeyboardMode::Localized, 513, |machine| {
        (0..600).for_each(|_| machine.press(Key::Up));
    });
    assert_eq!(events[511..], [0x101, 0]);
}

#[test]
fn a_change_of_speed_does_not_make_the_clock_leap() {
    let config = Config { start_time: 0, ..Config::default() };
    let mut machine = machine(&[0, 0x580F_0000], config);
    machine.run(1_000);
    machine.set_hz(10_000);
    machine.run(1_010);
    assert_eq!(machine.time(), 2_000_000);
}

#[test]
fn persistent_memory_survives_as_bytes() {
    let mut memory = Persistent::default();
    memory.store(0x5C00, 0x0102_0300);
    let bytes = memory.to_bytes();
    assert_eq!((bytes.len(), &bytes[0x5BFF..]), (0x5C03, &[0, 1, 2, 3][..]));
    assert_eq!(Persistent::from_bytes(&bytes), memory);
}

#[test]
fn sizes_are_checked() {
    for bytes in [0, 128, 65_535, 1 << 25] {
        assert!(MemorySize::new(bytes).is_err(), "{bytes}");
    }
    let config = Config { memory: MemorySize::new(256).unwrap(), ..Config::default() };
    assert!(Machine::new(&[0; 256], config).is_ok());
    let error = Machine::new(&[0; 257], config).unwrap_err();
    assert_eq!(error.to_string(), "the program has 257 bytes, but memory holds only 256");
}

#[test]
fn an_observer_sees_a_store_before_it_happens_and_can_stop_the_run() {
    struct Watcher(Vec<(u32, Store, u32)>);
    impl Observer for Watcher {
        fn instruction(&mut self, machine: &Machine, _: Instruction) -> ControlFlow<()> {
            if machine.pc() == 8 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
        fn store(&mut self, machine: &Machine, store: Store) {
            self.0.push((machine.pc(), store, machine.memory().load(store.address, store.width)));
        }
    }
    // mov r1, 0x12AB; store_8 [2], r1
    let mut machine = machine(&[0x3110_12AB, 0x7401_0002], Config::default());
    let mut watcher = Watcher(Vec::new());
    assert_eq!((machine.run_observed(10, &mut watcher), machine.cycles()), (Stop::Observer, 2));
    assert_eq!(watcher.0, [(4, Store { address: 2, width: Width::Byte, value: 0xAB }, 0x12)]);
}

#[test]
fn keys_are_also_known_by_their_keycaps() {
    for (name, key) in [("Esc", Key::Escape), ("RETURN", Key::Enter), ("del", Key::Delete)] {
        assert_eq!(name.parse(), Ok(key));
    }
}
