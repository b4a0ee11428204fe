// DXC's interface, as glasswing's dxcompiler library serves it. It compiles HLSL to SPIR-V, so pass `-spirv`.
//
// A call that fails gives a negative HRESULT and a null result. A compile that fails gives S_OK, and a result whose
// status says so. Every object may be used by several threads at once, but for IDxcCompilerArgs.

#ifndef GLASSWING_DXC_DXCAPI_H
#define GLASSWING_DXC_DXCAPI_H

#ifdef _WIN32
#include <windows.h>

#include <objbase.h>
#ifdef _MSC_VER
#define GLASSWING_NAMED(text) __declspec(uuid(text))
#define GLASSWING_UUID(...)
#else
#define GLASSWING_NAMED(text)
#define GLASSWING_UUID __CRT_UUID_DECL
#endif
#else
#include <dlfcn.h>

#include "WinAdapter.h"
#define GLASSWING_NAMED(text)
#endif

// The code pages of text. With DXC_CP_ACP, a byte order mark decides, and otherwise the text is UTF-8.
#define DXC_CP_ACP 0
#define DXC_CP_UTF8 65001
#define DXC_CP_UTF16 1200
#define DXC_CP_UTF32 12000
#ifdef _WIN32
#define DXC_CP_WIDE DXC_CP_UTF16
#else
#define DXC_CP_WIDE DXC_CP_UTF32
#endif

#define DXC_ARG_DEBUG L"-Zi"
#define DXC_ARG_SKIP_VALIDATION L"-Vd"
#define DXC_ARG_SKIP_OPTIMIZATIONS L"-Od"
#define DXC_ARG_PACK_MATRIX_ROW_MAJOR L"-Zpr"
#define DXC_ARG_PACK_MATRIX_COLUMN_MAJOR L"-Zpc"
#define DXC_ARG_AVOID_FLOW_CONTROL L"-Gfa"
#define DXC_ARG_PREFER_FLOW_CONTROL L"-Gfp"
#define DXC_ARG_ENABLE_STRICTNESS L"-Ges"
#define DXC_ARG_ENABLE_BACKWARDS_COMPATIBILITY L"-Gec"
#define DXC_ARG_IEEE_STRICTNESS L"-Gis"
#define DXC_ARG_OPTIMIZATION_LEVEL0 L"-O0"
#define DXC_ARG_OPTIMIZATION_LEVEL1 L"-O1"
#define DXC_ARG_OPTIMIZATION_LEVEL2 L"-O2"
#define DXC_ARG_OPTIMIZATION_LEVEL3 L"-O3"
#define DXC_ARG_WARNINGS_ARE_ERRORS L"-WX"
#define DXC_ARG_RESOURCES_MAY_ALIAS L"-res_may_alias"
#define DXC_ARG_ALL_RESOURCES_BOUND L"-all_resources_bound"
#define DXC_ARG_DEBUG_NAME_FOR_SOURCE L"-Zss"
#define DXC_ARG_DEBUG_NAME_FOR_BINARY L"-Zsb"

struct DxcBuffer {
    LPCVOID Ptr;
    SIZE_T Size;
    UINT Encoding;
};
using DxcText = DxcBuffer;

// A null value is 1.
struct DxcDefine {
    LPCWSTR Name, Value;
};

// What DXC_OUT_SHADER_HASH would hold. No result has it, as SPIR-V has no such hash.
struct DxcShaderHash {
    UINT32 Flags;
    BYTE HashDigest[16];
};

// A result has DXC_OUT_ERRORS, and one of DXC_OUT_OBJECT, DXC_OUT_HLSL (-P) and DXC_OUT_DISASSEMBLY.
enum DXC_OUT_KIND {
    DXC_OUT_NONE,
    DXC_OUT_OBJECT,
    DXC_OUT_ERRORS,
    DXC_OUT_PDB,
    DXC_OUT_SHADER_HASH,
    DXC_OUT_DISASSEMBLY,
    DXC_OUT_HLSL,
    DXC_OUT_TEXT,
    DXC_OUT_REFLECTION,
    DXC_OUT_ROOT_SIGNATURE,
    DXC_OUT_EXTRA_OUTPUTS,
    DXC_OUT_REMARKS,
    DXC_OUT_TIME_REPORT,
    DXC_OUT_TIME_TRACE,
    DXC_OUT_NUM_ENUMS,
    DXC_OUT_LAST = DXC_OUT_TIME_TRACE,
    DXC_OUT_FORCE_DWORD = 0xFFFFFFFF
};

