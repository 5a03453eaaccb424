//! Takes out of a WebAssembly module the functions that only some of its exports need. A patch puts
//! them back, so no code is shipped twice and both modules have the same bindings.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result, bail};
use wasm_encoder::Encode;
use wasmparser::{
    ElementItems, ExternalKind, FunctionBody, KnownCustom, Name, NameSectionReader, Operator,
    Parser, Payload, TypeRef,
};

/// A function's size, no locals, `unreachable` and `end`.
const STUB: [u8; 4] = [3, 0, 0x00, 0x0B];

/// A smaller function may have been merged with its like from another crate, whatever its name.
const SMALLEST_BY_NAME: usize = 512;

/// What is not needed at first.
pub struct Late<'a> {
    pub exports: &'a [String],
    /// The other exports never run these crates' code, though a `dyn` or a `match` leads to it.
    pub crates: &'a [&'a str],
}

pub struct Split {
    /// A valid module, in which the late exports trap.
    pub first: Vec<u8>,
    /// Edits that make the whole module of it. Each is three little-endian words, for how many bytes
    /// to keep, to drop and to insert, and then the inserted bytes.
    pub patch: Vec<u8>,
}

/// `whole` has its functions' names, which neither part keeps.
pub fn split(whole: &[u8], late: &Late) -> Result<Split> {
    let code = Code::read(whole, late)?;
    let mut edits = Vec::new();
    let mut start = code.bodies_start;
    for (body, is_reached) in code.bodies.iter().zip(code.reached()?) {
        let range = start..body.range().end;
        start = range.end;
        // An edit's three words would outweigh a tiny function.
        if !is_reached && range.len() > 12 + STUB.len() {
            edits.push((range, STUB.to_vec()));
        }
    }
    let saved: usize = edits.iter().map(|(range, stub)| range.len() - stub.len()).sum();
    let mut size = Vec::new();
    (start - code.size_field.end - saved).encode(&mut size);
    edits.insert(0, (code.size_field, size));
    edits.push((code.end..code.end, Vec::new()));

    let (mut first, mut patch, mut done) = (Vec::new(), Vec::new(), 0);
    for (range, stub) in edits {
        first.extend_from_slice(&whole[done..range.start]);
        first.extend_from_slice(&stub);
        for count in [range.start - done, stub.len(), range.len()] {
            patch.extend(u32::try_from(count)?.to_le_bytes());
        }
        done = range.end;
        patch.extend_from_slice(&whole[range]);
    }
    Ok(Split { first, patch })
}

/// A module's functions.
#[derive(Default)]
struct Code<'a> {
    /// How many are imported. They have the lowest indices, and no bodies.
    imported: u32,
    bodies: Vec<FunctionBody<'a>>,
    /// The early exports, and all that can be called through a table.
    roots: Vec<u32>,
    /// The functions of the late crates.
    late: BTreeSet<u32>,
    /// Where the code section's size is.
    size_field: Range<usize>,
    bodies_start: usize,
    /// Only custom sections come after this.
    end: usize,
}

impl<'a> Code<'a> {
    fn read(module: &'a [u8], late: &Late) -> Result<Self> {
        let (mut code, mut last_end) = (Code::default(), 0);
        for payload in Parser::new(0).parse_all(module) {
            let payload = payload?;
            let section = payload.as_section();
            match payload {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        code.imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::ExportSection(exports) => {
                    let mut exports = exports.into_iter().collect::<Result<Vec<_>, _>>()?;
                    for name in late.exports {
                        let place = exports.iter().position(|it| it.name == name);
                        exports.remove(place.with_context(|| format!("`{name}` is no export"))?);
                    }
                    exports.retain(|it| it.kind == ExternalKind::Func);
                    code.roots.extend(exports.iter().map(|it| it.index));
                }
                Payload::StartSection { func, .. } => code.roots.push(func),
                Payload::ElementSection(elements) => {
                    for element in elements {
                        let ElementItems::Functions(functions) = element?.items else {
                            bail!("a table is filled by expressions");
                        };
                        code.roots.extend(functions.into_iter().collect::<Result<Vec<_>, _>>()?);
                    }
                }
                Payload::CodeSectionStart { range, size, .. } => {
                    code.size_field = last_end + 1..range.start;
                    code.bodies_start = range.end - size as usize;
                }
                Payload::CodeSectionEntry(body) => code.bodies.push(body),
                Payload::DataSection(data) => code.end = data.range().end,
                Payload::CustomSection(custom) => {
                    if let KnownCustom::Name(names) = custom.as_known() {
                        code.late = functions_of(late.crates, names)?;
                    }
                }
                _ => {}
            }
            last_end = section.map_or(last_end, |(_, range)| range.end);
        }
        Ok(code)
    }

    /// For each body, whether it is needed at first.
    fn reached(&self) -> Result<Vec<bool>> {
        let (mut reached, mut pending) = (vec![false; self.bodies.len()], self.roots.clone());
        while let Some(function) = pending.pop() {
            let Some(index) = function.checked_sub(self.imported) else { continue };
            let body = &self.bodies[index as usize];
            let is_late = self.late.contains(&function) && body.range().len() >= SMALLEST_BY_NAME;
            if is_late || std::mem::replace(&mut reached[index as usize], true) {
                continue;
            }
            for operator in body.get_operators_reader()? {
                if let Operator::Call { function_index }
                | Operator::ReturnCall { function_index }
                | Operator::RefFunc { function_index } = operator?
                {
                    pending.push(function_index);
                }
            }
        }
        Ok(reached)
    }
}

/// Those with names such as `CRATE::run` and `<CRATE::Type as Trait>::run`.
fn functions_of(crates: &[&str], section: NameSectionReader) -> Result<BTreeSet<u32>> {
    let mut found = BTreeSet::new();
    for names in section {
        let Name::Function(names) = names? else { continue };
        for function in names {
            let function = function?;
            let owner = function.name.trim_start_matches('<').split([':', '[']).next();
            found.extend(owner.filter(|it| crates.contains(it)).map(|_| function.index));
        }
    }
    Ok(found)
}
