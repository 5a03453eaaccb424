//! Settles the widths of parts, pins and nets, in the order of evaluation.

use rustc_hash::FxHashMap;

use crate::kind::UNFOLLOWED_WIDTH;
use crate::{
    Choice, ComponentKind, Error, Guess, Net, Netlist, Op, Origin, Part, PinWidth, Problem, mask,
};

/// The automatic width of an input of the main circuit.
const MAIN_INPUT: i64 = 8;

/// `sized` has the widths that size pins give. A concatenator is cut to `widest_sum`.
pub(crate) fn settle(
    netlist: &mut Netlist,
    sized: &FxHashMap<Origin, i64>,
    widest_sum: i64,
) -> Result<(), Error> {
    for index in 0..netlist.parts.len() {
        let Part { kind, op, origin, .. } = netlist.parts[index];
        let fixed = match kind.has_width() {
            true => sized.get(&origin).copied().or(netlist.component(origin).width),
            false => Some(1),
        };
        if fixed.is_none() && op.is_memory() {
            return Err(netlist.error(Problem::AutomaticMemory, origin));
        }
        let (part, nets) = (&mut netlist.parts[index], &mut netlist.nets);
        if fixed.is_none() && is_guessed(part) {
            netlist.guesses.push(Guess { choice: Choice::AutomaticWidth, origin });
        }
        let width = kind.clamp_width(fixed.unwrap_or_else(|| automatic(part, nets)));
        if let Err(bits) = fit(part, width, widest_sum, nets) {
            return Err(netlist.error(Problem::BadWidth(bits), origin));
        }
    }
    Ok(())
}

/// Gives a part, its pins and its outputs' nets their widths, or finds an output that cannot be run.
fn fit(part: &mut Part, width: i64, widest_sum: i64, nets: &mut [Net]) -> Result<(), i64> {
    let bits = |rule, net: &Net, sum: i64| match rule {
        PinWidth::Size => 0,
        PinWidth::Bits(bits) => bits.into(),
        PinWidth::Own => width,
        PinWidth::Times(n) => width * i64::from(n),
        PinWidth::Over(n) => width / i64::from(n),
        PinWidth::Net => net.width.into(),
        PinWidth::Sum => sum.clamp(UNFOLLOWED_WIDTH, widest_sum),
    };
    let mut sum = 0;
    for (index, pin) in part.inputs.iter_mut().enumerate() {
        pin.width = bits(input_rule(part.kind, index), &nets[pin.net], sum).clamp(0, 64) as u8;
        sum += i64::from(pin.width);
    }
    for (index, pin) in part.outputs.iter_mut().enumerate() {
        let (rule, net) = (part.kind.outputs()[index].width, &mut nets[pin.net]);
        pin.width = match bits(rule, net, sum) {
            bits @ 1..=64 => bits as u8,
            _ if rule == PinWidth::Size => 0,
            bits => return Err(bits),
        };
        net.width = net.width.max(pin.width);
    }
    // A store port moves all its bytes, though no net is that wide.
    if part.kind.is_port() && width > 64 {
        return Err(width);
    }
    part.width = width.min(64) as u8;
    if let Op::Constant(value) = &mut part.op {
        *value &= mask(part.outputs[0].width);
    }
    Ok(())
}

/// A custom component's input has one more pin than the table gives it: the outer one.
fn input_rule(kind: ComponentKind, pin: usize) -> PinWidth {
    kind.inputs().get(pin).map_or(PinWidth::Own, |pin| pin.width)
}

/// The width that follows from a part's data inputs.
fn automatic(part: &Part, nets: &[Net]) -> i64 {
    let pins = part.inputs.iter().enumerate();
    let data =
        pins.filter(|&(index, _)| !matches!(input_rule(part.kind, index), PinWidth::Bits(_)));
    let widest = data.map(|(_, pin)| nets[pin.net].width).max().unwrap_or(0);
    match part.op {
        Op::LevelInput(_) if part.kind == ComponentKind::INPUT => MAIN_INPUT,
        _ if widest == 0 => UNFOLLOWED_WIDTH,
        Op::Split => widest.div_ceil(part.outputs.len() as u8).into(),
        Op::Join => i64::from(widest) * part.inputs.len() as i64,
        _ => widest.into(),
    }
}

/// Whether it has a data input, but is not known to follow it.
fn is_guessed(part: &Part) -> bool {
    matches!(
        part.kind,
        ComponentKind::INDEXER
            | ComponentKind::STORE_PORT
            | ComponentKind::SWITCHED_OUTPUT
            | ComponentKind::LEVEL_CUSTOM_OUTPUT
            | ComponentKind::LEVEL_WORD_OUTPUT
    )
}
