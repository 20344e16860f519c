#include "app/run/inactive_lines.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "app/scenario/expression.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/source/declarations.h"

namespace warploom::app {
namespace {

constexpr int kDeepestMacro = 8;
constexpr size_t kLongestCondition = 2000;

// In this order, `and` is the least of two, and `or` the greatest.
enum class Truth : uint8_t { no, maybe, yes };
Truth opposite(Truth truth) { return Truth(2 - int(truth)); }

// Takes a name or a number, or else one other character.
std::string_view take_token(std::string_view& text) {
  text = trimmed(text);
  const size_t letters = std::ranges::find_if_not(text, is_name_letter) - text.begin();
  const std::string_view token = text.substr(0, std::max<size_t>(letters, 1));
  text.remove_prefix(token.size());
  return token;
}

// The compiler, its toolkit and the standard headers define names of these forms.
bool may_be_the_systems(std::string_view name) {
  constexpr std::array kStarts{"_",    "CU",   "cuda",  "NV",     "CCCL", "THRUST", "LIBCUDA", "M_",  "FLT_",
                               "DBL_", "FP_",  "HUGE_", "EXIT_",  "PRI",  "INT",    "UINT",    "std", "CHAR_",
                               "SEEK", "PATH", "CLOCK", "MATH_E", "BYTE", "BIG_E",  "LITTLE_E"};
  constexpr std::array kNames{"NULL", "EOF", "NAN", "INFINITY", "assert", "offsetof", "errno", "linux", "unix"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return name.starts_with(start); }) ||
         std::ranges::count(kNames, name) > 0 || name.ends_with("_MAX") || name.ends_with("_MIN");
}

class Conditions {
 public:
  Conditions(const Sources& others, std::optional<int> architecture) : may_lack_defines_(others.may_lack_defines) {
    for (const gpu::SourceFile& file : others.files) {
      for (const auto& [name, text] : source::macros_in(file.text)) foreign_.insert(name);
    }
    for (const std::string& define : others.defines) {
      const size_t equals = define.find('=');
      macros_[define.substr(0, equals)] = {Truth::yes, equals == std::string::npos ? "1" : define.substr(equals + 1)};
    }
    macros_["__CUDACC__"] = {Truth::yes, "1"};
    macros_["__cplusplus"] = {Truth::yes, std::nullopt};
    if (architecture) macros_["__CUDA_ARCH__"] = {Truth::yes, std::to_string(10 * *architecture)};
  }

  Truth is_live() const { return open_.empty() ? Truth::yes : std::min(open_.back().outside, open_.back().now); }

  // Without its #. Returns whether the directive's own line is live.
  Truth read(std::string_view directive) {
    const Truth before = is_live();
    const std::string_view word = take_token(directive);
    if (word == "define" || word == "undef") define(word == "define", directive);
    if (word == "include") forget_foreign();
    if (word.starts_with("if")) open_.push_back({before});
    if (open_.empty() || !(word.starts_with("if") || word.starts_with("el") || word == "endif")) return before;
    Branch& branch = open_.back();
    const Truth outside = branch.outside;
    const Truth holds = word.ends_with("ndef")  ? opposite(macro(take_token(directive)).is_defined)
                        : word.ends_with("def") ? macro(take_token(directive)).is_defined
                        : word == "else"        ? Truth::yes
                                                : truth_of(directive);
    branch.now = std::min(opposite(branch.taken), holds);
    branch.taken = std::max(branch.taken, holds);
    if (word == "endif") open_.pop_back();
    return outside;
  }

 private:
  struct Macro {
    Truth is_defined = Truth::maybe;
    std::optional<std::string> text;  // if it is known, and takes no arguments
  };
  struct Branch {
    Truth outside;
    Truth taken = Truth::no;
    Truth now = Truth::no;
  };

  Macro macro(std::string_view token) const {
    const std::string name(token);
    if (macros_.contains(name)) return macros_.at(name);
    return may_lack_defines_ || foreign_.contains(name) || may_be_the_systems(name) ? Macro() : Macro{Truth::no, "0"};
  }

  void define(bool defines, std::string_view rest) {
    if (is_live() == Truth::no) return;
    Macro& it = macros_[std::string(take_token(rest))];
    it = is_live() == Truth::maybe ? Macro()
         : !defines                ? Macro{Truth::no, "0"}
         : rest.starts_with('(')   ? Macro{Truth::yes, std::nullopt}
                                   : Macro{Truth::yes, std::string(rest)};
  }

  void forget_foreign() {
    std::erase_if(macros_,
                  [&](const auto& it) { return it.second.is_defined != Truth::yes && foreign_.contains(it.first); });
  }

  // With numbers for all its names.
  std::optional<std::string> expanded(std::string_view text, int depth) const {
    std::string numbers;
    while (!trimmed(text).empty()) {
      const std::string_view token = take_token(text);
      std::optional<std::string> part(token);
      if (token == "defined") {
        std::string_view name = take_token(text);
        if (name == "(") name = take_token(text), take_token(text);
        const Truth is_defined = macro(name).is_defined;
        part = is_defined == Truth::maybe ? std::nullopt : std::optional(is_defined == Truth::yes ? "1" : "0");
      } else if (token == "true" || token == "false") {
        part = token == "true" ? "1" : "0";
      } else if (token[0] >= '0' && token[0] <= '9') {
        part = token.substr(0, token.find_last_not_of("lL") + 1);
        if (token.size() > 1 && token[0] == '0' && token[1] <= '9') return std::nullopt;  // octal
      } else if (is_name_letter(token[0])) {
        const std::optional<std::string> meaning = macro(token).text;
        part = meaning && depth < kDeepestMacro ? expanded(*meaning, depth + 1) : std::nullopt;
      }
      if (!part || numbers.size() > kLongestCondition) return std::nullopt;
      numbers += is_name_letter(token[0]) ? " " + *part + " " : *part;
    }
    return numbers;
  }

  Truth truth_of(std::string_view condition) const try {
    const std::optional<std::string> numbers = expanded(condition, 0);
    if (!numbers) return Truth::maybe;
    return Expression(*numbers, {}).evaluate({}).real != 0 ? Truth::yes : Truth::no;
  } catch (const InputError&) {
    return Truth::maybe;
  }

  bool may_lack_defines_;
  std::set<std::string> foreign_;  // which other files define
  std::map<std::string, Macro> macros_;
  std::vector<Branch> open_;
};

}  // namespace

std::vector<bool> inactive_lines(std::string_view text, const Sources& others, int architecture) {
  // A whole program is compiled for the host too, where __CUDA_ARCH__ is not defined.
  const bool has_host_code = only_code(text).find("<<<") != std::string::npos;
  Conditions conditions(others, has_host_code ? std::nullopt : std::optional(architecture));
  std::vector<bool> is_inactive(std::ranges::count(text, '\n') + 1);
  size_t line = 0;
  for (const TextRun& run : runs_of(text)) {
    const std::string_view part = text.substr(run.first, run.end - run.first);
    Truth is_live = conditions.is_live();
    if (run.kind == TextRun::Kind::directive) {
      std::string directive = only_code(part.substr(1));
      std::ranges::replace_if(directive, [](char c) { return c == '\\' || c == '\n' || c == '\r'; }, ' ');
      is_live = conditions.read(directive);
    }
    // A line goes by how it starts, or by its directive.
    if (run.kind == TextRun::Kind::directive) is_inactive[line] = is_live == Truth::no;
    for (const char letter : part) {
      if (letter == '\n') is_inactive[++line] = is_live == Truth::no;
    }
  }
  return is_inactive;
}

}  // namespace warploom::app
