// TShader::Includer, and the callbacks through which the C library asks it.

#ifndef GLASSWING_GLSLANG_INCLUDER_H
#define GLASSWING_GLSLANG_INCLUDER_H

#include <exception>
#include <string>
#include <utility>

#include "../Include/glslang_c_interface.h"

namespace glslang {
namespace glasswing {

// Finds the files that a shader includes. "name" asks includeLocal and then includeSystem; <name> asks only the latter.
class Includer {
public:
    // With an empty name the file was not found, and the data may say why.
    struct IncludeResult {
        IncludeResult(std::string name, const char *data, size_t length, void *user)
            : headerName(std::move(name)), headerData(data), headerLength(length), userData(user) {}

        const std::string headerName;
        const char *const headerData;
        const size_t headerLength;
        void *userData;
    };

    virtual ~Includer() = default;

    virtual IncludeResult *includeSystem(const char * /*name*/, const char * /*from*/, size_t /*depth*/) {
        return nullptr;
    }
    virtual IncludeResult *includeLocal(const char * /*name*/, const char * /*from*/, size_t /*depth*/) {
        return nullptr;
    }
    // Called once for each result that is not null.
    virtual void releaseInclude(IncludeResult *) = 0;
};

// Serves one step of one shader. An exception stops here, and fails every include from then on.
class IncludeBridge {
public:
    IncludeBridge(Includer &includer, glslang_input_t &input) : includer_(includer) {
        input.callbacks_ctx = this;
        input.callbacks.include_local = find<&Includer::includeLocal>;
        input.callbacks.include_system = find<&Includer::includeSystem>;
        input.callbacks.free_include_result = release;
    }

    // Empty unless the includer has thrown.
    const std::string &failure() const { return failure_; }

private:
    template <class Call> void attempt(Call call) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            call();
        } catch (const std::exception &exception) {
            failure_ = std::string("the includer threw an exception: ") + exception.what();
        } catch (...) {
            failure_ = "the includer threw an exception";
        }
#else
        call();
#endif
    }

    template <Includer::IncludeResult *(Includer::*method)(const char *, const char *, size_t)>
    static glsl_include_result_t *find(void *context, const char *name, const char *from, size_t depth) {
        IncludeBridge &bridge = *static_cast<IncludeBridge *>(context);
        if (bridge.failure_.empty())
            bridge.attempt([&] { bridge.open_ = (bridge.includer_.*method)(name, from, depth); });
        if (bridge.open_) {
            bridge.answer_ = {bridge.open_->headerName.c_str(), bridge.open_->headerData, bridge.open_->headerLength};
        } else {
            bridge.answer_ = {"", bridge.failure_.data(), bridge.failure_.size()};
        }
        return &bridge.answer_;
    }

    static int release(void *context, glsl_include_result_t *) {
        IncludeBridge &bridge = *static_cast<IncludeBridge *>(context);
        if (bridge.open_) bridge.attempt([&] { bridge.includer_.releaseInclude(bridge.open_); });
        bridge.open_ = nullptr;
        return 0;
    }

    Includer &includer_;
    // The library copies and releases each answer before it asks again.
    Includer::IncludeResult *open_ = nullptr;
    glsl_include_result_t answer_ = {};
    std::string failure_;
};

} // namespace glasswing
} // namespace glslang

#endif
