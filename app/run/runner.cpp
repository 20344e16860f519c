#include "app/run/runner.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ranges>

#include "app/run/execute.h"
#include "app/run/placement.h"
#include "app/run/twin.h"
#include "app/scenario/python_source.h"
#include "gpu/measure/measure.h"
#include "gpu/measure/obstacles.h"
#include "sim/analysis/vanished.h"
#include "sim/device/fit.h"

namespace warploom::app {
namespace {

constexpr uint64_t kSimulatedWarpsInDetail = 256;
constexpr uint64_t kMeasuredWarpsInDetail = 256;
constexpr uint64_t kWarpsWorthProbingAll = 1024;  // which gives measured counters
constexpr size_t kMostCodesKept = 64;
constexpr uint64_t kMostOutputBytesKept = uint64_t{1} << 30;

bool is_from_a_program(const Code& code) { return code.compiler.starts_with("nvcc") || code.compiler == "Python"; }

void require_launchable(const Job& job, const Kernel& kernel, const Profile& gpu) try {
  checked_occupancy(kernel, job.shape, gpu);
} catch (const InputError& error) {
  job.place.refuse(error.message);
}

Job as_threads(Job job, const Code& beneath) {
  job.shape.block = beneath.block_beneath();
  job.names_block = true;
  return job;
}

Sides simulate_job(const Job& job, std::shared_ptr<const Code> code, const Profile& gpu, const RunOptions& options,
                   std::optional<PlacedInputs>& placed) {
  const Inputs inputs = bind(job, *code);
  launch::Options simulation = options.simulation;
  if (simulation.progress != nullptr) simulation.progress->begin("stage.filling_buffers"_id);
  placed.emplace(inputs, code->threads ? code->threads->module.get() : nullptr, simulation.host_threads);
  simulation.restore_inputs = [&] { placed->refill(); };
  simulation.focus =
      std::min(code->tiles != nullptr ? options.tile_focus : options.focus, inputs.shape.grid.volume() - 1);
  if (options.keeps_detail)
    simulation.detailed_blocks = blocks_to_detail(inputs.shape, simulation.focus, kSimulatedWarpsInDetail);

  // The blocks that the first wave puts on the focus's SM are what hides its waits.
  const uint64_t sharing =
      options.keeps_detail && code->threads ? gpu.warps_per_sm / inputs.shape.warps_per_block() : 0;
  for (uint64_t i = 0, block = simulation.focus % gpu.sms; i < sharing && block < inputs.shape.grid.volume();
       ++i, block += gpu.sms) {
    simulation.detailed_blocks.insert(block);
  }
  if (code->threads) require_launchable(job, *code->threads, gpu);
  Trace trace = execute(job, *code, *placed, gpu, simulation);
  allow_for_placement(*code, inputs, gpu, simulation, trace);
  trace.device = gpu.name;
  trace.buffers = placed->summaries();
  trace.buffers.resize(job.buffers.size());
  if (code->threads && !code->as_written && !is_python(code->file)) {
    const gpu::SourceFile& source = job.request.files.front();
    std::ranges::move(analysis::find_vanished_lines(*code->threads, source.name, source.text),
                      std::back_inserter(trace.findings));
  }
  Sides sides{.fingerprint = job.fingerprint,
              .simulated = std::make_shared<const Side>(std::move(code), std::move(trace))};
  for (const Buffer& buffer : job.buffers)
    sides.arrays.push_back({buffer.name, buffer.element, buffer.count, buffer.shape});
  return sides;
}

// What the scenario itself expects makes findings. A task's verdict says the same of its model answer.
void hold_to(std::vector<std::vector<std::byte>> expected, const Job& job, PlacedInputs&& placed, bool keeps,
             Run& run) {
  Outputs outputs{std::make_shared<const PlacedInputs>(std::move(placed))};
  uint64_t bytes = 0;
  for (size_t i = 0; i < job.buffers.size(); ++i) {
    BufferResult& output =
        outputs.buffers.emplace_back(job.buffers[i].name, job.buffers[i].element, outputs.memory->bytes_of(i));
    bytes += output.got.size();
    if (expected[i].size() == output.got.size()) compare_with(output, std::move(expected[i]), *run.scenario);
  }
  for (const Expectation& it : job.expectations) {
    if (outputs.buffers[it.buffer].wrong.empty() || !run.main.simulated->trace.ran_to_end) continue;
    Side side = *run.main.simulated;
    side.trace.findings.push_back(finding_about(outputs.buffers[it.buffer], side.code->file));
    rank(side.trace.findings);
    run.main.simulated = std::make_shared<const Side>(std::move(side));
  }
  if (keeps && bytes <= kMostOutputBytesKept) run.main.outputs = std::make_shared<const Outputs>(std::move(outputs));
}

Job tile_job(const Run& run, const RunOptions& options) {
  return make_job(*run.scenario, run.scenario->tile.value_or(run.scenario->main), run.settings, false, options.limits);
}

}  // namespace

std::set<uint64_t> blocks_to_detail(const LaunchShape& shape, uint64_t focus, uint64_t warps) {
  const uint64_t blocks = shape.grid.volume();
  const uint64_t most = std::clamp<uint64_t>(warps / shape.warps_per_block(), 1, blocks);
  std::set<uint64_t> chosen{std::min(focus, blocks - 1)};
  if (most > 1) chosen.insert(blocks - 1);
  for (uint64_t block = 0; chosen.size() < most; ++block) chosen.insert(block);
  return chosen;
}

void Runner::adopt(const std::shared_ptr<const Code>& code) {
  const std::scoped_lock lock(mutex_);
  // A whole program's code is nvcc's, and must not give way to what NVRTC made of the same source.
  if (is_from_a_program(*code) || !codes_.contains(code->key)) codes_[code->key] = code;
}

void Runner::adopt(const Run& saved) {
  for (const Sides* sides :
       {&saved.main, saved.twin ? &*saved.twin : nullptr, saved.beneath ? &*saved.beneath : nullptr}) {
    if (sides == nullptr) continue;
    for (const auto& side : {sides->simulated, sides->measured}) {
      if (side) adopt(side->code);
    }
  }
  for (const std::shared_ptr<const Code>& code : saved.spare_codes) adopt(code);
}

std::vector<std::shared_ptr<const Code>> Runner::codes() {
  const std::scoped_lock lock(mutex_);
  const auto all = std::views::values(codes_);
  return {all.begin(), all.end()};
}

std::shared_ptr<const Code> Runner::code_for(const Job& job, int architecture, Need need, Progress* progress) {
  const std::string key = code_key(job, architecture);
  std::shared_ptr<const Code> code;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = codes_.find(key); known != codes_.end()) code = known->second;
  }
  const bool needs_cubin =
      need == Need::cubin && code && code->cubin.empty() && !(code->tiles != nullptr && is_from_a_program(*code));
  if (code && !needs_cubin && (code->knows_declarations || code->tiles != nullptr)) return code;
  if (code && (!needs_cubin || is_from_a_program(*code))) {
    auto completed = std::make_shared<Code>(*code);
    if (!code->knows_declarations) completed->read(sources_of(job));
    if (needs_cubin) completed->cubin = compiler_.assemble(code->ptx, architecture, 0, false, progress);
    code = std::move(completed);
  } else {
    code = compile(job, architecture, compiler_, progress);
  }
  const std::scoped_lock lock(mutex_);
  if (codes_.size() >= kMostCodesKept)
    std::erase_if(codes_, [](const auto& entry) { return entry.second.use_count() == 1; });
  return codes_[key] = code;
}

