#include "gpu/compile/specific_target.h"

#include <algorithm>
#include <array>

#include "sim/core/text.h"

namespace warploom::gpu {
namespace {

constexpr std::array kSpecificInstructions{"wgmma.", "setmaxnreg", "tensormap.replace", "tensormap_replace"};
constexpr std::array kSpecificSigns{
    "__CUDA_ARCH_FEAT_SM",       "__CUDA_ARCH_SPECIFIC__", "__CUDA_ARCH_FAMILY_SPECIFIC__",
    "__CUDA_ARCH_HAS_FEATURE__", "NV_HAS_FEATURE_SM_",     "tcgen05"};

bool has_any_of(std::string_view text, const auto& words) {
  return std::ranges::any_of(words, [&](const char* word) { return text.find(word) != std::string_view::npos; });
}

}  // namespace

bool mentions_specific_target(std::string_view source) {
  return has_any_of(source, kSpecificInstructions) || has_any_of(source, kSpecificSigns);
}

bool wants_specific_target(std::string_view complaint) {
  return std::ranges::any_of(split(complaint, '\n'), [](std::string_view line) {
    return has_any_of(line, std::array{"_is_not_supported_before_SM_90a", "_is_only_supported_on_SM_90a"}) ||
           (has_any_of(line, std::array{"not supported on .target 'sm_90'"}) &&
            has_any_of(line, kSpecificInstructions));
  });
}

}  // namespace warploom::gpu
