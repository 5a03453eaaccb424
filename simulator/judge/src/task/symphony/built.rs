//! Tells what is not built yet from what is built wrong.
//!
//! A jump that lacks one wire behaves just like one that was never begun, so failing is no evidence.
//! A feature is missing only if the circuit has no trace of it, where one mistake would leave some.

use symphony_circuit::{
    Binary, ComponentKind, CpuParts, Devices, Evaluator, Netlist, Op, Part, State, mask,
};
use symphony_instructions::Form;
use symphony_machine::{AluOp, Encodings};

use super::stage::{Feature, Stage};

/// What every register holds while the ALU and the immediates are looked for. It shifts by 5.
const REGISTER: u32 = 0xB38F_5A65;
const IMMEDIATE: u32 = 0xA5C3;

/// The features that are not built yet. With `has_loose_wire`, a component may have been lost, so
/// nothing counts as missing if the campaign adds it no later than something that is there.
pub fn missing(netlist: &Netlist, encodings: &Encodings, has_loose_wire: bool) -> Vec<Feature> {
    let Ok(parts @ CpuParts { fetch: Some(fetch), .. }) = CpuParts::find(netlist) else {
        return Vec::new();
    };
    let cpu = Cpu { netlist, encodings, parts, fetch };
    let mut built: Vec<Feature> = Vec::new();
    // The later features are the plainer to see, and speak for the earlier.
    for feature in Feature::ALL.into_iter().rev() {
        let is_past = |stage| built.iter().any(|it| it.stage() >= stage);
        let is_implied = matches!(feature, Feature::Alu | Feature::Immediates);
        if is_implied && is_past(Stage::JUMPS) || cpu.has_trace_of(feature) {
            built.push(feature);
        }
    }
    // These two hang on a single wire.
    let has = |feature| built.contains(&feature);
    let has_clock = netlist.parts().iter().any(|part| part.op == Op::Time);
    let has_time = has_clock && (has(Feature::Keyboard) || has(Feature::Screen));
    let has_counter =
        has(Feature::Keyboard) && has(Feature::Screen) && (has_time || has(Feature::Time));
    built.extend(has_time.then_some(Feature::Time));
    built.extend(has_counter.then_some(Feature::Counter));

    let reached = built.iter().map(|it| it.stage()).max().filter(|_| has_loose_wire);
    let is_missing = |it: &Feature| !built.contains(it) && Some(it.stage()) > reached;
    Feature::ALL.into_iter().filter(is_missing).collect()
}

struct Cpu<'a> {
    netlist: &'a Netlist,
    encodings: &'a Encodings,
    parts: CpuParts,
    fetch: usize,
}

struct NoDevices;

impl Devices for NoDevices {}

