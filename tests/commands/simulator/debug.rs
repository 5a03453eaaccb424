//! `simulator debug`, driven by files of commands. A call is 5 cycles, a return 3, a push 2.

use crate::{Folder, Outcome};

const PROGRAM: &str = "\
main:
    mov r1, 3
.round:
    earn 10
    call double
    sub r1, r1, 1
    cmp r1, 0
    jne .round
    out r2
.end:
    jmp .end
double:
    load_32 r2, [score]
    add r2, r2, r2
    store_32 [score], r2
    ret
.macro earn points
    load_32 r2, [score]
    add r2, r2, points
    store_32 [score], r2
.endmacro
.record Actor
    x: S16
    y: U16
    name: U8[2]
.endrecord
.ram
    score: U32
    ghosts: Actor[2]
.endram";

fn attempt(source: &str, options: &str, commands: &str) -> Outcome {
    let folder = Folder::with_program(source);
    folder.write("commands", commands.replace(" / ", "\n"));
    folder.run(&format!("debug a.asm -x commands {options}"))
}

/// What commands, separated by ` / `, print.
fn debug(source: &str, commands: &str) -> String {
    attempt(source, "", commands).success().stdout
}

/// The cycle and the line after each move.
fn stops(source: &str, commands: &str) -> Vec<(u64, u32)> {
    let stop = |line: &str| {
        let (cycle, rest) = line.strip_prefix("cycle ")?.split_once(',')?;
        let number = rest.split_once("a.asm:")?.1.split(':').next()?;
        Some((cycle.parse().unwrap(), number.parse().unwrap()))
    };
    debug(source, commands).lines().filter_map(stop).collect()
}

#[test]
fn moves_stop_at_the_right_cycles_and_lines() {
    // A round is 17 cycles, and the first starts at cycle 1.
    let cases: &[(&str, &[(u64, u32)])] = &[
        ("next / next / next", &[(1, 4), (4, 5), (15, 6)]),
        ("step / step / step / step 2 / step", &[(1, 4), (1, 18), (2, 19), (4, 5), (9, 13)]),
        ("step 3 / finish", &[(2, 19), (4, 5)]),
        ("until double / finish", &[(9, 13), (15, 6)]),
        ("until 16 / next", &[(12, 16), (15, 6)]),
        ("stepi 6 / backi 2", &[(6, 5), (4, 5)]),
        ("break double / run / run / back-run", &[(9, 13), (26, 13), (9, 13)]),
        ("break A.ASM:19 if r1 == 1 / run", &[(36, 19)]),
        ("break 3 / run / run", &[(1, 4), (18, 4)]),
        ("break .round if score > 20 / run", &[(35, 4)]),
        ("break double / delete 1 / run", &[(54, 11)]),
        ("watch score / run / run / back-run", &[(4, 5), (12, 16), (4, 5)]),
        ("watch r1 / run / run / run / back-run", &[(1, 4), (16, 7), (33, 7), (16, 7)]),
        ("watch R2 if r2 > 20 / run", &[(20, 20)]),
        ("watch-read score / run / run / back-run", &[(2, 19), (10, 14), (2, 19)]),
        ("wr u8[&score + 3] if r2 == 30 / run", &[(27, 14)]),
        ("watch-read ghosts / run", &[(54, 11)]),
        ("goto 30 / last-write r1 / last-write r1", &[(30, 16), (15, 6), (0, 2)]),
        ("watch score if score >= 60 / run", &[(29, 16)]),
        (
            "next 3 / back / back / back-next / back-next",
            &[(15, 6), (12, 16), (11, 15), (10, 14), (9, 13)],
        ),
        ("next 3 / back-next / back-next / back 9", &[(15, 6), (4, 5), (1, 4), (0, 2)]),
        ("run / last-write score / last-write score", &[(54, 11), (45, 15), (37, 20)]),
        ("stepi 2 / step / stepi", &[(2, 4), (2, 19), (3, 20)]),
        ("goto 30 / goto 10 / restart", &[(30, 16), (10, 14), (0, 2)]),
    ];
    for &(commands, expected) in cases {
        assert_eq!(stops(PROGRAM, commands), expected, "{commands}");
    }
}

