// Runs every function and option of shaderc's C interface, and prints what came of each. shaderc itself must print
// the same.

#include <shaderc/shaderc.h>

#include <cstdio>
#include <cstring>
#include <functional>

#include "facts.hpp"

namespace {

const char *const EMPTY = "#version 460\nvoid main() {}\n";
const char *const UNVERSIONED = "layout(location = 0) out int result;\nvoid main() { result = __VERSION__; }\n";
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
    result = 3000 + EXTRA + 0;
#endif
})";
const char *const RESOURCES = R"(#version 450
uniform sampler how; uniform texture2D map; uniform sampler2D both; layout(rgba8) uniform image2D picture;
uniform Light { float power; vec3 tint; }; buffer Data { vec4 data; }; uniform sampler2D unused;
layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
void main() { color = texture(sampler2D(map, how), uv) + texture(both, uv) + imageLoad(picture, ivec2(0)) * power + data * tint.x; }
)";
const char *const LOOSE =
    "#version 450\nuniform float gain; in float x;\nvoid main() { gl_Position.y = max(gain, x); }\n";
const char *const WARNED = "#version 400\nlayout(location = 0) attribute float x;\nvoid main() {}\n";
const char *const HLSL = R"(
cbuffer Light : register(b2) { half power; float3 tint; };
Texture2D map : register(t1); SamplerState how : register(s1); RWStructuredBuffer<float> data : register(u3);
float4 shade(float2 uv : UV) : SV_Position { data[0] = power; return map.SampleLevel(how, uv, 0); }
float4 main() : SV_Position { return tint.x; })";

using Options = shaderc_compile_options_t;
using Change = std::function<void(Options)>;

struct Shader {
    const char *text;
    shaderc_shader_kind kind;
    const char *entry_point;
    Facts::Detail detail;
};

Shader fragment(const char *text) { return {text, shaderc_fragment_shader, "main", Facts::Instructions}; }
Shader vertex(const char *text) { return {text, shaderc_vertex_shader, "main", Facts::Instructions}; }

shaderc_compiler_t compiler;

// The wording of messages is free, and so is the number of errors that follow from the first.
void print(const std::string &name, shaderc_compilation_result_t result, Facts::Detail detail) {
    // shaderc has no bytes to give after bad assembly, and crashes if it is asked.
    const bool has_bytes = shaderc_result_get_length(result) > 0;
    const auto *words = has_bytes ? reinterpret_cast<const uint32_t *>(shaderc_result_get_bytes(result)) : nullptr;
    const Facts facts({words, words + shaderc_result_get_length(result) / 4}, detail);
    std::printf("%s: status %d, %s, %zu warnings, %s; %s\n", name.c_str(),
                shaderc_result_get_compilation_status(result),
                shaderc_result_get_num_errors(result) ? "errors" : "no errors", shaderc_result_get_num_warnings(result),
                *shaderc_result_get_error_message(result) ? "a message" : "no message", facts.text().c_str());
    shaderc_result_release(result);
}

void survey(const std::string &name, const Shader &shader, const Change &change) {
    Options first = shaderc_compile_options_initialize();
    change(first);
    Options options = shaderc_compile_options_clone(first);
    shaderc_compile_options_release(first);
    const size_t size = std::strlen(shader.text);
    print(name,
          shaderc_compile_into_spv(compiler, shader.text, size, shader.kind, "a.glsl", shader.entry_point, options),
          shader.detail);
    shaderc_compile_options_release(options);
}

std::string numbered(const char *name, unsigned number) { return name + (" " + std::to_string(number)); }

void unchanged(Options) {}

void kinds() {
    const char *const stated = "#version 460\n#pragma shader_stage(compute)\nvoid main() {}\n";
    for (unsigned number = 0; number <= shaderc_glsl_default_mesh_shader; number++) {
        const auto kind = static_cast<shaderc_shader_kind>(number);
        for (const char *text : {EMPTY, stated}) {
            // Where it finds no stage, shaderc counts no error and gives no message.
            if (text == EMPTY && (kind == shaderc_glsl_infer_from_source || kind == shaderc_spirv_assembly)) continue;
            survey(
                numbered(text == stated ? "kind and pragma" : "kind", kind), {text, kind, "main", Facts::Interface},
                [](Options options) { shaderc_compile_options_set_target_spirv(options, shaderc_spirv_version_1_4); });
        }
    }
    survey("unknown pragma", {"#pragma shader_stage(none)\n", shaderc_glsl_infer_from_source, "", Facts::Interface},
           unchanged);
    survey("entry point in GLSL", {EMPTY, shaderc_vertex_shader, "other", Facts::Interface}, unchanged);
}

