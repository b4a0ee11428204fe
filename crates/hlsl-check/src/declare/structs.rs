//! Structures, their bases, their fields and bit fields.

use glasswing_base::{Name, Span};
use glasswing_hlsl_syntax::{self as syntax, Annotation, MAX_NESTING, Path};

use super::{Deferred, Subject};
use crate::checker::{Checked, Checker, Context, Failed, Site};
use crate::names::{Found, Qualifier, ScopeId, ScopeKind, Symbol, Wanted};
use crate::record::Meaning;
use crate::{Bits, Declared, Field, Length, Modifiers, Scalar, Struct, StructId, Type, TypeKind};

impl<'a> Checker<'a> {
    /// `struct Name`, with or without a definition.
    pub fn struct_specifier(&mut self, definition: &'a syntax::Struct<'a>) -> Checked<Type> {
        let id = match self.declared_struct(definition)? {
            Some(ty) if definition.members.is_none() => return Ok(ty),
            Some(ty) => self.types().struct_id(ty).filter(|&id| self.awaits_definition(id)),
            None => None,
        };
        let name = definition.name.as_ref().map_or(Name::EMPTY, |path| path.last().name);
        let id = id.unwrap_or_else(|| {
            let id = self.begin_struct(name, definition.span);
            let ty = self.struct_type(id);
            self.bind(name, Symbol::Type(ty.into()), definition.span);
            id
        });
        let is_lazy = self.here.origin.is_some() && self.enclosing_struct().is_some() && name != Name::EMPTY;
        match definition.members {
            None => {}
            Some(_) if is_lazy => {
                _ = self.pending.inner_structs.insert(id, Deferred { syntax: definition, site: self.site() })
            }
            Some(_) => self.define_struct(id, definition),
        }
        Ok(self.struct_type(id))
    }

    /// The type that the name of `definition` already has: in this scope for a definition, and otherwise in any.
    fn declared_struct(&mut self, definition: &'a syntax::Struct<'a>) -> Checked<Option<Type>> {
        let Some(path) = &definition.name else { return Ok(None) };
        if path.is_qualified() || path.last_arguments().is_some() {
            return self.named_type(path).map(|qualified| Some(qualified.ty));
        }
        let (name, scope) = (path.last(), self.home());
        let found = match definition.members {
            Some(_) => self.scopes.entry(scope, name.name, true).map(|entry| Found { symbol: entry.value, scope }),
            None => self.find(name.name, Wanted::Type),
        };
        let Some(found @ Found { symbol: Symbol::Type(known), .. }) = found else { return Ok(None) };
        self.note_found(name, found);
        if definition.members.is_some() {
            self.note_declaration(name, Meaning::Symbol(found.symbol));
        }
        Ok(Some(known.ty))
    }

    pub fn struct_type(&self, id: StructId) -> Type {
        self.types().structs[id].ty
    }

    pub fn struct_scope(&self, id: StructId) -> ScopeId {
        self.scopes.of_types[&self.struct_type(id)]
    }

    /// Whether no definition of `id` has begun.
    pub fn awaits_definition(&self, id: StructId) -> bool {
        self.types().structs[id].depth == 0
    }

    pub fn begin_struct(&mut self, name: Name, span: Span) -> StructId {
        let (home, id) = (self.home(), StructId::at(self.types().structs.len()));
        let (path, ty) = (self.qualified(home, name, span), self.program.types.intern(TypeKind::Struct(id)));
        let scope = self.scopes.add(ScopeKind::Struct(id), Some(home));
        self.scopes[scope].path = path;
        self.scopes.of_types.insert(ty, scope);
        self.program.types.structs.push(Struct {
            name,
            path,
            span,
            ty,
            is_nested: matches!(self.scopes[home].kind, ScopeKind::Struct(_)),
            is_instance: self.here.origin.is_some(),
            base: None,
            fields: Vec::new(),
            is_complete: false,
            component_count: 0,
            holds_resources: false,
            depth: 0,
            instance_of: None,
        })
    }

    /// Checks the bases and the members. The bodies of methods come last, so that they see every member.
    pub fn define_struct(&mut self, id: StructId, definition: &'a syntax::Struct<'a>) {
        let (ty, scope, around) = (self.struct_type(id), self.struct_scope(id), self.here.site.scope);
        if self.scopes[around].kind == ScopeKind::Template {
            self.scopes[scope].parent = Some(around);
        }
        let header = &mut self.program.types.structs[id];
        (header.depth, header.span) = (1, definition.span);
        let name = header.name;
        self.scopes.insert(scope, name, Symbol::Type(ty.into()), Span::NONE);
        let (context, buffer) =
            (Context::at(Site { scope, ..self.here.site }, self.here.origin), self.pending.buffer.take());
        self.note_extent(scope, definition.span, definition.close);
        self.pending.open_structs += 1;
        self.within(context, |this| {
            for base in definition.bases {
                let _ = this.in_scope(around, |this| this.inherit(id, base));
            }
            this.declarations(definition.members.unwrap_or_default());
        });
        self.pending.open_structs -= 1;
        self.program.types.structs[id].is_complete = true;
        if self.types().structs[id].depth > MAX_NESTING {
            self.give_up(definition.span, format!("this structure nests deeper than the limit of {MAX_NESTING}"));
        }
        if self.pending.open_structs == 0 {
            std::mem::take(&mut self.pending.methods).into_iter().for_each(|method| self.check_body(method, None));
        }
        self.pending.buffer = buffer;
    }

