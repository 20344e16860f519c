#include "app/guess/host_launch.h"

#include <algorithm>

#include "app/scenario/expression.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

constexpr int64_t kUnknownSize = 32;  // serves as any axis of any grid or block
constexpr int kDeepestDefinition = 12;
constexpr size_t kLongestExpression = 400;

std::string_view inside(std::string_view code, size_t open) {
  return open == std::string_view::npos ? "" : code.substr(open + 1, closing_bracket(code, open) - open - 1);
}

std::string last_name(std::string_view code) {
  std::vector<std::string_view> tokens = tokens_of(code);
  std::erase_if(tokens, [](std::string_view token) { return !is_name(token); });
  return tokens.empty() ? "" : std::string(tokens.back());
}

// The name, and any template arguments, of the kernel that is launched at `at`.
std::pair<std::string, std::string> launched_at(std::string_view code, size_t at) {
  const std::string_view before = trimmed(code.substr(0, at));
  const size_t open = before.ends_with('>') ? std::min(before.rfind('<'), before.size()) : before.size();
  const size_t start = before.find_last_of(";{}", open) + 1;
  return {last_name(before.substr(start, open - start)), std::string(before.substr(open))};
}

// The values that the statements before a launch gave to names.
class Definitions {
 public:
  Definitions(std::string_view text, std::string_view code, const Signature& kernel) : kernel_(kernel) {
    for (const TextRun& run : runs_of(text)) {
      if (run.kind != TextRun::Kind::directive) continue;
      const std::string line = only_code(text.substr(run.first + 1, run.end - run.first - 1));
      const std::vector<std::string_view> tokens = tokens_of(line);
      if (tokens.size() > 2 && tokens[0] == "define")
        values_[std::string(tokens[1])] = trimmed(std::string_view(tokens[2].begin(), tokens.back().end()));
    }
    for (const std::string_view statement : split(code, ';')) read(statement);
  }

  // A dim3's axes, or one size.
  std::vector<std::string> axes(std::string_view code) {
    std::vector<std::string> sizes;
    const std::string name(trimmed(code));
    if (name.starts_with("dim3")) sizes = items_of(inside(name, name.find_first_of("({")));
    for (const char* axis : {".x", ".y", ".z"}) {
      if (values_.contains(name + axis)) sizes.push_back(values_[name + axis]);
    }
    if (sizes.empty()) sizes = {name};
    while (sizes.size() > 1 && sizes.back() == "1") sizes.pop_back();
    for (std::string& size : sizes) size = expression(size);
    return sizes;
  }

  // Empty if it cannot be worked out.
  std::string argument(const std::string& code, const Signature::Parameter& parameter) {
    const Settings before = constants;
    const auto allocated = bytes_.find(last_name(code));
    try {
      if (!parameter.is_pointer)
        return is_name(code) && !values_.contains(code) && !constants.contains(code) && tokens_of(code).size() == 1
                   ? ""
                   : expression(code);
      if (allocated == bytes_.end()) return "";
      const std::string bytes = expression(allocated->second);
      const std::string times_size = fmt::format(" * {}", bytes_of(parameter.element));
      const bool is_product = bytes.ends_with(times_size) && bytes.find_first_of("+-<") == std::string_view::npos;
      return is_product ? bytes.substr(0, bytes.size() - times_size.size())
                        : fmt::format("({}) / {}", bytes, bytes_of(parameter.element));
    } catch (const InputError&) {
      constants = before;
      return "";
    }
  }

  // Throws InputError.
  std::string expression(std::string_view code) {
    std::string text = rewritten(code, 0);
    value_of(text);
    return text;
  }
  Number value_of(const std::string& text) const { return Expression(text, "").evaluate({constants}); }

  Settings constants;

 private:
  void read(std::string_view statement) {
    if (const size_t call = statement.find("cudaMalloc"); call != std::string_view::npos) {
      const std::vector<std::string> arguments = items_of(inside(statement, statement.find('(', call)));
      if (arguments.size() >= 2) bytes_[last_name(arguments[0])] = arguments[1];
      return;
    }
    const size_t type = statement.find("dim3");
    for (const std::string& item :
         items_of(statement.substr(type != std::string_view::npos ? type + 4 : statement.find_last_of("{}") + 1))) {
      const size_t end = item.find_first_of(type != std::string_view::npos ? "=({" : "=");
      const std::string_view target = trimmed(std::string_view(item).substr(0, end));
      if (end == std::string_view::npos || target.empty() || !is_name_letter(target.back())) continue;
      std::string_view value = trimmed(std::string_view(item).substr(end + (item[end] == '=' ? 1 : 0)));
      if (type == std::string_view::npos) {
        values_[std::string(target.substr(target.find_last_of(" \t\n*&") + 1))] = value;
        continue;
      }
      if (item[end] != '=' || value.starts_with("dim3") || value.starts_with('{'))
        value = inside(value, value.find_first_of("({"));
      std::vector<std::string> sizes = items_of(value);
      sizes.resize(3, "1");
      for (int axis = 0; axis < 3; ++axis) values_[fmt::format("{}.{}", target, "xyz"[axis])] = sizes[axis];
    }
  }

