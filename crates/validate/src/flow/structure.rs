//! The rules of structured control flow.
//!
//! With edges added from each header to its merge block and continue target, a block's innermost construct follows
//! from that of its immediate dominator. Each branch is then checked on its own, so the work is linear.

use glasswing_spirv::Op;

use super::dominators::Dominators;
use super::graph::Graph;
use super::{Body, CODE, Flow};
use crate::fault::Checked;
use crate::module::within_limit;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy, Default)]
struct Construct {
    kind: Kind,
    /// Its first block.
    start: u32,
    /// The block with its merge instruction.
    header: u32,
    /// The header of the innermost loop, which may be its own.
    inner_loop: Option<u32>,
    /// The header of the innermost switch inside that loop.
    inner_switch: Option<u32>,
    /// Whether it is in the continue construct of that loop.
    is_continuing: bool,
    depth: u32,
}

/// What is known of one block. The first block is never a target, so 0 can stand for no merge block.
#[derive(Clone, Copy, Default)]
struct Node {
    merge: u32,
    continue_target: u32,
    is_merge: bool,
    is_continue_target: bool,
    /// The innermost construct that holds it, not counting one that it heads.
    outer: u32,
    /// The same, counting one that it heads.
    inner: u32,
    /// For a loop header: the block that branches back to it.
    back_edge: Option<u32>,
    /// For the first block of a case: its switch, the case that it falls into, and whether one falls into it.
    case_of: Option<u32>,
    falls_into: Option<u32>,
    is_fallen_into: bool,
}

#[derive(Default)]
pub struct Structure {
    nodes: Vec<Node>,
    constructs: Vec<Construct>,
    successors: Graph,
    predecessors: Graph,
    dominators: Dominators,
}

impl Structure {
    pub(super) fn check(&mut self, body: &Body, flow: &Flow) -> Checked {
        if body.count == 1 && body.merge(0).is_none() {
            return Ok(());
        }
        let at_end =
            |block: u32| move |fault: crate::Fault| fault.at(body.merge(block).unwrap_or(body.terminator(block)));
        self.nodes.clear();
        self.nodes.resize(body.count as usize, Node::default());
        self.successors.clear();
        for block in 0..body.count {
            flow.successors.of(block).iter().for_each(|&target| self.successors.add_edge(target));
            self.read_merge(body, block).map_err(at_end(block))?;
            self.successors.close_node();
        }
        self.predecessors.reverse(&self.successors);
        let mut dominators = std::mem::take(&mut self.dominators);
        dominators.compute(&self.successors, &self.predecessors);
        self.constructs.clear();
        self.constructs.push(Construct::default());
        for block in dominators.reachable() {
            self.assign(body, flow, &dominators, block).map_err(at_end(block))?;
        }
        for block in dominators.reachable() {
            self.check_exits(body, flow, &dominators, block).map_err(|fault| fault.at(body.terminator(block)))?;
        }
        for block in dominators.reachable() {
            self.check_header(body, block).map_err(at_end(block))?;
        }
        self.dominators = dominators;
        if body.reconverges_maximally() {
            (0..body.count).try_for_each(|block| self.check_reconvergence(body, flow, block).map_err(at_end(block)))?;
        }
        Ok(())
    }

    fn node(&self, block: u32) -> &Node {
        &self.nodes[block as usize]
    }

    fn read_merge(&mut self, body: &Body, block: u32) -> Checked {
        let Some(inst) = body.merge(block) else { return Ok(()) };
        let merge = body.target(inst, inst.id(0))?;
        ensure!(merge != block, "a header cannot be its own merge block");
        ensure!(!self.node(merge).is_merge, "{:?} is the merge block of another header already", inst.id(0));
        self.nodes[merge as usize].is_merge = true;
        self.nodes[block as usize].merge = merge;
        self.successors.add_edge(merge);
        if inst.op == Op::LoopMerge {
            let target = body.target(inst, inst.id(1))?;
            ensure!(target != merge, "a loop's merge block and continue target must differ");
            self.nodes[target as usize].is_continue_target = true;
            self.nodes[block as usize].continue_target = target;
            self.successors.add_edge(target);
        }
        Ok(())
    }

