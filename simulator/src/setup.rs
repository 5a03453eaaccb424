//! The options that say which program to run, and on what machine.

use std::io::{Read, stdin};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use symphony_files::diagnostic::Diagnostics;
use symphony_host::Disk;
use symphony_judge::campaign::Level;
use symphony_judge::programming::Challenge;
use symphony_language::Program;
use symphony_machine::{KeyboardMode, MemorySize, Resolutions};
use symphony_session::script::{self, MAX_FILE_BYTES};
use symphony_session::{Hz, Limit, ParseHzError, Script, Session, front};

use crate::cpu::CpuArgs;
use crate::program::ProgramArgs;

/// What `--hz` asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speed {
    Fixed(Hz),
    Max,
}

fn speed(text: &str) -> Result<Speed, ParseHzError> {
    if text.eq_ignore_ascii_case("max") { Ok(Speed::Max) } else { text.parse().map(Speed::Fixed) }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KeyboardName {
    Localized,
    Positional,
}

/// The machine, and what is fed to it. An option overrides the key file's setting.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Machine")]
pub struct MachineArgs {
    /// The CPU's speed, such as 250k or 10M, or `max` for the host's best [default: 1M]
    #[arg(long, value_name = "SPEED", value_parser = speed)]
    pub hz: Option<Speed>,
    /// Play a key file, typed or recorded
    #[arg(long, value_name = "FILE")]
    pub keys: Option<PathBuf>,
    /// The values for `in`, one a line, or `-` for stdin
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The keyboard's mode [default: localized]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    keyboard: Option<KeyboardName>,
    /// The size of main memory, a power of two such as 64K [default: the manifest's, or 16M]
    #[arg(long, value_name = "SIZE", value_parser = script::parse_memory_size, conflicts_with = "circuit")]
    memory: Option<MemorySize>,
    /// Number the screen's resolutions 0 to 7, as the game did before 2.1
    #[arg(long)]
    older_resolutions: bool,
    #[command(flatten)]
    pub cpu: CpuArgs,
}

impl MachineArgs {
    /// The key file and the input file.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.keys.iter().chain(&self.input).cloned()
    }

    /// The script of `--keys`, or an empty one, with the other options applied.
    pub fn script(&self) -> Result<Script> {
        self.script_or(|| Ok(Script::default()))
    }

    /// Like [`script`](Self::script), with a script for when there is no `--keys`.
    pub fn script_or(&self, fallback: impl FnOnce() -> Result<Script>) -> Result<Script> {
        let mut script = match &self.keys {
            Some(path) => read(path, Script::parse)?,
            None => fallback()?,
        };
        if let Some(path) = &self.input {
            script.input = read(path, script::parse_input)?;
        }
        if let Some(Speed::Fixed(hz)) = self.hz {
            script.hz = Some(hz);
        }
        let keyboard = self.keyboard.map(|name| match name {
            KeyboardName::Localized => KeyboardMode::Localized,
            KeyboardName::Positional => KeyboardMode::Positional,
        });
        script.keyboard = keyboard.or(script.keyboard);
        script.memory = self.memory.or(script.memory);
        if self.older_resolutions {
            script.resolutions = Some(Resolutions::Older);
        }
        Ok(script)
    }

    /// Powers the machine on, and prints what is doubtful about it.
    pub fn session(&self, program: Arc<Program>, script: &Script) -> Result<Session> {
        let (session, doubts) =
            front::power_on(program, script, self.cpu.engine(), &self.cpu.hardware)?;
        symphony_host::report(&doubts);
        Ok(session)
    }
}

fn read<T>(path: &Path, parse: fn(&str, &[u8]) -> Result<T, Diagnostics>) -> Result<T> {
    if path != Path::new("-") {
        return Ok(parse(&path.to_string_lossy(), &symphony_host::read(path, MAX_FILE_BYTES)?)?);
    }
    let mut bytes = Vec::new();
    stdin().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).context("cannot read stdin")?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "stdin has over {} MiB", MAX_FILE_BYTES >> 20);
    Ok(parse("stdin", &bytes)?)
}

/// How long to run.
#[derive(Clone, Copy, clap::Args)]
pub struct LimitArgs {
    /// Stop after this much emulated time
    #[arg(long, value_name = "S", value_parser = script::parse_duration)]
    seconds: Option<Duration>,
    /// Stop after this many cycles
    #[arg(long, value_name = "N")]
    cycles: Option<u64>,
}

impl LimitArgs {
    /// The limit, if one was given.
    pub fn limit(self) -> Option<Limit> {
        (self.seconds.is_some() || self.cycles.is_some()).then(|| Limit {
            cycles: self.cycles.unwrap_or(u64::MAX),
            time: self.seconds.unwrap_or(Duration::MAX),
        })
    }
}

