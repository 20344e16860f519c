#include "app/cuda/lacking.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostNames = 4;
constexpr std::string_view kWhere = "docs/programs.md lists what is covered";

// By how the names of its functions and headers start. The first match counts.
constexpr auto kParts = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"cublas", "cuBLAS"},
    {"cufft", "cuFFT"},
    {"curand", "cuRAND"},
    {"cusparse", "cuSPARSE"},
    {"cusolver", "cuSOLVER"},
    {"cudnn", "cuDNN"},
    {"nccl", "NCCL"},
    {"npp", "NPP"},
    {"nvjpeg", "nvJPEG"},
    {"nvrtc", "NVRTC"},
    {"nvml", "NVML"},
    {"cudaGraphics", "graphics interoperation"},
    {"cudaGL", "graphics interoperation"},
    {"cudaGraph", "CUDA graphs"},
    {"cudaStreamBeginCapture", "CUDA graphs"},
    {"cudaStreamEndCapture", "CUDA graphs"},
    {"cudaIpc", "memory shared between processes"},
});

// Empty for a name that is not NVIDIA's.
std::string_view part_of(std::string_view name) {
  for (const auto& [start, part] : kParts) {
    if (name.starts_with(start)) return part;
  }
  const auto is_like = [&](std::string_view start) {
    return name.starts_with(start) && name.size() > start.size() && std::isupper(uint8_t(name[start.size()])) != 0;
  };
  // A C++ function is the program's own, whatever it is called.
  if (name.find('(') != std::string_view::npos) return "";
  return is_like("cuda") || is_like("__cuda") ? "runtime calls" : is_like("cu") ? "the driver API" : "";
}

std::string some_of(const std::set<std::string>& names) {
  const std::vector<std::string> first(names.begin(), std::next(names.begin(), std::min(names.size(), kMostNames)));
  return listed(first) + (names.size() > kMostNames ? fmt::format(" and {} more", names.size() - kMostNames) : "");
}

std::string_view between(std::string_view line, std::string_view before, std::string_view after) {
  const size_t at = line.find(before);
  const size_t end = line.rfind(after);
  if (at == std::string_view::npos || end == std::string_view::npos || end < at + before.size()) return "";
  return line.substr(at + before.size(), end - at - before.size());
}

}  // namespace

std::string explain_failed_build(const std::string& said) {
  std::map<std::string_view, std::set<std::string>> missing;
  for (const std::string_view line : split(said, '\n')) {
    const std::string_view function = between(line, "undefined reference to `", "'");
    const std::string_view header = between(line, "fatal error: ", ": No such file");
    if (!function.empty()) missing[part_of(function)].emplace(function);
    if (!part_of(header).empty()) missing[part_of(header)].emplace(header);
  }
  std::vector<std::string> parts;
  for (const auto& [part, names] : missing) {
    if (!part.empty()) parts.push_back(fmt::format("{} ({})", part, some_of(names)));
  }
  if (!parts.empty()) return fmt::format("the program uses what the simulator lacks: {}. {}", listed(parts), kWhere);
  if (missing[""].contains("main")) return "the program has no main(). `warploom run` runs a kernel alone";
  if (!missing[""].empty())
    return fmt::format("nothing defines {}. Is a source missing from the command, or a library?", some_of(missing[""]));
  if (said.find("requires separate compilation") != std::string::npos)
    return fmt::format("the program launches a kernel from a kernel, and the simulator lacks dynamic parallelism. {}",
                       kWhere);
  return "the program does not build:\n" + said;
}

bool is_nvidias_library(std::string_view name) { return name.starts_with("cuda") || !part_of(name).empty(); }

void require_supported_flag(std::string_view flag) {
  flag.remove_prefix(std::min(flag.find_first_not_of('-'), flag.size()));
  const std::string_view name = flag.substr(0, flag.find('='));
  if ((name == "rdc" || name == "dc" || name == "relocatable-device-code") && !flag.ends_with("false"))
    refuse(
        "separately compiled device code is not supported: a kernel's functions must be in its own source or its "
        "headers");
  if (name == "arch" || name == "gpu-architecture" || name == "gencode" || name == "code")
    refuse("the architecture is that of the simulated GPU: choose it with --model, and not with -{}", name);
}

}  // namespace warploom::runtime
