//! `--watch`: wires the circuit and builds the program again when one of their files is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use symphony_files::diagnostic::{Diagnostic, Diagnostics};
use symphony_language::Program;

use crate::cpu::CpuArgs;
use crate::program::ProgramArgs;
use symphony_host::say;

/// A project has few files, and polling them sees every way in which editors save.
const POLL_EVERY: Duration = Duration::from_millis(150);

/// What changes when something is saved at a path.
#[derive(PartialEq, Eq)]
enum Stamp {
    Missing,
    File {
        modified: Option<SystemTime>,
        length: u64,
    },
    /// A folder of the program's, where any new file may be a source or a picture.
    Folder {
        modified: Option<SystemTime>,
    },
    /// A folder of the circuit's, where only a new folder can be a custom component. The game and
    /// this run may put other files there.
    Subfolders(BTreeSet<PathBuf>),
}

/// Whose file or folder is watched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Circuit,
    Program,
}

/// What the files give, as they were last saved.
pub struct Build {
    pub program: Arc<Program>,
    /// The options, with the CPU connected.
    pub program_args: ProgramArgs,
    pub cpu: CpuArgs,
    pub warnings: Vec<Diagnostics>,
}

pub struct Watch {
    /// The options as they were given, since a circuit chooses what they leave open.
    program_args: ProgramArgs,
    cpu: CpuArgs,
    seen: BTreeMap<(Owner, PathBuf), Stamp>,
    is_changing: bool,
    polled: Instant,
}

impl Watch {
    /// Makes the first build, waiting for edits for as long as it has errors. `cpu` has not been
    /// connected yet.
    pub fn start(program_args: &ProgramArgs, cpu: &CpuArgs) -> Result<(Build, Watch)> {
        let mut watch = Watch {
            program_args: program_args.clone(),
            cpu: cpu.clone(),
            seen: BTreeMap::new(),
            is_changing: false,
            polled: Instant::now(),
        };
        let mut build = Some(watch.build());
        loop {
            match build {
                Some(Ok(build)) => {
                    build.warnings.iter().for_each(symphony_host::report);
                    if watch.seen.is_empty() {
                        say("Note: this program is built in, so there are no files to watch");
                    }
                    return Ok((build, watch));
                }
                Some(Err(errors)) if watch.seen.values().all(|it| *it == Stamp::Missing) => {
                    return Err(errors.into());
                }
                Some(Err(errors)) => {
                    symphony_host::report(&errors);
                    say("Waiting for a file to be saved. Ctrl+C stops.");
                }
                None => std::thread::sleep(POLL_EVERY),
            }
            build = watch.poll(Instant::now());
        }
    }

    /// A new build, once files have changed and then stayed as they are for a moment.
    pub fn poll(&mut self, now: Instant) -> Option<Result<Build, Diagnostics>> {
        if now - self.polled < POLL_EVERY {
            return None;
        }
        self.polled = now;
        let was_changing = std::mem::take(&mut self.is_changing);
        for ((owner, path), seen) in &mut self.seen {
            let before = std::mem::replace(seen, stamp(*owner, path));
            self.is_changing |= before != *seen;
        }
        (was_changing && !self.is_changing).then(|| self.build())
    }

    fn build(&mut self) -> Result<Build, Diagnostics> {
        let (mut program_args, mut cpu) = (self.program_args.clone(), self.cpu.clone());
        let wired = cpu.wire(&mut program_args);
        self.add(Owner::Circuit, program_args.other_inputs.clone());
        let doubts = wired.map_err(diagnostics)?;
        let (program, files) = program_args.build();
        self.add(Owner::Program, files);
        let program = Arc::new(program?);
        Ok(Build { warnings: vec![doubts, program.warnings.clone()], program, program_args, cpu })
    }

    /// Known files keep their stamps from before the build, so a save during it is not missed.
    /// They stay watched too, since a failed build may not have got as far as them.
    fn add(&mut self, owner: Owner, paths: Vec<PathBuf>) {
        for path in paths {
            self.seen.entry((owner, path)).or_insert_with_key(|(_, path)| stamp(owner, path));
        }
    }
}

/// Any error, as a report that can stay on the screen.
pub fn diagnostics(error: anyhow::Error) -> Diagnostics {
    error.downcast().unwrap_or_else(|error| {
        let text = format!("{error:#}");
        let mut lines = text.lines().map(str::trim);
        let first = Diagnostic::error(lines.next().unwrap_or_default());
        lines.fold(first, Diagnostic::note).into()
    })
}

fn stamp(owner: Owner, path: &Path) -> Stamp {
    let Ok(metadata) = path.metadata() else { return Stamp::Missing };
    let modified = metadata.modified().ok();
    match owner {
        _ if !metadata.is_dir() => Stamp::File { modified, length: metadata.len() },
        Owner::Program => Stamp::Folder { modified },
        Owner::Circuit => {
            let inside = path.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            Stamp::Subfolders(inside.filter(|it| it.is_dir()).collect())
        }
    }
}
