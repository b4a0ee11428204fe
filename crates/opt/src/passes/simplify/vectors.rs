//! Traces each component of a vector to where it was made, and builds the vector from there in one instruction.

use glasswing_spirv::{Id, InstId, Op, Operand, operands};
use smallvec::SmallVec;

use super::{Outcome, Simplifier};
use crate::ir::{Lanes, Operands};

/// How many instructions are looked through, tried in turn: the deepest origins may be too many for one shuffle.
const DEPTHS: [usize; 3] = [8, 1, 0];

/// Where a component comes from, one instruction back.
#[derive(Clone, Copy)]
pub enum Lane {
    Undef,
    Scalar(Id),
    Of(Id, u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Component {
    vector: Id,
    index: u32,
}

/// What is known of one component. With nothing known it is undefined, and any value will do.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// A scalar that has its value.
    scalar: Option<Id>,
    /// A component that has its value.
    component: Option<Component>,
    bits: Option<u64>,
}

impl Origin {
    fn is_undef(&self) -> bool {
        self.scalar.is_none() && self.component.is_none() && self.bits.is_none()
    }
}

impl Simplifier<'_> {
    pub(super) fn lane_source(&self, vector: Id, mut index: u32) -> Option<Lane> {
        let ir = &*self.ir;
        let inst = ir.def(vector)?;
        let parts = match (ir[inst].op, ir.operands(inst)) {
            (Op::Undef, _) => return Some(Lane::Undef),
            (Op::CompositeInsert, &[part, rest, at]) => {
                return Some(if at.word() == index { Lane::Scalar(part.id()) } else { Lane::Of(rest.id(), index) });
            }
            (Op::VectorShuffle, operands) => {
                index = operands.get(2 + index as usize)?.word();
                &operands[..2]
            }
            (Op::CompositeConstruct | Op::ConstantComposite, operands) => operands,
            _ => return None,
        };
        for part in parts.iter().map(|part| part.id()) {
            let ty = ir.type_of(part);
            match ir.vector_len(ty) {
                Some(len) if index < len => return Some(Lane::Of(part, index)),
                None if ir.op_of(ty) == Op::TypeVectorIdEXT => return None,
                None if index == 0 => return Some(Lane::Scalar(part)),
                len => index -= len.unwrap_or(1),
            }
        }
        Some(Lane::Undef)
    }

    fn origin(&self, vector: Id, index: u32, depth: usize) -> Option<Origin> {
        let ir = &*self.ir;
        let mut lane = self.lane_source(vector, index)?;
        let mut steps = 0;
        while let Lane::Of(vector, index) = lane
            && (steps < depth || ir.is_global_value(vector))
            && let Some(deeper) = self.lane_source(vector, index)
        {
            (lane, steps) = (deeper, steps + 1);
        }
        Some(match lane {
            Lane::Undef => Origin::default(),
            Lane::Scalar(scalar) if ir.is_undef(scalar) => Origin::default(),
            Lane::Of(vector, index) => Origin { component: Some(Component { vector, index }), ..Origin::default() },
            Lane::Scalar(scalar) => {
                let component = match (ir.op_of(scalar), ir.operands_of(scalar)) {
                    (Op::CompositeExtract, &[whole, at]) => ir
                        .vector_len(ir.type_of(whole.id()))
                        .map(|_| Component { vector: whole.id(), index: at.word() }),
                    _ => None,
                };
                Origin { scalar: Some(scalar), component, bits: ir.bits(scalar) }
            }
        })
    }

    pub(super) fn build_vector(&mut self, inst: InstId) -> Option<Outcome> {
        let (ty, result) = (self.ir[inst].ty, self.ir[inst].result);
        let len = self.ir.vector_len(ty).filter(|&len| len <= 4)?;
        for depth in DEPTHS {
            let origins = (0..len).map(|index| self.origin(result, index, depth));
            let origins: SmallVec<[Origin; 4]> = origins.collect::<Option<_>>()?;
            if let Some(value) = self.existing_vector(ty, &origins) {
                return Some(Outcome::Value(value));
            }
            if let Some(operands) = self.as_shuffle(ty, &origins) {
                return self.change(inst, Op::VectorShuffle, &operands);
            }
            if let Some(operands) = self.as_construction(ty, &origins) {
                return self.change(inst, Op::CompositeConstruct, &operands);
            }
        }
        None
    }

