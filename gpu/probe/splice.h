// Adds text to a PTX module. The user's own statements stay exactly as they were.
#pragma once

#include <map>
#include <string>

#include "sim/ptx/module.h"

namespace warploom::gpu {

class Splicer {
 public:
  // Parameters that were hidden no longer are, since it is not the driver that will fill them in.
  explicit Splicer(const ptx::Module& module) : module_(module) {}

  void at_top(std::string_view text) { additions_[module_.header_end] += text; }
  void add_parameter(int function, std::string_view declaration);
  void at_entry(int function, std::string_view text) {
    additions_[module_.functions[function].declarations_end] += text;
  }
  void before(int instruction, std::string_view text) { additions_[module_.instructions[instruction].begin] += text; }

  std::string text() const;

 private:
  const ptx::Module& module_;
  std::map<size_t, std::string> additions_;
};

// Code that leaves the thread's numbers in %wl_block, %wl_warp and %wl_thread, and the warps in a
// block in %wl_warps. It must stand inside braces.
std::string find_own_numbers(int grid_rank, int block_rank);

// With no setmaxnreg, every warp keeps the registers that it starts with.
std::string without_setmaxnreg(std::string ptx);

// "%p1" or "!%p1"
std::string guard_of(const ptx::Module& module, const ptx::Instruction& instruction);

}  // namespace warploom::gpu
