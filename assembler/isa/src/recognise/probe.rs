//! Finds encodings by assembling lines, and seeing which bits each operand changes.

use crate::Isa;
use crate::encode::LineEncoder;
use crate::scan::show;
use crate::spec::form::syntax::{Piece, Syntax};
use symphony_files::printable;
use symphony_instructions::{Encoding, Field, Form, Register, STOCK_MNEMONICS, Shape};

/// The instructions that a Symphony may lack.
pub const OPTIONAL: [&str; 4] = ["in", "out", "pload", "pstore"];
/// The instructions that players add, each with its spellings, the likeliest to be unsigned first.
const EXTRAS: [(Form, &[&str]); 3] = [
    (Form::MUL, &["mul", "umul", "mulu"]),
    (Form::DIV, &["divu", "udiv", "div"]),
    (Form::MOD, &["modu", "umod", "remu", "urem", "mod", "rem"]),
];
/// What stands for each operand in a line that is yet to be filled in.
const ROLES: [&str; 3] = ["{D}", "{A}", "{B}"];
const LABEL: &str = "probe";
/// A message names so many things, and counts the rest.
const MOST_NAMED: usize = 8;

/// The numbers of registers D, A and B, and the immediate.
type Operands = ([usize; 3], u32);

/// How B is written.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Spelling {
    Register,
    Number,
    Label,
}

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
    /// The mnemonic that those were read off.
    model: &'static str,
}

/// How much of Symphony an ISA must have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Whole,
    /// At least one op of the ALU, on registers.
    Begun,
}

/// The known forms and the registers' codes, or else why this is no Symphony.
pub(super) fn all(isa: &Isa, extent: Extent) -> Result<(Vec<Encoding>, [u32; 16]), String> {
    let mut prober = Prober { encoder: LineEncoder::new(isa), columns: Vec::new(), model: "add" };
    prober.find_columns(isa);

    let (mut forms, mut missing, mut unfit) = (Vec::new(), Vec::new(), Vec::new());
    for row in STOCK_MNEMONICS {
        let line = row.line(ROLES);
        for form in row.forms() {
            let example =
                || fill(&line, ["r1", "r2", if form.is_immediate() { "4" } else { "r3" }]);
            match prober.encoding(form, &line) {
                Ok(encoding) => forms.push(encoding),
                Err(_) if OPTIONAL.contains(&row.name) => {}
                Err(Failure::Missing) => missing.push((row.name, example())),
                Err(Failure::Unfit(why)) => unfit.push(format!("`{}` {why}", example())),
            }
        }
    }
    if extent == Extent::Begun && !prober.columns.is_empty() {
        missing.clear();
    }
    let mut reasons = Vec::new();
    let absent: Vec<_> =
        Register::all().map(Register::name).filter(|name| !isa.is_field_entry(name)).collect();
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

/// A line with these operands for its [`ROLES`].
fn fill(line: &str, operands: [&str; 3]) -> String {
    let mut parts = line.split('{');
    let mut text = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match ROLES.iter().position(|role| part.starts_with(&role[1..])) {
            Some(role) => text.extend([operands[role], &part[2..]]),
            None => text.extend(["{", part]),
        }
    }
    text
}

fn name(register: usize) -> &'static str {
    Register::new(register as u32).name()
}