#[test]
fn a_session_reads_as_a_story() {
    let commands = "watch score / run / delete all / until 14 / where / run / outputs / lw score";
    let expected = "\
1: watch score
Watchpoint 1: score: 0 -> 10, at a.asm:20, in `earn` called at a.asm:4
cycle 4, main+16, a.asm:5: call double
cycle 10, double+4, a.asm:14: add r2, r2, r2
double, a.asm:14
main, a.asm:5
out: 140
Stopped: the program ended in a jump to itself at a.asm:11
cycle 54, main+52, a.asm:11: jmp .end
cycle 52: 140
This store is about to write score: 70 -> 140
cycle 45, double+8, a.asm:15: store_32 [score], r2
";
    assert_eq!(debug(PROGRAM, commands), expected);
}

#[test]
fn a_watched_read_or_register_says_what_happened_and_where() {
    let commands = "set score = 7 / watch-read score / watch r1 / run / run";
    let expected = "\
1: watch-read score
2: watch r1
Watchpoint 2: r1: 0 -> 3, at a.asm:2
cycle 1, main+4, a.asm:4: earn 10
Watchpoint 1: read 7 from score, at a.asm:18, in `earn` called at a.asm:4
cycle 2, main+8, a.asm:19: add r2, r2, points
";
    for options in ["", "--circuit example"] {
        assert_eq!(attempt(PROGRAM, options, commands).success().stdout, expected);
    }
}

#[test]
fn a_macro_is_shown_as_the_instructions_that_it_became() {
    let source = "
    twice r1
    twice r2
.macro twice value
    bump value, 1
    li value, 0x10000
.endmacro
.macro bump value, amount
    add value, value, amount
.endmacro";
    let expected = "\
a.asm:3: twice r2
  00000c  add r2, r2, 1   a.asm:9: add value, value, amount
  000010  or r2, zr, 1    a.asm:6: li value, 0x10000
  000014  lsl r2, r2, 16
";
    assert_eq!(debug(source, "expand 3"), expected);
    let said = debug(source, "next / step / expand");
    let expected = "\
a.asm:5: bump value, 1
> 00000c  add r2, r2, 1  a.asm:9: add value, value, amount
The line also made 4 bytes at other addresses
";
    assert!(said.ends_with(expected), "{said}");
}

#[test]
fn expressions_read_registers_variables_and_records() {
    let setup = "set ghosts[1].x = -2 / set ghosts[1].name[1] = 'A' / set r3 = -1 / set score = 7";
    let cases = [
        ("1 + 2 * 3 << 1", "14 (0xe)"),
        ("score", "7"),
        ("[&score] == 7 && u8[&score + 3] == 7", "1"),
        ("R3", "4294967295 (0xffffffff, -1)"),
        ("r3 == -1 && signed(r3) < 0", "1"),
        ("ghosts[1].x", "-2"),
        ("ghosts[1]", "{x: -2, y: 0, name: [0, 65]}"),
        ("&ghosts[1].y - &ghosts == Actor.size + Actor.y", "1"),
        ("main.round + pc + cycle", "4"),
    ];
    for (expression, value) in cases {
        let said = debug(PROGRAM, &format!("{setup} / print {expression} ; a comment"));
        assert_eq!(said, format!("{expression} = {value}\n"));
    }
}

