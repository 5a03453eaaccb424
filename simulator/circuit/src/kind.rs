//! The one table of the kinds of component.

use std::fmt;

use crate::{Binary, KeyboardMode, Op, Point, Unary};

/// An automatic width with nothing to follow.
pub(crate) const UNFOLLOWED_WIDTH: i64 = 2;

/// A kind of component, by the number that the game saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ComponentKind(pub u16);

/// How wide a pin is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PinWidth {
    /// So many bits.
    Bits(u8),
    /// The component's width.
    Own,
    /// The component's width times this.
    Times(u8),
    /// The component's width divided by this.
    Over(u8),
    /// As wide as its net.
    Net,
    /// The sum of the inputs' widths.
    Sum,
    /// A size pin. It carries no value, but a number that is worked out before the run.
    Size,
}

/// A pin of a kind of component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PinInfo {
    /// Its name.
    pub name: &'static str,
    /// Where it lies from the component's position, before any rotation.
    pub offset: Point,
    /// How wide it is.
    pub width: PinWidth,
}

struct Row {
    name: &'static str,
    /// `None` if it cannot be run. Numbers in it are filled in for each component.
    op: Option<Op>,
    inputs: &'static [PinInfo],
    outputs: &'static [PinInfo],
    has_width: bool,
    has_size_pins: bool,
}

impl Row {
    const fn new(
        name: &'static str,
        op: Option<Op>,
        inputs: &'static [PinInfo],
        outputs: &'static [PinInfo],
    ) -> Row {
        let mut row = Row { name, op, inputs, outputs, has_width: false, has_size_pins: false };
        let mut n = 0;
        while n < inputs.len() + outputs.len() {
            let pin = if n < inputs.len() { inputs[n] } else { outputs[n - inputs.len()] };
            row.has_width |= matches!(pin.width, PinWidth::Own);
            row.has_size_pins |= matches!(pin.width, PinWidth::Size);
            n += 1;
        }
        row
    }
}

const fn pin(name: &'static str, x: i16, y: i16, width: PinWidth) -> PinInfo {
    PinInfo { name, offset: Point::new(x, y), width }
}

/// `N` pins, one below the other from `top` down.
const fn rows<const N: usize>(x: i16, top: i16, width: PinWidth) -> [PinInfo; N] {
    let mut pins = [pin("", x, top, width); N];
    let mut n = 0;
    while n < N {
        pins[n] = pin(["0", "1", "2", "3", "4", "5", "6", "7"][n], x, top + n as i16, width);
        n += 1;
    }
    pins
}

/// The game's usual column of 2, 4 or 8 pins.
const fn column<const N: usize>(x: i16, width: PinWidth) -> [PinInfo; N] {
    rows(x, if N == 8 { -3 } else { -1 }, width)
}

const fn value(x: i16, width: PinWidth) -> [PinInfo; 1] {
    [pin("value", x, 0, width)]
}

const fn result(x: i16, width: PinWidth) -> [PinInfo; 1] {
    [pin("result", x, 0, width)]
}

const fn operands(width: PinWidth) -> [PinInfo; 2] {
    [pin("A", -1, -1, width), pin("B", -1, 1, width)]
}

const fn addends(width: PinWidth) -> [PinInfo; 3] {
    [pin("A", -1, -1, width), pin("B", -1, 1, width), pin("carry in", 0, -2, BIT)]
}

const fn sum(width: PinWidth) -> [PinInfo; 2] {
    [pin("sum", 2, 0, width), pin("carry out", 1, 2, BIT)]
}

const fn switched(width: PinWidth) -> [PinInfo; 2] {
    [pin("enable", 0, 1, BIT), pin("value", -1, 0, width)]
}

const fn stored(control: &'static str, width: PinWidth) -> [PinInfo; 2] {
    [pin(control, -3, -1, BIT), pin("value", -3, 0, width)]
}

