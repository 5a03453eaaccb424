//! The check of `; clobbers:` headers.

use crate::{build, conformance_data, project, seeded};
use proptest::prelude::*;
use symphony_host::Disk;
use symphony_language::{BuildOptions, Program, bundled_games, outline};
use symphony_machine::{Config, Machine, Register, Stop};
use symphony_tests::load;

const HELPERS: &str = "
sets_r5: mov r5, 1 / ret
saves_r5: push r5 / mov r5, 1 / pop r5 / ret
may_set_r5: cmp r1, 0 / je .done / mov r5, 1 / .done: ret
stores_r5: store_32 [saved], r5 / ret
loads_r5: load_32 r5, [saved] / ret
swaps: mov flags, r5 / mov r5, r6 / mov r6, flags / ret
counts_r5: add r5, r5, 1 / in flags / je counts_r5 / ret
by_link: mov r6, 1 / jmp r13
new_scene: li sp, 0x8000 / mov r7, 1 / load_32 r1, [saved] / jmp r1
.macro set_r6 / mov r6, 1 / .endmacro
const ACTOR = r12
.ram / saved: U32 / .endram";

/// What the warnings say that headers leave out. Lines may be parted by ` / `.
fn omitted(source: &str) -> String {
    let program = build(&format!("jmp $\n{source}\n{HELPERS}").replace(" / ", "\n"));
    let registers = program.warnings.items().iter().map(|warning| {
        warning.message.split_once(" leaves out ").unwrap_or_else(|| panic!("{warning:?}")).1
    });
    registers.collect::<Vec<_>>().join("; ")
}

#[test]
fn a_change_is_found_through_calls_jumps_and_macros() {
    let cases = [
        ("mov r2, 0 / load_8 r3, [r3] / keyboard r4 / li r9, 70000", "r2, r3, r4, r9"),
        ("add r2, r2, 4", "r2"),
        ("lsl r2, r2, 4", "r2"),
        ("add r2, r2, r3", "r2"),
        ("xor r2, r2, r2", "r2"),
        (".again: sub r2, r2, 1 / cmp r2, 0 / jne .again", "r2"),
        ("cmp r1, 0 / je .done / mov r2, 0 / .done:", "r2"),
        ("call sets_r5", "r5"),
        ("call may_set_r5 / call may_set_r5", "r5"),
        ("call may_set_r5 / mov r1, r5 / add r5, r1, r2", "r5"),
        ("call counts_r5", "r5"),
        ("call swaps", "r5, r6"),
        ("jmp sets_r5", "r5"),
        ("set_r6", "r6"),
        ("mov r13, .back / jmp by_link / .back:", "r6, r13"),
        ("push r2 / push r3 / pop r2 / pop r3", "r2, r3"),
        ("push r5 / call sets_r5 / pop r5 / call may_set_r5", "r5"),
        ("call r1 / mov r2, 0 / load_32 r3, [saved]", "r2, r3"),
        ("cmp r1, 0 / je .done / mov r2, 0 / call tested / .done:", "r2"),
        ("cmp r1, 0 / je new_scene / mov r2, 0", "r2"),
        ("mov r2, 0 / ret / next: mov r3, 0", "r2"),
        ("nop / next: mov r3, 0", "r3"),
    ];
    for (body, expected) in cases {
        let source = format!("; clobbers: r1, flags\ntested: {body} / ret");
        assert_eq!(omitted(&source), expected, "`{body}`");
    }
}

#[test]
fn a_register_that_is_or_may_be_kept_gets_no_warning() {
    let cases = [
        "push r5 / call sets_r5 / pop r5",
        "call saves_r5",
        "mov r1, r5 / call sets_r5 / mov r5, r1",
        "store_32 [saved], r5 / mov r5, 0 / load_32 r5, [saved]",
        "store_16 [r1], r5 / mov r5, 0 / load_16 r5, [r1]",
        "pstore [4], r5 / mov r5, 0 / pload r5, [4]",
        "call stores_r5 / mov r5, 0 / call loads_r5",
        "sub r1, sp, 8 / store_32 [r1], r5 / mov r5, 0 / load_32 r5, [r1]",
        "call swaps / call swaps",
        "add r2, r2, 4 / sub r2, r2, 4",
        "add r2, r2, r3 / sub r2, r2, r3",
        "sub r5, r5, 3 / call counts_r5",
        "xor r2, r2, r3 / xor r3, r2, r3 / xor r2, r2, r3 / xor r2, r2, r3 / xor r3, r2, r3 / xor r2, r2, r3",
        "lsl r2, r2, 2 / lsr r2, r2, 2",
        "mov r2, r2 / add r3, r3, 0 / lsl r4, r4, 0 / xor r1, r1, r1 / add r5, r5, r1",
        "mov r1, 4 / .again: add r2, r2, 1 / sub r1, r1, 1 / cmp r1, 0 / jne .again / sub r2, r2, 4",
        "mov r1, r5 / cmp r2, 0 / je .a / mov r5, 0 / .a: cmp r2, 0 / je .b / mov r5, r1 / .b:",
        "cmp r2, 0 / je .a / push r5 / mov r5, 0 / .a: cmp r2, 0 / je .b / pop r5 / .b:",
        "mov r1, r5 / je .a / mov r5, 0 / .a: je .b / mov r5, r1 / .b: push r5 / pop r5",
        "mov r1, 0 / cmp r1, 0 / je .done / mov r5, 0 / .done:",
        "store_16 [.slot + 2], r5 / mov r5, 1 / .slot: mov r5, 0",
        "push r5 / mov r5, 0 / call r1 / add sp, sp, 4",
        "mov r5, 0 / load_32 r1, [saved] / jmp r1",
        "mov r5, 0 / jmp $",
        "cmp r1, 0 / je new_scene",
        "mov r5, 0 / U32 0x0F000000",
    ];
    for body in cases {
        assert_eq!(omitted(&format!("; clobbers: r1\ntested: {body} / ret")), "", "`{body}`");
    }
}

