#include "app/scenario/guess.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "sim/core/element.h"
#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/ptx/module.h"

namespace warploom::app {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

struct Declared {
  std::string name;
  Element element = Element::f32;
  int width = 1;  // 4 for a float4
  bool is_pointer = false;
  bool is_const = false;
};

struct Signature {
  std::string name;
  std::string template_arguments;
  std::vector<Declared> parameters;
  std::string body;
  bool is_tile = false;
};

std::vector<std::string> words_of(std::string_view code) {
  std::vector<std::string> words(1);
  for (const char letter : code) is_name_letter(letter) ? void(words.back() += letter) : void(words.emplace_back());
  std::erase(words, "");
  return words;
}

Declared declared_by(std::string_view code, size_t position) {
  std::vector<std::string> words = words_of(code.substr(0, code.find_first_of("=[")));
  Declared it{.is_pointer = code.find_first_of("*[") != kNowhere, .is_const = std::ranges::count(words, "const") > 0};
  std::erase_if(words, [](const std::string& word) {
    return word == "const" || word == "volatile" || word == "std" || word.starts_with("__restrict");
  });
  const bool is_named = words.size() > 1 && !element_named(words.back());
  it.name = is_named ? words.back() : fmt::format("argument_{}", position + 1);
  if (is_named) words.pop_back();
  std::string type = fmt::format("{}", fmt::join(words, " "));
  if (!element_named(type) && !type.empty() && type.back() >= '2' && type.back() <= '4') {
    it.width = type.back() - '0';
    type.pop_back();
  }
  static const std::map<std::string, Element> others{
      {"bool", Element::u8},  {"uchar", Element::u8},          {"uint", Element::u32},
      {"long", Element::i64}, {"unsigned long", Element::u64}, {"unsigned long long", Element::u64}};
  it.element = element_named(type).value_or(others.contains(type) ? others.at(type) : Element::f32);
  return it;
}

// A type parameter becomes float, and a number 16.
std::string arguments_for_template(std::string_view head) {
  const size_t open = head.find('<', head.find("template"));
  if (open == kNowhere) return "";
  std::vector<std::string> arguments;
  for (const std::string_view parameter : split_list(head.substr(open + 1, closing_bracket(head, open) - open - 1))) {
    if (parameter.find('=') != kNowhere) break;
    arguments.emplace_back(parameter.starts_with("typename") || parameter.starts_with("class") ? "float"
                           : parameter.starts_with("bool")                                     ? "true"
                                                                                               : "16");
  }
  return "<" + listed(arguments) + ">";
}

std::vector<Signature> signatures_in_cuda(std::string_view source) {
  const std::string text = only_code(source);
  const std::string_view code = text;
  std::vector<Signature> found;
  for (size_t at = code.find("_global__"); at != kNowhere; at = code.find("_global__", at + 1)) {
    const size_t body = code.find_first_of("{;", at);
    if (body == kNowhere || code[body] == ';') continue;
    const size_t start = code.find_last_of(";{}", at) + 1;
    size_t open = code.find('(', at);
    while (open < body && closing_bracket(code, open) < body && code.find('(', closing_bracket(code, open)) < body)
      open = code.find('(', closing_bracket(code, open));
    if (open > body || closing_bracket(code, open) > body) continue;
    Signature& signature = found.emplace_back(words_of(code.substr(at, open - at)).back(),
                                              arguments_for_template(code.substr(start, at - start)));
    signature.body = code.substr(body, closing_bracket(code, body) - body);
    signature.is_tile = code.substr(0, at).ends_with("tile");
    for (const std::string_view parameter : split_list(code.substr(open + 1, closing_bracket(code, open) - open - 1))) {
      if (parameter != "void") signature.parameters.push_back(declared_by(parameter, signature.parameters.size()));
    }
  }
  return found;
}

std::vector<Signature> signatures_in_ptx(const std::string& file, std::string_view source) {
  const ptx::Module module = ptx::parse(std::string(source), file);
  std::vector<Signature> found;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_kernel || !function.is_defined) continue;
    Signature& signature = found.emplace_back(ptx::readable_name(function.name));
    for (int i = function.first; i < function.end; ++i) signature.body += module.statement(i);
    for (const int parameter : function.parameters) {
      const ptx::Type type = module.variables[parameter].type;
      const bool is_pointer = is_integer(type) && bytes_of(type) == 8;
      const Element element = is_pointer || type == ptx::Type::f32 ? Element::f32
                              : type == ptx::Type::f64             ? Element::f64
                                                                   : Element::i32;
      signature.parameters.push_back(
          {fmt::format("argument_{}", signature.parameters.size() + 1), element, 1, is_pointer});
    }
  }
  return found;
}

