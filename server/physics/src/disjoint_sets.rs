//! Union-find over slots, by which islands are traced.

pub struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The lowest member of a slot's set.
    pub fn find(&mut self, mut slot: usize) -> usize {
        while self.parents[slot] as usize != slot {
            self.parents[slot] = self.parents[self.parents[slot] as usize];
            slot = self.parents[slot] as usize;
        }
        slot
    }

    pub fn union(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parents[a.max(b)] = a.min(b) as u32;
    }
}
