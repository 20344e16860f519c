#include "app/native/lacking.h"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>

#include "gpu/compile/specific_target.h"
#include "sim/core/error.h"
#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

constexpr size_t kMostNames = 4;

// By how the names of its functions and headers start. The first match counts.
constexpr auto kLibraries = std::to_array<std::pair<std::string_view, std::string_view>>({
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
});
constexpr auto kFeatures = std::to_array<std::pair<std::string_view, MessageId>>({
    {"cudaGraphics", "native.graphics"_id},
    {"cudaGL", "native.graphics"_id},
    {"cudaGraph", "native.graphs"_id},
    {"cudaStreamBeginCapture", "native.graphs"_id},
    {"cudaStreamEndCapture", "native.graphs"_id},
    {"cuTensorMapEncodeIm2col", "native.im2col"_id},
    {"cudaIpc", "native.ipc"_id},
});

// Empty for a name that is not NVIDIA's.
Message part_of(std::string_view name) {
  for (const auto& [start, library] : kLibraries) {
    if (name.starts_with(start)) return Message::as_is(library);
  }
  for (const auto& [start, feature] : kFeatures) {
    if (name.starts_with(start)) return feature;
  }
  const auto is_like = [&](std::string_view start) {
    return name.starts_with(start) && name.size() > start.size() && std::isupper(uint8_t(name[start.size()])) != 0;
  };
  // A C++ function is the program's own, whatever it is called.
  if (name.find('(') != std::string_view::npos) return {};
  if (is_like("cuda") || is_like("__cuda")) return "native.runtime_calls"_id;
  return is_like("cu") ? "native.driver_api"_id : Message();
}

Message some_of(const std::set<std::string>& names) {
  std::vector<Message> first;
  for (const std::string& name : names | std::views::take(kMostNames)) first.push_back(Message::as_is(name));
  const Message list = joined("text.list"_id, first);
  return names.size() == first.size()
             ? list
             : Message("native.and_more"_id, {{"names", list}, {"more", names.size() - first.size()}});
}

std::string_view between(std::string_view line, std::string_view before, std::string_view after) {
  const size_t at = line.find(before);
  const size_t end = line.rfind(after);
  if (at == std::string_view::npos || end == std::string_view::npos || end < at + before.size()) return "";
  return line.substr(at + before.size(), end - at - before.size());
}

}  // namespace

Message explain_failed_build(const std::string& said) {
  std::map<std::string, std::set<std::string>> missing;  // by part, in the order of their English names
  for (const std::string_view line : split(said, '\n')) {
    const std::string_view function = between(line, "undefined reference to `", "'");
    const std::string_view header = between(line, "fatal error: ", ": No such file");
    if (!function.empty()) missing[part_of(function).english()].emplace(function);
    if (!part_of(header).empty()) missing[part_of(header).english()].emplace(header);
  }
  std::vector<Message> parts;
  for (const auto& [part, names] : missing) {
    if (!part.empty())
      parts.push_back({"native.part"_id, {{"part", part_of(*names.begin())}, {"names", some_of(names)}}});
  }
  if (!parts.empty()) return {"native.lacking"_id, {{"parts", joined("text.list"_id, parts)}}};
  if (missing[""].contains("main")) return "native.no_main"_id;
  if (!missing[""].empty()) return {"native.undefined"_id, {{"names", some_of(missing[""])}}};
  if (gpu::wants_specific_target(said)) return {"native.needs_specific_target"_id, {{"said", said}}};
  if (said.find("requires separate compilation") != std::string::npos) return "native.dynamic_parallelism"_id;
  if (said.find("Unresolved extern function") != std::string::npos) return "native.separate_code"_id;
  return {"native.does_not_build"_id, {{"said", said}}};
}

bool is_nvidias_library(std::string_view name) { return name.starts_with("cuda") || !part_of(name).empty(); }

}  // namespace warploom::runtime
