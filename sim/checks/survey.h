// What the checks need to know of a kernel's code. It is worked out once for all its launches.
#pragma once

#include <unordered_map>

#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::checks {

// An instruction's modifiers, as far as they matter to races.
struct Manner {
  enum class Fence : uint8_t { memory, mbarrier_init, proxy, tensor_map };

  bool is_block_scoped = false;
  bool is_read_only = false;
  bool gives_a_used_result = false;
  bool is_by_the_whole_warp = false;  // such as ldmatrix, whose lanes' reads are one
  Fence fence = Fence::memory;
  bool fences_shared = false;  // the spaces of a proxy fence
  bool fences_global = false;
  std::optional<AsyncKind> starts;
  bool reduces = false;
};

bool needs_whole_warp(const ptx::Instruction& it);

struct Survey {
  explicit Survey(const Kernel& kernel);

  std::vector<Manner> manners;  // by instruction
  bool has_operations = false;  // asynchronous ones
  int finest_operation = 16;    // the bytes to which all of them are aligned
  bool has_mbarriers = false;
  bool may_order_blocks = false;   // it has a fence, or an access that serves as one
  bool talks_to_the_host = false;  // it is written to share memory with a host that is running
  bool has_relaxed_signals = false;
  bool has_warpgroup_work = false;
  std::vector<bool> has_matrices;               // by segment; empty if none has
  std::unordered_map<int, int> callees_result;  // by the variable in which a caller finds it
};

}  // namespace warploom::checks
