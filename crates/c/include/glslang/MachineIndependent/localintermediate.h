// TIntermediate: a parsed shader or a linked stage, for GlslangToSpv. Its tree cannot be walked.

#ifndef GLASSWING_GLSLANG_MACHINEINDEPENDENT_LOCALINTERMEDIATE_H
#define GLASSWING_GLSLANG_MACHINEINDEPENDENT_LOCALINTERMEDIATE_H

#include <memory>
#include <string>
#include <utility>

#include "../glasswing/enumerations.h"
#include "../glasswing/extension.h"
#include "Versions.h"

namespace glslang {

class TIntermediate {
public:
    explicit TIntermediate(EShLanguage stage) : stage_(stage) {}

    EShLanguage getStage() const { return stage_; }

    // The name of the shader in debug information.
    void setSourceFile(const char *file) { file_ = file ? file : ""; }
    const std::string &getSourceFile() const { return file_.empty() && origin_ ? origin_->file_ : file_; }

    // Debug information holds the text that was compiled, so there is nothing to add.
    void addSourceText(const char *, size_t) {}
    void addIncludeText(const char *, const char *, size_t) {}

    int getVersion() const { return facts().version; }
    EProfile getProfile() const { return static_cast<EProfile>(facts().profile); }
    unsigned getLocalSize(int axis) const { return axis >= 0 && axis < 3 ? facts().local_size[axis] : 0; }
    unsigned getTileShadingRateQCOM(int axis) const {
        return axis >= 0 && axis < 3 ? facts().tile_shading_rate[axis] : 0;
    }

    // The program of the C interface that has this stage. A shader that nobody has linked is linked alone.
    std::shared_ptr<glslang_program_t> linked() const {
        if (program_) return program_;
        std::shared_ptr<glslang_program_t> alone(glslang_program_create(), glslang_program_delete);
        glslang_program_add_shader(alone.get(), shader_.get());
        glslang_program_link(alone.get(), GLSLANG_MSG_KEEP_UNCALLED_BIT);
        return alone;
    }

private:
    friend class TShader;
    friend class TProgram;

    glasswing_stage_facts_t facts() const {
        glasswing_stage_facts_t found = {};
        glasswing_program_stage_facts(linked().get(), stage_, &found);
        return found;
    }

    EShLanguage stage_;
    std::string file_;
    std::shared_ptr<glslang_shader_t> shader_;
    std::shared_ptr<glslang_program_t> program_;
    // Of a linked stage: its first shader.
    std::shared_ptr<const TIntermediate> origin_;
};

} // namespace glslang

#endif
