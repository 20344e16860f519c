#include "sim/timing/store_joiner.h"

#include <algorithm>
#include <cmath>

namespace warploom::timing {

void StoreJoiner::add(const Store& store) {
  Bank& bank = banks_[tag_bank_of(store.line)];
  const auto earlier = std::ranges::find_if(bank, [&](const Store& it) { return it.line.number == store.line.number; });
  if (earlier == bank.end()) {
    ++count_;
    return bank.push_back(store);
  }
  earlier->line.sectors |= store.line.sectors;
  // Each one's share of a sector was rounded down.
  earlier->bytes += store.bytes + sector_count(store.line.sectors);
  earlier->due = store.due;
  std::rotate(earlier, earlier + 1, bank.end());
}

StoreJoiner::Store StoreJoiner::take_first(Bank& bank) {
  const Store store = bank.front();
  bank.erase(bank.begin());
  --count_;
  return store;
}

std::optional<StoreJoiner::Store> StoreJoiner::take_excess(Line line) {
  Bank& bank = banks_[tag_bank_of(line)];
  // In units of which all the banks together have joining_lines × narrow_joining_lines.
  int64_t taken = 0;
  for (const Store& it : bank) taken += it.is_narrow ? gpu_.joining_lines : gpu_.narrow_joining_lines;
  if (kTagBanks * taken <= int64_t{gpu_.joining_lines} * gpu_.narrow_joining_lines) return std::nullopt;
  return take_first(bank);
}

std::optional<StoreJoiner::Store> StoreJoiner::take_due(double now) {
  if (count_ == 0) return std::nullopt;
  Bank& bank =
      *std::ranges::min_element(banks_, {}, [](const Bank& it) { return it.empty() ? HUGE_VAL : it.front().due; });
  return bank.front().due <= now ? std::optional(take_first(bank)) : std::nullopt;
}

}  // namespace warploom::timing
