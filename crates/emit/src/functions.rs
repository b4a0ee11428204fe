//! Function definitions and their parameters.

use glasswing_spirv::{
    self as spirv, Capability, Decoration, FunctionControl, Id, LinkageType, Op, Section, StorageClass, operands,
};
use glasswing_tree::{Flags, FunctionId, Inlining, NodeKind, Storage, Type, Variable, mangled_name};

use crate::builder::{Ids, ids};
use crate::decorations::Target;
use crate::{Emitter, limits};

impl Emitter<'_> {
    /// Whether the callee gets the argument's own pointer, because the argument cannot be copied.
    pub(crate) fn is_passed_as_it_is(&self, parameter: &Variable) -> bool {
        !parameter.ty.is_numeric()
            && (self.unit.types.is_block(parameter.ty)
                || (self.is_opaque(parameter.ty) && !self.unit.dialect.is_hlsl()))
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
        let entry_point = unit.entry_point.filter(|_| !self.options.no_link);
        for id in entry_point.into_iter().chain(defined().filter(|&id| Some(id) != entry_point)) {
            self.emit_function(id, Some(id) == entry_point);
        }
    }

    fn emit_function(&mut self, id: FunctionId, is_entry_point: bool) {
        let unit = self.unit;
        let function = &unit.functions[id];
        self.span = function.span;
        let mut definition = self.function_header(id, is_entry_point);

        definition.lines.extend(self.function_line(function.span));
        self.begin_body();
        if self.has_debug_info() {
            self.describe_function(id, is_entry_point);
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
            let value = self.op(Op::Undef, self.result.0, &[]);
            self.terminate(Op::ReturnValue, &operands![value]);
        }
        self.leave_scope(Id::NONE);
        definition.blocks = self.finish_body();
        self.module.functions.push(definition);
    }

    fn function_header(&mut self, id: FunctionId, is_entry_point: bool) -> spirv::Function {
        let unit = self.unit;
        let function = &unit.functions[id];
        let (result, qualifiers) = (self.functions[id.index()], function.result_qualifiers);
        self.result = (self.qualified_type(function.result, qualifiers), qualifiers.precision);
        self.within(limits::PARAMETERS, function.parameters.len());
        let mut types = Ids::from_slice(&[self.result.0]);
        types.extend(function.parameters.iter().map(|&parameter| self.parameter_type(&unit.variables[parameter])));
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
        if self.options.no_link {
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
        if types.referent(types.innermost(parameter.ty)).is_some() {
            let decoration = match (self.is_passed_by_value(parameter), flags.contains(Flags::RESTRICT)) {
                (true, true) => Decoration::Restrict,
                (true, false) => Decoration::Aliased,
                (false, true) => Decoration::RestrictPointer,
                (false, false) => Decoration::AliasedPointer,
            };
            self.module.decorate(id, decoration, &[]);
            flags.set(Flags::RESTRICT, decoration == Decoration::RestrictPointer);
        }
        self.decorate_memory(Target::Whole(id), flags);
    }
}
