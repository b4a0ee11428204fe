// TShader: the text of one shader, and its options.

#ifndef GLASSWING_GLSLANG_SHADER_H
#define GLASSWING_GLSLANG_SHADER_H

#include <memory>
#include <string>
#include <vector>

#include "../Include/ResourceLimits.h"
#include "../MachineIndependent/localintermediate.h"
#include "includer.h"

namespace glslang {

static_assert(sizeof(TBuiltInResource) == sizeof(glslang_resource_t), "both interfaces lay the limits out alike");

struct TInputLanguage {
    EShSource languageFamily;
    EShLanguage stage;
    EShClient dialect;
    int dialectVersion;
    bool vulkanRulesRelaxed;
};

struct TClient {
    EShClient client;
    EShTargetClientVersion version;
};

struct TTarget {
    EShTargetLanguage language;
    EShTargetLanguageVersion version;
    bool hlslFunctionality1;
};

struct TEnvironment {
    TInputLanguage input;
    TClient client;
    TTarget target;
};

// A copy stands for the same shader.
class TShader {
public:
    using Includer = glasswing::Includer;

    class ForbidIncluder : public Includer {
    public:
        void releaseInclude(IncludeResult *) override {}
    };

    explicit TShader(EShLanguage language) : stage(language), intermediate_(std::make_shared<TIntermediate>(language)) {
        glslang_input_t input = {};
        input.stage = static_cast<glslang_stage_t>(language);
        input.code = "";
        intermediate_->shader_.reset(glslang_shader_create(&input), glslang_shader_delete);
    }
    TShader(const TShader &) = default;
    TShader &operator=(const TShader &) = delete;
    virtual ~TShader() = default;

    // The strings and the preamble are not copied: they must live until the shader is parsed.
    void setStrings(const char *const *texts, int count) { setStringsWithLengths(texts, nullptr, count); }
    void setStringsWithLengths(const char *const *texts, const int *textLengths, int count) {
        strings = texts;
        lengths = textLengths;
        numStrings = count;
    }
    void setStringsWithLengthsAndNames(const char *const *texts, const int *textLengths, const char *const *names,
                                       int count) {
        setStringsWithLengths(texts, textLengths, count);
        stringNames = names;
    }
    void getStrings(const char *const *&texts, int &count) {
        texts = strings;
        count = numStrings;
    }
    void setPreamble(const char *text) { preamble = text; }

    // The dialect of the text, with the value of its macro, VULKAN or GL_SPIRV.
    void setEnvInput(EShSource language, EShLanguage inputStage, EShClient dialect, int version) {
        environment.input = {language, inputStage, dialect, version, environment.input.vulkanRulesRelaxed};
    }
    void setEnvClient(EShClient client, EShTargetClientVersion version) { environment.client = {client, version}; }
    void setEnvTarget(EShTargetLanguage language, EShTargetLanguageVersion version) {
        environment.target = {language, version, environment.target.hlslFunctionality1};
    }
    void setEnvInputVulkanRulesRelaxed() { environment.input.vulkanRulesRelaxed = true; }
    bool getEnvInputVulkanRulesRelaxed() const { return environment.input.vulkanRulesRelaxed; }
    void setOverrideVersion(int version) { glslang_shader_set_glsl_version(handle(), version); }

    // In GLSL, the entry point is renamed only if its name in the source is given too.
    void setEntryPoint(const char *name) { glslang_shader_set_entry_point(handle(), name); }
    void setSourceEntryPoint(const char *name) { glslang_shader_set_source_entry_point(handle(), name); }

    void setInvertY(bool on) { glslang_shader_set_invert_y(handle(), on); }
    void setNanMinMaxClamp(bool on) { set("nan-clamp", on); }
    void setDiscardIsTerminate(bool on) { set("discard-is-terminate", on); }
    void setTextureSamplerTransformMode(EShTextureSamplerTransformMode mode) {
        set("combine-textures", mode == EShTexSampTransUpgradeTextureRemoveSampler);
    }
    void setCompileOnly() { set("compile-only", compileOnly = true); }
    bool getCompileOnly() const { return compileOnly; }

