//! The signatures of GLSL.std.450 and of AMD's sets of extended instructions.

use glasswing_spirv::{AmdBallot, AmdGcn, AmdTrinary, AmdVertexParameter, Glsl};

use super::Want::Of;
use super::pattern::Pattern;
use super::wants::*;
use super::{Signature, Want};
use crate::module::Stages;

const SHORT_FLOATS: Want = Of(Pattern::FLOAT.bits(16 | 32).or_vector());
const F64: Want = Of(Pattern::FLOAT.bits(64));

signatures! {
    fn glsl(Glsl) {
        Round | RoundEven | Trunc | FAbs | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp | FMix
            | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect | NMin | NMax | NClamp: (SAME) -> FLOATS;
        Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Atan2 | Pow
            | Exp | Log | Exp2 | Log2: (SAME) -> SHORT_FLOATS;
        SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb: (LIKE_INTS) -> INTS;
        FindSMsb | FindUMsb: (LIKE_INTS) -> Of(Pattern::INT.bits(32).or_vector());
        Modf | Frexp: (SAME, ANY) -> FLOATS;
        ModfStruct | FrexpStruct: (FLOATS) -> ANY;
        Ldexp: (SAME, COUNTED_INTS) -> FLOATS;
        PackSnorm4x8 | PackUnorm4x8: (VEC4) -> I32;
        PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16: (VEC2) -> I32;
        PackDouble2x32: (IVEC2) -> F64;
        UnpackSnorm4x8 | UnpackUnorm4x8: (I32) -> VEC4;
        UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16: (I32) -> VEC2;
        UnpackDouble2x32: (F64) -> IVEC2;
        Length | Distance: (Of(Pattern::FLOAT.or_vector().as_wide_as(super::WidthOf::Result)), SAME_AS_FIRST) -> FLOAT;
        Cross: (SAME) -> Of(Pattern::FLOAT.vector(3));
        Refract: (SAME, SAME, FLOAT) -> FLOATS;
        InterpolateAtCentroid: (ANY) -> SHORT_FLOATS, in Stages::FRAGMENT;
        InterpolateAtSample: (ANY, I32) -> SHORT_FLOATS, in Stages::FRAGMENT;
        InterpolateAtOffset: (ANY, Of(Pattern::FLOAT.bits(16 | 32).vector(2))) -> SHORT_FLOATS, in Stages::FRAGMENT;
    }
}

signatures! {
    fn amd_trinary(AmdTrinary) {
        FMin3AMD | FMax3AMD | FMid3AMD: (SAME) -> FLOATS;
        UMin3AMD | SMin3AMD | UMax3AMD | SMax3AMD | UMid3AMD | SMid3AMD: (LIKE_INTS) -> INTS;
    }
}

signatures! {
    fn amd_gcn(AmdGcn) {
        CubeFaceIndexAMD: (VEC3) -> F32;
        CubeFaceCoordAMD: (VEC3) -> VEC2;
        TimeAMD: () -> Of(Pattern::INT.bits(64));
    }
}

signatures! {
    fn amd_ballot(AmdBallot) {
        SwizzleInvocationsAMD | SwizzleInvocationsMaskedAMD: (SAME, INTS) -> NUMBERS;
        WriteInvocationAMD: (SAME, SAME, I32) -> NUMBERS;
        MbcntAMD: (INT) -> I32;
    }
}

signatures! {
    fn amd_vertex_parameter(AmdVertexParameter) {
        InterpolateAtVertexAMD: (ANY, I32) -> NUMBERS, in Stages::FRAGMENT;
    }
}
