#include "app/program/kept_scenario.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "app/guess/guess.h"
#include "app/installed/installed.h"
#include "app/program/kept_arguments.h"
#include "app/run/python_code.h"
#include "app/scenario/table.h"
#include "sim/core/text.h"

namespace warploom::app {
namespace {

using runtime::KeptLaunch;
using Files = std::map<std::string, std::string>;

std::vector<std::string> names_in_signature(const std::string& source, std::string kernel) try {
  kernel = kernel.substr(0, kernel.find('<'));
  const Draft guess = guess_launch("source.cu", source, kernel.substr(kernel.rfind(':') + 1));
  std::vector<std::string> names;
  std::ranges::transform(guess.arguments, std::back_inserter(names), &Draft::Argument::name);
  return names;
} catch (const InputError&) {
  return {};
}

// A scenario's macros are numbers, so there is nothing unless all are.
std::optional<std::string> defines_of(const ProgramTrace& trace) {
  std::map<std::string, std::string> values;
  for (const std::string& define : trace.defines) {
    const size_t equals = define.find('=');
    const std::string& value = values[app::quoted(define.substr(0, equals))] =
        equals == std::string::npos ? "1" : define.substr(equals + 1);
    if (value != std::to_string(std::strtoll(value.c_str(), nullptr, 10))) return std::nullopt;
  }
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format("defines.{} = {}\n", name, value);
  return text;
}

// A header that -I found is known by another path than the one that includes it.
const std::string& file_for(const Files& files, const std::string& path) {
  auto found = files.find(path);
  if (found == files.end())
    found = std::ranges::find(files, os::Path(path).filename(),
                              [](const auto& it) { return os::Path(it.first).filename(); });
  if (found == files.end()) refuse("trace.lacks_file"_id, {{"file", path}});
  return found->second;
}

bool is_called(const Profile& gpu, const std::string& model) {
  std::string name = lower_case(gpu.name);
  std::erase(name, ' ');
  return name == model;
}

Sources sources_of(const ProgramTrace& trace) {
  Sources sources{.defines = trace.defines, .may_lack_defines = trace.has_own_flags};
  for (const auto& [name, text] : trace.files) sources.files.push_back({name, text});
  return sources;
}

// The file that has the kernel's first line.
std::string home_of(const Code& code) {
  if (code.threads) return code.threads->module->file_of(code.threads->entry().first);
  const std::vector<tile::Op>& ops = code.tiles->body.ops;
  const auto located = std::ranges::find_if(ops, [](const tile::Op& it) { return !it.file.empty(); });
  return located == ops.end() ? "" : located->file;
}

enum class Source : uint8_t { own, ptx };

KeptScenario make_scenario(const ProgramTrace& trace, const KeptLaunch& launch, Source source) {
  if (!launch.problem.empty()) refuse("kept.not_alone"_id, {{"launch", launch.launch}, {"why", launch.problem}});
  const runtime::KernelRecord& kernel = trace.record.kernels[launch.kernel];
  auto code = std::make_shared<Code>(Code{.name = kernel.name,
                                          .symbol = kernel.symbol,
                                          .file = trace.name,
                                          .compiler = trace.compiler,
                                          .architecture = trace.gpu.architecture,
                                          .machine = kernel.machine});
  (kernel.is_of_tiles ? code->tile_ir : code->ptx) = trace.record.modules[kernel.module];
  code->read(sources_of(trace));
  const std::string home = home_of(*code);
  const std::string stem = fmt::format("launch_{}", launch.launch);
  const bool is_own = source == Source::own && trace.files.contains(home);
  if (!is_own && kernel.is_of_tiles)
    refuse("kept.not_alone"_id, {{"launch", launch.launch}, {"why", "kept.tiles_need_source"_id}});
  code->file = is_own ? home : stem + ".ptx";

  Files files = trace.files;
  files[stem + ".ptx"] = code->ptx;
  if (is_own && is_python(home)) files[compiled_path_of(home)] = as_compiled_file(*code, files.at(home));
  const auto sizes = [](const Dim3& it) {
    return fmt::format("[{}]", fmt::join(std::span(std::array{it.x, it.y, it.z}.data(), it.rank()), ", "));
  };
  std::string text = fmt::format("format = 2\ntitle = {}\nsource = {}\nkernel = {}\ngrid = {}\nblock = {}\n",
                                 app::quoted(fmt::format("Launch {} of {}", launch.launch, trace.name)),
                                 app::quoted(code->file), app::quoted(is_own ? kernel.name : kernel.symbol),
                                 sizes(launch.shape.grid), sizes(launch.shape.block));
  if (launch.shape.cluster_size() > 1) text += fmt::format("cluster = {}\n", sizes(launch.shape.cluster));
  if (launch.shape.dynamic_shared_bytes > 0)
    text += fmt::format("shared_bytes = {}\n", launch.shape.dynamic_shared_bytes);
  for (const std::string& model : profile_names()) {
    if (is_called(trace.gpu, model)) text += "model = " + app::quoted(model) + "\n";
  }
  if (is_own) text += defines_of(trace).value_or("");
  const std::vector<runtime::Parameter> parameters =
      code->threads ? runtime::parameters_of(*code->threads) : runtime::parameters_of(*code->tiles);
  const std::string own_text = trace.files.contains(home) && !is_python(home) ? trace.files.at(home) : "";
  text += write_arguments(trace, launch, parameters, parameter_names(own_text, kernel.name, parameters.size()), files);

  const auto scenario =
      parse_scenario(stem + ".toml", text, [&](const std::string& path) { return file_for(files, path); });
  code->key = code_key(make_job(*scenario, scenario->main, {}, false, {.threads = UINT64_MAX}), code->architecture);
  return {scenario, code};
}

bool is_inside(const std::string& path) {
  return !os::Path(path).is_absolute() && std::ranges::count(os::Path(path), "..") == 0;
}

// NVRTC must find the same kernel in the source alone, with nothing but what a scenario can tell it.
bool stands_alone(const ProgramTrace& trace, const KeptScenario& kept, const gpu::Compiler& compiler) try {
  const Scenario& scenario = *kept.scenario;
  if (is_python(scenario.main.source)) return is_inside(scenario.main.source);
  if ((trace.has_own_flags && kept.code->threads) || !defines_of(trace) || !scenario.main.source.ends_with(".cu") ||
      !std::ranges::all_of(scenario.files, [](const auto& it) { return is_inside(it.first); }))
    return false;
  const Job job = make_job(scenario, scenario.main, {}, false, {});
  bind(job, *compile(job, trace.gpu.architecture, compiler, nullptr));
  return true;
} catch (const InputError&) {
  return false;
}

}  // namespace

std::vector<std::string> parameter_names(const std::string& source, const std::string& kernel, size_t count) {
  std::vector<std::string> names = names_in_signature(source, kernel);
  names.resize(names.size() == count ? count : 0);
  while (names.size() < count) names.push_back(fmt::format("argument_{}", names.size() + 1));
  return names;
}

uint64_t first_usable_launch(const ProgramTrace& program) {
  const auto usable = std::ranges::find(program.record.kept, Message(), &runtime::KeptLaunch::problem);
  return usable == program.record.kept.end() ? 0 : usable->launch;
}

KeptScenario scenario_of(const ProgramTrace& trace, const KeptLaunch& launch) {
  return make_scenario(trace, launch, Source::own);
}

os::Path save_scenario(const ProgramTrace& trace, const KeptLaunch& launch, const os::Path& folder,
                       const gpu::Compiler& compiler) {
  KeptScenario kept = scenario_of(trace, launch);
  if (!stands_alone(trace, kept, compiler)) kept = make_scenario(trace, launch, Source::ptx);
  Files files = kept.scenario->files;
  files[kept.scenario->name] = kept.scenario->text;
  std::error_code ignored;
  for (const auto& [name, bytes] : files) {
    if (exists(folder / name, ignored) &&
        (file_size(folder / name, ignored) != bytes.size() || os::read_file(folder / name, bytes.size()) != bytes))
      refuse("kept.already_there"_id, {{"file", (folder / name).string()}});
  }
  for (const auto& [name, bytes] : files) {
    create_directories((folder / name).parent_path(), ignored);
    if (!exists(folder / name, ignored)) os::write_file(folder / name, bytes);
  }
  return folder / kept.scenario->name;
}

}  // namespace warploom::app
