//! A CPU with its custom components and the repairs made so far. A clone shares the sheets.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use symphony_circuit::{Circuit, Component, Error, Foundry, Kind, Netlist, Origin, Place};

use super::sheet::{Sheet, sheet_of};
use crate::checks::language::Form;
use crate::checks::rig::{Cpu, Layout};

/// A component of a sheet, in every use of that sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Spot {
    pub sheet: usize,
    pub component: usize,
}

#[derive(Clone, Debug)]
pub struct Design {
    /// Each after those that it uses, so the main circuit is the last.
    pub sheets: Vec<Arc<Sheet>>,
    pub respelt: Vec<(Form, u32)>,
    main: Arc<Circuit>,
    foundry: Foundry,
}

impl Design {
    /// The circuit must be one that can be flattened.
    pub fn new(circuit: &Circuit, foundry: &Foundry) -> Design {
        let mut sheets = Vec::new();
        gather(None, circuit, foundry, &mut FxHashSet::default(), &mut sheets);
        let mut foundry = Foundry::new();
        sheets.iter().for_each(|sheet| sheet.add_to(&mut foundry));
        let main = sheets[sheets.len() - 1].circuit().into();
        Design { sheets, respelt: Vec::new(), main, foundry }
    }

    /// This design with one sheet changed.
    pub fn changed(&self, index: usize, change: impl FnOnce(&mut Sheet)) -> Design {
        let mut design = self.clone();
        let sheet = Arc::make_mut(&mut design.sheets[index]);
        change(sheet);
        match sheet.name {
            Some(_) => sheet.add_to(&mut design.foundry),
            None => design.main = sheet.circuit().into(),
        }
        design
    }

    pub fn netlist(&self) -> Result<Netlist, Error> {
        Netlist::new(&self.main, &self.foundry)
    }

    pub fn cpu(&self, layout: &Layout) -> Option<Cpu> {
        let netlist = self.netlist().ok()?;
        let fetch = netlist.parts().iter().position(|part| part.origin == layout.fetch)?;
        Some(Cpu { netlist: netlist.into(), fetch, respelt: self.respelt.clone() })
    }

    /// The sheet of each of a netlist's instances.
    pub fn instances(&self, netlist: &Netlist) -> Vec<usize> {
        let sheet = |origin| sheet_of(netlist.component(origin), &self.sheets);
        let instances = netlist.instances().iter();
        instances.map(|it| it.parent.and_then(sheet).unwrap_or(self.sheets.len() - 1)).collect()
    }

    pub fn spot(&self, netlist: &Netlist, origin: Origin) -> Spot {
        Spot { sheet: self.instances(netlist)[origin.instance], component: origin.component }
    }

    /// The components that were saved.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        self.sheets.iter().enumerate().flat_map(|(sheet, it)| {
            (0..it.saved.circuit.components.len()).map(move |component| Spot { sheet, component })
        })
    }

    pub fn component(&self, spot: Spot) -> &Component {
        &self.sheets[spot.sheet].components[spot.component]
    }

    /// A custom component with no label goes by its name.
    pub fn place(&self, spot: Spot) -> Place {
        let component = self.component(spot);
        let name = sheet_of(component, &self.sheets).and_then(|it| self.sheets[it].name.as_deref());
        let label = name.filter(|_| component.label.is_empty()).unwrap_or(&component.label);
        Place {
            kind: component.kind,
            id: component.id,
            label: label.to_owned(),
            position: component.position,
            circuit: self.sheets[spot.sheet].name.as_deref().map(str::to_owned),
        }
    }

    pub fn find(&self, place: &Place) -> Option<Spot> {
        self.spots().find(|&spot| {
            let component = self.component(spot);
            (component.id, component.position) == (place.id, place.position)
                && self.sheets[spot.sheet].name.as_deref() == place.circuit.as_deref()
        })
    }
}

fn gather(
    name: Option<&str>,
    circuit: &Circuit,
    foundry: &Foundry,
    seen: &mut FxHashSet<i64>,
    sheets: &mut Vec<Arc<Sheet>>,
) {
    for component in circuit.components.iter().filter(|it| it.kind == Kind::CUSTOM) {
        let id = component.custom_id;
        if let Some((name, inner)) = foundry.get(id).filter(|_| id != circuit.header.id || id == 0)
            && seen.insert(id)
        {
            gather(Some(name), inner, foundry, seen, sheets);
        }
    }
    sheets.push(Sheet::new(name, circuit, sheets).into());
}