    fn inherit(&mut self, id: StructId, path: &'a Path<'a>) -> Checked<()> {
        let ty = self.named_type(path)?.ty;
        let Some(base) = self.types().struct_id(ty) else {
            return fail!(self, BAD_TYPE, path.span(), "a base must be a structure, not a `{}`", self.spell(ty));
        };
        self.require_complete(base, path.span())?;
        let (own_scope, base_scope) = (self.struct_scope(id), self.struct_scope(base));
        self.scopes[own_scope].included.push(base_scope);
        let Struct { component_count, holds_resources, depth, .. } = self.types().structs[base];
        let own = &mut self.program.types.structs[id];
        match own.base {
            // An interface brings no data.
            Some(_) if component_count == 0 => {}
            Some(_) if own.component_count > 0 => {
                return fail!(self, BAD_TYPE, path.span(), "only one base can have data");
            }
            _ => {
                (own.base, own.component_count, own.holds_resources, own.depth) =
                    (Some(base), component_count, holds_resources, depth + 1)
            }
        }
        Ok(())
    }

    pub fn require_complete(&mut self, id: StructId, span: Span) -> Checked<()> {
        self.instantiate_struct(id, span)?;
        if self.types().structs[id].is_complete {
            return Ok(());
        }
        let ty = self.struct_type(id);
        fail!(self, BAD_TYPE, span, "`{}` is not complete here", self.spell(ty))
    }

    pub(super) fn declare_field(
        &mut self,
        owner: StructId,
        mut declared: Declared,
        declarator: &'a syntax::Declarator<'a>,
    ) {
        let is_open = matches!(self.types().kind(declared.ty), TypeKind::Array(_, Length::Open));
        if is_open && self.rules.refuses_ill_formed && !self.types().holds_resources(declared.ty) {
            error!(self, BAD_TYPE, declared.span, "a member that is an array needs a size");
        }
        if self.require_value_type(declared.ty, declared.span).is_err() {
            declared.ty = Type::ERROR;
        }
        if declarator.initializer.is_some() {
            warning!(self, IGNORED, declared.span, "a member's initializer has no effect");
        }
        self.check_attributes(&declared, Subject::Field);
        let width = self.bit_width(&mut declared, declarator.annotations).unwrap_or_else(|Failed| {
            declared.ty = Type::ERROR;
            None
        });
        let bits = width.map(|width| self.place_bits(owner, declared.ty, width));
        self.add_field(owner, Field { declared, bits });
    }

    /// A name after a `:` is a semantic, unless it is a constant and the member is an integer.
    fn bit_width(&mut self, declared: &mut Declared, annotations: &[Annotation]) -> Checked<Option<u32>> {
        let ty = self.types().underlying(declared.ty);
        let scalar = ty.component().filter(|scalar| ty.is_scalar() && !scalar.is_float());
        let width = match annotations.first() {
            Some(&Annotation::BitWidth(width)) => self.constant_count(width, "a bit field's width")?,
            Some(&Annotation::Semantic(name)) if scalar.is_some() && self.scopes.is_declared_anywhere(name.name) => {
                let constant = self.trial(|this| {
                    let found = this.find_qualified(Qualifier::None, name, Wanted::Anything)?;
                    this.use_symbol(found.symbol, name)
                });
                let Some(value) = constant.ok().and_then(|constant| self.scalar_value(constant)) else {
                    return Ok(None);
                };
                declared.semantic = None;
                value.as_int() as u32
            }
            _ => return Ok(None),
        };
        let least = u32::from(declared.name != Name::EMPTY);
        if !scalar.is_some_and(|scalar| (least..=scalar.bits()).contains(&width)) || declared.has(Modifiers::STATIC) {
            return fail!(
                self,
                BAD_BIT_FIELD,
                declared.span,
                "a bit field is an integer, of one bit up to all those of its type"
            );
        }
        Ok(Some(width))
    }

    /// Neighbours fill a word from its lowest bit.
    fn place_bits(&self, owner: StructId, ty: Type, width: u32) -> Bits {
        let word = |ty| self.types().underlying(ty).component().unwrap_or(Scalar::Uint);
        let used = self.types().structs[owner].fields.last().and_then(|last| {
            let (Bits { offset, width: last_width, .. }, last_word) = (last.bits?, word(last.declared.ty));
            let is_alike = if self.rules.bit_fields_share_by_type {
                last_word == word(ty)
            } else {
                last_word.bits() == word(ty).bits()
            };
            // A bit field without bits ends its word.
            let is_ended = last_width == 0 && width > 0;
            (is_alike && !is_ended && offset + last_width + width <= last_word.bits()).then_some(offset + last_width)
        });
        Bits { starts_word: used.is_none(), offset: used.unwrap_or(0), width }
    }

    pub fn add_field(&mut self, owner: StructId, field: Field) {
        let (types, &Declared { name, span, ty, .. }) = (self.types(), &field.declared);
        // A list gives no value to a bit field without a name.
        let count = if name == Name::EMPTY { 0 } else { types.component_count(ty) };
        let (holds_resources, depth) = (types.holds_resources(ty), types.depth(ty));
        let definition = &mut self.program.types.structs[owner];
        definition.component_count = definition.component_count.saturating_add(count);
        definition.holds_resources |= holds_resources;
        definition.depth = definition.depth.max(depth + 1);
        definition.fields.push(field);
        let index = definition.fields.len() as u32 - 1;
        // glslang lets members share a name, which then means the first.
        let is_hidden = !self.rules.refuses_meaningless
            && self
                .scopes
                .entry(self.struct_scope(owner), name, false)
                .is_some_and(|earlier| matches!(earlier.value, Symbol::Field(..)));
        if !is_hidden {
            self.bind(name, Symbol::Field(owner, index), span);
        }
    }
}
