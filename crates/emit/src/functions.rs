//! Function definitions and their parameters.

use glasswing_lang::Stage;
use glasswing_spirv::{
    self as spirv, Capability, Decoration, FunctionControl, Id, LinkageType, Op, Section, StorageClass, operands,
};
use glasswing_tree::{
    Contents, Flags, FunctionId, Inlining, NodeKind, Precision, Storage, Type, Variable, mangled_name,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::{Ids, ids};
use crate::decorations::{ACCESS, Target};
use crate::{Emitter, limits};

/// The functions that are emitted for each way in which they are called, each with the types of its parameters.
#[derive(Default)]
pub(crate) struct Instances {
    ids: FxHashMap<(FunctionId, Ids), Id>,
    /// The functions that have an instance.
    begun: FxHashSet<FunctionId>,
    pending: Vec<Instance>,
}

struct Instance {
    function: FunctionId,
    result: Id,
    parameter_types: Ids,
}

/// What the current function returns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Returned {
    pub ty: Id,
    pub precision: Precision,
}

impl Emitter<'_> {
    /// Whether the callee gets the argument's own pointer, because the argument cannot be copied.
    pub(crate) fn is_passed_as_it_is(&self, parameter: &Variable) -> bool {
        self.is_reference(parameter)
            || !parameter.ty.is_numeric()
                && (self.unit.types.is_block(parameter.ty)
                // The object of an HLSL method.
                || parameter.qualifiers.storage == Storage::Temporary
                || (self.is_opaque(parameter.ty) && !self.unit.dialect.is_hlsl()))
    }

    /// Whether an HLSL parameter names its argument, wherever that lies.
    pub(crate) fn is_reference(&self, parameter: &Variable) -> bool {
        parameter.qualifiers.has(Flags::SPIRV_BY_REFERENCE) && self.unit.dialect.is_hlsl()
    }

    pub(crate) fn is_passed_by_value(&self, parameter: &Variable) -> bool {
        parameter.qualifiers.storage == Storage::ReadOnly && !self.is_passed_as_it_is(parameter)
    }

    /// Emits every function. The entry point starts with the initializers of the globals.
    pub(crate) fn emit_functions(&mut self) {
        let unit = self.unit;
        let defined = || {
            unit.items
                .iter()
                .filter_map(|&item| if let NodeKind::Function(id) = unit[item].kind { Some(id) } else { None })
        };
        for id in defined() {
            self.functions[id.index()] = self.module.new_id();
        }
        // What is exported takes the types that it declares, whatever the calls here pass.
        for id in defined().filter(|&id| unit.functions[id].is_exported) {
            if self.has_instances(id) {
                let types = self.parameter_types(id);
                self.instance(id, types);
            }
        }
        let entry_point = unit.entry_point.filter(|_| !self.options.no_link);
        for id in entry_point.into_iter().chain(defined().filter(|&id| Some(id) != entry_point)) {
            if !self.has_instances(id) {
                let types = self.parameter_types(id);
                self.emit_function(id, self.functions[id.index()], &types, Some(id) == entry_point);
            }
        }
        // Callers mostly follow their callees, so going backward finds the formats before they are needed.
        self.emit_instances();
        for id in defined().rev() {
            if self.has_instances(id) && !self.instances.begun.contains(&id) {
                let types = self.parameter_types(id);
                self.instance(id, types);
                self.emit_instances();
            }
        }
    }

    /// An image's format is part of its SPIR-V type but not of a parameter's type in GLSL, so such a function is
    /// emitted once for each set of formats that it is called with. So is one that may get a pointer to
    /// the payload, and one with a reference, for each type of pointer.
    pub(crate) fn has_instances(&self, id: FunctionId) -> bool {
        let is_image = |parameter: &Variable| {
            self.unit.types.contents(parameter.ty).contains(Contents::IMAGE) && self.is_passed_as_it_is(parameter)
        };
        let mut parameters = self.unit.functions[id].parameters.iter().map(|&it| &self.unit.variables[it]);
        parameters
            .any(|parameter| is_image(parameter) || self.is_reference(parameter) || self.may_be_payload(parameter))
    }

    /// HLSL can end a hit inside a function, which then never returns to have its arguments copied back. So the
    /// payload, or a part of it, is written in place.
    pub(crate) fn may_be_payload(&self, parameter: &Variable) -> bool {
        let (dialect, storage) = (&self.unit.dialect, parameter.qualifiers.storage);
        dialect.is_hlsl()
            && dialect.stage == Stage::AnyHit
            && (storage.is_written_parameter() || storage == Storage::Temporary)
    }

    /// The id of the function `id` with parameters of these types.
    pub(crate) fn instance(&mut self, id: FunctionId, types: Ids) -> Id {
        let Instances { ids, begun, pending } = &mut self.instances;
        *ids.entry((id, types.clone())).or_insert_with(|| {
            let result = if begun.insert(id) { self.functions[id.index()] } else { self.module.new_id() };
            pending.push(Instance { function: id, result, parameter_types: types });
            result
        })
    }

    fn emit_instances(&mut self) {
        while let Some(Instance { function: id, result, parameter_types }) = self.instances.pending.pop()
            && self.within(limits::IDS, self.module.bound() as usize)
        {
            self.emit_function(id, result, &parameter_types, false);
            // The next instance needs locals of its own.
            let mut forget = |node| {
                if let NodeKind::Symbol(variable) | NodeKind::Declaration { variable, .. } = self.unit[node].kind {
                    let id = &mut self.variables[variable.index()];
                    if self.module.op_of(*id) == Op::Variable
                        && self.module.operands_of(*id)[0] == StorageClass::Function.into()
                    {
                        *id = Id::NONE;
                    }
                }
            };
            self.unit.functions[id].body.inspect(|&body| self.unit.walk(body, &mut forget));
        }
    }

    fn parameter_types(&mut self, id: FunctionId) -> Ids {
        let unit = self.unit;
        unit.functions[id].parameters.iter().map(|&parameter| self.parameter_type(&unit.variables[parameter])).collect()
    }

    fn emit_function(&mut self, id: FunctionId, result: Id, parameter_types: &[Id], is_entry_point: bool) {
        let unit = self.unit;
        let function = &unit.functions[id];
        self.span = function.span;
        let mut definition = self.function_header(id, result, parameter_types, is_entry_point);

        definition.lines.extend(self.function_line(function.span));
        self.begin_body();
        if self.has_debug_info() {
            self.describe_function(id, result, is_entry_point);
        }
        if is_entry_point {
            self.is_initializing = true;
            let initializers = unit.items.iter().filter(|&&item| !matches!(unit[item].kind, NodeKind::Function(_)));
            initializers.for_each(|&item| self.statement(item));
            self.is_initializing = false;
        }
        function.body.inspect(|&body| self.statement(body));
        self.span = function.end;
        if function.result == Type::VOID {
            self.terminate(Op::Return, &[]);
        } else if self.body.label().is_some() {
            let value = self.op(Op::Undef, self.returned.ty, &[]);
            self.terminate(Op::ReturnValue, &operands![value]);
        }
        self.leave_scope(Id::NONE);
        definition.blocks = self.finish_body();
        self.module.functions.push(definition);
    }

    fn function_header(
        &mut self,
        id: FunctionId,
        result: Id,
        parameter_types: &[Id],
        is_entry_point: bool,
    ) -> spirv::Function {
        let unit = self.unit;
        let function = &unit.functions[id];
        let qualifiers = function.result_qualifiers;
        self.returned =
            Returned { ty: self.qualified_type(function.result, qualifiers), precision: qualifiers.precision };
        self.within(limits::PARAMETERS, function.parameters.len());
        let mut types = Ids::from_slice(&[self.returned.ty]);
        types.extend_from_slice(parameter_types);
        let ty = self.module.intern_type(Op::TypeFunction, &ids(&types));
        let control = match function.inlining {
            Inlining::Unspecified => FunctionControl::None,
            Inlining::Inline => FunctionControl::Inline,
            Inlining::DontInline => FunctionControl::DontInline,
        };
        let mut definition =
            spirv::Function::new(self.module.create(Op::Function, types[0], result, &operands![control, ty]));
        self.with_precision(result, qualifiers.precision);
        let name = &unit.names[function.name];
        if is_entry_point {
            self.name(result, &unit.names[unit.entry_point_name]);
        } else if !self.options.strip {
            self.name(result, &mangled_name(unit, id));
        }
        if (self.options.no_link || function.is_exported) && result == self.functions[id.index()] {
            self.capability(Capability::Linkage);
            let (before, after) = (operands![result, Decoration::LinkageAttributes], operands![LinkageType::Export]);
            self.module.add_with_string(Section::Decorations, Op::Decorate, &before, name, &after);
        }
        for (&parameter, &ty) in function.parameters.iter().zip(&types[1..]) {
            let id = self.module.new_id();
            definition.params.push(self.module.create(Op::FunctionParameter, ty, id, &[]));
            self.variables[parameter.index()] = id;
            self.decorate_parameter(id, &unit.variables[parameter]);
        }
        definition
    }

    fn parameter_type(&mut self, parameter: &Variable) -> Id {
        let ty = self.qualified_type(parameter.ty, parameter.qualifiers);
        self.require_arithmetic(ty);
        if self.is_passed_by_value(parameter) {
            return ty;
        }
        let is_original = self.is_passed_as_it_is(parameter);
        let class =
            if is_original { self.storage_class(parameter.ty, parameter.qualifiers) } else { StorageClass::Function };
        self.pointer_type(class, ty)
    }

    fn decorate_parameter(&mut self, id: Id, parameter: &Variable) {
        let (types, qualifiers) = (&self.unit.types, parameter.qualifiers);
        self.name(id, &self.unit.names[parameter.name]);
        self.with_precision(id, qualifiers.precision);
        let mut flags = qualifiers.flags;
        if self.is_reference(parameter) && self.is_physical(self.type_of(id)) {
            self.module.decorate(id, Decoration::Aliased, &[]);
        } else if types.referent(types.innermost(parameter.ty)).is_some() {
            let decoration = match (self.is_passed_by_value(parameter), flags.contains(Flags::RESTRICT)) {
                (true, true) => Decoration::Restrict,
                (true, false) => Decoration::Aliased,
                (false, true) => Decoration::RestrictPointer,
                (false, false) => Decoration::AliasedPointer,
            };
            self.module.decorate(id, decoration, &[]);
            flags.set(Flags::RESTRICT, decoration == Decoration::RestrictPointer);
        } else if self.is_passed_by_value(parameter) {
            return;
        } else if !self.is_passed_as_it_is(parameter) {
            flags -= ACCESS;
        }
        self.decorate_memory(Target::Whole(id), flags);
    }
}
