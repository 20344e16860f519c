#include "sim/checks/doubts.h"

namespace warploom::checks {

Doubts::Case& Doubts::case_of(const Concern& concern) {
  const auto [entry, is_new] = cases_.try_emplace(concern);
  if (is_new) entry->second.bit = uint64_t{1} << cases_.size() % 64;
  return entry->second;
}

// Each thread number keeps one example of a concern: the first in the block that ran last.
DoubtId Doubts::raise(const Concern& concern, int reader, const Culprit& culprit, Describe describe) {
  Case& known = case_of(concern);
  DoubtId& id = known.by_reader[reader];
  if (id == 0) {
    id = DoubtId(nodes_.size());
    nodes_.emplace_back();
  } else if (nodes_[id].culprit.block == culprit.block) {
    return id;
  }
  nodes_[id] = {known.bit, {}, concern, culprit, std::move(describe)};
  return id;
}

DoubtId Doubts::merge(DoubtId a, DoubtId b) {
  const uint64_t both = nodes_[a].concerns | nodes_[b].concerns;
  if (both == nodes_[a].concerns) return a;
  if (both == nodes_[b].concerns) return b;
  const auto [entry, is_new] = merged_.try_emplace({a, b}, DoubtId(nodes_.size()));
  if (is_new) nodes_.push_back({both, {a, b}});
  return entry->second;
}

void Doubts::report(DoubtId doubt) {
  if (doubt == 0) return;
  const Node& node = nodes_[doubt];
  report(node.parts.first);
  report(node.parts.second);
  if (node.describe && !std::exchange(case_of(node.concern).is_reported, true))
    reporter_.report(node.concern.kind, node.concern.severity, node.culprit, node.describe);
}

void Doubts::add_counts(Findings& findings) const {
  for (const auto& [concern, known] : cases_) {
    Finding* finding = findings.find(concern.kind, concern.severity, kernel_.module->file_of(concern.instruction),
                                     kernel_.instruction(concern.instruction).source.line);
    if (finding != nullptr && known.times > 0) finding->count += known.times - uint64_t(known.is_reported);
  }
}

}  // namespace warploom::checks
