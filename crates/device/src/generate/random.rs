//! Random numbers that are the same on every host.

pub struct Random {
    state: u64,
}

impl Random {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// SplitMix64.
    fn next(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Some large, and some small enough to be indices.
    pub fn words(&mut self, count: usize) -> Vec<u32> {
        (0..count).map(|_| (self.next() >> self.pick(&[32, 59, 61])) as u32).collect()
    }

    /// Whole floats within ±16. They are fit for a member of any type, wherever a layout puts it.
    pub fn small_floats(&mut self, count: usize) -> Vec<u32> {
        (0..count).map(|_| (self.below(33) as f32 - 16.0).to_bits()).collect()
    }
}
