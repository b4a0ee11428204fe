//! The signatures of arithmetic, logic and the small instructions of each stage.

use glasswing_spirv::Op;

use super::Want::{Object, Of, ResultComponent, VariableIn, VectorOfResult};
use super::pattern::{Pattern, WidthOf};
use super::wants::*;
use super::{Signature, Want};
use crate::module::Stages;

const FLOAT_ARITHMETIC: Want = Of(Pattern::FLOAT.or_vector().or_cooperative());
const INT_ARITHMETIC: Want = Of(Pattern::INT.or_vector().or_cooperative());
const UINT_ARITHMETIC: Want = Of(Pattern::UINT.or_vector().or_cooperative());
const COMPARED_INTS: Want = Of(Pattern::INT.or_vector().counted_as_result().as_wide_as(WidthOf::FirstOperand));
const ANY_VECTOR: Want = Of(Pattern::INT.or(Pattern::ANY_FLOAT).or(Pattern::BOOL).any_vector());
const ANY_SCALAR: Want = Of(Pattern::INT.or(Pattern::ANY_FLOAT).or(Pattern::BOOL));
const SAMPLED: Want = Object(Op::TypeSampledImage);
const HANDLE: Want = Of(Pattern::INT.bits(32 | 64).or_vector());
const TASK_PAYLOAD: Want = VariableIn(&[glasswing_spirv::StorageClass::TaskPayloadWorkgroupEXT]);

