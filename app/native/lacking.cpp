#include "app/native/lacking.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "app/native/older_cuda.h"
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
    {"cuTensorMapEncodeIm2col", "native.im2col"_id},
    {"cudaIpc", "native.ipc"_id},
});

// Empty for a name that is not NVIDIA's.
Message part_of(std::string_view name) {
  // A C++ function is the program's own, whatever it is called.
  if (name.find('(') != std::string_view::npos) return {};
  for (const auto& [start, library] : kLibraries) {
    if (name.starts_with(start)) return Message::as_is(library);
  }
  for (const auto& [start, feature] : kFeatures) {
    if (name.starts_with(start)) return feature;
  }
  const auto is_like = [&](std::string_view start) {
    return name.starts_with(start) && name.size() > start.size() && std::isupper(uint8_t(name[start.size()])) != 0;
  };
  if (is_like("cuda")) return "native.runtime_calls"_id;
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

std::string_view undefined_in(std::string_view line) { return between(line, "undefined reference to `", "'"); }

}  // namespace

Message explain_failed_build(const std::string& said) {
  std::set<std::string> undefined;
  for (const std::string_view line : split(said, '\n')) {
    if (const std::string_view function = undefined_in(line); !function.empty()) undefined.emplace(function);
    const std::string_view header = between(line, "fatal error: ", ": No such file");
    if (part_of(header).empty()) continue;
    const bool is_served = header.starts_with("cublas") || header.starts_with("curand");
    return {is_served ? "native.no_header"_id : "native.lacks_header"_id,
            {{"part", part_of(header)}, {"header", header}}};
  }
  if (undefined.contains("main")) return "native.no_main"_id;
  if (!undefined.empty()) return {"native.undefined"_id, {{"names", some_of(undefined)}}};
  if (gpu::wants_specific_target(said)) return {"native.needs_specific_target"_id, {{"said", said}}};
  Message advice = explain_what_is_gone(said);
  if (said.find("requires separate compilation") != std::string::npos ||
      said.find("Unresolved extern function") != std::string::npos)
    advice = "native.needs_linking"_id;
  return joined("text.lines"_id, std::array{Message("native.does_not_build"_id, {{"said", said}}), advice});
}

std::string stand_ins_for_undefined(std::string_view said) {
  std::set<std::string_view> names;
  for (const std::string_view line : split(said, '\n')) {
    if (const std::string_view name = undefined_in(line); !part_of(name).empty()) names.insert(name);
  }
  std::string source = names.empty() ? "" : "#include <warploom_lacking.h>\n";
  for (const std::string_view name : names) source += fmt::format("LACKING({})\n", name);
  return source;
}

Message describe_lacking_call(std::string_view name) {
  return {"native.lacks_call"_id, {{"call", name}, {"part", part_of(name)}}};
}

}  // namespace warploom::runtime