struct GLASSWING_NAMED("8ba5fb08-5195-40e2-ac58-0d989c3a0102") IDxcBlob : IUnknown {
    virtual LPVOID STDMETHODCALLTYPE GetBufferPointer() = 0;
    virtual SIZE_T STDMETHODCALLTYPE GetBufferSize() = 0;
};
GLASSWING_UUID(IDxcBlob, 0x8ba5fb08, 0x5195, 0x40e2, 0xac, 0x58, 0x0d, 0x98, 0x9c, 0x3a, 0x01, 0x02)

struct GLASSWING_NAMED("7241d424-2646-4191-97c0-98e96e42fc68") IDxcBlobEncoding : IDxcBlob {
    virtual HRESULT STDMETHODCALLTYPE GetEncoding(BOOL *isKnown, UINT32 *codePage) = 0;
};
GLASSWING_UUID(IDxcBlobEncoding, 0x7241d424, 0x2646, 0x4191, 0x97, 0xc0, 0x98, 0xe9, 0x6e, 0x42, 0xfc, 0x68)

// Text that ends in a NUL, which the size counts and the length does not.
struct GLASSWING_NAMED("a3f84eab-0faa-497e-a39c-ee6ed60b2d84") IDxcBlobWide : IDxcBlobEncoding {
    virtual LPCWSTR STDMETHODCALLTYPE GetStringPointer() = 0;
    virtual SIZE_T STDMETHODCALLTYPE GetStringLength() = 0;
};
GLASSWING_UUID(IDxcBlobWide, 0xa3f84eab, 0x0faa, 0x497e, 0xa3, 0x9c, 0xee, 0x6e, 0xd6, 0x0b, 0x2d, 0x84)

using IDxcBlobUtf16 = IDxcBlobWide;

struct GLASSWING_NAMED("3da636c9-ba71-4024-a301-30cbf125305b") IDxcBlobUtf8 : IDxcBlobEncoding {
    virtual LPCSTR STDMETHODCALLTYPE GetStringPointer() = 0;
    virtual SIZE_T STDMETHODCALLTYPE GetStringLength() = 0;
};
GLASSWING_UUID(IDxcBlobUtf8, 0x3da636c9, 0xba71, 0x4024, 0xa3, 0x01, 0x30, 0xcb, 0xf1, 0x25, 0x30, 0x5b)

// Is asked for each path at which an include may be, until it gives a blob. A file is asked for once in a compile.
struct GLASSWING_NAMED("7f61fc7d-950d-467f-b3e3-3c02fb49187c") IDxcIncludeHandler : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE LoadSource(LPCWSTR path, IDxcBlob **out) = 0;
};
GLASSWING_UUID(IDxcIncludeHandler, 0x7f61fc7d, 0x950d, 0x467f, 0xb3, 0xe3, 0x3c, 0x02, 0xfb, 0x49, 0x18, 0x7c)

struct GLASSWING_NAMED("73effe2a-70dc-45f8-9690-eff64c02429d") IDxcCompilerArgs : IUnknown {
    virtual LPCWSTR *STDMETHODCALLTYPE GetArguments() = 0;
    virtual UINT32 STDMETHODCALLTYPE GetCount() = 0;
    virtual HRESULT STDMETHODCALLTYPE AddArguments(LPCWSTR *arguments, UINT32 count) = 0;
    virtual HRESULT STDMETHODCALLTYPE AddArgumentsUTF8(LPCSTR *arguments, UINT32 count) = 0;
    virtual HRESULT STDMETHODCALLTYPE AddDefines(const DxcDefine *defines, UINT32 count) = 0;
};
GLASSWING_UUID(IDxcCompilerArgs, 0x73effe2a, 0x70dc, 0x45f8, 0x96, 0x90, 0xef, 0xf6, 0x4c, 0x02, 0x42, 0x9d)

struct GLASSWING_NAMED("cedb484a-d4e9-445a-b991-ca21ca157dc2") IDxcOperationResult : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE GetStatus(HRESULT *status) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetResult(IDxcBlob **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetErrorBuffer(IDxcBlobEncoding **out) = 0;
};
GLASSWING_UUID(IDxcOperationResult, 0xcedb484a, 0xd4e9, 0x445a, 0xb9, 0x91, 0xca, 0x21, 0xca, 0x15, 0x7d, 0xc2)

struct GLASSWING_NAMED("58346cda-dde7-4497-9461-6f87af5e0659") IDxcResult : IDxcOperationResult {
    virtual BOOL STDMETHODCALLTYPE HasOutput(DXC_OUT_KIND kind) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetOutput(DXC_OUT_KIND kind, REFIID id, void **out, IDxcBlobWide **name) = 0;
    virtual UINT32 STDMETHODCALLTYPE GetNumOutputs() = 0;
    virtual DXC_OUT_KIND STDMETHODCALLTYPE GetOutputByIndex(UINT32 index) = 0;
    virtual DXC_OUT_KIND STDMETHODCALLTYPE PrimaryOutput() = 0;
};
GLASSWING_UUID(IDxcResult, 0x58346cda, 0xdde7, 0x4497, 0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59)

