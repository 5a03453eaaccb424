//! What is wrong, or doubtful, in the operands of a stock instruction.

use crate::lower::operand::{self, register};
use crate::lower::quirks;
use crate::lower::scopes::Context;
use crate::lower::symbols::{SymbolKind, Symbols};
use crate::lower::symphony::{IMMEDIATE_MAX, Slot, Stock};
use crate::lower::value::{Failure, Value};
use crate::source::{Binary, Element, Expr, ExprKind, Field};
use symphony_files::diagnostic::{Diagnostic, Severity, Span};

/// The value of one operand of a stock instruction, if it can stand there.
pub(super) fn checked<'a>(
    stock: &Stock,
    index: usize,
    context: Context,
    symbols: &mut Symbols<'a>,
) -> Result<Value<'a>, Failure> {
    let (name, slot) = (stock.mnemonic().name, stock.mnemonic().slots[index]);
    let value = &stock.operands()[index].value;
    if slot == Slot::Address
        && let Some(error) = offset_address(value, context, symbols)
    {
        return Err(Failure::new(error, context));
    }
    let evaluated = symbols.evaluate(value, context)?;
    let blame = |message: &str, rule: &str| symbols.blame(value, context, message, rule);
    let found = || format!("this is {}", evaluated.value.what());
    let error = match (slot, &evaluated.value) {
        (Slot::Register, Value::Number(_)) if is_variable(value, context, symbols) => {
            blame("a register is needed here", "this is the address of a variable")
                .help("load the variable into a register first, as in `load_32 r1, [NAME]`")
        }
        (Slot::Register, Value::Number(_)) => blame("a register is needed here", &found()).help(
            format!("write `{}`; `li` puts a number in a register", stock.mnemonic().usage()),
        ),
        (_, Value::String(_)) => blame("a string cannot be an operand", &found())
            .help("a character is in single quotes, as in 'a'"),
        (Slot::Target, Value::Register(register)) => {
            blame(&format!("`{name}` cannot jump to a register"), &found())
                .help(format!("jump on the opposite condition over a `jmp {register}`"))
        }
        (Slot::Wide, Value::Register(_)) => {
            blame("`li` loads a number", &found()).help("`mov` copies a register")
        }
        (_, Value::Register("flags")) if name == "call" => {
            blame("`call` overwrites `flags` before it jumps", "use another register")
        }
        (Slot::Wide, &Value::Number(number)) if !(-(1 << 31)..1 << 32).contains(&number) => {
            let rule = "`li` takes -2147483648 to 4294967295";
            blame(&format!("{number} does not fit in a register"), rule)
        }
        (_, &Value::Number(number))
            if slot != Slot::Wide && !(0..=IMMEDIATE_MAX).contains(&number) =>
        {
            let error = if evaluated.placed && number > 0 {
                let message = format!("address 0x{number:X} is out of reach for `{name}`");
                blame(&message, "an instruction holds addresses up to 0xFFFF")
            } else {
                let message = format!("immediate {number} is out of range for `{name}`");
                blame(&message, "immediates are unsigned: 0 to 65535")
            };
            let dropped_sign = quirks::without_sign(value, context, symbols).is_some();
            let error = match name {
                "call" if number > 0 => {
                    error.note(format!("the game would cut it to 16 bits, {}", quirks::HOW))
                }
                _ if dropped_sign && number < 0 => {
                    error.note(format!("the game would drop the minus, {}", quirks::HOW))
                }
                _ => error,
            };
            error.help(range_fix(stock, number, context, symbols))
        }
        _ => return Ok(evaluated.value),
    };
    Err(Failure::new(error, context))
}

