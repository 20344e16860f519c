// Adds text to a PTX module. The user's own statements stay exactly as they were.
#pragma once

#include <map>
#include <string>

#include "sim/ptx/module.h"

namespace warploom::gpu {

class Splicer {
 public:
  // Declares the variable through which probes find their log.
  explicit Splicer(const ptx::Module& module);

  void at_entry(int function, std::string_view text) { additions_[module_.functions[function].declarations_end] += text; }
  void before(int instruction, std::string_view text) { additions_[module_.instructions[instruction].begin] += text; }

  std::string text() const;

 private:
  const ptx::Module& module_;
  std::map<size_t, std::string> additions_;
};

// Leaves the numbers of the thread's block and warp in %wl_block and %wl_warp, and the warps in a
// block in %wl_warps. It must stand inside braces.
extern const char* const kFindOwnNumbers;

// "%p1" or "!%p1"
std::string guard_of(const ptx::Module& module, const ptx::Instruction& instruction);

}  // namespace warploom::gpu
