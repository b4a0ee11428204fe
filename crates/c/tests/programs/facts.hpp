// What a module says, in a form that does not depend on its ids or on the order of its declarations.

#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

class Facts {
public:
    // The instructions of an optimized module are each optimizer's own choice, so a caller can leave them out.
    enum Detail { Interface, Instructions };

    Facts(const std::vector<uint32_t> &words, Detail detail) {
        if (words.size() < 5) {
            facts_.insert("no module");
            return;
        }
        facts_.insert("spirv 1." + std::to_string(words[1] >> 8 & 0xff));
        for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
            const Operands operands(words.data() + at + 1, words.data() + at + (words[at] >> 16));
            read(words[at] & 0xffff, operands, detail);
        }
        std::string code;
        for (const auto &count : counts_)
            code += " " + std::to_string(count.first) + "x" + std::to_string(count.second);
        if (detail == Instructions) facts_.insert("code" + code);
    }

    std::string text() const {
        std::string text;
        for (const std::string &fact : facts_) text += (text.empty() ? "" : "; ") + fact;
        return text;
    }

    bool has(const std::string &fact) const { return facts_.count(fact) != 0; }

private:
    using Operands = std::vector<uint32_t>;
    enum Op : uint32_t {
        Source = 3,
        Name = 5,
        String = 7,
        Line = 8,
        Extension = 10,
        ExtInstImport = 11,
        ExtInst = 12,
        EntryPoint = 15,
        ExecutionMode = 16,
        Capability = 17,
        TypeImage = 25,
        Constant = 43,
        Function = 54,
        Decorate = 71,
        MemberDecorate = 72
    };

    static std::string string(const Operands &operands, size_t from) {
        return reinterpret_cast<const char *>(operands.data() + from);
    }

    static std::string numbers(const Operands &operands, size_t from) {
        std::string text;
        for (size_t at = from; at < operands.size(); at++) text += " " + std::to_string(operands[at]);
        return text;
    }

    void read(uint32_t op, const Operands &operands, Detail detail) {
        is_in_code_ = is_in_code_ || op == Function;
        if (is_in_code_ && op != Line) counts_[op]++;
        switch (op) {
        case Name: names_[operands[0]] = string(operands, 1); return add("names");
        case String: names_[operands[0]] = string(operands, 1); return;
        case Line: return add("lines of '" + names_[operands[0]] + "'");
        case Extension: return add(string(operands, 0));
        case ExtInstImport: return string(operands, 1) == "GLSL.std.450" ? void() : add(string(operands, 1));
        case EntryPoint: return add("entry " + std::to_string(operands[0]) + " " + string(operands, 2));
        case ExecutionMode: return add("mode" + numbers(operands, 1));
        case Capability: return add("capability" + numbers(operands, 0));
        case TypeImage: return add("image" + numbers(operands, 2));
        case Decorate:
        case MemberDecorate: return add("'" + names_[operands[0]] + "'" + numbers(operands, 1));
        default: break;
        }
        if (detail == Instructions && op == Source)
            add("source " + std::to_string(operands[0]) + " " + std::to_string(operands[1]));
        if (detail == Instructions && op == Constant) add("constant" + numbers(operands, 2));
        if (detail == Instructions && op == ExtInst) add("extended " + std::to_string(operands[3]));
    }

    void add(const std::string &fact) { facts_.insert(fact); }

    std::set<std::string> facts_;
    std::map<uint32_t, std::string> names_;
    std::map<uint32_t, int> counts_;
    bool is_in_code_ = false;
};