/// As in "`a`, `b` and `c`".
pub fn list(names: &[&str]) -> String {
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
        spelling: Spelling,
        address: u64,
    ) -> Result<u32, Failure> {
        let [d, a, b] = registers.map(name);
        let b = match spelling {
            Spelling::Register => b,
            Spelling::Number => &immediate.to_string(),
            Spelling::Label => LABEL,
        };
        let label = |name: &str| (name == LABEL).then_some(immediate.into());
        let text = fill(line, [d, a, b]);
        let bytes = self.encoder.try_encode(&text, address, &label).ok_or(Failure::Missing)?;
        let word = bytes.try_into().map(u32::from_be_bytes);
        word.map_err(|_| Failure::Unfit(format!("has {} bits, not 32", bytes.len() * 8)))
    }

    /// The word for each register in one role, with the other operands at `zr` and 0.
    fn sweep(&mut self, line: &str, role: usize, spelling: Spelling) -> Result<[u64; 16], Failure> {
        let mut words = [0; 16];
        for (register, word) in words.iter_mut().enumerate() {
            let mut registers = [0; 3];
            registers[role] = register;
            *word = self.word(line, (registers, 0), spelling, 0)?.into();
        }
        Ok(words)
    }

    /// Reads the registers' codes off `add` or another op, with their bits in the order of `[fields]`.
    fn find_columns(&mut self, isa: &Isa) {
        let mut rows: Vec<_> = STOCK_MNEMONICS.iter().filter(|it| it.shape == Shape::Alu).collect();
        rows.sort_by_key(|row| row.name != self.model);
        let found = rows.into_iter().find_map(|row| {
            Some((row.name, self.sweep(&row.line(ROLES), 0, Spelling::Register).ok()?))
        });
        let Some((model, words)) = found else { return };
        self.model = model;
        self.columns = (0..32).map(|bit| column(&words, bit)).filter(|&it| varies(it)).collect();
        let declared = std::array::from_fn(|it| isa.spec().fields.entry(name(it).as_bytes()));
        let declared = declared.map(|entry| entry.map_or(0, |entry| entry.value));
        self.columns.sort_by_key(|&found| (0..64).find(|&bit| column(&declared, bit) == found));
    }

    fn code(&self, register: usize) -> u32 {
        self.columns.iter().rev().fold(0, |code, it| code << 1 | u32::from(it >> register & 1))
    }

    fn register_field(
        &mut self,
        line: &str,
        role: usize,
        spelling: Spelling,
    ) -> Result<Field, Failure> {
        let words = self.sweep(line, role, spelling)?;
        if let Some(twin) = (1..16).find(|&register| words[..register].contains(&words[register])) {
            let first = words.iter().position(|&word| word == words[twin]).unwrap_or(0);
            let names = list(&[name(first), name(twin)]);
            return Err(Failure::Unfit(format!("gives {names} the same number")));
        }
        let mut bits = Vec::new();
        for &wanted in &self.columns {
            let found = (0..32).find(|bit| !bits.contains(bit) && column(&words, *bit) == wanted);
            let why = || format!("numbers its registers differently from `{}`", self.model);
            bits.push(found.ok_or_else(|| Failure::Unfit(why()))?);
        }
        Ok(Field(bits))
    }

    fn immediate_field(&mut self, line: &str, spelling: Spelling) -> Result<Field, Failure> {
        let zero = self.word(line, ([0; 3], 0), spelling, 0)?;
        let bits = (0..16).map(|bit| match self.word(line, ([0; 3], 1 << bit), spelling, 0) {
            Ok(word) if word & zero == zero && (word ^ zero).is_power_of_two() => {
                Ok((word ^ zero).trailing_zeros() as u8)
            }
            _ => Err(Failure::Unfit("does not hold its number as 16 unsigned bits".into())),
        });
        Ok(Field(bits.collect::<Result<_, _>>()?))
    }

    fn encoding(&mut self, form: Form, line: &str) -> Result<Encoding, Failure> {
        let mut spelling = if form.is_immediate() { Spelling::Number } else { Spelling::Register };
        // Some players' jumps take nothing but labels.
        if form.is_immediate()
            && form.mnemonic().starts_with('j')
            && matches!(self.word(line, ([0; 3], 0), spelling, 0), Err(Failure::Missing))
        {
            spelling = Spelling::Label;
        }
        let plain = self.word(line, ([0; 3], 0), spelling, 0)?;
        let definition = self.encoder.last_form();
        let mut fields = [None, None, None];
        for role in (0..3).filter(|&role| line.contains(ROLES[role])) {
            fields[role] = Some(match role {
                2 if form.is_immediate() => self.immediate_field(line, spelling)?,
                _ => self.register_field(line, role, spelling)?,
            });
        }
        let found = Encoding::new(form, plain, fields);
        self.confirm(&found, line, spelling)?;
        let takes_label =
            form.is_immediate() && self.confirm(&found, line, Spelling::Label).is_ok();
        Ok(Encoding { definition, takes_label, ..found })
    }

    /// Tries the operands together, and at other addresses.
    fn confirm(
        &mut self,
        encoding: &Encoding,
        line: &str,
        spelling: Spelling,
    ) -> Result<(), Failure> {
        let samples: [(Operands, u64); 5] = [
            (([15, 15, 15], 0xFFFF), 0),
            (([1, 2, 3], 0x1234), 0),
            (([14, 9, 6], 0xA5C3), 0),
            (([7, 7, 12], 4), 0x1230),
            (([0, 0, 0], 0xFFFC), 0x12_3454),
        ];
        for ((registers, immediate), address) in samples {
            let [d, a, b] = registers.map(|register| self.code(register));
            let expected =
                encoding.word([d, a, if spelling == Spelling::Register { b } else { immediate }]);
            if self.word(line, (registers, immediate), spelling, address).ok() != Some(expected) {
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
        for (form, spellings) in EXTRAS {
            let found = spellings.iter().find_map(|spelling| {
                let syntaxes = isa.spec().forms.iter().map(|form| &form.syntax).filter(|syntax| {
                    syntax.operands.len() == 3
                        && syntax.mnemonic().is_some_and(|it| it.eq_ignore_ascii_case(spelling))
                });
                let forms = [form, form.immediate()].map(|form| {
                    syntaxes.clone().find_map(|it| self.encoding(form, &alu_line(it)).ok())
                });
                forms.iter().any(Option::is_some).then_some(forms)
            });
            extras.extend(found.into_iter().flatten().flatten());
        }
        extras
    }
}

/// A form's own syntax, with the [`ROLES`] for its three operands.
fn alu_line(syntax: &Syntax) -> String {
    let text = |piece: &Piece| match piece {
        Piece::Literal(literal) => show(literal).into_owned(),
        Piece::Blanks { .. } => " ".into(),
        Piece::Operand(operand) => ROLES[*operand].into(),
    };
    syntax.pieces.iter().map(text).collect()
}