    // Bindings and locations, for TProgram::mapIO.
    void setAutoMapBindings(bool on) { set("auto-bindings", on); }
    void setAutoMapLocations(bool on) { set("auto-locations", on); }
    void setBindingsPerResourceType() {
        glslang_shader_set_options(handle(), GLSLANG_SHADER_BINDINGS_PER_RESOURCE_TYPE);
    }
    void setShiftBinding(TResourceType kind, unsigned base) {
        glslang_shader_shift_binding(handle(), static_cast<glslang_resource_type_t>(kind), base);
    }
    void setShiftBindingForSet(TResourceType kind, unsigned base, unsigned descriptorSet) {
        glslang_shader_shift_binding_for_set(handle(), static_cast<glslang_resource_type_t>(kind), base, descriptorSet);
    }
    void setShiftSamplerBinding(unsigned base) { setShiftBinding(EResSampler, base); }
    void setShiftTextureBinding(unsigned base) { setShiftBinding(EResTexture, base); }
    void setShiftImageBinding(unsigned base) { setShiftBinding(EResImage, base); }
    void setShiftUboBinding(unsigned base) { setShiftBinding(EResUbo, base); }
    void setShiftCbufferBinding(unsigned base) { setShiftBinding(EResUbo, base); }
    void setShiftSsboBinding(unsigned base) { setShiftBinding(EResSsbo, base); }
    void setShiftUavBinding(unsigned base) { setShiftBinding(EResUav, base); }
    void setResourceSetBinding(const std::vector<std::string> &words) {
        std::vector<const char *> texts;
        texts.reserve(words.size());
        for (const std::string &word : words) texts.push_back(word.c_str());
        glslang_shader_set_resource_set_binding(handle(), texts.data(), static_cast<unsigned>(texts.size()));
    }
    void addUniformLocationOverride(const char *name, int location) {
        set("uniform-location", static_cast<unsigned>(location), name);
    }
    void setUniformLocationBase(int base) { set("uniform-location-base", static_cast<unsigned>(base)); }

    // The blocks of the relaxed Vulkan rules.
    void setGlobalUniformBlockName(const char *name) { glslang_shader_set_default_uniform_block_name(handle(), name); }
    void setGlobalUniformSet(unsigned number) { set("uniform-block-set", number); }
    void setGlobalUniformBinding(unsigned binding) { set("uniform-block-binding", binding); }
    void setAtomicCounterBlockName(const char *name) { set("counter-block-name", 0, name); }
    void setAtomicCounterBlockSet(unsigned number) { set("counter-block-set", number); }
    void addBlockStorageOverride(const char *name, TBlockStorageClass backing) { set("block-storage", backing, name); }

    // HLSL.
    void setHlslIoMapping(bool on) { set("hlsl-registers", on); }
    void setFlattenUniformArrays(bool on) { set("flatten-uniform-arrays", on); }
    void setNoStorageFormat(bool on) { set("no-storage-format", on); }
    void setDxPositionW(bool on) { set("dx-position-w", on); }
    void setEnvTargetHlslFunctionality1() { set("hlsl-functionality1", environment.target.hlslFunctionality1 = true); }
    bool getEnvTargetHlslFunctionality1() const { return environment.target.hlslFunctionality1; }

    // Debug information.
    void setSourceFile(const char *file) { intermediate_->setSourceFile(file); }
    void addSourceText(const char *text, size_t length) { intermediate_->addSourceText(text, length); }
    void addProcesses(const std::vector<std::string> &processes) {
        for (const std::string &process : processes) set("process", 0, process.c_str());
    }

    // These cannot change a module: what debug information needs is always kept, messages have one form, the tree has
    // no ids, and a block of counters has the binding of its counters.
    void setDebugInfo(bool) {}
    void setEnhancedMsgs() {}
    void setUniqueId(unsigned long long) {}
    void setAtomicCounterBlockBinding(unsigned) {}

