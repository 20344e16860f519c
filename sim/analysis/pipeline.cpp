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
    std::map<int, std::pair<Key, size_t>> open;  // by warp
    for (const SignalEvent& it : block_.signals) {
      if (it.kind != SignalKind::wait && it.kind != SignalKind::arrive) continue;
      if (const auto use = open.extract(it.warp)) {
        Pipeline::Stretch& stretch = stages_.at(use.mapped().first).in_use[use.mapped().second];
        stretch.end = std::max(stretch.start, cycle_of(it.warp, it.event));
      }
      const auto stage = stages_.find(key_of(it.barrier));
      if (it.kind != SignalKind::wait || it.rank != rank_ || stage == stages_.end()) continue;
      open[it.warp] = {stage->first, stage->second.in_use.size()};
      stage->second.in_use.push_back({end_of_wait(it), cycle_of(it.warp, INT32_MAX), it.warp, it.event});
      uses_[it.warp] = true;
    }
  }

  // The instruction that asks is issued before the wait, so the warp's own spans say when that was over.
  uint32_t end_of_wait(const SignalEvent& wait) const {
    const std::vector<Span>& spans = block_.warps[wait.warp].spans;
    const uint32_t asked = cycle_of(wait.warp, wait.event);
    const int32_t instruction = block_.warps[wait.warp].events[wait.event].instruction;
    uint32_t end = asked;
    for (auto span = std::ranges::upper_bound(spans, asked, {}, &Span::end);
         span != spans.end() && span->instruction == instruction; ++span)
      end = span->end;
    return end;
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
