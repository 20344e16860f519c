#include "sim/analysis/advice/advice.h"

#include <algorithm>

#include "sim/analysis/advice/adviser.h"

namespace warploom::analysis {
namespace {

using AccessKind = ptx::MemoryUse::Kind;

// What one line's loads, or its stores, cost in one space.
struct Waste {
  uint64_t requests = 0;
  uint64_t actual = 0;
  uint64_t ideal = 0;
  int worst = 0;  // the instruction that wastes most

  double lost() const { return double(actual) - double(ideal); }
  Message described(MessageId id, AccessKind kind) const {
    return {id,
            {{"access", kind == AccessKind::load ? "advice.load"_id : "advice.store"_id},
             {"actual", double(actual) / double(requests)},
             {"ideal", double(ideal) / double(requests)}}};
  }
};

Waste waste_of(const Totals& it, ptx::Space space) {
  if (space == ptx::Space::global) return {it.global_requests, it.sectors, it.ideal_sectors};
  if (space == ptx::Space::shared) return {it.shared_requests, it.wavefronts, it.ideal_wavefronts};
  return {it.constant_requests, it.constant_passes, it.constant_requests};
}

std::vector<Waste> wasteful_lines(const Adviser& adviser, ptx::Space space, AccessKind kind) {
  const auto own_waste = [&](int instruction) { return waste_of(adviser.trace.totals[instruction], space); };
  std::map<ptx::SourceLine, Waste> lines;
  for (const int i : adviser.accesses_to(space)) {
    if (adviser.use_of(i).kind != kind) continue;
    Waste& line = lines.try_emplace(adviser.kernel.instruction(i).source, Waste{.worst = i}).first->second;
    const Waste own = own_waste(i);
    line = {line.requests + own.requests, line.actual + own.actual, line.ideal + own.ideal,
            own.lost() > own_waste(line.worst).lost() ? i : line.worst};
  }
  std::vector<Waste> wasteful;
  for (const auto& [line, waste] : lines) {
    if (double(waste.actual) > kExcess * double(waste.ideal)) wasteful.push_back(waste);
  }
  return wasteful;
}

void advise_on_accesses(Adviser& adviser, AccessKind kind) {
  for (const Waste& it : wasteful_lines(adviser, ptx::Space::global, kind)) {
    // Two rows of a block that each share one element take two sectors, and nothing better is to be had.
    if (it.actual <= 2 * it.requests) continue;
    adviser.warn(FindingKind::wasted_sectors, it.lost(),
                 sentences({it.described("advice.sectors"_id, kind), cure_for_sectors(adviser, it.worst)}), it.worst);
  }
  for (const Waste& it : wasteful_lines(adviser, ptx::Space::shared, kind)) {
    adviser.warn(FindingKind::bank_conflicts, it.lost(),
                 sentences({it.described("advice.passes"_id, kind), cure_for_conflicts(adviser, it.worst)}), it.worst);
  }
  for (const Waste& it : wasteful_lines(adviser, ptx::Space::constant, kind)) {
    adviser.warn(FindingKind::constant_passes, it.lost(),
                 {"advice.constant_passes"_id, {{"actual", double(it.actual) / double(it.requests)}}}, it.worst);
  }
}

}  // namespace

void advise(const Observed& observed, Trace& trace) {
  Adviser adviser(observed, trace);
  advise_on_accesses(adviser, AccessKind::load);
  advise_on_accesses(adviser, AccessKind::store);
  advise_on_branches(adviser);
  advise_on_launch(adviser);
  if (observed.footprint != nullptr) advise_on_outputs(adviser);
}

}  // namespace warploom::analysis
