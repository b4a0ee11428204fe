//! Gives arrays that were declared as `[]` the size that their uses imply.

use glasswing_tree::{Contents, Size, Storage, Type, TypeKind, Types, Unit};

pub(crate) fn settle(unit: &mut Unit) {
    if unit.types.slots.is_empty() {
        return;
    }
    let mut seen = vec![false; unit.types.structs.len()];
    for variable in unit.variables.values() {
        let storage = variable.qualifiers.storage;
        if !storage.is_heap() {
            settle_type(&mut unit.types, variable.ty, storage == Storage::Buffer, &mut seen);
        }
    }
}

fn settle_type(types: &mut Types, ty: Type, is_buffer: bool, seen: &mut [bool]) {
    if !types.contents(ty).contains(Contents::OPEN_ARRAY) {
        return;
    }
    if let TypeKind::Array(_, Size::Open(slot)) = types.kind(ty) {
        let slot = &mut types.slots[slot];
        if !slot.indexed_dynamically {
            slot.size = Some(Size::Fixed(slot.used.max(1)));
        }
    }
    let Some(id) = types.struct_id(types.innermost(ty)) else { return };
    if std::mem::replace(&mut seen[id.index()], true) {
        return;
    }
    // The last member of a buffer stays a run-time array.
    let count = types.structs[id].members.len().saturating_sub(usize::from(is_buffer));
    for index in 0..count {
        settle_type(types, types.structs[id].members[index].ty, false, seen);
    }
}
