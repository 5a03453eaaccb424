//! Words and the drawing. Only here are there sentences.

pub mod defects;
pub mod diagnosis;
mod draw;
pub mod explain;
mod meanings;
mod names;
pub mod opcodes;
pub mod overture;
mod page;
pub mod part;
mod patches;
pub mod programming;
pub mod proof;
mod proposal;
mod repairs;
mod rewiring;
mod rules;
pub mod scorecard;
mod shape;
pub mod snapshot;
mod symphony;
mod symphony_rules;
pub mod table;
mod timing;
mod viewer;
mod words;
