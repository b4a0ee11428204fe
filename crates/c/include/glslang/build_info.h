/* The release of glslang whose interface this is. */

#ifndef GLASSWING_GLSLANG_BUILD_INFO_H
#define GLASSWING_GLSLANG_BUILD_INFO_H

#define GLSLANG_VERSION_MAJOR 16
#define GLSLANG_VERSION_MINOR 6
#define GLSLANG_VERSION_PATCH 0
#define GLSLANG_VERSION_FLAVOR "glasswing"

#define GLASSWING_VERSION_NUMBER(major, minor, patch) ((major)*1000000 + (minor)*1000 + (patch))
#define GLASSWING_GLSLANG_VERSION                                                                                      \
    GLASSWING_VERSION_NUMBER(GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH)

#define GLSLANG_VERSION_GREATER_THAN(major, minor, patch)                                                              \
    (GLASSWING_GLSLANG_VERSION > GLASSWING_VERSION_NUMBER(major, minor, patch))
#define GLSLANG_VERSION_GREATER_OR_EQUAL_TO(major, minor, patch)                                                       \
    (GLASSWING_GLSLANG_VERSION >= GLASSWING_VERSION_NUMBER(major, minor, patch))
#define GLSLANG_VERSION_LESS_THAN(major, minor, patch)                                                                 \
    (GLASSWING_GLSLANG_VERSION < GLASSWING_VERSION_NUMBER(major, minor, patch))
#define GLSLANG_VERSION_LESS_OR_EQUAL_TO(major, minor, patch)                                                          \
    (GLASSWING_GLSLANG_VERSION <= GLASSWING_VERSION_NUMBER(major, minor, patch))

#endif
