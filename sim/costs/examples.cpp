#include "sim/costs/examples.h"

#include <algorithm>

namespace warploom::costs {

bool Examples::Kept::has_two_of(uint64_t block, int warp) const {
  return std::ranges::count_if(examples, [&](const Example& it) { return it.block == block && it.warp == warp; }) >= 2;
}

void Examples::Kept::add(const Example& example) {
  constexpr size_t kMostExamples = 6;
  if (example.cost.excess() > worst) examples.clear();
  examples.push_back(example);
  worst = example.cost.excess();
  has_room = worst > 0 && examples.size() < kMostExamples;
}

void Examples::keep(uint64_t block, const Access& access, RequestCost cost) {
  kept_[access.site->instruction].add({block, access.warp, access.area.region, access.area.space,
                                       access.site->machine_bytes, cost, access.lanes, access.offsets()});
}

void Examples::append(const Examples& later) {
  for (size_t i = 0; i < kept_.size(); ++i) {
    for (const Example& example : later.kept_[i].examples) {
      if (kept_[i].wants(example.block, example.warp, example.cost.excess())) kept_[i].add(example);
    }
  }
}

}  // namespace warploom::costs
