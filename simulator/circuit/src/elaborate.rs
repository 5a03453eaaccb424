//! The passes that make a netlist of a circuit, in their order.

use crate::{Circuit, Error, Foundry, Netlist, check, flatten, order, widths};

impl Netlist {
    /// Flattens and checks a circuit, in time and memory that grow with its flat size.
    pub fn new(circuit: &Circuit, foundry: &Foundry) -> Result<Netlist, Error> {
        let (mut netlist, sized) = flatten::flatten(circuit, foundry)?;
        order::order(&mut netlist)?;
        widths::settle(&mut netlist, &sized)?;
        check::list_guesses(&mut netlist);
        Ok(netlist)
    }
}
