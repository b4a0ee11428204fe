// TProgram: links shaders, numbers their resources, and reflects them.

#ifndef GLASSWING_GLSLANG_PROGRAM_H
#define GLASSWING_GLSLANG_PROGRAM_H

#include <cstdio>
#include <list>
#include <memory>
#include <string>

#include "../MachineIndependent/iomapper.h"
#include "reflection.h"
#include "shader.h"

namespace glslang {

class TProgram {
public:
    TProgram() : handle_(glslang_program_create(), glslang_program_delete) {}
    TProgram(const TProgram &) = delete;
    TProgram &operator=(const TProgram &) = delete;
    virtual ~TProgram() = default;

    // The shader must live until the link. A null one fails the link.
    void addShader(TShader *shader) { getShaders(shader ? shader->getStage() : EShLangCount).push_back(shader); }
    std::list<TShader *> &getShaders(EShLanguage stage) { return isStage(stage) ? stages[stage] : strays_; }

    // A program is linked once.
    bool link(EShMessages messages) {
        if (linked) return false;
        linked = true;
        if (!strays_.empty()) glslang_program_add_shader(handle_.get(), nullptr);
        for (const std::list<TShader *> &shaders : stages) {
            for (const TShader *shader : shaders)
                glslang_program_add_shader(handle_.get(), shader ? shader->handle() : nullptr);
            if (!shaders.empty() && shaders.front()) addStage(shaders);
        }
        isValid_ = glslang_program_link(handle_.get(), static_cast<int>(messages)) != 0;
        return isValid_;
    }

    // Applies the shaders' shifts and automatic numbers. With GetGlslIoMapper(), all stages are mapped together.
    bool mapIO(TIoMapResolver * = nullptr, TIoMapper *mapper = nullptr) {
        if (!isValid_) return false;
        glslang_mapper_t *together = mapper && mapper->mapsAllStages() ? glslang_glsl_mapper_create() : nullptr;
        const bool passed = glslang_program_map_io_with_resolver_and_mapper(handle_.get(), nullptr, together) != 0;
        glslang_glsl_mapper_delete(together);
        return passed;
    }

    // The caller deletes it.
    TIoMapResolver *getGlslIoResolver(EShLanguage stage) {
        return getIntermediate(stage) ? new TDefaultGlslIoResolver(*getIntermediate(stage)) : nullptr;
    }

    const char *getInfoLog() { return glslang_program_get_info_log(handle_.get()); }
    const char *getInfoDebugLog() { return glslang_program_get_info_debug_log(handle_.get()); }

    // Null before the link, and for a stage that has no shader.
    TIntermediate *getIntermediate(EShLanguage stage) const {
        return isStage(stage) ? intermediates_[stage].get() : nullptr;
    }

    // Once, after the link. Until then, all that follows is empty.
    bool buildReflection(int options = EShReflectionDefault) {
        if (!isValid_ || reflection_ || !glasswing_program_reflect(handle_.get(), options)) return false;
        reflection_.reset(new glasswing::Reflection(handle_.get()));
        for (int index = 0; (options & EShReflectionSeparateBuffers) && index < getNumUniformVariables(); index++) {
            if (getUniform(index).getType()->isAtomic()) reflection_->atomicCounters.add(getUniform(index));
        }
        return true;
    }

    unsigned getLocalSize(int axis) const {
        const TIntermediate *compute = getIntermediate(EShLangCompute);
        return compute ? compute->getLocalSize(axis) : 0;
    }
    unsigned getTileShadingRateQCOM(int axis) const {
        const TIntermediate *compute = getIntermediate(EShLangCompute);
        return compute ? compute->getTileShadingRateQCOM(axis) : 0;
    }

    int getNumUniformVariables() const { return list(GLASSWING_UNIFORMS).count(); }
    const TObjectReflection &getUniform(int index) const { return list(GLASSWING_UNIFORMS).at(index); }
    int getNumUniformBlocks() const { return list(GLASSWING_UNIFORM_BLOCKS).count(); }
    const TObjectReflection &getUniformBlock(int index) const { return list(GLASSWING_UNIFORM_BLOCKS).at(index); }
    int getNumBufferVariables() const { return list(GLASSWING_BUFFER_VARIABLES).count(); }
    const TObjectReflection &getBufferVariable(int index) const { return list(GLASSWING_BUFFER_VARIABLES).at(index); }
    int getNumBufferBlocks() const { return list(GLASSWING_BUFFER_BLOCKS).count(); }
    const TObjectReflection &getBufferBlock(int index) const { return list(GLASSWING_BUFFER_BLOCKS).at(index); }
    int getNumPipeInputs() const { return list(GLASSWING_INPUTS).count(); }
    const TObjectReflection &getPipeInput(int index) const { return list(GLASSWING_INPUTS).at(index); }
    int getNumPipeOutputs() const { return list(GLASSWING_OUTPUTS).count(); }
    const TObjectReflection &getPipeOutput(int index) const { return list(GLASSWING_OUTPUTS).at(index); }
    // Only with EShReflectionSeparateBuffers.
    int getNumAtomicCounters() const { return reflection().atomicCounters.count(); }
    const TObjectReflection &getAtomicCounter(int index) const { return reflection().atomicCounters.at(index); }

