//! Enumerations.

use glasswing_base::Name;
use glasswing_hlsl_syntax::{self as syntax, Enumerator};

use crate::checker::{Checked, Checker};
use crate::names::{Found, Qualifier, ScopeKind, Symbol, Wanted};
use crate::{Enum, Scalar, Type, TypeKind, Value};

impl<'a> Checker<'a> {
    pub fn enum_specifier(&mut self, definition: &'a syntax::Enum<'a>) -> Checked<Type> {
        let is_reference = definition.enumerators.is_none() && definition.underlying.is_none() && !definition.is_scoped;
        if let Some(name) = definition.name.filter(|_| is_reference) {
            let found = self.find_qualified(Qualifier::None, name, Wanted::Type)?;
            return self.symbol_type(found.symbol, name.span).map(|qualified| qualified.ty);
        }
        let (name, home) = (definition.name.map_or(Name::EMPTY, |name| name.name), self.home());
        let underlying = self.underlying_type(definition).unwrap_or(Scalar::Int);
        if let Some((name, ty)) = definition.name.zip(self.declared_enum(name)) {
            self.note_found(name, Found { symbol: Symbol::Type(ty.into()), scope: home });
        }
        let ty = self.declared_enum(name).unwrap_or_else(|| {
            let id = self.program.types.enums.push(Enum { name, underlying, is_scoped: definition.is_scoped });
            let (ty, scope) =
                (self.program.types.intern(TypeKind::Enum(id)), self.scopes.add(ScopeKind::Enum, Some(home)));
            self.scopes[scope].path = self.qualified(home, name, definition.span);
            self.scopes.of_types.insert(ty, scope);
            self.bind(name, Symbol::Type(ty.into()), definition.span);
            ty
        });
        let (scope, mut next) = (self.scopes.of_types[&ty], 0i64);
        for Enumerator { name, value } in definition.enumerators.unwrap_or_default() {
            if let Some(value) = *value {
                next =
                    self.in_scope(scope, |this| this.constant_integer(value, "an enumerator's value")).unwrap_or(next);
            }
            // Within the braces, an enumerator is still an integer.
            let constant = |ty| Symbol::Constant(Value::int(next, underlying), ty);
            self.in_scope(scope, |this| this.bind(name.name, constant(Type::scalar(underlying)), name.span));
            if !definition.is_scoped {
                self.bind(name.name, constant(ty), name.span);
            }
            next = next.wrapping_add(1);
        }
        for Enumerator { name, .. } in definition.enumerators.unwrap_or_default() {
            if let Some(Symbol::Constant(value, _)) =
                self.scopes.entry(scope, name.name, false).map(|entry| entry.value)
            {
                self.scopes.insert(scope, name.name, Symbol::Constant(value, ty), name.span);
            }
        }
        Ok(ty)
    }

    /// The enumeration of this name that was declared here without its enumerators.
    fn declared_enum(&self, name: Name) -> Option<Type> {
        let Symbol::Type(known) = self.scopes.entry(self.home(), name, true)?.value else { return None };
        let is_enum = matches!(self.types().kind(known.ty), TypeKind::Enum(_));
        (is_enum && self.scopes[self.scopes.of_types[&known.ty]].names.is_empty()).then_some(known.ty)
    }

    fn underlying_type(&mut self, definition: &'a syntax::Enum<'a>) -> Checked<Scalar> {
        let Some(stated) = &definition.underlying else { return Ok(Scalar::Int) };
        let ty = self.type_name(stated)?.ty;
        match ty.component() {
            Some(scalar) if ty.is_scalar() && !scalar.is_float() => {
                Ok(if scalar == Scalar::Bool { Scalar::Uint } else { scalar })
            }
            _ => fail!(self, BAD_TYPE, stated.span, "an enumeration's type must be an integer"),
        }
    }
}
