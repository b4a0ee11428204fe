// What a careless caller does to each C++ interface: null pointers, calls out of order, callbacks that fail or throw,
// and many threads. Each must give an error or the right result.

#include <SPIRV/GlslangToSpv.h>
#include <SPIRV/SpvTools.h>
#include <StandAlone/DirStackFileIncluder.h>
#include <StandAlone/ResourceLimits.h>
#include <dxc/dxcapi.h>
#include <glslang/Public/ShaderLang.h>
#include <shaderc/shaderc.hpp>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <sstream>
#include <stdexcept>
#include <thread>

#define CHECK(condition)                                                                                               \
    ((condition) ? void() : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), std::exit(1)))

using namespace glslang;

namespace {

using Words = std::vector<unsigned>;

const auto RULES = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
const char *const PLAIN = "#version 450\nlayout(binding = 3) buffer Data { float x; };\nvoid main() { x = 1.; }\n";
const char *const INCLUDING =
    "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"misuse.h\"\nvoid main() {}\n";
const char *const HLSL = "#include \"misuse.h\"\n[numthreads(1, 1, 1)] void main() {}\n";

bool says(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

Words compile(TShader &shader, TShader::Includer &includer, const char *const &text) {
    shader.setStrings(&text, 1);
    TProgram program;
    program.addShader(&shader);
    Words words;
    if (shader.parse(&DefaultTBuiltInResource, 100, false, RULES, includer) && program.link(RULES)) {
        GlslangToSpv(*program.getIntermediate(EShLangCompute), words);
    }
    return words;
}

Words compile_plain() {
    TShader shader(EShLangCompute);
    TShader::ForbidIncluder none;
    return compile(shader, none, PLAIN);
}

void null_pointers() {
    TShader shader(EShLangCompute);
    const char *const nothing = nullptr;
    shader.setEntryPoint(nullptr), shader.setSourceFile(nullptr), shader.setPreamble(nullptr);
    shader.setGlobalUniformBlockName(nullptr), shader.addUniformLocationOverride(nullptr, 1);
    shader.setStrings(nullptr, 3);
    CHECK(!shader.parse(nullptr, 100, false, RULES) && says(shader.getInfoLog(), "ERROR"));
    shader.setStringsWithLengthsAndNames(&nothing, nullptr, &nothing, 1);
    CHECK(!shader.parse(nullptr, 100, false, RULES));
    TShader::ForbidIncluder none;
    shader.setStrings(&PLAIN, 1);
    CHECK(shader.preprocess(nullptr, 100, ENoProfile, false, false, RULES, nullptr, none));

    TShader stageless(EShLangCount);
    CHECK(!stageless.parse(nullptr, 100, false, RULES) && says(stageless.getInfoLog(), "stage"));
    TProgram program;
    program.addShader(nullptr), program.addShader(&stageless);
    CHECK(!program.link(RULES) && says(program.getInfoLog(), "ERROR") && !program.getIntermediate(EShLangCount));
    CHECK(program.getReflectionIndex(nullptr) == -1 && !program.getUniform(-1).getType());
    DecodeResourceLimits(nullptr, nullptr);
    std::ostringstream listing;
    spv::Disassemble(listing, {}), SpirvToolsDisassemble(listing, {1, 2, 3});
    CHECK(says(listing.str(), "error"));
}

void calls_out_of_order() {
    TShader unparsed(EShLangCompute);
    Words words;
    spv::SpvBuildLogger logger;
    GlslangToSpv(*unparsed.getIntermediate(), words, &logger);
    CHECK(words.empty() && says(logger.getAllMessages(), "not been parsed"));
    TProgram early;
    early.addShader(&unparsed);
    CHECK(!early.mapIO() && !early.buildReflection() && early.getNumUniformBlocks() == 0 && early.getLocalSize(0) == 0);
    CHECK(!early.link(RULES) && !early.mapIO() && !early.buildReflection());

    // One shader serves two programs, and dies before them.
    TProgram first, second;
    {
        TShader shader(EShLangCompute);
        shader.setStrings(&PLAIN, 1);
        CHECK(shader.parse(nullptr, 100, false, RULES) && shader.parse(nullptr, 100, false, RULES));
        shader.setShiftSsboBinding(10);
        first.addShader(&shader), second.addShader(&shader);
        CHECK(first.link(RULES) && second.link(RULES));
    }
    CHECK(first.mapIO() && first.mapIO() && first.buildReflection() && first.getUniformBlockBinding(0) == 13);
    CHECK(first.getUniformBlockTType(0)->getStruct()->at(0).type->getFieldName() == "x");
    GlslangToSpv(*second.getIntermediate(EShLangCompute), words);
    CHECK(words == compile_plain());
}

class Throwing : public TShader::Includer {
public:
    explicit Throwing(bool throws_late) : throws_late_(throws_late) {}

    IncludeResult *includeLocal(const char *, const char *, size_t) override {
        if (!throws_late_) throw std::runtime_error("disk on fire");
        return new IncludeResult("empty", nullptr, 0, nullptr);
    }

    void releaseInclude(IncludeResult *result) override {
        delete result;
        throw 7;
    }

private:
    bool throws_late_;
};

void class_includers() {
    TShader shader(EShLangCompute);
    TShader::ForbidIncluder none;
    Throwing early(false), late(true);
    CHECK(compile(shader, none, INCLUDING).empty() && says(shader.getInfoLog(), "misuse.h"));
    CHECK(compile(shader, early, INCLUDING).empty() && says(shader.getInfoLog(), "disk on fire"));
    CHECK(compile(shader, late, INCLUDING).empty() && says(shader.getInfoLog(), "threw"));
    DirStackFileIncluder files;
    CHECK(compile(shader, files, INCLUDING).empty());
    std::ofstream("misuse.h") << "const int found = 1;\n";
    CHECK(!compile(shader, files, INCLUDING).empty() && files.getIncludedFiles().count("./misuse.h") == 1);
    std::remove("misuse.h");
}

class ThrowingForShaderc : public shaderc::CompileOptions::IncluderInterface {
    shaderc_include_result *GetInclude(const char *, shaderc_include_type, const char *, size_t) override {
        throw std::runtime_error("no");
    }
    void ReleaseInclude(shaderc_include_result *) override { CHECK(false); }
};

void shaderc_includers() {
    const shaderc::Compiler compiler;
    std::unique_ptr<shaderc::CompileOptions> first(new shaderc::CompileOptions);
    first->SetIncluder(std::unique_ptr<ThrowingForShaderc>(new ThrowingForShaderc));
    const shaderc::CompileOptions copy(*first);
    first.reset();
    CHECK(says(compiler.CompileGlslToSpv(INCLUDING, shaderc_compute_shader, "a", copy).GetErrorMessage(), "threw"));
    const shaderc::SpvCompilationResult none,
        module = compiler.CompileGlslToSpv(PLAIN, shaderc_compute_shader, nullptr);
    CHECK(none.GetCompilationStatus() == shaderc_compilation_status_null_result_object && none.begin() == none.end());
    CHECK(*module.begin() == 0x07230203);
}

// A handler that lives on the stack.
class Handler final : public IDxcIncludeHandler {
public:
    enum Fault { Fails, GivesNull, Throws };

    explicit Handler(Fault fault) : fault_(fault) {}
    HRESULT QueryInterface(REFIID, void **) override { return E_NOINTERFACE; }
    ULONG AddRef() override { return 2; }
    ULONG Release() override { return 1; }

    HRESULT LoadSource(LPCWSTR, IDxcBlob **) override {
        if (fault_ == Throws) throw std::runtime_error("no");
        return fault_ == Fails ? E_FAIL : S_OK;
    }

private:
    Fault fault_;
};

// Gives the messages of a failure, or the module's bytes.
std::string compile_hlsl(IDxcCompiler3 *compiler, const char *text, std::vector<LPCWSTR> arguments,
                         IDxcIncludeHandler *handler = nullptr) {
    const DxcBuffer source = {text, std::strlen(text), DXC_CP_ACP};
    CComPtr<IDxcResult> result;
    CHECK(SUCCEEDED(compiler->Compile(&source, arguments.data(), static_cast<UINT32>(arguments.size()), handler,
                                      IID_PPV_ARGS(&result))));
    HRESULT status = S_OK;
    CComPtr<IDxcBlob> blob;
    result->GetStatus(&status);
    result->GetOutput(FAILED(status) ? DXC_OUT_ERRORS : DXC_OUT_OBJECT, IID_PPV_ARGS(&blob), nullptr);
    return {static_cast<const char *>(blob->GetBufferPointer()), blob->GetBufferSize()};
}

const char *const PLAIN_HLSL = "RWBuffer<int> data; [numthreads(1, 1, 1)] void main() { data[0] = 1; }";

void dxc(IDxcCompiler3 *compiler) {
    Handler failing(Handler::Fails), silent(Handler::GivesNull);
    CHECK(says(compile_hlsl(compiler, HLSL, {L"-spirv", L"-Tcs_6_0"}, &failing), "misuse.h"));
    CHECK(says(compile_hlsl(compiler, HLSL, {L"-spirv", nullptr, L"-Tcs_6_0"}, &silent), "misuse.h"));
    CHECK(says(compile_hlsl(compiler, PLAIN_HLSL, {L"-Tcs_6_0"}), "no DXIL"));
    CHECK(says(compile_hlsl(compiler, PLAIN_HLSL, {L"-spirv", L"-T"}), "must follow"));

    const std::string module = compile_hlsl(compiler, PLAIN_HLSL, {L"-spirv", L"-Tcs_6_0"});
    const DxcBuffer words = {module.data(), module.size(), 0}, missing = {nullptr, 4, 0};
    CComPtr<IDxcResult> listing, none;
    CComPtr<IDxcBlobUtf8> text;
    CHECK(SUCCEEDED(compiler->Disassemble(&words, IID_PPV_ARGS(&listing))));
    listing->GetOutput(DXC_OUT_DISASSEMBLY, IID_PPV_ARGS(&text), nullptr);
    CHECK(says(text->GetStringPointer(), "OpImageWrite") &&
          text->GetStringLength() == std::strlen(text->GetStringPointer()));
    CHECK(FAILED(compiler->Compile(&missing, nullptr, 0, nullptr, IID_PPV_ARGS(&none))) && !none);
    CHECK(FAILED(compiler->Compile(&words, nullptr, 0, nullptr, __uuidof(IDxcResult), nullptr)));
    CHECK(FAILED(listing->GetStatus(nullptr)) && FAILED(listing->GetResult(nullptr)));

    CComPtr<IDxcUtils> utils;
    CComPtr<IDxcBlobEncoding> blob;
    CComPtr<IDxcBlob> part;
    CComPtr<IDxcBlobWide> wide;
    DxcCreateInstance(CLSID_DxcUtils, IID_PPV_ARGS(&utils));
    CHECK(FAILED(utils->CreateBlob(nullptr, 4, 0, &blob)) && FAILED(utils->LoadFile(nullptr, nullptr, &blob)));
    CHECK(FAILED(utils->GetBlobAsWide(nullptr, &wide)) && FAILED(utils->CreateBlobFromBlob(text, 1, ~0U, &part)));
    // A part keeps its whole alive.
    CHECK(SUCCEEDED(utils->CreateBlobFromBlob(text, 2, 6, &part)));
    text.Release(), listing.Release();
    CHECK(SUCCEEDED(utils->GetBlobAsWide(part, &wide)) && std::wcscmp(wide->GetStringPointer(), L"SPIR-V") == 0);
}

// These exceptions meet no header of ours, so the library itself must stop them.
void exceptions_in_the_library(IDxcCompiler3 *compiler) {
#if defined(__linux__) && defined(__x86_64__)
    Handler throwing(Handler::Throws);
    CHECK(says(compile_hlsl(compiler, HLSL, {L"-spirv", L"-Tcs_6_0"}, &throwing), "threw"));

    glslang_input_t input = {};
    input.stage = GLSLANG_STAGE_COMPUTE, input.code = INCLUDING;
    input.callbacks.include_local = [](void *, const char *, const char *, size_t) -> glsl_include_result_t * {
        throw 1;
    };
    glslang_shader_t *shader = glslang_shader_create(&input);
    CHECK(!glslang_shader_preprocess(shader, &input) && says(glslang_shader_get_info_log(shader), "threw"));
    glslang_shader_delete(shader);

    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    const auto resolve = [](void *, const char *, int, const char *, size_t) -> shaderc_include_result * { throw 1; };
    shaderc_compile_options_set_include_callbacks(options, resolve, nullptr, nullptr);
    const shaderc::SpvCompilationResult result(
        shaderc_compile_into_spv(nullptr, INCLUDING, std::strlen(INCLUDING), shaderc_compute_shader, "a", "", options));
    shaderc_compile_options_release(options);
    CHECK(says(result.GetErrorMessage(), "threw") && std::uncaught_exceptions() == 0);
#endif
}

void threads(IDxcCompiler3 *compiler) {
    const Words expected = compile_plain();
    const std::string expected_hlsl = compile_hlsl(compiler, PLAIN_HLSL, {L"-spirv", L"-Tcs_6_0"});
    TShader shader(EShLangCompute);
    shader.setStrings(&PLAIN, 1);
    TProgram shared;
    shared.addShader(&shader);
    CHECK(shader.parse(nullptr, 100, false, RULES) && shared.link(RULES));
    const shaderc::Compiler for_shaderc;
    const shaderc::CompileOptions options;

    const int thread_count = 8, rounds = 4;
    std::atomic<int> right(0);
    const auto work = [&] {
        for (int round = 0; round < rounds; round++) {
            Words of_shared;
            GlslangToSpv(*shared.getIntermediate(EShLangCompute), of_shared);
            const CComPtr<IDxcCompiler3> reference(compiler);
            right += compile_plain() == expected && of_shared == expected &&
                     compile_hlsl(reference, PLAIN_HLSL, {L"-spirv", L"-Tcs_6_0"}) == expected_hlsl &&
                     for_shaderc.CompileGlslToSpv(PLAIN, shaderc_compute_shader, "a", options).GetNumErrors() == 0;
        }
    };
    std::thread all[thread_count];
    for (std::thread &thread : all) thread = std::thread(work);
    for (std::thread &thread : all) thread.join();
    CHECK(right == thread_count * rounds);
}

} // namespace

int main() {
    IDxcCompiler3 *compiler = nullptr;
    CHECK(SUCCEEDED(DxcCreateInstance(CLSID_DxcCompiler, IID_PPV_ARGS(&compiler))));
    null_pointers();
    calls_out_of_order();
    class_includers();
    shaderc_includers();
    dxc(compiler);
    exceptions_in_the_library(compiler);
    threads(compiler);
    CHECK(compiler->Release() == 0);
}
