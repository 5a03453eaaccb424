//! The listing, the symbol table and the memory map.

use super::{Program, SymbolKind};
use std::fmt::Write;
use symphony_files::printable;

/// The bytes on one row of a listing.
const ROW: usize = 8;
/// A statement's bytes are listed up to this many rows.
const MOST_ROWS: usize = 4;
/// Source lines are cut to this many characters.
const LONGEST_SOURCE: usize = 120;

impl Program {
    /// Each statement's address, bytes and source line, under its labels.
    pub fn listing(&self) -> String {
        let mut labels: Vec<_> =
            self.symbols().iter().filter(|symbol| symbol.kind == SymbolKind::Label).collect();
        labels.sort_by_key(|label| label.value);
        let mut labels = labels.into_iter().peekable();
        let mut out = String::new();
        for place in self.places() {
            while let Some(label) = labels.next_if(|label| label.value <= place.address.into()) {
                let _ = writeln!(out, "{:06X}  {}:", label.value, label.name);
            }
            let start = place.address as usize;
            let mut rows = self.bytes[start..start + place.size as usize].chunks(ROW);
            let line = self.line_text(place.line).chars().take(LONGEST_SOURCE);
            let line: String = line.collect();
            let text = printable(&line.split_whitespace().collect::<Vec<_>>().join(" "));
            let origin = self.describe(place.address).unwrap_or_default();
            let mut source = format!("{text:40}  {origin}");
            for (row, address) in rows.by_ref().take(MOST_ROWS).zip((start..).step_by(ROW)) {
                let hex: Vec<_> = row.iter().map(|byte| format!("{byte:02X}")).collect();
                let row = format!("{address:06X}    {:24} {source}", hex.join(" "));
                let _ = writeln!(out, "{}", row.trim_end());
                source.clear();
            }
            if rows.next().is_some() {
                let _ = writeln!(out, "{:10}... {} bytes in all", "", place.size);
            }
        }
        for label in labels {
            let _ = writeln!(out, "{:06X}  {}:", label.value, label.name);
        }
        out
    }

    /// A line for each symbol, with tabs between its name, kind, value and size.
    pub fn symbol_table(&self) -> String {
        let mut out = String::from("name\tkind\tvalue\tsize\n");
        for symbol in self.symbols() {
            let (kind, value) = match symbol.kind {
                SymbolKind::Label => ("label", format!("0x{:X}", symbol.value)),
                SymbolKind::Variable => ("variable", format!("0x{:X}", symbol.value)),
                SymbolKind::Constant => ("constant", symbol.value.to_string()),
            };
            let _ = writeln!(out, "{}\t{kind}\t{value}\t{}", symbol.name, symbol.size);
        }
        out
    }

    /// Which addresses hold each file's code, data and variables, and the assets.
    pub fn memory_map(&self) -> String {
        let mut out = format!("{:6}  {:6}  {:>8}  what\n", "first", "last", "bytes");
        for region in &self.regions {
            let (first, end) = (region.addresses.start, region.addresses.end);
            let what = format!("{:6} {}", region.kind, region.name);
            let (last, size) = (end - 1, end - first);
            let _ = writeln!(out, "{first:06X}  {last:06X}  {size:8}  {}", what.trim_end());
        }
        let _ =
            writeln!(out, "{} bytes of output, {} of memory", self.bytes.len(), self.memory_used);
        out
    }
}
