#include "app/native/nvcc.h"

#include <cuda_runtime_api.h>

#include <algorithm>

#include "app/native/lacking.h"
#include "app/native/older_cuda.h"
#include "sim/os/surroundings.h"

namespace warploom::runtime {
namespace {

constexpr int kMajorVersion = 13;  // the runtime's structs change with it

os::Path on_the_path(const std::string& program) {
  for (const os::Path& folder : os::search_path()) {
    if (std::error_code ignored; is_regular_file(folder / program, ignored)) return folder / program;
  }
  return {};
}

bool asks_for_tiles(const std::string& said) {
  return said.find("-enable-tile") != std::string::npos || said.find("cuda_tile.h") != std::string::npos;
}

void enable_tiles(Words& words) {
  words = with_at_least("c++20", words);
  words.emplace_back("-enable-tile");
}

}  // namespace

os::Path client_folder() { return os::program_folder().parent_path() / "lib" / "warploom"; }

Nvcc::Nvcc(const gpu::Toolkit& toolkit, const gpu::Compiler::Options& limits, Progress* progress)
    : path(toolkit.ptxas.parent_path() / "nvcc"),
      headers_(toolkit.headers),
      limits_(limits),
      cache_(limits.cache, false),
      progress_(progress) {
  if (CUDART_VERSION / 1000 != kMajorVersion)
    throw gpu::ToolMissing(Message("native.wrong_headers"_id, {{"wanted", kMajorVersion}}));
  if (toolkit.ptxas.empty() || !exists(path)) throw gpu::ToolMissing("native.no_nvcc"_id);
  version = checked_version();
  host_compiler = choose_host_compiler();
  const std::string name = host_compiler;
  addr2line = name.substr(0, name.rfind("g++")) + "addr2line";
  if (!exists(addr2line)) addr2line = on_the_path("addr2line");
}

std::string Nvcc::checked_version() const {
  const auto ask = [&] { return os::Parcel{{"said", run_once({"--version"}, {}, os::ScratchFolder().path()).output}}; };
  const std::string said = cache_.get({{"nvcc", "version"}}, path, ask).text("said");
  const size_t first = said.find("release ") + 8;
  const std::string number = said.substr(std::min(first, said.size()), said.find(',', first) - first);
  if (!number.starts_with(fmt::format("{}.", kMajorVersion)))
    throw gpu::ToolMissing(
        Message("native.wrong_nvcc"_id, {{"wanted", kMajorVersion}, {"path", path.string()}, {"found", number}}));
  return "nvcc " + number;
}

bool Nvcc::accepts(const os::Path& compiler) const {
  const auto ask = [&] {
    const Words words{"-ccbin", compiler, "-E", "-x", "cu", "/dev/null", "-o", "/dev/null"};
    return os::Parcel{{"status", std::to_string(run_once(words, {}, os::ScratchFolder().path()).status)}};
  };
  return cache_.get({{"accepted by", version}}, compiler, ask).text("status") == "0";
}

// Only the system's own compiler finds the system's headers and libraries. A build folder has a second to fall back on.
os::Path Nvcc::choose_host_compiler() const {
  if (const std::optional<std::string> chosen = os::environment("NVCC_CCBIN")) return *chosen;
  const os::Path systems = on_the_path("g++");
  const os::Path ours = os::read_file_if_there(client_folder() / "host_compiler", 4096).value_or("");
  if (systems.empty() && ours.empty()) throw gpu::ToolMissing("native.no_compiler"_id);
  return ours.empty() || (!systems.empty() && accepts(systems)) ? systems : ours;
}

// -arch=compute_90a would add PTX for compute_90. Host code gets line numbers and, as with nvcc alone, no optimising.
Words Nvcc::own_flags(const Target& target, bool has_debug_code) {
  const os::Path client = client_folder();
  Words flags{fmt::format("-gencode=arch=compute_{0},code=compute_{0}", target.name()),
              "--compress-mode=none",
              "-Wno-deprecated-gpu-targets",
              "-Xcompiler=-g1,-fno-optimize-sibling-calls",
              "-L" + (client / "stand_ins").string(),
              "-isystem=" + (client / "include").string(),
              "-isystem=" + (client / "library_headers").string()};
  if (!has_debug_code) flags.emplace_back("-lineinfo");
  return flags;
}

os::Process::Ending Nvcc::run_once(Words words, const os::Path& folder, const os::Path& scratch) const try {
  words.insert(words.begin(), path);
  os::Process child(
      words,
      {limits_.memory_bytes, folder, {"LC_ALL=C", "TMPDIR=" + scratch.string()}, progress_, {}, limits_.seconds});
  return child.wait();
} catch (const os::ProcessFailed& failure) {
  if (failure.why == os::ProcessFailed::Why::timed_out)
    throw gpu::ToolFailed({"compile.stalled"_id, {{"tool", "nvcc"}}});
  refuse("native.nvcc_too_slow"_id, {{"seconds", limits_.seconds}});
}

Nvcc::Outcome Nvcc::run(Words words, const os::Path& folder, const os::Path& scratch) const {
  const os::Path lacking = scratch / "lacking.c";
  const std::string older_runtime = "-I" + (client_folder() / "older").string();
  const std::string older_headers =
      fmt::format("-isystem={}/nvtx3,{}/library_headers/nvtx3", headers_.string(), client_folder().string());
  const auto has = [&](const std::string& word) { return std::ranges::count(words, word) > 0; };
  for (Outcome outcome;;) {
    outcome.ending = run_once(words, folder, scratch);
    const std::string& said = outcome.ending.errors;
    if (!has("-enable-tile") && !has("--enable-tile") && asks_for_tiles(said)) {
      enable_tiles(words);
    } else if (said.find("requires at least C++") != std::string::npos && words != with_at_least("c++17", words)) {
      words = with_at_least("c++17", words);
    } else if (said.find("nvToolsExt.h: No such file") != std::string::npos && !has(older_headers)) {
      outcome.older_errors += said;
      words.push_back(older_headers);
    } else if (outcome.ending.status != 0 && !has(older_runtime) && !older_cuda_in(said).empty()) {
      outcome.older_errors += said;
      words.insert(words.begin(), {older_runtime, "-include", "cuda_runtime.h"});
    } else if (const std::string source = stand_ins_for_undefined(said); !source.empty() && !has(lacking)) {
      os::write_file(lacking, source);
      words.push_back(lacking);
    } else {
      return outcome;
    }
  }
}

}  // namespace warploom::runtime
