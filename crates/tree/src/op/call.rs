//! Builds the node for a call of a built-in function.

use glasswing_base::Span;

use crate::{
    Family, Lowering, NodeId, NodeKind, Op, Place, Precision, Qualifiers, Sampling, Scalar, Storage, Type, Unit,
    VariableId,
};

/// The precisions that a built-in function's signature states.
#[derive(Clone, Copy, Debug, Default)]
pub struct DeclaredPrecision {
    pub result: Precision,
    /// The highest among the parameters.
    pub parameters: Precision,
}

impl Unit {
    /// A call of the built-in function `op`, folded if it can be. The arguments already have the parameters' types.
    pub fn call_built_in(
        &mut self,
        op: Op,
        arguments: &[NodeId],
        result: Type,
        declared: DeclaredPrecision,
        span: Span,
    ) -> NodeId {
        // The dump puts a call with one argument on the line of that argument.
        let span = if let [only] = *arguments { self[only].span } else { span };
        if let Some(values) = self.fold_call(op, arguments, result) {
            let constant = self.add_constant(&values, result, span);
            self[constant].qualifiers.precision = declared.result;
            return constant;
        }
        let kind = NodeKind::Operation { op, arguments: self.add_list(arguments) };
        let node = self.add(kind, result, Qualifiers::new(Storage::Global), span);

        let deciding = arguments.iter().take(op.precision_arguments());
        let operation = deciding.map(|&it| self[it].qualifiers.precision).fold(declared.parameters, Precision::max);
        let is_long = |&it: &NodeId| {
            matches!(self.types.family(self[it].ty), Some(Family::LongVector | Family::CooperativeVector))
        };
        if !arguments.iter().any(is_long) {
            self.propagate_precision(node, operation);
        }
        self[node].operation_precision = operation;
        self[node].qualifiers.precision = match (op.lowering(), declared.result) {
            (Lowering::Texture(_) | Lowering::GatherMode(..) | Lowering::Footprint(_) | Lowering::Filter(_), _) => {
                self[arguments[0]].qualifiers.precision
            }
            (Lowering::Image(form), _) if !form.contains(Sampling::SPARSE) => self[arguments[0]].qualifiers.precision,
            _ if self.types.scalar_of(result) == Some(Scalar::Bool) => Precision::None,
            (_, Precision::None) => operation,
            (_, stated) => stated,
        };
        node
    }

    /// The variable that a ray tracing function names by `location`.
    pub fn located_variable(&self, place: Place, location: i64) -> Option<VariableId> {
        self.globals.iter().copied().find(|&variable| {
            let qualifiers = self.variables[variable].qualifiers;
            place.holds(qualifiers.storage) && self.layout(qualifiers).location.map(i64::from) == Some(location)
        })
    }
}

impl Op {
    /// How many of the leading arguments decide the precision at which a built-in function runs.
    pub fn precision_arguments(self) -> usize {
        match self {
            Op::BitfieldExtract | Op::InterpolateAtCentroid | Op::InterpolateAtSample | Op::InterpolateAtOffset => 1,
            Op::BitfieldInsert => 2,
            Op::DebugPrintfEXT | Op::AbortEXT | Op::CoopMatPerElementNV | Op::CoopMatPerElementEXT => 0,
            Op::CoopMatReduceNV | Op::CoopMatReduceEXT | Op::SaturatedConvertEXT => 0,
            _ => usize::MAX,
        }
    }
}
