//! Finds a CPU's parts, and the mistakes that need no run.

use symphony_circuit::{Anatomy, Error, InitialData, Kind, Netlist, Op, Origin, Place, Problem};
use symphony_machine::{Decoder, Operation};

use crate::checks::language::{Form, Language};
use crate::checks::program::{FULL_MEMORY, Space, Target};
use crate::checks::rig::Layout;
use crate::mend::design::{Design, Spot};
use crate::mend::edit::{Change, Edit};
use crate::mend::sheet::sheet_of;
use crate::mend::trace::Focus;
use crate::mend::wording::size;
use crate::{Finding, Remark, Suspect, Unjudged, explain};

/// What an immediate can reach of main memory, and what the level's check uses of persistent memory.
const LEAST_MAIN: usize = 1 << 16;
const LEAST_PERSISTENT: usize = 1000;
/// What is taken for granted of a persistent memory that cannot be told from other RAMs.
const SMALLEST_RAM: usize = 256;
/// The most components that are unwired in the attempt to open a circuit's loops.
const OPENED: usize = 32;
const GUESSES: usize = 5;

pub struct Survey {
    /// With the repairs of the findings.
    pub design: Design,
    pub layout: Layout,
    pub target: Target,
    pub findings: Vec<Finding>,
    pub remarks: Vec<Remark>,
    /// Whether every finding has a repair.
    pub is_whole: bool,
    /// Whether it has the level's fetch port, and so was a Symphony once.
    pub is_labelled: bool,
}

impl Survey {
    pub fn new(design: &Design, decoder: &Decoder) -> Result<Survey, Unjudged> {
        let netlist = &opened(design)?;
        let anatomy = Anatomy::find(netlist)?;
        let Anatomy { program, registers, persistent, .. } = anatomy;
        let fetch = netlist.parts()[anatomy.fetch.ok_or(Unjudged::Fetch)?].origin;
        let mut survey = Survey {
            design: design.clone(),
            layout: Layout { program, fetch, registers, persistent, screens: Vec::new() },
            target: Target {
                language: Language::new(decoder),
                main: Space::new(FULL_MEMORY as usize),
                persistent: Space::part_of_unknown(SMALLEST_RAM),
            },
            findings: Vec::new(),
            remarks: Vec::new(),
            is_whole: true,
            is_labelled: is_fetch_label(&netlist.component(fetch).label),
        };
        survey.devices(netlist);
        let language = &survey.target.language;
        if !language.has(Form::OUT) && !language.has(Form::STORE_32.immediate()) {
            return Err(Unjudged::Mute);
        }
        if let Some(ram) = persistent.filter(|_| language.has(Form::PSTORE)) {
            survey.target.persistent =
                survey.memory(netlist, ram, "Persistent memory", LEAST_PERSISTENT);
        }
        survey.target.main = survey.memory(netlist, program, "Main memory", LEAST_MAIN);
        survey.screens(netlist);
        survey.register_file(netlist);
        Ok(survey)
    }

    fn mend(&mut self, symptom: String, spot: Spot, change: Change) {
        let edit = Edit::Component(spot, change);
        let language = &self.target.language;
        self.findings.push(explain::finding(
            symptom,
            &self.design,
            std::slice::from_ref(&edit),
            language,
        ));
        self.design = edit.apply(&self.design);
    }

    fn ram(&self, netlist: &Netlist, ram: usize) -> Spot {
        self.design.spot(netlist, netlist.parts()[netlist.rams()[ram].part].origin)
    }