Run Runner::simulate(std::shared_ptr<const Scenario> scenario, const Profile& gpu, const RunOptions& options) {
  Run run{.scenario = std::move(scenario), .gpu = gpu};
  run.settings = run.scenario->settings_with(options.changes);
  const Job job = make_job(*run.scenario, run.scenario->main, run.settings, options.as_written, options.limits);
  run.warnings = job.warnings;
  std::optional<PlacedInputs> placed;
  run.main =
      simulate_job(job, code_for(job, gpu.architecture, Need::any, options.simulation.progress), gpu, options, placed);
  if (run.scenario->has_twin(run.settings)) simulate_twin(run, job, *placed, options);
  hold_to(expected_of(run, job, options), job, std::move(*placed), options.keeps_detail, run);
  return run;
}

void Runner::simulate_twin(Run& run, const Job& job, const PlacedInputs& placed, const RunOptions& options) {
  const Job twin = tile_job(run, options);
  std::shared_ptr<const Code> code;
  try {
    code =
        code_for(twin, std::max(run.gpu.architecture, kFirstTileArchitecture), Need::any, options.simulation.progress);
  } catch (const gpu::ToolMissing& missing) {
    run.twin_problem = missing.message;
    return;
  }
  if (code->tiles == nullptr) twin.place.refuse({"code.not_tiles"_id, {{"kernel", code->name}}});
  std::optional<PlacedInputs> twin_placed;
  run.twin = simulate_job(twin, code, run.gpu, options, twin_placed);
  run.twin_buffers =
      compare_twins(job.buffers, placed, twin.buffers, *twin_placed, run.scenario->rtol, run.scenario->atol);
}

