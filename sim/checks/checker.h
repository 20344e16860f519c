// All the checks of one host thread's blocks.
#pragma once

#include "sim/checks/copies.h"
#include "sim/checks/neighbours.h"
#include "sim/checks/presence.h"
#include "sim/checks/races.h"
#include "sim/checks/screen.h"
#include "sim/checks/signals.h"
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
    const Survey& survey;
    std::span<const uint64_t> variable_offsets;
    RaceReports::Plan plan;
    std::atomic<bool>& is_in_vain;
  };

  Checker(const Setup& setup, const Regions& regions, Reporter& reporter)
      : watch(setup.kernel, setup.survey, setup.shape, regions, reporter),
        ordering(setup.shape),
        stamps(watch, ordering),
        agents(watch, ordering),
        signals(watch, ordering),
        copies(watch, setup.scope, ordering, stamps, agents),
        races(watch, setup.scope, setup.plan, ordering, stamps),
        shared_screen(ptx::Space::shared, watch, setup.scope, setup.is_in_vain),
        global_screen(ptx::Space::global, watch, setup.scope, setup.is_in_vain),
        presence(watch, ordering, agents),
        unwritten(watch, setup.device),
        warp_rules(watch),
        warpgroup_rules(watch),
        neighbours(watch, setup.origins, setup.variable_offsets) {}

  void join(Observers& observers, const BlockChoice* choice) {
    for (Observer* each : std::initializer_list<Observer*>{this, &watch.follower, &agents, &signals, &copies, &presence,
                                                           &races, &shared_screen, &global_screen, &unwritten,
                                                           &warp_rules, &warpgroup_rules, &neighbours})
      observers.add(*each, choice);
  }

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention /*attention*/) override {}
  void block_resumes(uint64_t block, size_t seat) override {
    watch.block = block;
    watch.seat = seat;
    ordering.enter(block);
  }

  Watch watch;
  Ordering ordering;
  Stamps stamps;
  Agents agents;
  SignalChecker signals;
  CopyChecker copies;  // before the races, so that a finding names the missing wait
  RaceChecker races;
  Screen shared_screen;
  Screen global_screen;
  PresenceChecker presence;
  UnwrittenChecker unwritten;
  WarpRules warp_rules;
  WarpgroupRules warpgroup_rules;
  NeighbourChecker neighbours;
};

}  // namespace warploom::checks
