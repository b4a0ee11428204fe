//! Walks the checked expressions, and asks the builders for their nodes.

use glasswing_base::Span;
use glasswing_hlsl_check::{BinaryOperator, Class, ExpressionId, ExpressionKind, Shape, round_to_half};
use glasswing_tree::{NodeId, NodeKind, Op, Precision, Qualifiers, Scalar, Swizzle, Type, Value};
use smallvec::SmallVec;

use super::Nodes;
use super::operator_table::{binary_op, unary_op};
use crate::types::lower_scalar;
use crate::{Lowerer, hlsl};

impl Lowerer<'_> {
    /// An expression in its own component type. A buffer stays a block and a flattened uniform its parts, until they are
    /// [converted](Self::coerce).
    #[inline]
    pub fn value(&mut self, id: ExpressionId) -> NodeId {
        let node = self.place(id);
        match (self.ty(node).component(), self.program[id].ty.component()) {
            (Some(own), Some(scalar)) if own != lower_scalar(scalar) && !scalar.is_literal() => {
                self.unit.convert(node, lower_scalar(scalar))
            }
            _ => node,
        }
    }

    /// A value that has not yet taken the shape that its use wants, as the tree's operators take a scalar beside a vector.
    pub fn operand(&mut self, id: ExpressionId) -> NodeId {
        let expression = &self.program[id];
        match (&expression.kind, expression.ty.component()) {
            (&ExpressionKind::Convert(inner), Some(scalar))
                if !self.rules.narrows_lines || self.program[inner].ty.shape().count() == 1 =>
            {
                let value = self.value(inner);
                let node = self.unit.convert(value, lower_scalar(scalar));
                self.rounded(node, expression.ty)
            }
            _ => self.value(id),
        }
    }

    /// An expression as it is stored, so that it can be written. A texel has the component type of its image.
    pub fn place(&mut self, id: ExpressionId) -> NodeId {
        let expression = &self.program[id];
        if !self.is_within_limits(expression.span) {
            return self.unit.add_error(expression.span);
        }
        let depth = self.depth;
        self.depth += 1;
        let node = self.expression(id);
        self.depth = depth;
        self.finish_node(node, expression)
    }

    fn expression(&mut self, id: ExpressionId) -> NodeId {
        let hlsl::Expression { ref kind, ty, span, .. } = self.program[id];
        match *kind {
            ExpressionKind::Constant(value) => self.constant(value, ty, span),
            ExpressionKind::Variable(variable) => self.variable(variable, span),
            ExpressionKind::Declaration(variable) => {
                self.declare_variable(variable).unwrap_or_else(|| self.variable(variable, span))
            }
            ExpressionKind::This => match self.flow.this {
                Some(this) => self.use_symbol(crate::declare::Symbol::Variable(this), span),
                None => self.unit.add_error(span),
            },
            ExpressionKind::Unary(operator, operand) => {
                let mut steps = Nodes::new();
                let operand =
                    if operator.writes_operand() { self.target(operand, &mut steps) } else { self.value(operand) };
                let result = self.unary(unary_op(operator), operand, span);
                self.after(steps, result)
            }
            ExpressionKind::Binary(..) => self.chain(id),
            ExpressionKind::Assign { operator, target, value } => self.assignment(operator, target, value, span),
            ExpressionKind::Conditional { condition, then, otherwise } => {
                self.conditional([condition, then, otherwise], ty, span)
            }
            ExpressionKind::Convert(operand) | ExpressionKind::Cast(operand) => self.conversion(operand, ty, span),
            ExpressionKind::Base(object) => self.base(object, ty, span),
            ExpressionKind::Contents(buffer) => {
                let buffer = self.place(buffer);
                self.buffer_block(buffer)
            }
            ExpressionKind::Construct(items) => self.constructor(&self.program[items], ty, span),
            ExpressionKind::List(items) => self.list(&self.program[items], ty, span),
            ExpressionKind::Member { object, field } => {
                let (base, index) = (self.members_of(object), self.field_index(self.program[object].ty, field));
                self.member(base, index, span)
            }
            ExpressionKind::Swizzle { object, ref components } => {
                let base = self.place(object);
                self.swizzle(base, swizzle_of(components.iter().copied()), span)
            }
            ExpressionKind::MatrixSwizzle { object, ref cells } => match self.place(object) {
                base if self.ty(base).is_matrix() => self.matrix_swizzle(base, cells, span),
                line => self.swizzle(line, swizzle_of(cells.iter().map(|cell| cell.row() + cell.column())), span),
            },
            ExpressionKind::Index { object, index } => self.subscript(object, index, span),
            ExpressionKind::Texel { texture, level, coordinate } => {
                self.note_access(self.program[texture].ty);
                let (texture, level, coordinate) =
                    (self.value(texture), level.map(|level| self.operand(level)), self.operand(coordinate));
                self.texel(texture, coordinate, level, span)
            }
            ExpressionKind::HeapElement(_) if !self.program.types.class(ty).is_some_and(Class::is_resource) => {
                faulty!(
                    self,
                    MISMATCHED_TYPES,
                    span,
                    "an element of a descriptor heap must be given the type of a resource"
                )
            }
            ExpressionKind::HeapElement(index) => {
                let (array, index) = (self.heap_array(ty, span), self.value(index));
                self.index(array, index, span)
            }
            ExpressionKind::Call { function, object, arguments } => {
                self.call(function, object, &self.program[arguments], span)
            }
            ExpressionKind::Intrinsic(call) => {
                let hlsl::IntrinsicCall { name, object, arguments } = self.program.intrinsic_calls[call];
                self.intrinsic(name, object, &self.program[arguments], id)
            }
        }
    }

    /// What holds for the node of any expression.
    #[inline]
    fn finish_node(&mut self, node: NodeId, source: &hlsl::Expression) -> NodeId {
        if source.ty.is_numeric() {
            // A line of a matrix may be stored as an array.
            if !self.ty(node).is_numeric() {
                self.set_plain_type(node, source.ty);
            }
            if self.has_minimum_precision && self.rules.types_give_precision {
                self.set_precision(node, source);
            }
            return self.rounded(node, source.ty);
        }
        if matches!(source.kind, ExpressionKind::Contents(_)) || self.unit.accessed(node).is_some() {
            self.set_plain_type(node, source.ty);
        }
        node
    }

    /// The emitter knows how a value is laid out, so the tree need not tell a buffer's copy of a type from the type.
    pub fn set_plain_type(&mut self, place: NodeId, source: hlsl::Type) {
        if self.rules.has_dxc_layouts && !self.program.types.holds_resources(source) && !self.ty(place).is_error() {
            self.unit[place].ty = self.lower_type(source);
        }
    }

    /// `High` keeps the precision of an operand from spreading to an operation of a full type.
    fn set_precision(&mut self, node: NodeId, source: &hlsl::Expression) {
        let is_relaxed = source.ty.component().is_some_and(hlsl::Scalar::is_minimum_precision);
        let is_renamed = matches!(source.kind, ExpressionKind::Convert(_) | ExpressionKind::Cast(_));
        if self.unit.takes_precision(self.ty(node)) && !is_renamed && self.unit.constant(node).is_none() {
            self.unit[node].qualifiers.precision = if is_relaxed { Precision::Medium } else { Precision::High };
            self.unit[node].operation_precision = Precision::None;
        }
    }

    /// The tree folds floats in 64 bits, and HLSL in their own type.
    #[inline]
    fn rounded(&mut self, node: NodeId, ty: hlsl::Type) -> NodeId {
        let (NodeKind::Constant(values), true) = (self.unit[node].kind, self.rules.rounds_constants) else {
            return node;
        };
        let round = match ty.component().filter(|scalar| scalar.is_float()).map(hlsl::Scalar::bits) {
            Some(16) => round_to_half,
            Some(32) => |value: f64| f64::from(value as f32),
            _ => return node,
        };
        let rounded: SmallVec<[Value; 16]> =
            self.unit.values(values).iter().map(|value| Value::Float(round(value.as_f64()))).collect();
        if *rounded != *self.unit.values(values) {
            self.unit[node].kind = NodeKind::Constant(self.unit.add_values(&rounded));
        }
        node
    }

    fn constant(&mut self, value: hlsl::Value, source: hlsl::Type, span: Span) -> NodeId {
        let mut ty = self.lower_type(source);
        let value = match value {
            hlsl::Value::Bool(value) => Value::Bool(value),
            hlsl::Value::Float(value) => Value::Float(value),
            hlsl::Value::String(text) => Value::String(text),
            hlsl::Value::Int(value) => {
                // A literal that nothing gave a type takes the first that holds it.
                if source.component() == Some(hlsl::Scalar::LiteralInt) && i32::try_from(value).is_err() {
                    ty = Type::scalar(if u32::try_from(value).is_ok() { Scalar::Uint } else { Scalar::Int64 });
                }
                let Some(scalar) = ty.component() else {
                    return faulty!(self, MISMATCHED_TYPES, span, "a descriptor heap can only be indexed");
                };
                Value::wrapped(value as u64, scalar)
            }
        };
        self.unit.add_constant(&[value], ty, span)
    }

    fn variable(&mut self, id: hlsl::VariableId, span: Span) -> NodeId {
        let variable = &self.program.variables[id];
        match variable.value.filter(|_| self.rules.lowers_only_reached || variable.declared.ty == hlsl::Type::STRING) {
            Some(value) => self.constant(value, variable.declared.ty, span),
            None => match self.symbol(id) {
                Some(symbol) => self.use_symbol(symbol, span),
                None => self.unit.add_error(span),
            },
        }
    }

    /// `a + b + c ...`, from the innermost left operand outward.
    fn chain(&mut self, last: ExpressionId) -> NodeId {
        let (mut links, mut first) = (SmallVec::<[ExpressionId; 4]>::new(), last);
        while let ExpressionKind::Binary(_, left, _) = self.program[first].kind {
            links.push(std::mem::replace(&mut first, left));
        }
        let mut node = self.operand(first);
        for &link in links.iter().rev() {
            let source = &self.program[link];
            let (ExpressionKind::Binary(operator, _, right), before) = (source.kind, node) else { continue };
            let right = self.operand(right);
            node = match operator {
                BinaryOperator::Comma => {
                    let (left, right) = (self.whole(node), self.whole(right));
                    self.unit.comma(left, right, source.span)
                }
                _ if operator.is_shift() => {
                    let count = self.shift_count(self.ty(node), right);
                    self.binary(binary_op(operator), node, count, source.span)
                }
                _ => self.binary(binary_op(operator), node, right, source.span),
            };
            node = self.finish_node(node, source);
            // Only an unbroken chain of left operands is walked without recursion.
            let is_link = match self.unit[node].kind {
                NodeKind::Binary { left, .. } => {
                    left == before || !matches!(self.unit[before].kind, NodeKind::Binary { .. })
                }
                NodeKind::Constant(_) | NodeKind::Error | NodeKind::Operation { op: Op::Comma, .. } => true,
                _ => false,
            };
            self.depth += u32::from(!is_link);
        }
        node
    }

    /// SPIR-V leaves a shift by the width of its value or more undefined, where HLSL uses the low bits of the count.
    pub(super) fn shift_count(&mut self, shifted: Type, count: NodeId) -> NodeId {
        let Some(scalar) = shifted.component().filter(|_| self.rules.masks_shift_counts && self.ty(count).is_numeric())
        else {
            return count;
        };
        let count = if self.ty(count).component().map(Scalar::bits) == Some(scalar.bits()) {
            count
        } else {
            self.unit.convert(count, scalar)
        };
        self.with_number(Op::BitwiseAnd, count, (scalar.bits() - 1).into())
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: [ExpressionId; 3],
        source: hlsl::Type,
        span: Span,
    ) -> NodeId {
        let is_single = self.program[condition].ty.shape().count() == 1;
        let condition = if is_single { self.condition(condition) } else { self.value(condition) };
        let (then, otherwise, ty) = (self.value(then), self.value(otherwise), self.lower_type(source));
        if is_single {
            self.choose(condition, [then, otherwise], ty, span)
        } else {
            self.choose_components(condition, [then, otherwise], ty, span)
        }
    }

    fn conversion(&mut self, operand: ExpressionId, target: hlsl::Type, span: Span) -> NodeId {
        let (from, ty, mut node) = (self.program[operand].ty, self.lower_type(target), self.value(operand));
        let classes = [from, target].map(|ty| self.program.types.class(ty));
        if classes.contains(&Some(Class::BufferPointer)) {
            let op = if classes[1].is_some() { Op::Uint64ToReference } else { Op::ReferenceToUint64 };
            return self.unit.add(NodeKind::Unary { op, operand: node }, ty, Qualifiers::TEMPORARY, span);
        }
        if self.program.types.holds_resources(target)
            && (classes[0].is_some() || self.unit.types.is_array(self.ty(node)))
        {
            return node;
        }
        if let (Shape::Matrix { rows: 2.., columns: 1 }, true, false) =
            (target.shape(), from.shape().is_matrix(), ty.is_matrix())
        {
            node = self.first_column(node, ty.rows());
        }
        self.cast(node, ty, span)
    }

    /// The structure whose members `object` has. Where a base's members come first, they keep their indices.
    pub(super) fn members_of(&mut self, mut object: ExpressionId) -> NodeId {
        while let (&ExpressionKind::Base(derived), false) = (&self.program[object].kind, self.rules.nests_bases) {
            object = derived;
        }
        self.place(object)
    }

    fn base(&mut self, object: ExpressionId, base: hlsl::Type, span: Span) -> NodeId {
        let (whole, ty) = (self.members_of(object), self.lower_type(base));
        if self.rules.nests_bases { self.member(whole, 0, span) } else { self.cast(whole, ty, span) }
    }

    fn subscript(&mut self, object: ExpressionId, index: ExpressionId, span: Span) -> NodeId {
        let (source, base, position) = (self.program[object].ty, self.place(object), self.value(index));
        if self.program.types.class(source).is_some_and(Class::is_storage_buffer) {
            self.note_access(source);
            let block = self.buffer_block(base);
            return self.buffer_element(block, position, span);
        }
        let is_only_part = matches!(source.shape(), Shape::Vector(1) | Shape::Matrix { rows: 1, .. });
        if is_only_part && self.rules.narrows_lines {
            let is_kept = self.program[index].has_effects;
            return if is_kept { self.after(Nodes::from_slice(&[position]), base) } else { base };
        }
        self.index(base, position, span)
    }
}

pub fn swizzle_of(components: impl Iterator<Item = u8>) -> Swizzle {
    components.fold(Swizzle { indices: [0; 4], len: 0 }, |mut swizzle, component| {
        swizzle.indices[usize::from(swizzle.len)] = component;
        Swizzle { len: swizzle.len + 1, ..swizzle }
    })
}
