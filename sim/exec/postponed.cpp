#include "sim/exec/postponed.h"

#include <utility>

namespace warploom::exec {
namespace {

constexpr size_t kMostPostponed = 1 << 23;

}  // namespace

void PostponedAtomics::hold_until(std::function<void()> await_turn) { await_turn_ = std::move(await_turn); }

void PostponedAtomics::add(const Contribution& how, std::byte* at, uint64_t value) {
  if (count_ == kMostPostponed) catch_up();
  if (!is_holding()) return how.make(at, value);
  if (!entries_) {
    entries_ = Pages(kMostPostponed * sizeof(Entry), Pages::Use::dense);
    latest_.resize(kAddressesRemembered);
  }
  Latest& first = latest_at(at);
  Latest& last = latest_at(at + how.bytes - 1);
  if (how.can_merge && first.how == &how && first.entry->at == at && last.entry == first.entry) {
    how.make(reinterpret_cast<std::byte*>(&first.entry->value), value);
    return;
  }
  if (series_.empty() || series_.back().how != &how) series_.push_back({&how, count_});
  first = last = {&how, &(entries_.as<Entry>()[count_++] = {at, value})};
}

void PostponedAtomics::catch_up() {
  if (!is_holding()) return;
  std::exchange(await_turn_, nullptr)();
  for (size_t i = 0; i < series_.size(); ++i) {
    const size_t end = i + 1 < series_.size() ? series_[i + 1].first : count_;
    for (const Entry& it : std::span(entries_.as<Entry>(), end).subspan(series_[i].first))
      series_[i].how->make(it.at, it.value);
  }
  *this = {};
}

}  // namespace warploom::exec
