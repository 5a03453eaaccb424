//! A program being played.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use serde::{Deserialize, Serialize};
use symphony_files::diagnostic::Diagnostics;
use symphony_language::{DEFAULT_PROGRAM, Program};
use symphony_machine::{Engine, KeyEvent, Persistent, Picture, Width};
use symphony_session::live::{Live, Notice, Stroke, Terms, Typist};
use symphony_session::sound::Sampler;
use symphony_session::{Hardware, Limit, Script, front, script};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::circuit::Circuit;
use crate::host::{Dropped, Host};
use crate::order::Order;
use crate::packing::{pack, unpack};
use crate::problem::{Problem, Refusal, problems, receive, send};

/// What the bundled games call the variable that holds their best score.
const SCORE_VARIABLES: [&str; 2] = ["high_score", "top_score"];

/// What to play.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    /// Without one, a circuit runs by itself.
    #[tsify(optional)]
    order: Option<Order>,
    /// The values for `in`, as in a file.
    #[serde(default)]
    input: String,
    /// Persistent memory, from a [`Memento`].
    #[tsify(optional)]
    record: Option<String>,
    /// The milliseconds that it runs unseen, as fast as it can, before it keeps step.
    #[serde(default)]
    head_start: f64,
    /// Milliseconds since 1970.
    date: f64,
    sample_rate: u32,
}

impl Setup {
    fn take_order(&mut self) -> Option<Order> {
        let mut order = self.order.take()?;
        // A painted maze has a persistent memory apart, with its score where the stock maze's is.
        if order.maze.is_some() && order.program == DEFAULT_PROGRAM {
            order.settings.push(("STOCK_MAZE".into(), 0));
        }
        Some(order)
    }
}

/// What a run leaves for the next.
#[derive(Serialize, Tsify)]
pub struct Memento {
    /// Persistent memory, packed.
    memory: String,
    /// The higher, the better; 0 if the program has none that we know of.
    score: u32,
}

/// What has happened in a tick.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tick {
    /// The values of `out` that are no tones.
    outputs: Vec<u32>,
    problems: Vec<Problem>,
    /// The speed, or how the run ended.
    status: String,
    is_over: bool,
    /// The screen's size, if it has changed and [`Game::pixels`] has more.
    screen: Option<(u32, u32)>,
    /// When the next tick is due, by the host's clock.
    due: f64,
}

/// A session that keeps step with the host's clock.
#[wasm_bindgen]
pub struct Game {
    host: Host,
    live: Live,
    /// Knows the host's keys by their places.
    typist: Typist<String>,
    sampler: Sampler,
    picture: Option<Picture>,
    recorded: Persistent,
    /// What the next tick has to say.
    reports: Vec<Diagnostics>,
}

/// Starts a program on the ideal CPU.
#[wasm_bindgen]
pub fn play(host: Host, setup: &Ts<Setup>) -> Result<Game, Refusal> {
    let mut setup = receive(setup)?;
    let order = setup.take_order().context("there is no program")?;
    let program = order.build(&host, &Dropped::new(&host))?;
    Game::new(host, setup, &Hardware::Ideal, program, Diagnostics::default())
}

/// Starts one on a player's circuit.
#[wasm_bindgen(js_name = playOnCircuit)]
pub fn play_on_circuit(
    host: Host,
    setup: &Ts<Setup>,
    circuit: &Ts<Circuit>,
) -> Result<Game, Refusal> {
    let mut setup = receive(setup)?;
    let (hardware, program, doubts) = receive(circuit)?.wire(&host, setup.take_order())?;
    Game::new(host, setup, &hardware, program, doubts)
}

