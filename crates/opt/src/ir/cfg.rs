//! Edges, dominators and the nesting of constructs. Blocks go by their position in the function.
//!
//! The blocks must be in structured order, as [`prune`](crate::passes::prune) leaves them: each construct is one run
//! that ends before its merge block, and only a loop's back edge points backwards.

use glasswing_spirv::{Block, Function, Id, InstId, Module, Op};

use super::Ir;

#[inline]
pub fn terminator(block: &Block) -> InstId {
    block.insts[block.insts.len() - 1]
}

/// The `OpSelectionMerge` or `OpLoopMerge` of a header.
#[inline]
pub fn merge_inst(module: &Module, block: &Block) -> Option<InstId> {
    let inst = block.insts[block.insts.len().checked_sub(2)?];
    matches!(module[inst].op, Op::SelectionMerge | Op::LoopMerge).then_some(inst)
}

/// The labels that a terminator may go to. One may come twice.
pub fn targets(module: &Module, terminator: InstId) -> impl DoubleEndedIterator<Item = Id> {
    let operands = module.operands(terminator);
    let labels = match module[terminator].op {
        Op::Branch => operands,
        Op::BranchConditional | Op::Switch => &operands[1..],
        _ => &[],
    };
    labels.iter().filter_map(|operand| operand.as_id())
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// False for a merge block or a continue target that only its header names.
    pub reachable: bool,
    /// The immediate dominator; the first block's is itself.
    pub dominator: usize,
    /// The header of the innermost construct around the block. A header is not inside its own.
    pub parent: Option<usize>,
    /// For a header, its merge block.
    pub merge: Option<usize>,
    /// For a loop header, its continue target.
    pub continue_target: Option<usize>,
    pub is_merge: bool,
    pub is_continue_target: bool,
    /// The block's place in a preorder walk of the dominator tree, and the size of its subtree.
    rank: u32,
    dominated: u32,
}

impl Node {
    pub fn is_loop(&self) -> bool {
        self.continue_target.is_some()
    }

    /// Whether a header names this block.
    pub fn has_role(&self) -> bool {
        self.is_merge || self.is_continue_target
    }
}

/// One list of blocks for each block.
struct Lists {
    starts: Vec<usize>,
    items: Vec<usize>,
}

impl Lists {
    #[inline]
    fn of(&self, block: usize) -> &[usize] {
        &self.items[self.starts[block]..self.starts[block + 1]]
    }

    fn reversed(&self) -> Self {
        let mut starts = vec![0; self.starts.len()];
        self.items.iter().for_each(|&to| starts[to] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut items = vec![0; self.items.len()];
        for from in (0..starts.len() - 1).rev() {
            for &to in self.of(from) {
                starts[to] -= 1;
                items[starts[to]] = from;
            }
        }
        Self { starts, items }
    }
}

pub struct Cfg {
    nodes: Vec<Node>,
    successors: Lists,
    predecessors: Lists,
}

impl std::ops::Index<usize> for Cfg {
    type Output = Node;

    #[inline]
    fn index(&self, block: usize) -> &Node {
        &self.nodes[block]
    }
}

impl Ir {
    /// The position of a block in its function, as of the last [`Cfg`] or [`number_blocks`](Self::number_blocks).
    #[inline]
    pub fn position(&self, label: Id) -> usize {
        self.positions.get(label).unwrap_or(0)
    }

    pub fn number_blocks(&mut self, function: &Function) {
        function.blocks.iter().enumerate().for_each(|(at, block)| self.positions.set(block.label, at));
    }
}

impl Cfg {
    pub fn new(ir: &mut Ir, function: &Function) -> Self {
        ir.number_blocks(function);
        let count = function.blocks.len();
        let mut successors = Lists { starts: Vec::with_capacity(count + 1), items: Vec::with_capacity(count * 2) };
        let mut last_source = vec![usize::MAX; count];
        for (from, block) in function.blocks.iter().enumerate() {
            successors.starts.push(successors.items.len());
            let positions = targets(ir, terminator(block)).map(|label| ir.position(label));
            successors.items.extend(positions.filter(|&to| std::mem::replace(&mut last_source[to], from) != from));
        }
        successors.starts.push(successors.items.len());
        let mut cfg = Self { nodes: vec![Node::default(); count], predecessors: successors.reversed(), successors };
        cfg.find_constructs(ir, function);
        cfg.find_dominators();
        cfg
    }

    fn find_constructs(&mut self, ir: &Ir, function: &Function) {
        let mut open: Option<usize> = None;
        for (at, block) in function.blocks.iter().enumerate() {
            if let Some(header) = open.filter(|&header| self[header].merge == Some(at)) {
                open = self[header].parent;
            }
            self.nodes[at].parent = open;
            let Some(inst) = merge_inst(ir, block) else { continue };
            let merge = ir.position(ir.arg(inst, 0));
            self.nodes[at].merge = Some(merge);
            self.nodes[merge].is_merge = true;
            if ir[inst].op == Op::LoopMerge {
                let target = ir.position(ir.arg(inst, 1));
                self.nodes[at].continue_target = Some(target);
                self.nodes[target].is_continue_target = true;
            }
            open = Some(at);
        }
    }

    /// Structured control flow is reducible, so one pass over the forward edges is enough.
    fn find_dominators(&mut self) {
        self.nodes[0].reachable = true;
        for at in 1..self.len() {
            // Latest first: the common dominator then climbs the tree once for all of them.
            let sources = self.predecessors(at).iter().rev().copied().filter(|&from| from < at && self[from].reachable);
            if let Some(dominator) = sources.reduce(|a, b| self.common_dominator(a, b)) {
                (self.nodes[at].reachable, self.nodes[at].dominator) = (true, dominator);
            }
        }
        for at in (0..self.len()).rev() {
            self.nodes[at].dominated += 1;
            if at > 0 {
                let Node { dominator, dominated, .. } = self[at];
                self.nodes[dominator].dominated += dominated;
            }
        }
        let mut next_rank = vec![1; self.len()];
        for at in 1..self.len() {
            let node = &mut self.nodes[at];
            node.rank = next_rank[node.dominator];
            next_rank[node.dominator] += node.dominated;
            next_rank[at] = node.rank + 1;
        }
    }

    fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self[*later].dominator;
        }
        a
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn successors(&self, block: usize) -> &[usize] {
        self.successors.of(block)
    }

    /// In order, each once.
    #[inline]
    pub fn predecessors(&self, block: usize) -> &[usize] {
        self.predecessors.of(block)
    }

    /// A block dominates itself.
    #[inline]
    pub fn dominates(&self, a: usize, b: usize) -> bool {
        self[b].rank.wrapping_sub(self[a].rank) < self[a].dominated
    }

    /// The blocks in a preorder walk of the dominator tree.
    pub fn dominator_order(&self) -> Vec<usize> {
        let mut order = vec![0; self.len()];
        self.nodes.iter().enumerate().for_each(|(at, node)| order[node.rank as usize] = at);
        order
    }

    /// Whether `block` is `header`, or lies in its construct and in no deeper one.
    pub fn is_directly_in(&self, block: usize, header: usize) -> bool {
        block == header || self[block].parent == Some(header)
    }

    /// Whether no `continue` leaves a construct inside this loop, so that its body can stand without the loop.
    pub fn has_plain_body(&self, header: usize) -> bool {
        self[header].continue_target.is_some_and(|target| {
            target == header || matches!(*self.predecessors(target), [from] if self.is_directly_in(from, header))
        })
    }
}
