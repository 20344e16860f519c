#include "sim/timing/register_banks.h"

#include <bitset>
#include <utility>

#include "sim/sass/operands.h"

namespace warploom::timing {

std::vector<BankUse> bank_uses_of(const sass::Code& code) {
  std::vector<BankUse> all;
  std::array<std::array<int, 2>, 3> kept{{{-1, -1}, {-1, -1}, {-1, -1}}};  // for each operand's place, and each bank
  for (const sass::Instruction& instruction : code.instructions) {
    BankUse& use = all.emplace_back();
    std::bitset<258> seen;
    const std::array<sass::Source, 3> sources = sources_of(instruction);
    for (size_t place = 0; place < sources.size(); ++place) {
      const sass::Source& source = sources[place];
      if (source.registers == 0) continue;
      const bool was_kept =
          std::exchange(kept[place][source.first % 2], source.is_kept ? source.first : -1) == source.first;
      for (int number = source.first; number < source.first + source.registers; ++number) {
        if (seen[number]) continue;
        seen.set(number);
        ++use.reads_afresh[number % 2];
        use.reads[number % 2] += was_kept ? 0 : 1;
      }
    }
  }
  return all;
}

}  // namespace warploom::timing
