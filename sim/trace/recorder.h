// Keeps every event of some blocks, lane by lane, as far as each has room.
#pragma once

#include <map>

#include "sim/ptx/flow.h"
#include "sim/trace/observer.h"

namespace warploom {

using EventRooms = std::map<uint64_t, uint64_t>;  // by block

class Recorder final : public Observer {
 public:
  Recorder(const ptx::Flow& flow, const LaunchShape& shape, const EventRooms& rooms)
      : flow_(flow), warps_per_block_(shape.warps_per_block()), cluster_size_(shape.cluster_size()), rooms_(rooms) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { block_.take(seat); }
  void segment_starts(int warp, int segment, LaneMask lanes) override;
  void accesses(const Access& access) override;
  void strays(int warp, int lane, Place place) override;
  void starts(const AsyncOperation& operation) override;
  void commits(int warp, LaneMask lanes, Queue queue) override;
  void awaits(const GroupWait& wait) override;
  void signals(const Signal& signal) override;
  void before(const Execution& execution) override;
  void after(const Execution& execution) override;
  void wait_ends(const Execution& execution) override;

  void fill(Trace& trace);

 private:
  // An operation that no wait has covered yet.
  struct Open {
    size_t index;  // in BlockDetail::operations
    std::optional<Queue> queue;
    std::optional<BarrierName> barrier;
    int number;  // of its group, or of its barrier's phase
  };

  struct Block {
    Attention attention;
    BlockDetail* detail = nullptr;
    Lanes<uint64_t> events_left{};  // by warp
    uint32_t full_warps = 0;
    int rank = 0;
    Lanes<std::array<int, kQueues>> commits{};  // by warp
    std::vector<Open> open;
  };

  Lanes<Place>* places_of(int warp);
  // The latest of some lanes of a warp; none once the warp has run out of room.
  std::optional<int> event_of(int warp, LaneMask lanes) const;
  template <typename IsComplete>
  void close(int warp, LaneMask lanes, IsComplete is_complete);

  const ptx::Flow& flow_;
  int warps_per_block_;
  int cluster_size_;
  const EventRooms& rooms_;
  std::map<uint64_t, BlockDetail> details_;
  BySeat<Block> block_;
};

class TileRecorder final : public Observer {
 public:
  TileRecorder(const Device& device, const EventRooms& rooms, std::vector<BlockDetail>& details)
      : device_(device), rooms_(rooms), details_(details) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void gives_tile(const TileValues& tile) override;

 private:
  const Device& device_;
  const EventRooms& rooms_;
  std::vector<BlockDetail>& details_;
  Attention attention_;
  uint64_t cells_left_ = 0;
};

}  // namespace warploom
