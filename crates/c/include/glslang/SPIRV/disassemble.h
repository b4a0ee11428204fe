// A module as text.

#ifndef GLASSWING_GLSLANG_SPIRV_DISASSEMBLE_H
#define GLASSWING_GLSLANG_SPIRV_DISASSEMBLE_H

#include <iostream>
#include <string>
#include <vector>

#include "../glasswing/extension.h"

namespace glslang {
namespace glasswing {

enum class Listing { Glslang, Standard };

inline std::string disassemble(const std::vector<unsigned> &words, Listing listing) {
    std::string text;
    const auto keep = [](void *context, const char *given, size_t length) {
        static_cast<std::string *>(context)->assign(given, length);
    };
    glasswing_disassemble(words.data(), words.size(), listing == Listing::Standard, keep, &text);
    return text;
}

} // namespace glasswing
} // namespace glslang

namespace spv {

// As `glslang -H` lists it.
inline void Disassemble(std::ostream &out, const std::vector<unsigned> &words) {
    out << glslang::glasswing::disassemble(words, glslang::glasswing::Listing::Glslang);
}

} // namespace spv

#endif