impl Game {
    fn new(
        host: Host,
        setup: Setup,
        hardware: &Hardware,
        program: Program,
        wiring_doubts: Diagnostics,
    ) -> Result<Game, Refusal> {
        let program = Arc::new(program);
        let record = setup.record.and_then(|text| unpack(&text, Persistent::SIZE as usize));
        let script = Script {
            input: script::parse_input("input", setup.input.as_bytes())?,
            persistent: Persistent::from_bytes(&record.unwrap_or_default()),
            clock: Some(duration(setup.date).as_nanos() as u64),
            ..Script::default()
        };
        let (mut session, doubts) =
            front::power_on(program, &script, Engine::Interpreter, hardware)?;
        session.run_with(Limit::NONE.or_time(duration(setup.head_start)), &mut ());
        let terms = Terms { speed: session.hz(), limit: Limit::NONE, tones: false };
        Ok(Game {
            reports: vec![wiring_doubts, session.program().warnings.clone(), doubts],
            live: Live::new(session, terms, duration(host.now())),
            host,
            typist: Typist::default(),
            sampler: Sampler::new(setup.sample_rate),
            picture: None,
            recorded: script.persistent,
        })
    }
}

#[wasm_bindgen]
impl Game {
    /// Runs the machine up to the present.
    pub fn tick(&mut self) -> Ts<Tick> {
        let mut outputs = Vec::new();
        for notice in self.live.tick(|| duration(self.host.now())) {
            match notice {
                Notice::Output(value) => outputs.push(value),
                Notice::Tone(time, tone) => self.sampler.play(time, tone),
                Notice::Report(report) => self.reports.push(report),
            }
        }
        let (live, session) = (&self.live, self.live.session());
        let picture = (!live.is_warming_up()).then(|| session.machine().picture());
        let screen = picture.as_ref().filter(|_| picture != self.picture);
        let screen = screen.map(|picture| (picture.width, picture.height));
        self.picture = picture;
        send(&Tick {
            outputs,
            problems: self.reports.drain(..).flat_map(|report| problems(&report)).collect(),
            status: live.ending().map_or_else(|| live.speed(), |it| it.describe(session)),
            is_over: live.ending().is_some(),
            screen,
            due: live.due().as_secs_f64() * 1000.0,
        })
    }

    /// The screen at the last tick, as red, green, blue and alpha.
    pub fn pixels(&self) -> Vec<u8> {
        let pixels = self.picture.as_ref().map_or(&[][..], |picture| &picture.pixels);
        let opaque = pixels.iter().map(|&[red, green, blue]| [red, green, blue, u8::MAX]);
        opaque.collect::<Vec<_>>().into_flattened()
    }

    /// The sound since the last call, from -1 to 1. A run that is over lets its last tone ring.
    pub fn sound(&mut self) -> Vec<f32> {
        const LONGEST_RING: Duration = Duration::from_secs(5);
        let ring = if self.live.ending().is_some() { LONGEST_RING } else { Duration::ZERO };
        let samples = self.sampler.take(self.live.session().elapsed() + ring);
        samples.into_iter().map(|sample| f32::from(sample) / f32::from(i16::MAX)).collect()
    }

    /// What to keep, if persistent memory has changed since the last call.
    pub fn memento(&mut self) -> Option<Ts<Memento>> {
        let (program, machine) = (self.live.session().program(), self.live.session().machine());
        if *machine.persistent() == self.recorded {
            return None;
        }
        self.recorded = machine.persistent().clone();
        let variable = SCORE_VARIABLES.iter().find_map(|name| program.symbol(name));
        let score = variable.map_or(0, |it| machine.memory().load(it.value as u32, Width::Word));
        Some(send(&Memento { memory: pack(&self.recorded.to_bytes()), score }))
    }

    /// A key goes down. The names are a `KeyboardEvent`'s `key` and `code`.
    pub fn press(&mut self, label: &str, place: String) {
        let mode = self.live.session().machine().config().keyboard;
        if let Some(stroke) = Stroke::named(label, Some(&*place).filter(|it| !it.is_empty()), mode)
        {
            let events = self.typist.press(place, stroke);
            self.send(events);
        }
    }

    /// A key comes up, or with no `place` all do.
    pub fn release(&mut self, place: Option<String>) {
        let events = self.typist.release(|down, _| place.as_ref().is_none_or(|it| it == down));
        self.send(events);
    }

    fn send(&mut self, events: Vec<KeyEvent>) {
        events.into_iter().for_each(|event| self.live.key(event.key, event.pressed));
    }
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}
