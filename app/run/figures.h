// A run's figures by name, as reports, sweeps and a scenario's own words refer to them.
#pragma once

#include <string>
#include <vector>

#include "app/run/run.h"
#include "sim/analysis/counters.h"
#include "sim/analysis/roofline.h"

namespace warploom::app {

using NamedCounts = std::vector<std::pair<const char*, uint64_t>>;

NamedCounts named_counts(const analysis::Counters& counters);
NamedCounts asynchronous_counts(const analysis::Counters& counters);  // which probes cannot count
NamedCounts named_counts(const TileTraffic& traffic);

// What the kernel asked for in global memory, over its time. Empty if either is unknown.
std::optional<double> gigabytes_per_second(const Sides& sides, const Side& side);

// Over the GPU's launches, or over what the model can only guess.
std::optional<std::pair<uint64_t, uint64_t>> range_of_probed_cycles(const Trace& trace);
// None for a launch with no floating-point arithmetic. The time is this side's, and all else the simulation's.
std::optional<analysis::Roofline> roofline_of(const Sides& sides, const Side& side, const Profile& gpu);

// "cycles", "global_load_sectors", "measured.cycles", "tile.load_sectors", and so on: all that are known.
Settings figures_of(const Run& run);
// "gpu.sms", "gpu.warps_per_sm", and the rest of a profile.
Settings figures_of(const Profile& gpu);

// "tile.probed_cycles" for "tile.cycles": the figure to set beside a measured one. Any other name stays as it is.
std::string as_probed(const std::string& name);

// "global load sectors", for one of the names in figures_of(run).
Message label_of_figure(std::string_view name);

size_t sms_used(const Trace& trace);

}  // namespace warploom::app
