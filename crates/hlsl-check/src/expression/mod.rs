//! Expressions. This file leads from each kind of syntax to its rule, and holds literals and names.

mod access;
mod call;
mod construct;
mod convert;
mod cost;
mod dealt_resources;
mod operators;
mod overloads;
mod places;

use glasswing_base::Span;
use glasswing_hlsl_syntax::{
    self as syntax, Construction, ExpressionKind as Syntax, FloatSuffix, Identifier, IntSuffix, TemplateArgument,
};

pub use self::cost::Cost;
use crate::checker::{Checked, Checker, Context, Failed};
use crate::names::{Qualifier, ScopeKind, Symbol, Wanted};
use crate::{
    ExpressionId, ExpressionKind, Expressions, LayoutRule, Modifiers, Packing, Scalar, Type, Value, VariableId,
    VariableKind,
};

impl<'a> Checker<'a> {
    pub fn expression(&mut self, id: syntax::ExpressionId) -> Checked<ExpressionId> {
        let syntax::Expression { ref kind, span } = self.tree.expressions[id];
        match *kind {
            Syntax::Name(name) => self.name(Identifier { name, span }),
            Syntax::Int(value, suffix) => Ok(self.integer_literal(value, suffix, span)),
            Syntax::Float(value, suffix) => Ok(self.float_literal(value, suffix, span)),
            _ => self.nested_compound(id, span),
        }
    }

    #[inline(never)]
    fn name(&mut self, identifier: Identifier) -> Checked<ExpressionId> {
        let Some(found) = self.find(identifier.name, Wanted::Anything) else {
            return Err(self.undeclared(Qualifier::None, identifier));
        };
        self.note_found(identifier, found);
        match found.symbol {
            Symbol::Variable(id) => self.use_variable(id, identifier.span),
            symbol => self.use_symbol(symbol, identifier),
        }
    }

    #[inline(never)]
    fn nested_compound(&mut self, id: syntax::ExpressionId, span: Span) -> Checked<ExpressionId> {
        self.nested(span, |this| this.compound(id))
    }

