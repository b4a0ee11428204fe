//! Which members and elements of each object the code names.

use glasswing_tree::{NodeId, NodeKind, Unit};
use rustc_hash::FxHashSet;

use crate::objects::{Gatherer, ObjectId};

/// One access, as far as it goes through structures and arrays.
pub struct Use {
    pub object: ObjectId,
    /// The index into an array of blocks is no step, as it picks a descriptor.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum Step {
    Field(u32),
    /// `None` for an index that is not constant.
    Index(Option<u32>),
}

/// The uses in all functions that linking kept.
pub(crate) fn find(unit: &Unit, gatherer: &mut Gatherer<'_>) -> Vec<Use> {
    let is_aggregate =
        |node: &NodeId| unit.types.is_array(unit[*node].ty) || unit.types.struct_id(unit[*node].ty).is_some();
    let mut uses = Vec::new();
    // The inner links of access chains, which were dealt with along with the outermost.
    let mut inner_links = FxHashSet::default();
    for &item in &unit.items {
        unit.walk(item, |node| {
            let is_inner = inner_links.remove(&node);
            let base = unit.accessed(node).filter(is_aggregate);
            inner_links.extend(base);
            if !is_inner && (base.is_some() || matches!(unit[node].kind, NodeKind::Symbol(_))) {
                uses.extend(access(unit, node, gatherer));
            }
        });
    }
    uses
}

/// `node` is a variable, or the end of a chain of members and array elements.
fn access(unit: &Unit, mut node: NodeId, gatherer: &mut Gatherer<'_>) -> Option<Use> {
    let mut steps = Vec::new();
    while let Some(base) = unit.accessed(node) {
        match unit[node].kind {
            // What lies behind a reference is no part of the object.
            NodeKind::Member { .. } if unit.types.referent(unit[base].ty).is_some() => steps.clear(),
            NodeKind::Member { index, .. } => steps.push(Step::Field(index)),
            NodeKind::Binary { right, .. } if !unit.types.is_block(unit[base].ty) => {
                steps.push(Step::Index(unit.constant_int(right).map(|index| index as u32)));
            }
            _ => {}
        }
        node = base;
    }
    steps.reverse();
    Some(Use { object: gatherer.object(unit.root_variable(node)?)?, steps })
}
