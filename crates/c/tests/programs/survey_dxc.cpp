// Runs every method of DXC's library that is about SPIR-V, and prints what came of each. DXC itself must print the
// same.

#include <dxc/dxcapi.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>

#include "facts.hpp"

namespace {

template <class Interface> class Held {
public:
    Held() = default;
    Held(const Held &) = delete;
    ~Held() {
        if (object_) object_->Release();
    }
    Interface **out() { return &object_; }
    Interface *operator->() const { return object_; }
    operator Interface *() const { return object_; }

private:
    Interface *object_ = nullptr;
};

using Arguments = std::vector<LPCWSTR>;

const char *const SHADER = "#ifndef VALUE\n#define VALUE 7\n#endif\nint main() : SV_Target { return VALUE; }\n"
                           "int other() : SV_Target { return 8; }\n";

DxcCreateInstanceProc create;
IDxcUtils *utils;
IDxcLibrary *library;
IDxcCompiler3 *compiler;

template <class Interface> bool is(IUnknown *object) {
    Held<Interface> other;
    return SUCCEEDED(object->QueryInterface(IID_PPV_ARGS(other.out())));
}

// Without what depends on the system: the separator of folders.
std::string narrow(std::wstring text) {
    std::replace(text.begin(), text.end(), L'\\', L'/');
    return {text.begin(), text.end()};
}

std::string status_text(HRESULT status) {
    char text[16];
    std::snprintf(text, sizeof text, "%08x", static_cast<unsigned>(status));
    return text;
}

// A wide text is measured in its own units, whose size depends on the system.
std::string describe(IDxcBlob *blob, bool has_own_wording = false) {
    if (!blob) return "null";
    Held<IDxcBlobEncoding> encoded;
    BOOL is_known = FALSE;
    UINT32 page = 0;
    if (SUCCEEDED(blob->QueryInterface(IID_PPV_ARGS(encoded.out())))) encoded->GetEncoding(&is_known, &page);
    const size_t size = blob->GetBufferSize() / (page == DXC_CP_WIDE ? sizeof(wchar_t) : 1);
    std::string text =
        has_own_wording ? (size > 1 ? "some" : "size " + std::to_string(size)) : "size " + std::to_string(size);
    text += !encoded              ? ", no encoding"
            : !is_known           ? ", unknown"
            : page == DXC_CP_WIDE ? ", wide"
                                  : ", page " + std::to_string(page);
    return text + (is<IDxcBlobUtf8>(blob) ? ", Utf8" : "") + (is<IDxcBlobWide>(blob) ? ", Wide" : "");
}

template <class Blob, class Call> void show_blob(const std::string &name, Call call) {
    Held<Blob> blob;
    const HRESULT status = call(blob.out());
    std::printf("%s: %s; %s\n", name.c_str(), status_text(status).c_str(), describe(blob).c_str());
}

void conversions(const std::string &name, IDxcBlob *blob) {
    std::printf("%s: %s\n", name.c_str(), describe(blob).c_str());
    if (!blob) return;
    show_blob<IDxcBlobUtf8>(name + " as UTF-8", [&](IDxcBlobUtf8 **out) { return utils->GetBlobAsUtf8(blob, out); });
    show_blob<IDxcBlobWide>(name + " as wide", [&](IDxcBlobWide **out) { return utils->GetBlobAsWide(blob, out); });
    show_blob<IDxcBlobEncoding>(name + " as UTF-8, of old",
                                [&](IDxcBlobEncoding **out) { return library->GetBlobAsUtf8(blob, out); });
    show_blob<IDxcBlobEncoding>(name + " as wide, of old",
                                [&](IDxcBlobEncoding **out) { return library->GetBlobAsWide(blob, out); });
}

void blobs() {
    const struct {
        const char *name;
        const void *data;
        UINT32 size, page;
    } inputs[] = {{"bytes", "abc", 3, 0},
                  {"bytes with NUL", "abc", 4, 0},
                  {"marked",
                   "\xef\xbb\xbf"
                   "abc",
                   6, 0},
                  {"UTF-8", "a\xc3\xa9", 3, DXC_CP_UTF8},
                  {"UTF-8 with NUL", "abc", 4, DXC_CP_UTF8},
                  {"wide", L"abc", 3 * sizeof(wchar_t), DXC_CP_WIDE},
                  {"wide with NUL", L"abc", 4 * sizeof(wchar_t), DXC_CP_WIDE},
                  {"empty", "", 0, DXC_CP_UTF8},
                  {"null", nullptr, 0, 0}};
    for (const auto &input : inputs) {
        Held<IDxcBlobEncoding> copy, pinned, old_copy, old_pinned;
        utils->CreateBlob(input.data, input.size, input.page, copy.out());
        utils->CreateBlobFromPinned(input.data, input.size, input.page, pinned.out());
        library->CreateBlobWithEncodingOnHeapCopy(input.data, input.size, input.page, old_copy.out());
        library->CreateBlobWithEncodingFromPinned(input.data, input.size, input.page, old_pinned.out());
        conversions(input.name, copy);
        std::printf("%s, other ways: %s; %s; %s; in place %d\n", input.name, describe(pinned).c_str(),
                    describe(old_copy).c_str(), describe(old_pinned).c_str(),
                    input.size == 0 || pinned->GetBufferPointer() == input.data);
    }
    Held<IDxcBlobEncoding> whole;
    utils->CreateBlob("abcdef", 6, DXC_CP_UTF8, whole.out());
    for (UINT32 size : {0U, 4U}) {
        show_blob<IDxcBlob>("part", [&](IDxcBlob **out) { return utils->CreateBlobFromBlob(whole, 2, size, out); });
    }
    std::ofstream("survey.hlsli", std::ios::binary) << "#define VALUE 21\n";
    UINT32 page = DXC_CP_UTF8;
    for (LPCWSTR path : {L"survey.hlsli", L"absent.hlsli"}) {
        show_blob<IDxcBlobEncoding>("file",
                                    [&](IDxcBlobEncoding **out) { return utils->LoadFile(path, nullptr, out); });
        show_blob<IDxcBlobEncoding>(
            "file, of old", [&](IDxcBlobEncoding **out) { return library->CreateBlobFromFile(path, &page, out); });
    }
}

std::string module_text(IDxcBlob *blob) {
    const auto *words = blob ? static_cast<const uint32_t *>(blob->GetBufferPointer()) : nullptr;
    if (!words || blob->GetBufferSize() < 20 || words[0] != 0x07230203) return describe(blob, true);
    const Facts facts({words, words + blob->GetBufferSize() / 4}, Facts::Instructions);
    std::string text = describe(blob, true);
    for (const char *fact :
         {"constant 1", "constant 7", "constant 8", "constant 21", "entry 4 main", "entry 4 other", "spirv 1.5"}) {
        if (facts.has(fact)) text += std::string(", ") + fact;
    }
    return text;
}

void show_result(const std::string &name, HRESULT call, IDxcOperationResult *old) {
    std::printf("%s: %s", name.c_str(), status_text(call).c_str());
    if (!old) return static_cast<void>(std::printf("; no result\n"));
    HRESULT status = 1;
    Held<IDxcBlob> primary;
    Held<IDxcBlobEncoding> errors;
    Held<IDxcResult> result;
    old->GetStatus(&status);
    const HRESULT got = old->GetResult(primary.out()), got_errors = old->GetErrorBuffer(errors.out());
    std::printf("; status %s; result %s %s; errors %s %s", status_text(status).c_str(), status_text(got).c_str(),
                module_text(primary).c_str(), status_text(got_errors).c_str(), describe(errors, true).c_str());
    old->QueryInterface(IID_PPV_ARGS(result.out()));
    std::printf("; primary %d", result->PrimaryOutput());
    for (DXC_OUT_KIND kind : {DXC_OUT_OBJECT, DXC_OUT_ERRORS, DXC_OUT_PDB, DXC_OUT_HLSL}) {
        Held<IDxcBlob> blob;
        Held<IDxcBlobWide> path;
        const HRESULT found = result->GetOutput(kind, IID_PPV_ARGS(blob.out()), path.out());
        std::printf("; %d: %d %s %s", kind, result->HasOutput(kind) != 0, status_text(found).c_str(),
                    path ? narrow(path->GetStringPointer()).c_str() : "-");
    }
    std::printf("\n");
}

void compile(const std::string &name, const DxcBuffer &source, Arguments arguments,
             IDxcIncludeHandler *includes = nullptr) {
    Held<IDxcResult> result;
    const auto count = static_cast<UINT32>(arguments.size());
    const HRESULT call = compiler->Compile(&source, arguments.data(), count, includes, IID_PPV_ARGS(result.out()));
    show_result(name, call, result);
}

DxcBuffer buffer(const char *text) { return {text, std::strlen(text), DXC_CP_UTF8}; }

Arguments pixel(const Arguments &more = {}) {
    Arguments arguments = {L"-spirv", L"-T", L"ps_6_0"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return arguments;
}

void compiles() {
    compile("plain", buffer(SHADER), pixel());
    compile("named", buffer(SHADER), pixel({L"a.hlsl", L"-Fo", L"a.spv", L"-Fe", L"a.txt", L"-E", L"other"}));
    compile("define", buffer(SHADER), pixel({L"-D", L"VALUE=21", L"-fspv-target-env=vulkan1.2"}));
    compile("warning", buffer("int main() : SV_Target { int2 a = 7; int b = a; return b; }"), pixel());
    compile("error", buffer("int main() : SV_Target { return absent; }"), pixel());
    compile("empty", buffer(""), pixel());
    compile("unknown flag", buffer(SHADER), pixel({L"-nonsense"}));
    compile("no profile", buffer(SHADER), {L"-spirv"});
    compile("preprocess", buffer(SHADER), {L"-P", L"-Fi", L"a.i", L"a.hlsl"});
    compile("dependencies", buffer(SHADER), pixel({L"-M", L"a.hlsl"}));
    compile("wide messages", buffer("absent"), pixel({L"-encoding", L"wide"}));
    const std::wstring wide(SHADER, SHADER + std::strlen(SHADER));
    compile("wide source", {wide.c_str(), wide.size() * sizeof(wchar_t), DXC_CP_WIDE}, pixel());
    compile("source with NUL", {SHADER, std::strlen(SHADER) + 1, 0}, pixel());
    Held<IDxcResult> result;
    show_result("null source", compiler->Compile(nullptr, nullptr, 0, nullptr, IID_PPV_ARGS(result.out())), nullptr);
}

class Includes final : public IDxcIncludeHandler {
public:
    HRESULT STDMETHODCALLTYPE QueryInterface(REFIID, void **) override { return E_NOINTERFACE; }
    ULONG STDMETHODCALLTYPE AddRef() override { return 2; }
    ULONG STDMETHODCALLTYPE Release() override { return 1; }

    HRESULT STDMETHODCALLTYPE LoadSource(LPCWSTR wide, IDxcBlob **out) override {
        const std::string path = narrow(wide);
        std::printf("asked for %s\n", path.c_str());
        const auto ends_in = [&](const std::string &end) {
            return path.size() >= end.size() && path.rfind(end) == path.size() - end.size();
        };
        const char *text = ends_in("second/value.h") ? "#define VALUE 21\n"
                           : ends_in("sub/outer.h")  ? "#include \"value.h\"\n"
                           : ends_in("once.h")       ? "#pragma once\nstruct Once {};\n"
                           : ends_in("empty.h")      ? ""
                                                     : nullptr;
        *out = nullptr;
        if (!text) return ends_in("quiet.h") ? S_OK : E_FAIL;
        IDxcBlobEncoding *blob = nullptr;
        const HRESULT status = utils->CreateBlob(text, static_cast<UINT32>(std::strlen(text)), DXC_CP_UTF8, &blob);
        *out = blob;
        return status;
    }
};

void includes() {
    Includes handler;
    for (const char *directives :
         {"#include \"value.h\"\n#include \"value.h\"\n", "#include <value.h>\n", "#include \"sub/outer.h\"\n",
          "#include \"../once.h\"\n#include \"../once.h\"\n", "#include \"empty.h\"\n", "#include \"quiet.h\"\n"}) {
        const std::string text = directives + std::string(SHADER);
        compile("include", buffer(text.c_str()), pixel({L"-I", L"first", L"-I", L"./second"}), &handler);
        compile("include from a folder", buffer(text.c_str()), pixel({L"folder/a.hlsl", L"-Isecond/"}), &handler);
    }
    const std::string text = "#include \"survey.hlsli\"\n" + std::string(SHADER);
    Held<IDxcIncludeHandler> files;
    utils->CreateDefaultIncludeHandler(files.out());
    compile("default handler", buffer(text.c_str()), pixel(), files);
    compile("no handler", buffer(text.c_str()), pixel());
    std::remove("survey.hlsli");
}

void older_compilers() {
    Held<IDxcCompiler2> old;
    create(CLSID_DxcCompiler, IID_PPV_ARGS(old.out()));
    Held<IDxcBlobEncoding> source;
    utils->CreateBlob(SHADER, static_cast<UINT32>(std::strlen(SHADER)), DXC_CP_UTF8, source.out());
    LPCWSTR arguments[] = {L"-spirv", L"-Zi"};
    const DxcDefine defines[] = {{L"VALUE", nullptr}, {L"OTHER", L"2"}};
    Held<IDxcOperationResult> plain, unnamed, failed, text, debug;
    HRESULT call = old->Compile(source, L"a.hlsl", L"main", L"ps_6_0", arguments, 1, defines, 2, nullptr, plain.out());
    show_result("old", call, plain);
    call = old->Compile(source, nullptr, nullptr, L"ps_6_0", arguments, 1, nullptr, 0, nullptr, unnamed.out());
    show_result("old, unnamed", call, unnamed);
    call = old->Compile(source, L"a.hlsl", L"absent", L"ps_6_0", arguments, 1, nullptr, 0, nullptr, failed.out());
    show_result("old, failed", call, failed);
    call = old->Preprocess(source, L"a.hlsl", nullptr, 0, defines, 1, nullptr, text.out());
    show_result("old, preprocess", call, text);
    LPWSTR name = nullptr;
    Held<IDxcBlob> information;
    call = old->CompileWithDebug(source, L"a.hlsl", L"main", L"ps_6_0", arguments, 2, nullptr, 0, nullptr, debug.out(),
                                 &name, information.out());
    show_result(std::string("old, debug ") + (name ? "named, " : "unnamed, ") + describe(information, true), call,
                debug);

    Held<IDxcCompilerArgs> built;
    utils->BuildArguments(L"a.hlsl", L"main", L"ps_6_0", arguments, 2, defines, 2, built.out());
    LPCSTR more[] = {"-O3"};
    built->AddArgumentsUTF8(more, 1), built->AddDefines(defines + 1, 1), built->AddArguments(arguments, 1);
    for (UINT32 at = 0; at < built->GetCount(); at++) std::printf("%s ", narrow(built->GetArguments()[at]).c_str());
    std::printf("\n");
}

void objects() {
    UINT32 major = 0, minor = 0;
    Held<IDxcVersionInfo2> version;
    compiler->QueryInterface(IID_PPV_ARGS(version.out()));
    version->GetVersion(&major, &minor);
    std::printf("version %u.%u\n", major, minor);
    std::printf("the compiler is %d %d %d %d %d %d\n", is<IUnknown>(compiler), is<IDxcCompiler>(compiler),
                is<IDxcCompiler2>(compiler), is<IDxcVersionInfo>(compiler), is<IDxcVersionInfo3>(compiler),
                is<IDxcUtils>(compiler));
    std::printf("the utilities are %d %d\n", is<IDxcLibrary>(utils), is<IDxcUtils>(library));
    Held<IDxcCompilerArgs> arguments;
    Held<IDxcBlob> none;
    const CLSID unknown = {};
    std::printf("arguments %s\n", status_text(create(CLSID_DxcCompilerArgs, IID_PPV_ARGS(arguments.out()))).c_str());
    std::printf("unknown class %s\n", status_text(create(unknown, IID_PPV_ARGS(none.out()))).c_str());
    std::printf("wrong interface %s\n", status_text(create(CLSID_DxcCompiler, IID_PPV_ARGS(none.out()))).c_str());
    std::printf("nowhere %s\n", status_text(create(CLSID_DxcCompiler, __uuidof(IDxcCompiler3), nullptr)).c_str());
}

} // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
#ifdef _WIN32
    create = reinterpret_cast<DxcCreateInstanceProc>(
        reinterpret_cast<void *>(GetProcAddress(LoadLibraryW(L"dxcompiler.dll"), "DxcCreateInstance")));
#else
    create = DxcCreateInstance;
#endif
    create(CLSID_DxcUtils, IID_PPV_ARGS(&utils));
    create(CLSID_DxcLibrary, IID_PPV_ARGS(&library));
    create(CLSID_DxcCompiler, IID_PPV_ARGS(&compiler));
    objects();
    blobs();
    compiles();
    includes();
    older_compilers();
    compiler->Release(), library->Release(), utils->Release();
}
