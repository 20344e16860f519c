// All the checks of one host thread's blocks.
#pragma once

#include "sim/checks/neighbours.h"
#include "sim/checks/races.h"
#include "sim/checks/unwritten.h"
#include "sim/checks/warp_rules.h"
#include "sim/checks/warpgroup_rules.h"

namespace warploom::checks {

class Checker final : public Observer {
 public:
  struct Setup {
    const Kernel& kernel;
    const LaunchShape& shape;
    Device& device;
    const Scope& scope;
    const Origins& origins;
    std::span<const uint64_t> variable_offsets;
    RaceReports::Plan plan;
  };

  Checker(const Setup& setup, const std::vector<Region>& regions, Reporter& reporter)
      : watch(setup.kernel, setup.shape, regions, reporter),
        races(watch, setup.scope, setup.plan),
        unwritten(watch, setup.device),
        warp_rules(watch),
        warpgroup_rules(watch),
        neighbours(watch, setup.origins, setup.variable_offsets) {}

  void join(Observers& observers) {
    for (Observer* each : std::initializer_list<Observer*>{this, &watch.follower, &races, &unwritten, &warp_rules,
                                                           &warpgroup_rules, &neighbours})
      observers.add(*each);
  }

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention /*attention*/) override {}
  void block_resumes(uint64_t block, size_t /*seat*/) override { watch.block = block; }

  Watch watch;
  RaceChecker races;
  UnwrittenChecker unwritten;
  WarpRules warp_rules;
  WarpgroupRules warpgroup_rules;
  NeighbourChecker neighbours;
};

}  // namespace warploom::checks
