#include "sim/trace/finding_kind.h"

#include <algorithm>

#include "sim/core/table.h"

namespace warploom {
namespace {

constexpr bool kEndangersGpu = true;

constexpr auto kFindingKinds = std::to_array<FindingTraits>({
    {FindingKind::out_of_bounds, "out_of_bounds", kEndangersGpu},
    {FindingKind::misaligned, "misaligned"},
    {FindingKind::race, "race"},
    {FindingKind::uninitialized, "uninitialized"},
    {FindingKind::barrier, "barrier", kEndangersGpu},
    {FindingKind::hang, "hang", kEndangersGpu},
    {FindingKind::assertion, "assert"},
    {FindingKind::trap, "trap"},
    {FindingKind::stack_overflow, "stack_overflow"},
    {FindingKind::limit, "limit", kEndangersGpu},
    {FindingKind::warp_rule, "warp_rule", kEndangersGpu},
    {FindingKind::atomic_scope, "atomic_scope"},
    {FindingKind::stale_read, "stale_read"},
    {FindingKind::shared_overlap, "shared_overlap"},
    {FindingKind::printf_format, "printf_format"},
    {FindingKind::bad_copy, "bad_copy", kEndangersGpu},
    {FindingKind::absent_block, "absent_block", kEndangersGpu},
    {FindingKind::broken_promise, "broken_promise", kEndangersGpu},
    {FindingKind::wrong_output, "wrong_output"},

    {FindingKind::wasted_sectors, "wasted_sectors"},
    {FindingKind::bank_conflicts, "bank_conflicts"},
    {FindingKind::constant_passes, "constant_passes"},
    {FindingKind::divergence, "divergence"},
    {FindingKind::partial_warp, "partial_warp"},
    {FindingKind::idle_sms, "idle_sms"},
    {FindingKind::spills, "spills"},
    {FindingKind::unwritten_output, "unwritten_output"},
    {FindingKind::optimised_away, "optimised_away"},
    {FindingKind::no_branch, "no_branch"},

    {FindingKind::host_pointer, "host_pointer"},
    {FindingKind::device_pointer, "device_pointer"},
    {FindingKind::null_pointer, "null_pointer"},
    {FindingKind::copy_size, "copy_size"},
    {FindingKind::copy_direction, "copy_direction"},
    {FindingKind::fill_value, "fill_value"},
    {FindingKind::pitch_ignored, "pitch_ignored"},
    {FindingKind::kernel_heap, "kernel_heap"},
    {FindingKind::bad_symbol, "bad_symbol"},
    {FindingKind::bad_handle, "bad_handle"},
    {FindingKind::bad_free, "bad_free"},
    {FindingKind::use_after_free, "use_after_free"},
    {FindingKind::leak, "leak"},
    {FindingKind::unwritten_input, "unwritten_input"},
    {FindingKind::unsynchronized, "unsynchronized"},
    {FindingKind::stream_race, "stream_race"},
    {FindingKind::unchecked_launch, "unchecked_launch"},
    {FindingKind::failed_launch, "failed_launch"},
    {FindingKind::failed_call, "failed_call"},
    {FindingKind::not_cooperative, "not_cooperative"},
    {FindingKind::lost_output, "lost_output"},
    {FindingKind::host_time, "host_time"},
    {FindingKind::other_device, "other_device"},
    {FindingKind::older_cuda, "older_cuda"},
    {FindingKind::crash, "crash"},
});
static_assert(has_a_row_for_each(kFindingKinds, &FindingTraits::kind, FindingKind::crash));

}  // namespace

std::span<const FindingTraits> finding_kinds() { return kFindingKinds; }

std::optional<FindingKind> finding_kind_named(std::string_view name) {
  const auto found = std::ranges::find(finding_kinds(), name, &FindingTraits::name);
  return found == finding_kinds().end() ? std::nullopt : std::optional(found->kind);
}

}  // namespace warploom
