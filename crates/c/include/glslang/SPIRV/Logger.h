// Gathers the messages of GlslangToSpv.

#ifndef GLASSWING_GLSLANG_SPIRV_LOGGER_H
#define GLASSWING_GLSLANG_SPIRV_LOGGER_H

#include <algorithm>
#include <string>
#include <vector>

namespace spv {

class SpvBuildLogger {
public:
    SpvBuildLogger() = default;
    SpvBuildLogger(const SpvBuildLogger &) = delete;
    SpvBuildLogger &operator=(const SpvBuildLogger &) = default;

    void tbdFunctionality(const std::string &feature) { addOnce(planned_, feature); }
    void missingFunctionality(const std::string &feature) { addOnce(missing_, feature); }
    void warning(const std::string &message) { warnings_.push_back(message); }
    void error(const std::string &message) { errors_.push_back(message); }

    std::string getAllMessages() const {
        return lines("TBD functionality: ", planned_) + lines("Missing functionality: ", missing_) +
               lines("warning: ", warnings_) + lines("error: ", errors_);
    }

private:
    using Messages = std::vector<std::string>;

    static void addOnce(Messages &messages, const std::string &message) {
        if (std::find(messages.begin(), messages.end(), message) == messages.end()) messages.push_back(message);
    }

    static std::string lines(const char *label, const Messages &messages) {
        std::string text;
        for (const std::string &message : messages) text += label + message + "\n";
        return text;
    }

    Messages planned_, missing_, warnings_, errors_;
};

} // namespace spv

#endif
