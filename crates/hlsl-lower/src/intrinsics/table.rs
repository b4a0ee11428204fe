//! What each intrinsic function becomes. The checker's table has their signatures.

use glasswing_base::Span;
use glasswing_tree::{BuiltIn, NodeId, Op, OperandForm, Scalar, Type, Update};

use super::{Built, Call};
use crate::Lowerer;

#[derive(Clone, Copy)]
pub enum Form {
    /// An operator on each component.
    Each(Op),
    /// The same, with `bool` results.
    Test(Op),
    /// An operator that gives one component.
    Reduce(Op),
    Nullary(Op, Type),
    Atomic(Update),
    /// Several operators, on arguments that have been converted to one type.
    Expanded(fn(&mut Lowerer<'_>, &[NodeId], Type, Span) -> NodeId),
    /// It shapes its arguments itself.
    Custom(fn(&mut Lowerer<'_>, Call<'_>) -> Built),
}

macro_rules! intrinsics {
    ($($name:literal => $form:expr;)*) => {
        pub fn find(name: &str) -> Option<Form> {
            use Form::*;
            Some(match name {
                $($name => $form,)*
                _ => return None,
            })
        }
    };
}

/// A row's form that is a method of the lowerer, with any further arguments.
macro_rules! expanded {
    ($method:ident $(, $extra:expr)*) => { Form::Expanded(|this, arguments, ty, span| this.$method(arguments, ty, span $(, $extra)*)) };
}

macro_rules! custom {
    ($method:ident $(, $extra:expr)*) => { Form::Custom(|this, call| this.$method(call $(, $extra)*)) };
}

intrinsics! {
    "abs" => expanded!(absolute);
    "acos" => Each(Op::Acos);
    "all" => expanded!(reduce_truth, Op::All);
    "and" => expanded!(logical, Op::LogicalAnd);
    "any" => expanded!(reduce_truth, Op::Any);
    "asdouble" => expanded!(join_double);
    "asfloat" => custom!(reinterpret, Scalar::Float);
    "asfloat16" => custom!(reinterpret, Scalar::Float16);
    "asin" => Each(Op::Asin);
    "asint" => custom!(reinterpret, Scalar::Int);
    "asint16" => custom!(reinterpret, Scalar::Int16);
    "asuint" => custom!(reinterpret, Scalar::Uint);
    "asuint16" => custom!(reinterpret, Scalar::Uint16);
    "atan" => Each(Op::Atan);
    "atan2" => Each(Op::Atan);
    "ceil" => Each(Op::Ceil);
    "clamp" => Each(Op::Clamp);
    "clip" => expanded!(clip);
    "cos" => Each(Op::Cos);
    "cosh" => Each(Op::Cosh);
    "countbits" => custom!(on_bits, Op::BitCount);
    "cross" => Each(Op::Cross);
    "D3DCOLORtoUBYTE4" => expanded!(color_to_bytes);
    "ddx" => Each(Op::DPdx);
    "ddx_coarse" => Each(Op::DPdxCoarse);
    "ddx_fine" => Each(Op::DPdxFine);
    "ddy" => Each(Op::DPdy);
    "ddy_coarse" => Each(Op::DPdyCoarse);
    "ddy_fine" => Each(Op::DPdyFine);
    "degrees" => Each(Op::Degrees);
    "determinant" => expanded!(determinant);
    "distance" => Reduce(Op::Distance);
    "dot" => expanded!(dot);
    "dst" => expanded!(distance_vector);
    "exp" => Each(Op::Exp);
    "exp2" => Each(Op::Exp2);
    "f16tof32" => expanded!(half_to_float);
    "f32tof16" => expanded!(float_to_half);
    "faceforward" => Each(Op::FaceForward);
    "firstbithigh" => custom!(on_bits, Op::FindMSB);
    "firstbitlow" => custom!(on_bits, Op::FindLSB);
    "floor" => Each(Op::Floor);
    "fma" => Each(Op::Fma);
    "fmod" => expanded!(remainder);
    "frac" => Each(Op::Fract);
    "frexp" => custom!(split_float, Op::Frexp);
    "fwidth" => Each(Op::Fwidth);
    "isfinite" => expanded!(is_finite);
    "isinf" => Test(Op::IsInf);
    "isnan" => Test(Op::IsNan);
    "ldexp" => expanded!(scale_by_power);
    "length" => Reduce(Op::Length);
    "lerp" => custom!(interpolate);
    "lit" => expanded!(lighting);
    "log" => Each(Op::Log);
    "log10" => expanded!(decimal_logarithm);
    "log2" => Each(Op::Log2);
    "mad" => expanded!(multiply_add);
    "max" => Each(Op::Max);
    "min" => Each(Op::Min);
    "modf" => custom!(split_float, Op::Modf);
    "mul" => custom!(multiply);
    "normalize" => Each(Op::Normalize);
    "or" => expanded!(logical, Op::LogicalOr);
    "pow" => Each(Op::Pow);
    "printf" => custom!(print);
    "radians" => Each(Op::Radians);
    "rcp" => expanded!(reciprocal);
    "reflect" => Each(Op::Reflect);
    "refract" => Each(Op::Refract);
    "reversebits" => custom!(on_bits, Op::BitfieldReverse);
    "round" => expanded!(round);
    "rsqrt" => Each(Op::InverseSqrt);
    "saturate" => expanded!(saturate);
    "select" => custom!(select_function);
    "sign" => expanded!(sign);
    "sin" => Each(Op::Sin);
    "sincos" => custom!(sine_and_cosine);
    "sinh" => Each(Op::Sinh);
    "smoothstep" => Each(Op::SmoothStep);
    "sqrt" => Each(Op::Sqrt);
    "step" => Each(Op::Step);
    "tan" => Each(Op::Tan);
    "tanh" => Each(Op::Tanh);
    "transpose" => custom!(transpose);
    "trunc" => Each(Op::Trunc);

    "CheckAccessFullyMapped" => custom!(is_fully_mapped);
    "EvaluateAttributeAtCentroid" => custom!(evaluate_attribute, Op::InterpolateAtCentroid);
    "EvaluateAttributeCentroid" => custom!(evaluate_attribute, Op::InterpolateAtCentroid);
    "EvaluateAttributeAtSample" => custom!(evaluate_attribute, Op::InterpolateAtSample);
    "EvaluateAttributeSnapped" => custom!(evaluate_attribute, Op::InterpolateAtOffset);
    "NonUniformResourceIndex" => custom!(non_uniform);

    "AllMemoryBarrier" => Nullary(Op::MemoryBarrier, Type::VOID);
    "AllMemoryBarrierWithGroupSync" => Nullary(Op::AllMemoryBarrierWithGroupSync, Type::VOID);
    "DeviceMemoryBarrier" => Nullary(Op::DeviceMemoryBarrier, Type::VOID);
    "DeviceMemoryBarrierWithGroupSync" => Nullary(Op::DeviceMemoryBarrierWithGroupSync, Type::VOID);
    "GroupMemoryBarrier" => Nullary(Op::WorkgroupMemoryBarrier, Type::VOID);
    "GroupMemoryBarrierWithGroupSync" => Nullary(Op::WorkgroupMemoryBarrierWithGroupSync, Type::VOID);
    "InterlockedAdd" => Atomic(Update::Add);
    "InterlockedAnd" => Atomic(Update::And);
    "InterlockedCompareExchange" => Atomic(Update::CompSwap);
    "InterlockedCompareStore" => Atomic(Update::CompSwap);
    "InterlockedExchange" => Atomic(Update::Exchange);
    "InterlockedMax" => Atomic(Update::Max);
    "InterlockedMin" => Atomic(Update::Min);
    "InterlockedOr" => Atomic(Update::Or);
    "InterlockedXor" => Atomic(Update::Xor);

    "QuadReadAcrossDiagonal" => Each(Op::SubgroupQuadSwapDiagonal);
    "QuadReadAcrossX" => Each(Op::SubgroupQuadSwapHorizontal);
    "QuadReadAcrossY" => Each(Op::SubgroupQuadSwapVertical);
    "QuadReadLaneAt" => custom!(read_lane, Op::SubgroupQuadBroadcast);
    "WaveActiveAllEqual" => expanded!(all_equal);
    "WaveActiveAllEqualBool" => Each(Op::SubgroupAllEqual);
    "WaveActiveAllTrue" => Each(Op::SubgroupAll);
    "WaveActiveAnyTrue" => Each(Op::SubgroupAny);
    "WaveActiveBallot" => expanded!(ballot, None);
    "WaveActiveBitAnd" => Each(Op::SubgroupAnd);
    "WaveActiveBitOr" => Each(Op::SubgroupOr);
    "WaveActiveBitXor" => Each(Op::SubgroupXor);
    "WaveActiveCountBits" => expanded!(ballot, Some(Op::SubgroupBallotBitCount));
    "WaveActiveMax" => Each(Op::SubgroupMax);
    "WaveActiveMin" => Each(Op::SubgroupMin);
    "WaveActiveProduct" => Each(Op::SubgroupMul);
    "WaveActiveSum" => Each(Op::SubgroupAdd);
    "WaveGetLaneCount" => custom!(system_value, "@gl_SubgroupSize", BuiltIn::SubgroupSize, Type::UINT);
    "WaveGetLaneIndex" => custom!(system_value, "@gl_SubgroupInvocationID", BuiltIn::SubgroupInvocationId, Type::UINT);
    "WaveIsFirstLane" => Nullary(Op::SubgroupElect, Type::BOOL);
    "WavePrefixCountBits" => expanded!(ballot, Some(Op::SubgroupBallotExclusiveBitCount));
    "WavePrefixProduct" => Each(Op::SubgroupExclusiveMul);
    "WavePrefixSum" => Each(Op::SubgroupExclusiveAdd);
    "WaveReadLaneAt" => custom!(read_lane, Op::SubgroupShuffle);
    "WaveReadLaneFirst" => Each(Op::SubgroupBroadcastFirst);

    "AddUint64" => expanded!(add_pairs);
    "Barrier" => custom!(barrier);
    "InterlockedCompareExchangeFloatBitwise" => Atomic(Update::CompSwap);
    "InterlockedCompareStoreFloatBitwise" => Atomic(Update::CompSwap);
    "IsHelperLane" => custom!(is_helper_lane);
    "QuadAll" => expanded!(quad_vote, Op::LogicalAnd);
    "QuadAny" => expanded!(quad_vote, Op::LogicalOr);
    "WaveMatch" => expanded!(wave_match);
    "WaveMultiPrefixBitAnd" => Each(Op::SubgroupPartitionedExclusiveAndNV);
    "WaveMultiPrefixBitOr" => Each(Op::SubgroupPartitionedExclusiveOrNV);
    "WaveMultiPrefixBitXor" => Each(Op::SubgroupPartitionedExclusiveXorNV);
    "WaveMultiPrefixCountBits" => expanded!(multi_prefix_count);
    "WaveMultiPrefixProduct" => Each(Op::SubgroupPartitionedExclusiveMulNV);
    "WaveMultiPrefixSum" => Each(Op::SubgroupPartitionedExclusiveAddNV);
    "dot2add" => custom!(dot_of_halves);
    "dot4add_i8packed" => custom!(dot_of_bytes, Scalar::Int);
    "dot4add_u8packed" => custom!(dot_of_bytes, Scalar::Uint);
    "isnormal" => expanded!(is_normal);
    "msad4" => expanded!(masked_differences);
    "pack_clamp_s8" => custom!(pack_bytes, Some([-128.0, 127.0]));
    "pack_clamp_u8" => custom!(pack_bytes, Some([0.0, 255.0]));
    "pack_s8" => custom!(pack_bytes, None);
    "pack_u8" => custom!(pack_bytes, None);
    "unpack_s8s16" => custom!(unpack_bytes, Scalar::Int16);
    "unpack_s8s32" => custom!(unpack_bytes, Scalar::Int);
    "unpack_u8u16" => custom!(unpack_bytes, Scalar::Uint16);
    "unpack_u8u32" => custom!(unpack_bytes, Scalar::Uint);

    "vk::RawBufferLoad" => custom!(raw_load);
    "vk::RawBufferStore" => custom!(raw_store);
    "vk::ReadClock" => custom!(read_clock);
    "vk::ext_execution_mode" => custom!(execution_mode, OperandForm::Literal);
    "vk::ext_execution_mode_id" => custom!(execution_mode, OperandForm::Id);
    "vk::reinterpret_pointer_cast" => custom!(cast_pointer);
    "vk::static_pointer_cast" => custom!(cast_pointer);
}
