// A few of each memory instruction's costliest requests, lane by lane. Totals say that something is wasted, and
// these show why.
#pragma once

#include <bit>
#include <vector>

#include "sim/costs/request.h"

namespace warploom::costs {

struct Example {
  uint64_t block = 0;
  int warp = 0;
  int region = Place::kUnknown;
  ptx::Space space = ptx::Space::global;
  int bytes = 0;  // of the machine's access
  RequestCost cost;
  LaneMask lanes = 0;
  Offsets offsets{};

  int64_t first_offset() const { return offsets[std::countr_zero(lanes)]; }
  bool is_by_warp_of(const Example& other) const { return block == other.block && warp == other.warp; }
};

// Of the requests that waste most, it keeps the first two of each of the first few warps. Of an instruction that
// wastes nothing, it keeps the first request.
class Examples {
 public:
  explicit Examples(size_t instructions) : kept_(instructions) {}

  void offer(uint64_t block, const Access& access, RequestCost cost) {
    Kept& kept = kept_[access.site->instruction];
    if (kept.wants(block, access.warp, cost.excess())) [[unlikely]]
      keep(block, access, cost);
  }
  bool has_room(int instruction) const { return kept_[instruction].has_room; }
  // From the blocks that follow.
  void append(const Examples& later);

  const std::vector<Example>& of(int instruction) const { return kept_[instruction].examples; }

 private:
  struct Kept {
    int worst = -1;
    bool has_room = false;
    std::vector<Example> examples;

    bool wants(uint64_t block, int warp, int excess) const {
      return excess > worst || (has_room && excess == worst && !has_two_of(block, warp));
    }
    bool has_two_of(uint64_t block, int warp) const;
    void add(const Example& example);
  };

  void keep(uint64_t block, const Access& access, RequestCost cost);

  std::vector<Kept> kept_;
};

}  // namespace warploom::costs
