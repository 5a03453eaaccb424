//! `simulator run --headless`.

use std::io::Cursor;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;

use crate::Folder;

const ECHO_KEYS: &str = "poll:\nkeyboard r1\ncmp r1, 0\nje poll\nout r1\njmp poll";
const COUNT_RUNS: &str =
    "mov r2, 8\npload r1, [r2]\nadd r1, r1, 1\npstore [r2], r1\nout r1\nend: jmp end";
/// An 8x6 screen whose first pixel turns red and, half a second later, blue.
const TWO_COLOURS: &str = "
    screen zr, 2
    mov r1, 1
    screen r1, 0x1000
    mov r1, 2
    screen r1, 1
    mov r1, 0b111_000_00
    store_8 [0x1000], r1
    .repeat 31
        wait
    .endrepeat
    mov r1, 0b000_000_11
    store_8 [0x1000], r1
idle:
    wait
    jmp idle";

#[test]
fn input_goes_to_in_and_out_is_printed() {
    let folder = Folder::with_program("next:\nin r1\nadd r1, r1, r1\nout r1\njmp next");
    folder.write("in.txt", "1\r\n0x10\r\n-1\r\n");
    let outcome = folder.run("run a.asm --headless --input in.txt").success();
    assert_eq!(outcome.values(), [2, 32, u32::MAX - 1]);
    assert!(outcome.stderr.contains("more than its input at a.asm:2"), "{outcome:?}");
    folder.run("run a.asm --headless").failure(&["a.asm:2", "--input"]);
}

#[test]
fn limits_are_exact() {
    let folder = Folder::with_program("next:\nout 7\njmp next");
    let cases = [
        ("--cycles 5", 3),
        ("--cycles 0", 0),
        ("--seconds 0.5 --hz 100", 25),
        ("--seconds 1 --cycles 4", 2),
    ];
    for (limit, count) in cases {
        assert_eq!(
            folder.run(&format!("run a.asm --headless {limit}")).success().values(),
            vec![7; count]
        );
    }
}

#[test]
fn keys_have_the_codes_of_the_keyboards_mode() {
    let folder = Folder::with_program(ECHO_KEYS);
    folder.write("k", "0.01 hold up 0.01\n0.02 hold up 0.1\n0.03 press a\n1 end");
    let run = |options| folder.run(&format!("run a.asm --headless --keys k {options}")).success();
    assert_eq!(run("").values(), [0x101, 1, 0x101, 0x161, 1]);
    assert_eq!(run("--keyboard positional").values(), [0x1C1, 0xC1, 0x1C1, 0x131, 0xC1]);
}

#[test]
fn a_key_file_sets_and_moves_the_clock() {
    let folder = Folder::with_program(".repeat 4\ntime_0 r1\nout r1\n.endrepeat\nend: jmp end");
    folder.write("k", "clock 5000\n@2 leap -0.000003\n@4 hz 1k");
    let outcome = folder.run("run a.asm --headless --keys k").success();
    assert_eq!(outcome.values(), [5000, 4000, 6000, 2_006_000]);
}

#[test]
fn persistent_memory_lasts_only_where_a_file_is_named() {
    let folder = Folder::with_program(COUNT_RUNS);
    let run = |options| folder.run(&format!("run a.asm --headless {options}")).success().values();
    assert_eq!([run(""), run("")], [[1], [1]]);
    assert_eq!([run("--persistent p"), run("--persistent p")], [[1], [2]]);
    assert_eq!(folder.read("p"), [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2]);
}

#[test]
fn a_recording_holds_all_that_the_run_depended_on() {
    let source = "mov r2, 8\npload r1, [r2]\nout r1\nin r1\nout r1\n\
        poll:\nkeyboard r1\ncmp r1, 0\nje poll\nout r1\ntime_0 r1\nout r1\npstore [r2], r1\njmp poll";
    let folder = Folder::with_program(source);
    folder.write("p", [9; 12]);
    folder.write("in", "5");
    folder.write("k", "0.1 tap q\n0.2 leap 9\n0.3 hz 7k\n0.4 reset\n0.5 tap left");
    let options = "--hz 3M --keyboard positional --input in --persistent p --keys k --seconds 1";
    let first = folder.run(&format!("run a.asm --headless {options} --record r")).success();
    assert_eq!(first.values()[..3], [0x0909_0909, 5, 0x121]);
    assert_eq!(first.values().len(), 12);
    let again = folder.run("run a.asm --headless --keys r --record r2").success();
    assert_eq!((again.values(), again.stderr.as_str()), (first.values(), ""));
    assert_eq!(folder.read("r"), folder.read("r2"));

    folder.write("b.asm", "end: jmp end");
    assert!(folder.run("run b.asm --headless --keys r").stderr.contains("another build"));
}

