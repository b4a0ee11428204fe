//! Copies parts of one unit into another. Each part is copied once, when it is first asked for.

use glasswing_base::{Name, Span};
use glasswing_tree::{
    CallSite, Function, FunctionId, Layout, Loop, Member, Node, NodeId, NodeKind, NodeList, Parametric, Qualifiers,
    Size, SpirvEnumerant, SpirvInstruction, SpirvType, SpirvTypeOperand, StructId, Type, TypeKind, Unit, Value, Values,
    Variable, VariableId,
};
use rustc_hash::FxHashMap;

use crate::compare::Comparison;

pub(crate) struct Importer<'a> {
    pub into: &'a mut Unit,
    pub from: &'a Unit,
    /// What to add to a span. `None` drops the spans, if the source map was not copied.
    shift: Option<u32>,
    /// Nodes keep their order, after the ones that were there. `None` if they are not copied.
    first_node: Option<usize>,
    /// Entries made beforehand say that a thing is one that `into` has already.
    pub types: FxHashMap<Type, Type>,
    pub structs: FxHashMap<StructId, StructId>,
    pub variables: FxHashMap<VariableId, VariableId>,
    pub functions: FxHashMap<FunctionId, FunctionId>,
    /// The structures that `into` had at first, by name.
    own_structs: FxHashMap<Name, Vec<StructId>>,
    /// Targets of references, whose members wait so that long chains need no recursion.
    unfilled: Vec<(StructId, StructId)>,
}

impl<'a> Importer<'a> {
    /// For types alone. Specialized array sizes become their defaults.
    pub fn of_types(into: &'a mut Unit, from: &'a Unit) -> Self {
        let mut own_structs: FxHashMap<Name, Vec<StructId>> = FxHashMap::default();
        into.types.structs.iter().for_each(|(id, definition)| own_structs.entry(definition.name).or_default().push(id));
        let (types, structs, variables, functions, unfilled) = Default::default();
        Importer {
            into,
            from,
            shift: None,
            first_node: None,
            types,
            structs,
            variables,
            functions,
            own_structs,
            unfilled,
        }
    }

    /// For a whole unit, whose source map was appended with `shift`. [`Importer::nodes`] must be called.
    pub fn of_unit(into: &'a mut Unit, from: &'a Unit, shift: u32) -> Self {
        Importer { shift: Some(shift), first_node: Some(into.nodes.len()), ..Importer::of_types(into, from) }
    }

    pub fn span(&self, span: Span) -> Span {
        self.shift.map_or(Span::NONE, |shift| span.shifted(shift))
    }

    pub fn name(&mut self, name: Name) -> Name {
        self.into.names.intern(&self.from.names[name])
    }

    pub fn node(&self, node: NodeId) -> NodeId {
        NodeId::at(self.first_node.unwrap_or(0) + node.index())
    }

    pub fn values(&mut self, values: Values) -> Values {
        let from = self.from;
        let copy = |&value| if let Value::String(name) = value { Value::String(self.name(name)) } else { value };
        let values: Vec<Value> = from.values(values).iter().map(copy).collect();
        self.into.add_values(&values)
    }

    fn size(&mut self, size: Size) -> Size {
        match size {
            Size::Fixed(_) => size,
            Size::Specialized { .. } if self.first_node.is_none() => Size::Fixed(self.from.default_length(size)),
            Size::Specialized { node, value } => Size::Specialized { node: self.node(node), value },
            Size::Open(slot) => Size::Open(self.into.types.slots.push(self.from.types.slots[slot])),
        }
    }

    pub fn ty(&mut self, ty: Type) -> Type {
        if ty.is_fixed() {
            return ty;
        }
        if let Some(&known) = self.types.get(&ty) {
            return known;
        }
        let from = &self.from.types;
        let kind = match from.kind(ty) {
            TypeKind::Array(element, size) => TypeKind::Array(self.ty(element), self.size(size)),
            TypeKind::Struct(id) => TypeKind::Struct(self.structure(id, true)),
            TypeKind::Reference(id) => TypeKind::Reference(self.structure(id, false)),
            TypeKind::Pointer(id) => TypeKind::Pointer(self.structure(id, false)),
            TypeKind::Parametric(id) => {
                let Parametric { family, component, parameters } = from.parameters(id);
                let parameters = parameters.iter().map(|&size| self.size(size)).collect();
                let parametric = Parametric { family: *family, component: self.ty(*component), parameters };
                let copy = self.into.types.parametric(parametric);
                self.into.types.kind(copy)
            }
            TypeKind::Spirv(id) => {
                let instruction = self.instruction(from.spirv_types[id].instruction);
                let operands =
                    from.spirv_types[id].operands.iter().map(|&operand| self.type_operand(operand)).collect();
                let extent = from.spirv_types[id].extent;
                TypeKind::Spirv(self.into.types.spirv_types.intern(SpirvType { instruction, operands, extent }))
            }
            kind => kind,
        };
        let copy = self.into.types.intern(kind);
        self.types.insert(ty, copy);
        copy
    }

