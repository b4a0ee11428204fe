//! Dominators by Lengauer and Tarjan's simple method, which stays near linear on every graph.

use std::ops::Range;

use super::graph::Graph;

const NONE: u32 = u32::MAX;

/// A reachable node. Every link is a position in the order of the depth-first search.
#[derive(Clone, Copy)]
struct Visit {
    node: u32,
    parent: u32,
    /// The position after the last of its descendants in the search.
    search_end: u32,
    semidominator: u32,
    dominator: u32,
    /// Its link in the forest of finished nodes, and the node of least semidominator on the way there.
    ancestor: u32,
    best: u32,
    /// The list of those whose semidominator it is.
    first_waiting: u32,
    next_waiting: u32,
    /// Its subtree of the dominator tree: the first preorder number, how many follow, and the next that is free.
    number: u32,
    size: u32,
    next_number: u32,
}

#[derive(Default)]
pub struct Dominators {
    /// The position of each node in `visits`.
    positions: Vec<u32>,
    visits: Vec<Visit>,
    path: Vec<u32>,
}

impl Dominators {
    pub fn compute(&mut self, successors: &Graph, predecessors: &Graph) {
        self.search(successors);
        for current in (1..self.visits.len()).rev() {
            self.find_semidominator(current, predecessors);
        }
        for current in 1..self.visits.len() {
            let Visit { dominator, semidominator, .. } = self.visits[current];
            if dominator != semidominator {
                self.visits[current].dominator = self.visits[dominator as usize].dominator;
            }
        }
        self.number_tree();
    }

    /// The reachable nodes, each after its dominators.
    pub fn reachable(&self) -> impl Iterator<Item = u32> {
        self.visits.iter().map(|visit| visit.node)
    }

    fn visit(&self, node: u32) -> Option<&Visit> {
        self.visits.get(self.positions[node as usize] as usize)
    }

    /// The immediate dominator of a reachable node. The entry is its own.
    pub fn immediate(&self, node: u32) -> Option<u32> {
        self.visit(node).map(|visit| self.visits[visit.dominator as usize].node)
    }

    /// The preorder numbers of `node` and of all that it dominates.
    pub fn dominated(&self, node: u32) -> Range<u32> {
        self.visit(node).map_or(0..0, |visit| visit.number..visit.number + visit.size)
    }

    /// Whether the edge from the reachable node `from` to `to` closes a cycle.
    pub fn is_back_edge(&self, from: u32, to: u32) -> bool {
        let (from, position) = (self.positions[from as usize], self.positions[to as usize]);
        self.visit(to).is_some_and(|visit| (position..visit.search_end).contains(&from))
    }

    fn search(&mut self, successors: &Graph) {
        self.positions.clear();
        self.positions.resize(successors.len(), NONE);
        self.visits.clear();
        self.discover(0, 0);
        // `path` holds, for each node from the entry to the current one, how many of its edges are done.
        self.path.clear();
        self.path.push(0);
        let mut current = 0;
        while let Some(done) = self.path.last_mut() {
            let next = successors.of(self.visits[current].node).get(*done as usize);
            *done += 1;
            match next {
                Some(&node) if self.positions[node as usize] == NONE => {
                    current = self.discover(node, current as u32);
                    self.path.push(0);
                }
                Some(_) => {}
                None => {
                    self.visits[current].search_end = self.visits.len() as u32;
                    current = self.visits[current].parent as usize;
                    self.path.pop();
                }
            }
        }
    }

    fn discover(&mut self, node: u32, parent: u32) -> usize {
        let position = self.visits.len() as u32;
        self.positions[node as usize] = position;
        self.visits.push(Visit {
            node,
            parent,
            search_end: 0,
            semidominator: position,
            dominator: 0,
            ancestor: NONE,
            best: position,
            first_waiting: NONE,
            next_waiting: NONE,
            number: 0,
            size: 1,
            next_number: 1,
        });
        position as usize
    }

    fn find_semidominator(&mut self, current: usize, predecessors: &Graph) {
        let Visit { node, parent, .. } = self.visits[current];
        let mut least = parent;
        for &predecessor in predecessors.of(node) {
            let position = self.positions[predecessor as usize];
            if position != NONE {
                let best = self.best_above(position);
                least = least.min(self.visits[best as usize].semidominator);
            }
        }
        self.visits[current].semidominator = least;
        self.visits[current].ancestor = parent;
        self.visits[current].next_waiting =
            std::mem::replace(&mut self.visits[least as usize].first_waiting, current as u32);
        let mut waiting = std::mem::replace(&mut self.visits[parent as usize].first_waiting, NONE);
        while waiting != NONE {
            let best = self.best_above(waiting);
            let is_lower = self.visits[best as usize].semidominator < parent;
            self.visits[waiting as usize].dominator = if is_lower { best } else { parent };
            waiting = self.visits[waiting as usize].next_waiting;
        }
    }

    /// The finished node of least semidominator on the way up from `start`. This shortens the way.
    fn best_above(&mut self, start: u32) -> u32 {
        let mut current = start;
        while let Some(above) = self.visits.get(self.visits[current as usize].ancestor as usize)
            && above.ancestor != NONE
        {
            self.path.push(current);
            current = self.visits[current as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (above, own_best) = (self.visits[current as usize], self.visits[below as usize].best);
            if self.visits[above.best as usize].semidominator < self.visits[own_best as usize].semidominator {
                self.visits[below as usize].best = above.best;
            }
            self.visits[below as usize].ancestor = above.ancestor;
            current = below;
        }
        self.visits[start as usize].best
    }

    fn number_tree(&mut self) {
        for current in (1..self.visits.len()).rev() {
            let Visit { dominator, size, .. } = self.visits[current];
            self.visits[dominator as usize].size += size;
        }
        for current in 1..self.visits.len() {
            let Visit { dominator, size, .. } = self.visits[current];
            let number = self.visits[dominator as usize].next_number;
            self.visits[dominator as usize].next_number += size;
            self.visits[current].number = number;
            self.visits[current].next_number = number + 1;
        }
    }
}

/// One block dominates another exactly if nothing reaches the other without it.
#[test]
fn dominators_fit_their_definition() {
    let mut state = 1u64;
    let mut below = |count: u32| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as u32 % count
    };
    let (mut graph, mut reversed, mut dominators) = (Graph::default(), Graph::default(), Dominators::default());
    for _ in 0..500 {
        let count = 2 + below(20);
        graph.clear();
        for _ in 0..count {
            (0..1 + below(2)).for_each(|_| graph.add_edge(1 + below(count - 1)));
            graph.close_node();
        }
        reversed.reverse(&graph);
        dominators.compute(&graph, &reversed);
        for removed in 1..count {
            let (mut reached, mut pending) = (vec![false; count as usize], vec![0]);
            while let Some(node) = pending.pop() {
                if node != removed && !std::mem::replace(&mut reached[node as usize], true) {
                    pending.extend(graph.of(node));
                }
            }
            for node in dominators.reachable() {
                let is_dominated = dominators.dominated(removed).contains(&dominators.dominated(node).start);
                assert_eq!(is_dominated, !reached[node as usize]);
            }
        }
    }
}