const BIT: PinWidth = PinWidth::Bits(1);
const W: PinWidth = PinWidth::Own;
const ENABLE: PinInfo = pin("enable", -15, -1, BIT);
const ADDRESS: PinInfo = pin("address", -15, 0, PinWidth::Bits(32));
const SIZE: PinInfo = pin("size", 0, -2, PinWidth::Size);

macro_rules! kinds {
    ($($number:literal $constant:ident $name:literal $op:expr, $inputs:expr, $outputs:expr;)*) => {
        impl ComponentKind {
            $(#[doc = concat!($name, ".")] pub const $constant: ComponentKind = ComponentKind($number);)*

            /// Every kind that today's game has.
            pub const ALL: &[ComponentKind] = &[$(ComponentKind::$constant,)*];

            #[inline]
            fn row(self) -> &'static Row {
                use {self::Binary::*, self::Unary::*, Op::*, PinWidth::*};
                const UNKNOWN: Row = Row::new("unknown component", None, &[], &[]);
                static ROWS: [Row; 128] = {
                    let mut rows = [UNKNOWN; 128];
                    $(rows[$number] = Row::new($name, $op, const { &$inputs }, const { &$outputs });)*
                    rows
                };
                ROWS.get(usize::from(self.0)).unwrap_or(&UNKNOWN)
            }
        }
    };
}

