//! `simulator draw`. The expected scores are worked out from the game's table of costs.

use std::fs;
use std::path::Path;

use symphony_circuit::build::Builder;
use symphony_circuit::{Circuit, Component, ComponentKind as K};
use symphony_files::saves::folders_with;
use symphony_host::Disk;

use crate::Folder;

const MAIN: &str = "schematics/architecture/Mine";

fn put(folder: &Folder, path: &str, circuit: &Circuit) {
    fs::create_dir_all(folder.0.path().join(path)).unwrap();
    folder.write(&format!("{path}/circuit.data"), circuit.to_bytes());
}

fn save(circuit: &Circuit) -> Folder {
    let folder = Folder::with(&[]);
    put(&folder, MAIN, circuit);
    folder
}

/// What is printed, and the page.
fn draw(folder: &Folder) -> (String, String) {
    let said = folder.run(&format!("draw {MAIN} -o page.html")).success().stdout;
    (said, String::from_utf8(folder.read("page.html")).unwrap())
}

#[track_caller]
fn assert_estimate(folder: &Folder, gates: u64, delay: u64) {
    let said = folder.run(&format!("draw {MAIN}")).success().stdout;
    let expected = format!("estimate is a gate score of {gates} and a delay score of {delay}.");
    assert!(said.contains(&expected), "no `{expected}` in:\n{said}");
}

/// One component between an input and an output.
fn single(component: Component) -> Circuit {
    let mut builder = Builder::new();
    let input = builder.input("In", 8);
    let output = builder.add(component, &[input])[0];
    builder.output("Out", 8, output);
    builder.finish()
}

#[test]
fn costs_follow_the_width() {
    for (kind, width, gates, delay) in [
        (K::XOR, 1, 4, 3),
        (K::WORD_XOR, 32, 128, 3),
        (K::SWITCH, 5, 10, 1),
        (K::DELAY, 32, 160, 4),
        (K::MUX, 32, 194, 4),          // 6 x 32 + 2
        (K::EQUAL, 24, 146, 12),       // 10 + ceil(log2(3))
        (K::LESS_SIGNED, 32, 443, 72), // 100 + ceil(24 x 100 / 7)
        (K::NEGATE, 3, 38, 10),        // 100 + ceil(-5 x 100 / 8)
        (K::INCREMENT, 2, 10, 4),      // the delay is at least 4
        (K::ADD, 32, 400, 200),
        (K::MULTIPLY, 32, 6400, 800),  // 32 x 32 x 400 / 64
        (K::SHIFT_LEFT, 32, 1000, 22), // 150 x 32 x 5 / 24, and ceil(13 x 5 / 3)
        (K::ROTATE_LEFT, 4, 75, 9),
    ] {
        assert_estimate(&save(&single(Component::new(kind, width))), gates, delay);
    }
}

#[test]
fn a_ram_costs_by_its_size_and_its_ports() {
    // 256 bytes, with two ports. The second is a DRAM whose pipeline has a depth of 3.
    for (settings, gates, delay) in [(vec![0], 52 * 256, 6 + 3), (vec![1, 3], 3 * 256, 512 / 4)] {
        let mut builder = Builder::new();
        let on = builder.input("On", 1);
        let ports = [K::LOAD_PORT, K::STORE_PORT].map(|it| (Component::new(it, 8), vec![on]));
        builder.ram(Component { memory_size: 256, settings, ..Component::new(K::RAM, 8) }, &ports);
        builder.gate(K::NOT, 1, &[on]);
        let folder = save(&builder.finish());
        assert_estimate(&folder, gates + 1, delay);
        let said = folder.run(&format!("draw {MAIN}")).success().stdout;
        assert!(said.contains("Without the RAMs and their ports, the gate score is 1."), "{said}");
    }
}

#[test]
fn a_path_runs_from_a_memory_to_a_memory_and_a_lone_component_has_no_delay() {
    let mut builder = Builder::new();
    let next = builder.signal();
    let now = builder.gate(K::BIT_DELAY, 1, &[next]);
    let inverse = builder.gate(K::NOT, 1, &[now]);
    builder.join(next, inverse);
    builder.gate(K::COUNTER, 8, &[]);
    assert_estimate(&save(&builder.finish()), 5 + 1 + 170, 4 + 1);
}

#[test]
fn a_concatenator_that_is_too_wide_to_run_is_scored() {
    let mut builder = Builder::new();
    let input = builder.input("In", 64);
    let wide = builder.gate(K::CONCATENATOR_2, 8, &[input, input]);
    builder.gate(K::WORD_NOT, 64, &[wide]);
    assert_estimate(&save(&builder.finish()), 64, 1);
}

#[test]
fn the_players_results_replace_base_costs() {
    let levels = "\"xor_gate\",true,\"a, b\",3&2&1|\r\nbyte_mux,true,Default,45&3&1|37&9&1|60&2&1|\r\n\
                  and_gate,true,Default,2&2&1|\r\nxnor,false,Default,9&9&1|\r\nnonsense\r\n";
    for (kind, cost, gates, delay) in [
        (K::XOR, [-1, 0], 3, 2),
        (K::WORD_XOR, [-1, 0], 3 * 16, 2),
        (K::MUX, [-1, 0], 5 * 16 - 3, 9),
        (K::MUX, [0, -1], 8 * 16 - 4, 2),
        (K::MUX, [45, 3], 6 * 16 - 3, 3),
        (K::AND, [-1, 0], 1, 1),
        (K::XNOR, [-1, 0], 4, 3),
    ] {
        let folder = save(&single(Component { cost, ..Component::new(kind, 16) }));
        folder.write("levels.txt", levels);
        assert_estimate(&folder, gates, delay);
    }
}

