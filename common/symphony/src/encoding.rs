//! How a `spec.isa` encodes one form.

use crate::table::Form;

/// Where in a word an operand lies: the places of its bits, the least significant first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field(pub Vec<u8>);

impl Field {
    /// A word that is 0 but for `value` in this field.
    pub fn place(&self, value: u32) -> u32 {
        self.0.iter().enumerate().fold(0, |word, (bit, at)| word | (value >> bit & 1) << at)
    }

    /// What `word` has in this field.
    pub fn read(&self, word: u32) -> u32 {
        self.0.iter().enumerate().fold(0, |value, (bit, at)| value | (word >> at & 1) << bit)
    }
}

/// A one-word form whose meaning is known. Words are as they are loaded, big-endian, from memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// What it means.
    pub form: Form,
    /// The bits that belong to no operand.
    pub mask: u32,
    /// Their values.
    pub fixed: u32,
    /// The register that takes the result. `cmp` has none: it always writes `flags`.
    pub d: Option<Field>,
    /// The first operand, or the register that is stored. A jump has none: it always tests `flags`.
    pub a: Option<Field>,
    /// The second operand, the address or the target: a register, or the 16 bits of an immediate.
    pub b: Option<Field>,
    /// Which of the `spec.isa`'s definitions it comes from.
    pub definition: usize,
    /// Whether the immediate may be written as a label.
    pub takes_label: bool,
}

impl Encoding {
    /// The encoding that has D, A and B in these fields, and in all other bits what `word` has.
    pub fn new(form: Form, word: u32, fields: [Option<Field>; 3]) -> Encoding {
        let mask = !fields.iter().flatten().fold(0, |all, field| all | field.place(u32::MAX));
        let [d, a, b] = fields;
        Encoding { form, mask, fixed: word & mask, d, a, b, definition: 0, takes_label: false }
    }

    /// As stock Symphony has it.
    pub(crate) fn stock(form: Form) -> Encoding {
        let bare = form.with(0, 0, 0).0;
        let fields = [form.with(!0, 0, 0), form.with(0, !0, 0), form.with(0, 0, !0)].map(|full| {
            let places = (0..32).filter(|place| (full.0 ^ bare) >> place & 1 == 1);
            (full.0 != bare).then(|| Field(places.collect()))
        });
        Encoding::new(form, bare, fields)
    }

    /// Those of D, A and B.
    pub fn fields(&self) -> [Option<&Field>; 3] {
        [&self.d, &self.a, &self.b].map(Option::as_ref)
    }

    /// The fields that hold a register.
    pub fn register_fields(&self) -> impl Iterator<Item = &Field> {
        self.fields().into_iter().take(if self.form.is_immediate() { 2 } else { 3 }).flatten()
    }

    /// The word with these values in its fields for D, A and B, as far as it has them.
    pub fn word(&self, values: [u32; 3]) -> u32 {
        self.fields().into_iter().zip(values).fold(self.fixed, |word, (field, value)| {
            word | field.map_or(0, |field| field.place(value))
        })
    }

    /// Whether `word` is one of its words, whatever its operands.
    pub fn matches(&self, word: u32) -> bool {
        word & self.mask == self.fixed
    }

    /// The bits in which it differs from stock, or `None` if its operands lie elsewhere.
    pub(crate) fn difference_from_stock(&self) -> Option<u32> {
        let stock = Encoding::stock(self.form);
        (self.fields() == stock.fields()).then_some(self.fixed ^ stock.fixed)
    }
}
