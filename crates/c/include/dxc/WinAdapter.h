// The parts of Windows and of COM that users of dxcapi.h need, for other systems.

#ifndef GLASSWING_DXC_WINADAPTER_H
#define GLASSWING_DXC_WINADAPTER_H

#ifndef _WIN32

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <cwchar>

using BYTE = unsigned char;
using UINT8 = uint8_t;
using UINT16 = uint16_t;
using UINT32 = uint32_t;
using UINT64 = uint64_t;
using INT32 = int32_t;
using INT = int;
using UINT = unsigned;
using LONG = long;
using ULONG = unsigned long;
using DWORD = uint32_t;
using SIZE_T = size_t;
// One byte, as in DXC for these systems.
using BOOL = bool;
using HRESULT = int32_t;
using LPVOID = void *;
using LPCVOID = const void *;
using HMODULE = void *;
using LPSTR = char *;
using LPCSTR = const char *;
using WCHAR = wchar_t;
using LPWSTR = wchar_t *;
using LPCWSTR = const wchar_t *;

#ifndef TRUE
#define TRUE true
#define FALSE false
#endif

#define CP_ACP 0
#define CP_UTF8 65001

#define S_OK (static_cast<HRESULT>(0))
#define S_FALSE (static_cast<HRESULT>(1))
#define E_NOTIMPL (static_cast<HRESULT>(0x80004001))
#define E_NOINTERFACE (static_cast<HRESULT>(0x80004002))
#define E_POINTER (static_cast<HRESULT>(0x80004003))
#define E_ABORT (static_cast<HRESULT>(0x80004004))
#define E_FAIL (static_cast<HRESULT>(0x80004005))
#define E_UNEXPECTED (static_cast<HRESULT>(0x8000FFFF))
#define E_OUTOFMEMORY (static_cast<HRESULT>(0x8007000E))
#define E_INVALIDARG (static_cast<HRESULT>(0x80070057))
#define SUCCEEDED(status) (static_cast<HRESULT>(status) >= 0)
#define FAILED(status) (static_cast<HRESULT>(status) < 0)

#define WINAPI
#define STDMETHODCALLTYPE
#define CoTaskMemAlloc malloc
#define CoTaskMemFree free

// Windows's own names, which are reserved ones, and which programs write in their include handlers.
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __stdcall
#define _In_
#define _In_z_
#define _In_opt_
#define _In_opt_z_
#define _Out_
#define _Out_opt_
#define _COM_Outptr_
#define _COM_Outptr_opt_
#define _COM_Outptr_result_maybenull_
#define _COM_Outptr_opt_result_maybenull_
#define __RPC_FAR
#define __uuidof(type) (glasswing_com::uuid<typename glasswing_com::Bare<__typeof__(type)>::Type>())
// NOLINTEND(bugprone-reserved-identifier)

#define _countof(array) (sizeof(array) / sizeof(*(array))) // NOLINT(bugprone-reserved-identifier)
#define IID_PPV_ARGS(out) glasswing_com::uuidOfResult(out), reinterpret_cast<void **>(out)

struct GUID {
    uint32_t Data1;
    uint16_t Data2, Data3;
    uint8_t Data4[8];
};

using IID = GUID;
using CLSID = GUID;
using REFGUID = const GUID &;
using REFIID = const GUID &;
using REFCLSID = const GUID &;

inline bool operator==(REFGUID left, REFGUID right) { return std::memcmp(&left, &right, sizeof(GUID)) == 0; }
inline bool operator!=(REFGUID left, REFGUID right) { return !(left == right); }
inline bool IsEqualIID(REFIID left, REFIID right) { return left == right; }
inline bool IsEqualCLSID(REFCLSID left, REFCLSID right) { return left == right; }

namespace glasswing_com {

// An interface, without what points or refers to it.
template <class Given> struct Bare { using Type = Given; };
template <class Given> struct Bare<Given *> : Bare<Given> {};
template <class Given> struct Bare<const Given> : Bare<Given> {};

template <class Interface> REFIID uuid();

template <class Interface> REFIID uuidOfResult(Interface **) { return uuid<Interface>(); }

} // namespace glasswing_com

#define GLASSWING_UUID(name, first, second, third, ...)                                                                \
    namespace glasswing_com {                                                                                          \
    template <> inline REFIID uuid<name>() {                                                                           \
        static const IID id = {first, second, third, {__VA_ARGS__}};                                                   \
        return id;                                                                                                     \
    }                                                                                                                  \
    }

// It has no virtual destructor, as in DXC since 1.7.
struct IUnknown {
    virtual HRESULT QueryInterface(REFIID id, void **out) = 0;
    virtual ULONG AddRef() = 0;
    virtual ULONG Release() = 0;

    template <class Interface> HRESULT QueryInterface(Interface **out) { return QueryInterface(IID_PPV_ARGS(out)); }
};
GLASSWING_UUID(IUnknown, 0, 0, 0, 0xc0, 0, 0, 0, 0, 0, 0, 0x46)

struct IMalloc : IUnknown {
    virtual void *Alloc(SIZE_T size) = 0;
    virtual void *Realloc(void *memory, SIZE_T size) = 0;
    virtual void Free(void *memory) = 0;
    virtual SIZE_T GetSize(void *memory) = 0;
    virtual int DidAlloc(void *memory) = 0;
    virtual void HeapMinimize() = 0;
};
GLASSWING_UUID(IMalloc, 2, 0, 0, 0xc0, 0, 0, 0, 0, 0, 0, 0x46)

struct IStream;

// Holds one reference, as ATL's class of this name does.
template <class Interface> class CComPtr {
public:
    CComPtr() = default;
    CComPtr(Interface *object) : p(object) {
        if (p) p->AddRef();
    }
    CComPtr(const CComPtr &other) : CComPtr(other.p) {}
    template <class Other> CComPtr(const CComPtr<Other> &other) : CComPtr(other.p) {}
    CComPtr(CComPtr &&other) noexcept : p(other.Detach()) {}
    ~CComPtr() { Release(); }

    CComPtr &operator=(CComPtr other) noexcept {
        Attach(other.Detach());
        return *this;
    }

    operator Interface *() const { return p; }
    Interface &operator*() const { return *p; }
    Interface *operator->() const { return p; }
    // For a function to fill. It must be empty.
    Interface **operator&() { return &p; }

    void Release() { Attach(nullptr); }

    // Takes over a reference.
    void Attach(Interface *object) {
        Interface *old = p;
        p = object;
        if (old) old->Release();
    }

    Interface *Detach() {
        Interface *old = p;
        p = nullptr;
        return old;
    }

    HRESULT CopyTo(Interface **out) const {
        if (!out) return E_POINTER;
        *out = CComPtr(p).Detach();
        return S_OK;
    }

    template <class Other> HRESULT QueryInterface(Other **out) const {
        return p ? static_cast<IUnknown *>(p)->QueryInterface(out) : E_POINTER;
    }

    Interface *p = nullptr;
};

#endif

#endif
