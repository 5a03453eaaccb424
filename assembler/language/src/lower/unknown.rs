//! The errors for a name or an instruction that nothing defines, with a guess at what was meant.

use super::fixes;
use super::input::Input;
use super::item::Unit;
use super::scopes::Context;
use super::symbols::{SymbolId, SymbolKind, Symbols};
use super::symphony::MNEMONICS;
use crate::source::{DIRECTIVES, Operation};
use symphony_files::diagnostic::{Diagnostic, Span, closest, did_you_mean};

pub(super) fn name(
    name: &str,
    span: Span,
    context: Context,
    symbols: &Symbols,
    input: &Input,
) -> Diagnostic {
    let error =
        Diagnostic::error(format!("`{name}` is not defined")).label(span, "nothing has this name");
    let file = symbols.scopes.get(context.scope).file;
    if symbols.scopes.included(file, name, context, |it| it.all().next()).is_some() {
        return error.help("the included file must write `pub` before its definition");
    }
    if name.starts_with('.') && symbols.scopes.calls(context.scope).next().is_some() {
        let outside = symbols.lookup_text(name, Context { scope: file, ..context });
        if outside.is_some() {
            return error.help("a macro cannot see its caller's locals: pass it as an argument");
        }
    }
    if let Some((path, known)) = symbols.follow(name, context) {
        return no_such_field(error, path.last(), known, &name[known.len()..], span, symbols);
    }
    let numbered = name.strip_prefix(['r', 'R']).is_some_and(|rest| rest.parse::<u8>().is_ok());
    let is_symphony = ["zr", "r13", "flags"].iter().all(|it| symbols.entries.contains(it));
    if numbered && is_symphony {
        return error.help("the registers are zr (always 0), r1 to r13, sp and flags");
    }
    let local = format!(".{name}");
    let dotted = symbols.lookup_text(&local, context).map(|_| &*local);
    if is_symphony
        && dotted.is_none()
        && let Some(file) = (input.advice)(name)
    {
        return fixes::use_library(error, file, input.sources);
    }
    if let Some(meant) = dotted.or_else(|| closest(name, symbols.visible(context))) {
        return error.did_you_mean(span, meant);
    }
    let elsewhere = symbols.all.iter().rev().find(|symbol| {
        symbol.kind == SymbolKind::Label
            && symbols.scopes.is_file(symbol.owner)
            && symbol.name.ends_with(name)
    });
    match elsewhere {
        Some(other) if name.starts_with('.') => error
            .note("a name with a leading dot belongs to the last label without one")
            .did_you_mean(span, &other.name),
        _ if name == "map" || name.starts_with("sprite_") => {
            error.help("pictures are named in the manifest, under `[assets]`")
        }
        _ => error,
    }
}

/// Explains a name that starts with `known`, which means `owner`, and goes wrong in the `rest`.
fn no_such_field(
    error: Diagnostic,
    owner: SymbolId,
    known: &str,
    rest: &str,
    span: Span,
    symbols: &Symbols,
) -> Diagnostic {
    let Some(wrong) = rest.split('.').nth(1) else { return error };
    let Some(record) = symbols.record_of(owner) else {
        return error.note(format!("`{known}` is not a record, so it has no fields"));
    };
    let fields: Vec<_> = symbols.fields_of(record).collect();
    match closest(wrong, fields.iter().copied()) {
        _ if wrong == "size" => error.help(format!("its bytes are `sizeof({known})`")),
        Some(meant) => {
            error.did_you_mean(span, &format!("{known}.{meant}{}", &rest[1 + wrong.len()..]))
        }
        None => error.help(format!("the fields of `{known}` are {}", fields.join(", "))),
    }
}

pub(super) fn instruction(
    operation: &Operation,
    word: &str,
    span: Span,
    input: &Input,
    unit: &Unit,
) -> Box<Diagnostic> {
    let head = match (&operation.head, &operation.operands) {
        (None, Err(error)) => return error.clone(),
        _ => operation.head_span(span),
    };
    let lower = word.to_ascii_lowercase();
    if let "mul" | "div" | "mod" = &*lower {
        return Diagnostic::error(format!("Symphony has no `{lower}`"))
            .label(head, "not one of the instructions that the game teaches")
            .note("if your CPU has it, name its spec.isa with `--isa` or in the manifest")
            .help(match &*lower {
                "mul" => "shift and add: `lsl r1, r2, 3` is r2 * 8",
                "div" => "for a power of two, shift: `lsr r1, r2, 3` is r2 / 8",
                _ => "for a power of two, mask: `and r1, r2, 7` is r2 mod 8",
            })
            .into();
    }
    let known = (MNEMONICS.iter().map(|mnemonic| mnemonic.name))
        .chain(input.dialect.isa.mnemonics())
        .chain(unit.macros.iter().map(|name| &*name.text))
        .chain(DIRECTIVES.iter().copied())
        .chain(["const", "include"]);
    let what = if word.starts_with('.') { "a directive" } else { "an instruction or a macro" };
    let error = Diagnostic::error(format!("`{word}` is not {what}")).label(head, "unknown");
    let rest = input.sources.slice(Span { start: head.end, ..span }).trim_ascii_start();
    if rest.starts_with(b"=") || rest.get(..4).is_some_and(|it| it.eq_ignore_ascii_case(b"equ ")) {
        return error.help(format!("a constant is written `const {word} = VALUE`")).into();
    }
    if let Some(file) = input.dialect.symphony.then(|| (input.advice)(word)).flatten() {
        return fixes::use_library(error, file, input.sources).into();
    }
    Box::new(match familiar(&lower).or_else(|| closest(word, known)) {
        // A pattern to fill in is no edit.
        Some(meant) if meant.contains("REGISTER") || meant.contains("ADDRESS") => {
            error.help(did_you_mean(meant))
        }
        Some(meant) => error.did_you_mean(head, meant),
        None if head == span => error.help(format!("a label ends with a colon: `{word}:`")),
        None => error,
    })
}

/// Ours, for a word that other assemblers use.
fn familiar(word: &str) -> Option<&'static str> {
    Some(match word {
        "jz" | "jeq" | "beq" => "je",
        "jnz" | "bne" => "jne",
        "shl" => "lsl",
        "shr" => "lsr",
        "sar" => "asr",
        "inc" => "add REGISTER, REGISTER, 1",
        "dec" => "sub REGISTER, REGISTER, 1",
        "load" => "load_32",
        "store" => "store_32",
        "halt" | "hlt" => "jmp $",
        "db" | ".db" | ".byte" => "U8",
        ".word" => "U32",
        ".org" => "@ADDRESS",
        ".equ" | ".set" | ".define" => "const",
        ".include" => "include",
        ".endm" => ".endmacro",
        ".rept" => ".repeat",
        ".endr" => ".endrepeat",
        _ => return None,
    })
}