    fn compound(&mut self, id: syntax::ExpressionId) -> Checked<ExpressionId> {
        let (kind, span) = (&self.tree.expressions[id].kind, self.tree.expressions[id].span);
        match kind {
            Syntax::Error | Syntax::Name(_) | Syntax::Int(..) | Syntax::Float(..) => Err(Failed),
            Syntax::Bool(value) => Ok(self.add(ExpressionKind::Constant(Value::Bool(*value)), Type::BOOL, span)),
            Syntax::String(text) => Ok(self.add(ExpressionKind::Constant(Value::String(*text)), Type::STRING, span)),
            Syntax::This => self.this(span),
            Syntax::Path(path) => self.path_value(path),
            Syntax::Unary(operator, operand) => self.unary(*operator, *operand, span),
            Syntax::Binary(..) => self.binary_chain(id),
            Syntax::Assign { operator, target, value } => self.assignment(*operator, *target, *value, span),
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional([*condition, *then, *otherwise], span)
            }
            Syntax::Call { callee, arguments } => self.call(*callee, arguments, span),
            Syntax::Construct(Construction { ty, arguments }) => {
                self.type_name(ty).and_then(|ty| self.construct(ty.ty, arguments, span))
            }
            Syntax::Cast { ty, operand } => self.type_name(ty).and_then(|ty| self.written_cast(ty.ty, *operand, span)),
            Syntax::Member { object, name } => {
                let object = self.expression(*object)?;
                self.select(object, Identifier { name: *name, span })
            }
            Syntax::MemberPath { object, path } => self.select_path(*object, path),
            Syntax::Index { object, index } => self.subscript(*object, *index, span),
            Syntax::List(_) => fail!(
                self,
                BAD_CONSTRUCTOR,
                span,
                "a list in braces can only give a value to something of a known type"
            ),
            Syntax::SizeOf(operand) => self.size_of(operand, span),
        }
    }

    /// Checks all of them, so that each mistake is reported.
    #[inline]
    pub fn expressions(&mut self, all: &[syntax::ExpressionId]) -> Checked<Expressions> {
        let mut checked = Expressions::new();
        for &expression in all {
            if let Ok(expression) = self.expression(expression) {
                checked.push(expression);
            }
        }
        if checked.len() == all.len() { Ok(checked) } else { Err(Failed) }
    }

    #[inline(never)]
    fn integer_literal(&mut self, value: u64, suffix: IntSuffix, span: Span) -> ExpressionId {
        let fits = |largest: u32| value <= u64::from(largest);
        let scalar = match suffix {
            IntSuffix::None if self.rules.has_literal_types => Scalar::LiteralInt,
            IntSuffix::None | IntSuffix::Short if fits(i32::MAX as u32) => Scalar::Int,
            IntSuffix::LongLong => Scalar::Int64,
            IntSuffix::UnsignedLongLong => Scalar::Uint64,
            IntSuffix::Long if self.rules.long_has_64_bits || !fits(u32::MAX) => Scalar::Int64,
            IntSuffix::UnsignedLong if self.rules.long_has_64_bits || !fits(u32::MAX) => Scalar::Uint64,
            IntSuffix::Long => Scalar::Int,
            IntSuffix::None if !fits(u32::MAX) && self.rules.combines_width_and_sign => Scalar::Int64,
            IntSuffix::Unsigned if !fits(u32::MAX) && self.rules.combines_width_and_sign => Scalar::Uint64,
            _ => Scalar::Uint,
        };
        self.add(ExpressionKind::Constant(Value::int(value as i64, scalar)), Type::scalar(scalar), span)
    }

    #[inline(never)]
    fn float_literal(&mut self, value: f64, suffix: FloatSuffix, span: Span) -> ExpressionId {
        let scalar = match suffix {
            FloatSuffix::None if self.rules.has_literal_types => Scalar::LiteralFloat,
            FloatSuffix::Double => Scalar::Double,
            FloatSuffix::Half if self.rules.has_16_bit_types => Scalar::Float16,
            FloatSuffix::Half if !self.rules.has_literal_types => Scalar::Half,
            _ => Scalar::Float,
        };
        let value = if self.rules.rounds_constants { Value::float(value, scalar) } else { Value::Float(value) };
        self.add(ExpressionKind::Constant(value), Type::scalar(scalar), span)
    }

    fn this(&mut self, span: Span) -> Checked<ExpressionId> {
        match self.here.owner {
            Some(owner) => Ok(self.add(ExpressionKind::This, owner, span)),
            None => fail!(self, MISPLACED, span, "`this` must be inside a method"),
        }
    }

    fn path_value(&mut self, path: &'a syntax::Path<'a>) -> Checked<ExpressionId> {
        let symbol = self.resolve(path, Wanted::Anything)?;
        self.use_symbol(symbol, Identifier { span: path.span(), ..path.last() })
    }

    /// The value of what a name means.
    pub fn use_symbol(&mut self, symbol: Symbol, name: Identifier) -> Checked<ExpressionId> {
        let span = name.span;
        match symbol {
            Symbol::Variable(id) => self.use_variable(id, span),
            Symbol::Constant(value, ty) if !self.types().is_pattern(ty) => {
                Ok(self.add(ExpressionKind::Constant(value), ty, span))
            }
            Symbol::Field(owner, field) => {
                let this = match self.here.owner {
                    None if self.here.is_unevaluated => Some(self.struct_type(owner)),
                    own => own,
                };
                let Some(this) = this.filter(|&ty| self.derives_from(ty, owner)) else {
                    return fail!(self, MISPLACED, span, "this member needs an object");
                };
                let this = self.add(ExpressionKind::This, this, span);
                self.field(this, owner, field, span)
            }
            Symbol::Heap(ty) => Ok(self.add(ExpressionKind::Constant(Value::Int(0)), ty, span)),
            Symbol::Constant(..) | Symbol::Dependent(_) => Err(Failed),
            Symbol::Functions(_) | Symbol::Intrinsic(_) => {
                fail!(self, BAD_TYPE, span, "a function is not a value; call it")
            }
            Symbol::VariableTemplate(_) => fail!(self, BAD_TEMPLATE, span, "this template needs arguments"),
            Symbol::Type(_) | Symbol::Template(_) => fail!(self, BAD_TYPE, span, "a type is not a value"),
            Symbol::Namespace(_) => fail!(self, BAD_TYPE, span, "a namespace is not a value"),
        }
    }

    #[inline(always)]
    fn use_variable(&mut self, id: VariableId, span: Span) -> Checked<ExpressionId> {
        let kind = self.program.variables[id].kind;
        if kind == VariableKind::Static {
            self.require_value(id, span)?;
        }
        let variable = &self.program.variables[id];
        let (ty, value) = (variable.declared.ty, variable.value);
        let is_automatic =
            matches!(kind, VariableKind::Local | VariableKind::Parameter) && !variable.declared.has(Modifiers::STATIC);
        if ty == Type::ERROR {
            return Err(Failed);
        }
        if is_automatic && self.here.owner.is_some() && !self.here.is_unevaluated && self.is_outside_struct(id) {
            return match value {
                Some(value) => Ok(self.add(ExpressionKind::Constant(value), ty, span)),
                None => {
                    fail!(self, MISPLACED, span, "a method cannot use a variable of the function around its structure")
                }
            };
        }
        Ok(self.add(ExpressionKind::Variable(id), ty, span))
    }

    /// Whether a local is declared outside the structure whose method this is.
    #[inline(never)]
    fn is_outside_struct(&self, id: VariableId) -> bool {
        let name = self.program.variables[id].declared.name;
        let mut own = self
            .scopes
            .outward(self.here.site.scope)
            .take_while(|&scope| !matches!(self.scopes[scope].kind, ScopeKind::Struct(_)));
        !own.any(|scope| self.scopes.entry(scope, name, false).is_some())
    }

    /// It counts as a byte-address buffer does.
    fn size_of(&mut self, operand: &'a TemplateArgument<'a>, span: Span) -> Checked<ExpressionId> {
        let ty = match operand {
            TemplateArgument::Type(name) => self.type_name(name)?.ty,
            TemplateArgument::Open(operand) => match self.named_symbol(*operand)? {
                Some(symbol) if symbol.is_type_like() => self.symbol_type(symbol, span)?.ty,
                _ => self.within(Context { is_unevaluated: true, ..self.here }, |this| {
                    this.expression(*operand).map(|value| this.ty(value))
                })?,
            },
        };
        if self.types().is_pattern(ty) {
            return Err(Failed);
        }
        self.require_value_type(ty, span)?;
        if self.types().holds_resources(ty) || ty == Type::STRING {
            return fail!(self, BAD_TYPE, span, "a `{}` has no size", self.spell(ty));
        }
        let rule = LayoutRule { packing: Packing::Tight, is_row_major: false };
        let size = self.ruler.measure(&self.program.types, ty, Modifiers::empty(), rule).size;
        Ok(self.add(ExpressionKind::Constant(Value::Int(size.into())), Type::UINT, span))
    }
}
