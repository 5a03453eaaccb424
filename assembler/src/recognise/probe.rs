//! Finds encodings by assembling lines, and seeing which bits each operand changes.

use crate::Isa;
use crate::encode::LineEncoder;
use crate::files::printable;
use crate::isa::stock::{self, EXTRAS, OPTIONAL};
use crate::isa::symphony::{Encoding, Field, REGISTERS};
use crate::isa::syntax::{Piece, Syntax};
use crate::scan::show;

const ROLES: [&str; 3] = ["{D}", "{A}", "{B}"];
const LABEL: &str = "probe";
/// A message names so many things, and counts the rest.
const MOST_NAMED: usize = 8;

/// The numbers of registers D, A and B, and the immediate.
type Operands = ([usize; 3], u32);

/// One bit of a register's code: bit `n` says whether register `n` has it set.
type Column = u16;

enum Failure {
    Missing,
    /// What is wrong with it, to follow its text.
    Unfit(String),
}

struct Prober<'a> {
    encoder: LineEncoder<'a>,
    columns: Vec<Column>,
}

/// The known forms and the registers' codes, or else why this is no Symphony.
pub(super) fn all(isa: &Isa) -> Result<(Vec<Encoding>, [u32; 16]), String> {
    let stock = stock::forms();
    let mut prober = Prober { encoder: LineEncoder::new(isa), columns: Vec::new() };
    prober.find_columns(isa);

    let (mut forms, mut missing, mut unfit) = (Vec::new(), Vec::new(), Vec::new());
    for (mnemonic, line) in &stock {
        match prober.encoding(mnemonic, line) {
            Ok(encoding) => forms.push(encoding),
            Err(_) if OPTIONAL.contains(mnemonic) => {}
            Err(Failure::Missing) => missing.push((*mnemonic, example(line))),
            Err(Failure::Unfit(why)) => unfit.push(format!("`{}` {why}", example(line))),
        }
    }
    let mut reasons = Vec::new();
    let absent: Vec<_> = REGISTERS.into_iter().filter(|name| !isa.is_field_entry(name)).collect();
    if !absent.is_empty() && forms.iter().all(|form| form.d.is_none()) {
        // Then no line with a register can be judged.
        reasons.push(format!("it lacks the registers {}", list(&absent)));
        missing.retain(|(mnemonic, _)| !isa.has_mnemonic(mnemonic));
    }
    if !missing.is_empty() {
        let has_other_form = |name: &str| isa.has_mnemonic(name);
        let names = missing.iter().map(|(name, line)| match has_other_form(name) {
            true => line.as_str(),
            false => name,
        });
        let mut names: Vec<_> = names.collect();
        names.dedup();
        reasons.push(format!("it lacks {}", list(&names)));
    }
    reasons.extend(unfit.into_iter().next());
    if !isa.is_big_endian() {
        reasons.push("it is little-endian, and Symphony's memory is big-endian".into());
    }
    if !reasons.is_empty() {
        return Err(reasons.join("; "));
    }
    forms.extend(prober.extras(isa));
    Ok((forms, std::array::from_fn(|register| prober.code(register))))
}

fn example(line: &str) -> String {
    stock::fill(line, ["r1", "r2", "r3", "4"])
}

