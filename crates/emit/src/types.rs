//! The SPIR-V types of the tree's types.

use glasswing_base::Span;
use glasswing_spirv::Id;
use glasswing_tree::{NodeId, Type};

use crate::Emitter;

impl Emitter<'_> {
    /// The type of a value or of a local variable: it has no explicit layout.
    pub(crate) fn type_id(&mut self, _ty: Type) -> Id {
        self.unsupported(Span::NONE, "this type")
    }

    /// The type of a node, with what its qualifiers add: an image's format, or a block's layout.
    pub(crate) fn node_type(&mut self, node: NodeId) -> Id {
        self.type_id(self.unit[node].ty)
    }
}
