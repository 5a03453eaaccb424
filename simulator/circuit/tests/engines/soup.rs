//! Random circuits of every kind of component, most of them around a program counter and a RAM.

use std::collections::{BTreeMap, BTreeSet};

use symphony_circuit::build::{Builder, Signal};
use symphony_circuit::engine::End;
use symphony_circuit::{Component, ComponentKind, Foundry, Netlist, Op, PinWidth, Stop, mask};

use crate::kit::{Bits, Kit, MAKES};
use crate::lockstep::Lockstep;
use crate::random::Random;

const FETCH: &str = "Fetch";

struct Soup<'a> {
    builder: Builder,
    random: &'a mut Random,
    signals: Vec<Signal>,
    /// Inputs of memories, to be wired last, and so to anything.
    loose: Vec<Signal>,
    usual_width: u8,
}

/// The kinds that are added one by one.
fn loose_kinds() -> impl Iterator<Item = ComponentKind> {
    let is_loose = |kind: &ComponentKind| {
        !kind.is_port() && ![ComponentKind::RAM, ComponentKind::CUSTOM].contains(kind)
    };
    ComponentKind::ALL.iter().copied().filter(|kind| kind.op().is_some()).filter(is_loose)
}

impl Soup<'_> {
    fn width(&mut self) -> u8 {
        match self.random.below(5) {
            0 => 1 + self.random.below(64) as u8,
            1 => self.random.pick(&[1, 2, 8, 16, 31, 32, 33, 63, 64]),
            _ => self.usual_width,
        }
    }

    fn signal(&mut self) -> Signal {
        let count = self.signals.len();
        match self.random.below(24) {
            0 => self.builder.signal(),
            1 | 2 => self.constant(),
            3..14 => self.signals[count - 1 - self.random.below(count.min(4))],
            _ => self.random.pick(&self.signals),
        }
    }

    fn constant(&mut self) -> Signal {
        let (width, any) = (self.width(), self.random.word());
        let value = self.random.pick(&[0, 1, any % 70, 1 << (any % 64), u64::MAX, any]);
        self.builder.constant(width, value & mask(width))
    }

    /// A bit that is seldom 1.
    fn seldom(&mut self) -> Signal {
        let is_timed = self.random.one_in(3);
        let value =
            if is_timed { self.builder.gate(ComponentKind::TIME, 64, &[]) } else { self.signal() };
        let number = self.builder.constant(6, self.random.word() % 31 + 1);
        self.builder.gate(ComponentKind::EQUAL, 6, &[value, number])
    }

    fn later(&mut self) -> Signal {
        let signal = self.builder.signal();
        self.loose.push(signal);
        signal
    }

    fn component(&mut self, kind: ComponentKind) {
        let op = kind.op().expect("it can be run");
        let mut inputs: Vec<Signal> = (kind.inputs().iter())
            .map(|_| if op.is_memory() { self.later() } else { self.signal() })
            .collect();
        if matches!(op, Op::Halt | Op::Output) {
            inputs[0] = self.seldom();
        }
        let mut component = Component::new(kind, self.width());
        component.settings = vec![match op {
            Op::Index(_) => (self.random.below(80) as i64 - 30).cast_unsigned(),
            Op::Keyboard(_) => self.random.word() % 2,
            _ => self.random.word(),
        }];
        if kind.has_width() && !op.is_memory() && self.random.one_in(12) {
            component.width = None;
        }
        // No net may be wider than 64 bits.
        if op == Op::Join && kind.outputs()[0].width != PinWidth::Bits(inputs.len() as u8) {
            let most = 64 / inputs.len();
            for input in &mut inputs {
                *input = self.builder.field(*input, 0, 1 + self.random.below(most) as u8);
            }
        }
        self.signals.extend(self.builder.add(component, &inputs));
    }

    /// Switches onto one net, of which now and then two are on together.
    fn bus(&mut self) {
        let (bus, number) = (self.builder.signal(), self.signal());
        let mut enables = self.builder.add(Component::new(ComponentKind::DECODER_2, 1), &[number]);
        if self.random.one_in(2) {
            enables[0] = self.seldom();
        }
        for &enable in &enables[..2 + self.random.below(3)] {
            let (width, value) = (self.width(), self.signal());
            let switched = self.builder.gate(ComponentKind::SWITCH, width, &[enable, value]);
            self.builder.join(bus, switched);
        }
        self.signals.push(bus);
    }

    /// A word split up and put together again, with a few of its pieces swapped for others.
    fn shuffle(&mut self) {
        let (splitter, maker, width) = self.random.pick(&[
            (ComponentKind::BIT_SPLITTER_8, ComponentKind::BIT_MAKER_8, 1),
            (ComponentKind::SPLITTER_8, ComponentKind::MAKER_8, 4),
            (ComponentKind::SPLITTER_8, ComponentKind::CONCATENATOR_8, 8),
        ]);
        let whole = self.signal();
        let mut pieces = self.builder.add(Component::new(splitter, width), &[whole]);
        for _ in 0..self.random.below(3) {
            let other = self.signal();
            pieces[self.random.below(8)] = self.builder.field(other, 0, width);
        }
        self.signals.push(self.builder.gate(maker, 8 * width, &pieces));
    }

    /// A few operations on words of single bits, each of which may take the results of the others.
    fn bits(&mut self, width: usize, operations: usize) {
        let lowest = self.random.pick(&[0, 0, 3, 64 - width]);
        let [x, y, controls] = [(); 3].map(|()| self.signal());
        let (mistakes, random) = (&mut Random(self.random.word()), &mut *self.random);
        let mistakes = random.one_in(2).then_some(mistakes);
        let kit = &mut Kit { builder: &mut self.builder, make: random.pick(&MAKES), mistakes };
        let (mut controls, fed_back) = (kit.split(controls, 0, 4), kit.unwired(width));
        controls.extend(kit.constant(1, 2));
        let mut words = vec![
            kit.split(x, 0, width),
            kit.split(y, lowest.min(64 - width), width),
            kit.constant(random.word() >> random.below(64), width),
            kit.register(controls[0], &fed_back),
        ];
        for _ in 0..1 + random.below(operations) {
            let [a, b] = [(); 2].map(|()| &words[random.below(words.len())][..]);
            let control = random.pick(&controls);
            let (mut word, flag) = operation(kit, random, [a, b], control);
            controls.extend(flag);
            word.extend(controls.iter().rev().chain(a));
            word.truncate(width);
            words.push(word);
        }
        kit.wire(&fed_back, &words[words.len() - 1]);
        for word in words.iter().skip(3).filter(|_| random.one_in(2)) {
            let whole = kit.join(word);
            kit.builder.gate(ComponentKind::DELAY, 64, &[whole]);
            self.signals.push(whole);
        }
        self.signals.extend(kit.delay(&controls[6..]));
    }

    /// An instruction register, which is decoded and may take a value in place of the last load.
    fn decoded_register(&mut self) {
        let (loaded, swaps, other) =
            (self.signals[self.signals.len() - 1], self.later(), self.later());
        let next = self.builder.gate(ComponentKind::MUX, 8, &[swaps, loaded, other]);
        let register = self.builder.gate(ComponentKind::DELAY, 8, &[next]);
        for place in 0..8 {
            let inputs = [self.builder.field(register, place, 1), self.signal(), self.signal()];
            self.signals.push(self.builder.gate(ComponentKind::MUX, self.usual_width, &inputs));
        }
    }

    /// Ports come in any order. The inputs of those at the bottom can follow from the loads.
    fn ram(&mut self, fetch: Option<Signal>) {
        let mut ram = Component::new(ComponentKind::RAM, 8);
        ram.memory_size = self.random.pick(&[1, 3, 8, 16, 32, 50, 64, 64, 256]);
        ram.little_endian = self.random.one_in(2);
        if self.random.one_in(6) {
            ram.settings = vec![1, self.random.word() % 4];
        }
        let usual = self.random.pick(&[8, 16, 32, 32, 64]);
        let mut ports = Vec::new();
        if let Some(address) = fetch {
            let on = self.builder.gate(ComponentKind::ON, 1, &[]);
            ports.push((
                Component::new(ComponentKind::LOAD_PORT, usual).labelled(FETCH),
                vec![on, address],
            ));
        }
        let most = if self.random.one_in(16) { 24 } else { 4 };
        for _ in 0..self.random.below(most) {
            let width = if self.random.one_in(3) { self.width() } else { usual };
            let kind = self.random.pick(&[ComponentKind::LOAD_PORT, ComponentKind::STORE_PORT]);
            let mut inputs: Vec<Signal> = kind.inputs().iter().map(|_| self.signal()).collect();
            if self.random.one_in(2) {
                inputs[1] = self.builder.field(inputs[1], -2, 8);
            }
            if kind == ComponentKind::STORE_PORT && fetch.is_some() {
                inputs[0] = self.seldom();
            }
            ports.insert(self.random.below(ports.len() + 1), (Component::new(kind, width), inputs));
        }
        self.signals.extend(self.builder.ram(ram, &ports));
    }

    /// A counter that jumps now and then, or for a change any value at all.
    fn program_counter(&mut self) -> Signal {
        let (width, target) = (2 + self.random.below(4) as u8, self.later());
        let reasons = [self.later(), self.later()];
        let jumps = self.builder.gate(ComponentKind::AND, 1, &reasons);
        let counter = self.builder.gate(ComponentKind::COUNTER, width, &[jumps, target]);
        self.signals.push(counter);
        match self.random.below(8) {
            0 => self.signal(),
            1 => {
                self.ram(None);
                self.signal()
            }
            2..5 => self.builder.field(counter, -2, 16),
            _ => counter,
        }
    }
}

