// All that the blocks on one host thread share.
#pragma once

#include "sim/core/progress.h"
#include "sim/device/profile.h"
#include "sim/exec/compiled/habit.h"
#include "sim/exec/postponed.h"
#include "sim/exec/warp.h"
#include "sim/trace/clock.h"
#include "sim/trace/regions.h"
#include "sim/trace/reporter.h"

namespace warploom::exec {

// The same for every host thread.
struct LaunchState {
  const Kernel& kernel;
  const Program& program;
  const Launch& launch;
  Device& device;
  const Profile& gpu;
  std::span<const uint64_t> variables;  // their addresses on the device
  uint64_t instruction_budget = 0;      // warp instructions for each block
  Progress* progress = nullptr;
  uint64_t parameters_address = 0;
  uint64_t grid_workspace = 0;                  // for cooperative groups' grid sync
  uint32_t runs_before_compiling = UINT32_MAX;  // of a segment; this many means never
};

// Thrown by anything that ends the whole launch, once its finding is made.
struct LaunchStopped {};

struct Context {
  explicit Context(const LaunchState& launch_state);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Regions are numbered: local memory, the shared variables, then the device's allocations.
  static constexpr int kLocalRegion = 0;
  int region_of(const Allocation& allocation) const { return 1 + int(state.program.shared.size()) + allocation.index; }

  static Culprit culprit(const Warp& warp, int instruction, int lane) {
    return {instruction, warp.block->number, warp.thread(lane)};
  }

  // Reports an error and ends the launch. The message is given the culprit as its {thread}.
  [[noreturn]] void stop(FindingKind kind, const Culprit& culprit, const Message& message);

  // For whatever could show a thread the order in which blocks run. Only one host thread keeps that order.
  void observe_order() {
    has_observed_order = true;
    if (is_one_of_many) throw LaunchStopped{};
  }

  const LaunchState& state;
  Observers observers;
  Clock* clock = nullptr;
  Pages common;
  Regions regions;
  std::vector<AddressPattern> patterns;        // by site
  std::vector<Route> routes;                   // the same
  std::vector<std::unique_ptr<Habit>> habits;  // by their batch's first site
  HotCode* hot_code;                           // null if nothing is to be compiled
  std::vector<Totals> totals;                  // by instruction; executions and lanes stand at each segment's first
  Reporter reporter;
  std::string printed;
  uint64_t round = 1;          // goes up as a block starts, and as a barrier lets go
  uint64_t operations = 0;     // asynchronous ones, so far
  uint64_t instructions = 0;   // of the blocks that have ended
  uint64_t longest_block = 0;  // in the same

  bool is_one_of_many = false;  // host threads
  bool has_observed_order = false;
  bool has_kept_a_block = false;  // waiting, while later ones started
  PostponedAtomics postponed;

  // Goes up whenever something happens that could end another lane's wait.
  uint64_t version = 1;
  bool suspects_hang = false;                                  // stores then count only if they change something
  alignas(32) std::array<std::byte, 32 * kWarpSize> staged{};  // a store's bytes, lane after lane
};

// Tells the observers that listen to a topic in the warp's block.
template <typename Event, typename... Arguments>
void tell(const Warp& warp, Topic topic, Event event, const Arguments&... arguments) {
  warp.context->observers.tell(warp.block->audience.of_topic[size_t(topic)], event, arguments...);
}

// Of a texture or a surface.
inline void tell_of_image(const Warp& warp, uint64_t address, const Use& use) {
  warp.context->observers.tell(warp.block->audience.of_accesses_to(ptx::Space::global), &Observer::uses_image,
                               size_t(warp.context->state.device.near(address)->index), use);
}

// Numbers an asynchronous operation and tells of it. Returns its id.
inline uint64_t announce(const Warp& warp, AsyncOperation operation) {
  operation.id = ++warp.context->operations;
  tell(warp, Topic::asynchrony, &Observer::starts, operation);
  return operation.id;
}

}  // namespace warploom::exec
