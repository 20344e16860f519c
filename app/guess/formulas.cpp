#include "app/guess/formulas.h"

#include <algorithm>
#include <cmath>

#include "sim/core/geometry.h"

namespace warploom::app {
namespace {

using ptx::Opcode;
using ptx::Operand;

constexpr size_t kMostTerms = 40;

Formula formula_for(const std::string& unknown) { return {Polynomial::unknown(unknown), {unknown}}; }

bool follows_the_thread(const Polynomial& value) {
  return std::ranges::any_of(value.terms(), [](const auto& term) {
    return std::ranges::any_of(term.first, [](const auto& power) { return !is_scalar_unknown(power.first); });
  });
}

// Of the two that a clamp or a choice has, the one that says more.
Polynomial livelier(const Polynomial& a, const Polynomial& b) {
  return a.is_constant() || (!follows_the_thread(a) && follows_the_thread(b)) ? b : a;
}

// Bits are often cleared or set where nothing is lost: to round down, to widen, or in place of an addition.
std::optional<Polynomial> integer_result(const ptx::Instruction& it, const std::vector<Polynomial>& in) {
  const double last = in.back().constant();
  const bool ends_in_number = in.back().is_constant();
  switch (it.opcode) {
    case Opcode::mov:
    case Opcode::cvt:
    case Opcode::cvta: return in[0];
    case Opcode::neg: return Polynomial() - in[0];
    case Opcode::bit_not: return Polynomial::number(-1) - in[0];
    case Opcode::add:
    case Opcode::bit_or: return in[0] + in.back();
    case Opcode::sub: return in[0] - in.back();
    case Opcode::min:
    case Opcode::max:
    case Opcode::selp: return livelier(in[0], in.at(1));
    case Opcode::mul: return it.has("hi") ? std::nullopt : std::optional(in[0] * in.back());
    case Opcode::mad: return in[0] * in.at(1) + in.back();
    case Opcode::bit_and: return ends_in_number && (last < 0 || last >= 0xffff) ? std::optional(in[0]) : std::nullopt;
    case Opcode::shl: return ends_in_number ? std::optional(in[0] * Polynomial::number(std::exp2(last))) : std::nullopt;
    case Opcode::shr: {
      const bool takes_the_sign = last == bits_of(it.types.front()) - 1;
      if (!ends_in_number) return std::nullopt;
      return in[0] * Polynomial::number(takes_the_sign ? 0 : std::exp2(-last));
    }
    case Opcode::div: {
      if (in.back().terms().size() != 1) return std::nullopt;
      const auto& [powers, factor] = *in.back().terms().begin();
      return in[0] * Polynomial(Term() / Term{powers, factor});
    }
    default: return std::nullopt;
  }
}

class FormulaReader {
 public:
  FormulaReader(const Kernel& kernel, const Draft& draft) : module_(*kernel.module) {
    const std::vector<int>& parameters = kernel.entry().parameters;
    for (size_t i = 0; i < std::min(parameters.size(), draft.arguments.size()); ++i)
      name_bytes_of(name_of(parameters[i]), draft.arguments[i]);
    for (const Draft::Argument& it : draft.variables) {
      if (!it.is_buffer) name_bytes_of(it.name, it);
    }
    for (const int variable : kernel.flow.variables) {
      if (module_.variables[variable].space == ptx::Space::shared) shared_.insert(name_of(variable));
    }
    // The second time round, what a loop carries has reached its start.
    for (int round = 0; round < 2; ++round) {
      found = {};
      for (int i = kernel.entry().first; i < kernel.entry().end; ++i) read(module_.instructions[i], i);
    }
  }

  Formulas found;

 private:
  std::string name_of(int variable) const {
    const ptx::Variable& it = module_.variables[variable];
    return it.space == ptx::Space::param ? it.name : ptx::readable_name(it.name);
  }

  void name_bytes_of(const std::string& holder, const Draft::Argument& argument) {
    int64_t offset = 0;
    for (const Draft::Argument& it :
         argument.is_buffer || argument.fields.empty() ? std::vector{argument} : argument.fields) {
      const int64_t bytes = it.is_buffer ? 8 : bytes_of(it.element);
      offset = round_up(offset, bytes);
      inputs_[{holder, offset}] = it.is_buffer ? "&" + it.name : it.name;
      offset += bytes * it.repeat;
    }
  }

