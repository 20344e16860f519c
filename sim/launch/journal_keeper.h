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
    if (!is_on_the_device(access)) return;
    const Extent bytes{uint64_t(access.first()), uint64_t(access.end())};
    note(access.area.allocation, access.site->kind, bytes, access.site->instruction);
    if (const auto pitch = journal_.pitches.find(access.area.allocation); pitch != journal_.pitches.end())
      row_uses_[{pitch->first, access.site->instruction}].add({bytes, widest(access, pitch->second)});
  }

  Patience patience_with(const Access& load) const override {
    return patient_if(!journal_.pitches.contains(load.area.allocation));
  }

  void loads_again(const Access& like, uint64_t /*times*/, const Extent& reach) override {
    if (is_on_the_device(like)) uses_[like.area.allocation].read.add(reach);
  }

  void starts(const AsyncOperation& operation) override {
    const Piece* piece = operation.kind == AsyncKind::copy ? nullptr : operation.global_piece();
    if (piece == nullptr) return;
    for (const Extent& run : piece->runs)
      note(piece->area.allocation, operation.global_use(), run, operation.instruction);
  }

  void uses_image(size_t allocation, const Use& use) override {
    uses_[allocation].add(use);
    if (!use.written.empty()) save(allocation, use.written);
  }

  // Once the launch is known to stand.
  void hand_over() const {
    for (const auto& [allocation, use] : uses_.all()) journal_.uses[allocation].add(use);
    for (const auto& [place, use] : row_uses_) journal_.row_uses[place].add(use);
  }

 private:
  static bool is_on_the_device(const Access& access) {
    return access.area.space == ptx::Space::global || access.area.space == ptx::Space::constant;
  }

  static uint64_t widest(const Access& access, uint64_t pitch) {
    const uint64_t within_one_row = access.first() % pitch + (access.end() - access.first());
    if (within_one_row <= pitch) return within_one_row;
    uint64_t last = 0;
    for (const int lane : LanesOf(access.lanes)) last = std::max(last, access.offset(lane) % pitch);
    return last + access.site->bytes;
  }

  void note(size_t allocation, ptx::MemoryUse::Kind kind, const Extent& bytes, int instruction) {
    using Kind = ptx::MemoryUse::Kind;
    Use& use = uses_[allocation];
    if (kind != Kind::store) use.read.add(bytes);
    if (kind != Kind::store && use.reader < 0) use.reader = instruction;
    if (kind == Kind::load) return;
    if (kind == Kind::store) use.stored.add(bytes);
    use.written.add(bytes);
    if (use.writer < 0) use.writer = instruction;
    save(allocation, bytes);
  }

  void save(size_t allocation, const Extent& bytes) {
    if (allocation != last_saved_.first || !last_saved_.second.covers(bytes))
      last_saved_ = {allocation, journal_.save(allocation, bytes)};
  }

  Journal& journal_;
  ByAllocation<Use> uses_;
  RowUses row_uses_;
  std::pair<size_t, Extent> last_saved_;
};

}  // namespace warploom::launch
