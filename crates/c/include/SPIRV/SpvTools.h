// The path that this header has in glslang's source tree.

#include "../glslang/SPIRV/SpvTools.h"
