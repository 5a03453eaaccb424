//! What a line of the source became.

use symphony_language::{Line, PlaceKind, PlacedStatement};

use super::Debugger;
use super::source::Source;

/// One of the CPU's instructions, or some data, that a line of the source became.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expanded {
    /// Of its first byte.
    pub address: u32,
    /// What memory now has there, as assembly.
    pub instruction: String,
    /// The place and the text of the statement in a macro that begins with it, or else nothing.
    pub origin: String,
}

/// The lines from the outermost macro call down to `line`, if a statement came by way of that.
fn way_to(line: Line, place: &PlacedStatement) -> Option<impl Iterator<Item = Line>> {
    let path = || place.calls.iter().rev().map(|call| call.line).chain([place.line]);
    Some(path().take(path().position(|step| step == line)? + 1))
}

impl Source {
    /// The statements of one use of a line: the use at `near`, or else the first. With them, how
    /// many other bytes the line made.
    pub(super) fn built_from(&self, line: Line, near: u32) -> (&[PlacedStatement], u32) {
        let places = self.program.places();
        let all = || places.iter().enumerate().filter(|(_, it)| way_to(line, it).is_some());
        let is_near = |place: &PlacedStatement| near.wrapping_sub(place.address) < place.size;
        let Some((index, chosen)) = all().find(|it| is_near(it.1)).or_else(|| all().next()) else {
            return (&[], 0);
        };
        let is_same_use = |place: &&PlacedStatement| {
            way_to(line, place).zip(way_to(line, chosen)).is_some_and(|(a, b)| a.eq(b))
        };
        let start = index - places[..index].iter().rev().take_while(is_same_use).count();
        let range = start..index + places[index..].iter().take_while(is_same_use).count();
        let elsewhere = all().filter(|it| !range.contains(&it.0)).map(|it| it.1.size).sum();
        (&places[range], elsewhere)
    }
}

impl Debugger {
    /// What a line became, through all its macros. Of a line that was built several times, it is
    /// the use that the program is in, or else the first.
    pub fn expansion(&self, line: Line) -> impl Iterator<Item = Expanded> {
        self.expanded(line, self.source.built_from(line, self.pc()).0)
    }

    pub(super) fn expanded(
        &self,
        line: Line,
        places: &[PlacedStatement],
    ) -> impl Iterator<Item = Expanded> {
        let is_symphony = self.session.machine().knows_instructions();
        places.iter().flat_map(move |place| {
            let is_code = place.kind == PlaceKind::Instruction;
            let step = if is_code && is_symphony { 4 } else { place.size.max(1) };
            (0..place.size).step_by(step as usize).map(move |offset| {
                let (address, source) = (place.address + offset, &self.source);
                let instruction = match is_code {
                    true => self.instruction_at(address),
                    false => format!("{} bytes of data", place.size),
                };
                let origin = match offset == 0 && place.line != line {
                    true => format!("{}: {}", source.name(place.line), source.text(place.line)),
                    false => String::new(),
                };
                Expanded { address, instruction, origin }
            })
        })
    }
}
