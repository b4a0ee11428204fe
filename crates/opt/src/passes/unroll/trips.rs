//! Counts a loop's trips by running its test on constants.

use glasswing_spirv::{Id, InstId, Op};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Carried;
use crate::ir::Ir;
use crate::passes::simplify::fold;

/// How many instructions deep the condition and the counters' steps are followed.
const MAX_DEPTH: usize = 8;

/// How often `branch` goes to `stay` before it first does not, if that is known and at most `limit`.
pub fn count(ir: &mut Ir, branch: InstId, stay: Id, phis: &[Carried], limit: usize) -> Option<usize> {
    let stays_on = u64::from(ir.arg(branch, 1) == stay);
    let mut known: FxHashMap<Id, Option<Id>> = FxHashMap::default();
    let mut values: Vec<(&Carried, Id)> = phis.iter().map(|phi| (phi, phi.first)).collect();
    values.retain(|&(_, value)| ir.is_constant(value));
    for trips in 0..=limit {
        known.clear();
        known.extend(values.iter().map(|&(phi, value)| (phi.result, Some(value))));
        let condition = evaluate(ir, ir.arg(branch, 0), &mut known, MAX_DEPTH)?;
        if ir.bits(condition)? != stays_on {
            return Some(trips);
        }
        values.retain_mut(|(phi, value)| {
            evaluate(ir, phi.next, &mut known, MAX_DEPTH).map(|next| *value = next).is_some()
        });
    }
    None
}

fn evaluate(ir: &mut Ir, value: Id, known: &mut FxHashMap<Id, Option<Id>>, depth: usize) -> Option<Id> {
    if ir.is_constant(value) {
        return Some(value);
    }
    if let Some(&result) = known.get(&value) {
        return result;
    }
    let inst = ir.def(value).filter(|&inst| depth > 0 && ir[inst].op != Op::Phi)?;
    let (code, operands) = ir.operation(inst);
    let ids: SmallVec<[Id; 4]> = operands.iter().map(|operand| operand.id()).collect();
    let arguments: Option<SmallVec<[Id; 4]>> = ids.into_iter().map(|id| evaluate(ir, id, known, depth - 1)).collect();
    let result = arguments.and_then(|arguments| fold(ir, code, ir[inst].ty, &arguments));
    known.insert(value, result);
    result
}
