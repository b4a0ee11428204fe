// TQualifier and TSampler, as reflection hands them out.

#ifndef GLASSWING_GLSLANG_QUALIFIER_H
#define GLASSWING_GLSLANG_QUALIFIER_H

#include "../Include/BaseTypes.h"
#include "enumerations.h"
#include "extension.h"

namespace glslang {
namespace glasswing {

inline bool hasBit(unsigned flags, unsigned bit) { return (flags >> bit & 1) != 0; }

inline unsigned orElse(int number, unsigned absent) { return number < 0 ? absent : static_cast<unsigned>(number); }

} // namespace glasswing

struct TSampler {
    explicit TSampler(const glasswing_sampler_t &given)
        : type(static_cast<TBasicType>(given.basic_type)), dim(static_cast<TSamplerDim>(given.dim)),
          vectorSize(given.vector_size), arrayed(glasswing::hasBit(given.flags, GLASSWING_ARRAYED)),
          shadow(glasswing::hasBit(given.flags, GLASSWING_SHADOW)),
          ms(glasswing::hasBit(given.flags, GLASSWING_MULTISAMPLED)),
          image(glasswing::hasBit(given.flags, GLASSWING_IMAGE)),
          combined(glasswing::hasBit(given.flags, GLASSWING_COMBINED)),
          sampler(glasswing::hasBit(given.flags, GLASSWING_PURE_SAMPLER)),
          external(glasswing::hasBit(given.flags, GLASSWING_EXTERNAL)),
          yuv(glasswing::hasBit(given.flags, GLASSWING_YUV)) {}

    TBasicType getBasicType() const { return type; }
    unsigned getVectorSize() const { return vectorSize; }
    bool is1D() const { return dim == Esd1D; }
    bool is2D() const { return dim == Esd2D; }
    bool isBuffer() const { return dim == EsdBuffer; }
    bool isRect() const { return dim == EsdRect; }
    bool isSubpass() const { return dim == EsdSubpass; }
    bool isArrayed() const { return arrayed; }
    bool isShadow() const { return shadow; }
    bool isMultiSample() const { return ms; }
    bool isImageClass() const { return image; }
    bool isImage() const { return image && !isSubpass(); }
    bool isCombined() const { return combined; }
    bool isPureSampler() const { return sampler; }
    bool isTexture() const { return !sampler && !image; }
    bool isExternal() const { return external; }
    bool isYuv() const { return yuv; }

    // Of a texel's components.
    TBasicType type;
    TSamplerDim dim;
    unsigned vectorSize;
    bool arrayed, shadow, ms, image, combined, sampler, external, yuv;
};

class TQualifier {
public:
    // What stands for a number that is absent. They are enumerators, as C++11 has no inline variables.
    enum : int { layoutNotSet = -1 };
    enum : unsigned {
        layoutLocationEnd = 0xFFF,
        layoutComponentEnd = 4,
        layoutIndexEnd = 0xFF,
        layoutSetEnd = 0x3F,
        layoutBindingEnd = 0xFFFF,
        layoutAttachmentEnd = 0xFF
    };

    // The semantic is the program's, and lives as long.
    explicit TQualifier(const glasswing_qualifiers_t &given)
        : semanticName(*given.semantic ? given.semantic : nullptr),
          storage(static_cast<TStorageQualifier>(given.storage)), builtIn(glasswing::findBuiltIn(given.built_in)),
          precision(static_cast<TPrecisionQualifier>(given.precision)),
          layoutPacking(static_cast<TLayoutPacking>(given.packing)),
          layoutMatrix(static_cast<TLayoutMatrix>(given.matrix)),
          layoutFormat(static_cast<TLayoutFormat>(given.format)), layoutOffset(given.offset), layoutAlign(given.align),
          layoutLocation(glasswing::orElse(given.location, layoutLocationEnd)),
          layoutComponent(glasswing::orElse(given.component, layoutComponentEnd)),
          layoutIndex(glasswing::orElse(given.index, layoutIndexEnd)),
          layoutSet(glasswing::orElse(given.set, layoutSetEnd)),
          layoutBinding(glasswing::orElse(given.binding, layoutBindingEnd)),
          layoutAttachment(glasswing::orElse(given.attachment, layoutAttachmentEnd)),
          invariant(glasswing::hasBit(given.flags, GLASSWING_INVARIANT)),
          noContraction(glasswing::hasBit(given.flags, GLASSWING_NO_CONTRACTION)),
          centroid(glasswing::hasBit(given.flags, GLASSWING_CENTROID)),
          smooth(glasswing::hasBit(given.flags, GLASSWING_SMOOTH)),
          flat(glasswing::hasBit(given.flags, GLASSWING_FLAT)),
          nopersp(glasswing::hasBit(given.flags, GLASSWING_NO_PERSPECTIVE)),
          patch(glasswing::hasBit(given.flags, GLASSWING_PATCH)),
          sample(glasswing::hasBit(given.flags, GLASSWING_SAMPLE)),
          coherent(glasswing::hasBit(given.flags, GLASSWING_COHERENT)),
          volatil(glasswing::hasBit(given.flags, GLASSWING_VOLATILE)),
          restrict(glasswing::hasBit(given.flags, GLASSWING_RESTRICT)),
          readonly(glasswing::hasBit(given.flags, GLASSWING_READ_ONLY)),
          writeonly(glasswing::hasBit(given.flags, GLASSWING_WRITE_ONLY)),
          layoutPushConstant(glasswing::hasBit(given.flags, GLASSWING_PUSH_CONSTANT)),
          layoutShaderRecord(glasswing::hasBit(given.flags, GLASSWING_SHADER_RECORD)) {}

