//! One form of an instruction or a pattern: its syntax, its checks and its bits. A syntax may use
//! patterns, which are forms again.

pub(crate) mod bits;
pub(crate) mod patterns;
pub(crate) mod syntax;

use super::Fields;
use super::expression::Expression;
use super::names::{Names, percent_name};
use crate::scan::{Problem, Scanner, is_space, show};
use bits::BitPattern;
use patterns::Patterns;
use syntax::Syntax;

pub(crate) struct Form {
    pub syntax: Syntax,
    /// Their values follow the operands' values.
    pub virtuals: Vec<Expression>,
    pub asserts: Vec<Assert>,
    /// At least one.
    pub branches: Vec<Branch>,
    /// A virtual operand mentions `$start` or `$end`, which changes how the game treats the form.
    pub virtuals_use_address: bool,
    /// Any of its expressions does.
    pub uses_address: bool,
    /// Its `# ` line, for editors.
    pub description: Box<str>,
}

pub(crate) struct Assert {
    pub condition: Expression,
    /// The ISA's message, or else the assert itself.
    pub message: String,
}

pub(crate) struct Branch {
    /// `None` for the default branch.
    pub condition: Option<Expression>,
    pub bits: BitPattern,
}

/// What a form may refer to.
pub(super) struct Context<'a> {
    pub fields: &'a Fields,
    pub patterns: &'a Patterns,
    /// The pattern being read, which sees only those before it.
    pub inside_pattern: Option<usize>,
}

impl Form {
    pub(super) fn read_instruction(
        scanner: &mut Scanner,
        context: &Context,
    ) -> Result<Self, Problem> {
        let start = scanner.at;
        let mut reader = Reader::head(scanner, context)?;
        if reader.scanner.at_end() {
            return Err(Problem::new(start..reader.scanner.at, "this form has no bit pattern")
                .help("write its bits on the next line"));
        }
        reader.branches()?;
        reader.description()?;
        Ok(reader.finish())
    }

    pub(super) fn read_pattern(scanner: &mut Scanner, context: &Context) -> Result<Self, Problem> {
        let mut reader = Reader::head(scanner, context)?;
        let bits = reader.bits()?;
        reader.form.branches.push(Branch { condition: None, bits });
        reader.scanner.blanks_and_line_ends();
        if !reader.scanner.at_end() {
            return Err(reader.scanner.expected("the end of the pattern"));
        }
        Ok(reader.finish())
    }

    /// Every virtual operand, assert and condition.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let asserts = self.asserts.iter().map(|assert| &assert.condition);
        let conditions = self.branches.iter().filter_map(|branch| branch.condition.as_ref());
        self.virtuals.iter().chain(asserts).chain(conditions)
    }
}

struct Reader<'a, 't> {
    scanner: &'a mut Scanner<'t>,
    context: &'a Context<'a>,
    names: Names,
    form: Form,
}

impl<'a, 't> Reader<'a, 't> {
    /// Reads everything before the first branch.
    fn head(scanner: &'a mut Scanner<'t>, context: &'a Context<'a>) -> Result<Self, Problem> {
        let mut names = Names::default();
        let form = Form {
            syntax: Syntax::read(scanner, &mut names, context)?,
            virtuals: Vec::new(),
            asserts: Vec::new(),
            branches: Vec::new(),
            virtuals_use_address: false,
            uses_address: false,
            description: "".into(),
        };
        let mut reader = Self { scanner, context, names, form };
        reader.scanner.blanks_and_line_ends();
        while reader.at_virtual_operand() {
            reader.virtual_operand()?;
        }
        while reader.scanner.rest().starts_with(b"assert(") {
            reader.assert()?;
        }
        if reader.at_virtual_operand() {
            let message = "virtual operands must come before the asserts";
            return Err(Problem::new(reader.scanner.next_item(), message));
        }
        Ok(reader)
    }

    fn at_virtual_operand(&self) -> bool {
        let mut ahead = *self.scanner;
        let named = ahead.eat("%") && ahead.name().is_some();
        ahead.blanks();
        named && ahead.eat("=")
    }

