//! Arithmetic on buffer references, which becomes arithmetic on their 64-bit addresses.

use glasswing_base::Span;
use glasswing_tree::layout::{Ruler, round_up};
use glasswing_tree::{Contents, Node, NodeId, NodeKind, Op, Packing, Qualifiers, Scalar, StructId, Type, Value};

use crate::check::Checker;
use crate::features;

const ADDRESS: Type = Type::scalar(Scalar::Uint64);
const DEFAULT_ALIGNMENT: u32 = 16;

impl Checker<'_> {
    /// `r + n`, `n + r`, `r - n` or `r - r`. `None` for anything else.
    pub(super) fn reference_arithmetic(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> Option<NodeId> {
        let referent = |node: NodeId| self.unit.types.referent(self.unit[node].ty);
        let is_count = |node: NodeId| {
            self.unit[node].ty.is_scalar() && self.unit[node].ty.component().is_some_and(Scalar::is_integer)
        };
        let (block, reference) = match (op, referent(left), referent(right)) {
            (Op::Add | Op::Subtract, Some(block), None) if is_count(right) => (block, left),
            (Op::Add, None, Some(block)) if is_count(left) => (block, right),
            (Op::Subtract, Some(block), Some(other)) if block == other => {
                return self.reference_distance(block, left, right, span);
            }
            _ => return None,
        };
        let stride = self.reference_stride(block, span);
        let [left, right] = [left, right].map(|node| {
            if node == reference {
                return Some(self.reinterpret(Op::ReferenceToUint64, node, ADDRESS));
            }
            let count = self.unit.convert(node, Scalar::Int64);
            let count = self.unit.convert(count, Scalar::Uint64);
            let stride = self.unit.add_constant(&[Value::Uint(stride)], ADDRESS, span);
            self.unit.binary(Op::Multiply, count, stride, span)
        });
        let address = self.unit.binary(op, left?, right?, span)?;
        Some(self.reinterpret(Op::Uint64ToReference, address, self.unit[reference].ty))
    }

    fn reference_distance(&mut self, block: StructId, left: NodeId, right: NodeId, span: Span) -> Option<NodeId> {
        let stride = Value::Int(self.reference_stride(block, span) as i64);
        let [left, right] = [left, right].map(|node| {
            let address = self.reinterpret(Op::ReferenceToUint64, node, ADDRESS);
            self.unit.convert(address, Scalar::Int64)
        });
        let bytes = self.unit.binary(Op::Subtract, left, right, span)?;
        let stride = self.unit.add_constant(&[stride], Type::scalar(Scalar::Int64), span);
        self.unit.binary(Op::Divide, bytes, stride, span)
    }

    /// `r += n` is `r = r + n`.
    pub(super) fn reference_assignment(&mut self, op: Op, left: NodeId, right: NodeId, span: Span) -> Option<NodeId> {
        let (applied, NodeKind::Symbol(variable)) = (op.without_assignment()?, self.unit[left].kind) else {
            return None;
        };
        let moved = self.reference_arithmetic(applied, left, right, span)?;
        let target = self.unit.add_symbol(variable, self.unit[left].span);
        self.unit.assign(Op::Assign, target, moved, span)
    }

    /// The bytes from one block to the next.
    fn reference_stride(&mut self, id: StructId, span: Span) -> u64 {
        self.require(&features::REFERENCE_MATH, span);
        let block = &self.unit.types.structs[id];
        if block.contents.contains(Contents::OPEN_ARRAY) || block.members.is_empty() {
            let name = self.text(block.name);
            error!(self, BAD_OPERANDS, span, "the size of `{name}` is not known, so its references have no arithmetic");
        }
        let layout = self.unit.layout(block.qualifiers);
        let (packing, order) = (layout.packing.unwrap_or(Packing::Std430), layout.matrix.unwrap_or_default());
        let (mut ruler, mut end) = (Ruler::default(), 0);
        for member in &block.members {
            ruler.place(self.unit, id, member, packing, order, &mut end);
        }
        round_up(end, layout.buffer_reference_align.unwrap_or(DEFAULT_ALIGNMENT)).into()
    }

    /// The same bits as another type.
    pub(super) fn reinterpret(&mut self, op: Op, operand: NodeId, ty: Type) -> NodeId {
        let Node { kind, span, .. } = self.unit[operand];
        match (op, kind) {
            (Op::ReferenceToUint64 | Op::Uint64ToReference, NodeKind::Constant(_)) => {
                self.unit.add(kind, ty, Qualifiers::CONST, span)
            }
            _ => self.unit.add(NodeKind::Unary { op, operand }, ty, Qualifiers::TEMPORARY, span),
        }
    }
}
