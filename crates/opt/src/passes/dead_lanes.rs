//! Finds the components of vectors that nothing reads, and stops putting values there, so that their code turns dead.

use glasswing_spirv::{Function, Glsl, Id, InstId, Op, Operand};

use crate::ir::{Effect, Flags, IdMap, Ir};

/// One bit for each component.
type Lanes = usize;

/// Longer vectors are left alone.
const MAX_LANES: u32 = 4;

struct Marker<'a> {
    ir: &'a Ir,
    /// The components of each traced value that are read; a scalar has one. Other values have no entry, and are read whole.
    read: IdMap,
    pending: Vec<InstId>,
}

/// Says whether anything changed.
pub fn remove_dead_lanes(ir: &mut Ir, function: &Function) -> bool {
    let insts = || function.blocks.iter().flat_map(|block| &block.insts).copied();
    let builders: Vec<InstId> = insts().filter(|&inst| mixes_values(ir, inst)).collect();
    if builders.is_empty() {
        return false;
    }
    let read = ir.map();
    let mut marker = Marker { ir, read, pending: Vec::new() };
    for inst in insts().filter(|&inst| is_traced(marker.ir, inst)) {
        marker.read.set(marker.ir[inst].result, 0);
    }
    insts().for_each(|inst| marker.mark_reads(inst));
    while let Some(inst) = marker.pending.pop() {
        marker.pass_on(inst);
    }
    let read = marker.read;
    let changed = builders.into_iter().fold(false, |changed, inst| drop_unread(ir, inst, &read) | changed);
    ir.recycle(read);
    changed
}

fn builds_vector(op: Op) -> bool {
    matches!(op, Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle)
}

/// Whether `inst` builds a value from several, so that one of them may be unread.
fn mixes_values(ir: &Ir, inst: InstId) -> bool {
    builds_vector(ir[inst].op) && ir.ids(inst).any(|id| id != ir.arg(inst, 0))
}

/// Whether `inst` gives a scalar or a vector, each of whose components comes from known components of its operands.
fn is_traced(ir: &Ir, inst: InstId) -> bool {
    let op = ir[inst].op;
    let is_lanewise = match op {
        // An undefined divisor or an undefined float to convert would be undefined behaviour.
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod | Op::ConvertFToU | Op::ConvertFToS => false,
        Op::CompositeExtract => ir.vector_len(ir.type_of(ir.arg(inst, 0))).is_some(),
        Op::Bitcast => ir.vector_len(ir[inst].ty) == ir.vector_len(ir.type_of(ir.arg(inst, 0))),
        Op::ExtInst => ir.glsl_op(inst).is_some_and(|op| {
            (Glsl::Round..=Glsl::InverseSqrt).contains(&op)
                || (Glsl::FMin..=Glsl::Fma).contains(&op)
                || (Glsl::NMin..=Glsl::NClamp).contains(&op)
        }),
        _ => {
            let ranges =
                [Op::ConvertSToF..=Op::QuantizeToF16, Op::SNegate..=Op::VectorTimesScalar, Op::IsNan..=Op::Not];
            op == Op::Phi || builds_vector(op) || ranges.iter().any(|range| range.contains(&op))
        }
    };
    is_lanewise
        && ir.scalar(ir[inst].ty).is_some()
        && width(ir, ir[inst].result) <= MAX_LANES
        && !ir.has(ir[inst].result, Flags::DECORATED)
}

fn width(ir: &Ir, value: Id) -> u32 {
    ir.vector_len(ir.type_of(value)).unwrap_or(1)
}

/// The components that a shuffle reads of its first and of its second operand, for the `lanes` of its result.
fn shuffled(ir: &Ir, shuffle: InstId, lanes: Lanes) -> [Lanes; 2] {
    let first_width = width(ir, ir.arg(shuffle, 0));
    let mut sources = [0; 2];
    for (_, index) in ir.args_from(shuffle, 2).iter().enumerate().filter(|(at, _)| lanes >> at & 1 != 0) {
        let (source, lane) = index.word().checked_sub(first_width).map_or((0, index.word()), |lane| (1, lane));
        sources[source] |= 1 << lane.min(MAX_LANES);
    }
    sources
}

