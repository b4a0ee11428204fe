//! One row for each intrinsic function.

use glasswing_base::Span;
use glasswing_tree::{BuiltIn, NodeId, Op, Scalar, Type, Update};

use super::{Built, Call};
use crate::Translator;

/// The component types that a function takes. Others are converted.
#[derive(Clone, Copy)]
pub enum Domain {
    Any,
    Number,
    Integer,
    Float,
    /// Floats of up to 32 bits.
    Single,
    Only(Scalar),
}

#[derive(Clone, Copy)]
pub enum Shapes {
    Any,
    /// Scalars too.
    Vectors,
    Square,
    /// A vector of this size.
    Size(u32),
}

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
    Expanded(fn(&mut Translator<'_>, &[NodeId], Type, Span) -> NodeId),
    /// It checks its arguments itself.
    Custom(fn(&mut Translator<'_>, Call<'_>) -> Built),
}

#[derive(Clone, Copy)]
pub struct Row {
    pub form: Form,
    pub arity: usize,
    pub domain: Domain,
    pub shapes: Shapes,
}

macro_rules! intrinsics {
    ($($name:literal $(($arity:literal, $domain:expr, $shapes:expr))? => $form:expr;)*) => {
        pub fn find(name: &str) -> Option<Row> {
            use Domain::{Float, Integer, Number, Only, Single};
            use Form::*;
            use Shapes::{Any, Size, Square, Vectors};
            let open = |form| Row { form, arity: 0, domain: Domain::Any, shapes: Any };
            Some(match name {
                $($name => Row { $(arity: $arity, domain: $domain, shapes: $shapes,)? ..open($form) },)*
                _ => return None,
            })
        }

        pub fn names() -> Vec<&'static str> {
            vec![$($name),*]
        }
    };
}

/// A row's form that is a method of the translator, with any further arguments.
macro_rules! expanded {
    ($method:ident $(, $extra:expr)*) => { Form::Expanded(|this, arguments, ty, span| this.$method(arguments, ty, span $(, $extra)*)) };
}

macro_rules! custom {
    ($method:ident $(, $extra:expr)*) => { Form::Custom(|this, call| this.$method(call $(, $extra)*)) };
}

