//! Decides whether a mistake changes a CPU's behaviour, with nothing of the diagnosis in it: one
//! long random program runs on the right circuit and on the changed one. At a stage, it sees only
//! what the level's check sees.

use fastrand::Rng;
use symphony_circuit::{
    Choice, CpuParts, Devices, Evaluator, KeyboardMode, Netlist, Origin, State, Stop,
};

use super::save::{B, D, IMMEDIATE, Save, Spelling, stock_forms};

const MEMORY: usize = 1 << 24;

/// What a tick showed to the world.
#[derive(Clone, Debug, Default, PartialEq)]
struct Shown {
    fetched: usize,
    is_shorted: bool,
    outputs: Vec<u64>,
    settings: Vec<(u8, u64)>,
    stored: Vec<(usize, usize, u8)>,
}

#[derive(Default)]
struct World {
    keys: u64,
    inputs: u64,
    /// Whether each tick has a new input, read or not.
    is_level: bool,
    shown: Shown,
}

fn noise(seed: u64) -> Rng {
    Rng::with_seed(seed)
}

impl Devices for World {
    fn time(&self, tick: u64) -> u64 {
        noise(tick).u64(..)
    }
    fn key(&self, tick: u64, _: KeyboardMode) -> Option<u16> {
        (tick % 512 < 384).then(|| noise(self.keys).u16(..512))
    }
    fn take_key(&mut self, _: u64) {
        self.keys += 1;
    }
    /// Runs of values that are alike, so that carries go far and comparisons are close.
    fn input(&self, tick: u64) -> Option<u64> {
        let count = if self.is_level { tick } else { self.inputs };
        let (theme, mut random) = (noise(count / 24).u32(..), noise(!count));
        let (bit, ones) = (1 << random.u32(..32), u32::MAX >> random.u32(..32));
        let values = [theme, theme ^ bit, !theme ^ bit, theme ^ ones, bit, ones, !ones, theme & 7];
        Some(values[random.usize(..8)].into())
    }
    fn take_input(&mut self, _: u64) {
        self.inputs += 1;
    }
    fn output(&mut self, _: u64, value: u64) {
        self.shown.outputs.push(value);
    }
    fn screen(&mut self, _: u64, _: usize, number: u8, value: u64) {
        self.shown.settings.push((number, value));
    }
}

#[derive(Clone)]
pub struct Oracle {
    cpu_parts: CpuParts,
    fetch: Origin,
    is_level: bool,
    /// The word that is put under the program counter before each tick, and what the tick showed.
    script: Vec<(u32, Shown)>,
    /// All zeros between runs.
    rams: Vec<Vec<u8>>,
}

struct Run<'a> {
    netlist: &'a Netlist,
    rams: &'a mut [Vec<u8>],
    program: usize,
    registers: Option<usize>,
    fetch: usize,
    state: State,
    world: World,
    evaluator: Evaluator,
    written: Vec<(usize, usize)>,
}

impl<'a> Run<'a> {
    fn new(
        netlist: &'a Netlist,
        rams: &'a mut [Vec<u8>],
        CpuParts { program, registers, .. }: CpuParts,
        fetch: Origin,
        is_level: bool,
    ) -> Option<Self> {
        let fetch = netlist.parts().iter().position(|it| it.origin == fetch && it.op.is_load())?;
        let reported = Choice::AT_RUN_TIME.into();
        let state = State { reported, ..State::new(netlist) };
        let (world, (evaluator, written)) =
            (World { is_level, ..World::default() }, Default::default());
        Some(Run { netlist, rams, program, registers, fetch, state, world, evaluator, written })
    }

    fn fetched(&self) -> usize {
        self.evaluator.pin(self.netlist.parts()[self.fetch].inputs[1]) as usize % MEMORY
    }

    fn tick(&mut self, address: usize, word: u32) -> Shown {
        for (at, byte) in (address..MEMORY).zip(word.to_be_bytes()) {
            self.rams[self.program][at] = byte;
            self.written.push((self.program, at));
        }
        let stop = self.evaluator.step(self.netlist, &mut self.state, self.rams, &mut self.world);
        let mut shown = std::mem::take(&mut self.world.shown);
        (shown.fetched, shown.is_shorted) =
            (self.fetched(), matches!(stop, Some(Stop::ShortCircuit(_))));
        for store in self.evaluator.stores() {
            for (at, (&new, &old)) in
                (store.address..).zip(store.new_bytes().iter().zip(store.old_bytes()))
            {
                self.written.push((store.ram, at));
                let is_seen = match self.world.is_level {
                    false => store.ram == self.program,
                    true if store.ram == self.program => (10_000..11_000).contains(&at),
                    true => at < if Some(store.ram) == self.registers { 64 } else { 1000 },
                };
                shown.stored.extend((is_seen && new != old).then_some((store.ram, at, new)));
            }
        }
        if self.world.is_level {
            shown.settings.clear();
            shown.outputs.retain(|_| word >> 24 & !0x10 == 2);
        }
        shown
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.written.iter().for_each(|&(ram, at)| self.rams[ram][at] = 0);
    }
}

