// A scheduler's registers are in two banks, the even and the odd, and each gives one in a cycle. So a
// multiply-add of three registers runs at full speed only if an earlier instruction has kept one of them for it.
#pragma once

#include <array>
#include <vector>

#include "sim/sass/code.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

struct BankUse {
  using ByBank = std::array<uint8_t, 2>;
  ByBank reads{};         // if its warp issued the instruction before
  ByBank reads_afresh{};  // if another did, so that nothing was kept
};

// For each instruction.
std::vector<BankUse> bank_uses_of(const sass::Code& code);

class RegisterBanks {
 public:
  // Returns when the instruction can issue. A single read from a bank may come a cycle late. Another pipe gets a bank
  // a cycle after the integer pipe has done with it.
  Cycle use(Cycle now, const BankUse& use, bool is_in_a_row, bool takes_over = false) {
    const BankUse::ByBank reads = is_in_a_row ? use.reads : use.reads_afresh;
    for (const int bank : {0, 1}) {
      if (reads[bank] > 0) now = std::max(now, readable_[bank] - (reads[bank] == 1 ? 1 : 0) + (takes_over ? 1 : 0));
    }
    for (const int bank : {0, 1}) readable_[bank] = std::max(readable_[bank], now) + reads[bank];
    return now;
  }

 private:
  std::array<Cycle, 2> readable_{};
};

}  // namespace warploom::timing