    /// An instruction whose device is not on the board cannot work, and is left out of the checks.
    fn devices(&mut self, netlist: &Netlist) {
        use Operation::*;
        let has = |kind| netlist.parts().iter().any(|part| part.kind == kind);
        let has_spare_ram = netlist.rams().len() > 1 + usize::from(self.layout.registers.is_some());
        for (is_there, device, operations) in [
            (has(Kind::SWITCHED_INPUT), "Switched input", &[In][..]),
            (has(Kind::SWITCHED_OUTPUT), "Switched output", &[Out]),
            (has(Kind::KEYBOARD), "Keyboard", &[Keyboard]),
            (has(Kind::SCREEN), "Screen", &[Screen]),
            (has(Kind::TIME), "Time component", &[Time0, Time1]),
            (has_spare_ram, "RAM for persistent memory", &[PersistentLoad, PersistentStore]),
        ] {
            let forms = &mut self.target.language.forms;
            let needs = |form: &Form| !is_there && operations.contains(&form.operation());
            if let Some(name) = forms.iter().find(|form| needs(form)).map(|form| form.mnemonic()) {
                forms.retain(|form| !needs(form));
                let symptom = format!("spec.isa has `{name}`, but the circuit has no {device}.");
                self.findings.push(Finding { symptom, ..Finding::default() });
                self.is_whole = false;
            }
        }
    }

    fn memory(&mut self, netlist: &Netlist, ram: usize, name: &str, least: usize) -> Space {
        let (bytes, spot) = (netlist.rams()[ram].size, self.ram(netlist, ram));
        let (has, full) = (size(bytes as u64), size(FULL_MEMORY.into()));
        if bytes < least {
            let symptom =
                format!("{name} is too small: programs need at least {}.", size(least as u64));
            self.mend(symptom, spot, Change::Size(FULL_MEMORY));
            return Space::new(FULL_MEMORY as usize);
        }
        if bytes < FULL_MEMORY as usize {
            let place = self.design.place(spot);
            let text = format!(
                "{name}, {place}, holds {has}, where the campaign's holds {full}. That is too little \
                 memory for a program that uses more: its addresses wrap round without a warning."
            );
            self.remarks.push(Remark { text, place: Some(place) });
        }
        Space::new(bytes)
    }

    /// Those that show main memory are judged. If none does, the first that is wired is linked.
    fn screens(&mut self, netlist: &Netlist) {
        let (screens, program) = (netlist.screens(), self.layout.program);
        if !self.target.language.forms.iter().any(|form| form.operation() == Operation::Screen) {
            return;
        }
        let is_wired = |&screen: &usize| {
            let enable = netlist.parts()[screens[screen].part].inputs[0];
            !netlist.nets()[enable.net].drivers.is_empty()
        };
        let mut judged: Vec<usize> = (0..screens.len()).filter(is_wired).collect();
        if judged.is_empty() {
            judged.extend(0..screens.len());
        }
        if judged.iter().any(|&screen| screens[screen].ram == Some(program)) {
            judged.retain(|&screen| screens[screen].ram == Some(program));
        } else if let Some(&screen) = judged.first() {
            let origin = netlist.parts()[screens[screen].part].origin;
            let (spot, ram) = (
                self.design.spot(netlist, origin),
                netlist.parts()[netlist.rams()[program].part].origin,
            );
            let symptom = "The screen does not show main memory, where programs draw.".to_owned();
            let id = |origin: Origin| netlist.component(origin).id;
            let mut beside = [ram].into_iter().chain(netlist.enclosing(ram));
            if let Some(target) = beside.find(|it| it.instance == origin.instance) {
                let inner = if target == ram { 0 } else { id(ram) };
                self.mend(symptom, spot, Change::Link { target: id(target), inner });
            } else {
                let reason = "it is not linked to main memory".to_owned();
                let suspects = vec![Suspect { place: self.design.place(spot), reason }];
                self.findings.push(Finding { symptom, suspects, ..Finding::default() });
                self.is_whole = false;
            }
        }
        self.layout.screens = judged;
    }

    fn register_file(&mut self, netlist: &Netlist) {
        let Some(ram) = self.layout.registers.filter(|&ram| netlist.rams()[ram].little_endian)
        else {
            return;
        };
        let place = self.design.place(self.ram(netlist, ram));
        let text = format!(
            "The register file, {place}, is little-endian. No program can tell, but the campaign's \
             is big-endian, and its levels look into it."
        );
        self.remarks.push(Remark { text, place: Some(place) });
    }
}

