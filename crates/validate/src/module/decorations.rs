//! Every decoration by its target, with groups spelt out.

use glasswing_spirv::{Decoration, Id, Op};

use super::{Inst, Module};
use crate::fault::Checked;

/// One decoration on one id, or on one member of a structure.
#[derive(Clone, Copy)]
pub struct Applied<'a> {
    pub target: Id,
    pub member: Option<u32>,
    pub decoration: Decoration,
    /// The position of the instruction that applies it.
    pub at: u32,
    pub parameters: &'a [u32],
}

impl Applied<'_> {
    pub fn value(&self) -> u32 {
        self.parameters.first().copied().unwrap_or(0)
    }

    pub fn key(&self) -> (Id, Option<u32>, Decoration) {
        (self.target, self.member, self.decoration)
    }
}

/// Sorted by target, member and decoration.
#[derive(Default)]
pub struct Decorations<'a>(Vec<Applied<'a>>);

impl<'a> Decorations<'a> {
    pub fn all(&self) -> &[Applied<'a>] {
        &self.0
    }

    /// Those of `target`, and then those of its members.
    pub fn of(&self, target: Id) -> &[Applied<'a>] {
        let rest = &self.0[self.0.partition_point(|applied| applied.target < target)..];
        &rest[..rest.partition_point(|applied| applied.target == target)]
    }

    pub fn find(&self, target: Id, member: Option<u32>, decoration: Decoration) -> Option<&Applied<'a>> {
        self.0.binary_search_by_key(&(target, member, decoration), Applied::key).ok().map(|index| &self.0[index])
    }

    pub fn has(&self, target: Id, decoration: Decoration) -> bool {
        self.find(target, None, decoration).is_some()
    }

    pub fn value(&self, target: Id, decoration: Decoration) -> Option<u32> {
        self.find(target, None, decoration).map(Applied::value)
    }

    pub fn member_value(&self, target: Id, member: usize, decoration: Decoration) -> Option<u32> {
        self.find(target, Some(member as u32), decoration).map(Applied::value)
    }

    pub fn member_has(&self, target: Id, member: usize, decoration: Decoration) -> bool {
        self.member_value(target, member, decoration).is_some()
    }

    /// Whether `target` or any of its members has it.
    pub fn anywhere(&self, target: Id, decoration: Decoration) -> bool {
        self.of(target).iter().any(|applied| applied.decoration == decoration)
    }

    /// Indexes the module's annotations.
    pub(super) fn gather(module: &Module<'a>, annotations: &[Inst<'a>]) -> Checked<Self> {
        let mut direct = Self(annotations.iter().filter_map(directly_applied).collect());
        direct.0.sort_by_key(Applied::key);
        let mut through_groups = Vec::new();
        for inst in annotations.iter().filter(|inst| matches!(inst.op, Op::GroupDecorate | Op::GroupMemberDecorate)) {
            let group = direct.of(inst.id(0));
            for target in inst.words_from(1).chunks(if inst.op == Op::GroupDecorate { 1 } else { 2 }) {
                // Each copy takes memory too, so it costs more than a step.
                module.spend(group.len() * 32)?;
                let (target, member) = (Id(target[0]), target.get(1).copied());
                through_groups.extend(group.iter().map(|&applied| Applied { target, member, at: inst.at, ..applied }));
            }
        }
        if !through_groups.is_empty() {
            direct.0.append(&mut through_groups);
            direct.0.sort_by_key(Applied::key);
        }
        Ok(direct)
    }
}

fn directly_applied<'a>(inst: &Inst<'a>) -> Option<Applied<'a>> {
    let member = match inst.op {
        Op::Decorate | Op::DecorateId | Op::DecorateString => None,
        Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => Some(inst.word(1)),
        _ => return None,
    };
    let position = 1 + usize::from(member.is_some());
    let (decoration, parameters) = (Decoration(inst.word(position)), inst.words_from(position + 1));
    Some(Applied { target: inst.id(0), member, decoration, at: inst.at, parameters })
}
