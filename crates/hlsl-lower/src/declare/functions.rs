//! Functions: their signatures, their bodies and their callers.

use std::collections::VecDeque;

use glasswing_base::Span;
use glasswing_hlsl_check::{Class, Modifiers};
use glasswing_tree::{
    CallSite, Contents, Flags, Function, FunctionId, Inlining, NodeKind, Qualifiers, Storage, Variable, VariableId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Declared, Symbol};
use crate::lowerer::Flow;
use crate::{Lowerer, hlsl};

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub declared: Declared,
    pub source: hlsl::VariableId,
    pub variable: VariableId,
}

impl Parameter {
    pub fn storage(&self) -> Storage {
        let notes = &self.declared.notes;
        match (notes.has(Modifiers::IN), notes.has(Modifiers::OUT)) {
            _ if matches!(self.declared.class, Some(Class::Stream(_))) => Storage::ParameterOut,
            (true, true) => Storage::ParameterInOut,
            (_, true) => Storage::ParameterOut,
            _ if notes.has(Modifiers::CONST) => Storage::ReadOnly,
            _ => Storage::ParameterIn,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub source: hlsl::FunctionId,
    pub result: Declared,
    /// Without the hidden ones: a method's object, and the counters of buffers.
    pub parameters: Vec<Parameter>,
    pub this: Option<VariableId>,
}

#[derive(Default)]
pub struct Functions {
    lowered: FxHashMap<hlsl::FunctionId, FunctionId>,
    signatures: FxHashMap<FunctionId, Signature>,
    /// Those that are declared, and whose bodies are still to come.
    requested: VecDeque<hlsl::FunctionId>,
    /// Each pair of caller and callee.
    calls: FxHashSet<(Option<FunctionId>, FunctionId)>,
}

impl Functions {
    pub fn signature(&self, function: FunctionId) -> &Signature {
        &self.signatures[&function]
    }

    pub fn remove_parameter(&mut self, function: FunctionId, index: usize) {
        self.signatures.entry(function).and_modify(|signature| _ = signature.parameters.remove(index));
    }
}

impl Lowerer<'_> {
    /// The tree's function, which is declared when it is first needed.
    pub fn function(&mut self, source: hlsl::FunctionId) -> FunctionId {
        if let Some(&known) = self.functions.lowered.get(&source) {
            return known;
        }
        let definition = &self.program.functions[source];
        let result = self.declared(&definition.declared);
        let storage = if result.notes.has(Modifiers::STATIC) { Storage::Global } else { Storage::Temporary };
        let mut function =
            Function::new(definition.path, result.ty, self.value_qualifiers(&result, storage), result.span);
        (function.is_defined, function.instruction) = (definition.body.is_some(), self.instruction_of(definition));
        if definition.declared.attribute("noinline").is_some() && self.rules.has_dxc_instructions {
            function.inlining = Inlining::DontInline;
        }
        let this = definition.owner.map(|owner| self.this_parameter(owner));
        function.parameters.extend(this);
        let parameters =
            definition.parameters.iter().map(|&parameter| self.parameter(source, parameter, &mut function)).collect();
        let id = self.unit.functions.push(function);
        self.functions.lowered.insert(source, id);
        self.functions.signatures.insert(id, Signature { source, result, parameters, this });
        self.functions.requested.push_back(source);
        id
    }

    fn this_parameter(&mut self, owner: hlsl::Type) -> VariableId {
        let ty = self.lower_type(owner);
        let this = self.temporary("@this", ty);
        self.unit.variables[this].qualifiers.flags.set(Flags::SPIRV_BY_REFERENCE, self.rules.has_references);
        this
    }

    /// Adds a parameter to `function`. Where buffers are no references, the counter of one is a parameter of its own.
    fn parameter(&mut self, owner: hlsl::FunctionId, source: hlsl::VariableId, function: &mut Function) -> Parameter {
        let mut declared = self.declared(&self.program.variables[source].declared);
        let block = declared.class.filter(|class| class.is_storage_buffer() && !self.rules.has_references);
        let qualifiers = match block {
            Some(class) => {
                declared.ty = self.storage_buffer_type(&declared);
                self.buffer_qualifiers(class.access())
            }
            None => {
                self.parameter_qualifiers(owner, Parameter { declared, source, variable: VariableId::at(0) }, function)
            }
        };
        let variable = self.unit.variables.push(Variable::new(declared.name, declared.ty, qualifiers, declared.span));
        self.variables.symbols.insert(source, Symbol::Variable(variable));
        function.parameters.push(variable);
        if block.is_some_and(Class::has_counter) && !self.unit.types.is_array(declared.ty) {
            function.parameters.push(self.add_counter(variable, Qualifiers::new(Storage::Buffer)));
        }
        Parameter { declared, source, variable }
    }

    fn parameter_qualifiers(
        &mut self,
        owner: hlsl::FunctionId,
        parameter: Parameter,
        function: &Function,
    ) -> Qualifiers {
        let (declared, mut storage) = (&parameter.declared, parameter.storage());
        if function.instruction.is_some() {
            return self.value_qualifiers(declared, storage).with(declared.notes.flags);
        }
        let (ty, is_written) = (declared.ty, self.program.variables[parameter.source].is_written);
        let contents = self.unit.types.contents(ty);
        let is_array_of_handles = self.unit.types.is_array(ty)
            && contents.intersects(Contents::OPAQUE)
            && self.has_plain_elements(ty)
            && !is_written;
        let is_reference = contents.contains(Contents::RAY_QUERY)
            || (self.rules.has_references && (storage.is_written_parameter() || is_array_of_handles));
        // A parameter that is a value needs no variable, which spares the optimizer its work.
        let may_be_value =
            self.rules.has_references && !self.options.keeps_variables && self.entry.source != Some(owner);
        if may_be_value && storage == Storage::ParameterIn && !is_written && (ty.is_scalar() || ty.is_vector()) {
            storage = Storage::ReadOnly;
        }
        // An aggregate that is a value would be copied again wherever it is indexed, or a method is called on it.
        if self.rules.has_references && storage == Storage::ReadOnly && !(ty.is_scalar() || ty.is_vector()) {
            storage = Storage::ParameterIn;
        }
        self.value_qualifiers(declared, storage).with(if is_reference {
            Flags::SPIRV_BY_REFERENCE
        } else {
            Flags::empty()
        })
    }

    /// Whether the elements of an array are no structures.
    fn has_plain_elements(&self, ty: glasswing_tree::Type) -> bool {
        self.unit.types.struct_id(self.unit.types.innermost(ty)).is_none()
    }

    pub fn export(&mut self, source: hlsl::FunctionId) {
        let function = self.function(source);
        self.unit.functions[function].is_exported = true;
    }

    /// Lowers the bodies of the functions that are called, and of those that these call.
    pub fn define_requested(&mut self) {
        while let Some(function) = self.functions.requested.pop_front().filter(|_| !self.has_given_up) {
            self.define_function(function);
        }
    }

    pub fn define_function(&mut self, source: hlsl::FunctionId) {
        let Some(block) = &self.program.functions[source].body else { return };
        let (function, is_entry_point) = (self.function(source), self.entry.source == Some(source));
        if is_entry_point {
            self.claim_entry_point(function);
        }
        let flow = Flow { function: Some(function), this: self.functions.signature(function).this, ..Flow::default() };
        let outer = std::mem::replace(&mut self.flow, flow);
        let body = self.block(block);
        self.flow = outer;
        let definition = &mut self.unit.functions[function];
        (definition.body, definition.end) = (body, block.close);
        if let Some(body) = body.filter(|_| !self.options.debug_info) {
            self.unit[body].span = Span::NONE;
        }
        let item = self.unit.add_statement(NodeKind::Function(function), block.open);
        self.unit.items.push(item);
        if is_entry_point && !self.diagnostics.has_errors() {
            self.begin_wrapper(function, block.open);
        }
    }

    pub fn note_call(&mut self, callee: FunctionId, span: Span) {
        if self.functions.calls.insert((self.flow.function, callee)) {
            match self.flow.function {
                Some(caller) => self.unit.functions[caller].calls.push(CallSite { callee, span }),
                None => self.unit.global_calls.push(CallSite { callee, span }),
            }
        }
    }
}
