#include "sim/timing/flags.h"

#include <algorithm>
#include <ranges>

namespace warploom::timing {
namespace {

using AccessKind = ptx::MemoryUse::Kind;

constexpr size_t kMostWritesKept = 1 << 21;

int word_bytes(const Site& site) { return std::min(site.bytes, 8); }

}  // namespace

bool Flags::accesses(Party& party, Memory& shared, const Access& access) {
  const Site& site = *access.site;
  if (!touches_.empty() && site.instruction != site_->instruction) note_reads();
  const Poll* poll = polls_.at(site.instruction);
  if (poll == nullptr && (site.kind == AccessKind::load || access.area.space == ptx::Space::local))
    return !touches_.empty();
  if (poll == nullptr) party.spin.does_work();
  party.activity->cue(site.instruction);

  // Atomics on many addresses at once, as in a histogram, are taken for data unless some poll reads those.
  const bool is_one_address = access.spread->lowest == access.spread->highest;
  const bool may_signal = poll != nullptr || (site.is_strong && (is_one_address || site.kind == AccessKind::store ||
                                                                 kernel_.instruction(site.instruction).has("exch")));
  Memory& memory = access.area.space == ptx::Space::shared ? shared : global_;
  for (const int lane : LanesOf(is_one_address ? lane_bit(first_lane(access.lanes)) : access.lanes)) {
    if (may_signal || memory.words.contains(access.at(lane)))
      touches_.push_back({access.at(lane), &memory, lane, read_bits(access.at(lane), word_bytes(site))});
  }
  party_ = &party;
  site_ = &site;
  poll_ = poll;
  links_heard_ = 0;
  return !touches_.empty();
}

bool Flags::after(const Execution& execution) {
  if (touches_.empty() || execution.instruction != site_->instruction) return !touches_.empty();
  // All warps take their locks in one order.
  std::ranges::stable_sort(touches_, {}, &Touch::at);
  touches_.erase(std::ranges::unique(touches_, {}, &Touch::at).begin(), touches_.end());
  if (poll_ != nullptr) {
    uint64_t values = 0;
    for (const Touch& touch : touches_) values = values * 0x9e3779b97f4a7c15 + touch.found;
    party_->spin.sees(poll_->loop, values);
  }
  note_writes();
  if (poll_ == nullptr) touches_.clear();
  if (poll_ != nullptr && poll_->test.empty()) note_reads();
  return !touches_.empty();
}

bool Flags::before(const Execution& execution) {
  if (touches_.empty() || poll_ == nullptr || execution.instruction <= site_->instruction) return !touches_.empty();
  const Poll::Link& link = poll_->test[links_heard_];
  if (execution.instruction != link.instruction) return true;
  if (const ptx::Operand* other = polls_.other_operand(link)) {
    for (Touch& touch : touches_) touch.others[links_heard_] = execution.registers.value_of(*other, touch.lane);
  }
  if (++links_heard_ == poll_->test.size()) note_reads();
  return !touches_.empty();
}

// Leaves the touches that changed nothing.
void Flags::note_writes() {
  Gate* shared_gate = nullptr;
  std::erase_if(touches_, [&](const Touch& touch) {
    if (read_bits(touch.at, word_bytes(*site_)) == touch.found) return false;
    party_->spin.does_work();
    note_write(touch, shared_gate);
    return true;
  });
}

// All lanes of a store arrive at one gate. An update also stands for the updates before it, so each has its own.
void Flags::note_write(const Touch& touch, Gate*& shared_gate) {
  using Act = Cue::Act;
  Word& word = touch.memory->words[touch.at];
  Gates& gates = touch.memory->gates;
  WarpActivity& activity = *party_->activity;
  const int instruction = site_->instruction;
  const bool is_global = touch.memory == &global_;

  const std::optional<Word::Hold> hold = std::exchange(word.hold, std::nullopt);
  if (hold && hold->party == party_->id && read_bits(touch.at, word_bytes(*site_)) == hold->free_value) {
    if (word.lock == nullptr) word.lock = &gates.emplace_back(Awaited::lock, 0, is_global);
    activity.cues[hold->cue].act = Act::takes;
    activity.cues[hold->cue].gate = word.lock;
    word.writes.clear();
    return activity.cue(instruction, Act::gives, word.lock);
  }
  if (poll_ != nullptr && poll_->may_lock) {
    if (!word.writes.empty()) activity.cue(instruction, Act::awaits, word.writes.back().gate);
    word.hold = {party_->id, activity.cues.size(), touch.found};
    activity.cue(instruction);
  }
  if (word.lock != nullptr || gates.size() > kMostWritesKept) return;

  const bool updates = site_->kind == AccessKind::atomic && !kernel_.instruction(instruction).has("exch");
  if (updates || shared_gate == nullptr || shared_gate->is_global != is_global) {
    shared_gate = &gates.emplace_back(Awaited::flag, 0, is_global);
    activity.cue(instruction, Act::arrives, shared_gate);
    if (updates && !word.writes.empty()) shared_gate->follow(*word.writes.back().gate);
    // A warp that counts itself in, finds that it is the last and raises a flag, does so after all the others came.
    if (is_global && party_->last_count != nullptr) shared_gate->follow(*party_->last_count);
    if (is_global && updates) party_->last_count = shared_gate;
  }
  word.writes.push_back({touch.found, shared_gate});
}

void Flags::note_reads() {
  const Gate* last = nullptr;
  for (const Touch& touch : touches_) {
    const Word& word = touch.memory->words[touch.at];
    Gate* gate = word.lock == nullptr && poll_ != nullptr ? awaited_by(touch, word) : nullptr;
    if (gate != nullptr && gate != std::exchange(last, gate))
      party_->activity->cue(site_->instruction, Cue::Act::awaits, gate);
  }
  touches_.clear();
}

// Looks back by ever longer strides, and then between the last two.
Gate* Flags::awaited_by(const Touch& touch, const Word& word) const {
  const std::vector<Word::Write>& writes = word.writes;
  if (writes.empty()) return nullptr;
  if (poll_->test.empty() || links_heard_ < poll_->test.size()) return writes.back().gate;
  const bool outcome = polls_.verdict(*poll_, touch.found, touch.others);
  const auto was_needed = [&](const Word::Write& write) {
    return polls_.verdict(*poll_, write.replaced, touch.others) != outcome;
  };
  size_t back = 1;
  while (back < writes.size() && !was_needed(writes[writes.size() - back])) back = std::min(2 * back, writes.size());
  const auto recent = std::span(writes).last(back);
  if (!was_needed(recent.front())) return nullptr;
  return std::prev(std::ranges::partition_point(recent, was_needed))->gate;
}

}  // namespace warploom::timing
