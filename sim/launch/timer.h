// Times one attempt at a launch: chooses the sample, hears its blocks, and gives them to the model.
#pragma once

#include <future>

#include "sim/launch/crew.h"
#include "sim/timing/model.h"

namespace warploom::launch {

// What some blocks did, in the terms that tell whether they are like the rest.
struct Work {
  uint64_t blocks = 0;
  uint64_t instructions = 0;
  uint64_t longest_block = 0;
  uint64_t requests = 0;
  uint64_t passes = 0;  // sectors and wavefronts

  void add(const exec::Context& context);
};

class Timer {
 public:
  // The crew has the launch's first blocks. With `has_a_thread` the model runs beside it, which it may only if no block
  // waits for another.
  Timer(const Orders& orders, Crew& crew, bool has_a_thread);
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer();

  // Once the first cluster has run. Returns how many blocks are timed.
  uint64_t start();
  // In place of that, for a caller that picks the blocks: all that it runs are timed. Returns how many it should.
  uint64_t start_anywhere(uint64_t instructions_in_a_cluster);
  void sample_has_run();
  bool is_whole() const { return timed_blocks_ == orders_.state.launch.shape.grid.volume(); }
  // Whether the sample's blocks did so much more or less than the rest that scaling cannot make up for it.
  bool is_lopsided(const Work& all) const;
  // False if the sample was cut short on the guess that all blocks are alike and spread their requests, and they do
  // not.
  bool stands_for(const Work& all);
  // Once no more blocks will come. Null if one was too long to time.
  timing::Model* model();

 private:
  int resident_blocks() const;
  timing::Sample choose_sample();
  void make_model(const timing::Sample& sample);
  void receive(timing::BlockActivity&& activity);
  void hand_on(bool is_last);

  const Orders& orders_;
  Crew& crew_;
  bool has_a_thread_;
  timing::Listener listener_;
  std::shared_ptr<timing::Navigator> navigator_;
  std::optional<timing::Model> model_;
  uint64_t timed_blocks_ = 0;
  uint64_t received_ = 0;
  bool is_brief_ = false;
  bool is_too_long_ = false;
  Work sample_;
  std::vector<timing::BlockActivity> batch_;
  size_t batch_size_ = 0;    // in visits
  std::future<void> added_;  // the batch before
};

}  // namespace warploom::launch
