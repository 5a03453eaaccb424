//! The commands that only show something.

use symphony_files::printable;
use symphony_language::Line;

use crate::debug::expression::Expression;
use crate::debug::inspect::PARTS;
use crate::debug::{CommandError, Debugger, Expanded, Host, Outcome, refuse};

const ROW_BYTES: u64 = 16;
const DEFAULT_BYTES: u64 = 64;
const MAX_BYTES: u64 = 1 << 16;
/// How many lines `list` shows on each side.
const CONTEXT: u32 = 5;
const MAX_EXPANDED: usize = 1000;

fn say_all(host: &mut dyn Host, lines: impl IntoIterator<Item = String>, if_none: &str) -> Outcome {
    let lines: Vec<_> = lines.into_iter().collect();
    lines.iter().for_each(|line| host.say(&printable(line)));
    if lines.is_empty() {
        host.say(if_none);
    }
    Ok(())
}

pub fn print(debugger: &mut Debugger, text: &str, host: &mut dyn Host) -> Outcome {
    let (text, expression) = match (debugger.expression(text), text.rsplit_once(',')) {
        (Err(_), Some((first, count))) => (first.trim(), elements(debugger, first, count.trim())?),
        (whole, _) => (text, whole?),
    };
    let value = debugger.describe_up_to(&expression, PARTS);
    host.say(&printable(&format!("{text} = {value}")));
    Ok(())
}

/// So many elements of an array, from one of them or from its start.
fn elements(debugger: &Debugger, first: &str, count: &str) -> Outcome<Expression> {
    let Expression::Memory(address, shape) = debugger.expression(first)? else {
        return refuse("a count needs something in memory, as in `board[40], 10` or `u8[r1], 10`");
    };
    match u32::try_from(debugger.count(count)?) {
        Ok(count @ 1..=PARTS) => Ok(Expression::Memory(address, shape.items(count))),
        _ => refuse(format!("`print` shows from 1 to {PARTS} elements at once")),
    }
}

pub fn assert(debugger: &mut Debugger, text: &str, _: &mut dyn Host) -> Outcome {
    if debugger.evaluate(text)? != 0 {
        return Ok(());
    }
    let left = text.split(['=', '!', '<', '>']).next().unwrap_or(text).trim();
    let found =
        debugger.expression(left).map(|it| format!(": {left} = {}", debugger.describe(&it)));
    refuse(format!("`{text}` does not hold{}", found.unwrap_or_default()))
}

pub fn memory(debugger: &mut Debugger, text: &str, host: &mut dyn Host) -> Outcome {
    let (address, count) = match text.split_once(',') {
        Some((address, count)) => (address, debugger.count(count.trim())?),
        None => (text, DEFAULT_BYTES),
    };
    if count > MAX_BYTES {
        return refuse(format!("`memory` shows at most {MAX_BYTES} bytes at once"));
    }
    let address = debugger.expression(address)?.address(debugger.context());
    debugger.memory_address = address;
    for offset in (0..count).step_by(ROW_BYTES as usize) {
        host.say(
            &debugger.memory_row(address + offset as u32, (count - offset).min(ROW_BYTES) as usize),
        );
    }
    Ok(())
}

pub fn registers(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    debugger.register_rows().iter().for_each(|row| host.say(row));
    Ok(())
}

pub fn variables(debugger: &mut Debugger, part: &str, host: &mut dyn Host) -> Outcome {
    let found = debugger.variables().into_iter().filter(|(name, _)| name.contains(part));
    say_all(host, found.map(|(name, value)| format!("{name} = {value}")), "No variables")
}

pub fn components(debugger: &mut Debugger, part: &str, host: &mut dyn Host) -> Outcome {
    let part = part.to_lowercase();
    let found = debugger.components().into_iter().filter(|it| it.0.to_lowercase().contains(&part));
    say_all(host, found.map(|(name, value)| format!("{name} = {value}")), "No labelled components")
}

pub fn backtrace(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    debugger.backtrace().iter().for_each(|(name, place)| host.say(&format!("{name}, {place}")));
    Ok(())
}

pub fn points(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    let lines = debugger.points.iter().map(|point| format!("{}: {}", point.number, point.text));
    say_all(host, lines, "No breakpoints or watchpoints")
}