/// How long a programming level waits for a program.
#[derive(Clone, Copy, clap::Args)]
pub struct Patience {
    /// Give up a programming level's test after this many ticks [default: 10000000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub max_ticks: Option<u64>,
}

/// A programming level, for the commands that look into a program.
#[derive(Clone, clap::Args)]
#[command(mut_arg("max_ticks", |it| it.requires("level")))]
pub struct LevelArgs {
    /// Play a programming level, such as `sort`; with no PROGRAM, the save's own for it
    #[arg(long, value_name = "LEVEL", conflicts_with_all = ["keys", "input"])]
    level: Option<String>,
    #[command(flatten)]
    patience: Patience,
}

impl LevelArgs {
    /// The level, if one is named. `cpu` then takes the save's data for it, and is the save's own
    /// if neither a circuit nor a program is named.
    pub fn challenge(
        &self,
        seed: Option<u64>,
        cpu: &mut CpuArgs,
        program: &ProgramArgs,
    ) -> Result<Option<Challenge>> {
        let Some(level) = self.level.as_deref().map(Level::find).transpose()? else {
            return Ok(None);
        };
        let challenge = Challenge::new(level, seed.unwrap_or(0), self.patience.max_ticks)?;
        cpu.level = Some(level);
        if cpu.circuit.circuit.is_none() && program.chosen().is_none() {
            cpu.circuit.circuit = Some(cpu.circuit.places.solution(level)?);
        }
        Ok(Some(challenge))
    }
}

/// A session that nobody plays, for the commands that measure a program.
#[derive(Clone, clap::Args)]
pub struct TrialArgs {
    #[command(flatten)]
    pub program: ProgramArgs,
    #[command(flatten)]
    limit: LimitArgs,
    /// Cycles that a frame may take, if fewer than a 60th of a second [default: the manifest's, for its map]
    #[arg(long, value_name = "CYCLES")]
    budget: Option<u64>,
    /// Play random arrows and Enter from this seed, in place of the manifest's keys
    #[arg(long, value_name = "N", conflicts_with = "keys")]
    seed: Option<u64>,
    #[command(flatten)]
    pub machine: MachineArgs,
}

/// What [`TrialArgs`] ask for.
pub struct Trial {
    pub session: Session,
    pub limit: Limit,
    pub budget: Option<u64>,
    /// The level that the session has begun.
    pub challenge: Option<Challenge>,
}

impl TrialArgs {
    /// Whether the options say what to play, in place of the manifest.
    pub fn has_own_keys(&self) -> bool {
        self.seed.is_some() || self.machine.keys.is_some()
    }

    /// The tests of `level`, or else the options, then the manifest's `[check]`, then a minute of
    /// random keys. Fails at once if one of `outputs` cannot be written.
    pub fn trial(
        &mut self,
        level: Option<&LevelArgs>,
        outputs: &[&Option<PathBuf>],
    ) -> Result<Trial> {
        if self.machine.hz == Some(Speed::Max) {
            crate::refuse_usage("frames are judged at one speed: give --hz a number, such as 1M");
        }
        let challenge =
            level.map(|it| it.challenge(self.seed, &mut self.machine.cpu, &self.program));
        let challenge = challenge.transpose()?.flatten();
        self.machine.cpu.connect(&mut self.program)?;
        self.program.other_inputs.extend(self.machine.files());
        self.program.check_outputs(outputs)?;
        let program = self.program.load()?;
        let limit = self.limit.limit();
        if let Some(level) = challenge {
            let mut session = self.machine.session(program, &self.machine.script()?)?;
            level.begin(&mut session);
            let limit = limit.unwrap_or(Limit::NONE);
            return Ok(Trial { session, limit, budget: self.budget, challenge });
        }
        let script = self.machine.script_or(|| {
            let hz = match self.machine.hz {
                Some(Speed::Fixed(hz)) => hz,
                _ => Hz::DEFAULT,
            };
            let length = limit.map(|limit| limit.time.min(hz.time_of(limit.cycles)));
            Ok(symphony_session::check::script(&Disk, &program, self.seed, length)?)
        })?;
        let limit = limit.unwrap_or_else(|| symphony_session::check::limit(&program, &script));
        // The manifest's budget was measured on its own map.
        let own_budget =
            program.settings.check.budget.filter(|_| self.program.options.map.is_none());
        let budget = self.budget.or(own_budget);
        Ok(Trial { session: self.machine.session(program, &script)?, limit, budget, challenge })
    }
}