#[test]
fn a_variable_has_the_fields_of_its_own_record() {
    let source = "
    nop
.record Point
    x: S16
    y: S16
.endrecord
.record Size
    .if 0
        depth: U32
    .endif
    y: U16
    x: U16
.endrecord
.record Box
    corner: Point
    sizes: Size[2]
.endrecord
.ram
    point: Point
    box: Box
    plain: U32
.endram";
    let setup = "set point = 0xFFFF0002 / set box.sizes[1] = point / set box.corner.y = 5";
    let expected = "\
point = {x: -1, y: 2}
box = {corner: {x: 0, y: 5}, sizes: [{y: 0, x: 0}, {y: 65535, x: 2}]}
plain = 0
box.sizes[1].x = 2
";
    assert_eq!(debug(source, &format!("{setup} / variables / print box.sizes[1].x")), expected);
    attempt(source, "", "print plain.x").failure(&["only a record has fields"]);
}

const NAMED: &str = "\
const TOTAL = r9
main:
    const .count = r1
    mov .count, 5
    swap .count, TOTAL
    call other
.end:
    jmp .end
other:
    const .count = r2
    mov .count, 7
    ret
.macro swap a, b
    const .count = r8
    mov .count, a
    mov a, b
    mov b, .count
.endmacro";

#[test]
fn a_registers_other_name_holds_in_its_scope() {
    let cases = [
        "next / assert .count == 5 && TOTAL == 0 / set .count = 6 / assert r1 == 6",
        "next / step / assert .count == 0 / step 2 / assert .count == 5 && main.count == 0",
        "until other / next / assert .count == 7 && other.count == 7 && TOTAL == 5",
        "break 12 if .count == 7 / run / assert pc == other + 4",
        "break 17 if .count == 5 / run / assert cycle == 3",
        "watch TOTAL / run / assert cycle == 4",
    ];
    for commands in cases {
        attempt(NAMED, "", commands).success();
        attempt(NAMED, "--circuit example", commands).success();
    }
    let said = debug(NAMED, "next / watch .count / registers");
    assert!(said.contains("1: watch .count (r1)\n"), "{said}");
    assert!(said.ends_with("\n.count (r1) = 5\nTOTAL (r9) = 0\n"), "{said}");
    attempt(NAMED, "", "print .cuont").failure(&["did you mean `.count`?"]);
}

#[test]
fn a_name_for_a_register_is_listed_only_in_the_files_that_mention_it() {
    let folder = Folder::with(&[
        ("rom.toml", "name = 'a'\nsources = ['a.asm', 'b.asm']"),
        ("a.asm", "const TOTAL = r9\nconst SHARED = r8\nmov TOTAL, 4"),
        ("b.asm", "mov SHARED, 1"),
        ("commands", "next\nassert TOTAL == 4\nregisters"),
    ]);
    let said = folder.run("debug . -x commands").success().stdout;
    assert!(said.contains("SHARED (r8)") && !said.contains("TOTAL (r9)"), "{said}");
}

#[test]
fn a_bad_command_is_refused_with_its_line() {
    let cases = [
        ("stpe", "did you mean `step`?"),
        ("break doubel", "did you mean `double`?"),
        ("break b.asm:3", "no source file is called `b.asm`"),
        ("break 900", "no instruction from a.asm:900 on"),
        ("break", "write `break PLACE [if CONDITION]`"),
        ("break double if r1 = 2", "write `==`"),
        ("print (1", "`)` is missing"),
        ("watch pc", "not in memory"),
        ("watch zr", "always 0"),
        ("watch-read r1", "not in memory"),
        ("last-write r7", "has not written"),
        ("expand 22", "nothing was built from a.asm:22"),
        ("print ghosts[0].nmae", "did you mean `name`?"),
        ("print score.x", "only a record has fields"),
        ("set u8[0] = 256", "does not fit in 8 bits"),
        ("assert score == 1", "does not hold: score = 0"),
        ("last-write score", "has not written"),
        ("finish", "not in a macro or a call"),
        ("step 0", "at least 1"),
        ("key upp", "no key is called"),
        ("screen a.asm", "ends in .png"),
    ];
    for (command, phrase) in cases {
        attempt(PROGRAM, "", &format!("# first / {command}")).failure(&["commands:2: ", phrase]);
    }
}

