//! Scalar replacement: a local struct or array becomes one variable for each part.
//!
//! Each variable is a tree of parts. A part stays whole if it is indexed at run time, or if its address is passed on.

use std::ops::Range;

use glasswing_spirv::{DebugInfo, Decoration, Function, Id, InstId, Op, Operand, StorageClass, operands};

use crate::ir::{Flags, IdMap, Ir, Memory, Operands, Scope, is_chain};

/// The most parts that one variable is split into. It bounds what a load or a store of the whole grows to.
const MAX_PARTS: usize = 256;

/// The same for the parts that hold handles, which no valid module can leave whole.
const MAX_HANDLE_PARTS: usize = 4096;

struct Part {
    ty: Id,
    /// The part that is the whole variable.
    root: usize,
    parent: Option<usize>,
    /// Empty until something names one of them.
    children: Range<usize>,
    is_whole: bool,
    /// For a root: how many parts it has so far.
    count: usize,
    /// For a root, the old variable; for a leaf, the new one once it is made.
    variable: Id,
}

struct Splitter<'a> {
    ir: &'a mut Ir,
    parts: Vec<Part>,
    /// The part that each pointer points to. A pointer into a part that stays whole has no entry.
    pointers: IdMap,
    variables: Vec<InstId>,
    out: Vec<InstId>,
}

/// Says whether any variable was split.
pub fn split_variables(ir: &mut Ir, function: &mut Function) -> bool {
    let pointers = ir.map();
    let mut splitter = Splitter { ir, parts: Vec::new(), pointers, variables: Vec::new(), out: Vec::new() };
    for &variable in splitter.ir.variables(function) {
        splitter.add_root(variable);
    }
    let roots = splitter.parts.len();
    if roots > 0 {
        splitter.survey(function);
    }
    let changed = (0..roots).any(|root| splitter.is_split(root));
    if changed {
        splitter.rewrite(function);
    }
    let pointers = splitter.pointers;
    ir.recycle(pointers);
    ir.refresh(function);
    changed
}

