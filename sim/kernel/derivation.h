// Which registers can come to hold something that was worked out from certain values.
#pragma once

#include <utility>
#include <vector>

#include "sim/kernel/kernel.h"

namespace warploom {

// By register. `is_source` says which instructions give such a value. Memory and branches are not followed.
template <typename IsSource>
std::vector<bool> derived_registers(const Kernel& kernel, IsSource is_source) {
  std::vector<bool> is_derived(kernel.module->registers.size());
  for (bool spreads = true; std::exchange(spreads, false);) {
    kernel.flow.for_each_instruction([&](int i) {
      const ptx::Instruction& it = kernel.instruction(i);
      bool takes_one = is_source(it);
      it.for_each_read([&](int reg) { takes_one |= is_derived[reg]; });
      it.for_each_written([&](int reg) {
        if (takes_one && !is_derived[reg]) is_derived[reg] = spreads = true;
      });
    });
  }
  return is_derived;
}

}  // namespace warploom
