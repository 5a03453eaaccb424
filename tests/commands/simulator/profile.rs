//! `simulator profile`. A call is 5 cycles, a return 3, and a push or a pop 2.

use serde_json::{Value, json};

use crate::Folder;

fn profile(source: &str, options: &str) -> Value {
    Folder::with_program(source).run(&format!("profile a.asm --json {options}")).success().json()
}

#[test]
fn calls_tail_jumps_and_code_in_ram_are_followed() {
    let source = "
main:
    call outer
    li r1, 0x580F0000 + leaf        ; jmp leaf
    store_32 [buffer], r1
    mov r2, buffer
    call r2
.end:
    jmp .end
outer:
    call leaf
    jmp tail
tail:
    call leaf
    ret
leaf:
    nop
    ret
.ram
    buffer: U32[4]
.endram";
    let report = profile(source, "");
    let expected = json!({
        "main": 5 + 3 + 1 + 1 + 5 + 1,
        "main;outer": 6,
        "main;outer;leaf": 4,
        "main;outer;tail": 8,
        "main;outer;tail;leaf": 4,
        "main;buffer": 1,
        "main;buffer;leaf": 4,
    });
    assert_eq!(report["work"]["stacks"], expected);
    let routines = report["work"]["routines"].as_array().unwrap();
    assert!(routines.contains(&json!({"name": "outer", "own_cycles": 6, "total_cycles": 22})));
    assert!(routines.contains(&json!({"name": "leaf", "own_cycles": 12, "total_cycles": 12})));
    assert_eq!(
        report["work"]["lines"][0],
        json!({"place": "a.asm:18", "text": "ret", "cycles": 9})
    );
}

#[test]
fn recursion_folds_into_one_call() {
    let source = "main:\nmov r1, 100\ncall down\n.end:\njmp .end\n\
        down:\nsub r1, r1, 1\ncmp r1, 0\nje .done\ncall down\n.done:\nret";
    let expected = json!({"main": 7, "main;down": 100 * 6 + 99 * 5});
    assert_eq!(profile(source, "")["work"]["stacks"], expected);
}

/// Frames of 309 cycles, and one of 3,010 when Up is pressed.
const GAME: &str = "
frame:
    mov r2, 100
    keyboard r1
    cmp r1, 0x101
    jne busy
rare:
    mov r2, 1000
busy:
    sub r2, r2, 1
    cmp r2, 0
    jne busy
pace:
    wait
    jmp frame
unused:
    nop
    ret";

#[test]
fn waiting_and_the_worst_frame_are_set_apart() {
    let folder = Folder::with_program(GAME);
    folder.write("k", "0.5 tap down\n1.5 tap up\n2 end");
    let report = folder.run("profile a.asm --keys k --json").success().json();
    assert_eq!(
        report["worst_frame"]["stacks"],
        json!({"frame": 4, "rare": 1, "busy": 3000, "pace": 5})
    );
    assert!((1.5..1.53).contains(&report["worst_at_seconds"].as_f64().unwrap()));
    let [work, waiting] =
        [&report["work"]["cycles"], &report["waiting_cycles"]].map(|n| n.as_u64().unwrap());
    assert_eq!(work + waiting, 2_000_000);
    assert!((117 * 309 + 2701..=121 * 309 + 2701).contains(&work), "{work}");
    assert_eq!(
        report["never_run"],
        json!([{"file": "a.asm", "first_line": 17, "last_line": 18, "routine": "unused"}])
    );
    assert_eq!(folder.run("check a.asm --keys k --json").json()["worst_cycles"], 3010);
}

#[test]
fn an_instruction_that_waits_for_input_counts_once() {
    let folder = Folder::with_program("next:\nin r1\njmp next");
    folder.write("in", "1 2 3");
    assert_eq!(folder.run("profile a.asm --input in --json").success().json()["work"]["cycles"], 6);
}

#[test]
fn graphs_are_drawn_and_names_stay_text() {
    let folder = Folder::with_program(GAME);
    folder.write("rom.toml", "name = '<b>&'\nsources = ['a.asm']");
    let options = "--seconds 2 --budget 100 --flame f.svg --flame-worst w.svg --plot p.svg";
    let outcome = folder.run(&format!("profile . {options}")).success();
    assert!(
        outcome.stdout.contains("Worst frame: ")
            && outcome.stdout.contains("a.asm:17-18 in unused")
    );
    let text = |name| String::from_utf8(folder.read(name)).unwrap();
    for flame in [text("f.svg"), text("w.svg")] {
        assert!(flame.contains("<title>busy (") && !flame.contains("<b>"));
    }
    assert!(text("p.svg").contains("budget 100") && !text("p.svg").contains("steelblue"));
}

#[test]
fn a_bin_is_profiled_by_address() {
    // `or r1, zr, 9`, then `sub r1, r1, 1`, `cmp r1, 0` and `jne 4` in a loop, and `jmp 16`.
    let words = [0x3110_0009_u32, 0x3511_0001, 0x3AF1_0000, 0x590F_0004, 0x580F_0010];
    let folder = Folder::with(&[]);
    folder.write("a.bin", words.map(u32::to_be_bytes).concat());
    let report = folder.run("profile a.bin --json").success().json();
    let row =
        |it: &serde_json::Value| format!("{} {}", it["place"].as_str().unwrap(), it["cycles"]);
    let rows: Vec<_> = report["work"]["lines"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(rows, ["0x0004 9", "0x0008 9", "0x000c 9", "0x0000 1", "0x0010 1"]);
    assert!(folder.run("profile a.bin").success().stdout.contains("0x0004  sub r1, r1, 1\n"));
}
