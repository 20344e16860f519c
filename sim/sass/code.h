// A kernel's machine code (SASS), reduced to what counters and timing need: each instruction's
// kind, the scheduling hints that ptxas gave it, and the PTX line that it came from.
// None of it is ever executed.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warploom::sass {

// Volta. Older GPUs encode their instructions in another way, which is not read.
inline constexpr int kOldestArchitecture = 70;

// One 128-bit instruction, as encoded from Volta on.
struct Instruction {
  uint64_t low = 0;
  uint64_t high = 0;
  int64_t ptx_line = 0;

  unsigned opcode() const { return low & 0x1ff; }
  bool is_guarded() const { return (low >> 12 & 0xf) != 7; }  // 7 is the predicate that is always true
  int access_bytes() const;                                   // of a load or store, for each lane
  bool is_local_access() const { return opcode() == 0x183 || opcode() == 0x187; }  // LDL, STL
  uint32_t address_offset() const { return low >> 40; }

  // The hardware does not track short dependencies. ptxas says how long to wait before the next
  // instruction, and assigns each slow result to one of six counters that later instructions wait on; 7 is none.
  int stall_cycles() const { return int(high >> 41 & 0xf); }
  int result_counter() const { return int(high >> 46 & 7); }
  int operand_counter() const { return int(high >> 49 & 7); }  // held until the operands have been read
  unsigned awaited_counters() const { return high >> 52 & 0x3f; }
};

struct Code {
  int architecture = 0;
  int registers = 0;
  int static_shared_bytes = 0;
  int local_bytes = 0;
  int required_threads = 0;               // chosen by the compiler for a tile kernel; otherwise usually 0
  std::vector<Instruction> instructions;  // none below kOldestArchitecture

  // The index of the instruction that a branch or call goes to.
  int64_t target_of(int instruction) const;
};

// Every kernel of a cubin, by symbol. Throws InputError if it is not one.
std::map<std::string, Code> read_cubin(std::string_view cubin);

// The PTX that a cubin built with line information was assembled from; empty if it has none.
std::string embedded_ptx(std::string_view cubin);

}  // namespace warploom::sass
