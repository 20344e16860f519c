#include "sim/analysis/pipeline.h"

#include <algorithm>
#include <map>

namespace warploom::analysis {
namespace {

class PipelineReader {
 public:
  PipelineReader(const Trace& trace, const BlockDetail& block)
      : block_(block), rank_(trace.shape.rank_of(block.block)), fills_(block.warps.size()), uses_(block.warps.size()) {}

  Pipeline read() {
    for (const SignalEvent& it : block_.signals) {
      if (it.rank == rank_ && (it.kind == SignalKind::expect || it.kind == SignalKind::copies_arrive))
        stage_at(it.barrier);
    }
    for (const AsyncEvent& operation : block_.operations) add_operation(operation);
    add_uses();
    for (auto& [key, stage] : stages_) pipeline_.stages.push_back(std::move(stage));
    for (size_t warp = 0; warp < block_.warps.size(); ++warp) {
      using enum Pipeline::Role;
      pipeline_.roles.push_back(fills_[warp] == uses_[warp] ? ordinary : fills_[warp] ? producer : consumer);
    }
    return std::move(pipeline_);
  }

 private:
  using Key = std::pair<int, int64_t>;
  static Key key_of(Place barrier) { return {int(barrier.region), int64_t(barrier.offset)}; }
  Pipeline::Stage& stage_at(Place barrier) { return stages_.try_emplace(key_of(barrier), barrier).first->second; }

  uint32_t cycle_of(int warp, int event) const {
    const std::vector<Event>& events = block_.warps[warp].events;
    return events[std::min<size_t>(event, events.size() - 1)].cycle;
  }

  void add_operation(const AsyncEvent& it) {
    const uint32_t start = cycle_of(it.warp, it.event);
    const Pipeline::Stretch stretch{start, std::max(start, it.end_cycle), it.warp, it.event};
    if (it.kind == AsyncKind::matrix) return pipeline_.products.push_back(stretch);
    if (it.barrier.region == Place::kUnknown || it.rank != rank_) return pipeline_.other_copies.push_back(stretch);
    stage_at(it.barrier).filling.push_back(stretch);
    fills_[it.warp] = true;
  }

  void add_uses() {
    std::map<int, SignalEvent> waits;  // by warp: for the stage that it now has
    for (const SignalEvent& it : block_.signals) {
      if (it.kind != SignalKind::wait && it.kind != SignalKind::arrive) continue;
      if (const auto wait = waits.extract(it.warp)) add_use(wait.mapped(), cycle_of(it.warp, it.event));
      if (it.kind == SignalKind::wait && it.rank == rank_ && stages_.contains(key_of(it.barrier))) waits[it.warp] = it;
    }
    for (const auto& [warp, wait] : waits) add_use(wait, cycle_of(warp, INT32_MAX));
  }

  // The instruction that asks is issued before the wait, so the warp's own spans say when that was over.
  void add_use(const SignalEvent& wait, uint32_t end) {
    const WarpDetail& warp = block_.warps[wait.warp];
    uint32_t start = cycle_of(wait.warp, wait.event);
    for (auto span = std::ranges::upper_bound(warp.spans, start, {}, &Span::end);
         span != warp.spans.end() && span->end <= end; ++span) {
      if (span->awaited != Awaited::nothing && span->instruction == warp.events[wait.event].instruction)
        start = span->end;
    }
    stage_at(wait.barrier).in_use.push_back({start, std::max(start, end), wait.warp, wait.event});
    uses_[wait.warp] = true;
  }

  const BlockDetail& block_;
  int rank_;
  std::map<Key, Pipeline::Stage> stages_;
  std::vector<bool> fills_;  // by warp
  std::vector<bool> uses_;
  Pipeline pipeline_;
};

}  // namespace

bool Pipeline::has_roles() const { return std::ranges::count(roles, Role::producer) > 0; }

Pipeline pipeline_of(const Trace& trace, const BlockDetail& block) { return PipelineReader(trace, block).read(); }

}  // namespace warploom::analysis
