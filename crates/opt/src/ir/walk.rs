//! A depth-first walk that needs no recursion.

use smallvec::SmallVec;

enum Step {
    Enter(usize),
    Leave(usize),
}

/// The nodes below `count` that `roots` lead to, each after those that it leads to. `successors` appends a node's to a
/// list, of which the last is visited first.
pub fn postorder(
    count: usize,
    roots: impl Iterator<Item = usize>,
    mut successors: impl FnMut(usize, &mut SmallVec<[usize; 4]>),
) -> Vec<usize> {
    let mut seen = vec![false; count];
    let (mut order, mut next) = (Vec::with_capacity(count), SmallVec::new());
    let mut pending = Vec::with_capacity(count);
    pending.extend(roots.map(Step::Enter));
    while let Some(step) = pending.pop() {
        match step {
            Step::Leave(node) => order.push(node),
            Step::Enter(node) if std::mem::replace(&mut seen[node], true) => {}
            Step::Enter(node) => {
                pending.push(Step::Leave(node));
                successors(node, &mut next);
                pending.extend(next.drain(..).filter(|&to| !seen[to]).map(Step::Enter));
            }
        }
    }
    order
}
