//! Builds the node for a call, once the parser has picked the overload.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    DeclaredPrecision, Family, Lowering, ModeFlags, NodeId, NodeKind, Op, Parametric, Qualifiers, Size, Type, Unit,
    Value,
};
use smallvec::{SmallVec, smallvec};

use crate::check::Call;
use crate::parameter::Pattern;
use crate::table::Condition;
use crate::{Catalog, Overload, Site};

impl Catalog {
    /// Checks the gates and the rules for the arguments, which already have the types of the plain parameters.
    pub fn call(
        &self,
        site: &mut Site<'_>,
        name: Name,
        overload: &Overload,
        arguments: &[NodeId],
        span: Span,
    ) -> NodeId {
        if arguments.iter().any(|&argument| site.unit[argument].ty.is_error()) {
            return site.unit.add_error(span);
        }
        let (op, parameters, name) = (overload.op, self.parameters(overload), &site.unit.names[name]);
        Condition::at(overload.condition).require(name, &site.unit.dialect, span, site.diagnostics);
        Call { unit: site.unit, limits: site.limits, diagnostics: site.diagnostics, name, op, arguments, span }.check();

        let deciding = parameters.iter().take(op.precision_arguments()).map(|it| site.precision(it.precision));
        let declared = DeclaredPrecision {
            result: site.precision(overload.declared_result().precision),
            parameters: deciding.max().unwrap_or_default(),
        };
        let unit = &mut *site.unit;
        match (op, op.lowering()) {
            (Op::EmitStreamVertex | Op::EndStreamPrimitive, _) => unit.modes.flags |= ModeFlags::MULTI_STREAM,
            (Op::BitcastQCOM | Op::ExtractSubArrayQCOM | Op::VectorToCoopmatQCOM | Op::CoopmatToVectorQCOM, _) => {
                return assign_to_last(unit, op, arguments, span);
            }
            (Op::TensorReadARM | Op::TensorWriteARM, _) if arguments.len() == 3 => {
                let operands = unit.add_constant(&[Value::Int(0)], Type::INT, Span::NONE);
                return unit.call_built_in(op, &[arguments, &[operands]].concat(), Type::VOID, declared, span);
            }
            _ => {}
        }
        let (result, model) = result_type(unit, overload, arguments);
        let node = unit.call_built_in(op, arguments, result, declared, span);
        if let (Some(model), NodeKind::Operation { .. }) = (model, unit[node].kind) {
            let precision = unit[model].qualifiers.precision;
            unit[node].qualifiers = Qualifiers::TEMPORARY.with_precision(precision);
        }
        node
    }
}

/// The type of the result, and the argument that decides it, if one does.
fn result_type(unit: &mut Unit, overload: &Overload, arguments: &[NodeId]) -> (Type, Option<NodeId>) {
    let declared = overload.declared_result();
    let long = arguments.iter().copied().find(|&it| unit.types.family(unit[it].ty) == Some(Family::LongVector));
    let like = |unit: &Unit, argument: NodeId| (unit[argument].ty, Some(argument));
    match (declared.pattern, long, declared.ty.component()) {
        (Pattern::Long(0), Some(long), Some(scalar)) => (unit.with_scalar(unit[long].ty, scalar), Some(long)),
        (Pattern::Long(size), ..) => {
            let parameters = smallvec![Size::Fixed(size.into())];
            (unit.types.parametric(Parametric { family: Family::LongVector, component: declared.ty, parameters }), None)
        }
        (Pattern::Of(family), ..) if matches!(overload.op.lowering(), Lowering::Create(_)) => {
            (addressing_type(unit, family, arguments), None)
        }
        (Pattern::Of(Family::CooperativeMatrix | Family::CooperativeMatrixNv), ..) => like(unit, arguments[2]),
        (Pattern::Of(_), ..) => like(unit, arguments[0]),
        _ if overload.op == Op::SaturatedConvertEXT => like(unit, arguments[0]),
        _ => (
            declared.ty,
            long.filter(|_| overload.op.lowering() != Lowering::Cooperative && overload.op != Op::DebugPrintfEXT),
        ),
    }
}

/// The tensor layout or view whose parameters are `arguments`, followed by the defaults.
fn addressing_type(unit: &mut Unit, family: Family, arguments: &[NodeId]) -> Type {
    let defaults: &[u32] = if family == Family::TensorLayout { &[1, 0] } else { &[1, 0, 0, 1, 2, 3, 4] };
    let mut parameters: SmallVec<[Size; 4]> = defaults.iter().map(|&value| Size::Fixed(value)).collect();
    for (parameter, &node) in parameters.iter_mut().zip(arguments) {
        let default = unit.root_variable(node).and_then(|variable| unit.variables[variable].value);
        *parameter = match unit.constant(node) {
            Some([value]) => Size::Fixed(value.as_i64() as u32),
            _ => {
                let value = default.map_or(1, |values| unit.values(values)[0].as_i64() as u32);
                Size::Specialized { node: unit.shared_size_node(node), value }
            }
        };
    }
    unit.types.parametric(Parametric { family, component: Type::VOID, parameters })
}

/// `f(a, b)` becomes `b = f(a)`.
fn assign_to_last(unit: &mut Unit, op: Op, arguments: &[NodeId], span: Span) -> NodeId {
    let (&left, sources) = arguments.split_last().expect("these functions have parameters");
    let (ty, qualifiers) = (unit[left].ty, unit[left].qualifiers.of_result());
    let right = unit.call_built_in(op, sources, ty, DeclaredPrecision::default(), span);
    unit[right].qualifiers = qualifiers;
    unit.propagate_precision(sources[0], qualifiers.precision);
    unit.add(NodeKind::Binary { op: Op::Assign, left, right }, ty, qualifiers, span)
}
