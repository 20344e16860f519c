#include "gpu/compile/compiler.h"

#include <algorithm>

#include "gpu/compile/host_code.h"
#include "gpu/compile/host_headers.h"
#include "gpu/compile/log.h"
#include "gpu/compile/specific_target.h"
#include "gpu/compile/stand_ins.h"
#include "sim/core/text.h"
#include "sim/os/packed_message.h"
#include "sim/os/process.h"
#include "sim/ptx/module.h"

namespace warploom::gpu {
namespace {

using os::Parcel;
using os::Process;
using os::ProcessFailed;

constexpr uint64_t kLargestOutput = 1 << 30;
constexpr int kMostRounds = 12;

// A scenario has no flags, so its source decides.
bool is_specific(const CompileRequest& request) {
  return request.architecture >= 90 &&
         std::ranges::any_of(request.files, [](const SourceFile& it) { return mentions_specific_target(it.text); });
}

void require_readable(const SourceFile& file) {
  if (file.name.starts_with('-') || file.name.find_first_of("\"\n") != std::string::npos)
    refuse("compile.bad_name"_id, {{"file", file.name}});
  if (const size_t at = file.text.find('\0'); at != std::string::npos)
    refuse_at(file.name, int(std::ranges::count(file.text.substr(0, at), '\n')) + 1, "compile.zero_byte"_id);
}

Parcel describe(const CompileRequest& request) {
  Parcel parcel{{"instance", request.instance}};
  const std::vector<SourceFile> driver = driver_header_for(request.files);
  for (const auto* files : {&request.files, &driver, &stand_in_headers()}) {
    for (const SourceFile& file : *files) {
      if (std::ranges::count(parcel.list("name"), file.name) > 0) continue;
      parcel.add("name", file.name);
      parcel.add("text", file.text);
    }
  }
  parcel.add("option", fmt::format("-arch=sm_{}{}", request.architecture, is_specific(request) ? "a" : ""));
  parcel.add("option", request.as_written ? "-G" : "-lineinfo");
  parcel.add("option", "-std=c++20");
  parcel.add("option", fmt::format("--pre-include={}", kPreludeName));
  if (has_tile_code(request)) {
    parcel.add("option", "-enable-tile");
    parcel.add("option", "-diag-suppress=1444");  // the toolkit's own headers use types that it has deprecated
  }
  if (request.max_registers > 0) parcel.add("option", fmt::format("--maxrregcount={}", request.max_registers));
  for (const std::string& define : request.defines) parcel.add("option", "-D" + define);
  return parcel;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
    text.replace(at, from.size(), to);
}

std::string portable_log(const Parcel& answer) {
  std::string log = answer.text("log");
  replace_all(log, ptx::kToolkitMount, ptx::kToolkitFolder);
  return log;
}

// NVRTC runs ptxas too, which is the first to look inside an asm statement.
[[noreturn]] void refuse_source(const Parcel& answer) {
  const std::string log = portable_log(answer);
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

}  // namespace

bool has_tile_code(const CompileRequest& request) {
  return std::ranges::any_of(
      request.files, [](const SourceFile& file) { return file.text.find("__tile_global__") != std::string::npos; });
}

// Compilers run in the root folder, and name every file by its full path.
std::string with_portable_file_names(std::string ptx, const std::vector<std::string_view>& users_files) {
  replace_all(ptx, ptx::kToolkitMount, ptx::kToolkitFolder);
  for (size_t at = ptx.find(".file"); at != std::string::npos; at = ptx.find(".file", at + 1)) {
    const size_t first = ptx.find_first_of("\"\n", at) + 1;
    if (first == 0 || !std::string_view(ptx).substr(first - 1).starts_with("\"/")) continue;
    ptx.erase(first, ptx.find_first_not_of('/', first) - first);
    const std::string_view name = std::string_view(ptx).substr(first, ptx.find('"', first) - first);
    const bool is_escaped = name.find('\\') != std::string_view::npos;
    if (!is_escaped && std::ranges::none_of(users_files, [&](std::string_view it) { return it.ends_with(name); }))
      ptx.insert(first, ptx::kToolkitFolder);
  }
  return ptx;
}

Parcel Compiler::ask_nvrtc(const Parcel& request, Progress* progress) const try {
  if (toolkit_.nvrtc.empty()) refuse_missing("compile.nvrtc"_id);
  Parcel whole = request;
  whole["headers"] = toolkit_.headers;
  for (const std::string& folder : toolkit_.include_folders)
    whole.add("option", fmt::format("-I{}{}", ptx::kToolkitMount, folder));
  // NVRTC looks for its own second library by name alone.
  Process child({toolkit_.nvrtc_host, toolkit_.nvrtc},
                {options_.memory_bytes, "/", {}, progress, toolkit_.nvrtc.parent_path(), options_.seconds});
  child.write(whole.pack());
  return Parcel::read([&](size_t bytes) { return child.read(bytes); });
} catch (const ProcessFailed& failure) {
  refuse_failure("compile.the_compiler"_id, failure, options_);
}

Compiled Compiler::compile_ptx(const CompileRequest& request, Progress* progress) const try {
  const SourceFile& source = request.files.front();
  return {"ptxas", source.text, assemble(source.text, request.architecture, request.max_registers, false, progress)};
} catch (InputError& error) {
  for (Remark& remark : error.remarks) remark.file = request.files.front().name;
  throw;
}

// What is plainly the host's goes first. The compiler's errors then show what else is.
Parcel Compiler::compile_device_code(const CompileRequest& request, Progress* progress) const {
  DeviceCode code(request.files);
  const std::vector<SourceFile> stand_ins = stand_ins_for_host_headers(code.files(), toolkit_);
  for (int round = 1;; ++round) {
    CompileRequest device_only = request;
    device_only.files = code.files();
    std::ranges::copy(stand_ins, std::back_inserter(device_only.files));
    Parcel made = ask_nvrtc(describe(device_only), progress);
    const std::vector<Remark> errors = nvrtc_errors(portable_log(made));
    if (!made.has("failure")) return made;
    if (round < kMostRounds && code.cut_at(errors)) continue;
    if (const std::optional<Remark> cause = code.cause_of(errors))
      made["log"].insert(0, fmt::format("{}({}): {}\n", cause->file, cause->line, cause->message.english()));
    return made;
  }
}

Compiled Compiler::compile(const CompileRequest& request, Progress* progress) const {
  std::ranges::for_each(request.files, require_readable);
  const Parcel input = describe(request);
  const Parcel output = cache_.get(input, toolkit_.nvrtc, [&] {
    if (progress != nullptr) progress->begin("stage.compiling"_id);
    Parcel made = ask_nvrtc(input, progress);
    if (made.has("too_old")) throw ToolMissing(os::unpack_message(made.text("too_old")));
    require_architecture(made, request.architecture);
    // NVRTC takes no host code. It is left out only now, since a macro may be what marks a function for the device.
    if (made.has("failure")) made = compile_device_code(request, progress);
    made["ptx"] = with_portable_file_names(made.text("ptx"), input.list("name"));
    if (made.has("failure")) refuse_source(made);
    if (!has_tile_code(request)) made["tile_ir"].clear();
    return made;
  });
  return {output.text("compiler"), output.text("ptx"),    output.text("cubin"),
          output.text("tile_ir"),  output.text("symbol"), with_usual_places(portable_log(output))};
}

NvrtcFacts Compiler::facts() const {
  const Parcel answer = ask_nvrtc({}, nullptr);
  if (answer.has("failure")) refuse(os::unpack_message(answer.text("failure")));
  return {answer.text("compiler"), answer.get<int>("version"), answer.get_all<int>("architectures")};
}

// The tool reads a file called "input". It writes one called "output", or else to its standard output.
std::string Compiler::run_tool(const char* name, const os::Path& tool, const std::string& input,
                               std::vector<std::string> flags, Progress* progress) const try {
  Parcel key{{"tool", name}, {"input", input}};
  for (const std::string& flag : flags) key.add("flag", flag);
  const auto make = [&] {
    if (tool.empty()) refuse_missing(Message::as_is(name));
    if (progress != nullptr) progress->begin("stage.compiling"_id);
    const os::ScratchFolder folder;
    os::write_file(folder.path() / "input", input);
    flags.insert(flags.begin(), {tool, "input"});
    // tileiras would take its helpers from another toolkit if these named one.
    Process child(flags, {options_.memory_bytes,
                          folder.path(),
                          {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"},
                          progress,
                          {},
                          options_.seconds});
    const Process::Ending ending = child.wait();
    if (ending.status != 0) {
      throw InputError(
          {"compile.tool_failed"_id, {{"tool", name}, {"status", ending.status}, {"words", trimmed(ending.errors)}}},
          ptxas_errors(ending.errors, ""));
    }
    return Parcel{{"output", os::read_file_if_there(folder.path() / "output", kLargestOutput).value_or(ending.output)}};
  };
  return cache_.get(key, tool, make).text("output");
} catch (const ProcessFailed& failure) {
  refuse_failure(Message::as_is(name), failure, options_);
}

std::string Compiler::assemble(const std::string& ptx, int architecture, int max_registers, bool as_written,
                               Progress* progress) const {
  // Code for exactly one architecture, as the tile compiler's is, must be assembled as that.
  const bool has_suffix = ptx.find(fmt::format(".target sm_{}a", architecture)) != std::string::npos;
  std::vector<std::string> flags{"-o", "output", fmt::format("-arch=sm_{}{}", architecture, has_suffix ? "a" : ""),
                                 as_written ? "-g" : "-lineinfo"};
  if (max_registers > 0) flags.push_back(fmt::format("--maxrregcount={}", max_registers));
  return run_tool("ptxas", toolkit_.ptxas, ptx, flags, progress);
}

std::string Compiler::assemble_tiles(const std::string& tile_ir, int architecture, Progress* progress) const {
  return run_tool("tileiras", toolkit_.tileiras, tile_ir,
                  {"-o", "output", "--gpu-name", fmt::format("sm_{}", architecture), "--lineinfo"}, progress);
}

std::string Compiler::disassemble(const std::string& cubin, Progress* progress) const {
  return run_tool("nvdisasm", toolkit_.nvdisasm, cubin, {"--print-code"}, progress);
}

}  // namespace warploom::gpu