// By buffer; empty for one of which nothing is expected.
std::vector<std::vector<std::byte>> Runner::expected_of(const Run& run, const Job& job, const RunOptions& options) {
  std::vector<std::vector<std::byte>> all(job.buffers.size());
  const auto left_by = [&](const Job& model) {
    Progress* progress = options.simulation.progress;
    const std::shared_ptr<const Code> code = code_for(model, run.gpu.architecture, Need::any, progress);
    auto placed =
        std::make_unique<PlacedInputs>(bind(model, *code), code->threads ? code->threads->module.get() : nullptr);
    const Trace trace = execute(model, *code, *placed, run.gpu,
                                {.timing = launch::Timing::off,
                                 .checks = false,
                                 .instruction_budget = options.simulation.instruction_budget,
                                 .progress = progress});
    if (has_error(trace.findings))
      refuse("expected.model_fails"_id,
             {{"kernel", code->name}, {"file", code->file}, {"problem", trace.findings.front().message}});
    return placed;
  };
  const auto copy_of = [](std::span<const std::byte> bytes) { return std::vector(bytes.begin(), bytes.end()); };
  const auto take_answer = [&](const Scenario& task) {
    try {
      const auto placed = left_by(make_job(task, task.main, run.settings, false, options.limits));
      for (size_t i = 0; i < all.size(); ++i) {
        if (options.answered_buffers.empty() || std::ranges::count(options.answered_buffers, job.buffers[i].name) > 0)
          all[i] = copy_of(placed->bytes_of(i));
      }
    } catch (const InputError&) {
      return;  // the task's verdict says what is wrong with it
    }
  };
  if (options.answer) take_answer(*options.answer);
  for (const Expectation& it : job.expectations) {
    if (it.fill) {
      all[it.buffer].resize(job.buffers[it.buffer].bytes());
      it.fill(all[it.buffer]);
      continue;
    }
    const Scenario& owner = options.answer ? *options.answer : *run.scenario;
    Plan plan = owner.main.at(run.settings);
    plan.source = it.source.empty() ? plan.source : it.source;
    plan.kernel = it.kernel;
    all[it.buffer] = copy_of(left_by(make_job(owner, plan, run.settings, false, options.limits))->bytes_of(it.buffer));
  }
  return all;
}

std::string Runner::cubin_of(const Run& run, const Code& code, const RunOptions& options, Progress* progress) {
  if (!code.cubin.empty()) return code.cubin;
  if (is_from_a_program(code)) return compiler_.assemble(code.ptx, code.architecture, 0, false, progress);
  if (&code != run.main.simulated->code.get())
    return compiler_.assemble_tiles(run.tiles()->simulated->code->tile_ir, code.architecture, progress);
  const Job job = make_job(*run.scenario, run.scenario->main, run.settings, options.as_written, options.limits);
  const std::shared_ptr<const Code> again = compile(job, code.architecture, compiler_, progress);
  if (again->ptx != code.ptx) refuse("run.other_compiler"_id, {{"recorded", code.compiler}, {"here", again->compiler}});
  return again->cubin;
}

