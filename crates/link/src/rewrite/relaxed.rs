//! The relaxed Vulkan rules: loose uniforms and atomic counters are gathered into blocks.

use glasswing_base::{Diagnostics, Name};
use glasswing_tree::{
    Contents, Flags, Layout, LayoutFlags, MatrixOrder, Member, Node, NodeId, NodeKind, Op, Packing, Precision,
    Qualifiers, Storage, Type, TypeKind, Types, Unit, Value, Variable, VariableId,
};
use rustc_hash::FxHashMap;

use crate::{Backing, DefaultBlocks, code, object};

/// What each function on counters becomes, with the operand that it gains.
const COUNTER_FUNCTIONS: [(Op, Op, Option<u32>); 12] = [
    (Op::AtomicCounterIncrement, Op::AtomicAdd, Some(1)),
    (Op::AtomicCounterDecrement, Op::AtomicAdd, Some(u32::MAX)),
    (Op::AtomicCounterAdd, Op::AtomicAdd, None),
    (Op::AtomicCounterSubtract, Op::AtomicSubtract, None),
    (Op::AtomicCounterMin, Op::AtomicMin, None),
    (Op::AtomicCounterMax, Op::AtomicMax, None),
    (Op::AtomicCounterAnd, Op::AtomicAnd, None),
    (Op::AtomicCounterOr, Op::AtomicOr, None),
    (Op::AtomicCounterXor, Op::AtomicXor, None),
    (Op::AtomicCounterExchange, Op::AtomicExchange, None),
    (Op::AtomicCounterCompSwap, Op::AtomicCompSwap, None),
    (Op::MemoryBarrierAtomicCounter, Op::MemoryBarrierBuffer, None),
];

/// The variables that become the members of one block.
struct Group {
    /// `None` for the block of loose uniforms.
    counter_binding: Option<u32>,
    loose: Vec<VariableId>,
}

pub(super) fn relax(unit: &mut Unit, blocks: &DefaultBlocks, auto_bindings: bool, diagnostics: &mut Diagnostics) {
    super::split_opaque::split(unit, diagnostics);
    let groups = groups(unit, diagnostics);
    if let Some(Group { loose, .. }) = groups
        .iter()
        .find(|group| group.counter_binding.is_none() && !auto_bindings && blocks.uniform_binding.is_none())
    {
        let error = diagnostics.error(
            code::CANNOT_RELAX,
            unit.variables[loose[0]].span,
            "the block of loose uniforms needs a binding",
        );
        error.note("let bindings be mapped automatically, or give this block one");
    }
    let mut places = FxHashMap::default();
    let made: Vec<VariableId> = groups.iter().map(|group| add_block(unit, group, blocks, auto_bindings)).collect();
    for (Group { loose, .. }, &block) in groups.iter().zip(&made) {
        places.extend(loose.iter().zip(0..).map(|(&id, index)| (id, (block, index))));
    }
    number_blocks(unit, groups.iter().map(|group| group.loose[0]).zip(made));
    unit.globals = unit
        .globals
        .iter()
        .filter_map(|id| places.get(id).map_or(Some(*id), |&(block, index)| (index == 0).then_some(block)))
        .collect();
    for id in unit.nodes.handles() {
        unit.nodes[id].ty = without_counters(&mut unit.types, unit.nodes[id].ty);
        match unit[id].kind {
            NodeKind::Symbol(variable) => {
                if let Some(&(block, index)) = places.get(&variable) {
                    use_member(unit, id, block, index);
                }
            }
            NodeKind::Unary { op, operand } => rewrite_call(unit, id, op, &[operand]),
            NodeKind::Operation { op, .. } => {
                let arguments = unit.children(id);
                rewrite_call(unit, id, op, &arguments);
            }
            _ => {}
        }
    }
    for (name, backing) in &blocks.backings {
        set_backing(unit, name, *backing);
    }
}

