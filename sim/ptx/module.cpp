#include "sim/ptx/module.h"

#include <cxxabi.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "sim/core/error.h"
#include "sim/core/source_text.h"
#include "sim/core/text.h"

namespace warploom::ptx {
namespace {

// The last position of `wanted` outside all brackets, or npos.
size_t last_at_top_level(std::string_view text, char wanted) {
  int depth = 0;
  for (size_t i = text.size(); i-- > 0;) {
    depth += int(text[i] == ')' || text[i] == '>') - int(text[i] == '(' || text[i] == '<');
    if (depth == 0 && text[i] == wanted) return i;
  }
  return std::string_view::npos;
}

std::string demangled(const std::string& symbol) {
  // With -rdc=true, nvcc puts the file's name in front of a static function's symbol.
  if (const size_t own = symbol.find("__Z"); symbol.starts_with("__nv_static_") && own != std::string::npos)
    return demangled(symbol.substr(own + 1));
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr),
                                                         std::free);
  return text ? text.get() : symbol;
}

}  // namespace

bool Instruction::has(std::string_view modifier) const {
  return std::ranges::find(modifiers, modifier) != modifiers.end();
}

bool Instruction::writes_first_operand() const {
  if (operands.empty() || operands.front().is(Operand::Kind::address)) return false;
  return traits().control == Control::barrier ? has("red") : traits().has_result;
}

std::string_view Module::statement(int instruction) const {
  const Instruction& it = instructions[instruction];
  return it.begin == it.end ? "ret;" : std::string_view(text).substr(it.begin, it.end - it.begin);
}

std::string Module::spelling(int instruction) const {
  std::string_view rest = statement(instruction);
  if (rest.starts_with('@')) rest = trimmed(rest.substr(std::min(rest.find_first_of(" \t\n"), rest.size())));
  return std::string(rest.substr(0, rest.find_first_of(" \t\r\n;{[(%")));
}

std::string Module::place(int instruction) const {
  return fmt::format("{}:{}", file_of(instruction), instructions[instruction].source.line);
}

void Module::refuse_at(int instruction, const Message& problem) const {
  warploom::refuse_at(file_of(instruction), instructions[instruction].source.line, problem);
}

std::string readable_name(const std::string& symbol) {
  const std::string whole = demangled(symbol);
  std::string_view name = whole;
  if (name == symbol) return symbol;
  if (symbol.starts_with("_ZZ")) return std::string(name.substr(last_at_top_level(name, ':') + 1));
  if (name.ends_with(')')) name = name.substr(0, last_at_top_level(name, '('));
  if (name.starts_with("void ")) name.remove_prefix(5);
  constexpr std::string_view kAnonymous = "(anonymous namespace)::";
  if (name.starts_with(kAnonymous)) name.remove_prefix(kAnonymous.size());
  return std::string(name);
}

std::vector<std::string> parameter_types(const std::string& symbol) {
  const std::string whole = demangled(symbol);
  if (!whole.ends_with(')')) return {};
  const size_t first = last_at_top_level(whole, '(') + 1;
  const std::vector<std::string_view> types =
      split_list(std::string_view(whole).substr(first, whole.size() - 1 - first));
  return {types.begin(), types.end()};
}

}  // namespace warploom::ptx
