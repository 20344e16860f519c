#include "sim/checks/neighbours.h"

namespace warploom::checks {

void NeighbourChecker::block_starts(uint64_t /*block*/, size_t seat, Attention attention) {
  dynamic_.take(seat).clear();
  attention.listen(Topic::accesses, !origins_.arrays.empty());
  attention.listen(Topic::asynchrony, !origins_.arrays.empty());
}

// It is not known by which name a bulk copy writes.
void NeighbourChecker::starts(const AsyncOperation& operation) {
  if (operation.kind != AsyncKind::copy && !operation.writes.empty()) dynamic_->clear();
}

void NeighbourChecker::accesses(const Access& access) {
  const int array = origins_.array_of[access.site->instruction];
  if (array < 0 || access.area.peer != Area::kOwn) return;
  const bool is_local = origins_.arrays[array].end != 0;
  if (is_local && access.area.space == ptx::Space::local) check_local(access, origins_.arrays[array]);
  if (!is_local && access.area.space == ptx::Space::shared && array < kWarpSize) check_dynamic(access, array);
}

void NeighbourChecker::check_local(const Access& access, const Origins::Array& array) {
  const int64_t start = access.frame + int64_t(variable_offsets_[array.variable]) + array.start;
  const int64_t size = array.end - array.start;
  if (access.first() >= start && access.end() <= start + size) return;
  for (const int lane : LanesOf(access.lanes)) {
    const int64_t offset = access.offset(lane) - start;
    if (offset >= 0 && offset + access.site->bytes <= size) continue;
    const Culprit culprit = watch_.culprit(access, lane);
    watch_.reporter.report(FindingKind::out_of_bounds, Severity::error, culprit, [&](Finding& finding) {
      watch_.describe(
          finding, culprit, {access.offset(lane), access.area.region},
          {"address.in_next_array"_id, {{"verb", verb_for(access.site->kind)}, {"offset", offset}, {"bytes", size}}});
    });
  }
}

// Two names for one array are fine. The mistake is to expect back by one name what has been written over by the other.
void NeighbourChecker::check_dynamic(const Access& access, int array) {
  if (dynamic_->size() < access.area.bytes) dynamic_->resize(access.area.bytes);
  for (const int lane : LanesOf(access.lanes)) {
    History* const first = &(*dynamic_)[access.offset(lane)];
    if (access.site->kind != ptx::MemoryUse::Kind::store && has_lane(first->arrays, array) &&
        origins_.array_of[first->writer] != array)
      report_overlap(access, lane, array, first->writer);
    if (access.site->kind == ptx::MemoryUse::Kind::load) continue;
    for (History& byte : std::span(first, access.site->bytes))
      byte = {byte.arrays | lane_bit(array), access.site->instruction};
  }
}

void NeighbourChecker::report_overlap(const Access& access, int lane, int array, int writer) {
  const ptx::Module& module = *watch_.kernel.module;
  const ptx::Variable& read = module.variables[origins_.arrays[array].variable];
  const ptx::Variable& written = module.variables[origins_.arrays[origins_.array_of[writer]].variable];
  const Culprit culprit = watch_.culprit(access, lane);
  // The cure is at the second declaration, so the finding goes there if that is known.
  const ptx::SourceLine place =
      std::max(read.declared_at, written.declared_at).value_or(module.instructions[culprit.instruction].source);
  watch_.reporter.report_at(place, FindingKind::shared_overlap, Severity::error, culprit, [&](Finding& finding) {
    finding.buffer = ptx::readable_name(read.name);
    finding.message = {"shared.overlap"_id,
                       {{"thread", watch_.reporter.thread_name(culprit)},
                        {"read", *finding.buffer},
                        {"written", ptx::readable_name(written.name)},
                        {"read_at", watch_.reporter.line_name(culprit.instruction, culprit.instruction)},
                        {"written_at", watch_.reporter.line_name(writer, culprit.instruction)}}};
  });
}

}  // namespace warploom::checks
