#include "app/run/figures.h"

#include <set>

#include "sim/costs/coalescing.h"

namespace warploom::app {
namespace {

using Levels = std::vector<analysis::Roofline::Level>;

void add_figures(const std::string& prefix, const Sides& sides, const Side* side, const Profile& gpu,
                 Settings& figures) {
  if (side == nullptr) return;
  const Trace& trace = side->trace;
  const auto add = [&](const char* name, const auto& value) {
    if (value)
      figures[prefix + name] = std::is_integral_v<std::decay_t<decltype(*value)>> ? Number::of(int64_t(*value))
                                                                                  : Number::of_real(double(*value));
  };
  const auto add_all = [&](const NamedCounts& counts) {
    for (const auto& [name, count] : counts) add(name, &count);
  };
  add("cycles", trace.cycles);
  add("probed_cycles", trace.probed_cycles());
  if (const auto range = range_of_probed_cycles(trace)) {
    add("probed_cycles_fewest", &range->first);
    add("probed_cycles_most", &range->second);
  }
  if (const auto roofline = roofline_of(sides, *side, gpu)) {
    add("flop", std::optional(roofline->flop()));
    if (roofline->flop_per_second) add("gflop_per_second", std::optional(*roofline->flop_per_second / 1e9));
    for (const analysis::Roofline::Level& level : side == sides.simulated.get() ? roofline->levels : Levels())
      add(fmt::format("flop_per_{}_byte", level.key).c_str(), roofline->intensity(level));
  }
  add("microseconds", trace.microseconds);
  add("gb_per_second", gigabytes_per_second(sides, *side));
  add("registers_per_thread", trace.registers_per_thread);
  add("blocks", std::optional(trace.shape.grid.volume()));
  if (side->kernel() != nullptr) add("warps", std::optional(trace.shape.grid.volume() * trace.shape.warps_per_block()));
  add("threads_per_tile_block", trace.threads_per_tile_block);
  add("printed_lines", std::optional(std::ranges::count(trace.printed, '\n')));
  if (side->kernel() != nullptr) {
    add("threads", std::optional(trace.shape.grid.volume() * trace.shape.block.volume()));
    add("local_bytes", &side->code->machine.local_bytes);
  }
  if (!trace.warp_runs.empty()) add("sms_used", std::optional(sms_used(trace)));
  if (trace.occupancy) {
    add("blocks_per_sm", &trace.occupancy->blocks_per_sm);
    add("occupancy", &trace.occupancy->possible);
  }
  if (trace.timing) add("achieved_occupancy", &trace.timing->achieved_occupancy);
  if (trace.tile_traffic) add_all(named_counts(*trace.tile_traffic));
  if (side->kernel() == nullptr || trace.totals.empty()) return;
  const analysis::Counters counters = *analysis::counters_of(*side->kernel(), trace);
  add_all(named_counts(counters));
  if (trace.origin == Trace::Origin::simulated) add_all(asynchronous_counts(counters));
}

}  // namespace

NamedCounts named_counts(const analysis::Counters& it) {
  return {{"warp_instructions", it.warp_instructions},
          {"thread_instructions", it.thread_instructions},
          {"divergent_branches", it.divergent_branches},
          {"predicated_branches", it.predicated_branches},
          {"global_load_requests", it.loads.global_requests},
          {"global_load_sectors", it.loads.sectors},
          {"global_load_ideal_sectors", it.loads.ideal_sectors},
          {"global_store_requests", it.stores.global_requests},
          {"global_store_sectors", it.stores.sectors},
          {"global_store_ideal_sectors", it.stores.ideal_sectors},
          {"global_atomic_requests", it.atomics.global_requests},
          {"shared_load_requests", it.loads.shared_requests},
          {"shared_load_wavefronts", it.loads.wavefronts},
          {"shared_load_ideal_wavefronts", it.loads.ideal_wavefronts},
          {"shared_store_requests", it.stores.shared_requests},
          {"shared_store_wavefronts", it.stores.wavefronts},
          {"shared_store_ideal_wavefronts", it.stores.ideal_wavefronts},
          {"shared_bank_conflicts",
           it.loads.wavefronts + it.stores.wavefronts - it.loads.ideal_wavefronts - it.stores.ideal_wavefronts},
          {"constant_requests", it.loads.constant_requests},
          {"constant_passes", it.loads.constant_passes}};
}

NamedCounts asynchronous_counts(const analysis::Counters& it) {
  return {{"bulk_requests", it.asynchronous.global_requests},
          {"bulk_sectors", it.asynchronous.sectors},
          {"async_shared_requests", it.asynchronous.shared_requests},
          {"async_shared_wavefronts", it.asynchronous.wavefronts}};
}

NamedCounts named_counts(const TileTraffic& it) {
  return {{"tile_loads", it.loads.tiles},   {"load_bytes", it.loads.bytes},   {"load_sectors", it.loads.sectors},
          {"tile_stores", it.stores.tiles}, {"store_bytes", it.stores.bytes}, {"store_sectors", it.stores.sectors}};
}

// How much a kernel asks for does not depend on where it runs, so the simulation's count serves both sides.
std::optional<double> gigabytes_per_second(const Sides& sides, const Side& side) {
  const Side& counted = sides.simulated ? *sides.simulated : side;
  const Trace& trace = counted.trace;
  if (!side.trace.microseconds || (!trace.tile_traffic && trace.totals.empty())) return std::nullopt;
  const uint64_t bytes = trace.tile_traffic ? trace.tile_traffic->loads.bytes + trace.tile_traffic->stores.bytes
                                            : analysis::counters_of(*counted.kernel(), trace)->memory().ideal_sectors *
                                                  costs::kSectorBytes;
  return double(bytes) / *side.trace.microseconds / 1000;
}

std::optional<analysis::Roofline> roofline_of(const Sides& sides, const Side& side, const Profile& gpu) {
  if (!sides.simulated || sides.simulated->kernel() == nullptr) return std::nullopt;
  return analysis::roofline_of(*sides.simulated->kernel(), sides.simulated->trace, gpu, side.trace.microseconds);
}

std::optional<std::pair<uint64_t, uint64_t>> range_of_probed_cycles(const Trace& trace) {
  if (trace.measured) return std::pair(trace.measured->fewest_cycles, trace.measured->most_cycles);
  if (trace.as_probed) return std::pair(trace.as_probed->fewest, trace.as_probed->most);
  return std::nullopt;
}

std::string as_probed(const std::string& name) {
  const size_t last = name.rfind('.') + 1;
  return name.substr(last) == "cycles" ? std::string(name).insert(last, "probed_") : name;
}

Settings figures_of(const Run& run) {
  Settings figures;
  add_figures("", run.main, run.main.simulated.get(), run.gpu, figures);
  add_figures("measured.", run.main, run.main.measured.get(), run.gpu, figures);
  if (run.twin) {
    add_figures("tile.", *run.twin, run.twin->simulated.get(), run.gpu, figures);
    add_figures("tile.measured.", *run.twin, run.twin->measured.get(), run.gpu, figures);
  }
  if (run.beneath) {
    add_figures("beneath.", *run.beneath, run.beneath->simulated.get(), run.gpu, figures);
    add_figures("beneath.measured.", *run.beneath, run.beneath->measured.get(), run.gpu, figures);
  }
  return figures;
}

Settings figures_of(const Profile& gpu) {
  Settings figures;
  for (const Profile::Field& field : Profile::fields()) {
    const auto* whole = std::get_if<int Profile::*>(&field.member);
    figures[fmt::format("gpu.{}", field.key)] =
        whole != nullptr ? Number::of(gpu.**whole) : Number::of_real(gpu.*std::get<1>(field.member));
  }
  return figures;
}

size_t sms_used(const Trace& trace) {
  std::set<int> sms;
  for (const WarpRun& run : trace.warp_runs) sms.insert(run.sm);
  return sms.size();
}

}  // namespace warploom::app