    // The index of a variable or a block in its own list, or -1.
    int getReflectionIndex(const char *name) const {
        int index = -1;
        for (unsigned kind = 0; index < 0 && kind < GLASSWING_INPUTS; kind++) index = list(kind).find(name);
        return index;
    }
    int getReflectionPipeIOIndex(const char *name, bool isInput) const {
        return list(isInput ? GLASSWING_INPUTS : GLASSWING_OUTPUTS).find(name);
    }

    // Older names for the same.
    int getNumLiveUniformVariables() const { return getNumUniformVariables(); }
    int getNumLiveUniformBlocks() const { return getNumUniformBlocks(); }
    int getNumLiveAttributes() const { return getNumPipeInputs(); }
    int getUniformIndex(const char *name) const { return getReflectionIndex(name); }
    int getPipeIOIndex(const char *name, bool isInput) const { return getReflectionPipeIOIndex(name, isInput); }
    const char *getUniformName(int index) const { return getUniform(index).name.c_str(); }
    int getUniformBinding(int index) const { return getUniform(index).getBinding(); }
    EShLanguageMask getUniformStages(int index) const { return getUniform(index).stages; }
    int getUniformBlockIndex(int index) const { return getUniform(index).index; }
    int getUniformType(int index) const { return getUniform(index).glDefineType; }
    int getUniformBufferOffset(int index) const { return getUniform(index).offset; }
    int getUniformArraySize(int index) const { return getUniform(index).size; }
    const TType *getUniformTType(int index) const { return getUniform(index).getType(); }
    const char *getUniformBlockName(int index) const { return getUniformBlock(index).name.c_str(); }
    int getUniformBlockSize(int index) const { return getUniformBlock(index).size; }
    int getUniformBlockBinding(int index) const { return getUniformBlock(index).getBinding(); }
    int getUniformBlockCounterIndex(int index) const { return getUniformBlock(index).counterIndex; }
    const TType *getUniformBlockTType(int index) const { return getUniformBlock(index).getType(); }
    const char *getAttributeName(int index) const { return getPipeInput(index).name.c_str(); }
    int getAttributeType(int index) const { return getPipeInput(index).glDefineType; }
    const TType *getAttributeTType(int index) const { return getPipeInput(index).getType(); }

    // What `glslang -q` prints, on standard output.
    void dumpReflection() {
        if (!reflection_) return;
        const char *const titles[] = {"Uniform",      "Uniform block",  "Buffer variable",
                                      "Buffer block", "Pipeline input", "Pipeline output"};
        for (unsigned kind = 0; kind < GLASSWING_LIST_COUNT; kind++) {
            std::printf("%s reflection:\n", titles[kind]);
            for (int index = 0; index < list(kind).count(); index++) list(kind).at(index).dump();
            std::printf("\n");
        }
        for (int axis = 0; axis < 3 && getLocalSize(0) > 1; axis++) {
            if (getLocalSize(axis) > 1) std::printf("Local size %c: %u\n", 'X' + axis, getLocalSize(axis));
        }
        if (getLocalSize(0) > 1) std::printf("\n");
    }

protected:
    std::list<TShader *> stages[EShLangCount];
    bool linked = false;

private:
    static bool isStage(EShLanguage stage) { return static_cast<unsigned>(stage) < EShLangCount; }

    void addStage(const std::list<TShader *> &shaders) {
        const std::shared_ptr<TIntermediate> &first = shaders.front()->intermediate_;
        std::unique_ptr<TIntermediate> &stage = intermediates_[first->getStage()];
        stage.reset(new TIntermediate(first->getStage()));
        stage->program_ = handle_;
        stage->origin_ = first;
        // As in glslang, a shader that is a whole stage shows what linking and mapping did to it.
        if (shaders.size() == 1) first->program_ = handle_;
    }

    const glasswing::Reflection &reflection() const {
        static const glasswing::Reflection empty;
        return reflection_ ? *reflection_ : empty;
    }

    const glasswing::ReflectionList &list(unsigned kind) const { return reflection().lists[kind]; }

    std::shared_ptr<glslang_program_t> handle_;
    std::list<TShader *> strays_;
    std::unique_ptr<TIntermediate> intermediates_[EShLangCount];
    std::unique_ptr<glasswing::Reflection> reflection_;
    bool isValid_ = false;
};

} // namespace glslang

#endif
