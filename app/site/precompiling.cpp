#include "app/site/precompiling.h"

#include <algorithm>
#include <set>

#include "app/course/recording.h"
#include "app/debug/listing.h"
#include "app/files/opened.h"
#include "app/marking/marker.h"
#include "app/marking/task.h"
#include "app/program/kept_scenario.h"
#include "app/run/sweep.h"
#include "app/run/twin.h"

namespace warploom::app {
namespace {

constexpr size_t kMostPrograms = 500;  // of one source

// The parameters that reach the compiler. All the others change only the launch.
std::set<std::string> compiled_parameters(const Plan& plan) {
  std::set<std::string> names;
  const auto add = [&](const Expression& it) { std::ranges::copy(it.names(), std::inserter(names, names.end())); };
  for (const auto& [macro, value] : plan.defines) add(value);
  if (plan.max_registers) add(*plan.max_registers);
  return names;
}

std::vector<Number> reachable_values(const Parameter& parameter, const std::vector<Settings>& starts) {
  std::vector<Number> all = values_of(parameter, kPositionsOfASlider);
  std::vector<Number> others = values_of(parameter, kPointsInASweep);
  for (const Settings& start : starts) others.push_back(start.at(parameter.name));
  std::ranges::copy_if(others, std::back_inserter(all),
                       [&](const Number& it) { return std::ranges::count(all, it) == 0; });
  return all;
}

class Precompiler {
 public:
  Precompiler(const Profile& gpu, const gpu::Compiler& compiler, Progress* progress)
      : gpu_(gpu), compiler_(compiler), progress_(progress) {}

  void add_file(const os::Path& file) {
    if (is_program_trace(file)) return add_program(load_program(file));
    const Opened opened(file, kLargestTrace);
    const Scenario& scenario = *opened.scenario;
    add_scenario(scenario, opened.settings);
    if (is_trace_file(file)) return;
    if (!scenario.program.empty()) add_program(load_program(file.parent_path() / scenario.program));
    const std::string starter = rules_of(scenario).starter;
    if (starter.empty()) return;
    const std::shared_ptr<const Scenario> submission = with_submission(scenario, file.parent_path() / starter);
    add_scenario(*submission, opened.settings);
    // A verdict is always for the task's own GPU.
    if (opened.profile("").architecture == gpu_.architecture)
      attempt([&] { Marker(opened.scenario, opened.profile(""), compiler_, {}).mark(*submission, progress_); });
  }

 private:
  // The page will say what the compiler said.
  static void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const gpu::ToolMissing&) {
      throw;
    } catch (const InputError&) {
      return;
    }
  }

  void add_program(const ProgramTrace& program) {
    for (const runtime::KeptLaunch& launch : program.record.kept) {
      if (!launch.problem.empty()) continue;
      const KeptScenario kept = scenario_of(program, launch);
      const Code& code = *kept.code;
      add_scenario(*kept.scenario, {});
      attempt([&] {
        Job job = make_job(*kept.scenario, kept.scenario->main, kept.scenario->settings_with({}), false, {});
        job.request.defines = program.defines;
        debug::compile_listing(job, gpu_.architecture, compiler_, progress_);
      });
      if (code.architecture == gpu_.architecture)
        attempt([&] {
          compiler_.disassemble(compiler_.assemble(code.ptx, code.architecture, 0, false, progress_), progress_);
        });
    }
  }

  void add_scenario(const Scenario& scenario, const Settings& own) {
    std::vector<Settings> starts{scenario.settings_with(own)};
    for (const Case& of : cases_of(scenario)) attempt([&] { starts.push_back(settings_of(scenario, of, gpu_)); });
    const auto variants = std::ranges::find(scenario.parameters, kVariant, &Parameter::name);
    for (Settings start : starts) {
      for (const Number& variant : variants == scenario.parameters.end() ? std::vector<Number>(1) : variants->choices) {
        if (start.contains(kVariant)) start[kVariant] = variant;
        add_plan(scenario, scenario.main.at(start), start, starts);
        if (scenario.has_twin(start)) add_plan(scenario, scenario.tile->at(start), start, starts);
      }
    }
  }

  void add_plan(const Scenario& scenario, const Plan& plan, const Settings& start,
                const std::vector<Settings>& starts) {
    std::vector<Settings> all{start};
    for (const Parameter& parameter : scenario.parameters) {
      if (!compiled_parameters(plan).contains(parameter.name)) continue;
      for (Settings settings : std::exchange(all, {})) {
        for (const Number& value : reachable_values(parameter, starts)) {
          settings[parameter.name] = value;
          all.push_back(settings);
        }
      }
      if (all.size() > kMostPrograms)
        refuse("site.too_many_programs"_id,
               {{"file", scenario.name}, {"name", parameter.name}, {"most", kMostPrograms}});
    }
    for (const Settings& settings : all) {
      for (const bool as_written : {false, true}) attempt([&] { add_job(scenario, plan, settings, as_written); });
    }
  }

  void add_job(const Scenario& scenario, Plan plan, const Settings& settings, bool as_written) {
    const Job job = make_job(scenario, plan, settings, as_written, {});
    const bool is_twin = scenario.has_twin(settings) && plan.source == scenario.tile->at(settings).source &&
                         gpu::has_tile_code(job.request);
    const int architecture = is_twin ? std::max(gpu_.architecture, kFirstTileArchitecture) : gpu_.architecture;
    if ((is_twin && as_written) || !done_.insert(code_key(job, architecture)).second) return;
    for (const Expectation& it : job.expectations) {
      if (it.fill || as_written) continue;
      plan.source = it.source.empty() ? plan.source : it.source;
      plan.kernel = it.kernel;
      attempt([&] { compile(make_job(scenario, plan, settings, false, {}), architecture, compiler_, progress_); });
    }
    const std::shared_ptr<const Code> code = compile(job, architecture, compiler_, progress_);
    if (code->tiles != nullptr) {
      ask_tile_compiler(*code, gpu_.architecture, compiler_, progress_);
      compiler_.disassemble(compiler_.assemble_tiles(code->tile_ir, architecture, progress_), progress_);
    } else {
      compiler_.disassemble(code->cubin, progress_);
      debug::compile_listing(job, architecture, compiler_, progress_);
    }
  }

  const Profile& gpu_;
  const gpu::Compiler& compiler_;
  Progress* progress_;
  std::set<std::string> done_;
};

}  // namespace

void precompile(const os::Path& file, const Profile& gpu, const gpu::Compiler& compiler, Progress* progress) {
  Precompiler(gpu, compiler, progress).add_file(file);
}

}  // namespace warploom::app