signatures! {
    fn of(Op) {
        FAdd | FSub | FMul | FDiv | FNegate: (SAME) -> FLOAT_ARITHMETIC;
        FRem | FMod | FmaKHR: (SAME) -> FLOATS;
        IAdd | ISub | IMul | SDiv | SNegate: (LIKE_INTS) -> INT_ARITHMETIC;
        SRem | SMod: (LIKE_INTS) -> INTS;
        UDiv: (SAME) -> UINT_ARITHMETIC;
        UMod: (SAME) -> Of(Pattern::UINT.or_vector());
        VectorTimesScalar: (SAME, ResultComponent) -> Of(Pattern::FLOAT.any_vector());
        Dot: (VectorOfResult, SAME_AS_FIRST) -> Of(Pattern::ANY_FLOAT);
        QuantizeToF16: (SAME) -> Of(Pattern::FLOAT.bits(32).or_vector());
        FDot2MixAcc32VALVE: (Of(Pattern::ANY_FLOAT.bits(16).vector(2)), SAME_AS_FIRST, SAME) -> F32;
        FDot2MixAcc16VALVE: (Of(Pattern::ANY_FLOAT.bits(16).vector(2)), SAME_AS_FIRST, SAME) -> Of(Pattern::ANY_FLOAT.bits(16));
        FDot4MixAcc32VALVE: (Of(Pattern::ANY_FLOAT.bits(8).vector(4)), Of(Pattern::ANY_FLOAT.bits(8).vector(4)), SAME) -> F32;

        ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical: (LIKE_INTS, COUNTED_INTS) -> INTS;
        BitwiseOr | BitwiseXor | BitwiseAnd | Not: (LIKE_INTS) -> INTS;
        BitFieldInsert: (SAME, SAME, INT) -> INTS;
        BitFieldSExtract | BitFieldUExtract: (SAME, INT) -> INTS;
        BitReverse: (SAME) -> INTS;
        BitCount: (COUNTED_INTS) -> INTS;

        Any | All: (Of(Pattern::BOOL.any_vector())) -> BOOL;
        IsNan | IsInf: (COUNTED_FLOATS) -> BOOLS;
        LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot: (SAME) -> BOOLS;
        IEqual | INotEqual | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual | ULessThan | SLessThan
            | ULessThanEqual | SLessThanEqual: (COMPARED_INTS) -> BOOLS;
        FOrdEqual | FUnordEqual | FOrdNotEqual | FUnordNotEqual | FOrdLessThan | FUnordLessThan | FOrdGreaterThan
            | FUnordGreaterThan | FOrdLessThanEqual | FUnordLessThanEqual | FOrdGreaterThanEqual
            | FUnordGreaterThanEqual: (COUNTED_FLOATS, SAME_AS_FIRST) -> BOOLS;

        VectorExtractDynamic: (VectorOfResult, INT) -> ANY_SCALAR;
        VectorInsertDynamic: (SAME, ResultComponent, INT) -> ANY_VECTOR;
        CopyObject | FreezeKHR | ArithmeticFenceEXT: (SAME) -> ANY;
        AssumeTrueKHR: (BOOL) -> NOTHING;
        ExpectKHR: (SAME) -> Of(Pattern::INT.or(Pattern::BOOL).or_vector());

        DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse | FwidthCoarse:
            (SAME) -> Of(Pattern::FLOAT.bits(16 | 32).or_vector());
        Kill | TerminateInvocation | DemoteToHelperInvocation | BeginInvocationInterlockEXT | EndInvocationInterlockEXT:
            () -> NOTHING, in Stages::FRAGMENT;
        IsHelperInvocationEXT: () -> BOOL, in Stages::FRAGMENT;
        ColorAttachmentReadEXT: (Object(Op::TypeImage), I32) -> NUMBERS, in Stages::FRAGMENT;
        DepthAttachmentReadEXT: (I32) -> F32, in Stages::FRAGMENT;
        StencilAttachmentReadEXT: (I32) -> I32, in Stages::FRAGMENT;
        EmitVertex | EndPrimitive: () -> NOTHING, in Stages::GEOMETRY;
        EmitStreamVertex | EndStreamPrimitive: (Of(Pattern::INT.constant())) -> NOTHING, in Stages::GEOMETRY;
        EmitMeshTasksEXT: (U32, U32, U32, TASK_PAYLOAD) -> NOTHING, in Stages::TASK_EXT;
        SetMeshOutputsEXT: (U32) -> NOTHING, in Stages::MESH_EXT;
        WritePackedPrimitiveIndices4x8NV: (I32) -> NOTHING, in Stages::MESH_NV;

        ConvertUToImageNV: (HANDLE) -> Object(Op::TypeImage);
        ConvertUToSamplerNV: (HANDLE) -> Object(Op::TypeSampler);
        ConvertUToSampledImageNV: (HANDLE) -> Object(Op::TypeSampledImage);
        ConvertImageToUNV: (Object(Op::TypeImage)) -> HANDLE;
        ConvertSamplerToUNV: (Object(Op::TypeSampler)) -> HANDLE;
        ConvertSampledImageToUNV: (Object(Op::TypeSampledImage)) -> HANDLE;
        ImageSampleWeightedQCOM: (SAMPLED, FLOATS, SAMPLED) -> Of(Pattern::NUMBER.vector(4));
        ImageBoxFilterQCOM: (SAMPLED, FLOATS, FLOATS) -> Of(Pattern::NUMBER.vector(4));
        ImageBlockMatchSSDQCOM | ImageBlockMatchSADQCOM | ImageBlockMatchWindowSSDQCOM | ImageBlockMatchWindowSADQCOM
            | ImageBlockMatchGatherSSDQCOM | ImageBlockMatchGatherSADQCOM:
            (SAMPLED, INTS, SAMPLED, INTS) -> Of(Pattern::NUMBER.vector(4));
        ImageSampleFootprintNV: (SAMPLED, FLOATS, I32, BOOL, ANY) -> Object(Op::TypeStruct);
        ImageSparseTexelsResident: (INT) -> BOOL;
        FragmentMaskFetchAMD: (Object(Op::TypeImage), INTS) -> I32;
        FragmentFetchAMD: (Object(Op::TypeImage), INTS, I32) -> Of(Pattern::NUMBER.vector(4));
    }
}
