// The mapper and the resolver with which TProgram::mapIO numbers all stages together.
//
// A resolver of the caller's own would walk the tree. So these have no methods to override, and a program that has
// such a resolver does not compile, where it would otherwise get other bindings in silence.

#ifndef GLASSWING_GLSLANG_MACHINEINDEPENDENT_IOMAPPER_H
#define GLASSWING_GLSLANG_MACHINEINDEPENDENT_IOMAPPER_H

#include "localintermediate.h"

namespace glslang {

class TIoMapResolver {
public:
    virtual ~TIoMapResolver() = default;

private:
    friend class TDefaultGlslIoResolver;
    TIoMapResolver() = default;
};

class TDefaultGlslIoResolver final : public TIoMapResolver {
public:
    explicit TDefaultGlslIoResolver(const TIntermediate &) {}
};

class TIoMapper {
public:
    virtual ~TIoMapper() = default;

    // Gives false, as no block is made a push constant by its size. TShader::addBlockStorageOverride does it by name.
    bool setAutoPushConstantBlock(const char *, unsigned, TLayoutPacking) { return false; }

private:
    friend class TProgram;
    virtual bool mapsAllStages() const { return false; }
};

class TGlslIoMapper final : public TIoMapper {
    bool mapsAllStages() const override { return true; }
};

// The caller deletes it.
inline TIoMapper *GetGlslIoMapper() { return new TGlslIoMapper; }

} // namespace glslang

#endif
