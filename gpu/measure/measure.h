// Measures one launch on a real GPU. Time and lane events come from separate launches, since the
// probes that see every address slow a kernel down several times.
#pragma once

#include <set>

#include "gpu/compile/compiler.h"
#include "gpu/worker/worker.h"
#include "sim/device/profile.h"
#include "sim/kernel/kernel.h"
#include "sim/trace/trace.h"

namespace warploom::gpu {

// One kernel three times over.
struct ProbedCubins {
  std::string plain;
  std::string light;
  std::string full;
};

// Needs no GPU. The light probes keep the kernel's occupancy, and the full ones keep it launchable.
ProbedCubins add_probes(const Kernel& kernel, std::string cubin, bool as_written, const LaunchShape& shape,
                        const Profile& gpu, const Compiler& compiler, Progress* progress);

Trace measure(Worker& worker, const Kernel& kernel, const ProbedCubins& cubins, const Inputs& inputs,
              const Profile& gpu, const std::set<uint64_t>& detailed_blocks);

// One part of that: fills in the cycles and the warps' runs, on the inputs that the worker already has.
void time_warps(Worker& worker, const Kernel& kernel, const std::string& light_cubin, const Inputs& inputs,
                Trace& trace);

// Outputs and elapsed time alone, which is all that tile code can give.
Trace measure_unprobed(Worker& worker, const Launchable& code, const Inputs& inputs, bool is_cooperative = false);

}  // namespace warploom::gpu
