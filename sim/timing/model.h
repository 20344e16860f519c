// Decides when things happened. It is told what each block did, hands the blocks to SMs as they have
// room, and replays their machine code. It executes nothing.
#pragma once

#include <deque>
#include <map>

#include "sim/timing/dispatcher.h"
#include "sim/timing/sample.h"
#include "sim/timing/sm.h"

namespace warploom::timing {

class Model {
 public:
  struct Setup {
    LaunchShape shape;
    int blocks_per_sm = 0;
    Sample sample;
    std::optional<uint64_t> uploaded_bytes;    // none for cold caches
    std::map<uint64_t, size_t> logged_blocks;  // each with the most spans to keep for a warp
    int carved_out_bytes = 0;                  // of L1, for shared memory
  };

  Model(const Kernel& kernel, const Profile& gpu, const Device& device, Navigator& navigator, Setup setup);

  void add(BlockActivity&& block);
  // After the last block. Whatever needs it done does it, but a caller may have a thread to spare.
  void run_to_end();

  // For a kernel that reads a clock. Ask before the first block, and take it after the last.
  void keep_timeline() { timeline_.emplace(); }
  Timeline take_timeline();

  // Runs what is left. Requests that crowd one slice of L2 would be far worse on the whole GPU than in a sample.
  bool has_a_hot_spot();

  // Both run what is left. The trace must already have its totals and details.
  void fill_in_time(Trace& trace);   // its cycles and timing
  void fill_in_warps(Trace& trace);  // its warp runs, spans and event times

 private:
  void count(const Itinerary& route);
  Replay scaled_up(Replay replay, const Trace& trace) const;
  double dispatch_cycles() const;
  void start_cluster(Dispatcher::Order order);
  void run_while_waiting(size_t blocks);
  void on_block_end(Sm& sm, const TimedBlock& block);
  bool end_a_hopeless_wait();
  int work_in(int segment) const;  // in PTX instructions
  double work_of(const Trace& trace) const;
  double cycles_per_wave() const;
  double estimate(const Trace& trace, double sampled_cycles) const;

  const Kernel& kernel_;
  const Profile& gpu_;
  Setup setup_;
  Steps steps_;
  Navigator& navigator_;
  MemorySystem memory_;
  std::vector<TimingDetail::Stalls> stalls_;
  Sm::Chip chip_;
  std::deque<Sm> sms_;
  Dispatcher dispatcher_;
  Cycle now_ = 0;
  uint64_t dispatched_ = 0;
  std::deque<std::unique_ptr<TimedBlock>> waiting_;
  std::vector<std::pair<std::vector<Visit>, std::shared_ptr<const Itinerary>>> last_routes_;  // by warp
  std::map<uint64_t, std::vector<WarpLog>> logs_;
  std::vector<WarpRun> runs_;
  std::vector<Cycle> block_ends_;  // in the order that they ended
  std::vector<double> work_done_;  // by then, in PTX instructions
  double warp_cycles_ = 0;
  Replay replay_;
  std::optional<Timeline> timeline_;
};

}  // namespace warploom::timing
