//! Programs on the ideal Overture.

use crate::Folder;

/// With the codes of game 0.x.
const OLD: &str = include_str!("../../conformance/data/cases/isa/overture.isa");
/// Sends each input plus 5, until it reads 0.
const ADD_5: &str = "\
const five = r2
    imm 5
    mov five, r0
next:
    mov r3, in
    imm end
    jz
    mov r1, r3
    add
    mov out, r3
    imm next
    jmp
end:
    imm end
    jmp
";

/// With today's codes, and the two operands of `mov` as they are written and as bits.
pub fn isa(operands: &str, bits: &str) -> String {
    let registers: String = (0..6).map(|it| format!("r{it} {it:03b}\n")).collect();
    let forms = |kind: &str, names: &str| -> String {
        names
            .split(' ')
            .zip(0..)
            .map(|(name, it)| format!("{name}\n{kind}000{it:03b}\n\n"))
            .collect()
    };
    format!(
        "[fields]\n\nsource\n{registers}in 110\n\ntarget\n{registers}out 110\n\n[instructions]\n\n\
         mov {operands}\n{bits}\n\nimm %a:U6(immediate | label)\n00aaaaaa\n\n{}{}",
        forms("01", "nand or and nor add sub"),
        forms("11", "nop jmp jz jnz jl jge jle jg")
    )
}

pub fn stock() -> String {
    isa("%d(target), %s(source)", "10dddsss")
}

fn folder(isa: &str, source: &str) -> Folder {
    Folder::with(&[("spec.isa", isa), ("a.asm", source), ("input", "7\n254\n0\n")])
}

const RUN: &str = "run a.asm --isa spec.isa --headless --input input";

#[test]
fn it_runs_with_the_codes_of_any_build() {
    for isa in [&stock(), OLD] {
        assert_eq!(folder(isa, ADD_5).run(RUN).success().values(), [12, 3]);
    }
    let source_first = isa("%s(source), %d(target)", "10dddsss");
    let program = "mov in, r1\nmov in, r2\nsub\nmov r3, out\nend:\nimm end\njmp\n";
    assert_eq!(folder(&source_first, program).run(RUN).success().values(), [9]);
}

#[test]
fn every_operation_and_condition_is_right() {
    let mut program = "mov r1, in\nmov r2, in\n".to_owned();
    program.extend(
        ["nand", "or", "and", "nor", "add", "sub"].map(|it| format!("{it}\nmov out, r3\n")),
    );
    let outcome = folder(&stock(), &(program + "end:\nimm end\njmp\n")).run(RUN).success();
    assert_eq!(outcome.values(), [249, 255, 6, 0, 5, 9]);

    // Whether it is taken for 7, -2 and 0.
    let jumps = [
        ("nop", [0, 0, 0]),
        ("jz", [0, 0, 1]),
        ("jnz", [1, 1, 0]),
        ("jl", [0, 1, 0]),
        ("jge", [1, 0, 1]),
        ("jle", [0, 1, 1]),
        ("jg", [1, 0, 0]),
    ];
    for (jump, taken) in jumps {
        let program = format!(
            "top:\nmov r3, in\nimm yes\n{jump}\nimm 0\nmov out, r0\njmp\n\
             yes:\nimm 1\nmov out, r0\nimm top\njmp\n"
        );
        assert_eq!(folder(&stock(), &program).run(RUN).success().values(), taken, "{jump}");
    }
}

#[test]
fn no_other_cpu_is_taken_for_one() {
    let others = [
        (stock().replace("add\n01000100", "add\n0100010000000000"), "lacks `add`"),
        (stock().replace("sub\n01000101", "sub\n01000100"), "the same byte"),
        (stock().replace("jz\n11", "jz\n01"), "`jz` is 01000010"),
        (stock().replace("r1 001", "r1 111"), "no Overture"),
    ];
    for (isa, phrase) in others {
        folder(&isa, "nop").run(RUN).failure(&[phrase, "--circuit"]);
    }
    folder(OLD, "mov in, r1").run(RUN).failure(&["`mov in, r1` has its source first"]);
    let added = stock() + "mul\n01000110\n";
    folder(&added, "nop\nmul").run(RUN).failure(&["what `mul` does", "a.asm:2", "--circuit"]);
}

#[test]
fn it_can_be_debugged_profiled_and_tested() {
    let folder = folder(&stock(), ADD_5);
    folder.write("commands", "step\nprint r0\nset r0 = 9\nbreak a.asm:10\ncontinue\nregisters\n");
    let said = folder.run("debug a.asm --isa spec.isa --input input -x commands").success().stdout;
    for phrase in ["r0 = 5", "a.asm:10", "r1 07", "r3 10", "five (r2) = 9"] {
        assert!(said.contains(phrase) && !said.contains("flags"), "{phrase}: {said}");
    }
    let said = folder.run("profile a.asm --isa spec.isa --input input").success().stdout;
    assert!(said.contains("a.asm:9") && said.contains("next"), "{said}");

    let test = "[[test]]\nname = 'sum'\nseconds = 1\ninput = [1, 0]\nout = [6]";
    folder.write("rom.toml", format!("name = 'a'\nsources = ['a.asm']\n{test}"));
    folder.run("test . --isa spec.isa").success();
}

/// The results in a trace's lines that have any.
pub fn results(trace: &str) -> Vec<&str> {
    let columns =
        trace.lines().filter_map(|line| Some(line.get(45..)?.split("a.asm").next()?.trim()));
    columns.filter(|result| !result.is_empty()).collect()
}

#[test]
fn a_trace_shows_the_register_that_was_written() {
    let folder = folder(&stock(), "imm 5\nimm 5\nmov r1, r0\nmov r2, in\nadd\nmov out, r3\n");
    let trace = folder.run(&format!("{RUN} --trace --cycles 6")).success().stdout;
    assert_eq!(results(&trace), ["r0 = 0x5", "r0 = 0x5", "r1 = 0x5", "r2 = 0x7", "r3 = 0xc"]);
}