impl Splitter<'_> {
    fn add_root(&mut self, inst: InstId) {
        let (variable, ty, root) = (self.ir[inst].result, self.ir.pointee(self.ir[inst].ty), self.parts.len());
        if self.ir.is_aggregate(ty) && self.ir.memory(variable) == Memory::Own && self.ir.may_change(inst) {
            self.pointers.set(variable, root);
            self.parts.push(Part { ty, root, parent: None, children: 0..0, is_whole: false, count: 0, variable });
        }
    }

    fn is_split(&self, part: usize) -> bool {
        !self.parts[part].is_whole && !self.parts[part].children.is_empty()
    }

    /// Gives a part its children, if it may have any.
    fn open(&mut self, part: usize) {
        let Part { ty, root, .. } = self.parts[part];
        let limit = match self.ir.scope {
            _ if self.ir.holds_handle(ty) => MAX_HANDLE_PARTS,
            Scope::Everything => MAX_PARTS,
            Scope::Handles => return,
        };
        if !self.parts[part].children.is_empty() || !self.ir.is_aggregate(ty) {
            return;
        }
        let count = self.ir.part_count(ty).map_or(usize::MAX, |count| count as usize);
        if count <= limit.saturating_sub(self.parts[root].count) {
            self.parts[root].count += count;
            self.parts[part].children = self.parts.len()..self.parts.len() + count;
            for index in 0..count {
                let ty = self.ir.part_type(ty, index as u32);
                let (parent, variable) = (Some(part), Id::NONE);
                self.parts.push(Part { ty, root, parent, children: 0..0, is_whole: false, count: 0, variable });
            }
        }
    }

    fn child(&self, part: usize, index: Id) -> Option<usize> {
        self.parts[part].children.clone().nth(self.ir.index_value(index)? as usize)
    }

    fn survey(&mut self, function: &Function) {
        let insts = || function.blocks.iter().flat_map(|block| &block.insts).copied();
        for inst in insts() {
            if is_chain(self.ir[inst].op) {
                self.survey_chain(inst);
            }
        }
        for inst in insts() {
            let passed_on = match self.ir[inst].op {
                Op::Load | Op::AccessChain | Op::InBoundsAccessChain => continue,
                Op::Store => self.ir.args_from(inst, 1),
                _ if self.ir.is_declare(inst) => continue,
                _ => self.ir.operands(inst),
            };
            for part in passed_on.iter().filter_map(|operand| self.pointers.get(operand.id())) {
                self.parts[part].is_whole = true;
            }
        }
        // Splitting these lets each member be traced alone through branches. The list grows on the way.
        let mut part = 0;
        while let Some(&Part { ty, .. }) = self.parts.get(part) {
            if self.ir.op_of(ty) == Op::TypeStruct || self.ir.holds_handle(ty) {
                self.open(part);
            }
            part += 1;
        }
    }

    fn survey_chain(&mut self, chain: InstId) {
        let Some(mut part) = self.pointers.get(self.ir.arg(chain, 0)) else { return };
        for at in 1..self.ir.operands(chain).len() {
            self.open(part);
            let Some(child) = self.child(part, self.ir.arg(chain, at)) else {
                self.parts[part].is_whole = true;
                return;
            };
            part = child;
        }
        self.pointers.set(self.ir[chain].result, part);
    }

    fn rewrite(&mut self, function: &mut Function) {
        // From here on only pointers to split parts have entries.
        self.pointers.clear();
        for root in (0..self.parts.len()).take_while(|&part| self.parts[part].root == part) {
            if self.is_split(root) {
                self.pointers.set(self.parts[root].variable, root);
            }
        }
        for block in &mut function.blocks {
            for &inst in &block.insts {
                self.rewrite_inst(inst);
            }
            std::mem::swap(&mut block.insts, &mut self.out);
            self.out.clear();
        }
        // Initializers became code, which must follow the variables.
        let entry = &mut function.blocks[0].insts;
        self.variables
            .extend(entry.extract_if(.., |inst| matches!(self.ir[*inst].op, Op::Variable | Op::UntypedVariableKHR)));
        entry.splice(0..0, self.variables.drain(..));
    }

    fn rewrite_inst(&mut self, inst: InstId) {
        let (op, result) = (self.ir[inst].op, self.ir[inst].result);
        let pointer = match op {
            Op::Load | Op::Store | Op::AccessChain | Op::InBoundsAccessChain => self.ir.arg(inst, 0),
            Op::Variable => result,
            _ if self.ir.is_declare(inst) => self.ir.described(inst),
            _ => Id::NONE,
        };
        let Some(part) = self.pointers.get(pointer) else { return self.out.push(inst) };
        match op {
            Op::Load => {
                let value = self.load(part, inst);
                self.ir.replace(result, value);
            }
            Op::Variable if self.ir.arg(inst, 1).is_none() => {}
            Op::Store | Op::Variable => self.store(part, self.ir.arg(inst, 1), inst),
            Op::ExtInst => self.declare(part, inst, &mut Operands::new()),
            _ => self.rewrite_chain(part, inst),
        }
    }

    fn rewrite_chain(&mut self, mut part: usize, chain: InstId) {
        let mut at = 1;
        while let Some(child) = self.child(part, self.ir.arg(chain, at)).filter(|_| self.is_split(part)) {
            (part, at) = (child, at + 1);
        }
        if self.is_split(part) {
            return self.pointers.set(self.ir[chain].result, part);
        }
        let mut operands = Operands::from_slice(self.ir.args_from(chain, at - 1));
        operands[0] = self.leaf(part, chain).into();
        if operands.len() == 1 {
            return self.ir.replace(self.ir[chain].result, operands[0].id());
        }
        self.ir.set_operands(chain, &operands);
        self.out.push(chain);
    }

    /// The variable of a part that is not split.
    fn leaf(&mut self, part: usize, like: InstId) -> Id {
        let Part { ty, root, variable, .. } = self.parts[part];
        if variable.is_some() {
            return variable;
        }
        let ir = &mut *self.ir;
        let pointer = ir.pointer_type(StorageClass::Function, ty);
        let variable = ir.append(&mut self.variables, like, Op::Variable, pointer, &operands![StorageClass::Function]);
        ir.inherit(self.parts[root].variable, variable, Flags::RELAXED);
        let element = std::iter::successors(Some(ty), |&ty| (ir.op_of(ty) == Op::TypeArray).then(|| ir.arg_of(ty, 0)));
        if element.last().and_then(|element| ir.storage(element)) == Some(StorageClass::PhysicalStorageBuffer) {
            ir.decorate(variable, Decoration::AliasedPointer, &[]);
        }
        self.parts[part].variable = variable;
        if let Some(name) = self.source_name(part) {
            self.ir.set_name(variable, &name);
        }
        variable
    }

    /// Such as `material.weights[2]`, if the variable's name is kept for a debugger.
    fn source_name(&self, part: usize) -> Option<String> {
        let Some(parent) = self.parts[part].parent else { return self.ir.name_of(self.parts[part].variable) };
        let index = part - self.parts[parent].children.start;
        Some(self.source_name(parent)? + &self.ir.part_name(self.parts[parent].ty, index as u32))
    }

    fn load(&mut self, part: usize, like: InstId) -> Id {
        let ty = self.parts[part].ty;
        if !self.is_split(part) {
            let variable = self.leaf(part, like);
            return self.ir.append(&mut self.out, like, Op::Load, ty, &operands![variable]);
        }
        let values: Operands = self.parts[part].children.clone().map(|child| self.load(child, like).into()).collect();
        self.ir.append(&mut self.out, like, Op::CompositeConstruct, ty, &values)
    }

    fn store(&mut self, part: usize, value: Id, like: InstId) {
        if !self.is_split(part) {
            let variable = self.leaf(part, like);
            self.ir.append(&mut self.out, like, Op::Store, Id::NONE, &operands![variable, value]);
            return;
        }
        for (index, child) in (0u32..).zip(self.parts[part].children.clone()) {
            let ty = self.parts[child].ty;
            let piece = self.ir.append(&mut self.out, like, Op::CompositeExtract, ty, &operands![value, index]);
            self.store(child, piece, like);
        }
    }

    fn declare(&mut self, part: usize, declare: InstId, indices: &mut Operands) {
        if !self.is_split(part) {
            let variable = self.leaf(part, declare);
            return self.out.push(self.ir.describe(declare, DebugInfo::DebugDeclare, variable, indices));
        }
        for (index, child) in (0u32..).zip(self.parts[part].children.clone()) {
            indices.push(Operand::Id(self.ir.uint(index)));
            self.declare(child, declare, indices);
            indices.pop();
        }
    }
}
