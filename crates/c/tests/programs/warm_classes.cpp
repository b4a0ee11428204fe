// What `bench warm` measures through the C interface, through the classes.
//
// Usage: warm_classes LIST REPEATS    Each line of LIST is a stage's suffix and a path. It prints each best time in µs.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <sstream>

namespace {

bool compile(EShLanguage stage, const char *text) {
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    glslang::TShader shader(stage);
    shader.setStrings(&text, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 100, false, rules) || !program.link(rules) || !program.mapIO())
        return false;
    std::vector<unsigned> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    return !words.empty();
}

// Negative if the shader does not compile.
double best_microseconds(EShLanguage stage, const std::string &text, int repeats) {
    double best = 0;
    for (int run = 0; run < repeats; run++) {
        const auto start = std::chrono::steady_clock::now();
        if (!compile(stage, text.c_str())) return -1;
        const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
        best = run == 0 ? time.count() : std::min(best, time.count());
    }
    return best;
}

} // namespace

int main(int count, char **arguments) {
    if (count != 3) return 2;
    const std::vector<std::string> suffixes = {"vert", "tesc",  "tese",  "geom",  "frag",  "comp", "rgen",
                                               "rint", "rahit", "rchit", "rmiss", "rcall", "task", "mesh"};
    glslang::InitializeProcess();
    std::ifstream list(arguments[1]);
    for (std::string suffix, path; list >> suffix >> std::ws && std::getline(list, path);) {
        const auto stage =
            static_cast<EShLanguage>(std::find(suffixes.begin(), suffixes.end(), suffix) - suffixes.begin());
        std::ostringstream text;
        text << std::ifstream(path).rdbuf();
        const double best = best_microseconds(stage, text.str(), std::stoi(arguments[2]));
        if (best >= 0) std::printf("%s %.1f\n", path.c_str(), best);
    }
    glslang::FinalizeProcess();
}
