//! The module: an arena of instructions, and their order.
//!
//! `create*` makes an instruction that is nowhere yet; push its handle on a [`Block`] or a section.
//! `add*` and `intern*` make one and place it. Lines and scopes (`OpLine`, `DebugLine`, `DebugScope`)
//! are ordinary instructions, placed before those that they describe.

use std::hash::{BuildHasher, Hasher};
use std::ops::{Index, IndexMut};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{Capability, Decoration, Id, Op, Operand, Version, decode_string, encode_string, operands};

glasswing_base::handle! {
    /// An instruction of a [`Module`].
    pub struct InstId;
}

/// An instruction without its operands, which [`Module::operands`] gives.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// The result's type, or [`Id::NONE`].
    pub ty: Id,
    /// The result, or [`Id::NONE`].
    pub result: Id,
    /// Never written out. The optimizer keeps source locations here while it moves code.
    pub location: u32,
    start: u32,
    len: u32,
}

const _: () = assert!(size_of::<Inst>() == 24 && size_of::<Operand>() == 8);

/// The parts of a module outside functions, in the order that they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    /// `OpString`.
    Strings,
    /// `OpSource`, `OpSourceContinued` and `OpSourceExtension`.
    Sources,
    Names,
    Processes,
    Decorations,
    /// Types, constants, global variables and their debug information.
    Globals,
    /// What follows the last function.
    Trailer,
}

impl Section {
    pub const ALL: [Self; 13] = [
        Self::Capabilities,
        Self::Extensions,
        Self::Imports,
        Self::MemoryModel,
        Self::EntryPoints,
        Self::ExecutionModes,
        Self::Strings,
        Self::Sources,
        Self::Names,
        Self::Processes,
        Self::Decorations,
        Self::Globals,
        Self::Trailer,
    ];
}

/// A basic block. Its `OpLabel` is implied.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub label: Id,
    pub insts: Vec<InstId>,
}

impl Block {
    pub fn new(label: Id) -> Self {
        Self { label, insts: Vec::new() }
    }
}

/// A function. Its `OpFunctionEnd` is implied; without blocks it is a declaration.
#[derive(Clone, Debug)]
pub struct Function {
    /// Lines that come before the `OpFunction`.
    pub lines: Vec<InstId>,
    /// The `OpFunction`.
    pub def: InstId,
    /// Each `OpFunctionParameter`, and any lines among them.
    pub params: Vec<InstId>,
    pub blocks: Vec<Block>,
}

