#include "sim/sass/code.h"

#include <array>

#include "sim/core/bytes.h"

namespace warploom::sass {

int Instruction::access_bytes() const {
  constexpr std::array kBytes{1, 1, 2, 2, 4, 8, 16, 16};
  return kBytes[high >> 9 & 7];
}

int64_t Code::target_of(int instruction) const {
  const Instruction& branch = instructions[instruction];
  // A signed count of four-byte words from the next instruction. Hopper put its low byte elsewhere.
  int64_t words = int64_t(branch.low) >> 34;
  if (architecture >= 90) words = words * 256 + int64_t(branch.low >> 16 & 0xff);
  return instruction + 1 + words / 4;
}

}  // namespace warploom::sass
