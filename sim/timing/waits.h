// One SM's part in all that warps wait for beyond their own results: gates, and their asynchronous work.
#pragma once

#include "sim/timing/copy_engine.h"
#include "sim/timing/product_queues.h"
#include "sim/timing/timed_block.h"

namespace warploom::timing {

class Sm;

class Waits {
 public:
  // `share` is the part of the GPU that is being timed.
  Waits(Sm& sm, const Profile& gpu, const Steps& steps, CopyEngine engine, double share);

  // The warp has issued a step that has a duty. This prepares it for its next.
  void perform(TimedWarp& warp, const Step& step, Cycle now);
  // It still makes the arrivals that are left, but waits for nothing.
  void leave(TimedWarp& warp, Cycle now);

  // For a wait that cannot end, since whoever would end it finds no room on the timed SMs.
  static void force_open(Gate& gate, Cycle now);

  CopyEngine& engine() { return engine_; }
  const CopyEngine& engine() const { return engine_; }
  ProductQueues& products() { return products_; }
  const ProductQueues& products() const { return products_; }

 private:
  static void wake(Gate& gate, Cycle now);
  static void arrive(Gate& gate, const TimedWarp& warp, Cycle when, bool is_copy);

  void perform_alone(TimedWarp& warp, const Step& step, const Duty& duty, Cycle now);
  void follow_cues(TimedWarp& warp, Cycle now);
  void give(TimedWarp& warp, const Cue& cue, Cycle now);
  void transfer(TimedWarp& warp, const Cue& cue, Cycle now);
  Cycle take_turn(Cycle now);
  Cycle arrival(const TimedWarp& warp, const Cue& cue, Cycle now);
  Cycle pass(TimedWarp& warp, const Cue& cue, Cycle now) const;
  double latency_of(const Gate& gate) const;

  Sm& sm_;
  const Profile& gpu_;
  const Steps& steps_;
  CopyEngine engine_;
  ProductQueues products_;
  double share_;
  Server fence_unit_;
  Server barrier_unit_;
};

}  // namespace warploom::timing
