// Compiles one shader through glslang's classes, prints its reflection, and writes its module. It builds against
// glslang too, which must give the same.
//
// Usage: reflect SHADER MODULE [FLAG]...    The flags are those of glslang's command line that the tests need.
// With -DWITH_TYPES it prints each TType too, which needs the headers of glslang 12: later ones do not install them.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#ifdef WITH_TYPES
#include <glslang/Include/Types.h>
#endif

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>

namespace {

using Flags = std::vector<std::string>;

bool has(const Flags &flags, const char *flag) { return std::find(flags.begin(), flags.end(), flag) != flags.end(); }

EShLanguage stage_of(const std::string &path) {
    const Flags suffixes = {"vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
                            "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};
    const auto found = std::find(suffixes.begin(), suffixes.end(), path.substr(path.rfind('.') + 1));
    return static_cast<EShLanguage>(found - suffixes.begin());
}

EShMessages choose_target(glslang::TShader &shader, const Flags &flags) {
    const bool is_opengl = has(flags, "-G");
    int vulkan = 0, spirv = 0;
    for (int minor = 1; minor <= 3; minor++) {
        if (has(flags, ("vulkan1." + std::to_string(minor)).c_str())) vulkan = minor;
    }
    const int newest[] = {0, 3, 5, 6};
    spirv = newest[vulkan];
    for (int minor = 0; minor <= 6; minor++) {
        if (has(flags, ("spirv1." + std::to_string(minor)).c_str())) spirv = minor;
    }
    const glslang::EShClient client = is_opengl ? glslang::EShClientOpenGL : glslang::EShClientVulkan;
    const int version = is_opengl ? glslang::EShTargetOpenGL_450 : glslang::EShTargetVulkan_1_0 + (vulkan << 12);
    shader.setEnvInput(glslang::EShSourceGlsl, shader.getStage(), client, 100);
    shader.setEnvClient(client, static_cast<glslang::EShTargetClientVersion>(version));
    shader.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(0x10000 + (spirv << 8)));
    unsigned messages = is_opengl ? EShMsgSpvRules : EShMsgSpvRules | EShMsgVulkanRules;
    if (has(flags, "--ku")) messages |= EShMsgKeepUncalled;
#ifndef WITH_TYPES
    if (has(flags, "--relax-set-binding-limits")) messages |= EShMsgRelaxSetBindingLimits;
#endif
    return static_cast<EShMessages>(messages);
}

// --reflect=BITS
int reflection_options(const Flags &flags) {
    for (const std::string &flag : flags) {
        if (flag.rfind("--reflect=", 0) == 0) return std::stoi(flag.substr(flag.find('=') + 1));
    }
    return EShReflectionDefault;
}

#ifdef WITH_TYPES
void print_type(const glslang::TType &type, int depth) {
    const glslang::TQualifier &qualifier = type.getQualifier();
    std::printf("%*s%s, vector %d, matrix %dx%d, scalar %d, opaque %d, built-in %d", depth * 2, "",
                type.getBasicTypeString().c_str(), type.getVectorSize(), type.getMatrixCols(), type.getMatrixRows(),
                type.isScalar(), type.isOpaque(), type.isBuiltIn());
    for (int at = 0; type.isArray() && at < type.getArraySizes()->getNumDims(); at++) {
        std::printf(", [%d]", type.getArraySizes()->getDimSize(at));
    }
    if (type.getBasicType() == glslang::EbtSampler) {
        const glslang::TSampler &sampler = type.getSampler();
        std::printf(", %s, dim %d, %d%d%d%d%d%d", glslang::TType::getBasicString(sampler.type), sampler.dim,
                    sampler.arrayed, sampler.shadow, sampler.ms, sampler.isImage(), sampler.isCombined(),
                    sampler.isPureSampler());
    }
    std::printf("; in %d, out %d, uniform %d, buffer %d, %s, set %u, binding %u, location %u, offset %d, packing %d, "
                "order %d, %s, %d%d%d%d\n",
                qualifier.isPipeInput(), qualifier.isPipeOutput(), qualifier.isUniform(),
                qualifier.storage == glslang::EvqBuffer,
                qualifier.isUniformOrBuffer() ? type.getPrecisionQualifierString() : "", qualifier.layoutSet,
                qualifier.layoutBinding, qualifier.layoutLocation, qualifier.layoutOffset, qualifier.layoutPacking,
                qualifier.layoutMatrix, glslang::TQualifier::getLayoutFormatString(qualifier.layoutFormat),
                qualifier.isPushConstant(), qualifier.readonly, qualifier.writeonly, qualifier.flat);
    if (!type.isStruct()) return;
    for (const glslang::TTypeLoc &member : *type.getStruct()) {
        if (member.type->hiddenMember()) continue;
        std::printf("%*s%s.%s\n", depth * 2, "", type.getTypeName().c_str(), member.type->getFieldName().c_str());
        print_type(*member.type, depth + 1);
    }
}
#endif

using Count = int (glslang::TProgram::*)() const;
using Get = const glslang::TObjectReflection &(glslang::TProgram::*)(int) const;

// What dumpReflection leaves out.
void print_list(const glslang::TProgram &program, int options, const char *title, Count count, Get get) {
    for (int index = 0; index < (program.*count)(); index++) {
        const glslang::TObjectReflection &object = (program.*get)(index);
        const char *name = object.name.c_str();
        std::printf("%s %s: found at %d", title, name, program.getReflectionIndex(name));
        // glslang finds no input or output by name once it unwraps their blocks.
        if (!(options & EShReflectionUnwrapIOBlocks)) {
            std::printf(", %d, %d", program.getPipeIOIndex(name, true), program.getPipeIOIndex(name, false));
        }
        // glslang leaves this field unset in blocks, inputs and outputs.
        const bool is_variable = get == &glslang::TProgram::getUniform || get == &glslang::TProgram::getBufferVariable;
        if (is_variable) std::printf(", top-level size %d", object.topLevelArraySize);
#ifdef WITH_TYPES
        std::printf("\n");
        print_type(*object.getType(), 1);
#else
        std::printf(", location %u\n", object.layoutLocation());
#endif
    }
}

void print_reflection(glslang::TProgram &program, int options) {
    using glslang::TProgram;
    program.dumpReflection();
    print_list(program, options, "uniform", &TProgram::getNumUniformVariables, &TProgram::getUniform);
    print_list(program, options, "uniform block", &TProgram::getNumUniformBlocks, &TProgram::getUniformBlock);
    print_list(program, options, "buffer variable", &TProgram::getNumBufferVariables, &TProgram::getBufferVariable);
    print_list(program, options, "buffer block", &TProgram::getNumBufferBlocks, &TProgram::getBufferBlock);
    print_list(program, options, "counter", &TProgram::getNumAtomicCounters, &TProgram::getAtomicCounter);
    print_list(program, options, "input", &TProgram::getNumPipeInputs, &TProgram::getPipeInput);
    print_list(program, options, "output", &TProgram::getNumPipeOutputs, &TProgram::getPipeOutput);
    std::printf("local size %u %u %u\n", program.getLocalSize(0), program.getLocalSize(1), program.getLocalSize(2));
}

bool compile(const std::string &path, const char *module, const Flags &flags) {
    std::ifstream file(path, std::ios::binary);
    const std::string text((std::istreambuf_iterator<char>(file)), std::istreambuf_iterator<char>());
    const char *start = text.c_str();
    glslang::TShader shader(stage_of(path));
    shader.setStrings(&start, 1);
    shader.setAutoMapBindings(has(flags, "--amb"));
    shader.setAutoMapLocations(has(flags, "--aml"));
    if (has(flags, "--auto-sampled-textures"))
        shader.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler);
    const EShMessages messages = choose_target(shader, flags);
    if (!shader.parse(GetDefaultResources(), 100, false, messages)) return false;

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(messages) || !program.mapIO()) return false;
    if (!program.buildReflection(reflection_options(flags))) return false;
    print_reflection(program, reflection_options(flags));

    std::vector<unsigned> words;
    glslang::GlslangToSpv(*program.getIntermediate(shader.getStage()), words);
    glslang::OutputSpvBin(words, module);
    return !words.empty();
}

} // namespace

int main(int count, char **arguments) {
    if (count < 3) return 2;
    glslang::InitializeProcess();
    const bool passed = compile(arguments[1], arguments[2], Flags(arguments + 3, arguments + count));
    glslang::FinalizeProcess();
    return passed ? 0 : 1;
}
