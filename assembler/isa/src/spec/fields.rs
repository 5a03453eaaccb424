//! The `[fields]` section: registers and other named bit values.

use super::prefix_tree::PrefixTree;
use crate::scan::{Problem, Scanner, show};
use rustc_hash::FxHashMap;

const MOST_TYPES: usize = 125;

/// When several types have the entry `x`, `const k = x` takes the one that comes first here.
/// Types count from 1. The order is an accident of the game's, known for the first 40.
const CONSTANT_PRIORITY: [usize; 40] = [
    27, 20, 7, 13, 8, 36, 18, 19, 32, 35, 37, 28, 1, 24, 22, 9, 5, 6, 12, 40, 4, 3, 23, 39, 30, 17,
    33, 29, 14, 31, 2, 21, 10, 15, 38, 26, 34, 11, 16, 25,
];

/// An entry, as a constant remembers it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub field: usize,
    pub value: u64,
}

#[derive(Default)]
pub(crate) struct Field {
    pub name: String,
    /// The number of bits in each entry.
    pub width: u32,
    pub entries: Vec<(String, u64)>,
    tree: PrefixTree<u64>,
}

impl Field {
    /// The length and value of the longest entry that `text` starts with.
    pub fn longest_entry(&self, text: &[u8]) -> Option<(usize, u64)> {
        self.tree.prefixes_of(text).last().map(|(length, &value)| (length, value))
    }
}

#[derive(Default)]
pub(crate) struct Fields {
    pub types: Vec<Field>,
    by_entry: FxHashMap<Box<[u8]>, Entry>,
}

impl Fields {
    /// What `const k = name` means, if `name` is an entry of any type.
    pub fn entry(&self, name: &[u8]) -> Option<Entry> {
        self.by_entry.get(name).copied()
    }

    pub fn find_type(&self, name: &[u8]) -> Option<usize> {
        self.types.iter().position(|field| field.name.as_bytes() == name)
    }

    pub(super) fn read(scanner: &mut Scanner) -> Result<Self, Problem> {
        let mut fields = Self::default();
        scanner.blanks_and_line_ends();
        while !matches!(scanner.peek(), None | Some(b'[')) {
            fields.read_type_name(scanner)?;
            scanner.blanks();
            if scanner.eat("\n") {
                while fields.read_entry(scanner)? {}
            }
            scanner.blanks_and_line_ends();
        }
        Ok(fields)
    }

    fn read_type_name(&mut self, scanner: &mut Scanner) -> Result<(), Problem> {
        let range = scanner.next_item();
        let name = scanner.name().ok_or_else(|| {
            scanner.expected("the name of a field type").note(
                "an empty line or an indented comment ends a type, and bits have no prefix or gaps",
            )
        })?;
        if matches!(name, b"immediate" | b"label") || self.find_type(name).is_some() {
            return Err(Problem::new(range, format!("there is already a type `{}`", show(name))));
        }
        if self.types.len() == MOST_TYPES {
            return Err(Problem::new(
                range,
                format!("an ISA has at most {MOST_TYPES} field types"),
            ));
        }
        self.types.push(Field { name: show(name).into(), ..Field::default() });
        Ok(())
    }

    /// Reads one line of the last type, and tells whether the type goes on.
    fn read_entry(&mut self, scanner: &mut Scanner) -> Result<bool, Problem> {
        while scanner.comment().is_some() {
            scanner.blanks();
            if !scanner.eat("\n") {
                return Ok(false);
            }
        }
        scanner.blanks();
        if scanner.at_line_end() {
            return Ok(false);
        }
        let name = entry_name(scanner)?;
        scanner.blanks();
        let start = scanner.at;
        let digits = scanner.take_while(|byte| matches!(byte, b'0' | b'1'));
        if digits.is_empty() {
            return Err(scanner.expected(&format!("the bits of `{}`, such as 0110", show(&name))));
        }
        self.add(&name, digits).map_err(|message| Problem::new(start..scanner.at, message))?;
        // The game reads any text after the bits as the name of a new type.
        scanner.blanks();
        Ok(scanner.eat("\n"))
    }

    fn add(&mut self, name: &[u8], digits: &[u8]) -> Result<(), String> {
        let number = self.types.len() - 1;
        let (field, width) = (&mut self.types[number], digits.len());
        if width > 64 {
            return Err(format!("an entry has at most 64 bits, and this has {width}"));
        }
        if !field.entries.is_empty() && field.width as usize != width {
            let (name, others) = (&field.name, field.width);
            return Err(format!(
                "the entries of `{name}` have {others} bits, but this has {width}"
            ));
        }
        let value = digits.iter().fold(0, |value, digit| value << 1 | u64::from(digit - b'0'));
        field.width = width as u32;
        field.entries.push((show(name).into(), value));
        field.tree.get_or_insert(name, value);

        let rank = |field: usize| {
            let listed = CONSTANT_PRIORITY.iter().position(|&listed| listed == field + 1);
            listed.unwrap_or(field)
        };
        if self.entry(name).is_none_or(|old| rank(number) < rank(old.field)) {
            self.by_entry.insert(name.into(), Entry { field: number, value });
        }
        Ok(())
    }
}

fn entry_name(scanner: &mut Scanner) -> Result<Vec<u8>, Problem> {
    let start = scanner.at;
    if let Some(name) = scanner.name() {
        return Ok(name.to_vec());
    }
    if !scanner.at_quote() {
        return Err(scanner.expected("an entry").help(match scanner.peek() {
            Some(b'[') => "leave an empty line before the next section",
            _ => "put an entry that is not a name in quotes",
        }));
    }
    let name = scanner.string()?;
    if name.iter().any(|byte| matches!(byte, b' ' | b'\t'..=b'\r')) {
        return Err(Problem::new(start..scanner.at, "an entry cannot hold white space"));
    }
    Ok(name)
}
