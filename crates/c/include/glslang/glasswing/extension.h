/* What the C++ classes need of the library beyond glslang's C interface. Programs should not use it directly. */

#ifndef GLASSWING_GLSLANG_EXTENSION_H
#define GLASSWING_GLSLANG_EXTENSION_H

#include <stddef.h>

#include "../Include/glslang_c_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of the input's code. The lengths and the names may be null, and a length negative. The texts are copied. */
void glasswing_shader_set_strings(glslang_shader_t *shader, const char *const *texts, const int *lengths,
                                  const char *const *names, size_t count);
/* The dialect of the text, and the value of its macro, VULKAN or GL_SPIRV. */
void glasswing_shader_set_semantics(glslang_shader_t *shader, int client, int version);
void glasswing_shader_set(glslang_shader_t *shader, const char *option, const char *text, unsigned number);

/* Gives a new program that holds only the module and its messages. `file` names the shader in debug information. */
glslang_program_t *glasswing_program_generate(const glslang_program_t *program, int stage,
                                              const glslang_spv_options_t *options, const char *file);
void glasswing_disassemble(const unsigned *words, size_t count, bool is_standard,
                           void (*write)(void *context, const char *text, size_t length), void *context);

typedef struct {
    int version, profile;
    unsigned local_size[3], tile_shading_rate[3];
} glasswing_stage_facts_t;

int glasswing_program_stage_facts(glslang_program_t *program, int stage, glasswing_stage_facts_t *facts);

typedef enum {
    GLASSWING_UNIFORMS,
    GLASSWING_UNIFORM_BLOCKS,
    GLASSWING_BUFFER_VARIABLES,
    GLASSWING_BUFFER_BLOCKS,
    GLASSWING_INPUTS,
    GLASSWING_OUTPUTS,
    GLASSWING_LIST_COUNT
} glasswing_list_t;

typedef struct {
    const char *name;
    size_t type;
    int offset, gl_type, size, index, counter_index, members, array_stride, top_level_size, top_level_stride;
    unsigned stages;
} glasswing_variable_t;

/* The number of each bit. */
typedef enum {
    GLASSWING_ARRAYED,
    GLASSWING_SHADOW,
    GLASSWING_MULTISAMPLED,
    GLASSWING_IMAGE,
    GLASSWING_COMBINED,
    GLASSWING_PURE_SAMPLER,
    GLASSWING_EXTERNAL,
    GLASSWING_YUV
} glasswing_sampler_flag_t;

typedef enum {
    GLASSWING_INVARIANT,
    GLASSWING_NO_CONTRACTION,
    GLASSWING_CENTROID,
    GLASSWING_SMOOTH,
    GLASSWING_FLAT,
    GLASSWING_NO_PERSPECTIVE,
    GLASSWING_PATCH,
    GLASSWING_SAMPLE,
    GLASSWING_COHERENT,
    GLASSWING_VOLATILE,
    GLASSWING_RESTRICT,
    GLASSWING_READ_ONLY,
    GLASSWING_WRITE_ONLY,
    GLASSWING_HIDDEN,
    GLASSWING_PUSH_CONSTANT,
    GLASSWING_SHADER_RECORD
} glasswing_qualifier_flag_t;

typedef struct {
    unsigned basic_type, dim, vector_size, flags;
} glasswing_sampler_t;

typedef struct {
    unsigned storage, precision, packing, matrix, format, flags;
    int location, component, index, set, binding, offset, align, attachment; /* -1 if absent. */
    const char *built_in, *semantic;
} glasswing_qualifiers_t;

typedef struct {
    unsigned basic_type, vector_size, columns, rows;
    glasswing_sampler_t sampler;
    glasswing_qualifiers_t qualifiers;
    const unsigned *array_sizes;
    size_t array_depth;
    const size_t *members; /* Each stands before this type. */
    size_t member_count;
    const char *type_name, *field_name, *text;
} glasswing_type_t;

/* The program owns the arrays, until it reflects again. Types are named by their index. */
int glasswing_program_reflect(glslang_program_t *program, int options);
const glasswing_variable_t *glasswing_program_variables(const glslang_program_t *program, unsigned list, size_t *count);
const glasswing_type_t *glasswing_program_types(const glslang_program_t *program, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
