//! The `Interlocked` functions.

use glasswing_base::Span;
use glasswing_tree::{Flags, NodeId, NodeKind, Op, Scalar, Storage, Update};

use super::Built;
use crate::Lowerer;
use crate::expression::{Nodes, size};

/// The operators for memory and for a texel.
fn operators(update: Update) -> (Op, Op) {
    match update {
        Update::Add => (Op::AtomicAdd, Op::ImageAtomicAdd),
        Update::And => (Op::AtomicAnd, Op::ImageAtomicAnd),
        Update::Or => (Op::AtomicOr, Op::ImageAtomicOr),
        Update::Xor => (Op::AtomicXor, Op::ImageAtomicXor),
        Update::Min => (Op::AtomicMin, Op::ImageAtomicMin),
        Update::Max => (Op::AtomicMax, Op::ImageAtomicMax),
        Update::CompSwap => (Op::AtomicCompSwap, Op::ImageAtomicCompSwap),
        _ => (Op::AtomicExchange, Op::ImageAtomicExchange),
    }
}

impl Lowerer<'_> {
    /// `rest` are the values, and maybe a place for the old value.
    pub(super) fn interlocked(&mut self, update: Update, place: NodeId, rest: &[NodeId], span: Span) -> Built {
        let ty = self.ty(place);
        let scalar = ty.component().filter(|_| size(ty) == 1 || !self.rules.refuses_meaningless)?;
        (scalar.is_integer() || (scalar == Scalar::Float && matches!(update, Update::Exchange | Update::Add)))
            .then_some(())?;
        let (values, old) = rest.split_at_checked(update.value_count()).filter(|it| it.1.len() <= 1)?;
        let root = self.unit.access_root(place);
        let (op, mut arguments) = match self.as_texel(root).filter(|_| size(self.ty(root)) == size(ty)) {
            Some((image, coordinate)) => (operators(update).1, Nodes::from_slice(&[image, coordinate])),
            None => {
                let storage = match self.unit[root].kind {
                    NodeKind::Symbol(variable) => Some(self.unit.variables[variable].qualifiers)
                        .map(|own| if own.has(Flags::SPIRV_BY_REFERENCE) { Storage::Buffer } else { own.storage }),
                    _ => self.is_direct(place).then_some(Storage::Buffer),
                };
                if storage == Some(Storage::Buffer)
                    && self.write_problem(place).is_some()
                    && !self.rules.refuses_meaningless
                {
                    warning!(self, DOUBTFUL, span, "this writes to a read-only buffer, which Vulkan leaves undefined");
                } else if self.check_write(place)
                    && !matches!(storage, Some(Storage::Buffer | Storage::Shared | Storage::Spirv))
                {
                    error!(
                        self,
                        NOT_WRITABLE, span, "an atomic operation needs a buffer, a texel or `groupshared` memory"
                    );
                }
                (operators(update).0, Nodes::from_slice(&[place]))
            }
        };
        for &value in values {
            arguments.push(self.fitted(value, ty)?);
        }
        let result = self.operation(op, &arguments, ty, span);
        Some(old.first().map_or(result, |&old| self.assign(Op::Assign, old, result, span)))
    }
}
