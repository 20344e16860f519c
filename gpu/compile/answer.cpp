// Runs the compilers that are installed on this machine.
#include <algorithm>
#include <array>
#include <cctype>

#include "gpu/compile/compiler.h"
#include "gpu/compile/host_code.h"
#include "gpu/compile/host_headers.h"
#include "gpu/compile/log.h"
#include "gpu/compile/nvrtc_host.h"
#include "gpu/compile/nvrtc_request.h"
#include "gpu/compile/remote.h"
#include "sim/core/text.h"
#include "sim/os/packed_message.h"
#include "sim/os/process.h"

namespace warploom::gpu {
namespace {

using os::Parcel;
using os::Process;
using os::ProcessFailed;

constexpr uint64_t kLargestOutput = 1 << 30;
constexpr int kMostRounds = 12;

struct Bench {
  const Toolkit& toolkit;
  const Compiler::Options& options;
  const Progress* progress;
};

// NVRTC runs ptxas too, which is the first to look inside an asm statement.
[[noreturn]] void refuse_source(const Parcel& answer) {
  const std::string log = portable_log(answer.text("log"));
  if (trimmed(log).empty()) refuse(os::unpack_message(answer.text("failure")));
  const std::vector<Remark> errors = nvrtc_errors(log);
  throw InputError(Message::as_is(with_usual_places(log)),
                   errors.empty() ? ptxas_errors_in_source(log, answer.text("ptx")) : errors);
}

void require_architecture(const Parcel& answer, int architecture) {
  const std::vector<int> known = answer.get_all<int>("architectures");
  if (known.empty() || std::ranges::count(known, architecture) > 0) return;
  throw ToolMissing(Message(architecture < known.front() ? "compile.gpu_too_old"_id : "compile.gpu_unknown"_id,
                            {{"compiler", answer.text("compiler")}, {"architecture", architecture}}));
}

[[noreturn]] void refuse_failure(const Message& tool, const ProcessFailed& failure, const Compiler::Options& options) {
  if (failure.why == ProcessFailed::Why::out_of_cpu_time)
    refuse("compile.timed_out"_id, {{"tool", tool}, {"seconds", options.seconds}});
  if (failure.why == ProcessFailed::Why::timed_out) throw ToolFailed({"compile.stalled"_id, {{"tool", tool}}});
  throw ToolFailed(
      {"compile.stopped"_id, {{"tool", tool}, {"how", failure.message}, {"mebibytes", options.memory_bytes >> 20}}});
}

[[noreturn]] void refuse_missing(const Message& tool) {
  throw ToolMissing(Message("compile.tool_missing"_id, {{"tool", tool}}));
}

Parcel ask_nvrtc(const Parcel& request, const Bench& bench) try {
  if (bench.toolkit.nvrtc.empty()) refuse_missing("compile.nvrtc"_id);
  return ask_nvrtc_host(request, bench.toolkit, bench.options, bench.progress);
} catch (const ProcessFailed& failure) {
  refuse_failure("compile.the_compiler"_id, failure, bench.options);
}

// What is plainly the host's goes first. The compiler's errors then show what else is.
Parcel compile_device_code(const CompileRequest& request, const Bench& bench) {
  DeviceCode code(request.files);
  const std::vector<SourceFile> stand_ins = stand_ins_for_host_headers(code.files(), bench.toolkit);
  for (int round = 1;; ++round) {
    CompileRequest device_only = request;
    device_only.files = code.files();
    std::ranges::copy(stand_ins, std::back_inserter(device_only.files));
    Parcel made = ask_nvrtc(nvrtc_request_for(device_only), bench);
    const std::vector<Remark> errors = nvrtc_errors(portable_log(made.text("log")));
    if (!made.has("failure")) return made;
    if (round < kMostRounds && code.cut_at(errors)) continue;
    if (const std::optional<Remark> cause = code.cause_of(errors))
      made["log"].insert(0, fmt::format("{}({}): {}\n", cause->file, cause->line, cause->message.english()));
    return made;
  }
}

Parcel compile_with_nvrtc(const CompileRequest& request, const Bench& bench) {
  const Parcel input = nvrtc_request_for(request);
  Parcel made = ask_nvrtc(input, bench);
  if (made.has("too_old")) throw ToolMissing(os::unpack_message(made.text("too_old")));
  require_architecture(made, request.architecture);
  // NVRTC takes no host code. It is left out only now, since a macro may be what marks a function for the device.
  if (made.has("failure")) made = compile_device_code(request, bench);
  made["ptx"] = with_portable_file_names(made.text("ptx"), input.list("name"));
  if (made.has("failure")) refuse_source(made);
  if (!has_tile_code(request)) made["tile_ir"].clear();
  return made;
}

// An order may be a stranger's, so it can have only the flags that Compiler itself gives, with any numbers in them.
void require_known_flag(std::string_view flag) {
  constexpr auto kKnown =
      std::to_array<std::string_view>({"-o", "output", "-arch=sm_", "-arch=sm_a", "-g", "-lineinfo",
                                       "--maxrregcount=", "--gpu-name", "sm_", "--lineinfo", "--print-code"});
  std::string shape(flag);
  std::erase_if(shape, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  if (std::ranges::count(kKnown, shape) == 0) refuse("compile.unknown_flag"_id, {{"flag", flag}});
}

// The tool reads a file called "input". It writes one called "output", or else to its standard output.
Parcel run_other_tool(const Parcel& order, const Bench& bench) try {
  const std::string& name = order.text("tool");
  const os::Path tool = bench.toolkit.tool(name);
  if (tool.empty()) refuse_missing(Message::as_is(name));
  std::vector<std::string> command{tool.string(), "input"};
  for (const std::string_view flag : order.list("flag")) {
    require_known_flag(flag);
    command.emplace_back(flag);
  }
  const os::ScratchFolder folder;
  os::write_file(folder.path() / "input", order.text("input"));
  const os::Path libraries = bench.toolkit.nvrtc.parent_path();
  Process::Options options{.memory_bytes = bench.options.memory_bytes,
                           .folder = folder.path(),
                           // tileiras would take its helpers from another toolkit if these named one.
                           .environment = {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "TMPDIR=" + folder.path().string()},
                           .progress = bench.progress,
                           .cpu_seconds = bench.options.seconds};
  if (bench.options.is_confined) options.confined_to = {tool};
  if (name == "tileiras") {
    options.library_folder = libraries;
    if (bench.options.is_confined)
      options.confined_to = {tool, bench.toolkit.ptxas, libraries, tool.parent_path().parent_path() / "nvvm"};
  }
  const Process::Ending ending = Process(command, options).wait();
  if (ending.status != 0) {
    throw InputError(
        {"compile.tool_failed"_id, {{"tool", name}, {"status", ending.status}, {"words", trimmed(ending.errors)}}},
        ptxas_errors(ending.errors, ""));
  }
  return {{"output", os::read_file_if_there(folder.path() / "output", kLargestOutput).value_or(ending.output)}};
} catch (const ProcessFailed& failure) {
  refuse_failure(Message::as_is(order.text("tool")), failure, bench.options);
}

}  // namespace

Parcel Compiler::answer(const Parcel& order, Progress* progress) const {
  if (progress != nullptr) progress->begin("stage.compiling"_id);
  const Bench bench{toolkit_, options_, progress};
  return order.has("tool") ? run_other_tool(order, bench) : compile_with_nvrtc(request_in(order), bench);
}

NvrtcFacts Compiler::facts() const {
  const Parcel said = ask_nvrtc({}, {toolkit_, options_, nullptr});
  if (said.has("failure")) refuse(os::unpack_message(said.text("failure")));
  return {said.text("compiler"), said.get<int>("version"), said.get_all<int>("architectures")};
}

}  // namespace warploom::gpu
