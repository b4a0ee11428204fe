//! Finds the earlier instruction that computes the same as another.

use std::hash::{BuildHasher, Hash};

use glasswing_spirv::{Id, InstId};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::ir::{Flags, IdMap, Ir};

/// One instruction for each computation: an opcode with its type, precision and operands.
pub struct Numbering {
    /// By the highest id among the operands. Most values are the newest operand of only one computation, and a sweep
    /// meets them in order, so this spares most of the table's scattered reads.
    first_users: IdMap,
    others: HashTable<Numbered>,
}

struct Numbered {
    hash: u32,
    inst: InstId,
}

fn computation(ir: &Ir, inst: InstId) -> impl Eq + Hash {
    let flags = ir.flags(ir[inst].result) & (Flags::RELAXED | Flags::PRECISE);
    (ir[inst].op, ir[inst].ty, flags.bits(), ir.operands(inst))
}

impl Numbering {
    pub fn new(map: IdMap) -> Self {
        Self { first_users: map, others: HashTable::new() }
    }

    pub fn into_map(self) -> IdMap {
        self.first_users
    }

    /// The known instruction that computes the same as `inst`, if it `serves`. Otherwise `inst` becomes the known one.
    #[inline]
    pub fn find_or_add(&mut self, ir: &Ir, inst: InstId, serves: impl FnOnce(InstId) -> bool) -> Option<InstId> {
        let newest = ir.ids(inst).max().unwrap_or(Id::NONE);
        match self.first_users.get(newest).map(InstId::at) {
            Some(first) if computation(ir, first) != computation(ir, inst) => self.among_others(ir, inst, serves),
            Some(first) if serves(first) => Some(first),
            _ => {
                self.first_users.set(newest, inst.index());
                None
            }
        }
    }

    fn among_others(&mut self, ir: &Ir, inst: InstId, serves: impl FnOnce(InstId) -> bool) -> Option<InstId> {
        let hash = FxBuildHasher.hash_one(computation(ir, inst)) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |entry: &Numbered| entry.hash == hash && computation(ir, entry.inst) == computation(ir, inst);
        match self.others.find_mut(spread(hash), is_same) {
            Some(entry) if serves(entry.inst) => return Some(entry.inst),
            Some(entry) => entry.inst = inst,
            None => _ = self.others.insert_unique(spread(hash), Numbered { hash, inst }, |entry| spread(entry.hash)),
        }
        None
    }
}
