//! What the grammar says of an instruction: its operands, and the features that it and they need. Also the rules
//! that hold for every use of an id.

use glasswing_spirv::{BuiltIn, Category, Class, Count, Entry, GroupOperation, Id, Kind, Op};
use rustc_hash::FxHashSet;

use crate::Code;
use crate::fault::Checked;
use crate::module::{Holds, Inst, Module};

/// A use of a global variable in a function.
#[derive(Clone, Copy)]
pub struct GlobalUse {
    pub function: u32,
    pub variable: Id,
    /// The position of the function's first instruction that names it.
    pub at: u32,
}

pub struct Checker<'m> {
    module: &'m Module<'m>,
    /// The operands still to come, the next one last.
    pending: Vec<(Kind, Count)>,
    forward_pointers: FxHashSet<Id>,
    /// Sorted by function.
    uses: Vec<GlobalUse>,
    /// For each declaration, the last function that used it.
    last_user: Vec<u32>,
}

/// What the ids among an instruction's operands may be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    Values,
    /// Its own rules say, but each comes before it.
    Earlier,
    /// They may also come later.
    Any,
}

#[inline]
fn takes(module: &Module, inst: &Inst, class: Class) -> Takes {
    match inst.op {
        Op::ExtInst if module.import_of(inst).is_some_and(|import| import.is_old_debug) => Takes::Any,
        Op::Phi
        | Op::Branch
        | Op::BranchConditional
        | Op::Switch
        | Op::SelectionMerge
        | Op::LoopMerge
        | Op::Name
        | Op::MemberName
        | Op::EntryPoint
        | Op::ExecutionMode
        | Op::ExecutionModeId
        | Op::TypeForwardPointer
        | Op::ExtInstWithForwardRefsKHR => Takes::Any,
        _ if class == Class::Annotation => Takes::Any,
        Op::Function
        | Op::FunctionCall
        | Op::ExtInst
        | Op::Line
        | Op::Source
        | Op::SpecConstantOp
        | Op::UntypedVariableKHR
        | Op::UntypedArrayLengthKHR
        | Op::UntypedImageTexelPointerEXT
        | Op::ConstantSizeOfEXT
        | Op::AbortKHR
        | Op::IsNodePayloadValidAMDX
        | Op::CooperativeMatrixLengthKHR
        | Op::CooperativeMatrixLengthNV
        | Op::CooperativeMatrixReduceEXT
        | Op::CooperativeMatrixPerElementOpEXT
        | Op::CooperativeMatrixLoadTensorNV => Takes::Earlier,
        _ if inst.is_type() || inst.is_untyped_access_chain() => Takes::Earlier,
        _ => Takes::Values,
    }
}

