//! Built-in functions on textures, images and memory.

macro_rules! memory { ($($before:tt)*) => { invocations! {
    $($before)*
    // Textures and images.
    [] {
        Texture "texture" => Texture(sampling!());
        TextureOffset "textureOffset" => Texture(sampling!(OFFSET));
        TextureLod "textureLod" => Texture(sampling!(LOD));
        TextureLodOffset "textureLodOffset" => Texture(sampling!(LOD OFFSET));
        TextureGrad "textureGrad" => Texture(sampling!(GRAD));
        TextureGradOffset "textureGradOffset" => Texture(sampling!(GRAD OFFSET));
        TextureProj "textureProj" => Texture(sampling!(PROJECT));
        TextureProjOffset "textureProjOffset" => Texture(sampling!(PROJECT OFFSET));
        TextureProjLod "textureProjLod" => Texture(sampling!(PROJECT LOD));
        TextureProjLodOffset "textureProjLodOffset" => Texture(sampling!(PROJECT LOD OFFSET));
        TextureProjGrad "textureProjGrad" => Texture(sampling!(PROJECT GRAD));
        TextureProjGradOffset "textureProjGradOffset" => Texture(sampling!(PROJECT GRAD OFFSET));
        TexelFetch "textureFetch" => Texture(sampling!(FETCH));
        TexelFetchOffset "textureFetchOffset" => Texture(sampling!(FETCH OFFSET));
        TextureGather "textureGather" => Texture(sampling!(GATHER));
        TextureGatherOffset "textureGatherOffset" => Texture(sampling!(GATHER OFFSET));
        TextureGatherOffsets "textureGatherOffsets" => Texture(sampling!(GATHER OFFSETS));
        TextureClampARB "textureClamp" => Texture(sampling!(CLAMP));
        TextureOffsetClampARB "textureOffsetClamp" => Texture(sampling!(CLAMP OFFSET));
        TextureGradClampARB "textureGradClamp" => Texture(sampling!(GRAD CLAMP));
        TextureGradOffsetClampARB "textureGradOffsetClamp" => Texture(sampling!(GRAD CLAMP OFFSET));
        TextureGatherLodAMD "textureGatherLod" => Texture(sampling!(GATHER LOD));
        TextureGatherLodOffsetAMD "textureGatherLodOffset" => Texture(sampling!(GATHER LOD OFFSET));
        TextureGatherLodOffsetsAMD "textureGatherLodOffsets" => Texture(sampling!(GATHER LOD OFFSETS));
        SparseTextureARB "sparseTexture" => Texture(sampling!(SPARSE));
        SparseTextureOffsetARB "sparseTextureOffset" => Texture(sampling!(SPARSE OFFSET));
        SparseTextureLodARB "sparseTextureLod" => Texture(sampling!(SPARSE LOD));
        SparseTextureLodOffsetARB "sparseTextureLodOffset" => Texture(sampling!(SPARSE LOD OFFSET));
        SparseTextureGradARB "sparseTextureGrad" => Texture(sampling!(SPARSE GRAD));
        SparseTextureGradOffsetARB "sparseTextureGradOffset" => Texture(sampling!(SPARSE GRAD OFFSET));
        SparseTexelFetchARB "sparseTexelFetch" => Texture(sampling!(SPARSE FETCH));
        SparseTexelFetchOffsetARB "sparseTexelFetchOffset" => Texture(sampling!(SPARSE FETCH OFFSET));
        SparseTextureGatherARB "sparseTextureGather" => Texture(sampling!(SPARSE GATHER));
        SparseTextureGatherOffsetARB "sparseTextureGatherOffset" => Texture(sampling!(SPARSE GATHER OFFSET));
        SparseTextureGatherOffsetsARB "sparseTextureGatherOffsets" => Texture(sampling!(SPARSE GATHER OFFSETS));
        SparseTextureClampARB "sparseTextureClamp" => Texture(sampling!(SPARSE CLAMP));
        SparseTextureOffsetClampARB "sparseTextureOffsetClamp" => Texture(sampling!(SPARSE CLAMP OFFSET));
        SparseTextureGradClampARB "sparseTextureGradClamp" => Texture(sampling!(SPARSE GRAD CLAMP));
        SparseTextureGradOffsetClampARB "sparseTextureGradOffsetClam" => Texture(sampling!(SPARSE GRAD CLAMP OFFSET));
        SparseTextureGatherLodAMD "sparseTextureGatherLod" => Texture(sampling!(SPARSE GATHER LOD));
        SparseTextureGatherLodOffsetAMD "sparseTextureGatherLodOffset" => Texture(sampling!(SPARSE GATHER LOD OFFSET));
        SparseTextureGatherLodOffsetsAMD "sparseTextureGatherLodOffsets"
            => Texture(sampling!(SPARSE GATHER LOD OFFSETS));
        SparseTexelsResidentARB "sparseTexelsResident" => Core(Spv::ImageSparseTexelsResident);
        ImageLoad "imageLoad" => Image(sampling!());
        ImageStore "imageStore" => Image(sampling!(STORE));
        SparseImageLoadARB "sparseImageLoad" => Image(sampling!(SPARSE));
        ImageLoadLodAMD "imageLoadLod" => Image(sampling!(LOD));
        ImageStoreLodAMD "imageStoreLod" => Image(sampling!(LOD STORE));
        SparseImageLoadLodAMD "sparseImageLoadLod" => Image(sampling!(SPARSE LOD));
        SubpassLoad "subpassLoad" => Special;
        SubpassLoadMultisampled "subpassLoadMS" => Special;
        InterpolateAtVertexAMD "interpolateAtVertex" => Special;
    }
    [ImageQuery] {
        TextureSize "textureSize" => Query(Spv::ImageQuerySize);
        ImageSize "imageQuerySize" => Query(Spv::ImageQuerySize);
        TextureSamples "textureSamples" => Query(Spv::ImageQuerySamples);
        ImageSamples "imageQuerySamples" => Query(Spv::ImageQuerySamples);
        TextureQueryLevels "textureQueryLevels" => Query(Spv::ImageQueryLevels);
        TextureQueryLod "textureQueryLod" => Query(Spv::ImageQueryLod);
    }
    [ImageGatherLinearQCOM] {
        TextureGather4x1QCOM "textureGather4x1QCOM" => GatherMode(sampling!(GATHER), 0);
        TextureGather4x1OffsetQCOM "textureGather4x1OffsetQCOM" => GatherMode(sampling!(GATHER OFFSET), 0);
    }
    [ImageGatherExtendedModesQCOM] {
        TextureGatherDQCOM "textureGatherDQCOM" => GatherMode(sampling!(GATHER), 1);
        TextureGatherDOffsetQCOM "textureGatherDOffsetQCOM" => GatherMode(sampling!(GATHER OFFSET), 1);
        TextureGatherH2QCOM "textureGatherH2QCOM" => GatherMode(sampling!(GATHER), 2);
        TextureGatherH2OffsetQCOM "textureGatherH2OffsetQCOM" => GatherMode(sampling!(GATHER OFFSET), 2);
        TextureGatherV2QCOM "textureGatherV2QCOM" => GatherMode(sampling!(GATHER), 3);
        TextureGatherV2OffsetQCOM "textureGatherV2OffsetQCOM" => GatherMode(sampling!(GATHER OFFSET), 3);
    }
    [ImageFootprintNV] {
        TextureFootprintNV "imageSampleFootprintNV" => Footprint(sampling!());
        TextureFootprintClampNV "imageSampleFootprintClampNV" => Footprint(sampling!(CLAMP));
        TextureFootprintLodNV "imageSampleFootprintLodNV" => Footprint(sampling!(LOD));
        TextureFootprintGradNV "imageSampleFootprintGradNV" => Footprint(sampling!(GRAD));
        TextureFootprintGradClampNV "mageSampleFootprintGradClampNV" => Footprint(sampling!(GRAD CLAMP));
    }
    [FragmentMaskAMD] {
        FragmentMaskFetchAMD "fragmentMaskFetchAMD" => Special;
        FragmentFetchAMD "" => Special;
    }
    [TextureSampleWeightedQCOM] {
        TextureWeightedQCOM "" => Filter(Spv::ImageSampleWeightedQCOM);
    }
    [TextureBoxFilterQCOM] {
        TextureBoxFilterQCOM "" => Filter(Spv::ImageBoxFilterQCOM);
    }
    [TextureBlockMatchQCOM] {
        TextureBlockMatchSADQCOM "" => Filter(Spv::ImageBlockMatchSADQCOM);
        TextureBlockMatchSSDQCOM "" => Filter(Spv::ImageBlockMatchSSDQCOM);
    }
    [TextureBlockMatchQCOM TextureBlockMatch2QCOM] {
        TextureBlockMatchWindowSADQCOM "" => Filter(Spv::ImageBlockMatchWindowSADQCOM);
        TextureBlockMatchWindowSSDQCOM "" => Filter(Spv::ImageBlockMatchWindowSSDQCOM);
        TextureBlockMatchGatherSADQCOM "" => Filter(Spv::ImageBlockMatchGatherSADQCOM);
        TextureBlockMatchGatherSSDQCOM "" => Filter(Spv::ImageBlockMatchGatherSSDQCOM);
    }
    [TileImageColorReadAccessEXT] {
        ColorAttachmentReadEXT "colorAttachmentReadEXT" => Attachment(Spv::ColorAttachmentReadEXT);
    }
    [TileImageDepthReadAccessEXT] {
        DepthAttachmentReadEXT "depthAttachmentReadEXT" => Attachment(Spv::DepthAttachmentReadEXT);
    }
    [TileImageStencilReadAccessEXT] {
        StencilAttachmentReadEXT "stencilAttachmentReadEXT" => Attachment(Spv::StencilAttachmentReadEXT);
    }

    // Atomic operations and barriers.
    [] {
        AtomicAdd "AtomicAdd" => Atomic(Update::Add);
        AtomicMin "AtomicMin" => Atomic(Update::Min);
        AtomicMax "AtomicMax" => Atomic(Update::Max);
        AtomicAnd "AtomicAnd" => Atomic(Update::And);
        AtomicOr "AtomicOr" => Atomic(Update::Or);
        AtomicXor "AtomicXor" => Atomic(Update::Xor);
        AtomicExchange "AtomicExchange" => Atomic(Update::Exchange);
        AtomicCompSwap "AtomicCompSwap" => Atomic(Update::CompSwap);
        AtomicLoad "AtomicLoad" => Atomic(Update::Load);
        AtomicStore "AtomicStore" => Atomic(Update::Store);
        AtomicSubtract "AtomicSubtract" => Atomic(Update::Subtract);
        ImageAtomicAdd "imageAtomicAdd" => ImageAtomic(Update::Add);
        ImageAtomicMin "imageAtomicMin" => ImageAtomic(Update::Min);
        ImageAtomicMax "imageAtomicMax" => ImageAtomic(Update::Max);
        ImageAtomicAnd "imageAtomicAnd" => ImageAtomic(Update::And);
        ImageAtomicOr "imageAtomicOr" => ImageAtomic(Update::Or);
        ImageAtomicXor "imageAtomicXor" => ImageAtomic(Update::Xor);
        ImageAtomicExchange "imageAtomicExchange" => ImageAtomic(Update::Exchange);
        ImageAtomicCompSwap "imageAtomicCompSwap" => ImageAtomic(Update::CompSwap);
        ImageAtomicLoad "imageAtomicLoad" => ImageAtomic(Update::Load);
        ImageAtomicStore "imageAtomicStore" => ImageAtomic(Update::Store);
        AtomicCounter "AtomicCounter" => Atomic(Update::Load);
        AtomicCounterIncrement "AtomicCounterIncrement" => Atomic(Update::Increment);
        AtomicCounterDecrement "AtomicCounterDecrement" => Atomic(Update::Decrement);
        Barrier "Barrier" => Special;
        MemoryBarrier "MemoryBarrier" => Fence(Scope::Device, Fenced::All);
        MemoryBarrierAtomicCounter "MemoryBarrierAtomicCounter" => Fence(Scope::Device, Fenced::Counters);
        MemoryBarrierBuffer "MemoryBarrierBuffer" => Fence(Scope::Device, Fenced::Buffers);
        MemoryBarrierImage "MemoryBarrierImage" => Fence(Scope::Device, Fenced::Images);
        MemoryBarrierShared "MemoryBarrierShared" => Fence(Scope::Device, Fenced::Shared);
        GroupMemoryBarrier "GroupMemoryBarrier" => Fence(Scope::Workgroup, Fenced::All);
        SubgroupMemoryBarrier "subgroupMemoryBarrier" => Fence(Scope::Subgroup, Fenced::All);
        SubgroupMemoryBarrierBuffer "subgroupMemoryBarrierBuffer" => Fence(Scope::Subgroup, Fenced::Buffers);
        SubgroupMemoryBarrierImage "subgroupMemoryBarrierImage" => Fence(Scope::Subgroup, Fenced::Images);
        SubgroupMemoryBarrierShared "subgroupMemoryBarrierShared" => Fence(Scope::Subgroup, Fenced::Shared);
        SubgroupBarrier "subgroupBarrier" => Sync(Scope::Subgroup, Scope::Subgroup, Fenced::All);
        AllMemoryBarrierWithGroupSync "AllMemoryBarrierWithGroupSync"
            => Sync(Scope::Workgroup, Scope::Device, Fenced::All);
        DeviceMemoryBarrier "DeviceMemoryBarrier" => Fence(Scope::Device, Fenced::Device);
        DeviceMemoryBarrierWithGroupSync "DeviceMemoryBarrierWithGroupSync"
            => Sync(Scope::Workgroup, Scope::Device, Fenced::Device);
        WorkgroupMemoryBarrier "WorkgroupMemoryBarrier" => Fence(Scope::Workgroup, Fenced::Shared);
        WorkgroupMemoryBarrierWithGroupSync "WorkgroupMemoryBarrierWithGroupSync"
            => Sync(Scope::Workgroup, Scope::Workgroup, Fenced::Shared);
        ControlBarrierArrive "" => Special;
        ControlBarrierWait "" => Special;
        BeginInvocationInterlock "" => Core(Spv::BeginInvocationInterlockEXT);
        EndInvocationInterlock "" => Core(Spv::EndInvocationInterlockEXT);
    }
    [AtomicStorageOps] {
        AtomicCounterAdd "AtomicCounterAdd" => Atomic(Update::Add);
        AtomicCounterMin "AtomicCounterMin" => Atomic(Update::Min);
        AtomicCounterMax "AtomicCounterMax" => Atomic(Update::Max);
        AtomicCounterAnd "AtomicCounterAnd" => Atomic(Update::And);
        AtomicCounterOr "AtomicCounterOr" => Atomic(Update::Or);
        AtomicCounterXor "AtomicCounterXor" => Atomic(Update::Xor);
        AtomicCounterExchange "AtomicCounterExchange" => Atomic(Update::Exchange);
        AtomicCounterCompSwap "AtomicCounterCompSwap" => Atomic(Update::CompSwap);
        AtomicCounterSubtract "AtomicCounterSubtract" => Atomic(Update::Subtract);
    }
} } }
