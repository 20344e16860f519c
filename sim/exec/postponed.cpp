#include "sim/exec/postponed.h"

#include <cstring>
#include <utility>

#include "sim/core/bytes.h"

namespace warploom::exec {
namespace {

constexpr size_t kMostPostponed = 1 << 23;
constexpr size_t kAddressesRemembered = 1 << 16;

}  // namespace

void Contribution::make(std::byte* at, uint64_t value) const {
  const uint64_t after = combine(read_bits(at, bytes), value);
  std::memcpy(at, &after, bytes);
}

void PostponedAtomics::hold_until(std::function<void()> await_turn) { await_turn_ = std::move(await_turn); }

void PostponedAtomics::add(const Contribution& how, std::byte* at, uint64_t value) {
  if (entries_.size() == kMostPostponed) catch_up();
  if (!is_holding()) return how.make(at, value);
  latest_.resize(kAddressesRemembered);
  Latest& first = latest_at(at);
  Latest& last = latest_at(at + how.bytes - 1);
  if (how.can_merge && first.how == &how && first.entry->at == at && last.entry == first.entry) {
    first.entry->value = how.combine(first.entry->value, value);
    return;
  }
  if (series_.empty() || series_.back().how != &how) series_.push_back({&how, entries_.size()});
  first = last = {&how, &entries_.emplace_back(at, value)};
}

void PostponedAtomics::catch_up() {
  if (!is_holding()) return;
  std::exchange(await_turn_, nullptr)();
  for (size_t i = 0; i < series_.size(); ++i) {
    const size_t end = i + 1 < series_.size() ? series_[i + 1].first : entries_.size();
    for (size_t at = series_[i].first; at < end; ++at) series_[i].how->make(entries_[at].at, entries_[at].value);
  }
  *this = {};
}

}  // namespace warploom::exec
