//! The solutions in a save folder, and what a player calls them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use symphony_circuit::ComponentKind;
use symphony_files::file_types::has_extension;
use symphony_files::saves::{ARCHITECTURES, folders_with, pick};
use symphony_files::{Files, printable, printable_path};
use symphony_session::front::{CIRCUIT_FILE, Saved, circuits};

use super::{FOUNDRY, LEVELS, Level, LevelKind, NOT_LEVELS, Progress, SCHEMATICS, UnknownLevel};

/// A circuit's name, which is safe to print, and its folder.
type Named = (String, PathBuf);

/// A circuit that was saved for a level, or an architecture with a program for one.
#[derive(Debug)]
pub struct Solution {
    /// Its level, or the name of a folder that is of no level that we know.
    pub level: Result<&'static Level, String>,
    /// The scheme, or the architecture and its program. Safe to print.
    pub name: String,
    /// The circuit's folder.
    pub folder: PathBuf,
    /// An architecture's program.
    pub program: Option<PathBuf>,
}

/// One of the game's save folders.
#[derive(Clone, Copy)]
pub struct SaveFolder<'a> {
    /// Where it is read.
    pub files: &'a dyn Files,
    /// The folder that has `schematics`.
    pub path: &'a Path,
}

impl SaveFolder<'_> {
    /// Every solution, in the order of the campaign, and then those of unknown levels.
    pub fn solutions(self) -> Vec<Solution> {
        let (architectures, mut all) = (self.below(ARCHITECTURES), Vec::new());
        let schemes = |level: Result<&'static Level, String>, id: &str| {
            let solution = move |(name, folder)| Solution {
                level: level.clone(),
                name,
                folder,
                program: None,
            };
            self.below(id).into_iter().map(solution)
        };
        for level in LEVELS.iter().filter(|level| level.id != FOUNDRY) {
            all.extend(schemes(Ok(level), level.id));
            for (architecture, folder) in &architectures {
                all.extend(self.programs(folder, level).into_iter().map(|program| Solution {
                    level: Ok(level),
                    name: format!("{architecture}: {}", file_name(&program)),
                    folder: folder.clone(),
                    program: Some(program),
                }));
            }
        }
        for folder in self.inside(&self.path.join(SCHEMATICS)) {
            let id = file_name(&folder);
            if Level::with_id(&id).is_none() && !NOT_LEVELS.contains(&&*id) {
                all.extend(schemes(Err(id.clone()), &id));
            }
        }
        all
    }

    /// The folder of the circuit that a player means: an architecture, `LEVEL/SCHEME`, a level or a
    /// custom component. With no name, it is the only CPU.
    pub fn circuit(self, name: Option<&str>) -> Result<PathBuf> {
        let cpus = circuits(self.files, self.path);
        let Some(name) = name else {
            return match &cpus[..] {
                [(_, only)] => Ok(only.clone()),
                [] => bail!(
                    "`{}` has no architecture, and no circuit for the level \"IO Devices\"; name a \
                     level or a custom component, or `example`, a circuit that is built in",
                    printable_path(self.path)
                ),
                _ => bail!("you have several circuits; choose one:{}", list("", &cpus)),
            };
        };
        if let Some(folder) = picked(&cpus, name) {
            return Ok(folder);
        }
        // A level's id means the level. Its title may as well be the name of a component.
        if let Some(level) = LEVELS.iter().find(|level| level.id == name) {
            return self.solution(level);
        }
        if let Some(folder) = self.custom(name)? {
            return Ok(folder);
        }
        let (head, scheme) = name.split_once(['/', '\\']).unwrap_or((name, ""));
        let level = Level::find(head);
        let (id, schemes) = match &level {
            Ok(level) if scheme.is_empty() => return self.solution(level),
            Ok(level) => (level.id, self.schemes(level)),
            Err(two @ UnknownLevel::Ambiguous(..)) => bail!(two.clone()),
            Err(_) if head.starts_with('.') || head.is_empty() || head.contains(':') => {
                ("", vec![])
            }
            Err(_) => (head, self.below(head)),
        };
        match (picked(&schemes, scheme), &schemes[..]) {
            (Some(folder), _) => return Ok(folder),
            (None, [(_, only)]) if scheme.is_empty() => return Ok(only.clone()),
            _ => {}
        }
        let choice = match level {
            _ if !schemes.is_empty() => list(&format!("{}/", printable(id)), &schemes),
            Err(UnknownLevel::NoSuchName { nearest: Some(nearest), .. }) => {
                format!("\n  \"{nearest}\"{}", list("", &cpus))
            }
            _ => list("", &cpus),
        };
        let more = if choice.is_empty() { "" } else { "; choose one of:" };
        bail!("you have no circuit `{}`{more}{choice}", printable(name))
    }

    /// The folder of a level's solution: the scheme that is chosen in the game, or the only one.
    pub fn solution(self, level: &Level) -> Result<PathBuf> {
        let mut schemes = self.schemes(level);
        if let Some(folder) = self.chosen(level).and_then(|name| picked(&schemes, &name)) {
            return Ok(folder);
        }
        if level.takes_architecture() {
            schemes.retain(|(_, folder)| !self.programs(folder, level).is_empty());
        }
        match &schemes[..] {
            [(_, only)] => Ok(only.clone()),
            [] => bail!("`{}` has no solution of the level {level}", printable_path(self.path)),
            _ => bail!(
                "you have several solutions of the level {level}; choose one:{}",
                list(&format!("{}/", level.id), &schemes)
            ),
        }
    }

    /// The circuits that the game offers at a level.
    fn schemes(self, level: &Level) -> Vec<Named> {
        self.below(if level.takes_architecture() { ARCHITECTURES } else { level.id })
    }

    /// The custom component with this name, with or without the folders that it lies in.
    fn custom(self, name: &str) -> Result<Option<PathBuf>> {
        let mut customs = self.below(FOUNDRY);
        if let Some(folder) = picked(&customs, name) {
            return Ok(Some(folder));
        }
        customs.retain(|(_, folder)| pick(&[&file_name(folder)], name).is_some());
        if customs.len() > 1 {
            let (name, choice) = (printable(name), list("", &customs));
            bail!("several custom components are called `{name}`; choose one:{choice}");
        }
        Ok(customs.pop().map(|(_, folder)| folder))
    }

    /// The scheme that `levels.txt` has for a level.
    fn chosen(self, level: &Level) -> Option<String> {
        let all = Progress::of_save(self.files, self.path).ok()?;
        all.into_iter().find(|it| it.level == level.id).map(|it| it.scheme)
    }

    /// An architecture's programs for a level: its sources or, if it has none, its RAMs' bytes.
    fn programs(self, architecture: &Path, level: &Level) -> Vec<PathBuf> {
        if !level.takes_architecture() {
            return Vec::new();
        }
        let files = self.inside(&architecture.join(level.id));
        let with =
            |end| Vec::from_iter(files.iter().filter(|it| has_extension(it, &[end])).cloned());
        Some(with("asm")).filter(|sources| !sources.is_empty()).unwrap_or_else(|| with("bin"))
    }

    fn below(self, folder: &str) -> Vec<Named> {
        folders_with(self.files, &self.path.join(SCHEMATICS).join(folder), CIRCUIT_FILE)
    }

    fn inside(self, folder: &Path) -> Vec<PathBuf> {
        let mut names = self.files.list(folder).unwrap_or_default();
        names.sort();
        names.iter().map(|name| folder.join(name)).collect()
    }
}

