// Takes a warp's lanes along their ways through the machine code as an SM would: together until a
// branch splits them, and then apart until the code tells them to wait for each other.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/core/lanes.h"
#include "sim/sass/graph.h"
#include "sim/timing/polls.h"

namespace warploom::timing {

// Machine instructions that a warp runs one after another.
struct Leg {
  enum class Entry : uint8_t { falls_in, jumps, switches_path };
  int32_t first;
  int32_t end;
  Entry entry;
  uint8_t targets = 0;  // that must be looked up first, after a return or a jump through a table
};

struct Itinerary : std::vector<Leg> {
  uint64_t instructions = 0;
  uint64_t divergent_branches = 0;
  std::optional<int> lost_at;  // a PTX barrier or access that it does not have as often as the warp ran it
};

class Convoy {
 public:
  using Way = std::vector<int32_t>;  // stretches

  Convoy(const Kernel& kernel, const sass::Graph& graph, const Polls& polls);

  // Each way is that of one lane, or of several that visited the same segments.
  // `lanes_queue` says that some lanes wait in a loop for others of the warp. An SM then gives up waiting for those.
  Itinerary drive(std::span<const Way> ways, bool lanes_queue);

 private:
  // What a stretch does about split lanes.
  struct Meeting {
    uint32_t plans = 0;      // a bit for each rejoining
    int rejoins = -1;        // the one that it follows
    bool needs_all = false;  // it has a barrier, or follows a __syncwarp()
    bool jumps_by_register = false;
    bool polls = false;  // it is in a waiting loop
  };
  // Ways that are at one place together, a bit for each.
  struct Party {
    LaneMask ways;
    int stretch;
  };

  void pass(int stretch, LaneMask ways);
  void change_frames(int way, int from, int to);
  int depth_of(const Party& party) const { return int(frames_[first_lane(party.ways)].size()); }
  void move_on(const Party& party);
  LaneMask awaited_by(const Party& party) const;
  Party take_next();

  const sass::Graph& graph_;
  std::vector<Meeting> meetings_;

  std::span<const Way> ways_;
  Lanes<size_t> steps_{};
  // By way, then by call: the ways with which it planned each rejoining.
  Lanes<std::vector<std::array<LaneMask, sass::kRejoinings>>> frames_;
  uint8_t targets_ = 0;  // of the last stretch, if it jumps by a register
  LaneMask live_ = 0;
  LaneMask last_ways_ = 0;
  LaneMask queueing_ = 0;
  bool lanes_queue_ = false;
  std::vector<Party> parked_;
  Itinerary itinerary_;
};

}  // namespace warploom::timing
