#include "sim/timing/listener.h"

#include "sim/timing/duties.h"

namespace warploom::timing {
namespace {

constexpr size_t kMostTimedSteps = 1 << 24;  // for one warp

}  // namespace

Listener::Listener(const Kernel& kernel, const LaunchShape& shape, costs::Meter& meter, Receiver receive)
    : flow_(kernel.flow),
      shape_(shape),
      meter_(meter),
      receive_(std::move(receive)),
      flags_(kernel),
      timed_end_(shape.cluster_size()) {
  for (const ptx::Segment& segment : flow_.segments)
    barrier_of_.push_back(is_block_barrier(kernel.instruction(segment.last())) ? segment.last() : BlockBarriers::kNone);
}

void Listener::listen(bool does) const {
  for (const Topic topic : {Topic::segments, Topic::accesses, Topic::synchronisation, Topic::asynchrony})
    block_->attention.listen(topic, does);
}

void Listener::block_starts(uint64_t block, size_t seat, Attention attention) {
  Block& state = block_.take(seat);
  state.attention = attention;
  state.activity = {.block = block};
  const uint64_t turn = shape_.turn_of(block);
  if (turn >= timed_end_) return;

  state.rank = int(turn % shape_.cluster_size());
  if (state.rank == 0) newest_cluster_ = std::make_shared<Cluster>();
  state.cluster = newest_cluster_;
  state.activity.gates = {state.cluster, &state.cluster->gates};
  state.activity.warps.resize(shape_.warps_per_block());
  for (size_t warp = 0; warp < last_sizes_.size(); ++warp) {
    state.activity.warps[warp].visits.reserve(last_sizes_[warp][0]);
    state.activity.warps[warp].requests.reserve(last_sizes_[warp][1]);
    state.activity.warps[warp].lines.reserve(last_sizes_[warp][2]);
  }
  state.barriers = BlockBarriers(state.activity);
  state.parties.clear();
  for (size_t warp = 0; !flags_.polls().empty() && warp < state.activity.warps.size(); ++warp)
    state.parties.push_back({turn * kWarpSize + warp, &state.activity.warps[warp]});
  started_[turn];
  listen(true);
}

void Listener::block_ends() {
  if (block_->activity.warps.empty()) return;
  for (Flags::Party& party : block_->parties) party.spin.strike_out_idle_turns(*party.activity);
  last_sizes_.clear();
  for (const WarpActivity& it : block_->activity.warps)
    last_sizes_.push_back({it.visits.size(), it.requests.size(), it.lines.size()});
  block_->cluster.reset();
  started_[shape_.turn_of(block_->activity.block)] = std::move(block_->activity);
  for (; !started_.empty() && started_.begin()->second; started_.erase(started_.begin()))
    receive_(std::move(*started_.begin()->second));
}

void Listener::segment_starts(int warp, int segment, LaneMask lanes) {
  Block& block = *block_;
  WarpActivity& activity = block.activity.warps[warp];
  block.barriers.heads_for(warp, barrier_of_[segment]);
  if (!block.parties.empty()) {
    block.parties[warp].spin.visits(activity, flow_, flags_.polls(), segment, lanes);
    if (barrier_of_[segment] != BlockBarriers::kNone) block.parties[warp].spin.does_work();
  }
  activity.visits.push_back({segment, lanes});
  if (activity.visits.size() + activity.lines.size() <= kMostTimedSteps) return;
  block.activity.is_whole = false;
  listen(false);
}

void Listener::accesses(const Access& access) {
  Block& block = *block_;
  if (!block.parties.empty() && !access.site->is_asynchronous)
    follow(access.warp, flags_.accesses(block.parties[access.warp], block.cluster->shared, access));
  if (!access.reaches_machine()) return;
  const bool goes_by_lines = access.area.space == ptx::Space::global || access.area.space == ptx::Space::local;
  block.activity.warps[access.warp].add(access, goes_by_lines ? 0 : meter_.cost_of(access).actual);
}

// The machine code says all that there is to know of a wgmma, and a cp.async has made its accesses.
void Listener::starts(const AsyncOperation& operation) {
  if (!block_->parties.empty()) block_->parties[operation.warp].spin.does_work();
  if (operation.kind != AsyncKind::copy && operation.kind != AsyncKind::matrix)
    block_->cluster->phases.starts(block_->activity.warps[operation.warp], block_->rank, operation);
}

void Listener::signals(const Signal& signal) {
  if (!block_->parties.empty() && signal.lanes != 0) block_->parties[signal.warp].spin.does_work();
  block_->cluster->phases.signals(block_->activity, block_->rank, signal);
}

}  // namespace warploom::timing