std::string argument_line(const Declared& it, const std::string& cells) {
  const std::string start = fmt::format("  {{ name = \"{}\", type = \"{}\", ", it.name, name_of(it.element));
  const std::string name = lower_case(it.name);
  const auto is_like = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != kNowhere; });
  };
  if (!it.is_pointer)
    return start + fmt::format("value = {} }},\n", is_float(it.element)                    ? "2.0"
                                                   : is_like({"stride", "step", "offset"}) ? "1"
                                                                                           : "\"n\"");
  const bool is_output = !it.is_const && (is_like({"out", "res", "dst", "dest", "sum"}) || name == "c");
  return start + fmt::format("count = \"{}{}\"{} }},\n", cells, it.width > 1 ? fmt::format(" * {}", it.width) : "",
                             is_output ? "" : ", init = \"i % 7\"");
}

}  // namespace

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    result += letter == '"' || letter == '\\' ? std::string{'\\', letter}
              : uint8_t(letter) < ' '         ? fmt::format("\\u{:04x}", int(letter))
                                              : std::string{letter};
  }
  return result + '"';
}

std::string guess_scenario(const std::string& file, std::string_view source, const std::string& kernel) {
  const std::vector<Signature> all =
      lower_case(file).ends_with(".ptx") ? signatures_in_ptx(file, source) : signatures_in_cuda(source);
  if (all.empty()) refuse("{} has no kernel: there is no __global__ function in it", file);
  const auto chosen =
      kernel.empty() ? all.begin() : std::ranges::find(all, kernel.substr(0, kernel.find('<')), &Signature::name);
  if (chosen == all.end()) {
    std::vector<std::string> names;
    std::ranges::transform(all, std::back_inserter(names), &Signature::name);
    refuse("{} has no kernel '{}'. It has {}", file, kernel, listed(names));
  }
  const auto uses = [&](std::string_view word) { return chosen->body.find(word) != kNowhere; };
  const bool is_2d = uses("Idx.y") || uses("id.y");
  std::string text = fmt::format(
      "# Guessed from the kernel's signature: check the sizes and the inputs.\nformat = 1\nsource = {}\nkernel = {}\n",
      app::quoted(file),
      app::quoted(kernel.find('<') != kNowhere ? kernel : chosen->name + chosen->template_arguments));
  const auto on_each_axis = [&](const char* size) {
    return is_2d ? fmt::format("[{0}, {0}]", size) : fmt::format("[{}]", size);
  };
  text += fmt::format("grid = {}\n", on_each_axis("\"(n + block - 1) / block\""));
  if (!chosen->is_tile) text += fmt::format("block = {}\n", on_each_axis("\"block\""));
  if (uses("extern")) text += fmt::format("shared_bytes = \"8 * block{}\"\n", is_2d ? " * block" : "");
  text += "args = [\n";
  for (const Declared& parameter : chosen->parameters) text += argument_line(parameter, is_2d ? "n * n" : "n");
  text +=
      is_2d
          ? "]\n\n[params]\nn = { value = 64, min = 1, max = 512 }\nblock = { value = 16, choices = [4, 8, 16, 32] }\n"
          : "]\n\n[params]\nn = { value = 1024, min = 1, max = 65536, log = true }\nblock = { value = 128, choices = "
            "[32, 64, 128, 256, 512, 1024] }\n";
  return text;
}

}  // namespace warploom::app
