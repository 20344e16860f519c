// A scheduler's registers are in two banks, the even and the odd, and each gives one in a cycle. So a multiply-add
// of three registers runs at full speed only if an earlier instruction has kept one of them for it.
#pragma once

#include <array>
#include <vector>

#include "sim/sass/code.h"
#include "sim/timing/resources.h"

namespace warploom::timing {

struct BankReads {
  using ByBank = std::array<uint8_t, 2>;
  ByBank in_a_row{};  // if its warp issued the instruction before
  ByBank afresh{};    // if another did, so that nothing was kept
};

// For each instruction.
std::vector<BankReads> bank_reads_of(const sass::Code& code);

class RegisterBanks {
 public:
  // Returns when the instruction can issue. A single read from a bank may come a cycle late.
  Cycle read(Cycle now, BankReads::ByBank reads) {
    for (const int bank : {0, 1}) now = reads[bank] == 0 ? now : std::max(now, free_at_[bank] - (reads[bank] == 1));
    for (const int bank : {0, 1}) free_at_[bank] = std::max(free_at_[bank], now) + reads[bank];
    return now;
  }

 private:
  std::array<Cycle, 2> free_at_{};
};

}  // namespace warploom::timing