void Runner::look_beneath(Run& run, const RunOptions& options) {
  if (run.tiles() == nullptr) return;
  Progress* progress = options.simulation.progress;
  const std::shared_ptr<const Code> tiles = run.tiles()->simulated->code;
  run.choices = ask_tile_compiler(*tiles, run.gpu.architecture, compiler_, progress);
  try {
    if (run.gpu.architecture < kFirstTileArchitecture)
      refuse("beneath.old_model"_id, {{"gpu", run.gpu.name}, {"architecture", run.gpu.architecture}});
    std::shared_ptr<const Code> code;
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = codes_.find(tiles->key + "-threads"); known != codes_.end()) code = known->second;
    }
    if (!code) code = threads_beneath(*tiles, compiler_.assemble_tiles(tiles->tile_ir, tiles->architecture, progress));
    std::optional<PlacedInputs> placed;
    run.beneath = simulate_job(as_threads(tile_job(run, options), *code), code, run.gpu, options, placed);
  } catch (const InputError& error) {
    run.beneath_problem = error.message;
  }
}

std::shared_ptr<const Side> Runner::measure_job(const Job& job, std::shared_ptr<const Code> code, gpu::Worker* worker,
                                                const Profile& gpu, const RunOptions& options) const {
  Progress* progress = options.simulation.progress;
  const Inputs inputs = bind(job, *code);
  Trace trace;
  if (code->tiles != nullptr) {
    gpu::Launchable launchable{compiler_.assemble_tiles(code->tile_ir, gpu.architecture, progress), code->symbol,
                               code->tiles->parameter_offsets()};
    launchable.parameter_offsets.pop_back();
    if (worker == nullptr) return nullptr;
    if (progress != nullptr) progress->begin("stage.measuring"_id);
    trace = gpu::measure_unprobed(*worker, launchable, inputs);
    trace.threads_per_tile_block = sass::read_cubin(launchable.cubin)[code->symbol].required_threads;
    trace.occupancy.reset();
  } else {
    const gpu::ProbedCubins cubins =
        gpu::add_probes(*code->threads, code->cubin, code->as_written, inputs.shape, gpu, compiler_, progress);
    if (worker == nullptr) return nullptr;
    if (progress != nullptr) progress->begin("stage.measuring"_id);
    const bool is_small = inputs.shape.grid.volume() * inputs.shape.warps_per_block() <= kWarpsWorthProbingAll;
    trace = gpu::measure(
        *worker, *code->threads, cubins, inputs, gpu,
        blocks_to_detail(inputs.shape, options.focus, is_small ? kWarpsWorthProbingAll : kMeasuredWarpsInDetail));
    trace.buffers.resize(job.buffers.size());
  }
  return std::make_shared<const Side>(std::move(code), std::move(trace),
                                      fmt::format("{:%Y-%m-%d}", std::chrono::system_clock::now()));
}

void Runner::measure(Run& run, gpu::Worker* worker, const Profile& gpu, const RunOptions& options) {
  Progress* progress = options.simulation.progress;
  if (worker != nullptr) gpu::require_measurable(*worker, compiler_);
  const bool has_tiles = gpu.architecture >= kFirstTileArchitecture;
  const Message too_old("run.old_gpu"_id, {{"architecture", gpu.architecture}});
  if (run.tiles() == &run.main && !has_tiles) throw gpu::GpuError(too_old);
  const Job job = make_job(*run.scenario, run.scenario->main, run.settings, options.as_written, options.limits);
  run.main.measured = measure_job(job, code_for(job, gpu.architecture, Need::cubin, progress), worker, gpu, options);
  if (run.tiles() == nullptr) return;

  const Job tiles = tile_job(run, options);
  try {
    if (!has_tiles) throw gpu::ToolMissing(too_old);
    const std::shared_ptr<const Code> code = code_for(tiles, gpu.architecture, Need::any, progress);
    if (run.twin) run.twin->measured = measure_job(tiles, code, worker, gpu, options);
    if (!run.beneath || gpu.architecture != run.gpu.architecture) return;
    const auto beneath = threads_beneath(*code, compiler_.assemble_tiles(code->tile_ir, gpu.architecture, progress));
    run.beneath->measured = measure_job(as_threads(tiles, *beneath), beneath, worker, gpu, options);
  } catch (const gpu::ToolMissing& missing) {
    run.twin_problem = missing.message;
  }
}

std::optional<Finding> reason_not_to_measure(const Run& run) {
  for (const Finding& finding : run.findings()) {
    if (traits_of(finding.kind).endangers_gpu && finding.severity == Severity::error) return finding;
  }
  return std::nullopt;
}

}  // namespace warploom::app
