// Checks a thread's way through the machine code against what the thread executed. The way was found
// by one landmark in each segment; here all barriers and accesses are counted, and its length is weighed.
#pragma once

#include <optional>

#include "sim/timing/roads.h"

namespace warploom::timing {

class Audit {
 public:
  Audit(const Kernel& kernel, const Roads& roads);

  // A PTX instruction that the way has too often or too seldom. `visits` is by segment.
  std::optional<int> misfit(std::span<const uint32_t> visits, std::span<const int32_t> way) const;

 private:
  std::optional<int> miscounted(std::span<const uint32_t> visits, std::span<const uint32_t> passes) const;
  std::optional<int> cut_short(std::span<const uint32_t> visits, std::span<const uint32_t> passes) const;

  struct Copy {
    int stretch;
    bool is_guarded;
  };
  // PTX instructions, and the machine instructions that must run as often in all.
  struct Account {
    std::vector<int> instructions;
    std::vector<Copy> copies;
  };

  const Kernel& kernel_;
  const sass::Graph& graph_;
  std::vector<Account> accounts_;
};

}  // namespace warploom::timing