#[test]
fn a_header_may_name_its_registers_in_many_ways() {
    let cases = [
        ("clobbers: r1-r3, r12", ""),
        ("Draws it. Clobbers r1 to r3 and ACTOR.", ""),
        ("clobbers: R1..R2, `.row` (the row), ACTOR", ""),
        ("clobbers: r1,\n;   r2, row, r12", ""),
        ("out: r1-3 = the box\n; clobbers: r12", ""),
        ("returns: r1 = the cell\n; clobbers: r2, r3, r12", ""),
        ("Doubles r1.\n; clobbers: r2, r3, r12", ""),
        ("clobbers: all", ""),
        ("clobbers: r1, and what the handler does", ""),
        ("It never clobbers r5.", ""),
        ("Has no list.", ""),
        ("clobbers: none", "r1, r2, r3, r12"),
        ("Draws a row. Clobbers r1, r2.", "r3, r12"),
        ("in: r1 = the cell\n; clobbers: r2, r3, r12, saved", "r1"),
        ("out: r1 = the cell; r2 is kept\n; clobbers: r3, r12", "r2"),
    ];
    for (header, expected) in cases {
        let body = "const .row = r3 / mov r1, 0 / mov r2, 0 / mov .row, 0 / mov ACTOR, 0 / ret";
        assert_eq!(omitted(&format!("; {header}\ntested: / {body}")), expected, "`{header}`");
    }
}

#[test]
fn a_macro_is_held_to_its_header_but_for_its_arguments() {
    let cases = [
        ("mov result, 1 / mov r1, 0", ""),
        ("mov r2, 0 / call sets_r5 / set_r6", "r2, r5, r6"),
        ("push r2 / mov r2, 0 / pop r2 / je away", ""),
        ("mov r1, .text / jmp .over / .text: U32 7 / .over:", ""),
    ];
    for (body, expected) in cases {
        let source = format!(
            "; clobbers: r1\n.macro tested result / {body} / .endmacro\n\
             tested r3 / tested ACTOR / away: mov r9, 0 / ret"
        );
        assert_eq!(omitted(&source), expected, "`{body}`");
    }
}

#[test]
fn the_warning_shows_the_line_and_its_fix_is_a_true_header() {
    let source = "jmp $\n; clobbers: r1, flags\ndraw:\n    paint\n    ret\n\
                  .macro paint\nin r4\nin r5\nin r6\nin r8\n.endmacro\n";
    let program = build(source);
    let [warning] = program.warnings.items() else { panic!("{}", program.warnings) };
    assert_eq!(warning.message, "the header of `draw` leaves out r4, r5, r6, r8");
    assert_eq!(warning.labels[1].span.start as usize, source.find("paint").unwrap());
    let (fix, mut mended) = (warning.suggestion.as_ref().unwrap(), source.to_owned());
    mended.replace_range(fix.span.range(), &fix.replacement);
    assert!(
        mended.contains("; clobbers: r1, r4-r6, r8, flags\n") && build(&mended).warnings.is_empty()
    );
}

