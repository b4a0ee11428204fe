//! The later intrinsics of shader model 6, and those of the namespace `vk`.

use glasswing_base::{Name, Span};
use glasswing_lang::Stage;
use glasswing_tree::{NodeId, Op, Scalar, Type};

use super::table::{Domain, Form, Row, Shapes};
use super::{Built, Call};
use crate::Translator;
use crate::expression::Nodes;

const UINT4: Type = Type::vector(Scalar::Uint, 4);

fn find(name: &str) -> Option<Row> {
    macro_rules! custom {
        ($method:ident $(, $extra:expr)*) => {
            Row {
                form: Form::Custom(|this, call| this.$method(call $(, $extra)*)),
                arity: 0,
                domain: Domain::Any,
                shapes: Shapes::Any,
            }
        };
    }
    let vote = |op| Row { form: Form::Each(op), arity: 1, domain: Domain::Only(Scalar::Bool), shapes: Shapes::Size(1) };
    Some(match name {
        "dot2add" => custom!(dot_of_halves),
        "dot4add_i8packed" => custom!(dot_of_bytes, Scalar::Int),
        "dot4add_u8packed" => custom!(dot_of_bytes, Scalar::Uint),
        "pack_s8" | "pack_u8" => custom!(pack_bytes, None),
        "pack_clamp_s8" => custom!(pack_bytes, Some([-128.0, 127.0])),
        "pack_clamp_u8" => custom!(pack_bytes, Some([0.0, 255.0])),
        "unpack_s8s16" => custom!(unpack_bytes, Scalar::Int16),
        "unpack_s8s32" => custom!(unpack_bytes, Scalar::Int),
        "unpack_u8u16" => custom!(unpack_bytes, Scalar::Uint16),
        "unpack_u8u32" => custom!(unpack_bytes, Scalar::Uint),
        "IsHelperLane" => custom!(is_helper_lane),
        "QuadAll" => vote(Op::SubgroupQuadAll),
        "QuadAny" => vote(Op::SubgroupQuadAny),
        "WaveMatch" => custom!(wave_match),
        "WaveMultiPrefixBitAnd" => custom!(multi_prefix, Op::SubgroupPartitionedExclusiveAndNV, true),
        "WaveMultiPrefixBitOr" => custom!(multi_prefix, Op::SubgroupPartitionedExclusiveOrNV, true),
        "WaveMultiPrefixBitXor" => custom!(multi_prefix, Op::SubgroupPartitionedExclusiveXorNV, true),
        "WaveMultiPrefixProduct" => custom!(multi_prefix, Op::SubgroupPartitionedExclusiveMulNV, false),
        "WaveMultiPrefixSum" => custom!(multi_prefix, Op::SubgroupPartitionedExclusiveAddNV, false),
        "WaveMultiPrefixCountBits" => custom!(multi_prefix_count),
        "vk::ReadClock" => custom!(read_clock),
        "vk::RawBufferLoad" => custom!(raw_load, Type::UINT),
        "vk::RawBufferStore" => custom!(raw_store, None),
        "vk::ext_execution_mode" => custom!(execution_mode),
        _ => return None,
    })
}