// Of CLSID_DxcUtils. What is about streams or DXIL containers gives E_NOTIMPL.
struct GLASSWING_NAMED("4605c4cb-2019-492a-ada4-65f20bb7d67f") IDxcUtils : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE CreateBlobFromBlob(IDxcBlob *blob, UINT32 offset, UINT32 size,
                                                         IDxcBlob **out) = 0;
    // The data is not copied, and must outlive the blob.
    virtual HRESULT STDMETHODCALLTYPE CreateBlobFromPinned(LPCVOID data, UINT32 size, UINT32 codePage,
                                                           IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE MoveToBlob(LPCVOID data, IMalloc *owner, UINT32 size, UINT32 codePage,
                                                 IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateBlob(LPCVOID data, UINT32 size, UINT32 codePage,
                                                 IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE LoadFile(LPCWSTR path, UINT32 *codePage, IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateReadOnlyStreamFromBlob(IDxcBlob *blob, IStream **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateDefaultIncludeHandler(IDxcIncludeHandler **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobUtf8 **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetBlobAsWide(IDxcBlob *blob, IDxcBlobWide **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetDxilContainerPart(const DxcBuffer *shader, UINT32 part, void **data,
                                                           UINT32 *size) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateReflection(const DxcBuffer *data, REFIID id, void **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE BuildArguments(LPCWSTR name, LPCWSTR entryPoint, LPCWSTR profile,
                                                     LPCWSTR *arguments, UINT32 argumentCount, const DxcDefine *defines,
                                                     UINT32 defineCount, IDxcCompilerArgs **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetPDBContents(IDxcBlob *database, IDxcBlob **hash, IDxcBlob **container) = 0;
    HRESULT GetBlobAsUtf16(IDxcBlob *blob, IDxcBlobWide **out) { return GetBlobAsWide(blob, out); }
};
GLASSWING_UUID(IDxcUtils, 0x4605c4cb, 0x2019, 0x492a, 0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f)

// The older form of IDxcUtils.
struct GLASSWING_NAMED("e5204dc7-d18c-4c3c-bdfb-851673980fe7") IDxcLibrary : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE SetMalloc(IMalloc *allocator) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateBlobFromBlob(IDxcBlob *blob, UINT32 offset, UINT32 size,
                                                         IDxcBlob **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateBlobFromFile(LPCWSTR path, UINT32 *codePage, IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateBlobWithEncodingFromPinned(LPCVOID data, UINT32 size, UINT32 codePage,
                                                                       IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateBlobWithEncodingOnHeapCopy(LPCVOID data, UINT32 size, UINT32 codePage,
                                                                       IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateBlobWithEncodingOnMalloc(LPCVOID data, IMalloc *owner, UINT32 size,
                                                                     UINT32 codePage, IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateIncludeHandler(IDxcIncludeHandler **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE CreateStreamFromBlobReadOnly(IDxcBlob *blob, IStream **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetBlobAsUtf8(IDxcBlob *blob, IDxcBlobEncoding **out) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetBlobAsWide(IDxcBlob *blob, IDxcBlobEncoding **out) = 0;
    HRESULT GetBlobAsUtf16(IDxcBlob *blob, IDxcBlobEncoding **out) { return GetBlobAsWide(blob, out); }
};
GLASSWING_UUID(IDxcLibrary, 0xe5204dc7, 0xd18c, 0x4c3c, 0xbd, 0xfb, 0x85, 0x16, 0x73, 0x98, 0x0f, 0xe7)

// Of CLSID_DxcCompiler. The arguments are those of DXC's command line; the file among them only names the source.
struct GLASSWING_NAMED("228b4687-5a6a-4730-900c-9702b2203f54") IDxcCompiler3 : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE Compile(const DxcBuffer *source, LPCWSTR *arguments, UINT32 count,
                                              IDxcIncludeHandler *includes, REFIID id, LPVOID *result) = 0;
    virtual HRESULT STDMETHODCALLTYPE Disassemble(const DxcBuffer *module, REFIID id, LPVOID *result) = 0;
};
GLASSWING_UUID(IDxcCompiler3, 0x228b4687, 0x5a6a, 0x4730, 0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54)

// The older forms of IDxcCompiler3.
struct GLASSWING_NAMED("8c210bf3-011f-4422-8d70-6f9acb8db617") IDxcCompiler : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE Compile(IDxcBlob *source, LPCWSTR name, LPCWSTR entryPoint, LPCWSTR profile,
                                              LPCWSTR *arguments, UINT32 argumentCount, const DxcDefine *defines,
                                              UINT32 defineCount, IDxcIncludeHandler *includes,
                                              IDxcOperationResult **result) = 0;
    virtual HRESULT STDMETHODCALLTYPE Preprocess(IDxcBlob *source, LPCWSTR name, LPCWSTR *arguments,
                                                 UINT32 argumentCount, const DxcDefine *defines, UINT32 defineCount,
                                                 IDxcIncludeHandler *includes, IDxcOperationResult **result) = 0;
    virtual HRESULT STDMETHODCALLTYPE Disassemble(IDxcBlob *module, IDxcBlobEncoding **out) = 0;
};
GLASSWING_UUID(IDxcCompiler, 0x8c210bf3, 0x011f, 0x4422, 0x8d, 0x70, 0x6f, 0x9a, 0xcb, 0x8d, 0xb6, 0x17)

struct GLASSWING_NAMED("a005a9d9-b8bb-4594-b5c9-0e633bec4d37") IDxcCompiler2 : IDxcCompiler {
    // Debug information is in the module, so there is no debug blob.
    virtual HRESULT STDMETHODCALLTYPE CompileWithDebug(IDxcBlob *source, LPCWSTR name, LPCWSTR entryPoint,
                                                       LPCWSTR profile, LPCWSTR *arguments, UINT32 argumentCount,
                                                       const DxcDefine *defines, UINT32 defineCount,
                                                       IDxcIncludeHandler *includes, IDxcOperationResult **result,
                                                       LPWSTR *debugName, IDxcBlob **debugBlob) = 0;
};
GLASSWING_UUID(IDxcCompiler2, 0xa005a9d9, 0xb8bb, 0x4594, 0xb5, 0xc9, 0x0e, 0x63, 0x3b, 0xec, 0x4d, 0x37)

// Of CLSID_DxcCompiler: the release of DXC whose behaviour this is. Free the texts with CoTaskMemFree.
struct GLASSWING_NAMED("b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e") IDxcVersionInfo : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE GetVersion(UINT32 *major, UINT32 *minor) = 0;
    virtual HRESULT STDMETHODCALLTYPE GetFlags(UINT32 *flags) = 0;
};
GLASSWING_UUID(IDxcVersionInfo, 0xb04f5b50, 0x2059, 0x4f12, 0xa8, 0xff, 0xa1, 0xe0, 0xcd, 0xe1, 0xcc, 0x7e)

struct GLASSWING_NAMED("fb6904c4-42f0-4b62-9c46-983af7da7c83") IDxcVersionInfo2 : IDxcVersionInfo {
    virtual HRESULT STDMETHODCALLTYPE GetCommitInfo(UINT32 *count, char **hash) = 0;
};
GLASSWING_UUID(IDxcVersionInfo2, 0xfb6904c4, 0x42f0, 0x4b62, 0x9c, 0x46, 0x98, 0x3a, 0xf7, 0xda, 0x7c, 0x83)

struct GLASSWING_NAMED("5e13e843-9d25-473c-9ad2-03b2d0b44b1e") IDxcVersionInfo3 : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE GetCustomVersionString(char **text) = 0;
};
GLASSWING_UUID(IDxcVersionInfo3, 0x5e13e843, 0x9d25, 0x473c, 0x9a, 0xd2, 0x03, 0xb2, 0xd0, 0xb4, 0x4b, 0x1e)

static const UINT32 DxcVersionInfoFlags_None = 0, DxcVersionInfoFlags_Debug = 1, DxcVersionInfoFlags_Internal = 2;

static const CLSID CLSID_DxcCompiler = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const CLSID CLSID_DxcCompilerArgs = {
    0x3e56ae82, 0x224d, 0x470f, {0xa1, 0xa1, 0xfe, 0x30, 0x16, 0xee, 0x9f, 0x9d}};
static const CLSID CLSID_DxcLibrary = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
#define CLSID_DxcUtils CLSID_DxcLibrary

extern "C" HRESULT __stdcall DxcCreateInstance(REFCLSID kind, REFIID id, LPVOID *out);
// The allocator is not used.
extern "C" HRESULT __stdcall DxcCreateInstance2(IMalloc *allocator, REFCLSID kind, REFIID id, LPVOID *out);

using DxcCreateInstanceProc = HRESULT(__stdcall *)(REFCLSID kind, REFIID id, LPVOID *out);
using DxcCreateInstance2Proc = HRESULT(__stdcall *)(IMalloc *allocator, REFCLSID kind, REFIID id, LPVOID *out);

#endif
