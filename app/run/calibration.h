// Makes a GPU profile from micro-benchmarks. Each is a scenario in assets/calibration, named after
// the one figure that it depends on most. That figure is moved until the model takes as long as the GPU did.
#pragma once

#include <functional>

#include "app/run/runner.h"

namespace warploom::app {

class Benchmark {
 public:
  // Sizes itself for the GPU, and compiles all that measuring needs.
  Benchmark(const os::Path& path, const Profile& gpu, const gpu::Compiler& compiler, Progress* progress);

  const std::string& figure() const { return figure_; }
  double measure(gpu::Worker& worker) const;
  // In cycles, as the probes would have seen them.
  double simulate(const Profile& gpu) const;

 private:
  std::string figure_;
  std::shared_ptr<const Code> code_;
  Inputs inputs_;
  std::string light_cubin_;
  std::shared_ptr<const PreparedKernel> probed_;
  Progress* progress_;
};

std::vector<os::Path> benchmark_paths(const os::Path& folder);

// Leaves the figure as it is if the benchmark hardly depends on it on this GPU.
void fit_figure(Profile& gpu, const std::string& figure, double measured,
                const std::function<double(const Profile&)>& simulate);

}  // namespace warploom::app
