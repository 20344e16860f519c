#include "sim/analysis/strides.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <optional>
#include <vector>

namespace warploom::analysis {
namespace {

constexpr size_t kAccessesSampled = 40;  // of each thread
constexpr size_t kBlocksTried = 8;       // since those at the grid's edge may do nothing

using ByThread = std::vector<std::optional<int64_t>>;

// The elements that each thread of a block starts with.
struct Sample {
  Dim3 place;
  std::map<int, ByThread> firsts;  // by instruction
  std::vector<std::vector<int64_t>> walks;

  size_t threads_at_work() const {
    return std::ranges::count_if(walks, [](const auto& it) { return !it.empty(); });
  }
};

Sample sample_of(const Trace& trace, const BlockDetail& block, int region) {
  const size_t threads = block.warps.size() * kWarpSize;
  Sample sample{trace.shape.grid.position_of(block.block), {}, std::vector<std::vector<int64_t>>(threads)};
  for (size_t warp = 0; warp < block.warps.size(); ++warp) {
    for (const Event& event : block.warps[warp].events) {
      for (const int lane : LanesOf(event.places == Event::kNone ? 0 : event.executed)) {
        const Place place = block.warps[warp].places[event.places][lane];
        const size_t thread = warp * kWarpSize + lane;
        if (place.region != region || sample.walks[thread].size() == kAccessesSampled) continue;
        const int64_t element = sample.walks[thread].emplace_back(trace.regions[region].index_of(place.offset));
        std::optional<int64_t>& first = sample.firsts.try_emplace(event.instruction, threads).first->second[thread];
        if (!first) first = element;
      }
    }
  }
  return sample;
}

class Votes {
 public:
  void add(int64_t value) {
    ++counts_[value];
    ++all_;
  }
  void add_distance(const std::optional<int64_t>& from, const std::optional<int64_t>& to) {
    if (from && to) add(*to - *from);
  }
  std::optional<int64_t> winner(double least_share = 0.6) const {
    const auto most = std::ranges::max_element(counts_, {}, [](const auto& it) { return it.second; });
    return most != counts_.end() && most->second >= least_share * all_ ? std::optional(most->first) : std::nullopt;
  }

 private:
  std::map<int64_t, int> counts_;
  int all_ = 0;
};

// Instructions may differ, as where some read a halo's edge. The commonest stride is taken.
int64_t thread_stride(const Sample& sample, const Dim3& block, int axis) {
  const size_t apart = axis == 0 ? 1 : axis == 1 ? block.x : block.x * block.y;
  Votes instructions;
  for (const auto& [instruction, elements] : sample.firsts) {
    Votes threads;
    for (size_t thread = 0; thread < block.volume(); ++thread) {
      if (block.position_of(thread)[axis] + 1 < block[axis])
        threads.add_distance(elements[thread], elements[thread + apart]);
    }
    if (const int64_t stride = threads.winner().value_or(0); stride != 0) instructions.add(std::abs(stride));
  }
  return instructions.winner(0).value_or(0);
}

// As in `row = threadIdx.x / 32`: every thread is the same distance from the one 32 before it, and far from it.
int64_t fold_of(const ByThread& elements, size_t threads, int64_t stride) {
  for (size_t run = 2; run <= threads / 2; ++run) {
    std::optional<int64_t> jump;
    bool is_regular = true;
    for (size_t thread = 0; thread + run < threads && is_regular; ++thread) {
      if (!elements[thread] || !elements[thread + run]) continue;
      const int64_t distance = std::abs(*elements[thread + run] - *elements[thread]);
      is_regular = jump.value_or(distance) == distance;
      jump = distance;
    }
    if (is_regular && jump) return *jump > int64_t(run) * stride ? *jump : 0;
  }
  return 0;
}

std::optional<int64_t> distance_between(const Sample& from, const Sample& to) {
  Votes votes;
  for (const auto& [instruction, elements] : from.firsts) {
    const auto theirs = to.firsts.find(instruction);
    for (size_t thread = 0; theirs != to.firsts.end() && thread < elements.size(); ++thread)
      votes.add_distance(elements[thread], theirs->second[thread]);
  }
  return votes.winner();
}

// The traced blocks are seldom neighbours in y or z, so what the lower axes account for is taken off first.
std::array<int64_t, 3> block_strides(const Trace& trace, int region, const Sample& origin, int64_t assumed_in_y) {
  std::array<int64_t, 3> strides{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto apart = [&](const BlockDetail& it, int along) {
      return int64_t{trace.shape.grid.position_of(it.block)[along]} - origin.place[along];
    };
    const auto other = std::ranges::find_if(trace.details, [&](const BlockDetail& it) {
      return apart(it, axis) > 0 && (axis == 2 || apart(it, 2) == 0) && (axis > 0 || apart(it, 1) == 0);
    });
    if (other == trace.details.end() && axis == 1) strides[axis] = assumed_in_y;
    if (other == trace.details.end()) continue;
    const std::optional<int64_t> distance = distance_between(origin, sample_of(trace, *other, region));
    int64_t rest = distance.value_or(0);
    for (int lower = 0; distance && lower < axis; ++lower) rest -= apart(*other, lower) * strides[lower];
    if (rest % apart(*other, axis) == 0) strides[axis] = rest / apart(*other, axis);
  }
  for (int64_t& stride : strides) stride = std::abs(stride);
  return strides;
}

}  // namespace

Strides strides_in(const Trace& trace, int region) {
  const Dim3& block = trace.shape.block;
  Sample sample;
  for (size_t i = 0; i < std::min(trace.details.size(), kBlocksTried); ++i) {
    Sample next = sample_of(trace, trace.details[i], region);
    if (next.threads_at_work() > sample.threads_at_work()) sample = std::move(next);
    if (sample.threads_at_work() * 2 > block.volume()) break;
  }
  Strides strides;
  if (sample.firsts.empty()) return strides;
  for (int axis = 0; axis < 3; ++axis) strides.thread[axis] = thread_stride(sample, block, axis);
  strides.block = block_strides(trace, region, sample, strides.thread[1] * block.y);
  strides.fold = fold_of(sample.firsts.begin()->second, block.x, strides.thread[0]);
  for (size_t step = 1; step < kAccessesSampled; ++step) {
    Votes votes;
    for (const std::vector<int64_t>& walk : sample.walks) {
      if (step < walk.size()) votes.add(walk[step] - walk[step - 1]);
    }
    if (const int64_t distance = votes.winner().value_or(0); distance != 0) strides.steps.insert(std::abs(distance));
  }
  return strides;
}

}  // namespace warploom::analysis
