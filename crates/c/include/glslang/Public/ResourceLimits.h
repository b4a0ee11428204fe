// The default limits, and their text form.

#ifndef GLASSWING_GLSLANG_PUBLIC_RESOURCELIMITS_H
#define GLASSWING_GLSLANG_PUBLIC_RESOURCELIMITS_H

#include <string>

#include "../Include/ResourceLimits.h"
#include "../Include/visibility.h"
#include "resource_limits_c.h"

// One set of limits for the whole process, which the caller may change. It starts as the defaults.
inline TBuiltInResource *GetResources() { return reinterpret_cast<TBuiltInResource *>(glslang_resource()); }

inline const TBuiltInResource *GetDefaultResources() {
    return reinterpret_cast<const TBuiltInResource *>(glslang_default_resource());
}

// The defaults as the text of a .conf file.
inline std::string GetDefaultTBuiltInResourceString() { return glslang_default_resource_string(); }

// Applies the NAME VALUE pairs of a .conf file.
inline void DecodeResourceLimits(TBuiltInResource *resources, char *config) {
    glslang_decode_resource_limits(reinterpret_cast<glslang_resource_t *>(resources), config);
}

#endif
