// Decides whether an asynchronous operation is complete for a thread. It is if someone has waited for it, and that
// wait comes before what the thread does now.
//
// Operations are awaited by number: that of their group in a queue, or of their mbarrier's phase. So each queue and
// each mbarrier has a log of who waited, when, and for how many.
#pragma once

#include <memory>

#include "sim/checks/ordering.h"
#include "sim/checks/watch.h"

namespace warploom::checks {

// Stands for an operation, or for one lane's part of a cp.async.
struct Mark {
  uint32_t log;  // 0 for none
  uint32_t number;
  Time time;  // when it started
  uint32_t thread : 10;
  uint32_t instruction : 22;

  bool operator==(const Mark&) const = default;
};

class Agents final : public Observer {
 public:
  enum class Stage : uint8_t {
    read,     // its source may be changed
    written,  // its result may be used
    fenced,   // and a proxy fence has followed
  };

  Agents(const Watch& watch, Ordering& ordering) : watch_(watch), ordering_(ordering), logs_(1) {}

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void commits(int warp, LaneMask lanes, Queue queue) override;
  void awaits(const GroupWait& wait) override;
  void signals(const Signal& signal) override;

  Mark mark_for(const AsyncOperation& operation, int lane);
  // A cluster's logs go when another takes its seats, unless their operations have written global memory.
  void keep(const Mark& mark) { logs_[mark.log]->is_kept = true; }
  bool is_live(const Mark& mark) const { return logs_[mark.log] != nullptr; }

  // Those among some lanes of a warp for which the operation has come so far.
  LaneMask knowers(const Mark& mark, Stage stage, int warp, LaneMask among) const;
  bool is_known_to_any(const Mark& mark, Stage stage) const;  // thread of the block
  bool is_awaited(const Mark& mark, Stage stage) const;       // by anyone
  // A warp that has started a wgmma has all its earlier reads behind it.
  bool precedes_a_known_product(const Moment& read, int warp, LaneMask among) const;
  std::optional<Place> barrier_of(const Mark& mark) const { return logs_[mark.log]->barrier; }

 private:
  struct Wait {
    uint32_t below;  // all numbers below this were complete
    Time time;
  };
  // The waits of one set of lanes.
  struct Track {
    int warp;
    LaneMask lanes;
    bool only_reads;
    std::vector<Wait> waits;

    const Wait* first_past(uint32_t number) const;
  };
  // From cp.async.mbarrier.arrive on, a phase also stands for those lanes' earlier copies.
  struct Handover {
    LaneMask lanes;
    Mark phase;
  };
  struct Log {
    std::optional<Place> barrier;
    std::vector<Track> tracks;
    std::vector<Handover> handovers;
    bool is_kept = false;
  };
  struct Warp {
    std::array<Lanes<uint32_t>, kQueues> commits{};
    std::array<uint32_t, kQueues> logs{};  // for wgmma, only a warpgroup's first warp has one
    std::vector<Mark> products;            // the last of each group
  };
  struct Block {
    std::vector<Warp> warps;
    std::unordered_map<uint64_t, uint32_t> barriers;  // their logs
    std::vector<uint32_t> logs;                       // all of both
  };

  Block& block() { return blocks_.at(watch_.seat); }
  uint32_t open(uint32_t& log, Block& owner, std::optional<Place> barrier);
  uint32_t log_of(int warp, Queue queue);
  uint32_t log_of(const BarrierName& name);
  void note_wait(uint32_t log, const Track& who, uint32_t below);
  // Calls visit(moment) for waits that found the operation so far on, until it returns true.
  template <typename Visit>
  bool any_wait(const Mark& mark, Stage stage, Visit visit) const;

  const Watch& watch_;
  Ordering& ordering_;
  std::vector<std::unique_ptr<Log>> logs_;
  BySeat<Block> blocks_;
};

}  // namespace warploom::checks
