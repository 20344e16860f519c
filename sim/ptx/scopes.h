// What each name means at the parser's position. PTX has a scope for the module, one for each
// function, and one for each pair of braces inside it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/ptx/module.h"

namespace warploom::ptx {

struct RegisterKind {
  Type type;
  int vector_length;
  int function;
};

class Scopes {
 public:
  explicit Scopes(Module& module) : module_(module), scopes_(1) {}

  size_t depth() const { return scopes_.size(); }
  void open() { scopes_.emplace_back(); }
  // Returns a name that was used in the function and never defined, once its last scope closes.
  std::optional<std::string> close();

  void declare(std::string_view name, Operand::Kind kind, int index);
  void declare_register(std::string_view name, RegisterKind kind);
  void declare_registers(std::string_view prefix, int64_t count, RegisterKind kind);  // %r<count>
  int define_label(std::string_view name);

  std::optional<Operand> find(std::string_view name);
  // The same, but it may be a part of a register, such as v.x or %r1.b0.
  std::optional<Operand> find_part(std::string_view name);
  const Variable& variable(const Operand& operand) const { return module_.variables[operand.index]; }
  // A label may be used before it is defined, so any unknown name is taken for one.
  Operand find_or_expect_label(std::string_view name);

 private:
  struct Family {
    int64_t count;
    RegisterKind kind;
  };
  struct Scope {
    std::map<std::string, Operand, std::less<>> names;
    std::map<std::string, Family, std::less<>> families;
    std::vector<int> awaited;  // labels used here or further in, and not yet defined
  };

  Operand new_register(const std::string& name, RegisterKind kind);
  int new_label(std::string_view name);

  Module& module_;
  std::vector<Scope> scopes_;
};

}  // namespace warploom::ptx
