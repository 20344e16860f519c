#include "gpu/measure/obstacles.h"

#include <algorithm>

#include "sim/sass/code.h"

namespace warploom::gpu {
namespace {

constexpr int kOldestGpuOfCuda13 = 75;

// A driver runs the machine code of every compiler of its own generation, and of earlier ones.
int generation_of(int version) { return version / 1000; }

}  // namespace

Generation generation_for(const DeviceProperties& device) {
  const bool is_old =
      device.architecture < kOldestGpuOfCuda13 || generation_of(device.driver_version) < int(Generation::cuda_13);
  return is_old ? Generation::cuda_12 : Generation::cuda_13;
}

std::optional<Obstacle> find_obstacle(const Worker& worker, const std::optional<NvrtcFacts>& compiler) {
  using Part = Obstacle::Part;
  const DeviceProperties& device = worker.properties();
  const auto about = [&](MessageId id) {
    return Message(id, {{"gpu", worker.name()},
                        {"architecture", device.architecture},
                        {"cuda", device.cuda_version()},
                        {"compiler", compiler ? compiler->name : ""}});
  };
  if (device.architecture < sass::kOldestArchitecture) return Obstacle{Part::gpu, about("obstacle.old_gpu"_id)};
  if (generation_of(device.driver_version) < int(Generation::cuda_12))
    return Obstacle{Part::driver, about("obstacle.old_driver"_id)};
  if (!compiler) return std::nullopt;
  const std::vector<int>& known = compiler->architectures;
  if (std::ranges::count(known, device.architecture) == 0) {
    const bool is_dropped = !known.empty() && device.architecture < known.front();
    return Obstacle{Part::compiler, about(is_dropped ? "obstacle.dropped_gpu"_id : "obstacle.new_gpu"_id), true};
  }
  if (generation_of(device.driver_version) < generation_of(compiler->version))
    return Obstacle{Part::driver, about("obstacle.new_compiler"_id).with({"needed", generation_of(compiler->version)}),
                    true};
  return std::nullopt;
}

// With no compiler, the code comes from a cache that another machine prepared.
void require_measurable(const Worker& worker, const Compiler& compiler) {
  const auto facts = compiler.toolkit().nvrtc.empty() ? std::nullopt : std::optional(compiler.facts());
  if (const auto obstacle = find_obstacle(worker, facts)) {
    throw GpuError(obstacle->other_compilers_help ? Message("obstacle.ask_doctor"_id, {{"problem", obstacle->message}})
                                                  : obstacle->message);
  }
}

}  // namespace warploom::gpu
