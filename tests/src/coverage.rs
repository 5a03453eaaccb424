//! Lists the lines of each ROM that none of the tests in this process ran.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;

use symphony_language::{PlaceKind, Program};

const FOLDER_VARIABLE: &str = "SYMPHONY_COVERAGE";

/// By file name and line number: whether the line has run, and its text.
type Lines = BTreeMap<(String, u32), (bool, String)>;

/// A flag for each address of the program, or none if coverage is not wanted.
pub fn blank(program: &Program) -> Vec<bool> {
    std::env::var_os(FOLDER_VARIABLE).map_or(Vec::new(), |_| vec![false; program.bytes.len()])
}

/// Takes in one game and rewrites its ROM's list. Variants and other builds of a ROM share a list,
/// so it goes by lines and not by addresses.
pub fn add(program: &Program, ran: &[bool]) {
    static HAS_RUN: Mutex<BTreeMap<String, Lines>> = Mutex::new(BTreeMap::new());

    let Some(folder) = std::env::var_os(FOLDER_VARIABLE) else { return };
    let mut roms = HAS_RUN.lock().unwrap();
    let lines = roms.entry(program.name.clone()).or_default();
    for place in program.places().iter().filter(|place| place.kind == PlaceKind::Instruction) {
        for line in place.calls.iter().map(|call| call.line).chain([place.line]) {
            let key = (program.files()[line.file].name.clone(), line.number);
            let entry = lines.entry(key).or_insert_with(|| (false, program.line_text(line).into()));
            entry.0 |= ran[place.address as usize];
        }
    }
    let list: String = (lines.iter().filter(|(_, (has_run, _))| !has_run))
        .map(|((file, number), (_, text))| format!("{file}:{number}: {}\n", text.trim()))
        .collect();
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(Path::new(&folder).join(format!("{}.txt", program.name)), list).unwrap();
}
