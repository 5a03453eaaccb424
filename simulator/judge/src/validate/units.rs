//! Which unit each of a self-test's checks names.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::str::FromStr;

use symphony_language::{Program, SymbolKind};
use symphony_machine::fault::Unit;

use super::verdict::Verdict;

/// A table from the numbers of checks to units.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Units(BTreeMap<u16, Unit>);

impl Units {
    /// What a program's constants say. One counts if its name has the word `CHECK` and then a
    /// unit, as `CHECK_ALU` and `MY_CHECK_ALU_CARRY` do; its value is the check's number.
    pub fn of(program: &Program) -> Units {
        let checks = constants(program).filter_map(|(name, value)| {
            let mut words = name.split('_');
            words.find(|word| word.eq_ignore_ascii_case("check"))?;
            let check = u16::try_from(value).ok().filter(|&it| it <= Verdict::LAST_CHECK)?;
            Some((check, Unit::from_name(words.next()?)?))
        });
        Units(checks.collect())
    }

    /// The unit that a check names.
    pub fn get(&self, check: u16) -> Option<Unit> {
        self.0.get(&check).copied()
    }

    /// Whether no check names anything.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Makes some checks name a unit, whatever they named before.
    pub fn insert(&mut self, checks: &UnitChecks) {
        let numbers = checks.ranges.iter().cloned().flatten();
        self.0.extend(numbers.map(|check| (check, checks.unit)));
    }
}

/// What a text that was built to be pasted into the game says of itself.
const BUILT: &str = "Written by `assembler build`";
/// Starts the name that such a text gives to an address near a label.
const NEAR_LABEL: &str = "at_";

/// A program's constants. A built text keeps some only as comments, `; NAME = 7`, and those come
/// first. In a source, a comment is only a comment.
pub(super) fn constants(program: &Program) -> impl Iterator<Item = (&str, i64)> {
    let built = program.files().iter().filter(|file| file.text.contains(BUILT));
    let is_built = built.clone().next().is_some();
    let lines = built.flat_map(|file| file.text.lines());
    let commented = lines.filter_map(|line| {
        let (name, rest) = line.strip_prefix("; ")?.split_once(" = ")?;
        let number = rest.split(':').next()?.trim();
        Some((name, symphony_files::number::parse_number(number)?.try_into().ok()?))
    });
    let defined = program.symbols().iter().filter(|it| it.kind == SymbolKind::Constant);
    let defined = defined.filter(move |it| !(is_built && it.name.starts_with(NEAR_LABEL)));
    commented.chain(defined.map(|it| (it.name.as_str(), it.value)))
}

/// A unit and the checks that name it, parsed from text such as `alu=3,10-19`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnitChecks {
    unit: Unit,
    ranges: Vec<RangeInclusive<u16>>,
}

/// Text that is no [`UnitChecks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseUnitError {
    /// What comes before the `=` is no unit.
    #[error("the units are {}", Unit::all().map(Unit::name).collect::<Vec<_>>().join(", "))]
    Unit,
    /// What comes after it is no list of checks.
    #[error("write a unit and its checks, from 0 to {}, as in alu=3,10-19", Verdict::LAST_CHECK)]
    Checks,
}

impl FromStr for UnitChecks {
    type Err = ParseUnitError;

    fn from_str(text: &str) -> Result<Self, ParseUnitError> {
        let (unit, checks) = text.split_once('=').ok_or(ParseUnitError::Checks)?;
        let unit = Unit::from_name(unit.trim()).ok_or(ParseUnitError::Unit)?;
        let number = |text: &str| text.trim().parse().ok().filter(|&it| it <= Verdict::LAST_CHECK);
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            Some(number(first)?..=number(last)?).filter(|range| !range.is_empty())
        };
        let ranges = checks.split(',').map(range).collect::<Option<_>>();
        Ok(UnitChecks { unit, ranges: ranges.ok_or(ParseUnitError::Checks)? })
    }
}
