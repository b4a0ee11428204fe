//! Turns a choice among handles into a choice among integers.
//!
//! Phis and selections that feed each other form a web. Each handle that enters it has a target, which is a variable
//! and the members that lead into it, and an index for each array on the way. The web is mirrored once for each such
//! index, and once for the number of the target. Each handle in the web is then made afresh from those integers.

use glasswing_spirv::{Function, Id, InstId, Op, Operand, operands};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::MAX_ALTERNATIVES;
use crate::ir::{Builder, Flags, Ir, Memory, Operands};

/// Which webs are resolved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choices {
    /// Those that need nothing more.
    WithinOneVariable,
    /// The others become selections, for [`push_uses_into_branches`](super::push_uses_into_branches).
    AmongVariables,
}

#[derive(PartialEq, Eq)]
struct Target {
    variable: Id,
    /// For each step of the path its constant, or none where the handles may differ.
    steps: SmallVec<[Option<Id>; 4]>,
    pointer_type: Id,
    /// The handle is a resource loaded through the pointer, and not the pointer itself.
    is_loaded: bool,
}

/// A handle that enters a web.
struct Source {
    target: usize,
    path: SmallVec<[Id; 8]>,
}

#[derive(Default)]
struct Web {
    choices: Vec<InstId>,
    targets: Vec<Target>,
    /// An undefined handle has no entry.
    sources: FxHashMap<Id, Source>,
}

/// The integer that stands for each choice of a web.
type Mirror = FxHashMap<Id, Id>;

/// One step of a target's path.
enum Step {
    Constant(Id),
    Index(Mirror),
}

/// The instructions to put beside an existing one.
#[derive(Default)]
struct Additions {
    before: Vec<InstId>,
    after: Vec<InstId>,
    is_removed: bool,
}

/// Says whether any web was resolved.
pub fn resolve_choices(ir: &mut Ir, function: &mut Function, which: Choices) -> bool {
    let max_targets = if which == Choices::WithinOneVariable { 1 } else { MAX_ALTERNATIVES };
    let mut additions: FxHashMap<InstId, Additions> = FxHashMap::default();
    for choices in connected_choices(ir, function) {
        if let Some(web) = Web::survey(ir, choices, max_targets) {
            web.resolve(ir, &mut additions);
        }
    }
    if additions.is_empty() {
        return false;
    }
    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            let Additions { before, after, is_removed } = additions.remove(&inst).unwrap_or_default();
            block.insts.extend(before.into_iter().chain((!is_removed).then_some(inst)).chain(after));
        }
        block.insts.sort_by_key(|&inst| ir[inst].op != Op::Phi);
    }
    ir.refresh(function);
    true
}

fn is_choice(ir: &Ir, inst: InstId) -> bool {
    matches!(ir[inst].op, Op::Phi | Op::Select) && ir.is_handle(ir[inst].ty)
}

/// The places of the operands that a phi or a selection chooses among.
fn alternatives(ir: &Ir, choice: InstId) -> impl Iterator<Item = usize> + use<> {
    if ir[choice].op == Op::Phi { (0..ir.operands(choice).len()).step_by(2) } else { (1..3).step_by(1) }
}

/// The choices of each web.
fn connected_choices(ir: &Ir, function: &Function) -> Vec<Vec<InstId>> {
    let insts = function.blocks.iter().flat_map(|block| &block.insts).copied();
    let choices: Vec<InstId> = insts.filter(|&inst| is_choice(ir, inst)).collect();
    let mut neighbours: FxHashMap<InstId, Vec<InstId>> = choices.iter().map(|&choice| (choice, Vec::new())).collect();
    for &choice in &choices {
        for source in alternatives(ir, choice).filter_map(|at| ir.def(ir.arg(choice, at))) {
            if is_choice(ir, source) {
                neighbours.entry(choice).or_default().push(source);
                neighbours.entry(source).or_default().push(choice);
            }
        }
    }
    let mut webs = Vec::new();
    for first in choices {
        let (mut web, mut pending) = (Vec::new(), vec![first]);
        while let Some(choice) = pending.pop() {
            if let Some(next) = neighbours.remove(&choice) {
                web.push(choice);
                pending.extend(next);
            }
        }
        webs.extend((!web.is_empty()).then_some(web));
    }
    webs
}

impl Web {
    /// None if a handle comes from anywhere but a variable, or if there are too many targets.
    fn survey(ir: &Ir, choices: Vec<InstId>, max_targets: usize) -> Option<Self> {
        let mut web = Self::default();
        for value in choices.iter().flat_map(|&choice| alternatives(ir, choice).map(move |at| ir.arg(choice, at))) {
            if !ir.is_undef(value) && !is_choice(ir, ir.def(value)?) {
                web.add_source(ir, value)?;
            }
            if web.targets.len() > max_targets {
                return None;
            }
        }
        (!web.targets.is_empty()).then_some(Self { choices, ..web })
    }

