//! `--circuit`: a player's own gates behind every command.

use std::path::{Path, PathBuf};

use symphony_circuit::build::Builder;
use symphony_circuit::example::Save;
use symphony_circuit::{ChosenProgram, Circuit, Component, ComponentKind, InitialData, Link};

use crate::Folder;

const COUNT: &str = "
    mov r1, 0
again:
    add r1, r1, 1
    store_32 [0x100], r1
    out r1
    cmp r1, 3
    jne again
done:
    jmp done
";

impl Folder {
    pub fn write_below(&self, path: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.0.path().join(path).parent().unwrap()).unwrap();
        self.write(path, contents);
    }

    /// A copy of the samples that show one fault each.
    fn with_faults() -> Folder {
        fn copy(folder: &Folder, from: &Path, to: &str) {
            for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
                let to = format!("{to}/{}", entry.file_name().display());
                match entry.path() {
                    inner if inner.is_dir() => copy(folder, &inner, &to),
                    file => folder.write_below(&to, std::fs::read(file).unwrap()),
                }
            }
        }
        let folder = Folder::with(&[]);
        copy(&folder, &Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/samples/faults"), ".");
        folder
    }

    /// A save folder `save` with the bundled Symphony as the architecture `name`.
    pub fn with_save(name: &str) -> Folder {
        let (folder, save) = (Folder::with(&[("a.asm", COUNT)]), Save::symphony());
        folder.write_below(
            &format!("save/schematics/architecture/{name}/circuit.data"),
            save.circuit,
        );
        for (name, bytes) in save.foundry {
            folder.write_below(&format!("save/schematics/foundry/cpu/{name}/circuit.data"), bytes);
        }
        folder
    }

    /// `c/circuit.data`: a counter `n` that fetches from a RAM, with whatever `more` adds, which is
    /// given a wire that is on and the count. `a.bin` is its program.
    fn with_counter(more: impl FnOnce(&mut Builder, Wire, Wire)) -> Folder {
        let mut b = Builder::new();
        let on = b.gate(ComponentKind::ON, 1, &[]);
        let count = b.add(Component::new(ComponentKind::COUNTER, 8).labelled("n"), &[])[0];
        let byte = rom(&mut b, "Program", 100, InitialData::Assembler, [on, count]);
        b.gate(ComponentKind::WORD_NOT, 8, &[byte]);
        more(&mut b, on, count);
        let folder = Folder::with(&[("a.bin", "ABC")]);
        folder.write_below("c/circuit.data", b.finish().to_bytes());
        folder
    }
}

type Wire = symphony_circuit::build::Signal;

fn rom(b: &mut Builder, label: &str, id: i64, initial_data: InitialData, port: [Wire; 2]) -> Wire {
    let ram =
        Component { id, memory_size: 256, initial_data, ..Component::new(ComponentKind::RAM, 8) };
    b.ram(ram.labelled(label), &[(Component::new(ComponentKind::LOAD_PORT, 8), port.into())])[0]
}

fn is(b: &mut Builder, count: Wire, value: u64) -> Wire {
    let value = b.constant(8, value);
    b.gate(ComponentKind::EQUAL, 8, &[count, value])
}

#[test]
fn every_engine_ends_at_the_jump_to_itself_in_the_ideal_cpus_cycle() {
    let folder = Folder::with(&[("a.asm", COUNT)]);
    for engine in ["native", "interpreter", "plain"] {
        let command =
            format!("run a.asm --circuit example --engine {engine} --headless --record k");
        assert_eq!(folder.run(&command).success().values(), [1, 2, 3], "{engine}");
        // One `mov`, three rounds of five, and the last jump.
        assert!(String::from_utf8(folder.read("k")).unwrap().contains("@17 end"), "{engine}");
    }
}

#[test]
fn pacman_gives_the_ideal_cpus_picture_and_tones() {
    let folder = Folder::with(&[("k", "1 tap enter\n5.5 hold left 1\n")]);
    let play = |cpu: &str| {
        let command = format!("run {cpu} --headless --keys k --seconds 7 --screenshot s.png");
        (folder.run(&command).success().stdout, folder.read("s.png"))
    };
    let ideal = play("");
    assert!(ideal.0.starts_with(&format!("{}\n", 0xC0DE)));
    assert!(play("--circuit example") == ideal);
}

