//! The commands that change the machine, or what the debugger looks out for.

use std::time::Duration;

use symphony_files::printable;
use symphony_machine::{Key, KeyEvent, Register, UnknownKey};

use super::first_word;
use crate::debug::expression::Expression;
use crate::debug::hunt::{Point, Trigger};
use crate::debug::traps::Traps;
use crate::debug::{CommandError, Debugger, Host, Outcome, fitted, refuse};
use crate::script::{Action, parse_duration};

const TAP: Duration = Duration::from_millis(100);

fn split_condition(text: &str) -> (&str, Option<&str>) {
    let is_word = |at: usize| {
        text[..at].ends_with(char::is_whitespace)
            && !text[at + 2..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
    };
    match text.to_ascii_lowercase().match_indices("if").find(|&(at, _)| is_word(at)) {
        Some((at, _)) => (text[..at].trim(), Some(text[at + 2..].trim())),
        None => (text, None),
    }
}

fn add_point(
    debugger: &mut Debugger,
    trigger: Trigger,
    condition: Option<&str>,
    text: String,
) -> Outcome<String> {
    // Local names in a breakpoint's condition are those of the routine it is in.
    let scope = match &trigger {
        Trigger::Arrival(spot) => debugger.source.scope_of(spot),
        _ => debugger.scope(),
    };
    let text =
        printable(&condition.map_or(text.clone(), |condition| format!("{text} if {condition}")));
    let parse = |text| crate::debug::parse::expression(text, debugger, scope);
    let condition = condition.map(parse).transpose()?;
    debugger.points_made += 1;
    let number = debugger.points_made;
    debugger.points.push(Point { number, trigger, condition, text: text.clone() });
    Ok(format!("{number}: {text}"))
}

pub fn breakpoint(debugger: &mut Debugger, text: &str, host: &mut dyn Host) -> Outcome {
    let (place, condition) = split_condition(text);
    let (spot, source) = (debugger.spot(place)?, &debugger.source);
    let line = spot.line.map(|line| format!(", {}", source.name(line))).unwrap_or_default();
    let text = match spot.addresses[..] {
        [address] => format!("break at {}{line}", source.label(address)),
        _ => format!("break at {} places{line}", spot.addresses.len()),
    };
    host.say(&add_point(debugger, Trigger::Arrival(spot), condition, text)?);
    Ok(())
}

pub fn watchpoint(debugger: &mut Debugger, text: &str, host: &mut dyn Host) -> Outcome {
    let (memory, condition) = split_condition(text);
    let mut text = format!("watch {memory}");
    let trigger = match debugger.expression(memory)? {
        Expression::Signal(signal) => Trigger::Signal(signal),
        Expression::Register(Register::ZR) => return refuse("`zr` is always 0"),
        Expression::Register(register) => {
            let file = debugger.session.machine().register_file();
            if file.find(memory).is_none() {
                text = format!("{text} ({})", file.name(register));
            }
            Trigger::Register(register)
        }
        _ => Trigger::Change(debugger.watched(memory)?),
    };
    host.say(&add_point(debugger, trigger, condition, text)?);
    Ok(())
}

pub fn read_watchpoint(debugger: &mut Debugger, text: &str, host: &mut dyn Host) -> Outcome {
    let (memory, condition) = split_condition(text);
    debugger.follows_instructions()?;
    let trigger = Trigger::Read(debugger.watched(memory)?);
    host.say(&add_point(debugger, trigger, condition, format!("watch-read {memory}"))?);
    Ok(())
}

pub fn delete(debugger: &mut Debugger, which: &str, _: &mut dyn Host) -> Outcome {
    if which.eq_ignore_ascii_case("all") {
        debugger.points.clear();
    } else if let Some(index) = debugger.points.iter().position(|it| which.parse() == Ok(it.number))
    {
        debugger.points.remove(index);
    } else {
        return refuse(format!("nothing has the number `{which}`; `breakpoints` lists them"));
    }
    Ok(())
}

pub fn trap(debugger: &mut Debugger, text: &str, host: &mut dyn Host) -> Outcome {
    let text = text.to_ascii_lowercase();
    let (name, setting) = first_word(&text);
    let on = setting != "off";
    if name == "code" && on {
        debugger.follows_instructions()?;
        if !debugger.source.has_code {
            return refuse(
                "with no source, code cannot be told from data; `watch` takes an address",
            );
        }
    }
    let traps = &mut debugger.traps;
    match (name, setting) {
        ("", _) => {}
        ("data", "" | "on" | "off") => traps.data = on,
        ("stack", "" | "on" | "off") => traps.stack = on,
        ("flags", "" | "on" | "off") => traps.flags = on,
        ("code", "" | "on" | "off") => traps.code = on,
        // Some programs change their code on purpose, so that trap is set only by name.
        ("all", "" | "on" | "off") => {
            *traps = Traps { data: on, stack: on, flags: on, code: on && traps.code }
        }
        _ => return refuse("name data, stack, flags, code or all, then `off` to turn it off"),
    }
    let [data, stack, flags] =
        [traps.data, traps.stack, traps.flags].map(|on| if on { "on" } else { "off" });
    let code = if traps.code { ", code on" } else { "" };
    host.say(&format!("Traps: data {data}, stack {stack}, flags {flags}{code}"));
    Ok(())
}

pub fn show(debugger: &mut Debugger, text: &str, _: &mut dyn Host) -> Outcome {
    let shown = (printable(text), debugger.expression(text)?);
    debugger.shown.retain(|(other, _)| *other != shown.0);
    debugger.shown.push(shown);
    Ok(())
}

pub fn hide(debugger: &mut Debugger, text: &str, _: &mut dyn Host) -> Outcome {
    if text.eq_ignore_ascii_case("all") {
        debugger.shown.clear();
    } else if debugger.shown.extract_if(.., |(shown, _)| shown == text).count() == 0 {
        return refuse(format!("`{text}` was not given to `show`"));
    }
    Ok(())
}

pub fn set(debugger: &mut Debugger, text: &str, _: &mut dyn Host) -> Outcome {
    let Some((target, value)) = text.split_once('=') else {
        return refuse("write `set TARGET = EXPRESSION`");
    };
    let (target, value) = (debugger.expression(target)?, debugger.evaluate(value)?);
    let address = target.address(debugger.context());
    let machine = debugger.session.machine_mut();
    match target {
        Expression::Register(Register::ZR) => return refuse("`zr` is always 0"),
        Expression::Register(register) => {
            let bytes = machine.register_file().bytes;
            machine.set_register(
                register,
                fitted(value, bytes)? as u32 & u32::MAX >> (32 - 8 * bytes),
            );
        }
        Expression::Pc if crate::circuit::wiring(machine).is_some() => {
            return refuse("a circuit works out its own program counter");
        }
        Expression::Pc => {
            machine.set_pc(fitted(value, 4)? as u32);
            debugger.level = debugger.source.entry_level(debugger.pc());
        }
        Expression::Memory(_, shape) if shape.is_number() => {
            let bytes = fitted(value, shape.size)?.to_be_bytes();
            machine.memory_mut().write(address, &bytes[8 - shape.size as usize..]);
        }
        _ => {
            return refuse(
                "what can be set is a register, pc or one number in memory, such as `u8[label]`",
            );
        }
    }
    debugger.history.pin(&debugger.session, &debugger.tracker);
    Ok(())
}

pub fn input(debugger: &mut Debugger, text: &str, _: &mut dyn Host) -> Outcome {
    let value = fitted(debugger.evaluate(text)?, 4)?;
    debugger.session.machine_mut().push_input(value as u32);
    debugger.history.pin(&debugger.session, &debugger.tracker);
    Ok(())
}

fn key(debugger: &Debugger, name: &str) -> Outcome<Key> {
    // `;` starts a comment, so that key is written `';'`.
    let name = name.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(name);
    let key: Key = name.parse().map_err(|error: UnknownKey| CommandError(error.to_string()))?;
    match key.check(debugger.session.machine().config().keyboard) {
        Ok(()) => Ok(key),
        Err(error) => refuse(format!("{error}; start with `--keyboard positional`")),
    }
}

pub fn tap(debugger: &mut Debugger, text: &str, _: &mut dyn Host) -> Outcome {
    let (name, time) = first_word(text);
    let time = if time.is_empty() { TAP } else { parse_duration(time).map_err(CommandError)? };
    debugger.apply(Action::Hold(key(debugger, name)?, time));
    Ok(())
}

pub fn press(debugger: &mut Debugger, name: &str, _: &mut dyn Host) -> Outcome {
    debugger.apply(Action::Key(KeyEvent { key: key(debugger, name)?, pressed: true }));
    Ok(())
}

pub fn release(debugger: &mut Debugger, name: &str, _: &mut dyn Host) -> Outcome {
    debugger.apply(Action::Key(KeyEvent { key: key(debugger, name)?, pressed: false }));
    Ok(())
}
