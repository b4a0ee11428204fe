//! The signatures of operations across a subgroup or a workgroup.

use glasswing_spirv::Op;

use super::Signature;
use super::Want::{ExecutionScope, GroupScope, Of};
use super::pattern::Pattern;
use super::wants::*;
use crate::module::Stages;

signatures! {
    fn of(Op) {
        GroupNonUniformElect: (GroupScope) -> BOOL;
        GroupNonUniformAll | GroupNonUniformAny: (GroupScope, BOOL) -> BOOL;
        GroupNonUniformAllEqual: (GroupScope, PLAIN) -> BOOL;
        GroupNonUniformBroadcastFirst: (GroupScope, SAME) -> PLAIN;
        GroupNonUniformBroadcast | GroupNonUniformShuffle | GroupNonUniformShuffleXor | GroupNonUniformShuffleUp
            | GroupNonUniformShuffleDown | GroupNonUniformQuadBroadcast: (GroupScope, SAME, UINT) -> PLAIN;
        GroupNonUniformQuadSwap: (GroupScope, SAME, Of(Pattern::UINT.constant())) -> PLAIN;
        GroupNonUniformRotateKHR: (GroupScope, SAME, UINT, Of(Pattern::UINT.constant())) -> PLAIN;
        GroupNonUniformBallot: (GroupScope, BOOL) -> UVEC4;
        GroupNonUniformInverseBallot: (GroupScope, UVEC4) -> BOOL;
        GroupNonUniformBallotBitExtract: (GroupScope, UVEC4, UINT) -> BOOL;
        GroupNonUniformBallotBitCount: (GroupScope, ANY, UVEC4) -> UINT;
        GroupNonUniformBallotFindLSB | GroupNonUniformBallotFindMSB: (GroupScope, UVEC4) -> UINT;
        GroupNonUniformIAdd | GroupNonUniformIMul | GroupNonUniformSMin | GroupNonUniformSMax | GroupNonUniformBitwiseAnd
            | GroupNonUniformBitwiseOr | GroupNonUniformBitwiseXor: (GroupScope, ANY, SAME, ANY) -> INTS;
        GroupNonUniformUMin | GroupNonUniformUMax: (GroupScope, ANY, SAME, ANY) -> Of(Pattern::UINT.or_vector());
        GroupNonUniformFAdd | GroupNonUniformFMul | GroupNonUniformFMin | GroupNonUniformFMax:
            (GroupScope, ANY, SAME, ANY) -> FLOATS;
        GroupNonUniformLogicalAnd | GroupNonUniformLogicalOr | GroupNonUniformLogicalXor:
            (GroupScope, ANY, SAME, ANY) -> BOOLS;
        GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR: (BOOL) -> BOOL;
        GroupNonUniformPartitionEXT: (PLAIN) -> UVEC4;

        SubgroupBallotKHR: (BOOL) -> Of(Pattern::INT.bits(32).vector(4));
        SubgroupFirstInvocationKHR: (SAME) -> PLAIN;
        SubgroupReadInvocationKHR: (SAME, INT) -> PLAIN;
        SubgroupAllKHR | SubgroupAnyKHR: (BOOL) -> BOOL;
        SubgroupAllEqualKHR: (PLAIN) -> BOOL;

        GroupAll | GroupAny: (ExecutionScope, BOOL) -> BOOL;
        GroupBroadcast: (ExecutionScope, SAME, INTS) -> PLAIN;
        GroupIAdd | GroupUMin | GroupSMin | GroupUMax | GroupSMax | GroupIMulKHR | GroupBitwiseAndKHR | GroupBitwiseOrKHR
            | GroupBitwiseXorKHR: (ExecutionScope, ANY, SAME) -> INTS;
        GroupFAdd | GroupFMin | GroupFMax | GroupFMulKHR: (ExecutionScope, ANY, SAME) -> FLOATS;
        GroupLogicalAndKHR | GroupLogicalOrKHR | GroupLogicalXorKHR: (ExecutionScope, ANY, SAME) -> BOOLS;
    }
}
