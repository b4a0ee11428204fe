//! What decorations say of each id, as bits.

use glasswing_spirv::{BuiltIn, Decoration, ExecutionMode, Id, InstId, Op, Operand, Section};

use super::Ir;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Flags: u16 {
        const RELAXED = 1 << 0;
        const PRECISE = 1 << 1;
        const NON_UNIFORM = 1 << 2;
        /// It has a decoration other than the three above, so it is neither rewritten nor merged.
        const DECORATED = 1 << 3;
        const VOLATILE = 1 << 4;
        const COHERENT = 1 << 5;
        const BUFFER_BLOCK = 1 << 6;
        /// A type that is or holds an image, a sampler or an acceleration structure.
        const RESOURCE = 1 << 7;
        /// A private variable that only its initializer writes.
        const TABLE = 1 << 8;
        /// A global that matters to the pipeline even if no code uses it.
        const PINNED = 1 << 9;
        /// A type that is or holds a pointer other than a buffer's address.
        const POINTER = 1 << 10;
        /// The function of an entry point.
        const ENTRY = 1 << 11;
        /// A function that no valid module can call.
        const MUST_INLINE = 1 << 12;
        /// An input or a resource that reachable code named, even if what it read was never used.
        const NAMED = 1 << 13;

        /// What an aggregate type takes from its parts.
        const INHERITED = Self::VOLATILE.bits() | Self::COHERENT.bits() | Self::BUFFER_BLOCK.bits() | Self::RESOURCE.bits() | Self::POINTER.bits();
    }
}

/// The decorations that live in flags alone while the optimizer runs.
const LIFTED: [(Decoration, Flags); 3] = [
    (Decoration::RelaxedPrecision, Flags::RELAXED),
    (Decoration::NoContraction, Flags::PRECISE),
    (Decoration::NonUniform, Flags::NON_UNIFORM),
];

/// How much may be done to floating-point arithmetic in the whole module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FloatRules {
    Free,
    /// An output is `invariant`: no rewrite may change a result.
    Exact,
    /// The shader chooses its own rounding or denormals: nothing is even folded.
    Untouched,
}

fn implied_flags(decoration: Decoration, value: u32) -> Flags {
    match (decoration, BuiltIn(value)) {
        (Decoration::Volatile, _) | (Decoration::BuiltIn, BuiltIn::HelperInvocation | BuiltIn::RayTmaxKHR) => {
            Flags::VOLATILE
        }
        (Decoration::Coherent, _) => Flags::COHERENT,
        (Decoration::BufferBlock, _) => Flags::BUFFER_BLOCK,
        // Declaring a per-sample input makes the shader run for each sample.
        (Decoration::Sample | Decoration::SpecId | Decoration::LinkageAttributes | Decoration::PassthroughNV, _)
        | (Decoration::BuiltIn, BuiltIn::SampleId | BuiltIn::SamplePosition | BuiltIn::WorkgroupSize) => Flags::PINNED,
        _ => Flags::empty(),
    }
}

impl Ir {
    #[inline]
    pub fn flags(&self, id: Id) -> Flags {
        self.flags.get(id.index()).copied().unwrap_or(Flags::empty())
    }

    #[inline]
    pub fn has(&self, id: Id, any_of: Flags) -> bool {
        self.flags(id).intersects(any_of)
    }

    #[inline]
    pub fn add_flags(&mut self, id: Id, flags: Flags) {
        if !flags.is_empty() {
            if self.flags.len() <= id.index() {
                self.flags.resize(self.module.bound() as usize, Flags::empty());
            }
            self.flags[id.index()] |= flags;
        }
    }

    /// Gives `to` those of `which` that `from` has.
    #[inline]
    pub fn inherit(&mut self, from: Id, to: Id, which: Flags) {
        self.add_flags(to, self.flags(from) & which);
    }

    pub fn copy_decorations(&mut self, from: Id, to: Id) {
        self.inherit(from, to, Flags::all());
        if !self.has(from, Flags::DECORATED) {
            return;
        }
        let mut copies = self.decorations.get(&from).cloned().unwrap_or_default();
        // Inlining turns a variable's initializer into a store.
        copies.retain(|inst| Decoration(self.word(*inst, 1)) != Decoration::NonWritable);
        for inst in &mut copies {
            *inst = self.create_copy(*inst, Id::NONE);
            self.operands_mut(*inst)[0] = Operand::Id(to);
            self.section_mut(Section::Decorations).push(*inst);
        }
        self.decorations.insert(to, copies);
    }

