//! Disjoint sets, with union by size and path halving.

pub(crate) struct DisjointSets {
    /// An element's parent or, for a root, minus the size of its set.
    links: Vec<i32>,
}

impl DisjointSets {
    /// Puts each of `0..count` in a set of its own. The size limits keep `count` within an `i32`.
    pub(crate) fn new(count: usize) -> DisjointSets {
        DisjointSets { links: vec![-1; count] }
    }

    pub(crate) fn root(&mut self, mut element: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.links[element]) {
            let Ok(grandparent) = usize::try_from(self.links[parent]) else { return parent };
            self.links[element] = grandparent as i32;
            element = grandparent;
        }
        element
    }

    /// Brings pairs that are about to be joined, and their parents, into the cache. These loads overlap, whereas
    /// those of `join` wait on its unpredictable branches.
    pub(crate) fn prefetch(&self, pairs: impl Iterator<Item = (usize, usize)>) {
        let above = |element: usize| self.links[self.links[element].max(0) as usize];
        std::hint::black_box(pairs.fold(0, |bits, (a, b)| bits ^ above(a) ^ above(b)));
    }

    /// Joins the sets of two elements, and tells whether they were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            let (larger, smaller) = if self.links[a] <= self.links[b] { (a, b) } else { (b, a) };
            self.links[larger] += self.links[smaller];
            self.links[smaller] = larger as i32;
        }
        a != b
    }
}
