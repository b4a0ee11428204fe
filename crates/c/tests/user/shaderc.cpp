#include <shaderc/shaderc.hpp>

int main() {
    const shaderc::Compiler compiler;
    const auto result = compiler.CompileGlslToSpv("#version 450\nvoid main() {}\n", shaderc_compute_shader, "a.comp");
    // The third word names the generator, which tells our module from shaderc's.
    return result.GetNumErrors() == 0 && result.begin()[2] == 0 ? 0 : 1;
}
