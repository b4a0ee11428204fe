//! Built-in functions that work across invocations, or belong to one stage.

macro_rules! invocations { ($($before:tt)*) => { extended_types! {
    $($before)*
    // Subgroups.
    [GroupNonUniform] {
        SubgroupElect "subgroupElect" => Subgroup(Spv::GroupNonUniformElect);
    }
    [GroupNonUniform GroupNonUniformVote] {
        SubgroupAll "subgroupAll" => Subgroup(Spv::GroupNonUniformAll);
        SubgroupAny "subgroupAny" => Subgroup(Spv::GroupNonUniformAny);
        SubgroupAllEqual "subgroupAllEqual" => Subgroup(Spv::GroupNonUniformAllEqual);
    }
    [GroupNonUniform GroupNonUniformVote QuadControlKHR] {
        SubgroupQuadAll "subgroupQuadAll" => Core(Spv::GroupNonUniformQuadAllKHR);
        SubgroupQuadAny "subgroupQuadAny" => Core(Spv::GroupNonUniformQuadAnyKHR);
    }
    [GroupNonUniform GroupNonUniformBallot] {
        SubgroupBroadcast "subgroupBroadcast" => Subgroup(Spv::GroupNonUniformBroadcast);
        SubgroupBroadcastFirst "subgroupBroadcastFirst" => Subgroup(Spv::GroupNonUniformBroadcastFirst);
        SubgroupBallot "subgroupBallot" => Subgroup(Spv::GroupNonUniformBallot);
        SubgroupInverseBallot "subgroupInverseBallot" => Subgroup(Spv::GroupNonUniformInverseBallot);
        SubgroupBallotBitExtract "subgroupBallotBitExtract" => Subgroup(Spv::GroupNonUniformBallotBitExtract);
        SubgroupBallotFindLSB "subgroupBallotFindLSB" => Subgroup(Spv::GroupNonUniformBallotFindLSB);
        SubgroupBallotFindMSB "subgroupBallotFindMSB" => Subgroup(Spv::GroupNonUniformBallotFindMSB);
        SubgroupBallotBitCount "subgroupBallotBitCount" => Group(Reduction::BitCount, GroupOperation::Reduce);
        SubgroupBallotInclusiveBitCount "subgroupBallotInclusiveBitCount"
            => Group(Reduction::BitCount, GroupOperation::InclusiveScan);
        SubgroupBallotExclusiveBitCount "subgroupBallotExclusiveBitCount"
            => Group(Reduction::BitCount, GroupOperation::ExclusiveScan);
    }
    [GroupNonUniform GroupNonUniformShuffle] {
        SubgroupShuffle "subgroupShuffle" => Subgroup(Spv::GroupNonUniformShuffle);
        SubgroupShuffleXor "subgroupShuffleXor" => Subgroup(Spv::GroupNonUniformShuffleXor);
    }
    [GroupNonUniform GroupNonUniformShuffleRelative] {
        SubgroupShuffleUp "subgroupShuffleUp" => Subgroup(Spv::GroupNonUniformShuffleUp);
        SubgroupShuffleDown "subgroupShuffleDown" => Subgroup(Spv::GroupNonUniformShuffleDown);
    }
    [GroupNonUniformRotateKHR] {
        SubgroupRotate "subgroupRotate" => Subgroup(Spv::GroupNonUniformRotateKHR);
        SubgroupClusteredRotate "subgroupClusteredRotate" => Subgroup(Spv::GroupNonUniformRotateKHR);
    }
    [GroupNonUniform GroupNonUniformQuad] {
        SubgroupQuadBroadcast "subgroupQuadBroadcast" => Subgroup(Spv::GroupNonUniformQuadBroadcast);
        SubgroupQuadSwapHorizontal "subgroupQuadSwapHorizontal" => QuadSwap(0);
        SubgroupQuadSwapVertical "subgroupQuadSwapVertical" => QuadSwap(1);
        SubgroupQuadSwapDiagonal "subgroupQuadSwapDiagonal" => QuadSwap(2);
    }
    [GroupNonUniform GroupNonUniformArithmetic] {
        SubgroupAdd "subgroupAdd" => Group(Reduction::Add, GroupOperation::Reduce);
        SubgroupMul "subgroupMul" => Group(Reduction::Mul, GroupOperation::Reduce);
        SubgroupMin "subgroupMin" => Group(Reduction::Min, GroupOperation::Reduce);
        SubgroupMax "subgroupMax" => Group(Reduction::Max, GroupOperation::Reduce);
        SubgroupAnd "subgroupAnd" => Group(Reduction::And, GroupOperation::Reduce);
        SubgroupOr "subgroupOr" => Group(Reduction::Or, GroupOperation::Reduce);
        SubgroupXor "subgroupXor" => Group(Reduction::Xor, GroupOperation::Reduce);
        SubgroupInclusiveAdd "subgroupInclusiveAdd" => Group(Reduction::Add, GroupOperation::InclusiveScan);
        SubgroupInclusiveMul "subgroupInclusiveMul" => Group(Reduction::Mul, GroupOperation::InclusiveScan);
        SubgroupInclusiveMin "subgroupInclusiveMin" => Group(Reduction::Min, GroupOperation::InclusiveScan);
        SubgroupInclusiveMax "subgroupInclusiveMax" => Group(Reduction::Max, GroupOperation::InclusiveScan);
        SubgroupInclusiveAnd "subgroupInclusiveAnd" => Group(Reduction::And, GroupOperation::InclusiveScan);
        SubgroupInclusiveOr "subgroupInclusiveOr" => Group(Reduction::Or, GroupOperation::InclusiveScan);
        SubgroupInclusiveXor "subgroupInclusiveXor" => Group(Reduction::Xor, GroupOperation::InclusiveScan);
        SubgroupExclusiveAdd "subgroupExclusiveAdd" => Group(Reduction::Add, GroupOperation::ExclusiveScan);
        SubgroupExclusiveMul "subgroupExclusiveMul" => Group(Reduction::Mul, GroupOperation::ExclusiveScan);
        SubgroupExclusiveMin "subgroupExclusiveMin" => Group(Reduction::Min, GroupOperation::ExclusiveScan);
        SubgroupExclusiveMax "subgroupExclusiveMax" => Group(Reduction::Max, GroupOperation::ExclusiveScan);
        SubgroupExclusiveAnd "subgroupExclusiveAnd" => Group(Reduction::And, GroupOperation::ExclusiveScan);
        SubgroupExclusiveOr "subgroupExclusiveOr" => Group(Reduction::Or, GroupOperation::ExclusiveScan);
        SubgroupExclusiveXor "subgroupExclusiveXor" => Group(Reduction::Xor, GroupOperation::ExclusiveScan);
    }
    [GroupNonUniform GroupNonUniformClustered] {
        SubgroupClusteredAdd "subgroupClusteredAdd" => Group(Reduction::Add, GroupOperation::ClusteredReduce);
        SubgroupClusteredMul "subgroupClusteredMul" => Group(Reduction::Mul, GroupOperation::ClusteredReduce);
        SubgroupClusteredMin "subgroupClusteredMin" => Group(Reduction::Min, GroupOperation::ClusteredReduce);
        SubgroupClusteredMax "subgroupClusteredMax" => Group(Reduction::Max, GroupOperation::ClusteredReduce);
        SubgroupClusteredAnd "subgroupClusteredAnd" => Group(Reduction::And, GroupOperation::ClusteredReduce);
        SubgroupClusteredOr "subgroupClusteredOr" => Group(Reduction::Or, GroupOperation::ClusteredReduce);
        SubgroupClusteredXor "subgroupClusteredXor" => Group(Reduction::Xor, GroupOperation::ClusteredReduce);
    }
    [GroupNonUniformPartitionedNV] {
        SubgroupPartitionNV "subgroupPartitionNV" => Core(Spv::GroupNonUniformPartitionNV);
        SubgroupPartitionedAddNV "subgroupPartitionedAddNV"
            => Group(Reduction::Add, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedMulNV "subgroupPartitionedMulNV"
            => Group(Reduction::Mul, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedMinNV "subgroupPartitionedMinNV"
            => Group(Reduction::Min, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedMaxNV "subgroupPartitionedMaxNV"
            => Group(Reduction::Max, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedAndNV "subgroupPartitionedAndNV"
            => Group(Reduction::And, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedOrNV "subgroupPartitionedOrNV" => Group(Reduction::Or, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedXorNV "subgroupPartitionedXorNV"
            => Group(Reduction::Xor, GroupOperation::PartitionedReduceNV);
        SubgroupPartitionedInclusiveAddNV "subgroupPartitionedInclusiveAddNV"
            => Group(Reduction::Add, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedInclusiveMulNV "subgroupPartitionedInclusiveMulNV"
            => Group(Reduction::Mul, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedInclusiveMinNV "subgroupPartitionedInclusiveMinNV"
            => Group(Reduction::Min, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedInclusiveMaxNV "subgroupPartitionedInclusiveMaxNV"
            => Group(Reduction::Max, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedInclusiveAndNV "subgroupPartitionedInclusiveAndNV"
            => Group(Reduction::And, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedInclusiveOrNV "subgroupPartitionedInclusiveOrNV"
            => Group(Reduction::Or, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedInclusiveXorNV "subgroupPartitionedInclusiveXorNV"
            => Group(Reduction::Xor, GroupOperation::PartitionedInclusiveScanNV);
        SubgroupPartitionedExclusiveAddNV "subgroupPartitionedExclusiveAddNV"
            => Group(Reduction::Add, GroupOperation::PartitionedExclusiveScanNV);
        SubgroupPartitionedExclusiveMulNV "subgroupPartitionedExclusiveMulNV"
            => Group(Reduction::Mul, GroupOperation::PartitionedExclusiveScanNV);
        SubgroupPartitionedExclusiveMinNV "subgroupPartitionedExclusiveMinNV"
            => Group(Reduction::Min, GroupOperation::PartitionedExclusiveScanNV);
        SubgroupPartitionedExclusiveMaxNV "subgroupPartitionedExclusiveMaxNV"
            => Group(Reduction::Max, GroupOperation::PartitionedExclusiveScanNV);
        SubgroupPartitionedExclusiveAndNV "subgroupPartitionedExclusiveAndNV"
            => Group(Reduction::And, GroupOperation::PartitionedExclusiveScanNV);
        SubgroupPartitionedExclusiveOrNV "subgroupPartitionedExclusiveOrNV"
            => Group(Reduction::Or, GroupOperation::PartitionedExclusiveScanNV);
        SubgroupPartitionedExclusiveXorNV "subgroupPartitionedExclusiveXorNV"
            => Group(Reduction::Xor, GroupOperation::PartitionedExclusiveScanNV);
    }
    [SubgroupVoteKHR] {
        AnyInvocation "anyInvocation" => Core(Spv::SubgroupAnyKHR);
        AllInvocations "allInvocations" => Core(Spv::SubgroupAllKHR);
        AllInvocationsEqual "allInvocationsEqual" => Core(Spv::SubgroupAllEqualKHR);
    }
    [SubgroupBallotKHR] {
        BallotARB "ballot" => Special;
        ReadInvocationARB "readInvocation" => PerComponent(Spv::SubgroupReadInvocationKHR);
        ReadFirstInvocationARB "readFirstInvocation" => PerComponent(Spv::SubgroupFirstInvocationKHR);
    }
    [] {
        SwizzleInvocationsAMD "swizzleInvocations" => Ballot(AmdBallot::SwizzleInvocationsAMD);
        SwizzleInvocationsMaskedAMD "swizzleInvocationsMasked" => Ballot(AmdBallot::SwizzleInvocationsMaskedAMD);
        WriteInvocationAMD "writeInvocation" => Ballot(AmdBallot::WriteInvocationAMD);
        MbcntAMD "mbcnt" => Ballot(AmdBallot::MbcntAMD);
        AddInvocationsAMD "addInvocations" => Invocations(Reduction::Add, GroupOperation::Reduce);
        MinInvocationsAMD "minInvocations" => Invocations(Reduction::Min, GroupOperation::Reduce);
        MaxInvocationsAMD "maxInvocations" => Invocations(Reduction::Max, GroupOperation::Reduce);
        AddInvocationsInclusiveScanAMD "addInvocationsInclusiveScan"
            => Invocations(Reduction::Add, GroupOperation::InclusiveScan);
        MinInvocationsInclusiveScanAMD "minInvocationsInclusiveScan"
            => Invocations(Reduction::Min, GroupOperation::InclusiveScan);
        MaxInvocationsInclusiveScanAMD "maxInvocationsInclusiveScan"
            => Invocations(Reduction::Max, GroupOperation::InclusiveScan);
        AddInvocationsExclusiveScanAMD "addInvocationsExclusiveScan"
            => Invocations(Reduction::Add, GroupOperation::ExclusiveScan);
        MinInvocationsExclusiveScanAMD "minInvocationsExclusiveScan"
            => Invocations(Reduction::Min, GroupOperation::ExclusiveScan);
        MaxInvocationsExclusiveScanAMD "maxInvocationsExclusiveScan"
            => Invocations(Reduction::Max, GroupOperation::ExclusiveScan);
        AddInvocationsNonUniformAMD "addInvocationsNonUniform" => Active(Reduction::Add, GroupOperation::Reduce);
        MinInvocationsNonUniformAMD "minInvocationsNonUniform" => Active(Reduction::Min, GroupOperation::Reduce);
        MaxInvocationsNonUniformAMD "maxInvocationsNonUniform" => Active(Reduction::Max, GroupOperation::Reduce);
        AddInvocationsInclusiveScanNonUniformAMD "addInvocationsInclusiveScanNonUniform"
            => Active(Reduction::Add, GroupOperation::InclusiveScan);
        MinInvocationsInclusiveScanNonUniformAMD "minInvocationsInclusiveScanNonUniform"
            => Active(Reduction::Min, GroupOperation::InclusiveScan);
        MaxInvocationsInclusiveScanNonUniformAMD "maxInvocationsInclusiveScanNonUniform"
            => Active(Reduction::Max, GroupOperation::InclusiveScan);
        AddInvocationsExclusiveScanNonUniformAMD "addInvocationsExclusiveScanNonUniform"
            => Active(Reduction::Add, GroupOperation::ExclusiveScan);
        MinInvocationsExclusiveScanNonUniformAMD "minInvocationsExclusiveScanNonUniform"
            => Active(Reduction::Min, GroupOperation::ExclusiveScan);
        MaxInvocationsExclusiveScanNonUniformAMD "maxInvocationsExclusiveScanNonUniform"
            => Active(Reduction::Max, GroupOperation::ExclusiveScan);
    }

    // Stages, and tools.
    [] {
        EmitVertex "EmitVertex" => Core(Spv::EmitVertex);
        EndPrimitive "EndPrimitive" => Core(Spv::EndPrimitive);
        SetMeshOutputsEXT "SetMeshOutputsEXT" => Core(Spv::SetMeshOutputsEXT);
        WritePackedPrimitiveIndices4x8NV "writePackedPrimitiveIndices4x8NV"
            => Core(Spv::WritePackedPrimitiveIndices4x8NV);
        EmitMeshTasksEXT "EmitMeshTasksEXT" => Special;
        HelperInvocationEXT "IsHelperInvocation" => Special;
        DebugPrintfEXT "Debug printf" => Special;
        AbortEXT "Abort" => Special;
    }
    [GeometryStreams] {
        EmitStreamVertex "EmitStreamVertex" => Core(Spv::EmitStreamVertex);
        EndStreamPrimitive "EndStreamPrimitive" => Core(Spv::EndStreamPrimitive);
    }
    [ShaderClockKHR] {
        Clock "" => Timer(Scope::Subgroup);
        ClockRealtime "" => Timer(Scope::Device);
    }
} } }