/// Some bits, and perhaps one more that can steer.
fn operation(
    kit: &mut Kit,
    random: &mut Random,
    [a, b]: [&[Signal]; 2],
    control: Signal,
) -> (Bits, Option<Signal>) {
    let (gate, width) = (random.pick(&[Kit::and, Kit::or, Kit::xor]), a.len());
    let word = match random.below(16) {
        0..4 => {
            let [a, b] =
                [a, b].map(|it| if random.one_in(3) { kit.invert(it) } else { it.to_vec() });
            let add = if random.one_in(5) { Kit::add_ahead } else { Kit::add };
            let (sum, carry) = add(kit, &a, &b, control);
            let sign = kit.xor(carry, sum[width - 1]);
            return (sum, Some(random.pick(&[carry, sign])));
        }
        4 => {
            let flags = vec![kit.less(a, b, true), kit.equal(a, b)];
            return (flags, Some(kit.less(a, b, false)));
        }
        5 => return (kit.invert(b), Some(kit.reduce(gate, a))),
        6 => kit.each(gate, a, b),
        7 => kit.each(gate, a, &vec![control; width]),
        8 => kit.choose(control, a, b),
        9 => (1..width).map(|place| kit.mux(a[place], b[place], b[place - 1])).collect(),
        10 => {
            let fill = random.pick(&[None, Some(control), Some(a[width - 1])]);
            kit.shift(a, &b[..1 + random.below(5)], fill)
        }
        11 => kit.count(a, control),
        12 => kit.multiply(&a[..width.min(7)], &b[..5]),
        13 => {
            let length = 4 + random.below(4 * width);
            kit.shift_register(length, &[random.below(length), length - 1], control)
        }
        14 => kit.automaton(4 + random.below(2 * width), random.word() as u8, control),
        _ if width > 8 && random.one_in(3) => kit.life(3 + random.below(3), &a[..5]),
        _ => kit.register(control, a),
    };
    (word, None)
}

