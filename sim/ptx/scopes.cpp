#include "sim/ptx/scopes.h"

#include <charconv>
#include <ranges>

namespace warploom::ptx {

void Scopes::declare(std::string_view name, Operand::Kind kind, int index) {
  scopes_.back().names[std::string(name)] = {.kind = kind, .index = index};
}

void Scopes::declare_registers(std::string_view prefix, int64_t count, Type type, int function) {
  scopes_.back().families[std::string(prefix)] = {count, type, function};
}

int Scopes::new_label(std::string_view name) {
  module_.labels.push_back({.name = std::string(name)});
  return int(module_.labels.size()) - 1;
}

int Scopes::define_label(std::string_view name) {
  const int label = new_label(name);
  declare(name, Operand::Kind::label, label);
  return label;
}

std::optional<Operand> Scopes::find(std::string_view name) {
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  int64_t number = -1;
  std::from_chars(name.begin() + digits, name.end(), number);
  for (Scope& scope : std::views::reverse(scopes_)) {
    if (const auto known = scope.names.find(name); known != scope.names.end()) return known->second;
    const auto family = scope.families.find(name.substr(0, digits));
    if (family != scope.families.end() && number >= 0 && number < family->second.count) {
      module_.registers.push_back({std::string(name), family->second.type, family->second.function});
      return scope.names[std::string(name)] = {.kind = Operand::Kind::reg, .index = int(module_.registers.size()) - 1};
    }
  }
  return std::nullopt;
}

Operand Scopes::find_or_expect_label(std::string_view name) {
  if (auto known = find(name)) return *known;
  return {.kind = Operand::Kind::label, .index = scopes_.back().awaited.emplace_back(new_label(name))};
}

std::optional<std::string> Scopes::close() {
  const Scope closing = std::move(scopes_.back());
  scopes_.pop_back();
  for (const int label : closing.awaited) {
    const auto defined = closing.names.find(module_.labels[label].name);
    if (defined != closing.names.end() && defined->second.is(Operand::Kind::label)) {
      module_.labels[label] = module_.labels[defined->second.index];
    } else if (scopes_.size() > 1) {
      scopes_.back().awaited.push_back(label);
    } else {
      return module_.labels[label].name;
    }
  }
  return std::nullopt;
}

}  // namespace warploom::ptx
