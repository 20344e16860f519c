#include "app/run/calibration.h"

#include <algorithm>
#include <cmath>

#include "gpu/measure/measure.h"
#include "gpu/probe/light.h"
#include "sim/device/fit.h"
#include "sim/launch/launch.h"

namespace warploom::app {
namespace {

double& figure_in(Profile& gpu, const std::string& name) {
  const auto field = std::ranges::find(Profile::fields(), name, &Profile::Field::key);
  if (field == Profile::fields().end() || field->member.index() != 1)
    refuse("run.stray_benchmark"_id, {{"name", name}});
  return gpu.*std::get<1>(field->member);
}

// Pipes have a power of two of lanes, but tensor cores do not run at their full width. Other figures keep three digits,
// and latencies whole cycles.
double tidied(const std::string& figure, double value) {
  if (figure.ends_with("_lanes") && figure != "tensor_lanes") return std::exp2(std::round(std::log2(value)));
  if (figure.ends_with("_latency") || figure == "jump_cycles") return std::round(value);
  return std::stod(fmt::format("{:.3g}", figure == "dram_efficiency" ? std::min(value, 1.0) : value));
}

}  // namespace

std::vector<os::Path> benchmark_paths(const os::Path& folder) {
  std::vector<os::Path> paths;
  for (const Profile::Field& field : Profile::fields()) {
    const os::Path path = folder / fmt::format("{}.toml", field.key);
    if (exists(path)) paths.push_back(path);
  }
  return paths;
}

Benchmark::Benchmark(const os::Path& path, const Profile& gpu, const gpu::Compiler& compiler, Progress* progress)
    : figure_(path.stem().string()), progress_(progress) {
  const FileReader read = files_beside(path);
  const std::string name = path.filename().string();
  const std::shared_ptr<const Scenario> scenario = parse_scenario(name, read(name), read);
  const Settings sizes{{"sms", Number::of(gpu.sms)},
                       {"l2_bytes", Number::of(gpu.l2_bytes)},
                       {"blocks_of_256", Number::of(gpu.sms * gpu.warps_per_sm / 8)}};
  Settings settings = scenario->settings_with({});
  for (auto& [name, value] : settings) value = sizes.contains(name) ? sizes.at(name) : value;
  const Job job = make_job(*scenario, scenario->main, settings, false, {});
  code_ = compile(job, gpu.architecture, compiler, progress);
  inputs_ = bind(job, *code_);
  light_cubin_ = gpu::add_probes(*code_->threads, "", false, job.shape, gpu, compiler, progress).light;
  const auto module =
      std::make_shared<const ptx::Module>(ptx::parse(gpu::with_light_probes(*code_->threads, job.shape), "probed.ptx"));
  probed_ = std::make_shared<const PreparedKernel>(module, code_->threads->flow.kernel,
                                                   sass::read_cubin(light_cubin_)[code_->symbol]);
}

double Benchmark::measure(gpu::Worker& worker) const {
  worker.send_inputs(inputs_);
  Trace trace{.shape = inputs_.shape};
  gpu::time_warps(worker, *code_->threads, light_cubin_, inputs_, trace);
  return double(trace.cycles.value_or(0));
}

// A probe's exit code is not in its own warp's time, but it keeps the next wave of blocks waiting.
// So a launch of several waves is simulated with its probes.
double Benchmark::simulate(const Profile& gpu) const {
  const LaunchShape& shape = inputs_.shape;
  const bool has_waves =
      shape.grid.volume() > uint64_t(gpu.sms) * occupancy_of(gpu, needs_of(*code_->threads, shape)).blocks_per_sm;
  const PreparedKernel& kernel = has_waves ? *probed_ : *code_->threads;
  PlacedInputs placed(has_waves ? gpu::with_light_log(inputs_) : inputs_, kernel.module.get());
  const Trace trace =
      launch::simulate(kernel, placed.launch, placed.device, gpu, {.checks = false, .progress = progress_});
  return double(trace.probed_cycles().value_or(0));
}

// The secant method. Time is linear in a latency, and in the inverse of a rate.
void fit_figure(Profile& gpu, const std::string& figure, double measured,
                const std::function<double(const Profile&)>& simulate) {
  constexpr int kMostTries = 6;
  constexpr double kCloseEnough = 0.005;
  const bool is_rate = !figure.ends_with("_latency") && !figure.ends_with("_cycles");
  Profile trial = gpu;
  double& value = figure_in(trial, figure);
  const auto error_at = [&](double cost) {
    value = tidied(figure, is_rate ? 1 / cost : cost);
    return simulate(trial) / measured - 1;
  };
  double cost = is_rate ? 1 / value : value;
  double error = error_at(cost);
  double least_error = std::abs(error);
  double next = error > 0 ? cost / 2 : cost > 0 ? 2 * cost : 1;
  for (int tries = 0; tries < kMostTries && least_error > kCloseEnough; ++tries) {
    const double next_error = error_at(next);
    if (std::abs(next_error) < least_error - kCloseEnough) {
      least_error = std::abs(next_error);
      gpu = trial;
    }
    const double slope = (next_error - error) / (next - cost);
    if (!(slope > 0)) return;
    cost = next;
    error = next_error;
    next = std::clamp(cost - error / slope, cost / 4, 4 * cost);
  }
}

}  // namespace warploom::app
