//! What holds for every file, and what the macros promise.

use symphony_language::BuildOptions;
use symphony_tests::load;

use crate::bench::{Bench, build, library_files};

const DEFINED: &str = "const SCREEN_WIDTH = 96\nconst BOARD_MAX_HEIGHT = 8\n\
                       const KEY_REPEAT_FIRST_MS = 200\nconst KEY_REPEAT_NEXT_MS = 50\njmp $\n";

/// The bytes of a program that lists these files in its manifest, and so has them whole.
fn listing<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let files: String = names.into_iter().map(|name| format!(", 'lib:{name}.asm'")).collect();
    std::fs::write(folder.path().join("rom.toml"), format!("sources = ['a.asm'{files}]")).unwrap();
    std::fs::write(folder.path().join("a.asm"), DEFINED).unwrap();
    load(folder.path(), &BuildOptions::default()).unwrap_or_else(|errors| panic!("{errors}")).bytes
}

#[test]
fn each_file_brings_what_it_needs_and_takes_no_room_until_it_is_called() {
    for name in library_files().keys() {
        listing([name.as_str()]);
        assert_eq!(build(&format!("{DEFINED}.use {name}"), &[]).unwrap().bytes.len(), 4, "{name}");
    }
}

#[test]
fn the_macros_leave_in_flags_what_their_headers_say() {
    let cases = [
        ("set a, 70000", 70_000),
        ("copy b, a", 9),
        ("increase a, 3", 12),
        ("decrease a, 10", -1),
        ("clear a", 5),
        ("load_field r2, r1, 4", 5),
        ("lookup_8 r2, a, r1\nlookup_16 r2, a, r1\nlookup_32 r2, a, r1", 5),
        ("multiply r2, r1, 100", 5),
    ];
    for (line, expected) in cases {
        let body = format!("set a, 9\nmov flags, 5\n{line}\nmov r1, flags\nret");
        let source = format!(".use macros\n.ram\na: U32\nb: U32\n.endram\nprobe:\n{body}");
        assert_eq!(Bench::new(&source, &["probe"], &[]).call("probe", &[0])[1], expected, "{line}");
    }
}

#[test]
fn an_indexed_store_writes_one_element_and_keeps_its_registers() {
    let cases: [(_, &[u8]); 3] = [
        (8, &[0, 0x78, 0]),
        (16, &[0, 0, 0x56, 0x78, 0]),
        (32, &[0, 0, 0, 0, 0x12, 0x34, 0x56, 0x78, 0]),
    ];
    for (bits, expected) in cases {
        let source =
            format!(".use macros\n.ram\na: U32[3]\n.endram\nprobe: put_{bits} a, r1, r2\nret");
        let mut bench = Bench::new(&source, &["probe"], &[]);
        assert_eq!(bench.call("probe", &[1, 0x1234_5678])[1..3], [1, 0x1234_5678]);
        let table = bench.game.address("a");
        assert_eq!(bench.game.machine().memory().read(table, expected.len()), expected);
    }
}

#[test]
fn the_routines_keep_the_registers_that_their_headers_do_not_name() {
    const FREE: i32 = 0x8_0000;
    let calls: &[(&str, &[i32])] = &[
        ("frame_wait", &[]),
        ("clock_wait", &[1000]),
        ("millisecond_wait", &[]),
        ("key_translate", &[0x1C1]),
        ("key_press", &[]),
        ("key_event", &[]),
        ("key_poll", &[1]),
        ("key_repeat", &[]),
        ("key_direction", &[4]),
        ("tune_start", &[FREE]),
        ("tune_advance", &[1]),
        ("random_next", &[]),
        ("random_below", &[5]),
        ("decimal_write", &[1234, FREE, 5]),
        ("number_text", &[1234]),
        ("rect_fill", &[FREE, 9, 2, 7]),
        ("digits_draw", &[FREE, 12, 7]),
        ("picture_draw", &[FREE, 0, 8, 2]),
        ("text_begin", &[]),
        ("text_move", &[3, 4]),
        ("text_put", &[65]),
        ("text_repeat", &[65, 2]),
        ("text_number", &[12]),
        ("text_print", &[FREE]),
        ("text_pad", &[40]),
        ("text_new_line", &[]),
        ("text_show", &[]),
        ("board_reset", &[8, 8]),
        ("board_put", &[0x101, 1]),
        ("board_neighbour", &[0, 3]),
        ("board_random_empty", &[]),
        ("snake_place", &[0x202, 3]),
        ("snake_look", &[0, 1]),
        ("snake_extend", &[0, 1]),
        ("snake_shorten", &[]),
    ];
    let source = format!(
        "{DEFINED}.use board, decimal, devices, digits, directions, frame, key_repeat, keys, macros, \
         milliseconds, number_text, picture, random, record, rect, snake, sound, text"
    );
    let mut bench = Bench::new(&source, &Vec::from_iter(calls.iter().map(|it| it.0)), &[]);
    bench.game.machine_mut().memory_mut().write(FREE as u32, &[1, 0, 0, 9]);
    for (routine, arguments) in calls {
        bench.game.tap(symphony_tests::Key::Up);
        bench.call(routine, arguments);
    }
    assert_eq!(bench.game.get("snake_length"), 3);
}
