//! The uses of templates: their arguments, and the types and functions that they give.

use std::rc::Rc;

use glasswing_base::{Name, Span};
use glasswing_preprocess::TokenKind as T;
use glasswing_tree::{FunctionId, NodeId, NodeKind, Type, TypeKind, Value};
use smallvec::SmallVec;

use super::{Argument, Kind, Surroundings, Template};
use crate::Translator;
use crate::intrinsics::Call;
use crate::scope::Symbol;
use crate::syntax::{Lost, Parsed, TypeName};

/// Instances of instances have names that double in length.
const MAX_NAME: usize = 1 << 12;

impl Template {
    /// Its surroundings, with `arguments` for its first parameters.
    pub(super) fn with(&self, arguments: &[Argument]) -> Surroundings {
        let mut all = self.surroundings.clone();
        all.bindings.extend(self.parameters.iter().zip(arguments).map(|(it, argument)| (it.name, argument.symbol())));
        all
    }
}

impl Translator<'_> {
    /// The qualified name of the templates that `name` means here.
    pub(super) fn template_named(&self, name: Name) -> Option<Name> {
        self.search(name, |name| self.templates.has(name).then_some(name))
    }

    pub fn method_template(&self, ty: Type, name: Name) -> Option<Name> {
        let own = |ty| {
            let path = self.struct_path(self.unit.types.struct_id(ty)?);
            self.unit.names.get(&[self.text(path), "::", self.text(name)].concat()).filter(|&it| self.templates.has(it))
        };
        self.lineage(ty).filter(|_| !self.templates.is_empty()).find_map(own)
    }

    fn kind_of(&self, family: Name) -> Kind {
        self.templates.by_name[&family][0].kind
    }

    /// Reads a path in which `Row<float, 3>` and other names of types stand for those types. It gives the name, the
    /// place after it, and whether that is within a `>>`. Looking ahead reads a path twice, so it is remembered.
    pub(in crate::syntax) fn template_path_at(&mut self, place: usize) -> (Name, usize, bool) {
        let key = (place, self.templates.reading.0);
        if let Some(&known) = self.templates.paths.get(&key) {
            return known;
        }
        let outer = (std::mem::replace(&mut self.cursor.at, place), std::mem::take(&mut self.cursor.has_split_shift));
        let name = self.nested(Self::template_path).unwrap_or_else(|Lost| {
            self.cursor.at = self.after_type_arguments(place + 1).unwrap_or(place + 1);
            self.cursor.has_split_shift = false;
            self.faulty_type()
        });
        let found = (name, self.cursor.at, self.cursor.has_split_shift);
        (self.cursor.at, self.cursor.has_split_shift) = outer;
        self.templates.paths.insert(key, found);
        found
    }

    /// A name for the type of what has already caused an error.
    fn faulty_type(&mut self) -> Name {
        let name = self.intern("@error");
        self.scopes.add_global(name, Symbol::Type(TypeName::of(Type::ERROR)));
        name
    }

    fn template_path(&mut self) -> Parsed<Name> {
        let (mut name, span) = self.identifier()?;
        loop {
            let is_hidden = !matches!(self.lookup(name), None | Some(Symbol::Type(_)));
            let family = self.template_named(name).filter(|&it| self.kind_of(it) != Kind::Function && !is_hidden);
            if let Some(family) = family.filter(|_| self.is_at(T::Less)) {
                let arguments = self.template_arguments()?;
                name = self.type_instance(family, arguments, span).unwrap_or_else(|Lost| self.faulty_type());
            }
            let skipped = usize::from(self.is_text_at(self.cursor.at + 1, "template"));
            if !self.is_at(T::ColonColon) || !self.is_name_at(self.cursor.at + 1 + skipped) {
                return Ok(name);
            }
            self.deepen()?;
            self.cursor.at += 1 + skipped;
            let member = self.bump().name();
            name = match self.lookup(name) {
                Some(Symbol::Type(owner)) if owner.ty.is_error() => name,
                Some(Symbol::Type(owner)) => self.member_path(name, owner.ty, member),
                _ => self.join(name, "::", member),
            };
        }
    }

    /// `name::member`, where `name` may be another name of the structure `owner`, and `member` may be a base's.
    fn member_path(&mut self, name: Name, owner: Type, member: Name) -> Name {
        let paths: Vec<Name> =
            self.lineage(owner).filter_map(|ty| Some(self.struct_path(self.unit.types.struct_id(ty)?))).collect();
        for path in paths {
            let full = self.join(path, "::", member);
            let is_known = self.scopes.global(full).is_some()
                || self.functions.overloads.contains_key(&full)
                || self.templates.has(full);
            if is_known && !self.text(path).ends_with(&["::", self.text(name)].concat()) {
                return full;
            }
        }
        self.join(name, "::", member)
    }

    /// `<...>`
    pub(super) fn template_arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.expect(T::Less, "`<`")?;
        let mut arguments = Vec::new();
        while !matches!(self.peek().kind, T::Greater | T::ShiftRight) {
            arguments.push(self.nested(Self::template_argument)?);
            if self.cursor.has_split_shift || !self.eat(T::Comma) {
                break;
            }
        }
        self.close_angle().map(|()| arguments)
    }

    fn template_argument(&mut self) -> Parsed<Argument> {
        let at = self.cursor.at;
        if self.is_modifier_at(at) || self.after_type(at).is_some_and(|end| self.token_at(end).kind != T::LeftParen) {
            let name = self.unnamed_type()?;
            return if name.ty.is_error() { Err(Lost) } else { Ok(Argument::Type(name)) };
        }
        let node = self.with_angles(true, Self::conditional)?;
        match (self.unit[node].kind, self.ty(node)) {
            (NodeKind::Constant(values), ty) if ty.is_scalar() => return Ok(Argument::Value(values, ty)),
            (_, Type::ERROR) => {}
            _ => {
                _ = error!(self, NOT_CONSTANT, self.span(node), "a template's argument is a type or a constant scalar")
            }
        }
        Err(Lost)
    }

    /// All arguments of `template`, with defaults for the missing ones. `None` if those given do not fit.
    pub(super) fn all_arguments(&mut self, template: &Template, given: &[Option<Argument>]) -> Option<Vec<Argument>> {
        let mut all = Vec::new();
        (given.len() <= template.parameters.len()).then_some(())?;
        for (index, parameter) in template.parameters.iter().enumerate() {
            let argument = match given.get(index).copied().flatten() {
                Some(argument) => argument,
                None => self.replay(parameter.default?, template.with(&all), Self::template_argument).ok()?,
            };
            all.push(match (argument, parameter.value_type) {
                (Argument::Type(_), None) => argument,
                (Argument::Value(values, _), Some(place)) => {
                    let ty = self.replay(place, template.with(&all), Self::unnamed_type).ok()?.ty;
                    let value = self.unit.values(values)[0].convert(ty.component().filter(|_| ty.is_scalar())?);
                    Argument::Value(self.unit.add_values(&[value]), ty)
                }
                _ => return None,
            });
        }
        Some(all)
    }

    /// Equal arguments, and only those, are spelt alike.
    pub(super) fn spell_argument(&self, argument: Argument) -> String {
        match argument {
            Argument::Type(TypeName { ty, .. }) => {
                let inner = self.unit.types.innermost(ty);
                let id = self.unit.types.struct_id(inner).filter(|_| !self.unit.types.is_block(inner));
                match (id, inner.as_sampler()) {
                    (Some(id), _) => {
                        let (own, path) = (self.unit.types.structs[id].name, self.struct_path(id));
                        let is_global = matches!(self.scopes.global(path), Some(Symbol::Type(it)) if it.ty == inner);
                        let spelt = self.spell(ty);
                        match is_global {
                            true => spelt.replacen(self.text(own), self.text(path), 1),
                            false => format!("{spelt}#{}", id.index()),
                        }
                    }
                    (_, Some(it)) => {
                        format!("{}<{}{}#{}>", self.spell(ty), it.scalar.name(), it.components, it.texel_type)
                    }
                    _ => self.spell(ty),
                }
            }
            Argument::Value(values, _) => match self.unit.values(values)[0] {
                Value::Float(value) => value.to_string(),
                Value::Bool(value) => u8::from(value).to_string(),
                value => value.as_i64().to_string(),
            },
        }
    }

    fn instance_name(&mut self, name: Name, arguments: &[Argument], span: Span) -> Parsed<Name> {
        let spelt: Vec<String> = arguments.iter().map(|&it| self.spell_argument(it)).collect();
        let text = format!("{}<{}>", self.text(name), spelt.join(", "));
        if text.len() > MAX_NAME {
            return Err(self.give_up(span, &format!("this instance's name passes the limit of {MAX_NAME} bytes")));
        }
        Ok(self.intern(&text))
    }

    /// Gives the qualified name of the instance, under which it is a global type.
    fn type_instance(&mut self, family: Name, given: Vec<Argument>, span: Span) -> Parsed<Name> {
        let (primary, errors) = (self.templates.by_name[&family][0].clone(), self.diagnostics.error_count());
        let Some(arguments) = self.all_arguments(&primary, &given.into_iter().map(Some).collect::<Vec<_>>()) else {
            error!(self, BAD_TEMPLATE, span, "these arguments do not fit `{}`", self.text(family))
                .label(primary.span, "its parameters");
            return Err(Lost);
        };
        let full = self.instance_name(family, &arguments, span)?;
        if self.scopes.global(full).is_some() {
            return Ok(full);
        }
        let own = self.instance_name(primary.name, &arguments, span)?;
        let (template, bound) = self.specialization(family, &arguments, span).unwrap_or((primary, arguments.clone()));
        self.replay(template.rest, template.with(&bound), |this| {
            if template.kind == Kind::Alias {
                return this.aliased_type().map(|aliased| this.scopes.add_global(full, Symbol::Type(aliased)));
            }
            let id = this.begin_struct(own, template.span);
            let ty = this.unit.types.intern(TypeKind::Struct(id));
            let symbol = Symbol::Type(TypeName::of(ty));
            this.scopes.add_global(full, symbol);
            this.scopes.add_local(template.name, symbol, Span::NONE);
            this.templates.bindings.push((template.name, symbol));
            this.templates.origins.insert(ty, (family, arguments));
            if template.is_defined { this.struct_definition(id, ty, span) } else { Ok(()) }
        })?;
        self.blame(full, errors, span);
        Ok(full)
    }

    /// The specialization that fits `arguments`, and its own arguments. Of several, that with the fewest parameters.
    fn specialization(
        &mut self,
        family: Name,
        arguments: &[Argument],
        span: Span,
    ) -> Option<(Rc<Template>, Vec<Argument>)> {
        let all = self.templates.by_name[&family].clone();
        let fit = |it: Rc<Template>| self.match_pattern(&it, family, arguments).map(|bound| (it, bound));
        let mut fitting: Vec<_> = all.into_iter().filter(|it| it.is_defined).filter_map(fit).collect();
        fitting.sort_by_key(|it| std::cmp::Reverse(it.1.len()));
        let best = fitting.pop()?;
        if let Some(other) = fitting.last().filter(|it| it.1.len() == best.1.len()) {
            error!(self, BAD_TEMPLATE, span, "several specializations of `{}` fit", self.text(family))
                .label(best.0.span, "this one")
                .label(other.0.span, "and this one");
        }
        Some(best)
    }

    /// Whether a `<` follows a name, and begins the arguments of a function or a method.
    pub(in crate::syntax) fn is_at_type_arguments(&self, object: Option<NodeId>, name: Name) -> bool {
        self.is_at(T::Less)
            && match object.map(|it| self.ty(it)) {
                Some(ty) => self.buffer_of(ty).is_some() || self.method_template(ty, name).is_some(),
                None if self.lookup(name).is_some() => false,
                None => self.function_template(None, name).is_some() || self.text(name).starts_with("vk::"),
            }
    }

    fn function_template(&self, object: Option<NodeId>, name: Name) -> Option<Name> {
        let this = self.flow.this.map(|this| self.unit.variables[this].ty);
        let method = object.map(|it| self.ty(it)).or(this).and_then(|ty| self.method_template(ty, name));
        let family = method.or_else(|| self.template_named(name).filter(|_| object.is_none()));
        family.filter(|&it| self.kind_of(it) == Kind::Function)
    }

    /// The `<...>(...)` of a call.
    pub(in crate::syntax) fn call_with_types(
        &mut self,
        object: Option<NodeId>,
        name: Name,
        span: Span,
    ) -> Parsed<NodeId> {
        let (explicit, arguments) = (self.template_arguments()?, self.arguments()?);
        if self.any_faulty(&arguments) {
            return Ok(self.unit.add_error(span));
        }
        if self.function_template(object, name).is_some() {
            self.templates.explicit = Some(explicit);
            return Ok(match object {
                Some(object) => self.call_method(object, name, arguments, span),
                None => self.call(name, arguments, span),
            });
        }
        let built = match *explicit {
            [Argument::Type(it)] => self.typed_intrinsic(object, name, it.ty, Call { arguments: &arguments, span }),
            _ => None,
        };
        Ok(built.unwrap_or_else(|| faulty!(self, BAD_TEMPLATE, span, "no `{}` takes these `<...>`", self.text(name))))
    }

    /// Adds the instances of the templates called `name` that these arguments ask for. Gives whether there is a
    /// template of which no instance fits, which it then reports.
    pub fn add_instances(
        &mut self,
        (object, name): (Option<NodeId>, Name),
        arguments: &[NodeId],
        candidates: &mut SmallVec<[FunctionId; 2]>,
        span: Span,
    ) -> bool {
        let Some(family) = self.function_template(object, name) else { return false };
        let explicit = self.templates.explicit.take();
        let mut ranked: Vec<_> = candidates.drain(..).filter(|_| explicit.is_none()).map(|it| (0, it)).collect();
        let all = self.templates.by_name[&family].clone();
        let has_definition = all.iter().any(|it| it.is_defined);
        for template in all.iter().filter(|it| it.pattern.is_none() && (it.is_defined || !has_definition)) {
            let Some((bound, generality)) = self.deduce(template, explicit.as_deref().unwrap_or(&[]), arguments) else {
                continue;
            };
            ranked.extend(self.function_instance(template, &bound, &bound, span).map(|it| (2 + generality, it)));
            if let Some((special, own)) = self.specialization(family, &bound, span) {
                ranked.extend(self.function_instance(&special, &own, &bound, span).map(|it| (1, it)));
            }
        }
        // Of two with the same parameters, the less general one serves.
        let types = |function| self.functions.signature(function).parameters.iter().map(|it| it.declared.type_name.ty);
        let is_best =
            |it: &&(usize, FunctionId)| !ranked.iter().any(|other| other.0 < it.0 && types(other.1).eq(types(it.1)));
        for &(_, function) in ranked.iter().filter(is_best) {
            candidates.extend(Some(function).filter(|it| !candidates.contains(it)));
        }
        let is_lost = candidates.is_empty() && !crate::intrinsics::names().contains(&self.text(name));
        if is_lost && !self.cursor.has_given_up {
            let (name, types) = (self.text(name), self.spell_all(arguments));
            error!(self, BAD_TEMPLATE, span, "the arguments of the template `{name}` do not follow from `({types})`")
                .label(all[0].span, "a candidate");
        }
        is_lost
    }

    /// Reads only the signature. `shown` are the arguments in its name.
    fn function_instance(
        &mut self,
        template: &Template,
        bound: &[Argument],
        shown: &[Argument],
        span: Span,
    ) -> Option<FunctionId> {
        let (name, errors) = (self.instance_name(template.name, shown, span).ok()?, self.diagnostics.error_count());
        // The reading of a template within an instance tells it from that within another.
        let scope = template.surroundings.prefixes.last().map_or(name, |&prefix| self.join(prefix, "::", name));
        if let Some(&known) = self.templates.functions.get(&(template.start, scope)) {
            return known;
        }
        let instance = self.replay(template.start, template.with(bound), |this| {
            let attributes = this.attributes()?;
            let mut notes = this.notes_from(&attributes);
            let (result, start) = (this.full_type(&mut notes)?, this.peek().span);
            this.cursor.at = template.rest;
            let mut signature = this.named_signature((scope, start), result, notes)?;
            signature.owner = match this.scopes.prefixes.last().and_then(|&it| this.scopes.global(it)) {
                Some(Symbol::Type(owner)) => Some(owner.ty),
                _ => None,
            };
            for parameter in &mut signature.parameters {
                if !this.check_value_type(&parameter.declared) {
                    parameter.declared.type_name.ty = Type::ERROR;
                }
            }
            let (owner, function) = (signature.owner, this.add_function(signature));
            this.unit.functions[function].is_defined = template.is_defined;
            this.note_instruction(function, &attributes);
            if template.is_defined {
                this.defer_body(function, this.cursor.at, owner);
            }
            Ok(function)
        });
        self.blame(scope, errors, span);
        *self.templates.functions.entry((template.start, scope)).or_insert(instance.ok())
    }
}