impl<'m> Checker<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        Self {
            module,
            pending: Vec::new(),
            forward_pointers: FxHashSet::default(),
            uses: Vec::new(),
            last_user: vec![0; module.declarations().len() + 1],
        }
    }

    pub fn into_uses(self) -> Vec<GlobalUse> {
        self.uses
    }

    #[inline]
    pub fn check(&mut self, inst: &Inst) -> Checked {
        const CODE: Code = Code::ID;
        let Some(entry) = inst.op.entry() else { return Ok(()) };
        if !entry.is_unconditional() {
            self.check_opcode(inst, entry)?;
        }
        if inst.ty.is_some() {
            let ty = self.module.type_of(inst);
            ensure!(ty.is_type(), "the result type, {:?}, is not a type", inst.ty);
            ensure!(ty.at < inst.at, "the result type, {:?}, is used before its definition", inst.ty);
        }
        let takes = takes(self.module, inst, entry.class());
        match self.only_ids(inst, entry) {
            Some(ids) => ids.iter().try_for_each(|&id| self.check_id(inst, Id(id), takes)),
            None => self.walk(inst, entry, takes),
        }
    }

    /// The ids of an instruction that plainly fits the grammar and has no enumerants, as most do.
    #[inline]
    fn only_ids<'a>(&self, inst: &Inst<'a>, entry: Entry) -> Option<&'a [u32]> {
        let count = match inst.op {
            _ if entry.outline().plain_ids.is_some_and(|counts| counts.contains(&inst.len())) => inst.len(),
            Op::Phi if inst.len().is_multiple_of(2) => inst.len(),
            Op::Load if inst.len() == 1 => 1,
            Op::Store if inst.len() == 2 => 2,
            Op::BranchConditional if inst.len() == 3 => 3,
            Op::SelectionMerge if inst.len() == 2 && inst.word(1) == 0 => 1,
            Op::CompositeExtract => 1,
            Op::CompositeInsert | Op::VectorShuffle => 2,
            Op::Constant if inst.len() == 1 && inst.shape.is_scalar() && inst.shape.width == 32 => 0,
            Op::Name if inst.string_words(1).len() + 1 == inst.len() && ends_string(inst) => 1,
            Op::MemberName if inst.string_words(2).len() + 2 == inst.len() && ends_string(inst) => 1,
            Op::ExtInst if self.module.import_of(inst)?.kind == Some(Kind::Glsl) => {
                let entry = Kind::Glsl.entry(inst.word(1))?;
                let fits = entry.is_unconditional() && entry.outline().plain_ids?.contains(&inst.len().checked_sub(2)?);
                return fits.then(|| inst.words_from(2));
            }
            _ => return None,
        };
        inst.operands.get(..count)
    }

    #[inline(never)]
    fn check_opcode(&self, inst: &Inst, entry: Entry) -> Checked {
        const CODE: Code = Code::FEATURE;
        let module = self.module;
        let is_amd_group = (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&inst.op);
        if is_amd_group && module.features.has_extension("SPV_AMD_shader_ballot") {
            return Ok(());
        }
        module.needs_capability_of(entry)?;
        // A capability has asked for its own version or extension.
        if entry.capabilities().len() == 0 || entry.last_version().is_some() || inst.op == Op::TerminateInvocation {
            module.needs_version_of(entry)?;
        }
        let is_reserved =
            (Op::ImageSparseSampleProjImplicitLod..=Op::ImageSparseSampleProjDrefExplicitLod).contains(&inst.op);
        ensure!(!is_reserved, "{:?} is reserved, and cannot be used", inst.op);
        Ok(())
    }

    /// Follows the grammar through the operands.
    #[inline(never)]
    fn walk(&mut self, inst: &Inst, entry: Entry, takes: Takes) -> Checked {
        const CODE: Code = Code::BINARY;
        self.pending.clear();
        self.expect_operands_of(entry);
        let mut at = 0;
        while at < inst.len() {
            let Some((kind, count)) = self.pending.pop() else { fail!("{:?} has too many operands", inst.op) };
            if count == Count::Any {
                self.pending.push((kind, count));
            }
            at += self.check_operand(inst, kind, at, takes)?;
        }
        let is_complete = at == inst.len() && self.pending.iter().all(|&(_, count)| count != Count::One);
        ensure!(is_complete, "{:?} lacks an operand", inst.op);
        if inst.op == Op::TypeForwardPointer {
            self.forward_pointers.insert(inst.id(0));
        }
        Ok(())
    }

    #[inline]
    fn expect_operands_of(&mut self, entry: Entry) {
        let is_operand = |(kind, _): &(Kind, Count)| !matches!(*kind, Kind::IdResultType | Kind::IdResult);
        self.pending.extend(entry.operands().rev().filter(is_operand));
    }

    /// Checks the operand at word `at`, and gives its length.
    #[inline]
    fn check_operand(&mut self, inst: &Inst, kind: Kind, at: usize, takes: Takes) -> Checked<usize> {
        const CODE: Code = Code::BINARY;
        let word = inst.word(at);
        match kind {
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => self.check_id(inst, Id(word), takes)?,
            Kind::LiteralInteger | Kind::LiteralFloat => {}
            Kind::PairIdRefIdRef => self.pending.extend([(Kind::IdRef, Count::One); 2]),
            Kind::PairIdRefLiteralInteger => {
                self.pending.extend([(Kind::LiteralInteger, Count::One), (Kind::IdRef, Count::One)]);
            }
            Kind::PairLiteralIntegerIdRef => {
                self.pending.push((Kind::IdRef, Count::One));
                return literal_length(self.module.operand(inst, 0), inst.word(at));
            }
            Kind::LiteralContextDependentNumber => return literal_length(inst, word),
            Kind::LiteralString => {
                let words = inst.string_words(at);
                ensure!(words.last().is_some_and(|last| last.to_le_bytes().contains(&0)), "a string has no end");
                return Ok(words.len());
            }
            Kind::LiteralSpecConstantOpInteger => {
                let Some(entry) = Op(word).entry() else { fail!("{word} is no opcode") };
                self.pending.clear();
                self.expect_operands_of(entry);
            }
            Kind::LiteralExtInstInteger => self.expect_extended(inst)?,
            _ if kind.category() == Category::Bits => {
                let mut rest = word;
                while rest != 0 {
                    let highest = 1 << rest.ilog2();
                    self.check_enumerant(kind, highest)?;
                    rest ^= highest;
                }
            }
            _ => self.check_enumerant(kind, word)?,
        }
        Ok(usize::from(!matches!(kind, Kind::PairIdRefIdRef | Kind::PairIdRefLiteralInteger)))
    }

    fn expect_extended(&mut self, inst: &Inst) -> Checked {
        const CODE: Code = Code::BINARY;
        let Some(import) = self.module.import_of(inst) else { fail!("{:?} is no OpExtInstImport", inst.id(0)) };
        self.pending.clear();
        match import.kind.and_then(|set| set.entry(inst.word(1))) {
            Some(entry) => {
                // A newer version of a non-semantic set may add operands.
                if import.is_non_semantic {
                    self.pending.push((Kind::IdRef, Count::Any));
                }
                self.expect_operands_of(entry);
            }
            None if import.is_non_semantic => self.pending.push((Kind::IdRef, Count::Any)),
            None => fail!("the set {:?} has no instruction {}", inst.id(0), inst.word(1)),
        }
        Ok(())
    }

    fn check_enumerant(&mut self, kind: Kind, value: u32) -> Checked {
        const CODE: Code = Code::BINARY;
        let module = self.module;
        let Some(entry) = kind.entry(value) else { fail!("{value} is no {}", kind.name()) };
        self.expect_operands_of(entry);
        if entry.is_unconditional() {
            return Ok(());
        }
        let is_free = match kind {
            // What a capability lists, it implies.
            Kind::Capability => true,
            // Front ends declare these in `gl_PerVertex` whether or not they are used.
            Kind::BuiltIn => {
                matches!(BuiltIn(value), BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
            }
            Kind::GroupOperation => {
                value <= GroupOperation::ExclusiveScan.0 && module.features.has_extension("SPV_AMD_shader_ballot")
            }
            _ => false,
        };
        if !is_free {
            module.needs_capability_of(entry)?;
        }
        module.needs_version_of(entry)
    }

    #[inline(always)]
    fn check_id(&mut self, inst: &Inst, id: Id, takes: Takes) -> Checked {
        const CODE: Code = Code::ID;
        let module = self.module;
        let def = module.def(id);
        ensure!(def.result.is_some(), "{id:?} is never defined");
        if takes == Takes::Any {
            return if inst.op == Op::Phi && def.is_variable() { self.check_special(inst, def) } else { Ok(()) };
        }
        ensure!(def.is_value() || takes != Takes::Values, "{id:?} must be a value, but is an {:?}", def.op);
        if def.at >= inst.at {
            ensure!(self.may_come_later(inst, def), "{id:?} is used before its definition");
        } else if def.block != inst.block && def.block != 0 && def.op != Op::Function {
            module.check_dominance(def, inst.block)?;
        }
        if def.holds.intersects(module.storage_only | Holds::LOGICAL_POINTER | Holds::DESCRIPTOR) && def.is_value() {
            self.check_special(inst, def)?;
        }
        Ok(())
    }

    fn may_come_later(&self, inst: &Inst, def: &Inst) -> bool {
        match def.op {
            Op::Function => inst.op != Op::ExtInst || inst.block == 0,
            _ => inst.is_type() && inst.result != def.result && self.forward_pointers.contains(&def.result),
        }
    }

    /// The use of a pointer, of a descriptor or of a narrow number.
    #[inline]
    fn check_special(&mut self, inst: &Inst, def: &Inst) -> Checked {
        const CODE: Code = Code::OPERAND;
        let (module, op) = (self.module, inst.op);
        if def.block == 0 && def.is_variable() {
            self.note_global(inst, def);
        } else if def.op == Op::SampledImage && !module.options.before_legalization {
            const CODE: Code = Code::IMAGE;
            ensure!(def.block == inst.block, "the OpSampledImage {:?} must be in the block that uses it", def.result);
            ensure!(op != Op::Select, "OpSelect cannot choose the result of an OpSampledImage");
        } else if def.holds.intersects(module.storage_only) {
            ensure!(
                matches!(op, Op::Store | Op::CopyObject | Op::FConvert | Op::SConvert | Op::UConvert),
                "without the capability for its width, {:?} can only be stored, copied and converted",
                def.result
            );
        }
        Ok(())
    }

    #[inline]
    fn note_global(&mut self, inst: &Inst, variable: &Inst) {
        let function = self.module.block_of(inst).function;
        let Some(last_user) = self.last_user.get_mut(self.module.index_of(variable.result)) else { return };
        if function != 0 && std::mem::replace(last_user, function) != function {
            self.uses.push(GlobalUse { function, variable: variable.result, at: inst.at });
        }
    }
}