/// Two uses of a custom XOR in a row, and one beside them.
fn with_customs() -> (Circuit, Circuit) {
    let mut builder = Builder::custom(7);
    let input = builder.input("In", 1);
    let output = builder.gate(K::XOR, 1, &[input, input]);
    builder.output("Out", 1, output);
    let (custom, mut builder) = (builder.finish(), Builder::new());
    let input = builder.input("Start", 1);
    let [first, beside] = [(); 2].map(|()| builder.instance(&custom, &[input])[0]);
    let second = builder.instance(&custom, &[first])[0];
    builder.output("Slow", 1, second);
    builder.output("Fast", 1, beside);
    (builder.finish(), custom)
}

#[test]
fn the_slowest_path_goes_through_custom_components() {
    let (mut main, custom) = with_customs();
    (main.header.gate_score, main.header.delay_score) = (12, 6);
    let folder = save(&main);
    put(&folder, "schematics/foundry/Parts/Inner", &custom);
    let (said, page) = draw(&folder);
    assert!(said.contains("recorded a gate score of 12 and a delay score of 6"), "{said}");
    assert!(!said.contains("estimate") && !page.contains("estimate"), "{said}");
    let steps = said.lines().skip_while(|line| !line.contains("Adds")).skip(1);
    let steps: Vec<_> =
        steps.map(|it| Vec::from_iter(it.split_whitespace().take(3)).join(" ")).collect();
    assert_eq!(steps, ["0 0 Input", "3 3 XOR", "3 6 XOR", "0 6 Output"]);
    assert!(said.contains("in the \"Inner\" at") && said.contains("\"Slow\""), "{said}");
    // The main circuit and two uses are coloured. The third use has a drawing with no path.
    let coloured = page.split("<section").skip(1).map(|it| it.contains("\"net path\""));
    assert_eq!(Vec::from_iter(coloured), [true, true, true, false]);
}

#[test]
fn a_circuit_that_cannot_run_is_drawn_with_the_reason() {
    let mut builder = Builder::new();
    let back = builder.signal();
    let inverse = builder.gate(K::NOT, 1, &[back]);
    builder.join(back, inverse);
    for (circuit, reason) in [(builder.finish(), "circular"), (with_customs().0, "is missing")] {
        let (said, page) = draw(&save(&circuit));
        assert!(said.contains("no estimate") && said.contains(reason), "{said}");
        assert!(page.contains(reason) && page.contains("\"suspect first\""));
        assert_eq!(page.matches("class=\"part\"").count(), circuit.components.len());
    }
    assert!(draw(&save(&Circuit::default())).1.contains("<svg"));
}

#[test]
fn a_players_text_stays_text() {
    let (text, (mut main, mut custom)) = ("</title><img>\x1b\u{202e}", with_customs());
    for circuit in [&mut main, &mut custom] {
        circuit.components.iter_mut().for_each(|it| it.label = text.into());
        circuit.wires.iter_mut().for_each(|it| it.comment = text.into());
    }
    main.components.iter_mut().filter(|it| it.kind == K::CUSTOM).for_each(|it| it.label.clear());
    let folder = save(&main);
    put(&folder, "schematics/foundry/a&lt;\u{202e}", &custom);
    let (said, page) = draw(&folder);
    assert!(page.contains("&lt;img&gt;") && !page.contains("<img") && !page.contains("a&lt;"));
    assert!(![said, page].concat().contains(['\x1b', '\u{202e}']));
}

#[test]
fn the_page_never_replaces_a_file_of_the_save() {
    let folder = save(&with_customs().0);
    for file in ["levels.txt", "Settings.txt", &format!("{MAIN}/circuit.data")] {
        folder.run(&format!("draw {MAIN} -o {file}")).failure(&["a file of a save"]);
    }
    folder.run(&format!("draw {MAIN} -o no/page.html")).failure(&["existing folder"]);
    assert!(folder.run(&format!("draw {MAIN} -o -")).success().stdout.starts_with("<!DOCTYPE"));
}

/// A download does not say what its author scored, but three gates with a delay of 2 are the best
/// XOR and XNOR, and these authors have them.
#[test]
#[ignore = "needs SYMPHONY_SHARED"]
fn the_hubs_circuits_of_plain_gates_score_as_the_game_recorded() {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is set");
    let hub = folders_with(&Disk, &Path::new(&shared).join("circuits/hub"), "circuit.data");
    let read =
        |at: &Path| Circuit::from_bytes(&fs::read(at.join("circuit.data")).unwrap()).unwrap();
    let folder = Folder::with(&[("levels.txt", "xor_gate,true,A,3&2&1|\nxnor,true,A,3&2&1|")]);
    hub.iter()
        .for_each(|(name, at)| put(&folder, &format!("schematics/foundry/{name}"), &read(at)));
    // These have adders, comparators and the like, which cost what their authors scored.
    let plain = hub
        .iter()
        .filter(|(name, _)| !["hub-150", "hub-225"].iter().any(|it| name.starts_with(it)));
    let differing = plain.filter_map(|(name, _)| {
        let output =
            folder.command("draw").arg(format!("schematics/foundry/{name}")).output().unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        (!said.contains("Our own count is the same")).then(|| format!("{name}: {said}"))
    });
    assert_eq!((differing.collect::<String>(), hub.len()), (String::new(), 31));
}
