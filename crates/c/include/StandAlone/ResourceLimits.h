// The default limits, under the names that they had before glslang 12.

#ifndef GLASSWING_STANDALONE_RESOURCELIMITS_H
#define GLASSWING_STANDALONE_RESOURCELIMITS_H

#include "../glslang/Public/ResourceLimits.h"

namespace glslang {

static const TBuiltInResource &DefaultTBuiltInResource = *GetDefaultResources();

using ::DecodeResourceLimits;
using ::GetDefaultTBuiltInResourceString;

} // namespace glslang

#endif