    fn existing_vector(&mut self, ty: Id, origins: &[Origin]) -> Option<Id> {
        if origins.iter().all(Origin::is_undef) {
            return Some(self.ir.undef(ty));
        }
        if origins.iter().all(|origin| origin.bits.is_some() || origin.is_undef()) {
            return self.constants_among(ty, origins);
        }
        let vector = origins.iter().find_map(|origin| origin.component)?.vector;
        (self.ir.type_of(vector) == ty && starts_with_whole(origins, vector, origins.len())).then_some(vector)
    }

    /// A constant with the constant components in their places.
    fn constants_among(&mut self, ty: Id, origins: &[Origin]) -> Option<Id> {
        self.ir.constant(ty, &origins.iter().map(|origin| origin.bits.unwrap_or(0)).collect::<Lanes>())
    }

    fn as_shuffle(&mut self, ty: Id, origins: &[Origin]) -> Option<Operands> {
        // `Id::NONE` stands for the vector of constants until it is known to be needed.
        let mut sources: SmallVec<[Id; 4]> = SmallVec::new();
        for origin in origins.iter().filter(|origin| !origin.is_undef()) {
            let source = if origin.bits.is_some() { Id::NONE } else { origin.component?.vector };
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
        sources.sort_by_key(|source| source.is_none());
        let (first, second) = match sources[..] {
            [only] => (only, only),
            [first, Id::NONE] => (first, self.constants_among(ty, origins)?),
            [first, second] => (first, second),
            _ => return None,
        };
        let offset = self.ir.vector_len(self.ir.type_of(first))?;
        let indices = (0..).zip(origins).map(|(place, origin)| match origin.component {
            _ if origin.bits.is_some() => offset + place,
            Some(Component { vector, index }) if vector == first => index,
            Some(Component { index, .. }) => offset + index,
            None => 0,
        });
        Some(operands![first, second].into_iter().chain(indices.map(Operand::Literal)).collect())
    }

    fn as_construction(&mut self, ty: Id, mut origins: &[Origin]) -> Option<Operands> {
        let mut parts = Operands::new();
        while let Some(origin) = origins.first() {
            let whole = origin.component.and_then(|Component { vector, .. }| {
                let len = self.ir.vector_len(self.ir.type_of(vector))? as usize;
                starts_with_whole(origins, vector, len).then_some((vector, len))
            });
            let (part, len) = match whole {
                Some(whole) => whole,
                None if origin.is_undef() => (self.ir.undef(self.ir.component_type(ty)), 1),
                None => (origin.scalar?, 1),
            };
            parts.push(part.into());
            origins = &origins[len..];
        }
        Some(parts)
    }

    /// Turns a product with a vector of one repeated scalar into a product with the scalar.
    pub(super) fn scale_by_scalar(&mut self, inst: InstId) -> Option<Outcome> {
        let ir = &*self.ir;
        let repeated = |vector: Id| match ir.operands_of(vector) {
            [first, rest @ ..]
                if ir.op_of(vector) == Op::CompositeConstruct && rest.iter().all(|part| part == first) =>
            {
                (ir.vector_len(ir[inst].ty)? as usize == 1 + rest.len()).then(|| first.id())
            }
            _ => None,
        };
        let (a, b) = (ir.arg(inst, 0), ir.arg(inst, 1));
        let (vector, scalar) = repeated(b).map(|scalar| (a, scalar)).or_else(|| Some((b, repeated(a)?)))?;
        self.change(inst, Op::VectorTimesScalar, &operands![vector, scalar])
    }
}

/// Whether the first `len` components are those of `vector`, in order.
fn starts_with_whole(origins: &[Origin], vector: Id, len: usize) -> bool {
    let is_in_place =
        |(index, origin): (u32, &Origin)| origin.is_undef() || origin.component == Some(Component { vector, index });
    origins.get(..len).is_some_and(|origins| (0..).zip(origins).all(is_in_place))
}
