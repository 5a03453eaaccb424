//! Stands in for the native back end in builds that have none.

use symphony_executable::CodeError;

use super::block::Block;
use super::context::Context;
use crate::Netlist;

pub(super) fn is_allowed() -> bool {
    false
}

#[derive(Clone, Copy)]
pub(super) enum Entry {}

pub(super) struct Native;

impl Native {
    pub fn new(_: &Netlist) -> Native {
        Native
    }

    pub fn add(&mut self, _: &Netlist, _: &Block) -> Result<Entry, CodeError> {
        Err(CodeError::Forbidden)
    }

    pub fn link(&mut self, _: u64, entry: Entry) {
        match entry {}
    }

    pub fn run(&mut self, entry: Entry, _: &mut Context, _: u64) -> u32 {
        match entry {}
    }

    pub fn clear(&mut self) {}
}
