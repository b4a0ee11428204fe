// Runs every function and option of glslang's C interface, and prints what came of each. glslang itself must print
// the same.

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>

#include <cstdio>
#include <cstring>
#include <functional>

#include "facts.hpp"

namespace {

const char *const PLAIN = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }\n";
const char *const UNVERSIONED = "out vec4 color;\nvoid main() { color = vec4(__VERSION__); }\n";
const char *const VERSIONED = "#version 400\nout vec4 color;\nvoid main() { color = vec4(__VERSION__); }\n";
const char *const MACROS = R"(#version 450
layout(location = 0) out int result;
void main() {
#ifdef VULKAN
    result = 1000 + VULKAN;
#endif
#ifdef GL_SPIRV
    result = 2000 + GL_SPIRV;
#endif
#ifdef EXTRA
    result = EXTRA;
#endif
})";
const char *const RESOURCES = R"(#version 450
uniform sampler how; uniform texture2D map; uniform sampler2D both; layout(rgba8) uniform image2D picture;
uniform Light { float power; vec3 tint; }; layout(set = 1) buffer Data { vec4 data; };
in vec2 uv; out vec4 color;
void main() { color = texture(sampler2D(map, how), uv) + texture(both, uv) + imageLoad(picture, ivec2(0)) * power + data; }
)";
const char *const LOOSE = "#version 450\nuniform float gain; uniform sampler2D map; uniform Light { float power; };\n"
                          "out vec4 color;\nvoid main() { color = texture(map, vec2(gain, power)); }\n";
