// shaderc's C++ interface: classes that own the handles of shaderc.h, which says what each function does.

#ifndef GLASSWING_SHADERC_SHADERC_HPP
#define GLASSWING_SHADERC_SHADERC_HPP

#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "shaderc.h"

namespace shaderc {
namespace glasswing {

struct Release {
    void operator()(shaderc_compilation_result *result) const { shaderc_result_release(result); }
    void operator()(shaderc_compile_options *options) const { shaderc_compile_options_release(options); }
    void operator()(shaderc_compiler *compiler) const { shaderc_compiler_release(compiler); }
};

template <class Handle> using Owned = std::unique_ptr<Handle, Release>;

} // namespace glasswing

// A range of words or of characters, with the messages.
template <class Element> class CompilationResult {
public:
    using element_type = Element;
    using const_iterator = const Element *;

    CompilationResult() = default;
    explicit CompilationResult(shaderc_compilation_result_t result) : result_(result) {}

    shaderc_compilation_status GetCompilationStatus() const {
        return shaderc_result_get_compilation_status(result_.get());
    }
    std::string GetErrorMessage() const { return shaderc_result_get_error_message(result_.get()); }
    size_t GetNumWarnings() const { return shaderc_result_get_num_warnings(result_.get()); }
    size_t GetNumErrors() const { return shaderc_result_get_num_errors(result_.get()); }

    const_iterator cbegin() const { return reinterpret_cast<const_iterator>(shaderc_result_get_bytes(result_.get())); }
    const_iterator cend() const { return cbegin() + shaderc_result_get_length(result_.get()) / sizeof(Element); }
    const_iterator begin() const { return cbegin(); }
    const_iterator end() const { return cend(); }

private:
    glasswing::Owned<shaderc_compilation_result> result_;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

// A copy shares the includer.
class CompileOptions {
public:
    class IncluderInterface {
    public:
        virtual ~IncluderInterface() = default;
        // An exception fails the include.
        virtual shaderc_include_result *GetInclude(const char *name, shaderc_include_type type, const char *from,
                                                   size_t depth) = 0;
        virtual void ReleaseInclude(shaderc_include_result *result) = 0;
    };

    CompileOptions() : options_(shaderc_compile_options_initialize()) {}
    CompileOptions(const CompileOptions &other)
        : options_(shaderc_compile_options_clone(other.options_.get())), includer_(other.includer_) {}
    CompileOptions(CompileOptions &&) = default;
    CompileOptions &operator=(const CompileOptions &) = delete;

    void SetIncluder(std::unique_ptr<IncluderInterface> &&includer) {
        includer_ = std::move(includer);
        shaderc_compile_options_set_include_callbacks(options_.get(), includer_ ? Find : nullptr, Release,
                                                      includer_.get());
    }

    void AddMacroDefinition(const char *name, size_t name_length, const char *value, size_t value_length) {
        shaderc_compile_options_add_macro_definition(options_.get(), name, name_length, value, value_length);
    }
    void AddMacroDefinition(const std::string &name, const std::string &value = "") {
        AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
    }
    void SetSourceLanguage(shaderc_source_language language) {
        shaderc_compile_options_set_source_language(options_.get(), language);
    }
    void SetForcedVersionProfile(int version, shaderc_profile profile) {
        shaderc_compile_options_set_forced_version_profile(options_.get(), version, profile);
    }
    void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
        shaderc_compile_options_set_target_env(options_.get(), target, version);
    }
    void SetTargetSpirv(shaderc_spirv_version version) {
        shaderc_compile_options_set_target_spirv(options_.get(), version);
    }
    void SetLimit(shaderc_limit limit, int value) { shaderc_compile_options_set_limit(options_.get(), limit, value); }
    void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(options_.get()); }
    void SetOptimizationLevel(shaderc_optimization_level level) {
        shaderc_compile_options_set_optimization_level(options_.get(), level);
    }
    void SetMaxIdBound(uint32_t bound) { shaderc_compile_options_set_max_id_bound(options_.get(), bound); }
    void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(options_.get()); }
    void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(options_.get()); }
    void SetAutoBindUniforms(bool on) { shaderc_compile_options_set_auto_bind_uniforms(options_.get(), on); }
    void SetAutoSampledTextures(bool on) {
        shaderc_compile_options_set_auto_combined_image_sampler(options_.get(), on);
    }
    void SetAutoMapLocations(bool on) { shaderc_compile_options_set_auto_map_locations(options_.get(), on); }
    void SetPreserveBindings(bool on) { shaderc_compile_options_set_preserve_bindings(options_.get(), on); }
    void SetVulkanRulesRelaxed(bool on) { shaderc_compile_options_set_vulkan_rules_relaxed(options_.get(), on); }
    void SetInvertY(bool on) { shaderc_compile_options_set_invert_y(options_.get(), on); }
    void SetNanClamp(bool on) { shaderc_compile_options_set_nan_clamp(options_.get(), on); }
    void SetHlslIoMapping(bool on) { shaderc_compile_options_set_hlsl_io_mapping(options_.get(), on); }
    void SetHlslOffsets(bool on) { shaderc_compile_options_set_hlsl_offsets(options_.get(), on); }
    void SetHlslFunctionality1(bool on) { shaderc_compile_options_set_hlsl_functionality1(options_.get(), on); }
    void SetHlsl16BitTypes(bool on) { shaderc_compile_options_set_hlsl_16bit_types(options_.get(), on); }
    void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base(options_.get(), kind, base);
    }
    void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind, uint32_t base) {
        shaderc_compile_options_set_binding_base_for_stage(options_.get(), stage, kind, base);
    }
    void SetHlslRegisterSetAndBinding(const std::string &name, const std::string &set, const std::string &binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding(options_.get(), name.c_str(), set.c_str(),
                                                                  binding.c_str());
    }
    void SetHlslRegisterSetAndBindingForStage(shaderc_shader_kind stage, const std::string &name,
                                              const std::string &set, const std::string &binding) {
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(options_.get(), stage, name.c_str(),
                                                                            set.c_str(), binding.c_str());
    }

