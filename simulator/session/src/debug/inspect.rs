//! The machine's state as text.

use symphony_language::{Program, Symbol, SymbolKind};
use symphony_machine::{Register, Store};

use super::Debugger;
use super::expression::{Context, Expression, Shape};
use super::parse::NO_REGISTERS;
use crate::circuit;

/// How many elements of an array are shown, where it is not all that was asked for.
const ELEMENTS: u32 = 16;
/// How many numbers of one value are shown, however its records and arrays are nested.
pub(super) const PARTS: u32 = 4096;
/// How many calls a backtrace shows.
const CALLS: usize = 40;

/// In the order of their addresses.
pub(super) fn variables(program: &Program) -> Vec<&Symbol> {
    let is_variable = |symbol: &&Symbol| symbol.kind == SymbolKind::Variable;
    let mut variables: Vec<_> = program.symbols().iter().filter(is_variable).collect();
    variables.sort_by_key(|symbol| symbol.value);
    variables
}

fn number(value: i64) -> String {
    match value {
        ..10 => value.to_string(),
        0x8000_0000..=0xFFFF_FFFF => format!("{value} ({value:#x}, {})", value as i32),
        _ => format!("{value} ({value:#x})"),
    }
}

/// A component's value.
pub(super) fn level(value: Option<u64>) -> String {
    match value {
        None => "Z".to_owned(),
        Some(value) => i64::try_from(value).map_or_else(|_| format!("{value:#x}"), number),
    }
}

impl Debugger {
    /// The cycle, the place and the statement that is about to run, in one line.
    pub fn position(&self) -> String {
        let (source, pc, cycle) = (&self.source, self.pc(), self.now());
        let label = source.label(pc);
        let Some(line) = self.line() else {
            return format!("cycle {cycle}, {label}: {}", self.instruction_at(pc));
        };
        let place = source.program.place(pc).expect("a line comes from a place");
        let built = source.program.bytes.get(pc as usize..pc as usize + 4);
        let is_plain = place.address == pc
            && self.level >= source.entry_level(pc)
            && source.is_code(pc)
            && built == Some(&self.session.machine().memory().read(pc, 4));
        let detail =
            if is_plain { String::new() } else { format!("  [{}]", self.instruction_at(pc)) };
        format!("cycle {cycle}, {label}, {}: {}{detail}", source.name(line), source.text(line))
    }

    /// The word that memory now has at `address`, as assembly.
    pub fn instruction_at(&self, address: u32) -> String {
        self.session.disassemble(address)
    }

    /// The macros and the calls that led here, innermost first: a name and a place each.
    pub fn backtrace(&self) -> Vec<(String, String)> {
        let (source, mut rows) = (&self.source, Vec::new());
        let sites =
            self.tracker.calls.innermost_first().take(CALLS).map(|call| (call.site, usize::MAX));
        for (address, level) in [(self.pc(), self.level)].into_iter().chain(sites) {
            let routine = source.program.symbol_at(address);
            let routine = routine.map_or_else(|| "?".to_owned(), |(symbol, _)| symbol.name.clone());
            let Some(place) = source.program.place(address) else {
                rows.push((routine, format!("{address:#x}")));
                continue;
            };
            let macros = place.calls.iter().rev().map(|call| format!("macro {}", call.name));
            let lines = source.path(address).into_iter().map(|line| source.name(line));
            let nested: Vec<_> = [routine].into_iter().chain(macros).zip(lines).collect();
            rows.extend(nested.into_iter().take(level.saturating_add(1)).rev());
        }
        let hidden =
            self.tracker.depth() - self.tracker.calls.innermost_first().take(CALLS).count();
        if hidden > 0 {
            rows.push(("...".to_owned(), format!("{hidden} more calls")));
        }
        rows
    }

    /// The expressions given to `show`, then every variable and labelled component: a name and a value each.
    pub fn variables(&self) -> Vec<(String, String)> {
        let shown = self.shown.iter().map(|(text, it)| (text.clone(), self.describe(it)));
        let all = variables(&self.source.program).into_iter().filter_map(|symbol| {
            Some((
                symbol.name.clone(),
                self.contents(symbol.value as u32, self.source.names.shape(symbol)?, ELEMENTS),
            ))
        });
        shown.chain(all).chain(self.components()).collect()
    }

    /// A circuit's labelled components: each as an expression, with its value in this cycle.
    pub(super) fn components(&self) -> Vec<(String, String)> {
        let values = circuit::values(self.session.machine(), &self.signals);
        let typed = |name: String| match name.chars().all(|it| it.is_alphanumeric() || it == '_') {
            true => format!("@{name}"),
            false => format!("@\"{name}\""),
        };
        self.signals
            .iter()
            .zip(values)
            .map(|(it, value)| (typed(it.name()), level(value)))
            .collect()
    }