fn groups(unit: &Unit, diagnostics: &mut Diagnostics) -> Vec<Group> {
    let is_counter = |variable: &Variable| unit.types.contents(variable.ty).contains(Contents::ATOMIC_UINT);
    for variable in unit.variables.values().filter(|it| is_counter(it)) {
        if variable.qualifiers.storage != Storage::Uniform
            || unit.types.contents(variable.ty).contains(Contents::STRUCT)
        {
            let message = "under the relaxed Vulkan rules, an `atomic_uint` cannot be a parameter or a member";
            diagnostics.error(code::CANNOT_RELAX, variable.span, message);
        }
    }
    let mut groups: Vec<Group> = Vec::new();
    for (id, variable) in object::globals(unit).filter(|(_, it)| it.qualifiers.storage == Storage::Uniform) {
        let layout = unit.layout(variable.qualifiers);
        let counter_binding = is_counter(variable).then(|| layout.binding.unwrap_or(0));
        if counter_binding.is_none()
            && (unit.types.is_block(variable.ty) || unit.types.contents(variable.ty).intersects(Contents::OPAQUE))
        {
            continue;
        }
        for what in [variable.value.map(|_| "initializer"), layout.location.map(|_| "location")].into_iter().flatten() {
            let message =
                format!("the {what} of `{}` is ignored, as it becomes a member of a block", &unit.names[variable.name]);
            diagnostics.warning(code::IGNORED_IN_BLOCK, variable.span, message);
        }
        match groups.iter_mut().find(|group| group.counter_binding == counter_binding) {
            Some(group) => group.loose.push(id),
            None => groups.push(Group { counter_binding, loose: vec![id] }),
        }
    }
    groups
}

fn without_counters(types: &mut Types, ty: Type) -> Type {
    match types.as_array(ty) {
        _ if types.contents(ty) & (Contents::ATOMIC_UINT | Contents::STRUCT) != Contents::ATOMIC_UINT => ty,
        Some((element, size)) => {
            let element = without_counters(types, element);
            types.array(element, size)
        }
        None => Type::UINT,
    }
}

fn add_block(unit: &mut Unit, group: &Group, blocks: &DefaultBlocks, auto_bindings: bool) -> VariableId {
    let (name, storage, packing, set, binding) = match group.counter_binding {
        None => {
            let name = blocks.uniform_name.as_deref().unwrap_or("gl_DefaultUniformBlock");
            (name.to_owned(), Storage::Uniform, Packing::Std140, blocks.uniform_set, blocks.uniform_binding)
        }
        Some(binding) => {
            let name = format!("{}_{binding}", blocks.counter_name.as_deref().unwrap_or("gl_AtomicCounterBlock"));
            (name, Storage::Buffer, Packing::Std430, blocks.counter_set, (!auto_bindings).then_some(binding))
        }
    };
    let member = |&id: &VariableId| {
        let Variable { name, ty, qualifiers, span, .. } = unit.variables[id];
        let qualifiers = match group.counter_binding {
            None => Qualifiers::new(storage).with_precision(qualifiers.precision),
            Some(_) => Qualifiers::new(storage).with_precision(Precision::High).with(Flags::COHERENT | Flags::VOLATILE),
        };
        Member { name, ty: without_counters(&mut unit.types, ty), qualifiers, span }
    };
    let members: Vec<Member> = group.loose.iter().map(member).collect();
    let span = members[0].span;
    let id = unit.types.add_block(unit.names.intern(&name), members, span);
    let layout =
        Layout { packing: Some(packing), matrix: Some(MatrixOrder::ColumnMajor), set, binding, ..Layout::NONE };
    let qualifiers = unit.with_layout(Qualifiers::new(storage).with(Flags::DEFAULT_BLOCK), &layout);
    let block = Variable::new(Name::EMPTY, unit.types.intern(TypeKind::Struct(id)), qualifiers, span);
    unit.variables.push(Variable { is_anonymous: true, ..block })
}

