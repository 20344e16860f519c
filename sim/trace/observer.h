// The interpreters decide what happens, and tell observers. An observer counts, checks, times or records, and
// changes nothing. It hears of one host thread's blocks, one at a time.
#pragma once

#include "sim/core/bytes.h"
#include "sim/device/journal.h"
#include "sim/trace/asynchrony.h"

#include <deque>
#include <functional>
#include <map>

namespace warploom {

// `device_accesses` is the part of `accesses` that is outside shared and local memory.
enum class Topic : uint8_t { segments, accesses, device_accesses, synchronisation, asynchrony, tile_values };

// Who listens to one block: a bit for each observer.
struct Audience {
  std::array<uint32_t, 6> of_topic{};
  Lanes<uint32_t> of_warp{};  // instruction by instruction, which is slow

  uint32_t of_accesses_to(ptx::Space space) const {
    const bool is_own = space == ptx::Space::shared || space == ptx::Space::local;
    return of_topic[size_t(Topic::accesses)] | (is_own ? 0 : of_topic[size_t(Topic::device_accesses)]);
  }
};

// An observer hears only what it asks for, and may change its mind at any time while the block runs.
class Attention {
 public:
  Attention() = default;
  Attention(Audience& audience, int observer) : audience_(&audience), bit_(1U << observer) {}

  void listen(Topic topic, bool does = true) const { set(audience_->of_topic[size_t(topic)], does); }
  // From the instruction that is running, if one is.
  void follow(int warp, bool does = true) const { set(audience_->of_warp[warp], does); }

 private:
  void set(uint32_t& listeners, bool does) const { listeners = does ? listeners | bit_ : listeners & ~bit_; }

  Audience* audience_ = nullptr;
  uint32_t bit_ = 0;
};

// One register across a warp.
struct LaneValues {
  const std::byte* data;
  int lane_bytes;  // 4 or 8; 0 for a predicate, which is one mask

  uint64_t operator[](int lane) const {
    if (lane_bytes == 0) return has_lane(read_as<LaneMask>(data), lane);
    return lane_bytes == 8 ? read_as<uint64_t>(data + 8 * lane) : read_as<uint32_t>(data + 4 * lane);
  }
};

// A warp's registers. Only those of the instruction in hand are sure to hold their values.
class Registers {
 public:
  virtual ~Registers() = default;

  virtual LaneValues of(int reg) const = 0;
  // An instruction's first result, or each value that it stores.
  virtual size_t results_of(int instruction) const = 0;
  virtual LaneValues result(int instruction, size_t which) const = 0;

  // Of a register or a whole number.
  uint64_t value_of(const ptx::Operand& operand, int lane) const {
    return operand.is(ptx::Operand::Kind::reg) ? of(operand.index)[lane] : operand.value;
  }
};

// One warp at one PTX instruction.
struct Execution {
  int warp;
  int instruction;
  LaneMask active;    // the lanes that came to it together
  LaneMask executed;  // those whose guard was true
  LaneMask live;      // the lanes that exist and have not exited
  const Registers& registers;
};

// Lanes that are about to take their results from a shuffle, a vote or the like.
struct Exchange : Execution {
  LaneMask arrived;                // all who take part, perhaps from other branches
  const Lanes<LaneMask>& members;  // the mask that each gave
};

struct BarrierRelease {
  int barrier;
  uint32_t waiting_warps;
  bool is_counted;  // it was given a number of threads
  bool is_whole_block;
};

// One tile block has made a tile, loaded one or stored one.
struct TileValues {
  TileEvent::Kind kind;
  std::string_view operation;
  int line;
  std::span<const int64_t> shape;
  size_t cells;
  std::function<double(size_t cell)> value_of;
  std::span<const uint64_t> addresses;   // by cell, for a memory operation
  std::span<const int64_t> array_shape;  // of the array that a view cuts into tiles
};

// One tile block is about to move a tile.
struct TileAccess {
  TileEvent::Kind kind;
  int cell_bytes;
  std::span<const uint64_t> addresses;
  std::span<std::byte* const> memory;  // null for a cell that is masked, or whose address is bad
};

// How long an observer can go without hearing, one by one, of loads that are like one which it has just heard of. Such
// a load has the same site, area and spread, and starts at the same place in its sector.
enum class Patience : uint8_t { none, until_a_barrier, whole_launch };
constexpr Patience patient_if(bool is) { return is ? Patience::whole_launch : Patience::none; }

class Observer {
 public:
  virtual ~Observer() = default;

  // Blocks that are resident together have different seats. All else is about the block that resumed last.
  // A cluster's blocks start together, on seats in a row from a multiple of its size, and end together by rank.
  virtual void block_starts(uint64_t block, size_t seat, Attention attention) = 0;
  virtual void block_resumes(uint64_t /*block*/, size_t /*seat*/) {}
  virtual void block_ends() {}

