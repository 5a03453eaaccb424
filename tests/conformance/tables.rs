//! Runs the tables of cases that `data/README.md` describes.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use symphony_assembler::{Isa, assemble_file};

/// Checks every row of a table, and counts them.
fn check_table(folder: &Path, table: &str) -> usize {
    let table = fs::read_to_string(folder.join(table)).unwrap();
    let mut isas = HashMap::new();
    let mut failures = Vec::new();
    for row in table.lines().skip(1) {
        let [isa, asm, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("bad row: {row}");
        };
        let isa = isas.entry(isa).or_insert_with(|| Isa::load(&(&folder.join(isa)).into()));
        if let Err(failure) = check(folder, isa.as_ref(), asm, expected) {
            failures.push(format!("{asm}: expected {expected}, got {failure}"));
        }
    }
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
    table.lines().count() - 1
}

fn check(
    folder: &Path,
    isa: Result<&Isa, impl ToString>,
    asm: &str,
    expected: &str,
) -> Result<(), String> {
    let isa = match (isa, expected) {
        (Err(_), "isa-error") => return Ok(()),
        (Ok(_), "isa-error") => return Err("a valid ISA".into()),
        (isa, _) => isa.map_err(|errors| errors.to_string())?,
    };
    match assemble_file(isa, &(&folder.join(asm)).into()) {
        Ok(ours) if fs::read(folder.join(expected)).is_ok_and(|game| game == ours.bytes) => Ok(()),
        Ok(ours) => Err(format!("the bytes {:02x?}", &ours.bytes[..ours.bytes.len().min(64)])),
        Err(errors) => {
            let span = errors.items()[0].span.ok_or_else(|| errors.to_string())?;
            let line = format!("error:{}", errors.sources().line_number(span));
            if ["error", &line].contains(&expected) { Ok(()) } else { Err(errors.to_string()) }
        }
    }
}

#[test]
fn the_projects_cases_pass() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/data");
    assert_eq!(check_table(&data, "cases.tsv"), 107);
}

#[test]
#[ignore = "reads the public suite from the folder in SYMPHONY_SHARED"]
fn the_public_suite_passes() {
    let shared = std::env::var_os("SYMPHONY_SHARED").expect("SYMPHONY_SHARED is not set");
    assert_eq!(check_table(&Path::new(&shared).join("conformance"), "upstream.tsv"), 646);
}
