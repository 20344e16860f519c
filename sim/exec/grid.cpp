#include "sim/exec/grid.h"

#include <algorithm>

#include "sim/exec/scheduler.h"
#include "sim/exec/spinning.h"

namespace warploom::exec {

std::unique_ptr<Block> GridRunner::make_block() {
  const Program& program = context_.state.program;
  const LaunchShape& shape = context_.state.launch.shape;
  auto block = std::make_unique<Block>();
  block->seat = resident_.size();
  block->warps.resize(shape.warps_per_block());
  block->registers = Pages(block->warps.size() * program.own_bytes);
  block->shared = Pages(program.shared.back().offset + shape.dynamic_shared_bytes);
  block->local = Pages(block->warps.size() * kWarpSize * program.local_bytes);
  for (int number = 0; number < int(block->warps.size()); ++number) {
    Warp& warp = block->warps[number];
    warp.banks = {block->registers.data() + number * program.own_bytes, context_.common.data()};
    warp.number = number;
    warp.block = block.get();
    warp.context = &context_;
    warp.followers = &block->audience.of_warp[number];
    warp.local = block->local.data() + size_t{program.local_bytes} * number * kWarpSize;
    for (int lane = 0; lane < kWarpSize; ++lane) {
      const Dim3 index = shape.block.position_of(warp.thread(lane));
      for (int axis = 0; axis < 3; ++axis) warp.thread_index[axis][lane] = index[axis];
    }
  }
  return block;
}

// A block starts from zeros, so that even a faulty kernel gives the same results on any number of host threads.
void GridRunner::start(uint64_t number) {
  const LaunchState& state = context_.state;
  if (spare_.empty()) spare_.push_back(make_block());
  Block& block = *resident_.emplace_back(std::move(spare_.back()));
  spare_.pop_back();
  for (const Pages* memory : {&block.registers, &block.shared, &block.local})
    std::ranges::fill(memory->bytes(), std::byte{0});
  for (const int barrier : LanesOf(std::exchange(block.barriers_in_use, 0))) block.barriers[barrier] = {};
  block.number = number;
  block.index = state.launch.shape.grid.position_of(number);
  block.repetition = {};
  context_.observers.start(number, block.seat, block.audience);
  for (Warp& warp : block.warps) {
    warp.live = state.launch.shape.lanes_of_warp(warp.number);
    warp.instructions = 0;
    warp.parked.assign(1, {.at = state.program.functions[state.kernel.flow.kernel].entry, .lanes = warp.live});
    warp.stacks.clear();
  }
}

// Returns false if the block is asleep.
bool GridRunner::advance(size_t position) {
  Block& block = *resident_[position];
  context_.observers.resume(block.number, block.seat);
  const Outcome outcome = run_block(block);
  if (outcome != Outcome::finished) return outcome != Outcome::asleep;

  context_.observers.end();
  spare_.push_back(std::move(resident_[position]));
  resident_.erase(resident_.begin() + position);
  if (Progress* progress = context_.state.progress) {
    progress->done.fetch_add(1, std::memory_order_relaxed);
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

bool GridRunner::run(uint64_t first, uint64_t end) try {
  for (uint64_t number = first; number < end; ++number) {
    drain_to(most_resident_ - 1);
    start(number);
    advance(resident_.size() - 1);
  }
  return true;
} catch (const LaunchStopped&) {
  return false;
}

bool GridRunner::finish() try {
  drain_to(0);
  return true;
} catch (const LaunchStopped&) {
  return false;
}

}  // namespace warploom::exec
