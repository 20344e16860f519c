#include "app/cuda/residence.h"

#include "sim/device/fit.h"

namespace warploom::runtime {

int carveout_of(const Function& function, cudaFuncCache cache) {
  constexpr std::array kPercentages{kNoCarveout, 100, 0, 50};  // in the order of cudaFuncCache
  if (function.carveout >= 0) return function.carveout;
  return kPercentages[function.cache != cudaFuncCachePreferNone ? function.cache : cache];
}

int blocks_per_sm(const Profile& gpu, const Function& function, uint64_t threads, uint64_t dynamic_shared_bytes,
                  int carveout) {
  if (threads == 0 || threads > kMostThreadsInBlock ||
      dynamic_shared_bytes > uint64_t(function.most_dynamic_shared_bytes))
    return 0;
  const LaunchShape shape{.block = {uint32_t(threads)}, .dynamic_shared_bytes = uint32_t(dynamic_shared_bytes)};
  return occupancy_of(gpu, needs_of(*function.kernel, shape, carveout)).blocks_per_sm;
}

int most_threads(const Profile& gpu, const Function& function) {
  const std::optional<Dim3>& bound = function.kernel->entry().max_threads;
  int threads = kMostThreadsInBlock;
  while (threads > kWarpSize && blocks_per_sm(gpu, function, threads, 0, kNoCarveout) == 0) threads -= kWarpSize;
  return bound ? std::min(threads, int(bound->volume())) : threads;
}

}  // namespace warploom::runtime
