//! Finds the components and nets of the saved schematics that could be at fault.

pub mod design;
pub mod gates;
pub mod needed;
pub mod rank;
pub mod schematic;
pub mod site;
pub mod trace;