    fn add_source(&mut self, ir: &Ir, handle: Id) -> Option<()> {
        let is_loaded = ir.op_of(handle) == Op::Load && ir.memory(ir.arg_of(handle, 0)) == Memory::ReadOnly;
        let pointer = if is_loaded { ir.arg_of(handle, 0) } else { handle };
        let (variable, path) = (ir.root(pointer), ir.path(pointer));
        if !matches!(ir.op_of(variable), Op::Variable | Op::FunctionParameter) {
            return None;
        }
        let mut ty = ir.pointee(ir.type_of(variable));
        let is_local = ir.memory(variable) == Memory::Own;
        let step = |&index: &Id| {
            // A local array of handles can be promoted only while its indices stay constant.
            let is_fixed = ir.op_of(ty) == Op::TypeStruct || (is_local && ir.holds_handle(ty) && ir.is_constant(index));
            ty = ir.part_type(ty, ir.index_value(index).unwrap_or(0));
            is_fixed.then_some(index)
        };
        let target =
            Target { variable, steps: path.iter().map(step).collect(), pointer_type: ir.type_of(pointer), is_loaded };
        let number = self.targets.iter().position(|known| *known == target).unwrap_or_else(|| {
            self.targets.push(target);
            self.targets.len() - 1
        });
        self.sources.insert(handle, Source { target: number, path });
        Some(())
    }

    fn resolve(&self, ir: &mut Ir, additions: &mut FxHashMap<InstId, Additions>) {
        let numbers = (self.targets.len() > 1).then(|| {
            let uint = ir.uint_type();
            self.mirror(ir, additions, uint, |ir, _, _, source| Some(ir.uint(source.target as u32)))
        });
        let mut paths: Vec<Vec<Step>> = Vec::new();
        for (number, target) in self.targets.iter().enumerate() {
            let step = |(at, &constant): (usize, &Option<Id>)| match constant {
                Some(constant) => Step::Constant(constant),
                None => Step::Index(self.mirror_index(ir, additions, number, at)),
            };
            paths.push(target.steps.iter().enumerate().map(step).collect());
        }
        let flags = self.sources.keys().map(|&handle| ir.flags(handle) & Flags::NON_UNIFORM).collect();
        for &choice in &self.choices {
            let (ty, result) = (ir[choice].ty, ir[choice].result);
            let added = additions.entry(choice).or_default();
            added.is_removed = true;
            let mut builder = Builder { ir, insts: &mut added.after, like: choice };
            let mut handles = Vec::new();
            for (target, path) in self.targets.iter().zip(&paths) {
                let index = |step: &Step| match step {
                    Step::Constant(constant) => *constant,
                    Step::Index(mirror) => mirror[&result],
                };
                let path: Vec<Id> = path.iter().map(index).collect();
                handles.push(target.make(&mut builder, &path, flags));
            }
            let handle = numbers.as_ref().map_or(handles[0], |numbers| builder.pick(ty, numbers[&result], &handles));
            ir.replace(result, handle);
        }
    }

    /// Mirrors the index at one step of one target's path.
    fn mirror_index(
        &self,
        ir: &mut Ir,
        additions: &mut FxHashMap<InstId, Additions>,
        target: usize,
        at: usize,
    ) -> Mirror {
        let indices = self.sources.values().filter(|source| source.target == target).map(|source| source.path[at]);
        let mut types = indices.filter(|&index| !ir.is_constant(index)).map(|index| ir.type_of(index));
        let ty = types.next().filter(|&first| types.all(|ty| ty == first)).unwrap_or_else(|| ir.uint_type());
        self.mirror(ir, additions, ty, |ir, additions, handle, source| {
            let index = (source.target == target).then(|| source.path[at])?;
            if let Some(bits) = ir.bits(index) {
                return ir.constant(ty, &[bits]);
            }
            if ir.type_of(index) == ty {
                return Some(index);
            }
            let is_as_wide = ir.scalar(ir.type_of(index))?.width() == ir.scalar(ty)?.width();
            let (op, like) = (if is_as_wide { Op::Bitcast } else { Op::UConvert }, ir.def(handle)?);
            Some(ir.append(&mut additions.entry(like).or_default().before, like, op, ty, &operands![index]))
        })
    }

    /// Repeats the web for integers of type `ty`. `integer` gives the one for a source, or none if any will do.
    fn mirror(
        &self,
        ir: &mut Ir,
        additions: &mut FxHashMap<InstId, Additions>,
        ty: Id,
        integer: impl Fn(&mut Ir, &mut FxHashMap<InstId, Additions>, Id, &Source) -> Option<Id>,
    ) -> Mirror {
        let mirror: Mirror = self.choices.iter().map(|&choice| (ir[choice].result, ir.new_id())).collect();
        for &choice in &self.choices {
            let mut operands = Operands::from_slice(ir.operands(choice));
            for at in alternatives(ir, choice) {
                let handle = operands[at].id();
                let value = match self.sources.get(&handle) {
                    Some(source) => integer(ir, additions, handle, source),
                    None => mirror.get(&handle).copied(),
                };
                operands[at] = Operand::Id(value.unwrap_or_else(|| ir.zero(ty)));
            }
            let (op, result) = (ir[choice].op, mirror[&ir[choice].result]);
            let inst = ir.create(op, ty, result, &operands);
            ir.copy_position(choice, inst);
            additions.entry(choice).or_default().before.push(inst);
        }
        mirror
    }
}

impl Target {
    fn make(&self, builder: &mut Builder, path: &[Id], flags: Flags) -> Id {
        let pointer = builder.chain(self.pointer_type, self.variable, path);
        if !path.is_empty() {
            builder.ir.add_flags(pointer, flags);
        }
        let resource_type = builder.ir.pointee(self.pointer_type);
        if self.is_loaded { builder.add(Op::Load, resource_type, &operands![pointer]) } else { pointer }
    }
}
