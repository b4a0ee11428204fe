//! Members, swizzles and indices.

use glasswing_base::Span;
use glasswing_hlsl_syntax::{self as syntax, ExpressionKind as Syntax, Identifier};

use crate::checker::{Checked, Checker, Failed};
use crate::names::{Symbol, Wanted};
use crate::{
    Access, Cell, Class, Dimension, ExpressionId, ExpressionKind, Length, Object, Picks, Scalar, Shape, StructId,
    Texture, Type, TypeKind,
};

/// The cells that a matrix swizzle such as `_m00_m11` or `_11_22` names.
fn matrix_cells(text: &str, rows: u32, columns: u32) -> Option<Picks<Cell>> {
    let cell = |part: &str| {
        let (row, column) = match *part.as_bytes() {
            [b'm', row, column] => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
            [row, column] => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
            _ => return None,
        };
        (u32::from(row) < rows && u32::from(column) < columns).then(|| Cell::new(row, column))
    };
    Picks::of(text.strip_prefix('_')?.split('_').map(cell))
}

fn vector_components(text: &str, size: u32) -> Option<Picks<u8>> {
    let within = |letters: &[u8; 4]| {
        let position = |letter| letters[..size as usize].iter().position(|&it| it == letter).map(|index| index as u8);
        Picks::of(text.bytes().map(position))
    };
    within(b"xyzw").or_else(|| within(b"rgba"))
}

impl<'a> Checker<'a> {
    /// A field of `owner`, which `object` is or derives from.
    pub fn field(&mut self, object: ExpressionId, owner: StructId, field: u32, span: Span) -> Checked<ExpressionId> {
        let (object, ty) = (self.base(object, owner), self.types().structs[owner].fields[field as usize].declared.ty);
        if ty == Type::ERROR { Err(Failed) } else { Ok(self.add(ExpressionKind::Member { object, field }, ty, span)) }
    }

    /// `object.name`
    pub(super) fn select(&mut self, object: ExpressionId, name: Identifier) -> Checked<ExpressionId> {
        let object = self.contents(object);
        self.note_selection(self.ty(object), name.span);
        if name.name == glasswing_base::Name::EMPTY {
            // The parser has reported that it is missing.
            return Err(Failed);
        }
        let (ty, text) = (self.ty(object), self.text(name.name));
        let swizzle = match self.types().kind(ty) {
            TypeKind::Struct(id) => return self.select_member(object, id, name),
            TypeKind::Numeric(_, Shape::Matrix { rows, columns }) => matrix_cells(text, rows, columns)
                .map(|cells| (cells.len(), ExpressionKind::MatrixSwizzle { object, cells })),
            TypeKind::Numeric(_, shape) => vector_components(text, shape.count())
                .map(|components| (components.len(), ExpressionKind::Swizzle { object, components })),
            TypeKind::Array(_, Length::Fixed(length)) if text == "Length" && self.rules.arrays_have_length => {
                return Ok(self.add(ExpressionKind::Constant(crate::Value::Int(length.into())), Type::UINT, name.span));
            }
            _ => None,
        };
        match swizzle.zip(ty.component()) {
            Some(((count, kind), scalar)) => {
                Ok(self.add(kind, Type::numeric(scalar, Shape::scalar_or_vector(count as u32)), name.span))
            }
            None => fail!(self, NO_MEMBER, name.span, "`{}` has no `{text}`", self.spell(ty)),
        }
    }

    fn select_member(&mut self, object: ExpressionId, id: StructId, name: Identifier) -> Checked<ExpressionId> {
        self.instantiate_struct(id, name.span)?;
        let scope = self.scopes.of_types[&self.ty(object)];
        let found = self.find_member(scope, name.name, Wanted::Anything).inspect(|&found| self.note_found(name, found));
        match found.map(|found| found.symbol) {
            Some(Symbol::Field(owner, field)) => self.field(object, owner, field, name.span),
            Some(symbol) => self.use_symbol(symbol, name),
            None => Err(self.no_member(self.ty(object), name)),
        }
    }

    #[cold]
    pub fn no_member(&mut self, ty: Type, name: Identifier) -> Failed {
        if self.tree.skipped_names.contains(&name.name) {
            return Failed;
        }
        let members = self.scopes.of_types.get(&ty).map_or(&[][..], |&scope| &self.scopes[scope].names);
        let near = glasswing_base::nearest(self.text(name.name), members.iter().map(|&member| self.text(member)))
            .map(str::to_owned);
        let error = error!(self, NO_MEMBER, name.span, "`{}` has no `{}`", self.spell(ty), self.text(name.name));
        if let Some(near) = near {
            error.fix(format!("did you mean `{near}`?"), name.span, near);
        }
        Failed
    }

    /// `object.Base::name`
    pub(super) fn select_path(
        &mut self,
        object: syntax::ExpressionId,
        path: &'a syntax::Path<'a>,
    ) -> Checked<ExpressionId> {
        let object = self.expression(object)?;
        let object = self.contents(object);
        let scope = self.scopes.of_types.get(&self.ty(object)).copied().unwrap_or(self.here.site.scope);
        match self.in_scope(scope, |this| this.resolve(path, Wanted::Anything))? {
            Symbol::Field(owner, field) if self.derives_from(self.ty(object), owner) => {
                self.field(object, owner, field, path.span())
            }
            symbol => self.use_symbol(symbol, path.last()),
        }
    }

