//! One instruction, whose operands stay in the input.

use glasswing_spirv::{Class, Id, Op};

use super::{Holds, Shape};

#[derive(Clone, Copy, Default)]
pub struct Inst<'a> {
    /// The words after the result type and the result.
    pub operands: &'a [u32],
    pub op: Op,
    pub ty: Id,
    pub result: Id,
    /// The position of its first word.
    pub at: u32,
    pub block: u32,
    /// Of the type that it declares, or else of its result's type.
    pub shape: Shape,
    /// Likewise.
    pub holds: Holds,
}

const _: () = assert!(size_of::<Inst>() <= 48);

impl<'a> Inst<'a> {
    #[inline]
    pub fn len(&self) -> usize {
        self.operands.len()
    }

    #[inline]
    pub fn word(&self, index: usize) -> u32 {
        self.operands.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn id(&self, index: usize) -> Id {
        Id(self.word(index))
    }

    #[inline]
    pub fn words_from(&self, index: usize) -> &'a [u32] {
        self.operands.get(index..).unwrap_or_default()
    }

    #[inline]
    pub fn ids_from(&self, index: usize) -> impl ExactSizeIterator<Item = Id> + Clone + use<'a> {
        self.words_from(index).iter().map(|&word| Id(word))
    }

    /// The words of the string at operand `index`, the one with its end included.
    pub fn string_words(&self, index: usize) -> &'a [u32] {
        let words = self.words_from(index);
        let last = words.iter().position(|word| word.to_le_bytes().contains(&0));
        &words[..last.map_or(words.len(), |last| last + 1)]
    }

    pub fn string_bytes(&self, index: usize) -> impl Iterator<Item = u8> + use<'a> {
        self.words_from(index).iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0)
    }

    pub fn string(&self, index: usize) -> String {
        String::from_utf8_lossy(&self.string_bytes(index).collect::<Vec<u8>>()).into_owned()
    }

    /// Whether it gives a value that other instructions can compute with.
    #[inline]
    pub fn is_value(&self) -> bool {
        self.ty.is_some() && self.op != Op::Function
    }

    #[inline]
    pub fn is_type(&self) -> bool {
        self.holds.contains(Holds::DECLARES_TYPE)
    }

    #[inline]
    pub fn is_variable(&self) -> bool {
        matches!(self.op, Op::Variable | Op::UntypedVariableKHR)
    }

    pub fn is_array_type(&self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// Specialization constants count.
    pub fn is_constant(&self) -> bool {
        self.op.entry().is_some_and(|entry| entry.class() == Class::ConstantCreation)
            || matches!(self.op, Op::ConstantStringAMDX | Op::SpecConstantStringAMDX | Op::ConstantSizeOfEXT)
    }

    pub fn is_constant_or_undefined(&self) -> bool {
        self.is_constant() || matches!(self.op, Op::Undef | Op::PoisonKHR)
    }

    pub fn is_access_chain(&self) -> bool {
        matches!(self.op, Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain)
    }

    pub fn is_untyped_access_chain(&self) -> bool {
        matches!(
            self.op,
            Op::UntypedAccessChainKHR
                | Op::UntypedInBoundsAccessChainKHR
                | Op::UntypedPtrAccessChainKHR
                | Op::UntypedInBoundsPtrAccessChainKHR
        )
    }
}
