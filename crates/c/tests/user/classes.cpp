#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

int main() {
    const char *text = "#version 450\nvoid main() {}\n";
    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    glslang::InitializeProcess();
    glslang::TShader shader(EShLangCompute);
    shader.setStrings(&text, 1);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!shader.parse(GetDefaultResources(), 100, false, rules) || !program.link(rules)) return 1;
    std::vector<unsigned> words;
    glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words);
    return !words.empty() && std::string(glslang::GetVersion().flavor) == "glasswing" ? 0 : 1;
}
