// A kernel decoded for execution. Names, modifiers and types are gone: each instruction has become
// one or more operations, each a function that works on 32 lanes of fixed register slots.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/core/bytes.h"
#include "sim/device/device.h"
#include "sim/exec/compiled/formula.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/access.h"

namespace warploom::exec {

class HotCode;
struct Warp;

struct Guard {
  Slot predicate;
  LaneMask flip = 0;
  bool is_absent = true;  // as it is for most instructions
};

struct Op {
  void (*run)(Warp& warp, const void* closure);
  const void* closure;
  Guard guard;
  int instruction;
};

// A parameter's or a result's bytes in a function's frame of local memory.
struct FramePart {
  uint32_t offset;
  uint32_t bytes;
  bool operator==(const FramePart&) const = default;
};

struct Edge {
  int segment = -1;
  int rank = 0;                // lanes wait at the end of a loop before they start it again
  int loop = LoopNest::kNone;  // the loop that this edge starts again
};

struct SegmentCode {
  std::vector<Op> body;
  std::vector<Formula> formulas;  // of some of those
  // The segment's last instruction, if lanes may part or wait there.
  ptx::Control control = ptx::Control::none;
  Guard guard;
  Edge next;
  std::vector<Edge> targets;
  std::vector<Op> on_release;  // the rest of a barrier or shuffle, once all its lanes have come
  Slot selector;               // a branch table's index, a function pointer, or a barrier's number
  Slot thread_count;           // of a barrier; 0 for the whole block
  bool waits = true;           // false for bar.arrive
  bool is_for_a_warpgroup = false;
  std::vector<FramePart> arguments;
  std::vector<FramePart> results;
  int function = 0;
  int first = 0;  // its PTX instructions
  int last = 0;
};

struct FunctionCode {
  Edge entry;
  uint32_t frame_bytes = 0;
  uint32_t stack_bytes = 0;  // that it takes on the GPU, as far as that is known
  std::vector<FramePart> parameters;
  std::vector<FramePart> results;
  std::vector<Slot> saved;  // for a recursive function, the registers that a call must give back
};

struct MemorySite : Site {
  ptx::Space space = ptx::Space::generic;
  Slot address;
  int64_t offset = 0;
  int elements = 1;          // more for a vector
  std::optional<Slot> only;  // a predicate: the active lanes that take part
  bool is_silent = false;    // parameters, which are no one's business
  // An earlier site of its segment whose addresses differ only by a constant, so that the two share a pattern.
  std::optional<int> leader;
};

struct SharedVariable {
  Region region;
  uint32_t offset;          // in the block's shared memory
  bool is_drivers = false;  // it starts as zeros, and only NVIDIA's headers use it
  uint32_t address = 0;     // in the shared space
};

// A constant that is a variable's address, and so is known only once a device has loaded the module.
struct Relocation {
  Slot slot;
  int variable;
  int64_t offset;
};

// A constant that is among the launch's parameters.
struct ParameterSlot {
  Slot slot;
  uint32_t offset;
};

// A special register that all of a block's threads read alike.
struct BlockRegister {
  using Reader = uint64_t (*)(const Warp& warp, int axis);
  Reader read;
  int axis;
  bool operator==(const BlockRegister&) const = default;
};

// It depends on no launch and no device.
struct Program {
  // Shared variables lie apart like allocations do, so that a stray index cannot reach a neighbour. But wgmma's
  // descriptors have room for only the GPU's own addresses, so a kernel that uses them packs its variables.
  // Bulk copies and swizzles go by an address's low bits, so for them those are the GPU's own too. The top bits are
  // then free to name another block of the cluster: they hold its rank, plus one.
  static constexpr int kPeerShift = 27;
  int shared_spacing_bits() const { return has_true_offsets ? 20 : 24; }
  uint32_t shared_address(size_t index, uint32_t true_offset) const {
    if (packs_shared) return true_offset;
    return ((2 * index + 3) << (shared_spacing_bits() - 1)) + (has_true_offsets ? true_offset : 0);
  }
  int peer_in(uint32_t address) const { return has_true_offsets ? int(address >> kPeerShift) - 1 : Area::kOwn; }
  static uint32_t with_peer(uint32_t address, int peer) {
    return low_bits(address, kPeerShift) | uint32_t(peer + 1) << kPeerShift;
  }
  static constexpr uint32_t kLocalBase = 1 << 24;

  // The shared variable that a shared-space address is in or near, or a number past the last.
  size_t shared_at(uint32_t address) const {
    if (!packs_shared) return size_t{address >> shared_spacing_bits()} - 1;
    size_t index = 0;
    while (index + 1 < shared.size() && shared[index + 1].address <= address) ++index;
    return index;
  }

  std::vector<SegmentCode> segments;
  std::vector<FunctionCode> functions;
  std::vector<MemorySite> sites;
  std::vector<SharedVariable> shared;    // the last one is the dynamic shared memory
  std::vector<Guard> guards;             // by instruction
  std::vector<std::vector<Slot>> shown;  // by instruction: its first result, or all that it stores
  std::vector<Slot> registers;
  std::vector<uint64_t> variable_offsets;  // see Layout::address_of()
  std::vector<Relocation> relocations;
  std::vector<ParameterSlot> parameters;
  std::vector<BlockRegister> block_registers;
  uint32_t own_bytes = 0;
  std::vector<std::byte> common;  // with the constants filled in
  uint32_t local_bytes = 0;       // for each lane
  bool is_recursive = false;
  bool packs_shared = false;
  bool has_true_offsets = false;
  bool allocates = false;  // it calls malloc or free
  std::vector<std::shared_ptr<const void>> closures;
  std::shared_ptr<HotCode> hot_code;  // null on a host for which nothing can be compiled
};

// Throws InputError if no launch could run. An unsupported instruction throws one when it is reached.
Program decode(const Kernel& kernel);

}  // namespace warploom::exec