// The name; the number, component types and shapes of the arguments; and what a call becomes.
intrinsics! {
    "abs" (1, Number, Any) => expanded!(absolute);
    "acos" (1, Single, Any) => Each(Op::Acos);
    "all" (1, Only(Scalar::Bool), Any) => expanded!(reduce_truth, Op::All);
    "and" (2, Only(Scalar::Bool), Any) => expanded!(logical, Op::LogicalAnd);
    "any" (1, Only(Scalar::Bool), Any) => expanded!(reduce_truth, Op::Any);
    "asdouble" (2, Only(Scalar::Uint), Vectors) => expanded!(join_double);
    "asfloat" => custom!(reinterpret, Scalar::Float);
    "asfloat16" => custom!(reinterpret, Scalar::Float16);
    "asin" (1, Single, Any) => Each(Op::Asin);
    "asint" => custom!(reinterpret, Scalar::Int);
    "asint16" => custom!(reinterpret, Scalar::Int16);
    "asuint" => custom!(reinterpret, Scalar::Uint);
    "asuint16" => custom!(reinterpret, Scalar::Uint16);
    "atan" (1, Single, Any) => Each(Op::Atan);
    "atan2" (2, Single, Any) => Each(Op::Atan);
    "ceil" (1, Float, Any) => Each(Op::Ceil);
    "clamp" (3, Number, Any) => Each(Op::Clamp);
    "clip" (1, Number, Any) => expanded!(clip);
    "cos" (1, Single, Any) => Each(Op::Cos);
    "cosh" (1, Single, Any) => Each(Op::Cosh);
    "countbits" (1, Integer, Vectors) => Each(Op::BitCount);
    "cross" (2, Float, Size(3)) => Each(Op::Cross);
    "D3DCOLORtoUBYTE4" (1, Single, Size(4)) => expanded!(color_to_bytes);
    "ddx" (1, Only(Scalar::Float), Any) => Each(Op::DPdx);
    "ddx_coarse" (1, Only(Scalar::Float), Any) => Each(Op::DPdxCoarse);
    "ddx_fine" (1, Only(Scalar::Float), Any) => Each(Op::DPdxFine);
    "ddy" (1, Only(Scalar::Float), Any) => Each(Op::DPdy);
    "ddy_coarse" (1, Only(Scalar::Float), Any) => Each(Op::DPdyCoarse);
    "ddy_fine" (1, Only(Scalar::Float), Any) => Each(Op::DPdyFine);
    "degrees" (1, Single, Any) => Each(Op::Degrees);
    "determinant" (1, Float, Square) => Reduce(Op::Determinant);
    "distance" (2, Float, Vectors) => Reduce(Op::Distance);
    "dot" (2, Number, Vectors) => expanded!(dot);
    "dst" (2, Float, Size(4)) => expanded!(distance_vector);
    "exp" (1, Single, Any) => Each(Op::Exp);
    "exp2" (1, Single, Any) => Each(Op::Exp2);
    "f16tof32" (1, Only(Scalar::Uint), Vectors) => expanded!(half_to_float);
    "f32tof16" (1, Only(Scalar::Float), Vectors) => expanded!(float_to_half);
    "faceforward" (3, Float, Vectors) => Each(Op::FaceForward);
    "firstbithigh" (1, Integer, Vectors) => Each(Op::FindMSB);
    "firstbitlow" (1, Integer, Vectors) => Each(Op::FindLSB);
    "floor" (1, Float, Any) => Each(Op::Floor);
    "fma" (3, Float, Any) => Each(Op::Fma);
    "fmod" (2, Float, Any) => expanded!(remainder);
    "frac" (1, Float, Any) => Each(Op::Fract);
    "frexp" => custom!(split_float, Op::Frexp);
    "fwidth" (1, Only(Scalar::Float), Any) => Each(Op::Fwidth);
    "isfinite" (1, Float, Any) => expanded!(is_finite);
    "isinf" (1, Float, Any) => Test(Op::IsInf);
    "isnan" (1, Float, Any) => Test(Op::IsNan);
    "ldexp" (2, Single, Any) => expanded!(scale_by_power);
    "length" (1, Float, Vectors) => Reduce(Op::Length);
    "lerp" => custom!(interpolate);
    "lit" (3, Single, Size(1)) => expanded!(lighting);
    "log" (1, Single, Any) => Each(Op::Log);
    "log10" (1, Single, Any) => expanded!(decimal_logarithm);
    "log2" (1, Single, Any) => Each(Op::Log2);
    "mad" (3, Number, Any) => expanded!(multiply_add);
    "max" (2, Number, Any) => Each(Op::Max);
    "min" (2, Number, Any) => Each(Op::Min);
    "modf" => custom!(split_float, Op::Modf);
    "mul" => custom!(multiply);
    "normalize" (1, Float, Vectors) => Each(Op::Normalize);
    "or" (2, Only(Scalar::Bool), Any) => expanded!(logical, Op::LogicalOr);
    "pow" (2, Single, Any) => Each(Op::Pow);
    "printf" => custom!(print);
    "radians" (1, Single, Any) => Each(Op::Radians);
    "rcp" (1, Float, Any) => expanded!(reciprocal);
    "reflect" (2, Float, Vectors) => Each(Op::Reflect);
    "refract" => custom!(refract);
    "reversebits" (1, Integer, Vectors) => Each(Op::BitfieldReverse);
    "round" (1, Float, Any) => expanded!(round);
    "rsqrt" (1, Float, Any) => Each(Op::InverseSqrt);
    "saturate" (1, Float, Any) => expanded!(saturate);
    "select" => custom!(select_function);
    "sign" (1, Number, Any) => expanded!(sign);
    "sin" (1, Single, Any) => Each(Op::Sin);
    "sincos" => custom!(sine_and_cosine);
    "sinh" (1, Single, Any) => Each(Op::Sinh);
    "smoothstep" (3, Float, Any) => Each(Op::SmoothStep);
    "sqrt" (1, Float, Any) => Each(Op::Sqrt);
    "step" (2, Float, Any) => Each(Op::Step);
    "tan" (1, Single, Any) => Each(Op::Tan);
    "tanh" (1, Single, Any) => Each(Op::Tanh);
    "transpose" => custom!(transpose);
    "trunc" (1, Float, Any) => Each(Op::Trunc);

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

    "QuadReadAcrossDiagonal" (1, Domain::Any, Any) => Each(Op::SubgroupQuadSwapDiagonal);
    "QuadReadAcrossX" (1, Domain::Any, Any) => Each(Op::SubgroupQuadSwapHorizontal);
    "QuadReadAcrossY" (1, Domain::Any, Any) => Each(Op::SubgroupQuadSwapVertical);
    "QuadReadLaneAt" => custom!(read_lane, Op::SubgroupQuadBroadcast);
    "WaveActiveAllEqual" (1, Domain::Any, Vectors) => expanded!(all_equal);
    "WaveActiveAllEqualBool" (1, Only(Scalar::Bool), Size(1)) => Each(Op::SubgroupAllEqual);
    "WaveActiveAllTrue" (1, Only(Scalar::Bool), Size(1)) => Each(Op::SubgroupAll);
    "WaveActiveAnyTrue" (1, Only(Scalar::Bool), Size(1)) => Each(Op::SubgroupAny);
    "WaveActiveBallot" (1, Only(Scalar::Bool), Size(1)) => expanded!(ballot, None);
    "WaveActiveBitAnd" (1, Integer, Any) => Each(Op::SubgroupAnd);
    "WaveActiveBitOr" (1, Integer, Any) => Each(Op::SubgroupOr);
    "WaveActiveBitXor" (1, Integer, Any) => Each(Op::SubgroupXor);
    "WaveActiveCountBits" (1, Only(Scalar::Bool), Size(1)) => expanded!(ballot, Some(Op::SubgroupBallotBitCount));
    "WaveActiveMax" (1, Number, Any) => Each(Op::SubgroupMax);
    "WaveActiveMin" (1, Number, Any) => Each(Op::SubgroupMin);
    "WaveActiveProduct" (1, Number, Any) => Each(Op::SubgroupMul);
    "WaveActiveSum" (1, Number, Any) => Each(Op::SubgroupAdd);
    "WaveGetLaneCount" => custom!(system_value, "@gl_SubgroupSize", BuiltIn::SubgroupSize, Type::UINT);
    "WaveGetLaneIndex" => custom!(system_value, "@gl_SubgroupInvocationID", BuiltIn::SubgroupInvocationId, Type::UINT);
    "WaveIsFirstLane" => Nullary(Op::SubgroupElect, Type::BOOL);
    "WavePrefixCountBits" (1, Only(Scalar::Bool), Size(1)) => expanded!(ballot, Some(Op::SubgroupBallotExclusiveBitCount));
    "WavePrefixProduct" (1, Number, Any) => Each(Op::SubgroupExclusiveMul);
    "WavePrefixSum" (1, Number, Any) => Each(Op::SubgroupExclusiveAdd);
    "WaveReadLaneAt" => custom!(read_lane, Op::SubgroupShuffle);
    "WaveReadLaneFirst" (1, Domain::Any, Any) => Each(Op::SubgroupBroadcastFirst);
}
