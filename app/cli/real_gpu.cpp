#include "app/cli/real_gpu.h"

#include <algorithm>

#include "app/scenario/profiles.h"
#include "gpu/measure/obstacles.h"

namespace warploom::app {

RealGpu::RealGpu(const Request& request, const gpu::Compiler& compiler, Progress& progress) {
  if (!request.measures) return;
  try {
    const gpu::Worker worker(request.worker, &progress);
    gpu::require_measurable(worker, compiler);
    profile = profile_for(worker.name(), worker.properties());
    name_ = worker.name();
  } catch (const gpu::GpuError& error) {
    problem = error.message;
  }
}

void RealGpu::measure(ProgramTrace& trace, bool is_forced, const std::function<MeasuredProgram()>& run) {
  if (!profile) return;
  const std::vector<Finding> findings = trace.findings();
  const auto danger = std::ranges::find_if(
      findings, [](const Finding& it) { return traits_of(it.kind).endangers_gpu && it.severity == Severity::error; });
  if (danger != findings.end() && !is_forced) {
    problem = {"command.not_sent"_id,
               {{"kind", name_of(danger->kind)}, {"file", danger->file}, {"line", danger->line}}};
    return;
  }
  try {
    trace.measured = run();
    trace.measured->device = name_;
  } catch (const gpu::GpuError& error) {
    problem = error.message;
  } catch (const InputError& error) {
    problem = {"exec.not_measured"_id, {{"why", error.message}}};
  }
}

}  // namespace warploom::app