  // A plain number becomes a constant with a slider, unless the kernel has it compiled in.
  std::string rewritten_name(const std::string& name, int depth) {
    const auto known = values_.find(name);
    const bool is_axis = name.find('.') != std::string_view::npos;
    if (known == values_.end() && is_axis) refuse("{} is not known", name);
    std::string text = known != values_.end() ? rewritten(known->second, depth + 1) : std::to_string(kUnknownSize);
    const bool is_compiled_in = known != values_.end() && std::ranges::count(tokens_of(kernel_.body), name) > 0 &&
                                std::ranges::count(kernel_.parameters, name, &Signature::Parameter::name) == 0;
    if (is_axis || is_compiled_in || name == "i" || !Expression(text, "").names().empty()) return text;
    constants[name] = value_of(text);
    return name;
  }

  // C++ arithmetic in the words of a scenario.
  std::string rewritten(std::string_view code, int depth) {
    std::string text;
    for (code = trimmed(code); !code.empty();) {
      if (depth > kDeepestDefinition || text.size() > kLongestExpression)
        refuse("the definitions go round in a circle");
      const bool is_whole = text.empty();
      const bool is_defined = is_name(code);
      const std::string part = next_part(code, depth);
      text += is_defined && tokens_of(part).size() > 1 && !(is_whole && code.empty()) ? "(" + part + ")" : part;
    }
    return text;
  }

  std::string next_part(std::string_view& code, int depth) {
    const auto take = [&](size_t count) {
      return std::exchange(code, code.substr(std::min(count, code.size()))).substr(0, count);
    };
    const auto take_brackets = [&] { return inside(take(inside(code, 0).size() + 2), 0); };
    if (code.starts_with("sizeof") && code.find('(') != std::string_view::npos) {
      take(code.find('('));
      const std::string_view name = take_brackets();
      const Signature::Parameter type = declared_by(std::string(name) + " x");
      if (type.width == 1 && !element_named(trimmed(name))) refuse("the size of {} is not known", name);
      return std::to_string(bytes_of(type.element) * type.width);
    }
    if (const auto cast = code[0] == '(' ? element_named(trimmed(inside(code, 0))) : std::nullopt;
        cast || code.starts_with("(size_t)")) {
      take_brackets();
      return cast && is_float(*cast) ? "1.0 * " : "";
    }
    if (!is_name_letter(code[0])) return std::string(take(1));
    std::string word(
        take(std::ranges::find_if(code, [](char c) { return !is_name_letter(c) && c != '.'; }) - code.begin()));
    if (!is_name(word)) return word.substr(0, word.find_last_not_of(word.starts_with("0x") ? "uUlL" : "uUlLfF") + 1);
    return trimmed(code).starts_with('(') ? word : rewritten_name(word, depth);
  }

  const Signature& kernel_;
  std::map<std::string, std::string> values_;
  std::map<std::string, std::string> bytes_;  // that were allocated for each pointer
};

// Device code defines nothing for the host.
std::string without_kernels(std::string code) {
  for (const char* mark : {"_global__", "__device__"}) {
    for (size_t at = code.find(mark); at != std::string_view::npos; at = code.find(mark, at + 1)) {
      const size_t body = code.find_first_of("{;", at);
      if (body != std::string_view::npos && code[body] == '{') code.replace(at, closing_bracket(code, body) - at, ";");
    }
  }
  return code;
}

}  // namespace

std::string first_launched(std::string_view text) {
  const std::string code = only_code(text);
  return code.find("<<<") == std::string_view::npos ? "" : launched_at(code, code.find("<<<")).first;
}

std::optional<HostLaunch> read_launch(std::string_view text, const Signature& kernel, bool takes_any) try {
  const std::string whole = without_kernels(only_code(text));
  const std::string_view code = whole;
  size_t at = code.find("<<<");
  while (at != std::string_view::npos && !takes_any && launched_at(code, at).first != kernel.name)
    at = code.find("<<<", at + 3);
  const size_t end = code.find(">>>", at);
  if (end == std::string_view::npos) return std::nullopt;
  const std::vector<std::string> sizes = items_of(code.substr(at + 3, end - at - 3));
  if (sizes.size() < 2) return std::nullopt;

  Definitions known(text, code.substr(0, at), kernel);
  const auto [name, template_arguments] = launched_at(code, at);
  HostLaunch launch{kernel.template_arguments.empty() ? "" : template_arguments, known.axes(sizes[0]),
                    known.axes(sizes[1]), sizes.size() > 2 && sizes[2] != "0" ? known.expression(sizes[2]) : ""};
  const auto value_of = [&](const std::string& size) {
    return int64_t(std::clamp(known.value_of(size).real, 1.0, 2e9));
  };
  launch.threads_across = value_of(launch.grid[0]) * value_of(launch.block[0]);
  for (const auto* axes : {&launch.grid, &launch.block}) {
    for (const std::string& size : *axes)
      launch.threads = std::min<int64_t>(launch.threads * value_of(size), 1LL << 31);
  }
  const std::vector<std::string> passed = items_of(inside(code, code.find('(', end)));
  for (size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Signature::Parameter& parameter = kernel.parameters[i];
    const bool is_passed = name == kernel.name && passed.size() == kernel.parameters.size();
    launch.arguments.push_back(known.argument(is_passed ? passed[i] : parameter.name, parameter));
  }
  launch.constants = known.constants;
  return launch;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace warploom::app
