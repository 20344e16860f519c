// What a launch asked of the GPU, found without timing it. It tells whether an earlier launch's time will do.
#pragma once

#include <array>
#include <vector>

#include "sim/ptx/flow.h"
#include "sim/trace/observer.h"

namespace warploom::timing {

struct Demand {
  enum Measure : uint8_t {
    instructions,
    longest_warp,  // in segments
    longest_block,
    passes,       // sectors, wavefronts and passes through the constant cache
    lines,        // of the caches
    collisions,   // of the lanes of an atomic
    reach,        // the bytes between each site's first and last
    block_reach,  // the same for each block alone
    strides,      // from each request to the next, in binary digits
    odd_operands,
    matched_values,
    sleep,
    bytes_in_use,  // on the device, which decide how much of its data it finds in L2
    blocks_on_an_sm,
    waves,
    kMeasures,
  };

  // Equal for launches whose warps went the same ways and made the same requests, wherever their buffers lie.
  uint64_t fingerprint = 0;
  std::array<double, kMeasures> measures{};
  std::vector<uint64_t> executions;  // of the instructions of each segment
  bool is_of_a_sample = false;       // of the blocks, but for its executions

  // The largest share by which they differ in any one way.
  double distance_to(const Demand& other) const;
};

class DemandMeter final : public Observer {
 public:
  DemandMeter(size_t sites, int warps_per_block) : sites_(sites), warps_per_block_(warps_per_block) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void block_ends() override;
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void sleeps(int warp, int instruction, uint32_t nanoseconds) override;
  void has_odd_operands(int warp, int instruction, LaneMask plain, LaneMask extreme) override;
  void matches(int warp, int instruction, int different_values) override;
  void accesses(const Access& access) override;

  // Takes in what another host thread has heard.
  void merge(const DemandMeter& other);
  Demand demand(const ptx::Flow& flow, const std::vector<Totals>& totals) const;

 private:
  struct SiteState {
    uint64_t serial = 0;  // of the spread that the next three are for
    uint64_t pattern = 0;
    int lines = 0;
    int collisions = 0;
    Extent reach;
  };
  // The sum of weight × offset over a region's requests, from which any start can later be taken away.
  struct RegionState {
    uint64_t weights = 0;
    uint64_t weighted_offsets = 0;
    int64_t lowest = INT64_MAX;
  };
  struct BlockState {
    uint64_t hash = 0;
    std::vector<uint64_t> visits;  // by warp
    std::vector<Extent> reach;     // by site
    std::vector<int64_t> last_origin;
  };

  uint64_t note(uint64_t event);

  std::vector<SiteState> sites_;
  std::vector<RegionState> regions_;
  int warps_per_block_;
  BySeat<BlockState> block_;
  uint64_t hash_ = 0;
  std::array<uint64_t, Demand::kMeasures> measures_{};
};

}  // namespace warploom::timing
