//! Constructors. The front end has already checked the number and the shapes of the arguments.

use glasswing_base::Span;
use glasswing_lang::Extension;

use super::has_arithmetic;
use crate::{Contents, Family, NodeId, NodeKind, Op, Precision, Qualifiers, Scalar, Type, Unit, Value, Values};

/// The 32-bit type of the same kind.
fn widened(scalar: Scalar) -> Scalar {
    match scalar {
        _ if scalar.is_float() => Scalar::Float,
        _ if scalar.is_signed() => Scalar::Int,
        _ => Scalar::Uint,
    }
}

impl Unit {
    /// Makes a scalar, a vector, a matrix or a cooperative type from arguments of any component types.
    pub fn construct_numeric(&mut self, ty: Type, scalar: Scalar, arguments: &mut [NodeId], span: Span) -> NodeId {
        let specializes = self.specializes(ty, arguments);
        let first = arguments[0];
        let span = if arguments.len() == 1 { self[first].span } else { span };
        // Only the components that are needed are converted.
        if let ([only], Some(from)) = (&mut *arguments, self[first].ty.component())
            && self[first].ty.is_matrix()
            && ty.is_numeric()
            && !ty.is_matrix()
            && from != scalar
        {
            *only = self.finish_constructor(ty.with_component(from), &[first], false, span);
        }
        // What can only be stored gets its shape at 32 bits.
        if let [only] = arguments
            && ty.is_numeric()
            && !has_arithmetic(&self.dialect, scalar)
            && !self[*only].ty.same_shape(ty)
        {
            let wide = widened(scalar);
            *only = self.construct_numeric(ty.with_component(wide), wide, &mut [*only], span);
        }
        for argument in arguments.iter_mut() {
            *argument = self.convert_explicitly(*argument, scalar);
        }
        if let [only] = *arguments
            && only != first
            && self[only].ty == ty
            && self.types.family(ty) != Some(Family::LongVector)
        {
            return only;
        }
        self.finish_constructor(ty, arguments, specializes, span)
    }

    /// Makes an array or a structure from arguments that have its elements' types.
    pub fn construct_composite(&mut self, ty: Type, arguments: &[NodeId], span: Span) -> NodeId {
        let specializes = self.specializes(ty, arguments);
        self.finish_constructor(ty, arguments, specializes, span)
    }

    /// A type that can only be stored converts to and from its own 32-bit kind, so other conversions take two steps.
    fn convert_explicitly(&mut self, mut node: NodeId, to: Scalar) -> NodeId {
        let Some(from) = self.types.scalar_of(self[node].ty).filter(|&from| from != to) else {
            return node;
        };
        let crosses =
            from.class() != to.class() && !(from.is_integer() && to.is_integer() && has_arithmetic(&self.dialect, to));
        if crosses && self[node].ty.is_numeric() {
            for end in [from, to] {
                if !has_arithmetic(&self.dialect, end) {
                    node = self.convert(node, widened(end));
                }
            }
        }
        let (operand, converted) = (self[node].qualifiers, self.convert(node, to));
        if to.has_precision() && self.constant(converted).is_none() {
            self[converted].qualifiers.precision = operand.precision;
        }
        converted
    }

    /// Whether the result is a specialization constant. SPIR-V cannot specialize a conversion to or from a float.
    fn specializes(&self, ty: Type, arguments: &[NodeId]) -> bool {
        let qualifiers = || arguments.iter().map(|&argument| self[argument].qualifiers);
        if !qualifiers().all(Qualifiers::is_constant) || !qualifiers().any(Qualifiers::is_specialization) {
            return false;
        }
        let scalars = || arguments.iter().filter_map(|&argument| self.types.scalar_of(self[argument].ty));
        let composites = self.dialect.has(Extension::EXT_spec_constant_composites);
        match self.arithmetic_scalar(ty) {
            _ if self.types.family(ty) == Some(Family::CooperativeMatrixNv) => false,
            Some(_)
                if self.types.contents(ty).intersects(Contents::MATRIX | Contents::COOPERATIVE_MATRIX)
                    && !composites =>
            {
                false
            }
            Some(scalar) if scalar.is_float() => !ty.is_scalar() && !scalars().any(Scalar::is_integer),
            Some(_) => !scalars().any(Scalar::is_float),
            None => composites,
        }
    }

    fn finish_constructor(&mut self, ty: Type, arguments: &[NodeId], specializes: bool, span: Span) -> NodeId {
        let precision = match arguments {
            [_, _, ..] if self.takes_precision(ty) && !ty.is_scalar() && self.types.family(ty).is_none() => {
                self.unify_precision(arguments)
            }
            _ => Precision::None,
        };
        if let Some(values) = self.fold_constructor(ty, arguments) {
            return self.add(NodeKind::Constant(values), ty, Qualifiers::CONST, span);
        }
        let qualifiers = if specializes { Qualifiers::CONST.specialized() } else { Qualifiers::TEMPORARY };
        let arguments = self.add_list(arguments);
        self.add(NodeKind::Operation { op: Op::Construct, arguments }, ty, qualifiers.with_precision(precision), span)
    }

    fn fold_constructor(&mut self, ty: Type, arguments: &[NodeId]) -> Option<Values> {
        /// Keeps a few lines of nested constructors from filling memory.
        const MAX_FOLDED_COMPONENTS: u32 = 1 << 22;
        let len = self.types.component_count(ty);
        if len > MAX_FOLDED_COMPONENTS || !arguments.iter().all(|&argument| self.constant(argument).is_some()) {
            return None;
        }
        let start = self.values.len();
        let first = self[arguments[0]];
        if let (NodeKind::Constant(source), [_]) = (first.kind, arguments)
            && ((ty.is_matrix() && !first.ty.is_vector()) || source.len == 1)
        {
            let at = |all: &[Value], index: u32| all[(source.start + index) as usize];
            return Some(self.compute_values(len, |all, index| {
                let (column, row) = (index as u32 / ty.rows(), index as u32 % ty.rows());
                let diagonal = Value::Int((column == row).into()).convert(ty.component().unwrap_or(Scalar::Float));
                match (ty.is_matrix(), first.ty.is_matrix()) {
                    (true, true) if column < first.ty.columns() && row < first.ty.rows() => {
                        at(all, column * first.ty.rows() + row)
                    }
                    (true, true) => diagonal,
                    (true, false) if column != row => diagonal,
                    _ => at(all, 0),
                }
            }));
        }
        // A constant of a vector whose size is computed has room only for a value to repeat.
        if len == 1 && self.types.family(ty).is_some() {
            return None;
        }
        for &argument in arguments {
            if let NodeKind::Constant(values) = self[argument].kind {
                self.values.extend_from_within(values.start as usize..(values.start + values.len) as usize);
            }
        }
        self.values.truncate(start + len as usize);
        (self.values.len() == start + len as usize).then_some(Values { start: start as u32, len })
    }
}
