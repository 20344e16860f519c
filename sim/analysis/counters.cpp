#include "sim/analysis/counters.h"

#include <algorithm>

#include "sim/costs/regrouper.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

// Returns false if the event is an access whose addresses were not recorded.
bool count_event(const Kernel& kernel, const Trace& trace, const WarpDetail& warp, const Event& event, Totals& totals,
                 costs::Regrouper& regrouper) {
  const ptx::Instruction& instruction = kernel.instruction(event.instruction);
  const int segment = kernel.flow.segment_of[event.instruction];
  if (kernel.flow.segments[segment].first == event.instruction) regrouper.segment_starts(0, segment, event.active);
  ++totals.executions;
  totals.lanes += lane_count(event.active);
  if (instruction.is(ptx::Opcode::bra) && event.executed != 0 && event.executed != event.active) ++totals.splits;

  const auto use = ptx::memory_use_of(instruction);
  if (!use || event.executed == 0) return true;
  if (use->bytes == 0 || event.places == Event::kNone) return false;
  const int bytes = kernel.lowering[event.instruction].access_bytes;
  if (bytes == 0) return true;
  std::optional<ptx::Space> previous;
  for (const RegionAccess& part : by_region(warp.places[event.places], event.executed)) {
    if (kernel.lowering[event.instruction].serves_several_turns &&
        !leads_its_turns(part.offsets[first_lane(part.lanes)], use->bytes, bytes))
      continue;
    const ptx::Space space = trace.regions[part.region].space;
    const bool is_load = use->kind == ptx::MemoryUse::Kind::load;
    costs::count_request(totals, space, costs::cost_of(space, part.offsets, part.lanes, bytes, is_load),
                         previous != space);
    if (previous != space)
      regrouper.hold(0, {{event.instruction, use->kind, use->bytes, bytes},
                         {.region = part.region, .space = space},
                         part.lanes,
                         part.offsets});
    previous = space;
  }
  return true;
}

}  // namespace

std::vector<RegionAccess> by_region(const Lanes<Place>& places, LaneMask lanes) {
  std::vector<RegionAccess> parts;
  for (const int lane : LanesOf(lanes)) {
    const int region = places[lane].region;
    if (region == Place::kUnknown) continue;
    auto part = std::ranges::find(parts, region, &RegionAccess::region);
    if (part == parts.end()) part = parts.insert(part, {region, 0, {}});
    part->lanes |= lane_bit(lane);
    part->offsets[lane] = places[lane].offset;
  }
  return parts;
}

std::vector<Totals> totals_of_events(const Kernel& kernel, const Trace& trace) {
  if (trace.details.size() != trace.shape.grid.volume()) return {};
  std::vector<Totals> totals(kernel.module->instructions.size());
  const UnrolledLoops loops(kernel);
  costs::Regrouper regrouper(loops, 1, [&](const costs::Regrouping& it) { it.correct(totals); });
  Audience unheard;
  regrouper.block_starts(0, 0, {unheard, 0});
  for (const BlockDetail& block : trace.details) {
    if (!block.complete) return {};
    for (const WarpDetail& warp : block.warps) {
      for (const Event& event : warp.events) {
        if (!count_event(kernel, trace, warp, event, totals[event.instruction], regrouper)) return {};
      }
      regrouper.block_ends();
    }
  }
  return totals;
}

void Counters::add(const Kernel& kernel, int instruction, const Totals& totals) {
  warp_instructions += totals.executions;
  thread_instructions += totals.lanes;
  (kernel.lowering[instruction].predicated ? predicated_branches : divergent_branches) += totals.splits;
  const ptx::Instruction& it = kernel.instruction(instruction);
  const std::optional<ptx::MemoryUse> use = ptx::memory_use_of(it);
  if (it.is(ptx::Opcode::wgmma) || it.has("bulk")) {
    asynchronous += totals;
  } else if (use && it.is(ptx::Opcode::cp)) {
    loads += Totals{
        .global_requests = totals.global_requests, .sectors = totals.sectors, .ideal_sectors = totals.ideal_sectors};
    asynchronous += Totals{.shared_requests = totals.shared_requests,
                           .wavefronts = totals.wavefronts,
                           .ideal_wavefronts = totals.ideal_wavefronts};
  } else if (use) {
    using Kind = ptx::MemoryUse::Kind;
    (use->kind == Kind::load ? loads : use->kind == Kind::store ? stores : atomics) += totals;
  }
}

Totals Counters::memory() const {
  Totals all = loads;
  all += stores;
  all += atomics;
  all += asynchronous;
  return all;
}

std::optional<Counters> counters_of(const Kernel& kernel, const Trace& trace) {
  if (trace.totals.empty()) return std::nullopt;
  Counters counters;
  kernel.flow.for_each_instruction([&](int i) { counters.add(kernel, i, trace.totals[i]); });
  return counters;
}

std::map<ptx::SourceLine, Counters> counters_by_line(const Kernel& kernel, const Trace& trace) {
  std::map<ptx::SourceLine, Counters> lines;
  if (trace.totals.empty()) return lines;
  kernel.flow.for_each_instruction([&](int i) { lines[kernel.instruction(i).source].add(kernel, i, trace.totals[i]); });
  return lines;
}

}  // namespace warploom::analysis
