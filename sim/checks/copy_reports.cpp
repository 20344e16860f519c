#include "sim/checks/copy_reports.h"

#include <algorithm>

#include "sim/ptx/matrices.h"

namespace warploom::checks {

using Stage = Agents::Stage;

MessageId CopyReports::starting(const Mark& mark, bool writes) const {
  if (kind_of(mark) == AsyncKind::matrix) return "agent.starts_a_product"_id;
  return writes ? "agent.starts_writing"_id : "agent.starts_reading"_id;
}

Message CopyReports::naming(const Message& message, const Culprit& who, MessageId verb, const Culprit& other) const {
  return message.with({"verb", verb})
      .with({"other", watch_.reporter.thread_name(other)})
      .with({"place", watch_.reporter.line_name(other.instruction, who.instruction)});
}

Message CopyReports::cure_for(const Mark& mark, Stage stage, const Culprit& who, bool overwrites) const {
  const bool is_its_own = culprit_of(mark).block == who.block && int(mark.thread) == who.thread;
  if (!agents_.is_live(mark)) return "agent.tell_of_the_wait"_id;
  if (const std::optional<Place> barrier = agents_.barrier_of(mark)) {
    return {overwrites && stage == Stage::written ? "agent.wait_until_empty"_id : "agent.wait_at_mbarrier"_id,
            {{"barrier", watch_.regions[barrier->region].element_at(barrier->offset)}}};
  }
  if (agents_.is_awaited(mark, stage)) return "agent.tell_of_the_wait"_id;
  if (kind_of(mark) == AsyncKind::copy) return "agent.wait_for_copies"_id;
  if (kind_of(mark) == AsyncKind::matrix) return "agent.wait_for_products"_id;
  const MessageId wait = stage == Stage::read ? "agent.wait_for_bulk_reads"_id : "agent.wait_for_bulk_writes"_id;
  return is_its_own ? Message(wait) : Message("agent.and_tell"_id, {{"wait", wait}});
}

Message CopyReports::too_early(const Culprit& who, MessageId verb, const Mark& earlier, Stage stage,
                               bool overwrites) const {
  MessageId what = stage == Stage::read ? "agent.copy_from_it"_id : "agent.copy_to_it"_id;
  if (kind_of(earlier) == AsyncKind::matrix) what = "agent.product_of_it"_id;
  return naming({"agent.under_way"_id, {{"what", what}, {"cure", cure_for(earlier, stage, who, overwrites)}}}, who,
                verb, culprit_of(earlier));
}

void CopyReports::access_is_early(const Access& access, int lane, const Extent& bytes, const Mark& earlier,
                                  Stage stage) {
  const Culprit who = watch_.culprit(access, lane);
  const Place place{access.offset(lane), access.area.region};
  const auto describe = [=, this, verb = verb_for(access.site->kind)](Finding& finding) {
    watch_.describe(finding, who, place, too_early(who, verb, earlier, stage, false));
  };
  if (access.site->kind != ptx::MemoryUse::Kind::load)
    return watch_.reporter.report(FindingKind::race, Severity::error, who, describe);
  watch_.doubt(FindingKind::race, Severity::error, who,
               lanes_below(int(bytes.end - bytes.first)) << (bytes.first - access.offset(lane)), describe);
}

void CopyReports::operation_is_early(const Mark& later, bool writes, Place place, const Mark& earlier, Stage stage) {
  const Culprit who = culprit_of(later);
  // An H100 starts a wgmma only when all four warps have come to it, though the PTX manual does not promise that.
  bool is_spared = false;
  const int first_warp = who.thread / kWarpSize / ptx::kWarpsInAGroup * ptx::kWarpsInAGroup;
  const int end = std::min(first_warp + ptx::kWarpsInAGroup, watch_.shape.warps_per_block());
  for (int warp = first_warp; kind_of(later) == AsyncKind::matrix && warp < end; ++warp)
    is_spared |= agents_.knowers(earlier, stage, warp, kAllLanes) != 0;
  watch_.reporter.report(
      FindingKind::race, is_spared ? Severity::warning : Severity::error, who, [&](Finding& finding) {
        watch_.describe(finding, who, place, too_early(who, starting(later, writes), earlier, stage, writes));
        if (is_spared) finding.message = sentences({finding.message, "agent.warpgroup_meets"_id});
      });
}

void CopyReports::follows_an_access(const Mark& later, bool writes, Place place, Stamp earlier, bool wrote) {
  const Culprit who = culprit_of(later);
  const Culprit other = culprit_of(earlier);
  MessageId cure = wrote ? "agent.after_the_stores"_id : "agent.after_the_reads"_id;
  if (watch_.shape.peer_of(who.block, 0) != watch_.shape.peer_of(other.block, 0)) cure = "race.between_blocks"_id;
  watch_.report(
      FindingKind::race, Severity::error, who, place,
      naming({"race.unordered"_id, {{"other_verb", wrote ? "kernel.writes"_id : "kernel.reads"_id}, {"cure", cure}}},
             who, starting(later, writes), other));
}

void CopyReports::read_came_first(Stamp read, Place place, const Mark& later) {
  const Culprit who = culprit_of(read);
  watch_.report(FindingKind::race, Severity::error, who, place,
                too_early(who, "kernel.reads"_id, later, Stage::written, false));
}

// The PTX manual asks for a fence in all these cases. Those that NVIDIA's own libraries leave out are warnings.
void CopyReports::store_is_unfenced(const Mark& later, bool writes, Place place, Stamp store) {
  const Culprit who = culprit_of(later);
  const bool uses_the_value = !writes || watch_.survey.manners[later.instruction].reduces;
  const bool is_shared = watch_.regions[place.region].space == ptx::Space::shared;
  watch_.report(FindingKind::race, uses_the_value && is_shared ? Severity::error : Severity::warning, who, place,
                naming("agent.unfenced_store"_id, who, starting(later, writes), culprit_of(store)));
}

void CopyReports::copy_is_unfenced(const Mark& later, Place place, const Mark& copy) {
  const Culprit who = culprit_of(later);
  watch_.report(FindingKind::race, Severity::warning, who, place,
                naming("agent.unfenced_copy"_id, who, starting(later, false), culprit_of(copy)));
}

void CopyReports::map_is_unfenced(const Access& access, Stamp store) {
  const Culprit who = watch_.culprit(access, first_lane(access.lanes));
  watch_.report(FindingKind::race, Severity::error, who, {access.origin, access.area.region},
                naming("agent.unfenced_map"_id, who, "kernel.reads"_id, culprit_of(store)));
}

}  // namespace warploom::checks
