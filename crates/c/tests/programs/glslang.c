#include <assert.h>
#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdlib.h>
#include <string.h>

static const char *FRAGMENT = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"gain.glsl\"\n"
                              "uniform texture2D map; uniform sampler how; in vec2 uv; out vec4 color;\n"
                              "void main() { color = texture(sampler2D(map, how), uv) * GAIN * EXTRA; }\n";

static glsl_include_result_t *find(void *open_count, const char *name, const char *includer, size_t depth) {
    (void)includer;
    assert(depth == 1 && strcmp(name, "gain.glsl") == 0);
    glsl_include_result_t *result = malloc(sizeof *result);
    *result = (glsl_include_result_t){"gain.glsl", "#define GAIN 0.5 and more", 16};
    ++*(int *)open_count;
    return result;
}

static int release(void *open_count, glsl_include_result_t *result) {
    --*(int *)open_count;
    free(result);
    return 0;
}

static glslang_input_t input_for(glslang_stage_t stage, const char *code) {
    return (glslang_input_t){
        .language = GLSLANG_SOURCE_GLSL,
        .stage = stage,
        .client = GLSLANG_CLIENT_VULKAN,
        .client_version = GLSLANG_TARGET_VULKAN_1_1,
        .target_language = GLSLANG_TARGET_SPV,
        .target_language_version = GLSLANG_TARGET_SPV_1_3,
        .code = code,
        .default_version = 100,
        .default_profile = GLSLANG_NO_PROFILE,
        .resource = glslang_default_resource(),
    };
}

static bool holds(glslang_program_t *program, const void *part, size_t size) {
    const char *bytes = (const char *)glslang_program_SPIRV_get_ptr(program);
    for (size_t at = 0; at + size <= 4 * glslang_program_SPIRV_get_size(program); at++) {
        if (memcmp(bytes + at, part, size) == 0) return true;
    }
    return false;
}

static void compiles_with_includes_and_shifts(void) {
    int open_count = 0;
    glslang_input_t input = input_for(GLSLANG_STAGE_FRAGMENT, FRAGMENT);
    input.callbacks = (glsl_include_callbacks_t){.include_local = find, .free_include_result = release};
    input.callbacks_ctx = &open_count;
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_shader_set_preamble(shader, "#define EXTRA 3.0\n");
    assert(glslang_shader_preprocess(shader, &input) && open_count == 0);
    assert(strstr(glslang_shader_get_preprocessed_code(shader), "* 0.5 * 3.0"));
    /* Options may be set between the two steps. */
    glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS | GLSLANG_SHADER_AUTO_MAP_LOCATIONS);
    glslang_shader_shift_binding(shader, GLSLANG_RESOURCE_TYPE_TEXTURE, 77);
    assert(glslang_shader_parse(shader, &input));

    /* One shader can be in several programs. */
    for (int round = 0; round < 2; round++) {
        glslang_program_t *program = glslang_program_create();
        glslang_program_add_shader(program, shader);
        assert(glslang_program_link(program, GLSLANG_MSG_SPV_RULES_BIT | GLSLANG_MSG_VULKAN_RULES_BIT));
        assert(glslang_program_map_io(program));
        glslang_program_set_source_file(program, GLSLANG_STAGE_FRAGMENT, "lit.frag");
        glslang_spv_options_t options = {.generate_debug_info = round, .emit_nonsemantic_shader_debug_info = round};
        glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_FRAGMENT, &options);
        assert(!glslang_program_SPIRV_get_messages(program));
        unsigned *words = malloc(4 * glslang_program_SPIRV_get_size(program));
        glslang_program_SPIRV_get(program, words);
        assert(words[0] == 0x07230203 && words[1] == 0x10300);
        free(words);
        const unsigned binding_77[] = {33, 77};
        assert(holds(program, binding_77, sizeof binding_77));
        assert(holds(program, "lit.frag", 8) == round && holds(program, "NonSemantic", 11) == round);
        glslang_program_SPIRV_generate(program, GLSLANG_STAGE_VERTEX);
        assert(glslang_program_SPIRV_get_size(program) == 0 && glslang_program_SPIRV_get_messages(program));
        glslang_program_delete(program);
    }
    glslang_shader_delete(shader);
}

static void reports_each_step_that_fails(void) {
    glslang_resource_t limits = *glslang_default_resource();
    glslang_decode_resource_limits(&limits, "MaxComputeWorkGroupSizeX 4 whileLoops 0");
    assert(limits.max_compute_work_group_size_x == 4 && !limits.limits.while_loops && limits.limits.do_while_loops);
    glslang_input_t input = input_for(GLSLANG_STAGE_COMPUTE, "#version 450\nlayout(local_size_x = 8) in;\n");
    input.resource = &limits;
    glslang_shader_t *shader = glslang_shader_create(&input);
    assert(glslang_shader_preprocess(shader, &input) && !glslang_shader_parse(shader, &input));
    assert(strstr(glslang_shader_get_info_log(shader), "ERROR: 0:2: "));

    input.resource = glslang_default_resource();
    assert(glslang_shader_parse(shader, &input));
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    assert(!glslang_program_link(program, 0) && strstr(glslang_program_get_info_log(program), "entry point"));
    glslang_program_delete(program);

    input.code = "#version 450\n#error stop\n";
    assert(!glslang_shader_preprocess(shader, &input) && strstr(glslang_shader_get_info_log(shader), "stop"));
    glslang_shader_delete(shader);
    assert(!glslang_shader_create(NULL) && !glslang_program_link(NULL, 0));
}

