//! Puts a saved circuit on the board: which RAM takes the program, what the others hold, and what
//! runs if no program is named.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use symphony_circuit::{ComponentPlace, CpuParts, InitialData, Netlist, Ram};
use symphony_files::file_types::has_extension;
use symphony_files::{Files, Memory, printable, printable_path};
use symphony_isa::Isa;
use symphony_language::{BuildOptions, DEFAULT_PROGRAM, Program, analyze};

use super::contents;
use super::saved::Saved;
use crate::Hardware;
use crate::circuit::Wiring;

/// What the user has said about a run on a circuit. RAMs go by their label, or as `X,Y`.
#[derive(Clone, Copy, Default)]
pub struct WireOptions<'a> {
    /// The program. With none it is PacMan, unless the circuit cannot run that.
    pub program: Option<&'a Path>,
    /// The id of the programming level that is being played. The RAMs then start with the save's
    /// data for that level, and its program takes PacMan's place.
    pub level: Option<&'a str>,
    /// An ISA in place of the `spec.isa` beside the circuit.
    pub isa: Option<&'a Path>,
    /// The RAM that takes the program.
    pub program_ram: Option<&'a str>,
    /// Other RAMs, each with the file that it starts with.
    pub ram_files: &'a [(String, PathBuf)],
    /// The one screen to show, counted from 1.
    pub screen: Option<usize>,
    /// Whether to go component by component.
    pub is_plain: bool,
}

/// A circuit on the board.
pub struct Connected {
    /// The circuit as the CPU.
    pub hardware: Hardware,
    /// The program to build: `None` if the circuit has no RAM for one, and so runs [`no_program`].
    pub program: Option<PathBuf>,
    /// The ISA to build it for, unless that is stock Symphony.
    pub isa: Option<PathBuf>,
    /// What is doubtful about the run.
    pub warnings: Vec<String>,
}

/// What a circuit runs that has no RAM for a program.
pub fn no_program() -> Program {
    let (mut files, name) = (Memory::default(), Path::new("circuit.asm"));
    files.insert(name, "");
    analyze(&files, name, &BuildOptions::default()).into_program().expect("it has no error")
}

impl Saved {
    /// Puts it on the board.
    pub fn wire(&self, files: &dyn Files, options: WireOptions) -> Result<Connected> {
        let netlist = Arc::new(self.netlist()?);
        let given = options.ram_files.iter();
        let given = given.map(|(ram, file)| Ok((named_ram(&netlist, ram)?, file.as_path())));
        let given = given.collect::<Result<Vec<_>>>()?;
        let cpu_parts = self.cpu_parts(&netlist, options, &given);
        let (cpu_parts, own) = match (options.program, options.level) {
            (None, Some(level)) => self.own_program(files, &netlist, cpu_parts, level)?.unzip(),
            _ => (cpu_parts?, None),
        };
        let (mut wiring, mut warnings) = (Wiring::new(netlist, cpu_parts), Vec::new());
        wiring.is_plain = options.is_plain;
        if let Some(number) = options.screen {
            let count = wiring.netlist.screens().len();
            ensure!(
                (1..=count).contains(&number),
                "there is no screen {number}: the circuit has {count}"
            );
            wiring.screen = Some(number - 1);
        }

        let any_isa = options.isa.or(self.isa.as_deref());
        let mut program =
            cpu_parts.map(|_| options.program.unwrap_or(DEFAULT_PROGRAM.as_ref()).into());
        if own.is_some() {
            program = own;
        } else if options.program.is_none()
            && let Some(own) = self.in_place_of_pacman(files, &wiring, any_isa)
        {
            let (name, file) = (&self.name, printable_path(&own));
            warnings
                .push(format!("`{name}` cannot run PacMan, so it runs its own program, `{file}`"));
            program = Some(own);
        } else if options.program.is_none()
            && program.is_some()
            && wiring.netlist.screens().is_empty()
        {
            let message = "no program is named and the save has none, so it is PacMan, although \
                           the circuit has no screen";
            warnings.push(message.to_owned());
        }
        // Bytes need no ISA, so one that the game would refuse does not stand in their way.
        let is_bytes = program.as_deref().is_none_or(|program| has_extension(program, &["bin"]));
        let is_usable = |isa: &&Path| !is_bytes || Isa::load(files, &(*isa).into()).is_ok();
        let isa = options.isa.or(self.isa.as_deref().filter(is_usable));
        wiring.has_isa = program.is_some() && (isa.is_some() || !is_bytes || self.folder.is_none());

        warnings.extend(self.fill(files, &mut wiring, &given, any_isa, options.level)?);
        warnings.extend(wiring.doubts());
        let hardware = Hardware::Circuit(Arc::new(wiring));
        Ok(Connected { hardware, program, isa: isa.map(Path::to_owned), warnings })
    }

    /// The data that a RAM starts with in a run, if the save has it and it can be read. A second copy
    /// of the program is no table.
    pub fn table(&self, files: &dyn Files, netlist: &Netlist, ram: usize) -> Option<Vec<u8>> {
        let find = |ram: usize| contents::find(files, self, netlist, &netlist.rams()[ram], None);
        let program = CpuParts::find(netlist).ok().and_then(|it| find(it.program));
        let file = find(ram).filter(|file| Some(file) != program.as_ref())?;
        contents::read(files, &file, self.isa.as_deref()).ok()
    }

