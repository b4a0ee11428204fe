//! Composite forwarding: takes a part from where it was put in, and rebuilds nothing that already exists.

use glasswing_spirv::{Id, InstId, Op, Operand, operands};
use smallvec::{SmallVec, smallvec};

use super::vectors::Lane;
use super::{Outcome, Simplifier};
use crate::ir::Operands;

/// How many instructions are looked through for one part.
const MAX_STEPS: usize = 32;

/// The most parts of a struct, an array or a matrix that a run of insertions is turned into a construction for.
const MAX_PARTS: u32 = 16;

impl Simplifier<'_> {
    pub(super) fn extract(&mut self, inst: InstId) -> Option<Outcome> {
        let ty = self.ir[inst].ty;
        let (mut whole, mut path) = (self.ir.arg(inst, 0), Operands::from_slice(self.ir.args_from(inst, 1)));
        for _ in 0..MAX_STEPS {
            match self.ir.op_of(whole) {
                _ if path.is_empty() => break,
                Op::Undef => return Some(Outcome::Value(self.ir.undef(ty))),
                Op::ConstantNull => return Some(Outcome::Value(self.ir.zero(ty))),
                _ => {}
            }
            let Some(next) = self.step_in(whole, &mut path, ty) else { break };
            whole = next;
        }
        if path.is_empty() {
            return self.ir.fits(self.ir.type_of(whole), ty).then_some(Outcome::Value(whole));
        }
        self.narrow_load(inst, whole, &path).or_else(|| {
            path.insert(0, whole.into());
            self.change(inst, Op::CompositeExtract, &path)
        })
    }

    /// A value nearer to where the part at `path` of `whole` was made. `path` becomes the part's place in that.
    fn step_in(&mut self, whole: Id, path: &mut Operands, part_type: Id) -> Option<Id> {
        let ir = &*self.ir;
        let (inst, index) = (ir.def(whole)?, path[0].word());
        let count = ir.part_count(ir[inst].ty).filter(|&count| index < count);
        match ir[inst].op {
            Op::CompositeConstruct | Op::VectorShuffle if ir.vector_len(ir[inst].ty).is_some() => {
                match self.lane_source(whole, index)? {
                    Lane::Undef => Some(self.ir.undef(self.ir.type_of(whole))),
                    Lane::Scalar(scalar) => {
                        path.clear();
                        Some(scalar)
                    }
                    Lane::Of(vector, lane) => {
                        path[0] = Operand::Literal(lane);
                        Some(vector)
                    }
                }
            }
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite
                if count == Some(ir.operands(inst).len() as u32) =>
            {
                path.remove(0);
                Some(ir.arg(inst, index as usize))
            }
            Op::CompositeInsert => {
                let inserted = ir.args_from(inst, 2);
                if inserted.iter().zip(path.iter()).any(|(a, b)| a != b) {
                    return Some(ir.arg(inst, 1));
                }
                (inserted.len() <= path.len()).then(|| {
                    path.drain(..inserted.len());
                    ir.arg(inst, 0)
                })
            }
            // Going through the extraction of a vector would save nothing when the vector is needed too.
            Op::CompositeExtract if ir.vector_len(ir[inst].ty).is_none() => {
                path.insert_from_slice(0, ir.args_from(inst, 1));
                Some(ir.arg(inst, 0))
            }
            Op::CopyLogical if !ir.is_aggregate(part_type) => Some(ir.arg(inst, 0)),
            _ => None,
        }
    }

    pub(super) fn build(&mut self, inst: InstId) -> Option<Outcome> {
        let ty = self.ir[inst].ty;
        match self.ir[inst].op {
            _ if self.ir.vector_len(ty).is_some() => self.build_vector(inst).or_else(|| self.insert(inst)),
            Op::CompositeConstruct => self.construct(inst).or_else(|| self.widen_loads(inst)),
            _ => self.complete_insertions(inst).or_else(|| self.insert(inst)),
        }
    }

    fn construct(&mut self, inst: InstId) -> Option<Outcome> {
        let (ty, parts) = (self.ir[inst].ty, Operands::from_slice(self.ir.operands(inst)));
        let ir = &mut *self.ir;
        if ir.part_count(ty) != Some(parts.len() as u32) {
            return None;
        }
        if parts.iter().all(|part| ir.is_undef(part.id())) {
            return Some(Outcome::Value(ir.undef(ty)));
        }
        if parts.iter().all(|part| ir.is_constant(part.id())) {
            return Some(Outcome::Value(ir.intern(Op::ConstantComposite, ty, &parts)));
        }
        // Is each part taken from the same place of one value of this type?
        let extraction = |part: Operand| ir.def(part.id()).filter(|&inst| ir[inst].op == Op::CompositeExtract);
        let (_, source) = ir.operands(extraction(parts[0])?).split_last()?;
        let is_in_place = |(index, &part): (u32, &Operand)| {
            extraction(part)
                .is_some_and(|inst| ir.operands(inst).split_last() == Some((&Operand::Literal(index), source)))
        };
        let source_type =
            source[1..].iter().fold(ir.type_of(source[0].id()), |ty, index| ir.part_type(ty, index.word()));
        if source_type != ty || !(0..).zip(&parts).all(is_in_place) {
            return None;
        }
        match Operands::from_slice(source)[..] {
            [whole] => Some(Outcome::Value(whole.id())),
            ref source => self.change(inst, Op::CompositeExtract, source),
        }
    }

    /// Turns insertions that leave nothing unknown into a construction.
    fn complete_insertions(&mut self, inst: InstId) -> Option<Outcome> {
        let ir = &*self.ir;
        let count = ir.part_count(ir[inst].ty).filter(|&count| count <= MAX_PARTS)?;
        let mut parts: SmallVec<[Option<Operand>; 8]> = smallvec![None; count as usize];
        let mut at = inst;
        for _ in 0..MAX_STEPS {
            match (ir[at].op, ir.operands(at)) {
                (Op::CompositeInsert, &[part, rest, index]) => {
                    parts.get_mut(index.word() as usize)?.get_or_insert(part);
                    at = ir.def(rest.id())?;
                }
                (Op::CompositeConstruct | Op::ConstantComposite, old) => {
                    parts.iter_mut().zip(old).for_each(|(part, &old)| *part = part.or(Some(old)));
                    break;
                }
                _ => break,
            }
        }
        let parts: Operands = parts.into_iter().collect::<Option<_>>()?;
        self.change(inst, Op::CompositeConstruct, &parts)
    }

    /// Drops an insertion that changes nothing, or that the next one overwrites.
    fn insert(&mut self, inst: InstId) -> Option<Outcome> {
        let ir = &*self.ir;
        let (Op::CompositeInsert, &[part, whole, ref path @ ..]) = (ir[inst].op, ir.operands(inst)) else {
            return None;
        };
        let is_put_back = ir.op_of(part.id()) == Op::CompositeExtract
            && ir.operands_of(part.id()).split_first() == Some((&whole, path));
        if is_put_back || ir.is_undef(part.id()) {
            return Some(Outcome::Value(whole.id()));
        }
        let earlier = ir.def(whole.id()).filter(|&earlier| ir[earlier].op == Op::CompositeInsert)?;
        let below = ir.args_from(earlier, 2).starts_with(path).then(|| ir.arg(earlier, 1))?;
        self.ir.operands_mut(inst)[1] = below.into();
        Some(Outcome::Changed)
    }

    /// A vector's index has become a constant.
    pub(super) fn fix_index(&mut self, inst: InstId) -> Option<Outcome> {
        let (&index, values) = self.ir.operands(inst).split_last()?;
        let len = self.ir.vector_len(self.ir.type_of(values[0].id()))?;
        let index = self.ir.index_value(index.id()).filter(|&index| index < len)?;
        match *values {
            [vector] => self.change(inst, Op::CompositeExtract, &operands![vector, index]),
            [vector, part] => self.change(inst, Op::CompositeInsert, &operands![part, vector, index]),
            _ => None,
        }
    }

    /// Makes one change of layout out of two.
    pub(super) fn copy_logical(&mut self, inst: InstId) -> Option<Outcome> {
        let source = self.ir.arg(inst, 0);
        let original = (self.ir.op_of(source) == Op::CopyLogical).then(|| self.ir.arg_of(source, 0))?;
        if self.ir.type_of(original) == self.ir[inst].ty {
            return Some(Outcome::Value(original));
        }
        self.change(inst, Op::CopyLogical, &operands![original])
    }
}
