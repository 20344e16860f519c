// Finds the thread that does the most, which shows whether the work is shared out. It counts reads and writes of
// memory, since those depend on who does what, and hardly on how the arithmetic is written.
#pragma once

#include <map>

#include "sim/trace/observer.h"

namespace warploom::app {

// Of a tile kernel, it is a block and the tiles that it moves.
struct Busiest {
  uint64_t accesses = 0;
  uint64_t block = 0;
  int thread = 0;
  int instruction = -1;  // one that it keeps coming back to
};

class BusiestFinder final : public Observer {
 public:
  void block_starts(uint64_t block, size_t seat, Attention attention) override;
  void block_resumes(uint64_t /*block*/, size_t seat) override { blocks_.take(seat); }
  void accesses(const Access& access) override;
  void moves_tile(const TileAccess& /*access*/) override { count(0, -1); }

  Busiest busiest;

 private:
  struct Block {
    uint64_t number = 0;
    std::vector<uint64_t> accesses;                          // by thread
    std::map<std::pair<int, int>, const std::byte*> polled;  // by thread and instruction
  };

  void count(int thread, int instruction);

  BySeat<Block> blocks_;
};

}  // namespace warploom::app