kinds! {
    1 OFF "Off" Some(Constant(0)), [], result(1, BIT);
    2 ON "On" Some(Constant(1)), [], result(1, BIT);
    46 CONSTANT "Constant" Some(Constant(0)), [], result(3, W);
    3 NOT "NOT" Some(Unary(Not)), value(-1, BIT), result(2, BIT);
    4 AND "AND" Some(Binary(And)), operands(BIT), result(2, BIT);
    5 AND_3 "AND 3" Some(Binary(And)), rows::<3>(-1, -1, BIT), result(2, BIT);
    6 NAND "NAND" Some(Binary(Nand)), operands(BIT), result(2, BIT);
    7 OR "OR" Some(Binary(Or)), operands(BIT), result(2, BIT);
    8 OR_3 "OR 3" Some(Binary(Or)), rows::<3>(-1, -1, BIT), result(2, BIT);
    9 NOR "NOR" Some(Binary(Nor)), operands(BIT), result(2, BIT);
    10 XOR "XOR" Some(Binary(Xor)), operands(BIT), result(2, BIT);
    11 XNOR "XNOR" Some(Binary(Xnor)), operands(BIT), result(2, BIT);
    18 WORD_NOT "Word NOT" Some(Unary(Not)), value(-1, W), result(2, W);
    19 WORD_OR "Word OR" Some(Binary(Or)), operands(W), result(2, W);
    20 WORD_AND "Word AND" Some(Binary(And)), operands(W), result(2, W);
    21 WORD_NAND "Word NAND" Some(Binary(Nand)), operands(W), result(2, W);
    22 WORD_NOR "Word NOR" Some(Binary(Nor)), operands(W), result(2, W);
    23 WORD_XOR "Word XOR" Some(Binary(Xor)), operands(W), result(2, W);
    24 WORD_XNOR "Word XNOR" Some(Binary(Xnor)), operands(W), result(2, W);
    12 BIT_SWITCH "Bit switch" Some(Switch), switched(BIT), result(2, BIT);
    25 SWITCH "Switch" Some(Switch), switched(W), result(2, W);
    42 MUX "Mux" Some(Mux),
        [pin("select", -1, -1, BIT), pin("first", -1, 0, W), pin("second", -1, 1, W)], result(2, W);
    26 EQUAL "Equal" Some(Binary(Equal)), operands(W), result(2, BIT);
    27 LESS_UNSIGNED "Less (unsigned)" Some(Binary(LessUnsigned)), operands(W), result(2, BIT);
    28 LESS_SIGNED "Less (signed)" Some(Binary(LessSigned)), operands(W), result(2, BIT);
    15 FULL_ADDER "Full adder" Some(Add), addends(BIT), sum(BIT);
    30 ADD "Add" Some(Add), addends(W), sum(W);
    29 NEGATE "Negate" Some(Unary(Negate)), value(-1, W), result(2, W);
    104 INCREMENT "Increment" Some(Unary(Increment)), value(-1, W), result(2, W);
    31 MULTIPLY "Multiply" Some(Binary(Multiply)), operands(W), result(2, W);
    32 DIVIDE "Divide" Some(Binary(Divide)), operands(W), result(2, W);
    108 MODULO "Modulo" Some(Binary(Modulo)), operands(W), result(2, W);
    33 SHIFT_LEFT "Shift left" Some(Binary(ShiftLeft)), operands(W), result(2, W);
    34 SHIFT_RIGHT "Shift right" Some(Binary(ShiftRight)), operands(W), result(2, W);
    37 SHIFT_RIGHT_SIGNED "Arithmetic shift right" Some(Binary(ShiftRightSigned)),
        operands(W), result(2, W);
    35 ROTATE_LEFT "Rotate left" Some(Binary(RotateLeft)), operands(W), result(2, W);
    36 ROTATE_RIGHT "Rotate right" Some(Binary(RotateRight)), operands(W), result(2, W);
    49 LEADING_ZEROS "Count leading zeros" Some(Unary(LeadingZeros)), value(-1, W), result(2, W);
    57 TRAILING_ZEROS "Count trailing zeros" Some(Unary(TrailingZeros)), value(-1, W), result(2, W);
    43 DECODER_1 "Decoder 1" Some(Decode), value(-1, BIT), rows::<2>(1, 0, BIT);
    44 DECODER_2 "Decoder 2" Some(Decode), [pin("value", -1, -1, Bits(2))], column::<4>(1, BIT);
    45 DECODER_3 "Decoder 3" Some(Decode),
        [pin("value", -1, -2, Bits(3)), pin("disable", 0, -4, BIT)], column::<8>(1, BIT);

    109 BIT_SPLITTER_2 "Bit splitter 2" Some(Split), value(-1, Bits(2)), column::<2>(1, BIT);
    110 BIT_SPLITTER_4 "Bit splitter 4" Some(Split), value(-1, Bits(4)), column::<4>(1, BIT);
    17 BIT_SPLITTER_8 "Bit splitter 8" Some(Split), value(-1, Bits(8)), column::<8>(1, BIT);
    111 BIT_MAKER_2 "Bit maker 2" Some(Join), column::<2>(-1, BIT), result(1, Bits(2));
    112 BIT_MAKER_4 "Bit maker 4" Some(Join), column::<4>(-1, BIT), result(1, Bits(4));
    16 BIT_MAKER_8 "Bit maker 8" Some(Join), column::<8>(-1, BIT), result(1, Bits(8));
    47 SPLITTER_2 "Word splitter 2" Some(Split), value(-1, Times(2)), column::<2>(1, W);
    99 SPLITTER_4 "Word splitter 4" Some(Split), value(-1, Times(4)), column::<4>(1, W);
    100 SPLITTER_8 "Word splitter 8" Some(Split), value(-1, Times(8)), column::<8>(1, W);
    48 MAKER_2 "Word maker 2" Some(Join), column::<2>(-1, Over(2)), result(1, W);
    97 MAKER_4 "Word maker 4" Some(Join), column::<4>(-1, Over(4)), result(1, W);
    98 MAKER_8 "Word maker 8" Some(Join), column::<8>(-1, Over(8)), result(1, W);
    114 CONCATENATOR_2 "Concatenator 2" Some(Join), column::<2>(-1, Net), result(1, Sum);
    115 CONCATENATOR_4 "Concatenator 4" Some(Join), column::<4>(-1, Net), result(1, Sum);
    116 CONCATENATOR_8 "Concatenator 8" Some(Join), column::<8>(-1, Net), result(1, Sum);
    101 INDEXER "Static indexer" Some(Index(0)), value(-2, Net), result(2, W);

    13 BIT_DELAY "Bit delay line" Some(Delay(0)), value(-3, BIT), result(3, BIT);
    55 DELAY "Delay line" Some(Delay(0)), value(-3, W), result(3, W);
    14 BIT_REGISTER "Bit register" Some(Register(0)), stored("save", BIT), result(3, BIT);
    39 REGISTER "Register" Some(Register(0)), stored("save", W), result(3, W);
    38 COUNTER "Counter" Some(Counter(0)), stored("overwrite", W), result(3, W);
    118 RAM "RAM" Some(Inert), [], [];
    54 LOAD_PORT "Load port" Some(Load(0)), [ENABLE, ADDRESS], [pin("result", 16, -1, W)];
    53 PIPELINED_LOAD_PORT "Pipelined load port" Some(Load(0)),
        [ENABLE, ADDRESS], [pin("result", 16, -1, W)];
    56 STORE_PORT "Store port" Some(Store(0)), [ENABLE, ADDRESS, pin("value", -15, 1, W)], [];

    62 SWITCHED_INPUT "Switched input" Some(Input), [pin("enable", 1, -2, BIT)], result(3, W);
    70 SWITCHED_OUTPUT "Switched output" Some(Output),
        [pin("enable", -1, -2, BIT), pin("value", -3, 0, W)], [];
    91 SCREEN "Screen" Some(Screen(0)), [
        pin("enable", -26, -19, BIT), pin("number", -26, -18, Bits(8)),
        pin("value", -26, -17, Bits(64)),
    ], [];
    92 TIME "Time" Some(Time), [], result(2, Bits(64));
    93 KEYBOARD "Keyboard" Some(Keyboard(KeyboardMode::Localized)), [pin("read next", -6, -2, BIT)],
        [pin("waiting", 4, -3, BIT), pin("down", 5, 0, BIT), pin("key", 5, 1, Bits(8))];
    87 HALT "Halt" Some(Halt), value(-1, BIT), [];
    52 PUSH_BUTTON "Push button" Some(LevelInput(0)), [], result(2, BIT);
    89 SEVEN_SEGMENTS "Seven segments" Some(Inert), [pin("value", -1, -3, Bits(8))], [];
    84 BIT_PROBE "Bit wire probe" Some(Inert), value(-2, BIT), [];
    85 PROBE "Wire probe" Some(Inert), value(-3, Net), [];
    82 BIT_MEMORY_PROBE "Bit memory probe" Some(Inert), [], [];
    83 MEMORY_PROBE "Memory probe" Some(Inert), [], [];
    51 DISASSEMBLER "Disassembling probe" Some(Inert), rows::<2>(-4, -1, Net), [];

    78 CUSTOM "Custom component" Some(Inert), [], [];
    79 INPUT "Input" Some(LevelInput(0)), [], result(3, W);
    81 OUTPUT "Output" Some(Inert), value(-3, Net), [];
    106 LEVEL_CUSTOM_INPUT "Level input" Some(LevelInput(0)), [], result(4, W);
    58 LEVEL_CUSTOM_OUTPUT "Level output" Some(Inert), [pin("value", -5, -1, W)], [];
    61 LEVEL_WORD_INPUT "Level word input" Some(LevelInput(0)), [], result(3, W);
    69 LEVEL_WORD_OUTPUT "Level word output" Some(Inert), value(-3, W), [];
    60 LEVEL_INPUT_1 "Level input 1" Some(LevelInput(0)), [], result(1, BIT);
    63 LEVEL_INPUT_2 "Level input 2" Some(LevelInput(0)),
        [], [pin("0", 0, -1, BIT), pin("1", 0, 1, BIT)];
    64 LEVEL_INPUT_3 "Level input 3" Some(LevelInput(0)), [], rows::<3>(1, -2, BIT);
    65 LEVEL_INPUT_4 "Level input 4" Some(LevelInput(0)), [], rows::<4>(1, -2, BIT);
    68 LEVEL_OUTPUT_1 "Level output 1" Some(Inert), value(-1, BIT), [];
    73 LEVEL_OUTPUT_2 "Level output 2" Some(Inert), rows::<2>(-1, -1, BIT), [];
    74 LEVEL_OUTPUT_3 "Level output 3" Some(Inert), rows::<3>(-1, -2, BIT), [];
    75 LEVEL_OUTPUT_4 "Level output 4" Some(Inert), rows::<4>(-1, -2, BIT), [];
    40 LEVEL_OUTPUT_8 "Level output 8" Some(Inert), rows::<8>(-1, -4, BIT), [];
    77 LEVEL_COUNT_OUTPUT "Level count output" Some(Inert), rows::<3>(-1, -1, BIT), [];
    95 VERILOG_INPUT "Verilog input" Some(LevelInput(0)), [], result(3, W);
    96 VERILOG_OUTPUT "Verilog output" Some(Inert), value(-3, W), [];

    59 MAP_LEVEL "Level of the map" None, value(-4, BIT), result(4, BIT);
    41 MAP_GATE "Gate of the map" None, value(-4, BIT), rows::<2>(4, -1, BIT);

    90 STATIC_VALUE "Static value" Some(Constant(0)),
        [], [pin("value", 3, 0, Bits(64)), pin("size", 3, 1, Size)];
    94 STATIC_EVALUATOR "Static evaluator" Some(Constant(0)),
        [pin("A", -1, 0, Size), pin("B", -1, 1, Size)],
        [pin("value", 2, 0, Bits(64)), pin("size", 2, 1, Size)];
    117 AUTOMATIC_INDEXER "Automatic static indexer" Some(Index(0)),
        [pin("value", -2, 0, Net), pin("width", -1, -1, Size), pin("shift", 1, -1, Size)],
        result(2, W);
    50 AUTOMATIC_REGISTER "Automatic register" Some(Register(0)),
        [pin("save", -3, -1, BIT), pin("value", -3, 0, W), SIZE], result(3, W);
    119 AUTOMATIC_DELAY "Automatic delay line" Some(Delay(0)),
        [pin("value", -3, 0, W), SIZE], result(3, W);
}