    /// `count` bytes from `address`, in hexadecimal and as text, in one line.
    pub fn memory_row(&self, address: u32, count: usize) -> String {
        let memory = self.session.machine().memory();
        let bytes = memory.read(address, count);
        let hex = |word: &[u8]| word.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let words: Vec<_> = bytes.chunks(4).map(hex).collect();
        let shown = |&byte: &u8| if matches!(byte, b' '..=b'~') { char::from(byte) } else { '.' };
        let text: String = bytes.iter().map(shown).collect();
        format!("{:06x}  {}  {text}", memory.wrap(address), words.join(" "))
    }

    pub(super) fn register_rows(&self) -> Vec<String> {
        let machine = self.session.machine();
        if !machine.has_registers() {
            return vec![format!("   pc {:08x}", machine.pc()), format!("Note: {NO_REGISTERS}")];
        }
        let file = machine.register_file();
        let digits = 2 * file.bytes as usize;
        let values = file.writable().map(|(name, it)| (name, machine.register(it)));
        let cells: Vec<_> = (values.chain([("pc", machine.pc())]))
            .map(|(name, value)| format!("{name:>5} {value:0digits$x}"))
            .collect();
        let named = (self.register_names().into_iter()).map(|(name, it)| {
            format!("{name} ({}) = {}", file.name(it), number(machine.register(it).into()))
        });
        cells.chunks(4).map(|row| row.join("  ")).chain(named).collect()
    }

    /// The other names that registers have where the program stands, by register. A name that holds
    /// everywhere is left out in the files that never mention it.
    pub fn register_names(&self) -> Vec<(String, Register)> {
        let (names, path) = (&self.source.names, self.source.path(self.pc()));
        let is_meant = |name: &str| {
            let mut entered = path.iter().take(self.level + 1);
            name.starts_with('.') || entered.any(|line| names.mentions(line.file, name))
        };
        let aliases = names.aliases(self.scope()).into_iter().filter(|(name, _)| is_meant(name));
        let mut names: Vec<_> =
            aliases.map(|(name, register)| (name.to_owned(), register)).collect();
        names.sort_by_key(|(_, register)| register.index());
        if self.session.machine().has_registers() { names } else { Vec::new() }
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context::of(&self.session)
    }

    /// An expression's value: a number, a record, or the start of an array.
    pub(super) fn describe(&self, expression: &Expression) -> String {
        self.describe_up_to(expression, ELEMENTS)
    }

    /// The same, with at most so many `elements` of each array.
    pub(super) fn describe_up_to(&self, expression: &Expression, elements: u32) -> String {
        match expression {
            Expression::Memory(_, shape) => {
                self.contents(expression.address(self.context()), *shape, elements)
            }
            Expression::Signal(signal) => {
                level(circuit::values(self.session.machine(), [signal])[0])
            }
            _ => number(expression.value(self.context())),
        }
    }

    /// As in `score: 10 -> 20`.
    pub(super) fn change(&self, store: Store, old: u32, signed: bool) -> String {
        let shape = Shape::single(store.width.bytes(), signed);
        let [old, new] = [old, store.value].map(|value| shape.extend(value.into()));
        format!("{}: {old} -> {new}", self.source.label(store.address))
    }

    fn contents(&self, address: u32, shape: Shape, elements: u32) -> String {
        if shape.is_number() && shape.record.is_none() {
            number(shape.read(self.session.machine(), address))
        } else {
            self.compound(address, shape, elements, &mut { PARTS })
        }
    }

    /// `allowance` is how many more numbers may be shown.
    fn compound(&self, address: u32, shape: Shape, elements: u32, allowance: &mut u32) -> String {
        let mut part = |offset: u32, shape| {
            let address = address.wrapping_add(offset);
            (*allowance > 0).then(|| self.compound(address, shape, elements, allowance))
        };
        let fields = self.source.names.fields(shape);
        if shape.size != shape.element {
            let count = shape.size / shape.element;
            let mut items: Vec<_> = (0..count.min(elements))
                .map_while(|index| part(index * shape.element, shape.items(1)))
                .collect();
            items.extend((items.len() < count as usize).then(|| format!("... {count} in all")));
            format!("[{}]", items.join(", "))
        } else if !fields.is_empty() {
            let mut items: Vec<_> = (fields.iter())
                .map_while(|it| Some(format!("{}: {}", it.name, part(it.offset, it.shape)?)))
                .collect();
            items.extend((items.len() < fields.len()).then(|| "...".to_owned()));
            format!("{{{}}}", items.join(", "))
        } else if shape.is_number() {
            *allowance -= 1;
            shape.read(self.session.machine(), address).to_string()
        } else {
            self.compound(address, Shape { element: 1, record: None, ..shape }, elements, allowance)
        }
    }
}
