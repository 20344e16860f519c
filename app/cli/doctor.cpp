// `warploom doctor`: what this machine has, whether its parts suit each other, and how to get the rest.
#include "app/cli/commands.h"
#include "app/installed/installed.h"
#include "app/terminal/terminal.h"
#include "gpu/measure/obstacles.h"
#include "sim/core/text.h"
#include "sim/os/shell.h"
#include "sim/os/surroundings.h"
#include "sim/os/system.h"

namespace warploom::app {
namespace {

using gpu::Generation;

constexpr int kOldestNvrtc = 12080;
constexpr int kOldestNvccForPrograms = 13000;
constexpr int kOldestNvrtcForTiles = 13030;

constexpr MessageId kIsFound = "doctor.found"_id;
constexpr MessageId kIsMissing = "doctor.missing"_id;
constexpr MessageId kIsTooOld = "doctor.too_old"_id;
constexpr MessageId kIsUnusable = "doctor.unusable"_id;

class Doctor {
 public:
  explicit Doctor(const Request& request) : request_(request) {}

  void examine() {
    check_compilers(gpu::Compiler(installed_toolkit(), request_.compiler));
    check_gpu();
    check_opengl();
    say("doctor.models"_id, profile_names().empty() ? kIsMissing : kIsFound, Message::as_is(listed(profile_names())));
    say("doctor.cache"_id, {}, Message::as_is(request_.compiler.cache.string()));
    if (const Message cure = cure_for_compilers(); !cure.empty()) print(fmt::format("\n{}\n", request_.say(cure)));
  }

 private:
  void say(const Message& part, const Message& state, const Message& detail) const {
    print(fmt::format("{:10} {:8} {}\n", request_.say(part), request_.say(state), request_.say(detail)));
  }

  // A toolkit's tools are all of its NVRTC's version.
  void check_tool(const Message& part, const os::Path& path, MessageId need, int oldest_version = 0) {
    const bool is_too_old = nvrtc_ && nvrtc_->version < oldest_version;
    const bool serves = !path.empty() && !is_too_old;
    say(part, serves ? kIsFound : path.empty() ? kIsMissing : kIsTooOld, serves ? Message::as_is(path.string()) : need);
    has_all_tools_ &= serves;
  }

  void check_nvrtc(const gpu::Compiler& compiler) try {
    nvrtc_ = compiler.facts();
    const bool is_too_old = nvrtc_->version < kOldestNvrtc;
    say("doctor.compiler"_id, is_too_old ? kIsTooOld : kIsFound,
        {is_too_old ? "doctor.old_nvrtc"_id : "doctor.nvrtc"_id,
         {{"name", nvrtc_->name}, {"path", compiler.toolkit().nvrtc.string()}}});
    has_all_tools_ = !is_too_old;
  } catch (const gpu::ToolMissing&) {
    say("doctor.compiler"_id, kIsMissing, "doctor.needs_nvrtc"_id);
  } catch (const InputError& error) {
    say("doctor.compiler"_id, kIsUnusable, error.message);
  }

  void check_nvcc(const gpu::Toolkit& toolkit) {
    if (os::kIsWindows) return say(Message::as_is("nvcc"), "windows.not_here"_id, "windows.nvcc"_id);
    const os::Path nvcc = toolkit.ptxas.parent_path() / "nvcc";
    check_tool(Message::as_is("nvcc"), !toolkit.ptxas.empty() && exists(nvcc) ? nvcc : "", "doctor.needs_nvcc_13"_id,
               kOldestNvccForPrograms);
  }

  void check_compilers(const gpu::Compiler& compiler) {
    const gpu::Toolkit& toolkit = compiler.toolkit();
    check_nvrtc(compiler);
    check_tool("doctor.headers"_id, toolkit.headers, "doctor.needs_headers"_id);
    check_tool(Message::as_is("ptxas"), toolkit.ptxas, "doctor.needs_ptxas"_id);
    can_measure_ = has_all_tools_;
    check_tool("doctor.tile_tools"_id, toolkit.tileiras, "doctor.needs_tileiras"_id, kOldestNvrtcForTiles);
    check_nvcc(toolkit);
    check_tool(Message::as_is("nvdisasm"), toolkit.nvdisasm, "doctor.needs_nvdisasm"_id);
  }

