// Of glslang's calls into SPIRV-Tools, the one that needs none of its types. SpvOptions asks for validation and
// optimization.

#ifndef GLASSWING_GLSLANG_SPIRV_SPVTOOLS_H
#define GLASSWING_GLSLANG_SPIRV_SPVTOOLS_H

#include "GlslangToSpv.h"
#include "disassemble.h"

namespace glslang {

// As standard assembly.
inline void SpirvToolsDisassemble(std::ostream &out, const std::vector<unsigned> &words) {
    out << glasswing::disassemble(words, glasswing::Listing::Standard);
}

} // namespace glslang

#endif