/// Nameless blocks are numbered in the order of their declarations. A new one counts from its first member.
fn number_blocks(unit: &mut Unit, made: impl Iterator<Item = (VariableId, VariableId)>) {
    let old = unit.variables.iter().filter(|(_, variable)| variable.is_anonymous && variable.name != Name::EMPTY);
    let mut blocks: Vec<_> = old.map(|(id, _)| (id, id)).chain(made).collect();
    blocks.sort_unstable();
    for (number, (_, id)) in blocks.into_iter().enumerate() {
        unit.variables[id].name = unit.names.intern(&format!("anon@{number}"));
    }
}

fn use_member(unit: &mut Unit, node: NodeId, block: VariableId, index: u32) {
    let base = unit.add_symbol(block, unit[node].span);
    if let Some(member) = unit.types.as_struct(unit[base].ty).map(|definition| definition.members[index as usize]) {
        let qualifiers =
            member.qualifiers.with_precision(unit[node].qualifiers.precision.max(member.qualifiers.precision));
        unit[node] = Node { kind: NodeKind::Member { base, index }, qualifiers, ..unit[node] };
    }
}

fn rewrite_call(unit: &mut Unit, node: NodeId, old: Op, arguments: &[NodeId]) {
    if let (Op::AtomicCounter, &[counter]) = (old, arguments) {
        unit[node] = unit[counter];
    }
    let Some(&(_, op, operand)) = COUNTER_FUNCTIONS.iter().find(|&&(function, ..)| function == old) else { return };
    let span = unit[node].span;
    let constant = |unit: &mut Unit, value: u32| unit.add_constant(&[Value::Uint(value.into())], Type::UINT, span);
    let arguments: Vec<NodeId> = arguments.iter().copied().chain(operand.map(|value| constant(unit, value))).collect();
    unit[node].kind = NodeKind::Operation { op, arguments: unit.add_list(&arguments) };
    // A decrement gives the new value, where `atomicAdd` gives the old one.
    if old == Op::AtomicCounterDecrement {
        let (before, one) = (unit.nodes.push(unit[node]), constant(unit, 1));
        unit[node] = unit.binary(Op::Subtract, before, one, span).map_or(unit[node], |after| unit[after]);
    }
}

fn set_backing(unit: &mut Unit, name: &str, backing: Backing) {
    let is_named = |it: &Variable| {
        it.qualifiers.storage.is_uniform_or_buffer()
            && unit.types.is_block(it.ty)
            && object::shared_name(unit, it) == name
    };
    let Some((id, &Variable { ty, qualifiers, .. })) = object::globals(unit).find(|(_, it)| is_named(it)) else {
        return;
    };
    let storage = if backing == Backing::Buffer { Storage::Buffer } else { Storage::Uniform };
    let packing = match (backing, unit.layout(qualifiers).packing) {
        (Backing::Uniform, Some(Packing::Std430)) => Some(Packing::Std140),
        (Backing::PushConstant, _) => Some(Packing::Std430),
        (_, packing) => packing,
    };
    unit.variables[id].qualifiers = unit.edit_layout(Qualifiers { storage, ..qualifiers }, |layout| {
        layout.packing = packing;
        layout.flags.set(LayoutFlags::PUSH_CONSTANT, backing == Backing::PushConstant);
        if backing == Backing::PushConstant {
            (layout.set, layout.binding) = (None, None);
        }
    });
    let Some(block) = unit.types.struct_id(unit.types.innermost(ty)) else { return };
    for index in 0..unit.types.structs[block].members.len() {
        let qualifiers = Qualifiers { storage, ..unit.types.structs[block].members[index].qualifiers };
        unit.types.structs[block].members[index].qualifiers = unit.edit_layout(qualifiers, |layout| {
            layout.packing = layout.packing.and(packing);
            layout.offset = layout.offset.filter(|_| layout.has(LayoutFlags::EXPLICIT_OFFSET));
        });
    }
    for node in unit.nodes.handles() {
        if matches!(unit[node].kind, NodeKind::Symbol(variable) if variable == id) {
            unit[node].qualifiers = unit.variables[id].qualifiers;
        }
    }
}
