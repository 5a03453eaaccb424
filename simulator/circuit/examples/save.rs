//! Writes the bundled CPU into a save folder, as an architecture: `save FOLDER NAME`.

use std::path::Path;
use std::{env, fs, io};

use symphony_circuit::example::Save;

fn main() -> io::Result<()> {
    let [_, folder, name] = &env::args().collect::<Vec<_>>()[..] else {
        return Err(io::Error::other("give a folder and a name"));
    };
    let save = Save::symphony();
    let customs = save.foundry.iter().map(|(name, bytes)| (format!("foundry/{name}"), bytes));
    for (path, bytes) in customs.chain([(format!("architecture/{name}"), &save.circuit)]) {
        let folder = Path::new(folder).join("schematics").join(path);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("circuit.data"), bytes)?;
    }
    Ok(())
}
