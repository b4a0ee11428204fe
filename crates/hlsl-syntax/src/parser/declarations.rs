//! Declarations of variables, type names, namespaces, buffers and templates.

use glasswing_preprocess::TokenKind as T;

use super::{Items, Key, Parsed, Parser, Soft, Word};
use crate::{
    Attribute, Buffer, Declaration, Declarator, ExpressionId, Modifiers, NameRole, Path, Specifier, Template,
    TemplateParameter, TemplateParameterKind, Variables, code,
};

impl<'a> Parser<'_, 'a> {
    /// Declarations until a `}` or the end of the text.
    pub(super) fn declarations(&mut self) -> Vec<Declaration<'a>> {
        let mut declarations = Vec::new();
        self.items(|this| this.declaration().map(|declaration| declarations.extend(declaration)));
        declarations
    }

    /// Braces that are never closed keep what they have.
    pub(super) fn braced_declarations(&mut self) -> Parsed<&'a [Declaration<'a>]> {
        self.expect(T::LeftBrace, "`{`")?;
        let declarations = self.nested(|this| Ok(this.declarations()))?;
        let _ = self.close(T::RightBrace, "`}`");
        Ok(self.keep(&declarations))
    }

    fn declaration(&mut self) -> Parsed<Option<Declaration<'a>>> {
        let attributes = self.attributes()?;
        self.declaration_with(attributes)
    }

    /// `None` for text that declares nothing.
    pub(super) fn declaration_with(&mut self, mut attributes: &'a [Attribute<'a>]) -> Parsed<Option<Declaration<'a>>> {
        match (self.word(), self.kind_after(1)) {
            _ if self.eat(T::Semicolon) => return Ok(None),
            (Word::Key(Key::Namespace), _) => return self.namespace().map(Some),
            (Word::Key(Key::Template), T::Less) => return self.nested(|this| this.template(attributes)).map(Some),
            // An explicit instantiation asks for nothing that a use would not.
            (Word::Key(Key::Template), _) => {
                self.bump();
                return self.nested(Self::declaration).map(|_| None);
            }
            (Word::Soft(Soft::Using), T::Identifier | T::ColonColon) => return self.using().map(Some),
            (Word::Soft(Soft::StaticAssert), T::LeftParen) => return self.static_assert().map(Some),
            (Word::Soft(Soft::Access), T::Colon) => {
                self.at += 2;
                return Ok(None);
            }
            (Word::Soft(Soft::Technique), _) if !self.facts_at(self.at).role.is_type => {
                return self.technique().map(|()| None);
            }
            _ => {}
        }
        let modifiers = self.modifiers(&mut attributes)?;
        match self.word() {
            Word::Key(Key::Typedef) => self.typedef(attributes, modifiers),
            Word::Key(Key::Cbuffer | Key::Tbuffer) if !self.in_function => self.buffer(attributes, modifiers),
            _ if self.is_at_conversion() => self.conversion(attributes, modifiers),
            _ => self.variables_or_function(attributes, modifiers),
        }
        .map(Some)
    }

    fn variables_or_function(
        &mut self,
        attributes: &'a [Attribute<'a>],
        modifiers: Modifiers,
    ) -> Parsed<Declaration<'a>> {
        let ty = self.type_name_with(modifiers)?;
        let is_definition = matches!(ty.specifier, Specifier::Struct(_) | Specifier::Enum(_));
        if self.is_at(T::Semicolon) || (is_definition && self.has_broken_off()) {
            self.close(T::Semicolon, "`;`")?;
            return Ok(Declaration::Variables(self.storage.alloc(Variables { attributes, ty, declarators: &[] })));
        }
        let name = self.declared_name()?;
        if self.is_at(T::LeftParen) {
            return self.function(attributes, ty, name);
        }
        let first = self.declarator(name)?;
        let declarators = if self.is_at(T::Comma) { self.declarators_after(first)? } else { self.keep(&[first]) };
        self.close(T::Semicolon, "`;`")?;
        Ok(Declaration::Variables(self.storage.alloc(Variables { attributes, ty, declarators })))
    }

    fn declarators_after(&mut self, first: Declarator<'a>) -> Parsed<&'a [Declarator<'a>]> {
        let mut declarators = vec![first];
        while self.eat(T::Comma) {
            let name = self.declared_name()?;
            declarators.push(self.declarator(name)?);
        }
        Ok(self.keep(&declarators))
    }

    /// The name of a variable or a function.
    #[inline(always)]
    pub(super) fn declared_name(&mut self) -> Parsed<Path<'a>> {
        if self.is_at(T::Colon) && !self.in_function {
            return Ok(Path::of(self.no_identifier()));
        }
        if self.kind_after(1) == T::Identifier && self.is_at_new_statement() {
            return Err(self.unexpected("a name"));
        }
        let is_specialized = self.declares_template && self.kind_after(1) == T::Less;
        let is_plain = self.kind_after(1) != T::ColonColon && !is_specialized && !self.is_operator_at(self.at);
        let name = if is_plain && !self.is_at(T::ColonColon) { Path::of(self.identifier()?) } else { self.path()? };
        // `template <class T> T Box<T>::get()` defines a member of a template, which is none itself.
        self.declares_template &= !name.is_qualified();
        self.declare(name.last().name, false);
        Ok(name)
    }

    /// What follows a variable's name.
    #[inline(always)]
    pub(super) fn declarator(&mut self, name: Path<'a>) -> Parsed<Declarator<'a>> {
        let (sizes, annotations) = (self.array_sizes()?, self.annotations()?);
        let has_value = matches!(self.peek().kind, T::Equal | T::LeftBrace);
        let initializer = if has_value { self.initial_value(&name)? } else { None };
        Ok(Declarator { name, sizes, annotations, initializer })
    }

    fn initial_value(&mut self, name: &Path<'a>) -> Parsed<Option<ExpressionId>> {
        if self.is_at(T::Equal) && self.is_text_at(self.at + 1, "sampler_state") {
            self.at += 2;
        }
        if self.is_at(T::LeftBrace) && !self.in_function {
            self.diagnostics.warning(code::IGNORED, name.span(), "a state block in the source has no effect");
            self.skip_group(T::LeftBrace, T::RightBrace)?;
        }
        if !self.eat(T::Equal) {
            return Ok(None);
        }
        let start = self.at;
        self.initializer().or_else(|_| self.skip_initializer(start)).map(Some)
    }

    fn typedef(&mut self, mut attributes: &'a [Attribute<'a>], modifiers: Modifiers) -> Parsed<Declaration<'a>> {
        self.bump();
        let mut ty = self.type_name(&mut attributes)?;
        ty.modifiers |= modifiers;
        let declarators = self.separated(T::Semicolon, "`;`", |this| {
            let name = this.identifier()?;
            this.declare(name.name, true);
            this.declarator(Path::of(name))
        })?;
        Ok(Declaration::Typedef(self.storage.alloc(Variables { attributes, ty, declarators })))
    }

    fn using(&mut self) -> Parsed<Declaration<'a>> {
        self.bump();
        let declaration = if self.eat_key(Key::Namespace) {
            Declaration::UsingNamespace(self.path()?)
        } else if matches!(self.kind_after(1), T::Equal | T::LeftBracket) {
            let name = self.identifier()?;
            self.declare(name.name, true);
            self.attributes()?;
            self.expect(T::Equal, "`=`")?;
            Declaration::Alias { name, ty: self.storage.alloc(self.unnamed_type()?) }
        } else {
            self.eat_word(Word::Modifier(Modifiers::TYPENAME));
            Declaration::Using(self.path()?)
        };
        self.close(T::Semicolon, "`;`")?;
        Ok(declaration)
    }

    fn static_assert(&mut self) -> Parsed<Declaration<'a>> {
        let span = self.bump().span;
        self.bump();
        let condition = self.conditional()?;
        let message = (self.eat(T::Comma) && self.is_at(T::String)).then(|| self.string());
        self.close(T::RightParen, "`)`")?;
        self.close(T::Semicolon, "`;`")?;
        Ok(Declaration::StaticAssert { condition, message, span })
    }

    fn namespace(&mut self) -> Parsed<Declaration<'a>> {
        self.bump();
        let mut names = Items::new();
        while self.is_name_at(self.at) {
            names.push(self.identifier()?);
            if !self.eat(T::ColonColon) {
                break;
            }
        }
        if let [name] = names[..]
            && self.eat(T::Equal)
        {
            let target = self.path()?;
            return self.close(T::Semicolon, "`;`").map(|()| Declaration::NamespaceAlias { name, target });
        }
        let members = self.nested(|this| {
            names.iter().skip(1).try_for_each(|_| this.deepen())?;
            this.braced_declarations()
        })?;
        Ok(Declaration::Namespace { names: self.keep(&names), members, close: self.end_span() })
    }

    fn buffer(&mut self, attributes: &'a [Attribute<'a>], modifiers: Modifiers) -> Parsed<Declaration<'a>> {
        let is_texture = self.word() == Word::Key(Key::Tbuffer);
        self.bump();
        let name = if self.is_name_at(self.at) { self.identifier()? } else { self.no_identifier() };
        let (annotations, members) = (self.annotations()?, self.braced_declarations()?);
        Ok(Declaration::Buffer(self.storage.alloc(Buffer {
            attributes,
            modifiers,
            is_texture,
            name,
            annotations,
            members,
        })))
    }

    /// Effect files hold techniques, which no compiler of single shaders reads.
    fn technique(&mut self) -> Parsed<()> {
        let span = self.bump().span;
        self.eat(T::Identifier);
        self.annotations()?;
        if !self.is_at(T::LeftBrace) {
            return Err(self.unexpected("`{`"));
        }
        self.diagnostics.warning(code::IGNORED, span, "a technique has no effect");
        self.skip_group(T::LeftBrace, T::RightBrace)
    }

    fn template(&mut self, attributes: &'a [Attribute<'a>]) -> Parsed<Declaration<'a>> {
        let span = self.bump().span;
        self.scoped(|this| {
            let parameters = this.in_angle_brackets(Self::template_parameter)?;
            let own_attributes = this.attributes()?;
            let attributes = this.keep(&[attributes, own_attributes].concat());
            this.declares_template = true;
            let skimmed = std::mem::take(&mut this.skimmed);
            let declaration = this.declaration_with(attributes);
            this.declares_template = false;
            this.skimmed = skimmed;
            let declaration = declaration?.ok_or_else(|| this.unexpected("a declaration"))?;
            Ok(Declaration::Template(this.storage.alloc(Template { parameters, declaration, span })))
        })
    }

    fn template_parameter(&mut self) -> Parsed<TemplateParameter<'a>> {
        let is_keyword = matches!(self.word(), Word::Key(Key::Struct) | Word::Modifier(Modifiers::TYPENAME));
        // `typename T::type N` is a value.
        let names_type = self.path_ahead(self.at + 1).is_some_and(|path| path.end > self.at + 2);
        let kind = if self.eat_key(Key::Template) {
            self.nested(|this| this.scoped(|this| this.in_angle_brackets(Self::template_parameter)))?;
            self.bump();
            TemplateParameterKind::Template
        } else if is_keyword && !names_type {
            self.bump();
            TemplateParameterKind::Type
        } else {
            TemplateParameterKind::Value(self.bare_type_name()?)
        };
        let name = if self.is_name_at(self.at) { self.identifier()? } else { self.no_identifier() };
        let default = if self.eat(T::Equal) { Some(self.template_argument()?) } else { None };
        let is_type = !matches!(kind, TemplateParameterKind::Value(_));
        self.declare_local(
            name.name,
            NameRole { is_type, is_template: matches!(kind, TemplateParameterKind::Template) },
        );
        Ok(TemplateParameter { name, kind, default })
    }
}
