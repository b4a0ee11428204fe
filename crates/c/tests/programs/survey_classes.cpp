// Runs every setter of glslang's classes, and prints what came of each. glslang itself must print the same.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#include <cstdio>
#include <functional>
#include <memory>
#include <sstream>

#include "facts.hpp"

using namespace glslang;

namespace {

const char *const MACROS = "#version 450\nlayout(location = 0) out int result;\nvoid main() {\n#ifdef VULKAN\nresult = "
                           "1000 + VULKAN;\n#endif\n"
                           "#ifdef GL_SPIRV\nresult = 2000 + GL_SPIRV;\n#endif\n#ifdef EXTRA\nresult = "
                           "EXTRA;\n#endif\nresult = __VERSION__;\n}\n";
const char *const RESOURCES = R"(#version 450
uniform sampler how; uniform texture2D map; layout(rgba8) uniform image2D picture;
uniform Light { float power; }; layout(set = 1) buffer Data { vec4 data; };
in vec2 uv; out vec4 color;
float unused() { return 5.; }
void main() {
    if (uv.x < 0.) discard;
    color = max(texture(sampler2D(map, how), uv), data) + imageLoad(picture, ivec2(0)) * power;
})";
const char *const LOOSE =
    "#version 450\nuniform float gain; uniform vec2 shift; layout(binding = 1) uniform atomic_uint count;\n"
    "void main() { gl_Position = vec4(gain, shift, atomicCounterIncrement(count)); }\n";
const char *const HLSL = R"(
cbuffer Light : register(b2) { float power; };
Texture2D maps[2] : register(t1); SamplerState how : register(s1); RWTexture2D<float4> picture : register(u3);
float4 shade(float4 at : SV_Position) : SV_Target { return maps[1].Sample(how, at.xw) * power + picture[uint2(0, 0)]; })";

const auto RULES = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);

// The wording of messages is free, but not the place of the first.
std::string first_place(const std::string &log) {
    const size_t start = log.find(": ");
    return start == std::string::npos ? "" : log.substr(0, log.find(": ", start + 2));
}

std::string facts_of(const TIntermediate &intermediate, SpvOptions options = {}) {
    std::vector<unsigned> words;
    spv::SpvBuildLogger logger;
    GlslangToSpv(intermediate, words, &logger, &options);
    return logger.getAllMessages() +
           Facts(words, options.generateDebugInfo ? Facts::Interface : Facts::Instructions).text();
}

// Each answer differs from the one before.
class Counting : public TShader::Includer {
public:
    IncludeResult *includeLocal(const char *name, const char *from, size_t depth) override {
        return answer("local", name, from, depth);
    }
    IncludeResult *includeSystem(const char *name, const char *from, size_t depth) override {
        return answer("system", name, from, depth);
    }
    void releaseInclude(IncludeResult *result) override { delete result; }

private:
    IncludeResult *answer(const std::string &how, const std::string &name, const char *from, size_t depth) {
        std::printf("asked for %s `%s` from `%s` at depth %zu\n", how.c_str(), name.c_str(), from, depth);
        if (name == "absent" || (name == "system" && how == "local")) return nullptr;
        static const char *const TEXTS[] = {"result = 11;\n", "#include <inner>\n", "result = 13;\n", "result = 14;\n"};
        const char *text = TEXTS[count_++ % 4];
        return new IncludeResult("found " + name, text, std::strlen(text), nullptr);
    }

    int count_ = 0;
};

// One compile. A case changes what it is about.
struct Run {
    Run(const char *text, EShLanguage stage) : shader(stage), texts{text} {}

    void map_automatically() { shader.setAutoMapBindings(true), shader.setAutoMapLocations(true); }