    fn virtual_operand(&mut self) -> Result<(), Problem> {
        // The name is declared last, so that its own expression cannot use it.
        let mut name = *self.scanner;
        percent_name(self.scanner)?;
        self.scanner.blanks();
        self.scanner.expect("=")?;
        self.form.virtuals.push(Expression::read(self.scanner, &self.names)?);
        self.names.declare(&mut name)?;
        self.scanner.expect_line_end()?;
        self.scanner.blanks_and_line_ends();
        Ok(())
    }

    fn assert(&mut self) -> Result<(), Problem> {
        self.scanner.expect("assert(")?;
        let start = self.scanner.at;
        let condition = Expression::read(self.scanner, &self.names)?;
        let text = show(self.scanner.text[start..self.scanner.at].trim_ascii());
        let mut message = format!("the ISA asserts `{text}`");
        if self.scanner.eat(",") {
            self.scanner.blanks();
            message = show(&self.scanner.string()?).into();
            self.scanner.blanks();
        }
        self.scanner.expect(")")?;
        self.form.asserts.push(Assert { condition, message });
        self.scanner.expect_line_end()?;
        self.scanner.blanks_and_line_ends();
        Ok(())
    }

    fn branches(&mut self) -> Result<(), Problem> {
        while self.when() {
            let condition = Some(Expression::read(self.scanner, &self.names)?);
            self.scanner.expect(":")?;
            let bits = self.whole_bytes()?;
            self.form.branches.push(Branch { condition, bits });
        }
        let start = *self.scanner;
        let mut ahead = start;
        ahead.take_while(is_space);
        let nothing_there =
            ahead.at_line_end() || ahead.comment().is_some() || at_description(start);
        if nothing_there && !self.form.branches.is_empty() {
            return Ok(());
        }
        let bits = self.whole_bytes()?;
        self.form.branches.push(Branch { condition: None, bits });
        Ok(())
    }

    /// Reads `when` and the blank after it, if they are next.
    fn when(&mut self) -> bool {
        let mut ahead = *self.scanner;
        ahead.blanks();
        let found = ahead.eat("when") && ahead.blanks();
        if found {
            *self.scanner = ahead;
        }
        found
    }

    fn bits(&mut self) -> Result<BitPattern, Problem> {
        let bits = BitPattern::read(self.scanner, &self.names, &self.form, self.context)?;
        self.scanner.expect_line_end()?;
        Ok(bits)
    }

    fn whole_bytes(&mut self) -> Result<BitPattern, Problem> {
        let start = self.scanner.at;
        let bits = self.bits()?;
        match bits.fixed_length() {
            Some(length) if length == 0 || !length.is_multiple_of(8) => {
                let message = format!("this bit pattern has {length} bits");
                Err(Problem::new(start..self.scanner.at, message)
                    .label("an instruction is a whole number of bytes: 8 bits, 16, 24 and so on"))
            }
            _ => Ok(bits),
        }
    }

    fn description(&mut self) -> Result<(), Problem> {
        if at_description(*self.scanner) {
            self.form.description = show(self.scanner.take_line()[1..].trim_ascii()).into();
            return Ok(());
        }
        self.scanner.blanks();
        if self.scanner.at_line_end() {
            return Ok(());
        }
        Err(self.scanner.expected("an empty line after the form").help(match self.scanner.peek() {
            Some(b'#') => "a description starts in column 1, with `#` and a space",
            _ => "a form has one line of bits; leave an empty line before the next form",
        }))
    }

    fn finish(mut self) -> Form {
        self.form.virtuals_use_address = self.form.virtuals.iter().any(Expression::uses_address);
        let uses_address = self.form.expressions().any(Expression::uses_address);
        Form { uses_address, ..self.form }
    }
}

fn at_description(scanner: Scanner) -> bool {
    matches!(scanner.rest(), [b'#', b' ' | b'\t', ..])
}
