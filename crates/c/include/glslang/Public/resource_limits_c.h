/* Resource limits for glslang's C interface, as libglasswing_c serves it. */

#ifndef GLASSWING_RESOURCE_LIMITS_C_H
#define GLASSWING_RESOURCE_LIMITS_C_H

#include "../Include/glslang_c_interface.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One set of limits for the whole process, which the caller may change. It starts as the defaults. */
glslang_resource_t *glslang_resource(void);
const glslang_resource_t *glslang_default_resource(void);
/* The defaults as the text of a .conf file. Do not free it. */
const char *glslang_default_resource_string(void);
/* Applies the NAME VALUE pairs of a .conf file. */
void glslang_decode_resource_limits(glslang_resource_t *limits, char *text);

#ifdef __cplusplus
}
#endif

#endif
