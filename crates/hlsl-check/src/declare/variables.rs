//! Local, static and constant variables, and which of the globals are uniforms.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, Declarator};
use smallvec::SmallVec;

use super::{Deferred, Subject};
use crate::checker::{Checked, Checker, Context, Failed};
use crate::names::{Qualifier, ScopeKind, Symbol, Wanted};
use crate::{
    Attribute, Class, Declared, Length, Modifiers, Qualified, Type, TypeKind, Variable, VariableId, VariableKind,
};

/// What all the names of one declaration share.
pub struct Common {
    base: Qualified,
    modifiers: Modifiers,
    attributes: Vec<Attribute>,
}

impl<'a> Checker<'a> {
    #[inline(always)]
    pub fn common(&mut self, ty: &'a syntax::TypeName<'a>, attributes: &[syntax::Attribute]) -> Common {
        let base = self.type_name(ty).unwrap_or(Type::ERROR.into());
        let has_order = base.modifiers.intersects(Modifiers::PRAGMA_ORDER);
        let own = if has_order { ty.modifiers - Modifiers::PRAGMA_ORDER } else { ty.modifiers };
        Common { base, modifiers: own | base.modifiers, attributes: self.attributes(attributes) }
    }

    #[inline(always)]
    pub fn declared(&mut self, common: &Common, declarator: &Declarator) -> Declared {
        let name = declarator.name.last();
        let ty = self.array_type(common.base.ty, declarator.sizes, name.span).unwrap_or(Type::ERROR);
        let ty = if common.base.ty == Type::ERROR { Type::ERROR } else { ty };
        let mut declared = Declared::new(name.name, name.span, ty, common.modifiers);
        if !common.attributes.is_empty() {
            declared.attributes = common.attributes.clone();
        }
        self.annotate(&mut declared, declarator.annotations);
        declared
    }

    /// Gives the new variables, but for fields and the members of a `cbuffer`.
    pub fn variables(&mut self, variables: &'a syntax::Variables<'a>) -> SmallVec<[VariableId; 2]> {
        let (common, mut all) = (self.common(&variables.ty, variables.attributes), SmallVec::new());
        for declarator in variables.declarators {
            if declarator.name.is_qualified() {
                let _ = self.define_static_member(&common, declarator);
                continue;
            }
            let declared = self.declared(&common, declarator);
            if let Some(owner) = self.enclosing_struct().filter(|_| !declared.has(Modifiers::STATIC)) {
                self.declare_field(owner, declared, declarator);
                continue;
            }
            let id = self.declare_variable(declared, declarator.initializer);
            match self.program.variables[id].kind {
                VariableKind::BufferMember(buffer) => self.program.buffers[buffer].members.push(id),
                _ => all.push(id),
            }
        }
        all
    }

    fn variable_kind(&self, declared: &Declared, has_initializer: bool) -> VariableKind {
        let is_constant = declared.has(Modifiers::CONST) && has_initializer && !declared.has(Modifiers::UNIFORM);
        let is_shared =
            declared.has(Modifiers::GROUP_SHARED) && !(self.pending.buffer.is_some() && self.rules.has_dxc_layouts);
        let is_own = declared.has(Modifiers::STATIC) || is_shared;
        match self.pending.buffer {
            _ if self.scopes[self.home()].kind == ScopeKind::Block => VariableKind::Local,
            _ if is_own || declared.ty == Type::STRING || declared.specialization().is_some() => VariableKind::Static,
            Some(buffer) => VariableKind::BufferMember(buffer),
            None if is_constant && !self.rules.const_globals_are_uniform => VariableKind::Static,
            None => VariableKind::Uniform,
        }
    }

    /// A variable that no name leads to yet.
    #[inline(always)]
    pub fn add_variable(&mut self, mut declared: Declared, kind: VariableKind) -> VariableId {
        if kind != VariableKind::Parameter && self.require_value_type(declared.ty, declared.span).is_err() {
            declared.ty = Type::ERROR;
        }
        let is_global = !matches!(kind, VariableKind::Local | VariableKind::Parameter);
        let path = if is_global { self.qualified(self.home(), declared.name, declared.span) } else { declared.name };
        self.program.variables.push(Variable {
            declared,
            path,
            kind,
            initializer: None,
            value: None,
            is_written: false,
        })
    }

    fn declare_variable(&mut self, declared: Declared, initializer: Option<syntax::ExpressionId>) -> VariableId {
        let (&Declared { name, span, .. }, kind) = (&declared, self.variable_kind(&declared, initializer.is_some()));
        self.check_attributes(&declared, if kind == VariableKind::Local { Subject::Local } else { Subject::Global });
        if let Some(problem) = self.variable_problem(&declared, initializer.is_some()) {
            error!(
                self,
                BAD_MODIFIER,
                declared.attribute("vk::push_constant").map_or(span, |attribute| attribute.span),
                "{problem}"
            );
        }
        if initializer.is_some()
            && !self.rules.has_references
            && self.types().class(declared.ty).is_some_and(Class::is_storage_buffer)
        {
            error!(self, UNSUPPORTED, span, "in glslang's HLSL a variable cannot refer to another buffer")
                .note("HLSL 2021 and DXC's dialect allow it");
        }
        let (id, sees_itself) = (self.add_variable(declared, kind), self.rules.sees_own_initializer);
        if sees_itself {
            self.bind(name, Symbol::Variable(id), span);
        }
        match (initializer, self.enclosing_struct()) {
            (Some(syntax), Some(_)) if self.here.origin.is_some() => {
                self.pending.initializers.insert(id, Deferred { syntax, site: self.site() });
            }
            (Some(initializer), _) => self.initialize_variable(id, initializer),
            (None, Some(owner)) => _ = self.pending.bare_statics.insert(id, owner),
            (None, None) => self.require_size(id),
        }
        if !sees_itself {
            self.bind(name, Symbol::Variable(id), span);
        }
        id
    }