/// Whether an `OpName` or an `OpMemberName` has a string, and ends in a terminator.
fn ends_string(inst: &Inst) -> bool {
    inst.len() > 1 + usize::from(inst.op == Op::MemberName) && inst.word(inst.len() - 1) >> 24 == 0
}

/// The number of words in a literal of the type of `typed`, whose first word is `first`.
fn literal_length(typed: &Inst, first: u32) -> Checked<usize> {
    const CODE: Code = Code::CONSTANT;
    let shape = typed.shape;
    ensure!(shape.is_scalar() && shape.is_number(), "the type of a literal must be an integer or a float");
    if (1..32).contains(&shape.width) {
        let unused = 32 - u32::from(shape.width);
        let is_signed = shape.scalar == crate::module::Scalar::Signed;
        let extended = if is_signed { ((first << unused) as i32 >> unused) as u32 } else { first << unused >> unused };
        ensure!(first == extended, "the high bits of a narrow literal must be 0, or its sign if it is signed");
    }
    Ok(usize::from(shape.width).div_ceil(32).max(1))
}

impl Module<'_> {
    /// Checks that the local `def` has run whenever `block` runs.
    #[inline]
    pub fn check_dominance(&self, def: &Inst, block: u32) -> Checked {
        const CODE: Code = Code::ID;
        let (home, user, id) = (self.block_of(def), &self.blocks[block as usize], def.result);
        ensure!(home.function == user.function, "{id:?} belongs to another function");
        let is_parameter = home.label == 0;
        ensure!(
            is_parameter || user.dominated.is_empty() || home.dominated.contains(&user.dominated.start),
            "{id:?} is defined in block {:?}, which does not dominate this use",
            self.inst(home.label).result
        );
        Ok(())
    }
}
