//! Berkeley ABC, as another judge of whether two circuits are the same.

use std::fmt::Write;
use std::fs;
use std::io::read_to_string;
use std::process::{Command, Stdio};
use std::time::Duration;

use symphony_circuit::bits::{Bit, Gate, Logic, bit};
use symphony_circuit::engine::{BitTick, Given};
use symphony_circuit::{ComponentKind, Netlist, Part};
use wait4::Wait4;

/// A circuit without memory as a BLIF file, with the outputs that have these labels.
fn blif(netlist: &Netlist, outputs: &[&str]) -> String {
    let label = |part: &Part| netlist.component(part.origin).label.replace(' ', "_");
    let output = |wanted: &&str| {
        let own = |it: &&Part| it.kind == ComponentKind::OUTPUT && it.origin.instance == 0;
        let mut parts = netlist.parts().iter().filter(own);
        parts.find(|it| label(it) == wanted.replace(' ', "_")).expect("an output").inputs[0]
    };
    let (mut logic, mut given) = (Logic::with_seed(0), Given::default());
    let (mut text, mut names) = (".model circuit\n.inputs".to_owned(), vec!["zero".to_owned()]);
    for input in netlist.level_inputs() {
        let part = &netlist.parts()[input.part];
        let width = part.outputs[input.pin].width;
        given.level_inputs.push(logic.inputs(width.into()));
        names.extend((0..width).map(|place| format!("{}[{place}]", label(part))));
    }
    names[1..].iter().for_each(|name| write!(text, " {name}").unwrap());
    let tick = BitTick::new(netlist, outputs.iter().map(output).collect(), &[], |_| &[]).unwrap();
    let readings = tick.apply(&mut logic, &[], &given, &mut []).unwrap().readings;
    names.extend((names.len()..logic.gates().len()).map(|gate| format!("g{gate}")));
    let results = readings.iter().flat_map(|it| (0..64).map(|place| bit(&it.value, place)));
    text += "\n.outputs";
    (0..64 * outputs.len()).for_each(|index| write!(text, " out{index}").unwrap());
    text += "\n.names zero\n";
    let mut define = |name: &str, operands: &[Bit], rows: &[&str]| {
        let inputs = Vec::from_iter(operands.iter().map(|it| &*names[it.gate()]));
        writeln!(text, ".names {} {name}", inputs.join(" ")).unwrap();
        for row in rows {
            let cell = |(cell, bit): (char, &Bit)| match cell.to_digit(2) {
                Some(value) => char::from(b'0' + (value as u8 ^ u8::from(bit.is_inverted()))),
                None => cell,
            };
            writeln!(text, "{} 1", String::from_iter(row.chars().zip(operands).map(cell))).unwrap();
        }
    };
    for (gate, name) in logic.gates().iter().zip(&names) {
        let rows: &[&str] = match gate {
            Gate::False | Gate::Input => continue,
            Gate::And(_) => &["11"],
            Gate::Xor(_) => &["01", "10"],
            Gate::Mux(_) => &["11-", "0-1"],
            Gate::Majority(_) => &["11-", "1-1", "-11"],
        };
        define(name, gate.operands(), rows);
    }
    results.enumerate().for_each(|(index, bit)| define(&format!("out{index}"), &[bit], &["1"]));
    text + ".end\n"
}

/// What ABC says to a command in a folder with the two circuits, and its CPU time.
pub fn run(command: &str, circuits: [&Netlist; 2], outputs: &[&str]) -> (String, Duration) {
    let folder = tempfile::tempdir().unwrap();
    for (name, netlist) in ["a.blif", "b.blif"].into_iter().zip(circuits) {
        fs::write(folder.path().join(name), blif(netlist, outputs)).unwrap();
    }
    let mut abc = Command::new("berkeley-abc");
    abc.args(["-q", command]).current_dir(folder.path()).stdout(Stdio::piped());
    #[allow(clippy::zombie_processes, reason = "`wait4` waits for it")]
    let mut child = abc.spawn().expect("berkeley-abc is installed");
    let said = read_to_string(child.stdout.take().unwrap()).unwrap();
    let usage = child.wait4().unwrap().rusage;
    (said, usage.utime + usage.stime)
}

/// Whether its `cec` finds them the same, and its CPU time.
pub fn are_equivalent(circuits: [&Netlist; 2], outputs: &[&str]) -> (bool, Duration) {
    let (said, time) = run("cec a.blif b.blif", circuits, outputs);
    let are_same = said.contains("Networks are equivalent");
    assert!(are_same || said.contains("Networks are NOT EQUIVALENT"), "{said}");
    (are_same, time)
}
