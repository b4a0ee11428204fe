//! Joins whole modules into one with all their entry points.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Block, Function, Id, InstId, Module, Op, Operand, Section, Version};

/// Globals that are alike in their operands, names and decorations become one. Functions stay apart.
pub struct Merger {
    merged: Module,
    /// Each global by its words, and by how many equal ones stand before it in its module.
    globals: FxHashMap<(Vec<u32>, u32), Id>,
    /// The words of the instructions without a result.
    stated: FxHashSet<Vec<u32>>,
    /// For each id of the module that is being added, its id in the merged one.
    ids: Vec<Id>,
}

impl Default for Merger {
    fn default() -> Self {
        let merged = Module::new(Version::V1_0);
        Merger { merged, globals: FxHashMap::default(), stated: FxHashSet::default(), ids: Vec::new() }
    }
}

/// For each id, the words of its names and decorations, without other ids.
fn annotations(module: &Module) -> FxHashMap<Id, Vec<u32>> {
    let mut all: FxHashMap<Id, Vec<u32>> = FxHashMap::default();
    for &inst in module.section(Section::Names).iter().chain(module.section(Section::Decorations)) {
        let Some((target, rest)) = module.operands(inst).split_first() else { continue };
        let words = all.entry(target.id()).or_default();
        words.extend([module[inst].op.0, rest.len() as u32]);
        words.extend(rest.iter().filter(|it| it.as_id().is_none()).map(|it| it.word()));
    }
    all
}

impl Merger {
    pub fn add(&mut self, module: &Module) {
        self.ids = vec![Id::NONE; module.bound() as usize];
        (self.merged.version, self.merged.generator) = (self.merged.version.max(module.version), module.generator);
        let (annotations, mut counts) = (annotations(module), FxHashMap::default());
        // What has a result comes first, so that the rest finds the ids that were merged.
        let defining = [Section::Imports, Section::Strings, Section::Globals];
        for section in defining.into_iter().chain(Section::ALL.into_iter().filter(|it| !defining.contains(it))) {
            for &inst in module.section(section) {
                if self.is_new(module, inst, &annotations, &mut counts) {
                    let copy = self.copy(module, inst);
                    self.merged.section_mut(section).push(copy);
                }
            }
        }
        for function in &module.functions {
            let mut copy = Function::new(self.copy(module, function.def));
            (copy.lines, copy.params) =
                (self.copy_all(module, &function.lines), self.copy_all(module, &function.params));
            for block in &function.blocks {
                copy.blocks.push(Block { label: self.id(block.label), insts: self.copy_all(module, &block.insts) });
            }
            self.merged.functions.push(copy);
        }
    }

    pub fn finish(mut self) -> Module {
        // The later models of addressing and of memory allow all that the earlier ones do.
        let models = std::mem::take(self.merged.section_mut(Section::MemoryModel));
        let widest = |index: usize| models.iter().map(|&it| self.merged.operands(it)[index]).max_by_key(|it| it.word());
        let operands: Vec<Operand> = [0, 1].into_iter().filter_map(widest).collect();
        self.merged.add(Section::MemoryModel, Op::MemoryModel, &operands);
        self.merged
    }

    /// Whether the merged module lacks `inst`. If it has it, the result of `inst` comes to mean that one's.
    fn is_new(
        &mut self,
        module: &Module,
        inst: InstId,
        annotations: &FxHashMap<Id, Vec<u32>>,
        counts: &mut FxHashMap<Vec<u32>, u32>,
    ) -> bool {
        let (op, result) = (module[inst].op, module[inst].result);
        let is_positional = matches!(op, Op::Line | Op::NoLine | Op::Source | Op::SourceContinued);
        if is_positional || self.ids[result.index()].is_some() {
            return true;
        }
        let mut words = vec![op.0, self.id(module[inst].ty).0, module.operands(inst).len() as u32];
        words.extend(self.operands(module, inst).iter().map(|operand| operand.word()));
        if result.is_none() {
            return self.stated.insert(words);
        }
        words.extend(annotations.get(&result).into_iter().flatten());
        let count = *counts.entry(words.clone()).and_modify(|count| *count += 1).or_default();
        let mut is_new = false;
        self.ids[result.index()] = *self.globals.entry((words, count)).or_insert_with(|| {
            is_new = true;
            self.merged.new_id()
        });
        is_new
    }

    fn id(&mut self, id: Id) -> Id {
        if id.is_some() && self.ids[id.index()].is_none() {
            self.ids[id.index()] = self.merged.new_id();
        }
        self.ids[id.index()]
    }

    fn operands(&mut self, module: &Module, inst: InstId) -> Vec<Operand> {
        module.operands(inst).iter().map(|&it| it.as_id().map_or(it, |id| self.id(id).into())).collect()
    }

    fn copy(&mut self, module: &Module, inst: InstId) -> InstId {
        let (ty, result, operands) =
            (self.id(module[inst].ty), self.id(module[inst].result), self.operands(module, inst));
        self.merged.create(module[inst].op, ty, result, &operands)
    }

    fn copy_all(&mut self, module: &Module, insts: &[InstId]) -> Vec<InstId> {
        insts.iter().map(|&inst| self.copy(module, inst)).collect()
    }
}
