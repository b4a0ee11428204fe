//! Turns the notes into an index, now that types and values are complete.

use glasswing_base::index::{self, Declaration, Index, Kind, Members, Scope, TypeId, Typed};
use glasswing_base::{Name, Span};
use glasswing_hlsl_syntax::{self as syntax, Specifier};
use rustc_hash::FxHashMap;

use super::{Meaning, Noted, Recorder};
use crate::checker::Checker;
use crate::names::{ScopeId, ScopeKind, Symbol};
use crate::{
    Declared, ExpressionKind, Modifiers, Scalar, Shape, Type, TypeKind, Value, Variable, VariableId, VariableKind,
};

/// The most components of a constant that is shown.
const MOST_COMPONENTS: u32 = 16;

struct Describer<'c, 'a> {
    checker: &'c Checker<'a>,
    index: Index,
    types: FxHashMap<Type, TypeId>,
}

fn index_scope(scope: ScopeId) -> index::ScopeId {
    index::ScopeId::at(scope.index())
}

fn direction(modifiers: Modifiers) -> &'static str {
    match (modifiers.contains(Modifiers::IN), modifiers.contains(Modifiers::OUT)) {
        (true, true) => "inout",
        (false, true) => "out",
        _ => "",
    }
}

fn storage(modifiers: Modifiers) -> &'static str {
    match modifiers {
        _ if modifiers.contains(Modifiers::STATIC | Modifiers::CONST) => "static const",
        _ if modifiers.contains(Modifiers::OUT) => direction(modifiers),
        _ => (modifiers & (Modifiers::STATIC | Modifiers::CONST | Modifiers::GROUP_SHARED)).word(),
    }
}

impl Checker<'_> {
    pub fn take_index(&mut self) -> Option<Index> {
        let Recorder { index, declared, selections, patch_functions, .. } = *self.recorder.take()?;
        let mut describer = Describer { checker: self, index, types: FxHashMap::default() };
        for scope in self.scopes.all() {
            describer.index.scopes.push(Scope {
                parent: scope.parent.map(index_scope),
                included: scope.included.iter().copied().map(index_scope).collect(),
                is_unordered: matches!(scope.kind, ScopeKind::Struct(_)),
            });
        }
        describer.index.declarations.reserve(declared.len());
        for noted in &declared {
            let declaration = describer.describe(noted);
            describer.index.declarations.extend(declaration);
        }
        for (span, ty) in selections {
            let ty = describer.type_id(ty);
            describer.index.selections.push(Typed { span, ty });
        }
        // What the checker adds has the span of its operand.
        let is_written = |kind: &ExpressionKind| !matches!(kind, ExpressionKind::Convert(_) | ExpressionKind::This);
        for expression in self.program.expressions.values().filter(|expression| is_written(&expression.kind)) {
            let ty = describer.type_id(self.concrete_type(expression.ty));
            describer.index.expressions.push(Typed { span: expression.span, ty });
        }
        for named in patch_functions {
            let functions = self.program.functions.values().map(|function| &function.declared);
            let target = functions.rev().find(|function| function.name == named.name);
            describer.index.add_use(named.name, named.span, target.map_or(Span::NONE, |function| function.span));
        }
        Some(describer.index)
    }
}

impl Describer<'_, '_> {
    fn describe(&mut self, noted: &Noted<'_>) -> Option<Declaration> {
        let (checker, name) = (self.checker, noted.identifier);
        let new = |kind| Declaration::new(name.name, name.span, kind, Some(index_scope(noted.scope)));
        let is_member = matches!(checker.scopes[noted.scope].kind, ScopeKind::Struct(_));
        let function_kind = if is_member { Kind::Method } else { Kind::Function };
        Some(match noted.meaning {
            Meaning::Symbol(Symbol::Variable(id)) => self.variable(id, new(Kind::Global)),
            Meaning::Parameter(id) => self.variable(id, Declaration { scope: None, ..new(Kind::Parameter) }),
            Meaning::Symbol(Symbol::Field(owner, field)) => {
                self.typed(checker.types().structs[owner].fields[field as usize].declared.ty, new(Kind::Field))
            }
            Meaning::Symbol(Symbol::Constant(value, ty)) => {
                let value = Some(value.as_int().to_string().into());
                self.typed(ty, Declaration { value, ..new(Kind::Enumerator) })
            }
            Meaning::Symbol(Symbol::Type(own)) => {
                let kind = match checker.types().kind(own.ty) {
                    TypeKind::Struct(id) if checker.types().structs[id].name == name.name => Kind::Struct,
                    TypeKind::Enum(id) if checker.types().enums[id].name == name.name => Kind::Enum,
                    _ => Kind::Alias,
                };
                self.typed(own.ty, new(kind))
            }
            Meaning::Symbol(Symbol::Namespace(scope)) => {
                let ty = self.named_type(name.name, Members::Scope(index_scope(scope)));
                Declaration { ty: Some(ty), ..new(Kind::Namespace) }
            }
            Meaning::Symbol(Symbol::Template(_)) => new(Kind::Struct),
            Meaning::Symbol(Symbol::VariableTemplate(_)) => new(Kind::Global),
            // Each overload is noted by itself.
            Meaning::Symbol(_) => return None,
            Meaning::Function(id) => {
                let (function, start) = (&checker.program.functions[id], self.index.parameters.len() as u32);
                for &parameter in &function.parameters {
                    let Declared { name, ty, modifiers, .. } = checker.program.variables[parameter].declared;
                    let ty = self.type_id(ty);
                    self.index.parameters.push(index::Parameter { name, ty, direction: direction(modifiers) });
                }
                let parameters = start..self.index.parameters.len() as u32;
                let storage = match function.declared.attribute("shader") {
                    Some(_) => "[shader]",
                    None => (function.declared.modifiers & Modifiers::EXPORT).word(),
                };
                self.typed(function.declared.ty, Declaration { parameters, storage, ..new(function_kind) })
            }
            Meaning::FunctionTemplate(function) => self.function_template(function, new(function_kind)),
            Meaning::TemplateParameter => new(Kind::TemplateParameter),
            Meaning::Buffer => Declaration { storage: "cbuffer", ..new(Kind::Block) },
        })
    }

