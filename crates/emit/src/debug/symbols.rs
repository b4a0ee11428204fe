//! Describes functions and variables.

use glasswing_spirv::{DebugInfo, DebugInfoFlags, Id, Op, StorageClass};
use glasswing_tree::{FunctionId, NodeId, Storage, Variable};

use crate::Emitter;
use crate::builder::Ids;

impl Emitter<'_> {
    /// Describes a function whose first block has begun, and its parameters. It becomes the current scope.
    pub(crate) fn describe_function(&mut self, id: FunctionId, result: Id, is_entry_point: bool) {
        let unit = self.unit;
        let function = &unit.functions[id];
        let public = self.uint(DebugInfoFlags::FlagIsPublic.0);
        let mut signature = Ids::from_slice(&[public, self.debug_type(function.result)]);
        signature.extend(function.parameters.iter().map(|&parameter| self.debug_type(unit.variables[parameter].ty)));
        let ty = self.describe(DebugInfo::DebugTypeFunction, &signature);
        let name = self.module.string(&unit.names[function.name]);
        let ([source, line, column], parent) = (self.place_of(function.span), self.debug.compilation_unit);
        let described =
            self.describe_new(DebugInfo::DebugFunction, &[name, ty, source, line, column, parent, name, public, line]);
        if is_entry_point {
            let (compiler, arguments) =
                (self.module.string("glasswing"), self.module.string(&self.options.processes.join("; ")));
            self.describe_new(DebugInfo::DebugEntryPoint, &[described, parent, compiler, arguments]);
        }
        self.debug.scope = described;
        let definition = self.note(DebugInfo::DebugFunctionDefinition, &[described, result]);
        self.push(definition);
        for (&parameter, number) in function.parameters.iter().zip(1..) {
            let (variable, value) = (&unit.variables[parameter], self.variables[parameter.index()]);
            self.describe_local(variable, value, !self.is_passed_by_value(variable), Some(number));
        }
    }

    /// Describes a variable or a named constant that has just been declared as `id`.
    pub(crate) fn describe_variable(&mut self, variable: &Variable, id: Id) {
        if self.is_in_heap(variable) {
            self.debug_type(variable.ty);
            return;
        }
        let class = (self.module.op_of(id) == Op::Variable).then(|| self.storage_class_of(id));
        if let Some(class) = class {
            self.describe_pointer(variable.ty, class);
        }
        let is_local_constant = class.is_none() && !self.is_initializing;
        if self.debug.scope.is_some()
            && (variable.qualifiers.storage == Storage::Temporary
                || class == Some(StorageClass::Function)
                || is_local_constant)
        {
            self.describe_local(variable, id, class.is_some(), None);
            // `gl_WorkGroupSize` has no declaration, so it is met first inside a function.
            if variable.qualifiers.built_in.is_none() {
                return;
            }
        }
        self.describe_global(if variable.is_anonymous { "" } else { &self.unit.names[variable.name] }, variable, id);
    }

    /// Describes a built-in once more if `node` calls it by another name, as `gl_HitTEXT` is `gl_RayTmaxEXT`.
    pub(crate) fn describe_alias(&mut self, node: NodeId, variable: &Variable, id: Id) {
        let name = self.unit.sources.spelling(self.unit[node].span);
        if name.starts_with("gl_") && !variable.is_anonymous {
            self.describe_global(name, variable, id);
        }
    }

    fn describe_global(&mut self, name: &str, variable: &Variable, id: Id) {
        // The instruction set is older than replicated constants, and cannot name one.
        let is_replicated =
            matches!(self.module.op_of(id), Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT);
        let id = if is_replicated { self.describe(DebugInfo::DebugInfoNone, &[]) } else { id };
        let name = self.module.string(name);
        let (ty, [source, line, column]) = (self.debug_type(variable.ty), self.place_of(variable.span));
        let (parent, flags) = (self.debug.compilation_unit, self.uint(DebugInfoFlags::FlagIsDefinition.0));
        self.describe(DebugInfo::DebugGlobalVariable, &[name, ty, source, line, column, parent, name, id, flags]);
    }

    fn describe_local(&mut self, variable: &Variable, id: Id, is_pointer: bool, argument: Option<u32>) {
        let name = self.module.string(&self.unit.names[variable.name]);
        let span = if variable.span.is_none() { self.span } else { variable.span };
        let (ty, [source, line, column]) = (self.debug_type(variable.ty), self.place_of(span));
        let flags = self.uint(DebugInfoFlags::FlagIsLocal.0);
        let mut arguments = Ids::from_slice(&[name, ty, source, line, column, self.debug.scope, flags]);
        arguments.extend(argument.map(|number| self.uint(number)));
        let local = self.describe_new(DebugInfo::DebugLocalVariable, &arguments);
        let expression = self.describe(DebugInfo::DebugExpression, &[]);
        let binding = self
            .note(if is_pointer { DebugInfo::DebugDeclare } else { DebugInfo::DebugValue }, &[local, id, expression]);
        let outer = std::mem::replace(&mut self.span, span);
        self.push(binding);
        self.span = outer;
    }
}
