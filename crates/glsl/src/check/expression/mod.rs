//! Expressions. This file has the operators; the tree builder knows their types.

mod access;
mod call;
mod constructor;
mod name;
mod overload;
mod place;
mod reference;

use glasswing_base::Span;
use glasswing_lang::{Extension, Feature};
use glasswing_tree::{Contents, Flags, NodeId, NodeKind, Op, Scalar, Type, Value, converts_implicitly};

use super::Checker;
use crate::features;

/// The types that the storage extensions allow in blocks, with what it takes to use them anywhere else.
const SMALL_TYPES: [(Contents, &Feature); 3] = [
    (Contents::of(&[Scalar::Int8, Scalar::Uint8]), &features::INT8_ARITHMETIC),
    (Contents::of(&[Scalar::Int16, Scalar::Uint16]), &features::INT16_ARITHMETIC),
    (Contents::of(&[Scalar::Float16]), &features::FLOAT16_ARITHMETIC),
];
const ANY_SMALL: Contents = SMALL_TYPES[0].0.union(SMALL_TYPES[1].0).union(SMALL_TYPES[2].0);

fn needs_integers(op: Op) -> bool {
    use Op::*;
    matches!(op, Modulo | ShiftLeft | ShiftRight | BitwiseAnd | BitwiseOr | BitwiseXor | BitwiseNot)
}