const char *const VERTEX = "#version 450\nvoid other() {}\nvoid main() { gl_Position = vec4(1); }\n";
const char *const SHADE = "#version 450\nvoid shade() {}\n";
const char *const INCLUDES = "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                             "layout(location = 0) out int result;\nvoid main() {\n"
                             "#include \"next\"\n#include \"next\"\n#include <next>\n#include \"system\"\n}\n";
const char *const HLSL = "cbuffer Light : register(b2) { half power; float3 tint; };\n"
                         "float4 shade() : SV_Target { return power; }\nfloat4 main() : SV_Target { return tint.x; }";

// One compile. A case changes what it is about, and the rest is a fragment shader for Vulkan 1.1.
struct Run {
    glslang_input_t input = {};
    glslang_resource_t limits = *glslang_default_resource();
    glslang_spv_options_t options = {};
    std::function<void(glslang_shader_t *)> before, between;
    std::function<void(glslang_program_t *)> linked;
    Facts::Detail detail = Facts::Instructions;
    int includes = 0;

    explicit Run(const char *code) {
        input.language = GLSLANG_SOURCE_GLSL;
        input.stage = GLSLANG_STAGE_FRAGMENT;
        input.client = GLSLANG_CLIENT_VULKAN;
        input.client_version = GLSLANG_TARGET_VULKAN_1_1;
        input.target_language = GLSLANG_TARGET_SPV;
        input.target_language_version = GLSLANG_TARGET_SPV_1_3;
        input.code = code;
        input.default_version = 100;
        input.default_profile = GLSLANG_NO_PROFILE;
        input.resource = &limits;
        options.disable_optimizer = true;
    }

    void messages(int bits) { input.messages = static_cast<glslang_messages_t>(bits); }

    void set_options(int bits) {
        before = [bits](glslang_shader_t *shader) { glslang_shader_set_options(shader, bits); };
    }

    std::string steps(glslang_shader_t *shader, glslang_program_t *program) {
        if (before) before(shader);
        if (!glslang_shader_preprocess(shader, &input)) return "preprocess fails";
        if (between) between(shader);
        if (!glslang_shader_parse(shader, &input)) return "parse fails";
        std::string notes = std::strstr(glslang_shader_get_info_log(shader), "WARNING") ? "warns; " : "";
        if (*glslang_shader_get_info_debug_log(shader)) notes += "dumps; ";
        glslang_program_add_shader(program, shader);
        if (!glslang_program_link(program, input.messages)) return "link fails";
        if (*glslang_program_get_info_debug_log(program)) notes += "dumps the stage; ";
        if (linked) linked(program);
        if (!glslang_program_map_io(program)) return "map fails";
        glslang_program_SPIRV_generate_with_options(program, input.stage, &options);
        if (glslang_program_SPIRV_get_messages(program)) notes += "has messages; ";
        std::vector<uint32_t> words(glslang_program_SPIRV_get_size(program));
        glslang_program_SPIRV_get(program, words.data());
        return notes + Facts(words, detail).text();
    }
};

void survey(const std::string &name, const char *code, const std::function<void(Run &)> &change) {
    Run run(code);
    change(run);
    glslang_shader_t *shader = glslang_shader_create(&run.input);
    glslang_program_t *program = glslang_program_create();
    std::printf("%s: %s\n", name.c_str(), run.steps(shader, program).c_str());
    glslang_program_delete(program);
    glslang_shader_delete(shader);
}

std::string numbered(const char *name, int number) { return name + (" " + std::to_string(number)); }

const int AUTO = GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS;

void targets() {
    const int rules[] = {0, GLSLANG_MSG_SPV_RULES_BIT, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT};
    for (glslang_client_t client : {GLSLANG_CLIENT_NONE, GLSLANG_CLIENT_VULKAN, GLSLANG_CLIENT_OPENGL}) {
        for (glslang_target_language_t target : {GLSLANG_TARGET_NONE, GLSLANG_TARGET_SPV}) {
            for (int bits : rules) {
                const auto choose = [=](Run &run) {
                    run.input.client = client;
                    if (client == GLSLANG_CLIENT_OPENGL) run.input.client_version = GLSLANG_TARGET_OPENGL_450;
                    run.input.target_language = target;
                    run.input.default_version = 110;
                    run.messages(bits);
                };
                const std::string name =
                    numbered("client", client) + numbered(", target", target) + numbered(", rules", bits);
                survey(name, MACROS, choose);
                // Without a target, glslang lays no block out, and its module is invalid.
                if (client != GLSLANG_CLIENT_VULKAN && target == GLSLANG_TARGET_NONE && bits == 0) continue;
                survey(name + ", loose", LOOSE, [&](Run &run) { choose(run), run.set_options(AUTO); });
                survey(name + ", unmapped", LOOSE, choose);
            }
        }
    }
    for (int minor = 0; minor <= 6; minor++) {
        survey(numbered("SPIR-V", minor), RESOURCES, [=](Run &run) {
            run.input.target_language_version = static_cast<glslang_target_language_version_t>(0x10000 | minor << 8);
            run.set_options(AUTO);
        });
    }
}

void versions() {
    for (const char *code : {UNVERSIONED, VERSIONED}) {
        for (int forced = 0; forced < 2; forced++) {
            for (glslang_profile_t profile : {GLSLANG_NO_PROFILE, GLSLANG_CORE_PROFILE, GLSLANG_ES_PROFILE}) {
                const std::string name = code == VERSIONED ? "with #version" : "without #version";
                survey(name + numbered(", forced", forced) + numbered(", profile", profile), code, [=](Run &run) {
                    run.input.default_version = 450;
                    run.input.default_profile = profile;
                    run.input.force_default_version_and_profile = forced;
                    run.set_options(AUTO);
                });
            }
        }
        survey("set_glsl_version", code, [](Run &run) {
            run.before = [](glslang_shader_t *shader) {
                glslang_shader_set_glsl_version(shader, 430), glslang_shader_set_options(shader, AUTO);
            };
        });
    }
}

void message_bits() {
    const char *const warned = "#version 450\n#extension GL_NO_such : enable\nvoid main() {}\n";
    const char *const large =
        "#version 450\nlayout(set = 70, binding = 70000) uniform sampler2D map;\nvoid main() {}\n";
    const char *const offsets = "#version 450\nlayout(binding = 0) uniform Light { float power; vec3 tint; };\n"
                                "float other() { return power; }\nvoid main() {}\n";
    const char *const unextended = "#version 140\nvoid main() { double x; }\n";
    for (int bit : {0, 1, 2, 7, 8, 9, 10, 11, 12, 13, 15, 16, 17, 18, 19, 20}) {
        for (const char *code : {warned, large, offsets, unextended}) {
            survey(numbered("message bit", bit), code, [=](Run &run) { run.messages(1 << bit); });
        }
    }
}

void bindings() {
    for (int bits = 0; bits < 16; bits++) {
        survey(numbered("options", bits), RESOURCES, [=](Run &run) { run.set_options(bits); });
        survey(numbered("options for loose uniforms", bits), LOOSE, [=](Run &run) { run.set_options(bits); });
    }
    for (int number = 0; number < GLSLANG_RESOURCE_TYPE_COUNT; number++) {
        const auto kind = static_cast<glslang_resource_type_t>(number);
        survey(numbered("shift", kind), RESOURCES, [=](Run &run) {
            run.set_options(AUTO);
            run.between = [=](glslang_shader_t *shader) {
                glslang_shader_shift_binding(shader, kind, 20),
                    glslang_shader_shift_binding_for_set(shader, kind, 40, 1);
            };
        });
    }
    static const char *const ONE_SET[] = {"3"}, *const ONE_NAME[] = {"map", "4", "5"};
    survey("resource set", RESOURCES, [](Run &run) {
        run.set_options(AUTO);
        run.between = [](glslang_shader_t *shader) { glslang_shader_set_resource_set_binding(shader, ONE_SET, 1); };
    });
    survey("resource set and binding", RESOURCES, [](Run &run) {
        run.set_options(AUTO);
        run.between = [](glslang_shader_t *shader) { glslang_shader_set_resource_set_binding(shader, ONE_NAME, 3); };
    });
    survey("default block", LOOSE, [](Run &run) {
        run.between = [](glslang_shader_t *shader) {
            glslang_shader_set_options(shader, AUTO | GLSLANG_SHADER_VULKAN_RULES_RELAXED);
            glslang_shader_set_default_uniform_block_name(shader, "Loose");
            glslang_shader_set_default_uniform_block_set_and_binding(shader, 2, 7);
        };
    });
}

void entry_points() {
    const char *const names[] = {nullptr, "main", "shade"};
    for (const char *code : {PLAIN, SHADE, HLSL}) {
        for (const char *in_module : names) {
            for (const char *in_source : names) {
                // In HLSL, glslang needs the name in the module, and refuses one that another function has.
                const bool is_renamed = in_module && in_source && std::strcmp(in_module, in_source) != 0;
                if (code == HLSL && (!in_module || is_renamed)) continue;
                const std::string name = std::string(code == HLSL    ? "HLSL"
                                                     : code == SHADE ? "shade"
                                                                     : "main") +
                                         ", entry " + (in_module ? in_module : "-") + " from " +
                                         (in_source ? in_source : "-");
                survey(name, code, [=](Run &run) {
                    if (code == HLSL) run.input.language = GLSLANG_SOURCE_HLSL, run.messages(GLSLANG_MSG_READ_HLSL_BIT);
                    run.between = [=](glslang_shader_t *shader) {
                        if (in_module) glslang_shader_set_entry_point(shader, in_module);
                        if (in_source) glslang_shader_set_source_entry_point(shader, in_source);
                    };
                });
            }
        }
    }
}

// Each answer differs from the one before.
glsl_include_result_t *answer(void *context, const char *how, const char *name, const char *from, size_t depth) {
    std::printf("asked for %s `%s` from `%s` at depth %zu\n", how, name, from, depth);
    if (std::strcmp(how, "local") == 0 && std::strcmp(name, "system") == 0) return nullptr;
    static const char *const TEXTS[] = {"result = 11;\n", "result = 12;\n", "result = 13;\n", "result = 14;\n"};
    const char *text = TEXTS[static_cast<Run *>(context)->includes++ % 4];
    return new glsl_include_result_t{"found", text, std::strlen(text)};
}

void use_callbacks(Run &run) {
    run.input.callbacks_ctx = &run;
    run.input.callbacks.include_local = [](void *context, const char *name, const char *from, size_t depth) {
        return answer(context, "local", name, from, depth);
    };
    run.input.callbacks.include_system = [](void *context, const char *name, const char *from, size_t depth) {
        return answer(context, "system", name, from, depth);
    };
    run.input.callbacks.free_include_result = [](void *, glsl_include_result_t *result) { return delete result, 0; };
}

void texts() {
    survey("includes", INCLUDES, use_callbacks);
    survey("includes, and a late option", INCLUDES, [](Run &run) {
        use_callbacks(run);
        run.between = [](glslang_shader_t *shader) { glslang_shader_set_glsl_version(shader, 460); };
    });
    survey("includes of missing files", INCLUDES, [](Run &) {});
    const auto define = [](glslang_shader_t *shader) { glslang_shader_set_preamble(shader, "#define EXTRA 77\n"); };
    survey("preamble", MACROS, [=](Run &run) { run.before = define; });
    survey("late preamble", MACROS, [=](Run &run) { run.between = define; });
    survey("other text", MACROS, [](Run &run) {
        run.between = [](glslang_shader_t *shader) {
            std::printf("%s", glslang_shader_get_preprocessed_code(shader));
            glslang_shader_set_preprocessed_code(shader, PLAIN);
        };
    });
    survey("open conditional", "#version 450\n#if 1\nvoid main() {}\n", [](Run &) {});
    survey("unknown extension", "#version 450\n#extension GL_NO_such : require\nvoid main() {}\n", [](Run &) {});
    survey("directive in a comment", "#version 450\nvoid main() {} /*\n#error stop\n*/\n", [](Run &) {});
    survey("GLSL with the bit for HLSL", PLAIN, [](Run &run) { run.messages(GLSLANG_MSG_READ_HLSL_BIT); });
    survey("error directive", "#version 450\n#error stop\n", [](Run &) {});
    survey("syntax error", "#version 450\nvoid main() {\n", [](Run &) {});
    survey("empty", "", [](Run &) {});
    survey("invert y", VERTEX, [](Run &run) {
        run.input.stage = GLSLANG_STAGE_VERTEX;
        run.between = [](glslang_shader_t *shader) { glslang_shader_set_invert_y(shader, true); };
    });
    for (int is_set = 0; is_set < 2; is_set++) {
        survey(numbered("forward compatible", is_set),
               "#version 400\nlayout(location = 0) attribute float x;\nvoid main() {}\n",
               [=](Run &run) { run.input.stage = GLSLANG_STAGE_VERTEX, run.input.forward_compatible = is_set; });
    }
    survey("limit", "#version 450\nlayout(local_size_x = 8) in;\nvoid main() {}\n", [](Run &run) {
        char text[] = "MaxComputeWorkGroupSizeX 4";
        glslang_decode_resource_limits(&run.limits, text);
        run.input.stage = GLSLANG_STAGE_COMPUTE;
    });
}

void generation() {
    bool glslang_spv_options_t::*const switches[] = {
        &glslang_spv_options_t::generate_debug_info,
        &glslang_spv_options_t::strip_debug_info,
        &glslang_spv_options_t::optimize_size,
        &glslang_spv_options_t::optimize_performance,
        &glslang_spv_options_t::validate,
        &glslang_spv_options_t::emit_nonsemantic_shader_debug_info,
        &glslang_spv_options_t::emit_nonsemantic_shader_debug_source,
        &glslang_spv_options_t::optimize_allow_expanded_id_bound,
    };
    int number = 0;
    for (const auto which : switches) {
        for (int is_disabled = 0; is_disabled < 2; is_disabled++) {
            survey(numbered("SPIR-V option", number) + numbered(", optimizer disabled", is_disabled), PLAIN,
                   [=](Run &run) {
                       run.options.*which = true;
                       run.options.disable_optimizer = is_disabled;
                       run.detail = Facts::Interface;
                       run.linked = [](glslang_program_t *program) {
                           glslang_program_set_source_file(program, GLSLANG_STAGE_FRAGMENT, "lit.frag");
                           glslang_program_add_source_text(program, GLSLANG_STAGE_FRAGMENT, PLAIN, std::strlen(PLAIN));
                       };
                   });
        }
        number++;
    }
}

} // namespace

int main() {
    glslang_initialize_process();
    glslang_version_t version;
    glslang_get_version(&version);
    std::printf("version %d.%d.%d\n%s", version.major, version.minor, version.patch, glslang_default_resource_string());
    targets();
    versions();
    message_bits();
    bindings();
    entry_points();
    texts();
    generation();
    glslang_finalize_process();
}
