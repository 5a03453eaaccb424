//! A program's bytes as a text of data alone.

use super::writer::{SHORTEST_SKIP, Writer};
use crate::checksum;
use crate::program::Program;

impl Program {
    /// A text with the same bytes that is all data words, which the game loads at once.
    pub fn packed(&self) -> String {
        let mut writer = Writer::new(self.isa());
        writer.comment(
            false,
            &format!(" {}, packed: the same bytes as its text, as data.", self.name),
        );
        let mut address = 0;
        let is_zero = |word: &[u8]| word.iter().all(|&byte| byte == 0);
        let words: Vec<_> = self.bytes.chunks(size_of::<u64>()).collect();
        for run in words.chunk_by(|a, b| is_zero(a) == is_zero(b)) {
            let end = address + run.iter().map(|word| word.len()).sum::<usize>();
            if is_zero(run[0]) && (end - address) as u64 >= SHORTEST_SKIP {
                writer.skip_to(end as u64);
            } else {
                writer.bytes(&self.bytes[address..end]);
            }
            address = end;
        }
        let mut text = writer.finish().string;
        checksum::add(&mut text, self.isa());
        text
    }
}
