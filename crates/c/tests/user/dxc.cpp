#include <dxc/dxcapi.h>

int main() {
    const char text[] = "[numthreads(1, 1, 1)] void main() {}";
    const DxcBuffer source = {text, sizeof text, DXC_CP_UTF8};
    LPCWSTR arguments[] = {L"-spirv", L"-T", L"cs_6_0"};
    CComPtr<IDxcCompiler3> compiler;
    CComPtr<IDxcResult> result;
    HRESULT status = DxcCreateInstance(CLSID_DxcCompiler, IID_PPV_ARGS(&compiler));
    if (SUCCEEDED(status)) status = compiler->Compile(&source, arguments, 3, nullptr, IID_PPV_ARGS(&result));
    if (SUCCEEDED(status)) result->GetStatus(&status);
    return FAILED(status);
}
