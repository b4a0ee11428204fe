//! The blocks of each function in the order of its structured control flow, and how deep each is.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::assembly::Line;
use crate::{Id, Op};

/// Deeper blocks are indented no further, as each line would repeat the spaces.
const MAX_DEPTH: usize = 100;

struct Block {
    lines: Range<usize>,
    depth: Option<usize>,
}

/// Sets each line's depth, and gives the order of the lines.
pub(super) fn arrange(lines: &mut [Line], reorders: bool) -> Vec<usize> {
    let mut order = Vec::with_capacity(lines.len());
    while order.len() < lines.len() {
        let first = order.len();
        if lines[first].op != Op::Label {
            order.push(first);
            continue;
        }
        let end = (first..lines.len()).find(|&index| lines[index].op == Op::FunctionEnd).unwrap_or(lines.len());
        let starts: Vec<usize> = (first..end).filter(|&index| lines[index].op == Op::Label).chain([end]).collect();
        let mut blocks: Vec<Block> =
            starts.windows(2).map(|pair| Block { lines: pair[0]..pair[1], depth: None }).collect();
        let mut sorted = search(lines, &mut blocks);
        sorted.extend((0..blocks.len()).filter(|&block| blocks[block].depth.is_none()));
        for block in &blocks {
            for index in block.lines.clone() {
                lines[index].depth = block.depth.unwrap_or(0).min(MAX_DEPTH) + usize::from(index != block.lines.start);
            }
        }
        if !reorders {
            sorted.sort_unstable();
        }
        order.extend(sorted.into_iter().flat_map(|block| blocks[block].lines.clone()));
    }
    order
}

/// The reachable blocks in reverse postorder. A merge block is searched first, so that it comes out last.
fn search(lines: &[Line], blocks: &mut [Block]) -> Vec<usize> {
    let by_label: FxHashMap<Id, usize> =
        blocks.iter().enumerate().map(|(index, it)| (lines[it.lines.start].result, index)).collect();
    let (mut finished, mut is_visited) = (Vec::new(), vec![false; blocks.len()]);
    let mut pending = vec![(0, false)];
    blocks[0].depth = Some(0);
    while let Some((block, is_done)) = pending.pop() {
        if is_done {
            finished.push(block);
        } else if !std::mem::replace(&mut is_visited[block], true) {
            pending.push((block, true));
            let depth = blocks[block].depth.unwrap_or(0);
            let start = pending.len();
            for (label, deeper) in successors(&lines[blocks[block].lines.clone()]) {
                if let Some(&next) = by_label.get(&label) {
                    blocks[next].depth.get_or_insert(depth + deeper);
                    pending.push((next, false));
                }
            }
            pending[start..].reverse();
        }
    }
    finished.reverse();
    finished
}

/// The labels that a block names, in the order to search them, each with how much deeper it is.
fn successors(block: &[Line]) -> Vec<(Id, usize)> {
    let [.., before, last] = block else { return Vec::new() };
    let is_header = matches!(before.op, Op::LoopMerge | Op::SelectionMerge);
    let named = before.labels.iter().filter(|_| is_header).copied().zip(0..);
    let deeper = if last.op == Op::Branch && !is_header { 0 } else { 2 };
    named.chain(last.labels.iter().rev().map(|&label| (label, deeper))).collect()
}
