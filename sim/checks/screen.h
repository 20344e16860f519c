// Proves, at a fraction of the race checker's cost, that the usual kind of kernel has no race: one in which threads
// share a word only across a barrier of their whole block, and blocks share only what none of them writes, or what all
// of them update with atomics. It explains nothing. If it has a doubt, the launch starts again with the race checker.
#pragma once

#include <atomic>

#include "sim/checks/scope.h"
#include "sim/checks/watch.h"
#include "sim/os/pages.h"

namespace warploom::checks {

class Screen final : public Observer {
 public:
  // `space` is shared or global. A doubt also sets `is_in_vain`.
  Screen(ptx::Space space, const Watch& watch, const Scope& scope, std::atomic<bool>& is_in_vain)
      : space_(space), watch_(watch), scope_(scope), is_in_vain_(is_in_vain) {}

  static bool suits(const Survey& survey, const LaunchShape& shape) {
    return !survey.has_operations && !survey.has_mbarriers && shape.cluster_size() == 1;
  }

  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_ends() override;
  void accesses(const Access& access) override;
  Patience patience_with(const Access& load) const override;
  void releases(const BarrierRelease& release) override;

  bool has_doubts() const { return has_doubts_; }

 private:
  using Kind = ptx::MemoryUse::Kind;

  // When and by whom: the round, which is the time between two barriers, and then a thread or one of these.
  using Mark = uint32_t;
  static constexpr Mark kSeveralReaders = 1024;
  static constexpr Mark kAtomics = 1025;
  static constexpr Mark kRound = 2048;

  // A word, or a part of one in an array that has smaller elements.
  struct Cell {
    Mark writer = 0;
    Mark reader = 0;
  };

  // Global memory is too large for that. It has cells only while a block uses them, and otherwise a few bits.
  static constexpr int kCellsInPage = 64;
  using PageBits = std::array<uint64_t, 3>;  // by Kind
  struct Page {
    PageBits by_earlier_blocks;
    uint64_t opened_as;  // one more than its place among the open pages
  };
  struct OpenPage {
    Page* page = nullptr;
    PageBits by_this_block{};
    std::array<Cell, kCellsInPage> cells;
  };

  struct Array {
    int shift = 0;  // from bytes to cells
    Pages state;    // its cells, or its pages

    // In shared memory, readers matter only to a write in the same round. Most arrays have none, and once the first
    // block has shown that, their readers are not marked.
    Mark read_in = 0;
    Mark written_in = 0;
    bool mixes = false;
    bool marks_readers = true;
    uint64_t written_cells = 0;  // by this block

    bool needs_no_look(const Area& area) const { return !marks_readers && written_cells << shift >= area.bytes; }
  };

  Array& array_of(const Access& access);
  OpenPage& open(Page& page);
  // These return false if they find cause for doubt.
  template <Kind kKind>
  static bool use(Cell& cell, Mark round, int thread);
  template <Kind kKind>
  bool use_shared(const Access& access, Array& array) const;
  template <Kind kKind>
  bool use_global(const Access& access, const Array& array);
  void doubt();

  ptx::Space space_;
  const Watch& watch_;
  const Scope& scope_;
  std::atomic<bool>& is_in_vain_;
  bool has_doubts_ = false;
  bool has_a_block_ = false;
  Mark round_ = 0;
  Mark first_round_ = 0;       // of the block; marks from before it count as none
  std::vector<Array> arrays_;  // by region
  std::vector<OpenPage> pages_;
  size_t open_pages_ = 0;
};

}  // namespace warploom::checks
