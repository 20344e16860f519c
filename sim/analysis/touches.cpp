#include "sim/analysis/touches.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "sim/analysis/copies.h"
#include "sim/ptx/roles.h"

namespace warploom::analysis {
namespace {

void append(std::vector<Touches::Run>& runs, const Touches::Run& run) {
  Touches::Run* last = runs.empty() ? nullptr : &runs.back();
  if (last != nullptr && last->age == run.age && last->is_written == run.is_written && run.first >= last->first &&
      run.first <= last->first + last->count) {
    last->count = std::max(last->count, run.first + run.count - last->first);
  } else {
    runs.push_back(run);
  }
}

}  // namespace

class Touches::Reader {
 public:
  Reader(const Kernel& kernel, const Trace& trace, const BlockDetail& block, Threads threads, std::map<int, Log>& logs)
      : kernel_(kernel), trace_(trace), block_(block), threads_(threads), logs_(logs) {
    for (const AsyncEvent& it : block.operations) operations_.emplace(std::pair(it.warp, it.event), &it);
  }

  void read(const Dated& when) {
    const WarpDetail& warp = block_.warps[when.warp];
    const Event& event = warp.events[when.event];
    const int before = threads_.first - when.warp * kWarpSize;
    const LaneMask lanes =
        event.executed & lanes_below(std::max(before + threads_.count, 0)) & ~lanes_below(std::max(before, 0));
    if (lanes == 0) return;
    bool is_in_bulk = false;
    for (auto [it, end] = operations_.equal_range({when.warp, when.event}); it != end; ++it) {
      if (it->second->kind == AsyncKind::copy) continue;
      is_in_bulk = true;
      read_operation(when, first_lane(lanes), *it->second);
    }
    if (!is_in_bulk && event.places != Event::kNone) read_lanes(when, lanes & ~warp.peers_of(when.event).lanes);
  }

  void finish() {
    for (auto& [region, uses] : uses_) {
      std::vector<Use>& sorted = logs_[region].uses;
      for (const auto& [element, use] : uses) sorted.push_back(use);
      std::ranges::sort(sorted, {}, &Use::element);
    }
  }

 private:
  void read_lanes(const Dated& when, LaneMask lanes) {
    using Kind = ptx::MemoryUse::Kind;
    const WarpDetail& warp = block_.warps[when.warp];
    const Event& event = warp.events[when.event];
    const ptx::Instruction& instruction = kernel_.instruction(event.instruction);
    if (instruction.is(ptx::Opcode::mbarrier)) return;
    const ptx::MemoryUse use = ptx::memory_use_of(instruction).value_or(ptx::MemoryUse{});
    const bool is_copy = instruction.is(ptx::Opcode::cp) && size_t(event.places) + 1 < warp.places.size();
    for (const int lane : LanesOf(lanes)) {
      const Place place = warp.places[event.places][lane];
      if (use.kind != Kind::store) note(when, lane, place, use.bytes, false);
      if (use.kind != Kind::load) note(when, lane, place, use.bytes, true);
      if (is_copy) note(when, lane, warp.places[event.places + 1][lane], use.bytes, true);
      if (use.bytes == 0 && place.region != Place::kUnknown) logs_[place.region].has_gaps = true;
    }
  }

  void read_operation(const Dated& when, int lane, const AsyncEvent& operation) {
    const bool is_for_a_peer = operation.rank != trace_.shape.rank_of(block_.block);
    for (const End end : {End::from, End::to}) {
      const int region = place_of(operation, end).region;
      if (region == Place::kUnknown || (end == End::to && is_for_a_peer)) continue;
      if (operation.kind == AsyncKind::matrix) {
        logs_[region].has_gaps = true;
        continue;
      }
      for (const ByteRun& run : runs_of(trace_, block_, operation, end))
        note(when, lane, {run.offset, region}, run.bytes, end == End::to);
    }
  }