    /// The decorations of `id` that its flags do not stand for.
    pub fn decorations_of(&self, id: Id) -> &[InstId] {
        self.decorations.get(&id).map_or(&[], |list| list)
    }

    pub(super) fn lift_decorations(&mut self) {
        let mut section = std::mem::take(self.section_mut(Section::Decorations));
        section.retain(|&inst| !self.lift_decoration(inst));
        *self.section_mut(Section::Decorations) = section;
        let controls_floats = |&inst: &InstId| {
            use ExecutionMode as Mode;
            matches!(
                Mode(self.word(inst, 1)),
                Mode::DenormPreserve
                    | Mode::DenormFlushToZero
                    | Mode::SignedZeroInfNanPreserve
                    | Mode::RoundingModeRTE
                    | Mode::RoundingModeRTZ
                    | Mode::FPFastMathDefault
            )
        };
        if self.section(Section::ExecutionModes).iter().any(controls_floats) {
            self.float_rules = FloatRules::Untouched;
        }
    }

    /// Notes one decoration, and says whether its instruction can go.
    fn lift_decoration(&mut self, inst: InstId) -> bool {
        let (op, target) = (self[inst].op, self.arg(inst, 0));
        let of_member = matches!(op, Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT);
        let at = 1 + usize::from(of_member);
        let decoration = Decoration(self.word(inst, at));
        if let Some(&(_, flag)) = LIFTED.iter().find(|(lifted, _)| op == Op::Decorate && *lifted == decoration) {
            self.add_flags(target, flag);
            self.has_non_uniform |= flag == Flags::NON_UNIFORM;
            return true;
        }
        // Inline SPIR-V puts these on a member that holds an address, where they are invalid and mean nothing.
        if of_member && matches!(decoration, Decoration::AliasedPointer | Decoration::RestrictPointer) {
            return true;
        }
        if decoration == Decoration::Invariant {
            self.float_rules = FloatRules::Exact;
        }
        self.add_flags(target, Flags::DECORATED | implied_flags(decoration, self.word(inst, at + 1)));
        if !of_member || op == Op::MemberDecorateIdEXT {
            self.decorations.entry(target).or_default().push(inst);
        }
        false
    }

    pub(super) fn restore_decorations(&mut self) {
        let mut flagged = Vec::new();
        self.for_each_inst(|inst| {
            if self.has(self[inst].result, Flags::RELAXED | Flags::PRECISE | Flags::NON_UNIFORM) {
                flagged.push(self[inst].result);
            }
        });
        for id in flagged {
            for (decoration, flag) in LIFTED {
                if self.has(id, flag) {
                    self.decorate(id, decoration, &[]);
                }
            }
        }
    }

    /// Lets new code share the module's types and constants, and passes flags from types to those that hold them.
    pub(super) fn adopt_globals(&mut self) {
        self.forget_interned();
        for at in 0..self.section(Section::EntryPoints).len() {
            self.add_flags(self.arg(self.section(Section::EntryPoints)[at], 1), Flags::ENTRY);
        }
        for at in 0..self.section(Section::Globals).len() {
            let inst = self.section(Section::Globals)[at];
            let result = self[inst].result;
            if self.is_logical_pointer(result) {
                self.add_flags(result, Flags::POINTER);
            }
            if self[inst].op == Op::ConstantNull && self.is_handle(self[inst].ty) {
                // There is no null handle, so one that starts at zero is unset.
                self[inst].op = Op::Undef;
            }
            match self[inst].op {
                Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR => {
                    self.add_flags(result, Flags::RESOURCE);
                    self.adopt(inst);
                }
                Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray => {
                    let held = self.ids(inst).fold(Flags::empty(), |all, part| all | self.flags(part));
                    self.add_flags(result, held & Flags::INHERITED);
                }
                Op::TypeVoid
                | Op::TypeBool
                | Op::TypeInt
                | Op::TypeFloat
                | Op::TypeVector
                | Op::TypePointer
                | Op::Undef
                | Op::Constant
                | Op::ConstantTrue
                | Op::ConstantFalse
                | Op::ConstantComposite
                | Op::ConstantNull
                    if !self.has(result, Flags::DECORATED) =>
                {
                    self.adopt(inst);
                }
                _ => {}
            }
        }
    }
}
