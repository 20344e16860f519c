#include "sim/timing/sample.h"

#include <algorithm>
#include <cmath>

namespace warploom::timing {
namespace {

constexpr uint64_t kFewestWaves = 4;  // one to fill the GPU, two to measure its pace, and one to drain it

Sample all_of(uint64_t blocks, int sms) { return {int(std::min<uint64_t>(sms, blocks)), blocks}; }

Sample some_of(uint64_t blocks, int sms, int blocks_per_sm, uint64_t instructions_per_block, const Budget& budget) {
  const uint64_t affordable = budget.instructions / std::max<uint64_t>(instructions_per_block, 1);
  if (blocks <= std::max(affordable, budget.fewest_sms)) return all_of(blocks, sms);

  const uint64_t wave = uint64_t(sms) * blocks_per_sm;
  const uint64_t waves = blocks / wave;
  const uint64_t left_out = waves - std::min(waves, std::max(kFewestWaves, affordable / wave));
  const uint64_t kept = blocks - left_out * wave;
  const uint64_t on_each_sm = divide_up(kept, sms);
  const uint64_t used_sms = std::min<uint64_t>(sms, kept);
  const uint64_t timed_sms = std::min(std::max(affordable / on_each_sm, budget.fewest_sms), used_sms);
  return {int(timed_sms), divide_up(kept * timed_sms, used_sms), left_out};
}

// The two above take a cluster for a block, and its row of SMs for an SM.
Sample in_blocks(const Sample& clusters, int size) {
  return {clusters.sms * size, clusters.blocks * size, clusters.waves_left_out};
}

}  // namespace

Budget brief_budget(const Profile& gpu, double instructions_in_launch) {
  const double instructions = std::clamp(instructions_in_launch / 50, 300'000.0, double(kAmpleBudget.instructions));
  return {uint64_t(instructions), std::max<uint64_t>(gpu.sms / 6, kAmpleBudget.fewest_sms)};
}

int usable_sms(const Profile& gpu, int cluster_size) {
  if (cluster_size <= 2) return std::max(gpu.sms / cluster_size, 1) * cluster_size;
  const int sms = int(std::lround(gpu.sms * std::min(gpu.cluster_share, 1.0)));
  const int gpc = std::max(gpu.gpc_sms, cluster_size);
  return std::max(sms / gpc * (gpc / cluster_size) + sms % gpc / cluster_size, 1) * cluster_size;
}

int blocks_on_an_sm(const LaunchShape& shape, int blocks_per_sm) {
  constexpr int kMostOfClusters = 8;
  return shape.cluster_size() > 1 ? std::min(blocks_per_sm, kMostOfClusters) : blocks_per_sm;
}

Sample whole_launch(const LaunchShape& shape, const Profile& gpu) {
  const int size = shape.cluster_size();
  return in_blocks(all_of(shape.clusters().volume(), usable_sms(gpu, size) / size), size);
}

Sample choose_sample(const LaunchShape& shape, const Profile& gpu, int blocks_per_sm, uint64_t instructions_per_cluster,
                     const Budget& budget) {
  const int size = shape.cluster_size();
  return in_blocks(
      some_of(shape.clusters().volume(), usable_sms(gpu, size) / size, blocks_per_sm, instructions_per_cluster, budget),
      size);
}

}  // namespace warploom::timing