#[test]
fn a_replay_goes_on_past_an_end_that_the_player_reset() {
    let folder = Folder::with_program(COUNT_RUNS);
    folder.write("k", "@6 reset\n@12 end");
    assert_eq!(folder.run("run a.asm --headless --keys k").success().values(), [1, 2]);
}

#[test]
fn a_screenshot_is_the_screen() {
    let folder = Folder::with_program(TWO_COLOURS);
    folder.run("run a.asm --headless --seconds 0.25 --screenshot s.png").success();
    let picture = image::load_from_memory(&folder.read("s.png")).unwrap().into_rgb8();
    assert_eq!(picture.dimensions(), (8, 6));
    assert_eq!((picture[(0, 0)].0, picture[(1, 0)].0), ([255, 0, 0], [0; 3]));
}

#[test]
fn a_gif_has_each_picture_for_as_long_as_it_showed() {
    let folder = Folder::with_program(TWO_COLOURS);
    folder.run("run a.asm --seconds 2 --gif a.gif").success();
    let frames = GifDecoder::new(Cursor::new(folder.read("a.gif"))).unwrap().into_frames();
    let frames: Vec<_> = (frames.map(Result::unwrap))
        .map(|frame| (frame.buffer()[(0, 0)].0, frame.delay().numer_denom_ms().0))
        .collect();
    assert_eq!(frames, [([255, 0, 0, 255], 500), ([0, 0, 255, 255], 1500)]);
}

#[test]
fn a_runaway_program_is_traced_to_its_last_line() {
    let folder = Folder::with_program("call f\nend: jmp end\nf:\nmov r1, 0x8000\npush r1\nret");
    folder.run("run a.asm --headless").failure(&["empty memory at 0x8000", "a.asm:6"]);
    folder.write("b.asm", "out 1\nout 2");
    let outcome = folder.run("run b.asm --headless").failure(&["empty memory", "b.asm:2"]);
    assert_eq!(outcome.values(), [1, 2]);
}

#[test]
fn undefined_behaviour_is_reported_once_with_its_line() {
    let folder =
        Folder::with_program("mov r2, 40\nnext:\n.repeat 3\nlsl r1, r1, r2\n.endrepeat\njmp next");
    let outcome = folder.run("run a.asm --headless --cycles 100").success();
    assert_eq!(outcome.stderr.matches("shift by 40").count(), 1, "{outcome:?}");
    assert!(outcome.stderr.contains("a.asm:4"));
}

#[test]
fn a_smaller_memory_wraps() {
    let folder = Folder::with_program(
        "mov r1, 7\nstore_8 [0x1100], r1\nload_8 r2, [0x100]\nout r2\nend: jmp end",
    );
    assert_eq!(folder.run("run a.asm --headless").success().values(), [0]);
    assert_eq!(folder.run("run a.asm --headless --memory 4K").success().values(), [7]);
}

#[test]
fn older_resolutions_start_at_80_by_60() {
    let folder = Folder::with_program("screen zr, 2\nmov r1, 2\nscreen r1, 2\nend: jmp end");
    for (option, size) in [("", (12, 9)), ("--older-resolutions", (256, 192))] {
        folder.run(&format!("run a.asm --headless --screenshot s.png {option}")).success();
        assert_eq!(
            image::load_from_memory(&folder.read("s.png")).unwrap().into_rgb8().dimensions(),
            size
        );
    }
}

