#include "app/native/older_cuda.h"

#include <algorithm>
#include <array>
#include <regex>

#include "sim/core/text.h"

namespace warploom::runtime {
namespace {

struct Removed {
  const char* name;
  const char* today;
  MessageId note = "older.removed"_id;
};

constexpr MessageId kProperty = "older.property"_id;
constexpr MessageId kLocation = "older.location"_id;

constexpr auto kRemoved = std::to_array<Removed>({
    {"cudaThreadSynchronize", "cudaDeviceSynchronize"},
    {"cudaThreadExit", "cudaDeviceReset"},
    {"cudaThreadSetLimit", "cudaDeviceSetLimit"},
    {"cudaThreadGetLimit", "cudaDeviceGetLimit"},
    {"cudaThreadSetCacheConfig", "cudaDeviceSetCacheConfig"},
    {"cudaThreadGetCacheConfig", "cudaDeviceGetCacheConfig"},
    {"__shfl", "__shfl_sync(mask, ...)"},
    {"__shfl_up", "__shfl_up_sync(mask, ...)"},
    {"__shfl_down", "__shfl_down_sync(mask, ...)"},
    {"__shfl_xor", "__shfl_xor_sync(mask, ...)"},
    {"nvToolsExt.h", "nvtx3/nvToolsExt.h"},
    {"clockRate", "cudaDevAttrClockRate", kProperty},
    {"memoryClockRate", "cudaDevAttrMemoryClockRate", kProperty},
    {"computeMode", "cudaDevAttrComputeMode", kProperty},
    {"deviceOverlap", "cudaDevAttrGpuOverlap", kProperty},
    {"kernelExecTimeoutEnabled", "cudaDevAttrKernelExecTimeout", kProperty},
    {"maxTexture1DLinear", "cudaDevAttrMaxTexture1DLinearWidth", kProperty},
    {"singleToDoublePrecisionPerfRatio", "cudaDevAttrSingleToDoublePrecisionPerfRatio", kProperty},
    {"cooperativeMultiDeviceLaunch", "cudaDevAttrCooperativeLaunch", kProperty},
    {"cudaMemPrefetchAsync", "cudaMemPrefetchAsync(pointer, bytes, {cudaMemLocationTypeDevice, device}, 0, stream)",
     kLocation},
    {"cudaMemAdvise", "cudaMemAdvise(pointer, bytes, advice, {cudaMemLocationTypeDevice, device})", kLocation},
    {"cudaMemLocation", "{cudaMemLocationTypeDevice, device}", "older.some_location"_id},
    {"cudaGraphAddDependencies", "cudaGraphAddDependencies(graph, from, to, nullptr, count)", "older.changed"_id},
});

const Removed* first_named_in(const std::string& text) {
  const auto* found = std::ranges::find_if(kRemoved, [&](const Removed& it) {
    return text.find(it.name) != std::string::npos &&
           std::regex_search(text, std::regex(fmt::format(R"(\b{}\b)", it.name)));
  });
  return found == kRemoved.end() ? nullptr : found;
}

}  // namespace

// add.cu(12): error: identifier "cudaThreadSynchronize" is undefined
// main.cpp:12:3: error: 'cudaThreadSynchronize' was not declared in this scope
// The source's own line comes next. An error about a call's arguments may name the call only there.
std::vector<Finding> older_cuda_in(std::string_view errors) {
  static const std::regex place(R"(^(.+?)(?:\((\d+)\)|:(\d+):\d+): (?:fatal )?error: )");
  const std::vector<std::string_view> lines = split(errors, '\n');
  std::vector<Finding> notes;
  for (size_t i = 0; i + 1 < lines.size(); ++i) {
    const std::string line(lines[i].substr(0, 1000));
    std::smatch match;
    if (!std::regex_search(line, match, place)) continue;
    const Removed* removed = first_named_in(match.suffix());
    if (removed == nullptr || removed->name == std::string_view("cudaMemLocation")) {
      const Removed* call = first_named_in(std::string(lines[i + 1].substr(0, 1000)));
      if (call != nullptr && std::string_view(call->today).starts_with(fmt::format("{}(", call->name))) removed = call;
    }
    if (removed == nullptr) continue;
    const Finding note{FindingKind::older_cuda, Severity::note, match[1], std::stoi(match[match[2].matched ? 2 : 3]),
                       Message(removed->note, {{"name", removed->name}, {"today", removed->today}})};
    const auto is_same = [&](const Finding& it) { return it.message == note.message && it.file == note.file; };
    if (std::ranges::none_of(notes, is_same)) notes.push_back(note);
  }
  return notes;
}

Message explain_what_is_gone(std::string_view errors) {
  const auto says = [&](std::string_view words) { return errors.find(words) != std::string_view::npos; };
  if (says("texture is not a template") || says("surface is not a template") || says("cudaBindTexture"))
    return "older.texture_references"_id;
  if (says("__host__ function(\"cudaDeviceSynchronize\")")) return "older.waits_in_a_kernel"_id;
  return {};
}

}  // namespace warploom::runtime
