//! Prototypes and definitions of functions.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    Contents, Flags, Function, FunctionId, Layout, MAX_OVERLOADS, NodeId, NodeKind, Qualifiers, SpirvInstruction,
    Storage, Type, Variable,
};

use crate::check::Checker;
use crate::check::record::Meaning;
use crate::check::scope::Symbol;
use crate::features;
use crate::syntax::{Declarator, FullType, Identifier};

/// The flags that a parameter may have.
const PARAMETER_FLAGS: Flags = Flags::MEMORY
    .union(Flags::NO_CONTRACTION)
    .union(Flags::NON_UNIFORM)
    .union(Flags::SPIRV_BY_REFERENCE)
    .union(Flags::SPIRV_LITERAL);

/// A function's heading, while it is being read.
pub struct Prototype {
    pub(in crate::check) function: Function,
}

impl Checker<'_> {
    pub fn prototype(
        &mut self,
        result: &FullType,
        name: Identifier,
        instruction: Option<SpirvInstruction>,
    ) -> Prototype {
        let (mut qualifiers, ty) = (result.qualification.qualifiers, self.complete_type(&result.specifier, &[]));
        if !matches!(qualifiers.storage, Storage::Temporary | Storage::Global) {
            let storage = qualifiers.storage.keyword();
            error!(self, BAD_QUALIFIER, result.qualification.span, "a function's result cannot be `{storage}`");
        }
        if !qualifiers.flags.is_empty() {
            qualifiers.storage = Storage::Temporary;
        }
        self.refuse_modes(&result.qualification);
        self.require_sizes(ty, result.specifier.span);
        if self.unit.types.contents(ty).intersects(Contents::SAMPLER | Contents::ATOMIC_UINT)
            && !self.unit.dialect.has(glasswing_lang::Extension::ARB_bindless_texture)
            && instruction.is_none()
        {
            error!(
                self,
                BAD_FUNCTION, result.specifier.span, "a function cannot return a sampler, an image or a counter"
            );
        }
        if self.unit.types.contents(ty).contains(Contents::ARRAY) {
            self.require(&features::WHOLE_ARRAYS, name.span);
        }
        Prototype { function: Function { instruction, ..Function::new(name.name, ty, qualifiers, name.span) } }
    }

    pub fn ellipsis(&mut self, prototype: &mut Prototype, span: Span) {
        prototype.function.is_variadic = true;
        if prototype.function.instruction.is_none() {
            error!(self, BAD_FUNCTION, span, "only a `spirv_instruction` can take `...`");
        }
    }

    pub fn parameter(&mut self, prototype: &mut Prototype, full_type: &FullType, declarator: &Declarator) {
        let (mut qualifiers, span) = (full_type.qualification.qualifiers, declarator.span);
        let mut ty = self.complete_type(&full_type.specifier, &declarator.sizes);
        self.settle_precision(&mut qualifiers, &full_type.specifier);
        self.refuse_modes(&full_type.qualification);
        qualifiers.storage = match qualifiers.storage {
            Storage::Const | Storage::ReadOnly => Storage::ReadOnly,
            storage @ (Storage::ParameterOut | Storage::ParameterInOut) => storage,
            Storage::Temporary | Storage::ParameterIn => Storage::ParameterIn,
            other => {
                error!(self, BAD_QUALIFIER, span, "a parameter cannot be `{}`", other.keyword());
                Storage::ParameterIn
            }
        };
        let layout = self.unit.layout(qualifiers);
        let has_layout = qualifiers.layout.is_some() && Layout { spirv_decorations: None, ..*layout } != Layout::NONE;
        if !PARAMETER_FLAGS.contains(qualifiers.flags) || has_layout {
            error!(self, BAD_QUALIFIER, span, "a parameter takes no layout, interpolation or `invariant` qualifier");
        }
        if !qualifiers.storage.is_written_parameter() {
            qualifiers.flags -= Flags::NO_CONTRACTION;
        }
        if !self.check_parameter_type(ty, qualifiers, span) {
            ty = Type::ERROR;
        }
        if !full_type.specifier.sizes.is_empty() {
            self.require(&features::WHOLE_ARRAYS, span);
        }
        self.check_new_name(declarator.name, span);
        let id = self.unit.variables.push(Variable::new(declarator.name, ty, qualifiers, span));
        self.note_declaration(declarator.name, span, Meaning::Parameter(id));
        prototype.function.parameters.push(id);
    }

    fn check_parameter_type(&mut self, ty: Type, qualifiers: Qualifiers, span: Span) -> bool {
        self.require_arithmetic(ty, span);
        self.require_sizes(ty, span);
        let inner = self.unit.types.innermost(ty);
        let is_resource = inner.as_sampler().is_some() && !self.is_bindless()
            || inner.as_opaque().is_some()
                && self.unit.types.contents(inner).intersects(Contents::ATOMIC_UINT | Contents::ACCELERATION_STRUCTURE);
        if inner == Type::VOID {
            error!(self, BAD_TYPE, span, "a parameter cannot be `void`");
        } else if is_resource && qualifiers.storage.is_written_parameter() {
            error!(self, BAD_TYPE, span, "`{}` is opaque, so it cannot be `out` or `inout`", self.unit.spell(inner));
        }
        inner != Type::VOID
    }

    /// A prototype that ends in `;`.
    pub fn declare_function(&mut self, prototype: Prototype) {
        let span = prototype.function.span;
        if !self.is_global() {
            self.require(&features::LOCAL_PROTOTYPES, span);
        }
        let id = self.add_function(prototype.function);
        if !self.interface.prototyped.insert(id) {
            self.require(&features::REPEATED_PROTOTYPES, span);
        }
    }

    /// Joins the function with its earlier declaration, if it has one.
    fn add_function(&mut self, mut function: Function) -> FunctionId {
        let (name, span) = (function.name, function.span);
        let types = |function: &Function| -> smallvec::SmallVec<[Type; 8]> {
            function.parameters.iter().map(|&parameter| self.unit.variables[parameter].ty).collect()
        };
        let wanted = types(&function);
        let same_types = |other: &[Type]| {
            other.len() == wanted.len()
                && other.iter().zip(&wanted).all(|(&a, &b)| self.unit.types.same(a, b) && !a.is_error())
        };
        let earlier = self
            .functions
            .likely(&self.unit.types, name, &wanted)
            .iter()
            .copied()
            .find(|&id| same_types(&types(&self.unit.functions[id])));
        self.check_new_name(name, span);
        if self.unit.dialect.version != 110
            && self.scopes.find_here(name).is_none_or(|entry| entry.symbol != Symbol::Function)
        {
            self.declare(name, Symbol::Function, span);
        }
        if self.unit.dialect.version == 100
            && self.built_in_function(name).is_some_and(|built_in| self.exact_overload(built_in, &wanted).is_some())
        {
            self.require(&features::REPLACED_BUILT_INS, span);
        }
        if self.text(name) == self.options.source_entry_point {
            function.name = self.unit.entry_point_name;
        }
        if let Some(id) = earlier
            && self.agrees_with(id, &function)
        {
            self.note_declaration(name, span, Meaning::Function(id));
            self.note_use(name, span, self.unit.functions[id].span);
            let inlining = self.merge_inlining(self.unit.functions[id].inlining, function.inlining, span);
            if function.is_defined {
                self.unit.functions[id] = function;
            }
            self.unit.functions[id].inlining = inlining;
            return id;
        }
        let id = self.unit.functions.push(function);
        self.note_declaration(name, span, Meaning::Function(id));
        if earlier.is_none() && self.functions.all(name).len() == MAX_OVERLOADS {
            error!(self, TOO_DEEP, span, "`{}` has more than the limit of {MAX_OVERLOADS} overloads", self.text(name));
        } else if earlier.is_none() {
            self.functions.add(&self.unit.types, name, &wanted, id);
        }
        id
    }

    fn agrees_with(&mut self, earlier: FunctionId, function: &Function) -> bool {
        let (earlier, variables) = (&self.unit.functions[earlier], &self.unit.variables);
        let differs = |property: fn(Qualifiers) -> u8| {
            let pairs = earlier.parameters.iter().zip(&function.parameters);
            pairs.into_iter().any(|(&a, &b)| property(variables[a].qualifiers) != property(variables[b].qualifiers))
        };
        let problem = if function.is_defined && earlier.is_defined {
            let name = self.text(function.name);
            error!(self, REDEFINED, function.span, "`{name}` already has a body for these parameters")
                .label(earlier.span, "the earlier definition");
            return false;
        } else if !self.unit.types.same(earlier.result, function.result) {
            "another result type"
        } else if differs(|qualifiers| qualifiers.storage as u8) {
            "other `in`, `out` or `const` qualifiers"
        } else if differs(|qualifiers| qualifiers.precision as u8) {
            "other precisions"
        } else if earlier.instruction != function.instruction {
            "another `spirv_instruction`"
        } else {
            return true;
        };
        error!(
            self,
            BAD_FUNCTION,
            function.span,
            "`{}` was declared with these parameters, but {problem}",
            self.text(function.name)
        )
        .label(earlier.span, "the earlier declaration");
        true
    }

    /// Opens the scope of the parameters and the body.
    pub fn begin_function(&mut self, prototype: Prototype) -> FunctionId {
        let id = self.add_function(Function { is_defined: true, ..prototype.function });
        let function = &self.unit.functions[id];
        if function.name == self.unit.entry_point_name {
            if !function.parameters.is_empty() || !matches!(function.result, Type::VOID | Type::ERROR) {
                error!(self, BAD_FUNCTION, function.span, "the entry point must take no parameters and return `void`");
            }
            self.unit.entry_point = Some(id);
        } else if function.instruction.is_some() {
            error!(self, BAD_FUNCTION, function.span, "a `spirv_instruction` has no body");
        }
        (self.flow.function, self.flow.returns_value, self.flow.has_returned) = (Some(id), false, false);
        self.open_scope();
        for index in 0..self.unit.functions[id].parameters.len() {
            let parameter = self.unit.functions[id].parameters[index];
            let Variable { name, span, .. } = self.unit.variables[parameter];
            if name != Name::EMPTY {
                self.declare(name, Symbol::Variable(parameter), span);
            }
        }
        if self.body_has_own_scope() {
            self.open_scope();
        }
        id
    }

    fn body_has_own_scope(&self) -> bool {
        self.unit.dialect.version == 100
    }

    /// `heading` is the parenthesis that ends the parameters, and `end` the brace that ends the body.
    pub fn end_function(&mut self, id: FunctionId, body: Option<NodeId>, heading: Span, end: Span) -> NodeId {
        for _ in 0..=u8::from(self.body_has_own_scope()) {
            self.close_scope();
        }
        self.flow.function = None;
        let function = &mut self.unit.functions[id];
        (function.body, function.end) = (body, end);
        let Function { result, result_qualifiers, name, span, .. } = *function;
        let is_explained = self
            .diagnostics
            .as_slice()
            .last()
            .is_some_and(|last| last.code == crate::code::SYNTAX && last.span.start > span.start);
        if !matches!(result, Type::VOID | Type::ERROR) && !self.flow.returns_value && !is_explained {
            error!(
                self,
                BAD_RETURN,
                span,
                "`{}` returns `{}`, but has no `return`",
                self.text(name),
                self.unit.spell(result)
            );
        }
        self.unit.add(NodeKind::Function(id), result, result_qualifiers, heading)
    }
}
