// Tells a journal which bytes one host thread's blocks reach, and has it save those that are about to change.
#pragma once

#include "sim/trace/observer.h"

namespace warploom::launch {

class JournalKeeper final : public Observer {
 public:
  explicit JournalKeeper(Journal& journal) : journal_(journal) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::device_accesses);
    attention.listen(Topic::asynchrony);
  }

  void accesses(const Access& access) override {
    if (access.area.space != ptx::Space::global && access.area.space != ptx::Space::constant) return;
    const Extent bytes{uint64_t(access.first()), uint64_t(access.end())};
    note(access.area.allocation, use_of(access.site->kind, bytes, access.site->instruction));
    if (const auto pitch = journal_.pitches.find(access.area.allocation); pitch != journal_.pitches.end())
      row_uses_[{pitch->first, access.site->instruction}].add({bytes, widest(access, pitch->second)});
  }

  void starts(const AsyncOperation& operation) override {
    const Piece* piece = operation.kind == AsyncKind::copy ? nullptr : operation.global_piece();
    if (piece == nullptr) return;
    for (const Extent& run : piece->runs)
      note(piece->area.allocation, use_of(operation.global_use(), run, operation.instruction));
  }

  void uses_image(size_t allocation, const Use& use) override { note(allocation, use); }

  // Once the launch is known to stand.
  void hand_over(size_t allocations) const {
    journal_.uses.resize(allocations);
    for (size_t i = 0; i < uses_.size(); ++i) journal_.uses[i].add(uses_[i]);
    for (const auto& [place, use] : row_uses_) journal_.row_uses[place].add(use);
  }

 private:
  static Use use_of(ptx::MemoryUse::Kind kind, const Extent& bytes, int instruction) {
    using Kind = ptx::MemoryUse::Kind;
    return {kind == Kind::store ? Extent() : bytes, kind == Kind::store ? bytes : Extent(),
            kind == Kind::load ? Extent() : bytes,  false,
            kind == Kind::store ? -1 : instruction, kind == Kind::load ? -1 : instruction};
  }

  static uint64_t widest(const Access& access, uint64_t pitch) {
    const uint64_t within_one_row = access.first() % pitch + (access.end() - access.first());
    if (within_one_row <= pitch) return within_one_row;
    uint64_t last = 0;
    for (const int lane : LanesOf(access.lanes)) last = std::max(last, access.offset(lane) % pitch);
    return last + access.site->bytes;
  }

  void note(size_t allocation, const Use& use) {
    if (uses_.size() <= allocation) uses_.resize(allocation + 1);
    uses_[allocation].add(use);
    if (!use.written.empty()) journal_.save(allocation, use.written);
  }

  Journal& journal_;
  std::vector<Use> uses_;  // by allocation
  RowUses row_uses_;
};

}  // namespace warploom::launch
