//! Functions: their signatures, overloads and callers.

use glasswing_base::{Name, Span};
use glasswing_tree::{Function, FunctionId, MAX_OVERLOADS, Qualifiers, Storage, Type, Variable, VariableId};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Declared;
use crate::Translator;
use crate::scope::Symbol;
use crate::syntax::{Modifiers, Role};

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub declared: Declared,
    pub default: Option<glasswing_tree::NodeId>,
}

impl Parameter {
    pub fn storage(&self) -> Storage {
        let notes = &self.declared.notes;
        match (notes.has(Modifiers::IN), notes.has(Modifiers::OUT)) {
            _ if matches!(self.declared.type_name.role, Role::Stream(_)) => Storage::ParameterOut,
            (true, true) => Storage::ParameterInOut,
            (_, true) => Storage::ParameterOut,
            _ if notes.has(Modifiers::CONST) => Storage::ReadOnly,
            _ => Storage::ParameterIn,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Signature {
    /// It bears the function's qualified name.
    pub result: Declared,
    /// Without the hidden ones: a method's object, and the counters of buffers.
    pub parameters: Vec<Parameter>,
    /// The structure of a method.
    pub owner: Option<Type>,
}

#[derive(Default)]
pub struct Functions {
    /// By qualified name.
    pub overloads: FxHashMap<Name, SmallVec<[FunctionId; 2]>>,
    signatures: FxHashMap<FunctionId, Signature>,
    /// Each pair of caller and callee.
    calls: FxHashSet<(Option<FunctionId>, FunctionId)>,
    /// The methods whose bodies have been read, and whether each writes its object.
    mutations: FxHashMap<FunctionId, bool>,
}

impl Functions {
    pub fn signature(&self, function: FunctionId) -> &Signature {
        &self.signatures[&function]
    }

    pub fn remove_parameter(&mut self, function: FunctionId, index: usize) {
        self.signatures.entry(function).and_modify(|signature| _ = signature.parameters.remove(index));
    }

    pub fn may_mutate(&self, method: FunctionId) -> bool {
        self.mutations.get(&method).copied().unwrap_or(true)
    }
}

impl Translator<'_> {
    /// A prototype and its definition give one function.
    pub fn declare_function(&mut self, mut signature: Signature, has_body: bool) -> FunctionId {
        for parameter in &mut signature.parameters {
            // A method's body is read when its structure is complete.
            let is_own = signature.owner == Some(self.unit.types.innermost(parameter.declared.type_name.ty));
            if !is_own && !self.check_value_type(&parameter.declared) {
                parameter.declared.type_name.ty = Type::ERROR;
            }
        }
        let Declared { name, span, type_name, .. } = signature.result;
        let Some(id) = self.same_function(&signature) else {
            let id = self.add_function(signature);
            self.unit.functions[id].is_defined = has_body;
            let overloads = self.functions.overloads.entry(name).or_default();
            overloads.push(id);
            if overloads.len() > MAX_OVERLOADS {
                self.give_up(span, &format!("this function has more than the limit of {MAX_OVERLOADS} overloads"));
            }
            return id;
        };
        let earlier = &self.unit.functions[id];
        let problem = match has_body && earlier.is_defined {
            true => Some("already has a body"),
            false => {
                (!self.unit.types.same(earlier.result, type_name.ty)).then_some("was declared with another result")
            }
        };
        if let Some(problem) = problem {
            error!(self, REDEFINED, span, "this function {problem}").label(earlier.span, "the earlier one");
        }
        if has_body {
            let earlier = self.functions.signature(id);
            signature.result.notes.modifiers |= earlier.result.notes.modifiers;
            for (parameter, earlier) in signature.parameters.iter_mut().zip(&earlier.parameters) {
                parameter.default = parameter.default.or(earlier.default);
            }
            let parameters = self.parameter_variables(&signature);
            let function = &mut self.unit.functions[id];
            (function.parameters, function.span, function.is_defined) = (parameters, span, true);
            self.functions.signatures.insert(id, signature);
        }
        id
    }

    /// A function that no name leads to yet.
    pub fn add_function(&mut self, signature: Signature) -> FunctionId {
        let Declared { name, span, type_name, notes } = signature.result;
        if self.is_modern() && self.buffer_of(type_name.ty).is_some() {
            error!(self, UNSUPPORTED, span, "a function cannot return a buffer")
                .note("return its index, or take the buffer as a parameter");
        }
        let storage = if notes.has(Modifiers::STATIC) { Storage::Global } else { Storage::Temporary };
        let mut function = Function::new(name, type_name.ty, self.value_qualifiers(&signature.result, storage), span);
        function.parameters = self.parameter_variables(&signature);
        let id = self.unit.functions.push(function);
        self.functions.signatures.insert(id, signature);
        id
    }

    fn same_function(&self, signature: &Signature) -> Option<FunctionId> {
        let is_same =
            |(a, b): (&Parameter, &Parameter)| self.unit.types.same(a.declared.type_name.ty, b.declared.type_name.ty);
        self.functions.overloads.get(&signature.result.name)?.iter().copied().find(|&id| {
            let parameters = &self.functions.signature(id).parameters;
            parameters.len() == signature.parameters.len() && parameters.iter().zip(&signature.parameters).all(is_same)
        })
    }

    fn parameter_variables(&mut self, signature: &Signature) -> Vec<VariableId> {
        let mut variables = Vec::with_capacity(signature.parameters.len());
        if let Some(owner) = signature.owner.filter(|_| !signature.result.notes.has(Modifiers::STATIC)) {
            variables.push(self.temporary("@this", owner));
        }
        for parameter in &signature.parameters {
            let Declared { name, span, type_name, .. } = parameter.declared;
            let buffer = self.buffer_of(self.unit.types.innermost(type_name.ty));
            let qualifiers = match buffer {
                Some(buffer) => self.buffer_qualifiers(buffer.kind.is_read_only()),
                None => self.value_qualifiers(&parameter.declared, parameter.storage()),
            };
            let variable = self.unit.variables.push(Variable::new(name, type_name.ty, qualifiers, span));
            variables.push(variable);
            self.note_query_flags(variable, type_name.role);
            if self.buffer_of(type_name.ty).is_some_and(|buffer| buffer.kind.has_counter()) {
                variables.push(self.add_counter(variable, Qualifiers::new(Storage::Buffer)));
            }
            if matches!(type_name.role, Role::Stream(_)) {
                self.entry.streams.insert(variable);
            }
        }
        variables
    }

    pub fn this_parameter(&self, function: FunctionId) -> Option<VariableId> {
        let first = *self.unit.functions[function].parameters.first()?;
        (self.unit.variables[first].qualifiers.storage == Storage::Temporary).then_some(first)
    }

    pub fn bind_parameters(&mut self, function: FunctionId) {
        if self.this_parameter(function).is_some() {
            self.functions.mutations.insert(function, false);
        }
        for index in 0..self.unit.functions[function].parameters.len() {
            let id = self.unit.functions[function].parameters[index];
            let Variable { name, span, .. } = self.unit.variables[id];
            if name != Name::EMPTY && !span.is_none() {
                self.bind(name, Symbol::Variable(id), span);
            }
        }
    }

    pub fn note_mutation(&mut self) {
        self.functions.mutations.extend(self.flow.function.map(|function| (function, true)));
    }

    pub fn note_call(&mut self, callee: FunctionId, span: Span) {
        if self.functions.calls.insert((self.flow.function, callee)) {
            match self.flow.function {
                Some(caller) => self.unit.functions[caller].calls.push((callee, span)),
                None => self.unit.global_calls.push((callee, span)),
            }
        }
    }
}
