// From a TIntermediate to a SPIR-V module.

#ifndef GLASSWING_GLSLANG_SPIRV_GLSLANGTOSPV_H
#define GLASSWING_GLSLANG_SPIRV_GLSLANGTOSPV_H

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#include "../Public/ShaderLang.h"
#include "Logger.h"

namespace glslang {

struct SpvOptions {
    bool generateDebugInfo = false;
    bool stripDebugInfo = false;
    // HLSL is legalized only if the optimizer is not disabled.
    bool disableOptimizer = true;
    bool optimizeSize = false;
    bool optimizePerformance = false;
    // Prints the module on standard output.
    bool disassemble = false;
    // A fault goes to the logger; the module is still given.
    bool validate = false;
    bool emitNonSemanticShaderDebugInfo = false;
    bool emitNonSemanticShaderDebugSource = false;
    bool compileOnly = false;
    // This and the rest are without effect.
    bool optimizerAllowExpandedIDBound = false;
    const char *compilerSignature = nullptr;
    const char *commandLineArguments = nullptr;
    const char *currentWorkingDirectory = nullptr;
};

namespace glasswing {

inline glslang_spv_options_t convert(const SpvOptions &options) {
    glslang_spv_options_t converted = {};
    converted.generate_debug_info = options.generateDebugInfo;
    converted.strip_debug_info = options.stripDebugInfo;
    converted.disable_optimizer = options.disableOptimizer;
    converted.optimize_size = options.optimizeSize;
    converted.optimize_performance = options.optimizePerformance;
    converted.disassemble = options.disassemble;
    converted.validate = options.validate;
    converted.emit_nonsemantic_shader_debug_info = options.emitNonSemanticShaderDebugInfo;
    converted.emit_nonsemantic_shader_debug_source = options.emitNonSemanticShaderDebugSource;
    converted.compile_only = options.compileOnly;
    return converted;
}

// Without a logger, errors go to standard error, or nothing would say why there is no module.
inline void report(const std::string &messages, spv::SpvBuildLogger *logger) {
    const bool isError = messages.find("ERROR: ") != std::string::npos;
    if (logger && isError) {
        logger->error(messages);
    } else if (logger) {
        logger->warning(messages);
    } else if (isError) {
        std::fputs(messages.c_str(), stderr);
    }
}

inline bool writeFile(const char *path, const void *bytes, size_t size) {
    std::FILE *file = path ? std::fopen(path, "wb") : nullptr;
    bool isWritten = file && (size == 0 || std::fwrite(bytes, size, 1, file) == 1);
    if (file && std::fclose(file) != 0) isWritten = false;
    if (!isWritten) std::fprintf(stderr, "ERROR: cannot write `%s`\n", path ? path : "");
    return isWritten;
}

} // namespace glasswing

// Appends the module to `words`, or nothing after an error.
inline void GlslangToSpv(const TIntermediate &intermediate, std::vector<unsigned> &words, spv::SpvBuildLogger *logger,
                         SpvOptions *options = nullptr) {
    const glslang_spv_options_t converted = glasswing::convert(options ? *options : SpvOptions());
    const std::shared_ptr<glslang_program_t> linked = intermediate.linked();
    const std::unique_ptr<glslang_program_t, void (*)(glslang_program_t *)> generated(
        glasswing_program_generate(linked.get(), intermediate.getStage(), &converted,
                                   intermediate.getSourceFile().c_str()),
        glslang_program_delete);
    const size_t count = glslang_program_SPIRV_get_size(generated.get());
    const unsigned *start = glslang_program_SPIRV_get_ptr(generated.get());
    if (start) words.insert(words.end(), start, start + count);
    if (const char *messages = glslang_program_SPIRV_get_messages(generated.get())) {
        // The link may be why there is no module.
        glasswing::report(std::string(start ? "" : glslang_program_get_info_log(linked.get())) + messages, logger);
    }
}

inline void GlslangToSpv(const TIntermediate &intermediate, std::vector<unsigned> &words,
                         SpvOptions *options = nullptr) {
    GlslangToSpv(intermediate, words, nullptr, options);
}

inline void GetSpirvVersion(std::string &version) { version = "0x00010600, Revision 1"; }
// Of the release of glslang whose code this follows.
inline int GetSpirvGeneratorVersion() { return 11; }

inline bool OutputSpvBin(const std::vector<unsigned> &words, const char *path) {
    return glasswing::writeFile(path, words.data(), words.size() * sizeof(unsigned));
}

// As numbers for C; with a name, as the definition of an array.
inline bool OutputSpvHex(const std::vector<unsigned> &words, const char *path, const char *name) {
    std::string text = "\t// glasswing\n";
    if (name) text += std::string("\t #pragma once\nconst uint32_t ") + name + "[] = {\n";
    for (size_t at = 0; at < words.size(); at++) {
        const bool isLast = at + 1 == words.size();
        char word[16];
        std::snprintf(word, sizeof word, "%s0x%08x%s", at % 8 == 0 ? "\t" : "", words[at],
                      isLast        ? "\n"
                      : at % 8 == 7 ? ",\n"
                                    : ",");
        text += word;
    }
    if (name) text += "};\n";
    return glasswing::writeFile(path, text.data(), text.size());
}

} // namespace glslang

#endif
