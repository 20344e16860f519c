// The kinds of finding. docs/findings.md has an example of each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace warploom {

// clang-format off
enum class FindingKind : uint8_t {
  // A kernel's mistakes
  out_of_bounds, misaligned, race, uninitialized, barrier, hang, assertion, trap, stack_overflow, limit, warp_rule,
  atomic_scope, stale_read, shared_overlap, printf_format, bad_copy, absent_block, broken_promise, wrong_output,
  // Advice
  wasted_sectors, bank_conflicts, constant_passes, divergence, partial_warp, idle_sms, spills, unwritten_output,
  optimised_away, no_branch,
  // The host's mistakes
  host_pointer, device_pointer, null_pointer, copy_size, copy_direction, fill_value, pitch_ignored, kernel_heap,
  bad_symbol, bad_handle, bad_free, use_after_free, leak, unwritten_input, unsynchronized, stream_race,
  unchecked_launch, failed_launch, failed_call, not_cooperative, lost_output, host_time, other_device, older_cuda, crash,
};
// clang-format on

struct FindingTraits {
  FindingKind kind;
  std::string_view name;       // in JSON, in saved traces and in a lesson's claims
  bool endangers_gpu = false;  // as an error, it could hang a real GPU or corrupt its memory
};

std::span<const FindingTraits> finding_kinds();
inline const FindingTraits& traits_of(FindingKind kind) { return finding_kinds()[size_t(kind)]; }
inline std::string_view name_of(FindingKind kind) { return traits_of(kind).name; }
std::optional<FindingKind> finding_kind_named(std::string_view name);

}  // namespace warploom
