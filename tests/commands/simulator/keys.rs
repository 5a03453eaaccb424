//! Every key, from a key file.

use crate::Folder;

const ECHO: &str = "poll:\nkeyboard r1\ncmp r1, 0\nje poll\nout r1\njmp poll";
const DOWN: u32 = 0x100;

/// What `keyboard` reads, which must be the same when the run's recording is played.
fn events(keys: &str) -> Vec<u32> {
    let folder = Folder::with(&[("a.asm", ECHO), ("k", keys)]);
    let events =
        folder.run("run a.asm --headless --seconds 3 --keys k --record r").success().values();
    assert_eq!(folder.run("run a.asm --headless --keys r").success().values(), events);
    events
}

fn tap(code: u8) -> [u32; 2] {
    [DOWN | u32::from(code), code.into()]
}

fn shifted(code: u8) -> [u32; 4] {
    let ([down, up], [shift_down, shift_up]) = (tap(code), tap(16));
    [shift_down, down, up, shift_up]
}

#[test]
fn punctuation_is_named_by_its_character() {
    let marks = "`-=[]\\;',./";
    let steps: String = marks.chars().map(|mark| format!("+0.1 tap {mark}\n")).collect();
    assert_eq!(events(&steps), marks.bytes().flat_map(tap).collect::<Vec<_>>());
    assert_eq!(events("keyboard positional\n0.1 tap ."), tap(0x49));
}

#[test]
fn a_key_can_be_given_by_its_code() {
    let steps = "0.1 tap 0x7F\n0.2 hold 200 0.1\n0.4 press 0x05\n0.5 release 0x5\n0.6 tap 5";
    assert_eq!(events(steps), [0x7F, 200, 5, b'5'].map(tap).concat());
    Folder::with(&[("k", "1 tap 256")]).run("run --headless --keys k").failure(&["0x00 to 0xFF"]);
}

#[test]
fn text_is_typed_with_shift_where_a_us_keyboard_needs_it() {
    let expected = [
        &shifted(b'h')[..],
        &tap(b'i'),
        &tap(b' '),
        &shifted(b'3'),
        &shifted(b'\''),
        &tap(10),
        &tap(1),
    ];
    assert_eq!(events("0.1 type \"Hi #\\\"\\n\" # said\n+0.1 tap up"), expected.concat());
    for (line, phrase) in [("1 type hello", "in quotes"), ("1 type \"é\"", "no key types 'é'")] {
        Folder::with(&[("k", line)]).run("run --headless --keys k").failure(&[phrase]);
    }
}

#[test]
fn a_lone_carriage_return_ends_a_debuggers_comment() {
    let folder = Folder::with(&[("a.asm", ECHO), ("c", "key ';' ; a key\rassert 1 == 2\n")]);
    folder.run("debug a.asm -x c").failure(&["c:2", "does not hold"]);
}

#[test]
fn keys_with_only_a_positional_code_need_that_mode() {
    let names = ["home", "end", "caps-lock", "right-ctrl", "F5", "f9"];
    let steps: String = names.iter().map(|name| format!("+0.1 tap {name}\n")).collect();
    let expected = [0x91, 0xA1, 0x30, 0x57, 0x05, 0x09].map(tap).concat();
    assert_eq!(events(&format!("symphony-keys 1\nkeyboard positional\n{steps}")), expected);

    let folder = Folder::with(&[("a.asm", ECHO), ("k", "1 tap end"), ("c", "key home\nstep 9")]);
    folder.run("run a.asm --headless --keys k").failure(&["`end`", "`keyboard positional`"]);
    folder.run("debug a.asm -x c").failure(&["`home`", "`--keyboard positional`"]);
    let said = folder.run("debug a.asm -x c --keyboard positional").success().stdout;
    assert!(said.contains("out: 401"), "{said}");
}