    fn variable_problem(&self, declared: &Declared, has_initializer: bool) -> Option<&'static str> {
        if declared.has(Modifiers::IN | Modifiers::OUT) {
            return Some("only a parameter can be `in` or `out`");
        }
        if !self.rules.refuses_ill_formed || (declared.attributes.is_empty() && declared.ty != Type::STRING) {
            return None;
        }
        let has = |name| declared.attribute(name).is_some();
        let is_static = declared.has(Modifiers::STATIC);
        Some(match () {
            () if declared.ty == Type::STRING && !has_initializer => "a string needs an initializer",
            () if (has("vk::ext_builtin_input") || has("vk::ext_builtin_output")) && !is_static => {
                "a built-in variable must be `static`"
            }
            () if has("vk::ext_builtin_input") && !declared.has(Modifiers::CONST) => "a built-in input must be `const`",
            () if has("vk::input_attachment_index") && is_static => "a subpass input cannot be `static`",
            () if has("vk::constant_id") && is_static => "a specialization constant cannot be `static`",
            () if has("vk::push_constant") && self.types().class(declared.ty) == Some(Class::BufferPointer) => {
                "a push constant must be a structure; make the pointer its member"
            }
            () => return None,
        })
    }

    fn require_size(&mut self, id: VariableId) {
        let Variable { declared: Declared { ty, span, .. }, kind, .. } = self.program.variables[id];
        let is_own = matches!(kind, VariableKind::Local | VariableKind::Static);
        if is_own && matches!(self.types().kind(ty), TypeKind::Array(_, Length::Open)) {
            error!(self, BAD_TYPE, span, "this array needs a size or an initializer");
            self.program.variables[id].declared.ty = Type::ERROR;
        }
    }

    pub fn initialize_variable(&mut self, id: VariableId, initializer: syntax::ExpressionId) {
        let Variable { declared: Declared { ty, span, .. }, kind, .. } = self.program.variables[id];
        let is_written = !matches!(self.tree.expressions[initializer].kind, syntax::ExpressionKind::Error);
        if is_written && !matches!(kind, VariableKind::Local | VariableKind::Static) {
            warning!(
                self,
                IGNORED,
                span,
                "a global that is not `static` is a uniform, so its initializer has no effect"
            );
        }
        let Ok(value) = self.initial_value(ty, initializer) else {
            // Otherwise each use as a constant, or of the missing size, would be another error.
            let declared = &self.program.variables[id].declared;
            if declared.has(Modifiers::CONST) || matches!(self.types().kind(ty), TypeKind::Array(_, Length::Open)) {
                self.program.variables[id].declared.ty = Type::ERROR;
            }
            return;
        };
        let ty = self.ty(value);
        let variable = &mut self.program.variables[id];
        (variable.initializer, variable.declared.ty) = (Some(value), ty);
        let is_single = self.types().underlying(ty).is_scalar();
        if (is_single && self.fixed_initializer(id).is_some()) || ty == Type::STRING {
            self.program.variables[id].value = self.scalar_value(value);
        }
    }

    /// `const int S::size = 3;`
    fn define_static_member(&mut self, common: &Common, declarator: &'a Declarator<'a>) -> Checked<()> {
        let (qualifier, name) = (self.qualifier(&declarator.name)?, declarator.name.last());
        let (Symbol::Variable(id), Qualifier::Scope(scope)) =
            (self.find_qualified(qualifier, name, Wanted::Anything)?.symbol, qualifier)
        else {
            return fail!(self, BAD_MODIFIER, name.span, "only a static member can be defined outside its structure");
        };
        let Some(initializer) = declarator.initializer else { return Ok(()) };
        if self.pending.bare_statics.remove(&id).is_none() && self.pending.initializers.remove(&id).is_none() {
            error!(self, REDEFINED, name.span, "`{}` already has a value", self.text(name.name));
            return Err(Failed);
        }
        let context = self.context_within(scope);
        self.within(context, |this| {
            let ty = this.declared(common, declarator).ty;
            if matches!(this.types().kind(this.program.variables[id].declared.ty), TypeKind::Array(_, Length::Open)) {
                this.program.variables[id].declared.ty = ty;
            }
            this.initialize_variable(id, initializer);
        });
        Ok(())
    }

    /// Gives a static member of an instance its value, when it is first used.
    pub fn require_value(&mut self, id: VariableId, span: Span) -> Checked<()> {
        if let Some(Deferred { syntax, site }) = self.pending.initializers.remove(&id) {
            let context = Context::at(site, self.here.origin.or(Some(span)));
            return self.nested(span, |this| {
                this.within(context, |this| this.initialize_variable(id, syntax));
                Ok(())
            });
        }
        match self.pending.bare_statics.get(&id) {
            Some(&owner) => self.apply_outside_definitions(owner, self.program.variables[id].declared.name, span),
            None => Ok(()),
        }
    }
}