  // Topic::segments
  virtual void segment_starts(int /*warp*/, int /*segment*/, LaneMask /*lanes*/) {}
  virtual void sleeps(int /*warp*/, int /*instruction*/, uint32_t /*nanoseconds*/) {}
  // These lanes' operands take a division or a root through a slow subroutine.
  virtual void has_odd_operands(int /*warp*/, int /*instruction*/, LaneMask /*plain*/, LaneMask /*extreme*/) {}
  virtual void matches(int /*warp*/, int /*instruction*/, int /*different_values*/) {}

  // Topic::accesses
  virtual void accesses(const Access&) {}
  virtual Patience patience_with(const Access& /*load*/) const { return Patience::none; }
  // Later, of those that it went without. They may be of any blocks, and lay within `reach`.
  virtual void loads_again(const Access& /*like*/, uint64_t /*times*/, const Extent& /*reach*/) {}
  virtual void strays(int /*warp*/, int /*lane*/, Place) {}      // outside the region, so that nothing is moved
  virtual void uses_image(size_t /*allocation*/, const Use&) {}  // through a texture or a surface
  virtual void prints(int /*warp*/, int /*lane*/, int /*instruction*/, Place, int /*bytes*/) {}
  // A call has given a lane some local memory: first the whole frame, and then each argument in it.
  virtual void takes_frame(int /*warp*/, int /*lane*/, Extent /*bytes*/, bool /*has_values*/) {}
  virtual void moves_tile(const TileAccess&) {}

  // Topic::synchronisation
  virtual void fences(int /*warp*/, LaneMask /*lanes*/, int /*instruction*/) {}
  virtual void lanes_meet(int /*warp*/, LaneMask /*lanes*/) {}
  virtual void exchanges(const Exchange&) {}
  virtual void arrives(int /*warp*/, int /*barrier*/) {}  // at one that was given a number of threads
  virtual void releases(const BarrierRelease&) {}

  // Topic::asynchrony. A cp.async also makes its two accesses, just before it starts; other operations make none.
  virtual void starts(const AsyncOperation&) {}
  virtual void commits(int /*warp*/, LaneMask /*lanes*/, Queue) {}
  virtual void awaits(const GroupWait&) {}
  virtual void signals(const Signal&) {}

  // Topic::tile_values
  virtual void gives_tile(const TileValues&) {}

  // For a warp that is followed. An instruction at which lanes wait gives its results only when the wait ends.
  virtual void before(const Execution&) {}
  virtual void after(const Execution&) {}
  virtual void wait_ends(const Execution&) {}
};

using BlockChoice = std::function<bool(uint64_t block)>;

// The observers of one host thread. There can be 32.
class Observers {
 public:
  // With a choice, it hears nothing at all of the blocks that are not chosen.
  void add(Observer& observer, const BlockChoice* choice = nullptr) {
    const LaneMask bit = lane_bit(int(all_.size()));
    all_.push_back(&observer);
    (choice == nullptr ? for_all_ : for_some_[choice]) |= bit;
  }

  void start(uint64_t block, size_t seat, Audience& audience) {
    audience = {};
    if (present_.size() <= seat) present_.resize(seat + 1);
    uint32_t& present = present_[seat] = for_all_;
    for (const auto& [choice, observers] : for_some_) present |= (*choice)(block) ? observers : 0;
    for (const int i : LanesOf(present)) all_[i]->block_starts(block, seat, {audience, i});
  }

  void resume(uint64_t block, size_t seat) { tell(present_[seat_ = seat], &Observer::block_resumes, block, seat); }
  void end() const { tell(present_[seat_], &Observer::block_ends); }

  template <typename... Parameters, typename... Arguments>
  void tell(uint32_t listeners, void (Observer::*event)(Parameters...), const Arguments&... arguments) const {
    for (const int i : LanesOf(listeners)) (all_[i]->*event)(arguments...);
  }

  Patience patience_with(uint32_t listeners, const Access& load) const {
    Patience least = Patience::whole_launch;
    for (const int i : LanesOf(listeners)) {
      if (least != Patience::none) least = std::min(least, all_[i]->patience_with(load));
    }
    return least;
  }

 private:
  std::vector<Observer*> all_;
  uint32_t for_all_ = 0;
  std::map<const BlockChoice*, uint32_t> for_some_;
  std::vector<uint32_t> present_;  // by seat
  size_t seat_ = 0;                // of the block that resumed last
};

// Something that an observer keeps for each resident block.
template <typename State>
class BySeat {
 public:
  State& take(size_t seat) {
    if (states_.size() <= seat) states_.resize(seat + 1);
    return *(current_ = &states_[seat]);
  }

  State& at(size_t seat) { return states_[seat]; }
  const State& at(size_t seat) const { return states_[seat]; }
  State& operator*() const { return *current_; }
  State* operator->() const { return current_; }

 private:
  std::deque<State> states_;
  State* current_ = nullptr;
};

}  // namespace warploom