#[test]
fn the_isa_says_where_mul_is() {
    let folder = Folder::with_program("mov r1, 6\nmul r1, r1, 7\nout r1\nend: jmp end");
    let stock = include_str!("../../../asm/isa/symphony.isa");
    let with_op = |name: &str, op: u8| {
        format!(
            "{stock}\n\n{name} %a(register), %b(register), %c:U16(immediate)\n0011{op:04b} aaaabbbb cccccccc cccccccc\n"
        )
    };
    for op in [11, 14] {
        folder.write("spec.isa", with_op("mul", op));
        assert_eq!(folder.run("run a.asm --headless --isa spec.isa").success().values(), [42]);
    }
    folder.write("spec.isa", with_op("rol", 12));
    folder.write("b.asm", "nop\nrol r1, r1, 1");
    folder.run("run b.asm --headless --isa spec.isa").failure(&["`rol`", "b.asm:2"]);
}

#[test]
fn a_trace_has_each_instruction_with_its_result_and_line() {
    let folder = Folder::with_program("add r1, zr, 255\nout r1\nend: jmp end");
    let outcome = folder.run("run a.asm --trace").success();
    let lines: Vec<String> = outcome
        .stdout
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    assert_eq!(lines.len(), 4);
    assert!(
        lines[0].starts_with("0 000000 ")
            && lines[0].ends_with("r1 = 0xff a.asm:1: add r1, zr, 255")
    );
    assert_eq!(
        lines[1..],
        ["1 000004 out r1 a.asm:2: out r1", "255", "2 000008 jmp 8 a.asm:3: end: jmp end"]
    );
}

#[test]
fn a_text_that_the_game_accepts_runs_with_the_games_bytes() {
    let text = "const A = 5\nload_8 r1, [16]\nout r1\nout -A\nend: jmp end\nU8 257\n";
    let folder = Folder::with(&[("game.asm", text), ("ours.asm", &format!("{text}U8 1 + 1"))]);
    let outcome = folder.run("run game.asm --headless").success();
    assert_eq!(outcome.values(), [1, 5]);
    assert_eq!(outcome.stderr.matches("Warning:").count(), 2, "{outcome:#?}");
    folder.run("run ours.asm --headless").failure(&["--quirks"]);
    assert_eq!(folder.run("run ours.asm --headless --quirks").success().values(), [1, 5]);
}

#[test]
fn input_can_come_from_stdin() {
    let folder = Folder::with(&[("a.asm", "top: in r1\nout r1\njmp top"), ("values", "4\r\n0x10")]);
    folder.run("run a.asm --headless").failure(&["no value to read", "`--input -`"]);
    let values = std::fs::File::open(folder.0.path().join("values")).unwrap();
    let output = folder.command("run a.asm --headless --input -").stdin(values).output().unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(0), &b"4\n16\n"[..]));
}

#[test]
fn no_output_replaces_a_source_of_the_folders_project() {
    let source = "out N\njmp $";
    let folder = Folder::with(&[("rom.toml", "sources = ['a.asm']"), ("a.asm", source)]);
    assert_eq!(folder.run("run . --headless -D N").success().values(), [1]);
    for command in ["run --screenshot", "run --record", "run --persistent", "profile --flame"] {
        folder.run(&format!("{command} a.asm -D N")).failure(&["is an input"]);
    }
    assert_eq!(folder.read("a.asm"), source.as_bytes());
}

#[test]
fn the_library_draws_a_number() {
    let manifest = "sources = ['a.asm', 'lib:macros.asm', 'lib:decimal.asm', \
                    'lib:number_text.asm', 'lib:digits.asm']";
    let source = "const SCREEN_WIDTH = 12\n.ram\npage: U8[60]\n.endram
        mov r1, page\nmov r2, 107\nmov r3, 9\ncall digits_draw
        .repeat 60, i\nload_8 r1, [page + i]\nout r1\n.endrepeat\njmp $";
    let folder = Folder::with(&[("rom.toml", manifest), ("a.asm", source)]);
    let rows = [" #  ### ### ", "##  # #   # ", " #  # #   # ", " #  # #  #  ", "### ###  #  "];
    let pixels: Vec<_> = rows.concat().bytes().map(|it| if it == b'#' { 9 } else { 0 }).collect();
    assert_eq!(folder.run("run . --headless").success().values(), pixels);
}
