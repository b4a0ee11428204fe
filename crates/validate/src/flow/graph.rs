//! Directed graphs over a function's blocks, which are numbered from 0.

/// Lists of neighbours, one after another.
#[derive(Default)]
pub struct Graph {
    /// Where each node's list ends.
    ends: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.neighbours.clear();
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds an edge from the node that the next [`close_node`](Self::close_node) adds.
    pub fn add_edge(&mut self, to: u32) {
        self.neighbours.push(to);
    }

    pub fn close_node(&mut self) {
        self.ends.push(self.neighbours.len() as u32);
    }

    #[inline]
    pub fn of(&self, node: u32) -> &[u32] {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.neighbours[start as usize..self.ends[node as usize] as usize]
    }

    /// Becomes `graph` with each edge turned round. Each list is sorted.
    pub fn reverse(&mut self, graph: &Graph) {
        self.clear();
        self.ends.resize(graph.len(), 0);
        self.neighbours.resize(graph.neighbours.len(), 0);
        graph.neighbours.iter().for_each(|&to| self.ends[to as usize] += 1);
        // Each end starts at the start of its list, and moves as the list fills.
        let mut total = 0;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
        for from in 0..graph.len() as u32 {
            for &to in graph.of(from) {
                self.neighbours[self.ends[to as usize] as usize] = from;
                self.ends[to as usize] += 1;
            }
        }
    }
}
