//! Registers of one bit that share a word of the state while the fast engines run.

/// Between runs, and for the plain evaluator, each has its own word.
#[derive(Clone)]
pub(in crate::engine) struct Bank {
    /// Each register's own word, and its bit of the shared one, which is the first's.
    members: Vec<(u32, u8)>,
}

impl Bank {
    /// `words` are those of the registers, from the lowest bit up.
    pub(super) fn new(words: impl Iterator<Item = Option<u32>>) -> Bank {
        Bank { members: words.zip(0..).filter_map(|(word, place)| Some((word?, place))).collect() }
    }

    /// The word that they share.
    pub fn word(&self) -> u32 {
        self.members[0].0
    }

    /// Its value, from a state in which each has its own word.
    pub fn read(&self, words: &[u64]) -> u64 {
        self.members.iter().fold(0, |all, &(word, place)| all | words[word as usize] << place)
    }

    pub fn pack(&self, words: &mut [u64]) {
        words[self.word() as usize] = self.read(words);
    }

    pub fn unpack(&self, words: &mut [u64]) {
        let all = words[self.word() as usize];
        self.members.iter().for_each(|&(word, place)| words[word as usize] = all >> place & 1);
    }
}