    std::string steps() {
        shader.setStringsWithLengthsAndNames(texts.data(), lengths.empty() ? nullptr : lengths.data(),
                                             names.empty() ? nullptr : names.data(), static_cast<int>(texts.size()));
        Counting includer;
        const bool passed = shader.parse(GetDefaultResources(), 100 + 350 * is_forced, ENoProfile, is_forced, false,
                                         messages, includer);
        const std::string place = first_place(shader.getInfoLog());
        if (!passed) return "parse fails; " + place;
        if (!links) return facts_of(*shader.getIntermediate(), options);
        TProgram program;
        program.addShader(&shader);
        if (!program.link(messages)) return "link fails";
        if (linked) linked(program);
        if (!program.mapIO()) return "map fails";
        return (*shader.getInfoLog() ? "warns; " : "") + facts_of(*program.getIntermediate(shader.getStage()), options);
    }

    TShader shader;
    std::vector<const char *> texts, names;
    std::vector<int> lengths;
    EShMessages messages = RULES;
    SpvOptions options;
    bool links = true, is_forced = false;
    std::function<void(TProgram &)> linked;
};

using Change = std::function<void(Run &)>;

void survey(const std::string &name, const char *text, const Change &change, EShLanguage stage = EShLangFragment) {
    Run run(text, stage);
    change(run);
    std::printf("%s: %s\n", name.c_str(), run.steps().c_str());
}

void environments() {
    for (EShClient dialect : {EShClientNone, EShClientVulkan, EShClientOpenGL}) {
        for (EShClient client : {EShClientNone, EShClientVulkan, EShClientOpenGL}) {
            for (EShMessages messages : {EShMsgDefault, EShMsgSpvRules, RULES}) {
                const std::string name = "dialect " + std::to_string(dialect) + ", client " + std::to_string(client) +
                                         ", rules " + std::to_string(messages);
                survey(name, MACROS, [=](Run &run) {
                    run.shader.setEnvInput(EShSourceGlsl, EShLangFragment, dialect, 7);
                    run.shader.setEnvClient(client,
                                            client == EShClientOpenGL ? EShTargetOpenGL_450 : EShTargetVulkan_1_2);
                    run.shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_2);
                    run.messages = messages;
                });
            }
        }
    }
    survey("no client", "#version 120\nuniform float gain;\nvoid main() { gl_FragDepth = gain; }",
           [](Run &run) { run.shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_0), run.messages = EShMsgDefault; });
    survey("forced", "#version 400\nlayout(location = 0) out int result;\nvoid main() { result = __VERSION__; }",
           [](Run &run) { run.is_forced = true; });
    survey("override", MACROS, [](Run &run) { run.shader.setOverrideVersion(460); });
    survey("preamble", MACROS, [](Run &run) { run.shader.setPreamble("#define EXTRA 77\n"); });
}

void strings() {
    const char *const head =
        "#version 450\n#extension GL_GOOGLE_include_directive : require\nlayout(location = 0) out int result;\n";
    survey("strings", head, [=](Run &run) {
        run.texts = {head, "", "void main() {\n", "\nresult = __LINE__ + 100 * __FILE__; }"};
    });
    survey("split token", head, [=](Run &run) { run.texts = {"#vers", "ion 450\nvoid ma", "in() {}"}; });
    survey("lengths", head, [=](Run &run) { run.texts = {head, "void main() {} garbage"}, run.lengths = {-1, 14}; });
    survey("error in a later string", head, [=](Run &run) { run.texts = {head, "\n", "void main() {\nabsent; }"}; });
    survey("names", head, [=](Run &run) {
        run.texts = {head, "void main() {\nabsent; }"}, run.names = {"head", "body"};
    });
    survey("line directive", head, [=](Run &run) { run.texts = {head, "#line 50\n\n", "void main() {\nabsent; }"}; });
    survey("includes", head, [=](Run &run) {
        run.texts = {head, "void main() {\n#include \"next\"\n#include \"next\"\n#include \"system\"\n}"},
        run.names = {"a", "a"};
    });
    survey("absent include", head, [=](Run &run) { run.texts = {head, "#include \"absent\"\n"}; });

    const char *const texts[] = {"#version 450\n#define ONE 1\n", "#extension GL_EXT_scalar_block_layout : enable\n",
                                 "int a = ONE;\n"};
    TShader shader(EShLangVertex);
    TShader::ForbidIncluder none;
    std::string text, line;
    shader.setStrings(texts, 3);
    std::printf("preprocessed %d\n",
                shader.preprocess(GetDefaultResources(), 100, ENoProfile, false, false, RULES, &text, none));
    for (std::istringstream lines(text); std::getline(lines, line);) {
        if (!line.empty()) std::printf("%s\n", line.c_str());
    }
}

