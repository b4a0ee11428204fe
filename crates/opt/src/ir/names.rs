//! The names of variables, which follow their copies and parts when the module is kept for a debugger.

use glasswing_spirv::{Id, InstId, Op, Section};
use rustc_hash::FxHashMap;

use super::Ir;

/// The instructions that give names. Empty when optimizing, where few variables are left to name.
#[derive(Default)]
pub struct Names {
    of_ids: FxHashMap<Id, InstId>,
    of_members: FxHashMap<(Id, u32), InstId>,
}

impl Ir {
    pub(super) fn index_names(&mut self) {
        for &inst in self.module.section(Section::Names) {
            let (target, member) = (self.arg(inst, 0), self.word(inst, 1));
            match self[inst].op {
                Op::Name => self.names.of_ids.insert(target, inst),
                _ => self.names.of_members.insert((target, member), inst),
            };
        }
    }

    pub fn name_of(&self, id: Id) -> Option<String> {
        self.names.of_ids.get(&id).map(|&inst| self.text(inst, 1))
    }

    /// How the source picks part `index` of a value of type `ty`: `.member` or `[index]`.
    pub fn part_name(&self, ty: Id, index: u32) -> String {
        match self.names.of_members.get(&(ty, index)) {
            Some(&inst) => format!(".{}", self.text(inst, 2)),
            None => format!("[{index}]"),
        }
    }

    pub fn set_name(&mut self, id: Id, name: &str) {
        self.name(id, name);
        if let Some(&inst) = self.module.section(Section::Names).last() {
            self.names.of_ids.insert(id, inst);
        }
    }

    pub fn copy_name(&mut self, from: Id, to: Id) {
        if let Some(name) = self.name_of(from) {
            self.set_name(to, &name);
        }
    }
}