    fn open(&mut self, kind: Kind, start: u32, header: u32, parent: u32) -> u32 {
        let parent = self.constructs[parent as usize];
        let mut construct = Construct { kind, start, header, depth: parent.depth + 1, ..parent };
        match kind {
            Kind::Loop | Kind::Continue => {
                construct.inner_loop = Some(header);
                construct.inner_switch = None;
                construct.is_continuing = kind == Kind::Continue;
            }
            Kind::Switch => construct.inner_switch = Some(header),
            Kind::Case => construct.depth = parent.depth,
            Kind::Function | Kind::Selection => {}
        }
        self.constructs.push(construct);
        self.constructs.len() as u32 - 1
    }

    /// Finds the constructs that hold `block`.
    fn assign(&mut self, body: &Body, flow: &Flow, dominators: &Dominators, block: u32) -> Checked {
        let header = dominators.immediate(block).unwrap_or(0);
        let (above, node) = (*self.node(header), *self.node(block));
        let outer = match block {
            0 => 0,
            _ if above.merge == block => above.outer,
            _ if above.continue_target == block => self.open(Kind::Continue, block, header, above.outer),
            _ if node.case_of == Some(header) => self.open(Kind::Case, block, header, above.inner),
            _ => above.inner,
        };
        let is_switch = body.terminator(block).op == Op::Switch;
        let inner = match node.merge {
            0 => outer,
            // A loop that is its own continue target is a continue construct as a whole.
            _ if node.continue_target == block && block != 0 => self.open(Kind::Continue, block, block, outer),
            _ if node.continue_target != 0 => self.open(Kind::Loop, block, block, outer),
            _ => self.open(if is_switch { Kind::Switch } else { Kind::Selection }, block, block, outer),
        };
        self.nodes[block as usize] = Node { outer, inner, ..node };
        let limit = body.module.options.limits.control_flow_depth;
        within_limit(self.constructs[inner as usize].depth as usize, limit, "the depth of control flow")?;

        let is_below = |part: u32| part == 0 || dominators.immediate(part) == Some(block);
        let label = body.label(block);
        ensure!(is_below(node.merge), "header {label:?} must dominate its merge block, {:?}", body.label(node.merge));
        ensure!(
            is_below(node.continue_target) || node.continue_target == block,
            "loop header {label:?} must dominate its continue target, {:?}",
            body.label(node.continue_target)
        );
        if is_switch {
            ensure!(node.merge != 0, "OpSwitch needs an OpSelectionMerge before it");
            for &case in flow.successors.of(block).iter().filter(|&&case| case != node.merge) {
                ensure!(is_below(case), "switch {label:?} must dominate its case {:?}", body.label(case));
                self.nodes[case as usize].case_of = Some(block);
            }
        }
        Ok(())
    }

    fn check_exits(&mut self, body: &Body, flow: &Flow, dominators: &Dominators, block: u32) -> Checked {
        let construct = self.constructs[self.node(block).inner as usize];
        let targets = flow.successors.of(block);
        ensure!(
            !targets.is_empty() || !construct.is_continuing,
            "{:?} cannot end a block of a continue construct, which must lead back to its loop's header",
            body.terminator(block).op
        );
        let mut inward = 0;
        for &target in targets {
            if dominators.is_back_edge(block, target) {
                self.check_back_edge(body, &construct, block, target)?;
            } else if self.node(target).outer == self.node(block).inner || self.node(target).case_of == Some(block) {
                inward += 1;
            } else {
                self.check_exit(body, &construct, targets, target)?;
            }
        }
        ensure!(
            inward < 2 || body.merge(block).is_some_and(|merge| merge.op == Op::SelectionMerge),
            "a branch with two ways that are no break or continue needs an OpSelectionMerge before it"
        );
        Ok(())
    }

