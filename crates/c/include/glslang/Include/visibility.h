/* The classes are inline, so nothing needs to be marked for export. */

#ifndef GLASSWING_GLSLANG_INCLUDE_VISIBILITY_H
#define GLASSWING_GLSLANG_INCLUDE_VISIBILITY_H

#ifndef GLSLANG_EXPORT
#define GLSLANG_EXPORT
#endif

#endif