#[test]
fn a_run_with_no_end_fails_rather_than_hangs() {
    attempt("top:\nnop\njmp top", "--max-cycles 1000", "run")
        .failure(&["commands:1: still running"]);
}

#[test]
fn commands_may_be_saved_as_windows_does() {
    let utf16 = "\u{feff}NEXT\r\n\tPrint r1\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    let folder = Folder::with_program(PROGRAM);
    folder.write("commands", utf16.collect::<Vec<_>>());
    assert!(folder.run("debug a.asm -x commands").success().stdout.ends_with("r1 = 3\n"));
}

/// Each frame, adds the key events into r2.
const GAME: &str = "
top:
    keyboard r1
    lsl r3, r2, 1
    add r2, r3, r1
    xor r4, r4, r2
    cmp r1, 0x101
    jne .quiet
    store_32 [ups], r11
.quiet:
    store_32 [mixed], r4
    wait
    jmp top
.ram
    ups: U32
    mixed: U32
.endram";

#[test]
fn frames_are_counted_both_ways() {
    let said =
        debug(GAME, "frame 3 / set r9 = cycle / frame 2 / back-frame 2 / assert cycle == r9");
    // From the last clock read: that read, the jump, 7 of the game's and 3 for the constant.
    assert_eq!(said.matches("The frame took 12 cycles").count(), 3, "{said}");
}

#[test]
fn the_past_is_replayed_with_its_keys_and_changes() {
    let folder = Folder::with_program(GAME);
    folder.write("keys", "0.05 tap up\n0.25 reset\n0.3 tap left\n");
    let look = "registers\nprint mixed\n";
    let moments = [70_000, 200_000, 260_000, 400_000, 900_000];
    let acts = ["key down 200ms", "set r4 = 5", "press a", "key up", ""];
    let forward =
        moments.iter().zip(acts).map(|(at, act)| format!("goto {at}\n{look}stepi\n{act}\n"));
    let backward = moments.iter().rev().map(|at| format!("goto {at}\n{look}"));
    folder.write("commands", forward.chain(backward).collect::<String>());
    let said = folder.run("debug a.asm --keys keys -x commands").success().stdout;
    let lines: Vec<_> = said.lines().collect();
    let starts = (0..lines.len()).filter(|&at| lines[at].trim_start().starts_with("r1 "));
    let mut looks: Vec<_> = starts.map(|at| &lines[at - 1..at + 5]).collect();
    let mut backward = looks.split_off(moments.len());
    backward.reverse();
    assert_eq!(looks, backward);
}

#[test]
fn keys_sent_before_going_back_come_again() {
    let commands =
        "run 100ms / key up / run 1s / last-write ups / set r9 = cycle / goto 0 / watch ups / run";
    let found = stops(GAME, commands);
    assert!((100_000..120_000).contains(&found[2].0), "{found:?}");
    assert_eq!(found[4].0, found[2].0 + 1);
}

#[test]
fn a_value_can_be_given_to_in() {
    let said = debug("in r1\nout r1\nend:\njmp end", "run / input 6 * 7 / run / back-run");
    assert!(said.contains("has no input") && said.contains("out: 42"), "{said}");
}

#[test]
fn traps_catch_the_usual_accidents() {
    let cases = [
        ("nop\ntable: U32 0x34110001", "about to run data, after a.asm:1"),
        ("mov r1, 9\nstore_32 [n], r1\n.ram\nn: U32\n.endram", "about to run data"),
        ("mov sp, 0x100\ndown:\ncall down", "the stack is about to grow into the code at down+16"),
        (
            "mov sp, stack + 8\npush r1\npush r1\npush r1\n.ram\nn: U32\nstack: U8[8]\n.endram",
            "grow into n\ncycle 6,",
        ),
        ("cmp r1, 0\ncall f\nje f\nf:\nret", "the call or return at a.asm:5 has overwritten"),
        ("cmp r1, 0\ncall f\nf:\nje f", "the call or return at a.asm:2 has overwritten"),
    ];
    for (source, phrase) in cases {
        let said = attempt(source, "--traps", "run").success().stdout;
        assert!(said.starts_with("Trap: ") && said.contains(phrase), "{source}\n{said}");
        let said = attempt(source, "--traps --max-cycles 1000", "trap all off / run").stdout;
        assert!(!said.contains("Trap: "), "{source}\n{said}");
    }
}

