//! Writes a netlist's parts in what C and Verilog have in common.

use symphony_circuit::{Binary, Op, Part, Pin, Unary, mask};

/// A language. Its text also defines `tick`, `takes_key`, `mix`, and what
/// [`Script`](crate::script::Script) gives.
pub trait Writer {
    /// Gives a word of the state its value for the next tick.
    const BECOMES: &str;
    const HALT: &str;
    const SIGNED_SHIFT: &str;
    /// Functions of a number of 64 bits that is not 0.
    const LEADING_ZEROS: &str;
    const TRAILING_ZEROS: &str;

    /// What it sees, in brackets.
    fn pin(pin: Pin) -> String;
    fn number(value: u64) -> String;
    fn signed(value: &str, width: u8) -> String;
    /// The value with room for one more bit.
    fn widened(value: &str, width: u8) -> String;

    /// Adds a statement to the tick.
    fn effect(&mut self, statement: String);
    /// ORs a value into the pin's net, cut to the pin's width.
    fn drive(&mut self, pin: Pin, value: String);
    fn load(&mut self, ram: usize, width: u8, address: &str) -> String;
    fn store(&mut self, ram: usize, width: u8, inputs: [String; 3]);
}

/// Writes the whole of a tick.
pub fn tick<W: Writer>(writer: &mut W, parts: &[Part]) {
    parts.iter().for_each(|part| evaluate(writer, part));
    for part in parts {
        let ([a, b, _], becomes) = (inputs::<W>(part), W::BECOMES);
        writer.effect(match part.op {
            Op::Delay(word) => format!("w{word} {becomes} {a};"),
            Op::Register(word) => format!("if ({a}) w{word} {becomes} {b};"),
            Op::Counter(word) => {
                let all = W::number(mask(part.width));
                format!("w{word} {becomes} {a} ? {b} : (w{word} + 1) & {all};")
            }
            _ => continue,
        });
    }
}

fn inputs<W: Writer>(part: &Part) -> [String; 3] {
    [0, 1, 2].map(|n| part.inputs.get(n).map_or("0".into(), |&input| W::pin(input)))
}

fn evaluate<W: Writer>(writer: &mut W, part: &Part) {
    let ([a, b, c], width, outputs) = (inputs::<W>(part), part.width, &part.outputs);
    let value = match part.op {
        Op::Constant(value) => W::number(value),
        Op::Buffer => a,
        Op::Unary(op) => unary::<W>(op, width, &a),
        Op::Binary(op) if part.inputs.len() == 3 => {
            binary::<W>(op, width, &format!("({})", binary::<W>(op, width, &a, &b)), &c)
        }
        Op::Binary(op) => binary::<W>(op, width, &a, &b),
        Op::Add => {
            writer.drive(outputs[1], format!("({} + {b} + {c}) >> {width}", W::widened(&a, width)));
            format!("{a} + {b} + {c}")
        }
        Op::Switch => format!("{a} ? {b} : 0"),
        Op::Mux => format!("{a} ? {c} : {b}"),
        Op::Decode => {
            let lines = outputs.iter().enumerate();
            return lines.for_each(|(n, &pin)| writer.drive(pin, format!("!{b} & ({a} == {n})")));
        }
        Op::Split => {
            let fields = outputs.iter().zip((0..64).step_by(outputs[0].width.max(1).into()));
            return fields.for_each(|(&pin, place)| writer.drive(pin, format!("{a} >> {place}")));
        }
        Op::Join => {
            let (mut whole, mut place) = ("0".to_owned(), 0);
            for &input in &part.inputs {
                if place < 64 {
                    whole += &format!(" | {} << {place}", W::pin(input));
                }
                place += u32::from(input.width);
            }
            whole
        }
        Op::Index(shift) if shift < 0 => format!("{a} << {}", -shift),
        Op::Index(shift) => format!("{a} >> {shift}"),
        Op::Delay(word) | Op::Register(word) | Op::Counter(word) => format!("w{word}"),
        Op::Load(ram) => format!("{a} ? {} : 0", writer.load(ram as usize, width, &b)),
        Op::DelayedLoad { .. } => panic!("no circuit that is measured has a DRAM"),
        Op::Store(ram) => return writer.store(ram as usize, width, [a, b, c]),
        Op::Output => return writer.effect(format!("if ({a}) mix(tick ^ {b});")),
        Op::Screen(screen) => {
            let setting = format!("(8 * {screen} + ({b} < 7 ? {b} : 7))");
            return writer.effect(format!("if ({a}) mix(tick ^ {c} ^ {setting} << 48);"));
        }
        Op::Time => "TIME".into(),
        Op::Keyboard(_) => {
            writer.effect(format!("takes_key |= {a} && KEY_WAITS;"));
            writer.drive(outputs[1], format!("{a} && KEY_WAITS ? KEY >> 8 : 0"));
            writer.drive(outputs[2], format!("{a} && KEY_WAITS ? KEY : 0"));
            "KEY_WAITS".into()
        }
        Op::Halt => return writer.effect(format!("if ({a}) {};", W::HALT)),
        Op::Inert | Op::Input | Op::LevelInput(_) => return,
    };
    writer.drive(outputs[0], value);
}

fn unary<W: Writer>(op: Unary, width: u8, a: &str) -> String {
    match op {
        Unary::Not => format!("~{a}"),
        Unary::Negate => format!("-{a}"),
        Unary::Increment => format!("{a} + 1"),
        Unary::LeadingZeros => {
            format!("{a} ? {}({a}) - {} : {width}", W::LEADING_ZEROS, 64 - width)
        }
        Unary::TrailingZeros => format!("{a} ? {}({a}) : {width}", W::TRAILING_ZEROS),
    }
}

fn binary<W: Writer>(op: Binary, width: u8, a: &str, b: &str) -> String {
    let signed = |value: &str| W::signed(value, width);
    let count = format!("({b} & {})", Binary::count_mask(width));
    let (turn, rest) =
        (format!("({b} % {width})"), format!("(({width} - {b} % {width}) % {width})"));
    match op {
        Binary::And => format!("{a} & {b}"),
        Binary::Or => format!("{a} | {b}"),
        Binary::Xor => format!("{a} ^ {b}"),
        Binary::Nand => format!("~({a} & {b})"),
        Binary::Nor => format!("~({a} | {b})"),
        Binary::Xnor => format!("~({a} ^ {b})"),
        Binary::Equal => format!("{a} == {b}"),
        Binary::LessUnsigned => format!("{a} < {b}"),
        Binary::LessSigned => format!("{} < {}", signed(a), signed(b)),
        Binary::Multiply => format!("{a} * {b}"),
        Binary::Divide => format!("{b} ? {a} / {b} : 0"),
        Binary::Modulo => format!("{b} ? {a} % {b} : {a}"),
        Binary::ShiftLeft => format!("{a} << {count}"),
        Binary::ShiftRight => format!("{a} >> {count}"),
        Binary::ShiftRightSigned => format!("{} {} {count}", signed(a), W::SIGNED_SHIFT),
        Binary::RotateLeft => format!("{a} << {turn} | {a} >> {rest}"),
        Binary::RotateRight => format!("{a} >> {turn} | {a} << {rest}"),
    }
}
