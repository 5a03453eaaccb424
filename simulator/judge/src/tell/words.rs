//! Names for numbers and pins, and the messages of a diagnosis that is under way or refused.

use std::fmt;

use symphony_circuit::{ComponentKind, Quoted};

use crate::check::Progress;
use crate::locate::schematic::{Pin, Schematic};
use crate::task::Unjudged;

/// Such as `input "enable"`, or just `output` where there is only one.
pub fn pin_name(schematic: &Schematic, pin: &Pin) -> String {
    let side = if pin.is_output() { "output" } else { "input" };
    let pins = schematic.pins_of(pin.component).map(|it| &schematic.pins[it]);
    match pins.filter(|it| it.is_output() == pin.is_output()).count() {
        1 => side.to_owned(),
        _ if pin.name.is_empty() => format!("{side} at {}", pin.point),
        _ => format!("{side} {}", Quoted(&pin.name)),
    }
}

pub fn bits(count: impl Into<i64>) -> String {
    match count.into() {
        1 => "1 bit".to_owned(),
        count => format!("{count} bits"),
    }
}

/// Such as "an Add of 32 bits".
pub fn one_of(kind: ComponentKind, width: u8) -> String {
    let a = if kind.name().starts_with(['A', 'E', 'I', 'O', 'X']) { "an" } else { "a" };
    let of = if kind.has_width() { format!(" of {}", bits(width)) } else { String::new() };
    format!("{a} {kind}{of}")
}

/// As in "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub fn size(bytes: u64) -> String {
    let units = [(20, "MiB"), (10, "KiB")];
    let unit = units.into_iter().find(|(shift, _)| bytes.is_multiple_of(1 << shift));
    unit.map_or(format!("{bytes} bytes"), |(shift, unit)| format!("{} {unit}", bytes >> shift))
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Progress::Checking { done, of } => write!(f, "Checking: {} of {of}", done + 1),
            Progress::Repairing { tried } => write!(f, "Looking for a repair: {tried} tried"),
        }
    }
}

impl std::error::Error for Unjudged {}

impl fmt::Display for Unjudged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Unjudged::Circuit(error) => return error.fmt(f),
            Unjudged::Memory(error) => return error.fmt(f),
            Unjudged::Fetch => {
                "it is unclear which load port fetches the instructions; label that one `Instruction`"
            }
            Unjudged::NoOutput => {
                "it has neither `out` nor `store_32` with an immediate, so no result can be seen"
            }
            Unjudged::Timing => {
                "it is pipelined, or takes several ticks for some instructions. That is no mistake, \
                 but the checks cannot tell whether this one is right. It may be half built, have a \
                 cache, or take longer than they wait"
            }
            Unjudged::Table(ram) => {
                write!(f, "it reads a table from {ram}")?;
                ", whose data is not in the save, or cannot be read"
            }
            Unjudged::NotSymphony => {
                "it runs no program as a Symphony with this instruction set would, and no small \
                 repair changes that. It may be another kind of CPU, or need another spec.isa"
            }
        };
        f.write_str(text)
    }
}