impl Checker<'_> {
    pub fn literal(&mut self, mut value: Value, ty: Type, span: Span) -> NodeId {
        // ESSL makes a literal that is out of range zero or infinite.
        if let Value::Float(number) = &mut value
            && ty == Type::FLOAT
            && self.unit.dialect.is_es()
            && !(*number as f32).is_normal()
        {
            *number = if *number > 1.0 { f64::INFINITY } else { 0.0 };
        }
        self.require_arithmetic(ty, span);
        let node = self.unit.add_constant(&[value], ty, span);
        self.unit[node].qualifiers.flags |= Flags::LITERAL;
        node
    }

    pub fn unary(&mut self, op: Op, operand: NodeId, span: Span) -> NodeId {
        if self.is_faulty(operand) {
            return operand;
        }
        if needs_integers(op) {
            self.require(&features::BIT_OPERATORS, span);
        }
        if op.is_increment_or_decrement() && !self.check_writable(operand, span) {
            return self.unit.add_error(span);
        }
        self.check_readable(operand, span);
        self.require_arithmetic(self.unit[operand].ty, span);
        self.unit.unary(op, operand, span).unwrap_or_else(|| {
            let (operator, found) = (self.unit.sources.spelling(span), self.type_of(operand));
            let is_bools = self.unit[operand].ty.component() == Some(Scalar::Bool);
            let error = error!(self, BAD_OPERANDS, span, "`{operator}` does not apply to `{found}`");
            if op == Op::LogicalNot && is_bools {
                error.note("`not` negates each component of a vector");
            }
            self.unit.add_error(span)
        })
    }

    /// Unary `+` makes no node.
    pub fn plus(&mut self, operand: NodeId, span: Span) -> NodeId {
        let ty = self.unit[operand].ty;
        let is_number = self.unit.types.scalar_of(ty).is_some_and(|scalar| scalar != Scalar::Bool);
        if !ty.is_error() && (!is_number || self.unit.types.is_array(ty)) {
            error!(self, BAD_OPERANDS, span, "`+` does not apply to `{}`", self.type_of(operand));
        }
        self.unit[operand].qualifiers.flags -= Flags::LITERAL;
        operand
    }

    pub fn binary(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> NodeId {
        let (a, b) = (self.unit[left].ty, self.unit[right].ty);
        if needs_integers(op) {
            self.require(&features::BIT_OPERATORS, span);
        }
        if a.is_error() || b.is_error() {
            return self.unit.add_error(span);
        }
        self.check_readable(left, span);
        self.check_readable(right, span);
        if !(a.is_numeric() && b.is_numeric()) {
            if let Some(node) = self.reference_arithmetic(op, left, right, span) {
                return node;
            }
            if matches!(op, Op::Equal | Op::NotEqual) && !self.check_comparable(a, span) {
                return self.unit.add_error(span);
            }
        }
        if !self.require_arithmetic(a, span) || !self.require_arithmetic(b, span) {
            return self.unit.add_error(span);
        }
        self.unit.binary(op, left, right, span).unwrap_or_else(|| self.bad_operands(op, left, right, span))
    }

    fn check_comparable(&mut self, ty: Type, span: Span) -> bool {
        if self.unit.types.contents(ty).contains(Contents::REFERENCE) {
            error!(self, BAD_OPERANDS, span, "buffer references cannot be compared")
                .note("convert them to `uint64_t` or `uvec2` first");
            return false;
        }
        self.check_whole_value(ty, span)
    }

    #[cold]
    fn bad_operands(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> NodeId {
        let (operator, a, b) = (self.unit.sources.spelling(span), self.type_of(left), self.type_of(right));
        let (left_type, right_type) = (self.unit[left].ty, self.unit[right].ty);
        let note = match (op, left_type.component(), right_type.component()) {
            (Op::Modulo | Op::ModuloAssign, Some(scalar), _) if scalar.is_float() => Some("for floats, use `mod`"),
            (Op::Less | Op::Greater | Op::LessEqual | Op::GreaterEqual, ..) if left_type.is_vector() => {
                Some("`lessThan`, `greaterThan` and their kin compare vectors")
            }
            (_, Some(x), Some(y)) if x != y && left_type.same_shape(right_type) => {
                Some("the two do not convert to one type by themselves; wrap one in a constructor")
            }
            _ => None,
        };
        let labels = [(self.extent(left), format!("this is `{a}`")), (self.extent(right), format!("this is `{b}`"))];
        let error = error!(self, BAD_OPERANDS, span, "`{operator}` does not apply to `{a}` and `{b}`");
        for (place, text) in labels {
            error.label(place, text);
        }
        error.notes.extend(note.map(str::to_owned));
        self.unit.add_error(span)
    }

    pub fn assign(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> NodeId {
        if op != Op::Assign && op.without_assignment().is_some_and(needs_integers) {
            self.require(&features::BIT_OPERATORS, span);
        }
        if self.is_faulty(left) || !self.check_writable(left, span) || self.is_faulty(right) {
            return self.unit.add_error(span);
        }
        self.check_readable(right, span);
        let ty = self.unit[left].ty;
        if !ty.is_numeric() {
            if !self.check_whole_value(ty, span) || !self.check_copy(left, span) {
                return self.unit.add_error(span);
            }
            if let Some(node) = self.reference_assignment(op, left, right, span) {
                return node;
            }
        }
        self.unit.assign(op, left, right, span).unwrap_or_else(|| match op {
            Op::Assign => self.mismatch(right, ty, span),
            _ => self.bad_operands(op, left, right, span),
        })
    }

    /// Reports that `value` is not a `wanted`, and gives an error node.
    #[cold]
    pub(super) fn mismatch(&mut self, value: NodeId, wanted: Type, span: Span) -> NodeId {
        let (found, extent) = (self.unit[value].ty, self.extent(value));
        let (wanted_name, found_name) = (self.unit.spell(wanted), self.unit.spell(found));
        let error = error!(self, MISMATCHED_TYPES, span, "expected `{wanted_name}`, found `{found_name}`");
        if extent != span {
            error.label(extent, format!("this is `{found_name}`"));
        }
        let has_enough = found.is_scalar() || found.rows() * found.columns() >= wanted.rows() * wanted.columns();
        if found.is_numeric() && wanted.is_numeric() && has_enough {
            error.note(format!("a constructor converts it: `{wanted_name}(...)`"));
        } else if wanted_name == found_name {
            error.note("the two types have the same name, but come from different declarations");
        }
        self.unit.add_error(span)
    }

    pub fn select(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId, span: Span) -> NodeId {
        self.condition(condition);
        if self.unit[condition].ty != Type::BOOL || self.is_faulty(then) || self.is_faulty(otherwise) {
            return self.unit.add_error(span);
        }
        for operand in [condition, then, otherwise] {
            self.check_readable(operand, span);
        }
        let ty = self.unit[then].ty;
        if ty == Type::VOID && self.unit[otherwise].ty == Type::VOID {
            return self.if_statement(condition, Some(then), Some(otherwise), Default::default(), span);
        }
        if !ty.is_numeric() && !self.check_not_opaque(ty, span) {
            return self.unit.add_error(span);
        }
        self.unit.select(condition, then, otherwise, span).unwrap_or_else(|| {
            let (a, b, places) =
                (self.type_of(then), self.type_of(otherwise), [then, otherwise].map(|node| self.extent(node)));
            error!(self, MISMATCHED_TYPES, span, "the two values of `?:` have different types, `{a}` and `{b}`")
                .label(places[0], format!("this is `{a}`"))
                .label(places[1], format!("this is `{b}`"));
            self.unit.add_error(span)
        })
    }

    pub fn comma(&mut self, left: NodeId, right: NodeId, span: Span) -> NodeId {
        self.refuse_sampler_constructor(right, span);
        self.unit.comma(left, right, span)
    }

    /// `sampler2D(t, s)` may only be an argument of a built-in function.
    fn refuse_sampler_constructor(&mut self, node: NodeId, span: Span) {
        if self.unit[node].ty.as_sampler().is_some()
            && let NodeKind::Operation { op: Op::Construct, .. } = self.unit[node].kind
        {
            error!(self, MISPLACED, span, "a sampler can be constructed only as an argument of a built-in function");
        }
    }

    /// Whether a value of this type may be computed with, or held outside a block.
    #[inline(always)]
    pub(super) fn require_arithmetic(&mut self, ty: Type, span: Span) -> bool {
        let contents = self.unit.types.contents(ty);
        !contents.intersects(ANY_SMALL) || self.require_small_types(contents, span)
    }

    #[inline(never)]
    fn require_small_types(&mut self, contents: Contents, span: Span) -> bool {
        SMALL_TYPES.iter().all(|(small, feature)| !contents.intersects(*small) || self.require(feature, span))
    }

    /// Copying a whole array or structure takes it apart, which the storage extensions do not allow.
    pub(super) fn check_copy(&mut self, node: NodeId, span: Span) -> bool {
        let ty = self.unit[node].ty;
        ty.is_numeric() || self.require_arithmetic(ty, span)
    }

    /// Whether a value can be assigned or compared as a whole.
    pub(super) fn check_whole_value(&mut self, ty: Type, span: Span) -> bool {
        let contents = self.unit.types.contents(ty);
        if contents.contains(Contents::SPECIALIZED_ARRAY) {
            let what = "an array whose size is a specialization constant";
            error!(self, BAD_OPERANDS, span, "{what} cannot be copied or compared as a whole");
            return false;
        }
        if self.unit.types.is_open_array(ty) || self.unit.types.is_block(ty) {
            let what = if self.unit.types.is_block(ty) { "a block" } else { "an array of unknown size" };
            error!(self, BAD_OPERANDS, span, "{what} cannot be copied or compared as a whole");
            return false;
        }
        (!contents.contains(Contents::ARRAY) || self.require(&features::WHOLE_ARRAYS, span))
            && self.check_not_opaque(ty, span)
    }

    fn check_not_opaque(&mut self, ty: Type, span: Span) -> bool {
        let is_opaque = self.unit.types.contents(ty).contains(Contents::SAMPLER) && !self.is_bindless();
        if is_opaque {
            error!(self, BAD_OPERANDS, span, "`{}` is opaque, so it cannot be an operand", self.unit.spell(ty));
        }
        !is_opaque
    }

    pub(super) fn is_bindless(&self) -> bool {
        self.unit.dialect.has(Extension::ARB_bindless_texture)
    }

    /// Whether the node is one integer of at most 32 bits.
    pub(super) fn expect_integer(&mut self, node: NodeId, what: &str) -> bool {
        let ty = self.unit[node].ty;
        let widens =
            |scalar| [Scalar::Int, Scalar::Uint].iter().any(|&to| converts_implicitly(&self.unit.dialect, scalar, to));
        let fits = matches!(ty, Type::INT | Type::UINT) || (ty.is_scalar() && ty.component().is_some_and(widens));
        if !fits && !ty.is_error() {
            error!(
                self,
                MISMATCHED_TYPES,
                self.extent(node),
                "{what} must be an integer, not `{}`",
                self.type_of(node)
            );
        }
        fits
    }
}