  void check_gpu() try {
    using Part = gpu::Obstacle::Part;
    const gpu::Worker worker(request_.worker, nullptr);
    const gpu::DeviceProperties& device = worker.properties();
    const std::optional<gpu::Obstacle> obstacle = gpu::find_obstacle(worker, nvrtc_);
    if (obstacle && obstacle->part == Part::driver) {
      say("doctor.driver"_id, kIsTooOld, obstacle->message);
    } else {
      say("doctor.driver"_id, kIsFound, {"doctor.driver_version"_id, {{"cuda", device.cuda_version()}}});
    }
    if (obstacle && obstacle->part != Part::driver) {
      say("doctor.gpu"_id, obstacle->part == Part::gpu ? kIsTooOld : kIsUnusable, obstacle->message);
    } else {
      say("doctor.gpu"_id, kIsFound,
          {"doctor.device"_id,
           {{"name", worker.name()},
            {"architecture", device.architecture},
            {"sms", device.sms},
            {"standing", standing_of(profile_for(worker.name(), device))}}});
    }
    if (!obstacle || obstacle->other_compilers_help) wanted_ = gpu::generation_for(device);
    can_measure_ &= !obstacle || !obstacle->other_compilers_help;
  } catch (const gpu::GpuError& error) {
    explain_no_gpu(error);
  }

  void explain_no_gpu(const gpu::GpuError& error) const {
    using Cause = gpu::GpuError::Cause;
    switch (error.cause) {
      case Cause::no_driver:
        say("doctor.driver"_id, kIsMissing, error.message);
        return say("doctor.gpu"_id, kIsMissing, "doctor.needs_driver"_id);
      case Cause::no_gpu:
        say("doctor.driver"_id, kIsFound, {});
        return say("doctor.gpu"_id, kIsMissing, {"doctor.no_gpu"_id, {{"problem", error.message}}});
      case Cause::other: return say("doctor.gpu"_id, kIsUnusable, error.message);
    }
  }

  // Only the window's program links OpenGL, so that this one starts without it.
  void check_opengl() const {
    os::Process window({window_program(), "doctor"}, {.environment = {"WARPLOOM_LANG=" + request_.language}});
    const os::Process::Ending ending = window.wait();
    const std::string_view problem = trimmed(ending.errors).substr(ending.errors.starts_with("warploom: ") ? 10 : 0);
    say(Message::as_is("OpenGL"), ending.status == 0 ? kIsFound : kIsMissing,
        Message::as_is(ending.status == 0 ? trimmed(ending.output) : problem));
  }

  Message cure_for_compilers() const {
    if (can_measure_ && has_all_tools_) return {};
    const std::string command = toolkit_fetch_command(wanted_);
    if (wanted_ == Generation::cuda_13) {
      const Message fetch(os::kIsWindows ? "windows.fetch"_id : "doctor.fetch"_id, {{"command", command}});
      return os::environment("WARPLOOM_CUDA") ? Message("doctor.then_unset"_id, {{"fetch", fetch}}) : fetch;
    }
    if (can_measure_) return "doctor.keep_cuda_12"_id;
    const std::string choice = (os::kIsWindows ? "setx WARPLOOM_CUDA " : "export WARPLOOM_CUDA=") +
                               os::quoted_for_user(fetched_toolkit_folder(wanted_).string());
    return {"doctor.fetch_cuda_12"_id, {{"command", command}, {"choice", choice}}};
  }

  const Request& request_;
  std::optional<gpu::NvrtcFacts> nvrtc_;
  bool has_all_tools_ = false;
  bool can_measure_ = false;  // as far as the compilers go
  Generation wanted_ = Generation::cuda_13;
};

}  // namespace

int doctor_command(Request& request) {
  Doctor(request).examine();
  return kFine;
}

}  // namespace warploom::app