  void note(const Dated& when, int lane, Place place, int64_t bytes, bool writes) {
    if (place.region == Place::kUnknown) return;
    const Region& region = trace_.regions[place.region];
    const int64_t end = std::min(place.offset + std::max<int64_t>(bytes, 1), int64_t(region.bytes));
    if (region.space == ptx::Space::local || place.offset < 0 || place.offset >= end) return;
    const int64_t first = place.offset / region.element_bytes;
    const Run run{first, divide_up<int64_t>(end, region.element_bytes) - first, Age::latest, writes};

    std::vector<Step>& steps = logs_[place.region].steps[when.warp];
    if (steps.empty() || steps.back().when.event != when.event) {
      const int instruction = block_.warps[when.warp].events[when.event].instruction;
      steps.push_back({when, instruction, kernel_.instruction(instruction).source.line, {}});
    }
    append(steps.back().runs, run);
    std::unordered_map<int64_t, Use>& uses = uses_[place.region];
    for (int64_t element = first; element < first + run.count; ++element) {
      Use& use = uses.try_emplace(element, Use{element}).first->second;
      if ((writes ? use.writes : use.reads)++ > 0) continue;
      (writes ? use.first_write : use.first_read) = when;
      if (writes || use.writes == 0) use.thread = when.warp * kWarpSize + lane;
    }
  }

  const Kernel& kernel_;
  const Trace& trace_;
  const BlockDetail& block_;
  Threads threads_;
  std::map<int, Log>& logs_;
  std::multimap<std::pair<int, int>, const AsyncEvent*> operations_;  // by the warp and the event that start them
  std::map<int, std::unordered_map<int64_t, Use>> uses_;
};

Touches::Touches(const Kernel& kernel, const Trace& trace, const BlockDetail& block, std::span<const Dated> order,
                 Threads threads)
    : is_complete_(block.complete) {
  Reader reader(kernel, trace, block, threads, logs_);
  for (const Dated& when : order) reader.read(when);
  reader.finish();
}

bool Touches::knows_all_of(int region) const { return is_complete_ && !(touches(region) && logs_.at(region).has_gaps); }

const Touches::Use* Touches::use_of(int region, int64_t element) const {
  if (!touches(region)) return nullptr;
  const std::vector<Use>& uses = logs_.at(region).uses;
  const auto found = std::ranges::lower_bound(uses, element, {}, &Use::element);
  return found != uses.end() && found->element == element ? &*found : nullptr;
}

std::vector<Touches::Run> Touches::runs_at(int region, const Moment& now) const {
  std::vector<Run> runs;
  if (!touches(region)) return runs;
  const Log& log = logs_.at(region);
  for (const Use& use : log.uses) {
    const bool is_written = use.writes > 0 && use.first_write.is_by(now);
    const bool is_read = use.reads > 0 && use.first_read.is_by(now);
    append(runs, {use.element, 1, is_written || is_read ? Age::earlier : Age::later, is_written});
  }
  std::ranges::stable_sort(runs, {}, &Run::age);

  std::vector<std::span<const Step>> pasts;
  int phase = 0;
  for (const auto& [warp, steps] : log.steps) {
    const auto end = std::ranges::partition_point(steps, [&](const Step& it) { return it.when.is_by(now); });
    if (end != steps.begin()) phase = std::max(phase, pasts.emplace_back(steps.begin(), end).back().when.phase);
  }
  const auto first_latest = std::ssize(runs);
  for (const std::span<const Step> past : pasts) {
    std::set<int> seen;
    for (auto step = past.rbegin(); step != past.rend() && step->when.phase == phase &&
                                    step->line == past.back().line && seen.insert(step->instruction).second;
         ++step)
      runs.insert(runs.end(), step->runs.begin(), step->runs.end());
  }
  std::stable_partition(runs.begin() + first_latest, runs.end(), [](const Run& it) { return !it.is_written; });
  return runs;
}

}  // namespace warploom::analysis