    fn type_operand(&mut self, operand: SpirvTypeOperand) -> SpirvTypeOperand {
        match operand {
            SpirvTypeOperand::String(name) => SpirvTypeOperand::String(self.name(name)),
            SpirvTypeOperand::Specialized(node) => SpirvTypeOperand::Specialized(self.node(node)),
            SpirvTypeOperand::Type(ty) => SpirvTypeOperand::Type(self.ty(ty)),
            SpirvTypeOperand::Literal(_) | SpirvTypeOperand::Constant(..) => operand,
        }
    }

    fn instruction(&mut self, instruction: SpirvInstruction) -> SpirvInstruction {
        SpirvInstruction { set: instruction.set.map(|set| self.name(set)), ..instruction }
    }

    fn structure(&mut self, id: StructId, is_needed_now: bool) -> StructId {
        if let Some(known) = self.structs.get(&id).copied().or_else(|| self.equal_structure(id)) {
            self.structs.insert(id, known);
            return known;
        }
        let definition = &self.from.types.structs[id];
        let (name, span) = (self.name(definition.name), self.span(definition.span));
        let copy = self.into.types.add_struct(name, Vec::new(), span);
        self.into.types.structs[copy].is_block = definition.is_block;
        self.structs.insert(id, copy);
        if is_needed_now {
            self.fill(id, copy)
        } else {
            self.unfilled.push((id, copy))
        }
        copy
    }

    /// A structure or a reference's target that both units declare alike is one type, so that calls can pass it.
    fn equal_structure(&self, id: StructId) -> Option<StructId> {
        let (into, from) = (&*self.into, self.from);
        let theirs = &from.types.structs[id];
        let is_type =
            !theirs.is_block || from.layout(theirs.qualifiers).has(glasswing_tree::LayoutFlags::BUFFER_REFERENCE);
        let candidates = self.own_structs.get(&into.names.get(&from.names[theirs.name])?).filter(|_| is_type)?;
        candidates.iter().copied().find(|&own| {
            let members = into.types.structs[own].members.iter().zip(&theirs.members);
            Comparison::new(into, from).structures(own, id).is_none()
                && members.into_iter().all(|(a, b)| into.layout(a.qualifiers) == from.layout(b.qualifiers))
        })
    }

    fn fill(&mut self, id: StructId, copy: StructId) {
        let definition = &self.from.types.structs[id];
        let members = definition.members.iter().map(|member| self.member(member)).collect();
        self.into.types.set_members(copy, members);
        self.into.types.structs[copy].qualifiers = self.qualifiers(definition.qualifiers);
    }

    pub fn member(&mut self, member: &Member) -> Member {
        let qualifiers = self.qualifiers(member.qualifiers);
        Member { name: self.name(member.name), ty: self.ty(member.ty), qualifiers, span: self.span(member.span) }
    }

    pub fn enumerant(&self, enumerant: &SpirvEnumerant) -> SpirvEnumerant {
        SpirvEnumerant { operands: enumerant.operands.iter().map(|&node| self.node(node)).collect(), ..*enumerant }
    }

    pub fn qualifiers(&mut self, qualifiers: Qualifiers) -> Qualifiers {
        let layout = self.from.layout(qualifiers);
        let has_nodes = self.first_node.is_some();
        let spirv_decorations = layout.spirv_decorations.filter(|_| has_nodes).map(|id| {
            let decorations = self.from.spirv_decorations[id].iter().map(|it| self.enumerant(it)).collect();
            self.into.spirv_decorations.push(decorations)
        });
        let heap_offset = layout.heap_offset.filter(|_| has_nodes).map(|node| self.node(node));
        let layout =
            Layout { spirv_decorations, heap_offset, semantic: layout.semantic.map(|it| self.name(it)), ..*layout };
        self.into.with_layout(qualifiers, &layout)
    }