    fn check_back_edge(&mut self, body: &Body, construct: &Construct, block: u32, header: u32) -> Checked {
        let label = body.label(header);
        ensure!(self.node(header).continue_target != 0, "this branches back to {label:?}, which is no loop header");
        ensure!(
            construct.kind == Kind::Continue && construct.header == header,
            "only the end of a loop's continue construct can branch back to its header, {label:?}"
        );
        ensure!(
            construct.start != header || block == header,
            "only a loop of one block can have its header, {label:?}, as its continue target"
        );
        let earlier = self.nodes[header as usize].back_edge.replace(block);
        ensure!(earlier.is_none(), "only one block can branch back to the loop header {label:?}");
        Ok(())
    }

    /// Checks a forward branch to `target`, one of a block's `targets`, that leaves `construct`.
    fn check_exit(&mut self, body: &Body, construct: &Construct, targets: &[u32], target: u32) -> Checked {
        let is_merge_of = |header: Option<u32>| header.is_some_and(|header| self.node(header).merge == target);
        let is_continue = construct.inner_loop.is_some_and(|header| self.node(header).continue_target == target);
        let is_allowed = match construct.kind {
            Kind::Function => false,
            Kind::Continue => is_merge_of(construct.inner_loop) && targets.contains(&construct.header),
            Kind::Case if self.node(target).case_of == Some(construct.header) => {
                return self.fall_through(body, construct.start, target);
            }
            _ if is_merge_of(Some(construct.header)) || is_merge_of(construct.inner_switch) => true,
            _ => !construct.is_continuing && (is_merge_of(construct.inner_loop) || is_continue),
        };
        ensure!(
            is_allowed,
            "the branch to {:?} leaves the construct that starts at {:?}, but is no merge, break or continue",
            body.label(target),
            body.label(construct.start)
        );
        Ok(())
    }

    fn fall_through(&mut self, body: &Body, case: u32, target: u32) -> Checked {
        match self.nodes[case as usize].falls_into.replace(target) {
            Some(earlier) => ensure!(earlier == target, "case {:?} falls into two others", body.label(case)),
            None => {
                let was_taken = std::mem::replace(&mut self.nodes[target as usize].is_fallen_into, true);
                ensure!(!was_taken, "two cases fall into case {:?}", body.label(target));
            }
        }
        Ok(())
    }

    fn check_header(&self, body: &Body, block: u32) -> Checked {
        let node = self.node(block);
        let is_closed = node.continue_target == 0 || node.back_edge.is_some();
        ensure!(is_closed, "no block branches back to the loop header {:?}", body.label(block));
        if body.terminator(block).op == Op::Switch { self.check_case_order(body, block) } else { Ok(()) }
    }

    /// A case that falls into another, directly or through the default, is listed right before it.
    fn check_case_order(&self, body: &Body, header: u32) -> Checked {
        let switch = body.terminator(header);
        let targets = body.labels_after(header).map(|label| body.target(switch, label)).collect::<Checked<Vec<_>>>()?;
        let Some((&default, cases)) = targets.split_first() else { return Ok(()) };
        let default_is_listed = cases.contains(&default);
        for (index, &case) in cases.iter().enumerate().filter(|&(_, &case)| case != self.node(header).merge) {
            let next = match self.node(case).falls_into {
                Some(next) if next == default && !default_is_listed => self.node(default).falls_into,
                next => next,
            };
            let listed = cases.get(index + 1).copied();
            ensure!(
                next.is_none() || listed == next || listed == Some(case),
                "case {:?} must be listed right before the case that it falls into",
                body.label(case)
            );
        }
        Ok(())
    }

    fn check_reconvergence(&self, body: &Body, flow: &Flow, block: u32) -> Checked {
        let (node, last) = (self.node(block), body.terminator(block));
        ensure!(
            last.op != Op::BranchConditional || last.id(1) != last.id(2),
            "under MaximallyReconvergesKHR, the two targets of a branch must differ"
        );
        let may_join = node.is_merge || node.is_continue_target || node.continue_target != 0 || node.case_of.is_some();
        ensure!(
            may_join || flow.predecessors.of(block).len() < 2,
            "under MaximallyReconvergesKHR, branches cannot join at {:?}, which no header names",
            body.label(block)
        );
        Ok(())
    }
}