    bool hasLocation() const { return layoutLocation != layoutLocationEnd; }
    bool hasComponent() const { return layoutComponent != layoutComponentEnd; }
    bool hasIndex() const { return layoutIndex != layoutIndexEnd; }
    bool hasSet() const { return layoutSet != layoutSetEnd; }
    bool hasBinding() const { return layoutBinding != layoutBindingEnd; }
    bool hasAttachment() const { return layoutAttachment != layoutAttachmentEnd; }
    bool hasAnyLocation() const { return hasLocation() || hasComponent() || hasIndex(); }
    bool hasOffset() const { return layoutOffset != layoutNotSet; }
    bool hasAlign() const { return layoutAlign != layoutNotSet; }
    bool hasPacking() const { return layoutPacking != ElpNone; }
    bool hasMatrix() const { return layoutMatrix != ElmNone; }
    bool hasFormat() const { return layoutFormat != ElfNone; }
    bool isUniform() const { return storage == EvqUniform; }
    bool isUniformOrBuffer() const { return storage == EvqUniform || storage == EvqBuffer; }
    bool isPipeInput() const { return storage == EvqVaryingIn; }
    bool isPipeOutput() const { return storage == EvqVaryingOut; }
    bool isIo() const { return isUniformOrBuffer() || isPipeInput() || isPipeOutput(); }
    bool isPushConstant() const { return layoutPushConstant; }
    bool isShaderRecord() const { return layoutShaderRecord; }
    bool isReadOnly() const { return readonly; }
    bool isWriteOnly() const { return writeonly; }
    bool isRestrict() const { return restrict; }
    bool isNoContraction() const { return noContraction; }
    bool isNonPerspective() const { return nopersp; }
    bool isPatch() const { return patch; }
    bool isSample() const { return sample; }
    TLayoutFormat getFormat() const { return layoutFormat; }

    static const char *getLayoutFormatString(TLayoutFormat format) {
        const char *const names[] = {"none",           "rgba32f",     "rgba16f",    "r32f",
                                     "rgba8",          "rgba8_snorm", "rg32f",      "rg16f",
                                     "r11f_g11f_b10f", "r16f",        "rgba16",     "rgb10_a2",
                                     "rg16",           "rg8",         "r16",        "r8",
                                     "rgba16_snorm",   "rg16_snorm",  "rg8_snorm",  "r16_snorm",
                                     "r8_snorm",       "rgba32i",     "rgba16i",    "rgba8i",
                                     "r32i",           "rg32i",       "rg16i",      "rg8i",
                                     "r16i",           "r8i",         "rgba32ui",   "rgba16ui",
                                     "rgba8ui",        "r32ui",       "rgb10_a2ui", "rg32ui",
                                     "rg16ui",         "rg8ui",       "r16ui",      "r8ui",
                                     "r64ui",          "r64i"};
        return format < ElfCount ? names[format] : "none";
    }

    // Of HLSL, or null.
    const char *semanticName;
    TStorageQualifier storage;
    TBuiltInVariable builtIn;
    TPrecisionQualifier precision;
    TLayoutPacking layoutPacking;
    TLayoutMatrix layoutMatrix;
    TLayoutFormat layoutFormat;
    int layoutOffset, layoutAlign;
    unsigned layoutLocation, layoutComponent, layoutIndex, layoutSet, layoutBinding, layoutAttachment;
    bool invariant, noContraction, centroid, smooth, flat, nopersp, patch, sample;
    bool coherent, volatil, restrict, readonly, writeonly;
    bool layoutPushConstant, layoutShaderRecord;
};

} // namespace glslang

#endif
