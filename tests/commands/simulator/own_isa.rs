//! `--isa`: a player's own encodings.

use crate::Folder;

pub const STOCK: &str = include_str!("../../../asm/isa/symphony.isa");
const SUM: &str = "add r1, zr, 6\nadd r2, r1, 7\nout r2\ndone:\njmp done\n";

/// Stock Symphony in which `add` and `xor` have changed places, and so have r1 and r2.
fn exchanged() -> String {
    let swap = |text: String, (a, b): (&str, &str)| {
        assert!(text.contains(a) && text.contains(b));
        text.replace(a, "\0").replace(b, a).replace('\0', b)
    };
    let pairs =
        [("\n00100100 ", "\n00100110 "), ("\n00110100 ", "\n00110110 "), ("\nr1 ", "\nr2 ")];
    pairs.into_iter().fold(STOCK.to_owned(), swap)
}

#[test]
fn a_program_runs_by_its_own_encodings_on_every_cpu() {
    let folder = Folder::with(&[("spec.isa", &exchanged()), ("a.asm", SUM)]);
    for options in ["", "--engine interpreter", "--fault asr-as-lsr"] {
        let outcome = folder.run(&format!("run a.asm --isa spec.isa --headless {options}"));
        assert_eq!(outcome.success().values(), [13], "{options}");
    }
    // The fault is in the ALU's adder, whichever number that has.
    let faulty = folder.run("run a.asm --isa spec.isa --headless --fault ops-swapped:add:xor");
    assert_eq!(faulty.success().values(), [6 ^ 7]);
}

#[test]
fn the_trace_and_the_debugger_name_the_players_instructions() {
    let script = "stepi 2\nassert r1 == 6\nassert r2 == 13\n";
    let folder = Folder::with(&[("spec.isa", &exchanged()), ("a.asm", SUM), ("steps", script)]);
    let trace = folder.run("run a.asm --isa spec.isa --trace").success().stdout;
    let second: Vec<_> = trace.lines().nth(1).unwrap().split_whitespace().take(9).collect();
    assert_eq!(second.join(" "), "1 000004 add r2, r1, 7 r2 = 0xd");
    folder.run("debug a.asm --isa spec.isa -x steps").success();
}

#[test]
fn an_added_instruction_stops_the_run_by_name() {
    // A free ALU op, the bit that the stock circuit ignores, a field that a load leaves 0, and
    // two words.
    let additions = [
        "00101110 aaaabbbb 00000000 00000000",
        "10100100 aaaabbbb 00000000 00000000",
        "01100010 aaaabbbb 00000000 00000000",
        "10100100 aaaa0000 00000000 00000000 0000bbbb 00000000 00000000 00000000",
    ];
    for bits in additions {
        let isa = format!("{STOCK}\nfrob %a(register), %b(register)\n{bits}\n");
        let source = "out 1\nfrob r1, r2\nout 2\n";
        let folder = Folder::with(&[("spec.isa", &isa), ("a.asm", source)]);
        let outcome = folder.run("run a.asm --isa spec.isa --headless");
        assert_eq!(outcome.failure(&["what `frob` does", "--circuit"]).values(), [1], "{bits}");
    }
}

#[test]
fn an_isa_that_is_no_symphony_is_refused_before_anything_runs() {
    let overture = include_str!("../../conformance/data/cases/isa/overture.isa");
    let other = overture.replace("imm %a", "load %a");
    let folder = Folder::with(&[("spec.isa", &other), ("a.asm", "U32 0x1200002A\n")]);
    for command in ["run --headless", "check", "profile", "validate"] {
        let outcome = folder.run(&format!("{command} a.asm --isa spec.isa"));
        let outcome = outcome.failure(&["--circuit"]);
        let times = outcome.stderr.matches("no Symphony").count();
        assert_eq!((&*outcome.stdout, times), ("", 1), "{command}");
    }
}

#[test]
fn a_binary_and_an_old_isa_are_told_what_to_do() {
    let folder = Folder::with(&[
        ("a.rom", "1\x10\0\x07"),
        ("a.elf", "\x7FELF\x01\x02\x01\0"),
        ("a.asm", "nop"),
        ("spec.isa", "[instructions]\nimm %a(immediate)\n00aaaaaa\n"),
    ]);
    folder.run("run a.rom --headless").failure(&["is raw bytes", "`a.bin`"]);
    folder.run("run a.elf --headless").failure(&["is an ELF file", "objcopy"]);
    folder.run("run a.asm --isa spec.isa --headless").failure(&["`assembler upgrade spec.isa`"]);
}

#[test]
fn validate_leaves_out_what_the_isa_cannot_show_and_needs_no_out() {
    let forms = exchanged();
    let forms = forms.split("\n\n").filter(|form| !form.starts_with("out "));
    let folder = Folder::with(&[("spec.isa", &forms.collect::<Vec<_>>().join("\n\n"))]);
    let only = "--only writes-without-result --only asr-as-lsr";
    let outcome = folder.run(&format!("validate selftest --isa spec.isa {only} --json")).success();
    assert!(outcome.stderr.contains("lacks `out`"), "{outcome:?}");
    let report = outcome.json();
    assert_eq!(report["impossible"].as_array().unwrap().len(), 17);
    assert_eq!(report["total"]["named"], 1, "{report}");
}
