//! Notes declarations, uses and scopes for an editor. Types are described at the end, when they are complete.

use glasswing_base::index::{self, Declaration, Extent, Index, Kind, Members, Scope, ScopeId, TypeId, Typed};
use glasswing_base::{Name, Span};
use glasswing_tree::{FunctionId, NodeId, Storage, StructId, Type, Unit, Value, Variable, VariableId};
use rustc_hash::FxHashMap;

use super::Checker;
use super::scope::Symbol;
use crate::syntax::Identifier;

/// The most components of a constant that are shown.
const MOST_COMPONENTS: usize = 16;

#[derive(Clone, Copy)]
pub enum Meaning {
    Symbol(Symbol),
    Function(FunctionId),
    /// It is in no scope, unless a body follows.
    Parameter(VariableId),
}

struct Noted {
    identifier: Identifier,
    meaning: Meaning,
    scope: ScopeId,
}

pub struct Recorder {
    index: Index,
    declared: Vec<Noted>,
    scope: ScopeId,
    /// The name after each `.`, with what stands before it.
    selections: Vec<(Span, NodeId)>,
    /// The name of each callee, with its call.
    calls: Vec<(Span, NodeId)>,
    types: FxHashMap<Type, TypeId>,
    member_scopes: FxHashMap<StructId, ScopeId>,
}

impl Checker<'_> {
    pub fn start_recording(&mut self) {
        let mut index = Index::default();
        let scope = index.scopes.push(Scope::default());
        let (declared, selections, calls, types, member_scopes) = Default::default();
        self.recorder = Some(Box::new(Recorder { index, declared, scope, selections, calls, types, member_scopes }));
    }

    #[inline]
    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    #[inline]
    pub(super) fn note_declaration(&mut self, name: Name, span: Span, meaning: Meaning) {
        if let Some(recorder) = &mut self.recorder {
            recorder.declare(Identifier { name, span }, meaning);
        }
    }

    /// A variable whose declaration has a syntax error.
    pub fn note_faulty(&mut self, Identifier { name, span }: Identifier) {
        self.note_declaration(name, span, Meaning::Symbol(Symbol::Faulty));
    }

    #[inline]
    pub(super) fn note_use(&mut self, name: Name, span: Span, target: Span) {
        if let Some(recorder) = &mut self.recorder {
            recorder.index.add_use(name, span, target);
        }
    }

    /// Notes that a name means what the scopes have for it. Of several overloads, it means none yet.
    #[inline]
    pub(super) fn note_name(&mut self, name: Name, span: Span) {
        if self.is_recording() {
            self.look_up_and_note(name, span);
        }
    }

    #[cold]
    fn look_up_and_note(&mut self, name: Name, span: Span) {
        let Some(entry) = self.scopes.find(name) else { return };
        if entry.symbol != Symbol::Function || self.functions.all(name).len() == 1 {
            self.note_use(name, span, entry.span);
        }
    }

    #[inline]
    pub fn note_selection(&mut self, base: NodeId, name: Span) {
        if let Some(recorder) = &mut self.recorder {
            recorder.selections.push((name, base));
        }
    }

    #[inline]
    pub fn note_result(&mut self, callee: Identifier, call: NodeId) {
        if let Some(recorder) = &mut self.recorder {
            recorder.calls.push((callee.span, call));
            if self.is_faulty(call) {
                self.look_up_and_note(callee.name, callee.span);
            }
        }
    }

    /// Gives the innermost scope its text.
    pub fn note_extent(&mut self, span: Span) {
        if let Some(recorder) = &mut self.recorder {
            recorder.index.extents.push(Extent { scope: recorder.scope, span });
        }
    }

    pub fn take_index(&mut self) -> Option<Index> {
        self.recorder.take().map(|recorder| recorder.finish(self.unit))
    }
}

impl Recorder {
    #[cold]
    fn declare(&mut self, identifier: Identifier, meaning: Meaning) {
        if identifier.name != Name::EMPTY {
            self.declared.push(Noted { identifier, meaning, scope: self.scope });
        }
    }

    #[cold]
    pub fn open_scope(&mut self) {
        self.scope = self.index.scopes.push(Scope { parent: Some(self.scope), ..Scope::default() });
    }

    #[cold]
    pub fn close_scope(&mut self) {
        self.scope = self.index.scopes[self.scope].parent.unwrap_or(Scope::GLOBAL);
    }

    fn finish(mut self, unit: &Unit) -> Index {
        for noted in std::mem::take(&mut self.declared) {
            let declaration = self.describe(unit, &noted);
            self.index.declarations.extend(declaration);
        }
        unit.types.structs.handles().for_each(|id| _ = self.member_scope(unit, id));
        for (span, base) in std::mem::take(&mut self.selections) {
            let ty = self.type_id(unit, unit[base].ty);
            self.index.selections.push(Typed { span, ty });
        }
        let calls = std::mem::take(&mut self.calls).into_iter().map(|(span, call)| (span, unit[call].ty));
        for (span, ty) in calls.chain(unit.nodes.values().map(|node| (node.span, node.ty))) {
            if !ty.is_error() && !span.is_none() {
                let ty = self.type_id(unit, ty);
                self.index.expressions.push(Typed { span, ty });
            }
        }
        self.index
    }

