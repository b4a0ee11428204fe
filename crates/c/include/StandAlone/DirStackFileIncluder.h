// An includer that reads the file system, and searches as glslang's command line does.

#ifndef GLASSWING_STANDALONE_DIRSTACKFILEINCLUDER_H
#define GLASSWING_STANDALONE_DIRSTACKFILEINCLUDER_H

#include <algorithm>
#include <fstream>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "../glslang/Public/ShaderLang.h"

// "name" is looked for beside each file that is open, innermost first, and then in the directories, last first.
// <name> is never found, unless a subclass overrides includeSystem.
class DirStackFileIncluder : public glslang::TShader::Includer {
public:
    virtual void pushExternalLocalDirectory(const std::string &directory) { directories_.push_back(directory); }

    // The path of each file that has been read.
    virtual std::set<std::string> getIncludedFiles() { return files_; }

    IncludeResult *includeLocal(const char *name, const char *from, size_t depth) override {
        const std::string includer = from;
        const size_t slash = includer.find_last_of("/\\");
        open_.resize(depth > 0 ? depth - 1 : 0);
        open_.push_back(slash == std::string::npos ? "." : includer.substr(0, slash));
        std::vector<std::string> places(open_.rbegin(), open_.rend());
        places.insert(places.end(), directories_.rbegin(), directories_.rend());
        for (const std::string &place : places) {
            if (IncludeResult *result = read(place + '/' + name)) return result;
        }
        return nullptr;
    }

    void releaseInclude(IncludeResult *result) override {
        if (result) delete static_cast<std::string *>(result->userData);
        delete result;
    }

private:
    IncludeResult *read(std::string path) {
        std::replace(path.begin(), path.end(), '\\', '/');
        std::ifstream file(path, std::ios::binary);
        std::unique_ptr<std::string> text(new std::string);
        char chunk[4096];
        while (file.read(chunk, sizeof chunk).gcount() > 0) text->append(chunk, static_cast<size_t>(file.gcount()));
        if (!file.eof()) return nullptr;
        files_.insert(path);
        auto *result = new IncludeResult(path, text->data(), text->size(), nullptr);
        result->userData = text.release();
        return result;
    }

    std::vector<std::string> directories_, open_;
    std::set<std::string> files_;
};

#endif
