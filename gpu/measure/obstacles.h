// Whether a GPU, its driver and the compiler can work together. It is asked before any kernel is sent.
#pragma once

#include <optional>

#include "gpu/compile/compiler.h"
#include "gpu/worker/worker.h"

namespace warploom::gpu {

struct Obstacle {
  enum class Part : uint8_t { gpu, driver, compiler };

  Part part;
  Message message;
  bool other_compilers_help = false;  // those of generation_for()
};

// The newest compilers whose code the GPU and its driver can run.
Generation generation_for(const DeviceProperties& device);

// Without a compiler, only the GPU and the driver are judged.
std::optional<Obstacle> find_obstacle(const Worker& worker, const std::optional<NvrtcFacts>& compiler);

// Throws GpuError.
void require_measurable(const Worker& worker, const Compiler& compiler);

}  // namespace warploom::gpu