fn netlist(random: &mut Random) -> Netlist {
    let kinds: Vec<ComponentKind> = loose_kinds().collect();
    let memories: Vec<ComponentKind> =
        loose_kinds().filter(|kind| kind.op().is_some_and(Op::is_memory)).collect();
    let mut builder = Builder::new();
    let signals = vec![builder.gate(ComponentKind::ON, 1, &[])];
    let usual_width = random.pick(&[4, 8, 16, 32, 32, 64]);
    let mut soup = Soup { builder, random, signals, loose: Vec::new(), usual_width };
    for _ in 0..soup.random.below(6) {
        let kind = soup.random.pick(&memories);
        soup.component(kind);
    }
    if !soup.random.one_in(6) {
        let address = soup.program_counter();
        soup.ram(Some(address));
        if soup.random.one_in(4) {
            soup.decoded_register();
        }
    }
    let most = soup.random.pick(&[6, 30, 90]);
    for _ in 0..soup.random.below(most) {
        let kind = soup.random.pick(&kinds);
        match soup.random.below(24) {
            0 | 1 => soup.bus(),
            2 => soup.shuffle(),
            3 => soup.ram(None),
            4 if soup.random.one_in(3) => soup.bits(8, 2),
            4 => soup.component(ComponentKind::MUX),
            // So that more of the values are seen.
            5..9 => {
                let value = soup.signal();
                soup.builder.gate(ComponentKind::DELAY, 64, &[value]);
            }
            _ => soup.component(kind),
        }
    }
    if soup.random.one_in(6) {
        soup.component(ComponentKind::HALT);
    }
    for input in std::mem::take(&mut soup.loose) {
        let signal = soup.signal();
        soup.builder.join(input, signal);
    }
    Netlist::new(soup.builder.finish(), &Foundry::new()).expect("it has no loop")
}

