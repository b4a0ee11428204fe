// Profiles and versions.

#ifndef GLASSWING_GLSLANG_MACHINEINDEPENDENT_VERSIONS_H
#define GLASSWING_GLSLANG_MACHINEINDEPENDENT_VERSIONS_H

enum EProfile : unsigned {
    EBadProfile = 0,
    ENoProfile = 1,
    ECoreProfile = 2,
    ECompatibilityProfile = 4,
    EEsProfile = 8,
    EProfileCount
};

namespace glslang {

inline const char *ProfileName(EProfile profile) {
    const char *const names[] = {"none", "core", "compatibility", "es"};
    for (unsigned bit = 0; bit < 4; bit++) {
        if (profile == 1U << bit) return names[bit];
    }
    return "unknown profile";
}

struct SpvVersion {
    unsigned spv = 0;
    int vulkanGlsl = 0, vulkan = 0, openGl = 0;
    bool vulkanRelaxed = false;
};

} // namespace glslang

#endif
