//! Variables and named constants. Each is declared where it is first used.

use std::collections::BTreeSet;

use glasswing_spirv::{Decoration, Id, Op, StorageClass, operands};
use glasswing_tree::{
    BuiltIn, Flags, ModeFlags, NodeId, NodeKind, Precision, Qualifiers, Scalar, Storage, Type, Value, Variable,
    VariableId,
};

use crate::access::Access;
use crate::decorations::Target;
use crate::memory::Memory;
use crate::{Emitter, code, limits};

/// The type that SPIR-V gives a built-in variable, where it is not GLSL's.
fn forced_type(built_in: Option<BuiltIn>) -> Option<Type> {
    use BuiltIn::*;
    match built_in? {
        SubGroupEqMask | SubGroupGeMask | SubGroupGtMask | SubGroupLeMask | SubGroupLtMask => {
            Some(Type::vector(Scalar::Uint, 4))
        }
        ObjectToWorld3x4 | WorldToObject3x4 => Some(Type::matrix(Scalar::Float, 4, 3)),
        _ => None,
    }
}

/// The value of a constant that takes instructions, and the block that last computed it.
pub(crate) struct ComputedConstant {
    block: Id,
    value: Id,
}

impl Emitter<'_> {
    /// The pointer to a variable, or the value of a constant or of a `const` parameter.
    #[inline]
    pub(crate) fn variable(&mut self, id: VariableId) -> Id {
        match self.variables[id.index()] {
            Id::NONE => self.first_use(id, &self.unit.variables[id]),
            known => known,
        }
    }

    #[inline(never)]
    fn first_use(&mut self, id: VariableId, variable: &Variable) -> Id {
        if let Some(known) = self.computed_constant_here(id) {
            return known;
        }
        if let Some(expression) = variable.expression {
            self.declare_operands(expression);
            if self.is_too_large {
                return Id::NONE;
            }
        }
        // What a decoration names must be defined before its target.
        let decorations = self.unit.layout(variable.qualifiers).spirv_decorations;
        for decoration in decorations.map_or(&[][..], |id| &self.unit.spirv_decorations[id]) {
            if decoration.number == Decoration::CounterBuffer.0 {
                self.enumerant_operands(decoration);
            }
        }
        let outer = self.span;
        self.span = if variable.span.is_none() { outer } else { variable.span };
        let result = self.declare(variable);
        self.span = outer;
        if variable.expression.is_some() && !self.is_constant(result) {
            self.computed_constants
                .insert(id, ComputedConstant { block: self.body.label().unwrap_or_default(), value: result });
            return result;
        }
        self.variables[id.index()] = result;
        if self.has_debug_info() {
            self.describe_variable(variable, result);
        }
        result
    }

    /// A constant that took instructions to compute serves only where those are sure to have run.
    fn computed_constant_here(&self, id: VariableId) -> Option<Id> {
        let known = self.computed_constants.get(&id)?;
        (self.body.is_after(known.block) && !self.is_sizing).then_some(known.value)
    }

    /// Declares the constants that `expression` is computed from, the earliest first. Each may be computed from the
    /// one before, in a chain too long to follow by recursion.
    fn declare_operands(&mut self, expression: NodeId) {
        let (unit, mut pending, mut found) = (self.unit, vec![expression], BTreeSet::new());
        while let Some(expression) = pending.pop().filter(|_| !self.is_too_large) {
            unit.walk(expression, |node| {
                if let NodeKind::Symbol(id) = unit[node].kind
                    && self.variables[id.index()].is_none()
                    && self.computed_constant_here(id).is_none()
                    && let Some(expression) = unit.variables[id].expression
                    && found.insert(id)
                {
                    pending.push(expression);
                }
            });
        }
        for id in found {
            if self.within(limits::IDS, self.module.bound() as usize) {
                self.variable(id);
            }
        }
    }

    /// Whether a use with these qualifiers is a bare `OpLoad` of a variable that is already declared.
    #[inline]
    pub(crate) fn is_plain_variable(&self, variable: VariableId, qualifiers: Qualifiers) -> bool {
        matches!(qualifiers.storage, Storage::Temporary | Storage::Global | Storage::In | Storage::ParameterIn)
            && !qualifiers.has(Flags::MEMORY.union(Flags::NON_UNIFORM).union(Flags::SPIRV_BY_REFERENCE))
            && qualifiers.built_in.is_none()
            && self.variables[variable.index()].is_some()
    }

    #[inline]
    pub(crate) fn symbol(&mut self, node: NodeId, variable: VariableId) -> Access {
        let qualifiers = self.unit[node].qualifiers;
        let mut id = self.variables[variable.index()];
        if id.is_none() {
            // The first use lends a variable the precision that reached it, and a texture its being a shadow one.
            let (declared, ty) = (self.unit.variables[variable], self.unit[node].ty);
            id = self
                .first_use(variable, &if ty.as_sampler().is_some() { Variable { ty, ..declared } } else { declared });
            self.with_precision(id, qualifiers.precision);
        }
        if qualifiers.built_in.is_some() && forced_type(qualifiers.built_in).is_some() {
            return Access::of_value(self.load_forced(id, self.unit[node].ty));
        }

        if qualifiers.built_in == Some(BuiltIn::RayTmax) && self.has_debug_info() {
            self.describe_alias(node, &self.unit.variables[variable], id);
        }
        let is_pointer = match self.module.op_of(id) {
            Op::Variable => true,
            Op::UntypedVariableKHR => return self.heap_access(variable, id),
            Op::FunctionParameter => !self.is_passed_by_value(&self.unit.variables[variable]),
            _ => false,
        };
        let mut access = if is_pointer { Access::of_pointer(id) } else { Access::of_value(id) };
        // Such a parameter may point to any part of a buffer.
        if qualifiers.has(Flags::SPIRV_BY_REFERENCE) && is_pointer && self.is_physical(self.type_of(id)) {
            access.memory.alignment = self.largest_scalar_bytes(self.pointee_type(id));
        }
        // From SPIR-V 1.6 on, a `discard` may change it at any time.
        if qualifiers.built_in == Some(BuiltIn::HelperInvocation) && self.at_least(6) {
            access.memory.flags |= Flags::VOLATILE;
        }
        access
    }

    fn load_forced(&mut self, pointer: Id, ty: Type) -> Id {
        let (value, wanted) = (self.load_pointer(pointer, Memory::default()), self.type_id(ty));
        if ty.is_matrix() {
            return self.op(Op::Transpose, wanted, &operands![value]);
        }
        let halves = [self.extract(value, 0), self.extract(value, 1)];
        let pair = self.vector_type(Scalar::Uint, 2);
        let pair = self.construct(pair, &halves);
        self.op(Op::Bitcast, wanted, &operands![pair])
    }

    /// A variable that the source does not name.
    pub(crate) fn temporary(&mut self, ty: Id, name: &str, precision: Precision) -> Id {
        let id = self.local_variable(ty, name, None);
        if self.unit.modes.has(ModeFlags::PHYSICAL_STORAGE_BUFFER) && self.holds_pointer(ty) {
            self.module.decorate(id, Decoration::AliasedPointer, &[]);
        }
        self.with_precision(id, precision)
    }

    fn declare(&mut self, variable: &Variable) -> Id {
        let qualifiers = variable.qualifiers;
        if qualifiers.is_constant() {
            return self.declare_constant(variable);
        }
        if self.is_in_heap(variable) {
            return self.heap_variable(variable);
        }
        if let Some(twin) = self.twin_built_in(variable) {
            return twin;
        }
        let class = self.storage_class(variable.ty, qualifiers);
        self.check_variable(variable, class);
        let ty = self.qualified_type(forced_type(qualifiers.built_in).unwrap_or(variable.ty), qualifiers);
        self.require_storage(class, variable.ty, qualifiers.storage);
        let initializer = match variable.value {
            Some(values) if qualifiers.storage == Storage::Uniform => Some(self.constant(values, variable.ty)),
            _ => qualifiers.has(Flags::NULL_INITIALIZED).then(|| self.null(ty)),
        };
        let name = if variable.is_anonymous { "" } else { &self.unit.names[variable.name] };
        let result = if class == StorageClass::Function {
            self.local_variable(ty, name, initializer)
        } else {
            let result = self.global_variable(class, ty, initializer);
            self.name(result, name);
            // An empty structure passes nothing between stages.
            let is_empty = |ty| self.unit.types.as_struct(ty).is_some_and(|it| it.members.is_empty());
            let is_listed = match class {
                StorageClass::Input | StorageClass::Output => !is_empty(self.unit.types.innermost(variable.ty)),
                _ => self.at_least(4),
            };
            if is_listed {
                self.interface.push(result);
            }
            result
        };
        self.decorate_variable(result, variable);
        result
    }

    fn global_variable(&mut self, class: StorageClass, ty: Id, initializer: Option<Id>) -> Id {
        let pointer = self.pointer_type(class, ty);
        self.global_count += 1;
        self.within(limits::GLOBALS, self.global_count);
        let operands = operands![class, initializer.unwrap_or_default()];
        self.module.add_global(Op::Variable, pointer, &operands[..1 + usize::from(initializer.is_some())])
    }

    /// Vulkan allows each built-in once, but extensions give some a second name.
    fn twin_built_in(&mut self, variable: &Variable) -> Option<Id> {
        let key = |&Variable { ty, qualifiers: Qualifiers { built_in, storage, .. }, .. }: &Variable| {
            Some((built_in?.spirv()?, storage, forced_type(built_in).unwrap_or(ty)))
        };
        let own = key(variable)?;
        let same = |other: &Variable| key(other) == Some(own);
        self.unit
            .variables
            .values()
            .zip(&self.variables)
            .find(|(other, id)| id.is_some() && same(other))
            .map(|it| *it.1)
    }

    fn declare_constant(&mut self, variable: &Variable) -> Id {
        let qualifiers = variable.qualifiers;
        let is_work_group_size = qualifiers.built_in == Some(BuiltIn::WorkGroupSize);
        let id = match (variable.expression, variable.value) {
            _ if is_work_group_size => {
                let (sizes, ty) = (self.work_group_sizes(), self.type_id(variable.ty));
                self.constant_composite(ty, &sizes)
            }
            (Some(expression), _) => self.specialized_value(expression),
            (None, Some(values)) => match (self.unit.values(values), variable.ty.component()) {
                (&[value], Some(scalar)) if qualifiers.is_specialization() => {
                    self.specialization_constant(value, scalar)
                }
                _ => self.constant(values, variable.ty),
            },
            (None, None) => self.unsupported(variable.span, "a constant without a value"),
        };
        if qualifiers.is_specialization()
            && !is_work_group_size
            && (self.is_constant(id) || self.body.label().is_some())
        {
            self.name(id, &self.unit.names[variable.name]);
        }
        self.with_precision(id, qualifiers.precision);
        match self.unit.layout(qualifiers).constant_id {
            Some(_) if variable.expression.is_some() => {
                let message =
                    "this constant follows from other specialization constants, so its `constant_id` is ignored";
                self.diagnostics.warning(code::CONSTANT_ID_IGNORED, variable.span, message);
            }
            number => self.decorate_with(Target::Whole(id), Decoration::SpecId, number),
        }
        // From SPIR-V 1.6 on, `LocalSizeId` takes the built-in's place.
        if is_work_group_size && !self.at_least(6) {
            self.decorate_built_in(Target::Whole(id), BuiltIn::WorkGroupSize);
        }
        id
    }

    /// The three sizes of a work group, as constants or specialization constants.
    pub(crate) fn work_group_sizes(&mut self) -> [Id; 3] {
        let modes = &self.unit.modes;
        let sizes = self.work_group_sizes.unwrap_or_else(|| {
            [0, 1, 2].map(|axis| {
                let size = modes.local_size[axis].unwrap_or(1);
                let Some(number) = modes.local_size_ids[axis] else { return self.uint(size) };
                let id = self.specialization_constant(Value::Uint(size.into()), Scalar::Uint);
                self.module.decorate(id, Decoration::SpecId, &[number]);
                id
            })
        });
        *self.work_group_sizes.insert(sizes)
    }
}
