#include "sim/checks/origins.h"

#include <map>

#include "sim/ptx/roles.h"

namespace warploom::checks {
namespace {

// What a register may point into: an array's number, or one of these.
constexpr int kNoArray = -1;
constexpr int kAnyArray = -2;

int either(int a, int b) { return a == kNoArray ? b : b == kNoArray || a == b ? a : kAnyArray; }

class OriginFinder {
 public:
  OriginFinder(const Kernel& kernel, Origins& origins)
      : kernel_(kernel), origins_(origins), of_register_(kernel.module->registers.size(), kNoArray) {}

  void run() {
    find_shared_arrays();
    kernel_.flow.for_each_instruction([&](int i) { find_local_array(i); });
    end_local_arrays();
    if (origins_.arrays.size() < 2) return origins_.arrays.clear();
    // A pointer that is sometimes set from no array at all could be anything, but that shows only once all else is
    // known.
    for (const bool is_strict : {false, true}) {
      while (spread(is_strict)) {
      }
    }
    kernel_.flow.for_each_instruction([&](int i) {
      if (const auto use = ptx::memory_use_of(kernel_.instruction(i)))
        origins_.array_of[i] = std::max(of(use->address->items[0]), kNoArray);
    });
  }

 private:
  void find_shared_arrays() {
    for (const int index : kernel_.flow.variables) {
      const ptx::Variable& variable = kernel_.module->variables[index];
      if (variable.space != ptx::Space::shared || variable.bytes != 0) continue;
      of_variable_[index] = int(origins_.arrays.size());
      origins_.arrays.push_back({index});
    }
  }

  // The compiler puts a function's local variable in %SPL and %SP, and adds a constant to either for each array.
  void find_local_array(int index) {
    const ptx::Instruction& it = kernel_.instruction(index);
    if (it.operands.size() < 2 || !it.operands[0].is(ptx::Operand::Kind::reg)) return;
    const ptx::Operand& from = it.operands[1];
    if (it.is(ptx::Opcode::mov) && from.is(ptx::Operand::Kind::variable) &&
        kernel_.module->variables[from.index].space == ptx::Space::local)
      depots_[it.function] = from.index;
    if (!it.is(ptx::Opcode::add) || it.operands.size() < 3 || !from.is(ptx::Operand::Kind::reg) ||
        !depots_.contains(it.function))
      return;
    const std::string& base = kernel_.module->registers[from.index].name;
    if ((base != "%SP" && base != "%SPL") || !it.operands[2].is(ptx::Operand::Kind::integer)) return;
    const auto [entry, is_new] =
        local_arrays_.try_emplace({depots_[it.function], it.operands[2].value}, int(origins_.arrays.size()));
    if (is_new) origins_.arrays.push_back({entry->first.first, entry->first.second});
    starts_[index] = entry->second;
  }

  void end_local_arrays() {
    for (auto it = local_arrays_.begin(); it != local_arrays_.end(); ++it) {
      const auto next = std::next(it);
      const bool is_last = next == local_arrays_.end() || next->first.first != it->first.first;
      origins_.arrays[it->second].end =
          is_last ? int64_t(kernel_.module->variables[it->first.first].bytes) : next->first.second;
    }
  }

  int of(const ptx::Operand& operand) const {
    if (operand.is(ptx::Operand::Kind::reg)) return of_register_[operand.index];
    return operand.is(ptx::Operand::Kind::variable) && of_variable_.contains(operand.index)
               ? of_variable_.at(operand.index)
               : kNoArray;
  }

  int result_of(int index, bool is_strict) const {
    if (starts_.contains(index)) return starts_.at(index);
    const ptx::Instruction& it = kernel_.instruction(index);
    const auto in = [&](size_t position) {
      return position < it.operands.size() ? of(it.operands[position]) : kNoArray;
    };
    switch (it.opcode) {
      case ptx::Opcode::mov:
      case ptx::Opcode::cvt:
      case ptx::Opcode::cvta: return in(1);
      case ptx::Opcode::add:
      case ptx::Opcode::bit_or: return in(1) != kNoArray && in(2) != kNoArray ? kAnyArray : either(in(1), in(2));
      case ptx::Opcode::sub: return in(2) == kNoArray ? in(1) : kAnyArray;
      case ptx::Opcode::mad: return in(1) == kNoArray && in(2) == kNoArray ? in(3) : kAnyArray;
      case ptx::Opcode::selp: return is_strict && in(1) != in(2) ? kAnyArray : either(in(1), in(2));
      default: return ptx::memory_use_of(it) || either(in(1), in(2)) == kNoArray ? kNoArray : kAnyArray;
    }
  }

  // Returns true if anything changed.
  bool spread(bool is_strict) {
    bool has_changed = false;
    kernel_.flow.for_each_instruction([&](int i) {
      const int result = result_of(i, is_strict);
      kernel_.instruction(i).for_each_written([&](int reg) {
        const int before = of_register_[reg];
        of_register_[reg] = is_strict && result == kNoArray && before != kNoArray ? kAnyArray : either(before, result);
        has_changed |= of_register_[reg] != before;
      });
    });
    return has_changed;
  }

  const Kernel& kernel_;
  Origins& origins_;
  std::vector<int> of_register_;
  std::map<int, int> of_variable_;
  std::map<int, int> depots_;                            // by function
  std::map<std::pair<int, int64_t>, int> local_arrays_;  // by variable and start
  std::map<int, int> starts_;                            // by the instruction that takes an array's address
};

}  // namespace

Origins::Origins(const Kernel& kernel) : array_of(kernel.module->instructions.size(), kNoArray) {
  OriginFinder(kernel, *this).run();
}

}  // namespace warploom::checks
