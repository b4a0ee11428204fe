//! A module as words.

use crate::{InstId, Module, Op, Section};

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;

/// An instruction's length has 16 bits.
const MAX_WORDS: usize = 0xffff;

/// An instruction is longer than SPIR-V can express.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WriteError {
    pub op: Op,
    pub words: usize,
}

impl std::fmt::Display for WriteError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "an {:?} would take {} words, but SPIR-V allows {MAX_WORDS} in one instruction", self.op, self.words)
    }
}

impl std::error::Error for WriteError {}

impl Module {
    /// The module's binary form.
    pub fn write(&self) -> Result<Vec<u32>, WriteError> {
        let mut words = Vec::with_capacity(self.inst_count() * 5);
        words.extend([MAGIC, self.version.0, self.generator, self.bound(), 0]);
        for section in Section::ALL.into_iter().filter(|&section| section != Section::Trailer) {
            self.write_insts(self.section(section), &mut words)?;
        }
        for function in &self.functions {
            self.write_insts(&function.lines, &mut words)?;
            self.write_insts(&[function.def], &mut words)?;
            self.write_insts(&function.params, &mut words)?;
            for block in &function.blocks {
                words.extend([2 << 16 | Op::Label.0, block.label.0]);
                self.write_insts(&block.insts, &mut words)?;
            }
            words.push(1 << 16 | Op::FunctionEnd.0);
        }
        self.write_insts(self.section(Section::Trailer), &mut words)?;
        Ok(words)
    }

    fn write_insts(&self, insts: &[InstId], words: &mut Vec<u32>) -> Result<(), WriteError> {
        for &id in insts {
            let (inst, operands) = (self[id], self.operands(id));
            let count = 1 + usize::from(inst.ty.is_some()) + usize::from(inst.result.is_some()) + operands.len();
            if count > MAX_WORDS {
                return Err(WriteError { op: inst.op, words: count });
            }
            let (head, ty, result) = ((count as u32) << 16 | inst.op.0 & 0xffff, inst.ty.0, inst.result.0);
            // The first three forms are most of any function.
            match (ty, result, operands) {
                (1.., 1.., &[a]) => words.extend_from_slice(&[head, ty, result, a.word()]),
                (1.., 1.., &[a, b]) => words.extend_from_slice(&[head, ty, result, a.word(), b.word()]),
                (0, 0, &[a, b]) => words.extend_from_slice(&[head, a.word(), b.word()]),
                _ => {
                    words.push(head);
                    words.extend((ty != 0).then_some(ty));
                    words.extend((result != 0).then_some(result));
                    words.extend(operands.iter().map(|operand| operand.word()));
                }
            }
        }
        Ok(())
    }
}
