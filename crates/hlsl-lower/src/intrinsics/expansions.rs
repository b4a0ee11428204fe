//! The intrinsics that take several operators, or an argument of their own kind.

use glasswing_base::Span;
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Opaque, Qualifiers, Scalar, Swizzle, Type};

use super::{Built, Call};
use crate::Lowerer;
use crate::expression::{Nodes, common_shape, size};

fn scalar_of(ty: Type) -> Type {
    ty.component().map_or(ty, Type::scalar)
}

impl Lowerer<'_> {
    pub(super) fn absolute(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        if ty.component().is_some_and(Scalar::is_unsigned) {
            arguments[0]
        } else {
            self.each(Op::Abs, arguments, ty, span)
        }
    }

    pub(super) fn sign(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let result = if ty.component().is_some_and(Scalar::is_unsigned) {
            let one = self.number(1.0, ty, span);
            self.each(Op::Min, &[arguments[0], one], ty, span)
        } else {
            self.each(Op::Sign, arguments, ty, span)
        };
        // glslang keeps the argument's type.
        if self.rules.signs_are_ints { self.unit.convert(result, Scalar::Int) } else { result }
    }

    /// `any` and `all`.
    pub(super) fn reduce_truth(&mut self, arguments: &[NodeId], ty: Type, span: Span, op: Op) -> NodeId {
        if size(ty) == 1 {
            return self.coerce(arguments[0], Type::BOOL);
        }
        if !ty.is_matrix() {
            return self.built_in(op, arguments, Type::BOOL, span);
        }
        let mut steps = Nodes::new();
        let matrix = self.held("@matrix", arguments[0], &mut steps);
        let row = |index| {
            let row = self.part_again(matrix, index);
            self.reduce_truth(&[row], self.ty(row), span, op)
        };
        let mut rows: Nodes = (0..ty.columns()).map(row).collect();
        let rows = self.assemble(Type::scalar_or_vector(Scalar::Bool, ty.columns()), &mut rows, span);
        let result = self.reduce_truth(&[rows], self.ty(rows), span, op);
        self.after(steps, result)
    }

    /// `and` and `or`, which never skip an operand.
    pub(super) fn logical(&mut self, arguments: &[NodeId], ty: Type, span: Span, op: Op) -> NodeId {
        let mut steps = Nodes::new();
        let mut hold = |argument| if ty.is_scalar() { self.held("@operand", argument, &mut steps) } else { argument };
        let (left, right) = (hold(arguments[0]), hold(arguments[1]));
        let result = self.binary(op, left, right, span);
        self.after(steps, result)
    }

    pub(super) fn select_function(&mut self, call: Call<'_>) -> Built {
        let &[condition, then, otherwise] = call.arguments else { return None };
        Some(match self.lower_type(call.result) {
            ty if ty.is_numeric() => self.choose_components(condition, [then, otherwise], ty, call.span),
            ty => self.choose(condition, [then, otherwise], ty, call.span),
        })
    }

    /// Builds a value of the shape of `arguments` from one call of `build` for each component.
    pub(super) fn by_components(
        &mut self,
        arguments: &[NodeId],
        ty: Type,
        build: impl Fn(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        self.by_rows(arguments, ty, |this, row, ty| this.by_vector_components(row, ty, &build))
    }

    fn by_vector_components(
        &mut self,
        arguments: &[NodeId],
        ty: Type,
        build: &dyn Fn(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        if ty.is_scalar() {
            return build(self, arguments);
        }
        let mut steps = Nodes::new();
        let held: Nodes = arguments.iter().map(|&argument| self.repeatable("@vector", argument, &mut steps)).collect();
        let component = |index| {
            let parts: Nodes = held.iter().map(|&it| self.part_again(it, index)).collect();
            build(self, &parts)
        };
        let components: Nodes = (0..ty.rows()).map(component).collect();
        let result = self.plain_construct(ty, &components);
        self.after(steps, result)
    }

    pub(super) fn join_double(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.by_components(arguments, ty.with_component(Scalar::Double), |this, halves| {
            let pair = this.plain_construct(Type::vector(Scalar::Uint, 2), halves);
            this.operation(Op::Uint64BitsToDouble, &[pair], Type::scalar(Scalar::Double), span)
        })
    }

    /// `asfloat` and its kin.
    pub(super) fn reinterpret(&mut self, call: Call<'_>, to: Scalar) -> Built {
        let mut value = match *call.arguments {
            [value] => value,
            [value, low, high] if to == Scalar::Uint => return self.split_double(value, [low, high], call.span),
            _ => return None,
        };
        let from = self.ty(value).component()?;
        if from == Scalar::Bool || from.bits() != to.bits() {
            let kinds = if to.bits() == 16 { [Scalar::Float16, Scalar::Int16] } else { [Scalar::Float, Scalar::Int] };
            value = self.unit.convert(value, kinds[usize::from(!from.is_float())]);
        }
        let op = match to {
            _ if self.ty(value).component() == Some(to) => return Some(value),
            Scalar::Float => Op::IntBitsToFloat,
            Scalar::Int => Op::FloatBitsToInt,
            Scalar::Uint => Op::FloatBitsToUint,
            _ => Op::Float16BitsToUint16,
        };
        Some(self.each(op, &[value], self.ty(value).with_component(to), call.span))
    }

    fn split_double(&mut self, value: NodeId, places: [NodeId; 2], span: Span) -> Built {
        let (ty, mut steps) = (self.ty(value), Nodes::new());
        let value = self.unit.convert(value, Scalar::Double);
        let value = self.save("@double", value, &mut steps);
        for (half, place) in (0..).zip(places) {
            let value = self.again(value);
            let bits = self.by_components(&[value], ty.with_component(Scalar::Uint), |this, double| {
                let op = if this.rules.has_dxc_instructions { Op::DoubleBitsToUint64 } else { Op::UnpackDouble2x32 };
                let pair = this.operation(op, double, Type::vector(Scalar::Uint, 2), span);
                this.part(pair, half)
            });
            steps.push(self.assign(Op::Assign, place, bits, span));
        }
        Some(self.statements(&steps, span))
    }

    pub(super) fn half_to_float(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.by_components(arguments, ty.with_component(Scalar::Float), |this, bits| {
            let pair = this.operation(Op::UnpackHalf2x16, bits, Type::vector(Scalar::Float, 2), span);
            this.part(pair, 0)
        })
    }

    pub(super) fn float_to_half(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.by_components(arguments, ty.with_component(Scalar::Uint), |this, value| {
            let zero = this.number(0.0, Type::FLOAT, span);
            let pair = this.plain_construct(Type::vector(Scalar::Float, 2), &[value[0], zero]);
            this.operation(Op::PackHalf2x16, &[pair], Type::UINT, span)
        })
    }

    pub(super) fn clip(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let zero = self.number(0.0, ty, span);
        let mut is_negative = self.binary(Op::Less, arguments[0], zero, span);
        if !ty.is_scalar() {
            is_negative = self.reduce_truth(&[is_negative], self.ty(is_negative), span, Op::Any);
        }
        let discard = self.discard(span);
        self.when(is_negative, discard, span)
    }

    pub(super) fn color_to_bytes(&mut self, arguments: &[NodeId], _: Type, span: Span) -> NodeId {
        /// Slightly over 255, so that cutting off the fraction does not lose a step.
        const SCALE: f64 = 255.001953;
        let swapped = self.swizzle(arguments[0], Swizzle { indices: [2, 1, 0, 3], len: 4 }, span);
        let scale = self.number(SCALE, Type::FLOAT, span);
        let scaled = self.binary(Op::Multiply, scale, swapped, span);
        self.unit.convert(scaled, Scalar::Int)
    }

    pub(super) fn remainder(&mut self, arguments: &[NodeId], _: Type, span: Span) -> NodeId {
        self.binary(Op::Modulo, arguments[0], arguments[1], span)
    }

    /// `modf` and `frexp`. HLSL gives the exponent as a float.
    pub(super) fn split_float(&mut self, call: Call<'_>, op: Op) -> Built {
        let (&[value, place], span) = (call.arguments, call.span) else { return None };
        let scalar = self.ty(value).component()?;
        let value = self.unit.convert(value, if scalar.is_float() { scalar } else { Scalar::Float });
        let ty = self.ty(value);
        if ty.is_matrix() {
            return self.split_rows(call, value, op);
        }
        let second = if op == Op::Frexp { ty.with_component(Scalar::Int) } else { ty };
        if self.ty(place) == second && self.is_direct(place) {
            self.check_write(place);
            return Some(self.operation(op, &[value, place], ty, span));
        }
        let (variable, mut steps) = (self.temporary("@second", second), Nodes::new());
        let [written, read] = [(); 2].map(|()| self.unit.add_symbol(variable, span));
        let first = self.operation(op, &[value, written], ty, span);
        let first = self.save("@first", first, &mut steps);
        steps.push(self.assign(Op::Assign, place, read, span));
        Some(self.after(steps, first))
    }

    fn split_rows(&mut self, call: Call<'_>, matrix: NodeId, op: Op) -> Built {
        let (ty, span, mut steps, mut rows) = (self.ty(matrix), call.span, Nodes::new(), Nodes::new());
        let (matrix, seconds) = (self.save("@matrix", matrix, &mut steps), self.temporary("@second", ty));
        let seconds = self.unit.add_symbol(seconds, span);
        for index in 0..ty.columns() {
            let arguments = [matrix, seconds].map(|whole| self.part_again(whole, index));
            rows.push(self.split_float(Call { arguments: &arguments, ..call }, op)?);
        }
        let firsts = self.assemble(ty, &mut rows, span);
        let firsts = self.save("@first", firsts, &mut steps);
        steps.push(self.assign(Op::Assign, call.arguments[1], seconds, span));
        Some(self.after(steps, firsts))
    }

    pub(super) fn is_finite(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let mut steps = Nodes::new();
        let value = self.save("@finitetmp", arguments[0], &mut steps);
        let [a, b] = [Op::IsNan, Op::IsInf].map(|op| {
            let value = self.again(value);
            let test = self.each(op, &[value], ty.with_component(Scalar::Bool), span);
            self.unary(Op::LogicalNot, test, span)
        });
        let result = self.binary(Op::LogicalAnd, a, b, span);
        self.after(steps, result)
    }

    /// `ldexp`, whose exponent is a float in HLSL.
    pub(super) fn scale_by_power(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let power = self.each(Op::Exp2, &arguments[1..], ty, span);
        self.binary(Op::Multiply, arguments[0], power, span)
    }

    pub(super) fn decimal_logarithm(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let binary = self.each(Op::Log2, arguments, ty, span);
        let factor = self.number(std::f64::consts::LOG10_2, scalar_of(ty), span);
        self.binary(Op::Multiply, binary, factor, span)
    }

    pub(super) fn multiply_add(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        // Whether `Fma` is fused is the driver's choice, which `precise` must not leave to it.
        if ty.component().is_some_and(Scalar::is_float)
            && !(self.program.has_precise && self.rules.has_dxc_instructions)
        {
            return self.each(Op::Fma, arguments, ty, span);
        }
        let product = self.binary(Op::Multiply, arguments[0], arguments[1], span);
        self.binary(Op::Add, product, arguments[2], span)
    }

    pub(super) fn reciprocal(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let one = self.number(1.0, scalar_of(ty), span);
        self.binary(Op::Divide, one, arguments[0], span)
    }

    pub(super) fn round(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        self.each(if self.options.dx9_compatible { Op::Round } else { Op::RoundEven }, arguments, ty, span)
    }

    /// `lerp`, whose weight may stay a scalar.
    pub(super) fn interpolate(&mut self, call: Call<'_>) -> Built {
        let &[from, to, weight] = call.arguments else { return None };
        let scalar = Some(self.common_scalar(call.arguments)?).filter(|it| it.is_float()).unwrap_or(Scalar::Float);
        let ty = common_shape(common_shape(self.ty(from), self.ty(to))?, self.ty(weight))?.with_component(scalar);
        let weights = if self.ty(weight).is_scalar() { Type::scalar(scalar) } else { ty };
        let arguments = [self.argument(from, ty), self.argument(to, ty), self.argument(weight, weights)];
        Some(self.each(Op::Mix, &arguments, ty, call.span))
    }

    pub(super) fn saturate(&mut self, arguments: &[NodeId], ty: Type, span: Span) -> NodeId {
        let [zero, one] = [0.0, 1.0].map(|value| self.number(value, scalar_of(ty), span));
        self.each(Op::Clamp, &[arguments[0], zero, one], ty, span)
    }

    pub(super) fn sine_and_cosine(&mut self, call: Call<'_>) -> Built {
        let (&[angle, sine, cosine], span) = (call.arguments, call.span) else { return None };
        let scalar = if self.ty(angle).component()? == Scalar::Float16 { Scalar::Float16 } else { Scalar::Float };
        let (mut angle, mut steps) = (self.unit.convert(angle, scalar), Nodes::new());
        let is_apart = self.is_direct(angle) && self.unit.root_variable(angle) != self.unit.root_variable(sine);
        if !(is_apart && self.is_repeatable(angle)) {
            angle = self.save("@angle", angle, &mut steps);
        }
        for (op, place) in [(Op::Sin, sine), (Op::Cos, cosine)] {
            let angle = self.again(angle);
            let value = self.each(op, &[angle], self.ty(angle), span);
            steps.push(self.assign(Op::Assign, place, value, span));
        }
        Some(self.statements(&steps, span))
    }

    pub(super) fn print(&mut self, call: Call<'_>) -> Built {
        let (&format, values) = call.arguments.split_first()?;
        let fits = self.ty(format) == Type::opaque(Opaque::String) && values.iter().all(|&it| self.ty(it).is_numeric());
        fits.then(|| self.operation(Op::DebugPrintfEXT, call.arguments, Type::VOID, call.span))
    }

    pub(super) fn is_fully_mapped(&mut self, call: Call<'_>) -> Built {
        let &[status] = call.arguments else { return None };
        let status = (size(self.ty(status)) == 1).then(|| self.fitted(status, Type::UINT))??;
        Some(self.operation(Op::SparseTexelsResidentARB, &[status], Type::BOOL, call.span))
    }

    pub(super) fn evaluate_attribute(&mut self, call: Call<'_>, op: Op) -> Built {
        let (&value, rest) = call.arguments.split_first()?;
        let ty = Some(self.ty(value)).filter(|ty| ty.component().is_some_and(Scalar::is_float) && !ty.is_matrix())?;
        let mut arguments = Nodes::from_slice(&[value]);
        match (op, rest) {
            (Op::InterpolateAtCentroid, []) => {}
            (Op::InterpolateAtSample, &[sample]) => arguments.push(self.fitted(sample, Type::UINT)?),
            (Op::InterpolateAtOffset, &[offset]) => {
                // The low four bits are a signed count of sixteenths of a pixel.
                let mut offset = self.fitted(offset, Type::vector(Scalar::Int, 2))?;
                for shift in [Op::ShiftLeft, Op::ShiftRight] {
                    let bits = self.int(28, call.span);
                    offset = self.binary(shift, offset, bits, call.span);
                }
                let sixteenth = self.number(1.0 / 16.0, Type::FLOAT, call.span);
                arguments.push(self.binary(Op::Multiply, offset, sixteenth, call.span));
            }
            _ => return None,
        }
        Some(self.operation(op, &arguments, ty, call.span))
    }

    pub(super) fn non_uniform(&mut self, call: Call<'_>) -> Built {
        let operand = self.shaped_arguments(call)?.0[0];
        let (ty, qualifiers) = (self.ty(operand), Qualifiers::TEMPORARY.with(Flags::NON_UNIFORM));
        ty.is_numeric()
            .then(|| self.unit.add(NodeKind::Unary { op: Op::CopyObject, operand }, ty, qualifiers, call.span))
    }
}
