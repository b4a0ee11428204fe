//! Local, static and constant variables.

use glasswing_base::Span;
use glasswing_hlsl_check::{Modifiers, VariableKind};
use glasswing_spirv::StorageClass;
use glasswing_tree::{
    Contents, Flags, Layout, NodeId, NodeKind, Op, Qualifiers, Storage, Type, Value, Variable, VariableId,
};
use rustc_hash::FxHashMap;

use super::Declared;
use crate::expression::Nodes;
use crate::{Lowerer, hlsl};

/// What a variable of the source has become.
#[derive(Clone, Copy, Debug)]
pub enum Symbol {
    Variable(VariableId),
    /// A member of a `cbuffer` or of the block of loose uniforms.
    BlockMember(VariableId, u32),
}

#[derive(Default)]
pub struct Variables {
    pub symbols: FxHashMap<hlsl::VariableId, Symbol>,
    /// The variables that inline SPIR-V makes built-ins, by their numbers.
    pub numbered_built_ins: FxHashMap<i64, VariableId>,
}

impl Lowerer<'_> {
    /// The qualifiers of something that is neither an input, an output nor in a buffer.
    pub fn value_qualifiers(&mut self, declared: &Declared, storage: Storage) -> Qualifiers {
        let qualifiers = Qualifiers::new(storage)
            .with_precision(declared.precision)
            .with(declared.notes.flags & Flags::NO_CONTRACTION);
        match (self.image_format(declared), declared.notes.layout.spirv_decorations) {
            (None, None) => qualifiers,
            (format, spirv_decorations) => {
                self.unit.with_layout(qualifiers, &Layout { format, spirv_decorations, ..Layout::NONE })
            }
        }
    }

    /// A global is declared when it is first needed.
    #[inline]
    pub fn symbol(&mut self, id: hlsl::VariableId) -> Option<Symbol> {
        if let Some(&known) = self.variables.symbols.get(&id) {
            return Some(known);
        }
        let variable = &self.program.variables[id];
        match variable.kind {
            VariableKind::BufferMember(buffer) => self.outside_functions(|this| this.declare_buffer_member(buffer, id)),
            VariableKind::Static | VariableKind::Uniform => self.declare_globals(&[id]),
            // Its own initializer uses it, or a `switch` jumps over its declaration.
            VariableKind::Local | VariableKind::Parameter => {
                let declared = self.declared(&variable.declared);
                let storage = if declared.notes.has(Modifiers::STATIC) { Storage::Global } else { Storage::Temporary };
                self.add_variable(id, &declared, storage);
            }
        }
        self.variables.symbols.get(&id).copied()
    }

    pub fn outside_functions<V>(&mut self, lower: impl FnOnce(&mut Self) -> V) -> V {
        let flow = std::mem::take(&mut self.flow);
        let result = lower(self);
        self.flow = flow;
        result
    }

    /// Declares a global that counts even if nothing uses it.
    pub fn declare_if_always_needed(&mut self, id: hlsl::VariableId) {
        let variable = &self.program.variables[id];
        let is_needed = match variable.kind {
            VariableKind::Uniform => {
                self.options.declares_unused_resources
                    || variable.declared.attribute("vk::image_format").is_some()
                    || !variable.declared.attributes.is_empty()
                        && !self.program.types.holds_resources(variable.declared.ty)
            }
            _ => {
                let has_effects = variable.initializer.is_some_and(|initializer| self.program[initializer].has_effects);
                !variable.declared.attributes.is_empty() || (has_effects && !variable.declared.has(Modifiers::CONST))
            }
        };
        if is_needed {
            self.symbol(id);
        }
    }

    /// The globals of one declaration. Their initializers run before the entry point does.
    pub fn declare_globals(&mut self, variables: &[hlsl::VariableId]) {
        let initializers = self.outside_functions(|this| this.declare_variables(variables));
        self.unit.items.extend(initializers);
    }

    /// Gives the sequence that initializes the variables, if there is one.
    pub fn declare_variables(&mut self, variables: &[hlsl::VariableId]) -> Option<NodeId> {
        let initializers: Nodes = variables.iter().filter_map(|&id| self.declare_variable(id)).collect();
        let span = self.program.variables[*variables.first()?].declared.span;
        (!initializers.is_empty()).then(|| self.statements(&initializers, span))
    }

    /// Gives what initializes the variable where it is declared, if anything does.
    pub fn declare_variable(&mut self, id: hlsl::VariableId) -> Option<NodeId> {
        let variable = &self.program.variables[id];
        let is_known = variable.kind != VariableKind::Local && self.variables.symbols.contains_key(&id);
        if is_known || variable.declared.ty == hlsl::Type::STRING || !self.is_within_limits(variable.declared.span) {
            return None;
        }
        if variable.kind == VariableKind::Uniform {
            self.declare_global_uniform(id);
            return None;
        }
        let declared = Declared { name: variable.path, ..self.declared(&variable.declared) };
        let class = declared
            .notes
            .layout
            .spirv_storage_class
            .map(StorageClass)
            .filter(|&class| class != StorageClass::Function);
        if let Some(class) = class {
            let symbol = self.declare_in_numbered_class(&declared, class);
            self.variables.symbols.insert(id, symbol);
            if variable.initializer.is_some() && self.numbered_built_in(&declared.notes.layout).is_some() {
                error!(self, BAD_MODIFIER, declared.span, "a built-in variable cannot have an initializer");
            }
            let (value, place) = (self.value(variable.initializer?), self.use_symbol(symbol, declared.span));
            return Some(self.assign_directly(Op::Assign, place, value, declared.span));
        }
        if variable.kind == VariableKind::Static && variable.value.is_none() {
            // Its own initializer may name it.
            self.add_variable(id, &declared, Storage::Global);
        }
        // `RayQuery<...>()` gives a query nothing.
        let gives_value = |&initializer: &hlsl::ExpressionId| {
            declared.class != Some(hlsl::Class::RayQuery)
                || !matches!(self.program[initializer].kind, hlsl::ExpressionKind::Construct(_))
        };
        let value =
            variable.initializer.filter(gives_value).map(|initializer| self.initial_value(initializer, declared.ty));
        match declared.notes.layout.constant_id {
            Some(_) => self.declare_specialization(id, &declared, value),
            None => return self.declare_value(id, &declared, value),
        }
        None
    }

    fn initial_value(&mut self, initializer: hlsl::ExpressionId, ty: Type) -> NodeId {
        let value = self.value(initializer);
        if self.is_flattened(value) && self.ty(value) == ty { value } else { self.coerce(value, ty) }
    }

    fn declare_value(
        &mut self,
        source: hlsl::VariableId,
        declared: &Declared,
        mut value: Option<NodeId>,
    ) -> Option<NodeId> {
        let (notes, ty, span) = (&declared.notes, declared.ty, declared.span);
        let (is_const, in_function) = (notes.has(Modifiers::CONST), self.flow.function.is_some());
        if is_const && value.is_none() && self.is_plain_data(ty) {
            value = Some(self.zero(ty, span));
        }
        let folded = value.filter(|&value| is_const && self.unit[value].qualifiers.is_constant());
        let storage = match folded {
            Some(_) => Storage::Const,
            _ if notes.has(Modifiers::GROUP_SHARED) && (!in_function || self.rules.has_local_group_shared) => {
                Storage::Shared
            }
            _ if notes.has(Modifiers::STATIC) || !in_function => Storage::Global,
            _ if is_const && !self.unit.types.contents(ty).intersects(Contents::OPAQUE) => Storage::ReadOnly,
            _ => Storage::Temporary,
        };
        let id = self.add_variable(source, declared, storage);
        if let Some(value) = folded {
            let variable = &mut self.unit.variables[id];
            match self.unit.nodes[value].kind {
                NodeKind::Constant(values) => variable.value = Some(values),
                _ => (variable.expression, variable.qualifiers) = (Some(value), variable.qualifiers.specialized()),
            }
            return None;
        }
        if storage == Storage::Global && value.is_none() && self.rules.zeroes_statics && self.is_plain_data(ty) {
            self.unit.variables[id].qualifiers.flags |= Flags::NULL_INITIALIZED;
        }
        if storage == Storage::Shared && self.rules.refuses_ill_formed && value.take().is_some() {
            warning!(self, IGNORED, span, "the initializer of a `groupshared` variable has no effect");
        }
        let is_fixed = value.is_some_and(|value| self.unit.constant(value).is_some());
        let assignment = value.filter(|&value| !self.ty(value).is_error()).map(|value| {
            let place = self.unit.add_symbol(id, span);
            self.assign_directly(Op::Assign, place, value, span)
        });
        match (storage, assignment) {
            (Storage::Global, Some(assignment)) if in_function => self.initialize_once(assignment, is_fixed, span),
            (Storage::Temporary, None) if self.options.debug_info => {
                Some(self.unit.add_statement(NodeKind::Declaration { variable: id, initializer: None }, span))
            }
            _ => assignment,
        }
    }

    /// A variable that was needed before its declaration only gets its storage now.
    fn add_variable(&mut self, source: hlsl::VariableId, declared: &Declared, storage: Storage) -> VariableId {
        let qualifiers = self.value_qualifiers(declared, storage);
        if let Some(&Symbol::Variable(known)) = self.variables.symbols.get(&source) {
            self.unit.variables[known].qualifiers = qualifiers;
            return known;
        }
        let id = self.unit.variables.push(Variable::new(declared.name, declared.ty, qualifiers, declared.span));
        if self.flow.function.is_none() {
            self.unit.globals.push(id);
        }
        self.variables.symbols.insert(source, Symbol::Variable(id));
        id
    }

    /// A static local gets a constant before the shader starts, and any other value when it is first reached.
    fn initialize_once(&mut self, assignment: NodeId, is_constant: bool, span: Span) -> Option<NodeId> {
        let (mut early, mut late) = (assignment, None);
        if !is_constant {
            let pending = self.temporary("@pending", Type::BOOL);
            self.unit.variables[pending].qualifiers.storage = Storage::Global;
            let [set, clear] = [true, false].map(|value| {
                let place = self.unit.add_symbol(pending, span);
                let value = self.unit.add_constant(&[Value::Bool(value)], Type::BOOL, span);
                self.store(place, value, span)
            });
            let (test, body) = (self.unit.add_symbol(pending, span), self.statements(&[assignment, clear], span));
            (early, late) = (set, Some(self.when(test, body, span)));
        }
        let item = self.statements(&[early], span);
        self.unit.items.push(item);
        late
    }

    fn declare_specialization(&mut self, source: hlsl::VariableId, declared: &Declared, value: Option<NodeId>) {
        let id = self.add_variable(source, declared, Storage::Const);
        let layout = Layout { constant_id: declared.notes.layout.constant_id, ..Layout::NONE };
        let qualifiers = self.unit.with_layout(Qualifiers::CONST.specialized(), &layout);
        match value.map(|value| self.unit[value].kind) {
            Some(NodeKind::Constant(values)) if declared.ty.is_scalar() => {
                (self.unit.variables[id].value, self.unit.variables[id].qualifiers) = (Some(values), qualifiers);
            }
            Some(NodeKind::Error) => {}
            _ => {
                _ = error!(
                    self,
                    NOT_CONSTANT, declared.span, "a specialization constant is a scalar with a constant default"
                )
            }
        }
    }

    pub fn use_symbol(&mut self, symbol: Symbol, span: Span) -> NodeId {
        match symbol {
            Symbol::Variable(id) => {
                let variable = &mut self.unit.variables[id];
                variable.is_used = true;
                match (variable.value.filter(|_| variable.qualifiers.is_folded()), variable.ty) {
                    (Some(values), ty) => self.unit.add(NodeKind::Constant(values), ty, Qualifiers::CONST, span),
                    _ => self.unit.add_symbol(id, span),
                }
            }
            Symbol::BlockMember(block, index) => {
                let block = self.use_symbol(Symbol::Variable(block), span);
                self.member(block, index, span)
            }
        }
    }

    pub fn add_global(&mut self, variable: Variable) -> VariableId {
        let id = self.unit.variables.push(variable);
        self.unit.globals.push(id);
        id
    }
}