#[test]
fn every_header_of_the_games_and_the_library_is_true() {
    let mut warnings = std::collections::BTreeSet::new();
    let mut check = |program: &std::path::Path, options: BuildOptions| {
        let built = match load(program, &options) {
            Ok(program) => program.warnings,
            // Some settings suit only some variants.
            Err(_) if !options.constants.is_empty() => return,
            Err(errors) => panic!("{errors}"),
        };
        let places =
            built.items().iter().map(|it| (it.span.map(|it| built.sources().place(it)), it));
        warnings.extend(places.map(|(place, it)| format!("{}: {}", place.unwrap(), it.message)));
    };
    let with_multiplication = conformance_data().join("cases/isa/symphony-muldiv.isa");
    for game in bundled_games() {
        let game = std::path::Path::new(&game);
        for variant in outline(&Disk, game).unwrap().variants {
            let needs = variant.sources.into_iter().map(|source| source.needs);
            for constants in std::collections::BTreeSet::from_iter(needs) {
                let variant = variant.name.clone();
                check(game, BuildOptions { variant, constants, ..BuildOptions::default() });
            }
        }
    }
    // A file that is listed is built whole, with the routines that nothing calls.
    let library = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../asm/lib")).unwrap();
    let names = library.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let files: String =
        names.filter(|it| it.ends_with(".asm")).map(|it| format!(", 'lib:{it}'")).collect();
    let manifest = format!(
        "sources = ['a.asm'{files}]\n[constants]\nSCREEN_WIDTH = 96\nBOARD_MAX_HEIGHT = 8\n\
         KEY_REPEAT_FIRST_MS = 200\nKEY_REPEAT_NEXT_MS = 50"
    );
    let folder = project(&[("rom.toml", manifest.as_bytes()), ("a.asm", b"jmp $")]);
    for isa in [None, Some(with_multiplication)] {
        check(folder.path(), BuildOptions { isa, ..BuildOptions::default() });
    }
    assert!(warnings.is_empty(), "{warnings:#?}");
}

/// Code on r1 to r5 that returns, and whose every branch can go either way.
fn body() -> impl Strategy<Value = String> {
    let step = (0..8, 1..6, 1..6).prop_map(|(kind, a, b)| match kind {
        0 => format!("mov r{a}, r{b}"),
        1 => format!("mov r{a}, {b}"),
        2 => format!("add r{a}, r{a}, {b}"),
        3 => format!("sub r{a}, r{a}, {b}"),
        4 => format!("xor r{a}, r{a}, r{b}"),
        5 => format!("store_32 [0x8000 + 4 * {b}], r{a}"),
        6 => format!("load_32 r{a}, [0x8000 + 4 * {b}]"),
        _ => "call HELPER".to_owned(),
    });
    step.prop_recursive(3, 12, 3, |inner| {
        (0..6, 1..6, 1..6, prop::collection::vec(inner, 1..4)).prop_map(|(kind, a, b, steps)| {
            let inner = steps.join("\n");
            match kind {
                0 => format!("push r{a}\n{inner}\npop r{a}"),
                1 => format!("push r{a}\n{inner}\npop r{b}"),
                2 => format!(".repeat 1\nin flags\nje .skip\n{inner}\n.skip:\n.endrepeat"),
                3 => format!(".repeat 1\n.again:\n{inner}\nin flags\nje .again\n.endrepeat"),
                4 => format!("add r{a}, r{a}, 9\n{inner}\nsub r{a}, r{a}, 9"),
                _ => inner,
            }
        })
    })
}

/// The registers that the machine sees changed in any of many runs.
fn seen_changed(program: &Program) -> Vec<&'static str> {
    let mut noise =
        std::iter::successors(Some(1_u32), |it| Some(it.wrapping_mul(747_796_405).wrapping_add(1)))
            .map(|it| it.rotate_right(20));
    let memory = symphony_machine::MemorySize::new(1 << 16).unwrap();
    let mut changed = Vec::new();
    for _ in 0..60 {
        let mut machine =
            Machine::new(&program.bytes, Config { memory, ..Config::default() }).unwrap();
        (1..6).for_each(|it| machine.set_register(Register::new(it), noise.next().unwrap()));
        for address in (0x8000..0x8020).step_by(4) {
            machine.memory_mut().write(address, &noise.next().unwrap().to_be_bytes());
        }
        machine.set_input(Vec::from_iter(noise.by_ref().take(400)));
        let before = *machine.registers();
        if machine.run(100_000) == Stop::Halted {
            let differing =
                Register::all().filter(|&it| machine.register(it) != before[it.index()]);
            changed.extend(differing.map(Register::name));
        }
    }
    changed
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_machine_confirms_every_warning(outer in body(), inner in body()) {
        let (outer, inner) = (outer.replace("HELPER", "helper"), inner.replace("call HELPER", "nop"));
        let program = build(&format!(
            "call tested\njmp $\n; clobbers: flags\ntested:\n{outer}\nret\nhelper:\n{inner}\nret"
        ));
        let changed = seen_changed(&program);
        for warning in program.warnings.items() {
            for register in warning.message.split_once(" leaves out ").unwrap().1.split(", ") {
                prop_assert!(changed.contains(&register), "{register} in\n{outer}\nhelper:\n{inner}");
            }
        }
    }
}
