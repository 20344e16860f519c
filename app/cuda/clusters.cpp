#include "app/cuda/clusters.h"

#include "app/cuda/failure.h"
#include "sim/core/error.h"
#include "sim/device/fit.h"

namespace warploom::runtime {
namespace {

[[noreturn]] void fail_for_size(const Message& why) {
  fail(cudaErrorInvalidClusterSize, FindingKind::failed_launch, why);
}

}  // namespace

std::optional<Dim3> required_cluster(const Function& function) {
  const auto& [x, y, z] = function.cluster;
  return x * y * z != 0 ? Dim3{x, y, z} : function.kernel->entry().required_cluster;
}

int largest_cluster(const Function& function) {
  return function.allows_large_clusters ? kMostBlocksInCluster : kPortableBlocksInCluster;
}

Dim3 cluster_for(const Function& function, const std::optional<Dim3>& asked) {
  const std::optional<Dim3> required = required_cluster(function);
  if (asked && required && asked != required)
    fail_for_size(
        {"launch.not_the_cluster"_id, {{"cluster", asked->to_string()}, {"required", required->to_string()}}});
  if (!asked && !required && function.kernel->entry().needs_a_cluster) fail_for_size("cuda.no_cluster"_id);
  return asked.value_or(required.value_or(Dim3()));
}

void require_launchable_cluster(const Profile& gpu, const Function& function, const LaunchShape& shape) try {
  require_valid(shape);
  require_fitting_cluster(*function.kernel, shape.cluster, gpu);
  if (shape.cluster_size() > largest_cluster(function))
    fail_for_size({"cuda.not_portable"_id, {{"blocks", shape.cluster_size()}}});
} catch (const InputError& error) {
  fail_for_size(error.message);
}

// A cluster lies within one group of SMs, a block on each. The groups are those of the H100 that we measured, whose
// other eight SMs take only clusters of one or two.
int resident_clusters(const Profile& gpu, int blocks_per_sm, int size) {
  constexpr std::array kGroups{18, 18, 16, 16, 16, 16, 16, 8};
  constexpr int kSms = 132;
  const int blocks = std::min(blocks_per_sm, 8);
  if (size <= 2 || gpu.sms != kSms) return gpu.sms * blocks / size;
  int clusters = 0;
  for (const int sms : kGroups) clusters += sms >= size ? sms * blocks / size : 0;
  return clusters;
}

}  // namespace warploom::runtime
