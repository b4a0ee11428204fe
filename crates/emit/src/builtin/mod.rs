//! The instructions of built-in functions.

use glasswing_spirv::Id;
use glasswing_tree::{NodeId, Op};

use crate::Emitter;

impl Emitter<'_> {
    /// Emits `node`, a call of a built-in function, with its arguments. Gives `Id::NONE` if it returns nothing.
    pub(crate) fn built_in_function(&mut self, node: NodeId, op: Op, _arguments: &[NodeId]) -> Id {
        self.unsupported(self.unit[node].span, op.dump_name())
    }
}