private:
    friend class Compiler;

    // Gives false if `call` throws.
    template <class Call> static bool Attempt(Call call) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            call();
        } catch (...) {
            return false;
        }
#else
        call();
#endif
        return true;
    }

    static shaderc_include_result *Thrown() {
        static const char why[] = "the includer threw an exception";
        static shaderc_include_result result = {"", 0, why, sizeof why - 1, nullptr};
        return &result;
    }

    static shaderc_include_result *Find(void *includer, const char *name, int type, const char *from, size_t depth) {
        shaderc_include_result *result = nullptr;
        const auto kind = static_cast<shaderc_include_type>(type);
        const auto ask = [&] {
            result = static_cast<IncluderInterface *>(includer)->GetInclude(name, kind, from, depth);
        };
        return Attempt(ask) ? result : Thrown();
    }

    // The text has been copied by now, so an exception changes nothing.
    static void Release(void *includer, shaderc_include_result *result) {
        if (result != Thrown()) Attempt([&] { static_cast<IncluderInterface *>(includer)->ReleaseInclude(result); });
    }

    glasswing::Owned<shaderc_compile_options> options_;
    std::shared_ptr<IncluderInterface> includer_;
};

// `name` stands in messages and debug information. An entry point counts only in HLSL.
class Compiler {
public:
    Compiler() : compiler_(shaderc_compiler_initialize()) {}

    bool IsValid() const { return compiler_ != nullptr; }

    SpvCompilationResult CompileGlslToSpv(const char *text, size_t size, shaderc_shader_kind kind, const char *name,
                                          const char *entry_point, const CompileOptions &options) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(compiler_.get(), text, size, kind, name, entry_point, options.options_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char *text, size_t size, shaderc_shader_kind kind, const char *name,
                                          const CompileOptions &options) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(compiler_.get(), text, size, kind, name, "main", options.options_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const char *text, size_t size, shaderc_shader_kind kind,
                                          const char *name) const {
        return SpvCompilationResult(shaderc_compile_into_spv(compiler_.get(), text, size, kind, name, "main", nullptr));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string &text, shaderc_shader_kind kind, const char *name,
                                          const char *entry_point, const CompileOptions &options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(compiler_.get(), text.data(), text.size(), kind, name,
                                                             entry_point, options.options_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string &text, shaderc_shader_kind kind, const char *name,
                                          const CompileOptions &options) const {
        return SpvCompilationResult(shaderc_compile_into_spv(compiler_.get(), text.data(), text.size(), kind, name,
                                                             "main", options.options_.get()));
    }
    SpvCompilationResult CompileGlslToSpv(const std::string &text, shaderc_shader_kind kind, const char *name) const {
        return SpvCompilationResult(
            shaderc_compile_into_spv(compiler_.get(), text.data(), text.size(), kind, name, "main", nullptr));
    }

    AssemblyCompilationResult CompileGlslToSpvAssembly(const char *text, size_t size, shaderc_shader_kind kind,
                                                       const char *name, const char *entry_point,
                                                       const CompileOptions &options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(compiler_.get(), text, size, kind, name,
                                                                           entry_point, options.options_.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const char *text, size_t size, shaderc_shader_kind kind,
                                                       const char *name, const CompileOptions &options) const {
        return AssemblyCompilationResult(
            shaderc_compile_into_spv_assembly(compiler_.get(), text, size, kind, name, "main", options.options_.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string &text, shaderc_shader_kind kind,
                                                       const char *name, const char *entry_point,
                                                       const CompileOptions &options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(
            compiler_.get(), text.data(), text.size(), kind, name, entry_point, options.options_.get()));
    }
    AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string &text, shaderc_shader_kind kind,
                                                       const char *name, const CompileOptions &options) const {
        return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(compiler_.get(), text.data(), text.size(),
                                                                           kind, name, "main", options.options_.get()));
    }

    PreprocessedSourceCompilationResult PreprocessGlsl(const char *text, size_t size, shaderc_shader_kind kind,
                                                       const char *name, const CompileOptions &options) const {
        return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
            compiler_.get(), text, size, kind, name, "main", options.options_.get()));
    }
    PreprocessedSourceCompilationResult PreprocessGlsl(const std::string &text, shaderc_shader_kind kind,
                                                       const char *name, const CompileOptions &options) const {
        return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
            compiler_.get(), text.data(), text.size(), kind, name, "main", options.options_.get()));
    }

    SpvCompilationResult AssembleToSpv(const char *text, size_t size, const CompileOptions &options) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(compiler_.get(), text, size, options.options_.get()));
    }
    SpvCompilationResult AssembleToSpv(const char *text, size_t size) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(compiler_.get(), text, size, nullptr));
    }
    SpvCompilationResult AssembleToSpv(const std::string &text, const CompileOptions &options) const {
        return SpvCompilationResult(
            shaderc_assemble_into_spv(compiler_.get(), text.data(), text.size(), options.options_.get()));
    }
    SpvCompilationResult AssembleToSpv(const std::string &text) const {
        return SpvCompilationResult(shaderc_assemble_into_spv(compiler_.get(), text.data(), text.size(), nullptr));
    }

private:
    glasswing::Owned<shaderc_compiler> compiler_;
};

} // namespace shaderc

#endif