void targets() {
    for (unsigned target = 0; target <= shaderc_target_env_webgpu; target++) {
        for (uint32_t version : {0u, 450u, 0x400000u, 0x401000u, 0x402000u, 0x403000u, 0x404000u, 0x405000u}) {
            survey(numbered("target", target) + numbered(", version", version), fragment(MACROS), [=](Options options) {
                shaderc_compile_options_set_target_env(options, static_cast<shaderc_target_env>(target), version);
            });
        }
    }
    for (unsigned minor = 0; minor <= 6; minor++) {
        survey(numbered("SPIR-V", minor), fragment(MACROS), [=](Options options) {
            shaderc_compile_options_set_target_spirv(options, static_cast<shaderc_spirv_version>(0x10000 | minor << 8));
        });
    }
    for (int version : {310, 450}) {
        for (shaderc_profile profile : {shaderc_profile_none, shaderc_profile_core, shaderc_profile_es}) {
            for (const char *text : {UNVERSIONED, MACROS}) {
                survey(numbered("forced", version) + numbered(", profile", profile), fragment(text),
                       [=](Options options) {
                           shaderc_compile_options_set_forced_version_profile(options, version, profile);
                       });
            }
        }
    }
    survey("no version", fragment(UNVERSIONED), unchanged);
}

void use_hlsl(Options options) { shaderc_compile_options_set_source_language(options, shaderc_source_language_hlsl); }

const Shader SHADE = {HLSL, shaderc_vertex_shader, "shade", Facts::Interface};

void switches() {
    void (*const setters[])(Options, bool) = {
        shaderc_compile_options_set_auto_bind_uniforms,
        shaderc_compile_options_set_auto_combined_image_sampler,
        shaderc_compile_options_set_auto_map_locations,
        shaderc_compile_options_set_hlsl_io_mapping,
        shaderc_compile_options_set_hlsl_offsets,
        shaderc_compile_options_set_hlsl_functionality1,
        shaderc_compile_options_set_hlsl_16bit_types,
        shaderc_compile_options_set_preserve_bindings,
        shaderc_compile_options_set_vulkan_rules_relaxed,
        shaderc_compile_options_set_invert_y,
        shaderc_compile_options_set_nan_clamp,
    };
    unsigned number = 0;
    for (const auto set : setters) {
        // By HLSL's registers, shaderc gives a combined sampler no binding of its own.
        if (set != shaderc_compile_options_set_hlsl_io_mapping)
            survey(numbered("switch", number), fragment(RESOURCES), [=](Options options) {
                shaderc_compile_options_set_auto_bind_uniforms(options, true), set(options, true);
            });
        survey(numbered("switch for loose uniforms", number), vertex(LOOSE), [=](Options options) {
            shaderc_compile_options_set_auto_map_locations(options, true);
            shaderc_compile_options_set_auto_bind_uniforms(options, true);
            shaderc_compile_options_set_vulkan_rules_relaxed(options, true), set(options, true);
        });
        survey(numbered("switch for HLSL", number++), SHADE,
               [=](Options options) { use_hlsl(options), set(options, true); });
    }
    survey("no bindings", fragment(RESOURCES), unchanged);
}

void bindings() {
    for (unsigned number = 0; number <= shaderc_uniform_kind_unordered_access_view; number++) {
        const auto kind = static_cast<shaderc_uniform_kind>(number);
        const Change shift = [=](Options options) {
            shaderc_compile_options_set_auto_bind_uniforms(options, true);
            shaderc_compile_options_set_binding_base(options, kind, 20);
            shaderc_compile_options_set_binding_base_for_stage(options, shaderc_vertex_shader, kind, 40);
        };
        survey(numbered("base", kind), fragment(RESOURCES), shift);
        survey(numbered("base for HLSL", kind), SHADE, [=](Options options) {
            use_hlsl(options), shift(options), shaderc_compile_options_set_hlsl_io_mapping(options, true);
        });
    }
    survey("registers", SHADE, [](Options options) {
        use_hlsl(options);
        shaderc_compile_options_set_hlsl_register_set_and_binding(options, "t1", "4", "5");
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(options, shaderc_vertex_shader, "s1", "6",
                                                                            "7");
        shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(options, shaderc_fragment_shader, "b2", "8",
                                                                            "9");
    });
}