    // Null limits are the defaults.
    bool parse(const TBuiltInResource *limits, int defaultVersion, EProfile defaultProfile, bool isForced,
               bool isForwardCompatible, EShMessages messages, Includer &includer) {
        intermediate_->program_.reset();
        return run(glslang_shader_parse,
                   input(limits, defaultVersion, defaultProfile, isForced, isForwardCompatible, messages), includer);
    }
    bool parse(const TBuiltInResource *limits, int defaultVersion, EProfile defaultProfile, bool isForced,
               bool isForwardCompatible, EShMessages messages) {
        ForbidIncluder none;
        return parse(limits, defaultVersion, defaultProfile, isForced, isForwardCompatible, messages, none);
    }
    bool parse(const TBuiltInResource *limits, int defaultVersion, bool isForwardCompatible, EShMessages messages,
               Includer &includer) {
        return parse(limits, defaultVersion, ENoProfile, false, isForwardCompatible, messages, includer);
    }
    bool parse(const TBuiltInResource *limits, int defaultVersion, bool isForwardCompatible, EShMessages messages) {
        return parse(limits, defaultVersion, ENoProfile, false, isForwardCompatible, messages);
    }

    bool preprocess(const TBuiltInResource *limits, int defaultVersion, EProfile defaultProfile, bool isForced,
                    bool isForwardCompatible, EShMessages messages, std::string *text, Includer &includer) {
        const bool passed =
            run(glslang_shader_preprocess,
                input(limits, defaultVersion, defaultProfile, isForced, isForwardCompatible, messages), includer);
        if (text) *text = glslang_shader_get_preprocessed_code(handle());
        return passed;
    }

    // Of the last step.
    const char *getInfoLog() { return failure_.empty() ? glslang_shader_get_info_log(handle()) : failure_.c_str(); }
    const char *getInfoDebugLog() { return glslang_shader_get_info_debug_log(handle()); }
    EShLanguage getStage() const { return stage; }
    TIntermediate *getIntermediate() const { return intermediate_.get(); }

protected:
    EShLanguage stage;
    const char *const *strings = nullptr;
    const int *lengths = nullptr;
    const char *const *stringNames = nullptr;
    int numStrings = 0;
    const char *preamble = nullptr;
    TEnvironment environment = {};
    bool compileOnly = false;

private:
    friend class TProgram;

    glslang_shader_t *handle() const { return intermediate_->shader_.get(); }

    void set(const char *option, unsigned number, const char *text = nullptr) {
        glasswing_shader_set(handle(), option, text, number);
    }

    glslang_input_t input(const TBuiltInResource *limits, int defaultVersion, EProfile defaultProfile, bool isForced,
                          bool isForwardCompatible, EShMessages messages) const {
        glslang_input_t given = {};
        given.language = static_cast<glslang_source_t>(environment.input.languageFamily);
        given.client = static_cast<glslang_client_t>(environment.client.client);
        given.client_version = static_cast<glslang_target_client_version_t>(environment.client.version);
        given.target_language = static_cast<glslang_target_language_t>(environment.target.language);
        given.target_language_version = static_cast<glslang_target_language_version_t>(environment.target.version);
        given.default_version = defaultVersion;
        given.default_profile = static_cast<glslang_profile_t>(defaultProfile);
        given.force_default_version_and_profile = isForced;
        given.forward_compatible = isForwardCompatible;
        given.messages = static_cast<glslang_messages_t>(messages);
        given.resource = reinterpret_cast<const glslang_resource_t *>(limits);
        return given;
    }

    bool run(int (*step)(glslang_shader_t *, const glslang_input_t *), glslang_input_t given, Includer &includer) {
        const TInputLanguage &language = environment.input;
        glasswing_shader_set_strings(handle(), strings, lengths, stringNames,
                                     numStrings > 0 ? static_cast<size_t>(numStrings) : 0);
        glslang_shader_set_preamble(handle(), preamble);
        glasswing_shader_set_semantics(handle(), language.dialect, language.dialectVersion);
        if (language.vulkanRulesRelaxed) glslang_shader_set_options(handle(), GLSLANG_SHADER_VULKAN_RULES_RELAXED);
        glasswing::IncludeBridge bridge(includer, given);
        const bool passed = step(handle(), &given) != 0;
        // Only an exception from the last releaseInclude goes unseen by the library.
        failure_ = passed && !bridge.failure().empty() ? "ERROR: " + bridge.failure() + "\n" : "";
        if (!handle()) failure_ = "ERROR: the shader's stage does not exist\n";
        return passed && failure_.empty();
    }

    std::shared_ptr<TIntermediate> intermediate_;
    std::string failure_;
};

} // namespace glslang

#endif
