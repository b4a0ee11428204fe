// glslang's C++ interface, as inline classes over glasswing's C library.
//
// Parse each TShader, add it to a TProgram, link, and hand the program's TIntermediate for a stage to GlslangToSpv.
// An object belongs to one thread at a time; any number of threads may each use their own.

#ifndef GLASSWING_GLSLANG_PUBLIC_SHADERLANG_H
#define GLASSWING_GLSLANG_PUBLIC_SHADERLANG_H

// Programs count on these two, which the original includes.
#include <cstring>
#include <utility>

#include "../Include/visibility.h"
#include "../glasswing/program.h"
#include "../glasswing/shader.h"

// There is nothing to set up, so these four need not be called.
inline int ShInitialize() { return 1; }
inline int ShFinalize() { return 1; }

namespace glslang {

inline bool InitializeProcess() { return true; }
inline void FinalizeProcess() {}

struct Version {
    int major, minor, patch;
    const char *flavor;
};

inline Version GetVersion() {
    glslang_version_t version;
    glslang_get_version(&version);
    return {version.major, version.minor, version.patch, version.flavor};
}

inline const char *GetEsslVersionString() { return "OpenGL ES GLSL 3.20 glasswing"; }
inline const char *GetGlslVersionString() { return "4.60 glasswing"; }
// The generator that a module's header names.
inline int GetKhronosToolId() { return 0; }

inline const char *StageName(EShLanguage stage) {
    const char *const names[] = {"vertex",
                                 "tessellation control",
                                 "tessellation evaluation",
                                 "geometry",
                                 "fragment",
                                 "compute",
                                 "ray-generation",
                                 "intersection",
                                 "any-hit",
                                 "closest-hit",
                                 "miss",
                                 "callable",
                                 "task",
                                 "mesh"};
    return static_cast<unsigned>(stage) < EShLangCount ? names[stage] : "unknown stage";
}

} // namespace glslang

#endif