    /// A new copy, whatever is known of the variable.
    pub fn copy_variable(&mut self, id: VariableId) -> VariableId {
        let old = self.from.variables[id];
        let copy = Variable {
            name: self.name(old.name),
            ty: self.ty(old.ty),
            qualifiers: self.qualifiers(old.qualifiers),
            span: self.span(old.span),
            value: old.value.map(|values| self.values(values)),
            expression: old.expression.map(|node| self.node(node)),
            ..old
        };
        let copy = self.into.variables.push(copy);
        self.variables.insert(id, copy);
        copy
    }

    pub fn variable(&mut self, id: VariableId) -> VariableId {
        self.variables.get(&id).copied().unwrap_or_else(|| self.copy_variable(id))
    }

    /// Every function must have its entry in `functions` by now.
    pub fn function(&mut self, old: &Function) -> Function {
        Function {
            name: self.name(old.name),
            result: self.ty(old.result),
            result_qualifiers: self.qualifiers(old.result_qualifiers),
            parameters: old.parameters.iter().map(|&parameter| self.variable(parameter)).collect(),
            body: old.body.map(|body| self.node(body)),
            span: self.span(old.span),
            end: self.span(old.end),
            calls: self.calls(&old.calls),
            instruction: old.instruction.map(|instruction| self.instruction(instruction)),
            ..old.clone()
        }
    }

    pub fn calls(&self, calls: &[CallSite]) -> Vec<CallSite> {
        calls.iter().map(|call| CallSite { callee: self.functions[&call.callee], span: self.span(call.span) }).collect()
    }

    /// Copies every node, in order.
    pub fn nodes(&mut self) {
        for old in self.from.nodes.values() {
            let (kind, ty, qualifiers) = (self.kind(old.kind), self.ty(old.ty), self.qualifiers(old.qualifiers));
            self.into.nodes.push(Node { kind, ty, qualifiers, span: self.span(old.span), ..*old });
        }
    }

    fn list(&mut self, list: NodeList) -> NodeList {
        let nodes: Vec<NodeId> = self.from.list(list).iter().map(|&node| self.node(node)).collect();
        self.into.add_list(&nodes)
    }

    fn kind(&mut self, mut kind: NodeKind) -> NodeKind {
        let first = self.first_node.unwrap_or(0);
        let shift = |node: &mut NodeId| *node = NodeId::at(first + node.index());
        match &mut kind {
            NodeKind::Error => {}
            NodeKind::Constant(values) => *values = self.values(*values),
            NodeKind::Symbol(variable) => *variable = self.variable(*variable),
            NodeKind::FunctionName(function) | NodeKind::Function(function) => *function = self.functions[function],
            NodeKind::Unary { operand: only, .. }
            | NodeKind::Member { base: only, .. }
            | NodeKind::Swizzle { base: only, .. } => shift(only),
            NodeKind::Binary { left, right, .. } | NodeKind::Switch { selector: left, body: right, .. } => {
                [left, right].into_iter().for_each(shift)
            }
            NodeKind::Operation { arguments: list, .. } | NodeKind::Sequence { statements: list, .. } => {
                *list = self.list(*list)
            }
            NodeKind::Call { function, arguments } => {
                (*function, *arguments) = (self.functions[function], self.list(*arguments))
            }
            NodeKind::Select { condition, then, otherwise, .. } => {
                [condition].into_iter().chain(then).chain(otherwise).for_each(shift)
            }
            NodeKind::Declaration { variable, initializer } => {
                *variable = self.variable(*variable);
                initializer.iter_mut().for_each(shift);
            }
            NodeKind::Loop(id) => {
                let mut copy: Loop = self.from.loops[*id];
                [&mut copy.condition, &mut copy.body, &mut copy.step].into_iter().flatten().for_each(shift);
                *id = self.into.loops.push(copy);
            }
            NodeKind::Branch { value, .. } => value.iter_mut().for_each(shift),
        }
        kind
    }

    pub fn finish(mut self) {
        while let Some((id, copy)) = self.unfilled.pop() {
            self.fill(id, copy);
        }
    }
}
