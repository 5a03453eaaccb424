//! Generated Symphonies, on the simulator's engines and its miswired CPUs.

use std::sync::Arc;
use std::time::Duration;

use symphony_judge::validate::{Outcome, Validation, run_to_verdict};
use symphony_language::Program;
use symphony_machine::Engine;
use symphony_machine::fault::{Detection, Fault, FaultKind};
use symphony_session::check::Check;
use symphony_session::{Event, Hardware, Limit, Script, Session};
use symphony_tests::{Game, Key, Picture};

use crate::generate::Design;
use crate::{SELF_TEST_CYCLES, build};

/// Every twentieth picture from the title on, with the same keys in the same frames.
fn pictures(program: Arc<Program>) -> Vec<Picture> {
    let mut game = Game::boot_with(program, "");
    game.skip_waiting(true);
    game.run_frames_until(4000, |game| game.get("cue_next") != 0);
    game.run_frames_until(100, |game| game.get("scene_frames") == 60);
    let keys = [Key::Left, Key::Up, Key::Right, Key::Down].into_iter().cycle();
    let play = |key| {
        game.tap(key);
        game.run_frames(20);
        game.picture()
    };
    std::iter::once(Key::Enter).chain(keys).take(40).map(play).collect()
}

#[test]
fn pacman_shows_the_pictures_that_it_does_on_stock() {
    let expected = pictures(symphony_tests::rom("pacman", None));
    assert!(expected[38] != expected[39]);
    for seed in [0, 2, 5, 7] {
        assert!(pictures(build(&Design::new(seed).text(), "pacman", None)) == expected, "{seed}");
    }
}

#[test]
fn both_engines_play_the_same_game_within_its_budget() {
    let length = Duration::from_secs(15);
    for seed in [1, 3, 4, 6] {
        let program = build(&Design::new(seed).text(), "pacman", None);
        let start = |engine| {
            Session::start(
                program.clone(),
                &Script::random_keys(3, length),
                engine,
                &Hardware::Ideal,
            )
        };
        let [native, interpreted] = [Engine::Native, Engine::Interpreter].map(|engine| {
            let mut session = start(engine).unwrap();
            while let Event::Output(_) = session.run(Limit::NONE.or_time(length)) {}
            assert_eq!(session.elapsed(), length, "{seed}");
            session.machine().snapshot()
        });
        assert!(native == interpreted, "{seed}");
        let mut session = start(Engine::Interpreter).unwrap();
        let check = Check::new(&session, program.settings.check.budget);
        let report = check.play(&mut session, Limit::NONE.or_time(length));
        assert!(report.smooth && report.frames > 500, "{seed}: {report}");
    }
}

/// Checks that no fault is missed, and that at least `least_named` percent are named.
fn assert_sharp(seed: u64, faults: impl Iterator<Item = Fault>, least_named: usize) {
    let design = Design::new(seed);
    let program = build(&design.text(), "selftest", None);
    let validation = Validation::new(&program, Session::config(&program, &Script::default()));
    let report =
        validation.run(faults.filter(|it| it.kind.detection != Detection::Person)).unwrap();
    println!("seed {seed}, {:?}:\n{report}", design.style);
    let (named, missed) = (report.count(Outcome::Named), report.count(Outcome::Missed));
    assert!(missed == 0 && named * 100 >= report.trials.len() * least_named, "seed {seed}");
}

#[test]
fn the_self_test_misses_no_fault_of_a_sample() {
    for seed in [0, 3, 5, 6] {
        let one_of =
            |kind: &'static FaultKind| kind.faults().nth(7 * seed as usize % kind.faults().len());
        assert_sharp(seed, FaultKind::all().iter().filter_map(one_of), 75);
    }
}

#[test]
#[ignore = "takes about a minute for each seed"]
fn the_self_test_misses_no_fault_of_the_catalogue() {
    let seeds = std::env::var("SYMPHONY_SEEDS").unwrap_or("2".into());
    seeds.split(',').for_each(|seed| assert_sharp(seed.parse().unwrap(), Fault::all(), 90));
}

#[test]
fn the_failure_screen_names_the_instruction_and_no_stock_op() {
    let cases = [
        ("asr-as-lsr", ["Look at lsl, lsr and asr", "asr flags, r1, r2", "Actual 00000001"]),
        ("register-stuck:r5:16:low", ["load_32 r5, [0x", "in r5", "Actual 55545555"]),
        // This is one of the first writer's registers.
        ("register-stuck:r10:1:high", ["load_32 r10, [0x", "in r10", "Actual 55555557"]),
        ("condition-stuck:2:low", ["Look at Which bits", "Instruction jl 0x", "1 if it jumps"]),
    ];
    for seed in [0, 7] {
        let program = build(&Design::new(seed).text(), "selftest", None);
        for (fault, phrases) in cases {
            let hardware = Hardware::Miswired(fault.parse().unwrap());
            let session =
                Session::start(program.clone(), &Script::default(), Engine::Native, &hardware);
            let mut session = session.unwrap();
            assert!(run_to_verdict(&mut session, SELF_TEST_CYCLES).is_some(), "{seed} {fault}");
            let machine = session.machine_mut();
            machine.run(machine.cycles() + 200_000);
            let text = machine.screen().text(machine.memory()).unwrap();
            let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
            assert!(phrases.iter().all(|it| words.contains(it)), "{seed} {fault}:\n{text}");
        }
    }
}