#[test]
fn a_store_into_code_is_trapped_only_when_asked_for_by_name() {
    let source = "
top:
    store_8 [last + 3], r1
    store_32 [table], r1
    mov r2, table - 1
    store_16 [r2], r1
last:
    nop
table:
    U32 0";
    let traps = |options: &str, commands: &str| {
        let said = attempt(source, options, commands).success().stdout;
        let lines = said.lines().filter_map(|line| line.strip_prefix("Trap: this store "));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let caught = "is about to write into the code at last+3 (a.asm:8)";
    for options in ["", "--circuit example"] {
        assert_eq!(traps(options, "trap code / run / run / assert cycle == 3"), [caught; 2]);
    }
    assert_eq!(traps("", "trap code / break 6 / run / run / run / assert cycle == 3").len(), 2);
    assert!(traps("--traps", "trap all / until last").is_empty());
    assert!(traps("", "trap code / trap all off / until last").is_empty());
}

#[test]
fn traps_let_a_program_run_code_that_it_wrote() {
    let source = "
    li r1, 0x12000007               ; out 7
    store_32 [buffer], r1
    li r1, 0x580F0000 + back        ; jmp back
    store_32 [buffer + 8], r1
    jmp buffer
back:
    jmp back
.ram
    buffer: U32[4]
.endram";
    let said = attempt(source, "--traps", "until buffer / run").success().stdout;
    assert!(said.contains("buffer: out 7\nout: 7\nStopped: the program ended"), "{said}");
    assert!(!attempt(PROGRAM, "--traps", "run").success().stdout.contains("Trap"));
}

#[test]
fn print_shows_a_whole_array_or_so_many_of_its_elements() {
    let source = "jmp $\n.ram\nboard: U16[200]\nlarge: U8[5000]\n.endram";
    let said = debug(
        source,
        "set board[199] = 7 / print board / print board[197], 3 / print large / variables",
    );
    let lines: Vec<_> = said.lines().collect();
    assert_eq!(lines[0], format!("board = [{}7]", "0, ".repeat(199)));
    assert_eq!(lines[1], "board[197] = [0, 0, 7]");
    assert_eq!(lines[2], format!("large = [{}... 5000 in all]", "0, ".repeat(4096)));
    assert_eq!(lines[3], format!("board = [{}... 200 in all]", "0, ".repeat(16)));
    assert_eq!(debug(source, "print u8[0], 2 / print ','"), "u8[0] = [88, 15]\n',' = 44 (0x2c)\n");
    attempt(source, "", "print r1, 2").failure(&["a count needs something in memory"]);
    attempt(source, "", "print large, 5000").failure(&["from 1 to 4096"]);
}

#[test]
fn tones_are_shown_as_tones() {
    let source = "li r1, 880 << 16 | 60\nout r1\nout 5\nli r1, 1 << 16\nout r1\njmp $";
    let folder = Folder::with(&[("a.asm", source), ("commands", "run\noutputs")]);
    folder.write("rom.toml", "sources = ['a.asm']\ntones = true");
    for program in [".", "a.asm --tones"] {
        let said = folder.run(&format!("debug {program} -x commands")).success().stdout;
        assert!(said.starts_with("out: 880 Hz, 60 ms\nout: 5\nout: silence\n"), "{said}");
        assert!(said.contains("cycle 3: 880 Hz, 60 ms\n"), "{said}");
    }
    assert!(debug(source, "run").starts_with("out: 57671740\n"));
}