    fn typed(&mut self, ty: Type, declaration: Declaration) -> Declaration {
        Declaration { ty: Some(self.type_id(ty)), ..declaration }
    }

    fn variable(&mut self, id: VariableId, declaration: Declaration) -> Declaration {
        let Variable { declared, kind, .. } = &self.checker.program.variables[id];
        let kind = match kind {
            VariableKind::Local => Kind::Local,
            VariableKind::Parameter => Kind::Parameter,
            _ => Kind::Global,
        };
        let (storage, value) = (storage(declared.modifiers), self.value(id).map(String::into));
        self.typed(declared.ty, Declaration { kind, storage, value, ..declaration })
    }

    fn value(&self, id: VariableId) -> Option<String> {
        let (checker, ty) = (self.checker, self.checker.program.variables[id].declared.ty);
        let initializer = checker.fixed_initializer(id)?;
        if checker.types().component_count(ty) > MOST_COMPONENTS {
            return None;
        }
        let spell = |value: Value| match value {
            Value::Bool(value) => value.to_string(),
            Value::Int(value) if ty.component() == Some(Scalar::Uint64) => (value as u64).to_string(),
            Value::Int(value) => value.to_string(),
            Value::Float(value) if ty.component() == Some(Scalar::Double) => format!("{value:?}"),
            Value::Float(value) => format!("{:?}", value as f32),
            Value::String(text) => format!("{:?}", checker.text(text)),
        };
        let list = checker.component_values(initializer)?.map(spell).collect::<Vec<_>>().join(", ");
        Some(match checker.types().underlying(ty) {
            single if single.is_scalar() => list,
            numbers if numbers.is_numeric() => format!("{}({list})", checker.spell(ty)),
            _ => format!("{{ {list} }}"),
        })
    }

    /// Its types are only names.
    fn function_template(&mut self, function: &syntax::Function, declaration: Declaration) -> Declaration {
        let written = |this: &mut Self, ty: &syntax::TypeName| match &ty.specifier {
            Specifier::Named(path) => this.named_type(path.last().name, Members::None),
            _ => this.type_id(Type::ERROR),
        };
        let start = self.index.parameters.len() as u32;
        for parameter in function.parameters {
            let (name, ty) = (parameter.declarator.name.last().name, written(self, &parameter.ty));
            self.index.parameters.push(index::Parameter { name, ty, direction: direction(parameter.ty.modifiers) });
        }
        let parameters = start..self.index.parameters.len() as u32;
        Declaration { ty: Some(written(self, &function.result)), storage: "template", parameters, ..declaration }
    }

    fn named_type(&mut self, name: Name, members: Members) -> TypeId {
        self.index.types.push(index::Type { name: self.checker.text(name).to_owned(), members })
    }

    #[inline]
    fn type_id(&mut self, ty: Type) -> TypeId {
        self.types.get(&ty).copied().unwrap_or_else(|| self.add_type(ty))
    }

    fn add_type(&mut self, ty: Type) -> TypeId {
        let (checker, types) = (self.checker, self.checker.types());
        let scope_of = |ty| checker.scopes.of_types.get(&ty).map(|&scope| Members::Scope(index_scope(scope)));
        let members = match types.kind(ty) {
            TypeKind::Numeric(_, Shape::Matrix { rows, columns }) => Members::Matrix { rows, columns },
            TypeKind::Numeric(_, shape) => Members::Components(shape.count()),
            TypeKind::Array(element, _) => Members::Array(self.type_id(element)),
            TypeKind::Object(object) if object.class.is_constant_buffer() => {
                scope_of(types.element(object).ty).unwrap_or(Members::None)
            }
            TypeKind::Object(_) => Members::Methods,
            _ => scope_of(ty).unwrap_or(Members::None),
        };
        let id = self.index.types.push(index::Type { name: checker.spell(ty), members });
        self.types.insert(ty, id);
        id
    }
}