impl ComponentKind {
    /// Its name.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Its inputs, in the order of [`Op`]. A custom component's depend on its circuit.
    pub fn inputs(self) -> &'static [PinInfo] {
        self.row().inputs
    }

    /// Its outputs, in the order of [`Op`].
    pub fn outputs(self) -> &'static [PinInfo] {
        self.row().outputs
    }

    /// Its inputs, then its outputs.
    pub fn pins(self) -> impl Iterator<Item = &'static PinInfo> {
        self.inputs().iter().chain(self.outputs())
    }

    /// Whether a component's width means anything for this kind.
    pub fn has_width(self) -> bool {
        self.row().has_width
    }

    /// Whether any of its pins is a size pin.
    pub fn has_size_pins(self) -> bool {
        self.row().has_size_pins
    }

    /// The width that the game gives a component of this kind for a saved or an automatic one.
    pub fn clamp_width(self, bits: i64) -> i64 {
        const WIDEST: i64 = 2048;
        match self.0 {
            _ if !self.has_width() => 1,
            18..=24 | 33 | 34 | 58 | 61 | 69 | 79 | 95 | 96 | 106 => bits.clamp(1, WIDEST),
            101 => bits.clamp(1, 64),
            47 | 99 | 100 => bits.clamp(1, WIDEST / self.outputs().len() as i64),
            48 | 97 | 98 => bits.max(self.inputs().len() as i64),
            53 | 54 | 56 => bits.max(1).saturating_add(7) / 8 * 8,
            117 => bits,
            _ => bits.clamp(2, 64),
        }
    }

    /// What it does, with 0 for the numbers that each component fills in; `None` if it cannot run.
    pub fn op(self) -> Option<Op> {
        self.row().op
    }

    /// Whether it is stacked on a RAM.
    pub fn is_port(self) -> bool {
        matches!(self.op(), Some(Op::Load(_) | Op::Store(_)))
    }

    /// Whether its inputs are a circuit's results.
    pub fn is_level_output(self) -> bool {
        matches!(self.0, 40 | 58 | 68 | 69 | 73..=75 | 77 | 81 | 96)
    }
}

impl fmt::Display for ComponentKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