#[test]
fn check_profile_and_test_judge_a_circuit_as_they_do_the_ideal_cpu() {
    let folder = Folder::with(&[("a.asm", COUNT)]);
    folder.write(
        "rom.toml",
        "name = 'a'\nsources = ['a.asm']\n[[test]]\nname = 't'\nout = [1, 2, 3]",
    );
    folder.run("test . --circuit example").success();
    for command in ["check psnake --seconds 1.5 --json", "profile . --json"] {
        let ideal = folder.run(command).success().json();
        assert_eq!(folder.run(&format!("{command} --circuit example")).success().json(), ideal);
    }
}

#[test]
fn a_circuit_is_found_by_its_name_its_folder_or_its_file() {
    let folder = Folder::with_save("Mine");
    let inside = "save/schematics/architecture/Mine";
    for name in ["mine --save-folder save", "save", inside, &format!("{inside}/circuit.data")] {
        let outcome = folder.run(&format!("run a.asm --headless --circuit {name}"));
        assert_eq!(outcome.success().values(), [1, 2, 3], "{name}");
    }
    folder
        .run("run --circuit Other --save-folder save")
        .failure(&["no circuit `Other`", "\"Mine\""]);
    folder.write("save/settings.txt", "token");
    folder.run("run --circuit save/settings.txt").failure(&["is not a circuit"]);

    folder.write_below("alone/circuit.data", Save::symphony().circuit);
    folder.run("run a.asm --headless --circuit alone").failure(&["is missing", "--foundry"]);
    folder.run("run a.asm --headless --circuit alone --foundry save/schematics/foundry").success();
}

#[test]
fn the_spec_isa_beside_a_circuit_is_the_programs_and_a_bin_needs_none() {
    let folder = Folder::with_save("Mine");
    let (isa, stock) = ("save/schematics/architecture/Mine/spec.isa", crate::own_isa::STOCK);
    folder.write(isa, stock.replace("\nout ", "\nsend "));
    folder.write("b.asm", "send 7\ndone:\njmp done");
    assert_eq!(folder.run("run b.asm --headless --circuit save").success().values(), [7]);
    folder.write(isa, "not an ISA");
    folder.write("b.bin", [0x12, 0, 0, 9, 0x58, 0x0F, 0, 4]);
    assert_eq!(folder.run("run b.bin --headless --circuit save").success().values(), [9]);
}

