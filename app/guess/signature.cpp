#include "app/guess/signature.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "sim/core/source_text.h"
#include "sim/core/text.h"
#include "sim/ptx/module.h"

namespace warploom::app {
namespace {

std::vector<std::string> words_of(std::string_view code) {
  std::vector<std::string> words;
  for (const std::string_view token : tokens_of(code)) {
    if (is_name(token)) words.emplace_back(token);
  }
  return words;
}

// A type parameter becomes float, and a number 16.
std::string arguments_for_template(std::string_view head) {
  const size_t open = head.find('<', head.find("template"));
  if (open == std::string_view::npos) return "";
  std::vector<std::string> arguments;
  for (const std::string_view parameter : split_list(head.substr(open + 1, closing_bracket(head, open) - open - 1))) {
    if (parameter.find('=') != std::string_view::npos) break;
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
  for (size_t at = code.find("_global__"); at != std::string_view::npos; at = code.find("_global__", at + 1)) {
    const size_t body = code.find_first_of("{;", at);
    if (body == std::string_view::npos || code[body] == ';') continue;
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
      if (parameter != "void") signature.parameters.push_back(declared_by(parameter));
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
      signature.parameters.push_back({"", element, 1, is_pointer});
    }
  }
  return found;
}

}  // namespace

std::vector<std::string_view> tokens_of(std::string_view code) {
  std::vector<std::string_view> tokens;
  while (!(code = trimmed(code)).empty()) {
    const bool is_number = std::isdigit(uint8_t(code[0])) != 0;
    const auto goes_on = [&](char letter) { return is_name_letter(letter) || (is_number && letter == '.'); };
    tokens.push_back(code.substr(0, std::max<size_t>(std::ranges::find_if_not(code, goes_on) - code.begin(), 1)));
    code.remove_prefix(tokens.back().size());
  }
  return tokens;
}

std::vector<std::string> items_of(std::string_view code) {
  std::string hidden(code);
  std::ranges::replace(hidden, '<', '|');
  std::vector<std::string> items;
  for (const std::string_view item : split_list(hidden))
    items.emplace_back(item.empty() ? item : code.substr(item.data() - hidden.data(), item.size()));
  return items;
}

bool is_name(std::string_view token) { return !token.empty() && is_name_letter(token[0]) && token[0] > '9'; }

Signature::Parameter declared_by(std::string_view code) {
  std::vector<std::string> words = words_of(code.substr(0, code.find_first_of("=[")));
  Signature::Parameter it{.is_pointer = code.find_first_of("*[") != std::string_view::npos,
                          .is_const = std::ranges::count(words, "const") > 0};
  std::erase_if(words, [](const std::string& word) {
    return word == "const" || word == "volatile" || word == "std" || word == "extern" || word == "__shared__" ||
           word.starts_with("__restrict");
  });
  const bool is_named = words.size() > 1 && !element_named(words.back());
  if (is_named) {
    it.name = words.back();
    words.pop_back();
  }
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

std::vector<Signature> signatures_in(const std::string& file, std::string_view source) {
  std::vector<Signature> all =
      lower_case(file).ends_with(".ptx") ? signatures_in_ptx(file, source) : signatures_in_cuda(source);
  for (Signature& signature : all) {
    for (size_t i = 0; i < signature.parameters.size(); ++i) {
      if (signature.parameters[i].name.empty()) signature.parameters[i].name = fmt::format("argument_{}", i + 1);
    }
  }
  return all;
}

}  // namespace warploom::app
