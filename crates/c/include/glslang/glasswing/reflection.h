// TObjectReflection, and the lists of them that a TProgram holds.

#ifndef GLASSWING_GLSLANG_REFLECTION_H
#define GLASSWING_GLSLANG_REFLECTION_H

#include <cstdio>
#include <string>
#include <unordered_map>
#include <vector>

#include "../Include/Types.h"

namespace glslang {

// A variable or a block, as OpenGL's queries would describe it. What does not apply is -1.
class TObjectReflection {
public:
    TObjectReflection(const glasswing_variable_t &variable, const TType &declared)
        : name(variable.name), offset(variable.offset), glDefineType(variable.gl_type), size(variable.size),
          index(variable.index), counterIndex(variable.counter_index), numMembers(variable.members),
          arrayStride(variable.array_stride), topLevelArraySize(variable.top_level_size),
          topLevelArrayStride(variable.top_level_stride), stages(static_cast<EShLanguageMask>(variable.stages)),
          type(&declared) {}

    // What an index out of range gives. Its type is null.
    static TObjectReflection badReflection() { return {}; }

    const TType *getType() const { return type; }
    int getBinding() const {
        return type && type->getQualifier().hasBinding() ? static_cast<int>(type->getQualifier().layoutBinding) : -1;
    }
    unsigned layoutLocation() const {
        return type ? type->getQualifier().layoutLocation : +TQualifier::layoutLocationEnd;
    }

    // One line of `glslang -q`, on standard output.
    void dump() const {
        std::printf("%s: offset %d, type %x, size %d, index %d, binding %d, stages %u", name.c_str(), offset,
                    static_cast<unsigned>(glDefineType), size, index, getBinding(), static_cast<unsigned>(stages));
        if (counterIndex != -1) std::printf(", counter %d", counterIndex);
        if (numMembers != -1) std::printf(", numMembers %d", numMembers);
        if (arrayStride != 0) std::printf(", arrayStride %d", arrayStride);
        if (topLevelArrayStride != 0) std::printf(", topLevelArrayStride %d", topLevelArrayStride);
        std::printf("\n");
    }

    std::string name;
    int offset = -1, glDefineType = -1, size = -1, index = -1, counterIndex = -1, numMembers = -1;
    int arrayStride = 0, topLevelArraySize = -1, topLevelArrayStride = 0;
    EShLanguageMask stages = {};

protected:
    TObjectReflection() = default;

    const TType *type = nullptr;
};

namespace glasswing {

class ReflectionList {
public:
    void add(const TObjectReflection &object) {
        indices_.emplace(object.name, count());
        objects_.push_back(object);
    }

    int count() const { return static_cast<int>(objects_.size()); }

    const TObjectReflection &at(int index) const {
        static const TObjectReflection bad = TObjectReflection::badReflection();
        return index >= 0 && index < count() ? objects_[static_cast<size_t>(index)] : bad;
    }

    int find(const char *name) const {
        const auto found = name && !indices_.empty() ? indices_.find(name) : indices_.end();
        return found == indices_.end() ? -1 : found->second;
    }

private:
    std::vector<TObjectReflection> objects_;
    std::unordered_map<std::string, int> indices_;
};

struct Reflection {
    Reflection() = default;

    explicit Reflection(const glslang_program_t *program) {
        size_t count = 0;
        const glasswing_type_t *descriptions = glasswing_program_types(program, &count);
        // The types point to each other, so they must not move.
        types.reserve(count);
        for (size_t at = 0; at < count; at++) types.emplace_back(descriptions[at], types.data());
        for (unsigned list = 0; list < GLASSWING_LIST_COUNT; list++) {
            const glasswing_variable_t *variables = glasswing_program_variables(program, list, &count);
            for (size_t at = 0; at < count; at++) lists[list].add({variables[at], types[variables[at].type]});
        }
    }

    std::vector<TType> types;
    ReflectionList lists[GLASSWING_LIST_COUNT];
    ReflectionList atomicCounters;
};

} // namespace glasswing
} // namespace glslang

#endif