    fn describe(&mut self, unit: &Unit, noted: &Noted) -> Option<Declaration> {
        let new = |kind| Declaration::new(noted.identifier.name, noted.identifier.span, kind, Some(noted.scope));
        let variable_kind = if noted.scope == Scope::GLOBAL { Kind::Global } else { Kind::Local };
        Some(match noted.meaning {
            Meaning::Symbol(Symbol::Variable(id)) => self.variable(unit, id, new(variable_kind)),
            Meaning::Parameter(id) => self.variable(unit, id, Declaration { scope: None, ..new(Kind::Parameter) }),
            Meaning::Symbol(Symbol::Member(block, position)) => {
                let member = unit.types.as_struct(unit.variables[block].ty)?.members.get(position as usize)?;
                Declaration { ty: Some(self.type_id(unit, member.ty)), ..new(Kind::Field) }
            }
            Meaning::Symbol(Symbol::Type(ty)) => Declaration { ty: Some(self.type_id(unit, ty)), ..new(Kind::Struct) },
            Meaning::Symbol(Symbol::Block) => new(Kind::Block),
            Meaning::Symbol(Symbol::Faulty) => new(variable_kind),
            // Each overload is noted by itself.
            Meaning::Symbol(Symbol::Function) => return None,
            Meaning::Function(id) => {
                let (function, start) = (&unit.functions[id], self.index.parameters.len() as u32);
                for &parameter in &function.parameters {
                    let Variable { name, ty, qualifiers, .. } = unit.variables[parameter];
                    let (ty, storage) = (self.type_id(unit, ty), qualifiers.storage);
                    let direction = if storage.is_written_parameter() { storage.keyword() } else { "" };
                    self.index.parameters.push(index::Parameter { name, ty, direction });
                }
                let parameters = start..self.index.parameters.len() as u32;
                Declaration { ty: Some(self.type_id(unit, function.result)), parameters, ..new(Kind::Function) }
            }
        })
    }

    fn variable(&mut self, unit: &Unit, id: VariableId, mut declaration: Declaration) -> Declaration {
        let Variable { ty, qualifiers, value, .. } = unit.variables[id];
        let storage = qualifiers.storage;
        if storage == Storage::ParameterIn || storage.is_written_parameter() {
            declaration.kind = Kind::Parameter;
        }
        if !matches!(storage, Storage::Temporary | Storage::Global | Storage::ParameterIn) {
            declaration.storage = if storage == Storage::ReadOnly { "const" } else { storage.keyword() };
        }
        declaration.value = value.map(|values| spell_constant(unit, ty, unit.values(values)).into());
        Declaration { ty: Some(self.type_id(unit, ty)), ..declaration }
    }

    fn type_id(&mut self, unit: &Unit, ty: Type) -> TypeId {
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let id = self.index.types.push(index::Type { name: unit.spell(ty), members: Members::None });
        self.types.insert(ty, id);
        self.index.types[id].members = match unit.types.struct_id(ty).or_else(|| unit.types.referent(ty)) {
            Some(definition) => Members::Scope(self.scope_of(definition)),
            None if ty.is_scalar() || ty.is_vector() => Members::Components(ty.rows()),
            None => unit.types.element(ty).map_or(Members::None, |element| Members::Array(self.type_id(unit, element))),
        };
        id
    }

    fn scope_of(&mut self, id: StructId) -> ScopeId {
        let scopes = &mut self.index.scopes;
        *self.member_scopes.entry(id).or_insert_with(|| scopes.push(Scope { is_unordered: true, ..Scope::default() }))
    }

    /// Declares the members of a structure or a block.
    fn member_scope(&mut self, unit: &Unit, id: StructId) -> ScopeId {
        let scope = self.scope_of(id);
        for member in &unit.types.structs[id].members {
            let ty = Some(self.type_id(unit, member.ty));
            let declaration = Declaration::new(member.name, member.span, Kind::Field, Some(scope));
            self.index.declarations.push(Declaration { ty, ..declaration });
        }
        scope
    }
}

fn spell_constant(unit: &Unit, ty: Type, values: &[Value]) -> String {
    let spell = |value: &Value| match *value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Uint(value) => format!("{value}u"),
        Value::Float(value) if ty.component() == Some(glasswing_tree::Scalar::Double) => format!("{value:?}"),
        Value::Float(value) => format!("{:?}", value as f32),
        Value::String(text) => format!("{:?}", &unit.names[text]),
    };
    let mut list: Vec<String> = values.iter().take(MOST_COMPONENTS).map(spell).collect();
    list.extend((values.len() > MOST_COMPONENTS).then(|| "...".to_owned()));
    if ty.is_scalar() { list.concat() } else { format!("{}({})", unit.spell(ty), list.join(", ")) }
}
