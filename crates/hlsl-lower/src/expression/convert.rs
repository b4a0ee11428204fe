//! Implicit conversions. Any component type becomes any other; a scalar spreads, and the rest may only shrink.

use glasswing_tree::{Flags, NodeId, NodeKind, Op, Qualifiers, SamplerKind, Storage, Type, Value};

use super::{Nodes, size};
use crate::Lowerer;

/// A vector, or a matrix of one row or one column.
fn is_line(ty: Type) -> bool {
    ty.rows() == 1 || ty.columns() == 1
}

/// Whether a scalar, vector or matrix takes the shape of another by itself.
pub fn reshapes(from: Type, to: Type) -> bool {
    match (from.is_matrix(), to.is_matrix()) {
        _ if size(from) == 1 || size(to) == 1 => true,
        (true, true) => to.rows() <= from.rows() && to.columns() <= from.columns(),
        _ => size(from) == size(to) || (is_line(from) && is_line(to) && size(to) < size(from)),
    }
}

/// The shape in which two operands meet, with the components of the first.
pub fn common_shape(a: Type, b: Type) -> Option<Type> {
    let scalar = a.component()?;
    let shape = match (size(a), size(b)) {
        _ if b.is_scalar() => a,
        (1, _) => b,
        (_, 1) => a,
        _ if a.is_matrix() && b.is_matrix() => {
            Type::matrix(scalar, a.columns().min(b.columns()), a.rows().min(b.rows()))
        }
        _ if reshapes(b, a) => a,
        _ if reshapes(a, b) => b,
        _ => return None,
    };
    b.is_numeric().then(|| shape.with_component(scalar))
}

impl Lowerer<'_> {
    /// Whether [`Self::coerce`] takes a `from` as a whole.
    pub fn converts(&self, from: Type, to: Type) -> bool {
        if from.is_numeric() && to.is_numeric() {
            return reshapes(from, to);
        }
        if let (Some((from, m)), Some((to, n))) = (self.unit.types.as_array(from), self.unit.types.as_array(to)) {
            return m == n && (self.unit.types.same(from, to) || from.same_shape(to));
        }
        self.unit.types.same(from, to)
            || self.declaring_struct(from).is_some_and(|id| Some(id) == self.declaring_struct(to))
    }

    /// Makes a conversion that the checker has allowed.
    pub fn coerce(&mut self, node: NodeId, to: Type) -> NodeId {
        self.coerce_as(node, to, Qualifiers::TEMPORARY)
    }

    /// Converts for a parameter of an intrinsic or a method.
    pub fn argument(&mut self, node: NodeId, to: Type) -> NodeId {
        self.coerce_as(node, to, Qualifiers::new(Storage::ParameterIn))
    }

    /// In the dump, a change of shape bears the `qualifiers` of the place that wants it.
    pub fn coerce_as(&mut self, node: NodeId, to: Type, qualifiers: Qualifiers) -> NodeId {
        let from = self.ty(node);
        if from == to || from.is_error() || to.is_error() {
            return if from.is_numeric() { node } else { self.whole(node) };
        }
        let (inner_from, inner_to) = (self.unit.types.innermost(from), self.unit.types.innermost(to));
        match to.component() {
            Some(scalar) if from.is_numeric() && reshapes(from, to) => {
                let converted = self.unit.convert(node, scalar);
                self.reshape(converted, to, qualifiers)
            }
            None if self.is_buffer_reference(inner_to)
                && self.unit.types.is_block(inner_from)
                && !self.is_flattened(node) =>
            {
                self.refer_to(node, to)
            }
            None if from.as_sampler().is_some_and(|own| own.kind == SamplerKind::Combined)
                && to.as_sampler().is_some_and(|own| own.kind == SamplerKind::Texture) =>
            {
                self.instruction(glasswing_spirv::Op::Image, &[node], to, self.span(node))
            }
            // Legalization finds the real type of a resource.
            None if self.unit.types.same(from, to)
                || self.is_buffer_reference(inner_to)
                || (inner_to.is_fixed() && !inner_to.is_numeric()) =>
            {
                self.whole(node)
            }
            _ => self.cast(node, to, self.span(node)),
        }
    }

    /// Gives `node` the shape `to`, which has the same component type.
    pub fn reshape(&mut self, node: NodeId, to: Type, like: Qualifiers) -> NodeId {
        let (from, span) = (self.ty(node), self.span(node));
        if from == to {
            return node;
        }
        if let Some(values) = self.unit.constant(node) {
            let source = |index: u32| match (size(from), from.is_matrix() && to.is_matrix()) {
                (1, _) => 0,
                (_, true) => index / to.rows() * from.rows() + index % to.rows(),
                _ => index,
            };
            let values: smallvec::SmallVec<[Value; 16]> = (0..size(to)).map(|it| values[source(it) as usize]).collect();
            return self.unit.add_constant(&values, to, span);
        }
        if size(from) == 1 && to.is_matrix() && size(to) > 1 {
            return self.spread(node, to);
        }
        let is_specialized = self.unit[node].qualifiers.is_specialization() && !to.is_matrix();
        let result = self.operation(Op::Construct, &[node], to, span);
        let precision = self.unit[node].qualifiers.precision;
        let qualifiers = &mut self.unit[result].qualifiers;
        qualifiers.precision = precision;
        if is_specialized {
            *qualifiers = qualifiers.specialized();
        } else if like.storage != Storage::Const && !like.has(Flags::SPECIALIZATION) {
            (qualifiers.storage, qualifiers.layout, qualifiers.built_in) = (like.storage, like.layout, like.built_in);
        }
        result
    }

    /// A matrix with one value everywhere; the tree's constructor would fill only the diagonal.
    fn spread(&mut self, node: NodeId, to: Type) -> NodeId {
        let mut steps = Nodes::new();
        let value = self.held("scalarCopy", node, &mut steps);
        let copies: Nodes = (0..size(to)).map(|_| self.again(value)).collect();
        let matrix = self.operation(Op::Construct, &copies, to, self.span(node));
        self.after(steps, matrix)
    }

    /// The value of a variable that was flattened into several; any other node as it is.
    pub fn whole(&mut self, node: NodeId) -> NodeId {
        if !self.is_flattened(node) {
            return node;
        }
        let (shadow, span) = (self.temporary("aggShadow", self.ty(node)), self.span(node));
        let place = self.unit.add_symbol(shadow, span);
        let (copy, value) = (self.copy_parts(place, node, span), self.unit.add_symbol(shadow, span));
        self.unit.comma(copy, value, span)
    }

    pub fn is_flattened(&self, node: NodeId) -> bool {
        matches!(self.unit[node].kind, NodeKind::Symbol(variable) if self.resources.flattened.contains_key(&variable))
    }
}
