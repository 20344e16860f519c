// One of an SM's four schedulers. It has a quarter of the warps and its own arithmetic pipes, and in each cycle issues
// one instruction from a warp that is ready.
#pragma once

#include <array>

#include "sim/timing/register_banks.h"
#include "sim/timing/timed_block.h"

namespace warploom::timing {

class Scheduler {
 public:
  static constexpr int kMostWarps = 32;

  Scheduler() { ready_.fill(kNever); }

  int free_place() const;
  void seat(int place, TimedWarp* warp);
  // 0 is for the warps of the SM's oldest block.
  void set_rank(int place, int rank) { ranks_[place] = uint8_t(std::min(rank, kMostWarps - 1)); }
  // The warp's next instruction will have all that it needs then, but for its pipe or a place in the queue.
  void set_ready(int place, Cycle from, const Step& step) {
    ready_[place] = from;
    needs_[place] = gate_of(step);
  }
  void set_idle(int place) { ready_[place] = kNever; }
  // When its queue of requests has room: kNever until one leaves.
  void set_queue_room(Cycle from) { open_from_[int(Pipe::load_store)] = from; }
  bool is_queue_full() const { return open_from_[int(Pipe::load_store)] == kNever; }
  Cycle open_from(const Step& step) const { return open_from_[int(gate_of(step))]; }

  // After any change. It says who issues next, and when.
  void choose();
  Cycle next() const { return next_; }
  int chosen_place() const { return chosen_; }
  TimedWarp& chosen() const { return *warps_[chosen_]; }

  // Issues the chosen warp's instruction once its registers can be read, and returns that cycle.
  Cycle issue(const Step& step, Cycle now);
  void lose(Cycle cycles) { clock_ += cycles; }
  // Returns when the pipe begins on it.
  Cycle occupy(const Step& step, Cycle now);
  Cycle free_at(Pipe pipe) const { return Cycle(pipes_[int(pipe)].free_at()); }

  Cycle issued() const { return issued_; }
  double busy(Pipe pipe) const { return busy_[int(pipe)]; }

 private:
  static Pipe gate_of(const Step& step) { return is_queued(step.pipe) ? Pipe::load_store : step.pipe; }
  Cycle soonest(int place) const { return std::max({clock_, ready_[place], open_from_[int(needs_[place])]}); }

  Cycle next_ = kNever;
  Cycle clock_ = 0;  // the first cycle in which it has not yet issued
  int chosen_ = 0;
  int places_ = 0;  // none is in use from here on
  std::array<Cycle, kMostWarps> ready_{};
  std::array<Pipe, kMostWarps> needs_{};
  std::array<uint8_t, kMostWarps> ranks_{};
  std::array<Cycle, kMostWarps> last_issue_{};  // counted in instructions issued
  std::array<TimedWarp*, kMostWarps> warps_{};
  std::array<Cycle, kPipes> open_from_{};
  std::array<Server, kPipes> pipes_;
  std::array<double, kPipes> busy_{};
  RegisterBanks banks_;
  const TimedWarp* last_ = nullptr;
  Pipe last_pipe_{};
  Cycle issued_ = 0;
};

}  // namespace warploom::timing
