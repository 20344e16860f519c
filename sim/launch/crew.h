// One host thread's interpreter, with the observers that the options call for.
#pragma once

#include "sim/checks/checker.h"
#include "sim/checks/footprint.h"
#include "sim/costs/flops.h"
#include "sim/costs/meter.h"
#include "sim/costs/regrouper.h"
#include "sim/exec/grid.h"
#include "sim/launch/journal_keeper.h"
#include "sim/launch/options.h"
#include "sim/launch/preparation.h"
#include "sim/launch/spot_check.h"
#include "sim/timing/demand.h"
#include "sim/timing/listener.h"
#include "sim/timing/timeline_clock.h"
#include "sim/trace/recorder.h"

namespace warploom::timing {
class Model;
}

namespace warploom::launch {

// What all the crews of a launch are given.
struct Orders {
  exec::LaunchState state;
  const Preparation& preparation;
  const Options& options;
  Occupancy occupancy;
  std::optional<uint64_t> uploaded_bytes;  // none for cold caches
  EventRooms rooms;
  checks::Scope scope;
  checks::RaceReports::Plan races;
  bool expects_like_blocks = false;
  bool may_spread_the_sample = false;
  timing::Model* spread_sample = nullptr;  // gives the launch's time, so the first blocks are timed only to be shown
  bool follows_clocks = false;             // it will be run again with the times that the model finds
  const timing::Timeline* earlier_timeline = nullptr;
};

struct Crew {
  Crew(const Orders& orders, const SpotCheck& spots, bool is_one_of_many, std::atomic<bool>& is_in_vain);

  uint64_t instructions_so_far();

  exec::GridRunner runner;
  costs::Meter meter;
  costs::MaskMeter mask_meter;
  Recorder recorder;
  std::optional<Tally> tally;
  std::optional<costs::Regrouper> regrouper;
  timing::Listener* listener = nullptr;  // if it has the timed blocks
  std::optional<timing::TimelineClock> clock;
  std::optional<timing::DemandMeter> demand_meter;
  std::optional<JournalKeeper> journal_keeper;
  std::optional<checks::Footprint> footprint;
  std::optional<checks::Checker> checker;
};

}  // namespace warploom::launch