impl Cpu<'_> {
    fn has_trace_of(&self, feature: Feature) -> bool {
        let wired = || self.netlist.parts().iter().filter(|part| self.is_wired(part));
        let has = |kind| wired().any(|part| part.kind == kind);
        let CpuParts { program, registers, persistent, .. } = self.parts;
        // A port that is on no RAM may have been meant for any.
        let has_data_port = |is_store: bool, other: Option<usize>| {
            wired().any(|part| {
                part.kind.is_port()
                    && (part.kind == ComponentKind::STORE_PORT) == is_store
                    && part.origin != self.part(self.fetch).origin
                    && ram_of(part).is_none_or(|ram| ![registers, other].contains(&Some(ram)))
            })
        };
        match feature {
            Feature::Input => has(ComponentKind::SWITCHED_INPUT),
            Feature::Output => has(ComponentKind::SWITCHED_OUTPUT),
            Feature::Alu => self.has_alu(),
            Feature::Immediates => self.has_immediates(),
            Feature::Jumps => self
                .sources([self.address()], |_| true)
                .iter()
                .any(|&it| self.part(it).op.is_load()),
            Feature::Loads => {
                let may_share_fetch_port = self.program_counter().len() > 1;
                has_data_port(false, persistent)
                    || may_share_fetch_port && has_data_port(true, persistent)
            }
            Feature::Stores => has_data_port(true, persistent),
            Feature::Persistent => {
                [false, true].iter().any(|&it| has_data_port(it, Some(program)))
                    || !super::inspect::twin_stores(self.netlist, program).is_empty()
            }
            Feature::Keyboard => has(ComponentKind::KEYBOARD),
            Feature::Screen => has(ComponentKind::SCREEN),
            Feature::Time => has(ComponentKind::TIME),
            Feature::Counter => self.can_keep_program_counter(),
        }
    }

    fn part(&self, index: usize) -> &Part {
        &self.netlist.parts()[index]
    }

    fn is_wired(&self, part: &Part) -> bool {
        let nets = self.netlist.nets();
        part.inputs.iter().any(|pin| !nets[pin.net].drivers.is_empty())
            || part.outputs.iter().any(|pin| !self.netlist.readers(pin.net).is_empty())
    }

    /// The net of the fetch port's address.
    fn address(&self) -> usize {
        self.part(self.fetch).inputs[1].net
    }

    /// The parts that drive some nets, and so on through those for which `goes_on` holds.
    fn sources(
        &self,
        nets: impl IntoIterator<Item = usize>,
        goes_on: impl Fn(Op) -> bool,
    ) -> Vec<usize> {
        let (mut waiting, mut found) = (Vec::from_iter(nets), Vec::new());
        let mut seen = vec![false; self.netlist.parts().len()];
        while let Some(net) = waiting.pop() {
            for driver in &self.netlist.nets()[net].drivers {
                if !std::mem::replace(&mut seen[driver.part], true) {
                    let part = self.part(driver.part);
                    found.push(driver.part);
                    waiting
                        .extend(part.inputs.iter().filter(|_| goes_on(part.op)).map(|it| it.net));
                }
            }
        }
        found
    }

    /// The registers and the like whose values reach some nets within a tick, through no RAM.
    fn state_behind(&self, nets: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut sources = self.sources(nets, |op| !op.is_memory() && !op.is_load());
        sources.retain(|&it| self.part(it).op.is_memory());
        sources
    }

    fn program_counter(&self) -> Vec<usize> {
        self.state_behind([self.address()])
    }

    /// Whether there is a way from the program counter into a register or a RAM.
    fn can_keep_program_counter(&self) -> bool {
        let counter = self.program_counter();
        let keepers = self.netlist.parts().iter().enumerate().filter(|(index, part)| {
            matches!(part.op, Op::Store(_) | Op::Register(_)) && !counter.contains(index)
        });
        let values = keepers.filter_map(|(_, part)| Some(part.inputs.last()?.net));
        self.state_behind(values).iter().any(|it| counter.contains(it))
    }

    /// The nets in a first tick that has this instruction, if the ISA can spell it.
    fn nets(&self, form: Form, b: u32) -> Option<Evaluator> {
        let word = self.encodings.encode(form.with(1, 2, b))?;
        let (netlist, counter) = (self.netlist, self.program_counter());
        let (mut rams, mut state) = (netlist.empty_rams(), State::new(netlist));
        let mut fill = |ram: usize, value: u32| {
            let is_little = netlist.rams()[ram].little_endian;
            let bytes = if is_little { value.to_le_bytes() } else { value.to_be_bytes() };
            let places = rams[ram].iter_mut().take(256);
            places.zip(bytes.into_iter().cycle()).for_each(|(place, byte)| *place = byte);
        };
        fill(self.parts.program, word);
        self.parts.registers.into_iter().for_each(|ram| fill(ram, REGISTER));
        for (index, part) in netlist.parts().iter().enumerate() {
            if let Op::Register(word) = part.op
                && !counter.contains(&index)
            {
                state.words[word as usize] = u64::from(REGISTER) & mask(part.width);
            }
        }
        let mut evaluator = Evaluator::new();
        evaluator.preview(netlist, &state, &rams, &NoDevices);
        Some(evaluator)
    }

    fn parts_that_matter(&self) -> impl Iterator<Item = &Part> {
        let parts = self.netlist.parts().iter().zip(self.netlist.parts_that_matter());
        parts.filter_map(|(part, matters)| matters.then_some(part))
    }

    /// Whether it has a shifter, or works out a sum or a shift anywhere.
    fn has_alu(&self) -> bool {
        let telling = [
            (Form::ADD, AluOp::Add),
            (Form::LSL, AluOp::Lsl),
            (Form::LSR, AluOp::Lsr),
            (Form::ASR, AluOp::Asr),
        ];
        let is_there = |&(form, op): &(Form, AluOp)| {
            let (nets, result) = (self.nets(form, 3)?, op.apply(REGISTER, REGISTER).into());
            Some((0..self.netlist.nets().len()).any(|net| nets.net(net) == Some(result)))
        };
        let seen: Vec<bool> = telling.iter().filter_map(is_there).collect();
        let is_shifter = |part: &Part| part.op == Op::Binary(Binary::ShiftRightSigned);
        // An ISA with only other ops leaves nothing to go by.
        let has_others = self.encodings.forms().iter().any(|it| Feature::Alu.is_needed_by(it.form));
        seen.contains(&true)
            || seen.is_empty() && has_others
            || self.parts_that_matter().any(is_shifter)
    }

    /// Whether an immediate reaches more than wiring, or its flag switches a register's value.
    fn has_immediates(&self) -> bool {
        let mut forms = self.encodings.forms().iter().map(|it| it.form);
        let is_alu = |form: &Form| form.is_immediate() && Stage::ALU.has(form.twin());
        let Some(form) = forms.rfind(is_alu) else { return false };
        let Some(with) = self.nets(form, IMMEDIATE) else { return false };
        let without = self.nets(form.twin(), IMMEDIATE >> 8);
        self.parts_that_matter().any(|part| {
            let gets =
                |value: u32| part.inputs.iter().any(|&pin| with.pin(pin) == u64::from(value));
            let is_flipped = |it: &Evaluator| it.pin(part.inputs[0]) != with.pin(part.inputs[0]);
            match part.op {
                Op::Buffer | Op::Split | Op::Index(_) | Op::Join => false,
                Op::Mux | Op::Switch if without.as_ref().is_some_and(is_flipped) => {
                    gets(REGISTER) || gets(IMMEDIATE)
                }
                _ => gets(IMMEDIATE),
            }
        })
    }
}

/// The RAM of a port that is stacked on one.
fn ram_of(part: &Part) -> Option<usize> {
    match part.op {
        Op::Load(ram) | Op::DelayedLoad { ram, .. } | Op::Store(ram) => Some(ram as usize),
        _ => None,
    }
}