    /// `object[index]`
    pub(super) fn subscript(
        &mut self,
        object: syntax::ExpressionId,
        index: syntax::ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        if let Syntax::Index { object: selection, index: level } = self.tree.expressions[object].kind
            && let Syntax::Member { object: texture, name } = self.tree.expressions[selection].kind
            && matches!(self.text(name), "mips" | "sample")
        {
            let [texture, level, index] = *self.expressions(&[texture, level, index])? else { return Err(Failed) };
            if let Some(object @ Object { class: Class::Texture(shape), .. }) = self.types().object(self.ty(texture)) {
                return self.texel(texture, (object, shape), Some(level), index, span);
            }
            let member = self.select(texture, Identifier { name, span: self.tree.expressions[selection].span })?;
            let row = self.index(member, level, self.tree.expressions[object].span)?;
            return self.index(row, index, span);
        }
        let (object, index) = (self.expression(object), self.expression(index));
        self.index(object?, index?, span)
    }

    /// `value` as integers of `shape`. Those of 32 bits keep their sign.
    pub fn as_integers(&mut self, value: ExpressionId, shape: Shape) -> Checked<ExpressionId> {
        let own = self.types().underlying(self.ty(value)).component().map(Scalar::stored);
        self.convert_number(value, Type::numeric(own.filter(|&own| own == Scalar::Int).unwrap_or(Scalar::Uint), shape))
    }

    fn index(&mut self, object: ExpressionId, index: ExpressionId, span: Span) -> Checked<ExpressionId> {
        let (object, ty) = (self.contents(object), self.ty(object));
        let (element, count) = match self.types().kind(ty) {
            TypeKind::Numeric(scalar, Shape::Vector(size)) => (Type::scalar(scalar), Some(size)),
            TypeKind::Numeric(scalar, Shape::Matrix { rows, columns }) => {
                (Type::numeric(scalar, Shape::Vector(columns)), Some(rows))
            }
            TypeKind::Numeric(..) if self.scalar_value(index).is_some_and(|value| value.as_int() == 0) => {
                return Ok(object);
            }
            TypeKind::Array(element, length) => {
                (element, if let Length::Fixed(count) = length { Some(count) } else { None })
            }
            TypeKind::Object(resource) => match resource.class {
                Class::Texture(shape) => return self.texel(object, (resource, shape), None, index, span),
                Class::StructuredBuffer(_) => (self.types().element(resource).ty, None),
                Class::AppendBuffer | Class::ConsumeBuffer if !self.rules.refuses_ill_formed => {
                    (self.types().element(resource).ty, None)
                }
                Class::InputPatch | Class::OutputPatch => {
                    (self.types().element(resource).ty, Some(self.types().number(resource, 1)))
                }
                Class::ResourceHeap | Class::SamplerHeap => return self.heap_element(resource.class, index, span),
                _ => return self.overloaded_index(object, index, span),
            },
            _ => return self.overloaded_index(object, index, span),
        };
        let own = self.types().underlying(self.ty(index)).component().filter(|scalar| scalar.is_integer());
        let index = self.convert_number(index, Type::scalar(own.map_or(Scalar::Uint, Scalar::concrete)))?;
        if let Some(position) = self.scalar_value(index).map(|value| value.as_int())
            && !(0..count.map_or(i64::MAX, i64::from)).contains(&position)
        {
            // A template may hold such an index in a branch that its instance never takes.
            // DXC takes an array of one element for one of any length.
            let is_open = count.is_none() || (count == Some(1) && !ty.is_numeric());
            if self.here.origin.is_none() && !(is_open && self.rules.refuses_ill_formed) {
                return fail!(self, BAD_INDEX, span, "the index {position} is outside `{}`", self.spell(ty));
            }
        }
        Ok(self.add(ExpressionKind::Index { object, index }, element, span))
    }

    fn overloaded_index(&mut self, object: ExpressionId, index: ExpressionId, span: Span) -> Checked<ExpressionId> {
        let call = self.overloaded("[]", &[object, index], span);
        call.unwrap_or_else(|| fail!(self, BAD_INDEX, span, "a `{}` cannot be indexed", self.spell(self.ty(object))))
    }

    fn heap_element(&mut self, heap: Class, index: ExpressionId, span: Span) -> Checked<ExpressionId> {
        let class = if heap == Class::ResourceHeap { Class::HeapResource } else { Class::HeapSampler };
        let (index, ty) = (self.convert_number(index, Type::UINT)?, self.program.types.object_type(class, &[]));
        Ok(self.add(ExpressionKind::HeapElement(index), ty, span))
    }

    fn texel(
        &mut self,
        texture: ExpressionId,
        (object, shape): (Object, Texture),
        level: Option<ExpressionId>,
        coordinate: ExpressionId,
        span: Span,
    ) -> Checked<ExpressionId> {
        let takes_level =
            shape.is_multisampled || (shape.access == Access::Read && shape.dimension != Dimension::Buffer);
        let coordinates = Shape::scalar_or_vector(shape.coordinates());
        let fits = self.as_number(self.ty(coordinate)).is_some_and(|ty| ty.shape().reshapes(coordinates));
        if matches!(shape.dimension, Dimension::Cube | Dimension::Subpass) || (level.is_some() && !takes_level) || !fits
        {
            let (texture, index) = (self.spell(self.ty(texture)), self.spell(self.ty(coordinate)));
            return fail!(self, BAD_INDEX, span, "a `{texture}` cannot be indexed in this way by a `{index}`");
        }
        let level = level.map(|level| self.as_integers(level, Shape::Scalar)).transpose()?;
        let coordinate = self.as_integers(coordinate, coordinates)?;
        Ok(self.add(ExpressionKind::Texel { texture, level, coordinate }, self.types().element(object).ty, span))
    }
}
