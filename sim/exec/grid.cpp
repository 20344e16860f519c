#include "sim/exec/grid.h"

#include <algorithm>

#include "sim/exec/cluster.h"
#include "sim/exec/spinning.h"

namespace warploom::exec {

void GridRunner::equip(Block& block) {
  const Program& program = context_.state.program;
  const LaunchShape& shape = context_.state.launch.shape;
  block.warps.resize(shape.warps_per_block());
  block.registers = Pages(block.warps.size() * program.own_bytes, Pages::Use::dense);
  block.special_registers = Pages(program.block_registers.size() * sizeof(Lanes<uint32_t>));
  block.shared = Pages(program.shared.back().offset + shape.dynamic_shared_bytes, Pages::Use::dense);
  block.local = Pages(block.warps.size() * kWarpSize * program.local_bytes, Pages::Use::dense);
  for (int number = 0; number < int(block.warps.size()); ++number) {
    Warp& warp = block.warps[number];
    warp.banks = {block.registers.data() + number * program.own_bytes, context_.common.data(),
                  reinterpret_cast<std::byte*>(warp.thread_index.data()), block.special_registers.data()};
    warp.number = number;
    warp.block = &block;
    warp.context = &context_;
    warp.followers = &block.audience.of_warp[number];
    warp.local = block.local.data() + size_t{program.local_bytes} * number * kWarpSize;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const Dim3 index = shape.block.position_of(warp.thread(lane));
      for (int axis = 0; axis < 3; ++axis) warp.thread_index[axis][lane] = index[axis];
    }
  }
}

std::unique_ptr<Cluster> GridRunner::make_cluster() {
  const int size = context_.state.launch.shape.cluster_size();
  auto cluster = std::make_unique<Cluster>();
  for (int rank = 0; rank < size; ++rank) {
    Block& block = cluster->blocks.emplace_back();
    block.rank = rank;
    block.cluster = cluster.get();
    block.seat = resident_.size() * size + rank;
    equip(block);
  }
  return cluster;
}

// A block starts from zeros, so that even a faulty kernel gives the same results on any number of host threads.
void GridRunner::start(Block& block, uint64_t number) {
  const LaunchState& state = context_.state;
  for (const Pages* memory : {&block.registers, &block.shared, &block.local})
    std::ranges::fill(memory->bytes(), std::byte{0});
  for (const int barrier : LanesOf(std::exchange(block.barriers_in_use, 0))) block.barriers[barrier] = {};
  ++context_.round;
  block.number = number;
  block.index = state.launch.shape.grid.position_of(number);
  block.repetition = {};
  block.releases = 0;  // or whether it has to make way would depend on the blocks before it
  block.mbarriers.clear();
  block.has_had_spinners = block.is_finished = false;
  auto* lanes = block.special_registers.as<Lanes<uint32_t>>();
  for (const auto& [read, axis] : state.program.block_registers)
    lanes++->fill(uint32_t(read(block.warps.front(), axis)));
  context_.observers.start(number, block.seat, block.audience);
  for (Warp& warp : block.warps) {
    warp.live = state.launch.shape.lanes_of_warp(warp.number);
    warp.instructions = 0;
    warp.parked.assign(1, {.at = state.program.functions[state.kernel.flow.kernel].entry, .lanes = warp.live});
    warp.stacks.clear();
    warp.at_cluster_barrier = warp.past_cluster_barrier = 0;
  }
}

void GridRunner::start(uint64_t turn) {
  if (spare_.empty()) spare_.push_back(make_cluster());
  Cluster& cluster = *resident_.emplace_back(std::move(spare_.back()));
  spare_.pop_back();
  cluster.phase = 0;
  cluster.has_arrivals = false;
  cluster.time_outs = 0;
  cluster.fingerprint = 0;
  for (Block& block : cluster.blocks) start(block, context_.state.launch.shape.block_in_turn(turn + block.rank));
}

// Returns false if the cluster is asleep.
bool GridRunner::advance(size_t position) {
  Cluster& cluster = *resident_[position];
  const Outcome outcome = run_cluster(cluster);
  if (outcome != Outcome::finished) {
    context_.has_kept_a_block = true;
    return outcome != Outcome::asleep;
  }

  for (const Block& block : cluster.blocks) {
    if (cluster.blocks.size() > 1) context_.observers.resume(block.number, block.seat);
    context_.observers.end();
    const uint64_t instructions = block.instructions();
    context_.instructions += instructions;
    context_.longest_block = std::max(context_.longest_block, instructions);
  }
  spare_.push_back(std::move(resident_[position]));
  resident_.erase(resident_.begin() + position);
  if (Progress* progress = context_.state.progress) {
    progress->done.fetch_add(cluster.blocks.size(), std::memory_order_relaxed);
    progress->stop_if_cancelled();
  }
  return true;
}

void GridRunner::drain_to(size_t resident) {
  while (resident_.size() > resident) {
    const uint64_t version = context_.version;
    bool any_awake = false;
    for (size_t position = 0; position < resident_.size();) {
      const size_t before = resident_.size();
      any_awake |= advance(position);
      position += resident_.size() == before;
    }
    if (!any_awake && context_.version == version) stop_at_hang(*resident_.front());
  }
}

bool GridRunner::to_the_end_of(const std::function<bool()>& work) {
  bool ran_to_end = false;
  try {
    ran_to_end = work();
  } catch (const LaunchStopped&) {
    ran_to_end = false;
  }
  for (const std::unique_ptr<Habit>& habit : context_.habits) {
    if (habit) habit->tell_untold(context_);
  }
  return ran_to_end;
}

bool GridRunner::run(uint64_t first, uint64_t end) {
  return to_the_end_of([&] {
    for (uint64_t turn = first; turn < end; turn += context_.state.launch.shape.cluster_size()) {
      if (is_in_vain_.load(std::memory_order_relaxed)) return false;
      drain_to(most_resident_ - 1);
      start(turn);
      advance(resident_.size() - 1);
    }
    return true;
  });
}

bool GridRunner::finish() {
  return to_the_end_of([&] { return drain_to(0), true; });
}

}  // namespace warploom::exec