void setters() {
    const std::pair<const char *, std::function<void(TShader &)>> changes[] = {
        {"none", [](TShader &) {}},
        {"sampler", [](TShader &shader) { shader.setShiftSamplerBinding(20); }},
        {"texture", [](TShader &shader) { shader.setShiftTextureBinding(20); }},
        {"image", [](TShader &shader) { shader.setShiftImageBinding(20); }},
        {"ubo", [](TShader &shader) { shader.setShiftUboBinding(20); }},
        {"cbuffer", [](TShader &shader) { shader.setShiftCbufferBinding(20); }},
        {"ssbo", [](TShader &shader) { shader.setShiftSsboBinding(20); }},
        {"uav", [](TShader &shader) { shader.setHlslIoMapping(true), shader.setShiftUavBinding(20); }},
        {"for set", [](TShader &shader) { shader.setShiftBindingForSet(EResSsbo, 20, 1); }},
        {"one set", [](TShader &shader) { shader.setResourceSetBinding({"3"}); }},
        {"no bindings", [](TShader &shader) { shader.setAutoMapBindings(false); }},
        {"NaN", [](TShader &shader) { shader.setNanMinMaxClamp(true); }},
        {"terminate",
         [](TShader &shader) {
             shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_6), shader.setDiscardIsTerminate(true);
         }},
        {"combined",
         [](TShader &shader) { shader.setTextureSamplerTransformMode(EShTexSampTransUpgradeTextureRemoveSampler); }},
        {"flatten", [](TShader &shader) { shader.setFlattenUniformArrays(true); }},
        {"format", [](TShader &shader) { shader.setNoStorageFormat(true); }},
        {"w", [](TShader &shader) { shader.setDxPositionW(true); }},
        {"functionality", [](TShader &shader) { shader.setEnvTargetHlslFunctionality1(); }},
        {"idle", [](TShader &shader) { shader.setEnhancedMsgs(), shader.setUniqueId(9); }},
    };
    for (const auto &change : changes) {
        survey(change.first, RESOURCES, [&](Run &run) { run.map_automatically(), change.second(run.shader); });
        survey(change.first + std::string(" in HLSL"), HLSL, [&](Run &run) {
            run.shader.setEnvInput(EShSourceHlsl, EShLangFragment, EShClientVulkan, 100);
            run.shader.setEntryPoint("shade"), run.map_automatically(), change.second(run.shader);
        });
    }
    survey("late shift", RESOURCES, [](Run &run) {
        run.map_automatically();
        run.linked = [&run](TProgram &) { run.shader.setShiftUboBinding(30); };
    });
    survey(
        "relaxed", LOOSE,
        [](Run &run) {
            run.shader.setEnvInput(EShSourceGlsl, EShLangVertex, EShClientVulkan, 100),
                run.shader.setEnvInputVulkanRulesRelaxed();
            run.shader.setGlobalUniformBlockName("Loose"), run.shader.setGlobalUniformSet(2),
                run.shader.setGlobalUniformBinding(7);
            run.shader.setAtomicCounterBlockName("Counters"), run.shader.setAtomicCounterBlockSet(3),
                run.shader.setInvertY(true);
        },
        EShLangVertex);
    survey(
        "backing", LOOSE,
        [](Run &run) {
            run.shader.setEnvInput(EShSourceGlsl, EShLangVertex, EShClientVulkan, 100),
                run.shader.setEnvInputVulkanRulesRelaxed();
            run.shader.setGlobalUniformBlockName("Loose"),
                run.shader.addBlockStorageOverride("Loose", EbsStorageBuffer);
            run.map_automatically();
        },
        EShLangVertex);
    survey(
        "uniform locations", LOOSE,
        [](Run &run) {
            run.messages = EShMsgSpvRules, run.map_automatically();
            run.shader.setUniformLocationBase(5), run.shader.addUniformLocationOverride("shift", 40);
        },
        EShLangVertex);
}

