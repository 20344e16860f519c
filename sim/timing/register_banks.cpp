#include "sim/timing/register_banks.h"

#include <bitset>
#include <utility>

#include "sim/sass/operands.h"

namespace warploom::timing {

std::vector<BankReads> bank_reads_of(const sass::Code& code) {
  std::vector<BankReads> all;
  std::array<std::array<int, 2>, 3> kept{{{-1, -1}, {-1, -1}, {-1, -1}}};  // for each operand's place, and each bank
  for (const sass::Instruction& instruction : code.instructions) {
    BankReads& reads = all.emplace_back();
    std::bitset<258> seen;
    const std::array<sass::Source, 3> sources = sources_of(instruction);
    for (size_t place = 0; place < sources.size(); ++place) {
      const sass::Source& source = sources[place];
      if (source.registers == 0) continue;
      const bool was_kept = std::exchange(kept[place][source.first % 2], source.is_kept ? source.first : -1) == source.first;
      for (int number = source.first; number < source.first + source.registers; ++number) {
        if (seen[number]) continue;
        seen.set(number);
        ++reads.afresh[number % 2];
        reads.in_a_row[number % 2] += was_kept ? 0 : 1;
      }
    }
  }
  return all;
}

}  // namespace warploom::timing