void optimization() {
    for (unsigned level = 0; level <= shaderc_optimization_level_performance; level++) {
        for (unsigned bits = 0; bits < 4; bits++) {
            const Shader shader = {RESOURCES, shaderc_fragment_shader, "main", Facts::Interface};
            survey(numbered("level", level) + numbered(", with", bits), shader, [=](Options options) {
                shaderc_compile_options_set_auto_bind_uniforms(options, true);
                shaderc_compile_options_set_optimization_level(options, static_cast<shaderc_optimization_level>(level));
                shaderc_compile_options_set_max_id_bound(options, 0x4fffff);
                if (bits & 1) shaderc_compile_options_set_generate_debug_info(options);
                shaderc_compile_options_set_preserve_bindings(options, bits & 2);
            });
        }
    }
}

void messages() {
    for (unsigned bits = 0; bits < 4; bits++) {
        survey(numbered("warnings", bits), vertex(WARNED), [=](Options options) {
            if (bits & 1) shaderc_compile_options_set_suppress_warnings(options);
            if (bits & 2) shaderc_compile_options_set_warnings_as_errors(options);
        });
    }
    survey("link error", vertex("#version 450\n"), unchanged);
    survey("empty", vertex(""), unchanged);
    for (int limit : {7, 8}) {
        const char *text =
            "#version 450\nlayout(binding = 0) uniform sampler1D map;\nvoid main() { textureOffset(map, 1., 8); }";
        survey(numbered("limit", limit), fragment(text), [=](Options options) {
            shaderc_compile_options_set_limit(options, shaderc_limit_max_program_texel_offset, limit);
        });
    }
}

shaderc_include_result *answer(void *count, const char *name, int type, const char *from, size_t depth) {
    std::printf("asked for `%s` of type %d from `%s` at depth %zu\n", name, type, from, depth);
    static const char *const TEXTS[] = {"result = 11;\n", "#include <inner>\n", "result = 13;\n", "result = 14;\n"};
    const char *text = TEXTS[(*static_cast<int *>(count))++ % 4];
    return new shaderc_include_result{"found", std::strcmp(name, "absent") == 0 ? 0u : 5u, text, std::strlen(text),
                                      nullptr};
}

void texts() {
    int count = 0;
    const Change use_callbacks = [&](Options options) {
        count = 0;
        shaderc_compile_options_set_include_callbacks(
            options, answer, [](void *, shaderc_include_result *result) { delete result; }, &count);
    };
    const char *const twice = "#version 450\nlayout(location = 0) out int result;\nvoid main() {\n"
                              "#include \"next\"\n#include \"next\"\n}\n";
    survey("includes", fragment(twice), use_callbacks);
    survey("no callbacks", fragment(twice), unchanged);
    survey("absent include", fragment("#version 450\n#include \"absent\"\n"), use_callbacks);
    for (const char *value : {static_cast<const char *>(nullptr), "", "5"}) {
        survey("macro", fragment(MACROS), [=](Options options) {
            shaderc_compile_options_add_macro_definition(options, "EXTRA", 5, "9", 1);
            shaderc_compile_options_add_macro_definition(options, "EXTRAS", 5, value, value ? std::strlen(value) : 0);
        });
    }
    shaderc_compilation_result_t text = shaderc_compile_into_preprocessed_text(compiler, MACROS, std::strlen(MACROS),
                                                                               shaderc_vertex_shader, "a", "", nullptr);
    std::printf("%.*s", static_cast<int>(shaderc_result_get_length(text)), shaderc_result_get_bytes(text));
    shaderc_result_release(text);
    text = shaderc_compile_into_spv_assembly(compiler, MACROS, std::strlen(MACROS), shaderc_vertex_shader, "a", "",
                                             nullptr);
    print("assembled",
          shaderc_assemble_into_spv(compiler, shaderc_result_get_bytes(text), shaderc_result_get_length(text), nullptr),
          Facts::Instructions);
    shaderc_result_release(text);
    Options options = shaderc_compile_options_initialize();
    print("bad assembly", shaderc_assemble_into_spv(compiler, "OpNope", 6, options), Facts::Instructions);
    shaderc_compile_options_release(options);
}

void versions() {
    unsigned version = 0, revision = 0;
    shaderc_get_spv_version(&version, &revision);
    std::printf("SPIR-V %x, revision %u\n", version, revision);
    for (const char *text : {"450", "450core", "310es", "310", "100es", "140compatibility", "455", "es", ""}) {
        int number = 0;
        shaderc_profile profile = shaderc_profile_none;
        const bool is_known = shaderc_parse_version_profile(text, &number, &profile);
        std::printf("`%s`: %d, %d, %d\n", text, is_known, is_known ? number : 0, is_known ? profile : 0);
    }
}

} // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    compiler = shaderc_compiler_initialize();
    kinds();
    targets();
    switches();
    bindings();
    optimization();
    messages();
    texts();
    versions();
    shaderc_compiler_release(compiler);
}
