//! One compiled source text, or several merged by the linker.

use std::ops::{Index, IndexMut};

use glasswing_base::{Arena, Name, Names, SourceMap, Span};
use glasswing_lang::Dialect;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    CallSite, Function, FunctionId, Layout, LayoutId, Loop, LoopId, Modes, Node, NodeId, NodeKind, NodeList, Precision,
    Qualifiers, SpirvDecorationsId, SpirvEnumerant, Type, Types, Value, Values, Variable, VariableId,
};

/// `unit[node]` gives a node.
#[derive(Clone, Debug)]
pub struct Unit {
    pub dialect: Dialect,
    pub names: Names,
    pub sources: SourceMap,
    pub types: Types,
    pub nodes: Arena<NodeId, Node>,
    pub lists: Vec<NodeId>,
    pub values: Vec<Value>,
    pub loops: Arena<LoopId, Loop>,
    /// Never change one in place, as qualifiers share them: use [`Unit::edit_layout`].
    pub layouts: Arena<LayoutId, Layout>,
    pub spirv_decorations: Arena<SpirvDecorationsId, Vec<SpirvEnumerant>>,
    pub variables: Arena<VariableId, Variable>,
    pub functions: Arena<FunctionId, Function>,
    /// Function definitions and the sequences that initialize globals, in source order.
    pub items: Vec<NodeId>,
    /// The global variables in the order of their declaration: the dump's "Linker Objects".
    pub globals: Vec<VariableId>,
    /// The functions that initializers of globals call.
    pub global_calls: Vec<CallSite>,
    /// The entry point's function, if this unit defines it. It bears the name that the module gives it.
    pub entry_point: Option<FunctionId>,
    /// The name that the entry point has or should have.
    pub entry_point_name: Name,
    pub modes: Modes,
    size_nodes: FxHashMap<VariableId, NodeId>,
    component_indices: [Option<NodeId>; 4],
    /// What the unit has cost beyond its arenas, counted in nodes.
    charged: usize,
}

impl Unit {
    pub fn new(dialect: Dialect, mut names: Names, sources: SourceMap) -> Unit {
        Unit {
            dialect,
            entry_point_name: names.intern("main"),
            names,
            sources,
            types: Types::default(),
            nodes: Arena::default(),
            lists: Vec::with_capacity(64),
            values: Vec::with_capacity(32),
            loops: Arena::default(),
            layouts: Arena::with_capacity(8),
            spirv_decorations: Arena::default(),
            variables: Arena::with_capacity(16),
            functions: Arena::default(),
            items: Vec::new(),
            globals: Vec::with_capacity(16),
            global_calls: Vec::new(),
            entry_point: None,
            modes: Modes::default(),
            size_nodes: FxHashMap::default(),
            component_indices: [None; 4],
            charged: 0,
        }
    }

    #[inline]
    pub fn add(&mut self, kind: NodeKind, ty: Type, qualifiers: Qualifiers, span: Span) -> NodeId {
        self.nodes.push(Node { kind, ty, qualifiers, span, operation_precision: Precision::None })
    }

    /// A few words can ask for much, as a cast to a large structure does. So parsers ask this as they go, and stop.
    #[inline]
    pub fn is_too_large(&self) -> bool {
        self.nodes.len() + self.values.len() + 4 * self.variables.len() + self.charged > crate::MAX_SIZE
    }

    /// Counts time or memory that leaves no node.
    pub fn charge(&mut self, nodes: usize) {
        self.charged += nodes;
    }

    pub fn add_statement(&mut self, kind: NodeKind, span: Span) -> NodeId {
        self.add(kind, Type::VOID, Qualifiers::TEMPORARY, span)
    }

    pub fn add_error(&mut self, span: Span) -> NodeId {
        self.add(NodeKind::Error, Type::ERROR, Qualifiers::TEMPORARY, span)
    }

    pub fn add_symbol(&mut self, variable: VariableId, span: Span) -> NodeId {
        let Variable { ty, qualifiers, .. } = self.variables[variable];
        self.add(NodeKind::Symbol(variable), ty, qualifiers, span)
    }

    pub fn add_constant(&mut self, values: &[Value], ty: Type, span: Span) -> NodeId {
        let values = self.add_values(values);
        self.add(NodeKind::Constant(values), ty, Qualifiers::CONST, span)
    }

    pub fn add_list(&mut self, nodes: &[NodeId]) -> NodeList {
        let start = self.lists.len() as u32;
        self.lists.extend_from_slice(nodes);
        NodeList { start, len: nodes.len() as u32 }
    }

    pub fn add_values(&mut self, values: &[Value]) -> Values {
        let start = self.values.len() as u32;
        self.values.extend_from_slice(values);
        Values { start, len: values.len() as u32 }
    }

    #[inline]
    pub fn list(&self, list: NodeList) -> &[NodeId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }

    #[inline]
    pub fn values(&self, values: Values) -> &[Value] {
        &self.values[values.start as usize..][..values.len as usize]
    }

    /// The components of a constant node.
    #[inline]
    pub fn constant(&self, node: NodeId) -> Option<&[Value]> {
        if let NodeKind::Constant(values) = self[node].kind { Some(self.values(values)) } else { None }
    }

