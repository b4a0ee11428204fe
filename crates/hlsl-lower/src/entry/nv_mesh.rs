//! Mesh and amplification shaders under `SPV_NV_mesh_shader`, which DXC uses where `SPV_EXT_mesh_shader` cannot be.
//!
//! Counts are outputs there, the indices are one flat array, and each member of a payload is a variable.

use glasswing_base::Span;
use glasswing_tree::{
    BuiltIn, Flags, Layout, NodeId, NodeKind, Op, Qualifiers, Size, Storage, Type, Variable, VariableId,
};

use crate::Lowerer;
use crate::expression::Nodes;
use crate::types::Memory;

impl Lowerer<'_> {
    pub fn has_nv_meshes(&self) -> bool {
        self.rules.has_dxc_ports && !(self.at_least(4) && self.allows_extension("SPV_EXT_mesh_shader"))
    }

    pub(super) fn built_in_output(&mut self, built_in: BuiltIn, ty: Type) -> VariableId {
        let variable = self.entry.outputs.get(&built_in).copied().unwrap_or_else(|| {
            let qualifiers = Qualifiers { built_in: Some(built_in), ..Qualifiers::new(Storage::Out) };
            self.add_global(Variable::new(glasswing_base::Name::EMPTY, ty, qualifiers, Span::NONE))
        });
        self.entry.outputs.insert(built_in, variable);
        variable
    }

    pub fn set_nv_count(&mut self, built_in: BuiltIn, count: NodeId) -> NodeId {
        let (variable, span) = (self.built_in_output(built_in, Type::UINT), self.span(count));
        let place = self.unit.add_symbol(variable, span);
        self.store(place, count, span)
    }

    /// Copies between a repeatable payload and the variables of its members.
    pub fn copy_nv_payload(&mut self, payload: NodeId, storage: Storage, steps: &mut Nodes) {
        let (ty, span) = (self.ty(payload), self.span(payload));
        let offsets = self.member_offsets(ty, Memory::Storage).unwrap_or_default();
        for (index, offset) in (0..).zip(offsets) {
            let field = self.fields(ty)[index as usize];
            let name = self.intern(&format!(
                "{}.var.{}",
                if storage == Storage::In { "in" } else { "out" },
                self.text(field.name)
            ));
            let qualifiers = self.unit.with_layout(
                Qualifiers::new(storage).with(Flags::PER_TASK),
                &Layout { offset: Some(offset), ..Layout::NONE },
            );
            let variable = self.add_global(Variable::new(name, field.ty, qualifiers, field.span));
            let (outer, member) = (self.unit.add_symbol(variable, span), self.part_again(payload, index));
            steps.push(if storage == Storage::In {
                self.store(member, outer, span)
            } else {
                self.store(outer, member, span)
            });
        }
    }

    pub(super) fn adopt_nv_payload(&mut self, variable: VariableId, span: Span) {
        self.make_global(variable, Qualifiers::new(Storage::Global));
        let (payload, mut steps) = (self.unit.add_symbol(variable, span), Nodes::new());
        self.copy_nv_payload(payload, Storage::In, &mut steps);
        let item = self.statements(&steps, span);
        self.unit.items.push(item);
    }

    pub(super) fn adopt_nv_indices(&mut self, variable: VariableId) {
        let count = self.unit.types.component_count(self.unit.variables[variable].ty);
        let ty = self.unit.types.array(Type::UINT, Size::Fixed(count));
        self.built_in_output(BuiltIn::PrimitiveIndicesNv, ty);
        self.entry.stages.mesh_outputs.insert(variable, Default::default());
        self.entry.stages.nv_indices = Some(variable);
    }

    /// Writes one index. `place` is a component of a primitive, or a point.
    pub(super) fn write_nv_index(&mut self, place: NodeId, value: NodeId) -> NodeId {
        let (position, span) = (self.flat_position(place), self.span(place));
        let (array, value) = (self.built_in_output(BuiltIn::PrimitiveIndicesNv, Type::UINT), self.again(value));
        let array = self.unit.add_symbol(array, span);
        let element = self.element(array, position, span);
        self.store(element, value, span)
    }

    /// How many scalars of its variable or its member precede `place`.
    pub(super) fn flat_position(&mut self, place: NodeId) -> NodeId {
        let span = self.span(place);
        let (whole, index) = match self.unit[place].kind {
            NodeKind::Binary { left, right, .. } => match (self.unit[left].kind, self.unit.constant_int(right)) {
                (NodeKind::Swizzle { base, components }, Some(at)) => {
                    (base, self.int(components.indices[at as usize].into(), span))
                }
                _ => (left, self.again(right)),
            },
            NodeKind::Swizzle { base, components } => (base, self.int(components.indices[0].into(), span)),
            _ => return self.number(0.0, Type::UINT, span),
        };
        let (before, index) = (self.flat_position(whole), self.coerce(index, Type::UINT));
        let own = self.with_number(Op::Multiply, index, self.ty(place).rows().into());
        self.binary(Op::Add, before, own, span)
    }
}