#[test]
fn a_halt_and_a_short_circuit_name_the_tick_and_the_components() {
    let halting = Folder::with_counter(|b, _, count| {
        let third = is(b, count, 2);
        b.add(
            Component { text: "done\x1b".into(), ..Component::new(ComponentKind::HALT, 1) },
            &[third],
        );
    });
    let said = halting.run("run a.bin --headless --circuit c").success().stderr;
    assert!(said.contains("the Halt at") && said.contains(r#"in tick 2: "done\u{1b}""#), "{said}");

    let shorting = Folder::with_counter(|b, on, count| {
        let (sixth, nine) = (is(b, count, 5), b.constant(8, 9));
        let drivers =
            [[on, count], [sixth, nine]].map(|pins| b.gate(ComponentKind::SWITCH, 8, &pins));
        b.join(drivers[0], drivers[1]);
    });
    let outcome = shorting.run("run a.bin --headless --circuit c");
    outcome.failure(&["short circuit in tick 5", "drives 0x5", "drives 0x9"]);
}

#[test]
fn other_rams_get_their_own_data_and_an_option_chooses_the_programs() {
    let folder = Folder::with_counter(|b, on, count| {
        let byte = rom(b, "Table", 200, InitialData::File, [on, count]);
        b.add(Component::new(ComponentKind::SWITCHED_OUTPUT, 8), &[on, byte]);
    });
    let run =
        |more: &str| folder.run(&format!("run a.bin --headless --circuit c --cycles 3 {more}"));
    assert!(run("").success().stderr.contains("\"Table\" at"));
    folder.write_below("c/sandbox/200.bin", [4, 5, 6]);
    assert_eq!(run("").success().values(), [4, 5, 6]);
    assert_eq!(run("--program-ram table").success().values(), [65, 66, 67]);
    run("--program-ram 1,1").failure(&["no RAM is `1,1`", "\"Program\""]);
}

#[test]
fn the_samples_send_what_the_games_rules_give_on_every_engine() {
    let folder = Folder::with_faults();
    let cases: [(&str, &[u32]); 8] = [
        ("zero.bin --circuit shift-width --cycles 1", &[2048]),
        ("zero.bin --circuit narrow-switch --cycles 1", &[5]),
        ("zero.bin --circuit touching-pins --cycles 1", &[0]),
        ("zero.bin --circuit static-value --cycles 1", &[12]),
        ("file-ram/t.asm --circuit file-ram", &[42]),
        ("--circuit no-ram/inverter --input no-ram/in.txt", &[254, 253, 252]),
        ("--circuit own-program --cycles 4", &[11, 22, 33, 44]),
        (
            "second-ram/code.bin --circuit second-ram/cpu --ram table=second-ram/table.bin --cycles 3",
            &[11, 22, 33],
        ),
    ];
    for (arguments, expected) in cases {
        for engine in ["native", "interpreter", "plain"] {
            let outcome = folder.run(&format!("run --headless --engine {engine} {arguments}"));
            assert!(!outcome.stderr.contains("may differ"), "{outcome:?}");
            assert_eq!(outcome.success().values(), expected, "{arguments} on {engine}");
        }
    }
}

#[test]
fn a_file_for_a_ram_must_fit_it_and_is_never_written_over() {
    let folder = Folder::with_faults();
    folder.write("long.bin", [0; 257]);
    folder.write("t.asm", "U8 100");
    let run = |more: &str| {
        let program = "second-ram/code.bin --circuit second-ram/cpu";
        folder.run(&format!("run {program} --headless --cycles 1 {more}"))
    };
    assert!(run("").success().stderr.contains("--ram LABEL=FILE"));
    assert_eq!(run("--ram 100,0=t.asm").success().values(), [101]);
    run("--ram Table=long.bin").failure(&["only 256 of the 257 bytes"]);
    run("--ram Table=none.bin").failure(&["none.bin"]);
    run("--ram Code=zero.bin").failure(&["takes the program"]);
    run("--ram Table=zero.bin --ram 100,0=t.asm").failure(&["more than one file"]);
    run("--ram Table=zero.bin --record zero.bin").failure(&["zero.bin"]);
    assert_eq!(folder.read("zero.bin"), [0; 4]);
    assert_eq!(run("--ram Table").code, Some(2));
}

#[test]
fn a_program_that_is_asked_for_is_never_swapped_for_another() {
    let folder = Folder::with_faults();
    folder.run("run zero.bin --headless --circuit no-ram/inverter").failure(&["name no program"]);
    for command in ["run pacman --headless", "run -D LIVES=5 --headless", "level"] {
        folder.run(&format!("{command} --circuit own-program")).failure(&["holds only 256"]);
    }
}

#[test]
fn a_symphony_with_a_program_of_its_own_runs_that_only_if_pacman_cannot_be_built() {
    let (folder, inside) = (Folder::with_save("Mine"), "save/schematics/architecture/Mine");
    let mut cpu = Circuit::from_bytes(&Save::symphony().circuit).unwrap();
    let memory = cpu.components.iter_mut().find(|it| it.label == "Main Memory").unwrap();
    memory.programs =
        vec![ChosenProgram { level: "campaign/sandbox".into(), path: "sandbox/own.asm".into() }];
    folder.write(&format!("{inside}/circuit.data"), cpu.to_bytes());
    folder.write_below(&format!("{inside}/sandbox/own.asm"), "out 7\ndone:\njmp done\n");
    let first = || folder.run("run --circuit save --headless --seconds 1").success().values()[0];
    assert_eq!(first(), 0xC0DE);
    folder.write(&format!("{inside}/spec.isa"), crate::own_isa::STOCK.replace("\nadd ", "\nplus "));
    assert_eq!(first(), 7);
}

#[test]
fn a_ram_in_a_custom_component_gets_its_data_in_a_save_and_in_a_download() {
    let mut b = Builder::custom(9);
    let port = [b.gate(ComponentKind::ON, 1, &[]), b.input("", 8)];
    let byte = rom(&mut b, "Table", 200, InitialData::File, port);
    b.output("", 8, byte);
    let table = b.finish();
    let folder = Folder::with_counter(|b, on, count| {
        let byte = b.instance(&table, &[count])[0];
        b.add(Component::new(ComponentKind::SWITCHED_OUTPUT, 8), &[on, byte]);
    });
    for (circuit, main, custom) in [
        ("save", "schematics/architecture/Mine", "schematics/foundry/roms/Table"),
        ("hub", "main", "dependencies/00/Table"),
    ] {
        folder
            .write_below(&format!("{circuit}/{main}/circuit.data"), folder.read("c/circuit.data"));
        folder.write_below(&format!("{circuit}/{custom}/circuit.data"), table.to_bytes());
        folder.write(&format!("{circuit}/{custom}/200.bin"), [4, 5, 6]);
        let outcome = folder.run(&format!("run a.bin --headless --circuit {circuit} --cycles 3"));
        assert_eq!(outcome.success().values(), [4, 5, 6], "{circuit}");
    }
}

#[test]
fn missing_parts_are_named_at_once_and_a_save_of_game_0_is_to_be_copied_first() {
    let folder = Folder::with_faults();
    let old = ["\"Inverter\"", "game 0.x", "Copy the whole save folder", "blank"];
    for command in ["run zero.bin --headless --circuit", "diagnose"] {
        folder.run(&format!("{command} missing-parts")).failure(&["id, 601", "id, 602", "id, 603"]);
        folder.run(&format!("{command} old-part")).failure(&old);
        folder.run(&format!("{command} old-part/schematics/foundry/Inverter")).failure(&old[1..]);
    }
    let schematics = folder.0.path().join("old-part/schematics");
    std::fs::rename(schematics.join("foundry"), schematics.join("component_factory")).unwrap();
    folder.run("diagnose old-part").failure(&old);
}

#[test]
fn several_screens_are_side_by_side_or_shown_alone() {
    // Each is put in the mode with pixels, and keeps its first resolution: 964x723.
    let folder = Folder::with_counter(|b, on, _| {
        let (mode, pixels) = (b.constant(8, 0), b.constant(8, 2));
        for target in [100, 0] {
            let links = vec![Link { target, ..Link::default() }];
            b.add(
                Component { links, ..Component::new(ComponentKind::SCREEN, 8) },
                &[on, mode, pixels],
            );
        }
    });
    let picture = |more: &str| {
        let command =
            format!("run a.bin --headless --circuit c --cycles 9 --screenshot s.png {more}");
        folder.run(&command).success();
        image::load_from_memory(&folder.read("s.png")).unwrap().into_rgb8()
    };
    let [both, linked, unlinked] = ["", "--screen 1", "--screen 2"].map(picture);
    assert_eq!((both.dimensions(), linked.dimensions()), ((2 * 964 + 8, 723), (964, 723)));
    // "A" is 010_000_01.
    assert_eq!(
        [&both, &linked, &unlinked].map(|it| it[(0, 0)].0),
        [[73, 0, 85], [73, 0, 85], [0; 3]]
    );
    folder.run("run a.bin --circuit c --screen 3").failure(&["the circuit has 2"]);
}

#[test]
fn the_debugger_steps_a_circuit_both_ways_and_watches_its_components() {
    let folder = Folder::with(&[("a.asm", COUNT)]);
    let commands = "watch [0x100] if r1 == 2\nrun\nassert cycle == 8\nassert @Instruction == [pc]\n\
                    delete all\nbacki 6\nassert r1 == 1 && [0x100] == 0\nset r1 = 2\nrun\n\
                    assert cycle == 12\ncomponents store_32\n";
    folder.write("commands", commands);
    let said = folder.run("debug a.asm --circuit example -x commands").success().stdout;
    assert!(said.contains("jump to itself") && said.contains("@store_32 = "), "{said}");

    let counter = Folder::with_counter(|_, _, _| {});
    counter
        .write("commands", "watch @N if @n % 4 == 0\nrun\nrun\nback-run\nassert cycle == 4\np r1");
    let outcome = counter.run("debug a.bin --circuit c -x commands");
    outcome.failure(&["Watchpoint 1: 7 -> 8", "commands:6", "Register File"]);
}

#[test]
fn waveforms_have_each_labelled_components_changes() {
    let folder = Folder::with_counter(|b, _, count| {
        let second = is(b, count, 1);
        b.add(Component::new(ComponentKind::SWITCH, 8).labelled("$end of it"), &[second, count]);
        for (label, value) in [("a b", 2), ("a_b", 3), ("a.b", 4), ("n.2", 5), ("n", 6)] {
            b.constant(8, value);
            b.last().label = label.into();
        }
    });
    folder.run("run a.bin --circuit c --cycles 3 --vcd w.vcd").success();
    let bytes = folder.read("w.vcd");
    let mut parser = vcd::Parser::new(&bytes[..]);
    let header = parser.parse_header().unwrap();
    let commands: Vec<_> = parser.map(Result::unwrap).collect();
    let changes = |name: &str| -> Vec<String> {
        let code = header.find_var(&["circuit", name]).unwrap().code;
        let change = |command: &vcd::Command| match command {
            vcd::Command::ChangeVector(id, bits) if *id == code => Some(bits.to_string()),
            _ => None,
        };
        commands.iter().filter_map(change).collect()
    };
    assert_eq!(changes("n"), ["0", "1", "10"]);
    assert_eq!(changes("_end_of_it"), ["z", "1", "z"]);
    let alike = ["a_b_2", "a_b", "a_b_3", "n_2", "n_3"].map(changes).concat();
    assert_eq!(alike, ["10", "11", "100", "101", "110"]);
}

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set")).join(path)
}

/// The last picture of a short game of PacMan.
fn pacman(folder: &Folder, options: &[&str]) -> Vec<u8> {
    folder.write("k", "1 tap enter\n5.5 hold left 1\n7 hold up 1\n");
    let mut command = folder.command("run --headless --keys k --seconds 12 --screenshot s.png");
    let output = command.args(options).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    folder.read("s.png")
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn a_players_stock_symphony_gives_the_ideal_cpus_picture_of_pacman() {
    let (folder, save) = (Folder::with(&[]), shared("circuits/asymphony-stock"));
    assert!(pacman(&folder, &["--circuit", save.to_str().unwrap()]) == pacman(&folder, &[]));
}

#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn pacman_plays_on_a_players_renumbered_symphony_once_its_cmp_is_mended() {
    let (folder, save) = (Folder::with(&[]), shared("circuits/asymphony"));
    let isa = std::fs::read_to_string(save.join("schematics/architecture/ASymphony/spec.isa"));
    let isa = isa.unwrap();
    // Op 10 with `flags` as D is the `cmp` with an immediate, which the circuit has on op 13.
    assert_eq!(isa.matches("00111010 1111").count(), 1);
    folder.write("spec.isa", isa.replace("00111010 1111", "00111101 1111"));
    let on_circuit = pacman(&folder, &["--isa", "spec.isa", "--circuit", save.to_str().unwrap()]);
    assert!(on_circuit == pacman(&folder, &["--isa", "spec.isa"]));
    let picture = image::load_from_memory(&on_circuit).unwrap().into_rgb8();
    assert_eq!(
        picture.dimensions(),
        image::load_from_memory(&pacman(&folder, &[])).unwrap().into_rgb8().dimensions()
    );
}
