//! Gives arrays that were declared as `[]` the size that their uses imply.

use glasswing_tree::{BuiltIn, Contents, Size, Slot, Storage, Type, TypeKind, Types, Unit};

use crate::object::Declaration;
use crate::{Problems, code, object};

pub(crate) fn settle(unit: &mut Unit) {
    if unit.types.slots.is_empty() {
        return;
    }
    let mut seen = vec![false; unit.types.structs.len()];
    for variable in unit.variables.values() {
        let storage = variable.qualifiers.storage;
        // The sample mask has one element, however it is indexed.
        if let (Some(BuiltIn::SampleMask), TypeKind::Array(_, Size::Open(slot))) =
            (variable.qualifiers.built_in, unit.types.kind(variable.ty))
        {
            unit.types.slots[slot].indexed_dynamically = false;
        }
        if !storage.is_heap() {
            settle_type(&mut unit.types, variable.ty, storage, &mut seen);
        }
    }
}

fn settle_type(types: &mut Types, ty: Type, storage: Storage, seen: &mut [bool]) {
    if !types.contents(ty).contains(Contents::OPEN_ARRAY) {
        return;
    }
    // An inner size is open only in a mesh shader's arrays with an element for each view.
    let mut array = ty;
    while let TypeKind::Array(element, size) = types.kind(array) {
        if let Size::Open(slot) = size
            && !types.slots[slot].indexed_dynamically
        {
            types.slots[slot].size = Some(Size::Fixed(types.slots[slot].used.max(1)));
        }
        array = element;
    }
    let Some(id) = types.struct_id(types.innermost(ty)) else { return };
    if std::mem::replace(&mut seen[id.index()], true) {
        return;
    }
    // The last member of a buffer stays a run-time array.
    let count = types.structs[id].members.len().saturating_sub(usize::from(storage == Storage::Buffer));
    for index in 0..count {
        settle_type(types, types.structs[id].members[index].ty, Storage::Temporary, seen);
    }
}

/// Lets two declarations of one array, or of one block with arrays, learn from each other how large they are.
/// Gives the size that an index goes beyond, if one does.
pub(crate) fn share_sizes(a: (&mut Types, Type), b: (&mut Types, Type)) -> Option<u32> {
    let ((a_types, a), (b_types, b)) = (a, b);
    let mut exceeded = share_size((a_types, a), (b_types, b));
    let block = |types: &Types, ty| types.struct_id(types.innermost(ty)).filter(|&id| types.structs[id].is_block);
    if let (Some(a), Some(b)) = (block(a_types, a), block(b_types, b)) {
        for index in 0..a_types.structs[a].members.len().min(b_types.structs[b].members.len()) {
            let (a, b) = (a_types.structs[a].members[index].ty, b_types.structs[b].members[index].ty);
            exceeded = exceeded.or(share_size((a_types, a), (b_types, b)));
        }
    }
    exceeded
}

fn share_size((a_types, a): (&mut Types, Type), (b_types, b): (&mut Types, Type)) -> Option<u32> {
    let ((_, a_size), (_, b_size)) = (a_types.as_array(a)?, b_types.as_array(b)?);
    match (a_size, b_size) {
        (Size::Open(a), Size::Open(b)) => {
            let (a, b) = (&mut a_types.slots[a], &mut b_types.slots[b]);
            a.used = a.used.max(b.used);
            a.indexed_dynamically |= b.indexed_dynamically;
            *b = *a;
            None
        }
        (Size::Open(slot), size) => adopt(&mut a_types.slots[slot], size.value()?),
        (size, Size::Open(slot)) => adopt(&mut b_types.slots[slot], size.value()?),
        _ => None,
    }
}

fn adopt(slot: &mut Slot, size: u32) -> Option<u32> {
    slot.size = Some(Size::Fixed(size));
    (slot.used > size).then_some(size)
}

pub(crate) fn report_excess(first: Declaration<'_>, second: Declaration<'_>, size: u32, problems: &mut Problems) {
    let name = object::shared_name(second.unit, second.variable);
    let message =
        format!("one declaration of `{name}` gives an array {size} elements, but the other's is indexed beyond them");
    let problem = problems.error(second.unit, code::MISMATCH, second.variable.span, message);
    problem.other(first.unit, first.variable.span, "the other declaration");
}
