//! Notes declarations, uses and scopes for an editor. [`describe`] turns the notes into an index at the end.

mod describe;

use glasswing_base::index::{Extent, Index, ScopeId as IndexScope};
use glasswing_base::{Name, Span};
use glasswing_hlsl_syntax::{self as syntax, Identifier};
use rustc_hash::FxHashMap;

use crate::checker::Checker;
use crate::names::{Found, Overload, ScopeId, Symbol};
use crate::{Declared, FunctionId, Type, Value, VariableId};

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Symbol(Symbol),
    Function(FunctionId),
    FunctionTemplate(&'a syntax::Function<'a>),
    /// It is in no scope, unless a body follows.
    Parameter(VariableId),
    TemplateParameter,
    Buffer,
}

struct Noted<'a> {
    identifier: Identifier,
    meaning: Meaning<'a>,
    scope: ScopeId,
}

#[derive(Default)]
pub struct Recorder<'a> {
    index: Index,
    declared: Vec<Noted<'a>>,
    /// The name after each `.`, with the type before it.
    selections: Vec<(Span, Type)>,
    /// The scopes do not know where the parameters of templates are written.
    template_parameters: FxHashMap<(ScopeId, Name), Span>,
    /// The name in each `[patchconstantfunc("name")]`.
    patch_functions: Vec<Identifier>,
}

impl<'a> Recorder<'a> {
    #[cold]
    fn declare(&mut self, identifier: Identifier, meaning: Meaning<'a>, scope: ScopeId) {
        if identifier.name != Name::EMPTY {
            self.declared.push(Noted { identifier, meaning, scope });
        }
    }
}

impl<'a> Checker<'a> {
    #[inline]
    pub fn note_declaration(&mut self, identifier: Identifier, meaning: Meaning<'a>) {
        if self.recorder.is_some() {
            let scope = self.home();
            self.recorder.iter_mut().for_each(|recorder| recorder.declare(identifier, meaning, scope));
        }
    }

    pub fn note_template_parameter(&mut self, scope: ScopeId, identifier: Identifier) {
        if let Some(recorder) = &mut self.recorder {
            recorder.template_parameters.insert((scope, identifier.name), identifier.span);
            recorder.declare(identifier, Meaning::TemplateParameter, scope);
        }
    }

    #[inline]
    pub fn note_use(&mut self, Identifier { name, span }: Identifier, target: Span) {
        if let Some(recorder) = &mut self.recorder {
            recorder.index.add_use(name, span, target);
        }
    }

    /// Notes what a look-up found. Functions wait for their call.
    #[inline]
    pub fn note_found(&mut self, identifier: Identifier, found: Found) {
        if self.recorder.is_some() {
            let target = self.declared_at(identifier.name, found);
            self.note_use(identifier, target.unwrap_or_default());
        }
    }

    #[inline(never)]
    fn declared_at(&self, name: Name, found: Found) -> Option<Span> {
        match found.symbol {
            Symbol::Variable(id) => return Some(self.program.variables[id].declared.span),
            Symbol::Field(owner, field) => {
                return Some(self.types().structs[owner].fields[field as usize].declared.span);
            }
            Symbol::Functions(_) | Symbol::Intrinsic(_) => return None,
            _ => {}
        }
        let entry = |scope| Some((scope, self.scopes.entry(scope, name, found.symbol.is_type_like())?));
        let mut entries = self.with_included(found.scope).into_iter().filter_map(entry);
        let (scope, entry) = entries.find(|(_, entry)| entry.value == found.symbol)?;
        if !entry.span.is_none() {
            return Some(entry.span);
        }
        let parameter = self.recorder.as_ref()?.template_parameters.get(&(scope, name)).copied();
        // What is left is the name of a structure within itself.
        parameter.or_else(|| match found.symbol {
            Symbol::Type(own) => Some(self.types().structs[self.types().struct_id(own.ty)?].span),
            _ => None,
        })
    }

    #[inline]
    pub fn note_overload(&mut self, identifier: Identifier, overload: Overload) {
        if self.recorder.is_some() {
            let target = match overload {
                Overload::Function(id) => self.program.functions[id].declared.span,
                Overload::Template(id) => self.template_name(id).span,
            };
            self.note_use(identifier, target);
        }
    }

    /// A faulty call still means the function, if there is only one.
    #[cold]
    pub fn note_only_overload(&mut self, identifier: Identifier, overloads: &[Overload]) {
        if let [only] = *overloads {
            self.note_overload(identifier, only);
        }
    }

    #[inline]
    pub fn note_selection(&mut self, ty: Type, name: Span) {
        if let Some(recorder) = &mut self.recorder {
            recorder.selections.push((name, ty));
        }
    }

    /// Gives `scope` the text from the token `first` to the token `last`.
    #[inline]
    pub fn note_extent(&mut self, scope: ScopeId, first: Span, last: Span) {
        if let Some(recorder) = &mut self.recorder {
            let (scope, span) = (IndexScope::at(scope.index()), Span::new(first.start, last.start));
            recorder.index.extents.push(Extent { scope, span });
        }
    }

    pub fn note_unchecked(&mut self, span: Span) {
        self.recorder.iter_mut().for_each(|recorder| recorder.index.unchecked.push(span));
    }

    /// A hull shader names its second function in a string.
    #[inline]
    pub fn note_patch_function(&mut self, function: &Declared) {
        if let Some(recorder) = &mut self.recorder
            && let Some(argument) = function.attribute("patchconstantfunc").and_then(|it| it.arguments.first())
            && let Some(Value::String(name)) = argument.value
        {
            let quoted = self.program[argument.expression].span;
            recorder.patch_functions.push(Identifier { name, span: Span::new(quoted.start + 1, quoted.end - 1) });
        }
    }
}
