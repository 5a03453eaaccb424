//! Runs the cases that `data/README.md` describes.

use serde::Deserialize;
use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_isa::{Assembly, Isa, assemble_file};

#[derive(Deserialize)]
struct Recording {
    isa: Vec<RecordedIsa>,
}

#[derive(Deserialize)]
struct RecordedIsa {
    name: String,
    text: String,
    programs: Vec<RecordedProgram>,
    #[serde(default)]
    includes: HashMap<String, String>,
}

#[derive(Deserialize)]
struct RecordedProgram {
    text: String,
    expect: String,
}

fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/data")
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// What went wrong, if the outcome is not the `expected` one.
fn difference(
    isa: &Result<Isa, Diagnostics>,
    assemble: impl Fn(&Isa) -> Result<Assembly, Diagnostics>,
    expected: &str,
) -> Option<String> {
    let (outcome, report) = match isa.as_ref().map(assemble) {
        Err(errors) => ("isa-error".into(), errors.to_string()),
        Ok(Ok(assembly)) => (hex(&assembly.bytes), String::new()),
        Ok(Err(errors)) => {
            let line = errors.sources().line_number(errors.items()[0].span.expect("a place"));
            (format!("error:{line}"), errors.to_string())
        }
    };
    let agrees = outcome == expected || expected == "error" && outcome.starts_with("error:");
    (!agrees).then(|| format!("expected {expected:.200}, got {outcome:.200}\n{report}"))
}

/// Checks every row of a table, and counts them.
fn check_table(folder: &Path, table: &str) -> usize {
    let table = fs::read_to_string(folder.join(table)).unwrap();
    let mut isas = HashMap::new();
    let mut failures = Vec::new();
    for row in table.lines().skip(1) {
        let [isa, asm, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row: {row}");
        };
        let isa = isas.entry(isa).or_insert_with(|| Isa::load(&Disk, &(&folder.join(isa)).into()));
        let bytes =
            expected.ends_with(".bin").then(|| hex(&fs::read(folder.join(expected)).unwrap()));
        let assemble = |isa: &Isa| assemble_file(&Disk, isa, &(&folder.join(asm)).into());
        let failure = difference(isa, assemble, bytes.as_deref().unwrap_or(expected));
        failures.extend(failure.map(|failure| format!("{asm}: {failure}")));
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    table.lines().count() - 1
}

fn check_recording(file: &str) {
    let recording: Recording =
        toml::from_str(&fs::read_to_string(data().join(file)).unwrap()).unwrap();
    assert!(!recording.isa.is_empty());
    for RecordedIsa { name, text, programs, includes } in &recording.isa {
        let isa = Isa::parse("spec.isa", text.as_bytes());
        for RecordedProgram { text, expect } in programs {
            if let Some(failure) =
                difference(&isa, |isa| crate::assemble_with(isa, text, includes), expect)
            {
                panic!("{name}: {text:?}: {failure}");
            }
        }
    }
}

#[test]
fn the_projects_cases_pass() {
    assert_eq!(check_table(&data(), "cases.tsv"), 107);
}

#[test]
fn corners_agree_with_the_game() {
    check_recording("corners.toml");
}

#[test]
fn generated_programs_agree_with_the_game() {
    check_recording("generated.toml");
}

#[test]
#[ignore = "reads the public suite from the folder in SYMPHONY_SHARED"]
fn the_public_suite_passes() {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is not set");
    assert_eq!(check_table(&Path::new(&shared).join("conformance"), "upstream.tsv"), 646);
}