impl Function {
    pub fn new(def: InstId) -> Self {
        Self { lines: Vec::new(), def, params: Vec::new(), blocks: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Module {
    pub version: Version,
    /// The header's generator word: 0 unless the module was read.
    pub generator: u32,
    pub functions: Vec<Function>,
    sections: [Vec<InstId>; Section::ALL.len()],
    pub(crate) insts: Vec<Inst>,
    pool: Vec<Operand>,
    /// The instruction that defines each id. Its length is the id bound.
    pub(crate) defs: Vec<Option<InstId>>,
    interned: HashTable<Interned>,
}

#[derive(Clone, Copy, Debug)]
struct Interned {
    /// Half of the hash, which keeps the table small.
    hash: u32,
    key: u32,
    inst: InstId,
}

impl Interned {
    fn hash(key: u32, op: Op, ty: Id, operands: &[Operand]) -> u32 {
        let mut hasher = FxBuildHasher.build_hasher();
        hasher.write_u64(u64::from(key ^ op.0 << 16) << 32 | u64::from(ty.0));
        operands.iter().for_each(|operand| hasher.write_u32(operand.word()));
        // Floats differ mostly in their high bits, which must reach the low ones too.
        glasswing_base::mix(hasher.finish()) as u32
    }

    /// The table takes a place from the low bits, and a tag from the high ones.
    fn spread(hash: u32) -> u64 {
        u64::from(hash) << 32 | u64::from(hash)
    }
}

impl Module {
    pub fn new(version: Version) -> Self {
        Self::with_capacity(version, 256)
    }

    /// A module with room for about this many instructions.
    pub fn with_capacity(version: Version, insts: usize) -> Self {
        let mut defs = Vec::with_capacity(insts);
        defs.push(None);
        Self {
            version,
            generator: 0,
            functions: Vec::new(),
            sections: Section::ALL.map(|section| match section {
                Section::Names | Section::Decorations | Section::Globals => Vec::with_capacity(64),
                _ => Vec::new(),
            }),
            insts: Vec::with_capacity(insts),
            pool: Vec::with_capacity(insts * 2 + 256),
            defs,
            interned: HashTable::with_capacity(56),
        }
    }

    /// One more than the highest id.
    #[inline]
    pub fn bound(&self) -> u32 {
        self.defs.len() as u32
    }

    /// One more than the highest index of an [`InstId`].
    #[inline]
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn new_id(&mut self) -> Id {
        self.defs.push(None);
        Id(self.bound() - 1)
    }

    /// Whether any instruction, placed or not, takes [`Id::NONE`] as an operand.
    pub fn lacks_an_operand(&self) -> bool {
        // Without an early exit, this takes vector instructions.
        self.pool.iter().fold(false, |lacks, &operand| lacks | (operand == Operand::Id(Id::NONE)))
    }

    /// Makes an instruction without placing it. `result` is [`Id::NONE`] or comes from [`new_id`](Self::new_id).
    #[inline(always)]
    pub fn create(&mut self, op: Op, ty: Id, result: Id, operands: &[Operand]) -> InstId {
        let inst = self.store(op, ty, result, operands);
        if result.is_some() {
            self.defs[result.index()] = Some(inst);
        }
        inst
    }

    /// As [`create`](Self::create), with a new id as the result.
    #[inline(always)]
    pub fn create_value(&mut self, op: Op, ty: Id, operands: &[Operand]) -> (InstId, Id) {
        let result = Id(self.bound());
        let inst = self.store(op, ty, result, operands);
        self.defs.push(Some(inst));
        (inst, result)
    }

    #[inline(always)]
    fn store(&mut self, op: Op, ty: Id, result: Id, operands: &[Operand]) -> InstId {
        let inst = InstId::at(self.insts.len());
        let (start, len) = (self.pool.len() as u32, operands.len() as u32);
        self.insts.push(Inst { op, ty, result, location: 0, start, len });
        // Most instructions are too short to be worth a call of `memcpy`.
        match *operands {
            [] => {}
            [a] => self.pool.push(a),
            [a, b] => self.pool.extend([a, b]),
            [a, b, c] => self.pool.extend([a, b, c]),
            _ => self.pool.extend_from_slice(operands),
        }
        inst
    }

    /// Makes a copy of `inst` with another result, without placing it.
    #[inline]
    pub fn create_copy(&mut self, inst: InstId, result: Id) -> InstId {
        let old = self[inst];
        let copy = self.create(old.op, old.ty, result, &[]);
        self.pool.extend_from_within(old.start as usize..(old.start + old.len) as usize);
        self[copy].len = old.len;
        self[copy].location = old.location;
        copy
    }

    /// Appends an operand. This costs nothing extra on the newest instruction; an older one is moved first.
    pub fn push_operand(&mut self, inst: InstId, operand: Operand) {
        self.extend_operands(inst, [operand]);
    }

    pub fn extend_operands(&mut self, inst: InstId, operands: impl IntoIterator<Item = Operand>) {
        let Inst { start, len, .. } = self[inst];
        if (start + len) as usize != self.pool.len() {
            self[inst].start = self.pool.len() as u32;
            self.pool.extend_from_within(start as usize..(start + len) as usize);
        }
        self.pool.extend(operands);
        self[inst].len = self.pool.len() as u32 - self[inst].start;
    }

    pub fn set_operands(&mut self, inst: InstId, operands: &[Operand]) {
        if operands.len() > self[inst].len as usize {
            self[inst].start = self.pool.len() as u32;
            self.pool.resize(self.pool.len() + operands.len(), Operand::Literal(0));
        }
        self[inst].len = operands.len() as u32;
        self.operands_mut(inst).copy_from_slice(operands);
    }

    /// The operands after the result type and the result.
    #[inline]
    pub fn operands(&self, inst: InstId) -> &[Operand] {
        let Inst { start, len, .. } = self[inst];
        &self.pool[start as usize..start as usize + len as usize]
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: InstId) -> &mut [Operand] {
        let Inst { start, len, .. } = self[inst];
        &mut self.pool[start as usize..start as usize + len as usize]
    }

    /// The instruction that defines `id`. A label has none.
    #[inline]
    pub fn def(&self, id: Id) -> Option<InstId> {
        self.defs.get(id.index()).copied().flatten()
    }

    /// The opcode that defines `id`, or `Op::Nop`.
    #[inline]
    pub fn op_of(&self, id: Id) -> Op {
        self.def(id).map_or(Op::Nop, |inst| self[inst].op)
    }

    /// The type of the value `id`, or [`Id::NONE`].
    #[inline]
    pub fn type_of(&self, id: Id) -> Id {
        self.def(id).map_or(Id::NONE, |inst| self[inst].ty)
    }

    /// The operands of the instruction that defines `id`, or none.
    #[inline]
    pub fn operands_of(&self, id: Id) -> &[Operand] {
        self.def(id).map_or(&[], |inst| self.operands(inst))
    }

    #[inline]
    pub fn section(&self, section: Section) -> &[InstId] {
        &self.sections[section as usize]
    }

    #[inline]
    pub fn section_mut(&mut self, section: Section) -> &mut Vec<InstId> {
        &mut self.sections[section as usize]
    }

    /// Appends an instruction without a result to a section.
    pub fn add(&mut self, section: Section, op: Op, operands: &[Operand]) -> InstId {
        let inst = self.create(op, Id::NONE, Id::NONE, operands);
        self.section_mut(section).push(inst);
        inst
    }

    /// Appends an instruction without a result, whose operands hold a string.
    pub fn add_with_string(
        &mut self,
        section: Section,
        op: Op,
        before: &[Operand],
        text: &str,
        after: &[Operand],
    ) -> InstId {
        let inst = self.add(section, op, before);
        self.extend_operands(inst, encode_string(text).chain(after.iter().copied()));
        inst
    }

    /// Appends a global that is never merged with an equal one: a struct, a variable, a specialization constant.
    pub fn add_global(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        let (inst, result) = self.create_value(op, ty, operands);
        self.section_mut(Section::Globals).push(inst);
        result
    }

    /// The type with these operands, added on first use.
    pub fn intern_type(&mut self, op: Op, operands: &[Operand]) -> Id {
        self.intern(op, Id::NONE, operands)
    }

    /// The global (a constant, say) with this type and these operands, added on first use.
    pub fn intern(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        self.intern_keyed(0, op, ty, operands).0
    }

    /// As [`intern`](Self::intern), but `key` (an array's stride, say) must match too. Says whether it is new.
    pub fn intern_keyed(&mut self, key: u32, op: Op, ty: Id, operands: &[Operand]) -> (Id, bool) {
        self.intern_in(Section::Globals, key, op, ty, operands)
    }

    fn intern_in(&mut self, section: Section, key: u32, op: Op, ty: Id, operands: &[Operand]) -> (Id, bool) {
        let hash = Interned::hash(key, op, ty, operands);
        if let Some(found) = self.find_interned(hash, key, op, ty, operands) {
            return (found, false);
        }
        let (inst, result) = self.create_value(op, ty, operands);
        self.section_mut(section).push(inst);
        self.remember(Interned { hash, key, inst });
        (result, true)
    }

    fn remember(&mut self, entry: Interned) {
        self.interned.insert_unique(Interned::spread(entry.hash), entry, |entry| Interned::spread(entry.hash));
    }

    #[inline(always)]
    fn find_interned(&self, hash: u32, key: u32, op: Op, ty: Id, operands: &[Operand]) -> Option<Id> {
        let same = |entry: &Interned| {
            let inst = self[entry.inst];
            entry.key == key && inst.op == op && inst.ty == ty && self.operands(entry.inst) == operands
        };
        self.interned
            .find(Interned::spread(hash), |entry| entry.hash == hash && same(entry))
            .map(|entry| self[entry.inst].result)
    }

    /// Makes an existing global known to [`intern`](Self::intern). Returns its result, or that of an equal known one.
    pub fn adopt(&mut self, inst: InstId) -> Id {
        let Inst { op, ty, result, .. } = self[inst];
        let hash = Interned::hash(0, op, ty, self.operands(inst));
        self.find_interned(hash, 0, op, ty, self.operands(inst)).unwrap_or_else(|| {
            self.remember(Interned { hash, key: 0, inst });
            result
        })
    }

    /// Forgets what was interned. Call it after removing or renumbering globals.
    pub fn forget_interned(&mut self) {
        self.interned.clear();
    }

    /// Drops the ids from `bound` up, and finds the definitions again. Call it after renumbering.
    pub fn reset_ids(&mut self, bound: u32) {
        let mut defs = vec![None; bound as usize];
        self.for_each_inst(|inst| defs[self[inst].result.index()] = Some(inst));
        defs[0] = None;
        self.defs = defs;
        self.forget_interned();
    }

    /// Visits every placed instruction: the sections first, then the functions.
    pub fn for_each_inst(&self, mut visit: impl FnMut(InstId)) {
        self.sections.iter().flatten().for_each(|&inst| visit(inst));
        for function in &self.functions {
            function.lines.iter().chain([&function.def]).chain(&function.params).for_each(|&inst| visit(inst));
            function.blocks.iter().flat_map(|block| &block.insts).for_each(|&inst| visit(inst));
        }
    }

    /// The `OpString` of `text`, added on first use.
    pub fn string(&mut self, text: &str) -> Id {
        self.intern_text(Section::Strings, Op::String, text)
    }

    /// The `OpExtInstImport` of `name`, added on first use.
    pub fn import(&mut self, name: &str) -> Id {
        self.intern_text(Section::Imports, Op::ExtInstImport, name)
    }

    fn intern_text(&mut self, section: Section, op: Op, text: &str) -> Id {
        let operands: smallvec::SmallVec<[Operand; 16]> = encode_string(text).collect();
        self.intern_in(section, 0, op, Id::NONE, &operands).0
    }

    /// The string that starts at operand `at` of `inst`.
    pub fn text(&self, inst: InstId, at: usize) -> String {
        decode_string(self.operands(inst).get(at..).unwrap_or_default()).0
    }

    pub fn has_capability(&self, capability: Capability) -> bool {
        self.section(Section::Capabilities).iter().any(|&inst| self.operands(inst) == operands![capability])
    }

    /// Declares a capability, once. Gives the instruction if it is new.
    pub fn add_capability(&mut self, capability: Capability) -> Option<InstId> {
        (!self.has_capability(capability))
            .then(|| self.add(Section::Capabilities, Op::Capability, &operands![capability]))
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.section(Section::Extensions).iter().any(|&i| self.operands(i).iter().copied().eq(encode_string(name)))
    }

    /// Declares an extension, once. Gives the instruction if it is new.
    pub fn add_extension(&mut self, name: &str) -> Option<InstId> {
        (!self.has_extension(name)).then(|| self.add_with_string(Section::Extensions, Op::Extension, &[], name, &[]))
    }

    pub fn name(&mut self, target: Id, name: &str) {
        self.add_with_string(Section::Names, Op::Name, &operands![target], name, &[]);
    }

    pub fn name_member(&mut self, target: Id, member: u32, name: &str) {
        self.add_with_string(Section::Names, Op::MemberName, &operands![target, member], name, &[]);
    }

    pub fn decorate(&mut self, target: Id, decoration: Decoration, literals: &[u32]) {
        let inst = self.add(Section::Decorations, Op::Decorate, &operands![target, decoration]);
        self.extend_operands(inst, literals.iter().map(|&word| Operand::Literal(word)));
    }

    pub fn decorate_member(&mut self, target: Id, member: u32, decoration: Decoration, literals: &[u32]) {
        let inst = self.add(Section::Decorations, Op::MemberDecorate, &operands![target, member, decoration]);
        self.extend_operands(inst, literals.iter().map(|&word| Operand::Literal(word)));
    }
}

impl Index<InstId> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, inst: InstId) -> &Inst {
        &self.insts[inst.index()]
    }
}

impl IndexMut<InstId> for Module {
    #[inline]
    fn index_mut(&mut self, inst: InstId) -> &mut Inst {
        &mut self.insts[inst.index()]
    }
}