/// Changes a few bytes and registers, as a debugger might.
fn disturb(lockstep: &mut Lockstep, random: &mut Random, odds: usize) {
    let (netlist, machine) = (lockstep.netlist(), &mut lockstep.machine);
    for byte in machine.rams.iter_mut().flatten() {
        if random.one_in(8 * odds) {
            *byte = random.word() as u8;
        }
    }
    for part in netlist.parts() {
        if let Op::Delay(word) | Op::Register(word) | Op::Counter(word) = part.op
            && random.one_in(odds)
        {
            machine.state.words[word as usize] = random.word() & mask(part.width);
        }
    }
}

/// `SYMPHONY_CIRCUITS` asks for more circuits than usual.
fn circuits() -> u64 {
    std::env::var("SYMPHONY_CIRCUITS").map_or(100, |count| count.parse().unwrap())
}

/// These are wider and deeper, and run only briefly.
#[test]
fn engines_agree_on_random_words_of_bits() {
    for seed in 0..circuits() {
        let (random, mut builder) = (&mut Random(seed), Builder::new());
        let signals = (0..4).map(|_| builder.input("Noise", 64)).collect();
        let width = random.pick(&[5, 8, 13, 16, 32, 64]);
        let mut soup = Soup { builder, random, signals, loose: Vec::new(), usual_width: 64 };
        (0..2).for_each(|_| soup.bits(width, 2 + 64 / width));
        let netlist = Netlist::new(soup.builder.finish(), &Foundry::new()).unwrap();
        let mut lockstep = Lockstep::new(format!("words {seed}"), netlist, None);
        for ticks in [32, 1, 50, 3, 1, 3] {
            lockstep.run(ticks, false);
            disturb(&mut lockstep, random, 2);
        }
    }
}

#[test]
fn engines_agree_on_random_circuits() {
    let count = circuits();
    let (mut kinds, mut ends, mut ticks) = (BTreeSet::new(), BTreeMap::new(), [[0; 3]; 2]);
    for seed in 0..count {
        let random = &mut Random(seed);
        let netlist = netlist(random);
        kinds.extend(netlist.parts().iter().map(|part| part.kind.name()));
        let is_fetch =
            |part: &symphony_circuit::Part| netlist.component(part.origin).label == FETCH;
        let fetch_port = netlist.parts().iter().position(is_fetch).filter(|_| !random.one_in(5));
        let mut lockstep = Lockstep::new(format!("circuit {seed}"), netlist, fetch_port);
        lockstep.machine.rams.iter_mut().flatten().for_each(|byte| *byte = random.word() as u8);
        for slice in 0..90 {
            if slice % 45 == 0 {
                lockstep.end_at_self_jumps(random.one_in(3));
            }
            let end = lockstep.run_some(random);
            if matches!(end, End::Idle | End::Stop(Stop::ShortCircuit(_))) {
                disturb(&mut lockstep, random, 2);
            } else if random.one_in(6) {
                disturb(&mut lockstep, random, 8);
            }
            let name = format!("{end:?}").replace("Stop(", "");
            *ends.entry(name.split([' ', '(', ')']).next().map(str::to_owned)).or_insert(0) += 1;
        }
        for (total, work) in ticks.iter_mut().zip(lockstep.work()) {
            *total = [total[0] + work.plain, total[1] + work.general, total[2] + work.folded];
        }
    }
    assert!(loose_kinds().all(|kind| kinds.contains(kind.name())), "{kinds:?}");
    assert!(ends.len() == 8 && ends.values().all(|&count| count >= 3), "{ends:?}");
    for [plain, general, folded] in ticks {
        let is_spread = general > 100 * count && folded > 4 * plain;
        assert!(is_spread, "plain, general and folded ticks: {ticks:?}");
    }
}
