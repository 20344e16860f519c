#include "sim/timing/scheduler.h"

#include <utility>

namespace warploom::timing {

int Scheduler::free_place() const { return int(std::ranges::find(warps_, nullptr) - warps_.begin()); }

void Scheduler::seat(int place, TimedWarp* warp) {
  warps_[place] = warp;
  last_issue_[place] = 0;
  places_ = std::max(places_, place + 1);
}

// It stays with one warp for as long as that can issue. Then it takes the first to be able to. Of equals it takes one
// of the oldest block, whose warps take turns. So blocks end in the order that they came.
void Scheduler::choose() {
  const bool has_queued = needs_[chosen_] == Pipe::load_store && open_from_[int(Pipe::load_store)] > ready_[chosen_];
  next_ = clock_;
  if (soonest(chosen_) == clock_ && !has_queued) return;
  // One number orders them: the cycle, then the block, then the turn, then the place.
  constexpr Cycle kLongWait = 0x3fff;
  Cycle best = kNever << 24;
  for (int place = 0; place < places_; ++place) {
    const Cycle waited = std::min(issued_ - last_issue_[place], kLongWait);
    best = std::min(best, soonest(place) << 24 | Cycle{ranks_[place]} << 19 | (kLongWait - waited) << 5 | place);
  }
  next_ = best >> 24;
  chosen_ = int(best % kMostWarps);
}

// It is committed to the warp by now, so all of its warps wait with it.
Cycle Scheduler::issue(const Step& step, Cycle now) {
  const bool is_in_a_row = std::exchange(last_, warps_[chosen_]) == warps_[chosen_];
  const Pipe before = std::exchange(last_pipe_, step.pipe);
  now = banks_.use(now, step.banks, is_in_a_row, before == Pipe::integer && step.pipe != Pipe::integer);
  clock_ = now + 1;
  last_issue_[chosen_] = ++issued_;
  return now;
}

Cycle Scheduler::occupy(const Step& step, Cycle now) {
  // A warp can leave this much work for the special functions and go on.
  constexpr int kStepsAhead = 2;
  const bool multiplies = step.pipe >= Pipe::multiply && step.pipe <= Pipe::fp16;
  const double free = pipes_[int(multiplies ? Pipe::fp32 : step.pipe)].serve(double(now), step.interval);
  busy_[int(step.pipe)] += step.interval;
  if (multiplies) {
    std::fill(&open_from_[int(Pipe::multiply)], &open_from_[int(Pipe::fp16) + 1], Cycle(free));
    return now;
  }
  const bool can_run_ahead = step.pipe == Pipe::special || step.pipe == Pipe::index;
  open_from_[int(step.pipe)] = Cycle(free) - (can_run_ahead ? Cycle(kStepsAhead * step.interval) : 0);
  return can_run_ahead ? Cycle(free - step.interval) : now;
}

}  // namespace warploom::timing
