// The state of running warps and blocks.
#pragma once

#include <array>
#include <bit>
#include <map>
#include <vector>

#include "sim/core/vectors.h"
#include "sim/exec/agents.h"
#include "sim/exec/program.h"
#include "sim/os/pages.h"
#include "sim/trace/observer.h"

namespace warploom::exec {

struct Block;
struct Cluster;
struct Context;

// An earlier state of a loop, to compare later ones with.
struct Repetition {
  uint32_t checks = 0;
  uint64_t fingerprint = 0;
  uint64_t version = 0;
};

// A loop's turns since anything last happened that could end a wait.
struct Polling {
  uint64_t version = 0;
  uint64_t fingerprint = 0;  // of its registers
  uint32_t idle_turns = 0;
  bool gave_way = false;  // and has not run since
  bool is_waiting = false;
};

// Lanes of one warp that are at the same place, and so execute together.
struct Path {
  enum class State : uint8_t {
    ready,
    at_phase,        // of an mbarrier or of the cluster's barrier. Lanes that are further on wait for it to catch up
    at_phase_alone,  // they have given that up
    yielded,         // in a loop that may be waiting for others; it goes on in the next round
    asleep,          // in a loop that cannot end unless memory changes
    at_barrier,
    at_warp_sync,
  };

  Edge at;
  LaneMask lanes = 0;
  State state = State::ready;
  uint8_t barrier = 0;
  uint16_t rounds_suspended = 0;
  int depth = 0;       // of calls
  uint32_t frame = 0;  // where the current function's local memory starts
  uint32_t stack = 0;  // the bytes that its callers take on the GPU

  // For telling a loop that works from one that spins.
  uint32_t turns = 0;
  Polling polling;
  Repetition repetition;

  bool keeps_its_place() const { return state <= State::at_phase; }
  bool awaits_a_phase() const { return state == State::at_phase || state == State::at_phase_alone; }
};

// Bit l alone, as a table, lets the compiler turn a mask into vector selects.
inline constexpr Lanes<LaneMask> kLaneBits = [] {
  Lanes<LaneMask> bits{};
  for (int lane = 0; lane < kWarpSize; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

struct Warp {
  std::array<std::byte*, Slot::kBanks> banks{};
  LaneMask active = 0;  // the lanes that the current operation applies to
  LaneMask live = 0;    // the lanes that exist and have not exited
  uint32_t frame = 0;   // the running path's
  int number = 0;
  Block* block = nullptr;
  Context* context = nullptr;
  uint64_t instructions = 0;
  uint32_t calls = 0;
  std::vector<Path> parked;  // every path but the running one
  std::byte* local = nullptr;
  alignas(32) std::array<Lanes<uint32_t>, 3> thread_index{};
  Lanes<uint64_t> posted{};                   // each lane's contribution to a shuffle, vote or barrier
  Lanes<LaneMask> members{};                  // the member mask that it gave
  LaneMask arrived = 0;                       // the lanes that such an operation now completes for
  std::vector<std::vector<uint64_t>> stacks;  // by lane: return places and saved registers
  const uint32_t* followers = nullptr;        // the observers that hear of each instruction

  Groups copies;
  Groups bulk_copies;
  Lanes<Awaited> awaited{};
  LaneMask at_cluster_barrier = 0;    // they have arrived in its present phase
  LaneMask past_cluster_barrier = 0;  // their phase has ended, and they have yet to wait for it

  // Word is uint32_t or uint64_t, as the slot's lanes are.
  template <typename Word>
  Lanes<Word>& lanes(Slot slot) const {
    return *reinterpret_cast<Lanes<Word>*>(banks[slot.bank] + slot.offset);
  }
  LaneMask& mask(Slot slot) const { return *reinterpret_cast<LaneMask*>(banks[slot.bank] + slot.offset); }
  LaneMask passing(const Guard& guard) const {
    return guard.is_absent ? kAllLanes : mask(guard.predicate) ^ guard.flip;
  }
  int thread(int lane) const { return number * kWarpSize + lane; }

  // One lane of a slot of any kind.
  uint64_t get(Slot slot, int lane) const {
    if (slot.lane_bytes == 0) return has_lane(mask(slot), lane);
    return slot.lane_bytes == 8 ? lanes<uint64_t>(slot)[lane] : lanes<uint32_t>(slot)[lane];
  }
  void set(Slot slot, int lane, uint64_t value) const {
    if (slot.lane_bytes == 0) {
      mask(slot) = (mask(slot) & ~lane_bit(lane)) | (value != 0 ? lane_bit(lane) : 0);
    } else if (slot.lane_bytes == 8) {
      lanes<uint64_t>(slot)[lane] = value;
    } else {
      lanes<uint32_t>(slot)[lane] = uint32_t(value);
    }
  }

  // Sets the chosen lanes of a slot to value(lane), which may be called for every lane.
  template <typename Word, typename Value>
  void write(Slot slot, LaneMask chosen, Value value) const {
    Lanes<Word>& to = lanes<Word>(slot);
    // A result may be its own source, but no lane reads another's.
    if (chosen == kAllLanes) {
      WARPLOOM_LANES_ARE_APART
      for (int lane = 0; lane < kWarpSize; ++lane) to[lane] = value(lane);
    } else if (std::has_single_bit(chosen)) {
      to[first_lane(chosen)] = value(first_lane(chosen));
    } else {
      WARPLOOM_LANES_ARE_APART
      for (int lane = 0; lane < kWarpSize; ++lane) {
        const Word keep = Word{0} - Word((chosen & kLaneBits[lane]) == 0);
        to[lane] = (to[lane] & keep) | (value(lane) & ~keep);
      }
    }
  }
  void write_mask(Slot slot, LaneMask value) const { mask(slot) = (mask(slot) & ~active) | (value & active); }
};

struct Barrier {
  Lanes<LaneMask> arrived{};  // by warp
  uint32_t expected = 0;      // threads; 0 for the whole block
  uint32_t warps = ~0U;       // that it is for
  int first_instruction = 0;
  int threads = 0;
  int true_votes = 0;
};

struct Block {
  uint64_t number = 0;
  Dim3 index;
  int rank = 0;
  Cluster* cluster = nullptr;
  size_t seat = 0;  // which of its runner's block states this is
  std::vector<Warp> warps;
  Pages registers;
  Pages special_registers;  // as Program::block_registers
  Pages shared;
  Pages local;
  static constexpr int kNamedBarriers = 16;
  std::array<Barrier, kNamedBarriers + 8> barriers;  // then one for each warpgroup, of which observers hear nothing
  uint32_t barriers_in_use = 0;
  const Barrier* releasing = nullptr;
  uint64_t releases = 0;  // of barriers, and of exchanges between paths
  Repetition repetition;
  Audience audience;
  std::deque<Mbarrier> mbarriers;
  uint32_t suspended = 0;  // the warps that may have a path waiting for a phase
  bool has_had_spinners = false;
  bool is_finished = false;

  uint64_t instructions() const {
    uint64_t all = 0;
    for (const Warp& warp : warps) all += warp.instructions;
    return all;
  }
};

// Blocks that are resident together. In a launch with no clusters, each block is one.
struct Cluster {
  std::deque<Block> blocks;  // by rank
  int phase = 0;             // of its barrier
  bool has_arrivals = false;
  // How often its waits have timed out since any barrier changed, and its state the last time.
  uint32_t time_outs = 0;
  uint64_t fingerprint = 0;
};

}  // namespace warploom::exec
