//! Local, static and constant variables, and which of the globals are uniforms.

use glasswing_tree::{
    Contents, Flags, Layout, NodeId, NodeKind, Op, Opaque, Qualifiers, Storage, Type, Value, Variable, VariableId,
};

use super::Declared;
use crate::Translator;
use crate::expression::Initializer;
use crate::scope::Symbol;
use crate::syntax::Modifiers;

impl Translator<'_> {
    /// The qualifiers of something that is neither an input, an output nor in a buffer.
    pub fn value_qualifiers(&mut self, declared: &Declared, storage: Storage) -> Qualifiers {
        let qualifiers = Qualifiers::new(storage).with_precision(declared.type_name.precision);
        let qualifiers = qualifiers.with(declared.notes.flags & Flags::NO_CONTRACTION);
        match self.image_format(declared) {
            None => qualifiers,
            format => self.unit.with_layout(qualifiers, &Layout { format, ..Layout::NONE }),
        }
    }

    /// Gives what initializes the variable where it is declared, if anything does.
    pub fn declare_variable(&mut self, mut declared: Declared, initializer: Option<Initializer>) -> Option<NodeId> {
        let (notes, span) = (declared.notes, declared.span);
        if notes.has(Modifiers::IN | Modifiers::OUT) {
            error!(self, BAD_MODIFIER, span, "only a parameter can be `in` or `out`");
        }
        if !self.check_value_type(&declared) {
            declared.type_name.ty = Type::ERROR;
        }
        if declared.type_name.ty == Type::opaque(Opaque::String) && initializer.is_none() {
            return None;
        }
        let value = match initializer {
            Some(Initializer::Value(node)) if self.is_flattened(node) && self.ty(node) == declared.type_name.ty => {
                Some(node)
            }
            initializer => initializer.map(|it| self.initial_value(declared.type_name.ty, it, span)),
        };
        if self.unit.types.is_open_array(declared.type_name.ty) {
            declared.type_name.ty = value.map_or(declared.type_name.ty, |value| self.ty(value));
        }
        let (ty, is_global) = (declared.type_name.ty, self.flow.function.is_none());
        let constant =
            value.and_then(|value| if let NodeKind::Constant(it) = self.unit[value].kind { Some(it) } else { None });
        if let (Some(values), true) = (constant, ty == Type::opaque(Opaque::String)) {
            self.bind(declared.name, Symbol::Constant(values, ty), span);
            return None;
        }
        if notes.numbered_built_in.is_some() {
            self.declare_numbered_built_in(&declared, value.is_some());
            return None;
        }
        if notes.layout.constant_id.is_some() {
            return self.declare_specialization(&declared, value);
        }
        let is_constant =
            notes.has(Modifiers::CONST) && value.is_some() && !notes.has(Modifiers::UNIFORM) && !self.follows_dxc();
        if is_global && !notes.has(Modifiers::STATIC | Modifiers::GROUP_SHARED) && !is_constant {
            if value.is_some() {
                warning!(
                    self,
                    IGNORED,
                    span,
                    "a global that is not `static` is a uniform, so its initializer has no effect"
                );
            }
            let name = self.qualified(declared.name);
            let symbol = self.declare_uniform(Declared { name, ..declared });
            self.bind(declared.name, symbol, span);
            return None;
        }
        if self.unit.types.is_block(ty) {
            return self.declare_alias(&declared, value);
        }
        if self.unit.types.is_open_array(ty) {
            error!(self, BAD_TYPE, span, "this array needs a size or an initializer");
        }
        self.declare_value(&declared, value)
    }

    fn declare_value(&mut self, declared: &Declared, mut value: Option<NodeId>) -> Option<NodeId> {
        let (notes, ty, span) = (&declared.notes, declared.type_name.ty, declared.span);
        let (is_const, in_function) = (notes.has(Modifiers::CONST), self.flow.function.is_some());
        if is_const && value.is_none() && self.is_plain_data(ty) {
            value = Some(self.zero(ty, span));
        }
        let folded = value.filter(|&value| is_const && self.unit[value].qualifiers.is_constant());
        let storage = match folded {
            Some(_) => Storage::Const,
            // glslang gives the word no meaning inside a function.
            _ if notes.has(Modifiers::GROUP_SHARED) && (!in_function || self.is_modern()) => Storage::Shared,
            _ if notes.has(Modifiers::STATIC) || !in_function => Storage::Global,
            _ if is_const && !self.unit.types.contents(ty).intersects(Contents::OPAQUE) => Storage::ReadOnly,
            _ => Storage::Temporary,
        };
        let id = self.add_variable(declared, storage);
        if let Some(value) = folded {
            let variable = &mut self.unit.variables[id];
            match self.unit.nodes[value].kind {
                NodeKind::Constant(values) => variable.value = Some(values),
                _ => (variable.expression, variable.qualifiers) = (Some(value), variable.qualifiers.specialized()),
            }
            return None;
        }
        let is_fixed = value.is_some_and(|value| self.unit.constant(value).is_some());
        let assignment = value.filter(|&value| !self.ty(value).is_error()).map(|value| {
            let place = self.unit.add_symbol(id, span);
            self.assign_directly(Op::Assign, place, value, span)
        });
        match (storage, assignment) {
            (Storage::Global, Some(assignment)) if in_function => self.initialize_once(assignment, is_fixed),

            (Storage::Temporary, None) if self.options.debug_info => {
                Some(self.unit.add_statement(NodeKind::Declaration { variable: id, initializer: None }, span))
            }
            _ => assignment,
        }
    }

    fn add_variable(&mut self, declared: &Declared, storage: Storage) -> VariableId {
        let is_global = self.flow.function.is_none();
        let name = if is_global { self.qualified(declared.name) } else { declared.name };
        let qualifiers = self.value_qualifiers(declared, storage);
        let id = self.unit.variables.push(Variable::new(name, declared.type_name.ty, qualifiers, declared.span));
        if is_global {
            self.unit.globals.push(id);
        }
        self.note_query_flags(id, declared.type_name.role);
        self.bind(declared.name, Symbol::Variable(id), declared.span);
        id
    }

    /// A static local gets a constant before the shader starts, and any other value when it is first reached.
    fn initialize_once(&mut self, assignment: NodeId, is_constant: bool) -> Option<NodeId> {
        let span = self.span(assignment);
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

    fn declare_specialization(&mut self, declared: &Declared, value: Option<NodeId>) -> Option<NodeId> {
        let id = self.add_variable(declared, Storage::Const);
        let layout = Layout { constant_id: declared.notes.layout.constant_id, ..Layout::NONE };
        let qualifiers = self.unit.with_layout(Qualifiers::CONST.specialized(), &layout);
        match value.map(|value| self.unit[value].kind) {
            Some(NodeKind::Constant(values)) if declared.type_name.ty.is_scalar() => {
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
        None
    }

    /// A local buffer is another name for the buffer that initializes it.
    fn declare_alias(&mut self, declared: &Declared, value: Option<NodeId>) -> Option<NodeId> {
        match value.map(|value| self.unit[value].kind) {
            Some(NodeKind::Binary { .. }) if self.is_modern() && value.is_some_and(|it| self.is_direct(it)) => {
                return self.declare_indexed_alias(declared, value?);
            }
            Some(NodeKind::Symbol(buffer)) if self.is_modern() => {
                self.bind(declared.name, Symbol::Variable(buffer), declared.span);
            }
            _ => {
                error!(
                    self,
                    UNSUPPORTED, declared.span, "a local buffer must be initialized with a global one, in HLSL 2021"
                );
                self.add_variable(
                    &Declared { type_name: crate::syntax::TypeName::of(Type::ERROR), ..*declared },
                    Storage::Temporary,
                );
            }
        }
        None
    }
}
