//! Built-in functions that compute a value from their arguments alone.

macro_rules! arithmetic { ($($before:tt)*) => { memory! {
    $($before)*
    // Built-in functions: arithmetic.
    [] {
        Radians "radians" => Standard(Glsl::Radians), Real(f64::to_radians);
        Degrees "degrees" => Standard(Glsl::Degrees), Real(f64::to_degrees);
        Sin "sine" => Standard(Glsl::Sin), Real(libm::sin);
        Cos "cosine" => Standard(Glsl::Cos), Real(libm::cos);
        Tan "tangent" => Standard(Glsl::Tan), Real(libm::tan);
        Asin "arc sine" => Standard(Glsl::Asin), Real(libm::asin);
        Acos "arc cosine" => Standard(Glsl::Acos), Real(libm::acos);
        Sinh "hyp. sine" => Standard(Glsl::Sinh), Real(libm::sinh);
        Cosh "hyp. cosine" => Standard(Glsl::Cosh), Real(libm::cosh);
        Tanh "hyp. tangent" => Standard(Glsl::Tanh), Real(libm::tanh);
        Asinh "arc hyp. sine" => Standard(Glsl::Asinh), Real(libm::asinh);
        Acosh "arc hyp. cosine" => Standard(Glsl::Acosh), Real(libm::acosh);
        Atanh "arc hyp. tangent" => Standard(Glsl::Atanh), Real(libm::atanh);
        Exp "exp" => Standard(Glsl::Exp), Real(libm::exp);
        Log "log" => Standard(Glsl::Log), Real(libm::log);
        Exp2 "exp2" => Standard(Glsl::Exp2), Real(libm::exp2);
        Log2 "log2" => Standard(Glsl::Log2), Real(libm::log2);
        Sqrt "sqrt" => Standard(Glsl::Sqrt), Real(libm::sqrt);
        Floor "Floor" => Standard(Glsl::Floor), Real(libm::floor);
        Ceil "Ceiling" => Standard(Glsl::Ceil), Real(libm::ceil);
        Trunc "trunc" => Standard(Glsl::Trunc), Real(libm::trunc);
        InverseSqrt "inverse sqrt" => Standard(Glsl::InverseSqrt), Real(|x| 1.0 / libm::sqrt(x));
        Round "round" => Standard(Glsl::Round), Real(|x| libm::floor(x + 0.5));
        RoundEven "roundEven" => Standard(Glsl::RoundEven), Real(f64::round_ties_even);
        Fract "Fraction" => Standard(Glsl::Fract), Real(|x| x - libm::floor(x));
        Atan "arc tangent" => Special, Each(fold::atan);
        Pow "pow" => Standard(Glsl::Pow), Each(fold::pow);
        Abs "Absolute value" => Typed([Glsl::FAbs, Glsl::SAbs, Glsl::SAbs]), Each(fold::abs);
        Sign "Sign" => Typed([Glsl::FSign, Glsl::SSign, Glsl::SSign]), Each(fold::sign);
        Min "min" => Typed([Glsl::FMin, Glsl::SMin, Glsl::UMin]), Each(fold::min);
        Max "max" => Typed([Glsl::FMax, Glsl::SMax, Glsl::UMax]), Each(fold::max);
        Clamp "clamp" => Typed([Glsl::FClamp, Glsl::SClamp, Glsl::UClamp]), Each(fold::clamp);
        Mod "mod" => Operator(Op::Modulo), Each(fold::modulo);
        Mix "mix" => Special, Each(fold::mix);
        Step "step" => Typed([Glsl::Step; 3]), Each(fold::step);
        SmoothStep "smoothstep" => Typed([Glsl::SmoothStep; 3]), Each(fold::smooth_step);
        IsNan "isnan" => Core(Spv::IsNan), Each(fold::is_nan);
        IsInf "isinf" => Core(Spv::IsInf), Each(fold::is_infinite);
        Modf "modf" => Special;
        Frexp "frexp" => Special;
        Ldexp "ldexp" => Standard(Glsl::Ldexp);
        Fma "fma" => Standard(Glsl::Fma);
        Length "length" => Standard(Glsl::Length), Whole(fold::length);
        Distance "distance" => Standard(Glsl::Distance), Whole(fold::distance);
        Cross "cross-product" => Standard(Glsl::Cross), Whole(fold::cross);
        Normalize "normalize" => Standard(Glsl::Normalize), Whole(fold::normalize);
        Reflect "reflect" => Standard(Glsl::Reflect), Whole(fold::reflect);
        Refract "refract" => Standard(Glsl::Refract), Whole(fold::refract);
        FaceForward "face-forward" => Standard(Glsl::FaceForward), Whole(fold::face_forward);
        Dot "dot-product" => Special, Whole(fold::dot);
        MatrixCompMult "component-wise multiply" => Operator(Op::Multiply), Each(fold::product);
        OuterProduct "outer product" => Core(Spv::OuterProduct), Whole(fold::outer_product);
        Transpose "transpose" => Core(Spv::Transpose);
        Determinant "determinant" => Standard(Glsl::Determinant);
        Inverse "inverse" => Standard(Glsl::MatrixInverse);
        LessThan "Compare Less Than" => Operator(Op::Less), Test(|a, b| a < b);
        LessThanEqual "Compare Less Than or Equal" => Operator(Op::LessEqual), Test(|a, b| a <= b);
        GreaterThan "Compare Greater Than" => Operator(Op::Greater), Test(|a, b| a > b);
        GreaterThanEqual "Compare Greater Than or Equal" => Operator(Op::GreaterEqual), Test(|a, b| a >= b);
        ComponentsEqual "Equal" => Operator(Op::Equal), Test(|a, b| a == b);
        ComponentsNotEqual "NotEqual" => Operator(Op::NotEqual), Test(|a, b| a != b);
        Any "any" => Core(Spv::Any), Any;
        All "all" => Core(Spv::All), All;
        Not "Negate conditional" => Core(Spv::LogicalNot), Each(fold::not);
        DPdx "dPdx" => Derivative(Spv::DPdx), Real(|_| 0.0);
        DPdy "dPdy" => Derivative(Spv::DPdy), Real(|_| 0.0);
        Fwidth "fwidth" => Derivative(Spv::Fwidth), Real(|_| 0.0);
        Noise "noise" => Missing;
        Ftransform "ftransform" => Missing;
        Min3 "min3" => Trinary(AmdTrinary::FMin3AMD);
        Max3 "max3" => Trinary(AmdTrinary::FMax3AMD);
        Mid3 "mid3" => Trinary(AmdTrinary::FMid3AMD);
        CubeFaceIndexAMD "cubeFaceIndex" => Gcn(AmdGcn::CubeFaceIndexAMD);
        CubeFaceCoordAMD "cubeFaceCoord" => Gcn(AmdGcn::CubeFaceCoordAMD);
        TimeAMD "time" => Gcn(AmdGcn::TimeAMD);
        DotEXT "dot-product" => Special;
        DotAccSatEXT "dot-product-accumulate-saturate" => Special;
        DotPacked4x8EXT "dot-product-packed" => Special;
        DotPacked4x8AccSatEXT "dot-product-packed-accumulate-saturate" => Special;
    }
    [DerivativeControl] {
        DPdxFine "dPdxFine" => Derivative(Spv::DPdxFine), Real(|_| 0.0);
        DPdxCoarse "dPdxCoarse" => Derivative(Spv::DPdxCoarse), Real(|_| 0.0);
        DPdyFine "dPdyFine" => Derivative(Spv::DPdyFine), Real(|_| 0.0);
        DPdyCoarse "dPdyCoarse" => Derivative(Spv::DPdyCoarse), Real(|_| 0.0);
        FwidthFine "fwidthFine" => Derivative(Spv::FwidthFine), Real(|_| 0.0);
        FwidthCoarse "fwidthCoarse" => Derivative(Spv::FwidthCoarse), Real(|_| 0.0);
    }
    [InterpolationFunction] {
        InterpolateAtCentroid "interpolateAtCentroid" => Interpolate(Glsl::InterpolateAtCentroid);
        InterpolateAtSample "interpolateAtSample" => Interpolate(Glsl::InterpolateAtSample);
        InterpolateAtOffset "interpolateAtOffset" => Interpolate(Glsl::InterpolateAtOffset);
    }
    [IntegerFunctions2INTEL] {
        AbsoluteDifference "" => Integer(Spv::AbsISubINTEL, Spv::AbsUSubINTEL);
        AddSaturate "" => Integer(Spv::IAddSatINTEL, Spv::UAddSatINTEL);
        SubtractSaturate "" => Integer(Spv::ISubSatINTEL, Spv::USubSatINTEL);
        Average "" => Integer(Spv::IAverageINTEL, Spv::UAverageINTEL);
        AverageRounded "" => Integer(Spv::IAverageRoundedINTEL, Spv::UAverageRoundedINTEL);
        Multiply32x16 "" => Integer(Spv::IMul32x16INTEL, Spv::UMul32x16INTEL);
        CountLeadingZeros "countLeadingZeros" => Core(Spv::UCountLeadingZerosINTEL);
        CountTrailingZeros "countTrailingZeros" => Core(Spv::UCountTrailingZerosINTEL);
    }
    [ExpectAssumeKHR] {
        AssumeEXT "" => Core(Spv::AssumeTrueKHR);
        ExpectEXT "" => Core(Spv::ExpectKHR);
    }

    // Bits.
    [] {
        BitfieldExtract "bitfieldExtract" => Integer(Spv::BitFieldSExtract, Spv::BitFieldUExtract);
        BitfieldInsert "bitfieldInsert" => Core(Spv::BitFieldInsert);
        BitfieldReverse "bitFieldReverse" => Core(Spv::BitReverse);
        BitCount "bitCount" => Core(Spv::BitCount);
        FindLSB "findLSB" => Standard(Glsl::FindILsb);
        FindMSB "findMSB" => Typed([Glsl::FindSMsb, Glsl::FindSMsb, Glsl::FindUMsb]);
        AddCarry "addCarry" => Pair(Spv::IAddCarry);
        SubBorrow "subBorrow" => Pair(Spv::ISubBorrow);
        UMulExtended "uMulExtended" => Pair(Spv::UMulExtended);
        IMulExtended "iMulExtended" => Pair(Spv::SMulExtended);
        FloatBitsToInt "floatBitsToInt" => Core(Spv::Bitcast), Bits;
        FloatBitsToUint "floatBitsToUint" => Core(Spv::Bitcast), Bits;
        IntBitsToFloat "intBitsToFloat" => Core(Spv::Bitcast), Bits;
        UintBitsToFloat "uintBitsToFloat" => Core(Spv::Bitcast), Bits;
        DoubleBitsToInt64 "doubleBitsToInt64" => Core(Spv::Bitcast), Bits;
        DoubleBitsToUint64 "doubleBitsToUint64" => Core(Spv::Bitcast), Bits;
        Int64BitsToDouble "int64BitsToDouble" => Core(Spv::Bitcast), Bits;
        Uint64BitsToDouble "uint64BitsToDouble" => Core(Spv::Bitcast), Bits;
        Float16BitsToInt16 "float16BitsToInt16" => Core(Spv::Bitcast);
        Float16BitsToUint16 "float16BitsToUint16" => Core(Spv::Bitcast);
        Int16BitsToFloat16 "int16BitsToFloat16" => Core(Spv::Bitcast);
        Uint16BitsToFloat16 "uint16BitsToFloat16" => Core(Spv::Bitcast);
        PackInt2x32 "packInt2x32" => Core(Spv::Bitcast);
        PackInt2x16 "packInt2x16" => Core(Spv::Bitcast);
        PackInt4x16 "packInt4x16" => Core(Spv::Bitcast);
        PackUint2x32 "packUint2x32" => Core(Spv::Bitcast);
        PackUint2x16 "packUint2x16" => Core(Spv::Bitcast);
        PackUint4x16 "packUint4x16" => Core(Spv::Bitcast);
        UnpackInt2x32 "unpackInt2x32" => Core(Spv::Bitcast);
        UnpackInt2x16 "unpackInt2x16" => Core(Spv::Bitcast);
        UnpackInt4x16 "unpackInt4x16" => Core(Spv::Bitcast);
        UnpackUint2x32 "unpackUint2x32" => Core(Spv::Bitcast);
        UnpackUint2x16 "unpackUint2x16" => Core(Spv::Bitcast);
        UnpackUint4x16 "unpackUint4x16" => Core(Spv::Bitcast);
        PackFloat2x16 "packFloat2x16" => Core(Spv::Bitcast);
        UnpackFloat2x16 "unpackFloat2x16" => Core(Spv::Bitcast);
        Pack16 "pack16" => Core(Spv::Bitcast);
        Pack32 "pack32" => Core(Spv::Bitcast);
        Pack64 "pack64" => Core(Spv::Bitcast);
        Unpack8 "unpack8" => Core(Spv::Bitcast);
        Unpack16 "unpack16" => Core(Spv::Bitcast);
        Unpack32 "unpack32" => Core(Spv::Bitcast);
        PackFloat2xfe2m1EXT "packFloat2xfe2m1EXT" => Core(Spv::Bitcast);
        PackFloat4xfe2m1EXT "packFloat4xfe2m1EXT" => Core(Spv::Bitcast);
        PackFloat8xfe2m1EXT "packFloat8xfe2m1EXT" => Core(Spv::Bitcast);
        PackFloat16xfe2m1EXT "packFloat16xfe2m1EXT" => Core(Spv::Bitcast);
        UnpackFloat2xfe2m1EXT "unpackFloat2xfe2m1EXT" => Core(Spv::Bitcast);
        UnpackFloat4xfe2m1EXT "unpackFloat4xfe2m1EXT" => Core(Spv::Bitcast);
        UnpackFloat8xfe2m1EXT "unpackFloat8xfe2m1EXT" => Core(Spv::Bitcast);
        UnpackFloat16xfe2m1EXT "unpackFloat16xfe2m1EXT" => Core(Spv::Bitcast);
        PackFloat4xfe3m2EXT "packFloat4xfe3m2EXT" => Core(Spv::Bitcast);
        PackFloat4xfe2m3EXT "packFloat4xfe2m3EXT" => Core(Spv::Bitcast);
        PackFloat8xfe3m2EXT "packFloat8xfe3m2EXT" => Core(Spv::Bitcast);
        PackFloat8xfe2m3EXT "packFloat8xfe2m3EXT" => Core(Spv::Bitcast);
        PackFloat16xfe3m2EXT "packFloat16xfe3m2EXT" => Core(Spv::Bitcast);
        PackFloat16xfe2m3EXT "packFloat16xfe2m3EXT" => Core(Spv::Bitcast);
        UnpackFloat4xfe3m2EXT "unpackFloat4xfe3m2EXT" => Core(Spv::Bitcast);
        UnpackFloat4xfe2m3EXT "unpackFloat4xfe2m3EXT" => Core(Spv::Bitcast);
        UnpackFloat8xfe3m2EXT "unpackFloat8xfe3m2EXT" => Core(Spv::Bitcast);
        UnpackFloat8xfe2m3EXT "unpackFloat8xfe2m3EXT" => Core(Spv::Bitcast);
        UnpackFloat16xfe3m2EXT "unpackFloat16xfe3m2EXT" => Core(Spv::Bitcast);
        UnpackFloat16xfe2m3EXT "unpackFloat16xfe2m3EXT" => Core(Spv::Bitcast);
        PackHalf2x16 "packHalf2x16" => Standard(Glsl::PackHalf2x16);
        PackSnorm2x16 "packSnorm2x16" => Standard(Glsl::PackSnorm2x16);
        PackUnorm2x16 "packUnorm2x16" => Standard(Glsl::PackUnorm2x16);
        PackSnorm4x8 "PackSnorm4x8" => Standard(Glsl::PackSnorm4x8);
        PackUnorm4x8 "PackUnorm4x8" => Standard(Glsl::PackUnorm4x8);
        PackDouble2x32 "PackDouble2x32" => Standard(Glsl::PackDouble2x32);
        UnpackHalf2x16 "unpackHalf2x16" => Standard(Glsl::UnpackHalf2x16);
        UnpackSnorm2x16 "unpackSnorm2x16" => Standard(Glsl::UnpackSnorm2x16);
        UnpackUnorm2x16 "unpackUnorm2x16" => Standard(Glsl::UnpackUnorm2x16);
        UnpackSnorm4x8 "UnpackSnorm4x8" => Standard(Glsl::UnpackSnorm4x8);
        UnpackUnorm4x8 "UnpackUnorm4x8" => Standard(Glsl::UnpackUnorm4x8);
        UnpackDouble2x32 "UnpackDouble2x32" => Standard(Glsl::UnpackDouble2x32);
        SaturatedConvertEXT "" => Special;
    }
    [BitcastExtractEXT] {
        BitcastExtract "" => Core(Spv::BitcastExtractEXT);
    }
} } }
