#include "app/cuda/launchable.h"

#include "app/cuda/clusters.h"
#include "app/cuda/residence.h"
#include "sim/device/occupancy.h"

namespace warploom::runtime {
namespace {

void require_launchable(const Runtime& runtime, const Function& function, const LaunchShape& shape,
                        bool is_cooperative) {
  constexpr FindingKind kKind = FindingKind::failed_launch;
  try {
    require_valid(shape);
  } catch (const InputError& error) {
    fail(cudaErrorInvalidValue, kKind, error.message);
  }
  const uint64_t threads = shape.block.volume();
  if (!function.kernel) {
    if (threads != 1) fail(cudaErrorInvalidValue, kKind, {"cuda.tile_block"_id, {{"kernel", function.name()}}});
    return;
  }
  if (const std::optional<Dim3>& bound = function.kernel->entry().max_threads; bound && threads > bound->volume())
    fail(cudaErrorInvalidValue, kKind, {"cuda.launch_bounds"_id, {{"threads", threads}, {"most", bound->volume()}}});
  if (const std::optional<Dim3>& required = function.kernel->entry().required_threads;
      required && shape.block != required)
    fail(cudaErrorInvalidValue, kKind,
         {"launch.not_the_block"_id, {{"block", shape.block.to_string()}, {"required", required->to_string()}}});
  if (shape.dynamic_shared_bytes > uint64_t(function.most_dynamic_shared_bytes)) {
    fail(cudaErrorInvalidValue, kKind,
         {"cuda.dynamic_shared"_id,
          {{"bytes", shape.dynamic_shared_bytes}, {"most", function.most_dynamic_shared_bytes}}});
  }
  const uint64_t room = uint64_t(blocks_per_sm(runtime.gpu, function, threads, shape.dynamic_shared_bytes,
                                               carveout_of(function, runtime.settings.cache))) *
                        runtime.gpu.sms;
  if (room == 0) {
    fail(cudaErrorLaunchOutOfResources, kKind,
         {"cuda.registers"_id,
          {{"threads", threads},
           {"registers", function.kernel->code.registers},
           {"most", most_threads(runtime.gpu, function)}}});
  }
  if (is_cooperative && shape.grid.volume() > room)
    fail(cudaErrorCooperativeLaunchTooLarge, kKind,
         {"cuda.not_resident"_id, {{"blocks", shape.grid.volume()}, {"room", room}}});
}

}  // namespace

Launch checked_launch(Runtime& runtime, const Function& function, const LaunchShape& shape,
                      const LaunchAttributes& attributes) {
  Launch launch{shape};
  if (function.kernel && function.kernel->entry().grid_counts_clusters) {
    launch.shape = function.kernel->with_own_cluster(shape);
    if (shape.block.volume() == 1) launch.shape.block = function.kernel->entry().required_threads.value_or(shape.block);
  }
  require_launchable(runtime, function, launch.shape, attributes.is_cooperative);
  if (!function.kernel) return launch;
  launch.carveout = carveout_of(function, runtime.settings.cache);
  launch.shape.cluster = cluster_for(function, attributes.cluster);
  require_launchable_cluster(runtime.gpu, function, launch.shape);
  launch.names_a_cluster = attributes.cluster.has_value();
  if (function.kernel->is_cooperative && !attributes.is_cooperative) {
    runtime.report(FindingKind::not_cooperative, Severity::warning,
                   {"slip.not_cooperative"_id, {{"kernel", function.name()}}});
  }
  return launch;
}

}  // namespace warploom::runtime