    /// The value of a constant node that is one integer.
    pub fn constant_int(&self, node: NodeId) -> Option<i64> {
        match self.constant(node)? {
            [value @ (Value::Int(_) | Value::Uint(_))] => Some(value.as_i64()),
            _ => None,
        }
    }

    #[inline]
    pub fn layout(&self, qualifiers: Qualifiers) -> &Layout {
        qualifiers.layout.map_or(&Layout::NONE, |id| &self.layouts[id])
    }

    /// `qualifiers` with `layout` in place of its own.
    #[must_use]
    pub fn with_layout(&mut self, qualifiers: Qualifiers, layout: &Layout) -> Qualifiers {
        Qualifiers { layout: (*layout != Layout::NONE).then(|| self.layouts.push(*layout)), ..qualifiers }
    }

    /// `qualifiers` with a changed copy of its layout.
    #[must_use]
    pub fn edit_layout(&mut self, qualifiers: Qualifiers, edit: impl FnOnce(&mut Layout)) -> Qualifiers {
        let mut layout = *self.layout(qualifiers);
        edit(&mut layout);
        self.with_layout(qualifiers, &layout)
    }

    /// One node for all uses of a specialization constant in types, so that those types are equal.
    pub fn shared_size_node(&mut self, node: NodeId) -> NodeId {
        match self[node].kind {
            NodeKind::Symbol(variable) => *self.size_nodes.entry(variable).or_insert(node),
            _ => node,
        }
    }

    /// One node for the index in all swizzles such as `.y`, which are many. It has no position.
    #[inline]
    pub(crate) fn component_index(&mut self, component: u8) -> NodeId {
        self.component_indices[usize::from(component)].unwrap_or_else(|| {
            let node = self.add_constant(&[Value::Int(component.into())], Type::INT, Span::NONE);
            *self.component_indices[usize::from(component)].insert(node)
        })
    }

    /// Whether `&&`, `||` and `?:` evaluate all their operands, as in HLSL before 2021.
    pub fn is_eager(&self) -> bool {
        self.dialect.is_hlsl() && !self.modes.has(crate::ModeFlags::HLSL_2021)
    }

    /// The children of a node, in the order of the dump. A function's child is its body.
    pub fn children(&self, node: NodeId) -> SmallVec<[NodeId; 4]> {
        let mut children = SmallVec::new();
        self.push_children(node, &mut children);
        children.reverse();
        children
    }

    /// Puts the children of a node on a stack, so that they come off it in order.
    #[inline]
    pub fn push_children(&self, node: NodeId, stack: &mut impl Extend<NodeId>) {
        let mut push = |nodes: [Option<NodeId>; 3]| stack.extend(nodes.into_iter().rev().flatten());
        match self[node].kind {
            NodeKind::Error | NodeKind::Constant(_) | NodeKind::Symbol(_) | NodeKind::FunctionName(_) => {}
            NodeKind::Unary { operand: only, .. }
            | NodeKind::Member { base: only, .. }
            | NodeKind::Swizzle { base: only, .. } => stack.extend([only]),
            NodeKind::Binary { left, right, .. } | NodeKind::Switch { selector: left, body: right, .. } => {
                stack.extend([right, left]);
            }
            NodeKind::Operation { arguments: list, .. }
            | NodeKind::Call { arguments: list, .. }
            | NodeKind::Sequence { statements: list, .. } => stack.extend(self.list(list).iter().rev().copied()),
            NodeKind::Select { condition, then, otherwise, .. } => push([Some(condition), then, otherwise]),
            NodeKind::Declaration { initializer: only, .. } | NodeKind::Branch { value: only, .. } => {
                stack.extend(only)
            }
            NodeKind::Loop(id) => push([self.loops[id].condition, self.loops[id].body, self.loops[id].step]),
            NodeKind::Function(function) => stack.extend(self.functions[function].body),
        }
    }

    /// Visits `root` and everything below it, parents first, without recursion.
    pub fn walk(&self, root: NodeId, mut visit: impl FnMut(NodeId)) {
        let mut pending = Vec::with_capacity(32);
        pending.push(root);
        while let Some(node) = pending.pop() {
            visit(node);
            self.push_children(node, &mut pending);
        }
    }

    /// What an index, a member selection or a swizzle applies to.
    #[inline]
    pub fn accessed(&self, node: NodeId) -> Option<NodeId> {
        use crate::Op::{IndexDirect, IndexIndirect};
        match self[node].kind {
            NodeKind::Member { base, .. } | NodeKind::Swizzle { base, .. } => Some(base),
            NodeKind::Binary { op: IndexDirect | IndexIndirect, left, .. } => Some(left),
            _ => None,
        }
    }

    /// Where a chain of indexing, member selection and swizzles begins.
    pub fn access_root(&self, mut node: NodeId) -> NodeId {
        while let Some(base) = self.accessed(node) {
            node = base;
        }
        node
    }

    /// The variable that a chain of indexing, member selection and swizzles begins with.
    pub fn root_variable(&self, node: NodeId) -> Option<VariableId> {
        if let NodeKind::Symbol(variable) = self[self.access_root(node)].kind { Some(variable) } else { None }
    }
}

impl Index<NodeId> for Unit {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

impl IndexMut<NodeId> for Unit {
    #[inline]
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node]
    }
}