impl Translator<'_> {
    /// `None` if there is no such intrinsic.
    pub(super) fn model_6_intrinsic(&mut self, name: Name, call: Call<'_>) -> Option<Built> {
        match find(self.text(name)) {
            Some(row) => Some(self.apply_row(row, call)),
            None => self.stage_intrinsic(name, call),
        }
    }

    fn dot_of_halves(&mut self, call: Call<'_>) -> Built {
        let (&[a, b, sum], ty) = (call.arguments, Type::vector(Scalar::Float, 2)) else { return None };
        let (factors, sum) = ([self.fitted(a, ty)?, self.fitted(b, ty)?], self.fitted(sum, Type::FLOAT)?);
        let product = self.dot(&factors, ty, call.span);
        Some(self.binary(Op::Add, product, sum, call.span))
    }

    fn dot_of_bytes(&mut self, call: Call<'_>, scalar: Scalar) -> Built {
        let (&[a, b, sum], span) = (call.arguments, call.span) else { return None };
        let factors = [self.bytes_of(a, scalar, span)?, self.bytes_of(b, scalar, span)?];
        let (product, sum) =
            (self.dot(&factors, Type::vector(scalar, 4), span), self.fitted(sum, Type::scalar(scalar))?);
        Some(self.binary(Op::Add, product, sum, span))
    }

    fn four_counts(&mut self, counts: [i64; 4], span: Span) -> NodeId {
        self.unit.add_constant(&counts.map(|it| glasswing_tree::Value::Uint(it as u64)), UINT4, span)
    }

    /// The four bytes of a word, lowest first, extended to `scalar`.
    fn bytes_of(&mut self, word: NodeId, scalar: Scalar, span: Span) -> Built {
        let wide = if scalar.is_unsigned() { Scalar::Uint } else { Scalar::Int };
        let (word, counts) = (self.fitted(word, Type::vector(wide, 4))?, self.four_counts([24, 16, 8, 0], span));
        let (raised, counts) = (self.binary(Op::ShiftLeft, word, counts, span), self.four_counts([24; 4], span));
        let bytes = self.binary(Op::ShiftRight, raised, counts, span);
        Some(self.unit.convert(bytes, scalar))
    }

    fn unpack_bytes(&mut self, call: Call<'_>, scalar: Scalar) -> Built {
        let &[word] = call.arguments else { return None };
        self.bytes_of(word, scalar, call.span)
    }

    fn pack_bytes(&mut self, call: Call<'_>, range: Option<[f64; 2]>) -> Built {
        let (&[values], span, ty) = (call.arguments, call.span, Type::vector(Scalar::Int, 4)) else { return None };
        let mut values = self.fitted(values, ty)?;
        if let Some([low, high]) = range.map(|range| range.map(|it| self.number(it, ty, span))) {
            values = self.built_in(Op::Clamp, &[values, low, high], ty, span);
        }
        let mask = self.four_counts([0xff; 4], span);
        let bytes = self.binary(Op::BitwiseAnd, values, mask, span);
        let weights = self.four_counts([1, 1 << 8, 1 << 16, 1 << 24], span);
        Some(self.dot(&[bytes, weights], UINT4, span))
    }

    fn is_helper_lane(&mut self, call: Call<'_>) -> Built {
        let is_pixel = self.stage() == Stage::Fragment;
        call.arguments.is_empty().then(|| match is_pixel {
            true => self.operation(Op::HelperInvocationEXT, &[], Type::BOOL, call.span),
            false => self.number(0.0, Type::BOOL, call.span),
        })
    }

    fn wave_match(&mut self, call: Call<'_>) -> Built {
        let &[value] = call.arguments else { return None };
        let fits = self.ty(value).is_scalar() || self.ty(value).is_vector();
        fits.then(|| self.operation(Op::SubgroupPartitionNV, &[value], UINT4, call.span))
    }

    fn multi_prefix(&mut self, call: Call<'_>, op: Op, needs_integers: bool) -> Built {
        let &[value, mask] = call.arguments else { return None };
        let (ty, mask) = (self.ty(value), self.fitted(mask, UINT4)?);
        let fits = ty.component().is_some_and(|it| it.is_integer() || (it.is_float() && !needs_integers));
        fits.then(|| self.each(op, &[value, mask], ty, call.span))
    }

    fn multi_prefix_count(&mut self, call: Call<'_>) -> Built {
        let &[bit, mask] = call.arguments else { return None };
        let bit = self.fitted(bit, Type::BOOL)?;
        let arguments = Nodes::from_slice(&[self.unit.convert(bit, Scalar::Uint), mask]);
        self.multi_prefix(Call { arguments: &arguments, ..call }, Op::SubgroupPartitionedExclusiveAddNV, true)
    }

    fn read_clock(&mut self, call: Call<'_>) -> Built {
        let op = match *call.arguments {
            [scope] if self.unit.constant_int(scope) == Some(1) => Op::ClockRealtime,
            [scope] if self.unit.constant_int(scope) == Some(3) => Op::Clock,
            _ => return None,
        };
        Some(self.operation(op, &[], Type::scalar(Scalar::Uint64), call.span))
    }
}
