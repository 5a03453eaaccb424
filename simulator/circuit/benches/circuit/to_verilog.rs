//! Writes a netlist as SystemVerilog: a wire for each net, and one process for all that a tick changes.
//!
//! Like the C it holds its devices, and looks neither for short circuits nor for the end of a run.

use symphony_circuit::{Netlist, Op, Pin};

use crate::script::Script;
use crate::writer::{self, Writer};

/// Takes the same arguments as the C and prints the same. Each edge of `phase` is a tick, so that a
/// tick is one `eval`.
pub const MAIN: &str = r#"#include "Vcircuit.h"
int main(int, char **arguments) {
    VerilatedContext context;
    std::string program = std::string("+program=") + arguments[2];
    const char *options[] = {arguments[0], program.c_str()};
    context.commandArgs(2, options);
    context.threads(1);
    Vcircuit model(&context);
    model.phase = 0;
    model.eval();
    clock_t start = clock();
    for (uint64_t left = strtoull(arguments[1], 0, 10); left > 0; left--) {
        model.phase ^= 1;
        model.eval();
    }
    printf("%f ", (double)(clock() - start) / CLOCKS_PER_SEC);
    model.final();
}
"#;

const PRELUDE: &str = "module circuit(input phase);
reg [63:0] tick = 0;
function [6:0] leading_zeros(input [63:0] a); return 64 - $clog2(65'(a) + 1); endfunction
function [6:0] trailing_zeros(input [63:0] a); return $clog2(a & -a); endfunction
";

pub fn translate(netlist: &Netlist, program_ram: Option<usize>) -> String {
    let mut source = Source {
        netlist,
        drivers: vec![Vec::new(); netlist.nets().len()],
        effects: Vec::new(),
        stores: Vec::new(),
    };
    writer::tick(&mut source, netlist.parts());

    let mut lines = vec![PRELUDE.to_owned(), Script::in_verilog()];
    let mut ending = Vec::new();
    let word = |op| match op {
        Op::Delay(word) | Op::Register(word) | Op::Counter(word) => Some(word),
        _ => None,
    };
    let mut words: Vec<_> =
        netlist.parts().iter().filter_map(|part| Some((word(part.op)?, part.width))).collect();
    words.sort_unstable();
    for (word, width) in words {
        lines.push(format!("reg [{}:0] w{word} = 0;", width - 1));
        ending.push(format!("mix(w{word});"));
    }
    for (index, ram) in netlist.rams().iter().enumerate() {
        let (size, byte) = (ram.size, format!("ram{index}[at]"));
        lines.push(format!("bit [7:0] ram{index} [0:{}];", ram.address_mask() + 8));
        ending.push(format!(
            "for (longint at = 0; at < {size}; at++) if ({byte}) mix(at << 8 | {byte});"
        ));
    }
    if let Some(ram) = program_ram {
        lines.push(format!(
            "initial begin string name; integer file, length;
$value$plusargs(\"program=%s\", name); file = $fopen(name, \"rb\"); length = $fread(ram{ram}, file); end"
        ));
    }
    let nets = netlist.nets().iter().enumerate();
    lines.extend(nets.map(|(index, net)| format!("wire [{}:0] n{index};", net.width.max(1) - 1)));
    for (index, drivers) in source.drivers.iter().enumerate() {
        let value = if drivers.is_empty() { "0".to_owned() } else { drivers.join(" | ") };
        lines.push(format!("assign n{index} = {value};"));
    }
    lines.push("always @(edge phase) begin bit takes_key; takes_key = 0;".into());
    lines.extend(source.effects);
    lines.push("keys <= keys + takes_key; tick <= tick + 1; end\nfinal begin".into());
    lines.extend(ending);
    lines.push("$display(\"%0d\", digest); end\nendmodule\n".into());
    lines.join("\n")
}

struct Source<'a> {
    netlist: &'a Netlist,
    /// For each net.
    drivers: Vec<Vec<String>>,
    effects: Vec<String>,
    /// Those so far, which a later load of the same tick sees.
    stores: Vec<StoredByte>,
}

struct StoredByte {
    ram: usize,
    enable: String,
    address: String,
    value: String,
}

impl Source<'_> {
    /// The addresses of the bytes of a number, from its lowest.
    fn addresses(&self, ram: usize, width: u8, address: &str) -> Vec<String> {
        let ram = &self.netlist.rams()[ram];
        let at = |byte| format!("(32'({address} & {}) + {byte})", ram.address_mask());
        let bytes = 0..width.div_ceil(8);
        if ram.little_endian { bytes.map(at).collect() } else { bytes.rev().map(at).collect() }
    }
}

impl Writer for Source<'_> {
    const BECOMES: &'static str = "<=";
    const HALT: &'static str = "$fatal";
    const SIGNED_SHIFT: &'static str = ">>>";
    const LEADING_ZEROS: &'static str = "leading_zeros";
    const TRAILING_ZEROS: &'static str = "trailing_zeros";

    fn pin(Pin { net, width }: Pin) -> String {
        if width == 0 { "(1'd0)".to_owned() } else { format!("({width}'(n{net}))") }
    }

    fn number(value: u64) -> String {
        format!("64'd{value}")
    }

    fn signed(value: &str, width: u8) -> String {
        format!("$signed({width}'({value}))")
    }

    fn widened(value: &str, width: u8) -> String {
        format!("{}'({value})", width + 1)
    }

    fn effect(&mut self, statement: String) {
        self.effects.push(statement);
    }

    fn drive(&mut self, Pin { net, width }: Pin, value: String) {
        if width > 0 {
            self.drivers[net].push(format!("$unsigned({width}'({value}))"));
        }
    }

    fn load(&mut self, ram: usize, width: u8, address: &str) -> String {
        let byte = |at: &String| {
            let stores = self.stores.iter().filter(|store| store.ram == ram);
            stores.fold(format!("ram{ram}[{at}]"), |earlier, store| {
                format!(
                    "({} && {} == {at} ? {} : {earlier})",
                    store.enable, store.address, store.value
                )
            })
        };
        let bytes: Vec<String> =
            self.addresses(ram, width, address).iter().rev().map(byte).collect();
        format!("{{{}}}", bytes.join(", "))
    }

    fn store(&mut self, ram: usize, width: u8, [enable, address, value]: [String; 3]) {
        let size = self.netlist.rams()[ram].size;
        for (byte, address) in self.addresses(ram, width, &address).into_iter().enumerate() {
            let enable = format!("{enable} && {address} < {size}");
            let value = format!("8'({value} >> {})", 8 * byte);
            self.effects.push(format!("if ({enable}) ram{ram}[{address}] <= {value};"));
            self.stores.push(StoredByte { ram, enable, address, value });
        }
    }
}
