//! The commands that run the program, forward or back.

use symphony_machine::Register;

use crate::debug::expression::Expression;
use crate::debug::hunt::Goal;
use crate::debug::motion::Arrival;
use crate::debug::{CommandError, Debugger, Host, Outcome, refuse};
use crate::script::parse_duration;

/// Makes a move `count` times, or until something else stops it.
fn repeat(
    debugger: &mut Debugger,
    count: &str,
    mut go: impl FnMut(&mut Debugger) -> Arrival,
) -> Outcome {
    for _ in 0..debugger.count(count)? {
        if go(debugger) != Arrival::AtGoal {
            break;
        }
    }
    Ok(())
}

/// Goes back to the goal, or else as far as it can.
fn back_to(debugger: &mut Debugger, goal: Goal, host: &mut dyn Host) -> Arrival {
    let arrival = debugger.backward(goal, host);
    if arrival == Arrival::NotFound {
        debugger.go_back_to(0);
        host.say("This is the start of the run");
    }
    arrival
}

pub fn step(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    repeat(debugger, count, |debugger| {
        if debugger.level + 1 < debugger.source.path(debugger.pc()).len() {
            debugger.level += 1;
            return Arrival::AtGoal;
        }
        debugger.forward(Goal::Statement, host)
    })
}

pub fn next(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    repeat(debugger, count, |debugger| debugger.forward(debugger.other_line(debugger.level), host))
}

pub fn finish(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    let goal = match (debugger.level, debugger.tracker.depth()) {
        (0, 0) => return refuse("the program is not in a macro or a call"),
        (0, depth) => Goal::Caller { depth },
        (level, _) => debugger.other_line(level - 1),
    };
    debugger.forward(goal, host);
    Ok(())
}

pub fn step_instruction(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    debugger.forward(Goal::Cycle(debugger.now().saturating_add(debugger.count(count)?)), host);
    Ok(())
}

pub fn run(debugger: &mut Debugger, time: &str, host: &mut dyn Host) -> Outcome {
    let goal = if time.is_empty() {
        Goal::None
    } else {
        let cycles = debugger.session.hz().cycles_in(parse_duration(time).map_err(CommandError)?);
        Goal::Cycle(debugger.now().saturating_add(cycles))
    };
    debugger.forward(goal, host);
    Ok(())
}

pub fn until(debugger: &mut Debugger, place: &str, host: &mut dyn Host) -> Outcome {
    debugger.forward(Goal::Arrival(debugger.spot(place)?), host);
    Ok(())
}

/// Only the last frame's cost is told.
fn frames(
    debugger: &mut Debugger,
    count: &str,
    host: &mut dyn Host,
    go: fn(&mut Debugger, Goal, &mut dyn Host) -> Arrival,
) -> Outcome {
    let mut arrival = Arrival::NotFound;
    repeat(debugger, count, |debugger| {
        arrival = go(debugger, Goal::FrameEnd, host);
        arrival
    })?;
    if let (Arrival::AtGoal, Some(cycles)) =
        (arrival, debugger.tracker.frame_cycles(debugger.session.machine()))
    {
        host.say(&format!("The frame took {cycles} cycles"));
    }
    Ok(())
}

pub fn frame(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    frames(debugger, count, host, Debugger::forward)
}

pub fn back_frame(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    frames(debugger, count, host, back_to)
}

pub fn back(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    repeat(debugger, count, |debugger| back_to(debugger, Goal::Statement, host))
}

pub fn back_next(debugger: &mut Debugger, count: &str, host: &mut dyn Host) -> Outcome {
    repeat(debugger, count, |debugger| back_to(debugger, debugger.other_line(debugger.level), host))
}

pub fn back_instruction(debugger: &mut Debugger, count: &str, _: &mut dyn Host) -> Outcome {
    debugger.go_back_to(debugger.now().saturating_sub(debugger.count(count)?));
    Ok(())
}

pub fn back_run(debugger: &mut Debugger, _: &str, host: &mut dyn Host) -> Outcome {
    back_to(debugger, Goal::None, host);
    Ok(())
}

pub fn last_write(debugger: &mut Debugger, memory: &str, host: &mut dyn Host) -> Outcome {
    let goal = match debugger.expression(memory)? {
        Expression::Register(Register::ZR) => return refuse("`zr` is always 0"),
        Expression::Register(register) => {
            debugger.follows_instructions()?;
            Goal::Result(register)
        }
        _ => Goal::Write(debugger.watched(memory)?),
    };
    match debugger.backward(goal, host) {
        Arrival::NotFound => refuse(format!("the program has not written to `{memory}`")),
        _ => Ok(()),
    }
}

pub fn go_to(debugger: &mut Debugger, cycle: &str, host: &mut dyn Host) -> Outcome {
    let start = debugger.history.start();
    match u64::try_from(debugger.evaluate(cycle)?) {
        Ok(cycle) if cycle > debugger.now() => _ = debugger.forward(Goal::Cycle(cycle), host),
        Ok(cycle) if cycle >= start => debugger.go_back_to(cycle),
        _ => return refuse(format!("the run goes back only to cycle {start}")),
    }
    Ok(())
}

pub fn restart(debugger: &mut Debugger, _: &str, _: &mut dyn Host) -> Outcome {
    debugger.restart();
    Ok(())
}
