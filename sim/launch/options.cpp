#include "sim/launch/options.h"

namespace warploom::launch {

std::map<uint64_t, uint64_t> Options::event_rooms() const {
  std::map<uint64_t, uint64_t> rooms;
  for (const uint64_t block : detailed_blocks)
    rooms[block] = event_budget / 2 / (block == focus ? 1 : detailed_blocks.size());
  return rooms;
}

}  // namespace warploom::launch
