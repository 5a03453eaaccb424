//! Settles the widths of parts, pins and nets, in the order of evaluation.

use crate::{Binary, Choice, Guess, Net, Netlist, Op, Part, PinWidth, mask};

/// An automatic width with nothing to follow.
const DEFAULT: u8 = 2;

pub(crate) fn settle(netlist: &mut Netlist) {
    let Netlist { parts, nets, guesses, .. } = netlist;
    for part in parts {
        let origin = part.origin;
        let mut guess = |choice| guesses.push(Guess { choice, origin });
        if part.width == 0 {
            let (width, is_known) = automatic(part, nets);
            part.width = width;
            if !is_known {
                guess(Choice::AutomaticWidth);
            }
        }
        let (width, mut sum) = (usize::from(part.width), 0);
        let inputs = part.inputs.len();
        let rules = input_rules(part).chain(part.kind.outputs().iter().map(|pin| pin.width));
        let pins = part.inputs.iter_mut().chain(&mut part.outputs);
        for (index, (pin, rule)) in pins.zip(rules).enumerate() {
            let net = &mut nets[pin.net];
            let bits = match rule {
                PinWidth::Bits(bits) => bits.into(),
                PinWidth::Own => width,
                PinWidth::Times(n) => width * usize::from(n),
                PinWidth::Over(n) => width / usize::from(n),
                PinWidth::Net => net.width.into(),
                PinWidth::Sum => sum,
            };
            if rule == PinWidth::Sum && bits > 64 {
                guess(Choice::LongConcatenation);
            }
            sum += bits;
            pin.width = bits.min(64) as u8;
            if index >= inputs {
                net.width = net.width.max(pin.width);
            }
        }
        if let Op::Constant(value) = &mut part.op {
            *value &= mask(part.width);
        }
    }
}

/// A custom component's input has one more pin than the table gives it: the outer one.
fn input_rules(part: &Part) -> impl Iterator<Item = PinWidth> + use<> {
    let outer = (part.op == Op::Buffer).then_some(PinWidth::Own);
    part.kind.inputs().iter().map(|pin| pin.width).chain(outer)
}

/// The width that follows from a part's inputs, and whether the game is known to agree.
fn automatic(part: &Part, nets: &[Net]) -> (u8, bool) {
    use Binary::*;
    let follows_first = matches!(
        part.op,
        Op::Binary(ShiftLeft | ShiftRight | ShiftRightSigned | RotateLeft | RotateRight)
    );
    let data: Vec<u8> = (part.inputs.iter().zip(input_rules(part)))
        .filter(|(_, rule)| !matches!(rule, PinWidth::Bits(_)))
        .take(if follows_first { 1 } else { usize::MAX })
        .map(|(pin, _)| nets[pin.net].width)
        .filter(|&width| width > 0)
        .collect();
    let Some(&widest) = data.iter().max() else { return (DEFAULT, true) };
    let are_equal = data.iter().all(|&width| width == widest);
    match part.op {
        Op::Split => {
            let fields = part.outputs.len() as u8;
            (widest.div_ceil(fields), widest.is_multiple_of(fields))
        }
        Op::Join => {
            let whole = usize::from(widest) * part.inputs.len();
            (whole.min(64) as u8, are_equal && whole <= 64)
        }
        Op::Add | Op::Switch => (widest, true),
        Op::Mux | Op::Binary(Equal | LessUnsigned | LessSigned | Divide | Modulo) => {
            (widest, are_equal)
        }
        _ => (widest, false),
    }
}
