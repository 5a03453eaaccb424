//! `--watch`: builds the program again when one of its files is saved.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use anyhow::Result;
use symphony_assembler::Program;
use symphony_assembler::diagnostic::Diagnostics;

use crate::say;
use crate::setup::ProgramArgs;

/// A project has few files, and polling them sees every way in which editors save.
const POLL_EVERY: Duration = Duration::from_millis(150);

/// When a file was modified and how long it is, if it exists.
type Stamp = Option<(SystemTime, u64)>;

pub struct Watch {
    args: ProgramArgs,
    files: Vec<PathBuf>,
    seen: Vec<Stamp>,
    is_changing: bool,
    polled: Instant,
}

impl Watch {
    /// Builds the program, waiting for edits for as long as it has errors.
    pub fn start(args: &ProgramArgs) -> Result<(Arc<Program>, Watch)> {
        let (files, seen, polled) = (Vec::new(), Vec::new(), Instant::now());
        let mut watch = Watch { args: args.clone(), files, seen, is_changing: false, polled };
        let mut build = Some(watch.build());
        loop {
            match build {
                Some(Ok(program)) => {
                    program.warnings.print();
                    if watch.files.is_empty() {
                        say("Note: this program is built in, so there are no files to watch");
                    }
                    return Ok((Arc::new(program), watch));
                }
                Some(Err(errors)) if watch.seen.iter().all(Option::is_none) => {
                    return Err(errors.into());
                }
                Some(Err(errors)) => {
                    errors.print();
                    say("Waiting for a file to be saved. Ctrl+C stops.");
                }
                None => std::thread::sleep(POLL_EVERY),
            }
            build = watch.poll(Instant::now());
        }
    }

    /// A new build, once files have changed and then stayed as they are for a moment.
    pub fn poll(&mut self, now: Instant) -> Option<Result<Program, Diagnostics>> {
        if now - self.polled < POLL_EVERY {
            return None;
        }
        self.polled = now;
        let stamps: Vec<Stamp> = self.files.iter().map(stamp).collect();
        let was_changing = std::mem::replace(&mut self.is_changing, stamps != self.seen);
        self.seen = stamps;
        (was_changing && !self.is_changing).then(|| self.build())
    }

    fn build(&mut self) -> Result<Program, Diagnostics> {
        let (build, mut files) = self.args.build();
        // Known files keep their stamps from before the build, so a save during it is not missed.
        // They stay watched too, since a failed build may not have got as far as them.
        files.retain(|file| !self.files.contains(file));
        self.seen.extend(files.iter().map(stamp));
        self.files.extend(files);
        build
    }
}

fn stamp(file: &PathBuf) -> Stamp {
    let metadata = std::fs::metadata(file).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