static void takes_options_after_linking(void) {
    glslang_resource_t limits = *glslang_default_resource();
    limits.limits.non_inductive_for_loops = false;
    glslang_input_t input = input_for(GLSLANG_STAGE_COMPUTE, "#version 450\nvoid uncalled() {}\n"
                                      "void main() { float never_used; for (int i = 0; i < 2; i++) {} }\n");
    input.resource = &limits;
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    assert(glslang_shader_parse(shader, &input) && glslang_program_link(program, 0));

    glslang_spv_options_t exported = {.compile_only = true}, described = {.emit_nonsemantic_shader_debug_info = true};
    glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_COMPUTE, &exported);
    assert(holds(program, "uncalled", 8) && !holds(program, "never_used", 10));
    glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_COMPUTE, &described);
    assert(!holds(program, "uncalled", 8) && holds(program, "never_used", 10));
    glslang_program_delete(program);
    glslang_shader_delete(shader);
}

static void validates_and_warns_of_idle_options(void) {
    glslang_input_t input = input_for(GLSLANG_STAGE_COMPUTE, "#version 450\n"
                                      "layout(binding = 0) uniform sampler2DRect map;\nvoid main() { map; }\n");
    input.messages |= GLSLANG_MSG_BUILTIN_SYMBOL_TABLE_BIT;
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    assert(glslang_shader_parse(shader, &input) && glslang_program_link(program, 0));
    assert(strstr(glslang_shader_get_info_log(shader), "SYMBOL_TABLE_BIT has no effect"));

    glslang_spv_options_t options = {.validate = true};
    glslang_program_SPIRV_generate_with_options(program, GLSLANG_STAGE_COMPUTE, &options);
    assert(strstr(glslang_program_SPIRV_get_messages(program), "ERROR: the module is not valid"));
    assert(glslang_program_SPIRV_get_size(program) > 0);
    glslang_program_delete(program);
    glslang_shader_delete(shader);
}

/* The first answer defines a macro, and each later one uses it. */
static glsl_include_result_t *count_asks(void *asks, const char *name, const char *includer, size_t depth) {
    static glsl_include_result_t first = {"first", "#define N 1\n", 12}, later = {"later", "int n = N;\n", 11};
    (void)name, (void)includer, (void)depth;
    return (*(int *)asks)++ == 0 ? &first : &later;
}

static void asks_once_for_each_directive_whatever_changes_late(void) {
    glslang_input_t input = input_for(GLSLANG_STAGE_COMPUTE,
                                      "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                                      "#include \"same\"\n#include \"same\"\n"
                                      "#ifdef LATE\n#error\n#endif\nbuffer B { int b; };\nvoid main() { b = n; }\n");
    int asks = 0;
    input.callbacks = (glsl_include_callbacks_t){.include_local = count_asks};
    input.callbacks_ctx = &asks;
    glslang_shader_t *shader = glslang_shader_create(&input);
    assert(glslang_shader_preprocess(shader, &input) && asks == 2);
    glslang_shader_set_options(shader, GLSLANG_SHADER_AUTO_MAP_BINDINGS);
    assert(glslang_shader_parse(shader, &input));
    glslang_shader_set_preamble(shader, "#define LATE\n");
    assert(glslang_shader_parse(shader, &input) && asks == 2);

    /* A program keeps what it needs of its shaders. */
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    glslang_shader_delete(shader);
    assert(glslang_program_link(program, 0) && glslang_program_map_io(program));
    glslang_program_delete(program);
}

static void generates_without_a_client(void) {
    glslang_input_t input = input_for(GLSLANG_STAGE_FRAGMENT, "#version 120\n#if defined VULKAN || defined GL_SPIRV\n"
                                      "#error\n#endif\nuniform float z;\nvoid main() { gl_FragDepth = z; }\n");
    input.client = GLSLANG_CLIENT_NONE, input.messages = GLSLANG_MSG_DEFAULT_BIT;
    glslang_shader_t *shader = glslang_shader_create(&input);
    glslang_program_t *program = glslang_program_create();
    glslang_program_add_shader(program, shader);
    assert(glslang_shader_parse(shader, &input) && glslang_program_link(program, 0));
    glslang_program_SPIRV_generate(program, GLSLANG_STAGE_FRAGMENT);
    assert(glslang_program_SPIRV_get_size(program) > 0 && !glslang_program_SPIRV_get_messages(program));
    glslang_program_delete(program);
    glslang_shader_delete(shader);
}

int main(void) {
    assert(glslang_initialize_process());
    compiles_with_includes_and_shifts();
    reports_each_step_that_fails();
    takes_options_after_linking();
    validates_and_warns_of_idle_options();
    asks_once_for_each_directive_whatever_changes_late();
    generates_without_a_client();
    glslang_finalize_process();
    return 0;
}
