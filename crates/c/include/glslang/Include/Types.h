// The read-only part of TType, which reflection hands out. A type lives as long as its TProgram.

#ifndef GLASSWING_GLSLANG_INCLUDE_TYPES_H
#define GLASSWING_GLSLANG_INCLUDE_TYPES_H

#include <string>
#include <vector>

#include "../glasswing/qualifier.h"

namespace glslang {

class TType;

using TString = std::string;

struct TTypeLoc {
    const TType *type;
};

using TTypeList = std::vector<TTypeLoc>;

// The sizes of an array of arrays, outermost first. One that is not known is 0.
class TArraySizes {
public:
    TArraySizes(const unsigned *sizes, size_t count) : sizes_(sizes, sizes + count) {}

    int getNumDims() const { return static_cast<int>(sizes_.size()); }
    int getDimSize(int depth) const {
        return depth >= 0 && depth < getNumDims() ? static_cast<int>(sizes_[static_cast<size_t>(depth)]) : 0;
    }
    int getOuterSize() const { return getDimSize(0); }
    bool isSized() const { return getOuterSize() != 0; }

    int getCumulativeSize() const {
        unsigned product = 1;
        for (const unsigned size : sizes_) product *= size;
        return static_cast<int>(product);
    }

private:
    std::vector<unsigned> sizes_;
};

class TType {
public:
    // `table` holds the types that stand before this one.
    TType(const glasswing_type_t &given, const TType *table)
        : basicType_(static_cast<TBasicType>(given.basic_type)), vectorSize_(static_cast<int>(given.vector_size)),
          columns_(static_cast<int>(given.columns)), rows_(static_cast<int>(given.rows)),
          isHidden_(glasswing::hasBit(given.qualifiers.flags, GLASSWING_HIDDEN)), sampler_(given.sampler),
          qualifier_(given.qualifiers), sizes_(given.array_sizes, given.array_depth), typeName_(given.type_name),
          fieldName_(given.field_name), text_(given.text) {
        for (size_t at = 0; at < given.member_count; at++) members_.push_back({table + given.members[at]});
    }

    TBasicType getBasicType() const { return basicType_; }
    const TSampler &getSampler() const { return sampler_; }
    const TQualifier &getQualifier() const { return qualifier_; }
    // 1 for a scalar, and 0 for a matrix.
    int getVectorSize() const { return vectorSize_; }
    int getMatrixCols() const { return columns_; }
    int getMatrixRows() const { return rows_; }

    // Null unless it is an array.
    const TArraySizes *getArraySizes() const { return isArray() ? &sizes_ : nullptr; }
    int getOuterArraySize() const { return sizes_.getOuterSize(); }
    int getCumulativeArraySize() const { return sizes_.getCumulativeSize(); }

    // Null unless it is a structure or a block.
    const TTypeList *getStruct() const { return isStruct() ? &members_ : nullptr; }
    const TString &getTypeName() const { return typeName_; }
    // Only of a type that getStruct() gave.
    const TString &getFieldName() const { return fieldName_; }
    bool hiddenMember() const { return isHidden_; }

    bool isScalar() const { return !isVector() && !isMatrix() && !isStruct() && !isArray(); }
    bool isScalarOrVec1() const { return isScalar(); }
    bool isScalarOrVector() const { return !isMatrix() && !isStruct() && !isArray(); }
    bool isVector() const { return vectorSize_ > 1; }
    bool isMatrix() const { return columns_ > 0; }
    bool isArray() const { return sizes_.getNumDims() > 0; }
    bool isArrayOfArrays() const { return sizes_.getNumDims() > 1; }
    bool isSizedArray() const { return sizes_.isSized(); }
    bool isUnsizedArray() const { return isArray() && !isSizedArray(); }
    bool isStruct() const { return basicType_ == EbtStruct || basicType_ == EbtBlock; }
    bool isFloatingDomain() const {
        return (basicType_ >= EbtFloat && basicType_ <= EbtFloat16) ||
               (basicType_ >= EbtBFloat16 && basicType_ <= EbtFloatE4M3);
    }
    bool isIntegerDomain() const { return (basicType_ >= EbtInt8 && basicType_ <= EbtUint64) || isAtomic(); }
    bool isOpaque() const { return basicType_ == EbtSampler || basicType_ == EbtAccStruct || isAtomic(); }
    bool isAtomic() const { return basicType_ == EbtAtomicUint; }
    bool isReference() const { return basicType_ == EbtReference; }
    bool isImage() const { return basicType_ == EbtSampler && sampler_.isImage(); }
    bool isSubpass() const { return basicType_ == EbtSampler && sampler_.isSubpass(); }
    bool isTexture() const { return basicType_ == EbtSampler && sampler_.isTexture(); }
    bool isBuiltIn() const { return qualifier_.builtIn != EbvNone; }

    // Whether it holds for this type, or for a member at any depth.
    template <class Predicate> bool contains(Predicate holds) const {
        bool found = holds(this);
        for (const TTypeLoc &member : members_) found = found || member.type->contains(holds);
        return found;
    }
    bool containsBasicType(TBasicType wanted) const {
        return contains([wanted](const TType *type) { return type->basicType_ == wanted; });
    }
    bool containsArray() const {
        return contains([](const TType *type) { return type->isArray(); });
    }
    bool containsUnsizedArray() const {
        return contains([](const TType *type) { return type->isUnsizedArray(); });
    }
    bool containsStructure() const {
        return contains([this](const TType *type) { return type != this && type->isStruct(); });
    }
    bool containsOpaque() const {
        return contains([](const TType *type) { return type->isOpaque(); });
    }
    bool containsBuiltIn() const {
        return contains([](const TType *type) { return type->isBuiltIn(); });
    }

    int computeNumComponents() const {
        int count = isMatrix() ? columns_ * rows_ : isStruct() ? 0 : vectorSize_;
        for (const TTypeLoc &member : members_) count += member.type->computeNumComponents();
        return count * getCumulativeArraySize();
    }

    // As the tree dump spells it.
    TString getCompleteString() const { return text_; }

    static const char *getBasicString(TBasicType type) {
        const char *const names[] = {
            "void",      "float",       "double",        "float16_t",  "int8_t",  "uint8_t",
            "int16_t",   "uint16_t",    "int",           "uint",       "int64_t", "uint64_t",
            "bool",      "atomic_uint", "sampler/image", "structure",  "block",   "accelerationStructureNV",
            "reference", "bfloat16_t",  "floate5m2_t",   "floate4m3_t"};
        return type < EbtNumTypes ? names[type] : "unknown type";
    }
    const char *getBasicString() const { return getBasicString(basicType_); }
    // A sampler's name is the last word of its complete string.
    TString getBasicTypeString() const {
        return basicType_ == EbtSampler ? text_.substr(text_.rfind(' ') + 1) : getBasicString();
    }
    const char *getStorageQualifierString() const { return GetStorageQualifierString(qualifier_.storage); }
    const char *getPrecisionQualifierString() const { return GetPrecisionQualifierString(qualifier_.precision); }
    const char *getBuiltInVariableString() const { return GetBuiltInVariableString(qualifier_.builtIn); }

private:
    TBasicType basicType_;
    int vectorSize_, columns_, rows_;
    bool isHidden_;
    TSampler sampler_;
    TQualifier qualifier_;
    TArraySizes sizes_;
    TTypeList members_;
    TString typeName_, fieldName_, text_;
};

} // namespace glslang

#endif
