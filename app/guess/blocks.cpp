#include "app/guess/blocks.h"

#include <algorithm>

namespace warploom::app {
namespace {

constexpr int64_t kLargestBlock = 1024;
constexpr size_t kMostBlocksTried = 48;

// As in `blockIdx.x * TILE`. It is 0 if the kernel uses blockDim there.
int64_t fixed_span_of(const Usage::Axis& axis) {
  const std::optional<Term> span = axis.of_blocks ? axis.of_blocks->span : axis.span;
  return span && span->powers.empty() && span->factor >= 2 && span->factor <= 1 << 16 ? int64_t(span->factor) : 0;
}

int thread_rank(const Usage& usage) { return usage.axes[2].has_threads ? 3 : usage.axes[1].has_threads ? 2 : 1; }

// An axis that the kernel never looks at has one thread, or several would do the same work.
Dim3 along_used_axes(const Usage& usage, const std::array<int64_t, 3>& sizes) {
  const auto size = [&](int axis) { return usage.axes[axis].has_threads ? uint32_t(sizes[axis]) : 1; };
  return {size(0), size(1), size(2)};
}

bool is_allowed(const Dim3& block, const Clues& clues) {
  return block.volume() > 0 && block.z <= 64 &&
         block.volume() <= (clues.most_threads ? clues.most_threads->volume() : kLargestBlock);
}

}  // namespace

bool takes_any_block(const Clues& clues) {
  return clues.shared_extents.empty() && !clues.most_threads && !clues.constant_about("block thread") &&
         std::ranges::none_of(clues.usage.axes, fixed_span_of);
}

Dim3 likeliest_block(const Clues& clues) {
  const Usage& usage = clues.usage;
  const int rank = thread_rank(usage);
  const bool is_one_warp =
      clues.uses_warps && !usage.axes[0].has_blocks && takes_any_block(clues) && !usage.has_dynamic_shared;
  const bool stores = std::ranges::any_of(usage.arrays, [](const auto& it) { return it.second.is_stored; });
  if (rank == 1 && !usage.axes[0].has_threads) return {stores || usage.axes[0].has_blocks ? 1U : kWarpSize};
  if (rank == 1 && clues.most_threads) return {uint32_t(clues.most_threads->volume())};

  const int64_t usual = rank == 3 ? 8 : rank == 2 ? 16 : is_one_warp ? kWarpSize : 128;
  const int64_t named = clues.constant_about("block thread").value_or(usual);
  for (const int64_t size : {named, usual}) {
    for (const bool follows_spans : {true, false}) {
      std::array<int64_t, 3> sizes{size, size, size};
      for (int axis = 0; axis < 3 && follows_spans && rank >= usage.rank(); ++axis) {
        if (fixed_span_of(usage.axes[axis]) > 0) sizes[axis] = fixed_span_of(usage.axes[axis]);
      }
      const Dim3 block = along_used_axes(usage, sizes);
      if (std::ranges::max(sizes) <= kLargestBlock && is_allowed(block, clues)) return block;
    }
  }
  return along_used_axes(usage, {4, 4, 4});
}

std::vector<Dim3> possible_blocks(const Clues& clues) {
  const int rank = thread_rank(clues.usage);
  const int64_t least = rank == 1 ? 8 : 4;
  std::vector<int64_t> sizes;
  const auto add_size = [&](int64_t size) {
    if (size >= least && size <= kLargestBlock && std::ranges::count(sizes, size) == 0) sizes.push_back(size);
  };
  for (const Usage::Axis& axis : clues.usage.axes) add_size(fixed_span_of(axis));
  for (const auto& entry : clues.constants) add_size(entry.second);
  std::ranges::for_each(clues.shared_extents, add_size);
  for (const int64_t extent : clues.shared_extents) add_size(rank == 1 ? extent / 2 : 0);
  std::ranges::for_each(
      rank == 1 ? std::vector<int64_t>{256, 128, 64, 32, 512, 1024} : std::vector<int64_t>{16, 32, 8, 4}, add_size);

  std::vector<Dim3> blocks;
  const auto add_block = [&](const std::array<int64_t, 3>& shape) {
    const Dim3 block = along_used_axes(clues.usage, shape);
    if (is_allowed(block, clues) && blocks.size() < kMostBlocksTried && std::ranges::count(blocks, block) == 0)
      blocks.push_back(block);
  };
  for (const int64_t size : sizes) add_block({size, size, size});
  for (const int64_t x : sizes) {
    for (const int64_t other : sizes) {
      add_block({x, other, other});
      add_block({x, x, other});
    }
  }
  return blocks;
}

}  // namespace warploom::app