/// The number of the stage that adds a form.
fn first_stage(&(name, fixed, _): &Spelling) -> u8 {
    let of_registers = match (name, fixed >> 29) {
        ("nand", _) => 1,
        ("nop" | "in" | "out", _) => 2,
        ("pload" | "pstore", _) => 7,
        (_, class) => [8, 3, 5, 6][class as usize],
    };
    of_registers.max(if fixed >> 28 & 1 == 1 { 4 } else { 1 })
}

impl Oracle {
    /// The right CPU must keep register n at address 4n of its register file.
    pub fn new(right: &Save, ticks: usize) -> Oracle {
        let netlist = Netlist::new(right.main(), &right.foundry()).unwrap();
        let cpu_parts = CpuParts::find(&netlist).unwrap();
        let fetch = netlist.parts()[cpu_parts.fetch.unwrap()].origin;
        let mut rams = vec![vec![0; MEMORY]; netlist.rams().len()];
        let is_level = right.stage.is_some();
        let mut run = Run::new(&netlist, &mut rams, cpu_parts, fetch, is_level).unwrap();
        let (mut random, mut forms, mut script) = (noise(7), stock_forms(), Vec::new());
        if let Some(stage) = right.stage {
            forms.retain(|it| first_stage(it) <= stage.0 && it.0 != "keyboard");
        }
        let has_io = forms.len() > 1;
        let mut last_result = 0;
        while script.len() < ticks {
            // Results are often shown at once, and fresh values often read.
            let (name, fixed, operands) = match random.u8(..8) {
                0 | 1 if has_io => ("out", 0x0200_0000 | last_result << 8, 0),
                2 if has_io => ("in", 0x0100_0000, D),
                _ => forms[random.usize(..forms.len())],
            };
            let narrow = [u32::MAX, !IMMEDIATE | 0x1F][random.usize(..2)];
            let bits = random.u32(..) & if operands & IMMEDIATE == B { u32::MAX } else { narrow };
            let is_address = is_level && operands & IMMEDIATE == IMMEDIATE && random.bool();
            let address = [0, 10_000][usize::from(bits >> 31 == 1)] + bits % 1000;
            let word =
                fixed | if is_address { bits & !IMMEDIATE | address } else { bits } & operands;
            let register = |number: u32| {
                let at = 4 * (number as usize & 15);
                u32::from_be_bytes(
                    run.rams[cpu_parts.registers.unwrap()][at..at + 4].try_into().unwrap(),
                )
            };
            let b = if word >> 28 & 1 == 1 { word & IMMEDIATE } else { register(word >> 8) };
            let is_open = match name {
                "lsl" | "lsr" | "asr" => b >= 32,
                "screen" => register(word >> 16) >= 8,
                "pload" | "pstore" if is_level => b >= 996,
                _ if is_level && word >> 29 == 3 => !(10_000..10_996).contains(&b),
                _ if is_level && word >> 29 == 2 => b >= 8000 || b % 4 != 0,
                // Memory and jumps keep away from the top.
                _ => word >> 30 == 1 && b as usize % MEMORY >= MEMORY - 0x1000,
            };
            if !is_open {
                run.evaluator.preview(&netlist, &run.state, run.rams, &run.world);
                script.push((word, run.tick(run.fetched(), word)));
                last_result = word >> 20 & 15;
            }
        }
        drop(run);
        Oracle { cpu_parts, fetch, is_level, script, rams }
    }

    pub fn sees_change(&mut self, save: &Save) -> bool {
        let Ok(netlist) = Netlist::new(save.main(), &save.foundry()) else { return true };
        let program = self.cpu_parts.program;
        if !self.is_level && netlist.screens().iter().all(|screen| screen.ram != Some(program)) {
            return true;
        }
        let Some(mut run) =
            Run::new(&netlist, &mut self.rams, self.cpu_parts, self.fetch, self.is_level)
        else {
            return true;
        };
        self.script.iter().any(|(word, shown)| run.tick(shown.fetched, *word) != *shown)
    }
}
