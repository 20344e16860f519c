// Runs any block of a launch again, as often as is wanted, and lets a visitor look on. The device is kept as it was
// just before the last block that was asked for, so another look at that block costs only the block.
#pragma once

#include "app/debug/live_block.h"
#include "sim/device/profile.h"
#include "sim/launch/options.h"

namespace warploom::debug {

// A visitor or an observer throws this once it has seen all that it wants.
struct Enough {};

class Visitor {
 public:
  virtual ~Visitor() = default;

  virtual void stops(const LiveBlock&, int /*stop*/) {}
  virtual void before(const LiveBlock&, const Execution&) {}
  virtual void after(const LiveBlock&, const Execution&) {}
  virtual void wait_ends(const LiveBlock&, const Execution&) {}
  virtual void accesses(const LiveBlock&, const Access&) {}
  virtual void strays(const LiveBlock&, int /*warp*/, int /*lane*/, Place) {}
  virtual void copies_in_bulk(const LiveBlock&, const AsyncOperation&) {}
  // Also if a mistake ended the launch first. The block's memory may be gone.
  virtual void leaves(LiveBlock&) {}
};

// Everything here throws InputError and Cancelled.
class Replay {
 public:
  Replay(std::shared_ptr<const Listing> listing, const app::Job& job, Profile gpu, uint64_t instruction_budget);

  // Follows the blocks whose turns are from `first` up to `end`.
  void visit(uint64_t first, uint64_t end, Visitor& visitor);
  void visit(uint64_t block, Visitor& visitor) { visit(shape().turn_of(block), shape().turn_of(block) + 1, visitor); }
  // Leaves the device as the launch was given it.
  void rewind() { go_to(0); }
  // The whole launch, far more quickly.
  void observe(Observer& observer);

  const Listing& listing() const { return *listing_; }
  const Inputs& inputs() const { return inputs_; }
  const LaunchShape& shape() const { return inputs_.shape; }
  const Device& device() const { return placed_->device; }
  const std::string& parameters() const { return placed_->launch.parameters; }
  uint64_t address_of_buffer(size_t buffer) const { return buffers_[buffer]; }
  uint64_t address_of_variable(int variable) const;  // 0 unless it is a global, constant or shared one

  // How many requests have written to global or shared memory since the launch began, the one in hand too.
  uint64_t time() const { return time_; }

  Progress* progress = nullptr;

 private:
  void start_afresh();
  void go_to(uint64_t turn);
  uint64_t skip_to(uint64_t turn);
  void run(Observer& observer, Journal* journal);

  std::shared_ptr<const Listing> listing_;
  Inputs inputs_;
  Profile gpu_;
  uint64_t instruction_budget_;
  std::optional<PlacedInputs> placed_;
  std::vector<uint64_t> buffers_;
  std::vector<uint64_t> variables_;

  // Undoing the journal puts the device back to where no block was resident, and this one was the next to start.
  std::optional<Journal> journal_;
  uint64_t turn_ = 0;
  uint64_t turn_asked_for_ = 0;
  uint64_t time_at_turn_ = 0;
  bool is_lost_ = false;  // a run with no journal ended elsewhere
  uint64_t time_ = 0;
};

}  // namespace warploom::debug
