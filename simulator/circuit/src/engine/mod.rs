//! The fast ways to run a netlist.