fn is_fetch_label(label: &str) -> bool {
    label.trim().eq_ignore_ascii_case("Instruction")
}

/// The netlist, with any loops cut open: good enough to find the memories in.
fn opened(design: &Design) -> Result<Netlist, Error> {
    let mut design = design.clone();
    for _ in 0..OPENED {
        let circle = match design.netlist() {
            Err(error) if error.problem == Problem::Loop => error,
            outcome => return outcome,
        };
        let spots = circle.places.iter().filter_map(|place| design.find(place));
        let spot = spots.min_by_key(|&it| {
            (design.component(it).kind == Kind::INPUT, design.component(it).kind.is_port())
        });
        let Some(spot) = spot else { break };
        design = design.changed(spot.sheet, |sheet| {
            let inputs: Vec<usize> =
                sheet.pins_of(spot.component).filter(|&pin| !sheet.pins[pin].is_output()).collect();
            inputs.into_iter().for_each(|pin| sheet.pins[pin].net = sheet.new_net());
        });
    }
    design.netlist()
}

/// The components of a loop, the custom components that hold them, and the nets of all those.
pub fn around(design: &Design, circle: &Error) -> Focus {
    let mut focus = Focus::default();
    focus.components.extend(circle.places.iter().filter_map(|place| design.find(place)));
    // Inner sheets come first.
    for spot in design.spots() {
        let inner = sheet_of(design.component(spot), &design.sheets);
        if inner.is_some_and(|inner| focus.components.iter().any(|it| it.sheet == inner)) {
            focus.components.insert(spot);
        }
    }
    for spot in &focus.components {
        let sheet = &design.sheets[spot.sheet];
        focus
            .nets
            .extend(sheet.pins_of(spot.component).map(|pin| (spot.sheet, sheet.pins[pin].net)));
    }
    focus
}

/// The finding for a fetch port that belongs to no RAM, with which nothing else can be checked.
pub fn unstacked_fetch(design: &Design, netlist: &Netlist) -> Option<Finding> {
    let loose = netlist.parts().iter().filter(|part| part.kind.is_port() && part.op == Op::Inert);
    let is_read = |net: usize| !netlist.nets()[net].readers.is_empty();
    let fetch = loose.clone().find(|part| {
        is_fetch_label(&netlist.component(part.origin).label)
            && part.outputs.iter().any(|it| is_read(it.net))
    })?;
    let mut places: Vec<_> = (loose.filter(|part| part.origin.instance == fetch.origin.instance))
        .map(|part| design.place(design.spot(netlist, part.origin)))
        .collect();
    // A stack is built from below, so its lowest loose port is where it breaks.
    places.sort_by_key(|place| std::cmp::Reverse(place.position.y));
    let suspect = |place| Suspect { place, reason: "it is not stacked on a RAM".to_owned() };
    Some(Finding {
        symptom: "No instruction is fetched: the ports above main memory have a gap.".to_owned(),
        suspects: places.into_iter().map(suspect).collect(),
        ..Finding::default()
    })
}

/// A RAM that starts with data of the player's own, and that matters: microcode, perhaps.
pub fn table(netlist: &Netlist, layout: &Layout) -> Option<Place> {
    let matters = netlist.parts_that_matter();
    let known = [Some(layout.program), layout.registers, layout.persistent];
    let (_, ram) = netlist.rams().iter().enumerate().find(|(index, ram)| {
        !known.contains(&Some(*index))
            && !matches!(ram.initial_data, InitialData::Zeros | InitialData::Persistent)
            && ram.ports.iter().any(|&port| matters[port] && netlist.parts()[port].op.is_load())
    })?;
    Some(netlist.place(netlist.parts()[ram.part].origin))
}

/// What had to be guessed about the game, since a failure may rest on it.
pub fn guesses(netlist: &Netlist) -> impl Iterator<Item = Remark> {
    netlist.guesses().iter().take(GUESSES).map(|guess| {
        let place = netlist.place(guess.origin);
        let text = format!("The game may differ from this check where {place} {}.", guess.choice);
        Remark { text, place: Some(place) }
    })
}
