//! The random numbers of the game's level scripts.

/// A xorshift generator. Unlike the textbook's, it keeps the product as its state, and its
/// multiplier has 15 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Random(u64);

impl Random {
    /// As at the start of a level's test with this number, counted from 0.
    pub fn new(test: u64) -> Random {
        // A state of 0 would stay so.
        Random(test.saturating_add(1))
    }

    /// The next number below `limit`.
    #[inline]
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 ^= self.0 << 12;
        self.0 ^= self.0 >> 25;
        self.0 ^= self.0 >> 27;
        self.0 = self.0.wrapping_mul(0x0254_5F49_14F6_CDD1);
        self.0 % limit
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_what_the_games_own_compiled_script_gave() {
        // Every fourth draw, as measured in Furan867/tc-toolkit.
        let measured = [
            0x4848_F098_81D3_DDD1,
            0xC75B_675C_97DC_9B97,
            0x5C32_6BDB_F2E5_E254,
            0x14C1_A47D_B4F0_2DE2,
        ];
        let mut random = Random::new(0);
        let draws: Vec<_> = (0..16).map(|_| random.below(u64::MAX)).step_by(4).collect();
        assert_eq!(draws, measured);
    }
}