/// For each operand of a construction, the components of it that are among the `lanes` of the result.
fn constructed(ir: &Ir, construction: InstId, mut lanes: Lanes) -> impl Iterator<Item = Lanes> {
    ir.ids(construction).map(move |part| {
        let width = width(ir, part);
        let own = lanes & ((1 << width) - 1);
        lanes >>= width;
        own
    })
}

impl Marker<'_> {
    /// Any bit will do for a scalar, whose instruction reads only scalars.
    fn mark(&mut self, value: Id, lanes: Lanes) {
        if let Some(known) = self.read.get(value).filter(|known| lanes & !known != 0) {
            self.read.set(value, known | lanes);
            self.pending.extend(self.ir.def(value));
        }
    }

    /// An instruction that is not traced reads the whole of each operand.
    fn mark_reads(&mut self, inst: InstId) {
        let ir = self.ir;
        let only_describes = ir[inst].op == Op::ExtInst && ir.effect(inst) == Effect::Debug;
        if !self.read.has(ir[inst].result) && !only_describes {
            ir.ids(inst).for_each(|id| self.mark(id, (1 << MAX_LANES) - 1));
        }
    }

    fn pass_on(&mut self, inst: InstId) {
        let (ir, lanes) = (self.ir, self.read.get(self.ir[inst].result).unwrap_or(0));
        match ir[inst].op {
            Op::CompositeExtract => self.mark(ir.arg(inst, 0), 1 << ir.word(inst, 1).min(MAX_LANES)),
            Op::CompositeInsert => {
                let lane = 1 << ir.word(inst, 2).min(MAX_LANES);
                self.mark(ir.arg(inst, 0), lanes & lane);
                self.mark(ir.arg(inst, 1), lanes & !lane);
            }
            Op::VectorShuffle => {
                ir.ids(inst).zip(shuffled(ir, inst, lanes)).for_each(|(id, lanes)| self.mark(id, lanes))
            }
            Op::CompositeConstruct => {
                ir.ids(inst).zip(constructed(ir, inst, lanes)).for_each(|(id, lanes)| self.mark(id, lanes))
            }
            _ => ir.ids(inst).for_each(|id| self.mark(id, lanes)),
        }
    }
}

/// Makes undefined each computed operand that only goes to components that nothing reads.
fn drop_unread(ir: &mut Ir, inst: InstId, read: &IdMap) -> bool {
    // One that nothing reads at all goes with its users.
    let Some(lanes) = read.get(ir[inst].result).filter(|&lanes| lanes != 0) else { return false };
    let mut operand_lanes = [1; MAX_LANES as usize];
    match ir[inst].op {
        Op::CompositeInsert => {
            let lane = 1 << ir.word(inst, 2).min(MAX_LANES);
            let all = (1 << width(ir, ir[inst].result)) - 1;
            operand_lanes[..2].copy_from_slice(&[lanes & lane, lanes & all & !lane]);
        }
        Op::VectorShuffle => operand_lanes[..2].copy_from_slice(&shuffled(ir, inst, lanes)),
        _ => operand_lanes.iter_mut().zip(constructed(ir, inst, lanes)).for_each(|(slot, lanes)| *slot = lanes),
    }
    let mut changed = false;
    for at in (0..ir.operands(inst).len().min(operand_lanes.len())).filter(|&at| operand_lanes[at] == 0) {
        let value = ir.arg(inst, at);
        // An operand that also goes to a component that is read costs nothing.
        let is_read_too = ir.ids(inst).zip(operand_lanes).any(|(other, lanes)| other == value && lanes != 0);
        if !is_read_too && !ir.is_global_value(value) {
            ir.operands_mut(inst)[at] = Operand::Id(ir.undef(ir.type_of(value)));
            changed = true;
        }
    }
    changed
}
