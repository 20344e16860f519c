// Counts what every memory request of a launch costs.
#pragma once

#include "sim/costs/examples.h"
#include "sim/trace/observer.h"

namespace warploom::costs {

// Remembers each site's costs for as long as its lanes lie the same way, which saves most of the work.
class Memo {
 public:
  explicit Memo(size_t sites) : sites_(sites) {}

  RequestCost cost_of(const Access& access) {
    const Site& site = *access.site;
    const ptx::Space space = access.area.space;
    Known& known = sites_[site.number];
    if (known.serial != access.spread->serial || known.space != space) known = {access.spread->serial, space};
    // Moving every lane by whole accesses turns the banks round, and changes no conflict.
    const int period = space == ptx::Space::shared ? std::max(site.machine_bytes, 4) : kSectorBytes;
    RequestCost& cost = known.costs[access.origin & (period - 1)];
    if (cost.actual == 0) [[unlikely]]
      cost = work_out(access);
    return cost;
  }

 private:
  struct Known {
    uint64_t serial = 0;
    ptx::Space space = ptx::Space::generic;
    std::array<RequestCost, kSectorBytes> costs{};  // by the first lane's place in a sector
  };

  static RequestCost work_out(const Access& access);

  std::vector<Known> sites_;
};

class Meter final : public Observer {
 public:
  // It adds to `totals`, by instruction.
  Meter(size_t sites, std::vector<Totals>& totals) : memo_(sites), totals_(totals), examples_(totals.size()) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::accesses);
    attention.listen(Topic::asynchrony);
  }
  void starts(const AsyncOperation& operation) override;
  void block_resumes(uint64_t block, size_t /*seat*/) override { block_ = block; }
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override {
    return patient_if(!examples_.has_room(load.site->instruction));
  }
  void loads_again(const Access& like, uint64_t times, const Extent& reach) override;

  RequestCost cost_of(const Access& access) { return memo_.cost_of(access); }
  Examples& examples() { return examples_; }

 private:
  Memo memo_;
  std::vector<Totals>& totals_;
  Examples examples_;
  uint64_t block_ = 0;
};

class TileMeter final : public Observer {
 public:
  explicit TileMeter(TileTraffic& traffic) : traffic_(traffic) {}

  void block_starts(uint64_t /*block*/, size_t /*seat*/, Attention attention) override {
    attention.listen(Topic::accesses);
  }
  void moves_tile(const TileAccess& access) override;

 private:
  TileTraffic& traffic_;
};

}  // namespace warploom::costs