  Formula formula_of(const Operand& operand) {
    Formula formula;
    if (operand.is(Operand::Kind::reg)) return registers_[operand.index];
    if (operand.is(Operand::Kind::special)) return formula_for(operand.name);
    if (operand.is(Operand::Kind::variable)) formula = formula_for("&" + name_of(operand.index));
    for (const Operand& item : operand.items) {
      Formula part = formula_of(item);
      formula.value = formula.value + part.value;
      formula.sources.merge(part.sources);
    }
    if (!operand.is(Operand::Kind::f32) && !operand.is(Operand::Kind::f64))
      formula.value.add({{}, double(operand.value)});
    return formula;
  }

  void give(int reg, Formula formula) {
    registers_[reg].value = std::move(formula.value);
    registers_[reg].sources.merge(formula.sources);
  }

  void read(const ptx::Instruction& it, int index) {
    const std::optional<ptx::MemoryUse> use = ptx::memory_use_of(it);
    if (use) return read_access(it, index, *use->address, use->kind);
    if (it.is(Opcode::ld)) return read_access(it, index, it.operands.at(1), ptx::MemoryUse::Kind::load);
    if (!it.writes_first_operand()) return;
    if (it.is(Opcode::setp)) {
      if (is_integer(it.types.front()))
        found.comparisons.push_back({formula_of(it.operands[1]), formula_of(it.operands[2])});
      return;
    }
    Formula result{Polynomial::unknown(fmt::format("?{}", index))};
    std::vector<Polynomial> operands;
    for (size_t i = 1; i < it.operands.size(); ++i) {
      Formula operand = formula_of(it.operands[i]);
      operands.push_back(std::move(operand.value));
      result.sources.merge(operand.sources);
    }
    const bool is_whole = std::ranges::all_of(it.types, ptx::is_integer) && it.operands[0].is(Operand::Kind::reg);
    const auto value = is_whole && !operands.empty() ? integer_result(it, operands) : std::nullopt;
    if (value && value->terms().size() <= kMostTerms) result.value = *value;
    it.for_each_written([&](int reg) { give(reg, result); });
  }

  static std::string array_in(const Formula& address) {
    for (const auto& [powers, factor] : address.value.terms()) {
      if (powers.size() == 1 && powers.begin()->first.starts_with('&')) return powers.begin()->first.substr(1);
    }
    const auto source = std::ranges::find_if(address.sources, [](const auto& it) { return it.starts_with('&'); });
    return source == address.sources.end() ? "" : source->substr(1);
  }

  void read_access(const ptx::Instruction& it, int index, const Operand& address, ptx::MemoryUse::Kind kind) {
    Formula offset = formula_of(address);
    const std::string array = array_in(offset);
    offset.value = offset.value - Polynomial::unknown("&" + array);
    std::set<std::string>& held = held_[array];
    const bool is_shared = shared_.contains(array);
    if (is_shared && kind == ptx::MemoryUse::Kind::store) {
      std::ranges::copy_if(formula_of(it.operands.back()).sources, std::inserter(held, held.end()),
                           [](const std::string& source) { return source.starts_with('*'); });
    }
    if (!is_shared) held.insert("*" + array);

    const std::string result = fmt::format("*{}", index);
    auto at = int64_t(offset.value.constant());
    it.for_each_written([&](int reg) {
      const auto input = offset.value.is_constant() ? inputs_.find({array, at}) : inputs_.end();
      give(reg, input != inputs_.end() ? formula_for(input->second) : Formula{Polynomial::unknown(result), held});
      at += it.types.empty() ? 0 : bytes_of(it.types.front());
    });
    if (!array.empty() && it.space() != ptx::Space::param)
      found.accesses.push_back({array, is_shared, kind, std::move(offset), result});
  }

  const ptx::Module& module_;
  std::map<std::pair<std::string, int64_t>, std::string> inputs_;  // by the variable and the byte that hold them
  std::set<std::string> shared_;
  std::map<std::string, std::set<std::string>> held_;  // the sources of each array's contents
  std::map<int, Formula> registers_;
};

}  // namespace

Formulas formulas_of(const Kernel& kernel, const Draft& draft) { return FormulaReader(kernel, draft).found; }

}  // namespace warploom::app
