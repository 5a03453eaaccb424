//! The passes that make a netlist of a circuit, in their order.

use std::sync::Arc;

use crate::{Circuit, Error, Foundry, Netlist, check, flatten, order, widths};

impl Netlist {
    /// Flattens and checks a circuit, in time and memory that grow with its flat size. The
    /// netlist keeps the circuit, so one that is only lent is copied.
    pub fn new(circuit: impl Into<Arc<Circuit>>, foundry: &Foundry) -> Result<Netlist, Error> {
        Netlist::elaborate(circuit.into(), foundry, i64::MAX)
    }

    /// The same, but a concatenator of more than 64 bits is cut to that, not refused. It keeps its
    /// connections and so its paths, but a run of it would lose bits.
    pub fn for_scores(circuit: &Circuit, foundry: &Foundry) -> Result<Netlist, Error> {
        Netlist::elaborate(circuit.into(), foundry, 64)
    }

    fn elaborate(
        circuit: Arc<Circuit>,
        foundry: &Foundry,
        widest_sum: i64,
    ) -> Result<Netlist, Error> {
        let (mut netlist, sized) = flatten::flatten(circuit, foundry)?;
        order::order(&mut netlist)?;
        widths::settle(&mut netlist, &sized, widest_sum)?;
        check::list_guesses(&mut netlist);
        Ok(netlist)
    }
}
