// The clock that kernels read. The timing model replays a launch only after it has run, so the first run can
// only guess the time. The launch is then run again with the times that the model found, until the two agree.
#pragma once

#include <map>
#include <vector>

#include "sim/device/profile.h"
#include "sim/timing/timeline.h"
#include "sim/trace/clock.h"
#include "sim/trace/observer.h"

namespace warploom::timing {

class TimelineClock final : public Clock, public Observer {
 public:
  // The first and the last time that a warp was given.
  struct Told {
    uint64_t readings = 0;
    int64_t first = 0;
    int64_t last = 0;
  };
  enum class Agreement : uint8_t { none, close, exact };

  // `earlier` is the timeline of the run before, if there was one.
  TimelineClock(const Profile& gpu, const LaunchShape& shape, double start_microseconds, const Timeline* earlier);

  uint64_t cycles(const Reader& reader) override;
  uint64_t nanoseconds(const Reader& reader) override;
  int sm(const Reader& reader) override;
  int slot(const Reader& reader) override;

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void block_ends() override;
  void sleeps(int warp, int instruction, uint32_t nanoseconds) override;

  std::optional<int> first_reader() const { return first_reader_; }  // a PTX instruction
  // Between what the warps were told and the timeline that came of it.
  Agreement agreement_with(const Timeline& timeline) const;

 private:
  // The cycles from one reading to the next, each time that a warp went between the same two instructions.
  struct Gaps {
    std::vector<int64_t> cycles;
    int64_t sum = 0;
    size_t used = 0;
  };
  struct WarpState {
    const Timeline::Warp* earlier = nullptr;
    int64_t delay = 0;  // after that warp, if it was of another block
    std::map<std::pair<int, int>, Gaps> gaps;
    Told told;
    int last_instruction = -1;
    uint64_t instructions_run = 0;
    int64_t slept = 0;
  };
  struct BlockState {
    uint64_t number = 0;
    std::vector<WarpState> warps;
  };

  WarpState& state_of(const Reader& reader);
  static Agreement agreement_of(const Told& told, const Timeline::Warp& timed, int64_t launch_cycles);

  const Profile& gpu_;
  LaunchShape shape_;
  uint64_t start_cycle_;
  const Timeline* earlier_;
  BySeat<BlockState> block_;
  std::map<uint64_t, std::vector<Told>> told_;  // by block, for those that the earlier timeline has
  std::optional<int> first_reader_;
  bool told_places_ = false;
};

}  // namespace warploom::timing
