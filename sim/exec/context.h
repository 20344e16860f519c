// All that the blocks on one host thread share: the launch, and what has been observed of it.
#pragma once

#include <optional>

#include "sim/checks/footprint.h"
#include "sim/checks/races.h"
#include "sim/costs/request.h"
#include "sim/device/journal.h"
#include "sim/exec/warp.h"
#include "sim/launch/launch.h"

namespace warploom::exec {

// The same for every host thread.
struct LaunchState {
  const Kernel& kernel;
  const Program& program;
  const Launch& launch;
  Device& device;
  const Profile& gpu;
  const Options& options;
  uint64_t parameters_address = 0;
  uint64_t grid_workspace = 0;       // for cooperative groups' grid sync
  std::vector<bool> may_be_written;  // by allocation; the others cannot race
};

// How the lanes' addresses lay the last time that an instruction ran. They usually lie the same way
// again, and then their bounds and their cost are already known.
struct alignas(32) AddressPattern {
  Offsets spread{};
  LaneMask lanes = 0;
  int64_t lowest = 0;
  int64_t highest = 0;
  uint64_t odd_bits = 0;  // every bit that is set in some lane's distance
  bool is_contiguous = false;
  ptx::Space costed_space = ptx::Space::generic;
  std::array<costs::RequestCost, costs::kSectorBytes> costs{};  // by the first lane's place in a sector
};

// Thrown, once its finding is made, by anything that ends the whole launch.
struct LaunchStopped {};

struct Context {
  explicit Context(const LaunchState& launch_state);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Regions are numbered: local memory, the shared variables, then the device's allocations.
  static constexpr int kLocalRegion = 0;
  int region_of(const Allocation& allocation) const { return 1 + int(state.program.shared.size()) + allocation.index; }
  void add_new_allocations();
  // Tells the journal, if there is one, of an access that is about to happen.
  void note(size_t allocation, const Use& use);

  static Culprit culprit(const Warp& warp, int instruction, int lane) {
    return {instruction, warp.block->number, warp.thread(lane)};
  }
  // Reports an error and ends the launch. The message is given the culprit as its {thread}.
  [[noreturn]] void stop(FindingKind kind, const Culprit& culprit, const Message& message);

  const LaunchState& state;
  Pages common;
  std::vector<Region> regions;
  std::vector<AddressPattern> patterns;  // by site
  std::vector<Totals> totals;            // by instruction; executions and lanes stand at each segment's first
  Reporter reporter;
  std::optional<checks::RaceChecker> races;
  std::optional<checks::Footprint> footprint;
  std::vector<Use> uses;            // by allocation, for the journal
  bool wrote_unexpectedly = false;  // to an allocation that LaunchState::may_be_written ruled out
  std::string printed;

  // Goes up whenever something happens that could end another lane's wait.
  uint64_t version = 1;
  bool suspects_hang = false;                                  // stores then count only if they change something
  alignas(32) std::array<std::byte, 32 * kWarpSize> staged{};  // a store's bytes, lane after lane
};

}  // namespace warploom::exec