/// As in "`a`, `b` and `c`".
pub(crate) fn list(names: &[&str]) -> String {
    let mut items: Vec<_> = names.iter().map(|name| format!("`{}`", printable(name))).collect();
    if items.len() > MOST_NAMED + 1 {
        let more = format!("{} more", items.len() - MOST_NAMED);
        items.truncate(MOST_NAMED);
        items.push(more);
    }
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// Bit `bit` of each of sixteen values.
fn column(values: &[u64; 16], bit: u8) -> Column {
    values.iter().rev().fold(0, |column, value| column << 1 | (value >> bit & 1) as Column)
}

fn varies(column: Column) -> bool {
    column != 0 && column != Column::MAX
}

impl Prober<'_> {
    fn word(
        &mut self,
        line: &str,
        (registers, immediate): Operands,
        as_label: bool,
        address: u64,
    ) -> Result<u32, Failure> {
        let [d, a, b] = registers.map(|register| REGISTERS[register]);
        let number = if as_label { LABEL.into() } else { immediate.to_string() };
        let label = |name: &str| (name == LABEL).then_some(immediate.into());
        let text = stock::fill(line, [d, a, b, &number]);
        let bytes = self.encoder.try_encode(&text, address, &label).ok_or(Failure::Missing)?;
        let word = bytes.try_into().map(u32::from_be_bytes);
        word.map_err(|_| Failure::Unfit(format!("has {} bits, not 32", bytes.len() * 8)))
    }

    /// The word for each register in one role, with the other operands at `zr` and 0.
    fn sweep(&mut self, line: &str, role: usize, as_label: bool) -> Result<[u64; 16], Failure> {
        let mut words = [0; 16];
        for (register, word) in words.iter_mut().enumerate() {
            let mut registers = [0; 3];
            registers[role] = register;
            *word = self.word(line, (registers, 0), as_label, 0)?.into();
        }
        Ok(words)
    }

    /// Reads the registers' codes off `add`, with their bits in the order of `[fields]`.
    fn find_columns(&mut self, isa: &Isa) {
        let Ok(words) = self.sweep("add {D}, {A}, {B}", 0, false) else { return };
        self.columns = (0..32).map(|bit| column(&words, bit)).filter(|&it| varies(it)).collect();
        let declared = REGISTERS.map(|name| isa.spec().fields.entry(name.as_bytes()));
        let declared = declared.map(|entry| entry.map_or(0, |entry| entry.value));
        self.columns.sort_by_key(|&found| (0..64).find(|&bit| column(&declared, bit) == found));
    }

    fn code(&self, register: usize) -> u32 {
        self.columns.iter().rev().fold(0, |code, it| code << 1 | u32::from(it >> register & 1))
    }

    fn register_field(&mut self, line: &str, role: usize, label: bool) -> Result<Field, Failure> {
        let words = self.sweep(line, role, label)?;
        if let Some(twin) = (1..16).find(|&register| words[..register].contains(&words[register])) {
            let first = words.iter().position(|&word| word == words[twin]).unwrap_or(0);
            let names = list(&[REGISTERS[first], REGISTERS[twin]]);
            return Err(Failure::Unfit(format!("gives {names} the same number")));
        }
        let mut bits = Vec::new();
        for &wanted in &self.columns {
            let found = (0..32).find(|bit| !bits.contains(bit) && column(&words, *bit) == wanted);
            let why = "numbers its registers differently from `add`";
            bits.push(found.ok_or_else(|| Failure::Unfit(why.into()))?);
        }
        Ok(Field { bits })
    }

    fn immediate_field(&mut self, line: &str, as_label: bool) -> Result<Field, Failure> {
        let zero = self.word(line, ([0; 3], 0), as_label, 0)?;
        let bits = (0..16).map(|bit| match self.word(line, ([0; 3], 1 << bit), as_label, 0) {
            Ok(word) if word & zero == zero && (word ^ zero).is_power_of_two() => {
                Ok((word ^ zero).trailing_zeros() as u8)
            }
            _ => Err(Failure::Unfit("does not hold its number as 16 unsigned bits".into())),
        });
        Ok(Field { bits: bits.collect::<Result<_, _>>()? })
    }

    fn encoding(&mut self, mnemonic: &'static str, line: &str) -> Result<Encoding, Failure> {
        let has_immediate = line.contains("{I}");
        // Some players' jumps take nothing but labels.
        let as_label = has_immediate
            && mnemonic.starts_with('j')
            && matches!(self.word(line, ([0; 3], 0), false, 0), Err(Failure::Missing));
        let plain = self.word(line, ([0; 3], 0), as_label, 0)?;
        let form = self.encoder.last_form();
        let mut fields = [None, None, None];
        for role in (0..3).filter(|&role| line.contains(ROLES[role])) {
            fields[role] = Some(self.register_field(line, role, as_label)?);
        }
        let immediate = has_immediate.then(|| self.immediate_field(line, as_label)).transpose()?;
        let [d, a, b] = fields;
        let mut found =
            Encoding { mnemonic, fixed: 0, d, a, b, immediate, form, takes_label: true };
        found.fixed = plain & found.mask();
        self.confirm(&found, line, as_label)?;
        found.takes_label = has_immediate && self.confirm(&found, line, true).is_ok();
        Ok(found)
    }

    /// Tries the operands together, and at other addresses.
    fn confirm(&mut self, encoding: &Encoding, line: &str, as_label: bool) -> Result<(), Failure> {
        let samples: [(Operands, u64); 5] = [
            (([15, 15, 15], 0xFFFF), 0),
            (([1, 2, 3], 0x1234), 0),
            (([14, 9, 6], 0xA5C3), 0),
            (([7, 7, 12], 4), 0x1230),
            (([0, 0, 0], 0xFFFC), 0x12_3454),
        ];
        for ((registers, immediate), address) in samples {
            let [d, a, b] = registers.map(|register| self.code(register));
            let expected = encoding.word([d, a, b, immediate]);
            if self.word(line, (registers, immediate), as_label, address).ok() != Some(expected) {
                return Err(Failure::Unfit(match address {
                    0 => "does not keep each operand in bits of its own".into(),
                    _ => "changes with its address".into(),
                }));
            }
        }
        Ok(())
    }

    /// `mul`, `div` and `mod`, each under the first of its spellings that fits.
    fn extras(&mut self, isa: &Isa) -> Vec<Encoding> {
        let mut extras = Vec::new();
        for (mnemonic, spellings) in EXTRAS {
            let found = spellings.iter().find_map(|spelling| {
                let syntaxes = isa.spec().forms.iter().map(|form| &form.syntax).filter(|syntax| {
                    syntax.operands.len() == 3
                        && syntax.mnemonic().is_some_and(|it| it.eq_ignore_ascii_case(spelling))
                });
                let forms = ["{B}", "{I}"].map(|last| {
                    let mut lines = syntaxes.clone().map(|syntax| alu_line(syntax, last));
                    lines.find_map(|line| self.encoding(mnemonic, &line).ok())
                });
                forms.iter().any(Option::is_some).then_some(forms)
            });
            extras.extend(found.into_iter().flatten().flatten());
        }
        extras
    }
}

/// A form's own syntax, with D, A and `last` for its three operands.
fn alu_line(syntax: &Syntax, last: &str) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Literal(literal) => show(literal).into_owned(),
        Piece::Blanks { .. } => " ".into(),
        Piece::Operand(operand) => ["{D}", "{A}", last][*operand].into(),
    };
    syntax.pieces.iter().map(text).collect()
}