pub fn outputs(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    let values = debugger.outputs.iter().zip(debugger.outputs());
    let lines = values.map(|((cycle, _), value)| format!("cycle {}: {value}", cycle - 1));
    say_all(host, lines, "No outputs")
}

pub fn level(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    let lines = debugger.session.describe_level().into_iter();
    say_all(host, lines, "No level is being played; start with `--level LEVEL`")
}

pub fn list(debugger: &mut Debugger, place: &str, host: &mut dyn Host) -> Outcome {
    let (address, line) = match debugger.source_line(place)? {
        Some(line) => (0, Some(line)),
        None if place.is_empty() => (debugger.pc(), debugger.line()),
        None => debugger.spot(place).map(|spot| (spot.addresses[0], spot.line))?,
    };
    let Some(centre) = line else {
        for address in (0..2 * CONTEXT).map(|index| address + 4 * index) {
            let marker = if address == debugger.pc() { '>' } else { ' ' };
            host.say(&format!("{marker} {address:06x}  {}", debugger.instruction_at(address)));
        }
        return Ok(());
    };
    let lines = (1..).zip(debugger.source.program.files()[centre.file].text.lines());
    if !(1..=lines.clone().count()).contains(&(centre.number as usize)) {
        return refuse(format!("there is no line {}", debugger.source.name(centre)));
    } else if host.show_source(centre) {
        return Ok(());
    }
    let near = lines.filter(|(number, _)| centre.number.abs_diff(*number) <= CONTEXT);
    let shown = near.map(|(number, text)| {
        let marker = if debugger.line() == Some(Line { number, ..centre }) { '>' } else { ' ' };
        format!("{marker} {number:>4}  {}", text.replace('\t', "    ")).trim_end().to_owned()
    });
    shown.for_each(|line| host.say(&printable(&line)));
    Ok(())
}

pub fn expand(debugger: &mut Debugger, place: &str, host: &mut dyn Host) -> Outcome {
    let (line, near) = match debugger.source_line(place)? {
        Some(line) => (Some(line), debugger.pc()),
        None if place.is_empty() => (debugger.line(), debugger.pc()),
        None => debugger.spot(place).map(|spot| (spot.line, spot.addresses[0]))?,
    };
    let Some(line) = line else { return refuse("the code there has no source") };
    let source = &debugger.source;
    let (places, elsewhere) = source.built_from(line, near);
    if places.is_empty() {
        return refuse(format!("nothing was built from {}", source.name(line)));
    }
    host.say(&format!("{}: {}", source.name(line), source.text(line)));
    let rows: Vec<_> = debugger.expanded(line, places).take(MAX_EXPANDED + 1).collect();
    let width = rows.iter().map(|row| row.instruction.len()).max().unwrap_or(0);
    for Expanded { address, instruction, origin } in rows.iter().take(MAX_EXPANDED) {
        let marker = if *address == debugger.pc() { '>' } else { ' ' };
        let row = format!("{marker} {address:06x}  {instruction:width$}  {origin}");
        host.say(&printable(row.trim_end()));
    }
    if rows.len() > MAX_EXPANDED {
        host.say(&format!("  ... only the first {MAX_EXPANDED} are shown"));
    }
    if elsewhere > 0 {
        host.say(&format!("The line also made {elsewhere} bytes at other addresses"));
    }
    Ok(())
}

pub fn screen(debugger: &mut Debugger, path: &str, host: &mut dyn Host) -> Outcome {
    let machine = debugger.session.machine();
    if !path.is_empty() {
        return host.save(path.trim_matches('"'), &machine.picture()).map_err(CommandError);
    }
    for screen in machine.screens_in_use() {
        let (width, height) = screen.size();
        match screen.text(machine.memory_shown(screen)) {
            _ if !screen.is_used() => host.say("The program has not used the screen"),
            Some(text) => text.trim_end().lines().for_each(|line| host.say(line)),
            None => host.say(&format!(
                "{width}x{height} pixels from {}; `screen FILE.png` saves them",
                debugger.source.label(machine.memory().wrap(screen.start()))
            )),
        }
    }
    Ok(())
}
