//! A dropped zip file.

use std::io::{Cursor, Read};

use anyhow::{Context, anyhow};
use symphony_files::printable;
use wasm_bindgen::prelude::*;
use zip::ZipArchive;

use crate::problem::Refusal;

/// The most bytes that are unpacked in all.
const ROOM: u64 = 512 << 20;
const UNREADABLE: &str = "this zip file cannot be read";

/// Nothing in it is unpacked until it is read.
#[wasm_bindgen]
pub struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    room: u64,
}

#[wasm_bindgen]
impl Archive {
    /// Reads the list of contents.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>) -> Result<Archive, Refusal> {
        Ok(Archive { zip: ZipArchive::new(Cursor::new(bytes)).context(UNREADABLE)?, room: ROOM })
    }

    /// The entries' paths, with `/` between the parts. A folder's ends in one.
    pub fn names(&self) -> Result<Vec<String>, Refusal> {
        // Windows PowerShell writes backslashes.
        let names = self.zip.file_names().map(|name| Ok(name?.replace('\\', "/")));
        Ok(names.collect::<anyhow::Result<_>>().context(UNREADABLE)?)
    }

    /// The entry that has this place among the names.
    pub fn read(&mut self, index: usize) -> Result<Vec<u8>, Refusal> {
        let entry = self.zip.by_index(index).context(UNREADABLE)?;
        let (name, mut bytes) = (printable(&entry.name()?), Vec::new());
        let count = entry.take(self.room + 1).read_to_end(&mut bytes);
        let count = count.with_context(|| format!("`{name}` in this zip file is damaged"))?;
        self.room = self.room.checked_sub(count as u64).ok_or_else(|| {
            anyhow!("this zip file holds over {} MiB; unpack it, and drop its folder", ROOM >> 20)
        })?;
        Ok(bytes)
    }
}
