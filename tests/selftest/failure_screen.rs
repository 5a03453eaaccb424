//! What a player with a faulty CPU sees.

use symphony_judge::validate::{Verdict, run_to_verdict};
use symphony_machine::fault::{Detection, Fault};
use symphony_machine::{Key, Machine};

use crate::{CYCLES, failure, faulty, rom, rom_with, run, stored_verdict};

/// The screen's lines, with each run of blanks as one.
fn lines(machine: &Machine) -> Vec<String> {
    let text = machine.screen().text(machine.memory()).unwrap();
    text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn it_shows_the_unit_the_instruction_and_the_values() {
    let cases: &[(&str, &str, &[&str])] = &[
        (
            "asr-as-lsr",
            "ALU_SHIFT",
            &[
                "FAILED at check 14 ALU: shifts",
                "Look at Ops 7-9",
                "Instruction asr flags, r1, r2",
                "A: r1 AAAAAAAA 1010 1010 1010 1010 1010 1010 1010 1010",
                "B: r2 0000001F",
                "Expected FFFFFFFF",
                "Actual 00000001",
            ],
        ),
        (
            "register-stuck:r5:16:low",
            "REGISTERS_ALL",
            &["load_32 r5, [0x", "Expected 55555555", "in r5", "Actual 55545555", "Wrong bits ^"],
        ),
        // The fault is in the first writer's own registers, so the second one writes.
        ("register-stuck:r8:1:high", "REGISTERS_ALL", &["in r8", "Actual 55555557"]),
        ("write-bus-narrow:16", "REGISTERS_FIRST", &["Expected 55555555", "Actual 00005555"]),
        ("immediate-sign-extended", "IMMEDIATE_BITS", &["add r1, zr, 0xAAAA", "Actual FFFFAAAA"]),
        ("carry-stuck:add:20:low", "ALU_ADD", &["A: r1 00080000", "Expected 00100000"]),
        ("signed-unsigned-swapped", "COMPARE_ALL", &["cmp r1, r2", "Actual 00000002"]),
        ("condition-stuck:2:low", "JUMP_CONDITIONS", &["Instruction jl 0x", "1 if it jumps"]),
        ("program-separate", "MEMORY_FETCH", &["Look at Fetch from the one memory"]),
        ("too-little-memory:64k", "MEMORY_SIZE", &["Expected 01000000", "Actual 00010000"]),
        ("pstore-to-both", "PERSISTENT_APART", &["pstore [r2], r1", "at 0x005C80"]),
        ("writes-flags:counter", "REGISTERS_EFFECTS", &["counter r5", "in flags"]),
        ("clock-unlatched", "CLOCK", &["time_1 r4", "before any time_0"]),
        ("clock-latches-from:16", "CLOCK", &["FAILED at check 27 Clock"]),
        ("alu-input-b-narrow:16", "REGISTERS_FIRST", &["FAILED at check 4", "FAIL 4 Registers"]),
        // These CPUs cannot write a report, and show the checklist alone.
        ("immediate-stuck:3:high", "IMMEDIATE_BITS", &["FAIL 1 Immediate"]),
        ("pc-narrow:8", "JUMP_FIRST", &["FAIL 2 Jump"]),
        ("store-data-narrow:8", "MEMORY_FIRST", &["FAIL 3 Memory"]),
        ("alu-output-stuck:4:low", "ALU_FIRST", &["FAIL 6 ALU"]),
    ];
    for &(fault, check, phrases) in cases {
        let mut session = faulty(&rom(), fault);
        let verdict = run_to_verdict(&mut session, CYCLES);
        assert_eq!(verdict, Some(failure(&rom(), check)), "{fault}");
        let machine = session.machine_mut();
        assert_eq!(run(machine, 100_000), [0; 0], "{fault}");
        assert_eq!(stored_verdict(machine), verdict, "{fault}");
        let screen = lines(machine).join("\n");
        for phrase in phrases {
            assert!(screen.contains(phrase), "{fault}: no `{phrase}` in\n{screen}");
        }
        let is_mixed = screen.contains("SELF-TEST FAILED") && screen.contains("If no line");
        assert!(!is_mixed, "{fault}:\n{screen}");
    }
}

#[test]
fn a_screen_that_starts_wrongly_is_blamed_and_memory_is_not() {
    for fault in ["screen-setting-by-field", "screen-value-narrow:8"] {
        let mut session = faulty(&rom(), fault);
        assert_eq!(run_to_verdict(&mut session, CYCLES), Some(Verdict::Passed), "{fault}");
        let machine = session.machine();
        let screen = machine.screen().text(machine.memory()).unwrap().replace('\n', "");
        assert!(screen.contains("is miswired") && !screen.contains("FAIL  3"), "{fault}: {screen}");
    }
}

#[test]
fn a_key_press_carries_on_to_the_program_and_a_stray_release_does_not() {
    let program = rom_with("main:\nout 7\njmp $", 1 << 16);
    for fault in ["asr-as-lsr", "pstore-to-both", "write-bus-stuck:20:low", "clock-unlatched"] {
        let mut session = faulty(&program, fault);
        let machine = session.machine_mut();
        assert_eq!(run(machine, 300_000).len(), 1, "{fault}");
        machine.release(Key::Enter);
        assert_eq!(run(machine, 1_000), [0; 0], "{fault}");
        machine.press(Key::Left);
        assert_eq!(run(machine, 1_000), [7], "{fault}");
        let spent = crate::value(&program, "selftest_end") as usize;
        assert!(machine.memory().bytes()[spent..program.bytes.len()] == program.bytes[spent..]);
        assert!(machine.memory().bytes()[program.bytes.len()..1 << 16].iter().all(|&it| it == 0));
    }
}

#[test]
fn the_failure_screen_reads_the_clock_while_it_waits_and_does_not_flicker() {
    let mut game = symphony_tests::Game::power_on(rom(), &Default::default());
    game.machine_mut().set_fault("asr-as-lsr".parse().unwrap());
    game.run_seconds(1.1);
    assert!(game.text().contains("SELF-TEST FAILED"));
    assert!(game.frames().iter().all(|frame| frame.flicker.is_none()));
    assert!(game.worst_frame() < 100);
}

#[test]
fn a_failure_on_out_is_nearly_always_at_address_0_and_on_the_screen_too() {
    let (mut failures, mut stored, mut shown) = (0, 0, 0);
    for fault in Fault::all().filter(|it| it.kind.detection != Detection::Comparison).step_by(7) {
        let mut session = faulty(&rom(), &fault.to_string());
        let Some(Verdict::Failed(check)) = run_to_verdict(&mut session, CYCLES) else {
            continue;
        };
        let machine = session.machine_mut();
        run(machine, 40_000);
        let text = machine.screen().text(machine.memory()).unwrap_or_default();
        failures += 1;
        stored += u32::from(stored_verdict(machine) == Some(Verdict::Failed(check)));
        shown += u32::from(text.contains(&format!("FAIL {check:2} ")));
    }
    assert!(
        failures > 500 && stored.min(shown) * 100 >= failures * 95,
        "{stored} {shown} {failures}"
    );
}
