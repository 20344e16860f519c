// When lanes leave an unrolled loop at different turns, the machine puts their last accesses together in other
// requests than the PTX does. That is known only once the loop has ended, so this says then what to put right.
#pragma once

#include <functional>
#include <span>

#include "sim/kernel/unrolled_loops.h"
#include "sim/trace/observer.h"

namespace warploom::costs {

// All that is needed to count or to time a request later.
struct HeldRequest {
  Site site;
  Area area;
  LaneMask lanes = 0;
  Offsets offsets{};
};

// A warp's last requests, and those that the machine made in their place.
struct Regrouping {
  int warp;
  std::span<const HeldRequest> written;
  std::span<const HeldRequest> made;

  void correct(std::vector<Totals>& totals) const;
};

class Regrouper final : public Observer {
 public:
  using Receiver = std::function<void(const Regrouping&)>;

  Regrouper(const UnrolledLoops& loops, int warps_per_block, Receiver receive)
      : loops_(loops), warps_per_block_(warps_per_block), receive_(std::move(receive)) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { warps_.take(seat); }
  void block_ends() override;
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void accesses(const Access& access) override;

  void hold(int warp, const HeldRequest& request);

 private:
  // A warp's turns in one loop, since the last at which its lanes were sure to be together.
  struct Run {
    struct Turn {
      LaneMask lanes;
      size_t first_request;
    };
    int loop = UnrolledLoops::kNone;
    std::vector<Turn> turns;
    std::vector<HeldRequest> requests;
  };

  static void add_turn(const Run& run, LaneMask lanes, Lanes<size_t>& next_turn, std::vector<HeldRequest>& made);
  void end_run(int warp);

  const UnrolledLoops& loops_;
  int warps_per_block_;
  Receiver receive_;
  BySeat<std::vector<Run>> warps_;
};

}  // namespace warploom::costs