/// The warning for a load or a store of a plain variable or field that has another width, or of a
/// field's offset in place of its address.
pub(super) fn doubtful_address(
    stock: &Stock,
    head: impl FnOnce() -> Option<Span>,
    context: Context,
    symbols: &Symbols,
) -> Option<Diagnostic> {
    let name = stock.mnemonic().name;
    let index = stock.mnemonic().slots.iter().position(|&slot| slot == Slot::Address)?;
    let (action, bits) = name.split_once('_')?;
    let value = &stock.operands()[index].value;
    let (origin, inside) = symbols.origin(value, context);
    let written = origin.name()?;
    let warning = |message: &str, rule: &str| Diagnostic {
        severity: Severity::Warning,
        ..symbols.blame(value, context, message, rule)
    };
    let path = symbols.resolve(written, inside)?;
    let id = path.last();
    if symbols.is_field(path.root) {
        let field = &symbols.declaration(id)?.name.text;
        let warning = warning(&format!("`{written}` is an offset, not an address"), "a field");
        return Some(warning.help(format!(
            "name the variable, as in `[VARIABLE.{field}]`; if this is meant, add `+ 0`"
        )));
    }
    let Field { element: Some(Element::Number(width)), count: None, .. } =
        symbols.declaration(id)?
    else {
        return None;
    };
    // Wider variables can only be reached in parts.
    let own = Some(width.bits).filter(|&own| own <= 32 && bits.parse() != Ok(own))?;
    let message = format!("`{name}` moves {bits} bits, but `{written}` has {own}");
    let warning = warning(&message, &format!("this has {own} bits")).help(format!(
        "use `{action}_{own}`, or give it {bits} bits; if this is meant, write `{written} + 0`"
    ));
    // A macro's other calls may need the width that it has.
    let head = head().filter(|_| symbols.scopes.is_file(context.scope) && own.is_power_of_two());
    Some(head.into_iter().fold(warning, |it, head| it.suggest(head, format!("{action}_{own}"))))
}

/// The error for `[r1 + 4]`.
fn offset_address(value: &Expr, context: Context, symbols: &mut Symbols) -> Option<Diagnostic> {
    let ExprKind::Binary(Binary::Add | Binary::Subtract, sides) = &value.kind else { return None };
    sides.iter().find_map(|side| register(side, context, symbols).ok())?;
    let error = Diagnostic::error("Symphony cannot add to a register inside `[ ]`")
        .label(value.span, "an address is one register, or a constant");
    Some(error.help("work the address out first, with `add` or `sub`"))
}

/// How to get by without an immediate that does not fit.
fn range_fix(stock: &Stock, number: i64, context: Context, symbols: &mut Symbols) -> String {
    let registers: Vec<_> = (stock.operands().iter())
        .map(|operand| register(&operand.value, context, symbols).ok())
        .collect();
    let small = (-IMMEDIATE_MAX..0).contains(&number);
    let spare = ["r13", "r12", "r11"].into_iter().find(|&it| !registers.contains(&Some(it)));
    let large = operand::number(number);
    match (stock.mnemonic().name, &*registers, spare) {
        ("add", [Some(to), Some(from), _], _) if small => {
            format!("to count down, write `sub {to}, {from}, {}`", -number)
        }
        ("sub", [Some(to), Some(from), _], _) if small => {
            format!("to count up, write `add {to}, {from}, {}`", -number)
        }
        ("mov", [Some(to), _], _) => format!("write `li {to}, {large}`, which takes any 32 bits"),
        (_, _, Some(spare)) if stock.mnemonic().slots != [Slot::Target] => {
            let operands: Vec<_> = registers.iter().map(|it| it.unwrap_or(spare)).collect();
            let line = stock.mnemonic().line(&operands);
            format!("go through a spare register: `li {spare}, {large}`, then `{line}`")
        }
        _ => "keep code below 0x10000: put tables in `.data`, and big buffers in `.ram far`".into(),
    }
}

/// Whether all that the user wrote for `value` is a variable or one of its fields.
fn is_variable(value: &Expr, context: Context, symbols: &Symbols) -> bool {
    let (origin, context) = symbols.origin(value, context);
    let path = origin.name().and_then(|name| symbols.resolve(name, context));
    path.is_some_and(|path| symbols.all[path.root].kind == SymbolKind::Variable)
}
