#include "sim/ptx/scopes.h"

#include <charconv>
#include <ranges>

namespace warploom::ptx {

void Scopes::declare(std::string_view name, Operand::Kind kind, int index) {
  scopes_.back().names[std::string(name)] = {.kind = kind, .index = index};
}

void Scopes::declare_register(std::string_view name, RegisterKind kind) {
  scopes_.back().names[std::string(name)] = new_register(std::string(name), kind);
}

void Scopes::declare_registers(std::string_view prefix, int64_t count, RegisterKind kind) {
  scopes_.back().families[std::string(prefix)] = {count, kind};
}

// A vector, or a register of 128 bits, is a list of plain registers.
Operand Scopes::new_register(const std::string& name, RegisterKind kind) {
  if (kind.type == Type::b128) kind = {Type::b64, 2, kind.function};
  if (kind.vector_length == 1) {
    module_.registers.push_back({name, kind.type, kind.function});
    return {.kind = Operand::Kind::reg, .index = int(module_.registers.size()) - 1};
  }
  Operand list{.kind = Operand::Kind::list};
  for (const char part : std::string_view("xyzw").substr(0, kind.vector_length))
    list.items.push_back(new_register(name + '.' + part, {kind.type, 1, kind.function}));
  return list;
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
      return scope.names[std::string(name)] = new_register(std::string(name), family->second.kind);
    }
  }
  return std::nullopt;
}

std::optional<Operand> Scopes::find_part(std::string_view name) {
  const size_t dot = name.find('.');
  std::optional<Operand> whole = find(name.substr(0, dot));
  if (!whole || dot == std::string_view::npos) return whole;
  const std::string_view part = name.substr(dot + 1);
  if (whole->is(Operand::Kind::reg)) {
    whole->name = part;
    return whole;
  }
  const size_t position = part.size() == 1 ? std::string_view("xyzwrgba").find(part) : std::string_view::npos;
  if (position == std::string_view::npos || position % 4 >= whole->items.size()) return find(name);
  return whole->items[position % 4];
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
