//! Evaluates a circuit without memory on many inputs at once.

use std::array::from_fn;

use symphony_circuit::{Binary, Netlist, Op, Pin, mask};

pub const LANES: usize = 64;

/// A value for each input.
pub type Lane = [u64; LANES];

/// The nets, as [`symphony_circuit::Evaluator`] would leave them for each input.
#[derive(Default)]
pub struct Lanes {
    /// With Z as 0.
    values: Vec<Lane>,
    /// A bit for each input, as is `shorted`.
    pub driven: Vec<u64>,
    pub shorted: u64,
}

fn bits(holds: impl Fn(usize) -> bool) -> u64 {
    (0..LANES).fold(0, |bits, lane| bits | (u64::from(holds(lane)) << lane))
}

impl Lanes {
    pub fn pin(&self, pin: Pin) -> Lane {
        let (values, mask) = (&self.values[pin.net], mask(pin.width));
        from_fn(|lane| values[lane] & mask)
    }

    /// `level_inputs` has a lane for each of the netlist's. Devices give nothing.
    pub fn evaluate(&mut self, netlist: &Netlist, level_inputs: &[Lane]) {
        self.values.resize(netlist.nets().len(), [0; LANES]);
        self.driven.clear();
        self.driven.resize(netlist.nets().len(), 0);
        self.shorted = 0;
        for part in netlist.parts() {
            let (width, outputs) = (part.width, &part.outputs);
            let input = |index: usize| self.pin(part.inputs[index]);
            let result: Lane = match part.op {
                Op::Constant(value) => [value; LANES],
                Op::Buffer => input(0),
                Op::Unary(op) => input(0).map(|a| op.apply(width, a)),
                Op::Binary(op) => (1..part.inputs.len().min(3))
                    .fold(input(0), |a, b| binary(op, width, &a, &input(b))),
                Op::Index(shift @ ..0) => input(0).map(|a| a << -shift),
                Op::Index(shift) => input(0).map(|a| a >> shift),
                Op::Mux => {
                    let [select, a, b] = from_fn(input);
                    from_fn(|lane| if select[lane] == 1 { b[lane] } else { a[lane] })
                }
                Op::Join => part.inputs.iter().rev().fold([0; LANES], |high, &pin| {
                    let low = self.pin(pin);
                    from_fn(|lane| high[lane].unbounded_shl(pin.width.into()) | low[lane])
                }),
                Op::Add => {
                    let [a, b, carry] = from_fn(input);
                    let sum = |lane: usize| {
                        u128::from(a[lane]) + u128::from(b[lane]) + u128::from(carry[lane])
                    };
                    self.drive(outputs[1], &from_fn(|lane| (sum(lane) >> width) as u64), u64::MAX);
                    from_fn(|lane| sum(lane) as u64)
                }
                Op::Switch => {
                    let [enable, value] = from_fn(input);
                    let passed = from_fn(|lane| value[lane] & enable[lane].wrapping_neg());
                    self.drive(outputs[0], &passed, bits(|lane| enable[lane] == 1));
                    continue;
                }
                Op::Decode => {
                    let number = input(0);
                    let disable = if part.inputs.len() > 1 { input(1) } else { [0; LANES] };
                    for (index, &pin) in (0..).zip(outputs) {
                        let line =
                            from_fn(|lane| u64::from(number[lane] == index && disable[lane] == 0));
                        self.drive(pin, &line, u64::MAX);
                    }
                    continue;
                }
                Op::Split => {
                    let mut rest = input(0);
                    for &pin in outputs {
                        self.drive(pin, &rest, u64::MAX);
                        rest = rest.map(|it| it.unbounded_shr(pin.width.into()));
                    }
                    continue;
                }
                Op::LevelInput(first) => {
                    for (&pin, lane) in outputs.iter().zip(&level_inputs[first as usize..]) {
                        self.drive(pin, lane, u64::MAX);
                    }
                    continue;
                }
                _ => continue,
            };
            self.drive(outputs[0], &result, u64::MAX);
        }
    }

    /// The values must be 0 in the lanes that are not `enabled`.
    fn drive(&mut self, Pin { net, width }: Pin, values: &Lane, enabled: u64) {
        let (old, mask) = (&mut self.values[net], mask(width));
        if self.driven[net] == 0 {
            *old = from_fn(|lane| values[lane] & mask);
        } else {
            let both = self.driven[net] & enabled;
            if both != 0 {
                self.shorted |= both & bits(|lane| old[lane] != values[lane] & mask);
            }
            *old = from_fn(|lane| old[lane] | (values[lane] & mask));
        }
        self.driven[net] |= enabled;
    }
}

/// The gates have loops of their own, which the compiler turns into vector code.
fn binary(op: Binary, width: u8, a: &Lane, b: &Lane) -> Lane {
    match op {
        Binary::And => from_fn(|lane| a[lane] & b[lane]),
        Binary::Or => from_fn(|lane| a[lane] | b[lane]),
        Binary::Xor => from_fn(|lane| a[lane] ^ b[lane]),
        Binary::Nand => from_fn(|lane| !(a[lane] & b[lane])),
        Binary::Nor => from_fn(|lane| !(a[lane] | b[lane])),
        _ => from_fn(|lane| op.apply(width, a[lane], b[lane])),
    }
}
