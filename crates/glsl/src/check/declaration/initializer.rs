//! Initializers. A constant's is kept with the variable; any other becomes an assignment.

use glasswing_base::Span;
use glasswing_tree::{Contents, Flags, NodeId, NodeKind, Op, Size, Storage, Type, TypeKind, Variable, VariableId};

use crate::check::Checker;
use crate::features;
use crate::syntax::{Arguments, Initializer};

impl Checker<'_> {
    /// `span` is the `=`.
    pub(super) fn initialize(&mut self, id: VariableId, initializer: Initializer, span: Span) -> Option<NodeId> {
        let Variable { ty, qualifiers, .. } = self.unit.variables[id];
        if matches!(&initializer, Initializer::List(items, _) if items.is_empty()) {
            return self.initialize_to_zero(id, span);
        }
        let is_allowed = match qualifiers.storage {
            _ if self.unit.types.contents(ty).intersects(Contents::RAY_QUERY | Contents::HIT_OBJECT) => false,
            Storage::Temporary | Storage::Global | Storage::Const => true,
            Storage::Uniform if !self.require(&features::UNIFORM_INITIALIZER, span) => return None,
            storage => storage == Storage::Uniform,
        };
        if !is_allowed {
            error!(self, BAD_INITIALIZER, span, "this variable cannot have an initializer");
            return None;
        }
        let value = self.initial_value(initializer, ty);
        let found = self.unit[value].ty;
        if found.is_error() || ty.is_error() {
            return self.abandon(id);
        }
        self.check_readable(value, span);
        let ty = self.adopt_sizes(ty, found);
        self.unit.variables[id].ty = ty;
        let Some(value) = self.unit.coerce(value, ty) else {
            self.mismatch(value, ty, span);
            return self.abandon(id);
        };
        let is_constant = self.unit[value].qualifiers.is_constant();
        match qualifiers.storage {
            Storage::Const if !is_constant && !self.is_global() => {
                self.require(&features::READ_ONLY_LOCALS, span);
                self.unit.variables[id].qualifiers.storage = Storage::ReadOnly;
            }
            Storage::Const | Storage::Uniform => return self.keep_value(id, value, span),
            Storage::Global if !is_constant => drop(self.require(&features::COMPUTED_GLOBALS, span)),
            _ => {}
        }
        if !ty.is_numeric() && !self.check_whole_value(ty, span) {
            return None;
        }
        let name = self.unit.variables[id].span;
        let target = self.unit.add_symbol(id, name);
        self.unit.assign(Op::Assign, target, value, name)
    }

    /// A constant without a value would cause an error at each use.
    fn abandon(&mut self, id: VariableId) -> Option<NodeId> {
        let variable = &mut self.unit.variables[id];
        if variable.qualifiers.storage == Storage::Const || self.unit.types.is_open_array(variable.ty) {
            variable.ty = Type::ERROR;
        }
        None
    }

    fn keep_value(&mut self, id: VariableId, value: NodeId, span: Span) -> Option<NodeId> {
        let (node, variable) = (self.unit.nodes[value], &mut self.unit.variables[id]);
        match node.kind {
            NodeKind::Constant(values) => variable.value = Some(values),
            _ if node.qualifiers.is_specialization() && variable.qualifiers.storage == Storage::Const => {
                variable.qualifiers.flags |= Flags::SPECIALIZATION;
                variable.expression = Some(value);
            }
            _ => {
                let what =
                    if variable.qualifiers.storage == Storage::Uniform { "a uniform" } else { "a global `const`" };
                let place = self.extent(value);
                error!(self, NOT_CONSTANT, span, "{what} needs a constant initializer")
                    .label(place, "this is not constant");
                return self.abandon(id);
            }
        }
        None
    }

    fn initialize_to_zero(&mut self, id: VariableId, span: Span) -> Option<NodeId> {
        let Variable { ty, qualifiers, span: name, .. } = self.unit.variables[id];
        let is_writable = matches!(qualifiers.storage, Storage::Temporary | Storage::Global | Storage::Shared);
        if !self.require(&features::NULL_INITIALIZER, span) {
            return self.abandon(id);
        } else if !is_writable || self.unit.types.contents(ty).intersects(Contents::OPAQUE | Contents::OPEN_ARRAY) {
            error!(
                self,
                BAD_INITIALIZER, span, "`{{}}` initializes only a writable variable of known size that is not opaque"
            );
            return self.abandon(id);
        }
        self.unit.variables[id].qualifiers.flags |= Flags::NULL_INITIALIZED;
        if self.flow.loops == 0 {
            return None;
        }
        // SPIR-V initializes once for each call, so each turn of a loop copies from a twin that stays zero.
        let twin = Variable { name: self.unit.names.intern("zero"), is_used: true, ..self.unit.variables[id] };
        let twin = self.unit.variables.push(twin);
        let (target, zero) = (self.unit.add_symbol(id, name), self.unit.add_symbol(twin, name));
        self.unit.assign(Op::Assign, target, zero, name)
    }

    /// A list in braces means the constructor of `ty`, but allows only implicit conversions.
    fn initial_value(&mut self, initializer: Initializer, ty: Type) -> NodeId {
        let (items, span) = match initializer {
            Initializer::Expression(node) => return node,
            Initializer::List(items, span) => (items, span),
        };
        if !self.require(&features::INITIALIZER_LISTS, span) || ty.is_error() {
            return self.unit.add_error(span);
        }
        let wanted = match self.unit.types.kind(ty) {
            TypeKind::Array(_, Size::Open(_)) => Some(items.len().max(1) as u32),
            TypeKind::Array(_, size) => size.value(),
            TypeKind::Struct(id) => Some(self.unit.types.structs[id].members.len() as u32),
            TypeKind::Vector(_, count) | TypeKind::Matrix { columns: count, .. } => Some(count),
            TypeKind::Parametric(_) if self.unit.types.element(ty).is_some() => {
                Some(self.unit.types.component_count(ty))
            }
            _ => None,
        };
        if wanted != Some(items.len() as u32) {
            let needs = wanted.map_or("no braces".to_owned(), |count| format!("{count} values, not {}", items.len()));
            error!(self, BAD_INITIALIZER, span, "`{}` takes {needs}", self.unit.spell(ty));
            return self.unit.add_error(span);
        }
        let mut arguments = Arguments::new();
        for (index, item) in items.into_iter().enumerate() {
            let member = self.unit.types.as_struct(ty).map(|definition| definition.members[index].ty);
            let part = member.or(self.unit.types.element(ty)).unwrap_or(Type::ERROR);
            let value = self.initial_value(item, part);
            let found = self.unit[value].ty;
            if part.is_numeric() && !found.is_error() && !self.unit.is_convertible(found, part) {
                return self.mismatch(value, part, self.extent(value));
            }
            arguments.push(value);
        }
        self.construct(ty, &mut arguments, span, span)
    }
}