void generation() {
    const char *const text = "#version 450\nfloat unused() { return 5.; }\nvoid main() { gl_FragDepth = 1.; }";
    survey("unlinked", text, [](Run &run) { run.links = false; });
    survey("compile only", "#version 450\nfloat twice(float x) { return x * 2.; }",
           [](Run &run) { run.shader.setCompileOnly(), run.options.compileOnly = true, run.links = false; });
    survey("source file", text, [=](Run &run) {
        run.shader.setSourceFile("lit.frag"), run.shader.addSourceText(text, std::strlen(text)),
            run.shader.addProcesses({"mine"});
        run.options.generateDebugInfo = true;
    });
}

void pipeline(bool is_together) {
    const char *const texts[] = {"#version 450\nuniform Camera { mat4 view; }; uniform Light { float power; }; out "
                                 "float a; out float b; float lift();\n"
                                 "void main() { a = lift(); b = power; gl_Position = view[0]; }",
                                 "#version 450\nfloat lift() { return 3.; }",
                                 "#version 450\nuniform Light { float power; }; in float b; in float a; out float "
                                 "color;\nvoid main() { color = a * b * power; }"};
    std::vector<std::unique_ptr<TShader>> shaders;
    TProgram program;
    for (const char *const &text : texts) {
        shaders.emplace_back(new TShader(&text == &texts[2] ? EShLangFragment : EShLangVertex));
        TShader &shader = *shaders.back();
        shader.setStrings(&text, 1), shader.setAutoMapBindings(true), shader.setAutoMapLocations(true);
        shader.parse(GetDefaultResources(), 100, false, RULES);
        program.addShader(&shader);
    }
    std::printf("before the link: %d %d %d\n", program.getIntermediate(EShLangVertex) != nullptr, program.mapIO(),
                program.buildReflection());
    const bool is_linked = program.link(RULES);
    std::printf("linked %d, again %d\n", is_linked, program.link(RULES));
    const std::unique_ptr<TIoMapResolver> resolver(is_together ? program.getGlslIoResolver(EShLangVertex) : nullptr);
    const std::unique_ptr<TIoMapper> mapper(is_together ? GetGlslIoMapper() : nullptr);
    std::printf("mapped %d\n", program.mapIO(resolver.get(), mapper.get()));
    for (EShLanguage stage : {EShLangVertex, EShLangFragment})
        std::printf("stage: %s\n", facts_of(*program.getIntermediate(stage)).c_str());
    const bool is_reflected = program.buildReflection();
    std::printf("reflected %d, again %d\n", is_reflected, program.buildReflection());
    program.dumpReflection();
    const TObjectReflection &bad = program.getUniform(99);
    std::printf("out of range: `%s` %d %d %d %d\n", bad.name.c_str(), bad.offset, bad.size, bad.getBinding(),
                program.getUniformIndex("absent"));
}

} // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    InitializeProcess();
    std::string spirv;
    GetSpirvVersion(spirv);
    std::printf("%d.%d %d %s %d\n", GetVersion().major, GetVersion().minor, GLSLANG_VERSION_GREATER_THAN(16, 5, 9),
                spirv.c_str(), GetSpirvGeneratorVersion());
    environments();
    strings();
    setters();
    generation();
    pipeline(false);
    pipeline(true);
    FinalizeProcess();
}
