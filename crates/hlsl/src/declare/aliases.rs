//! Local buffers that pick an element of an array of buffers, as bindless shaders have them.

use glasswing_tree::{Flags, NodeId, NodeKind, Storage};

use super::Declared;
use crate::Translator;
use crate::expression::Nodes;
use crate::scope::Symbol;

impl Translator<'_> {
    /// The name stands for the element, and only its indices are kept in variables.
    pub(super) fn declare_indexed_alias(&mut self, declared: &Declared, element: NodeId) -> Option<NodeId> {
        let (mut steps, mut access) = (Nodes::new(), element);
        while let NodeKind::Binary { op, left, right } = self.unit[access].kind {
            if self.unit.constant(right).is_none() {
                let index = self.save("@index", right, &mut steps);
                self.unit[index].qualifiers.flags = self.unit[right].qualifiers.flags & Flags::NON_UNIFORM;
                if let (NodeKind::Symbol(variable), None) = (self.unit[index].kind, self.flow.function) {
                    self.unit.variables[variable].qualifiers.storage = Storage::Global;
                }
                self.unit[access].kind = NodeKind::Binary { op, left, right: index };
            }
            access = left;
        }
        self.bind(declared.name, Symbol::Alias(element), declared.span);
        (!steps.is_empty()).then(|| self.statements(&steps, declared.span))
    }
}
