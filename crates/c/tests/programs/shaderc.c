#include <assert.h>
#include <pthread.h>
#include <shaderc/shaderc.h>
#include <stdlib.h>
#include <string.h>

static const char *SHADER = "#version 450\n#pragma shader_stage(compute)\n#include NAME\n"
                            "buffer Data { float x[]; };\nvoid main() { x[0] *= GAIN; }\n";

static shaderc_compiler_t compiler;
static shaderc_compile_options_t options;

static shaderc_include_result *find(void *context, const char *name, int type, const char *includer, size_t depth) {
    assert(context == &compiler && depth == 1 && !strcmp(includer, "a.glsl"));
    bool exists = strcmp(name, "gain.glsl") == 0;
    /* Only what is not found beside the shader is asked for again. */
    assert(type == shaderc_include_type_relative || !exists);
    const char *content = exists ? "#define GAIN 2.5" : "not in the archive";
    shaderc_include_result *result = malloc(sizeof *result);
    *result = (shaderc_include_result){"gain.glsl", exists ? 9 : 0, content, strlen(content), NULL};
    return result;
}

static void release(void *context, shaderc_include_result *result) {
    (void)context;
    free(result);
}

static shaderc_compilation_result_t compile(const char *text, shaderc_compile_options_t with) {
    return shaderc_compile_into_spv(compiler, text, strlen(text), shaderc_glsl_infer_from_source, "a.glsl", "main", with);
}

static void *compile_again(void *first) {
    for (int round = 0; round < 5; round++) {
        shaderc_compilation_result_t result = compile(SHADER, options);
        size_t length = shaderc_result_get_length(result);
        assert(length == shaderc_result_get_length(first));
        assert(memcmp(shaderc_result_get_bytes(result), shaderc_result_get_bytes(first), length) == 0);
        shaderc_result_release(result);
    }
    return NULL;
}

static void expect_failure(shaderc_compilation_result_t result, shaderc_compilation_status status, const char *text) {
    assert(shaderc_result_get_compilation_status(result) == status && shaderc_result_get_num_errors(result) > 0);
    assert(strstr(shaderc_result_get_error_message(result), text) && shaderc_result_get_length(result) == 0);
    shaderc_result_release(result);
}

int main(void) {
    compiler = shaderc_compiler_initialize();
    options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compile_options_set_auto_bind_uniforms(options, true);
    shaderc_compile_options_set_binding_base(options, shaderc_uniform_kind_storage_buffer, 40);
    shaderc_compile_options_set_include_callbacks(options, find, release, &compiler);
    shaderc_compile_options_add_macro_definition(options, "NAME", 4, "\"gain.glsl\"", 11);

    shaderc_compilation_result_t first = compile(SHADER, options);
    assert(shaderc_result_get_compilation_status(first) == shaderc_compilation_status_success);
    assert(((const uint32_t *)shaderc_result_get_bytes(first))[1] == shaderc_spirv_version_1_5);
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert(pthread_create(&threads[i], NULL, compile_again, first) == 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    shaderc_result_release(first);

    shaderc_compilation_result_t text =
        shaderc_compile_into_spv_assembly(compiler, SHADER, strlen(SHADER), shaderc_compute_shader, "a.glsl", "", options);
    assert(strstr(shaderc_result_get_bytes(text), "Binding 40") && strstr(shaderc_result_get_bytes(text), "%float 2.5"));
    shaderc_result_release(text);

    shaderc_compile_options_t other = shaderc_compile_options_clone(options);
    shaderc_compile_options_add_macro_definition(other, "NAME", 4, "\"absent\"", 8);
    expect_failure(compile(SHADER, other), shaderc_compilation_status_compilation_error, "not in the archive");
    shaderc_compile_options_release(other);
    expect_failure(compile("#version 450\nvoid main() {}", NULL), shaderc_compilation_status_invalid_stage, "stage");
    expect_failure(shaderc_assemble_into_spv(compiler, "OpNope", 6, NULL), shaderc_compilation_status_invalid_assembly,
                   "assembly:1: error: there is no such opcode");
    shaderc_compilation_result_t assembled = shaderc_assemble_into_spv(compiler, "OpCapability Shader", 19, NULL);
    const uint32_t *assembled_words = (const uint32_t *)shaderc_result_get_bytes(assembled);
    assert(shaderc_result_get_length(assembled) == 28 && assembled_words[1] == 0x10000 && assembled_words[6] == 1);
    shaderc_result_release(assembled);

    int version;
    shaderc_profile profile;
    assert(shaderc_parse_version_profile("310es", &version, &profile) && version == 310 && profile == shaderc_profile_es);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return 0;
}
