#include "app/cuda/device_settings.h"

#include "app/cuda/failure.h"
#include "app/cuda/properties.h"
#include "sim/core/geometry.h"
#include "sim/core/lanes.h"

namespace warploom::runtime {
namespace {

constexpr int kLimitOfSharedMemory = 7;  // only the driver's header names it
constexpr size_t kStackGranule = 16;
constexpr size_t kTooLargeAStack = 512 << 10;
constexpr size_t kSmallestHeap = 4 << 20;

}  // namespace

void DeviceSettings::reset() {
  flags = cudaDeviceMapHost;
  cache = cudaFuncCachePreferNone;
  has_used_the_heap = false;
  limits_ = {{cudaLimitStackSize, 0},
             {cudaLimitPrintfFifoSize, 8'650'752},
             {cudaLimitMallocHeapSize, 0},
             {cudaLimitDevRuntimePendingLaunchCount, 2048},
             {cudaLimitMaxL2FetchGranularity, 64},
             {cudaLimitPersistingL2CacheSize, gpu_.architecture >= 80 ? gpu_.l2_bytes / 16 * 3 : 0},
             {kLimitOfSharedMemory, gpu_.shared_bytes_per_block}};
  set_limit(cudaLimitStackSize, 1024);
  set_limit(cudaLimitMallocHeapSize, 8 << 20);
}

size_t DeviceSettings::limit(int which) const {
  if (which == cudaLimitDevRuntimeSyncDepth) fail(cudaErrorUnsupportedLimit, kFailedCall, "cuda.no_limit"_id);
  require_argument(limits_.contains(which), "cuda.no_limit"_id);
  return limits_.at(which);
}

void DeviceSettings::set_limit(int which, size_t value) {
  limit(which);
  if (which == cudaLimitStackSize) {
    const uint64_t threads = uint64_t(gpu_.sms) * gpu_.warps_per_sm * kWarpSize;
    require_argument(value < kTooLargeAStack, {"cuda.huge_stack"_id, {{"most", kTooLargeAStack}}});
    if (value * threads > memory_bytes_of(gpu_))
      fail(cudaErrorMemoryAllocation, kFailedCall, {"cuda.stacks_do_not_fit"_id, {{"threads", threads}}});
    device_.stack_bytes = value = round_up(value, kStackGranule);
  } else if (which == cudaLimitMallocHeapSize) {
    require_argument(!has_used_the_heap, "cuda.heap_in_use"_id);
    value = std::max(value, kSmallestHeap);
    // With heaps of 4 to 128 MiB, an H100 gave out this share at most. It gives less in small pieces.
    device_.heap_bytes_left = value / 128 * 105;
  }
  limits_[which] = value;
}

}  // namespace warploom::runtime
