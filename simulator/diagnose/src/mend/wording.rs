//! Says what an edit finds wrong, and what it changes.

use symphony_circuit::{Kind, Quoted};

use super::design::{Design, Spot};
use super::edit::{Change, Edit, peer};
use super::sheet::{Pin, Sheet};
use crate::checks::language::{Form, Language, number};

/// Where a stock word has its op.
const OP: u32 = 0x0F00_0000;

/// Such as `input "enable"`, or just `output` where there is only one.
pub fn pin_name(sheet: &Sheet, pin: &Pin) -> String {
    let side = if pin.is_output() { "output" } else { "input" };
    let alike =
        sheet.pins_of(pin.component).filter(|&it| sheet.pins[it].is_output() == pin.is_output());
    match alike.count() {
        1 => side.to_owned(),
        _ if pin.name.is_empty() => format!("{side} at {}", pin.point),
        _ => format!("{side} {}", Quoted(&pin.name)),
    }
}

pub fn size(bytes: u64) -> String {
    let units = [(20, "MiB"), (10, "KiB")];
    let unit = units.into_iter().find(|it| bytes.is_multiple_of(1 << it.0));
    unit.map_or(format!("{bytes} bytes"), |(shift, unit)| format!("{} {unit}", bytes >> shift))
}

fn bits(count: impl Into<i64>) -> String {
    match count.into() {
        1 => "1 bit".to_owned(),
        count => format!("{count} bits"),
    }
}

/// The cause, as a sentence with no full stop, and what follows "With" in the remedy.
pub fn describe(edit: &Edit, design: &Design, language: &Language) -> (String, String) {
    let pin = |sheet: usize, pin: usize| {
        let (it, pin) = (&design.sheets[sheet], &design.sheets[sheet].pins[pin]);
        let place = design.place(Spot { sheet, component: pin.component });
        format!("the {} of {place}", pin_name(it, pin))
    };
    match *edit {
        Edit::Component(spot, change) => {
            let (cause, remedy) = component(spot, change, design);
            (format!("{} {cause}", design.place(spot)), remedy)
        }
        Edit::Swap { sheet, pins: [a, b] } => {
            let it = &design.sheets[sheet];
            let first = match it.pins[a].component == it.pins[b].component {
                true => format!("the {}", pin_name(it, &it.pins[a])),
                false => pin(sheet, a),
            };
            (
                format!("{first} and {} have each other's wires", pin(sheet, b)),
                "them exchanged".into(),
            )
        }
        Edit::Invert { sheet, pin: index } => (
            format!("{} gets the opposite of what it needs", pin(sheet, index)),
            "a NOT before it".into(),
        ),
        Edit::Rewire { sheet, ref pins, to } => {
            let it = &design.sheets[sheet];
            let end = |net| peer(it, net, pins).map(|end| pin(sheet, end));
            let subject = match pins.len() {
                1 => pin(sheet, pins[0]),
                2 => format!("{}, with one more pin on its wire,", pin(sheet, pins[0])),
                all => format!("{}, with {} more pins on its wire,", pin(sheet, pins[0]), all - 1),
            };
            let drives = pins.iter().any(|&pin| it.pins[pin].is_output());
            match (end(it.pins[pins[0]].net), to.and_then(end)) {
                (Some(old), Some(new)) => {
                    (format!("{subject} is wired to {old}"), format!("it wired to {new} instead"))
                }
                (None, Some(new)) if drives => {
                    (format!("{subject} does not reach {new}"), "a wire between them".into())
                }
                (None, Some(new)) => {
                    (format!("{subject} is not wired to any output"), format!("a wire from {new}"))
                }
                (old, None) => (
                    format!("{subject} is wired to {}", old.unwrap_or_default()),
                    "that wire removed".into(),
                ),
            }
        }
        Edit::Respell { ref forms, bits } => respelling(forms, bits, language),
    }
}

fn component(spot: Spot, change: Change, design: &Design) -> (String, String) {
    let old = design.component(spot);
    match change {
        Change::Width(new) => (
            old.width
                .map_or("has an automatic width".into(), |old| format!("is {} wide", bits(old))),
            format!("it set to {}", bits(new)),
        ),
        Change::Value(new) if old.kind == Kind::INDEXER => (
            format!("shifts by {}", old.setting(0).cast_signed()),
            format!("it set to {}", new.cast_signed()),
        ),
        Change::Value(new) => {
            (format!("is {}", number(old.setting(0))), format!("it set to {}", number(new)))
        }
        Change::Kind(kind, width) => {
            let width =
                if kind.has_width() { format!(" of {}", bits(width)) } else { String::new() };
            let article =
                if kind.name().starts_with(['A', 'E', 'I', 'O', 'X']) { "an" } else { "a" };
            (
                "is the wrong kind of component".into(),
                format!("{article} {kind}{width} in its place"),
            )
        }
        Change::Position(at, _) if at != old.position => {
            ("lies beside its wires".into(), format!("it moved to {at}"))
        }
        Change::Position(_, rotation) => {
            let turn =
                ["", "a quarter turn clockwise", "half a turn", "a quarter turn anticlockwise"];
            let turn = turn[usize::from(rotation.wrapping_sub(old.rotation) % 4)];
            ("is turned away from its wires".into(), format!("it given {turn}"))
        }
        Change::ByteOrder => {
            let order = |is_little| if is_little { "little-endian" } else { "big-endian" };
            let (old, new) = (order(old.little_endian), order(!old.little_endian));
            (format!("has the wrong byte order: it is {old}"), format!("it set to {new}"))
        }
        Change::Size(new) => {
            let old = if old.memory_size == 0 { 256 } else { old.memory_size.cast_unsigned() };
            (format!("holds only {}", size(old)), format!("it set to {}", size(new.into())))
        }
        Change::NoPipeline => (
            "is a DRAM with a pipeline, so its loads come late".into(),
            "it made a fast RAM".into(),
        ),
        Change::Link { .. } => (
            "is not linked to main memory".into(),
            "it linked to the RAM that holds the program".into(),
        ),
    }
}

fn respelling(forms: &[Form], flipped: u32, language: &Language) -> (String, String) {
    let form = forms[0];
    let which = match forms.len() {
        1 if form.is_immediate() => " with an immediate",
        1 if language.has(form.twin()) => " with a register",
        _ => "",
    };
    let (name, old) = (form.mnemonic(), language.bare_word(form));
    let does = if name == "cmp" { "compares" } else { "does that" };
    let code = |word: u32| match flipped & !OP {
        0 => format!("op {}", (word & OP) >> 24),
        _ => format!("word {word:#010X}"),
    };
    let (was, is) = (code(old), code(old ^ flipped));
    let byte = flipped.leading_zeros() as usize / 8;
    let pattern = |word: u32| format!("{:08b}", word.to_be_bytes()[byte]);
    let change = |&form: &Form| {
        let word = language.bare_word(form);
        format!("{} in place of {}", pattern(word ^ flipped), pattern(word))
    };
    let changes: Vec<String> = forms.iter().map(change).collect();
    (
        format!("spec.isa gives `{name}`{which} {was}, while the circuit {does} on {is}"),
        format!("{is} there ({})", changes.join(", and ")),
    )
}