impl Level {
    /// Whether it is played on one of the player's architectures, and has no circuit of its own.
    pub fn takes_architecture(&self) -> bool {
        self.kind == LevelKind::Programming && self.locked().is_empty()
    }
}

/// Reads a circuit as [`Saved::read`] does, and names it after its level too.
pub fn read_circuit(
    files: &dyn Files,
    file: &Path,
    folder: &Path,
    foundry: Option<&Path>,
) -> Result<Saved> {
    // Most solutions use no custom component, and a foundry can have hundreds of files.
    let mut saved = Saved::read(files, file, folder, None)?;
    if saved.circuit.components.iter().any(|it| it.kind == ComponentKind::CUSTOM) {
        saved = Saved::read(files, file, folder, foundry)?;
    }
    // Nearly every scheme is called "Default".
    let level = Level::of_folder(folder).map(|level| format!("{}/", level.id));
    Ok(Saved { name: level.unwrap_or_default() + &saved.name, ..saved })
}

fn file_name(path: &Path) -> String {
    printable_path(path.file_name().unwrap_or_default().as_ref())
}

fn picked(circuits: &[Named], typed: &str) -> Option<PathBuf> {
    let names: Vec<&str> = circuits.iter().map(|(name, _)| name.as_str()).collect();
    pick(&names, typed).map(|index| circuits[index].1.clone())
}

fn list(prefix: &str, circuits: &[Named]) -> String {
    circuits.iter().map(|(name, _)| format!("\n  \"{prefix}{name}\"")).collect()
}