    /// `None` if no RAM can hold a program and none is named. `given` has the RAMs with other files.
    fn cpu_parts(
        &self,
        netlist: &Netlist,
        options: WireOptions,
        given: &[(usize, &Path)],
    ) -> Result<Option<CpuParts>> {
        if let Some(ram) = options.program_ram {
            return Ok(Some(CpuParts::with_program(netlist, named_ram(netlist, ram)?)));
        }
        let unclear = match CpuParts::find(netlist) {
            Ok(cpu_parts) => return Ok(Some(cpu_parts)),
            Err(unclear) => unclear,
        };
        let mut left = unclear.candidates.clone();
        left.retain(|ram| given.iter().all(|(other, _)| other != ram));
        match (&left[..], options.program) {
            (&[ram], _) => Ok(Some(CpuParts::with_program(netlist, ram))),
            ([], None) => Ok(None),
            ([], Some(_)) if unclear.candidates.is_empty() => bail!(
                "cannot run `{}`: {unclear}\nTo run the circuit by itself, name no program.",
                self.name
            ),
            _ => bail!("cannot run `{}`: {unclear}{}", self.name, self.advice.program_ram),
        }
    }

    /// The save's program for a level, with the parts that run it. It is `None` for a circuit that may
    /// be built for that level alone: one whose RAMs, if it has any, all start empty.
    fn own_program(
        &self,
        files: &dyn Files,
        netlist: &Netlist,
        cpu_parts: Result<Option<CpuParts>>,
        level: &str,
    ) -> Result<Option<(CpuParts, PathBuf)>> {
        if let Ok(Some(parts)) = cpu_parts
            && let Some(file) =
                contents::program(files, self, netlist, &netlist.rams()[parts.program], level)
        {
            return Ok(Some((parts, file)));
        }
        let starts_empty =
            |ram: &Ram| ram.initial_data == InitialData::Zeros && ram.programs.is_empty();
        ensure!(
            netlist.rams().iter().all(starts_empty) || cpu_parts?.is_none(),
            "the save has no program of `{}` for the level `{level}`; name one",
            self.name
        );
        Ok(None)
    }

    /// The save's own program, if it has one and cannot run PacMan.
    fn in_place_of_pacman(
        &self,
        files: &dyn Files,
        wiring: &Wiring,
        isa: Option<&Path>,
    ) -> Option<PathBuf> {
        let ram = &wiring.netlist.rams()[wiring.cpu_parts?.program];
        let own = contents::find(files, self, &wiring.netlist, ram, None)?;
        // With bytes and no ISA, only the level's register file speaks for a Symphony.
        let may_be_symphony =
            isa.is_some() || !has_extension(&own, &["bin"]) || wiring.register_file().is_some();
        let options = BuildOptions { isa: isa.map(Path::to_owned), ..BuildOptions::default() };
        let runs_pacman = may_be_symphony
            && !wiring.netlist.screens().is_empty()
            && (analyze(files, Path::new(DEFAULT_PROGRAM), &options).into_program())
                .is_ok_and(|pacman| pacman.memory_used <= ram.size as u64);
        (!runs_pacman).then_some(own)
    }

    /// Reads the contents of every RAM but the program's, and warns of those that cannot be found.
    fn fill(
        &self,
        files: &dyn Files,
        wiring: &mut Wiring,
        given: &[(usize, &Path)],
        isa: Option<&Path>,
        level: Option<&str>,
    ) -> Result<Vec<String>> {
        let (netlist, mut warnings) = (Arc::clone(&wiring.netlist), Vec::new());
        for (index, ram) in netlist.rams().iter().enumerate() {
            let place = ram_place(&netlist, index);
            let mut named = given.iter().filter(|&&(ram, _)| ram == index);
            let file = named.next().map(|&(_, file)| file.to_owned());
            let is_named = file.is_some();
            ensure!(named.next().is_none(), "{place} is given more than one file");
            if wiring.cpu_parts.is_some_and(|cpu_parts| cpu_parts.program == index) {
                ensure!(!is_named, "{place} takes the program, so give its file as the program");
                continue;
            }
            let Some(file) = file.or_else(|| contents::find(files, self, &netlist, ram, level))
            else {
                if !matches!(ram.initial_data, InitialData::Zeros | InitialData::Persistent) {
                    let advice = self.advice.ram_data;
                    warnings
                        .push(format!("{place} starts empty: its data is not in the save{advice}"));
                }
                continue;
            };
            let bytes = contents::read(files, &file, isa)?;
            if bytes.len() > ram.size {
                let (size, length, file) = (ram.size, bytes.len(), printable_path(&file));
                let message =
                    format!("{place} holds only {size} of the {length} bytes of `{file}`");
                ensure!(!is_named, message);
                warnings.push(message);
            }
            wiring.contents.push((index, bytes.into()));
        }
        Ok(warnings)
    }
}

fn ram_place(netlist: &Netlist, ram: usize) -> ComponentPlace {
    netlist.place(netlist.parts()[netlist.rams()[ram].part].origin)
}

/// The RAM with this label, or at this position.
fn named_ram(netlist: &Netlist, name: &str) -> Result<usize> {
    let places: Vec<_> = (0..netlist.rams().len()).map(|ram| ram_place(netlist, ram)).collect();
    let position = name.replace(['(', ')', ' '], "");
    let mut found = (0..places.len()).filter(|&ram| {
        let place = &places[ram];
        place.label.trim().to_lowercase() == name.trim().to_lowercase()
            || position == format!("{},{}", place.position.x, place.position.y)
    });
    let list: String = places.iter().map(|place| format!("\n  {place}")).collect();
    match (found.next(), found.next()) {
        (Some(ram), None) => Ok(ram),
        (None, _) if places.is_empty() => bail!("the circuit has no RAM"),
        (None, _) => bail!("no RAM is `{}`; the circuit has:{list}", printable(name)),
        _ => bail!("several RAMs are `{}`; the circuit has:{list}", printable(name)),
    }
}
